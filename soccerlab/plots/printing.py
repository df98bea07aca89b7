"""Figures that are fit to print: their sizes, their style, and a check that they can be read."""

from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager
from dataclasses import dataclass
from functools import wraps
from itertools import combinations
from typing import Any, ParamSpec

import matplotlib.style
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from matplotlib.text import Text
from matplotlib.transforms import Bbox

from soccerlab.files import StrPath, replacing
from soccerlab.plots import style

ONE_COLUMN, TWO_COLUMNS = 3.5, 7.0  # inches
SMALLEST_TEXT = 7.0  # points
PRINT_DPI, SCREEN_DPI = 300, 130
_SCRIPT_SCALE = 0.7  # of a subscript in a formula
_TOUCHING = 0.5  # points by which two labels' boxes may meet without their letters doing so
_PRINT_STYLE: dict[str, Any] = {
    "font.size": 8,
    "axes.titlesize": 8,
    "figure.titlesize": 9,
    "legend.fontsize": 7,
    "xtick.labelsize": 7,
    "ytick.labelsize": 7,
    "legend.frameon": False,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "lines.linewidth": 1.3,
    "lines.markersize": 3.5,
    "hatch.linewidth": 0.5,
    "axes.prop_cycle": f"cycler(color={list(style.SERIES)})",
    # Text stays text, as publishers ask.
    "pdf.fonttype": 42,
    "svg.fonttype": "none",
    "svg.hashsalt": "soccerlab",
}
_UNDATED = {".pdf": {"CreationDate": None}, ".svg": {"Date": None}}  # so that a figure gives the same bytes each time
Arguments = ParamSpec("Arguments")


@dataclass(frozen=True, eq=False, repr=False)
class PaperFigure:
    """A Matplotlib `figure` at print size, and the `data` behind it. A notebook shows it as a picture.

    The papers' own figures also have a `caption`, as plain text without the figure's number.
    """

    figure: Figure
    data: pd.DataFrame
    caption: str = ""

    def save(self, path: StrPath) -> None:
        """Write the picture at exactly its size, in the format that the ending of `path` gives."""
        with print_style(), replacing(path) as draft:
            self.figure.savefig(draft, dpi=PRINT_DPI, metadata=_UNDATED.get(draft.suffix.lower()))

    def _repr_png_(self) -> bytes:
        with print_style():
            return style.palette_png(self.figure, crop=False, dpi=SCREEN_DPI)

    def __repr__(self) -> str:
        width, height = self.figure.get_size_inches()
        return f"<PaperFigure: {width:g} x {height:g} inches, {len(self.data)} rows of data>"


def for_print(draw: Callable[Arguments, PaperFigure]) -> Callable[Arguments, PaperFigure]:
    """Let a function draw in the print style, whatever Matplotlib's settings are."""

    @wraps(draw)
    def styled(*args: Arguments.args, **kwargs: Arguments.kwargs) -> PaperFigure:
        with print_style():
            return draw(*args, **kwargs)

    return styled


def blank_figure(width: float, height: float) -> Figure:
    """An empty figure, `ONE_COLUMN` or `TWO_COLUMNS` wide and `height` inches high."""
    return Figure(figsize=(width, height), layout="constrained", facecolor="white")


def print_faults(figure: Figure) -> list[str]:
    """What makes a figure unfit to print: its width, and text that is too small, cut off or on other text."""
    width = figure.get_figwidth()
    faults = [] if width in (ONE_COLUMN, TWO_COLUMNS) else [f"it is {width:g} inches wide"]
    labels, page = list(_drawn_labels(figure)), figure.bbox.padded(1.0)
    for text, size, box in labels:
        if size < SMALLEST_TEXT - 1e-6:
            faults.append(f"{text!r} has letters of {size:.1f} pt")
        if not (page.contains(*box.p0) and page.contains(*box.p1)):
            faults.append(f"{text!r} runs off the page")
    return faults + [f"{a!r} is on {b!r}" for (a, _, one), (b, _, two) in combinations(labels, 2) if one.overlaps(two)]


def _drawn_labels(figure: Figure) -> Iterator[tuple[str, float, Bbox]]:
    """The words, smallest size and box of each label that a reader sees."""
    with print_style():
        renderer = FigureCanvasAgg(figure).get_renderer()
        figure.draw(renderer)
        unseen = {text for ax in figure.findobj(Axes) for text in _unseen_labels(ax)}
        for text in dict.fromkeys(figure.findobj(Text)):
            words = text.get_text()
            if text in unseen or not text.get_visible() or not words.strip():
                continue
            # An annotation's own box would include its arrow.
            box = Text.get_window_extent(text, renderer).padded(-_TOUCHING * figure.dpi / 72.0)
            if text.get_clip_on() and (clip := text.get_clip_box()) is not None and not clip.overlaps(box):
                continue
            scripted = "$" in words.replace(r"\$", "") and any(mark in words for mark in "_^")
            yield words, float(text.get_fontsize()) * (_SCRIPT_SCALE if scripted else 1.0), box


def _unseen_labels(ax: Axes) -> Iterator[Text]:
    """Those of hidden axes, and of the ticks that lie outside the view."""
    for axis in (ax.xaxis, ax.yaxis):
        low, high = sorted(axis.get_view_interval())
        slack = 1e-9 * (high - low)
        for tick in axis.get_major_ticks() + axis.get_minor_ticks():
            if not low - slack <= tick.get_loc() <= high + slack:
                yield from (tick.label1, tick.label2)
        if not (ax.axison and axis.get_visible()):
            yield from axis.findobj(Text)


def print_style() -> AbstractContextManager[None]:
    """Within it, Matplotlib draws in the print style."""
    return matplotlib.style.context(["default", _PRINT_STYLE])
