"""A teacher network: it is told how the teams compare, and learns the chance of a goal from the matches' outcomes.

Goals are rare, so a frame learns mostly from the value of later frames: temporal differences with a fixed horizon.
The chance of a goal within h frames is 1 if one falls in the next step, and else the chance within h - 1 steps then.
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from soccerlab.learning import Array, Namespace, Schedule, Weights, sigmoid, train
from soccerlab.value.augmentation import simplified
from soccerlab.value.examples import STEP, MatchExamples, Pairings
from soccerlab.value.layers import Features, in_batches, network, random_network, stacked
from soccerlab.value.network import position_features
from soccerlab.value.referee import HORIZON
from soccerlab.world.numeric import Bools, Floats, Ints, Singles

HORIZONS = np.arange(STEP, HORIZON + 1, STEP)
_SHOT_HORIZONS = np.array([4, 10, 20, 40, 80])  # Shots are more common than goals, so it learns to foresee those too.
_OUTPUT_WEIGHTS = np.r_[np.ones(len(HORIZONS)), np.full(len(_SHOT_HORIZONS), 2.0)].astype(np.float32)
# In each round: the weight of what really followed against the network's own next value, and the steps of training.
ROUNDS = ((1.0, 60), (0.8, 120), (0.7, 150), (0.7, 150), (0.7, 320))
_BATCH, _RATE, _HEAD_RATE, _DECAY = 512, 0.01, 0.004, 0.15
_NOISE = 0.2  # on the inputs of the whole position
_FIRST_OFFSETS = (1.0, 1.5)  # log-odds for each unit of lead and of openness


class Rows(NamedTuple):
    """A row for each of some frames and each side. The row of the same side's next step follows directly."""

    told: Singles  # (rows, 2): the lead and the openness
    weight: Floats
    goes_on: Bools
    to_goal: Floats
    to_shot: Floats


def rows_of(match: MatchExamples, first_frame: int, lead: Singles, openness: float) -> Rows:
    frames, sides = match.spaced(first_frame)
    told = np.column_stack([lead[sides], np.full(len(sides), openness)]).astype(np.float32)
    outcomes = match.to_goal[frames, sides], match.to_shot[frames, sides]
    return Rows(told, match.weight[frames], match.goes_on[frames], *outcomes)


def fit_teacher(
    matches: Sequence[MatchExamples], pairings: Pairings, number: int, effort: float, generator: np.random.Generator
) -> Weights:
    """Teachers of different numbers learn from different frames. `effort` is a factor on the steps of training."""
    first_frame = number % STEP
    parts = [rows_of(match, first_frame, *pairing) for match, *pairing in zip(matches, *pairings, strict=True)]
    rows = Rows(*map(np.concatenate, zip(*parts, strict=True)))
    features = stacked(_simplified_features(match, first_frame, generator) for match in matches)

    outcomes = rows.to_goal[:, None] <= HORIZONS, rows.to_shot[:, None] <= _SHOT_HORIZONS
    rates = (np.concatenate([each.sum(axis=0) for each in outcomes]) + 1) / (len(rows.weight) + 2)
    weights = random_network(np.log(rates), generator, more_inputs=len(_FIRST_OFFSETS))
    weights["offsets"] = np.outer(_FIRST_OFFSETS, np.ones(len(rates))).astype(np.float32)
    values = np.zeros((len(rows.weight), len(HORIZONS)), np.float32)
    for done, (trust, usual_steps) in enumerate(ROUNDS):
        if done:
            values = teacher_chances(weights, features, rows.told)
        targets = np.column_stack([lambda_returns(rows, values, trust), outcomes[1]])
        # Most frames are far from any goal and teach little. Choosing by the position alone biases nothing.
        odds, steps = rows.weight * np.sqrt(values[:, -1] + 0.003), max(round(effort * usual_steps), 1)
        drawn = generator.choice(len(odds), (steps, _BATCH), p=odds / odds.sum())
        batches = _batches(features, rows.told, targets, drawn, generator)
        schedule = Schedule(steps, _RATE, _HEAD_RATE, _DECAY)
        description = f"Teacher {number + 1}, round {done + 1} of {len(ROUNDS)}"
        weights = train(_loss, weights, batches.__next__, schedule, heads=["out", "offsets"], description=description)
    return weights


def teacher_chances(weights: Weights, features: Features, told: Singles) -> Singles:
    """(rows, horizons)."""
    log_odds = [_log_odds(weights, part, told[rows])[:, : len(HORIZONS)] for rows, part in in_batches(features)]
    return sigmoid(np.concatenate(log_odds))


def lambda_returns(rows: Rows, values: Singles, trust: float) -> Singles:
    """(rows, horizons): what the `values` should be, with `trust` as λ."""
    counts, scores = rows.weight > 0, rows.to_goal <= STEP
    targets, shorter = [], np.zeros(len(values), np.float32)
    for own in values.T:
        targets.append(np.where(scores, np.float32(1.0), np.roll(shorter, -1) * rows.goes_on) * counts)
        shorter = ((1 - trust) * own + trust * targets[-1]) * counts
    return np.stack(targets).T


def _simplified_features(match: MatchExamples, first_frame: int, generator: np.random.Generator) -> Features:
    frames, sides = match.spaced(first_frame)
    return position_features(simplified(match.positions.take(frames), generator), sides, match.server)


def _batches(
    features: Features, told: Singles, targets: Singles, drawn: Ints, generator: np.random.Generator
) -> Iterator[tuple[Features, Singles, Singles]]:
    for rows in drawn:
        batch = features.take(rows)
        noise = _NOISE * generator.standard_normal(batch.whole.shape, np.float32)
        yield batch._replace(whole=batch.whole + noise), told[rows], targets[rows]


def _log_odds(weights: Weights, features: Features, told: Array, xp: Namespace = np) -> Array:
    whole = xp.concatenate([told, features.whole], axis=1)
    return network(weights, features._replace(whole=whole), xp) + told @ weights["offsets"]


def _loss(weights: Weights, batch: tuple[Features, Array, Array], xp: Namespace) -> Array:
    features, told, targets = batch
    log_odds = _log_odds(weights, features, told, xp)
    return xp.mean(_OUTPUT_WEIGHTS * (xp.logaddexp(0.0, log_odds) - targets * log_odds))
