"""The captions of the pass paper's figures. They are written from the graph, so they are true of any scene.

Each takes the graph that the figure shows, and in it the receiver who gets the pass in the end.
"""

import math
from collections.abc import Iterable

import pandas as pd

from soccerlab.experiments.efficiency import PAPER_ATTEMPTS, PAPER_FULL_MS
from soccerlab.passing.paper import equations
from soccerlab.passing.paper.graph import Interceptor, PassGraph, Receiver
from soccerlab.world.pitch import shirt_number


def influence_areas(graph: PassGraph, _: Receiver | None) -> str:
    return (
        "The influence areas. A player's area is his Voronoi cell, the part of the pitch that is nearer to him than "
        f"to anyone else. Player #{shirt_number(graph.scene.kicker)} has the ball."
    )


def reach_area(graph: PassGraph, _: Receiver | None) -> str:
    return (
        f"The reach area. One kick can send the ball up to L = {graph.reach.radius:.1f} m. The receivers (R) are the "
        f"team-mates whose influence areas meet this disc: {_shirts(graph.receivers)}."
    )


def receivers_graph(graph: PassGraph, _: Receiver | None) -> str:
    order = "in the order of their utilities" if graph.assessment else "in the order of their shirts"
    return f"The pass graph after stage 1. The situation S leads to the receivers R, {order}.{_kick(graph)}"


def cone(_: PassGraph, receiver: Receiver | None) -> str:
    if receiver is None or receiver.cone is None:
        return "No receiver of the pass has a cone, so there are no interceptors to show."
    alpha, beta = receiver.cone
    return (
        f"The interceptors of receiver #{shirt_number(receiver.player)}, who gets the pass. Seen from the ball, the "
        f"reachable part of his area spans the cone from α = {alpha:.0f}° to β = {beta:.0f}°. An interceptor (I) is "
        f"nearer to the ball than he is, and within 90° of the cone. He has {_shirts(receiver.interceptors)}."
    )


def interceptors_graph(graph: PassGraph, _: Receiver | None) -> str:
    text = "The pass graph after stage 2, with each receiver's interceptors I."
    if graph.assessment:
        text += (
            " An interceptor's utility compares him with the other interceptors of the same receiver, and is not his "
            "chance of winning the ball. A receiver with many or dangerous interceptors loses utility."
        )
        if any(len(receiver.interceptors) == 1 for receiver in graph.receivers):
            text += " A lone interceptor is compared with himself, so his utility may be 0 however well he stands."
    return text + _kick(graph)


def trajectories_graph(graph: PassGraph, _: Receiver | None) -> str:
    share = "A more useful receiver gets more of them" if graph.assessment else "There is one for each degree of a cone"
    return f"The pass graph after stage 3, with {len(graph.trajectories)} trajectories T. {share}.{_kick(graph)}"


def interception_point(graph: PassGraph, _: Receiver | None) -> str:
    chosen = graph.chosen
    if chosen is None or (power := chosen.power) is None:
        return "The planner has found no range of power, so there is no interception point to show."
    text = f"The chosen trajectory T, at {chosen.heading:.1f}° into the area of receiver {_shirts([chosen.receiver])}."
    if run := chosen.limit:
        unhindered = equations.speed_to_stop_at(power.enters, graph.reach.decay)
        text += (
            f" Interceptor #{shirt_number(run.player)} runs at right angles to T and needs {run.cycles:.1f} cycles to "
            f"reach X. To pass X first, the ball must leave at {run.speed:.2f} m/cycle or more, where "
            f"{unhindered:.2f} would take it to the area."
        )
    elif not math.isnan(chosen.chance):
        text += f" The pass model gives its kick a chance of {100 * chosen.chance:.0f} %."
    else:
        text += " No interceptor whom the planner checks limits the power here."
    skipped = [each for each in chosen.receiver.interceptors if each not in chosen.considered]
    if skipped and math.isnan(chosen.chance):
        text += f" To save time, equation 9 leaves out {_shirts(skipped)}."
    if power.empty:
        return text + " No speed is safe."
    return text + (
        f" Speeds from {power.slowest:.2f} to {power.fastest:.2f} m/cycle are safe, and those balls stop in the safe "
        f"zone of {power.safe_zone:.1f} m."
    )


def powers_graph(graph: PassGraph, _: Receiver | None) -> str:
    text = "The pass graph with the ranges of power P, given as the ball's speed."
    if graph.chosen and (run := graph.chosen.limit):
        text += f" Interceptor #{shirt_number(run.player)} sets the lower end of the chosen range."
    return text + _kick(graph)


def stopped(graph: PassGraph) -> str:
    return f" The budget ran out after {graph.steps} steps, before this stage was complete."


def experiments(curves: pd.DataFrame) -> str:
    """Of Figure 9 or 10, from its stored curves."""
    arms = " with and without utility assessment," if curves.planner.nunique() > 1 else ""
    return (
        f"Efficiency, the share of passes that succeed,{arms} against the planning budget. The budget is counted in "
        f"steps of work, and {PAPER_FULL_MS:g} ms stands for the steps in which the planner finishes a scene both "
        f"with and without assessment. (a) The staged scene of the pass graph's figures, as the kicker perceives it "
        f"on {PAPER_ATTEMPTS} occasions, judged in the paper's own model of the game. (b) {curves.scenes.max()} logged "
        "passes in that model. (c) The same kicks in soccerlab's simulator. (d) The planner with a repaired stage 4 in "
        "that simulator. Bands are 95 % intervals."
    )


def _shirts(vertices: Iterable[Receiver | Interceptor]) -> str:
    shirts = [f"#{shirt}" for shirt in sorted(shirt_number(vertex.player) for vertex in vertices)]
    return " and ".join(filter(None, [", ".join(shirts[:-1]), *shirts[-1:]])) or "none"


def _kick(graph: PassGraph) -> str:
    plan = graph.plan
    if plan is None or plan.receiver is None:
        return " Nobody may receive a pass."
    way = f"along {graph.chosen.heading:.1f}° to" if graph.chosen else "straight at"
    start = "The planner kicks" if graph.finished else "Stopped here, the planner would kick"
    return f" {start} {way} #{shirt_number(plan.receiver)}, at {math.hypot(*plan.velocity):.2f} m/cycle."
