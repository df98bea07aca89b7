"""A situation as the inputs of the networks, each scaled to a spread of about 1."""

import math
from typing import NamedTuple

import numpy as np

from soccerlab.forecast.mixture.race import LONGEST_RACE, PLACES, closest_miss, compiled, lane
from soccerlab.forecast.mixture.routes import DESCRIBED, OPTION_FEATURES, SLOTS, lay_routes, weigh_options
from soccerlab.forecast.mixture.situations import (
    ACTIVE,
    BODY_X,
    BODY_Y,
    GAZE_X,
    GAZE_Y,
    KEEPER,
    STOPPED,
    TOP_SPEED,
    VX,
    VY,
    Situations,
    X,
    Y,
)
from soccerlab.forecast.mixture.view import (
    COMPASS,
    CONTROL_TIME,
    FAR,
    X_SIGN,
    Y_SIGN,
    place_at_control,
    soft,
    take_holders_view,
    unit,
)
from soccerlab.world.numeric import Singles
from soccerlab.world.pitch import HALF_LENGTH, HALF_WIDTH, PLAYERS, TEAM_SIZE, offside_line

PLAYER_FEATURES, SCENE_FEATURES = 40 + OPTION_FEATURES, 60
PASS_SPEED = 2.0  # m/cycle, the mean over a pass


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
    spots = np.empty((2, 2, PLACES), np.float32)  # team, axis, player
    direct = np.empty(TEAM_SIZE, np.float32)
    for case in range(len(balls)):
        view = views[case]
        take_holders_view(balls[case], teams[case], view, players, times, path)
        place_at_control(view, players, spots)
        x, y = spots[0, 0, 0], spots[0, 1, 0]
        for mate in range(TEAM_SIZE):
            direct[mate] = lane(spots[1], x, y, spots[0, 0, mate] - x, spots[0, 1, mate] - y, PASS_SPEED)
        line = offside_line(x, players[TEAM_SIZE:, X])
        for player in range(DESCRIBED):
            if players[player, ACTIVE] > 0.0:
                _describe_player(player, view, players, times, path, spots, line, rows[player, case])
                if 0 < player < TEAM_SIZE:
                    _describe_passes(player, spots, direct, rows[player, case])
        _describe_scene(view, balls[case, STOPPED], players, times, spots, line, scenes[case])
        lay_routes(view, players, times, spots, routes[case])
        weigh_options(players, spots, line, rows[:, case, -OPTION_FEATURES:], routes[case])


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
    away_x, away_y, away = unit(player[X] - control_x, player[Y] - control_y)
    ball_x, ball_y, ball_distance = unit(view[X] - player[X], view[Y] - player[Y])
    meeting = path[min(int(times[index] + 0.5), LONGEST_RACE)]
    meet_x, meet_y, _ = unit(meeting[0] - player[X], meeting[1] - player[Y])
    roll_x, roll_y, _ = unit(view[VX], view[VY])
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
    row[8], row[9], row[10] = away_x, away_y, 2.0 * soft(away, 6.0) - 2.0
    row[11], row[12], row[13] = 4.0 * player[VX], 4.0 * player[VY], 5.0 * unit(player[VX], player[VY])[2] - 1.0
    row[14], row[15] = player[BODY_X], player[BODY_Y]
    row[16] = player[BODY_X] * ball_x + player[BODY_Y] * ball_y
    row[17] = player[BODY_X] * meet_x + player[BODY_Y] * meet_y
    row[18] = 4.0 * (player[VX] * meet_x + player[VY] * meet_y)
    row[19] = 2.0 * soft(times[index] - control, 2.5) - 2.0
    row[20] = 1.5 * soft(closest_miss(player, path, control), 1.0) - 1.5
    row[21], row[22] = soft(meeting[0] - control_x, 5.0), soft(meeting[1] - control_y, 5.0)
    row[23], row[24] = 2.5 * soft(math.sqrt(nearest), 3.0) - 2.5, soft(crowd, 0.6) - 1.0
    row[25], row[26] = soft(push_x, 2.0), soft(push_y, 2.0)
    row[27], row[28] = soft(player[X] - line, 2.0) + 1.0, player[X] > line
    row[29] = holder[BODY_X] * away_x + holder[BODY_Y] * away_y
    row[30] = holder[GAZE_X] * away_x + holder[GAZE_Y] * away_y
    row[31] = soft(unit(HALF_LENGTH - x, y)[2], 12.0) * 2.0 - 2.5
    row[32] = soft(player[TOP_SPEED] - 1.0, 0.1)
    row[33], row[34] = roll_x * away_x + roll_y * away_y, 2.0 * soft(ball_distance, 3.0) - 2.5
    row[35] = soft(lane(spots[1 - team], x, y, 8.0 - 16.0 * team, 0.0, 0.9), 2.0)


