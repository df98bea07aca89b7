"""Run all benchmarks, or the parts that are named, and print one table: python benchmarks [PARTS]"""

import compileall
import importlib
import os
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Annotated

os.environ["TQDM_DISABLE"] = "1"
os.environ["OMP_NUM_THREADS"] = os.environ["OPENBLAS_NUM_THREADS"] = "1"  # Their idle threads spin, which would count.

import typer
from measure import NotInstalledError

import soccerlab

# Each part is a module whose MEASURES are functions that yield rows.
PARTS = (
    "starting",
    "reading",
    "planning",
    "judging",
    "attacking",
    "serving",
    "forecasting",
    "sppm",
    "many_logs",
    "views",
    "browser",
)
PAGE = Path(__file__).parents[1] / "docs" / "speed.md"
HEAD = "| Part | Work | Baseline | soccerlab | Baseline's | Ratio |\n| --- | --- | --- | --: | --: | --: |\n"


def lines_of(part: str) -> Iterator[str]:
    for measure in importlib.import_module(part).MEASURES:
        print(f"Measuring {part}: {measure.__name__.replace('_', ' ')}", file=sys.stderr)
        try:
            yield from (f"| {part} | {row} |\n" for row in measure())
        except NotInstalledError as error:
            print(f"  skipped, because it needs {error}", file=sys.stderr)


def store(lines: dict[str, list[str]]) -> None:
    """Replace these parts' rows in the manual."""
    before, rest = PAGE.read_text(encoding="utf-8").split(HEAD)
    table, after = rest.split("\n\n", 1)
    old = {part: [f"{line}\n" for line in table.splitlines() if line.startswith(f"| {part} |")] for part in PARTS}
    rows = "".join(line for part in PARTS for line in lines.get(part) or old[part])
    PAGE.write_text(f"{before}{HEAD}{rows}\n{after}", encoding="utf-8")


def main(
    parts: Annotated[list[str] | None, typer.Argument(help=f"Some of {', '.join(PARTS)}; by default all.")] = None,
    write: Annotated[bool, typer.Option("--write", help="Also put the rows into docs/speed.md.")] = False,
) -> None:
    for part in set(parts or ()) - set(PARTS):
        raise typer.BadParameter(f"there is no part {part!r}; choose from {', '.join(PARTS)}")
    compileall.compile_dir(Path(soccerlab.__file__).parent, quiet=2)  # as pip does when it installs
    lines = {}
    try:
        for part in parts or PARTS:
            lines[part] = list(lines_of(part))
    finally:  # What has been measured survives a failure or Ctrl+C.
        print(HEAD + "".join(line for each in lines.values() for line in each), end="")
        if write:
            store(lines)


if __name__ == "__main__":
    typer.run(main)
