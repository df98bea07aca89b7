"""What a kick was meant as, by where it went. docs/logs.md states these rules."""

import math

import numpy as np

from soccerlab.logs import flags
from soccerlab.logs.tracking import Tracking
from soccerlab.world import pitch, rules
from soccerlab.world.motion import roll_distance
from soccerlab.world.numeric import Floats

Point = tuple[float, float]

SLOWEST_PASS = 1.2  # m/cycle
_LONGEST_SHOT = 15.0  # cycles to the goal line
_NEAR_MISS = 3.0  # m beside a post
_THIRD = pitch.HALF_LENGTH / 3  # m from the halfway line to an outer third
_PRESSURE = 5.0  # m to the nearest opponent
_LONGEST_PASS = 30.0  # m
_AIMED = math.cos(math.radians(20))  # of the widest angle between a pass and a team-mate
_FORWARD = pitch.facing_right(np.ones(2), np.array([pitch.LEFT, pitch.RIGHT])).tolist()  # by side, as plain numbers
_BOUNCE = 0.25  # the least change of the ball's step, as a share of it, that is no noise
_BESIDE_A_POST = 0.6  # m by which the way past a post may be longer than a step that hit it


def _attacking(side: int, point: Point) -> Point:
    return _FORWARD[side] * point[0], _FORWARD[side] * point[1]


def _place(match: Tracking, frame: int, side: int) -> Point:
    return _attacking(side, (match.ball.item(frame, 0), match.ball.item(frame, 1)))


def aim(match: Tracking, frame: int, side: int, step: Point) -> tuple[bool, bool]:
    """Whether a ball that leaves with this step is a shot, and whether it is on target."""
    if not math.hypot(*step) >= SLOWEST_PASS:
        return False, False
    (x, y), (vx, vy) = _place(match, frame, side), _attacking(side, step)
    to_line = max(pitch.HALF_LENGTH - x, 0.0)
    server = match.physics.server
    if not rules.goal_counts(str(match.play_mode[frame]), server):
        return False, False
    if vx <= 0 or roll_distance(vx, _LONGEST_SHOT, server.ball_decay) < to_line:
        return False, False
    wide_by = abs(y + vy / vx * to_line) - server.goal_width / 2
    return wide_by <= _NEAR_MISS, wide_by <= 0


def near_a_post(match: Tracking, frame: int) -> bool:
    """Whether one step could take the ball to one."""
    server, x, y = match.physics.server, match.ball.item(frame, 0), match.ball.item(frame, 1)
    return math.hypot(abs(x) - pitch.HALF_LENGTH, abs(y) - server.goal_width / 2) <= server.ball_speed_max


def hits_post(match: Tracking, frame: int, end_frame: int, side: int) -> bool:
    """Whether a ball that is played hard in a frame comes off a post of the opponents' goal before `end_frame`."""
    server = match.physics.server
    depths = (_FORWARD[side] * x for x in match.ball[frame:end_frame, 0].tolist())
    if max(depths, default=0.0) < pitch.HALF_LENGTH - server.ball_speed_max:
        return False
    path = pitch.facing_right(match.ball[frame : end_frame + 1], side)
    if np.abs(np.abs(path[:, 1]) - server.goal_width / 2).min() > server.ball_speed_max:
        return False
    places, velocities = path[:, :2], path[:, 2:]
    # A step bends where it meets a post, and so differs from the velocity before it or from the one after it.
    steps, before, after = np.diff(places, axis=0), velocities[:-1].copy(), velocities[1:] / server.ball_decay
    before[0] = steps[0]  # The touch itself is no bounce.
    speeds = np.maximum(_lengths(before), _lengths(after))
    bent = np.maximum(_lengths(steps - before), _lengths(steps - after)) > _BOUNCE * speeds
    post = np.column_stack([np.full(len(steps), pitch.HALF_LENGTH), np.copysign(server.goal_width / 2, places[1:, 1])])
    by_the_post = _lengths(places[:-1] - post) + _lengths(places[1:] - post) <= speeds + _BESIDE_A_POST
    off_a_body = (match.state[frame + 1 : end_frame + 1] & flags.HIT_BY_BALL).any(axis=1)
    return bool(speeds[0] >= SLOWEST_PASS and (bent & by_the_post & ~off_a_body).any())


def hits_opponent(match: Tracking, frame: int, end_frame: int, side: int) -> bool:
    """Whether the ball bounces off an opponent's body between these frames."""
    return bool((match.state[frame + 1 : end_frame + 1, side != pitch.SIDE_OF_PLAYER] & flags.HIT_BY_BALL).any())


def _lengths(vectors: Floats) -> Floats:
    return np.hypot(vectors[:, 0], vectors[:, 1])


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
