"""A situation as the network's inputs, and the routes that the ball may take from it.

Everything is seen from the *holder*, who wins the race to the ball, at the *control point*, where he gets
it. The pitch is turned so that he attacks +x, and mirrored so that the control point has y >= 0.
"""

import math
from typing import NamedTuple

import numpy as np

from soccerlab.forecast.mixture.race import (
    LONGEST_RACE,
    NEVER,
    closest_miss,
    compiled,
    interception_time,
    lane,
    rolled,
)
from soccerlab.forecast.mixture.situations import (
    ACTIVE,
    BODY_X,
    BODY_Y,
    DECAY,
    GAZE_X,
    GAZE_Y,
    KEEPER,
    STOPPED,
    TOP_SPEED,
    VX,
    VY,
    Singles,
    Situations,
    X,
    Y,
)
from soccerlab.world.pitch import HALF_LENGTH, HALF_WIDTH, PLAYERS, TEAM_SIZE

RIVALS = 3  # the opponents, first in the race, who are described one by one
DESCRIBED = TEAM_SIZE + RIVALS
FREE_SLOTS = 4  # pairs of routes that belong to no player
SLOTS = DESCRIBED + FREE_SLOTS
PLAYER_FEATURES, SCENE_FEATURES = 40, 60
DIRECTIONS = 12  # in which the holder's room is measured
REACTION = 0.7  # cycles by which the side that did not touch the ball last is held back
PASS_SPEED = 2.0  # m/cycle, the mean over a pass
FAR = 300.0  # m; where an absent player stands
# The columns of a route: the ball rolls until START (cycles), then covers (SHIFT_X, SHIFT_Y) at SPEED.
START, SHIFT_X, SHIFT_Y, SPEED = range(4)
# The columns of a view, after the ball's x, y, vx, vy and decay.
CONTROL_TIME, X_SIGN, Y_SIGN = 5, 6, 7


class Inputs(NamedTuple):
    players: Singles  # (DESCRIBED, n, PLAYER_FEATURES): the holder's team in the order of the race, then the rivals
    scene: Singles  # (n, SCENE_FEATURES)
    routes: Singles  # (n, SLOTS, 2, 4); START is negative for an absent player's
    view: Singles  # (n, 8): the ball as the network sees it, and the signs that lead back to the situation


def inputs_of(situations: Situations) -> Inputs:
    count = len(situations.ball)
    shapes = (DESCRIBED, count, PLAYER_FEATURES), (count, SCENE_FEATURES), (count, SLOTS, 2, 4), (count, Y_SIGN + 1)
    inputs = Inputs(*(np.zeros(shape, np.float32) for shape in shapes))
    _fill(*situations, *inputs)
    return inputs


@compiled
def _fill(balls: Singles, teams: Singles, rows: Singles, scenes: Singles, routes: Singles, views: Singles) -> None:
    path = np.empty((LONGEST_RACE + 1, 2), np.float32)
    players = np.empty((PLAYERS, ACTIVE + 1), np.float32)
    times = np.empty(PLAYERS, np.float32)
    spots = np.empty((2, 2, 16), np.float32)  # team, axis, player; padded to a whole number of vectors
    direct = np.empty(TEAM_SIZE, np.float32)
    for case in range(len(balls)):
        view = views[case]
        _take_holders_view(balls[case], teams[case], view, players, times, path)
        _place_at_control(view, players, spots)
        x, y = spots[0, 0, 0], spots[0, 1, 0]
        for mate in range(TEAM_SIZE):
            direct[mate] = lane(spots[1], x, y, spots[0, 0, mate] - x, spots[0, 1, mate] - y, PASS_SPEED)
        line = _offside_line(players, x)
        for player in range(DESCRIBED):
            if players[player, ACTIVE] > 0.0:
                _describe_player(player, view, players, times, path, spots, line, rows[player, case])
                if 0 < player < TEAM_SIZE:
                    _describe_passes(player, spots, direct, rows[player, case])
        _describe_scene(view, balls[case, STOPPED], players, times, spots, line, scenes[case])
        _lay_routes(view, players, times, spots, routes[case])


