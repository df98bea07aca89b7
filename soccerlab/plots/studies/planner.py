"""Whole figures about the default planner, made of the parts in `plots.planner`."""

from collections.abc import Mapping, Sequence

import pandas as pd
from matplotlib.figure import Figure

from soccerlab.passing import ExplainedPlan, KickMap
from soccerlab.plots import style
from soccerlab.plots.figures import line_mark, pitch_legend, ring_mark
from soccerlab.plots.pitch import draw_pitch, draw_scene, zoom_to
from soccerlab.plots.planner import (
    THREAT,
    draw_anytime_quality,
    draw_calibration,
    draw_explained_plan,
    draw_kick_map,
    draw_kick_pair,
    draw_place_values,
)
from soccerlab.world.numeric import Floats
from soccerlab.world.scene import Scene


def kick_map_figure(scene: Scene, kicks: KickMap, plan: ExplainedPlan) -> Figure:
    """The probability and the value of all the `kicks` of a `scene`, from `kick_map`, with the `plan` on both."""
    figure = Figure((11, 5.2), layout="constrained")
    axes = figure.subplots(1, 2)
    for ax, show, label in zip(axes, ("probability", "value"), ("chance of keeping the ball", "value, m"), strict=True):
        zoom_to(draw_scene(ax, scene), [scene.ball[:2]], border=32)
        figure.colorbar(draw_kick_map(ax, scene, kicks, show), label=label, location="bottom", shrink=0.6)
        draw_explained_plan(ax, scene, plan)
    _explain_marks(figure, {"the plan": style.PLAN})
    return figure


def ambition_figure(places: Floats, expected: pd.DataFrame) -> Figure:
    """A model's `places`, beside what is `expected`: the `expected_results` of planners named by their ambition."""
    figure = Figure((11, 3.6), layout="constrained")
    left, right = figure.subplots(1, 2, width_ratios=(3, 2))
    figure.colorbar(draw_place_values(draw_pitch(left), places), label="worth, m")
    left.set_title("Attacking to the right")
    means = expected.groupby("planner")[["probability", "gain"]].mean()
    right.plot(means.gain, 100 * means.probability, "o-")
    for ambition, row in means.iterrows():
        right.annotate(f"{ambition:g}", (row.gain, 100 * row.probability), xytext=(5, 4), textcoords="offset points")
    right.set(xlabel="expected gain, m", ylabel="expected to be kept, %", title="By ambition")
    right.margins(0.1)
    return figure


def kick_pairs_figure(pairs: Sequence[tuple[Scene, ExplainedPlan, ExplainedPlan]], name: str) -> Figure:
    """`pairs` of kicks side by side: each a scene, the default planner's kick, and another, called `name`."""
    figure = Figure((5.5 * len(pairs), 4.6), layout="constrained")
    axes = figure.subplots(1, len(pairs), squeeze=False)
    for ax, (scene, plan, other) in zip(axes.flat, pairs, strict=True):
        draw_kick_pair(ax, scene, plan, other, name)
        zoom_to(ax, [scene.ball[:2], plan.meeting_point, other.meeting_point])
    _explain_marks(figure, {"default planner": style.PLAN, style.as_text(name): style.SECOND_PLAN})
    return figure


def anytime_figure(table: pd.DataFrame) -> Figure:
    """A `table` of `anytime_table` against the kicks rated, and against time."""
    figure = Figure((11, 3.4), layout="constrained")
    axes = figure.subplots(1, 2, sharey=True)
    for ax, x in zip(axes, ("budget_steps", "ms"), strict=True):
        draw_anytime_quality(ax, table, x, label="mean, with its 95 % interval")
        ax.label_outer()
    axes[0].legend()
    return figure


def pass_calibration_figure(tables: Mapping[str, pd.DataFrame]) -> Figure:
    """Several `tables` of `calibration_table`, by name."""
    figure = Figure((6, 4.4), layout="constrained")
    ax = figure.subplots()
    lines = [draw_calibration(ax, table, label=style.as_text(name)) for name, table in tables.items()]
    ax.legend(handles=[*lines, line_mark("perfect calibration", style.SERIES[-1], linewidth=0.8)])
    return figure


def _explain_marks(figure: Figure, kicks: Mapping[str, str]) -> None:
    marks = [line_mark(label, color, linewidth=2.0) for label, color in kicks.items()]
    marks += [ring_mark("receiver", style.PLAN), line_mark("his run", style.PLAN, linestyle=":")]
    figure.legend(
        **pitch_legend([*marks, ring_mark("likeliest to intercept", THREAT)]), loc="outside upper center", ncols=8
    )
