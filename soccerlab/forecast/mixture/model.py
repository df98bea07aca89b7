"""The default forecaster: fitting, adapting, forecasting and storing."""

from __future__ import annotations

import warnings
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from numbers import Real
from typing import TYPE_CHECKING, ClassVar, NamedTuple, Self

import numpy as np
from numpy.typing import ArrayLike

from soccerlab.data import DATA
from soccerlab.extras import require_extra
from soccerlab.files import StrPath
from soccerlab.forecast import storage
from soccerlab.forecast.base import HORIZONS, checked_frames, checked_grid, occupied
from soccerlab.forecast.mixture import model_file, training
from soccerlab.forecast.mixture.correction import BLOCK, Correction
from soccerlab.forecast.mixture.examples import Examples, examples_of, joined
from soccerlab.forecast.mixture.forecasts import Forecasts, KeepawayForecasts
from soccerlab.forecast.mixture.plays import Plays, shipped_plays, stored_plays
from soccerlab.forecast.mixture.situations import Situations, situation_of, situations_of, turned_frames
from soccerlab.forecast.mixture.training import adapting_schedule, fitting_schedule
from soccerlab.forecast.sppm.patterns import Pattern, find_patterns
from soccerlab.forecast.truth import reachable_horizons
from soccerlab.learning import Schedule, WeakModelWarning, Weights, require_counts
from soccerlab.logs import Match, MatchSources
from soccerlab.logs.parallel import map_distinct
from soccerlab.progress import with_progress
from soccerlab.world.numeric import Floats, Ints
from soccerlab.world.physics import Physics
from soccerlab.world.pitch import attack_sign, facing_right
from soccerlab.world.scene import Scene, checked_scene
from soccerlab.world.zones import ZONES, ZoneGrid, maps_facing_right, turn_maps

if TYPE_CHECKING:
    import pandas as pd

NETWORKS = 1
ENOUGH_FRAMES = 90_000  # about twenty matches; a model fitted on fewer falls behind the shipped one
ENOUGH_TO_ADAPT = 2_000  # frames, of about half a match
_CHUNK = 384  # frames at a time on the 60 zones, so that the layers stay in the processor's cache
_CHUNK_CELLS = 2**20  # and fewer where their maps would have more cells than this


