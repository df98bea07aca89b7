"""The paper's equations 1 to 16, in metres, cycles and degrees. Equations 13 and 14 are corrected.

Those of a trajectory also take arrays, so that all trajectories to one receiver are worked out together.
"""

import math
from collections.abc import Sequence
from itertools import accumulate
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from soccerlab.world.kick import kick_handicap, strongest_push
from soccerlab.world.motion import first_step_for, roll_distance
from soccerlab.world.numeric import Floats, Real
from soccerlab.world.physics import PlayerType, ServerParams
from soccerlab.world.polygon import Point

_ROUNDING = 1e-9  # keeps 20 * 0.35 from being rounded up to 8
_TINY = 1e-12  # stands in for a divisor of 0
Numbers = Any  # a number, or an array with one for each interceptor or trajectory


def acting_power(ball_offset: Point, body: float, kind: PlayerType, server: ServerParams) -> float:
    """Equation 1: what is left of a full-power kick, given the ball's offset from the kicker."""
    return server.maxpower * (1.0 - kick_handicap(*ball_offset, body, kind, server))


def top_ball_speed(power: float, kind: PlayerType, server: ServerParams) -> float:
    """Equation 2: V0, the first step that this acting power gives a ball at rest, within the server's limits."""
    return min(strongest_push(kind.kick_power_rate * power / server.maxpower, server), server.ball_speed_max)


def flight_length(speed: Real, decay: float) -> Real:
    """Equation 3: L, how far the ball rolls."""
    return roll_distance(speed, math.inf, decay)


def factor_values(measures: ArrayLike, more_is_better: ArrayLike = True, sizes: Sequence[int] = ()) -> Floats:
    """Equation 4: each measure as a share of the largest in its row, or 1 minus that. All zeros separate nothing.

    With `sizes`, a row holds several sets of those sizes one after another, each with its own largest.
    """
    if sizes:
        largest = np.maximum.reduceat(measures, [0, *accumulate(sizes[:-1])], axis=-1).clip(_TINY).repeat(sizes, -1)
    else:
        largest = np.maximum.reduce(measures, axis=-1, dtype=float, keepdims=True, initial=_TINY)
    shares = measures / largest
    return shares if more_is_better is True else np.where(more_is_better, shares, 1.0 - shares)


def utility(weights: ArrayLike, factors: ArrayLike) -> Numbers:
    """Equation 5: the weighted sum of factor values, which have a row for each criterion."""
    return np.dot(weights, factors)


def reassessed(old: Real, correction: Real) -> Real:
    """Equation 6: the mean of a utility and its correction."""
    return (old + correction) / 2.0


def trajectory_count(alpha: float, beta: float, receiver_utility: float) -> int:
    """Equation 7: k_T, the cone's degrees times U_R, rounded up; at least 1."""
    return max(1, math.ceil((beta - alpha) * receiver_utility - _ROUNDING))


def mean_utility(utilities: Sequence[float]) -> float:
    """Equation 8: the correction that a receiver's trajectories give him; 0 for an empty set."""
    return sum(utilities) / len(utilities) if utilities else 0.0


def interceptor_threshold(interceptor_utilities: Sequence[float], trajectory_utility: Real) -> Real:
    """Equation 9: the least U_I that is worth considering on a trajectory."""
    return min(interceptor_utilities) + trajectory_utility


def distance_along(ball: Point, direction: ArrayLike, interceptor: ArrayLike) -> Numbers:
    """Equation 10: |BX|, the interceptor's projection on a trajectory's unit vector; negative behind the ball."""
    return np.subtract(interceptor, ball).dot(direction)


def point_along(ball: Point, direction: Point, distance: float) -> Point:
    """Equation 11: X, the point so far along a trajectory."""
    return ball[0] + distance * direction[0], ball[1] + distance * direction[1]


def run_time(run: Numbers, kickable_radius: Numbers, top_speed: Numbers) -> Numbers:
    """Equation 12: t, the cycles until an interceptor who is `run` metres from X can kick a ball there."""
    return np.maximum(run - kickable_radius, 0.0) / (top_speed + _TINY)


def speed_to_beat(distance: Numbers, cycles: Numbers, decay: float) -> Numbers:
    """Equation 13: the first step that passes X just as the interceptor arrives; infinite if he is there."""
    return np.where(cycles, first_step_for(distance, cycles + _TINY, decay), math.inf)


def speed_to_stop_at(distance: Real, decay: float) -> Real:
    """Equation 14: the first step of a ball that comes to rest so far away."""
    return first_step_for(distance, math.inf, decay)


def kick_power(speed: float, top_speed: float) -> float:
    """Equation 15: P, a speed in per cent of V0. It is the power that a ball at rest needs."""
    return 100.0 * speed / top_speed


def safe_zone(slowest: Numbers, fastest: Numbers, decay: float) -> Numbers:
    """The metres over which the balls of a range of first steps come to rest; 0 for an empty range."""
    return flight_length(np.maximum(fastest - slowest, 0.0), decay)


def with_safe_zones(utilities: ArrayLike, safe_zones: ArrayLike) -> Floats:
    """Equation 16: the U_T of one receiver's trajectories, each averaged with its normalised safe zone U_P."""
    return reassessed(np.asarray(utilities), factor_values(safe_zones))
