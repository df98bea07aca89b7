"""The compiled network, which rates one position at a time, and the calls that hand it many from Python."""

import math

import numpy as np

from soccerlab.compiler import compiled, kernel
from soccerlab.learning import Weights
from soccerlab.value.features import describe
from soccerlab.value.inputs import Attacker, Defender, Whole
from soccerlab.value.layers import Features
from soccerlab.value.rater import BLOCK, FIRST_INPUTS, LANES, RATINGS, WIDTH, new_rater
from soccerlab.value.referee import Positions
from soccerlab.world.numeric import Floats, Ints, Singles
from soccerlab.world.physics import ServerParams
from soccerlab.world.pitch import HALF_LENGTH, LEFT, NOBODY, PLAYERS, TEAM_SIZE
from soccerlab.world.scene_record import Record

_WHOLE, _ATTACKER, _DEFENDER = len(Whole), len(Attacker), len(Defender)
_ZERO = np.float32(0.0)


def put_weights(rater: Record, weights: Weights) -> None:
    first, second, out = weights["first"], weights["second"], weights["out"][:, 0]
    rater["attacker_weights"], rater["defender_weights"] = weights["attackers"], weights["defenders"]
    rater["first_weights"][: len(first) - 1], rater["first_bias"] = first[:-1], first[-1]
    rater["second_weights"], rater["second_bias"] = second[:-1], second[-1]
    rater["out_weights"], rater["out_bias"] = out[:-1], out[-1]


@kernel(fastmath=True)
def scoring_chance(rater: Record, side: int) -> float:
    """The chance that a side scores within 100 frames, from the position in a `RATER` that `ValueModel.rater` gave."""
    ball, rules, players = rater.ball, rater.rules, 0.0
    if rules.keepaway:  # That game has no goals.
        return 0.0
    if abs(ball.x) > HALF_LENGTH + rules.ball_size and abs(ball.y) < rules.goal_width / 2 and rater.restart == NOBODY:
        return 1.0 if (ball.x > 0) == (side == LEFT) else 0.0
    for player in range(TEAM_SIZE):
        players += rater.active[side * TEAM_SIZE + player]
    if not players:
        return 0.0
    describe(rater, side)
    _rate_players(rater)
    return 1.0 / (1.0 + math.exp(-_log_odds(rater)))


@kernel(fastmath=True)
def _rate_players(rater: Record) -> None:
    """Fill `rater.joined`: the inputs of the whole, then the highest of each rating in each team."""
    attackers, attacker_weights, ratings = rater.attackers, rater.attacker_weights, rater.ratings
    defenders, defender_weights = rater.defenders, rater.defender_weights
    for rating in range(RATINGS):
        for lane in range(LANES):
            total = _ZERO
            for row in range(_ATTACKER):
                total += attackers[row, lane] * attacker_weights[row, rating]
            ratings[0, rating, lane] = total * attackers[Attacker.present, lane]
        for lane in range(LANES):
            total = _ZERO
            for row in range(_DEFENDER):
                total += defenders[row, lane] * defender_weights[row, rating]
            ratings[1, rating, lane] = total * defenders[Defender.present, lane]
    for row in range(_WHOLE):
        rater.joined[row] = rater.whole[row]
    for team in range(2):
        for rating in range(RATINGS):
            highest = _ZERO
            for lane in range(TEAM_SIZE):
                highest = max(highest, ratings[team, rating, lane])
            rater.joined[_WHOLE + team * RATINGS + rating] = highest


@kernel(fastmath=True)
def _log_odds(rater: Record) -> float:
    joined, first, second = rater.joined, rater.first, rater.second
    for unit in range(WIDTH):
        first[unit], second[unit] = rater.first_bias[unit], rater.second_bias[unit]
    for start in range(0, FIRST_INPUTS, BLOCK):
        _add_block(first, joined, rater.first_weights, start)
    for unit in range(WIDTH):
        first[unit] = max(first[unit], _ZERO)
    for start in range(0, WIDTH, BLOCK):
        _add_block(second, first, rater.second_weights, start)
    total = _ZERO
    for unit in range(WIDTH):
        total += (first[unit] + max(second[unit], _ZERO)) * rater.out_weights[unit]
    return rater.out_bias + total


@kernel(fastmath=True, inline=True)
def _add_block(units: Singles, inputs: Singles, weights: Singles, start: int) -> None:
    first_row = np.uint64(start)  # Unsigned, or each use would ask whether it counts from the end.
    for unit in range(WIDTH):
        total = units[unit]
        for offset in range(BLOCK):
            row = first_row + np.uint64(offset)
            total += inputs[row] * weights[row, unit]
        units[unit] = total


def scoring_chances(rater: Record, positions: Positions) -> Floats:
    """(n, 2): `scoring_chance` of each side."""
    chances = np.empty((len(positions.balls), 2))
    _rate_each(rater, _packed(positions), chances)
    return chances


def position_features(positions: Positions, sides: Ints, server: ServerParams) -> Features:
    shapes = (_WHOLE,), (TEAM_SIZE, _ATTACKER), (TEAM_SIZE, _DEFENDER)
    features = Features(*(np.zeros((len(sides), *shape), np.float32) for shape in shapes))
    _describe_each(new_rater(server), _packed(positions), np.array(sides, np.int64), *features)
    return features


def _packed(positions: Positions) -> Positions:
    """With the same types whatever was given, so that nothing is compiled twice."""
    return Positions._make(np.array(values, float, order="C") for values in positions)


@kernel
def _put_position(rater: Record, positions: Positions, row: int) -> None:
    ball, balls, players = rater.ball, positions.balls, positions.players
    ball.x, ball.y, ball.vx, ball.vy = balls[row, 0], balls[row, 1], balls[row, 2], balls[row, 3]
    for number in range(PLAYERS):
        player, rater.active[number] = rater.players[number], positions.active[row, number]
        player.x, player.y = players[row, number, 0], players[row, number, 1]
        player.vx, player.vy = players[row, number, 2], players[row, number, 3]
    rater.restart, rater.waiting = positions.restarts[row], positions.waiting[row]
    rater.indirect = positions.indirect[row]


@compiled
def _rate_each(rater: Record, positions: Positions, chances: Floats) -> None:
    for row in range(len(positions.balls)):
        _put_position(rater, positions, row)
        for side in range(2):
            chances[row, side] = scoring_chance(rater, side)


@compiled
def _describe_each(
    rater: Record, positions: Positions, sides: Ints, whole: Singles, attackers: Singles, defenders: Singles
) -> None:
    for row in range(len(positions.balls)):
        _put_position(rater, positions, row)
        describe(rater, sides[row])
        for number in range(_WHOLE):
            whole[row, number] = rater.whole[number]
        for player in range(TEAM_SIZE):
            for number in range(_ATTACKER if rater.own.present[player] else 0):
                attackers[row, player, number] = rater.attackers[number, player]
            for number in range(_DEFENDER if rater.other.present[player] else 0):
                defenders[row, player, number] = rater.defenders[number, player]
