"""What the commands print, and where they may write."""

import json
import sys
from collections.abc import Iterable
from pathlib import Path
from typing import Annotated, Any

import typer

from soccerlab.files import check_replaceable, home_expanded
from soccerlab.files.seal import is_sealed

AsJson = Annotated[bool, typer.Option("--json", help="Print JSON, for scripts.")]
Overwrite = Annotated[bool, typer.Option("--overwrite", help="Replace the output if it exists.")]
OwnModels = Annotated[
    list[Path] | None,
    typer.Option("--model", metavar="FILE", help="A model of `soccerlab fit`, in the shipped one's place; repeat it."),
]
PICTURE_ENDINGS = (".png", ".svg", ".pdf")


def one_line(text: str) -> str:
    """Control characters in a team's or a file's name must not steer the terminal."""
    return "".join(letter if letter.isprintable() else ascii(letter)[1:-1] for letter in text)


def say(*lines: str) -> None:
    for line in lines:
        typer.echo(one_line(line))


def complain(message: str) -> None:
    print(f"soccerlab: {one_line(message)}", file=sys.stderr)


def print_json(value: Any) -> None:
    typer.echo(json.dumps(value, default=lambda array: array.tolist(), allow_nan=False))


def check_output(path: Path, inputs: Iterable[Any], *, overwrite: bool = False, endings: tuple[str, ...] = ()) -> None:
    """Refuse an output before the work for it starts. A picture or a page that we wrote, and nobody edited, may go."""
    path, files = home_expanded(path), [home_expanded(item) for item in inputs if isinstance(item, Path)]
    if path.exists() and any(file.exists() and file.samefile(path) for file in files):
        raise ValueError(f"{path}: this is an input; choose another name for the output")
    if endings and path.suffix.lower() not in endings:
        raise ValueError(f"{path}: the name must end in {' or '.join(endings)}")
    if path.is_dir():
        raise ValueError(f"{path}: this is a folder; name a file")
    if not path.parent.is_dir():
        raise ValueError(f"{path}: there is no folder {path.parent}")
    if endings:
        check_replaceable(path)
    if path.exists() and not overwrite and not (path.is_file() and is_sealed(path)):
        raise ValueError(f"{path}: the file exists, and may be your own work; choose another name, or add --overwrite")
