"""The pass graph (the pass paper's Figures 3, 5, 6 and 8), and what its utilities are made of."""

import math
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
from matplotlib.axes import Axes

from soccerlab.passing.paper.graph import Interceptor, PassGraph, Receiver, Trajectory
from soccerlab.plots import style
from soccerlab.world.pitch import shirt_number
from soccerlab.world.polygon import Point

if TYPE_CHECKING:
    import pandas as pd

ROW_INCHES = 0.2  # the height that keeps a row of the graph legible
LEGEND_BESIDE: dict[str, Any] = {"fontsize": 8, "loc": "upper left", "bbox_to_anchor": (1.0, 1.0), "frameon": False}
_S_COLUMN, _R_COLUMN, _MIDDLE_COLUMN, _P_COLUMN = 0.0, 1.0, 2.0, 3.3
_P_RIM = _P_COLUMN - 0.2  # within the smallest box of a P
_BAND_GAP = 0.5  # rows between two receivers
FILLS = {"S": "#ffffff", "R": "#ffeb99", "I": "#c9d6ff", "T": "#eeeeee", "P": "#c4ecd9"}
EDGE, CHOSEN = "#999999", style.SERIES[1]
LIMITS = "interceptor who limits P"
LIMIT_LOOK: dict[str, Any] = {"color": style.SERIES[0], "linewidth": 1.2, "linestyle": ":"}


class _Branch(NamedTuple):
    """What is drawn of one receiver."""

    receiver: Receiver
    interceptors: list[Interceptor]
    trajectories: list[Trajectory]

    @property
    def rows(self) -> int:
        return max(1, len(self.interceptors) + len(self.trajectories))


def pass_graph_height(graph: PassGraph, shown: int = 2, also: Trajectory | None = None) -> float:
    """The inches of axes that `draw_pass_graph` needs to stay legible."""
    return ROW_INCHES * (3.0 + sum(branch.rows + _BAND_GAP for branch in _branches(graph, shown, also)))


def draw_pass_graph(ax: Axes, graph: PassGraph, *, shown: int = 2, also: Trajectory | None = None) -> Axes:
    """The graph from left to right, best first, with utilities in per cent on the edges and the chosen path in red.

    ax     the axes to draw on
    graph  of `PaperPlanner.graph`, finished or not
    shown  how many interceptors and trajectories each receiver shows, since a full scene has hundreds of vertices.
           He also shows the chosen trajectory and each interceptor who limits a power, and counts the rest.
    also   another trajectory to show, such as the one that the finished graph of the same search chooses

    Players go by their shirt numbers. A dotted line joins a range of power to the interceptor who limits it.
    """
    if shown < 1:
        raise ValueError(f"shown must be 1 or more, not {shown}")
    branches = _branches(graph, shown, also)
    bottom = sum(branch.rows + _BAND_GAP for branch in branches)
    start = (_S_COLUMN, (bottom - 1.0 - _BAND_GAP) / 2.0)
    _vertex(ax, start, "S", "S")
    top = 0.0
    for branch in branches:
        receiver, place = branch.receiver, (_R_COLUMN, top + (branch.rows - 1) / 2.0)
        _edge(ax, start, place, receiver.utility, graph.plan is not None and graph.plan.receiver == receiver.player)
        _vertex(ax, place, "R", f"R #{shirt_number(receiver.player)}")
        _draw_branch(ax, graph, branch, place, top)
        top += branch.rows + _BAND_GAP
    right = _MIDDLE_COLUMN if any(each.interceptors or each.fan for each in graph.receivers) else _R_COLUMN
    right = _P_COLUMN + 0.15 if any(fan.powered for fan in graph.fans) else right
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
    ax.set_xticks(places[::every], shares.index[::every], family=style.NAME_FONT)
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
    ax.legend(**LEGEND_BESIDE, prop={"family": style.NAME_FONT, "size": 8})
    return ax


def _branches(graph: PassGraph, shown: int, also: Trajectory | None) -> list[_Branch]:
    # A trajectory keeps its index while the graph grows.
    wanted = {(each.receiver.player, each.index) for each in (graph.chosen, also) if each}
    branches = []
    for receiver in graph.receivers:
        trajectories = [
            each
            for rank, each in enumerate(receiver.trajectories)
            if rank < shown or (receiver.player, each.index) in wanted
        ]
        limiting = {run.player for each in trajectories if (run := each.limit)}
        interceptors = [
            each for rank, each in enumerate(receiver.interceptors) if rank < shown or each.player in limiting
        ]
        branches.append(_Branch(receiver, interceptors, trajectories))
    return branches


def _draw_branch(ax: Axes, graph: PassGraph, branch: _Branch, origin: Point, top: float) -> None:
    receiver, interceptors, trajectories = branch
    places = {}
    for row, interceptor in enumerate(interceptors):
        place = places[interceptor.player] = (_MIDDLE_COLUMN, top + row)
        _edge(ax, origin, place, interceptor.utility)
        hidden = len(receiver.interceptors) - len(interceptors) if interceptor is interceptors[-1] else 0
        _vertex(ax, place, "I", f"I #{shirt_number(interceptor.player)}", hidden)
    for row, trajectory in enumerate(trajectories, len(interceptors)):
        place, end, chosen = (_MIDDLE_COLUMN, top + row), (_P_COLUMN, top + row), trajectory is graph.chosen
        _edge(ax, origin, place, trajectory.utility, chosen)
        hidden = len(receiver.trajectories) - len(trajectories) if trajectory is trajectories[-1] else 0
        _vertex(ax, place, "T", f"T {trajectory.heading:.1f}°", hidden)
        if power := trajectory.power:
            _edge(ax, place, end, trajectory.power_utility, chosen, label_at=0.4)
            if run := trajectory.limit:
                ax.plot(*zip(places[run.player], (_P_RIM, end[1]), strict=True), label=LIMITS, **LIMIT_LOOK)
            # As speeds: the powers of equation 15 are those of the command only if the ball is at rest.
            _vertex(ax, end, "P", "P none" if power.empty else f"P {power.slowest:.2f}–{power.fastest:.2f} m/cycle")


def _vertex(ax: Axes, place: Point, kind: str, text: str, hidden: int = 0) -> None:
    box = {"boxstyle": "round,pad=0.2", "facecolor": FILLS[kind], "edgecolor": style.INK, "linewidth": 0.5}
    label = f"{text} (+{hidden})" if hidden else text
    ax.text(*place, label, size=7.5, family=style.NAME_FONT, ha="center", va="center", bbox=box, zorder=4)


def _edge(ax: Axes, start: Point, end: Point, utility: float, chosen: bool = False, label_at: float = 0.6) -> None:
    colour, width = (CHOSEN, 2.0) if chosen else (EDGE, 0.8)
    ax.plot(*zip(start, end, strict=True), color=colour, linewidth=width, zorder=2 if chosen else 1)
    if not math.isnan(utility):
        x, y = (first + label_at * (last - first) for first, last in zip(start, end, strict=True))
        box = {"boxstyle": "square,pad=0.05", "facecolor": "white", "linewidth": 0}
        ax.text(x, y, f"{100 * utility:.0f}", size=7, ha="center", va="center", bbox=box, zorder=3)
