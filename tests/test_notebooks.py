"""The course: each notebook runs once under nbval, with the code of its "Try it" as further cells."""

import re
import subprocess
import sys
from pathlib import Path

import nbformat
import pytest

from soccerlab.team import load_policy, replay

NOTEBOOKS = sorted(Path(__file__).parents[1].glob("notebooks/*.ipynb"))
NO_RESULT = (
    r"(?m)\[.*?\]\(.*?\)|^\|.*|\b(?:stage|Figure|equation) \d+"  # links, tables of links, and a paper's numbering
)
# JupyterLab paints whatever goes to standard error red.
FIRST_CELL = "import io as _io, sys as _sys\n_sys.stderr = _io.StringIO()"
LAST_CELL = "assert _sys.stderr.getvalue() == '', _sys.stderr.getvalue()"


def things_to_try(notebook):
    """The fenced code from the heading "Try it" on. A notebook may have it as its last code cell instead."""
    prose = "\n".join(cell.source for cell in notebook.cells if cell.cell_type == "markdown")
    _, section = prose.split("## Try it")
    blocks = re.findall(r"```python\n(.*?)```", section, re.DOTALL)
    assert section.count("```") == 2 * len(blocks), "a block of another kind would not be run"
    assert blocks or notebook.cells[-2].cell_type == "code"
    return blocks


@pytest.mark.parametrize("path", NOTEBOOKS, ids=lambda path: path.stem)
def test_a_notebook_and_its_try_it_run_and_show_nothing_red(path, tmp_path):
    notebook, cell = nbformat.read(path, as_version=4), nbformat.v4.new_code_cell
    notebook.cells = [cell(FIRST_CELL), *notebook.cells, *map(cell, things_to_try(notebook)), cell(LAST_CELL)]
    nbformat.write(notebook, tmp_path / path.name)
    command = [sys.executable, "-m", "pytest", "-q", "--nbval-lax", "--nbval-current-env", path.name]
    run = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert run.returncode == 0, run.stdout + run.stderr


def numbers_in(text):
    return set(re.findall(r"\d+(?:[.,]\d+)*", text))


@pytest.mark.parametrize("path", NOTEBOOKS, ids=lambda path: path.stem)
def test_each_number_of_the_answer_stands_in_an_output_that_nbval_compares(path):
    cells = nbformat.read(path, as_version=4).cells
    start = next(place for place, cell in enumerate(cells) if "## The answer" in cell.source)
    compared = [cell for cell in cells[start:] if cell.source.startswith("# NBVAL_CHECK_OUTPUT")]
    printed = numbers_in("".join(output.text for cell in compared for output in cell.outputs))
    prose = "\n".join(cell.source for cell in cells[start:] if cell.cell_type == "markdown")
    words = re.sub(NO_RESULT, "", prose.split("## The answer")[1].split("## Try it")[0])
    assert printed and numbers_in(words) - printed == set()


def test_the_cell_to_save_as_a_policy_stands_alone(tmp_path):
    cells = [cell for path in NOTEBOOKS for cell in nbformat.read(path, as_version=4).cells]
    (code,) = [cell.source for cell in cells if cell.source.startswith("# mine.py")]
    (tmp_path / "mine.py").write_text(code, encoding="utf-8")
    answers = replay(load_policy(f"{tmp_path}/mine.py:policy"))["answers"]
    assert answers and "raised" not in answers
