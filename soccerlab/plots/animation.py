"""Moving pictures, as GIFs."""

import base64
import io
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Any, TypeVar

import numpy as np
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from PIL import Image

from soccerlab.files import StrPath, home_expanded, replacing
from soccerlab.progress import with_progress

MOST_PICTURES = 500
WIDTHS = (100, 2000)  # pixels
LAST_PICTURE_MS = 2500
_COLOURS = 96
_PALETTE_PICTURES = 8  # from which the colours are taken
Moment = TypeVar("Moment")


@dataclass(frozen=True, repr=False)
class Animation:
    """A looping GIF, whose bytes are `gif`. A notebook plays it."""

    gif: bytes

    def save(self, path: StrPath) -> None:
        """Write it to `path`, whose name must end in .gif."""
        if home_expanded(path).suffix.lower() != ".gif":
            raise ValueError(f"{path}: an animation is a GIF, so its name must end in .gif")
        with replacing(path) as draft:
            draft.write_bytes(self.gif)

    def _repr_mimebundle_(self, **_: Any) -> dict[str, str]:
        return {"image/gif": base64.b64encode(self.gif).decode()}

    def __repr__(self) -> str:
        picture: Any = Image.open(io.BytesIO(self.gif))
        return f"<Animation: {picture.n_frames} pictures of {picture.width} x {picture.height} pixels>"


def filmed(
    draw: Callable[[Figure, Moment], object],
    moments: Sequence[Moment],
    inches: tuple[float, float],
    width: int,
    picture_ms: int,
) -> Animation:
    """What `draw` puts on an empty figure for each moment, `width` pixels wide. The last picture stays longer."""
    check_whole(width=(width, *WIDTHS))
    if len(moments) > MOST_PICTURES:
        raise ValueError(f"an animation has at most {MOST_PICTURES} pictures, and this would have {len(moments):,}")
    figure = Figure(figsize=inches, dpi=(width + 0.01) / inches[0], facecolor="white")
    figure.set_layout_engine("none")
    canvas, pictures = FigureCanvasAgg(figure), []
    for moment in with_progress(moments, "Drawing", "picture"):
        figure.clear()
        draw(figure, moment)
        canvas.draw()
        pictures.append(np.asarray(canvas.buffer_rgba())[..., :3].copy())
    first, *rest = _in_one_palette(pictures)
    gif, durations = io.BytesIO(), [picture_ms] * len(rest) + [LAST_PICTURE_MS]
    first.save(gif, "GIF", save_all=True, append_images=rest, duration=durations, loop=0, optimize=True)
    return Animation(gif.getvalue())


def every_few(first: int, last: int, stride: int, cycle_ms: int) -> list[int]:
    """The frames of a match to draw. The last is always among them."""
    check_whole(stride=(stride, 1, 100), cycle_ms=(cycle_ms, 20, 600))
    return [*range(first, last, stride), last]


def check_whole(**settings: tuple[object, int, int]) -> None:
    """Each setting comes with the least and the greatest that it may be."""
    for name, (value, least, most) in settings.items():
        if not isinstance(value, int | np.integer) or not least <= value <= most:
            raise ValueError(f"{name} must be a whole number from {least} to {most}, not {value!r:.40}")


def _in_one_palette(pictures: Sequence[Any]) -> Iterable[Image.Image]:
    """With one palette for all, a picture stores only the pixels that changed."""
    sample = pictures[:: -max(1, len(pictures) // _PALETTE_PICTURES)]
    palette = Image.fromarray(np.vstack(sample)).quantize(_COLOURS, Image.Quantize.FASTOCTREE)
    return (Image.fromarray(one).quantize(palette=palette, dither=Image.Dither.NONE) for one in pictures)
