"""The trainer of networks."""

import numpy as np
import pytest

from soccerlab.learning import Schedule, dense, random_weights, train


def network(weights, inputs, xp=np):
    return dense(weights["out"], xp.maximum(dense(weights["hidden"], inputs), 0.0))[..., 0] + weights["shift"]


def loss(weights, batch, xp):
    inputs, targets = batch
    return xp.mean((network(weights, inputs, xp) - targets) ** 2)


def fitted(seed, truth):
    generator = np.random.default_rng(seed)
    start = random_weights({"hidden": (2, 32), "out": (32, 1)}, generator, ["out"]) | {"shift": np.zeros(1, "f4")}
    before = {name: array.copy() for name, array in start.items()}

    def next_batch():
        inputs = generator.normal(size=(64, 2))
        return inputs, truth(inputs)

    weights = train(loss, start, next_batch, Schedule(400, head_rate=0.01, decay=0.0), heads=["out"])
    np.testing.assert_equal(start, before)
    return weights


def gap(inputs):
    return np.abs(inputs[:, 0] - inputs[:, 1])


def test_numpy_predicts_what_was_learned():
    inputs = np.random.default_rng(9).normal(size=(500, 2))
    answers = network(fitted(0, gap), inputs)
    assert type(answers) is np.ndarray and np.abs(answers - gap(inputs)).mean() < 0.05


def test_the_seed_decides_the_weights():
    np.testing.assert_equal(fitted(1, gap), fitted(1, gap))
    assert not np.array_equal(fitted(1, gap)["hidden"], fitted(2, gap)["hidden"])


def test_a_nan_among_the_examples_is_an_error():
    with pytest.raises(ValueError, match="not finite"):
        fitted(0, lambda inputs: gap(inputs) * np.nan)
