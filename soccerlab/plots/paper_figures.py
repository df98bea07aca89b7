"""All the figures of both papers, under the papers' numbers."""

from collections.abc import Callable, Iterator
from functools import partial
from itertools import product
from pathlib import Path

from soccerlab.experiments.latex import as_latex
from soccerlab.files import StrPath, check_replaceable, home_expanded, write_into
from soccerlab.plots.pass_figures import PASS_FIGURES
from soccerlab.plots.printing import PaperFigure
from soccerlab.plots.sppm_figures import SPPM_FIGURES
from soccerlab.progress import with_progress

FORMATS = ("pdf", "svg", "png")
PAPERS: dict[str, dict[int, Callable[[], PaperFigure]]] = {"pass": PASS_FIGURES, "sppm": SPPM_FIGURES}
FIGURES = {f"{paper}-{number:02d}": draw for paper, figures in PAPERS.items() for number, draw in figures.items()}
LATEX_FILE = "figures.tex"


def write_figures(folder: StrPath, format: str = "pdf", *, overwrite: bool = False) -> list[Path]:
    """Write pass-01 to pass-10 and sppm-01 to sppm-11 into a folder, and give the paths.

    Each has its data as CSV and its caption as text. If LaTeX can include the format, figures.tex holds them all.
    A file there that differs from the new one is a ValueError, unless you `overwrite` it.
    """
    if format not in FORMATS:
        raise ValueError(f"there is no format {format!r}; choose from {', '.join(FORMATS)}")
    for name, ending in product(FIGURES, (format, "csv", "txt")):  # before the wait
        check_replaceable(home_expanded(folder) / f"{name}.{ending}")
    return write_into(folder, _writers(format), overwrite)


def _writers(format: str) -> Iterator[tuple[str, Callable[[Path], object]]]:
    floats = []
    for name, draw in with_progress(FIGURES.items(), "Drawing figures", "figure"):
        drawn = draw()
        yield f"{name}.{format}", drawn.save
        yield f"{name}.csv", partial(drawn.data.to_csv, index=False, float_format="%.6g")
        yield f"{name}.txt", _text_writer(drawn.caption + "\n")
        floats.append(_latex_float(name, drawn.caption))
    if format != "svg":
        yield LATEX_FILE, _text_writer("\n".join(floats))


def _text_writer(text: str) -> Callable[[Path], object]:
    return partial(Path.write_text, data=text, encoding="utf-8", newline="\n")


def _latex_float(name: str, caption: str) -> str:
    return rf"""\begin{{figure}}[htbp]
  \centering
  \includegraphics{{{name}}}
  \caption{{{as_latex(caption)}}}
  \label{{fig:{name}}}
\end{{figure}}
"""
