"""The pass board's layers: as plain data for the browser, and with Matplotlib for the still picture."""

from collections.abc import Collection
from itertools import cycle

import numpy as np
from contourpy import FillType, contour_generator
from matplotlib.axes import Axes

from soccerlab.passing import ActionPlan, DefaultPlanner
from soccerlab.passing.paper import PassGraph
from soccerlab.passing.paper.equations import flight_length
from soccerlab.passing.paper.graph import Receiver
from soccerlab.passing.side_by_side import SideBySide, kick_field
from soccerlab.plots import paper_stages, pitch, style
from soccerlab.plots.planner import draw_outlook
from soccerlab.widgets.board_cards import ALTERNATIVES, plan_line
from soccerlab.widgets.board_planners import Lineup
from soccerlab.widgets.view import FINE, Json, rounded
from soccerlab.world.numeric import Floats
from soccerlab.world.scene import Scene
from soccerlab.world.voronoi import voronoi_cells

LAYERS = {"cells": "Voronoi cells", "reach": "Reach area", "cones": "Cones", "kicks": "Map of kicks"}
KICK_LEVELS = (0.25, 0.5, 0.75, 0.9)  # chances of success at which the map of kicks gets lighter
KICK_CYCLES = 15  # the map shows each kick where the ball would be after so many cycles
# Colour and dashes of each planner's arrow.
LOOKS = ((style.PLAN, ()), (style.SECOND_PLAN, (3.0, 1.6)), ("#ffb3f0", (1.0, 1.4)), ("#b8ff70", (4.0, 1.3, 1.0, 1.3)))
# Degrees and m/cycle between the kicks of the map: at rest, and in a draft that must keep up with the pointer.
_GRID, _DRAFT_GRID = (2.0, 0.1), (6.0, 0.25)


def cell_layer(scene: Scene, graph: PassGraph | None) -> list[Json]:
    """The Voronoi cells that the budget has paid for; without a graph, all."""
    if graph is None:
        cells = dict(enumerate(voronoi_cells(scene.players)))
    else:
        cells = {player: np.array(cell) for player, cell in graph.cells.items()}
    return [{"player": player, "corners": rounded(cell)} for player, cell in cells.items() if len(cell)]


def kick_grid(scene: Scene, rater: DefaultPlanner, draft: bool = False) -> tuple[Floats, Floats, Floats]:
    return kick_field(scene, rater, KICK_CYCLES, *(_DRAFT_GRID if draft else _GRID))


def kick_layer(scene: Scene, planner: DefaultPlanner, draft: bool) -> list[str]:
    """For each of KICK_LEVELS, the outlines of the kicks that reach it, as an SVG path.

    Jupyter walks through every list of a message several times, which for a thousand points costs milliseconds.
    """
    contours = contour_generator(*kick_grid(scene, planner, draft), fill_type=FillType.OuterOffset)
    return [
        "".join(
            "M" + " ".join(map(str, rounded(outline.ravel(), 1))) + "Z"
            for points, offsets in zip(*contours.filled(level, 2.0), strict=True)
            for outline in np.split(points, offsets[1:-1])
        )
        for level in KICK_LEVELS
    ]


def graph_layer(graph: PassGraph, focus: int | None) -> Json:
    """The reach area and a row for each receiver. The one in focus, by default the plan's, has his trajectories."""
    chosen = graph.plan.receiver if graph.plan else None
    if focus not in [receiver.player for receiver in graph.receivers]:
        focus = chosen
    return {
        "ball": rounded(graph.reach.ball),
        "reach": rounded(graph.reach.radius),
        "chosen": chosen,
        "focus": focus,
        "receivers": [_receiver_row(graph, receiver, receiver.player == focus) for receiver in graph.receivers],
    }


def _receiver_row(graph: PassGraph, receiver: Receiver, in_focus: bool) -> Json:
    row: Json = {
        "player": receiver.player,
        "utility": rounded(receiver.utility),
        "distance": rounded(graph.runners[receiver.player].distance),
        "cone": receiver.cone and rounded(receiver.cone),
        "interceptors": [each.player for each in receiver.interceptors],
        "danger": rounded(receiver.interceptors[0].utility) if receiver.interceptors else None,
        "trajectories": len(receiver.trajectories),
    }
    if receiver.trajectories:
        best = graph.chosen if graph.chosen and graph.chosen.receiver is receiver else receiver.trajectories[0]
        row["best"] = {"heading": rounded(best.heading, FINE), "utility": rounded(best.utility)}
        row["best"]["chosen"] = best is graph.chosen
        if best.power:
            row["best"]["power"] = [] if best.power.empty else rounded((best.power.slowest, best.power.fastest))
    if in_focus:
        row["rays"] = rounded([each.heading for each in receiver.trajectories])
        row["safe_zones"] = rounded(
            [
                (each.heading, flight_length(each.power.slowest, graph.reach.decay), each.power.safe_zone)
                for each in receiver.trajectories
                if each.power and not each.power.empty
            ]
        )
    return row


def draw_board(ax: Axes, scene: Scene, work: SideBySide, lineup: Lineup, layers: Collection[str], title: str) -> Axes:
    pitch.draw_scene(ax, scene)
    if "kicks" in layers and not work.problem:
        field = kick_grid(scene, lineup.planners[lineup.rater])
        for level in KICK_LEVELS:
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
            if isinstance(plan, ActionPlan):
                draw_outlook(ax, plan, ALTERNATIVES, colour)
            label = style.as_text(f" {name}: {plan_line(plan, work.ratings[name])}")
            ax.plot([], [], color=colour, linestyle=line, linewidth=2, label=label)
    ax.set_title(style.as_text(title[:110]), loc="left", size=10)
    return ax
