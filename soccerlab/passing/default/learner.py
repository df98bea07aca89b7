"""Gradient descent for a small network, in NumPy."""

import math
from collections.abc import Iterator, Sequence
from itertools import pairwise

import numpy as np
from tqdm.auto import tqdm

from soccerlab.passing.default.network import Layers, activations
from soccerlab.world.numeric import Ints, Singles


def batches(count: int, size: int, epochs: int, generator: np.random.Generator) -> Iterator[Ints]:
    for _ in tqdm(range(epochs), desc="Learning", leave=False):
        yield from np.array_split(generator.permutation(count), math.ceil(count / size))


class Learner:
    """Adam with weight decay and a falling rate, on standardised features."""

    RATE = 0.01

    def __init__(
        self, features: Singles, hidden: Sequence[int], steps: int, decay: float, generator: np.random.Generator
    ) -> None:
        self.mean = features.mean(axis=0, dtype=float).astype(np.float32)
        self.scale = np.maximum(features.std(axis=0, dtype=float), 0.2).astype(np.float32)
        sizes = [features.shape[1], *hidden, 1]
        self.layers = [
            (generator.normal(0.0, inputs**-0.5, (inputs, outputs)).astype(np.float32), np.zeros(outputs, np.float32))
            for inputs, outputs in pairwise(sizes)
        ]
        self.layers[-1][1][:] = -2.0
        self.moments = [[np.zeros((2, *part.shape), np.float32) for part in layer] for layer in self.layers]
        self.steps, self.done, self.decay = steps, 0, decay

    def forward(self, features: Singles) -> list[Singles]:
        return activations(self.layers, (features - self.mean) / self.scale)

    def step(self, values: list[Singles], slope: Singles) -> None:
        self.done += 1
        rate = self.RATE * min(self.done / 50.0, 1.0 - self.done / (self.steps + 1.0))
        slope = slope[:, None]
        for depth in reversed(range(len(self.layers))):
            weights, _ = self.layers[depth]
            gradients = values[depth].T @ slope, np.ones(len(slope), np.float32) @ slope
            if depth:
                slope = (slope @ weights.T) * (values[depth] > 0.0)
            weights *= 1.0 - rate * self.decay
            for part, gradient, (mean, square) in zip(self.layers[depth], gradients, self.moments[depth], strict=True):
                mean += 0.1 * (gradient + 1e-12 - mean)  # The tiny term keeps dead units clear of slow denormals.
                square += 0.01 * (gradient * gradient + 1e-16 - square)
                part -= rate * mean / np.sqrt(square / (1.0 - 0.99**self.done) + 1e-12)

    def result(self) -> Layers:
        """The layers, with the standardisation folded into the first."""
        (weights, biases), *others = self.layers
        return [(weights / self.scale[:, None], biases - (self.mean / self.scale) @ weights), *others]
