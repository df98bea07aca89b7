"""Fitting and adapting a model's networks, one after the other."""

from collections.abc import Sequence

import numpy as np

from soccerlab.forecast.mixture.examples import CAUTIOUS, Examples, Shaking
from soccerlab.forecast.mixture.training import measured_losses, trained
from soccerlab.learning import Schedule, Weights

FOLDS = 4
STRETCH = 150  # examples in a row that are held out together, since neighbouring frames share their future
SHARES = (0.1, 0.25, 0.5, 0.75, 1.0)  # of the way from the old weights to the new


def fitted(count: int, examples: Examples, schedule: Schedule, seed: int) -> tuple[Weights, ...]:
    return tuple(_as_stored(trained(examples, schedule, *plan)) for plan in _plans(count, seed))


def adapted(networks: Sequence[Weights], examples: Examples, schedule: Schedule, seed: int) -> tuple[Weights, ...]:
    """Each network trains on all but a quarter of the play; those quarters then decide how much of it to keep.

    A match or two of teams that the networks know already would make them worse, were it all kept.
    """
    folds = np.arange(len(examples.ball)) // STRETCH % FOLDS
    ends, losses = [], np.zeros(len(SHARES))
    for index, (start, plan) in enumerate(zip(networks, _plans(len(networks), seed), strict=True)):
        held_out = folds == (index + 1) % FOLDS
        ends.append(start if held_out.all() else trained(examples.take(~held_out), schedule, *plan, start))
        losses += measured_losses([_between(start, ends[-1], share) for share in SHARES], examples.take(held_out))
    share = SHARES[int(losses.argmin())]
    return tuple(_as_stored(_between(start, end, share)) for start, end in zip(networks, ends, strict=True))


def _between(start: Weights, end: Weights, share: float) -> Weights:
    return {name: layer + share * (end[name] - layer) for name, layer in start.items()}


def _plans(count: int, seed: int) -> list[tuple[Shaking, np.random.SeedSequence]]:
    shakings = [Shaking()] * count
    if count > 1:
        shakings[-1] = CAUTIOUS
    return list(zip(shakings, np.random.SeedSequence(seed).spawn(count), strict=True))


def _as_stored(weights: Weights) -> Weights:
    """Rounded as a file holds them, so that a saved model answers as it did before."""
    return {name: layer.astype(np.float16).astype(np.float32) for name, layer in weights.items()}
