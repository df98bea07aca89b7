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


def palette_png(figure: Figure) -> bytes:
    full, compact = io.BytesIO(), io.BytesIO()
    figure.savefig(full, format="png", bbox_inches="tight")
    picture = Image.open(full).convert("RGB").quantize(method=Image.Quantize.FASTOCTREE, dither=Image.Dither.NONE)
    picture.save(compact, format="png", optimize=True)
    return compact.getvalue()
