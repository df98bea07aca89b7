"""The pass graph (the pass paper's Figures 3, 5, 6 and 8), and what its utilities are made of."""

import math
from typing import TYPE_CHECKING, Any

import numpy as np
from matplotlib.axes import Axes

from soccerlab.passing.paper.graph import Interceptor, PassGraph, Receiver, Trajectory
from soccerlab.plots import style
from soccerlab.world.pitch import player_name
from soccerlab.world.polygon import Point

if TYPE_CHECKING:
    import pandas as pd

ROW_INCHES = 0.2  # the height that keeps a row of the graph legible
LEGEND_BESIDE: dict[str, Any] = {"fontsize": 8, "loc": "upper left", "bbox_to_anchor": (1.0, 1.0), "frameon": False}
_S_COLUMN, _R_COLUMN, _MIDDLE_COLUMN, _P_COLUMN = 0.0, 1.0, 2.0, 3.3
_BAND_GAP = 0.5  # rows between two receivers
FILLS = {"S": "#ffffff", "R": "#ffeb99", "I": "#c9d6ff", "T": "#eeeeee", "P": "#c4ecd9"}
EDGE, CHOSEN = "#999999", style.SERIES[1]


def pass_graph_height(graph: PassGraph, shown: int = 2) -> float:
    """The inches of axes that `draw_pass_graph` needs to stay legible."""
    return ROW_INCHES * (3.0 + sum(_rows(graph, receiver, shown) + _BAND_GAP for receiver in graph.receivers))


def draw_pass_graph(ax: Axes, graph: PassGraph, *, shown: int = 2) -> Axes:
    """The graph from left to right, best first, with utilities in per cent on the edges and the chosen path in red.

    A full scene has hundreds of vertices, so each receiver shows his first `shown` interceptors and trajectories,
    and the chosen one, and counts the rest.
    """
    if shown < 1:
        raise ValueError(f"shown must be 1 or more, not {shown}")
    bottom = sum(_rows(graph, receiver, shown) + _BAND_GAP for receiver in graph.receivers)
    start = (_S_COLUMN, (bottom - 1.0 - _BAND_GAP) / 2.0)
    _vertex(ax, start, "S", "S")
    top = 0.0
    for receiver in graph.receivers:
        rows = _rows(graph, receiver, shown)
        place = (_R_COLUMN, top + (rows - 1) / 2.0)
        _edge(ax, start, place, receiver.utility, graph.plan is not None and graph.plan.receiver == receiver.player)
        _vertex(ax, place, "R", f"R {player_name(receiver.player)}")
        _draw_branches(ax, graph, receiver, place, top, shown)
        top += rows + _BAND_GAP
    right = _MIDDLE_COLUMN if any(each.interceptors or each.fan for each in graph.receivers) else _R_COLUMN
    right = _P_COLUMN if any(fan.powered for fan in graph.fans) else right
    ax.set(xlim=(-0.2, right + 0.45), ylim=(bottom, -1.5))
    ax.set_axis_off()
    return ax


def draw_utility_terms(ax: Axes, terms: "pd.DataFrame") -> Axes:
    """Equation 5 as stacked bars, from `utility_terms`: one bar a vertex, one colour a criterion."""
    if terms.empty:
        return ax
    shares = terms.pivot_table("term", "vertex", "criterion", sort=False).rename(columns=style.as_text)
    places, below = np.arange(len(shares)), shares.cumsum(axis=1) - shares
    for number, criterion in enumerate(shares):
        ax.bar(places, shares[criterion], 0.85, below[criterion], label=criterion, **style.bar_look(number))
    every = math.ceil(len(shares) / 10)
    ax.set_xticks(places[::every], shares.index[::every])
    ax.set_ylabel("utility")
    ax.set_ylim(0.0, 1.0)
    ax.legend(**LEGEND_BESIDE)
    return ax


