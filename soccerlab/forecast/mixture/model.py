"""The default forecaster: fitting, adapting, forecasting and storing."""

import warnings
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import ClassVar, Self
from weakref import WeakKeyDictionary

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from soccerlab.data import DATA
from soccerlab.files import StrPath
from soccerlab.forecast import storage
from soccerlab.forecast.base import HORIZONS, checked_frames
from soccerlab.forecast.mixture import ensemble, live
from soccerlab.forecast.mixture.components import add_maps
from soccerlab.forecast.mixture.examples import Examples, examples_of, joined
from soccerlab.forecast.mixture.features import inputs_of
from soccerlab.forecast.mixture.network import LAYERS, Weights, forward
from soccerlab.forecast.mixture.plays import Plays, shipped_plays, stored_plays
from soccerlab.forecast.mixture.situations import Situations, situation_of, situations_of
from soccerlab.forecast.mixture.training import Schedule, adapting_schedule, fitting_schedule
from soccerlab.forecast.sppm.patterns import Pattern, find_patterns
from soccerlab.forecast.truth import reachable_horizons
from soccerlab.logs import Match, MatchSources, map_matches
from soccerlab.world.numeric import Floats, Ints
from soccerlab.world.pitch import RIGHT
from soccerlab.world.scene import Scene, checked_scene
from soccerlab.world.zones import ZONES, turn_maps

NETWORKS = 4
ENOUGH_FRAMES = 90_000  # about twenty matches; a model fitted on fewer falls behind the shipped one
_CHUNK = 256  # frames at a time, so that the layers stay in the processor's cache
_EDGES = np.array(ZONES.inner_x), np.array(ZONES.inner_y)
_LARGEST_WEIGHT = 100.0  # trained ones stay under 10; far larger ones would overflow
_LEAST_CHANCE = 1e-7  # no zone is ruled out, so that the live correction can raise any
# What each model has learned from each match, by block; it goes when either does.
_EVIDENCE: WeakKeyDictionary[Match, WeakKeyDictionary["MixtureForecaster", dict[int, live.Evidence]]] = (
    WeakKeyDictionary()
)


class WeakModelWarning(UserWarning):
    """A fitted model is likely to be worse than the one that ships."""


