"""The command that writes the papers' figures."""

from pathlib import Path
from typing import Annotated, Literal

import typer

from soccerlab.cli.output import Overwrite, say


def figures(
    folder: Annotated[Path, typer.Argument(help="Where to write them; it is made if need be.")],
    format: Annotated[Literal["pdf", "svg", "png"], typer.Option(help="The pictures' format.")] = "pdf",
    overwrite: Overwrite = False,
) -> None:
    """Write the two papers' 21 figures, with their captions and their data."""
    from soccerlab.plots.paper_figures import FIGURES, write_figures  # Slow to load, and no other command needs it.

    write_figures(folder, format, overwrite=overwrite)
    say(f"Wrote {len(FIGURES)} figures, with their captions and data, to {folder}")
