"""Each side's chance of scoring within 100 frames, for frames of a match, a scene, or plain arrays.

A model's file is JSON:

format, version  "soccerlab value model", 2. Version 1 has fewer inputs, and does not name them.
inputs           the names of the network's inputs, in order: `whole`, `attackers`, `defenders` and `shot`
learned_from     the fingerprints of the matches
weights          a matrix for each layer
"""

import json
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from soccerlab.data import DATA
from soccerlab.files import StrPath, home_expanded, replacing
from soccerlab.learning import Array, Weights, dense, sigmoid
from soccerlab.logs import Match
from soccerlab.stored import StoredFormat
from soccerlab.value.inputs import INPUTS, SHOT, Attacker, Defender, Whole
from soccerlab.value.layers import Features, network
from soccerlab.value.network import position_features, put_weights, scoring_chances
from soccerlab.value.rater import RATINGS, WIDTH, new_rater
from soccerlab.value.referee import Positions, positions_in, refereed, stoppages
from soccerlab.world.numeric import Floats, Ints, Singles
from soccerlab.world.physics import DEFAULT_PHYSICS, Physics
from soccerlab.world.pitch import HALF_LENGTH, PLAYERS
from soccerlab.world.scene import Scene
from soccerlab.world.scene_record import Record

SHIPPED = DATA / "value-model.json"
LAYERS = {
    "attackers": (len(Attacker), RATINGS),
    "defenders": (len(Defender), RATINGS),
    "first": (len(Whole) + 2 * RATINGS + 1, WIDTH),
    "second": (WIDTH + 1, WIDTH),
    "out": (WIDTH + 1, 1),
    "shot": (len(SHOT) + 2, 1),
    "place": (27, 1),
}
_FIRST_INPUTS = {"attackers": 17, "defenders": 13, "first": 32}  # how many each layer had in version 1


def _with_more_inputs(content: Mapping[str, Any]) -> dict[str, Any]:
    """Version 1 did not name its inputs, and had only the first of each list. The others get weights of 0."""
    weights = dict(content["weights"])
    for name, count in _FIRST_INPUTS.items():
        inputs = len(INPUTS["whole" if name == "first" else name])
        zeros = [[0.0] * LAYERS[name][1]] * (inputs - count)
        weights[name] = weights[name][:count] + zeros + weights[name][count:]
    return {**content, "inputs": INPUTS, "weights": weights}


FORMAT = StoredFormat("soccerlab value model", (_with_more_inputs,))


def shot_inputs(weights: Weights, features: Features) -> Array:
    """What the chance of a shot is read from: the position's own value, and how open and near the goal is."""
    best_room, mean_room, distance = features.whole[:, SHOT].T
    metres = 30 * (distance + 2)
    return np.column_stack([network(weights, features), best_room, mean_room, metres / 10 - 1.5])


def place_features(places: Floats) -> Singles:
    """For the baseline: how near each of the ball's places (n, 2) is to each of some spots, for a side attacking +x."""
    x, wide = places[:, :1], np.abs(places[:, 1:])
    along = np.exp(-(((x - np.arange(-52.5, 53, 15)) / 15) ** 2))
    across = np.exp(-(((wide - np.arange(0, 35, 17)) / 15) ** 2))
    spots = (along[:, :, None] * across[:, None]).reshape(len(places), along.shape[1] * across.shape[1])
    return np.column_stack([spots, x / 30, 3 * np.exp(np.hypot(HALF_LENGTH - x, wide) / -10)]).astype(np.float32)


@dataclass(frozen=True, eq=False, repr=False)
class ValueModel:
    """A network, and the fingerprints of the matches that it learned from."""

    weights: Weights
    learned_from: frozenset[str] = frozenset()

    def __repr__(self) -> str:
        return f"<ValueModel: learned from {len(self.learned_from)} matches>"

    def save(self, path: StrPath) -> None:
        """Write the model to `path` as JSON, for `load_value_model`."""
        weights = {name: array.astype(float).round(5).tolist() for name, array in self.weights.items()}
        content = FORMAT.header | {
            "inputs": INPUTS,
            "learned_from": sorted(self.learned_from),
            "weights": weights,
        }
        with replacing(path) as draft:
            draft.write_text(json.dumps(content, separators=(",", ":")) + "\n")

    def rater(self, physics: Physics = DEFAULT_PHYSICS) -> Record:
        """A new record with these weights and this `physics`, for compiled code to rate by `scoring_chance`."""
        rater = new_rater(physics.server)
        put_weights(rater, self.weights)
        return rater

    def rate(self, positions: Positions, physics: Physics) -> Floats:
        """(n, 2): each side's chance in `positions` that are known to be sound, under this `physics`."""
        values = scoring_chances(self.rater(physics), positions)
        return values / np.maximum(values[:, :1] + values[:, 1:], 1.0)  # Only one side can score next.

    def rate_places(self, balls: Floats) -> Floats:
        """(n, 2): the baseline, which sees nothing but where the `balls` are."""
        features = place_features(np.concatenate([balls[:, :2], -balls[:, :2]]))
        return sigmoid(dense(self.weights["place"], features).astype(float)).reshape(2, -1).T


