"""Fitting and adapting a model's networks, each on a core of its own."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from joblib import Parallel, cpu_count, delayed
from tqdm.auto import tqdm

from soccerlab.forecast.mixture.examples import CAUTIOUS, Examples
from soccerlab.forecast.mixture.network import Weights
from soccerlab.forecast.mixture.training import Schedule, measured_loss, train
from soccerlab.world.numeric import Bools

FOLDS = 4
STRETCH = 150  # examples in a row that are held out together, since neighbouring frames share their future
SHARES = (0.1, 0.25, 0.5, 0.75, 1.0)  # of the way from the old weights to the new


def fitted(count: int, examples: Examples, schedule: Schedule, seed: int) -> tuple[Weights, ...]:
    jobs = [(examples, *own) for own in _plans(count, schedule, seed)]
    return tuple(map(_as_stored, _in_parallel(train, jobs)))


def adapted(networks: Sequence[Weights], examples: Examples, schedule: Schedule, seed: int) -> tuple[Weights, ...]:
    """Each network trains on all but a quarter of the play; those quarters then decide how much of it to keep.

    A match or two of teams that the networks know already would make them worse, were it all kept.
    """
    folds = np.arange(len(examples.ball)) // STRETCH % FOLDS
    jobs = [
        (examples, *own, start, folds == (index + 1) % FOLDS)
        for index, (own, start) in enumerate(zip(_plans(len(networks), schedule, seed), networks, strict=True))
    ]
    ends, losses = zip(*_in_parallel(_trained_and_checked, jobs), strict=True)
    share = SHARES[int(np.sum(losses, axis=0).argmin())]
    return tuple(_as_stored(_between(start, end, share)) for start, end in zip(networks, ends, strict=True))


def _trained_and_checked(
    examples: Examples, schedule: Schedule, seed: np.random.SeedSequence, start: Weights, held_out: Bools
) -> tuple[Weights, list[float]]:
    end = start if held_out.all() else train(examples.take(~held_out), schedule, seed, start)
    checks = examples.take(held_out)
    return end, [measured_loss(_between(start, end, share), checks) for share in SHARES]


def _between(start: Weights, end: Weights, share: float) -> Weights:
    return {name: layer + share * (end[name] - layer) for name, layer in start.items()}


def _plans(count: int, schedule: Schedule, seed: int) -> list[tuple[Schedule, np.random.SeedSequence]]:
    schedules = [schedule] * count
    if count > 1:
        schedules[-1] = schedule._replace(shaking=CAUTIOUS)
    return list(zip(schedules, np.random.SeedSequence(seed).spawn(count), strict=True))


def _in_parallel(function: Callable[..., Any], jobs: Sequence[tuple]) -> list:
    done = Parallel(n_jobs=min(len(jobs), cpu_count()), return_as="generator")(delayed(function)(*job) for job in jobs)
    return list(tqdm(done, desc="Training networks", total=len(jobs), delay=2, leave=False))


def _as_stored(weights: Weights) -> Weights:
    """Rounded as a file holds them, so that a saved model answers as it did before."""
    return {name: layer.astype(np.float16).astype(np.float32) for name, layer in weights.items()}
