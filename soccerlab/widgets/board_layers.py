"""The pass board's layers and cards, as plain data for the browser."""

import math

import numpy as np
from contourpy import FillType, contour_generator

from soccerlab.passing import DefaultPlanner, ExplainedPlan, Plan, kick_map
from soccerlab.passing.paper import STAGES, PassGraph
from soccerlab.passing.paper.equations import flight_length
from soccerlab.passing.paper.graph import Receiver
from soccerlab.plots.planner import SLIGHTEST_THREAT
from soccerlab.widgets.planning import Work
from soccerlab.widgets.view import Json, rounded
from soccerlab.world.motion import roll_distance
from soccerlab.world.numeric import Floats
from soccerlab.world.pitch import player_name
from soccerlab.world.scene import Scene
from soccerlab.world.voronoi import voronoi_cells

KICK_LEVELS = (0.25, 0.5, 0.75, 0.9)  # chances of success at which the map of kicks gets lighter
KICK_CYCLES = 15  # the map shows each kick where the ball would be after so many cycles
# Degrees and m/cycle between the kicks of the map: at rest, and in a draft that must keep up with the pointer.
_GRID, _DRAFT_GRID = (2.0, 0.1), (6.0, 0.25)


def cell_layer(scene: Scene, graph: PassGraph | None) -> list[Json]:
    """The Voronoi cells that the budget has paid for; without a graph, all."""
    if graph is None:
        cells = dict(enumerate(voronoi_cells(np.where(scene.active[:, None], scene.players, np.nan))))
    else:
        cells = {player: np.array(cell) for player, cell in graph.cells.items()}
    return [{"player": player, "corners": rounded(cell)} for player, cell in cells.items() if len(cell)]


def kick_field(scene: Scene, planner: DefaultPlanner, draft: bool = False) -> tuple[Floats, Floats, Floats]:
    """x, y and the chance of success, each (headings, speeds), of a closed ring of kicks around the ball."""
    turn, speed = _DRAFT_GRID if draft else _GRID
    kicks = kick_map(scene, heading_step=turn, speed_step=speed, called=planner.called, model=planner.model)
    ring = np.append(np.arange(len(kicks.headings)), 0)
    places = scene.ball[:2] + roll_distance(kicks.velocities[ring], KICK_CYCLES, scene.physics.server.ball_decay)
    return places[..., 0], places[..., 1], np.nan_to_num(kicks.probability[ring])


def kick_layer(scene: Scene, planner: DefaultPlanner, draft: bool) -> list[str]:
    """For each of KICK_LEVELS, the outlines of the kicks that reach it, as an SVG path.

    Jupyter walks through every list of a message several times, which for a thousand points costs milliseconds.
    """
    contours = contour_generator(*kick_field(scene, planner, draft), fill_type=FillType.OuterOffset)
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
            row["best"]["power"] = [] if best.power.empty else rounded(best.power.powers(graph.reach), 0)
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


def plan_card(plan: Plan, rating: ExplainedPlan) -> Json:
    kind = f"{rating.kind.capitalize()} pass" if rating.receiver == plan.receiver else "Pass"
    aim = "Shot" if rating.receiver is None else "Kick"
    detail = f"(kick {rating.power:.0f} {rating.direction:.0f}) · {math.hypot(*plan.velocity):.2f} m/cycle"
    if rating.threat is not None and rating.threat_probability >= SLIGHTEST_THREAT:
        detail += f" · {player_name(rating.threat)} takes {rating.threat_probability:.0%}"
    return {
        "headline": aim if plan.receiver is None else f"{kind} to {player_name(plan.receiver)}",
        "detail": detail,
        "receiver": None if plan.receiver is None else int(plan.receiver),
        "probability": round(rating.probability or 0.0, 2),
        "end": rounded(rating.meeting_point),
    }


def budget_text(work: Work) -> str:
    if work.graph is None:
        return ""
    if work.budget.steps is None:
        return f"no limit: {work.graph.steps:,} steps"
    return f"{work.budget.steps:,} steps: {work.graph.stages_done} of {len(STAGES)} stages"
