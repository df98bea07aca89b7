"""The three forecasters that every model is printed beside: stay, roll and Markov."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, partial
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
    maps_in_area,
    occupied,
    path_in_area,
    regridded,
)
from soccerlab.forecast.truth import LONGEST_HORIZON, attack_signs, ball_ahead, possession_frames, reachable_horizons
from soccerlab.logs import Match, MatchSources
from soccerlab.logs.parallel import map_distinct
from soccerlab.stored import StoredFormat
from soccerlab.world.motion import roll_distance
from soccerlab.world.numeric import Floats, Ints
from soccerlab.world.physics import Physics
from soccerlab.world.pitch import HALF_LENGTH, HALF_WIDTH, attack_sign
from soccerlab.world.rules import ball_limits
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
        return self._maps(scene.as_refereed().ball[None], signs, scene.physics, horizons, grid)[0]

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
        return self._paths(scene.as_refereed().ball[None], signs, scene.physics, horizons)[0]

    def _maps(self, balls: Floats, signs: Floats, physics: Physics, horizons: Sequence[int], grid: ZoneGrid) -> Floats:
        maps = self._chances(balls * signs[:, None], physics, checked_horizons(horizons), checked_grid(grid))
        maps[signs < 0] = turn_maps(maps[signs < 0])
        return maps

    def _paths(self, balls: Floats, signs: Floats, physics: Physics, horizons: Sequence[int]) -> Floats:
        places = self._places(balls * signs[:, None], physics, checked_horizons(horizons))
        return _in_play(places * signs[:, None, None], physics)

    def _chances(self, balls: Floats, physics: Physics, horizons: Ints, grid: ZoneGrid) -> Floats:
        """(balls, horizons, rows, columns), for an attack towards +x. By default the expected place is certain."""
        places = _in_play(self._places(balls, physics, horizons), physics)
        if physics.server.keepaway:  # The area's edge may be a zone's too.
            places = np.nextafter(places, 0.0)
        maps = np.zeros((len(balls) * len(horizons), grid.size))
        for zones in _zones_at(places, grid):
            maps[np.arange(len(maps)), zones.ravel()] += 0.5
        return maps.reshape(*places.shape[:-1], *grid.shape)

    @abstractmethod
    def _places(self, balls: Floats, physics: Physics, horizons: Ints) -> Floats:
        """(balls, horizons, 2): the expected places, for an attack towards +x."""


def _in_play(places: Floats, physics: Physics) -> Floats:
    limits = np.minimum(ball_limits(physics.server), (HALF_LENGTH, HALF_WIDTH))
    return places.clip(-limits, limits)


def _zones_at(points: Floats, grid: ZoneGrid) -> tuple[Ints, Ints]:
    """The zone of each point, twice; but on the edge between two rows, both zones, so that no wing is favoured."""
    return grid.zone_of(points), grid.zone_of(np.nextafter(points[..., :2], points[..., :2] - (0.0, 1.0)))


def _signs_of(scene: Scene) -> Floats:
    return np.array([attack_sign(checked_scene(scene).attack_side)])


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
        """Count the ball's moves from zone to zone in these `matches`."""
        model = cls(np.zeros(_COUNTS_SHAPE, np.int64)).adapt(matches)
        if not model.counts.any():
            raise ValueError("the logs hold no open play in which a side has the ball, so there is nothing to learn")
        return model

    def adapt(self, matches: MatchSources) -> Self:
        """A new model that has counted these matches too."""
        counts, learned = self.counts.astype(np.int64), set(self.learned_from)
        for fingerprint, *moves in map_distinct(_moves, matches, "Counting"):
            np.add.at(counts.reshape(-1), *moves)
            learned.add(fingerprint)
        return type(self)(counts, frozenset(learned))

    def save(self, path: StrPath) -> None:
        """Write the counts to `path`, for `load`."""
        learned = storage.fingerprint_array(self.learned_from)
        storage.write_arrays(path, _STORED, {"counts": self.counts.astype(np.uint32), "learned_from": learned})

    @classmethod
    def load(cls, path: StrPath | None = None) -> Self:
        """The model saved at `path`; by default the one that ships."""
        path = cls.SHIPPED if path is None else path
        arrays = storage.read_arrays(path, _STORED)
        counts = storage.checked_array(path, arrays, "counts", _COUNTS_SHAPE, "u")
        return cls(counts, storage.stored_fingerprints(path, arrays))

    def _chances(self, balls: Floats, physics: Physics, horizons: Ints, grid: ZoneGrid) -> Floats:
        maps_on = partial(regridded, self._zone_maps(balls, horizons))
        return maps_in_area(maps_on, grid, physics.server) if physics.server.keepaway else maps_on(grid)

    def _places(self, balls: Floats, physics: Physics, horizons: Ints) -> Floats:
        maps = self._zone_maps(balls, horizons)
        if physics.server.keepaway:
            return path_in_area(partial(regridded, maps), physics.server)
        return maps.reshape(len(balls), len(horizons), ZONES.size) @ ZONES.centres

    def _zone_maps(self, balls: Floats, horizons: Ints) -> Floats:
        zones, others = _zones_at(balls, ZONES)
        maps, on_edge, on_neither_wing = self._from_zones(zones, horizons), zones != others, balls[:, 1] == 0.0
        maps[on_edge] = (maps[on_edge] + self._from_zones(others[on_edge], horizons)) / 2.0
        maps[on_neither_wing] = (maps[on_neither_wing] + maps[on_neither_wing, :, ::-1]) / 2.0
        return maps

    def _from_zones(self, zones: Ints, horizons: Ints) -> Floats:
        counts = self.counts[reachable_horizons(horizons), zones[:, None]]
        totals, stays = counts.sum(axis=-1, keepdims=True), zones[:, None, None] == np.arange(ZONES.size)
        chances = np.where(totals > 0, counts / np.maximum(totals, 1), stays)
        return chances.reshape(len(zones), len(horizons), *ZONES.shape)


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
