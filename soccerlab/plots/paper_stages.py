"""The pass paper's pitch figures. Each draws one layer of a `PassGraph` over `draw_scene`."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection, PolyCollection
from matplotlib.colors import Normalize, to_rgba
from matplotlib.patches import Circle, Wedge

from soccerlab.passing.paper.equations import flight_length, point_along
from soccerlab.passing.paper.graph import PassGraph, Receiver, Trajectory
from soccerlab.passing.paper.stages import INTERCEPTOR_MARGIN
from soccerlab.plots import style
from soccerlab.plots.pitch import AREA_LAYER, BALL_LAYER, PATH_LAYER
from soccerlab.world.geometry import from_polar
from soccerlab.world.pitch import TEAM_SIZE
from soccerlab.world.polygon import Point

SAFE = style.TRUE_PATH
DANGER = style.SECOND_PLAN
TINT = 0.3  # of a cell, by its owner's colour
LETTER_FONT = "DejaVu Serif"  # whose I is no bare stroke, and whose O is no zero
RUN_DASHES = (0.0, (2.0, 1.2))  # short, so that a run of a few metres still reads as a dashed line
_OVERSHOOT = 2.0  # m of trajectory drawn past K_b


def draw_cells(ax: Axes, graph: PassGraph, *, alpha: float = TINT, **kwargs: Any) -> PolyCollection:
    """Figure 1: the influence areas of a `graph` on `ax`, tinted by team with the opacity `alpha`.

    `kwargs` go to Matplotlib's `PolyCollection`.
    """
    owners = [player for player, cell in graph.cells.items() if cell]
    tints = [to_rgba(style.TEAM_COLOURS[player // TEAM_SIZE], alpha) for player in owners]
    look: dict[str, Any] = {"facecolors": tints, "edgecolors": style.INK, "linewidths": 0.6, "zorder": AREA_LAYER}
    cells = PolyCollection([graph.cells[player] for player in owners], **(look | kwargs))
    ax.add_collection(cells, autolim=False)
    return cells


def draw_reach(ax: Axes, graph: PassGraph, *, label: bool = True, **kwargs: Any) -> Circle:
    """Figure 2: the reach area of a `graph` on `ax`, with an R beside each receiver if `label` is true.

    `kwargs` go to Matplotlib's `Circle`.
    """
    for receiver in graph.receivers if label else ():
        _label(ax, graph.runners[receiver.player].spot, "R")
    look = {"fill": False, "edgecolor": style.LINES, "linestyle": ":", "linewidth": 2.0, "zorder": AREA_LAYER}
    disc = Circle(graph.reach.ball, graph.reach.radius, **(look | kwargs))
    ax.add_artist(disc)
    return disc


def draw_cone(ax: Axes, graph: PassGraph, receiver: int | str | None = None, *, label: bool = True) -> Wedge | None:
    """Figure 4: a cone from α to β of a `graph` on `ax`, and the sector that holds its interceptors.

    receiver  by index or name; by default the one whom the plan goes to
    label     whether to mark him R, the interceptors I and the other opponents O
    """
    vertex = _receiver(graph, receiver)
    if vertex is None or vertex.cone is None:
        return None
    (alpha, beta), ball, target = vertex.cone, graph.reach.ball, graph.runners[vertex.player]
    start, end = alpha - INTERCEPTOR_MARGIN, min(beta + INTERCEPTOR_MARGIN, alpha - INTERCEPTOR_MARGIN + 360.0)
    sector: dict[str, Any] = {"fc": to_rgba(DANGER, 0.3), "ec": DANGER, "hatch": ".." if label else None}
    ax.add_artist(Wedge(ball, target.distance, start, end, zorder=AREA_LAYER, **sector))
    cone = Wedge(ball, graph.reach.radius, alpha, beta, fc=to_rgba(style.LINES, 0.25), ec=style.LINES)
    cone.set_zorder(AREA_LAYER)
    ax.add_artist(cone)
    if label:
        interceptors = {interceptor.player for interceptor in vertex.interceptors}
        for player in graph.scene.opponents.tolist():
            _label(ax, graph.runners[player].spot, *(("I", DANGER) if player in interceptors else ("O", style.LINES)))
        _label(ax, target.spot, "R")
        for name, heading in (("α", alpha), ("β", beta)) if beta - alpha < 360.0 else ():
            _label(ax, along(graph, heading, 0.9 * graph.reach.radius), name, offset=(0, 0))
    return cone


def draw_trajectories(ax: Axes, graph: PassGraph, receiver: int | str | None = None, **kwargs: Any) -> LineCollection:
    """The trajectories of one receiver of a `graph` on `ax`, coloured by U_T. Give the result to `colorbar`.

    receiver  by index or name; by default the one whom the plan goes to
    kwargs    go to Matplotlib's `LineCollection`
    """
    vertex = _receiver(graph, receiver)
    trajectories = vertex.trajectories if vertex else []
    rays = [(graph.reach.ball, along(graph, each.heading, graph.reach.radius)) for each in trajectories]
    utilities = np.array([each.utility for each in trajectories])
    colours: dict[str, Any] = {"array": utilities, "cmap": "magma", "norm": Normalize(0.0, 1.0)}
    if np.isnan(utilities).any():
        colours = {"colors": style.LINES}
    return _add_lines(ax, rays, **({"linewidths": 1.2} | colours | kwargs))


def draw_interceptions(ax: Axes, graph: PassGraph, trajectory: Trajectory | None = None) -> Axes:
    """Figure 7: a `trajectory` T of a `graph` on `ax`, with each run from I to X, K_a, K_b and the safe zone.

    By default it is the chosen trajectory.
    """
    trajectory = trajectory or graph.chosen
    if trajectory is None:
        return ax
    length = trajectory.power.leaves + _OVERSHOOT if trajectory.power else graph.reach.radius
    end = along(graph, trajectory.heading, length)
    _add_lines(ax, [(graph.reach.ball, end)], colors=style.LINES, linewidths=1.4)
    _label(ax, graph.reach.ball, "B", offset=(0, 13))
    _label(ax, graph.runners[trajectory.receiver.player].spot, "R", offset=(-10, 10))
    for run in trajectory.interceptions:
        start = graph.runners[run.player].spot
        _add_lines(ax, [(start, run.point)], colors=DANGER, linestyles=[RUN_DASHES], linewidths=1.8)
        ax.plot(*run.point, "X", color=DANGER, mec=style.INK, mew=0.6, ms=8, zorder=BALL_LAYER)
        _label(ax, start, "I", DANGER)
        _label(ax, run.point, "X", DANGER, offset=(0, -12))
    if trajectory.power:
        for name, distance in (("$K_a$", trajectory.power.enters), ("$K_b$", trajectory.power.leaves)):
            point = along(graph, trajectory.heading, distance)
            ax.plot(*point, "D", color=style.LINES, mec=style.INK, ms=4, zorder=BALL_LAYER)
            _label(ax, point, name, offset=(0, -12))
    if zone := safe_zone(graph, trajectory):
        _add_lines(ax, [zone], colors=SAFE, linewidths=5.0)
    _label(ax, end, "T", offset=(0, 10))
    return ax


def _receiver(graph: PassGraph, player: int | str | None) -> Receiver | None:
    if player is not None:
        return graph.receiver(player)
    return next((each for each in graph.receivers if graph.plan and each.player == graph.plan.receiver), None)


def along(graph: PassGraph, heading: float, distance: float) -> Point:
    """The point so many metres from the ball."""
    return point_along(graph.reach.ball, from_polar(1.0, heading), distance)


def safe_zone(graph: PassGraph, trajectory: Trajectory) -> tuple[Point, Point] | None:
    """Its two ends, if stage 4 has found one."""
    if (power := trajectory.power) is None or power.empty:
        return None
    start = flight_length(power.slowest, graph.reach.decay)
    return along(graph, trajectory.heading, start), along(graph, trajectory.heading, start + power.safe_zone)


def _add_lines(ax: Axes, segments: list[tuple[Point, Point]], **look: Any) -> LineCollection:
    lines = LineCollection(segments, **({"zorder": PATH_LAYER} | look))
    ax.add_collection(lines, autolim=False)
    return lines


def _label(ax: Axes, point: Point, text: str, color: str = style.LINES, offset: Point = (10, 10)) -> None:
    ax.annotate(text, point, offset, textcoords="offset points", color=color, size=10, weight="bold", ha="center",
                family=LETTER_FONT, va="center", path_effects=style.outline(2.0), zorder=BALL_LAYER)  # fmt: skip
