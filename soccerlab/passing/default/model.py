"""The learned part of the default planner, its networks and the worth of places, and its JSON file.

format, version  "soccerlab pass model", 4
features         the names of the network's inputs, in order
layers           three of `weights` (inputs, outputs) and `biases`, with a rectifier between layers
dribble_layers   the same for dribbles and holds; null in a model that was fitted on fewer than 3,000 of them
movement         two such layers, for the players' movement during an action; null likewise
rebound          three weights for a ball that hits the kicker
assumptions      of the race: the share of his speed at which an unseen player runs on, the metres a cycle by which
                 he strays, and the shares of a fall and of tiredness that count. With `by_shirt` 1, only a team-mate
                 with a lower number can outrun a player within a cycle.
learned_from     the fingerprints of the matches
places           worth at 43 by 15 nodes: x from -52.5 to 52.5, and the distance from the middle from 0 to 34

An older file answers as it always did. Version 3 lacks `dribble_layers` and `movement`, for which the shipped model's
stand in, and opens with `by_shirt` at 1. Version 2 also lacks `assumptions` and `learned_from`. Version 1 also lacks
`rebound`, and opens with the other assumptions at 0: it takes every player as seen, rested and on his feet.
"""

import json
import math
from dataclasses import dataclass, replace
from functools import cache, cached_property
from pathlib import Path
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from soccerlab.files import StrPath, home_expanded, replacing
from soccerlab.passing.default.movement import MOVEMENT_SIZES
from soccerlab.passing.default.network import SIZES, Layers, Sizes, packed, weight_count
from soccerlab.passing.default.race_state import ASSUMPTIONS, FEATURE, FEATURE_COUNT, SCRAMBLE_COUNT, Assumptions
from soccerlab.stored import StoredFormat
from soccerlab.value.places import COLUMNS, GOAL_WORTH, NODES_X, NODES_Y, ROWS
from soccerlab.world.numeric import Floats, Singles
from soccerlab.world.pitch import HALF_LENGTH
from soccerlab.world.scene import Scene
from soccerlab.world.scene_record import record_type

SHIPPED = Path(__file__).parents[2] / "data" / "pass-model.json"

_LARGEST_FILE = 2**22  # bytes; a model takes about 40,000
_LARGEST_NUMBER = 1e4
_DECIMALS = 5
_BEST_SPOT, _STEEPER_NEAR_GOAL = 48.0, 1.3  # x in metres; a power
_WEIGHTS = weight_count(SIZES)
_RECORD = record_type(
    [
        ("weights", np.float32, (_WEIGHTS,)),
        ("dribble_weights", np.float32, (_WEIGHTS,)),
        ("movement", np.float32, (weight_count(MOVEMENT_SIZES),)),
        ("least_worth", np.float32),
        ("places", np.float32, (COLUMNS, ROWS)),
        ("best_behind", np.float32, (COLUMNS,)),
        ("rebound", np.float32, (SCRAMBLE_COUNT,)),
    ]
)
_FIRST_FEATURES = list(FEATURE._fields[: FEATURE.age])  # those of version 1
_SHARPNESS = 20.0  # of `rule_model`: a player who is 0.3 m short takes the ball one time in seven
_NEVER_COLLECTED = [-100.0, 0.0, 0.0]
_STANDING = [np.zeros((inputs + 1, outputs), np.float32) for inputs, outputs in MOVEMENT_SIZES]


def _from_version_1(content: dict[str, Any]) -> dict[str, Any]:
    """It gives no weight to the later features, and has no `rebound`."""
    if content.get("features") != _FIRST_FEATURES:
        raise ValueError("the pass model is damaged: it lists other features than those of its version")
    try:
        first, *others = content["layers"]
        added = [[0.0] * SIZES[0][1]] * (FEATURE_COUNT - len(_FIRST_FEATURES))
        layers = [first | {"weights": first["weights"] + added}, *others]
    except (KeyError, TypeError, ValueError) as error:
        raise ValueError(f"the pass model is damaged: {error}") from error
    return content | {"features": list(FEATURE._fields), "layers": layers, "rebound": None}


