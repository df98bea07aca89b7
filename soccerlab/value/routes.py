"""The routes to goal in a position: which kicks a defender would reach, and how near he is to each attacker's way."""

import numpy as np

from soccerlab.compiler import kernel
from soccerlab.value.curves import length
from soccerlab.value.race import FAR, REACH
from soccerlab.value.rater import KICKS, LANES, SPOTS
from soccerlab.world.pitch import HALF_LENGTH, TEAM_SIZE
from soccerlab.world.scene_record import Record

RUN_AHEAD = 7.0  # m towards the goal: the spot that an attacker would run to
_MARKER_AHEAD = 0.2  # the share of that way at which a marker stands best
_AIMS = (-0.45, -0.225, 0.0, 0.225, 0.45)  # of shots from the ball, as shares of the goal's width
_CORNER = 0.42  # likewise, of an attacker's shots from where he stands
_SHOT_SPEED, _PASS_SPEED = 2.7, 2.4  # m/cycle
# Single precision, in which the loops over the defenders run twice as fast
_ZERO, _TWO, _REACH, _FIRST_RUN, _RUN_GAIN = np.array([0.0, 2.0, REACH, 0.45, 0.06], np.float32)

# Where each kind begins in `rater.kicks`. The first four have a kick for each attacker.
PASSES, THROUGH_PASSES, TOP_SHOTS, BOTTOM_SHOTS, SHOTS = (number * TEAM_SIZE for number in range(5))
ROLLING = SHOTS + len(_AIMS)  # the ball as it moves now
# Likewise in `rater.spots`: an attacker's own place, the spot that he would run to, and that of his marker
AT_HIM, AHEAD, GOAL_SIDE = (number * LANES for number in range(3))


@kernel(fastmath=True)
def measure_spots(rater: Record) -> None:
    """Fill `rater.spots` with the gap to the nearest defender, and `rater.to_attacker` with his to the attackers."""
    own, other, spots = rater.own, rater.other, rater.spots
    for lane in range(LANES):
        x, y = own.x[lane], own.y[lane]
        share = min(RUN_AHEAD / length(HALF_LENGTH - x, y), 0.5)
        dx, dy = share * (HALF_LENGTH - x), share * -y
        spots.x[AT_HIM + lane], spots.y[AT_HIM + lane] = x, y
        spots.x[AHEAD + lane], spots.y[AHEAD + lane] = x + dx, y + dy
        spots.x[GOAL_SIDE + lane], spots.y[GOAL_SIDE + lane] = x + _MARKER_AHEAD * dx, y + _MARKER_AHEAD * dy
    for spot in range(SPOTS):
        nearest = np.float32(4 * FAR * FAR)
        for defender in range(TEAM_SIZE):
            dx, dy = spots.x[spot] - other.x[defender], spots.y[spot] - other.y[defender]
            nearest = min(nearest, dx * dx + dy * dy)
        spots.squared_gap[spot] = nearest
    for lane in range(LANES):
        nearest = np.float32(4 * FAR * FAR)
        for attacker in range(TEAM_SIZE):
            dx, dy = other.x[lane] - own.x[attacker], other.y[lane] - own.y[attacker]
            nearest = min(nearest, dx * dx + dy * dy)
        rater.to_attacker[lane] = nearest


@kernel(fastmath=True)
def try_kicks(rater: Record) -> None:
    """Fill `rater.kicks`. A kick's `room` is the metres by which the best-placed defender misses it."""
    kicks, spots, ball, x, y = rater.kicks, rater.spots, rater.seen_ball, rater.meeting.x, rater.meeting.y
    net, width = HALF_LENGTH + 0.1, rater.rules.goal_width
    for mate in range(TEAM_SIZE):
        his_x, his_y = spots.x[AT_HIM + mate], spots.y[AT_HIM + mate]
        _aim(kicks, PASSES + mate, x, y, his_x, his_y, _PASS_SPEED)
        _aim(kicks, THROUGH_PASSES + mate, x, y, spots.x[AHEAD + mate], spots.y[AHEAD + mate], _PASS_SPEED)
        _aim(kicks, TOP_SHOTS + mate, his_x, his_y, net, -_CORNER * width, _SHOT_SPEED)
        _aim(kicks, BOTTOM_SHOTS + mate, his_x, his_y, net, _CORNER * width, _SHOT_SPEED)
    for shot, share in enumerate(_AIMS):
        _aim(kicks, SHOTS + shot, x, y, net, share * width, _SHOT_SPEED)
    dx, dy = way_to_goal_line(ball)
    _aim(kicks, ROLLING, ball.x, ball.y, ball.x + dx, ball.y + dy, length(max(ball.vx, 0.01), ball.vy))
    for kick in range(ROLLING + 1, KICKS):
        kicks.ux[kick] = kicks.uy[kick] = 0.0
    for kick in range(KICKS):
        way = length(kicks.ux[kick], kicks.uy[kick])
        kicks.ux[kick], kicks.uy[kick], kicks.length[kick] = kicks.ux[kick] / way, kicks.uy[kick] / way, way
        kicks.room[kick] = 10.0 - 0.25 * way  # A long kick is unsure even with nobody near.
    for defender in range(TEAM_SIZE):
        _intercept(kicks, rater.other.x[defender], rater.other.y[defender])


@kernel(fastmath=True, inline=True)
def way_to_goal_line(ball: Record) -> tuple[float, float]:
    dx = max(HALF_LENGTH - ball.x, 0.0) + 0.1
    return dx, min(max(dx * ball.vy / max(ball.vx, 0.01), -FAR), FAR)


@kernel(fastmath=True, inline=True)
def _aim(kicks: Record, kick: int, x: float, y: float, to_x: float, to_y: float, speed: float) -> None:
    kicks.x[kick], kicks.y[kick], kicks.ux[kick], kicks.uy[kick] = x, y, to_x - x, to_y - y
    kicks.slowness[kick] = 1.0 / speed


@kernel(fastmath=True, inline=True)
def _intercept(kicks: Record, x: float, y: float) -> None:
    for kick in range(KICKS):
        dx, dy = x - kicks.x[kick], y - kicks.y[kick]
        along = kicks.ux[kick] * dx + kicks.uy[kick] * dy
        nearest = max(min(along, kicks.length[kick]), _ZERO)
        gap = np.sqrt(abs(dx * dx + dy * dy + nearest * (nearest - _TWO * along)))
        cycles = nearest * kicks.slowness[kick]  # that the ball takes, were it not slowing down
        kicks.room[kick] = min(kicks.room[kick], gap - cycles * (_FIRST_RUN + _RUN_GAIN * cycles) - _REACH)
