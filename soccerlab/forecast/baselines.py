"""The three forecasters that every model is printed beside: stay, roll and Markov."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from typing import ClassVar, Self

import numpy as np
from numpy.typing import ArrayLike

from soccerlab.data import DATA
from soccerlab.files import StrPath
from soccerlab.forecast import storage
from soccerlab.forecast.base import (
    HORIZONS,
    Forecaster,
    checked_frames,
    checked_grid,
    checked_horizons,
    occupied,
    regridded,
)
from soccerlab.forecast.truth import LONGEST_HORIZON, attack_signs, ball_ahead, possession_frames, reachable_horizons
from soccerlab.logs import Match, MatchSources, map_matches
from soccerlab.stored import StoredFormat
from soccerlab.world.motion import roll_distance
from soccerlab.world.numeric import Floats, Ints
from soccerlab.world.physics import Physics
from soccerlab.world.pitch import HALF_LENGTH, HALF_WIDTH, RIGHT
from soccerlab.world.scene import Scene, checked_scene
from soccerlab.world.zones import ZONES, ZoneGrid, turn_maps

_COUNTS_SHAPE = (LONGEST_HORIZON + 1, ZONES.size, ZONES.size)
_STORED = StoredFormat("soccerlab markov", (storage.without_fingerprints,))


class _BallForecaster(ABC):
    """A forecaster that sees the ball alone."""

    def predict(
        self, match: Match, frames: ArrayLike, horizons: Sequence[int] = HORIZONS, grid: ZoneGrid = ZONES
    ) -> Floats:
        """(frames, horizons, rows, columns): the chance of the ball being in each zone of the grid."""
        frames = checked_frames(match, frames)
        answered = occupied(match, frames)
        maps = self._maps(match.ball[frames], attack_signs(match, frames), match.physics, horizons, grid)
        maps[~answered] = 1.0 / grid.size
        return maps

    def predict_scene(self, scene: Scene, horizons: Sequence[int] = HORIZONS, grid: ZoneGrid = ZONES) -> Floats:
        """(horizons, rows, columns), with the kicker's side attacking."""
        signs = _signs_of(scene)
        return self._maps(scene.ball[None], signs, scene.physics, horizons, grid)[0]

    def predict_path(self, match: Match, frames: ArrayLike, horizons: Sequence[int] = HORIZONS) -> Floats:
        """(frames, horizons, 2): the ball's expected x and y."""
        frames = checked_frames(match, frames)
        answered = occupied(match, frames)
        paths = self._paths(match.ball[frames], attack_signs(match, frames), match.physics, horizons)
        paths[~answered] = np.nan
        return paths

    def predict_scene_path(self, scene: Scene, horizons: Sequence[int] = HORIZONS) -> Floats:
        """(horizons, 2): the ball's expected x and y."""
        signs = _signs_of(scene)
        return self._paths(scene.ball[None], signs, scene.physics, horizons)[0]

    def _maps(self, balls: Floats, signs: Floats, physics: Physics, horizons: Sequence[int], grid: ZoneGrid) -> Floats:
        maps = self._chances(balls * signs[:, None], physics, checked_horizons(horizons), checked_grid(grid))
        maps[signs < 0] = turn_maps(maps[signs < 0])
        return maps

    def _paths(self, balls: Floats, signs: Floats, physics: Physics, horizons: Sequence[int]) -> Floats:
        places = self._places(balls * signs[:, None], physics, checked_horizons(horizons))
        return (places * signs[:, None, None]).clip((-HALF_LENGTH, -HALF_WIDTH), (HALF_LENGTH, HALF_WIDTH))

    def _chances(self, balls: Floats, physics: Physics, horizons: Ints, grid: ZoneGrid) -> Floats:
        """(balls, horizons, rows, columns), for an attack towards +x. By default the expected place is certain."""
        zones = grid.zone_of(self._places(balls, physics, horizons))
        return (zones[..., None] == np.arange(grid.size)).reshape(*zones.shape, *grid.shape).astype(float)

    @abstractmethod
    def _places(self, balls: Floats, physics: Physics, horizons: Ints) -> Floats:
        """(balls, horizons, 2): the expected places, for an attack towards +x."""