@dataclass(frozen=True, eq=False, repr=False)
class MixtureForecaster:
    """A small network, or the mean of several, that gives a mixture over where the ball will be.

    A model never changes: `adapt` gives a new one.

        model = MixtureForecaster.load().adapt("logs/next-opponent")
        model.predict(match, [1200], horizons=(10, 25))
        model.similar_plays(match, 1200)
    """

    networks: tuple[Weights, ...]
    frames: int  # that it has learned from
    own_plays: Plays | None = None  # of the user's logs; without them, those of the shipped model are shown
    reads_past: bool = True  # whether `predict` reads the match so far, and corrects itself by it
    learned_from: frozenset[str] = frozenset()  # the matches' fingerprints
    knows_real_football: bool = False  # whether any of them was not played on the simulator

    FORMAT: ClassVar[str] = model_file.STORED.name
    SHIPPED: ClassVar = DATA / "forecaster.npz"

    def __repr__(self) -> str:
        networks = f"{len(self.networks)} network{'s' * (len(self.networks) > 1)}"
        return f"<MixtureForecaster: {networks}, learned from {self.frames:,} frames>"

    @classmethod
    def fit(
        cls,
        matches: MatchSources,
        *,
        networks: int = NETWORKS,
        steps: int | None = None,
        seed: int = 0,
        weights: Mapping[str, float] | None = None,
        bootstrap_steps: int | None = None,
    ) -> Self:
        """Learn from these `matches` alone. With under twenty or so, `load().adapt(matches)` is better, and it warns.

        steps            the length of each network's training; by default it follows the amount of play
        weights          by a match's fingerprint, how much each of its frames counts; by default 1
        bootstrap_steps  further steps, on targets that the trained network's own forecasts complete; by default none

        So many `networks` are trained from this `seed`, and their forecasts are pooled.
        """
        require_counts(networks=networks or 0, steps=steps, bootstrap_steps=bootstrap_steps)
        require_extra("train")
        data = _training_data(matches)
        count, shares = len(data.examples.ball), _shares(data.frames, weights or {})
        if count < ENOUGH_FRAMES:
            warnings.warn(
                f"these logs hold only {count:,} frames to learn from, so expect a worse model than the shipped one; "
                "adapting keeps what it knows and adds these",
                WeakModelWarning,
                stacklevel=3,
            )
        schedule = _with_steps(fitting_schedule(count), steps)
        fitted = training.fitted(networks, data.examples, shares, schedule, seed, bootstrap_steps)
        return cls(fitted, count, Plays(data.patterns), True, frozenset(data.frames), data.real_football)

    def adapt(self, matches: MatchSources, *, steps: int | None = None, seed: int = 0) -> Self:
        """A new model that has learned these matches too, and shows their plays.

        `steps` and `seed` are those of the training, as for `fit`.
        """
        require_counts(steps=steps)
        require_extra("train")
        examples, patterns, frames, real_football = _training_data(matches)
        if (count := len(examples.ball)) < ENOUGH_TO_ADAPT:
            message = f"these logs hold only {count:,} frames to learn from, so adapting may not help"
            warnings.warn(message, WeakModelWarning, stacklevel=2)
        schedule = _with_steps(adapting_schedule(len(examples.ball)), steps)
        known = () if self.own_plays is None else self.own_plays.patterns
        return replace(
            self,
            networks=training.adapted(self.networks, examples, schedule, seed),
            frames=self.frames + len(examples.ball),
            own_plays=Plays([*known, *patterns]) if patterns else self.own_plays,
            learned_from=self.learned_from.union(frames),
            knows_real_football=self.knows_real_football or real_football,
        )

    def frame_only(self) -> Self:
        """The same model, but it reads the frame in question and nothing before it, as it does with a scene."""
        return replace(self, reads_past=False)

    def predict(
        self, match: Match, frames: ArrayLike, horizons: Sequence[int] = HORIZONS, grid: ZoneGrid = ZONES
    ) -> Floats:
        """(frames, horizons, rows, columns): the chance of the ball being in each zone, if play goes on until then.

        It is corrected by how the model's forecasts have fared in this match so far. The first call for a
        match catches up on that, and later calls build on it. A frame with nobody on the pitch gets no forecast:
        among others its maps are uniform, and alone it is a ValueError.

        `horizons` are cycles after each of the `frames`, and `grid` cuts the pitch into zones.

        >>> import soccerlab as sl
        >>> sl.load_forecaster().predict(sl.sample_match(), [100], horizons=(10, 20)).shape
        (1, 2, 6, 10)
        """
        frames, ahead, grid = checked_frames(match, frames), reachable_horizons(horizons), checked_grid(grid)
        maps = np.full((len(frames), len(ahead), *grid.shape), 1.0 / grid.size)
        for rows, forecasts in self._in_chunks(match, frames, ahead, grid):
            found = forecasts.on_grid(grid)
            turned = turned_frames(match, frames[rows])
            found[turned] = turn_maps(found[turned])
            maps[rows] = found
        return maps

    def predict_path(self, match: Match, frames: ArrayLike, horizons: Sequence[int] = HORIZONS) -> Floats:
        """(frames, horizons, 2): the ball's expected x and y in a `match`; NaN where `predict` has no forecast."""
        frames, ahead = checked_frames(match, frames), reachable_horizons(horizons)
        paths = np.full((len(frames), len(ahead), 2), np.nan)
        for rows, forecasts in self._in_chunks(match, frames, ahead, ZONES):
            paths[rows] = forecasts.path() * attack_sign(turned_frames(match, frames[rows]))[:, None, None]
        return paths

    def predict_scene(self, scene: Scene, horizons: Sequence[int] = HORIZONS, grid: ZoneGrid = ZONES) -> Floats:
        """(horizons, rows, columns) on `grid`: `predict` for a `scene`, whose kicker's side touched the ball last."""
        maps = self._of_scene(scene, horizons).on_grid(checked_grid(grid))[0]
        return maps_facing_right(maps, scene.attack_side)

    def predict_scene_path(self, scene: Scene, horizons: Sequence[int] = HORIZONS) -> Floats:
        """(horizons, 2): the ball's expected x and y, so many cycles after a `scene`."""
        return facing_right(self._of_scene(scene, horizons).path()[0], scene.attack_side)

    def _of_scene(self, scene: Scene, horizons: Sequence[int]) -> Forecasts | KeepawayForecasts:
        self._require_known_game(checked_scene(scene).physics, "scene")
        return self._forecasts(situation_of(scene.as_refereed()), reachable_horizons(horizons), scene.physics)

    def _forecasts(self, situations: Situations, horizons: Ints, physics: Physics) -> Forecasts | KeepawayForecasts:
        if physics.server.keepaway:
            return KeepawayForecasts(self.networks, situations, horizons, physics.server)
        return Forecasts(self.networks, situations, horizons)

    def _in_chunks(
        self, match: Match, frames: Ints, horizons: Ints, grid: ZoneGrid
    ) -> Iterator[tuple[Ints, Forecasts | KeepawayForecasts]]:
        """Rows of `frames`, and their forecasts."""
        self._require_known_game(match.physics, match.source)
        answered = np.flatnonzero(occupied(match, frames))
        size = min(max(_CHUNK_CELLS // (len(horizons) * grid.size), 1), _CHUNK)
        if self.reads_past and len(answered) > size:
            self._correction.evidence(match, int(frames.max()) // BLOCK)  # At once is quicker than bit by bit.
        for first in with_progress(range(0, len(answered), size), "Forecasting", "batch"):
            rows = answered[first : first + size]
            forecasts = self._forecasts(situations_of(match, frames[rows], self.reads_past), horizons, match.physics)
            if self.reads_past and isinstance(forecasts, Forecasts):
                forecasts.corrected = self._correction.maps(forecasts, match, frames[rows])
            yield rows, forecasts

    @cached_property
    def _correction(self) -> Correction:
        return Correction(self.networks)

    def _require_known_game(self, physics: Physics, source: str) -> None:
        if _is_real_football(physics) and not self.knows_real_football:
            raise ValueError(
                f"{source}: this match was not played on the simulator, and the model knows no other game; "
                "fit_forecaster(matches) learns from such matches"
            )

    @property
    def plays(self) -> Plays:
        return shipped_plays() if self.own_plays is None else self.own_plays

    def similar_plays(
        self, match: Match, frame: int, count: int = 5, *, teams: str | Sequence[str] | None = None
    ) -> pd.DataFrame:
        """The `count` past plays that went through a moment most like this `frame`, of any or of the named `teams`.

        match, team, frame, cycle   where that moment is in the past log
        cycles_left, outcome        how the play went on and ended
        distance                    metres; lower is more alike
        route                       (cycles_left + 1, 2): the ball from then on, laid on this match's pitch
        pattern                     the whole play, as SPPM keeps it
        """
        frames = checked_frames(match, [frame])
        situation = situations_of(match, frames, with_past=False)
        return self.plays.similar(situation, int(turned_frames(match, frames)[0]), count, teams)

    def similar_plays_to_scene(
        self, scene: Scene, count: int = 5, *, teams: str | Sequence[str] | None = None
    ) -> pd.DataFrame:
        """`similar_plays` for a `scene`, with the same `count` and `teams`."""
        return self.plays.similar(situation_of(checked_scene(scene)), scene.attack_side, count, teams)

    def save(self, path: StrPath) -> None:
        """Write the model to `path` as plain arrays; docs/forecaster-format.md gives the layout."""
        facts = {"frames": self.frames, "reads_past": self.reads_past, "real_football": self.knows_real_football}
        learned = {"learned_from": storage.fingerprint_array(self.learned_from)}
        plays = {} if self.own_plays is None else self.own_plays.arrays()
        layers = model_file.network_arrays(self.networks)
        storage.write_arrays(path, model_file.STORED, {**facts, **learned, **layers, **plays})

    @classmethod
    def load(cls, path: StrPath | None = None) -> Self:
        """Read a saved model; without a path, the one that ships."""
        path = cls.SHIPPED if path is None else path
        arrays = storage.read_arrays(path, model_file.STORED)
        return cls(
            model_file.stored_networks(path, arrays),
            int(storage.checked_array(path, arrays, "frames", (), "iu")),
            stored_plays(path, arrays) if "play_heads" in arrays else None,
            bool(storage.checked_array(path, arrays, "reads_past", (), "b")),
            storage.stored_fingerprints(path, arrays),
            bool(storage.checked_array(path, arrays, "real_football", (), "b")),
        )


class _TrainingData(NamedTuple):
    examples: Examples
    patterns: list[Pattern]
    frames: dict[str, int]  # how many of the examples each match gave, in their order, by its fingerprint
    real_football: bool


def _training_data(matches: MatchSources) -> _TrainingData:
    examples, patterns, fingerprints, real = zip(*map_distinct(_data_of, matches, "Reading"), strict=True)
    if not any(len(part.ball) for part in examples):
        raise ValueError("the logs hold no open play, so there is nothing to learn from")
    frames = {fingerprint: len(part.ball) for fingerprint, part in zip(fingerprints, examples, strict=True)}
    return _TrainingData(joined(examples), [play for part in patterns for play in part], frames, any(real))


def _shares(frames: Mapping[str, int], weights: Mapping[str, float]) -> Floats:
    """Each example's weight."""
    for fingerprint, weight in weights.items():
        if fingerprint not in frames:
            raise ValueError(f"weights: none of the matches has the fingerprint {fingerprint!r}")
        if not isinstance(weight, Real) or not 0.0 < float(weight) < np.inf:
            raise ValueError(f"weights: that of {fingerprint} must be a number above 0, not {weight!r}")
    return np.repeat([float(weights.get(fingerprint, 1.0)) for fingerprint in frames], list(frames.values()))


def _data_of(match: Match) -> tuple[Examples, list[Pattern], str, bool]:
    return examples_of(match), find_patterns(match), match.fingerprint, _is_real_football(match.physics)


def _is_real_football(physics: Physics) -> bool:
    return not physics.simulated


def _with_steps(schedule: Schedule, steps: int | None) -> Schedule:
    return schedule if steps is None else schedule._replace(steps=int(steps))