@compiled
def _take_holders_view(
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
def _place_at_control(view: Singles, players: Singles, spots: Singles) -> None:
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


@compiled
def _offside_line(players: Singles, ball_x: float) -> float:
    last, second = 0.0, 0.0
    for player in range(TEAM_SIZE, PLAYERS):
        x = players[player, X]
        last, second = max(last, x), max(second, min(last, x))
    return max(second, ball_x)


@compiled
def _soft(value: float, scale: float) -> float:
    """About value / scale near zero, and never beyond 2 either way."""
    return 2.0 * value / (2.0 * scale + abs(value))


@compiled
def _unit(x: float, y: float) -> tuple[float, float, float]:
    """A vector's direction, which fades to zero with it, and its length."""
    length = math.sqrt(x * x + y * y)
    return x / (length + 0.05), y / (length + 0.05), length


@compiled
def _describe_player(
    index: int,
    view: Singles,
    players: Singles,
    times: Singles,
    path: Singles,
    spots: Singles,
    line: float,
    row: Singles,
) -> None:
    player, holder, team = players[index], players[0], index // TEAM_SIZE
    control, control_x, control_y = float(view[CONTROL_TIME]), spots[0, 0, 0], spots[0, 1, 0]
    x, y = spots[team, 0, index % TEAM_SIZE], spots[team, 1, index % TEAM_SIZE]
    away_x, away_y, away = _unit(player[X] - control_x, player[Y] - control_y)
    ball_x, ball_y, ball_distance = _unit(view[X] - player[X], view[Y] - player[Y])
    meeting = path[min(int(times[index] + 0.5), LONGEST_RACE)]
    meet_x, meet_y, _ = _unit(meeting[0] - player[X], meeting[1] - player[Y])
    roll_x, roll_y, _ = _unit(view[VX], view[VY])
    nearest, push_x, push_y, crowd = 900.0, 0.0, 0.0, 0.0
    for opponent in range(TEAM_SIZE):
        dx, dy = spots[1 - team, 0, opponent] - x, spots[1 - team, 1, opponent] - y
        square = dx * dx + dy * dy
        weight = 1.0 / (1.0 + square / 36.0) ** 2
        nearest, push_x, push_y, crowd = (
            min(nearest, square),
            push_x + weight * dx,
            push_y + weight * dy,
            crowd + weight,
        )

    row[0], row[1], row[2], row[3] = 1.0, team, index == 0, player[KEEPER]
    row[4], row[5] = player[X] / 30.0, player[Y] / 20.0
    row[6], row[7] = (player[X] - control_x) / 15.0, (player[Y] - control_y) / 15.0
    row[8], row[9], row[10] = away_x, away_y, 2.0 * _soft(away, 6.0) - 2.0
    row[11], row[12], row[13] = 4.0 * player[VX], 4.0 * player[VY], 5.0 * _unit(player[VX], player[VY])[2] - 1.0
    row[14], row[15] = player[BODY_X], player[BODY_Y]
    row[16] = player[BODY_X] * ball_x + player[BODY_Y] * ball_y
    row[17] = player[BODY_X] * meet_x + player[BODY_Y] * meet_y
    row[18] = 4.0 * (player[VX] * meet_x + player[VY] * meet_y)
    row[19] = 2.0 * _soft(times[index] - control, 2.5) - 2.0
    row[20] = 1.5 * _soft(closest_miss(player, path, control), 1.0) - 1.5
    row[21], row[22] = _soft(meeting[0] - control_x, 5.0), _soft(meeting[1] - control_y, 5.0)
    row[23], row[24] = 2.5 * _soft(math.sqrt(nearest), 3.0) - 2.5, _soft(crowd, 0.6) - 1.0
    row[25], row[26] = _soft(push_x, 2.0), _soft(push_y, 2.0)
    row[27], row[28] = _soft(player[X] - line, 2.0) + 1.0, player[X] > line
    row[29] = holder[BODY_X] * away_x + holder[BODY_Y] * away_y
    row[30] = holder[GAZE_X] * away_x + holder[GAZE_Y] * away_y
    row[31] = _soft(_unit(HALF_LENGTH - x, y)[2], 12.0) * 2.0 - 2.5
    row[32] = _soft(player[TOP_SPEED] - 1.0, 0.1)
    row[33], row[34] = roll_x * away_x + roll_y * away_y, 2.0 * _soft(ball_distance, 3.0) - 2.5
    row[35] = _soft(lane(spots[1 - team], x, y, 8.0 - 16.0 * team, 0.0, 0.9), 2.0)


@compiled
def _describe_passes(mate: int, spots: Singles, direct: Singles, row: Singles) -> None:
    """How open a team-mate is: to his feet, into his run, through the defence, and by way of a third man."""
    from_x, from_y, x, y = spots[0, 0, 0], spots[0, 1, 0], spots[0, 0, mate], spots[0, 1, mate]
    row[36] = _soft(direct[mate], 1.5)
    for column in range(37, 39):
        run, best = 4.0 if column == 37 else 12.0, -FAR
        for slant in range(-1, 2):
            dx = min(x + run * (1.0 - 0.2 * abs(slant)), HALF_LENGTH - 2.0) - from_x
            dy = min(max(y + 0.6 * run * slant, 1.0 - HALF_WIDTH), HALF_WIDTH - 1.0) - from_y
            speed = min(PASS_SPEED, (_unit(dx, dy)[2] + 0.1) / (run + 1.0))
            best = max(best, lane(spots[1], from_x, from_y, dx, dy, speed))
        row[column] = _soft(best, 1.5)
    best = -8.0
    for third in range(1, TEAM_SIZE):
        via_x, via_y = spots[0, 0, third], spots[0, 1, third]
        if third != mate and direct[third] > best and via_x < FAR:
            best = max(best, min(float(direct[third]), lane(spots[1], via_x, via_y, x - via_x, y - via_y, PASS_SPEED)))
    row[39] = _soft(best, 1.5)


@compiled
def _describe_scene(
    view: Singles, stopped: float, players: Singles, times: Singles, spots: Singles, line: float, row: Singles
) -> None:
    holder, control, x, y = players[0], float(view[CONTROL_TIME]), spots[0, 0, 0], spots[0, 1, 0]
    roll_x, roll_y, speed = _unit(view[VX], view[VY])
    goal_x, goal_y, goal_distance = _unit(HALF_LENGTH - x, -y)
    row[0], row[1], row[2], row[3] = x / 25.0, y / 10.0 - 1.6, (x - view[X]) / 8.0, (y - view[Y]) / 8.0
    row[4], row[5], row[6], row[7], row[8] = view[VX], view[VY], 1.5 * speed - 1.5, roll_x, roll_y
    row[9], row[10], row[11] = control / 5.0 - 1.0, min(control, 1.0), 2.0 * _soft(control, 1.5) - 2.0
    row[12], row[13] = _soft(times[TEAM_SIZE] - control, 1.5) - 1.0, _soft(times[1] - control, 2.0) - 1.0
    row[14], row[15] = view[X_SIGN] < 0.0, stopped
    row[16], row[17] = line / 15.0 - 2.0, 2.0 * _soft(line - x, 6.0) - 2.0
    row[18], row[19], row[20] = goal_x, goal_y, 2.0 * _soft(goal_distance, 12.0) - 2.5
    row[21], row[22] = _soft(view[X] - holder[X], 0.7), _soft(view[Y] - holder[Y], 0.7)
    row[23] = _soft(view[X] + view[VX] - holder[X] - holder[VX], 0.7)
    row[24] = _soft(view[Y] + view[VY] - holder[Y] - holder[VY], 0.7)
    row[25], row[26], row[27], row[28] = holder[BODY_X], holder[BODY_Y], holder[GAZE_X], holder[GAZE_Y]
    shot = -FAR
    for post in range(-1, 2):
        shot = max(shot, lane(spots[1], x, y, HALF_LENGTH - x, 6.0 * post - y, 2.3))
    row[29] = _soft(shot, 1.5)
    row[30] = _soft(lane(spots[1], x, y, 8.0 * holder[BODY_X], 8.0 * holder[BODY_Y], 0.9), 2.0)
    behind = 0.0
    for opponent in range(TEAM_SIZE):
        behind += x < spots[1, 0, opponent] < FAR
    row[31] = behind / 3.0 - 2.0
    for direction in range(DIRECTIONS):
        cos, sin = _COMPASS[direction, 0], _COMPASS[direction, 1]
        row[32 + direction] = _soft(lane(spots[1], x + cos, y + sin, 5.0 * cos, 5.0 * sin, 0.9), 2.0)
    for knot in range(11):
        row[44 + knot] = 2.0 * max(0.0, 1.0 - abs(x / 10.0 + 5.0 - knot))
    for knot in range(5):
        row[55 + knot] = 2.0 * max(0.0, 1.0 - abs(y / 8.0 - knot))


_COMPASS = np.exp(2j * np.pi * np.arange(DIRECTIONS) / DIRECTIONS).view(float).reshape(-1, 2)


@compiled
def _route(route: Singles, start: float, shift_x: float, shift_y: float, speed: float) -> None:
    route[START], route[SHIFT_X], route[SHIFT_Y], route[SPEED] = start, shift_x, shift_y, speed


@compiled
def _lay_routes(view: Singles, players: Singles, times: Singles, spots: Singles, routes: Singles) -> None:
    control, x, y = float(view[CONTROL_TIME]), float(spots[0, 0, 0]), float(spots[0, 1, 0])
    for slot in range(DESCRIBED):
        first, second, player = routes[slot, 0], routes[slot, 1], players[slot]
        if player[ACTIVE] == 0.0:
            first[START] = second[START] = -1.0
        elif slot == 0:  # He dribbles the way he faces, or at the goal.
            _route(first, control, 20.0 * player[BODY_X], 20.0 * player[BODY_Y], 0.6)
            _route(second, control, HALF_LENGTH - 5.0 - x, -y, 0.6)
        elif slot < TEAM_SIZE:  # A pass to a team-mate's feet, or ahead of him.
            mate_x, mate_y = spots[0, 0, slot], spots[0, 1, slot]
            _route(first, control, mate_x - x, mate_y - y, 1.7)
            _route(second, control, min(mate_x + 8.0, HALF_LENGTH - 3.0) - x, mate_y - y, 1.1)
        else:  # A rival gets there after all, or takes the ball later.
            _route(first, float(times[slot]), -20.0, 0.0, 0.5)
            _route(second, control, spots[1, 0, slot - TEAM_SIZE] - x, spots[1, 1, slot - TEAM_SIZE] - y, 0.7)
    roll_x, roll_y, _ = _unit(view[VX], view[VY])
    free = routes[DESCRIBED:]
    _route(free[0, 0], NEVER, 0.0, 0.0, 0.0)  # Nobody touches it.
    _route(free[0, 1], float(times[1]), 20.0, 0.0, 0.5)  # The second in the race takes it.
    _route(free[1, 0], control, 0.0, 0.0, 0.0)  # It is held.
    _route(free[1, 1], control, HALF_LENGTH - 4.0 - x, 0.0, 0.7)  # Straight up the pitch.
    _route(free[2, 0], control, HALF_LENGTH - 5.0 - x, 25.0 - y, 0.8)  # To the near corner.
    _route(free[2, 1], control, 25.0 * roll_x, 25.0 * roll_y, 0.7)  # On, the way it was going.
    _route(free[3, 0], control + 2.0, 0.0, 0.0, 0.0)  # It is controlled a little later.
    _route(free[3, 1], control, -5.0, -y, 0.7)  # Back inside.
