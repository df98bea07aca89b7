"""The pass board's layers, as plain data for the browser."""

import numpy as np
from contourpy import FillType, contour_generator

from soccerlab.passing import DefaultPlanner
from soccerlab.passing.paper import PassGraph
from soccerlab.passing.paper.equations import flight_length
from soccerlab.passing.paper.graph import Receiver
from soccerlab.passing.side_by_side import kick_field
from soccerlab.widgets.view import Json, rounded
from soccerlab.world.numeric import Floats
from soccerlab.world.scene import Scene
from soccerlab.world.voronoi import voronoi_cells

LAYERS = {"cells": "Voronoi cells", "reach": "Reach area", "cones": "Cones", "kicks": "Map of kicks"}
KICK_LEVELS = (0.25, 0.5, 0.75, 0.9)  # chances of success at which the map of kicks gets lighter
KICK_CYCLES = 15  # the map shows each kick where the ball would be after so many cycles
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
        row["best"] = {"heading": rounded(best.heading), "utility": rounded(best.utility)}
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
