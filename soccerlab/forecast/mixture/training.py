"""Fitting and adapting networks. The loss is the log-loss on a grid that is shifted and sized at random.

Beside the ball, the network learns where each player runs and how soon he touches the ball. That teaches it
more from each frame; the layer that answers those questions is dropped afterwards.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from soccerlab.forecast.mixture.bootstrapping import bootstrapped, imagined_futures
from soccerlab.forecast.mixture.components import KNOTS, NUMBERS, Courses, components_of, courses_of, mass_below
from soccerlab.forecast.mixture.examples import (
    NO_AUGMENTATION,
    RUN_HORIZONS,
    STRONG_AUGMENTATION,
    Augmentation,
    Examples,
    augmented,
)
from soccerlab.forecast.mixture.features import inputs_in
from soccerlab.forecast.mixture.network import HEADS, encoded, layer_sizes, outputs_of
from soccerlab.forecast.mixture.routes import DESCRIBED
from soccerlab.forecast.mixture.situations import Vectors
from soccerlab.forecast.mixture.view import View, holders_view, mirrored
from soccerlab.learning import Array, Namespace, Schedule, Weights, dense, random_weights, train
from soccerlab.world.numeric import Floats, Ints, Singles
from soccerlab.world.pitch import HALF_LENGTH, HALF_WIDTH

BATCH = 256
CELLS = (2.5, 10.0)  # m, the least and the greatest side of the grid's squares
FOLDS = 4
STRETCH = 150  # examples in a row that are held out together, since neighbouring frames share their future
SHARES = (0.1, 0.25, 0.5, 0.75, 1.0)  # of the way from the old weights to the new

_BANDS = np.array([1, 7, 12, 19, 28, 39, 51])  # Each example is asked at one horizon from each of these bands.
_TOUCH_HORIZONS = np.array([5, 12, 25, 50])  # frames
_RUN_UNITS = np.array([2.5, 5.0], np.float32)  # m
_LINES = np.array([HALF_LENGTH, HALF_WIDTH])[:, None, None]
_BEYOND = 1e3  # m
_FLOOR = 1e-4  # added to a chance, so that no single frame can dominate a step
_SIDE_HEAD = "side_out"
# What is trained is the output layers before this smoothing: a step at one knot then moves its neighbours too.
_SMOOTHING = (0.6 ** np.abs(np.subtract.outer(*2 * [np.arange(len(KNOTS))]))).astype(np.float32)


class Batch(NamedTuple):
    players: Singles
    scene: Singles
    dropout: Singles  # the mask
    courses: Courses
    boxes: Singles  # (low and high, x and y, n, k, 1): where the ball was at each horizon
    counted: Singles  # (n, k)
    runs: Singles  # (DESCRIBED, n, 4)
    runs_counted: Singles
    touches: Singles  # (DESCRIBED, n, 4)
    touches_counted: Singles


def fitting_schedule(frames: int) -> Schedule:
    return Schedule(steps=round(3400 * (frames / 1e5) ** 0.6) + 20, rate=0.02, head_rate=0.002, decay=0.25)


def adapting_schedule(frames: int) -> Schedule:
    return Schedule(steps=round(50 * (frames / 5e3) ** 0.8) + 4, rate=0.005, head_rate=0.0003, decay=0.0)


def fitted(
    count: int, examples: Examples, shares: Floats, schedule: Schedule, seed: int, bootstrap_steps: int | None = None
) -> tuple[Weights, ...]:
    """Each example is drawn in proportion to its share. The `bootstrap_steps` follow the schedule's."""
    networks = []
    for augmentation, own_seed in _plans(count, seed):
        network = _trained(examples, schedule, augmentation, own_seed, shares=shares)
        if bootstrap_steps:
            further, (drawing, learning) = schedule._replace(steps=int(bootstrap_steps)), own_seed.spawn(2)
            imagined = imagined_futures(network, examples, np.random.default_rng(drawing))
            network = _trained(examples, further, augmentation.lightened(), learning, network, shares, imagined)
        networks.append(_as_stored(network))
    return tuple(networks)


