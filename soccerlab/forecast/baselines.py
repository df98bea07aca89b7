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
from soccerlab.forecast.base import HORIZONS, Forecaster, checked_frames, checked_horizons
from soccerlab.forecast.truth import LONGEST_HORIZON, attack_signs, ball_ahead, possession_frames, reachable_horizons
from soccerlab.logs import Match, MatchSources, map_matches
from soccerlab.world.motion import roll_distance
from soccerlab.world.numeric import Floats, Ints
from soccerlab.world.pitch import RIGHT
from soccerlab.world.scene import Scene, checked_scene
from soccerlab.world.zones import ZONES, turn_maps

_CERTAIN = np.eye(ZONES.size)
_COUNTS_SHAPE = (LONGEST_HORIZON + 1, ZONES.size, ZONES.size)


class _BallForecaster(ABC):
    """A forecaster that sees the ball alone."""

    def predict(self, match: Match, frames: ArrayLike, horizons: Sequence[int] = HORIZONS) -> Floats:
        """(frames, horizons, 6, 10): the chance of the ball being in each zone."""
        frames = checked_frames(match, frames)
        return self._maps(match.ball[frames], attack_signs(match, frames), match.physics.server.ball_decay, horizons)

    def predict_scene(self, scene: Scene, horizons: Sequence[int] = HORIZONS) -> Floats:
        """(horizons, 6, 10), with the kicker's side attacking."""
        signs = np.array([-1.0 if checked_scene(scene).side == RIGHT else 1.0])
        return self._maps(scene.ball[None], signs, scene.physics.server.ball_decay, horizons)[0]

    def _maps(self, balls: Floats, signs: Floats, decay: float, horizons: Sequence[int]) -> Floats:
        ahead = checked_horizons(horizons)
        maps = self._chances(balls * signs[:, None], decay, ahead).reshape(len(balls), len(ahead), *ZONES.shape)
        maps[signs < 0] = turn_maps(maps[signs < 0])
        return maps

    @abstractmethod
    def _chances(self, balls: Floats, decay: float, horizons: Ints) -> Floats:
        """(balls, horizons, zones), for an attack towards +x."""


class Stay(_BallForecaster):
    """The ball stays in its zone."""

    def _chances(self, balls: Floats, decay: float, horizons: Ints) -> Floats:
        return _CERTAIN[np.repeat(ZONES.zone_of(balls)[:, None], len(horizons), axis=1)]


class Roll(_BallForecaster):
    """The ball goes where it would if nobody touched it."""

    def _chances(self, balls: Floats, decay: float, horizons: Ints) -> Floats:
        rolled = roll_distance(balls[:, None, 2:], horizons[:, None].astype(float), decay)
        return _CERTAIN[ZONES.zone_of(balls[:, None, :2] + rolled)]


@dataclass(frozen=True, eq=False, repr=False)
class Markov(_BallForecaster):
    """How often the ball went from each zone to each other, with the pitch turned for the side that has it.

    From a zone that it has never seen, the ball stays.
    """

    counts: Ints  # (horizons 0 to 50, from, to)

    FORMAT: ClassVar[str] = "soccerlab markov"
    VERSION: ClassVar[int] = 1
    SHIPPED: ClassVar = DATA / "markov.npz"

    @classmethod
    def fit(cls, matches: MatchSources) -> Self:
        model = cls(np.zeros(_COUNTS_SHAPE, np.int64)).adapt(matches)
        if not model.counts.any():
            raise ValueError("the logs hold no open play in which a side has the ball, so there is nothing to learn")
        return model

    def adapt(self, matches: MatchSources) -> Self:
        """A new model that has counted these matches too."""
        counts = self.counts.astype(np.int64)
        for moves in map_matches(_moves, matches, description="Counting"):
            np.add.at(counts.reshape(-1), *moves)
        return type(self)(counts)

    def save(self, path: StrPath) -> None:
        storage.write_arrays(path, self.FORMAT, self.VERSION, {"counts": self.counts.astype(np.uint32)})

    @classmethod
    def load(cls, path: StrPath | None = None) -> Self:
        """A saved model; by default the one that ships."""
        path = cls.SHIPPED if path is None else path
        arrays = storage.read_arrays(path, cls.FORMAT, cls.VERSION)
        return cls(storage.checked_array(path, arrays, "counts", _COUNTS_SHAPE, "u"))

    def _chances(self, balls: Floats, decay: float, horizons: Ints) -> Floats:
        zones = ZONES.zone_of(balls)[:, None]
        counts = self.counts[reachable_horizons(horizons), zones]
        totals = counts.sum(axis=-1, keepdims=True)
        return np.where(totals > 0, counts / np.maximum(totals, 1), _CERTAIN[zones])


def _moves(match: Match) -> tuple[Ints, Ints]:
    """The flat cells of the counts that a match adds to, and how much."""
    frames, horizons = possession_frames(match), np.arange(LONGEST_HORIZON + 1)
    positions, unbroken = ball_ahead(match, frames, horizons)
    zones = ZONES.zone_of(positions * attack_signs(match, frames)[:, None, None])
    return np.unique(np.ravel_multi_index((horizons, zones[:, :1], zones), _COUNTS_SHAPE)[unbroken], return_counts=True)


@cache
def _shipped_markov() -> Markov:
    return Markov.load()


def baselines() -> dict[str, Forecaster]:
    """Stay, roll and the shipped Markov model, by name."""
    return {"stay": Stay(), "roll": Roll(), "Markov": _shipped_markov()}
