"""The paper's planner with a sound stage 4: the pass model rates each kick, in place of the perpendicular run."""

from __future__ import annotations  # Keeps the signature short in help().

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import ClassVar

import numpy as np

from soccerlab.passing.default.maps import speed_ranges
from soccerlab.passing.default.rating import pass_probability
from soccerlab.passing.paper import equations, search, stages
from soccerlab.passing.paper.criteria import PAPER_CRITERIA, Criteria
from soccerlab.passing.paper.graph import PassGraph, Trajectory
from soccerlab.passing.paper.method import Batch, Powers, cell_spans, paper_selection
from soccerlab.passing.paper.planner import PaperPlanner
from soccerlab.passing.paper.selection import Select

SAFE_CHANCE = 0.97  # from which a kick counts as safe; the study `pass-paper` compares others
SPEEDS = 5  # rated on each trajectory, at one counted step each
_SOFTEST = 0.6  # m/cycle; a softer ball stays with the kicker
# The paper's criteria, tuned in our judge. In the paper's world a kick at full power needs a far receiver; here not.
REPAIRED_CRITERIA = (
    PAPER_CRITERIA.with_weights(
        "receiver",
        ball_distance=0.29,
        goal_distance=0.16,
        corners_in_reach=0.12,
        body_angle=0.1,
        view_angle=0.13,
        speed=0.13,
        run_angle=0.07,
    )
    .with_weights("interceptor", ball_distance=0.26, body_angle=0.15, view_angle=0.19, speed=0.16, run_angle=0.24)
    .with_weights("correction", interceptor_count=0.17, interceptor_utility=0.83)
    .with_weights(
        "trajectory", interceptors_near=0.23, interceptor_angle=0.08, receiver_angle=0.63, interest_angle=0.06
    )
)


def rated_powers(graph: PassGraph, batch: Batch, safe_chance: float = SAFE_CHANCE) -> Powers:
    """Stage 4: of the kicks that reach the receiver's cell, those that `pass_probability` calls safe.

    graph        the search so far
    batch        the trajectories to work out
    safe_chance  from which a kick counts as safe

    The model counts every player, so equation 9 has no part in it.
    """
    scene, headings, directions = graph.scene, batch.headings, stages.directions_of(batch.headings)
    softest, hardest = speed_ranges(scene, headings)
    possible = softest < hardest
    enters, _ = cell_spans(graph, batch, directions)
    to_reach_him = np.maximum(equations.speed_to_stop_at(enters, graph.reach.decay), _SOFTEST)
    softest = np.minimum(np.maximum(softest, to_reach_him), hardest)

    # Each rated speed stands for the slice of speeds that it is the top of.
    width = (hardest - softest) / SPEEDS
    speeds = softest[:, None] + width[:, None] * np.arange(1, SPEEDS + 1)
    velocities = speeds[..., None] * directions.T[:, None]
    chances = np.zeros(speeds.shape)
    chances[possible] = pass_probability(scene, velocities[possible])

    # The range is the unbroken run of safe slices around the likeliest.
    likeliest, safe = (np.arange(len(headings)), chances.argmax(axis=1)), chances >= safe_chance
    runs = np.cumsum(~safe, axis=1)
    in_range = safe & (runs == runs[likeliest][:, None])
    slowest = softest + width * in_range.argmax(axis=1)
    fastest = slowest + width * in_range.sum(axis=1)
    return Powers(slowest, fastest, np.where(possible, SPEEDS, 1), speeds[likeliest], chances[likeliest])


def safe_else_likeliest(graph: PassGraph) -> Iterator[Trajectory]:
    """The paper's selection among the safe trajectories of a `graph`; while there is none, the likeliest so far."""
    yield from paper_selection(graph)
    rated = [(fan.chance.item(index), fan, index) for fan in graph.fans for index in range(fan.powered)]
    for _, fan, index in sorted((each for each in rated if each[0] > 0.0), key=lambda each: -each[0]):
        yield fan[index]


@dataclass(frozen=True)
class RepairedPlanner(PaperPlanner):
    """`method="repaired"`: the paper's stages, graph, utilities and early stop, with `rated_powers` as stage 4.

    It has the options of `PaperPlanner`, and weights of its own. Its stage 4 picks the speed and counts every player,
    so `power_share` and `pruning` have no effect on it.
    """

    criteria: Criteria = REPAIRED_CRITERIA
    find_powers: search.FindPowers = field(default=rated_powers, repr=False)
    select: Select = field(default=safe_else_likeliest, repr=False)

    _BATCH: ClassVar[int] = 12
