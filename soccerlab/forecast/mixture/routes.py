"""The routes that the ball may take: two for each player who is described, and eight that belong to nobody."""

import math

import numpy as np

from soccerlab.forecast.mixture.race import NEVER, compiled, lane
from soccerlab.forecast.mixture.situations import ACTIVE, BODY_X, BODY_Y, VX, VY, X
from soccerlab.forecast.mixture.view import COMPASS, CONTROL_TIME, soft, unit
from soccerlab.world.numeric import Singles
from soccerlab.world.pitch import HALF_LENGTH, HALF_WIDTH, TEAM_SIZE

RIVALS = 3  # the opponents, first in the race, who are described one by one
DESCRIBED = TEAM_SIZE + RIVALS
FREE_SLOTS = 4
SLOTS = DESCRIBED + FREE_SLOTS  # each holds two routes
OPTION_FEATURES = 7
RUNS = (0.0, 3.0, 7.0, 14.0)  # m from a player to the places where he may be sent the ball
# The columns of a route: the ball rolls until START (cycles), then covers (SHIFT_X, SHIFT_Y) at SPEED.
START, SHIFT_X, SHIFT_Y, SPEED = range(4)


@compiled
def _route(route: Singles, start: float, shift_x: float, shift_y: float, speed: float) -> None:
    route[START], route[SHIFT_X], route[SHIFT_Y], route[SPEED] = start, shift_x, shift_y, speed


@compiled
def lay_routes(view: Singles, players: Singles, times: Singles, spots: Singles, routes: Singles) -> None:
    """Every route but the second of each attacker, which `weigh_options` finds."""
    control, x, y = float(view[CONTROL_TIME]), float(spots[0, 0, 0]), float(spots[0, 1, 0])
    for slot in range(DESCRIBED):
        first, second, player = routes[slot, 0], routes[slot, 1], players[slot]
        if player[ACTIVE] == 0.0:
            first[START] = second[START] = -1.0
        elif slot == 0:  # He dribbles the way he faces.
            _route(first, control, 20.0 * player[BODY_X], 20.0 * player[BODY_Y], 0.6)
        elif slot < TEAM_SIZE:  # A pass to a team-mate's feet.
            mate_x, mate_y = spots[0, 0, slot], spots[0, 1, slot]
            _route(first, control, mate_x - x, mate_y - y, 1.7)
        else:  # A rival gets there after all, or takes the ball later.
            _route(first, float(times[slot]), -20.0, 0.0, 0.5)
            _route(second, control, spots[1, 0, slot - TEAM_SIZE] - x, spots[1, 1, slot - TEAM_SIZE] - y, 0.7)
    roll_x, roll_y, _ = unit(view[VX], view[VY])
    free = routes[DESCRIBED:]
    _route(free[0, 0], NEVER, 0.0, 0.0, 0.0)  # Nobody touches it.
    _route(free[0, 1], float(times[1]), 20.0, 0.0, 0.5)  # The second in the race takes it.
    _route(free[1, 0], control, 0.0, 0.0, 0.0)  # It is held.
    _route(free[1, 1], control, HALF_LENGTH - 4.0 - x, 0.0, 0.7)  # Straight up the pitch.
    _route(free[2, 0], control, HALF_LENGTH - 5.0 - x, 25.0 - y, 0.8)  # To the near corner.
    _route(free[2, 1], control, 25.0 * roll_x, 25.0 * roll_y, 0.7)  # On, the way it was going.
    _route(free[3, 0], control + 2.0, 0.0, 0.0, 0.0)  # It is controlled a little later.
    _route(free[3, 1], control, -5.0, -y, 0.7)  # Back inside.


@compiled
def _worth(x: float, y: float) -> float:
    """A rough value of having the ball at a place, in metres: farther up, and nearer the goal."""
    return x + max(0.0, 40.0 - unit(HALF_LENGTH - x, y)[2])


@compiled
def _best_option(mate: int, player: Singles, spots: Singles, row: Singles, route: Singles) -> float:
    """Lay `route` to the place around a player that gains most without much risk, and return that gain."""
    from_x, from_y, x, y = spots[0, 0, 0], spots[0, 1, 0], spots[0, 0, mate], spots[0, 1, mate]
    best, safe = -1e9, 0.0
    for run in RUNS:
        widest = 0 if run == 0.0 else 2 if run == RUNS[-1] else 3
        for direction in range(-widest, widest + 1 if mate or run else 0):
            cos, sin = COMPASS[direction, 0], COMPASS[direction, 1]
            to_x, to_y = (
                min(x + run * cos, HALF_LENGTH - 2.0),
                min(max(y + run * sin, 1.0 - HALF_WIDTH), HALF_WIDTH - 1.0),
            )
            length = unit(to_x - from_x, to_y - from_y)[2] + 0.1
            turning = 1.0 - 0.7 * (player[BODY_X] * cos + player[BODY_Y] * sin)
            # As fast as a kick carries that far, but not there before he is.
            speed = min(max(2.5 - length / 45.0, 1.0), length / (run + turning))
            margin = min(lane(spots[1], from_x, from_y, to_x - from_x, to_y - from_y, speed), (40.0 - length) / 3.0)
            safe += 0.5 + 0.25 * soft(margin, 0.3)
            value = _worth(to_x, to_y) + 10.0 * min(margin - 0.5, 0.0)
            if value > best:
                best, row[1], row[2], row[3] = value, soft(margin, 1.5), (to_x - x) / 6.0, (to_y - y) / 5.0
                route[SHIFT_X], route[SHIFT_Y] = to_x - from_x, to_y - from_y
                route[SPEED] = min(speed, 1.7) * (1.0 if mate else 0.7)
    row[4] = safe / 6.0 - 1.0
    return best - _worth(from_x, from_y)


@compiled
def weigh_options(players: Singles, spots: Singles, offside: float, rows: Singles, routes: Singles) -> None:
    """Each attacker's best option, the holder's being a dribble: its route, and how it ranks among the others."""
    gains = np.full(TEAM_SIZE, -60.0)
    top, total = -60.0, 1e-9
    for mate in range(TEAM_SIZE):
        if players[mate, ACTIVE] > 0.0:
            routes[mate, 1, START] = routes[mate, 0, START]
            gains[mate] = _best_option(mate, players[mate], spots, rows[mate], routes[mate, 1])
            if mate:
                gains[mate] -= min(20.0, 8.0 * max(players[mate, X] - offside, 0.0))
            top = max(top, gains[mate])
    for mate in range(TEAM_SIZE):
        total += math.exp((gains[mate] - top) / 4.0)
    for mate in range(TEAM_SIZE):
        if players[mate, ACTIVE] > 0.0:
            rows[mate, 0], rows[mate, 5] = soft(gains[mate], 10.0), 2.0 * soft(gains[mate] - top, 8.0) + 2.0
            rows[mate, 6] = 4.0 * math.exp((gains[mate] - top) / 4.0) / total
