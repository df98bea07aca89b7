"""Who gets to the ball first, and how open a pass is: rough, quick estimates that the network corrects."""

import math

import numpy as np
from numba import njit

from soccerlab.forecast.mixture.situations import (
    ACTIVE,
    BODY_X,
    BODY_Y,
    DECAY,
    REACH,
    TOP_SPEED,
    VX,
    VY,
    X,
    Y,
)
from soccerlab.world.motion import roll_distance
from soccerlab.world.numeric import Singles
from soccerlab.world.pitch import HALF_LENGTH, HALF_WIDTH

LONGEST_RACE = 50  # cycles
NEVER = 99.0  # cycles; the time of a player who is not in the game
COASTING = 1.6  # a player drifts this many times his velocity
WIDEST_LANE = 8.0  # m
PLACES = 16  # a team is padded to this many, which fills two vector registers

compiled = njit(cache=True, nogil=True, fastmath=True, error_model="numpy")


@compiled
def rolled(ball: Singles, cycles: float) -> tuple[float, float]:
    """Where the ball is after rolling freely; it is held on the pitch, since a forecast is about unbroken play."""
    distance = roll_distance(1.0, cycles, float(ball[DECAY]))
    x, y = ball[X] + distance * ball[VX], ball[Y] + distance * ball[VY]
    return min(max(x, -HALF_LENGTH), HALF_LENGTH), min(max(y, -HALF_WIDTH), HALF_WIDTH)


@compiled
def shortfall(player: Singles, x: float, y: float, cycles: int) -> float:
    """The metres by which a player fails to have a point within reach after so many cycles."""
    drift = min(float(cycles), COASTING)
    dx, dy = x - player[X] - drift * player[VX], y - player[Y] - drift * player[VY]
    distance = math.sqrt(dx * dx + dy * dy)
    ahead = dx * player[BODY_X] + dy * player[BODY_Y]
    aside = abs(dy * player[BODY_X] - dx * player[BODY_Y])
    if ahead > 0.0 and aside < max(player[REACH], 0.25 * distance):
        turning = 0.0
    else:
        turning = 1.2 - 0.5 * ahead / (distance + 0.01)
    return distance - player[REACH] - player[TOP_SPEED] * max(0.0, cycles - turning - 0.5)


@compiled
def interception_time(player: Singles, path: Singles) -> float:
    """The cycles, with a fraction, until a player reaches a ball whose position each cycle is in `path`."""
    if player[ACTIVE] == 0.0:
        return NEVER
    before = 0.0
    for cycle in range(LONGEST_RACE + 1):
        gap = shortfall(player, path[cycle, 0], path[cycle, 1], cycle)
        if gap <= 0.0:
            return 0.0 if cycle == 0 else cycle - 1 + before / (before - gap)
        before = gap
    return LONGEST_RACE + min(before, 40.0)


@compiled
def closest_miss(player: Singles, path: Singles, cycles: float) -> float:
    """A player's least shortfall, in metres, up to just after the ball is controlled."""
    least = 30.0
    for cycle in range(min(int(cycles) + 1, LONGEST_RACE) + 1):
        least = min(least, shortfall(player, path[cycle, 0], path[cycle, 1], cycle))
    return least


@compiled
def lane(opponents: Singles, x: float, y: float, dx: float, dy: float, speed: float) -> float:
    """The metres by which the best placed opponent (2, PLACES) misses a ball sent along (dx, dy) at a mean speed."""
    single = np.float32
    length = single(math.sqrt(dx * dx + dy * dy) + 0.01)
    unit_x, unit_y, pace = single(dx / length), single(dy / length), single(0.85 / speed)
    # The best run is not square to the path: it leans along it, the more the slower the ball is.
    lean = single(pace / math.sqrt(max(float(1.0 - pace * pace), 0.02)))
    least = np.int32(1000 * WIDEST_LANE)  # In millimetres: a minimum of floats is not vectorised.
    for opponent in range(PLACES):
        to_x, to_y = opponents[0, opponent] - single(x), opponents[1, opponent] - single(y)
        along, aside = to_x * unit_x + to_y * unit_y, abs(to_y * unit_x - to_x * unit_y)
        meeting = min(max(along + lean * aside, single(0.0)), length)
        run = np.sqrt((meeting - along) * (meeting - along) + aside * aside)
        miss = run - max(meeting * pace - single(1.0), single(0.0))
        least = min(least, np.int32(single(1000.0) * miss))
    return int(least) / 1000.0 - 1.0