def adapted(networks: Sequence[Weights], examples: Examples, schedule: Schedule, seed: int) -> tuple[Weights, ...]:
    """Each network trains on all but a quarter of the play; those quarters then decide how much of it to keep.

    A match or two of teams that the networks know already would make them worse, were it all kept.
    """
    folds = np.arange(len(examples.ball)) // STRETCH % FOLDS
    ends, losses = [], np.zeros(len(SHARES))
    for index, (start, plan) in enumerate(zip(networks, _plans(len(networks), seed), strict=True)):
        held_out = folds == (index + 1) % FOLDS
        ends.append(start if held_out.all() else _trained(examples.take(~held_out), schedule, *plan, start))
        losses += _measured_losses([_between(start, ends[-1], share) for share in SHARES], examples.take(held_out))
    share = SHARES[int(losses.argmin())]
    return tuple(_as_stored(_between(start, end, share)) for start, end in zip(networks, ends, strict=True))


def _between(start: Weights, end: Weights, share: float) -> Weights:
    return {name: layer + share * (end[name] - layer) for name, layer in start.items()}


def _plans(count: int, seed: int) -> list[tuple[Augmentation, np.random.SeedSequence]]:
    augmentations = [Augmentation()] * count
    if count > 1:
        augmentations[-1] = STRONG_AUGMENTATION
    return list(zip(augmentations, np.random.SeedSequence(seed).spawn(count), strict=True))


def _as_stored(weights: Weights) -> Weights:
    """Rounded as a file holds them, so that a saved model answers as it did before."""
    return {name: layer.astype(np.float16).astype(np.float32) for name, layer in weights.items()}


def _trained(
    examples: Examples,
    schedule: Schedule,
    augmentation: Augmentation,
    seed: np.random.SeedSequence,
    start: Weights | None = None,
    shares: Floats | None = None,
    imagined: Vectors | None = None,
) -> Weights:
    """A network trained from `start`, which is left as it is, or from random weights.

    With `imagined` futures, its targets are bootstrapped.
    """
    generator = np.random.default_rng(seed)
    weights = (
        random_weights(layer_sizes(), generator, HEADS)
        if start is None
        else _smoothed(start, np.linalg.inv(_SMOOTHING))
    )
    sizes = {_SIDE_HEAD: (len(weights["player_out"]) - 1, 2 * len(RUN_HORIZONS) + len(_TOUCH_HORIZONS))}
    weights |= random_weights(sizes, generator, [_SIDE_HEAD])
    ends = np.cumsum(np.ones(len(examples.ball)) if shares is None else shares)

    def next_batch() -> Batch:
        rows = ends[:-1].searchsorted(generator.uniform(0.0, ends[-1], BATCH))
        if imagined is None:
            batch = _batch(examples, rows, augmentation, generator)
        else:
            batch = _batch(bootstrapped(examples, imagined, rows, generator), np.arange(BATCH), augmentation, generator)
        mask = generator.random((BATCH, weights["pool"].shape[1]), np.float32) >= augmentation.dropout
        return batch._replace(dropout=(mask / (1.0 - augmentation.dropout)).astype(np.float32))

    result = train(_loss, weights, next_batch, schedule, heads=[*HEADS, _SIDE_HEAD], description="Training a network")
    del result[_SIDE_HEAD]
    return _smoothed(result, _SMOOTHING)


def _measured_losses(networks: list[Weights], examples: Examples) -> np.ndarray:
    """Each network's summed loss on the ball in unchanged examples, all at the same horizons and squares."""
    generator, rows, losses = np.random.default_rng(0), np.arange(0, len(examples.ball), 3), np.zeros(len(networks))
    for first in range(0, len(rows), BATCH):
        batch = _batch(examples, rows[first : first + BATCH], NO_AUGMENTATION, generator)
        for index, weights in enumerate(networks):
            losses[index] += _ball_loss(outputs_of(weights, *encoded(weights, batch.players, batch.scene)), batch, np)
    return losses


