"""Pictures for notebooks that are stored with their output."""

import io

from IPython import get_ipython
from matplotlib.figure import Figure
from PIL import Image


def use_compact_pictures() -> None:
    """Show this notebook's figures as PNGs of 256 colours, which look the same at a third of the size."""
    shell = get_ipython()
    if shell is not None:
        # Starting the inline backend installs its own formatter, so it must start first.
        shell.run_line_magic("matplotlib", "inline")
        shell.display_formatter.formatters["image/png"].for_type(Figure, palette_png)


def palette_png(figure: Figure, *, crop: bool = True) -> bytes:
    """A PNG of 256 colours. It is opaque, so that dark text keeps its light ground in a dark theme.

    `crop` cuts off empty margins, which takes a second pass over the figure.
    """
    full, compact = io.BytesIO(), io.BytesIO()
    figure.savefig(full, format="png", bbox_inches="tight" if crop else None, pil_kwargs={"compress_level": 0})
    picture = Image.open(full).convert("RGB").quantize(method=Image.Quantize.FASTOCTREE, dither=Image.Dither.NONE)
    picture.save(compact, format="png", compress_level=7)
    return compact.getvalue()
