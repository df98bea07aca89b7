"""Convex polygons, as lists of corners in the order of rising angle (clockwise on screen, where y is down).

Plain floats, not arrays: a polygon here has a handful of corners, and NumPy's overhead would be most of the work.
"""

import math
from collections.abc import Iterator, Sequence

import numpy as np

from soccerlab.world.numeric import Floats, Ints

Point = tuple[float, float]
Polygon = list[Point]

TOLERANCE = 1e-9  # in the polygon's unit of length
_PARALLEL = 1e-100  # a ray along an edge meets it very far away
_FAR = 1e50


def edges(polygon: Polygon) -> Iterator[tuple[Point, Point]]:
    return zip(polygon, polygon[1:] + polygon[:1], strict=True)


def area(polygon: Polygon) -> float:
    return sum(x * next_y - next_x * y for (x, y), (next_x, next_y) in edges(polygon)) / 2.0


def clip(polygon: Polygon, point: Point, normal: Point) -> Polygon:
    """What is left once the half-plane that `normal` points into from `point` is cut off; [] if it has no area."""
    (origin_x, origin_y), length = point, math.hypot(*normal)
    normal_x, normal_y = normal[0] / length, normal[1] / length
    heights = [(x - origin_x) * normal_x + (y - origin_y) * normal_y for x, y in polygon]
    if not polygon or max(heights) <= TOLERANCE:
        return polygon
    if min(heights) >= -TOLERANCE:
        return []
    kept = []
    (last_x, last_y), last_height = polygon[-1], heights[-1]
    for (x, y), height in zip(polygon, heights, strict=True):
        # A corner on the line stands for the crossing, so that no corner appears twice.
        if height < -TOLERANCE < TOLERANCE < last_height or last_height < -TOLERANCE < TOLERANCE < height:
            share = last_height / (last_height - height)
            kept.append((last_x + share * (x - last_x), last_y + share * (y - last_y)))
        if height <= TOLERANCE:
            kept.append((x, y))
        last_x, last_y, last_height = x, y, height
    return kept


def contains(polygon: Polygon, point: Point) -> bool:
    """Whether the point is inside or on the outline."""
    for (x, y), end in edges(polygon):
        if (end[0] - x) * (point[1] - y) - (end[1] - y) * (point[0] - x) < -TOLERANCE * math.dist((x, y), end):
            return False
    return bool(polygon)


def outline_in_disc(polygon: Polygon, centre: Point, radius: float) -> list[Point]:
    """The two ends of each edge's part inside the disc; [] if the outline stays outside."""
    ends: list[Point] = []
    for (x, y), end in edges(polygon):
        length = math.dist((x, y), end)
        if length == 0.0:
            continue
        if math.dist((x, y), centre) <= radius and math.dist(end, centre) <= radius:
            ends += (x, y), end
            continue
        along_x, along_y = (end[0] - x) / length, (end[1] - y) / length
        foot = (centre[0] - x) * along_x + (centre[1] - y) * along_y
        spare = radius**2 - ((centre[0] - x) * along_y - (centre[1] - y) * along_x) ** 2
        if spare >= 0.0:
            first, last = max(0.0, foot - math.sqrt(spare)), min(length, foot + math.sqrt(spare))
            if first <= last:
                ends += [(x + run * along_x, y + run * along_y) for run in (first, last)]
    return ends


def ray_spans(polygons: Sequence[Polygon], targets: Ints, start: Point, directions: Floats) -> tuple[Floats, Floats]:
    """How far along each ray it enters and leaves its polygon; 0 and 0 if it misses.

    The rays have unit vectors (2, rays), and `targets` says which of the polygons each is cast at.
    """
    (start_x, start_y), most = start, max(map(len, polygons), default=0) or 1
    numbers: list[float] = []
    for polygon in polygons:
        # Each edge's inward normal, and by how much the start lies outside it.
        for (x, y), (end_x, end_y) in edges(polygon):
            numbers += y - end_y, end_x - x, (end_y - y) * (start_x - x) - (end_x - x) * (start_y - y)
        numbers += (0.0, 0.0, 0.0 if polygon else 1.0) * (most - len(polygon))
    normal_x, normal_y, outside = np.array(numbers).reshape(-1, most, 3).T.take(targets, axis=2)
    inward = normal_x * directions[0] + normal_y * directions[1] + _PARALLEL
    crossings, entering = outside / inward, inward > 0.0
    enters = np.maximum.reduce(crossings * entering, initial=0.0)
    leaves = np.minimum.reduce(np.where(entering, _FAR, crossings))
    hits = enters - leaves <= TOLERANCE
    return enters * hits, leaves * hits
