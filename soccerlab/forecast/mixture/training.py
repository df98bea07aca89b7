"""Training one network. The loss is the log-loss on a grid that is shifted at random for every example."""

from typing import NamedTuple

import numpy as np

from soccerlab.forecast.mixture.components import KNOTS, NUMBERS, box_loss
from soccerlab.forecast.mixture.examples import UNSHAKEN, Examples, Shaking, shaken
from soccerlab.forecast.mixture.features import Inputs, inputs_of
from soccerlab.forecast.mixture.network import (
    HEADS,
    SCENE_WIDTH,
    Activations,
    Weights,
    backward,
    forward,
    random_weights,
)
from soccerlab.forecast.mixture.view import X_SIGN
from soccerlab.world.numeric import Floats, Ints, Singles
from soccerlab.world.pitch import HALF_LENGTH, HALF_WIDTH

# Each example is asked at one horizon from each of these bands.
_BANDS = np.array([2, 7, 12, 19, 28, 39, 51])
_LINES = np.array([HALF_LENGTH, HALF_WIDTH])
_BEYOND = 1e3  # m
# A step of one knot's outputs moves its neighbours too: the answer changes smoothly with the horizon.
_SMOOTHING = (0.6 ** np.abs(np.subtract.outer(*2 * [np.arange(len(KNOTS))]))).astype(np.float32)


BATCH = 256
DROPOUT = 0.2
CELL = 5.0  # m, the side of the grid's squares


class Schedule(NamedTuple):
    steps: int
    rate: float  # of the hidden layers; the output layers' is a fifteenth of it
    decay: float  # of the weights, as a share of the rate
    shaking: Shaking = Shaking()


def fitting_schedule(frames: int) -> Schedule:
    return Schedule(steps=round(2600 * (frames / 1e5) ** 0.6) + 20, rate=0.03, decay=0.2)


def adapting_schedule(frames: int) -> Schedule:
    return Schedule(steps=round(50 * (frames / 5e3) ** 0.8) + 4, rate=0.005, decay=0.0)


def train(
    examples: Examples, schedule: Schedule, seed: np.random.SeedSequence, start: Weights | None = None
) -> Weights:
    """A network trained from `start`, which is left as it is, or from random weights."""
    generator = np.random.default_rng(seed)
    weights = random_weights(generator) if start is None else {name: layer.copy() for name, layer in start.items()}
    optimiser = _Optimiser(weights, schedule)
    for step in range(schedule.steps):
        warmth = min((step + 1) / min(50, schedule.steps / 4), 1.0 - step / schedule.steps)
        optimiser.step(_gradient(weights, examples, schedule.shaking, generator), warmth)
    return weights


def measured_loss(weights: Weights, examples: Examples) -> float:
    """The summed loss on unshaken examples, at the same horizons and squares for any weights."""
    generator, rows = np.random.default_rng(0), np.arange(0, len(examples.ball), 3)
    batches = (rows[first : first + BATCH] for first in range(0, len(rows), BATCH))
    return sum(_tried(weights, examples, batch, UNSHAKEN, generator)[0] * len(batch) for batch in batches)


def _gradient(weights: Weights, examples: Examples, shaking: Shaking, generator: np.random.Generator) -> Weights:
    rows = generator.integers(len(examples.ball), size=BATCH)
    kept = ((generator.random((BATCH, SCENE_WIDTH), np.float32) >= DROPOUT) / (1 - DROPOUT)).astype(np.float32)
    _, inputs, seen, slopes = _tried(weights, examples, rows, shaking, generator, kept)
    return backward(weights, inputs, seen, slopes, kept)


def _tried(
    weights: Weights,
    examples: Examples,
    rows: Ints,
    shaking: Shaking,
    generator: np.random.Generator,
    kept: Singles | None = None,
) -> tuple[float, Inputs, Activations, Singles]:
    """The mean loss on some examples, with what its gradient is worked out from."""
    horizons = generator.integers(_BANDS[:-1], _BANDS[1:], (len(rows), len(_BANDS) - 1))
    situations, targets = shaken(examples, rows, horizons, shaking, generator)
    inputs = inputs_of(situations)
    boxes = _boxes(targets * inputs.view[:, None, X_SIGN:], generator)
    counted = (horizons <= examples.known[rows, None]) / horizons.size
    seen = forward(weights, inputs, kept)
    slopes = np.zeros_like(seen.outputs)
    loss = box_loss(seen.outputs, inputs.routes, inputs.view, horizons.astype(float), boxes, counted, slopes)
    return loss, inputs, seen, slopes


def _boxes(targets: Floats, generator: np.random.Generator) -> Floats:
    """(..., axis, low and high): the square that holds each target. Like a zone, one at a line is open beyond it."""
    low = np.clip(targets, -_LINES, _LINES) - CELL * generator.random(targets.shape)
    high = low + CELL
    return np.stack([np.where(low < -_LINES, -_BEYOND, low), np.where(high > _LINES, _BEYOND, high)], axis=-1)


class _Optimiser:
    """Orthogonalised momentum (Muon) for the hidden layers, and Adam for the output layers."""

    def __init__(self, weights: Weights, schedule: Schedule) -> None:
        self.weights, self.schedule, self.steps = weights, schedule, 0
        self.momentum = {name: np.zeros_like(layer) for name, layer in weights.items()}
        self.power = {name: np.zeros_like(weights[name]) for name in HEADS}

    def step(self, gradient: Weights, warmth: float) -> None:
        self.steps += 1
        for name, layer in self.weights.items():
            slope, momentum = gradient[name], self.momentum[name]
            if name in HEADS:
                slope = _smoothed(slope)
            momentum += 0.1 * (slope - momentum)
            if name in HEADS:
                self.power[name] += 0.01 * (slope * slope - self.power[name])
                size = np.sqrt(self.power[name] / (1.0 - 0.99**self.steps)) + 1e-8
                change = self.schedule.rate / 15 * _smoothed(momentum / size)
            else:
                change = self.schedule.rate * _orthogonalised(0.9 * momentum + 0.1 * slope)
            layer[:-1] *= 1.0 - warmth * self.schedule.rate * self.schedule.decay
            layer -= warmth * change


def _smoothed(head: Singles) -> Singles:
    return (_SMOOTHING @ head.reshape(-1, len(KNOTS), 2 * NUMBERS)).reshape(head.shape)


def _orthogonalised(matrix: Singles) -> Singles:
    """The matrix with its singular values brought near 1, by Keller Jordan's Newton-Schulz iteration."""
    tall = matrix.shape[0] > matrix.shape[1]
    wide = (matrix.T if tall else matrix) / (np.linalg.norm(matrix) + np.float32(1e-12))
    for _ in range(4):
        gram = wide @ wide.T
        wide = 3.4445 * wide + (2.0315 * gram @ gram - 4.775 * gram) @ wide
    return wide.T if tall else wide
