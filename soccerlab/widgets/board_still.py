"""The pass board with Matplotlib, for the still picture."""

from collections.abc import Collection
from itertools import cycle

from matplotlib.axes import Axes

from soccerlab.passing.side_by_side import SideBySide
from soccerlab.plots import paper_stages, pitch, style
from soccerlab.widgets import board_layers
from soccerlab.widgets.board_cards import plan_line
from soccerlab.widgets.board_planners import Lineup
from soccerlab.world.scene import Scene

# Colour and dashes of each planner's arrow.
LOOKS = ((style.PLAN, ()), (style.SECOND_PLAN, (3.0, 1.6)), ("#ffb3f0", (1.0, 1.4)), ("#b8ff70", (4.0, 1.3, 1.0, 1.3)))


def draw_board(ax: Axes, scene: Scene, work: SideBySide, lineup: Lineup, layers: Collection[str], title: str) -> Axes:
    pitch.draw_scene(ax, scene)
    if "kicks" in layers and not work.problem:
        field = board_layers.kick_grid(scene, lineup.planners[lineup.rater])
        for level in board_layers.KICK_LEVELS:
            ax.contourf(*field, [level, 2.0], colors=style.LINES, alpha=0.17, zorder=pitch.HEAT_LAYER)
        ax.fill([], [], color=style.LINES, alpha=0.5, label="kicks that are likely to succeed")
    if work.graph and "cells" in layers:
        paper_stages.draw_cells(ax, work.graph, alpha=0.08, linewidths=0.4)
        ax.plot([], [], color=style.INK, linewidth=0.6, label="Voronoi cell")
    if work.graph and "reach" in layers:
        paper_stages.draw_reach(ax, work.graph, label=False)
        ax.plot([], [], ":", color=style.LINES, label="reach area")
    if work.graph and "cones" in layers:
        paper_stages.draw_trajectories(ax, work.graph, linewidths=0.4, alpha=0.45, array=None, colors=style.SECOND_PLAN)
        ax.plot([], [], color=style.SECOND_PLAN, linewidth=0.6, label="the paper's trajectories")
    for name, (colour, dashes) in zip(lineup.planners, cycle(LOOKS)):
        if plan := work.plans.get(name):
            line = (0, dashes) if dashes else "-"
            pitch.draw_arrow(ax, scene.ball, work.ratings[name].meeting_point, color=colour, linestyle=line)
            label = style.as_text(f" {name}: {plan_line(plan, work.ratings[name])}")
            ax.plot([], [], color=colour, linestyle=line, linewidth=2, label=label)
    ax.set_title(style.as_text(title[:110]), loc="left", size=10)
    return ax