def _signs_of(scene: Scene) -> Floats:
    return np.array([-1.0 if checked_scene(scene).attack_side == RIGHT else 1.0])


class Stay(_BallForecaster):
    """The ball stays where it is."""

    def _places(self, balls: Floats, physics: Physics, horizons: Ints) -> Floats:
        return balls[:, None, :2].repeat(len(horizons), axis=1)


class Roll(_BallForecaster):
    """The ball goes where it would if nobody touched it."""

    def _places(self, balls: Floats, physics: Physics, horizons: Ints) -> Floats:
        cycles = horizons[:, None].astype(float)
        return balls[:, None, :2] + roll_distance(balls[:, None, 2:], cycles, physics.server.ball_decay)


@dataclass(frozen=True, eq=False, repr=False)
class Markov(_BallForecaster):
    """How often the ball went from each of the 60 zones to each other, with the pitch turned for the side that has it.

    From a zone that it has never seen, the ball stays. On another grid, a zone's chance is spread evenly over it.
    """

    counts: Ints  # (horizons 0 to 50, from, to)
    learned_from: frozenset[str] = frozenset()  # the matches' fingerprints

    FORMAT: ClassVar[str] = _STORED.name
    SHIPPED: ClassVar = DATA / "markov.npz"

    @classmethod
    def fit(cls, matches: MatchSources) -> Self:
        model = cls(np.zeros(_COUNTS_SHAPE, np.int64)).adapt(matches)
        if not model.counts.any():
            raise ValueError("the logs hold no open play in which a side has the ball, so there is nothing to learn")
        return model

    def adapt(self, matches: MatchSources) -> Self:
        """A new model that has counted these matches too."""
        counts, learned = self.counts.astype(np.int64), set(self.learned_from)
        for fingerprint, *moves in map_matches(_moves, matches, description="Counting"):
            np.add.at(counts.reshape(-1), *moves)
            learned.add(fingerprint)
        return type(self)(counts, frozenset(learned))

    def save(self, path: StrPath) -> None:
        learned = storage.fingerprint_array(self.learned_from)
        storage.write_arrays(path, _STORED, {"counts": self.counts.astype(np.uint32), "learned_from": learned})

    @classmethod
    def load(cls, path: StrPath | None = None) -> Self:
        """A saved model; by default the one that ships."""
        path = cls.SHIPPED if path is None else path
        arrays = storage.read_arrays(path, _STORED)
        counts = storage.checked_array(path, arrays, "counts", _COUNTS_SHAPE, "u")
        return cls(counts, storage.stored_fingerprints(path, arrays))

    def _chances(self, balls: Floats, physics: Physics, horizons: Ints, grid: ZoneGrid) -> Floats:
        zones = ZONES.zone_of(balls)[:, None]
        counts = self.counts[reachable_horizons(horizons), zones]
        totals = counts.sum(axis=-1, keepdims=True)
        chances = np.where(totals > 0, counts / np.maximum(totals, 1), zones[..., None] == np.arange(ZONES.size))
        return regridded(chances.reshape(len(balls), len(horizons), *ZONES.shape), grid)

    def _places(self, balls: Floats, physics: Physics, horizons: Ints) -> Floats:
        chances = self._chances(balls, physics, horizons, ZONES)
        return chances.reshape(len(balls), len(horizons), ZONES.size) @ ZONES.centres


def _moves(match: Match) -> tuple[str, Ints, Ints]:
    """A match's fingerprint, the flat cells of the counts that it adds to, and how much."""
    frames, horizons = possession_frames(match), np.arange(LONGEST_HORIZON + 1)
    positions, unbroken = ball_ahead(match, frames, horizons)
    zones = ZONES.zone_of(positions * attack_signs(match, frames)[:, None, None])
    cells = np.ravel_multi_index((horizons, zones[:, :1], zones), _COUNTS_SHAPE)[unbroken]
    return match.fingerprint, *np.unique(cells, return_counts=True)


@cache
def _shipped_markov() -> Markov:
    return Markov.load()


def baselines() -> dict[str, Forecaster]:
    """Stay, roll and the shipped Markov model, by name."""
    return {"stay": Stay(), "roll": Roll(), "Markov": _shipped_markov()}
