"""Algorithm 1: the order of work.

Each stage is a generator that yields the cost of its next piece of work before doing it, so whoever drives it
can stop anywhere and find a sound graph. One step is one cell, one test of a team-mate, one cone with its
interceptors, one trajectory, one interception point, one power range or one utility.
`criteria=None` is the algorithm without assessment.
"""

import math
from collections.abc import Generator, Iterator, Sequence
from typing import Any

import numpy as np

from soccerlab.passing.paper import equations, stages
from soccerlab.passing.paper.criteria import Criteria, Criterion
from soccerlab.passing.paper.graph import Interceptor, PassGraph, Receiver, Trajectory, Vertex
from soccerlab.world.voronoi import voronoi_cell

Work = Iterator[int]


def add_receivers(graph: PassGraph, criteria: Criteria | None) -> Work:
    """Stage 1: influence areas, receivers and U_R."""
    players = np.flatnonzero(graph.scene.active).tolist()
    spots = [(x, y) for x, y in graph.scene.players[players, :2].tolist()]
    for owner, player in enumerate(players):
        yield 1
        graph.runners[player] = stages.runner(graph.scene, player)
        graph.cells[player] = voronoi_cell(spots, owner)
    receivers = []
    for player in graph.scene.teammates.tolist():
        yield 1
        if stages.can_receive(graph.cells[player], graph.reach):
            receivers.append(Receiver(player))
    if criteria:
        _rank(receivers, (yield from _assess(graph, receivers, criteria.receiver)))
    graph.receivers = receivers


def add_interceptors(graph: PassGraph, criteria: Criteria | None) -> Work:
    """Stage 2: cones, interceptors and U_I, then U_R again."""
    opponents = [graph.runners[player] for player in graph.scene.opponents.tolist()]
    for receiver in graph.receivers:
        yield 1
        receiver.cone = stages.pass_cone(graph.cells[receiver.player], graph.reach)
        found = stages.find_interceptors(graph.runners[receiver.player], receiver.cone, opponents)
        receiver.interceptors = [Interceptor(opponent.player, receiver) for opponent in found]
    if criteria:
        for receiver in graph.receivers:
            _rank(receiver.interceptors, (yield from _assess(graph, receiver.interceptors, criteria.interceptor)))
        _correct(graph.receivers, (yield from _assess(graph, graph.receivers, criteria.correction)))


def add_trajectories(graph: PassGraph, criteria: Criteria | None) -> Work:
    """Stage 3: trajectories and U_T, then U_R again."""
    for receiver in graph.receivers:
        assert receiver.cone is not None
        count = equations.trajectory_count(*receiver.cone, receiver.utility if criteria else 1.0)
        yield count
        trajectories = [Trajectory(heading, receiver) for heading in stages.spread_headings(receiver.cone, count)]
        if criteria:
            _rank(trajectories, (yield from _assess(graph, trajectories, criteria.trajectory)))
        receiver.trajectories = trajectories
    if criteria:
        yield len(graph.receivers)
        _correct(graph.receivers, [_mean_trajectory_utility(receiver) for receiver in graph.receivers])


def add_powers(graph: PassGraph, criteria: Criteria | None, pruning: bool = True) -> Work:
    """Stage 4, receiver by receiver: interception points and power ranges, then U_P, U_T and U_R."""
    for receiver in list(graph.receivers):
        safe_zones = []
        for trajectory in receiver.trajectories:
            considered = interceptors_to_consider(trajectory) if criteria and pruning else receiver.interceptors
            yield len(considered) + 1
            runs = [stages.interception(graph.reach, trajectory.heading, graph.runners[i.player]) for i in considered]
            trajectory.interceptions = [run for run in runs if run]
            trajectory.power = stages.power_range(
                graph.reach, trajectory.heading, graph.cells[receiver.player], trajectory.interceptions
            )
            safe_zones.append(trajectory.power.safe_zone)
        if criteria:
            yield len(safe_zones) + 1
            for trajectory, share in zip(receiver.trajectories, equations.factor_values(safe_zones), strict=True):
                trajectory.power_utility = share
            old = [trajectory.utility for trajectory in receiver.trajectories]
            _rank(receiver.trajectories, equations.with_safe_zones(old, safe_zones))
            receiver.utilities.append(equations.reassessed(receiver.utility, _mean_trajectory_utility(receiver)))
            _sort(graph.receivers)


def interceptors_to_consider(trajectory: Trajectory) -> list[Interceptor]:
    """The most dangerous interceptor, and those others who reach the threshold of equation 9."""
    interceptors = trajectory.receiver.interceptors
    if not interceptors:
        return []
    threshold = equations.interceptor_threshold([each.utility for each in interceptors], trajectory.utilities[0])
    return interceptors[:1] + [each for each in interceptors[1:] if each.utility >= threshold]


def _assess(
    graph: PassGraph, vertices: Sequence[Vertex], criteria: Sequence[Criterion]
) -> Generator[int, None, list[float]]:
    """Equations 4 and 5 over one set. No utility is known before the whole set has been measured."""
    for vertex in vertices:
        yield 1
        for criterion in criteria:
            measure = vertex.measures[criterion.name] = float(criterion.measure(graph, vertex))
            if not 0.0 <= measure < math.inf:
                raise ValueError(
                    f"the criterion {criterion.name} must give a finite number of 0 or more, not {measure}"
                )
    columns = [
        equations.factor_values([vertex.measures[criterion.name] for vertex in vertices], criterion.more_is_better)
        for criterion in criteria
    ]
    weights = [criterion.weight for criterion in criteria]
    return [equations.utility(weights, factors) for factors in zip(*columns, strict=True)]


def _mean_trajectory_utility(receiver: Receiver) -> float:
    return equations.mean_utility([trajectory.utility for trajectory in receiver.trajectories])


def _correct(receivers: list[Receiver], corrections: list[float]) -> None:
    _rank(receivers, list(map(equations.reassessed, [receiver.utility for receiver in receivers], corrections)))


def _rank(vertices: list[Any], utilities: list[float]) -> None:
    for vertex, utility in zip(vertices, utilities, strict=True):
        vertex.utilities.append(utility)
    _sort(vertices)


def _sort(vertices: list[Any]) -> None:
    vertices.sort(key=lambda vertex: -vertex.utility)
