"""Each side's chance of scoring within 100 frames, for frames of a match, a scene, or plain arrays."""

import json
from dataclasses import dataclass
from functools import cache

import numpy as np
from numpy.typing import ArrayLike

from soccerlab.data import DATA
from soccerlab.files import StrPath, home_expanded, replacing
from soccerlab.learning import Weights, dense
from soccerlab.logs import Match
from soccerlab.stored import StoredFormat
from soccerlab.value.features import place_features, position_features
from soccerlab.value.network import chance, network, shot_inputs
from soccerlab.value.referee import stoppages
from soccerlab.world.numeric import Bools, Floats, Ints
from soccerlab.world.physics import DEFAULT_PHYSICS, Physics
from soccerlab.world.pitch import HALF_LENGTH, NOBODY, PLAYERS, TEAM_SIZE
from soccerlab.world.scene import Scene

SHIPPED = DATA / "value-model.json"
_FORMAT = StoredFormat("soccerlab value model")
_AT_ONCE = 256  # positions, whose arrays stay in the processor's cache


@dataclass(frozen=True, eq=False, repr=False)
class ValueModel:
    """A network, and the fingerprints of the matches that it learned from."""

    weights: Weights
    learned_from: frozenset[str] = frozenset()

    def __repr__(self) -> str:
        return f"<ValueModel: learned from {len(self.learned_from)} matches>"

    def save(self, path: StrPath) -> None:
        """Write the model as JSON, for `load_value_model`."""
        weights = {name: array.astype(float).round(5).tolist() for name, array in self.weights.items()}
        content = _FORMAT.header | {"learned_from": sorted(self.learned_from), "weights": weights}
        with replacing(path) as draft:
            draft.write_text(json.dumps(content, separators=(",", ":")) + "\n")

    def rate(
        self, balls: Floats, players: Floats, active: Bools, restarts: Ints, waiting: Bools, physics: Physics
    ) -> Floats:
        """(n, 2), for arrays that are known to be sound."""
        values = np.zeros((len(balls), 2))
        if physics.server.keepaway:  # That game has no goals.
            return values
        for start in range(0, len(balls), _AT_ONCE):
            part = slice(start, start + _AT_ONCE)
            features = position_features(
                balls[part], players[part], active[part], restarts[part], waiting[part], physics.server
            )
            values[part] = chance(network(self.weights, features)[:, 0].astype(float)).reshape(2, -1).T
        values *= active.reshape(-1, 2, TEAM_SIZE).any(axis=2)
        values /= np.maximum(values[:, :1] + values[:, 1:], 1.0)  # Only one side can score next.
        in_goal = (np.abs(balls[:, 0]) > HALF_LENGTH + physics.server.ball_size) & (
            np.abs(balls[:, 1]) < physics.server.goal_width / 2
        )
        in_goal &= restarts == NOBODY
        values[in_goal] = balls[in_goal, :1] * (1, -1) > 0
        return values

    def rate_places(self, balls: Floats) -> Floats:
        """(n, 2): the baseline, which sees nothing but where the ball is."""
        features = place_features(np.concatenate([balls[:, :2], -balls[:, :2]]))
        return chance(dense(self.weights["place"], features).astype(float)).reshape(2, -1).T


def load_value_model(path: StrPath) -> ValueModel:
    """A model that `ValueModel.save` wrote."""
    try:
        content = _FORMAT.opened(json.loads(home_expanded(path).read_bytes()))
        weights = {name: np.array(values, np.float32) for name, values in content["weights"].items()}
        model = ValueModel(weights, frozenset(content["learned_from"]))
        # One use of every layer shows that their shapes fit.
        balls, players, active = np.zeros((1, 4)), np.ones((1, PLAYERS, 5)), np.ones((1, PLAYERS), bool)
        features = position_features(balls, players, active, np.full(1, NOBODY), active[:, 0], DEFAULT_PHYSICS.server)
        dense(weights["shot"], shot_inputs(weights, features))
        model.rate_places(balls)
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
    """
    model = _chosen(model)
    if isinstance(match, Scene):
        if frames is not None:
            raise ValueError("a scene is one moment, and has no frames to choose from")
        require_rateable(match.physics, "scene")
        arrays = match.ball[None], match.players[None], match.active[None]
        restarts, waiting, dead = stoppages(np.array([match.mode]))
        values = model.rate(*arrays, restarts, waiting, match.physics)[0] * ~dead
        if np.isnan(values).any():
            match.replace()  # Building it again names the fault in an array that was edited in place.
        return values
    if not isinstance(match, Match):
        raise ValueError(f"position_value needs a Match or a Scene, not a {type(match).__name__}")
    require_rateable(match.physics, match.source)
    chosen = np.arange(len(match)) if frames is None else _checked_frames(match, frames)
    flat = chosen.ravel()
    restarts, waiting, dead = stoppages(match.play_mode[flat])
    live = ~dead & ~match.shoot_out[flat]
    arrays = match.ball[flat[live]], match.players[flat[live]], match.active[flat[live]]
    values = np.zeros((len(flat), 2))
    values[live] = model.rate(*arrays, restarts[live], waiting[live], match.physics)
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
    in_play = np.full(count, NOBODY), np.zeros(count, bool)
    return _chosen(model).rate(balls, players, active, *in_play, physics)


def shot_chance(match: Match, frames: Ints, sides: Ints, model: ValueModel | None = None) -> Floats:
    """How often a shot goes in that each of these sides takes in each of these frames, wherever it is then aimed."""
    if not len(frames) or match.physics.server.keepaway:
        return np.zeros(len(frames))
    weights = _chosen(model).weights
    restarts, waiting, _ = stoppages(match.play_mode[frames])
    arrays = match.ball[frames], match.players[frames], match.active[frames]
    inputs = shot_inputs(weights, position_features(*arrays, restarts, waiting, match.physics.server))
    return chance(dense(weights["shot"], inputs).astype(float)).reshape(2, -1)[sides, np.arange(len(frames))]


def can_be_rated(physics: Physics) -> bool:
    return physics.simulated


def require_rateable(physics: Physics, name: str) -> None:
    if not can_be_rated(physics):
        raise ValueError(f"{name}: this match was not played on the simulator, so its positions cannot be rated")


def _chosen(model: ValueModel | None) -> ValueModel:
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
