"""The pitch, a scene, a kick and a zone map, as the simulator's monitor shows them: y points down."""

from collections.abc import Iterable
from typing import Any

import numpy as np
from matplotlib import colormaps
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection, PathCollection, QuadMesh
from matplotlib.colors import ListedColormap
from matplotlib.lines import Line2D
from matplotlib.patches import Circle, Rectangle
from matplotlib.text import Annotation
from matplotlib.transforms import Transform
from numpy.typing import ArrayLike

from soccerlab.passing.plan import Plan
from soccerlab.plots import style
from soccerlab.world import pitch
from soccerlab.world.motion import roll_distance
from soccerlab.world.numeric import Bools, Floats
from soccerlab.world.physics import DEFAULT_PHYSICS, ServerParams
from soccerlab.world.scene import Scene
from soccerlab.world.zones import ZONES, ZoneGrid

MARGIN = 3.5  # m of grass beyond the lines
# Drawing order, from the ground up.
HEAT_LAYER, LINE_LAYER, AREA_LAYER, PATH_LAYER, PLAYER_LAYER, BALL_LAYER = range(1, 7)


def draw_pitch(ax: Axes, server: ServerParams = DEFAULT_PHYSICS.server) -> Axes:
    """Grass and lines on `ax`, with the limits, the aspect and the downward y axis.

    The parameters of the `server` give the goals' width, and the area of a keepaway game.
    """
    line: dict[str, Any] = {"fill": False, "edgecolor": style.LINES, "linewidth": 0.9, "zorder": LINE_LAYER}
    for side in (-1, 1):
        for depth, half_width in (
            (pitch.HALF_LENGTH, pitch.HALF_WIDTH),
            (pitch.PENALTY_AREA_LENGTH, pitch.PENALTY_AREA_HALF_WIDTH),
            (pitch.GOAL_AREA_LENGTH, pitch.GOAL_AREA_HALF_WIDTH),
        ):
            ax.add_patch(Rectangle((side * pitch.HALF_LENGTH, -half_width), -side * depth, 2 * half_width, **line))
        post = (side * pitch.HALF_LENGTH, -server.goal_width / 2)
        ax.add_patch(Rectangle(post, side * pitch.GOAL_DEPTH, server.goal_width, color=style.INK))
    ax.add_patch(Circle((0, 0), pitch.CENTRE_CIRCLE_RADIUS, **line))
    if server.keepaway:
        length, width = server.keepaway_length, server.keepaway_width
        ax.add_patch(Rectangle((-length / 2, -width / 2), length, width, linestyle="--", **line))
    x, y = pitch.HALF_LENGTH + MARGIN, pitch.HALF_WIDTH + MARGIN
    ax.set(xlim=(-x, x), ylim=(y, -y), aspect="equal", xticks=[], yticks=[], facecolor=style.GRASS)
    ax.spines[:].set_visible(False)
    return ax


def zoom_to(ax: Axes, points: ArrayLike, *, border: float = 12.0) -> Axes:
    """Narrow the pitch on `ax` to some `points` (n, 2) and `border` metres around them, keeping the picture's shape."""
    low, high = np.min(points, axis=0), np.max(points, axis=0)
    whole = np.array([pitch.HALF_LENGTH, pitch.HALF_WIDTH]) + MARGIN
    half = whole * min(1.0, np.max(((high - low) / 2 + border) / whole))
    x, y = np.clip((low + high) / 2, half - whole, whole - half)
    ax.set(xlim=(x - half[0], x + half[0]), ylim=(y + half[1], y - half[1]))
    return ax


