"""Voronoi cells by half-plane clipping, for any points on a pitch of any size.

Clipping has no special cases: one point, points on a line and points beyond the pitch all work, and the
cells always tile the pitch. Of several points on one spot, the first owns the cell.
"""

import math
from collections.abc import Sequence
from itertools import repeat

import numpy as np
from numpy.typing import ArrayLike

from soccerlab.world.numeric import Floats
from soccerlab.world.pitch import HALF_LENGTH, HALF_WIDTH
from soccerlab.world.polygon import Point, Polygon, clip

Bounds = tuple[float, float, float, float]  # least x, least y, greatest x, greatest y
PITCH_BOUNDS: Bounds = (-HALF_LENGTH, -HALF_WIDTH, HALF_LENGTH, HALF_WIDTH)


def voronoi_cell(points: Sequence[Point], owner: int, bounds: Bounds = PITCH_BOUNDS) -> Polygon:
    """The part of the pitch that is nearer to `points[owner]` than to any other point; [] if there is none."""
    left, top, right, bottom = bounds
    cell = [(left, top), (right, top), (right, bottom), (left, bottom)]
    x, y = spot = points[owner]
    distances = list(map(math.dist, points, repeat(spot)))
    radii = list(map(math.dist, cell, repeat(spot)))
    for other in sorted(range(len(points)), key=distances.__getitem__):
        if distances[other] == 0.0:
            if other < owner:
                return []
            continue
        if not cell or distances[other] > 2.0 * max(radii):
            break  # This bisector, and every later one, passes outside the cell.
        other_x, other_y = rival = points[other]
        for corner, radius in zip(cell, radii):  # noqa: B905 (strict would take as long as the test)
            if math.dist(corner, rival) <= radius:
                cell = clip(cell, ((x + other_x) / 2.0, (y + other_y) / 2.0), (other_x - x, other_y - y))
                radii = list(map(math.dist, cell, repeat(spot)))
                break
    return cell


def voronoi_cells(points: ArrayLike, bounds: Bounds = PITCH_BOUNDS) -> list[Floats]:
    """Each point's cell as corners (k, 2). `points` is (n, 2 or more); one with a NaN is absent and gets (0, 2).

    The cells end at the `bounds`: the least x and y, then the greatest. By default those are the pitch's lines.

    >>> voronoi_cells([(20, 30), (60, 30)], bounds=(0, 0, 100, 60))[0].tolist()
    [[0.0, 0.0], [40.0, 0.0], [40.0, 60.0], [0.0, 60.0]]
    """
    spots = np.asarray(points, dtype=float)
    if not spots.size:
        return []
    if spots.ndim != 2 or spots.shape[1] < 2 or np.isinf(spots[:, :2]).any():
        raise ValueError(f"points must be rows of x and y, finite or NaN; these have shape {spots.shape}")
    if not (len(bounds) == 4 and np.isfinite(bounds).all() and bounds[0] < bounds[2] and bounds[1] < bounds[3]):
        raise ValueError(f"bounds must be (least x, least y, greatest x, greatest y), not {bounds}")
    present = np.flatnonzero(~np.isnan(spots[:, :2]).any(axis=1))
    placed = [(x, y) for x, y in spots[present, :2].tolist()]
    cells = {index: voronoi_cell(placed, owner, bounds) for owner, index in enumerate(present.tolist())}
    return [np.array(cells.get(index, []), dtype=float).reshape(-1, 2) for index in range(len(spots))]