def draw_weight_sweep(ax: Axes, sweep: "pd.DataFrame", *, most: int = 8) -> Axes:
    """From `weight_sweep`: each vertex's utility against one weight. Of many vertices, `most` are drawn."""
    if sweep.empty:
        return ax
    curves = sweep.pivot_table("utility", "weight", "vertex", sort=False)
    curves = curves.iloc[:, :: math.ceil(curves.shape[1] / most)]
    for number, vertex in enumerate(curves):
        ax.plot(curves[vertex], label=vertex, **style.curve_look(number))
    ax.set(ylim=(-0.02, 1.02), ylabel="utility")
    ax.set_xlabel(f"weight of {style.as_text(sweep.criterion.iloc[0])}")
    ax.legend(**LEGEND_BESIDE)
    return ax


def _shown(graph: PassGraph, receiver: Receiver, shown: int) -> tuple[list[Interceptor], list[Trajectory]]:
    trajectories = [each for rank, each in enumerate(receiver.trajectories) if rank < shown or each is graph.chosen]
    return receiver.interceptors[:shown], trajectories


def _rows(graph: PassGraph, receiver: Receiver, shown: int) -> int:
    interceptors, trajectories = _shown(graph, receiver, shown)
    return max(1, len(interceptors) + len(trajectories))


def _draw_branches(ax: Axes, graph: PassGraph, receiver: Receiver, origin: Point, top: float, shown: int) -> None:
    interceptors, trajectories = _shown(graph, receiver, shown)
    places = {}
    for row, interceptor in enumerate(interceptors):
        place = places[interceptor.player] = (_MIDDLE_COLUMN, top + row)
        _edge(ax, origin, place, interceptor.utility)
        hidden = len(receiver.interceptors) - len(interceptors) if interceptor is interceptors[-1] else 0
        _vertex(ax, place, "I", f"I {player_name(interceptor.player)}", hidden)
    for row, trajectory in enumerate(trajectories, len(interceptors)):
        place, end, chosen = (_MIDDLE_COLUMN, top + row), (_P_COLUMN, top + row), trajectory is graph.chosen
        _edge(ax, origin, place, trajectory.utility, chosen)
        hidden = len(receiver.trajectories) - len(trajectories) if trajectory is trajectories[-1] else 0
        _vertex(ax, place, "T", f"T {trajectory.heading:.0f}°", hidden)
        if power := trajectory.power:
            _edge(ax, place, end, trajectory.power_utility, chosen, label_at=0.33)
            for run in trajectory.interceptions:
                if run.player in places:
                    _edge(ax, places[run.player], end, math.nan, linestyle=":")
            # As speeds: the powers of equation 15 are those of the command only if the ball is at rest.
            _vertex(ax, end, "P", "P none" if power.empty else f"P {power.slowest:.2f}–{power.fastest:.2f} m/cycle")


def _vertex(ax: Axes, place: Point, kind: str, text: str, hidden: int = 0) -> None:
    box = {"boxstyle": "round,pad=0.2", "facecolor": FILLS[kind], "edgecolor": style.INK, "linewidth": 0.5}
    ax.text(*place, text + (f"  (+{hidden})" if hidden else ""), size=8, ha="center", va="center", bbox=box, zorder=4)


def _edge(
    ax: Axes, start: Point, end: Point, utility: float, chosen: bool = False, label_at: float = 0.68, **look: Any
) -> None:
    colour, width = (CHOSEN, 2.0) if chosen else (EDGE, 0.8)
    ax.plot(*zip(start, end, strict=True), color=colour, linewidth=width, zorder=2 if chosen else 1, **look)
    if not math.isnan(utility):
        x, y = (first + label_at * (last - first) for first, last in zip(start, end, strict=True))
        box = {"boxstyle": "square,pad=0.05", "facecolor": "white", "linewidth": 0}
        ax.text(x, y, f"{100 * utility:.0f}", size=7, ha="center", va="center", bbox=box, zorder=3)