def load_value_model(path: StrPath) -> ValueModel:
    """The model that `ValueModel.save` wrote to `path`."""
    try:
        content = FORMAT.opened(json.loads(home_expanded(path).read_bytes()))
        if content["inputs"] != INPUTS:
            raise ValueError("the value model is damaged: it lists other inputs than those of its version")
        weights = {name: np.array(values, np.float32) for name, values in content["weights"].items()}
        model = ValueModel(weights, frozenset(content["learned_from"]))
        if {name: array.shape for name, array in weights.items()} != LAYERS:
            raise ValueError("the value model is damaged: its layers have the wrong shapes")
    except OSError as error:
        raise ValueError(f"{path}: {error.strerror}") from error
    except (KeyError, IndexError, TypeError, AttributeError) as error:
        raise ValueError(f"{path}: the value model is damaged: {error!r}") from error
    except ValueError as error:
        raise ValueError(f"{path}: {error}") from error
    if not all(np.isfinite(array).all() for array in weights.values()):
        raise ValueError(f"{path}: the value model is damaged: its weights are not all numbers")
    return model


@cache
def default_value_model() -> ValueModel:
    return load_value_model(SHIPPED)


def position_value(match: Match | Scene, frames: ArrayLike | None = None, *, model: ValueModel | None = None) -> Floats:
    """The chance that the left side, and that the right side, scores within 100 frames of unbroken play.

    For a match it is (frames, 2), of all frames unless some are given. For one frame, or for a scene, it is (2,).
    Nothing but the frame itself is read. After a goal, outside the halves and in a shoot-out both chances are 0.

    `model` is your own, in place of the shipped one.

    >>> import soccerlab as sl
    >>> sl.position_value(sl.sample_match(), [100, 200, 300]).shape
    (3, 2)
    """
    model = checked_value_model(model)
    if isinstance(match, Scene):
        if frames is not None:
            raise ValueError("a scene is one moment, and has no frames to choose from")
        require_rateable(match.physics, "scene")
        if not np.isfinite(match.ball.sum() + match.players[match.active, :4].sum()):
            match.replace()  # Building it again names the fault in an array that was edited in place.
        scene = match.as_refereed()
        arrays, mode = (scene.ball[None], scene.players[None], scene.active[None]), np.array([scene.mode])
        return model.rate(refereed(*arrays, scene.physics.server, mode), scene.physics)[0] * ~stoppages(mode).dead
    if not isinstance(match, Match):
        raise ValueError(f"position_value needs a Match or a Scene, not a {type(match).__name__}")
    require_rateable(match.physics, match.source)
    chosen = np.arange(len(match)) if frames is None else _checked_frames(match, frames)
    flat = chosen.ravel()
    in_game = ~stoppages(match.play_mode[flat]).dead & ~match.shoot_out[flat]
    values = np.zeros((len(flat), 2))
    values[in_game] = model.rate(positions_in(match, flat[in_game]), match.physics)
    return values.reshape(*chosen.shape, 2)


def rate_positions(
    balls: ArrayLike,
    players: ArrayLike,
    active: ArrayLike,
    *,
    physics: Physics = DEFAULT_PHYSICS,
    model: ValueModel | None = None,
) -> Floats:
    """(n, 2): `position_value` of many positions in open play, real or imagined, in the log's own frame.

    balls    (n, 4): x y vx vy. Put the ball at rest at a player's feet to give it to him.
    players  (n, 22, 5): x y vx vy body; the left team, then the right, each in any order. The body is not read.
    active   (n, 22): who is in the game. The others' numbers are not read.

    `physics` gives the rules, and `model` may be your own. A ball that is out is rated as the restart against the
    player who is nearest to it.
    """
    balls, players, active = np.asarray(balls, float), np.asarray(players, float), np.asarray(active, bool)
    count = len(np.atleast_1d(balls))
    if (balls.shape, players.shape, active.shape) != ((count, 4), (count, PLAYERS, 5), (count, PLAYERS)):
        raise ValueError(
            f"balls, players and active must have the shapes (n, 4), (n, 22, 5) and (n, 22), "
            f"not {balls.shape}, {players.shape} and {active.shape}"
        )
    if not np.isfinite(balls.sum() + players.sum()):
        sound = np.isfinite(balls).all(axis=1) & (np.isfinite(players[..., :4]).all(axis=2) | ~active).all(axis=1)
        if not sound.all():
            raise ValueError(f"position {sound.argmin()}: the ball or an active player has a value that is no number")
    require_rateable(physics, "physics")
    return checked_value_model(model).rate(refereed(balls, players, active, physics.server), physics)


def shot_chance(match: Match, frames: Ints, sides: Ints, model: ValueModel | None = None) -> Floats:
    """How often a shot goes in that each of these sides takes in each of these frames, wherever it is then aimed."""
    if not len(frames) or match.physics.server.keepaway:
        return np.zeros(len(frames))
    weights, positions = checked_value_model(model).weights, positions_in(match, frames)
    inputs = shot_inputs(weights, position_features(positions, sides, match.physics.server))
    return sigmoid(dense(weights["shot"], inputs).astype(float))[:, 0] * ~positions.indirect


def can_be_rated(physics: Physics) -> bool:
    return physics.simulated


def require_rateable(physics: Physics, name: str) -> None:
    if not can_be_rated(physics):
        raise ValueError(f"{name}: this match was not played on the simulator, so its positions cannot be rated")


def checked_value_model(model: ValueModel | None) -> ValueModel:
    if model is None:
        return default_value_model()
    if not isinstance(model, ValueModel):
        raise ValueError(f"model must be a ValueModel, such as load_value_model(path), not a {type(model).__name__}")
    return model


def _checked_frames(match: Match, frames: ArrayLike) -> Ints:
    chosen = np.asarray(frames)
    if chosen.size and chosen.dtype.kind not in "iu":
        raise ValueError(f"{match.source}: frames must be whole numbers, not {frames!r:.60}")
    if len(wrong := chosen[(chosen < 0) | (chosen >= len(match))]):
        raise ValueError(f"{match.source}: there is no frame {wrong[0]}; frames run from 0 to {len(match) - 1}")
    return chosen.astype(int)
