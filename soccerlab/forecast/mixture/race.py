"""Who gets to the ball first, and how open a pass is: rough, quick estimates that the network corrects.

Stored networks have learned from exactly these formulas.
"""

import math

import numpy as np

from soccerlab.compiler import compiled, kernel
from soccerlab.forecast.mixture.situations import (
    ACTIVE,
    BODY,
    POSITION,
    REACH,
    TOP_SPEED,
    VELOCITY,
    Situations,
    Vectors,
)
from soccerlab.world.motion import roll_distance
from soccerlab.world.numeric import Singles
from soccerlab.world.pitch import HALF_LENGTH, HALF_WIDTH, PLAYERS, TEAM_SIZE

LONGEST_RACE = 50  # cycles
NEVER = 99.0  # cycles; the time of a player who is not in the game
COASTING = 1.6  # a player drifts this many times his velocity
_PLAYER_SPEED = 0.85  # m/cycle, over a short run
_ZERO, _ONE, _SHORTEST, _STEEPEST, _WIDEST, _THOUSAND = np.array([0.0, 1.0, 0.01, 0.02, 8.0, 1e3], np.float32)
_PRESSING_AREA = np.float32(36.0)  # m², the square of the distance at which an opponent weighs a quarter
_DRIFTS = np.minimum(np.arange(LONGEST_RACE + 1), COASTING).astype(np.float32)  # by cycle
_RUNNING = (np.arange(LONGEST_RACE + 1) - 0.5).astype(np.float32)  # the cycles at top speed, by cycle
_QUARTER, _HALF, _TURN, _WIDEST_MISS = np.array([0.25, 0.5, 1.2, 30.0], np.float32)  # the last two in cycles and m


@kernel(fastmath=True)
def roll(position: complex, velocity: complex, decay: float, cycles: float) -> tuple[float, float]:
    """Where the ball is after rolling freely. It is held on the pitch, since a forecast is about unbroken play."""
    distance = roll_distance(1.0, cycles, decay)
    x, y = position.real + distance * velocity.real, position.imag + distance * velocity.imag
    x = HALF_LENGTH if x > HALF_LENGTH else -HALF_LENGTH if x < -HALF_LENGTH else x
    return x, HALF_WIDTH if y > HALF_WIDTH else -HALF_WIDTH if y < -HALF_WIDTH else y


def rolled(positions: Vectors, velocities: Vectors, decays: Singles, cycles: Singles) -> Vectors:
    """`roll` for n balls and (..., n) numbers of cycles."""
    points = np.empty(cycles.shape, np.complex64)
    _roll_each(positions, velocities, decays, cycles.ravel(), points.reshape(-1).view(np.float32))
    return points


@compiled(fastmath=True)
def _roll_each(positions: Vectors, velocities: Vectors, decays: Singles, cycles: Singles, points: Singles) -> None:
    for first in range(0, len(cycles), len(decays)):
        for case in range(len(decays)):
            at = first + case
            points[2 * at], points[2 * at + 1] = roll(positions[case], velocities[case], decays[case], cycles[at])


def race(situations: Situations, path: Vectors) -> tuple[Singles, Singles]:
    """Each player's race to a ball whose position each cycle is in `path` (n, 51).

    Gives the (n, 22) cycles, with a fraction, until he reaches it, and the (n, 22, 51) metres by which he has come
    closest to that up to each cycle. Those hold until two cycles after he reaches it.
    """
    times = np.full((len(path), PLAYERS), NEVER, np.float32)
    misses = np.zeros((len(path), PLAYERS, LONGEST_RACE + 1), np.float32)
    _race(situations.vectors, situations.traits, path.real.copy(), path.imag.copy(), times, misses)
    return times, misses


@compiled(fastmath=True)
def _race(vectors: Vectors, traits: Singles, xs: Singles, ys: Singles, times: Singles, misses: Singles) -> None:
    for case in range(len(times)):
        for player in range(PLAYERS):
            if traits[case, player, ACTIVE] == 0.0:
                continue
            position, velocity = vectors[case, player, POSITION], vectors[case, player, VELOCITY]
            body, gaps = vectors[case, player, BODY], misses[case, player]
            reach, speed = traits[case, player, REACH], traits[case, player, TOP_SPEED]
            for cycle in range(LONGEST_RACE + 1):  # In single precision, so that it is vectorised.
                dx = xs[case, cycle] - position.real - _DRIFTS[cycle] * velocity.real
                dy = ys[case, cycle] - position.imag - _DRIFTS[cycle] * velocity.imag
                distance = math.sqrt(dx * dx + dy * dy)
                ahead, aside = dx * body.real + dy * body.imag, abs(dy * body.real - dx * body.imag)
                turning = _TURN - _HALF * ahead / (distance + _SHORTEST)
                faces_it = (ahead > _ZERO) & ((aside < reach) | (aside < _QUARTER * distance))
                running = _RUNNING[cycle] - (_ZERO if faces_it else turning)
                gaps[cycle] = distance - reach - speed * (running if running > _ZERO else _ZERO)
            time, before, least = NEVER, _ZERO, _WIDEST_MISS
            for cycle in range(LONGEST_RACE + 1):
                gap = gaps[cycle]
                gaps[cycle] = least = gap if gap < least else least
                if time < NEVER:
                    if cycle > time + 1.0:
                        break
                elif gap <= _ZERO:
                    time = cycle - 1 + before / (before - gap) if cycle else 0.0
                before = gap
            times[case, player] = time if time < NEVER else LONGEST_RACE + (before if before < 40.0 else 40.0)


