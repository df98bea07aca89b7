"""What each of the paper's four stages finds, and its selection. `PaperPlanner` takes others in their place.

Each sees the pitch turned so that the kicker's team is on the left and attacks +x. The utilities, the order of work
and the budget stay with the planner.
"""

import math
from collections.abc import Iterator
from itertools import compress
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from soccerlab.passing.paper import equations, stages
from soccerlab.passing.paper.graph import Fan, PassGraph, Receiver, Trajectory
from soccerlab.world.numeric import Bools, Floats, Ints
from soccerlab.world.polygon import ray_spans


class Batch(NamedTuple):
    """Trajectories for stage 4 to work out together."""

    headings: Floats  # degrees
    receivers: Ints  # the player whom each is for
    considered: Bools  # (graph.opponents, headings): the interceptors whom equation 9 leaves on each


class Powers(NamedTuple):
    """What stage 4 finds. Each field is an array with a value for each heading, or one value for all."""

    slowest: ArrayLike  # V_min, m/cycle
    fastest: ArrayLike  # V_max; a heading is unsafe unless this is the greater
    steps: ArrayLike = 1  # the counted work that each heading took
    speed: ArrayLike = math.nan  # m/cycle to kick with; by default the planner's `power_share` of the range
    chance: ArrayLike = math.nan  # that this kick succeeds, if the stage can tell


def paper_receivers(graph: PassGraph) -> list[int]:
    """Stage 1: those of the team-mates in the `graph` whose influence area meets the reach area."""
    return [player for player in graph.teammates if stages.can_receive(graph.cells[player], graph.reach)]


def paper_interceptors(graph: PassGraph, receiver: Receiver) -> list[int]:
    """Stage 2: the opponents in the `graph` who are nearer to the ball than the `receiver`, within 90° of his cone."""
    assert receiver.cone is not None
    found = stages.find_interceptors(graph.runners[receiver.player], receiver.cone, graph.opponents)
    return [opponent.player for opponent in found]


def paper_trajectories(graph: PassGraph, receiver: Receiver) -> Floats:
    """Stage 3: headings in degrees, spread over the cone of a `receiver`.

    There are as many as equation 7 says or, if the `graph` has no assessment, one for each degree.
    """
    assert receiver.cone is not None
    count = equations.trajectory_count(*receiver.cone, receiver.utility if graph.assessment else 1.0)
    return stages.spread_headings(receiver.cone, count)


def paper_powers(graph: PassGraph, batch: Batch) -> Powers:
    """Stage 4: the speeds that beat the interceptors' perpendicular runs and stop in the receiver's cell.

    graph  the search so far
    batch  the trajectories to work out
    """
    directions, to_beat = stages.directions_of(batch.headings), 0.0
    if (counting := np.logical_or.reduce(batch.considered, axis=1)).any():
        opponents = list(compress(graph.opponents, counting.tolist()))
        distances, _, speeds = stages.perpendicular_runs(graph.reach, directions, opponents)
        to_beat = np.where(batch.considered[counting] & (distances >= 0.0), speeds, 0.0).max(axis=0)
    slowest, fastest = stages.speed_limits(graph.reach, cell_spans(graph, batch, directions), to_beat)
    return Powers(slowest, fastest, steps=batch.considered.sum(axis=0) + 1)


def cell_spans(graph: PassGraph, batch: Batch, directions: Floats) -> tuple[Floats, Floats]:
    """The metres from the ball to K_a and to K_b, where each trajectory enters and leaves its receiver's cell."""
    players = sorted(set(batch.receivers.tolist()))
    cells = [graph.cells[player] for player in players]
    return ray_spans(cells, np.searchsorted(players, batch.receivers), graph.reach.ball, directions)


def paper_selection(graph: PassGraph) -> Iterator[Trajectory]:
    """Section G: the trajectories of a `graph` that have a range of power, best first.

    That is depth first by utility or, without assessment, by the length of the safe zone.
    """
    if graph.assessment:
        for fan in graph.fans:
            yield from map(fan.__getitem__, fan.safe.tolist())
    else:
        zones = [(zone, fan, index) for fan in graph.fans if fan.powered for zone, index in _safe_zones(fan)]
        for _, fan, index in sorted(zones, key=lambda each: -each[0]):
            yield fan[index]


def _safe_zones(fan: Fan) -> Iterator[tuple[float, int]]:
    safe = fan.safe
    return zip(fan.safe_zone[safe].tolist(), safe.tolist(), strict=True)
