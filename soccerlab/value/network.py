"""The network of position value: compiled for one position, and on arrays of inputs for training."""

import math
from typing import NamedTuple

import numpy as np

from soccerlab.compiler import compiled, kernel
from soccerlab.learning import Array, Namespace, Weights, dense
from soccerlab.value.features import describe
from soccerlab.value.inputs import Attacker, Defender, Whole
from soccerlab.value.rater import BLOCK, FIRST_INPUTS, RATINGS, WIDTH, new_rater
from soccerlab.value.referee import Positions
from soccerlab.world.numeric import Floats, Singles
from soccerlab.world.physics import ServerParams
from soccerlab.world.pitch import HALF_LENGTH, LEFT, NOBODY, PLAYERS, TEAM_SIZE
from soccerlab.world.scene_record import Record

_WHOLE, _ATTACKER, _DEFENDER = len(Whole), len(Attacker), len(Defender)
_ZERO = np.float32(0.0)


class Features(NamedTuple):
    """The inputs of 2n views of n positions: first the left side's, then the right side's."""

    whole: Singles  # (2n, inputs)
    attackers: Singles  # (2n, 11, inputs); all 0 for the absent
    defenders: Singles  # (2n, 11, inputs)


def hidden_layer(weights: Weights, features: Features, xp: Namespace = np) -> Array:
    """(2n, width). Each player is rated alone, and of each rating a team's highest counts.

    Without a bias, the absent rate 0, which is the least that counts.
    """
    teams = []
    for name, team in (("attackers", features.attackers), ("defenders", features.defenders)):
        ratings = (team.reshape(-1, team.shape[2]) @ weights[name]).reshape(*team.shape[:2], weights[name].shape[1])
        teams.append(xp.maximum(ratings.max(axis=1), 0.0))
    first = xp.maximum(dense(weights["first"], xp.concatenate([features.whole, *teams], axis=1)), 0.0)
    return first + xp.maximum(dense(weights["second"], first), 0.0)


def network(weights: Weights, features: Features, xp: Namespace = np) -> Array:
    """(2n, outputs): log-odds of scoring."""
    return dense(weights["out"], hidden_layer(weights, features, xp))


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
    for rating in range(RATINGS):
        rater.attack[rating] = rater.defence[rating] = _ZERO
    for player in range(TEAM_SIZE):
        attacks, defends = rater.attackers[Attacker.present, player], rater.defenders[Defender.present, player]
        for rating in range(RATINGS):
            attack = defence = _ZERO
            for row in range(_ATTACKER):
                attack += rater.attackers[row, player] * rater.attacker_weights[row, rating]
            for row in range(_DEFENDER):
                defence += rater.defenders[row, player] * rater.defender_weights[row, rating]
            rater.attack[rating] = max(rater.attack[rating], attacks * attack)
            rater.defence[rating] = max(rater.defence[rating], defends * defence)


@kernel(fastmath=True)
def _log_odds(rater: Record) -> float:
    joined, first, second = rater.joined, rater.first, rater.second
    for row in range(_WHOLE):
        joined[row] = rater.whole[row]
    for rating in range(RATINGS):
        joined[_WHOLE + rating], joined[_WHOLE + RATINGS + rating] = rater.attack[rating], rater.defence[rating]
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


def position_features(positions: Positions, server: ServerParams) -> Features:
    views = 2 * len(positions.balls)
    shapes = (_WHOLE,), (TEAM_SIZE, _ATTACKER), (TEAM_SIZE, _DEFENDER)
    features = Features(*(np.zeros((views, *shape), np.float32) for shape in shapes))
    _describe_each(new_rater(server), _packed(positions), *features)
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
def _describe_each(rater: Record, positions: Positions, whole: Singles, attackers: Singles, defenders: Singles) -> None:
    for row in range(len(positions.balls)):
        _put_position(rater, positions, row)
        for side in range(2):
            describe(rater, side)
            view = side * len(positions.balls) + row
            for number in range(_WHOLE):
                whole[view, number] = rater.whole[number]
            for player in range(TEAM_SIZE):
                for number in range(_ATTACKER if rater.own.present[player] else 0):
                    attackers[view, player, number] = rater.attackers[number, player]
                for number in range(_DEFENDER if rater.other.present[player] else 0):
                    defenders[view, player, number] = rater.defenders[number, player]
