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
    """Equation 1: what is left of a full-power kick.

    ball_offset   metres from the kicker to the ball, in x and y
    body          the kicker's direction, in degrees
    kind, server  his player type, and the server's parameters
    """
    return server.maxpower * (1.0 - kick_handicap(*ball_offset, body, kind, server))


def top_ball_speed(power: float, kind: PlayerType, server: ServerParams) -> float:
    """Equation 2: V0, the first step that an acting `power` gives a ball at rest.

    `kind` is the kicker's player type, and `server` holds the limits of the ball's speed.
    """
    return min(strongest_push(kind.kick_power_rate * power / server.maxpower, server), server.ball_speed_max)


def flight_length(speed: Real, decay: float) -> Real:
    """Equation 3: L, the metres that a ball rolls from a first `speed`, if it keeps the share `decay` each cycle."""
    return roll_distance(speed, math.inf, decay)


def factor_values(measures: ArrayLike, more_is_better: ArrayLike = True, sizes: Sequence[int] = ()) -> Floats:
    """Equation 4: each measure as a share of the largest in its row. A row of zeros separates nothing.

    measures        a row for each criterion, and a column for each vertex
    more_is_better  for all rows or for each; where it is false, the value is 1 minus the share
    sizes           if a row holds several sets one after another, their sizes. Each then has its own largest.
    """
    if sizes:
        largest = np.maximum.reduceat(measures, [0, *accumulate(sizes[:-1])], axis=-1).clip(_TINY).repeat(sizes, -1)
    else:
        largest = np.maximum.reduce(measures, axis=-1, dtype=float, keepdims=True, initial=_TINY)
    shares = measures / largest
    return shares if more_is_better is True else np.where(more_is_better, shares, 1.0 - shares)


def utility(weights: ArrayLike, factors: ArrayLike) -> Numbers:
    """Equation 5: the sum of `factors`, which have a row for each criterion, times the criteria's `weights`."""
    return np.dot(weights, factors)


def reassessed(old: Real, correction: Real) -> Real:
    """Equation 6: the mean of an `old` utility and its `correction`."""
    return (old + correction) / 2.0


def trajectory_count(alpha: float, beta: float, receiver_utility: float) -> int:
    """Equation 7: k_T, the degrees from `alpha` to `beta` times the `receiver_utility`, rounded up; at least 1."""
    return max(1, math.ceil((beta - alpha) * receiver_utility - _ROUNDING))


def mean_utility(utilities: Sequence[float]) -> float:
    """Equation 8: the mean of the `utilities` of a receiver's trajectories, which corrects his own; 0 for none."""
    return sum(utilities) / len(utilities) if utilities else 0.0


def interceptor_threshold(interceptor_utilities: Sequence[float], trajectory_utility: Real) -> Real:
    """Equation 9: the least U_I that is worth considering on a trajectory.

    It is the lowest of the receiver's `interceptor_utilities`, plus the `trajectory_utility`.
    """
    return min(interceptor_utilities) + trajectory_utility


def distance_along(ball: Point, direction: ArrayLike, interceptor: ArrayLike) -> Numbers:
    """Equation 10: |BX|, how far an `interceptor` is from the `ball` along a unit `direction`; negative behind it."""
    return np.subtract(interceptor, ball).dot(direction)


def point_along(ball: Point, direction: Point, distance: float) -> Point:
    """Equation 11: X, the point at a `distance` from the `ball` along a unit `direction`."""
    return ball[0] + distance * direction[0], ball[1] + distance * direction[1]


def run_time(run: Numbers, kickable_radius: Numbers, top_speed: Numbers) -> Numbers:
    """Equation 12: t, the cycles until an interceptor who is `run` metres from X can kick a ball there.

    He runs at his `top_speed`, in m/cycle, until X is within his `kickable_radius`.
    """
    return np.maximum(run - kickable_radius, 0.0) / (top_speed + _TINY)


def speed_to_beat(distance: Numbers, cycles: Numbers, decay: float) -> Numbers:
    """Equation 13: the first step that passes X just as the interceptor arrives; infinite if he is there.

    X is at a `distance` in metres, he needs so many `cycles`, and the ball keeps the share `decay` of its speed.
    """
    return np.where(cycles, first_step_for(distance, cycles + _TINY, decay), math.inf)


def speed_to_stop_at(distance: Real, decay: float) -> Real:
    """Equation 14: the first step of a ball that comes to rest at a `distance`, given the ball's `decay`."""
    return first_step_for(distance, math.inf, decay)


def kick_power(speed: float, top_speed: float) -> float:
    """Equation 15: P, a `speed` in per cent of V0, the `top_speed`. It is the power that a ball at rest needs."""
    return 100.0 * speed / top_speed


def safe_zone(slowest: Numbers, fastest: Numbers, decay: float) -> Numbers:
    """The metres over which balls with first steps from `slowest` to `fastest` come to rest, given their `decay`."""
    return flight_length(np.maximum(fastest - slowest, 0.0), decay)


def with_safe_zones(utilities: ArrayLike, safe_zones: ArrayLike) -> Floats:
    """Equation 16: the `utilities` of one receiver's trajectories, averaged with their normalised `safe_zones`, U_P."""
    return reassessed(np.asarray(utilities), factor_values(safe_zones))
