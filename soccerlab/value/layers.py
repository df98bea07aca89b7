"""The network of position value on arrays of inputs, as it is trained. `network` runs the same layers compiled."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

import numpy as np

from soccerlab.learning import Array, Namespace, Weights, dense, random_weights
from soccerlab.value.inputs import Attacker, Defender, Whole
from soccerlab.value.rater import RATINGS, WIDTH
from soccerlab.world.numeric import Bools, Floats, Ints, Singles

_AT_ONCE = 256


class Features(NamedTuple):
    """The inputs of n positions, each as one side sees it."""

    whole: Singles  # (n, inputs)
    attackers: Singles  # (n, 11, inputs); all 0 for the absent
    defenders: Singles  # (n, 11, inputs)

    def take(self, rows: Ints | Bools | slice) -> "Features":
        return Features._make(values[rows].astype(np.float32, copy=False) for values in self)


def stacked(parts: Iterable[Features]) -> Features:
    """Many features as one, in half precision to save memory. `take` gives single precision again."""
    halved = [[values.astype(np.float16, copy=False) for values in part] for part in parts]
    return Features._make(map(np.concatenate, zip(*halved, strict=True)))


def in_batches(features: Features) -> Iterator[tuple[slice, Features]]:
    """Few rows at a time, which stay in the processor's cache."""
    for start in range(0, len(features.whole), _AT_ONCE):
        rows = slice(start, start + _AT_ONCE)
        yield rows, features.take(rows)


def random_network(first_log_odds: Floats, generator: np.random.Generator, more_inputs: int = 0) -> Weights:
    layers = {
        "attackers": (len(Attacker) - 1, RATINGS),  # The last row is no bias here, but an input's.
        "defenders": (len(Defender) - 1, RATINGS),
        "first": (more_inputs + len(Whole) + 2 * RATINGS, WIDTH),
        "second": (WIDTH, WIDTH),
        "out": (WIDTH, len(first_log_odds)),
    }
    weights = random_weights(layers, generator, ["out"])
    weights["out"][-1] = first_log_odds
    return weights


def hidden_layer(weights: Weights, features: Features, xp: Namespace = np) -> Array:
    """(n, width). Each player is rated alone, and of each rating a team's highest counts.

    Without a bias, the absent rate 0, which is the least that counts.
    """
    teams = []
    for name, team in (("attackers", features.attackers), ("defenders", features.defenders)):
        ratings = (team.reshape(-1, team.shape[2]) @ weights[name]).reshape(*team.shape[:2], weights[name].shape[1])
        teams.append(xp.maximum(ratings.max(axis=1), 0.0))
    first = xp.maximum(dense(weights["first"], xp.concatenate([features.whole, *teams], axis=1)), 0.0)
    return first + xp.maximum(dense(weights["second"], first), 0.0)


def network(weights: Weights, features: Features, xp: Namespace = np) -> Array:
    """(n, outputs): log-odds of scoring."""
    return dense(weights["out"], hidden_layer(weights, features, xp))