@dataclass(frozen=True, eq=False, repr=False)
class MixtureForecaster:
    """The mean of a few small networks, each of which gives a mixture over where the ball will be.

    A model never changes: `adapt` gives a new one.

        model = MixtureForecaster.load().adapt("logs/next-opponent")
        model.predict(match, [1200], horizons=(10, 25))
        model.similar_plays(match, 1200)
    """

    networks: tuple[Weights, ...]
    frames: int  # that it has learned from
    own_plays: Plays | None = None  # of the user's logs; without them, those of the shipped model are shown
    is_live: bool = True  # whether `predict` corrects itself as a match goes on

    FORMAT: ClassVar[str] = "soccerlab mixture"
    VERSION: ClassVar[int] = 1
    SHIPPED: ClassVar = DATA / "forecaster.npz"

    def __repr__(self) -> str:
        return f"<MixtureForecaster: {len(self.networks)} networks, learned from {self.frames:,} frames>"

    @classmethod
    def fit(cls, matches: MatchSources, *, networks: int = NETWORKS, steps: int | None = None, seed: int = 0) -> Self:
        """Learn from these matches alone. With under twenty or so, `load().adapt(matches)` is better, and it warns.

        `steps` is the length of each network's training; by default it follows the amount of play.
        """
        _require_count("networks", networks)
        examples, patterns = _lessons(matches)
        count = len(examples.ball)
        schedule = _with_steps(fitting_schedule(count), steps)
        if count < ENOUGH_FRAMES:
            warnings.warn(
                f"these logs hold only {count:,} frames to learn from, so expect a worse model than the shipped one, "
                "which learned from 22 matches; load_forecaster().adapt(matches) keeps what it knows and adds these",
                WeakModelWarning,
                stacklevel=3,
            )
        return cls(ensemble.fitted(networks, examples, schedule, seed), count, Plays(patterns))

    def adapt(self, matches: MatchSources, *, steps: int | None = None, seed: int = 0) -> Self:
        """A new model that has learned these matches too, and shows their plays."""
        examples, patterns = _lessons(matches)
        schedule = _with_steps(adapting_schedule(len(examples.ball)), steps)
        known = () if self.own_plays is None else self.own_plays.patterns
        plays = Plays([*known, *patterns]) if patterns else self.own_plays
        networks = ensemble.adapted(self.networks, examples, schedule, seed)
        return replace(self, networks=networks, frames=self.frames + len(examples.ball), own_plays=plays)

    def frame_only(self) -> Self:
        """The same model without its live correction: it reads the frame in question and nothing before it."""
        return replace(self, is_live=False)

    def predict(self, match: Match, frames: ArrayLike, horizons: Sequence[int] = HORIZONS) -> Floats:
        """(frames, horizons, 6, 10): the chance of the ball being in each zone, if play goes on until then.

        It is corrected by how the model's forecasts have fared in this match so far. The first call for a
        match catches up on that, and later calls build on it.
        """
        frames, ahead = checked_frames(match, frames), reachable_horizons(horizons)
        maps = np.empty((len(frames), len(ahead), *ZONES.shape))
        for first in range(0, len(frames), _CHUNK):
            chunk = frames[first : first + _CHUNK]
            forecasts = self._forecasts(situations_of(match, chunk), ahead)
            found = forecasts.maps
            if self.is_live:
                known = _EVIDENCE.setdefault(match, WeakKeyDictionary()).setdefault(self, {})
                found = live.corrected(forecasts, match, chunk, self._forecasts, known)
            turned = match.attacking_side[chunk, None, None, None] == RIGHT
            maps[first : first + _CHUNK] = np.where(turned, turn_maps(found), found)
        return maps

    def predict_scene(self, scene: Scene, horizons: Sequence[int] = HORIZONS) -> Floats:
        """(horizons, 6, 10), for open play in which the kicker's side touched the ball last."""
        maps = self._forecasts(situation_of(checked_scene(scene)), reachable_horizons(horizons)).maps[0]
        return turn_maps(maps).copy() if scene.side == RIGHT else maps

    def _forecasts(self, situations: Situations, horizons: Ints) -> live.Forecasts:
        inputs, ahead = inputs_of(situations), horizons.astype(float)
        maps = np.zeros((len(self.networks), len(inputs.view), len(ahead), *ZONES.shape))
        for weights, own in zip(self.networks, maps, strict=True):
            add_maps(forward(weights, inputs).outputs, inputs.routes, inputs.view, ahead, *_EDGES, own)
        mean = np.maximum(maps.sum(axis=0), _LEAST_CHANCE)
        return live.Forecasts(mean / mean.sum(axis=(2, 3), keepdims=True), maps[-1], inputs.view, ahead)

    @property
    def plays(self) -> Plays:
        return shipped_plays() if self.own_plays is None else self.own_plays

    def similar_plays(
        self, match: Match, frame: int, count: int = 5, *, teams: str | Sequence[str] | None = None
    ) -> pd.DataFrame:
        """The past plays that went through a moment most like this frame, of any team or of the named ones.

        match, team, frame, cycle   where that moment is in the past log
        cycles_left, outcome        how the play went on and ended
        distance                    metres; lower is more alike
        route                       (cycles_left + 1, 2): the ball from then on, laid on this match's pitch
        pattern                     the whole play, as SPPM keeps it
        """
        frames = checked_frames(match, [frame])
        return self.plays.similar(situations_of(match, frames), int(match.attacking_side[frames[0]]), count, teams)

    def similar_plays_to_scene(
        self, scene: Scene, count: int = 5, *, teams: str | Sequence[str] | None = None
    ) -> pd.DataFrame:
        return self.plays.similar(situation_of(scene), scene.side, count, teams)

    def save(self, path: StrPath) -> None:
        """Write the model as plain arrays; docs/forecaster-format.md gives the layout."""
        layers = {name: np.stack([weights[name] for weights in self.networks]).astype(np.float16) for name in LAYERS}
        plays = {} if self.own_plays is None else self.own_plays.arrays()
        storage.write_arrays(
            path, self.FORMAT, self.VERSION, {"frames": self.frames, "live": self.is_live, **layers, **plays}
        )

    @classmethod
    def load(cls, path: StrPath | None = None) -> Self:
        """Read a saved model; without a path, the one that ships."""
        path = cls.SHIPPED if path is None else path
        arrays = storage.read_arrays(path, cls.FORMAT, cls.VERSION)
        count = max(1, len(storage.checked_array(path, arrays, next(iter(LAYERS)), (None, None, None))))
        layers = {
            name: storage.checked_array(path, arrays, name, (count, inputs + 1, outputs)).astype(np.float32)
            for name, (inputs, outputs) in LAYERS.items()
        }
        for name, layer in layers.items():
            if np.abs(layer).max() > _LARGEST_WEIGHT:
                raise ValueError(f"{path}: the model file is damaged: the array {name} holds an impossible weight")
        return cls(
            tuple({name: layer[index] for name, layer in layers.items()} for index in range(count)),
            int(storage.checked_array(path, arrays, "frames", (), "iu")),
            stored_plays(path, arrays) if "play_heads" in arrays else None,
            bool(storage.checked_array(path, arrays, "live", (), "b")),
        )


def _lessons(matches: MatchSources) -> tuple[Examples, list[Pattern]]:
    parts = map_matches(_lessons_of, matches, description="Reading")
    examples = joined([part for part, _ in parts])
    if not len(examples.ball):
        raise ValueError("the logs hold no open play, so there is nothing to learn from")
    return examples, [pattern for _, patterns in parts for pattern in patterns]


def _lessons_of(match: Match) -> tuple[Examples, list[Pattern]]:
    return examples_of(match), find_patterns(match)


def _with_steps(schedule: Schedule, steps: int | None) -> Schedule:
    return schedule if steps is None else schedule._replace(steps=_require_count("steps", steps))


def _require_count(name: str, value: int) -> int:
    if not isinstance(value, int | np.integer) or value < 1:
        raise ValueError(f"{name} must be a whole number from 1, not {value!r}")
    return int(value)
