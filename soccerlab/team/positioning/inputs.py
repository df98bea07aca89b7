"""What the positioning network sees of one outfield player's belief. Each input is scaled to a spread of about 1."""

import math
from typing import NamedTuple

import numpy as np

from soccerlab.compiler import compiled, kernel
from soccerlab.world.motion import advance, roll_distance
from soccerlab.world.numeric import Floats, Ints, Singles
from soccerlab.world.pitch import HALF_LENGTH, HALF_WIDTH, PLAYERS, TEAM_SIZE
from soccerlab.world.scene_record import Record, record_type


class Situation(NamedTuple):
    """What he knows besides the places. In a batch, each is a row of an array."""

    stamina: float
    restart: float  # 1 if the opponents restart, -1 if we do, and 0 in open play
    touched_last: float  # 1 if our team did
    lead: float  # 1 if we lead, -1 if we trail
    model_team: float = 1.0  # 1 for the team that is imitated, 0 for the similar ones that add to its examples
    mirrored: float = 0.0  # 1 in an example whose wings are exchanged, since no team plays both alike


def _singles(names: str) -> np.dtype:
    return record_type([(name, np.float32) for name in names.split()])


_OPPONENTS, _MATES, _BANDS = 7, 5, 5  # the nearest of each that he heeds; strips along the pitch
INPUTS = record_type(
    [
        ("role", np.float32, (TEAM_SIZE - 1,)),
        ("situation", _singles("mirrored model_team lead their_restart our_restart touched_last stamina fatigue")),
        ("ball", _singles("own_x own_y x y vx vy touch_x touch_y dx dy near_dx near_dy nearness")),
        ("race", _singles("own mates opponents our_lead own_lead nearer_mates")),
        ("lines", _singles("their_front our_back offside")),
        ("opponents", _singles("dx dy nearness vx vy has_ball marked is_his age"), (_OPPONENTS,)),
        ("mates", _singles("dx dy nearness race is_back"), (_MATES,)),
        ("bands", _singles("their_forwards their_backs our_backs our_forwards"), (_BANDS,)),
    ]
)
INPUT_COUNT = INPUTS.itemsize // np.dtype(np.float32).itemsize

_LONGEST_RACE = 40  # cycles
_REACH, _TURN, _UNSEEN_SPEED, _UNSEEN_FOR = 1.1, 0.8, 0.4, 5.0  # m; cycles; m/cycle; cycles
_UNKNOWN = 1e3  # m to a player of whom he knows nothing
_BAND = 12.0  # m


def describe(balls: Floats, players: Floats, ages: Floats, own: Ints, situations: Floats, decay: float) -> Singles:
    """(n, INPUT_COUNT) for n beliefs: their balls, players, ages and `me`, and the fields of their `Situation`."""
    inputs = np.zeros(len(balls), INPUTS)
    _describe_each(balls, players, ages, own, situations, decay, np.empty((2, PLAYERS)), inputs)
    return inputs.view(np.float32).reshape(len(balls), INPUT_COUNT)


@compiled
def _describe_each(
    balls: Floats,
    players: Floats,
    ages: Floats,
    own: Ints,
    situations: Floats,
    decay: float,
    room: Floats,
    inputs: Record,
) -> None:
    cycles, distances = room[0], room[1]
    for row in range(len(balls)):
        ball, team, me, out = balls[row], players[row], own[row], inputs[row]
        for other in range(PLAYERS):
            known = not math.isnan(team[other, 0])
            distance = math.hypot(team[other, 0] - team[me, 0], team[other, 1] - team[me, 1])
            distances[other] = distance if known and other != me else _UNKNOWN
            races = known and other != 0
            cycles[other] = _cycles_to_ball(ball, team[other], ages[row, other], decay) if races else _LONGEST_RACE
        out.role[me - 1] = 1.0
        _describe_situation(situations[row], out.situation)
        x, y = _describe_race(ball, team, me, cycles, decay, out)
        holder = _describe_lines(team, me, x, y, distances, out)
        _describe_opponents(team, ages[row], me, holder, distances, out)
        _describe_mates(team, me, cycles, distances, out)


@kernel
def _cycles_to_ball(ball: Floats, player: Floats, age: float, decay: float) -> int:
    """A rough race. It must be the same in a log and in a match, so the proxy's own cannot serve."""
    x, y, vx, vy = ball[0], ball[1], ball[2], ball[3]
    reach = _REACH + _UNSEEN_SPEED * min(age, _UNSEEN_FOR)
    for cycle in range(_LONGEST_RACE):
        if (x - player[0]) ** 2 + (y - player[1]) ** 2 <= (reach + max(cycle - _TURN, 0.0)) ** 2:
            return cycle
        x, y, vx, vy = advance(x, y, vx, vy, decay)
    return _LONGEST_RACE


@kernel
def _describe_situation(situation: Floats, out: Record) -> None:
    stamina, restart, out.touched_last, out.lead, out.model_team, out.mirrored = situation
    out.their_restart, out.our_restart = restart > 0.0, restart < 0.0
    out.stamina, out.fatigue = stamina / 4000.0 - 1.5, max(4500.0 - stamina, 0.0) / 1500.0


