"""Pictures of forecasters: their scores, similar plays, adaptation and the cover measure."""

from collections.abc import Mapping
from itertools import cycle
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.ticker import MaxNLocator, PercentFormatter

from soccerlab.experiments.cover_measure import PERFECT, Chase
from soccerlab.experiments.forecast_results import FRAME_ONLY
from soccerlab.experiments.forecast_scores import MEAN, SCORES
from soccerlab.experiments.forecaster.adaptation import UNADAPTED
from soccerlab.plots import style
from soccerlab.plots.pitch import PATH_LAYER, PLAYER_LAYER, draw_path, draw_pitch, draw_scene, draw_zone_map, zoom_to
from soccerlab.world.numeric import Floats
from soccerlab.world.pitch import TEAM_SIZE
from soccerlab.world.scene import Scene
from soccerlab.world.zones import ZONES, ZoneGrid

_FIXED = dict(zip(("SPPM", "stay", "roll", "Markov", PERFECT), style.SERIES[2:], strict=False))
_LABELS = {
    "exact": "likeliest zone is right",
    "near": "within one zone",
    "log_loss": "log-loss (nats)",
    "covered": "plays covered",
    "saved": "cycles saved per play",
}


def _colours(names: pd.Series) -> dict[str, str]:
    """SPPM, the baselines and the truth keep their colour from picture to picture; the others take those left."""
    spare = cycle(colour for colour in style.SERIES if colour not in {_FIXED.get(name) for name in names})
    return {name: _FIXED.get(name) or next(spare) for name in names.unique()}


def _banded(ax: Axes, x: Any, table: pd.DataFrame, score: str, colour: str, label: str) -> None:
    ax.fill_between(x, table[f"{score}_low"], table[f"{score}_high"], color=colour, alpha=0.2, linewidth=0)
    # The frame-only model runs so close to the default one that a full line would hide it.
    look = "x:" if label == FRAME_ONLY else "o-"
    ax.plot(x, table[score], look, color=colour, markersize=4, label=style.as_text(label))


def draw_scores(ax: Axes, table: pd.DataFrame, score: str = "log_loss") -> Axes:
    """One score of a `score_table` against the horizon: a line and its 95 % band for each forecaster."""
    colours = _colours(table.forecaster)
    for name, own in table[table.horizon != MEAN].groupby("forecaster", sort=False):
        _banded(ax, own.horizon.astype(int), own, score, colours[name], str(name))
    ax.set(xlabel="cycles ahead", ylabel=_LABELS[score], ylim=(0, None if score == "log_loss" else 1.02))
    if score != "log_loss":
        ax.yaxis.set_major_formatter(PercentFormatter(1.0))
    return ax


def draw_forecast_calibration(ax: Axes, table: pd.DataFrame) -> Axes:
    """A `forecast_calibration` table; an honest forecaster lies on the diagonal."""
    ax.plot([0, 1], [0, 1], ":", color=style.INK, linewidth=1)
    colours = _colours(table.forecaster)
    for name, own in table.groupby("forecaster", sort=False):
        ax.plot(own.stated, own.observed, "o-", color=colours[name], markersize=4, label=style.as_text(str(name)))
    ax.set(xlabel="stated chance of the likeliest zone", ylabel="how often it is right", aspect="equal")
    return ax


def draw_similar_plays(ax: Axes, plays: pd.DataFrame, cycles: int = 30) -> Axes:
    """Over a pitch, where the ball went in the next cycles of each of `similar_plays`, numbered by rank."""
    for rank, route in enumerate(plays.route, start=1):
        shown = route[: cycles + 1]
        draw_path(ax, shown, color=style.SECOND_PLAN, marker="", linewidth=1.3, zorder=PATH_LAYER)
        box = {"boxstyle": "square,pad=0.15", "facecolor": style.SECOND_PLAN, "edgecolor": style.INK, "linewidth": 0.6}
        x, y = shown[-1]
        ax.text(x, y, str(rank), size=7, ha="center", va="center", bbox=box, zorder=PLAYER_LAYER + 0.2, clip_on=True)
    return ax


def draw_adaptation(ax: Axes, curve: pd.DataFrame) -> Axes:
    """An `adaptation_curve`: the gain over the given model against the number of matches."""
    ax.axhline(0, color=style.INK, linewidth=1, linestyle=":", label=UNADAPTED)
    for rank, (method, own) in enumerate(curve[curve.method != UNADAPTED].groupby("method", sort=False)):
        errors = [own.gain - own.gain_low, own.gain_high - own.gain]
        ax.errorbar(own.matches, own.gain, np.abs(errors), fmt="o-", capsize=3, color=style.SERIES[rank], label=method)
    ax.set(xlabel="matches learned from", ylabel="gain in log-loss (nats)", xlim=(0, curve.matches.max() + 0.5))
    ax.xaxis.set_major_locator(MaxNLocator(integer=True))
    return ax


def draw_cover_table(ax: Axes, table: pd.DataFrame, score: str = "covered") -> Axes:
    """One score of a `cover_table`, with its 95 % interval, for each way of defending."""
    errors = [table[score] - table[f"{score}_low"], table[f"{score}_high"] - table[score]]
    rows = np.arange(len(table))
    ax.barh(
        rows,
        table[score],
        xerr=np.abs(errors),
        color=list(_colours(table.forecaster).values()),
        ecolor="#555555",
        capsize=3,
    )
    ax.set_yticks(rows, [style.as_text(str(name)) for name in table.forecaster])
    ax.set(xlabel=_LABELS[score], ylim=(len(table) - 0.4, -0.6))
    if score == "covered":
        ax.xaxis.set_major_formatter(PercentFormatter(1.0, decimals=0))
    return ax


