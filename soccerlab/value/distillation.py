"""Distillation: the network that is kept learns the teachers' mean chance between equal teams, from the places alone.

It also learns on imagined positions, and from pairs of positions of which one cannot be the worse for the attack.
A search tries many positions that no match has shown, and would find every one that is rated too high.
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from soccerlab.learning import Array, Namespace, Schedule, Weights, train
from soccerlab.value.augmentation import advanced, imagined, marked_and_freed, simplified, with_goal_hanger, without_one
from soccerlab.value.examples import MatchExamples, Pairings
from soccerlab.value.inputs import Whole
from soccerlab.value.layers import Features, network, random_network, stacked
from soccerlab.value.network import position_features
from soccerlab.value.referee import Positions
from soccerlab.value.teacher import teacher_chances
from soccerlab.world.numeric import Bools, Floats, Ints, Singles
from soccerlab.world.pitch import LEFT, NOBODY

STEPS = 1600
_BATCH, _PAIRS_IN_BATCH, _RATE, _HEAD_RATE, _DECAY = 384, 96, 0.01, 0.004, 0.1
_LOGGED, _IMAGINED, _PAIRED = 0.35, 0.15, 0.06  # positions for each frame of a match; the last for each kind of pair
_TOWARDS_GOAL = 50.0  # m up the pitch, over which a position's chance of being drawn rises by a factor of e
_ADVANCE, _ADVANCES_UNTIL = (1.0, 6.0), 25.0  # m by which the play moves up, and the x up to which that is a gain
_DRIFT = (3.0, 7.0)  # m by which a marker leaves his man
_LEAST_GAIN = 0.02  # log-odds for each of those metres
_ONSIDE_GAIN = 0.4  # log-odds for each unit that coming onside adds to the input `free_attackers_near_goal`
_ORDER_WEIGHT = 0.015  # of a pair in the wrong order, for each unit of log-odds
_LOG_ODDS_WEIGHT = 0.001  # of the squared error in log-odds. The log-loss alone hardly minds where chances are tiny.


class _Pairs(NamedTuple):
    worse: Features
    better: Features
    least_gain: Singles  # log-odds


def distil(
    matches: Sequence[MatchExamples],
    pairings: Pairings,
    teachers: Sequence[Weights],
    effort: float,
    generator: np.random.Generator,
) -> Weights:
    parts, chances = [], []
    for match, openness in zip(matches, pairings.openness, strict=True):
        if match.weight.any():
            parts.append(stacked(_positions_to_learn(match, generator)))
            between_equals = np.tile(np.array([0.0, openness], np.float32), (len(parts[-1].whole), 1))
            chances.append(np.mean([teacher_chances(each, parts[-1], between_equals)[:, -1] for each in teachers], 0))
    features, targets = stacked(parts), np.clip(np.concatenate(chances), 1e-5, 1 - 1e-5)
    del parts
    kinds = [pairs for match in matches if match.weight.any() for pairs in _ordered_pairs(match, generator)]
    worse, better, gains = zip(*kinds, strict=True)
    pairs = _Pairs(stacked(worse), stacked(better), np.concatenate(gains))

    start = random_network(np.log([targets.mean()]), generator)
    schedule = Schedule(max(round(effort * STEPS), 1), _RATE, _HEAD_RATE, _DECAY)
    batches = _batches(features, targets, pairs, generator)
    return train(_loss, start, batches.__next__, schedule, heads=["out"], description="Distilling")


def _drawn(match: MatchExamples, share: float, generator: np.random.Generator) -> tuple[Positions, Ints]:
    """Positions and the sides that attack in them, most of them where a goal is nearer."""
    odds = match.weight[:, None] * np.exp(match.positions.balls[:, :1] * (1, -1) / _TOWARDS_GOAL)
    drawn = generator.choice(odds.size, round(share * len(odds)) + 1, p=odds.ravel() / odds.sum())
    frames, sides = np.divmod(drawn, 2)
    return simplified(match.positions.take(frames), generator), sides


def _positions_to_learn(match: MatchExamples, generator: np.random.Generator) -> Iterator[Features]:
    yield position_features(*_drawn(match, _LOGGED, generator), match.server)
    positions, sides = _drawn(match, _IMAGINED, generator)
    yield position_features(imagined(positions, sides, generator), sides, match.server)


def _ordered_pairs(match: MatchExamples, generator: np.random.Generator) -> Iterator[_Pairs]:
    def features(positions: Positions) -> Features:
        return position_features(positions, sides, match.server)

    positions, sides = _drawn(match, _PAIRED, generator)
    positions = imagined(positions, sides, generator)
    before, no_gain = features(positions), np.zeros(len(sides))
    yield _where_sure(features(without_one(positions, sides, generator)), before, no_gain)
    yield _where_sure(before, features(without_one(positions, 1 - sides, generator)), no_gain)
    metres = generator.uniform(*_ADVANCE, len(sides))
    ball_x = np.where(sides == LEFT, 1, -1) * positions.balls[:, 0]
    far_out = (ball_x < _ADVANCES_UNTIL) & (positions.restarts == NOBODY)
    yield _where_sure(before, features(advanced(positions, sides, metres)), _LEAST_GAIN * metres, far_out)

    positions = with_goal_hanger(positions, sides, generator)
    before, no_offside = features(positions), position_features(positions, sides, match.server._replace(use_offside=0))
    freed_near_goal = (no_offside.whole - before.whole)[:, Whole.free_attackers_near_goal]
    yield _where_sure(before, no_offside, _ONSIDE_GAIN * freed_near_goal, freed_near_goal > 0.01)

    # In matches the dangerous men are the marked ones, so from those alone marking would seem to do nothing.
    positions, sides = _drawn(match, 4 * _PAIRED, generator)  # Few of them give a pair.
    metres = generator.uniform(*_DRIFT, len(sides))
    marked, freed, sure = marked_and_freed(imagined(positions, sides, generator), sides, metres, generator)
    yield _where_sure(features(marked), features(freed), _LEAST_GAIN * metres, sure)


def _where_sure(worse: Features, better: Features, least_gain: Floats, sure: Bools | bool = True) -> _Pairs:
    """A change that moves the offside line away from the goal may as well be the attack's loss, and is left out."""
    rows = sure & (better.whole[:, Whole.offside_line] > worse.whole[:, Whole.offside_line] - 0.01)
    return _Pairs(worse.take(rows), better.take(rows), least_gain[rows].astype(np.float32))


def _batches(
    features: Features, targets: Singles, pairs: _Pairs, generator: np.random.Generator
) -> Iterator[tuple[Features, Singles, Singles]]:
    while True:
        rows, paired = generator.choice(len(targets), _BATCH), generator.choice(len(pairs.least_gain), _PAIRS_IN_BATCH)
        parts = features.take(rows), pairs.worse.take(paired), pairs.better.take(paired)
        yield Features(*map(np.concatenate, zip(*parts, strict=True))), targets[rows], pairs.least_gain[paired]


def _loss(weights: Weights, batch: tuple[Features, Array, Array], xp: Namespace) -> Array:
    features, targets, least_gain = batch
    log_odds, worse, better = xp.split(network(weights, features, xp)[:, 0], [_BATCH, _BATCH + _PAIRS_IN_BATCH])
    log_loss = xp.mean(xp.logaddexp(0.0, log_odds) - targets * log_odds)
    squared_error = xp.mean((log_odds - xp.log(targets / (1 - targets))) ** 2)
    disorder = xp.mean(xp.maximum(worse + least_gain - better, 0.0))
    return log_loss + _LOG_ODDS_WEIGHT * squared_error + _ORDER_WEIGHT * disorder
