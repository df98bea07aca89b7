"""Run notebooks and store them with their pictures: python scripts/run_notebooks.py notebooks/*.ipynb"""

import os
import time
from pathlib import Path

import nbformat
import typer
from nbclient import NotebookClient

from soccerlab.files import replacing

WIDGET = "application/vnd.jupyter.widget-view+json"


def main(notebooks: list[Path]) -> None:
    os.environ["TQDM_DISABLE"] = "1"
    for path in notebooks:
        started = time.perf_counter()
        notebook = nbformat.read(path, as_version=4)
        NotebookClient(notebook, record_timing=False, store_widget_state=False).execute(cwd=path.parent)
        for cell in notebook.cells:
            if "outputs" in cell:  # Without its kernel, a widget would show as an error.
                cell.outputs = [output for output in cell.outputs if WIDGET not in output.get("data", {})]
        with replacing(path) as draft:
            nbformat.write(notebook, draft)
        print(f"{path.name}: {time.perf_counter() - started:.0f} s, {path.stat().st_size // 1000} kB")


if __name__ == "__main__":
    typer.run(main)