def _from_version_2(content: dict[str, Any]) -> dict[str, Any]:
    """Without a `rebound`, it took everybody as seen, rested and standing, and a ball that hits the kicker as lost."""
    content = content | {"assumptions": ASSUMPTIONS._asdict(), "learned_from": []}
    if content.get("rebound", ()) is None:
        content |= {"assumptions": dict.fromkeys(Assumptions._fields, 0.0), "rebound": _NEVER_COLLECTED}
    return content


def _from_version_3(content: dict[str, Any]) -> dict[str, Any]:
    """Its network learned from a race by shirt. It knows neither dribbles nor how the players move meanwhile."""
    if not isinstance(assumptions := content.get("assumptions"), dict):
        raise ValueError("the pass model is damaged: it has no assumptions")
    return content | {"assumptions": assumptions | {"by_shirt": 1.0}, "dribble_layers": None, "movement": None}


FORMAT = StoredFormat("soccerlab pass model", (_from_version_1, _from_version_2, _from_version_3))


@dataclass(frozen=True, eq=False, repr=False)
class PassModel:
    """What the default planner has learned. Get one from `shipped_model` or `PassModel.load`."""

    layers: Layers
    places: Floats  # (COLUMNS, ROWS): see `value/places.py`
    rebound: Singles  # the weights of a race's `scramble`
    assumptions: Assumptions = ASSUMPTIONS
    learned_from: frozenset[str] = frozenset()  # the matches' fingerprints
    # Without these two, those of the shipped model stand in.
    dribble_layers: Layers | None = None
    movement: Layers | None = None  # see `movement.py`

    def __repr__(self) -> str:
        return f"<PassModel: learned from {len(self.learned_from)} matches>" if self.learned_from else "<PassModel>"

    @cached_property
    def record(self) -> NDArray[np.void]:
        """The model for compiled code. `best_behind` is the highest worth up to each column."""
        best_behind = np.maximum.accumulate(self.places.max(axis=1))
        dribbling = packed(self.dribble_layers or shipped_model().dribble_layers or self.layers)
        movement = packed(self.movement or shipped_model().movement or _STANDING)
        fields = packed(self.layers), dribbling, movement, self.places.min(), self.places, best_behind, self.rebound
        return np.array([fields], _RECORD)

    @cached_property
    def _keepaway_record(self) -> NDArray[np.void]:
        return replace(self, places=np.full_like(self.places, self.places.mean())).record

    @cached_property
    def _nearness_record(self) -> NDArray[np.void]:
        to_spot = np.hypot(_BEST_SPOT - NODES_X[:, None], NODES_Y)
        nearness = np.maximum(1.0 - to_spot / (_BEST_SPOT + HALF_LENGTH), 0.0) ** _STEEPER_NEAR_GOAL
        return replace(self, places=self.places.min() + np.ptp(self.places) * nearness).record

    def record_for(self, scene: Scene, by_nearness: bool = False) -> NDArray[np.void]:
        """The `record` for a scene. In keepaway no place is worth more than another: only keeping the ball counts.

        `by_nearness` makes a place worth its nearness to the front of the goal. The learned worth is how far up the
        pitch attacks get, which would lead a dribbler to the corner flag.
        """
        if scene.physics.server.keepaway:
            return self._keepaway_record
        return self._nearness_record if by_nearness else self.record

    def save(self, path: StrPath) -> None:
        """Write the model to `path` as JSON."""
        content = FORMAT.header | {
            "features": FEATURE._fields,
            "layers": _listed_layers(self.layers),
            "dribble_layers": self.dribble_layers and _listed_layers(self.dribble_layers),
            "movement": self.movement and _listed_layers(self.movement),
            "rebound": _listed(self.rebound),
            "assumptions": self.assumptions._asdict(),
            "learned_from": sorted(self.learned_from),
            "places": _listed(self.places),
        }
        with replacing(path) as draft:
            draft.write_text(json.dumps(content, separators=(",", ":")) + "\n", encoding="utf-8")

    @classmethod
    def load(cls, path: StrPath) -> Self:
        """The model that `save` wrote to `path`."""
        try:
            with home_expanded(path).open("rb") as file:
                content = json.loads(file.read(_LARGEST_FILE))
        except OSError as error:
            raise ValueError(f"{path}: cannot read the pass model: {error.strerror}") from error
        except (ValueError, RecursionError) as error:
            raise ValueError(f"{path}: this is not a pass model, or it is damaged: {error}") from error
        try:
            content = FORMAT.opened(content)
        except ValueError as error:
            raise ValueError(f"{path}: {error}") from error
        if content.get("features") != list(FEATURE._fields):
            raise ValueError(f"{path}: the pass model is damaged: it lists other features than those of its version")
        try:
            layers, rebound = _checked_layers(content["layers"]), _checked(content["rebound"], (SCRAMBLE_COUNT,))
            dribbling = None if content["dribble_layers"] is None else _checked_layers(content["dribble_layers"])
            movement = None if content["movement"] is None else _checked_layers(content["movement"], MOVEMENT_SIZES)
            places = _checked(content["places"], (COLUMNS, ROWS)).astype(float)
            assumptions = Assumptions(*(float(content["assumptions"][name]) for name in Assumptions._fields))
            if not all(0.0 <= value <= 1.0 for value in assumptions):
                raise ValueError("its assumptions must be numbers from 0 to 1")
            learned_from = frozenset(map(str, content["learned_from"]))
            return cls(layers, places, rebound, assumptions, learned_from, dribbling, movement)
        except (KeyError, TypeError, ValueError, OverflowError) as error:
            raise ValueError(f"{path}: the pass model is damaged: {error}") from error