def draw_chase(ax: Axes, chase: Chase) -> Axes:
    """Over a pitch, the ball's route and the three defenders' runs, each ending in a disc."""
    draw_path(ax, chase.ball)
    for defender, run in zip(chase.defenders, chase.runs.swapaxes(0, 1), strict=True):
        colour = style.TEAM_COLOURS[defender // TEAM_SIZE]
        draw_path(ax, run, color=colour, marker="o", markersize=7, zorder=PATH_LAYER)
    return ax


def scenes_figure(scenes: Mapping[str, tuple[Scene, Floats, Floats]], grid: ZoneGrid = ZONES) -> Figure:
    """Side by side, each titled scene with one map on `grid` and its expected path (points, 2)."""
    figure = Figure(figsize=(10.5, 6.0 / len(scenes) + 0.9), layout="constrained")
    axes, top = figure.subplots(1, len(scenes), squeeze=False)[0], max(each[1].max() for each in scenes.values())
    for ax, (title, (scene, chances, path)) in zip(axes, scenes.items(), strict=True):
        draw_scene(ax, scene, size=9, numbers=False).set_title(style.as_text(title))
        mesh = draw_zone_map(ax, chances, grid=grid, label_from=None, vmax=top)
        line = draw_path(ax, path, marker="", linewidth=1.0)
        zoom_to(ax, np.concatenate([each[2] for each in scenes.values()]))
    figure.colorbar(mesh, ax=axes, shrink=0.7, format=PercentFormatter(1.0, decimals=0), label="chance of each cell")
    marks = {"left team": _disc(style.TEAM_COLOURS[0]), "right team": _disc(style.TEAM_COLOURS[1])}
    _legend(figure, marks | {"ball": _disc(style.BALL, 5), "expected path": line})
    return figure


def scores_figure(tables: Mapping[str, pd.DataFrame]) -> Figure:
    """The `score_table` of each named group of matches as a column, with a row for each score."""
    figure = Figure(figsize=(10.5, 8.5), layout="constrained")
    axes = figure.subplots(len(SCORES), len(tables), sharex=True, sharey="row", squeeze=False)
    for column, (group, table) in zip(axes.T, tables.items(), strict=True):
        for ax, score in zip(column, SCORES, strict=True):
            draw_scores(ax, table, score).label_outer()
        column[0].set_title(style.as_text(group))
    axes[-1, 0].set_ylim(0, 1.05 * max(table.log_loss_high.max() for table in tables.values()))
    _legend(figure, _labelled(axes[0, 0]))
    return figure


def calibration_figure(tables: Mapping[str, pd.DataFrame]) -> Figure:
    """The `forecast_calibration` of each named group of matches, but for stay and roll, which always say 100 %."""
    figure = Figure(figsize=(10.5, 4.2), layout="constrained")
    axes = figure.subplots(1, len(tables), sharey=True, squeeze=False)[0]
    for ax, (group, table) in zip(axes, tables.items(), strict=True):
        draw_forecast_calibration(ax, table[~table.forecaster.isin(["stay", "roll"])]).set_title(style.as_text(group))
        ax.label_outer()
    _legend(figure, _labelled(axes[0]) | {"perfectly calibrated": axes[0].lines[0]})
    return figure


def cover_figure(tables: Mapping[str, pd.DataFrame]) -> Figure:
    """The `cover_table` of each named group of matches as a column: the plays covered, over the cycles saved."""
    figure = Figure(figsize=(10.5, 5.5), layout="constrained")
    axes = figure.subplots(2, len(tables), sharex="row", sharey=True, squeeze=False)
    for column, (group, table) in zip(axes.T, tables.items(), strict=True):
        draw_cover_table(column[0], table, "covered").set_title(style.as_text(f"{group}, {table.plays.iloc[0]} plays"))
        draw_cover_table(column[1], table, "saved")
    return figure


def chases_figure(chases: Mapping[str, Chase]) -> Figure:
    """Side by side, how the defenders run in one play when they follow each named guide."""
    figure = Figure(figsize=(10.5, 7.0 / len(chases) + 0.8), layout="constrained")
    for ax, (name, chase) in zip(figure.subplots(1, len(chases), squeeze=False)[0], chases.items(), strict=True):
        outcome = "covered after" if chase.covered else "not covered in"
        draw_chase(draw_pitch(ax), chase).set_title(style.as_text(f"{name}: {outcome} {len(chase.ball) - 1} cycles"))
    _legend(figure, {"the ball, ending in a star": ax.lines[-4], "a defender, ending in a disc": ax.lines[-1]})
    return figure


def _disc(colour: str, size: float = 8) -> Line2D:
    return Line2D([], [], marker="o", linestyle="", markersize=size, color=colour, markeredgecolor=style.INK)


def _labelled(ax: Axes) -> dict[str, Artist]:
    handles, labels = ax.get_legend_handles_labels()
    return dict(zip(labels, handles, strict=True))


def _legend(figure: Figure, marks: Mapping[str, Artist]) -> None:
    figure.legend(list(marks.values()), list(marks), loc="outside lower center", ncols=len(marks), frameon=False)
