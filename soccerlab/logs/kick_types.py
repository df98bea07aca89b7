"""What a kick was meant as, by where it went. docs/actions.md states these rules."""

import math

import numpy as np

from soccerlab.logs.events import SLOWEST_PASS
from soccerlab.logs.tracking import Tracking
from soccerlab.world import pitch, rules
from soccerlab.world.motion import roll_distance

Point = tuple[float, float]

_LONGEST_SHOT = 15.0  # cycles to the goal line
_NEAR_MISS = 3.0  # m beside a post
_THIRD = pitch.HALF_LENGTH / 3  # m from the halfway line to an outer third
_PRESSURE = 5.0  # m to the nearest opponent
_LONGEST_PASS = 30.0  # m
_AIMED = math.cos(math.radians(20))  # of the widest angle between a pass and a team-mate


def _attacking(side: int, point: Point) -> Point:
    return point if side == pitch.LEFT else (-point[0], -point[1])


def _place(match: Tracking, frame: int, side: int) -> Point:
    x, y = match.ball[frame, :2].tolist()
    return _attacking(side, (x, y))


def aim(match: Tracking, frame: int, side: int, step: Point) -> tuple[bool, bool]:
    """Whether a ball that leaves with this step is a shot, and whether it is on target."""
    (x, y), (vx, vy) = _place(match, frame, side), _attacking(side, step)
    to_line = max(pitch.HALF_LENGTH - x, 0.0)
    server = match.physics.server
    if not rules.goal_counts(str(match.play_mode[frame]), server):
        return False, False
    fast = vx > 0 and math.hypot(vx, vy) >= SLOWEST_PASS
    if not fast or roll_distance(vx, _LONGEST_SHOT, server.ball_decay) < to_line:
        return False, False
    wide_by = abs(y + vy / vx * to_line) - server.goal_width / 2
    return wide_by <= _NEAR_MISS, wide_by <= 0


def is_cross(match: Tracking, frame: int, end_frame: int, side: int) -> bool:
    (x, y), (end_x, end_y) = _place(match, frame, side), _place(match, end_frame, side)
    inwards = math.copysign(1, y) * (y - end_y)
    from_wing = x > _THIRD and abs(y) > pitch.GOAL_AREA_HALF_WIDTH
    return from_wing and inwards > abs(end_x - x) and pitch.in_right_penalty_area(end_x, end_y)


def in_own_third(match: Tracking, frame: int, side: int) -> bool:
    return _place(match, frame, side)[0] < -_THIRD


def is_clearance(match: Tracking, frame: int, player: int, step: Point) -> bool:
    """For a kick that no team-mate received."""
    side = player // pitch.TEAM_SIZE
    if not in_own_third(match, frame, side):
        return False
    offsets = match.players[frame, :, :2] - match.ball[frame, :2]
    distances, own = np.hypot(*offsets.T), side == pitch.SIDE_OF_PLAYER
    in_line = match.active[frame] & own & (offsets @ step > _AIMED * distances * math.hypot(*step))
    in_line &= distances < _LONGEST_PASS
    in_line[player] = False
    return bool((distances[match.active[frame] & ~own] < _PRESSURE).any() and not in_line.any())


def nearest(match: Tracking, frame: int, side: int) -> int:
    """The side's player who is nearest to the ball."""
    distances = np.hypot(*(match.players[frame, :, :2] - match.ball[frame, :2]).T)
    return int(np.where(match.active[frame] & (side == pitch.SIDE_OF_PLAYER), distances, np.inf).argmin())
