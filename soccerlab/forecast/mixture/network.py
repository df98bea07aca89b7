"""The network, and its gradient. Every player passes through the same layers, so shirt numbers play no part."""

from typing import NamedTuple

import numpy as np

from soccerlab.forecast.mixture.components import OUTPUTS
from soccerlab.forecast.mixture.features import PLAYER_FEATURES, SCENE_FEATURES, Inputs
from soccerlab.forecast.mixture.routes import DESCRIBED, FREE_SLOTS, SLOTS
from soccerlab.world.numeric import Singles
from soccerlab.world.pitch import TEAM_SIZE

PLAYER_WIDTH, SCENE_WIDTH = 64, 128
Weights = dict[str, Singles]

# Each layer is (inputs + 1, outputs): the last row is its bias.
LAYERS = {
    "player_in": (PLAYER_FEATURES, PLAYER_WIDTH),
    "scene_in": (SCENE_FEATURES, PLAYER_WIDTH),
    "player_mid": (PLAYER_WIDTH, PLAYER_WIDTH),
    "pool": (3 * PLAYER_WIDTH + SCENE_FEATURES, SCENE_WIDTH),
    "scene_mid": (SCENE_WIDTH, SCENE_WIDTH),
    "scene_back": (SCENE_WIDTH, PLAYER_WIDTH),
    "player_late": (PLAYER_WIDTH, PLAYER_WIDTH),
    "player_out": (PLAYER_WIDTH, OUTPUTS),
    "scene_out": (SCENE_WIDTH, FREE_SLOTS * OUTPUTS),
}
HEADS = ("player_out", "scene_out")


class Activations(NamedTuple):
    early: Singles  # (DESCRIBED, n, PLAYER_WIDTH)
    middle: Singles
    pooled: Singles  # (n, ...)
    summary: Singles
    refinement: Singles
    context: Singles
    late: Singles
    outputs: Singles  # (SLOTS, n, OUTPUTS)


def random_weights(generator: np.random.Generator) -> Weights:
    weights = {}
    for name, (inputs, outputs) in LAYERS.items():
        layer = generator.normal(0.0, (0.05 if name in HEADS else 1.0) / inputs**0.5, (inputs + 1, outputs))
        layer[-1] = 0.0
        weights[name] = layer.astype(np.float32)
    return weights


def _through(layer: Singles, values: Singles) -> Singles:
    result = values.reshape(-1, values.shape[-1]) @ layer[:-1]
    result += layer[-1]
    return result.reshape(*values.shape[:-1], -1)


def _rectified(values: Singles, addend: Singles | None = None) -> Singles:
    if addend is not None:
        values += addend
    return np.maximum(values, 0.0, out=values)


def forward(weights: Weights, inputs: Inputs, kept: Singles | None = None) -> Activations:
    """In training, `kept` is the dropout mask of the pooled layer."""
    early = _rectified(_through(weights["player_in"], inputs.players), _through(weights["scene_in"], inputs.scene))
    middle = _rectified(_through(weights["player_mid"], early))
    pooled = np.concatenate(
        [middle[0], middle[1:TEAM_SIZE].max(axis=0), middle[TEAM_SIZE:].max(axis=0), inputs.scene], 1
    )
    summary = _rectified(_through(weights["pool"], pooled))
    if kept is not None:
        summary *= kept
    refinement = _rectified(_through(weights["scene_mid"], summary))
    context = summary + refinement
    late = _rectified(_through(weights["player_late"], middle), _through(weights["scene_back"], context))
    outputs = np.empty((SLOTS, len(context), OUTPUTS), np.float32)
    outputs[:DESCRIBED] = _through(weights["player_out"], late)
    outputs[DESCRIBED:] = _through(weights["scene_out"], context).reshape(-1, FREE_SLOTS, OUTPUTS).swapaxes(0, 1)
    return Activations(early, middle, pooled, summary, refinement, context, late, outputs)


def backward(weights: Weights, inputs: Inputs, seen: Activations, slopes: Singles, kept: Singles) -> Weights:
    """The gradient of a loss by each layer, from its gradient by the outputs."""
    gradient: Weights = {}

    def record(name: str, given: Singles, slope: Singles) -> Singles:
        flat = slope.reshape(-1, slope.shape[-1])
        gradient[name] = np.vstack([given.reshape(len(flat), -1).T @ flat, np.ones(len(flat), np.float32) @ flat])
        return flat

    def back(name: str, given: Singles, slope: Singles) -> Singles:
        return (record(name, given, slope) @ weights[name][:-1].T).reshape(given.shape)

    late = back("player_out", seen.late, slopes[:DESCRIBED])
    late *= seen.late > 0
    context = back("scene_out", seen.context, slopes[DESCRIBED:].swapaxes(0, 1).reshape(len(seen.context), -1))
    context += back("scene_back", seen.context, late.sum(axis=0))
    summary = context + back("scene_mid", seen.summary, context * (seen.refinement > 0))
    pooled = back("pool", seen.pooled, summary * kept * (seen.summary > 0))
    middle = back("player_late", seen.middle, late)
    for part, players in enumerate((slice(0, 1), slice(1, TEAM_SIZE), slice(TEAM_SIZE, DESCRIBED))):
        columns = slice(part * PLAYER_WIDTH, (part + 1) * PLAYER_WIDTH)
        middle[players] += (seen.middle[players] == seen.pooled[:, columns].copy()) * pooled[:, columns].copy()
    middle *= seen.middle > 0
    early = back("player_mid", seen.early, middle)
    early *= seen.early > 0
    record("player_in", inputs.players, early)
    record("scene_in", inputs.scene, early.sum(axis=0))
    return gradient
