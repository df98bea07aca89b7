"""The one trainer of networks. JAX differentiates them and optax steps; nothing else in the package imports either.

A network is a plain function of its weights, written once against an array namespace `xp`. It predicts with
`xp=numpy`, and `train` calls the same function with `jax.numpy`:

    def network(weights, inputs, xp=np):
        return dense(weights["out"], xp.maximum(dense(weights["hidden"], inputs), 0.0))

    def loss(weights, batch, xp):
        inputs, targets = batch
        return xp.mean((network(weights, inputs, xp) - targets) ** 2)

    start = random_weights({"hidden": (3, 32), "out": (32, 1)}, generator, heads=["out"])
    weights = train(loss, start, lambda: next_batch(generator), Schedule(steps=500), heads=["out"])

Training runs in the calling process and starts no worker, whatever joblib's settings. It draws no random numbers
of its own, so on one machine the same start and the same batches give the same weights.
"""

from collections.abc import Callable, Collection, Mapping
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np

from soccerlab.extras import require_extra
from soccerlab.progress import with_progress
from soccerlab.world.numeric import Singles

Weights = dict[str, Singles]
Array = Any  # of NumPy or of JAX
Namespace = Any  # numpy or jax.numpy
Loss = Callable[[Any, Any, Namespace], Array]  # (weights, batch, xp) -> a number

_WARM_UP = 50  # steps
_HEAD_SCALE = 0.05  # a new network's outputs start near zero


class WeakModelWarning(UserWarning):
    """A fitted model is likely to be worse than the one that ships."""


def require_counts(**counts: int | None) -> None:
    """A ValueError for an option that is neither None nor a whole number from 1."""
    for name, value in counts.items():
        if value is not None and (not isinstance(value, int | np.integer) or value < 1):
            raise ValueError(f"{name} must be a whole number from 1, not {value!r}")


class Schedule(NamedTuple):
    """How long and how fast to learn. Both rates rise for a few steps, then fall in a straight line to zero."""

    steps: int
    rate: float = 0.02  # of the hidden layers, which follow orthogonalised momentum (Muon)
    head_rate: float = 0.002  # of the output layers and of any array that is no matrix, which follow Adam
    decay: float = 0.1  # of the weights at each step, as a share of their rate


def dense(layer: Array, values: Array) -> Array:
    """`values` (..., inputs) through a layer (inputs + 1, outputs), whose last row is its bias."""
    # As one matrix, or NumPy would multiply a stack of them one by one.
    result = values.reshape(-1, values.shape[-1]) @ layer[:-1]
    result += layer[-1]
    return result.reshape(*values.shape[:-1], layer.shape[1])


def sigmoid(log_odds: Array) -> Array:
    return 0.5 + 0.5 * np.tanh(0.5 * log_odds)


def random_weights(
    layers: Mapping[str, tuple[int, int]], generator: np.random.Generator, heads: Collection[str] = ()
) -> Weights:
    """A start for `dense` layers of these (inputs, outputs). `heads` names the output layers."""
    weights = {}
    for name, (inputs, outputs) in layers.items():
        layer = generator.normal(
            0.0, (_HEAD_SCALE if name in heads else 1.0) / max(inputs, 1) ** 0.5, (inputs + 1, outputs)
        )
        layer[-1] = 0.0
        weights[name] = layer.astype(np.float32)
    return weights


def train(
    loss: Loss,
    start: Weights,
    next_batch: Callable[[], Any],
    schedule: Schedule,
    *,
    heads: Collection[str] = (),
    description: str = "Training",
) -> Weights:
    """The weights that lower `loss(weights, next_batch(), xp)`, from `start`, which is left as it is.

    A batch is any nest of tuples and dicts of arrays, with the same shapes every time; it is computed on in
    single precision. `loss` is compiled once for each process, so pass the same function to train several networks.
    """
    by_adam = frozenset(name for name, array in start.items() if name in heads or array.ndim != 2)
    first_state, step = _compiled(loss, by_adam)
    weights, state = start, first_state(start)
    for done in with_progress(range(schedule.steps), description, "step"):
        warmth = min((done + 1) / min(_WARM_UP, schedule.steps / 4), 1.0 - done / schedule.steps)
        rates = np.float32(warmth * schedule.rate), np.float32(warmth * schedule.head_rate)
        weights, state = step(weights, state, next_batch(), *rates, np.float32(schedule.decay))
    trained = {name: np.array(weights[name]) for name in start}
    if not all(np.isfinite(array).all() for array in trained.values()):
        raise ValueError("training gave weights that are not finite: the examples hold a NaN, or the rate is too high")
    return trained


@lru_cache(maxsize=8)
def _compiled(loss: Loss, by_adam: frozenset[str]) -> tuple[Callable[..., Any], Callable[..., Any]]:
    """The functions that give the optimiser's first state, and that take one step."""
    require_extra("train")
    import jax
    import optax

    optimiser = optax.multi_transform(
        {"adam": optax.adam(1.0, b2=0.99), "muon": optax.contrib.muon(1.0, ns_steps=4, beta=0.9)},
        lambda weights: {name: "adam" if name in by_adam else "muon" for name in weights},
    )

    def step(weights: Any, state: Any, batch: Any, rate: Array, head_rate: Array, decay: Array) -> tuple[Any, Any]:
        directions, state = optimiser.update(jax.grad(loss)(weights, batch, jax.numpy), state, weights)
        return {
            name: array + (head_rate if name in by_adam else rate) * (directions[name] - decay * array)
            for name, array in weights.items()
        }, state

    return jax.jit(optimiser.init), jax.jit(step)
