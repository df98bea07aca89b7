"""The network behind position value. Each player is rated alone, and of each rating a team's highest counts."""

import numpy as np

from soccerlab.learning import Array, Namespace, Weights, dense
from soccerlab.value.features import Features

HORIZON = 100  # frames


def network(weights: Weights, features: Features, xp: Namespace = np) -> Array:
    """(2n, outputs): log-odds of scoring. Without a bias, the absent rate 0, which is the least that counts."""
    teams = [
        xp.maximum((team.reshape(-1, team.shape[2]) @ weights[name]).reshape(*team.shape[:2], -1).max(axis=0), 0.0)
        for name, team in (("attackers", features.attackers), ("defenders", features.defenders))
    ]
    first = xp.maximum(dense(weights["first"], xp.concatenate([features.whole, *teams], axis=1)), 0.0)
    return dense(weights["out"], first + xp.maximum(dense(weights["second"], first), 0.0))


def shot_inputs(weights: Weights, features: Features) -> Array:
    """What the chance of a shot is read from: the position's own value, and how open and near the goal is."""
    return np.column_stack([network(weights, features), features.shot])


def chance(log_odds: Array) -> Array:
    return 0.5 + 0.5 * np.tanh(0.5 * log_odds)
