"""The whole picture of one moment, as the command line saves it."""

from collections.abc import Mapping, Sequence

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from soccerlab.files import StrPath, replacing
from soccerlab.forecast.base import HORIZONS
from soccerlab.forecast.truth import true_path
from soccerlab.logs import Match
from soccerlab.passing import ExplainedPlan, Plan
from soccerlab.passing.paper.graph import PassGraph
from soccerlab.plots import pitch, style
from soccerlab.plots.paper_stages import draw_cells, draw_cone, draw_reach
from soccerlab.plots.planner import draw_explained_plan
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
    """A scene with the paper's graph and with a plan, over a row of maps for each named forecast. Each is optional."""
    pitches = 0 if scene is None else 1 + (graph is not None)
    heights = [_ASPECT * _WIDTH / pitches + 0.3] if pitches else []
    heights += [_ASPECT * _WIDTH / len(horizons) + 0.3] * len(forecasts or {})
    figure = Figure(figsize=(_WIDTH, sum(heights) + 0.4), layout="constrained")
    figure.suptitle(style.as_text(f"{match.teams[0]} (yellow) against {match.teams[1]}, cycle {match.cycle[frame]}"))
    rows = iter(figure.add_gridspec(len(heights), 1, height_ratios=heights))
    if scene is not None:
        axes = next(rows).subgridspec(1, pitches).subplots(squeeze=False)[0]
        if graph is not None:
            draw_paper_pass(axes[0], scene, graph)
        pitch.draw_scene(axes[-1], scene)
        if isinstance(plan, ExplainedPlan):
            draw_explained_plan(axes[-1], scene, plan)
        elif plan is not None:
            pitch.draw_plan(axes[-1], scene, plan)
        axes[-1].set_title(str(plan or "Nobody to pass to"), size=10)
    for name, maps in (forecasts or {}).items():
        axes = next(rows).subgridspec(1, len(horizons)).subplots(squeeze=False)[0]
        for ax, ahead, chances in zip(axes, horizons, maps, strict=True):
            pitch.draw_forecast(ax, chances, true_path(match, frame, ahead))
            ax.set_title(style.as_text(f"{name}, in {ahead} cycles"), size=9)
        path = Line2D([], [], color=style.TRUE_PATH, marker="*", label="where the ball really went")
        axes[0].legend(handles=[path], loc="lower left", fontsize=7)
    return figure


def draw_paper_pass(ax: Axes, scene: Scene, graph: PassGraph) -> Axes:
    """The paper's view of a scene: cells, reach area, the chosen receiver's cone and the pass."""
    pitch.draw_scene(ax, scene)
    draw_cells(ax, graph)
    draw_reach(ax, graph, label=False)
    if graph.plan is not None:
        draw_cone(ax, graph, label=False)
        pitch.draw_plan(ax, scene, graph.plan, color=style.SECOND_PLAN)
    ax.set_title("The paper's planner: Voronoi cells, reach area, cone and pass", size=10)
    return ax


def save_figure(figure: Figure, path: StrPath) -> None:
    with replacing(path) as draft:
        figure.savefig(draft, dpi=110)