def draw_players(
    ax: Axes,
    players: Floats,
    active: Bools | None = None,
    *,
    size: float = 11.0,
    numbers: bool = True,
    **kwargs: Any,
) -> PathCollection:
    """The players as discs on `ax`.

    players  (22, 2 or more). With a fifth column, a tick shows each body's direction.
    active   (22,): whom to draw; by default everyone who has a place
    size     of a disc, in points
    numbers  whether to write the shirt numbers
    kwargs   go to Matplotlib's `scatter`
    """
    shown = np.flatnonzero(~np.isnan(players[:, 0]) if active is None else active)
    for player in shown if numbers else ():
        x, y = players[player, :2]
        colour = style.TEAM_TEXT_COLOURS[player // pitch.TEAM_SIZE]
        shirt = str(pitch.shirt_number(int(player)))
        ax.text(x, y, shirt, color=colour, size=0.58 * size, ha="center", va="center_baseline",
                zorder=PLAYER_LAYER + 0.1, clip_on=True)  # fmt: skip
        if players.shape[1] > 4:
            body = np.radians(players[player, 4])
            tick = [(0.0, 0.0), (np.cos(body), -np.sin(body))]
            ax.plot(x, y, marker=tick, markersize=1.65 * size, color=style.INK, zorder=PLAYER_LAYER - 0.1)
    colours = np.array(style.TEAM_COLOURS)[pitch.SIDE_OF_PLAYER[shown]]
    look: dict[str, Any] = {
        "s": size**2,
        "c": colours,
        "edgecolors": style.INK,
        "linewidths": 0.6,
        "zorder": PLAYER_LAYER,
    }
    return ax.scatter(players[shown, 0], players[shown, 1], **(look | kwargs))


def draw_ball(
    ax: Axes, ball: ArrayLike, *, size: float = 5.0, beside: Floats | None = None, disc_size: float = 11.0
) -> Line2D:
    """The `ball` (x, y, ...) on `ax`, `size` points wide.

    With the players as `beside`, a ball on a disc of `disc_size` points moves to its rim, where it hides no number.
    """
    place = np.asarray(ball)[:2]
    (mark,) = ax.plot(*place, "o", ms=size, mfc=style.BALL, mec=style.INK, mew=0.8, zorder=BALL_LAYER)
    if beside is not None and np.isfinite(gaps := np.hypot(*(beside[:, :2] - place).T)).any():
        mark.set_transform(_OffDisc(ax, beside[np.nanargmin(gaps), :2], 0.55 * disc_size))
    return mark


class _OffDisc(Transform):
    """From the pitch to the picture, but no nearer to a centre than so many points, at whatever size it is drawn."""

    input_dims = output_dims = 2

    def __init__(self, ax: Axes, centre: Floats, radius: float) -> None:
        super().__init__()
        self._ax, self._centre, self._radius = ax, centre, radius
        self.set_children(ax.transData)

    def transform_non_affine(self, values: ArrayLike) -> Floats:
        centre = self._ax.transData.transform(self._centre)
        offsets = self._ax.transData.transform(values) - centre + (1e-6, 0.0)
        least = self._radius * self._ax.figure.dpi / 72.0
        return centre + offsets * np.maximum(least / np.linalg.norm(offsets, axis=-1, keepdims=True), 1.0)


def draw_scene(ax: Axes, scene: Scene, *, size: float = 11.0, numbers: bool = True) -> Axes:
    """The pitch on `ax`, with the players and the ball of a `scene`. `size` and `numbers` are as in `draw_players`."""
    draw_pitch(ax, scene.physics.server)
    draw_players(ax, scene.players, scene.active, size=size, numbers=numbers)
    draw_ball(ax, scene.ball, size=0.45 * size, beside=scene.players if numbers else None, disc_size=size)
    return ax


def draw_arrow(ax: Axes, start: ArrayLike, end: ArrayLike, *, color: str = style.PLAN, **kwargs: Any) -> Annotation:
    """An arrow on `ax` from `start` to `end`, cut off at the picture's edge. `color` and `kwargs` style it."""
    look: dict[str, Any] = {"arrowstyle": "-|>", "color": color, "linewidth": 2.0, "shrinkA": 0, "shrinkB": 0} | kwargs
    look.setdefault("path_effects", style.outline(look["linewidth"] + 1.2))
    (x, y), (end_x, end_y) = np.asarray(start)[:2], np.asarray(end)[:2]
    arrow = ax.annotate("", (end_x, end_y), (x, y), arrowprops=look, zorder=PATH_LAYER, annotation_clip=False)
    assert arrow.arrow_patch is not None
    arrow.arrow_patch.set_clip_box(ax.bbox)
    arrow.set_in_layout(False)
    return arrow


def draw_ring(ax: Axes, player: Floats, color: str) -> Line2D:
    """A ring of this `color` on `ax`, which points out the `player` at (x, y, ...)."""
    return ax.plot(*player[:2], "o", ms=18, mfc="none", mec=color, mew=1.6, zorder=PATH_LAYER)[0]


def draw_plan(ax: Axes, scene: Scene, plan: Plan, *, color: str = style.PLAN, **kwargs: Any) -> Annotation:
    """The kick of a `plan` in its `scene` on `ax`, and a ring around the receiver. `color` and `kwargs` style it.

    The arrow ends where the ball would come to rest or leave the pitch.
    """
    if plan.receiver is not None:
        draw_ring(ax, scene.players[plan.receiver], color)
    roll = roll_distance(plan.velocity, np.inf, scene.physics.server.ball_decay)
    room = np.array([pitch.HALF_LENGTH, pitch.HALF_WIDTH]) + MARGIN / 2 - np.sign(roll) * scene.ball[:2]
    shown = np.clip(np.min(room / np.maximum(np.abs(roll), 1e-9)), 0.0, 1.0)
    return draw_arrow(ax, scene.ball, scene.ball[:2] + shown * roll, color=color, **kwargs)


def draw_path(ax: Axes, points: ArrayLike, *, color: str = style.TRUE_PATH, **kwargs: Any) -> Line2D:
    """A route on `ax` with a star at its end. `color` and `kwargs` style it.

    `points` are (n, 2 or more), such as `match.ball[frame : frame + 21]`.
    """
    route = np.asarray(points)
    look: dict[str, Any] = {"linewidth": 1.6, "marker": "*", "markersize": 12, "markevery": [-1], "markeredgewidth": 0,
            "path_effects": style.outline(2.8), "zorder": BALL_LAYER - 0.1}  # fmt: skip
    return ax.plot(route[:, 0], route[:, 1], color=color, **(look | kwargs))[0]


def draw_paths(ax: Axes, routes: Iterable[Floats], **kwargs: Any) -> LineCollection:
    """Many ball `routes` on `ax`, such as a knowledge base's or `Retrieval.routes`. `kwargs` style them."""
    look: dict[str, Any] = {"colors": style.LINES, "linewidths": 0.6, "alpha": 0.5, "zorder": PATH_LAYER}
    lines = LineCollection(list(routes), **(look | kwargs))
    ax.add_collection(lines, autolim=False)
    return lines


def draw_zone_map(
    ax: Axes, values: ArrayLike, *, grid: ZoneGrid = ZONES, label_from: float | None = 0.1, **kwargs: Any
) -> QuadMesh:
    """A map of probabilities over the pitch on `ax`.

    values      (rows, columns) of the `grid`
    label_from  those of this size or more are written out in per cent; None writes none
    kwargs      go to Matplotlib's `pcolormesh`
    """
    shares = np.asarray(values, dtype=float)
    # A transposed map would reshape too, scrambled.
    if shares.shape[-2:] not in (grid.shape, (grid.size,)) or shares.size != grid.size:
        raise ValueError(f"a zone map must have shape {grid.shape}, not {shares.shape}")
    shares = shares.reshape(grid.shape)
    colours = colormaps[style.HEAT](np.linspace(0.0, 1.0, 256))
    colours[:, 3] = np.clip(np.linspace(0.0, 12.0, 256), 0.0, 0.95)  # The grass shows through unlikely zones.
    look: dict[str, Any] = {"cmap": ListedColormap(colours), "vmin": 0.0, "vmax": 1.0, "zorder": HEAT_LAYER} | kwargs
    for zone in np.flatnonzero(shares >= label_from) if label_from is not None else ():
        row, column = divmod(zone, grid.shape[1])
        ax.text(grid.x_edges[column] + 0.5, grid.y_edges[row] + 0.7, f"{100 * shares[row, column]:.0f}",
                color=style.LINES, size=7, va="top", zorder=BALL_LAYER + 2, clip_on=True,
                path_effects=style.outline(1.8))  # fmt: skip
    return ax.pcolormesh(grid.x_edges, grid.y_edges, shares, **look)


def draw_forecast(ax: Axes, chances: Floats, route: Floats, grid: ZoneGrid = ZONES) -> Axes:
    """The pitch on `ax` with a map of `chances` on a `grid`, and the `route` (cycles + 1, 2) that the ball took."""
    draw_pitch(ax)
    draw_zone_map(ax, chances, grid=grid)
    draw_path(ax, route, markersize=9)
    draw_ball(ax, route[0], size=4)
    return ax
