"""The look of every picture. The teams differ in lightness as well as hue, for colour-blind readers."""

import io
from typing import Any

from matplotlib import patheffects
from matplotlib.colors import to_rgba
from matplotlib.figure import Figure
from PIL import Image

GRASS = "#2e7d46"
LINES = "#ffffff"
TEAM_COLOURS = ("#ffd92f", "#1f4fd8")  # left, right
TEAM_TEXT_COLOURS = ("#000000", "#ffffff")
BALL = "#ffffff"
INK = "#111111"
PLAN = "#ffffff"
BEST_PLACE = "#ff8fb3"
SECOND_PLAN = "#ff9d3c"
TRUE_PATH = "#00e5ff"
HEAT = "YlOrRd"  # darker is likelier, as in the SPPM paper
# Okabe and Ito's palette, for curves.
SERIES = ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#000000", "#999999")
# In the usual type, the letters I and l and the digit 1 look alike. In this one they do not.
NAME_FONT = "DejaVu Sans Mono"
# What tells series apart in grey.
DASHES = ("-", ":", "--", "-.")
MARKERS = ("o", "s", "^", "D", "v", "P", "X", "*")
HATCHES = ("", "////", "....", "xxxx", "\\\\\\\\", "----", "oo", "++")


def dodge(number: int, count: int, width: float = 0.6) -> float:
    """The shift of one of `count` marks that share a row, so that they stand side by side in this `width` of it."""
    return width * ((number + 0.5) / count - 0.5)


def curve_look(number: int) -> dict[str, Any]:
    """The colour, dashes and marker of a chart's first, second ... curve."""
    return {
        "color": SERIES[number % len(SERIES)],
        "linestyle": DASHES[number % len(DASHES)],
        "marker": MARKERS[number % len(MARKERS)],
    }


def bar_look(number: int) -> dict[str, Any]:
    """The colour and hatching of a chart's first, second ... kind of bar."""
    fill = to_rgba(SERIES[number % len(SERIES)], 0.65)
    return {"facecolor": fill, "hatch": HATCHES[number % len(HATCHES)], "edgecolor": INK, "linewidth": 0.5}


def outline(width: float) -> list[patheffects.AbstractPathEffect]:
    """A dark rim that keeps a light line or label legible on any ground."""
    return [patheffects.withStroke(linewidth=width, foreground=INK)]


def as_text(text: str) -> str:
    """A user's text, such as a team name, safe from being read as a formula."""
    return text.replace("$", r"\$")


def use_compact_pictures() -> None:
    """Show this notebook's figures as PNGs of 256 colours, which look the same at a third of the size."""
    from IPython import get_ipython  # Slow to load, and loaded already in a notebook.

    shell = get_ipython()
    if shell is not None:
        # Starting the inline backend installs its own formatter, so it must start first.
        shell.run_line_magic("matplotlib", "inline")
        shell.display_formatter.formatters["image/png"].for_type(Figure, palette_png)


def palette_png(figure: Figure, *, crop: bool = True, dpi: float | None = None) -> bytes:
    """A PNG of 256 colours. It is opaque, so that dark text keeps its light ground in a dark theme.

    `crop` cuts off empty margins, which takes a second pass over the figure.
    """
    full, compact = io.BytesIO(), io.BytesIO()
    figure.savefig(full, format="png", dpi=dpi, bbox_inches="tight" if crop else None, pil_kwargs={"compress_level": 0})
    picture = Image.open(full).convert("RGB").quantize(method=Image.Quantize.FASTOCTREE, dither=Image.Dither.NONE)
    picture.save(compact, format="png", compress_level=7)
    return compact.getvalue()
