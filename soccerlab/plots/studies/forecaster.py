"""Whole figures about forecasters, made of the parts in `plots.forecasts`."""

from collections.abc import Mapping

import numpy as np
import pandas as pd
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.ticker import PercentFormatter

from soccerlab.experiments.cover_measure import Chase
from soccerlab.experiments.forecast_scores import SCORES
from soccerlab.plots import style
from soccerlab.plots.forecasts import draw_chase, draw_cover_table, draw_forecast_calibration, draw_scores
from soccerlab.plots.pitch import draw_path, draw_pitch, draw_scene, draw_zone_map, zoom_to
from soccerlab.world.numeric import Floats
from soccerlab.world.scene import Scene
from soccerlab.world.zones import ZONES, ZoneGrid


def scenes_figure(scenes: Mapping[str, tuple[Scene, Floats, Floats]], grid: ZoneGrid = ZONES) -> Figure:
    """Side by side, the `scenes` by title, each with one map on `grid` and its expected path (points, 2)."""
    figure = Figure(figsize=(10.5, 6.0 / len(scenes) + 0.9), layout="constrained")
    axes, top = figure.subplots(1, len(scenes), squeeze=False)[0], max(each[1].max() for each in scenes.values())
    for ax, (title, (scene, chances, path)) in zip(axes, scenes.items(), strict=True):
        draw_scene(ax, scene, size=9, numbers=False).set_title(style.as_text(title))
        mesh = draw_zone_map(ax, chances, grid=grid, label_from=None, vmax=top)
        line = draw_path(ax, path, marker="", linewidth=1.0)
        zoom_to(ax, np.concatenate([each[2] for each in scenes.values()]))
    figure.colorbar(mesh, ax=axes, shrink=0.7, format=PercentFormatter(1.0, decimals=1), label="chance of each cell")
    marks = {"left team": _disc(style.TEAM_COLOURS[0]), "right team": _disc(style.TEAM_COLOURS[1])}
    _legend(figure, marks | {"ball": _disc(style.BALL, 5), "expected path": line})
    return figure


def scores_figure(tables: Mapping[str, pd.DataFrame]) -> Figure:
    """A column for each of the named `tables` of `score_table`, with a row for each score."""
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
    """The `tables` of `forecast_calibration`, by group of matches, without stay and roll, which always say 100 %."""
    figure = Figure(figsize=(10.5, 4.2), layout="constrained")
    axes = figure.subplots(1, len(tables), sharey=True, squeeze=False)[0]
    for ax, (group, table) in zip(axes, tables.items(), strict=True):
        draw_forecast_calibration(ax, table[~table.forecaster.isin(["stay", "roll"])]).set_title(style.as_text(group))
        ax.label_outer()
    _legend(figure, _labelled(axes[0]) | {"perfectly calibrated": axes[0].lines[0]})
    return figure


def cover_figure(tables: Mapping[str, pd.DataFrame]) -> Figure:
    """A column for each of the named `tables` of `cover_table`: the plays covered, over the cycles saved."""
    figure = Figure(figsize=(10.5, 5.5), layout="constrained")
    axes = figure.subplots(2, len(tables), sharex="row", sharey=True, squeeze=False)
    for column, (group, table) in zip(axes.T, tables.items(), strict=True):
        draw_cover_table(column[0], table, "covered").set_title(style.as_text(f"{group}, {table.plays.iloc[0]} plays"))
        draw_cover_table(column[1], table, "saved")
    return figure


def chases_figure(chases: Mapping[str, Chase]) -> Figure:
    """Side by side, how the defenders run in one play: the `chases` of `chase_play`, by the name of their guide."""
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
