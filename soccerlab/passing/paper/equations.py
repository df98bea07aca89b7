"""The paper's equations 1 to 16, in metres, cycles and degrees. Equations 13 and 14 are corrected."""

import math
from collections.abc import Sequence

from soccerlab.world.kick import kick_handicap, strongest_push
from soccerlab.world.motion import first_step_for, roll_distance
from soccerlab.world.physics import PlayerType, ServerParams
from soccerlab.world.polygon import Point

_ROUNDING = 1e-9  # keeps 20 * 0.35 from being rounded up to 8


def acting_power(ball_offset: Point, body: float, kind: PlayerType, server: ServerParams) -> float:
    """Equation 1: what is left of a full-power kick, given the ball's offset from the kicker."""
    return server.maxpower * (1.0 - kick_handicap(*ball_offset, body, kind, server))


def top_ball_speed(power: float, kind: PlayerType, server: ServerParams) -> float:
    """Equation 2: V0, the first step that this acting power gives a ball at rest, within the server's limits."""
    return min(strongest_push(kind.kick_power_rate * power / server.maxpower, server), server.ball_speed_max)


def flight_length(speed: float, decay: float) -> float:
    """Equation 3: L, how far the ball rolls."""
    return roll_distance(speed, math.inf, decay)


def factor_values(measures: Sequence[float], more_is_better: bool = True) -> list[float]:
    """Equation 4: each measure as a share of the largest, or 1 minus that. All zeros separate nothing."""
    largest = max(measures, default=0.0) or 1.0
    return [measure / largest if more_is_better else 1.0 - measure / largest for measure in measures]


def utility(weights: Sequence[float], factors: Sequence[float]) -> float:
    """Equation 5: the weighted sum of factor values."""
    return sum([weight * factor for weight, factor in zip(weights, factors, strict=True)])


def reassessed(old: float, correction: float) -> float:
    """Equation 6: the mean of a utility and its correction."""
    return (old + correction) / 2.0


def trajectory_count(alpha: float, beta: float, receiver_utility: float) -> int:
    """Equation 7: k_T, the cone's degrees times U_R, rounded up; at least 1."""
    return max(1, math.ceil((beta - alpha) * receiver_utility - _ROUNDING))


def mean_utility(utilities: Sequence[float]) -> float:
    """Equation 8: the correction that a receiver's trajectories give him; 0 for an empty set."""
    return sum(utilities) / len(utilities) if utilities else 0.0


def interceptor_threshold(interceptor_utilities: Sequence[float], trajectory_utility: float) -> float:
    """Equation 9: the least U_I that is worth considering on a trajectory."""
    return min(interceptor_utilities) + trajectory_utility


def distance_along(ball: Point, direction: Point, interceptor: Point) -> float:
    """Equation 10: |BX|, the interceptor's projection on a trajectory's unit vector; negative behind the ball."""
    return (interceptor[0] - ball[0]) * direction[0] + (interceptor[1] - ball[1]) * direction[1]


def point_along(ball: Point, direction: Point, distance: float) -> Point:
    """Equation 11: X, the point so far along a trajectory."""
    return ball[0] + distance * direction[0], ball[1] + distance * direction[1]


def run_time(run: float, kickable_radius: float, top_speed: float) -> float:
    """Equation 12: t, the cycles until an interceptor who is `run` metres from X can kick a ball there."""
    if run <= kickable_radius:
        return 0.0
    return (run - kickable_radius) / top_speed if top_speed > 0.0 else math.inf


def speed_to_beat(distance: float, cycles: float, decay: float) -> float:
    """Equation 13: the first step that passes X just as the interceptor arrives; infinite if he is there."""
    return first_step_for(distance, cycles, decay) if decay**cycles < 1.0 else math.inf


def speed_to_stop_at(distance: float, decay: float) -> float:
    """Equation 14: the first step of a ball that comes to rest so far away."""
    return first_step_for(distance, math.inf, decay)


def kick_power(speed: float, top_speed: float) -> float:
    """Equation 15: P, a speed in per cent of V0."""
    return 100.0 * speed / top_speed


def with_safe_zones(utilities: Sequence[float], safe_zones: Sequence[float]) -> list[float]:
    """Equation 16: the U_T of one receiver's trajectories, each averaged with its normalised safe zone U_P."""
    return list(map(reassessed, utilities, factor_values(safe_zones)))
