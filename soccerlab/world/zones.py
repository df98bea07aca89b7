"""The grid of zones that forecasts are given on."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike, NDArray

from soccerlab.world.numeric import Floats, Ints
from soccerlab.world.pitch import HALF_LENGTH, HALF_WIDTH, LEFT


@dataclass(frozen=True)
class ZoneGrid:
    """Zones cut by inner edges, in metres; the outer zones run to the lines and take in what lies beyond.

    A zone's index is `row * columns + column`, rows from y = -34 and columns from x = -52.5.
    Pictures and the SPPM paper number zones from 1, which is the index plus one.
    """

    inner_x: tuple[float, ...] = (-40, -30, -20, -10, 0, 10, 20, 30, 40)
    inner_y: tuple[float, ...] = (-20, -10, 0, 10, 20)

    def __post_init__(self) -> None:
        for name in ("inner_x", "inner_y"):
            given = getattr(self, name)
            try:
                object.__setattr__(self, name, tuple(float(edge) for edge in given))
            except (TypeError, ValueError):
                raise ValueError(
                    f"{name} must list the zones' inner edges in metres, such as (-20, 0, 20), not {given!r:.60}"
                ) from None
        for edges in (self.x_edges, self.y_edges):
            # Only then is a turned pitch the same grid.
            if not (np.all(np.diff(edges) > 0) and np.allclose(edges, -edges[::-1])):
                raise ValueError(
                    f"zone edges {edges[1:-1].tolist()} must rise, lie on the pitch and be symmetric about 0"
                )

    @property
    def x_edges(self) -> Floats:
        return np.array([-HALF_LENGTH, *self.inner_x, HALF_LENGTH])

    @property
    def y_edges(self) -> Floats:
        return np.array([-HALF_WIDTH, *self.inner_y, HALF_WIDTH])

    @property
    def shape(self) -> tuple[int, int]:
        """(rows, columns)"""
        return len(self.inner_y) + 1, len(self.inner_x) + 1

    @property
    def size(self) -> int:
        return self.shape[0] * self.shape[1]

    @property
    def centres(self) -> Floats:
        """(zones, 2): x, y"""
        x, y = ((edges[1:] + edges[:-1]) / 2 for edges in (self.x_edges, self.y_edges))
        return np.stack(np.meshgrid(x, y), axis=-1).reshape(-1, 2)

    def zone_of(self, points: ArrayLike) -> Ints:
        """The zone index of each of some `points` (..., 2 or more). A point on an edge belongs to the higher zone.

        >>> ZONES.zone_of([(-52, -33), (5, 5)]).tolist()
        [0, 35]
        """
        points = np.asarray(points)
        if np.isnan(points[..., :2]).any():
            raise ValueError("a point that is NaN lies in no zone")
        column = np.searchsorted(self.inner_x, points[..., 0], side="right")
        row = np.searchsorted(self.inner_y, points[..., 1], side="right")
        return row * self.shape[1] + column

    def gaps(self, zones: ArrayLike, others: ArrayLike) -> tuple[Ints, Ints]:
        """How many (columns, rows) lie between some `zones` and some `others`, both given by index."""
        row, column = np.divmod(np.asarray(zones, dtype=int), self.shape[1])
        other_row, other_column = np.divmod(np.asarray(others, dtype=int), self.shape[1])
        return np.abs(column - other_column), np.abs(row - other_row)

    def neighbours(self, zone: int) -> Ints:
        """The indices of the zones, up to eight, that touch the `zone` of this index."""
        if not 0 <= zone < self.size:
            raise ValueError(f"there is no zone {zone}: arrays index them from 0 to {self.size - 1}")
        return np.flatnonzero(np.maximum(*self.gaps(np.arange(self.size), zone)) == 1)


ZONES = ZoneGrid()


def turn_maps(maps: Floats) -> Floats:
    """Zone maps (..., rows, columns) as they lie on a pitch turned by 180 degrees."""
    return maps[..., ::-1, ::-1]


def maps_facing_right(maps: NDArray, side: int) -> NDArray:
    """Zone maps (..., rows, columns) on the pitch on which `side` attacks +x. Applied again, it turns them back."""
    return maps if side == LEFT else turn_maps(maps).copy()