@compiled
def _describe_passes(mate: int, spots: Singles, direct: Singles, row: Singles) -> None:
    """How open a team-mate is: to his feet, into his run, through the defence, and by way of a third man."""
    from_x, from_y, x, y = spots[0, 0, 0], spots[0, 1, 0], spots[0, 0, mate], spots[0, 1, mate]
    row[36] = soft(direct[mate], 1.5)
    for column in range(37, 39):
        run, best = 4.0 if column == 37 else 12.0, -FAR
        for slant in range(-1, 2):
            dx = min(x + run * (1.0 - 0.2 * abs(slant)), HALF_LENGTH - 2.0) - from_x
            dy = min(max(y + 0.6 * run * slant, 1.0 - HALF_WIDTH), HALF_WIDTH - 1.0) - from_y
            speed = min(PASS_SPEED, (unit(dx, dy)[2] + 0.1) / (run + 1.0))
            best = max(best, lane(spots[1], from_x, from_y, dx, dy, speed))
        row[column] = soft(best, 1.5)
    best = -8.0
    for third in range(1, TEAM_SIZE):
        via_x, via_y = spots[0, 0, third], spots[0, 1, third]
        if third != mate and direct[third] > best and via_x < FAR:
            best = max(best, min(float(direct[third]), lane(spots[1], via_x, via_y, x - via_x, y - via_y, PASS_SPEED)))
    row[39] = soft(best, 1.5)


@compiled
def _describe_scene(
    view: Singles, stopped: float, players: Singles, times: Singles, spots: Singles, line: float, row: Singles
) -> None:
    holder, control, x, y = players[0], float(view[CONTROL_TIME]), spots[0, 0, 0], spots[0, 1, 0]
    roll_x, roll_y, speed = unit(view[VX], view[VY])
    goal_x, goal_y, goal_distance = unit(HALF_LENGTH - x, -y)
    row[0], row[1], row[2], row[3] = x / 25.0, y / 10.0 - 1.6, (x - view[X]) / 8.0, (y - view[Y]) / 8.0
    row[4], row[5], row[6], row[7], row[8] = view[VX], view[VY], 1.5 * speed - 1.5, roll_x, roll_y
    row[9], row[10], row[11] = control / 5.0 - 1.0, min(control, 1.0), 2.0 * soft(control, 1.5) - 2.0
    row[12], row[13] = soft(times[TEAM_SIZE] - control, 1.5) - 1.0, soft(times[1] - control, 2.0) - 1.0
    row[14], row[15] = view[X_SIGN] < 0.0, stopped
    row[16], row[17] = line / 15.0 - 2.0, 2.0 * soft(line - x, 6.0) - 2.0
    row[18], row[19], row[20] = goal_x, goal_y, 2.0 * soft(goal_distance, 12.0) - 2.5
    row[21], row[22] = soft(view[X] - holder[X], 0.7), soft(view[Y] - holder[Y], 0.7)
    row[23] = soft(view[X] + view[VX] - holder[X] - holder[VX], 0.7)
    row[24] = soft(view[Y] + view[VY] - holder[Y] - holder[VY], 0.7)
    row[25], row[26], row[27], row[28] = holder[BODY_X], holder[BODY_Y], holder[GAZE_X], holder[GAZE_Y]
    shot = -FAR
    for post in range(-1, 2):
        shot = max(shot, lane(spots[1], x, y, HALF_LENGTH - x, 6.0 * post - y, 2.3))
    row[29] = soft(shot, 1.5)
    row[30] = soft(lane(spots[1], x, y, 8.0 * holder[BODY_X], 8.0 * holder[BODY_Y], 0.9), 2.0)
    behind = 0.0
    for opponent in range(TEAM_SIZE):
        behind += x < spots[1, 0, opponent] < FAR
    row[31] = behind / 3.0 - 2.0
    for direction in range(len(COMPASS)):
        cos, sin = COMPASS[direction, 0], COMPASS[direction, 1]
        row[32 + direction] = soft(lane(spots[1], x + cos, y + sin, 5.0 * cos, 5.0 * sin, 0.9), 2.0)
    for knot in range(11):
        row[44 + knot] = 2.0 * max(0.0, 1.0 - abs(x / 10.0 + 5.0 - knot))
    for knot in range(5):
        row[55 + knot] = 2.0 * max(0.0, 1.0 - abs(y / 8.0 - knot))