@kernel
def _describe_race(
    ball: Floats, team: Floats, me: int, cycles: Floats, decay: float, out: Record
) -> tuple[float, float]:
    """Gives the place of the next touch."""
    own, mates, opponents = cycles[me], float(_LONGEST_RACE), float(_LONGEST_RACE)
    for mate in range(TEAM_SIZE):
        mates, opponents = min(mates, cycles[mate]) if mate != me else mates, min(opponents, cycles[TEAM_SIZE + mate])
    race, ours = out.race, min(own, mates)
    race.own, race.mates, race.opponents = math.log1p(own) - 2.0, math.log1p(mates) - 1.0, math.log1p(opponents) - 1.0
    race.our_lead, race.own_lead = math.tanh((opponents - ours) / 3.0), math.tanh((mates - own) / 3.0)

    roll, seen = roll_distance(1.0, min(ours, opponents), decay), out.ball
    x = min(max(ball[0] + roll * ball[2], -HALF_LENGTH - 1.0), HALF_LENGTH + 1.0)
    y = min(max(ball[1] + roll * ball[3], -HALF_WIDTH - 1.0), HALF_WIDTH + 1.0)
    dx, dy = x - team[me, 0], y - team[me, 1]
    nearness = 6.0 / (6.0 + math.hypot(dx, dy))
    seen.own_x, seen.own_y = team[me, 0] / 25.0, team[me, 1] / 18.0
    seen.x, seen.y, seen.vx, seen.vy = ball[0] / 25.0, ball[1] / 18.0, ball[2], ball[3]
    seen.touch_x, seen.touch_y, seen.dx, seen.dy = x / 25.0, y / 18.0, dx / 15.0, dy / 15.0
    seen.near_dx, seen.near_dy, seen.nearness = dx * nearness / 3.0, dy * nearness / 3.0, 3.0 * nearness
    return x, y


@kernel
def _describe_lines(team: Floats, me: int, x: float, y: float, distances: Floats, out: Record) -> int:
    """The lines, and how many stand near them in each band. Gives the opponent who is nearest to the next touch."""
    our_back = their_front = their_back = 0.0
    holder, least, nearer, own = -1, _UNKNOWN, 0, math.hypot(team[me, 0] - x, team[me, 1] - y)
    for other in range(1, PLAYERS):
        if distances[other] == _UNKNOWN:
            continue
        depth, from_touch = team[other, 0], math.hypot(team[other, 0] - x, team[other, 1] - y)
        if other < TEAM_SIZE:
            our_back, nearer = min(our_back, depth), nearer + (from_touch < own)
            continue
        their_front, their_back = min(their_front, depth), max(their_back, depth) if other > TEAM_SIZE else their_back
        if from_touch < least:
            holder, least = other, from_touch
    lines, depth, out.race.nearer_mates = out.lines, team[me, 0], min(nearer, 4) / 2.0
    lines.their_front, lines.our_back = math.tanh((their_front - depth) / 10.0), math.tanh((our_back - depth) / 6.0)
    lines.offside = math.tanh((max(their_back, x) - depth) / 8.0)

    for other in range(1, PLAYERS):
        if other == TEAM_SIZE or distances[other] == _UNKNOWN:
            continue
        depth, across = team[other, 0], min(max(team[other, 1] / _BAND + (_BANDS - 1) / 2.0, 0.0), _BANDS - 1.001)
        at_their_back = math.exp(abs(their_back - depth) / -6.0)
        for index in range(int(across), int(across) + 2):
            band, share = out.bands[index], 1.0 - abs(across - index)
            if other < TEAM_SIZE:
                band.our_backs += share * math.exp((our_back - depth) / 6.0)
                band.our_forwards += share * at_their_back
            else:
                band.their_forwards += share * math.exp((their_front - depth) / 6.0)
                band.their_backs += share * at_their_back
    return holder


@kernel
def _describe_opponents(team: Floats, ages: Floats, me: int, holder: int, distances: Floats, out: Record) -> None:
    for rank in range(_OPPONENTS):
        other, distance = _take_nearest(distances, TEAM_SIZE, PLAYERS)
        if distance == _UNKNOWN:
            return
        seen, to_marker = out.opponents[rank], 20.0
        for mate in range(1, TEAM_SIZE):
            if distances[mate] < _UNKNOWN:
                to_marker = min(to_marker, math.hypot(team[mate, 0] - team[other, 0], team[mate, 1] - team[other, 1]))
        seen.dx, seen.dy, seen.nearness = _offset(team, me, other, distance)
        seen.vx, seen.vy, seen.has_ball = 3.0 * team[other, 2], 3.0 * team[other, 3], other == holder
        seen.marked, seen.is_his = 8.0 / (4.0 + to_marker), math.tanh((to_marker - distance) / 4.0)
        seen.age = min(ages[other], 8.0) / 4.0


@kernel
def _describe_mates(team: Floats, me: int, cycles: Floats, distances: Floats, out: Record) -> None:
    """Without their speeds, or each would wait for the others to start."""
    for rank in range(_MATES):
        other, distance = _take_nearest(distances, 1, TEAM_SIZE)
        if distance == _UNKNOWN:
            return
        seen = out.mates[rank]
        seen.dx, seen.dy, seen.nearness = _offset(team, me, other, distance)
        seen.race, seen.is_back = math.log1p(cycles[other]) - 2.0, int(other <= 4) - int(other >= 8)


@kernel
def _take_nearest(distances: Floats, first: int, end: int) -> tuple[int, float]:
    nearest = first
    for other in range(first, end):
        if distances[other] < distances[nearest]:
            nearest = other
    distance, distances[nearest] = distances[nearest], _UNKNOWN
    return nearest, distance


@kernel
def _offset(team: Floats, me: int, other: int, distance: float) -> tuple[float, float, float]:
    """A metre counts for more near him than far away."""
    scale = 3.0 / (8.0 + distance)
    return scale * (team[other, 0] - team[me, 0]), scale * (team[other, 1] - team[me, 1]), 8.0 / (4.0 + distance)