def _loss(weights: Weights, batch: Batch, xp: Namespace) -> Array:
    players, context = encoded(weights, batch.players, batch.scene, xp, batch.dropout)
    ball = _ball_loss(outputs_of(_smoothed(weights, _SMOOTHING), players, context, xp), batch, xp) / batch.counted.size
    runs, touches = xp.split(dense(weights[_SIDE_HEAD], players), [batch.runs.shape[-1]], axis=-1)
    run_loss = xp.mean(batch.runs_counted * xp.sqrt((runs - batch.runs) ** 2 + 0.1))
    touches -= 2.0  # Most players do not touch the ball.
    touch_loss = xp.mean(batch.touches_counted * (xp.logaddexp(touches, 0.0) - batch.touches * touches))
    return ball + run_loss + touch_loss


def _ball_loss(outputs: Array, batch: Batch, xp: Namespace) -> Array:
    components = components_of(outputs, batch.courses, xp)
    low, high = mass_below(batch.boxes, components.centre, components.scale)
    in_x, in_y = high - low
    return -xp.sum(batch.counted * xp.log(xp.sum(components.weight * in_x * in_y, axis=-1) + _FLOOR))


def _batch(examples: Examples, rows: Ints, augmentation: Augmentation, generator: np.random.Generator) -> Batch:
    drawn, cases = augmented(examples, rows, augmentation, generator), np.arange(len(rows))
    horizons = generator.integers(_BANDS[:-1], _BANDS[1:], (len(rows), len(_BANDS) - 1))
    view = holders_view(drawn.situations)
    inputs = inputs_in(view, drawn.facts)
    targets = mirrored(drawn.future[cases, horizons.T], view.ball.x_sign, view.ball.y_sign).T
    return Batch(
        inputs.players,
        inputs.scene,
        np.ones(1, np.float32),
        courses_of(inputs.routes, inputs.view, horizons.astype(np.float32)),
        _boxes(targets, generator),
        (horizons <= drawn.known[:, None]).astype(np.float32),
        *_side_questions(drawn, view, inputs.players[..., :1]),
    )


def _side_questions(drawn: Examples, view: View, present: Singles) -> tuple[Singles, Singles, Singles, Singles]:
    at, known = (np.arange(len(drawn.known)), view.order[:DESCRIBED]), drawn.known[:, None]
    runs = mirrored(drawn.runs[at].swapaxes(1, 2), view.ball.x_sign, view.ball.y_sign).swapaxes(1, 2) / _RUN_UNITS
    touches = drawn.next_touch[at][..., None] <= _TOUCH_HORIZONS
    return (
        np.concatenate([runs.real, runs.imag], axis=-1),
        present * (np.tile(RUN_HORIZONS, 2) <= known),
        touches.astype(np.float32),
        present * (known >= _TOUCH_HORIZONS),
    )


def _boxes(targets: Vectors, generator: np.random.Generator) -> Singles:
    """The square that holds each target. Like a zone, one at a line is open beyond it."""
    side = generator.uniform(*CELLS, targets.shape)
    low = np.array([targets.real, targets.imag]).clip(-_LINES, _LINES) - side * generator.random((2, *targets.shape))
    edges = [np.where(low < -_LINES, -_BEYOND, low), np.where(low + side > _LINES, _BEYOND, low + side)]
    return np.array(edges, np.float32)[..., None]


def _smoothed(weights: Weights, smoothing: Singles) -> Weights:
    heads = {name: smoothing @ weights[name].reshape(-1, len(KNOTS), 2 * NUMBERS) for name in HEADS}
    return weights | {name: head.reshape(weights[name].shape) for name, head in heads.items()}
