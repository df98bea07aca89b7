"""The whole picture of one moment, as the command line saves it."""

from collections.abc import Mapping, Sequence
from typing import Any

from matplotlib import colormaps
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.patches import Patch

from soccerlab.files import StrPath, replacing
from soccerlab.files.seal import seal
from soccerlab.forecast.base import HORIZONS
from soccerlab.forecast.truth import true_path
from soccerlab.logs import Match
from soccerlab.passing import ActionPlan, ExplainedPlan, Plan
from soccerlab.passing.paper.graph import PassGraph
from soccerlab.plots import pitch, style
from soccerlab.plots.paper_stages import DANGER, draw_cells, draw_cone, draw_reach
from soccerlab.plots.planner import SLIGHTEST_THREAT, THREAT, draw_explained_plan
from soccerlab.world.numeric import Floats
from soccerlab.world.scene import Scene

_WIDTH = 12.0  # inches
_ASPECT = 0.67  # of a drawn pitch


def moment_figure(
    match: Match,
    frame: int,
    *,
    scene: Scene | None = None,
    graph: PassGraph | None = None,
    plan: Plan | None = None,
    forecasts: Mapping[str, Floats] | None = None,
    horizons: Sequence[int] = HORIZONS,
) -> Figure:
    """One `frame` of a `match` with what the planners and forecasters make of it. Each part is optional.

    scene        that frame's, which `graph` and `plan` need
    graph, plan  the paper's pass graph, and any planner's plan
    forecasts    zone maps (horizons, rows, columns) by name, a row for each
    horizons     the cycles ahead that those maps are for
    """
    pitches = 0 if scene is None else 1 + (graph is not None)
    heights = [_ASPECT * _WIDTH / pitches + 1.5] if pitches else []
    heights += [_ASPECT * _WIDTH / len(horizons) + 0.3] * len(forecasts or {})
    figure = Figure(figsize=(_WIDTH, sum(heights) + 0.7), layout="constrained")
    figure.suptitle(style.as_text(f"{match.teams[0]} (yellow) against {match.teams[1]}, cycle {match.cycle[frame]}"))
    rows = iter(figure.add_gridspec(len(heights), 1, height_ratios=heights))
    if scene is not None:
        axes = next(rows).subgridspec(1, pitches).subplots(squeeze=False)[0]
        if graph is not None:
            draw_paper_pass(axes[0], scene, graph)
        draw_pass(axes[-1], scene, plan)
    for name, maps in (forecasts or {}).items():
        axes = next(rows).subgridspec(1, len(horizons)).subplots(squeeze=False)[0]
        for ax, ahead, chances in zip(axes, horizons, maps, strict=True):
            pitch.draw_forecast(ax, chances, true_path(match, frame, ahead))
            ax.set_title(style.as_text(f"{name}, in {ahead} cycles"), size=9)
    if forecasts:
        figure.legend(handles=_forecast_marks(), loc="outside lower center", ncols=3, fontsize=9, frameon=False)
    return figure


def plan_figure(scene: Scene, plan: Plan | None, title: str = "", *, alternatives: int = 0) -> Figure:
    """A `scene` with a `plan`, under a `title`, and with so many `alternatives` of the default planner."""
    figure = _pitch_figure(title)
    draw_pass(figure.subplots(), scene, plan, alternatives=alternatives)
    return figure


def paper_figure(scene: Scene, graph: PassGraph) -> Figure:
    """A `scene` as the paper's planner sees it in its `graph`."""
    figure = _pitch_figure("")
    draw_paper_pass(figure.subplots(), scene, graph)
    return figure


