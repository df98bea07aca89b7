"""All the figures of both papers, under the papers' numbers."""

from collections.abc import Callable
from pathlib import Path

from soccerlab.files import StrPath, check_replaceable, home_expanded, replacing
from soccerlab.plots.pass_figures import PASS_FIGURES
from soccerlab.plots.printing import PaperFigure
from soccerlab.plots.sppm_figures import SPPM_FIGURES
from soccerlab.progress import with_progress

FORMATS = ("pdf", "svg", "png")
PAPERS: dict[str, dict[int, Callable[[], PaperFigure]]] = {"pass": PASS_FIGURES, "sppm": SPPM_FIGURES}
FIGURES = {f"{paper}-{number:02d}": draw for paper, figures in PAPERS.items() for number, draw in figures.items()}


def write_figures(folder: StrPath, format: str = "pdf") -> list[Path]:
    """Write pass-01 to pass-10 and sppm-01 to sppm-11 into a folder, each with its data as CSV; give the paths."""
    if format not in FORMATS:
        raise ValueError(f"there is no format {format!r}; choose from {', '.join(FORMATS)}")
    place, written = home_expanded(folder), []
    try:
        place.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise ValueError(f"{folder}: cannot make a folder here: {error.strerror}") from error
    for name in FIGURES:
        check_replaceable(place / f"{name}.{format}")
        check_replaceable(place / f"{name}.csv")
    for name, draw in with_progress(FIGURES.items(), "Drawing figures", "figure"):
        drawn, picture, table = draw(), place / f"{name}.{format}", place / f"{name}.csv"
        drawn.save(picture)
        with replacing(table) as draft:
            drawn.data.to_csv(draft, index=False, float_format="%.6g")
        written += [picture, table]
    return written
