"""Pictures of the default planner: its map of kicks, its plans, and the curves that test it."""

from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.collections import QuadMesh
from matplotlib.colors import CenteredNorm, Normalize
from matplotlib.lines import Line2D
from matplotlib.ticker import LogLocator, NullFormatter

from soccerlab.passing import ActionPlan, ExplainedPlan, KickMap
from soccerlab.plots import style
from soccerlab.plots.pitch import HEAT_LAYER, PATH_LAYER, draw_arrow, draw_plan, draw_ring, draw_scene
from soccerlab.value.places import NODES_X, NODES_Y
from soccerlab.world.motion import roll_distance
from soccerlab.world.numeric import Floats
from soccerlab.world.scene import Scene

MAP_CYCLES = 10
THREAT = "#ff3b30"
SLIGHTEST_THREAT = 0.005  # the least probability at which an opponent is pointed out
_DOTS: dict[str, Any] = {"marker": "o", "markersize": 4}
_HOPELESS = 0.05
_VALUE_RANGE = 20.0  # m either side of 0


def draw_kick_map(
    ax: Axes, scene: Scene, kicks: KickMap, show: str = "probability", *, cycles: float = MAP_CYCLES, **kwargs: Any
) -> QuadMesh:
    """On `ax`, each of the `kicks` of a `scene`, at the place where its ball would be after so many `cycles`.

    `show` is "probability" or "value". `kwargs` go to Matplotlib's `pcolormesh`.
    """
    if show not in ("probability", "value"):
        raise ValueError(f"a map shows 'probability' or 'value', not {show!r}")
    turn, speed_step = kicks.headings[1] - kicks.headings[0], kicks.speeds[0]
    angles = np.radians(np.append(kicks.headings, kicks.headings[-1] + turn) - turn / 2.0)[:, None]
    speeds = np.append(kicks.speeds, kicks.speeds[-1] + speed_step) - speed_step / 2.0
    radii = roll_distance(speeds, cycles, scene.physics.server.ball_decay)
    look: dict[str, Any] = (
        {"cmap": "magma", "norm": Normalize(0.0, 1.0)}
        if show == "probability"
        else {"cmap": "PuOr_r", "norm": CenteredNorm(0.0, _VALUE_RANGE)}
    )
    x, y = scene.ball[0] + radii * np.cos(angles), scene.ball[1] + radii * np.sin(angles)
    look |= {"zorder": HEAT_LAYER, "rasterized": True}
    return ax.pcolormesh(x, y, getattr(kicks, show), **(look | kwargs))


def draw_explained_plan(
    ax: Axes, scene: Scene, plan: ExplainedPlan, *, alternatives: int = 0, color: str = style.PLAN
) -> None:
    """On `ax`, a `plan` for a `scene` in this `color`: the ball's way to the meeting point, and the receiver's run.

    The most dangerous opponent has a red ring, so many `alternatives` have thin arrows, and an action's continuation is
    dashed.
    """
    draw_outlook(ax, plan, alternatives, color)
    draw_arrow(ax, scene.ball, plan.meeting_point, color=color)
    threat = plan.threat if plan.threat_probability >= SLIGHTEST_THREAT else None
    for player, ring in ((plan.receiver, color), (threat, THREAT)):
        if player is not None:
            draw_ring(ax, scene.players[player], ring)
    if plan.receiver is not None:
        run = np.column_stack([scene.players[plan.receiver, :2], plan.meeting_point])
        ax.plot(*run, ":", color=color, linewidth=1.6, zorder=PATH_LAYER)


def draw_outlook(ax: Axes, plan: ExplainedPlan, alternatives: int, color: str) -> None:
    """Thin arrows for so many of the next best options, and a dashed one for the action that would follow."""
    for other in plan.alternatives[:alternatives]:
        draw_arrow(ax, plan.scene.ball, other.meeting_point, color=color, linewidth=0.8)
    if isinstance(plan, ActionPlan) and plan.then:
        draw_arrow(ax, plan.meeting_point, plan.then.meeting_point, color=color, linewidth=1.4, linestyle="--")


def draw_kick_pair(ax: Axes, scene: Scene, plan: ExplainedPlan, other: ExplainedPlan, name: str) -> None:
    """A scene with the default planner's kick and, in orange, another that it has rated; the title compares them."""
    draw_scene(ax, scene)
    # A kick that nobody is likely to meet is drawn to where it would stop.
    draw = draw_explained_plan if (other.probability or 0.0) > _HOPELESS else draw_plan
    draw(ax, scene, other, color=style.SECOND_PLAN)
    draw_explained_plan(ax, scene, plan)
    ratings = [f"{kick.probability:.0%}, {kick.value:+.0f} m" for kick in (other, plan)]
    ax.set_title(f"{style.as_text(name)}: {ratings[0]}; planner: {ratings[1]}", size="medium")


def draw_place_values(ax: Axes, places: Floats, **kwargs: Any) -> QuadMesh:
    """On `ax`, a model's `places`, for a team that attacks to the right. `kwargs` go to Matplotlib's `pcolormesh`."""
    y, worth = np.concatenate([-NODES_Y[:0:-1], NODES_Y]), np.hstack([places[:, :0:-1], places])
    look: dict[str, Any] = {"cmap": style.HEAT, "shading": "gouraud", "zorder": HEAT_LAYER}
    return ax.pcolormesh(NODES_X, y, worth.T, **(look | kwargs))


def draw_calibration(ax: Axes, table: pd.DataFrame, **kwargs: Any) -> Line2D:
    """On `ax`, a `table` of `calibration_table`, over the diagonal on which a calibrated model lies.

    `kwargs` go to Matplotlib's `plot`.
    """
    ax.axline((0.5, 0.5), slope=1.0, color=style.SERIES[-1], linewidth=0.8, zorder=0)
    ax.set(xlabel="stated probability", ylabel="share kept")
    return ax.plot(table.stated, table.observed, **(_DOTS | kwargs))[0]


def draw_anytime_quality(ax: Axes, table: pd.DataFrame, x: str = "ms", **kwargs: Any) -> Line2D:
    """On `ax`, a `table` of `anytime_table`: the mean with its interval, and dashed the 5th percentile.

    `x` is "ms" or "budget_steps". `kwargs` go to Matplotlib's `plot`.
    """
    kwargs.setdefault("label", "mean")
    (mean,) = ax.plot(table[x], table.quality, **(_DOTS | kwargs))
    ax.fill_between(table[x], table.quality_low, table.quality_high, color=mean.get_color(), alpha=0.2, linewidth=0)
    ax.plot(table[x], table.quality_5th, "--", color=mean.get_color(), label="5th percentile")
    ax.set(xscale="log", xlabel="time of a call, ms" if x == "ms" else "kicks rated", ylabel="anytime quality")
    ax.xaxis.set_major_formatter("{x:g}")
    ax.xaxis.set_major_locator(LogLocator(subs=(1.0, 3.0)))
    ax.xaxis.set_minor_formatter(NullFormatter())
    return mean