def forecast_figure(match: Match, frame: int, maps: Floats, horizons: Sequence[int] = HORIZONS) -> Figure:
    """The `maps` of a forecast from one `frame` of a `match`, for these `horizons`, with the ball's true path."""
    rows = -(-len(horizons) // 3)
    figure = Figure(figsize=(10.0, 2.55 * rows + 0.3), layout="constrained")
    for number, (ahead, chances) in enumerate(zip(horizons, maps, strict=True)):
        ax = pitch.draw_forecast(figure.add_subplot(rows, 3, number + 1), chances, true_path(match, frame, ahead))
        ax.set_title(f"in {ahead} cycles", size=10)
    figure.legend(handles=_forecast_marks(), loc="outside lower center", ncols=3, fontsize=9, frameon=False)
    return figure


def draw_pass(ax: Axes, scene: Scene, plan: Plan | None, *, alternatives: int = 0) -> Axes:
    """A `scene` on `ax` with any planner's `plan`, a legend, and so many `alternatives` of the default planner."""
    pitch.draw_scene(ax, scene).set_title(str(plan or "Nobody to pass to"), size=10)
    marks = [] if plan is None else _plan_marks(plan, style.PLAN)
    if isinstance(plan, ExplainedPlan):
        draw_explained_plan(ax, scene, plan, alternatives=alternatives)
        if plan.receiver is not None:
            marks.append(line_mark("his run", style.PLAN, linestyle=":"))
        if plan.threat_probability >= SLIGHTEST_THREAT:
            marks.append(ring_mark("most dangerous opponent", THREAT))
        if isinstance(plan, ActionPlan) and plan.then:
            marks.append(line_mark("what would follow", style.PLAN, linestyle="--"))
        if plan.alternatives[:alternatives]:
            marks.append(line_mark("next best kicks", style.PLAN, linewidth=0.8))
    elif plan is not None:
        pitch.draw_plan(ax, scene, plan)
    _legend(ax, marks)
    return ax


def draw_paper_pass(ax: Axes, scene: Scene, graph: PassGraph) -> Axes:
    """A `scene` on `ax` as the paper's `graph` has it: cells, reach area, the chosen receiver's cone and the pass."""
    pitch.draw_scene(ax, scene)
    draw_cells(ax, graph)
    draw_reach(ax, graph, label=False)
    if graph.plan is not None:
        draw_cone(ax, graph, label=False)
        pitch.draw_plan(ax, scene, graph.plan, color=style.SECOND_PLAN)
    ax.set_title("The paper's planner: Voronoi cells, reach area, cone and pass", size=10)
    marks = [line_mark("Voronoi cell", style.INK, linewidth=0.6), line_mark("reach area", style.LINES, linestyle=":")]
    if graph.plan is not None:
        sector = Patch(color=DANGER, alpha=0.5, label="where opponents may intercept")
        marks += [
            Patch(color=style.LINES, alpha=0.5, label="cone"),
            sector,
            *_plan_marks(graph.plan, style.SECOND_PLAN),
        ]
    _legend(ax, marks)
    return ax


def _pitch_figure(title: str) -> Figure:
    figure = Figure(figsize=(9.0, 6.9), layout="constrained")
    if title:
        figure.suptitle(style.as_text(title))
    return figure


def line_mark(label: str, color: str, **look: Any) -> Artist:
    return Line2D([], [], color=color, label=label, **look)


def ring_mark(label: str, color: str) -> Artist:
    return line_mark(label, color, linestyle="", marker="o", markersize=10, markerfacecolor="none")


def _disc(label: str, color: str, size: float) -> Artist:
    return line_mark(label, color, linestyle="", marker="o", markersize=size, markeredgecolor=style.INK)


def _plan_marks(plan: Plan, color: str) -> list[Artist]:
    return [line_mark("the kick", color, linewidth=2.0)] + [ring_mark("receiver", color)] * (plan.receiver is not None)


def _forecast_marks() -> list[Artist]:
    return [
        Patch(color=colormaps[style.HEAT](0.6), label="the zone's chance, in per cent; redder is likelier"),
        _disc("the ball now", style.BALL, 5.0),
        line_mark("where it really went", style.TRUE_PATH, marker="*", markersize=10),
    ]


def _legend(ax: Axes, marks: list[Artist]) -> None:
    """Below the pitch, where it hides nobody."""
    ax.legend(**pitch_legend(marks), loc="upper center", bbox_to_anchor=(0.5, 0.0), ncols=4)


def pitch_legend(marks: list[Artist]) -> dict[str, Any]:
    """The arguments of a legend of the teams, the ball and these marks: on grass, where white marks show."""
    teams = [
        _disc(f"{name} team", colour, 8.0) for name, colour in zip(("left", "right"), style.TEAM_COLOURS, strict=True)
    ]
    look = {"fontsize": 8, "facecolor": style.GRASS, "edgecolor": "none", "framealpha": 1.0, "labelcolor": style.LINES}
    return {"handles": [*teams, _disc("ball", style.BALL, 5.0), *marks], **look}


def save_figure(figure: Figure, path: StrPath) -> None:
    with replacing(path) as draft:
        figure.savefig(draft, dpi=110)
        seal(draft)
