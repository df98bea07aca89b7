"""A whole attack under SPPM as a small GIF, and how its results move with its settings."""

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from soccerlab.forecast.sppm import Replay
from soccerlab.forecast.sppm.cycle import FORECAST_HORIZONS
from soccerlab.logs import Match
from soccerlab.plots import pitch, style
from soccerlab.plots.animation import every_few, filmed
from soccerlab.plots.printing import TWO_COLUMNS, PaperFigure, blank_figure, for_print
from soccerlab.plots.sppm import draw_cover_zones, draw_orders

_CAPTIONS = {"order": "orders given", "alert": "alert: the ball has left the forecast", "end": "the play is over"}
_INCHES = (4.5, 3.25)
_SETTING_LABELS = {"matches": "matches learned", "k": "k (patterns kept)"}
_SCORE_LABELS = {
    "success": "success, likeliest zone\n(share of plays)",
    "exact": "exact (share of frames)",
    "near": "near (share of frames)",
    "log_loss": "log-loss (nats)",
    "no_answer": "no answer\n(share of frames)",
}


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
    """A logged attack under SPPM's forecasts and orders, as the bytes of a looping GIF.

    match     the one that was replayed
    replay    of `reasoning_cycle`
    stride    the frames from one picture to the next
    width     in pixels
    cycle_ms  how long a cycle lasts; 100 is the speed of play
    """

    def draw(figure: Figure, frame: int) -> None:
        draw_replay_frame(figure.add_axes((0.0, 0.0, 1.0, 0.927)), match, replay, frame)

    frames = every_few(replay.play.frame, replay.play.frame + replay.play.cycles, stride, cycle_ms)
    return filmed(draw, frames, _INCHES, width, stride * cycle_ms).gif


def draw_sensitivity(ax: Axes, table: pd.DataFrame, setting: str, score: str = "success") -> Axes:
    """One score of `sensitivity` against one setting, with the baselines as level lines."""
    own = table[table.setting == setting]
    places = np.arange(len(own))
    ax.plot(places, own[score], label="SPPM", **style.curve_look(0))
    if f"{score}_low" in own:
        ax.fill_between(places, own[f"{score}_low"], own[f"{score}_high"], color=style.SERIES[0], alpha=0.15, lw=0,
                        label="95 % interval")  # fmt: skip
    levels = table[table.setting == "baseline"]
    for number, (name, level) in enumerate(zip(levels.value, levels[score], strict=True), start=1):
        ax.axhline(level, lw=1.0, label=name, **style.curve_look(number)).set_marker("")
    ax.set_xticks(places, [f"{value:g}" for value in own.value])
    ax.set(xlabel=_SETTING_LABELS.get(setting, setting.replace("alpha", "α")), ylabel=_SCORE_LABELS.get(score, score))
    ax.spines[["top", "right"]].set_visible(False)
    return ax


@for_print
def sensitivity_figure(table: pd.DataFrame) -> PaperFigure:
    """A `table` of `sensitivity`, with a column for each setting and a row for each of three scores."""
    settings, scores = table.setting[table.setting != "baseline"].unique(), ("success", "log_loss", "no_answer")
    figure = blank_figure(TWO_COLUMNS, 4.6)
    axes = figure.subplots(len(scores), len(settings), sharex="col", sharey="row", squeeze=False)
    for row, score in zip(axes, scores, strict=True):
        for ax, setting in zip(row, settings[::-1], strict=True):
            draw_sensitivity(ax, table, setting, score).label_outer()
    figure.legend(*axes[0, 0].get_legend_handles_labels(), loc="outside upper center", ncols=5)
    return PaperFigure(figure, table)


@for_print
def zone_trade_figure(table: pd.DataFrame) -> PaperFigure:
    """A `table` of `zone_trade`: the size of the tree and the error of the forecast, against the number of zones."""
    figure = blank_figure(TWO_COLUMNS, 2.6)
    size, precision = figure.subplots(1, 2)
    size.plot(table.zones, table.nodes, color=style.INK, marker="D")
    size.set(ylabel="size of the tree (nodes)", ylim=(0, None))
    errors = {"nearest_error": "to the nearest predicted zone", "error": "to the likeliest zone"}
    for number, (error, label) in enumerate(errors.items()):
        bars = table[error] - table[f"{error}_low"], table[f"{error}_high"] - table[error]
        precision.errorbar(table.zones, table[error], np.abs(bars), label=label, capsize=2, **style.curve_look(number))
    precision.set(ylabel="mean error, with 95 % interval (m)", ylim=(0, None))
    for ax in (size, precision):
        ax.axvline(table.zones[table.own].iloc[0], color=style.SERIES[-1], lw=0.8, ls="--", label="the model's grid")
        ax.set(xscale="log", xlabel="zones")
        ax.set_xticks(table.zones, table.zones.astype(str))
        ax.minorticks_off()
    precision.legend(loc="lower left", frameon=True, edgecolor="none", framealpha=1.0)
    return PaperFigure(figure, table)
