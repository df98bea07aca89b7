"""What every forecaster gives: a forecaster is any object with `predict`."""

from collections.abc import Callable, Sequence
from typing import Protocol

import numpy as np
from numpy.typing import ArrayLike

from soccerlab.logs import Match
from soccerlab.world.numeric import Bools, Floats, Ints
from soccerlab.world.physics import ServerParams
from soccerlab.world.pitch import HALF_LENGTH, HALF_WIDTH
from soccerlab.world.rules import ball_limits
from soccerlab.world.zones import ZONES, ZoneGrid

HORIZONS = (5, 10, 20, 30, 50)  # frames
MOST_ZONES = 30_000  # a little more than squares of half a metre give
_TRACE = 1e-15  # of probability, on a square metre
_PATH_CELLS = 32  # along each side of the keepaway area


class Forecaster(Protocol):
    def predict(self, match: Match, frames: ArrayLike, horizons: Sequence[int] = HORIZONS) -> Floats:
        """(frames, horizons, rows, columns): where the ball will be, in the log's frame; each map sums to 1.

        `horizons` are cycles after each of the `frames` of the `match`. Nothing after that frame may be read.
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


def refined(grid: ZoneGrid, inner_x: ArrayLike, inner_y: ArrayLike) -> ZoneGrid:
    """The grid with these edges too, as far as they lie on the pitch."""
    x, y = np.union1d(grid.inner_x, inner_x), np.union1d(grid.inner_y, inner_y)
    return ZoneGrid(tuple(x[np.abs(x) < HALF_LENGTH]), tuple(y[np.abs(y) < HALF_WIDTH]))


def maps_in_area(maps_on: Callable[[ZoneGrid], Floats], grid: ZoneGrid, server: ServerParams) -> Floats:
    """A forecast on the grid, given that the ball is in the keepaway area. `maps_on` gives it on any grid."""
    limit_x, limit_y = limits = ball_limits(server)
    cut = refined(grid, (-limit_x, limit_x), (-limit_y, limit_y))
    inside = (np.abs(cut.centres) < limits).all(axis=1).reshape(cut.shape)
    # Where the forecast has nothing inside, a trace that is spread evenly is all that remains.
    maps = inside * (maps_on(cut) + _TRACE * np.outer(np.diff(cut.y_edges), np.diff(cut.x_edges)))
    return regridded(maps / maps.sum(axis=(-2, -1), keepdims=True), grid, cut)


def path_in_area(maps_on: Callable[[ZoneGrid], Floats], server: ServerParams) -> Floats:
    """(..., 2): the mean of that forecast."""
    edges = (np.linspace(-limit, limit, _PATH_CELLS + 1) for limit in ball_limits(server))
    grid = refined(ZoneGrid((), ()), *edges)
    maps = maps_in_area(maps_on, grid, server)
    return maps.reshape(*maps.shape[:-2], grid.size) @ grid.centres


def regridded(maps: Floats, grid: ZoneGrid, source: ZoneGrid = ZONES) -> Floats:
    """Maps (..., rows, columns) of the `source` grid on another, each zone's chance spread evenly over it."""
    if grid == source:
        return maps
    return _overlaps(source.y_edges, grid.y_edges).T @ maps @ _overlaps(source.x_edges, grid.x_edges)


def _overlaps(edges: Floats, others: Floats) -> Floats:
    """The share of each interval between `edges` that lies in each interval between `others`."""
    return np.diff(((others - edges[:-1, None]) / np.diff(edges)[:, None]).clip(0.0, 1.0))
