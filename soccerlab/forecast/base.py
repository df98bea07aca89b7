"""What every forecaster gives: a forecaster is any object with `predict`."""

from collections.abc import Sequence
from typing import Protocol

import numpy as np
from numpy.typing import ArrayLike

from soccerlab.logs import Match
from soccerlab.world.numeric import Bools, Floats, Ints
from soccerlab.world.zones import ZONES, ZoneGrid

HORIZONS = (5, 10, 20, 30, 50)  # frames
MOST_ZONES = 30_000  # a little more than squares of half a metre give


class Forecaster(Protocol):
    def predict(self, match: Match, frames: ArrayLike, horizons: Sequence[int] = HORIZONS) -> Floats:
        """(frames, horizons, rows, columns): where the ball will be, in the log's frame; each map sums to 1.

        Nothing after the frame in question may be read.
        """


def checked_frames(match: Match, frames: ArrayLike) -> Ints:
    """One frame or many as a flat array; a ValueError names the first that the match lacks."""
    if not isinstance(match, Match):
        raise ValueError(
            f"this needs a Match, such as read_match(path), not a {type(match).__name__}; a scene goes to predict_scene"
        )
    values = np.asarray(frames).reshape(-1)
    if len(values) and values.dtype.kind not in "iu":
        raise ValueError(f"{match.source}: frames must be whole numbers, not {values.dtype}")
    outside = values[(values < 0) | (values >= len(match))]
    if len(outside):
        raise ValueError(f"{match.source}: there is no frame {outside[0]}; frames run from 0 to {len(match) - 1}")
    return values.astype(np.int64)


def checked_horizons(horizons: ArrayLike) -> Ints:
    values = np.asarray(horizons).reshape(-1)
    if (
        not len(values)
        or values.dtype.kind not in "iuf"
        or not all(0 <= each < 1e18 and each % 1 == 0 for each in values.tolist())
    ):
        raise ValueError(f"horizons must be whole numbers of cycles, 0 or more, not {horizons!r}")
    return values.astype(np.int64)


def checked_grid(grid: object) -> ZoneGrid:
    if not isinstance(grid, ZoneGrid):
        raise ValueError(
            f"grid must be a ZoneGrid, such as ZoneGrid(range(-50, 51, 5), range(-30, 31, 5)), not {grid!r:.60}"
        )
    if grid.size > MOST_ZONES:
        raise ValueError(f"a forecast has at most {MOST_ZONES:,} zones, and this grid has {grid.size:,}")
    return grid


def occupied(match: Match, frames: Ints) -> Bools:
    """Which of these frames have anybody on the pitch. The others get no forecast, which a uniform map stands for.

    It is a ValueError if that leaves nothing to answer.
    """
    found = np.asarray(match.active[frames].any(axis=1))
    if len(frames) and not found.any():
        raise ValueError(f"{match.source}, frame {frames[0]}: nobody is on the pitch, so there is no play to forecast")
    return found


def regridded(maps: Floats, grid: ZoneGrid, source: ZoneGrid = ZONES) -> Floats:
    """Maps (..., rows, columns) of the `source` grid on another, each zone's chance spread evenly over it."""
    if grid == source:
        return maps
    return _overlaps(source.y_edges, grid.y_edges).T @ maps @ _overlaps(source.x_edges, grid.x_edges)


def _overlaps(edges: Floats, others: Floats) -> Floats:
    """The share of each interval between `edges` that lies in each interval between `others`."""
    return np.diff(((others - edges[:-1, None]) / np.diff(edges)[:, None]).clip(0.0, 1.0))
