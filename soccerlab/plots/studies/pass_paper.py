"""Figures about the pass paper that it does not have itself."""

import pandas as pd

from soccerlab.experiments.pass_paper.utilities import utility_terms, weight_sweep
from soccerlab.passing.paper import PaperPlanner, figure_scene
from soccerlab.plots import pass_graph, style
from soccerlab.plots.efficiency import draw_estimates, require_table
from soccerlab.plots.printing import TWO_COLUMNS, PaperFigure, blank_figure, for_print
from soccerlab.world.scene import Scene

_PAPER = PaperPlanner()


@for_print
def ladder_figure(ladder: pd.DataFrame) -> PaperFigure:
    """A `ladder` of `assumption_ladder`: each planner's efficiency, from the paper's world at the top downwards."""
    require_table(ladder, "assumption_ladder", "rung", "planner", "efficiency_low")
    rungs = ladder.rung.unique().tolist()
    figure = blank_figure(TWO_COLUMNS, 0.9 + 0.26 * len(rungs))
    ax = figure.subplots()
    for number, (planner, steps) in enumerate(ladder.groupby("planner", sort=False)):
        look = style.curve_look(number) | {"label": style.as_text(str(planner))}
        aside = style.dodge(number, ladder.planner.nunique(), width=0.7)
        draw_estimates(ax, steps, "efficiency", steps.rung.map(rungs.index) + aside, **look)
    ax.set_yticks(range(len(rungs)), rungs)
    ax.set(xlabel="efficiency, %, with its 95 % interval", xlim=(0, 100), ylim=(len(rungs) - 0.5, -0.5))
    ax.grid(alpha=0.3)
    figure.legend(loc="outside upper right", ncols=3, handlelength=3)
    return PaperFigure(figure, ladder)


@for_print
def utility_figure(
    group: str, criterion: str, scene: Scene | None = None, planner: PaperPlanner = _PAPER
) -> PaperFigure:
    """The terms of equation 5 for one `group` of criteria, and the utilities as the weight of one `criterion` varies.

    scene    by default `figure_scene()`
    planner  whose criteria and weights to show
    """
    scene = figure_scene() if scene is None else scene
    figure, terms = blank_figure(TWO_COLUMNS, 2.2), utility_terms(scene, group, planner=planner)
    left, right = figure.subplots(1, 2)
    pass_graph.draw_utility_terms(left, terms).set_xlabel("receiver" if group == "correction" else group)
    pass_graph.draw_weight_sweep(right, weight_sweep(scene, group, criterion, planner=planner), most=6)
    return PaperFigure(figure, terms)
