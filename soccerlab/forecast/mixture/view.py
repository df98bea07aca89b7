"""A situation as the networks see it: from the *holder*, who wins the race to the ball, at the *control point*.

The pitch is turned so that he attacks +x, and mirrored so that the control point has y >= 0. So the model has
both symmetries by construction, and a ball that is about to be lost is already the other team's attack.
From here on the situations lie along the last axis of each array, where NumPy is quickest.
"""

from typing import NamedTuple

import numpy as np

from soccerlab.forecast.mixture.race import COASTING, LONGEST_RACE, race, rolled
from soccerlab.forecast.mixture.situations import ACTIVE, DECAY, POSITION, VELOCITY, Situations, Vectors
from soccerlab.world.numeric import Ints, Singles
from soccerlab.world.pitch import PLAYERS, TEAM_SIZE

REACTION = 0.7  # cycles by which the side that did not touch the ball last is held back
BOTH_WINGS = 1.0  # m from y = 0, within which a forecast blends the views from both wings
FAR = 300.0  # m; where an absent player stands
COMPASS = np.exp(2j * np.pi * np.arange(12) / 12)  # a unit vector every 30 degrees
_CYCLES = np.arange(LONGEST_RACE + 1, dtype=np.float32)[:, None]


class Ball(NamedTuple):
    """The ball as the network sees it, and the signs that lead back to the situation. Each is (n,)."""

    position: Vectors
    velocity: Vectors
    decay: Singles
    control_time: Singles  # cycles until the holder has it
    x_sign: Singles
    y_sign: Singles

    def rolled(self, cycles: Singles) -> Vectors:
        """Where it is after rolling freely for (..., n) cycles."""
        return rolled(self.position, self.velocity, self.decay, cycles)


class View(NamedTuple):
    """The holder's team and then the other, each in the order of the race."""

    ball: Ball
    cases: Ints  # (n,): which of the situations each is
    order: Ints  # (22, n): who each player is in the situation
    ball_vectors: Vectors  # (5, n)
    vectors: Vectors  # (8, 22, n)
    traits: Singles  # (8, 22, n)
    habits: Singles  # (2, HABITS, n)
    times: Singles  # (22, n): cycles to the ball
    misses: Singles  # (22, n): a player's least distance from reaching the ball, until just after it is controlled
    spots: Vectors  # (22, n): where everyone is likely to stand when the holder has the ball; his is the control point
    offside_line: Singles  # (n,)


def unit(vectors: Vectors) -> tuple[Vectors, Singles]:
    """Directions, which fade to zero with the vectors, and lengths."""
    lengths = np.abs(vectors)
    return vectors * (1.0 / (lengths + 0.05)), lengths


def dot(vectors: Vectors, others: Vectors) -> Singles:
    return (vectors * others.conj()).real


def mirrored(vectors: Vectors, x_sign: Singles, y_sign: Singles) -> Vectors:
    """A copy of vectors (..., n) with each situation's x and y multiplied by its signs."""
    result = vectors.copy()
    result.view(np.float32)[:] *= np.array([x_sign, y_sign]).T.ravel()
    return result


def holders_view(situations: Situations, band: float = 0.0) -> View:
    """Run the race; sort each team by it, the holder's first; turn and mirror.

    A situation whose control point is within `band` metres of y = 0 comes again at the end, from the other wing.
    """
    count, decay = len(situations.ball), situations.facts[:, DECAY].copy()
    (position, velocity), cases = situations.ball[:, : VELOCITY + 1].T.copy(), np.arange(count)
    times, misses = race(situations, rolled(position, velocity, decay, _CYCLES.repeat(count, axis=1)).T)
    own_time, other_time = times.reshape(count, 2, TEAM_SIZE).min(axis=2).T
    lost = other_time + REACTION < own_time
    control = np.minimum(np.where(lost, other_time, own_time), LONGEST_RACE)
    control_point = rolled(position, velocity, decay, control)
    flipped, off_line = control_point.imag < 0.0, np.abs(control_point.imag)
    ranks, balls = times.reshape(count, 2, TEAM_SIZE).argsort(kind="stable"), situations.ball
    if len(twice := (off_line < band).nonzero()[0]):
        cases, flipped = np.concatenate([cases, twice]), np.concatenate([flipped, ~flipped[twice]])
        balls, decay, lost, ranks = balls[cases], decay[cases], lost[cases], ranks[cases]
        control, control_point, off_line = control[cases], control_point[cases], off_line[cases]
    signs = 1.0 - 2.0 * np.array([lost, flipped], np.float32)

    if len(central := (off_line < BOTH_WINGS).nonzero()[0]):
        # In a symmetric scene players tie in pairs. Were those in the order of shirts, both views would favour a wing.
        y = situations.vectors[cases[central], :, POSITION].imag * signs[1, central, None]
        ranks[central] = np.lexsort(np.reshape([y, times[cases[central]]], (2, -1, 2, TEAM_SIZE)))
    ranks[:, 1] += TEAM_SIZE
    teams = np.array([lost, ~lost], np.intp)
    order = ranks[np.arange(len(cases)), teams].transpose(0, 2, 1).reshape(PLAYERS, -1)
    rows = order + cases * PLAYERS
    times = times.take(rows)

    vectors = mirrored(situations.vectors.reshape(count * PLAYERS, -1).take(rows, axis=0).transpose(2, 0, 1), *signs)
    traits = situations.traits.reshape(count * PLAYERS, -1).take(rows, axis=0).transpose(2, 0, 1).copy()
    ball_vectors = mirrored(balls.T, *signs)
    spots = vectors[POSITION] + (COASTING + 1.5 * np.minimum(control, 6.0)) * vectors[VELOCITY]
    spots[traits[ACTIVE] == 0.0] = FAR + FAR * 1j
    spots[0] = mirrored(control_point, *signs)
    second_last = np.sort(vectors[POSITION, TEAM_SIZE:].real, axis=0)[-2]
    return View(
        Ball(ball_vectors[POSITION], ball_vectors[VELOCITY], decay, control, *signs),
        cases,
        order,
        ball_vectors,
        vectors,
        traits,
        situations.habits[cases, teams].transpose(0, 2, 1),
        times,
        misses.take(rows * (LONGEST_RACE + 1) + np.minimum(control.astype(np.intp) + 1, LONGEST_RACE)),
        spots,
        np.maximum(np.maximum(second_last, spots[0].real), 0.0),
    )
