"""The network, for NumPy and for the trainer. All players pass through the same layers, so shirts play no part."""

import numpy as np

from soccerlab.forecast.mixture.components import OUTPUTS
from soccerlab.forecast.mixture.features import PLAYER_FEATURES, SCENE_FEATURES
from soccerlab.forecast.mixture.routes import FREE_SLOTS
from soccerlab.learning import Array, Namespace, Weights, dense
from soccerlab.world.pitch import TEAM_SIZE

HEADS = ("player_out", "scene_out")
KEY_WIDTH = 16


def layer_sizes(player: int = 64, scene: int = 128, message: int = 32) -> dict[str, tuple[int, int]]:
    """Each layer's inputs and outputs, from the widths of a player, of the scene and of what attention passes on."""
    return {
        "player_in": (PLAYER_FEATURES, player),
        "scene_in": (SCENE_FEATURES, player),
        "player_mid": (player, player),
        "attention_in": (player, 2 * KEY_WIDTH + message),
        "attention_out": (message, player),
        "pool": (3 * player + SCENE_FEATURES, scene),
        "scene_mid": (scene, scene),
        "scene_back": (scene, player),
        "player_late": (player, player),
        "player_out": (player, OUTPUTS),
        "scene_out": (scene, FREE_SLOTS * OUTPUTS),
    }


def encoded(
    weights: Weights, players: Array, scene: Array, xp: Namespace = np, dropout: Array = 1.0
) -> tuple[Array, Array]:
    """What the network makes of each player (DESCRIBED, n, width), and of the whole scene (n, width).

    In training, `dropout` is the mask of the pooled layer.
    """

    def layer(name: str, values: Array, addend: Array | None = None) -> Array:
        result = dense(weights[name], values)
        if addend is not None:
            result += addend
        return xp.maximum(result, 0.0)

    middle = layer("player_mid", layer("player_in", players, dense(weights["scene_in"], scene)))
    heard = _attended(dense(weights["attention_in"], middle), players[..., 0], xp)
    middle += dense(weights["attention_out"], heard)
    pooled = xp.concatenate([middle[0], middle[1:TEAM_SIZE].max(axis=0), middle[TEAM_SIZE:].max(axis=0), scene], axis=1)
    summary = layer("pool", pooled) * dropout
    context = summary + layer("scene_mid", summary)
    return layer("player_late", middle, dense(weights["scene_back"], context)), context


def _attended(values: Array, present: Array, xp: Namespace) -> Array:
    """For each player, the mean message of those who are present, weighed by how well their keys fit his query."""
    values, messages = values.swapaxes(0, 1), values[..., 2 * KEY_WIDTH :].swapaxes(0, 1)
    queries, keys = values[..., :KEY_WIDTH], values[..., KEY_WIDTH : 2 * KEY_WIDTH]
    shares = xp.exp(xp.clip(queries @ keys.swapaxes(1, 2) * KEY_WIDTH**-0.5, -30.0, 30.0)) * present.T[:, None]
    shares /= xp.einsum("npq->np", shares)[..., None] + 1e-20
    return (shares @ messages).swapaxes(0, 1)


def outputs_of(weights: Weights, players: Array, context: Array, xp: Namespace = np) -> Array:
    """(SLOTS, n, OUTPUTS), from what `encoded` gives."""
    free = dense(weights["scene_out"], context).reshape(-1, FREE_SLOTS, OUTPUTS).swapaxes(0, 1)
    return xp.concatenate([dense(weights["player_out"], players), free])
