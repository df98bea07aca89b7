"""A whole attack as a small GIF: the players, the forecast in force, the cover zones and the orders."""

import io

import numpy as np
from matplotlib.axes import Axes
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from PIL import Image

from soccerlab.forecast.sppm import Replay
from soccerlab.forecast.sppm.cycle import FORECAST_HORIZONS
from soccerlab.logs import Match
from soccerlab.plots import pitch, style
from soccerlab.plots.sppm import draw_cover_zones, draw_orders

_CAPTIONS = {"order": "orders given", "alert": "alert: the ball has left the forecast", "end": "the play is over"}
_INCHES = (4.5, 3.25)
_COLOURS = 48
_LAST_PICTURE_MS = 1500


def draw_replay_frame(ax: Axes, match: Match, replay: Replay, frame: int) -> Axes:
    """One frame of a replayed attack, with the next map of the forecast that the team has heard."""
    pitch.draw_pitch(ax)
    grid = replay.model.grid
    for forecast in (one for one in replay.rounds if one.heard <= frame < one.until):
        step = int(np.searchsorted(FORECAST_HORIZONS, frame - forecast.frame))
        orders = forecast.orders[forecast.frame + forecast.orders.horizon >= frame]
        pitch.draw_zone_map(ax, forecast.maps[step], grid=grid, label_from=None)
        draw_cover_zones(ax, forecast.cover[forecast.cover.horizon == FORECAST_HORIZONS[step]], grid)
        draw_orders(ax, orders[orders.horizon == FORECAST_HORIZONS[step]], match.players[frame])
    pitch.draw_path(ax, match.ball[replay.play.frame : frame + 1], marker="")
    pitch.draw_players(ax, match.players[frame, :, :2], match.active[frame], size=7, numbers=False)
    pitch.draw_ball(ax, match.ball[frame])
    told = replay.table[(replay.table.frame <= frame) & replay.table.event.isin([*_CAPTIONS, "give up"])]
    caption = _CAPTIONS.get(told.event.iloc[-1], told.detail.iloc[-1]) if len(told) else "reports"
    ax.set_title(style.as_text(f"+{frame - replay.play.frame}  {caption}"), loc="left", size=9, pad=4, x=0.01)
    return ax


def attack_gif(match: Match, replay: Replay, *, stride: int = 2, width: int = 400, cycle_ms: int = 150) -> bytes:
    """The bytes of a looping GIF, `width` pixels wide, with a picture every `stride` frames."""
    if stride < 1:
        raise ValueError(f"stride must be 1 or more, not {stride}")
    figure = Figure(figsize=_INCHES, dpi=width / _INCHES[0])
    figure.set_layout_engine("none")
    canvas = FigureCanvasAgg(figure)
    ax = figure.add_axes((0.0, 0.0, 1.0, 0.927))
    last = replay.play.frame + replay.play.cycles
    pictures = []
    for frame in [*range(replay.play.frame, last, stride), last]:
        ax.clear()
        draw_replay_frame(ax, match, replay, frame)
        canvas.draw()
        pictures.append(np.array(canvas.buffer_rgba())[..., :3])
    # With one palette for all, a picture stores only the pixels that changed.
    palette = Image.fromarray(np.vstack(pictures)).quantize(_COLOURS, Image.Quantize.FASTOCTREE)
    first, *rest = (Image.fromarray(one).quantize(palette=palette, dither=Image.Dither.NONE) for one in pictures)
    gif = io.BytesIO()
    durations = [stride * cycle_ms] * len(rest) + [_LAST_PICTURE_MS]
    first.save(gif, "GIF", save_all=True, append_images=rest, duration=durations, loop=0, optimize=True)
    return gif.getvalue()
