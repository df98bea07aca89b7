"""A situation as the networks see it: from the *holder*, who wins the race to the ball, at the *control point*.

The pitch is turned so that he attacks +x, and mirrored so that the control point has y >= 0. So the model has
both symmetries by construction, and a ball that is about to be lost is already the other team's attack.
"""

import math

import numpy as np

from soccerlab.forecast.mixture.race import LONGEST_RACE, NEVER, compiled, interception_time, rolled
from soccerlab.forecast.mixture.situations import ACTIVE, DECAY, GAZE_Y, VX, VY, X, Y
from soccerlab.world.numeric import Singles
from soccerlab.world.pitch import HALF_LENGTH, HALF_WIDTH, PLAYERS, TEAM_SIZE

REACTION = 0.7  # cycles by which the side that did not touch the ball last is held back
FAR = 300.0  # m; where an absent player stands
COMPASS = np.exp(2j * np.pi * np.arange(12) / 12).view(float).reshape(-1, 2)  # a unit vector every 30 degrees
# The columns of a view, after the ball's x, y, vx, vy and decay.
CONTROL_TIME, X_SIGN, Y_SIGN = 5, 6, 7


@compiled
def soft(value: float, scale: float) -> float:
    """About value / scale near zero, and never beyond 2 either way."""
    return 2.0 * value / (2.0 * scale + abs(value))


@compiled
def unit(x: float, y: float) -> tuple[float, float, float]:
    """A vector's direction, which fades to zero with it, and its length."""
    length = math.sqrt(x * x + y * y)
    return x / (length + 0.05), y / (length + 0.05), length


@compiled
def take_holders_view(
    ball: Singles, given: Singles, view: Singles, players: Singles, times: Singles, path: Singles
) -> None:
    """Run the race; sort each team by it, the holder's first; turn and mirror."""
    x, y, vx, vy = ball[X], ball[Y], ball[VX], ball[VY]
    for cycle in range(LONGEST_RACE + 1):
        path[cycle, 0], path[cycle, 1] = min(max(x, -HALF_LENGTH), HALF_LENGTH), min(max(y, -HALF_WIDTH), HALF_WIDTH)
        x, y, vx, vy = x + vx, y + vy, vx * ball[DECAY], vy * ball[DECAY]
    race = np.empty(PLAYERS, np.float32)
    own, other = NEVER, NEVER
    for player in range(PLAYERS):
        race[player] = interception_time(given[player], path)
        if player < TEAM_SIZE:
            own = min(own, race[player])
        else:
            other = min(other, race[player])
    lost = other + REACTION < own
    control = min(other if lost else own, float(LONGEST_RACE))
    x_sign = -1.0 if lost else 1.0
    y_sign = -1.0 if rolled(ball, control)[1] < 0.0 else 1.0

    for player in range(PLAYERS):
        first = player // TEAM_SIZE * TEAM_SIZE
        place = TEAM_SIZE - first if lost else first
        for mate in range(first, first + TEAM_SIZE):
            place += race[mate] < race[player] or (race[mate] == race[player] and mate < player)
        times[place] = race[player]
        for column in range(ACTIVE + 1):
            players[place, column] = given[player, column] * (
                1.0 if column > GAZE_Y else y_sign if column % 2 else x_sign
            )
    for cycle in range(LONGEST_RACE + 1):
        path[cycle, 0] *= x_sign
        path[cycle, 1] *= y_sign
    view[X], view[Y], view[VX], view[VY] = x_sign * ball[X], y_sign * ball[Y], x_sign * ball[VX], y_sign * ball[VY]
    view[DECAY], view[CONTROL_TIME], view[X_SIGN], view[Y_SIGN] = ball[DECAY], control, x_sign, y_sign


@compiled
def place_at_control(view: Singles, players: Singles, spots: Singles) -> None:
    """Where everyone is likely to stand when the holder has the ball."""
    drift = 1.6 + 1.5 * min(view[CONTROL_TIME], 6.0)
    for team in range(2):
        for place in range(spots.shape[2]):
            spots[team, 0, place] = spots[team, 1, place] = FAR
            if place < TEAM_SIZE and players[team * TEAM_SIZE + place, ACTIVE] > 0.0:
                player = players[team * TEAM_SIZE + place]
                spots[team, 0, place] = player[X] + drift * player[VX]
                spots[team, 1, place] = player[Y] + drift * player[VY]
    spots[0, 0, 0], spots[0, 1, 0] = rolled(view, float(view[CONTROL_TIME]))
