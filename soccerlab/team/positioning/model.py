"""The positioning network, its answer for one belief, and its file."""

from dataclasses import dataclass
from functools import cache
from typing import NamedTuple

import numpy as np

from soccerlab.data import DATA
from soccerlab.files import StrPath
from soccerlab.forecast import storage
from soccerlab.learning import Array, Namespace, Weights, dense
from soccerlab.stored import StoredFormat
from soccerlab.team.belief import Belief
from soccerlab.team.positioning.inputs import INPUT_COUNT, Situation, describe
from soccerlab.world.geometry import direction_of

FORMAT = StoredFormat("soccerlab positioning")
SHIPPED = DATA / "positioning.npz"
HORIZONS = (3, 6, 10)  # cycles over which a player's mean step is learned
OUTPUT_COUNT = 2 * len(HORIZONS) + 2  # those steps, then the direction of his body as a unit vector
_LARGEST_WEIGHT = 100.0  # trained ones stay under 10

Step = tuple[float, float]


class Course(NamedTuple):
    """How the imitated player would move."""

    now: Step  # m/cycle, over the next few cycles
    later: Step  # the same, over about a second
    body: float  # degrees


def layer_sizes(width: int) -> dict[str, tuple[int, int]]:
    return {
        "first": (INPUT_COUNT, width),
        "second": (width, width),
        "third": (width, width),
        "out": (width, OUTPUT_COUNT),
    }


def network(weights: Weights, inputs: Array, xp: Namespace = np) -> Array:
    hidden = xp.maximum(dense(weights["first"], inputs), 0.0)
    for name in ("second", "third"):
        hidden = hidden + xp.maximum(dense(weights[name], hidden), 0.0)
    return dense(weights["out"], hidden)


@dataclass(frozen=True, eq=False, repr=False)
class Positioning:
    """A network from `learn_positioning`: its `weights`, and the fingerprints of the matches it was `learned_from`."""

    weights: Weights
    learned_from: frozenset[str] = frozenset()

    def __repr__(self) -> str:
        return f"<Positioning: learned from {len(self.learned_from)} matches>"

    def course(self, belief: Belief, situation: Situation) -> Course:
        """For the outfield player who has this `belief`, in that `situation`."""
        own, told, decay = np.array([belief.me]), np.array([situation]), belief.physics.server.ball_decay
        inputs = describe(belief.ball[None], belief.players[None], belief.ages[None], own, told, decay)
        x1, y1, x2, y2, x3, y3, *body = network(self.weights, inputs)[0].tolist()
        return Course(((x1 + x2) / 2, (y1 + y2) / 2), ((x2 + x3) / 2, (y2 + y3) / 2), direction_of(*body))

    def save(self, path: StrPath) -> None:
        """Write it to `path` as a NumPy archive, in half precision, for `load_positioning`."""
        layers = {name: layer.astype(np.float16) for name, layer in self.weights.items()}
        storage.write_arrays(path, FORMAT, {**layers, "learned_from": storage.fingerprint_array(self.learned_from)})


def load_positioning(path: StrPath | None = None) -> Positioning:
    """The network saved at `path`; by default the one that ships, which imitates CYRUS2024."""
    if path is None:
        return _shipped()
    arrays, weights = storage.read_arrays(path, FORMAT), {}
    width = storage.checked_array(path, arrays, "first", (None, None)).shape[1]
    for name, (inputs, outputs) in layer_sizes(width).items():
        weights[name] = storage.checked_array(path, arrays, name, (inputs + 1, outputs)).astype(np.float32)
        if np.abs(weights[name]).max(initial=0.0) > _LARGEST_WEIGHT:
            raise ValueError(f"{path}: the model file is damaged: the array {name} holds an impossible weight")
    return Positioning(weights, storage.stored_fingerprints(path, arrays))


@cache
def _shipped() -> Positioning:
    return load_positioning(SHIPPED)