@cache
def shipped_model() -> PassModel:
    """The model that the default planner and `pass_probability` use unless they are given another."""
    return PassModel.load(SHIPPED)


@cache
def rule_model() -> PassModel:
    """A model that has learned nothing, to measure the others by: whoever can reach the ball takes it.

    Nobody moves during an action, and a place is worth how far up the pitch it is.
    """
    layers = [np.zeros((inputs + 1, outputs), np.float32) for inputs, outputs in SIZES]
    first, second, last = layers
    first[[FEATURE.slack, -1], 0] = second[0, 0] = 1.0  # A slack is over -1, so the rectifiers pass this sum on.
    last[[0, -1], 0] = _SHARPNESS, -_SHARPNESS
    places = np.linspace(np.full(ROWS, HALF_LENGTH), 0.9 * GOAL_WORTH, COLUMNS)
    return PassModel(layers, places, np.array(_NEVER_COLLECTED, np.float32), dribble_layers=layers, movement=_STANDING)


def checked_model(model: object) -> PassModel:
    """The model itself, or for None the one that ships."""
    if model is not None and not isinstance(model, PassModel):
        raise ValueError(f"model must be a PassModel, such as PassModel.load(path), not a {type(model).__name__}")
    return model or shipped_model()


def _listed(array: NDArray) -> Any:
    return array.astype(float).round(_DECIMALS).tolist()


def _listed_layers(layers: Layers) -> list[dict[str, Any]]:
    return [{"weights": _listed(layer[:-1]), "biases": _listed(layer[-1])} for layer in layers]


def _checked_layers(layers: Any, sizes: Sizes = SIZES) -> Layers:
    return [
        np.vstack([_checked(layer["weights"], size), _checked(layer["biases"], size[1:])])
        for layer, size in zip(layers, sizes, strict=True)
    ]


def _checked(values: Any, shape: tuple[int, ...]) -> NDArray[np.float32]:
    array = np.array(values, dtype=float)
    if array.shape != shape or not (np.abs(array) < _LARGEST_NUMBER).all():
        raise ValueError(f"an array does not hold {math.prod(shape)} ordinary numbers in the shape {shape}")
    return array.astype(np.float32)