def lanes(opponents: Vectors, starts: Vectors, shifts: Vectors, speeds: Singles | float) -> Singles:
    """The metres by which the best placed of `opponents` (11, n) misses a ball sent along each of `shifts` (..., n).

    `speeds` are the mean ones, in m/cycle. They and `starts` are broadcast against `shifts`.
    """
    origins, paces = np.empty(shifts.shape, np.complex64), np.empty(shifts.shape, np.float32)
    origins[:], paces[:] = starts, _PLAYER_SPEED / speeds
    return _lanes(opponents, origins.ravel(), shifts.ravel(), paces.ravel()).reshape(shifts.shape)


@compiled(fastmath=True)
def _lanes(opponents: Vectors, all_starts: Vectors, all_shifts: Vectors, all_paces: Singles) -> Singles:
    # All in single precision and without calls, so that the loops over the cases are vectorised.
    xs, ys, count = opponents.real.copy(), opponents.imag.copy(), opponents.shape[1]
    starts, shifts, paces = all_starts.reshape(-1, count), all_shifts.reshape(-1, count), all_paces.reshape(-1, count)
    misses, scratch = np.empty_like(paces), np.empty((6, count), np.float32)
    from_x, from_y, unit_x, unit_y = scratch[0], scratch[1], scratch[2], scratch[3]
    lengths, leans = scratch[4], scratch[5]
    for ball in range(len(misses)):
        pace, least = paces[ball], misses[ball]
        for case in range(len(least)):
            start, shift, lead = starts[ball, case], shifts[ball, case], _ONE - pace[case] * pace[case]
            length = lengths[case] = math.sqrt(shift.real * shift.real + shift.imag * shift.imag) + _SHORTEST
            from_x[case], from_y[case], least[case] = start.real, start.imag, _WIDEST
            unit_x[case], unit_y[case] = shift.real / length, shift.imag / length
            # The best run is not square to the path: it leans along it, the more the slower the ball is.
            leans[case] = pace[case] / math.sqrt(lead if lead > _STEEPEST else _STEEPEST)
        for opponent in range(TEAM_SIZE):
            for case in range(len(least)):
                x, y = xs[opponent, case] - from_x[case], ys[opponent, case] - from_y[case]
                along, aside = x * unit_x[case] + y * unit_y[case], abs(y * unit_x[case] - x * unit_y[case])
                meeting, length, best = along + leans[case] * aside, lengths[case], least[case]
                meeting = meeting if meeting > _ZERO else _ZERO
                meeting = meeting if meeting < length else length
                covered = meeting * pace[case] - _ONE
                miss = math.sqrt((meeting - along) * (meeting - along) + aside * aside)
                miss -= covered if covered > _ZERO else _ZERO
                least[case] = miss if miss < best else best
        for case in range(len(least)):  # In whole millimetres, less a player's reach.
            least[case] = int(least[case] * _THOUSAND) * 0.001 - 1.0
    return misses


@compiled(fastmath=True)
def crowding(spots: Vectors, nearest: Singles, crowd: Singles, push: Vectors) -> None:
    """How hard the other team presses each of the first players of `spots` (22, n). It fills the other three.

    nearest  metres to the nearest opponent, 30 at most
    crowd    the opponents, each weighed by his nearness
    push     the ways to them, with the same weights
    """
    for player in range(len(crowd)):
        first = TEAM_SIZE if player < TEAM_SIZE else 0
        for case in range(spots.shape[1]):
            least, total, x, y = _WIDEST_MISS * _WIDEST_MISS, _ZERO, _ZERO, _ZERO
            for opponent in range(first, first + TEAM_SIZE):
                way = spots[opponent, case] - spots[player, case]
                square = way.real * way.real + way.imag * way.imag
                nearness = _PRESSING_AREA / (_PRESSING_AREA + square)
                weight, least = nearness * nearness, square if square < least else least
                total, x, y = total + weight, x + weight * way.real, y + weight * way.imag
            nearest[player, case], crowd[player, case], push[player, case] = math.sqrt(least), total, complex(x, y)
