"""Convex polygons, as lists of corners in the order of rising angle (clockwise on screen, where y is down).

Plain floats, not arrays: a polygon here has a handful of corners, and NumPy's overhead would be most of the work.
"""

import math
from collections.abc import Iterator

Point = tuple[float, float]
Polygon = list[Point]

TOLERANCE = 1e-9  # in the polygon's unit of length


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
        if min(height, last_height) < -TOLERANCE and max(height, last_height) > TOLERANCE:
            share = last_height / (last_height - height)
            kept.append((last_x + share * (x - last_x), last_y + share * (y - last_y)))
        if height <= TOLERANCE:
            kept.append((x, y))
        last_x, last_y, last_height = x, y, height
    return kept


def contains(polygon: Polygon, point: Point) -> bool:
    """Whether the point is inside or on the outline."""
    return bool(polygon) and all(
        (end[0] - x) * (point[1] - y) - (end[1] - y) * (point[0] - x) >= -TOLERANCE * math.dist((x, y), end)
        for (x, y), end in edges(polygon)
    )


def outline_in_disc(polygon: Polygon, centre: Point, radius: float) -> list[Point]:
    """The two ends of each edge's part inside the disc; [] if the outline stays outside."""
    ends = []
    for (x, y), end in edges(polygon):
        length = math.dist((x, y), end)
        if length == 0.0:
            continue
        along_x, along_y = (end[0] - x) / length, (end[1] - y) / length
        foot = (centre[0] - x) * along_x + (centre[1] - y) * along_y
        spare = radius**2 - ((centre[0] - x) * along_y - (centre[1] - y) * along_x) ** 2
        if spare >= 0.0:
            first, last = max(0.0, foot - math.sqrt(spare)), min(length, foot + math.sqrt(spare))
            if first <= last:
                ends += [(x + run * along_x, y + run * along_y) for run in (first, last)]
    return ends


def ray_span(polygon: Polygon, start: Point, direction: Point) -> tuple[float, float] | None:
    """How far along a ray, given by a unit vector, it enters and leaves the polygon; None if it misses."""
    if not polygon:
        return None
    (start_x, start_y), (along_x, along_y) = start, direction
    enters, leaves = 0.0, math.inf
    last_x, last_y = polygon[-1]
    for x, y in polygon:
        depth = (x - last_x) * (start_y - y) - (y - last_y) * (start_x - x)
        inward = (x - last_x) * along_y - (y - last_y) * along_x
        if inward > 0.0:
            enters = max(enters, -depth / inward)
        elif inward < 0.0:
            leaves = min(leaves, -depth / inward)
        elif depth < 0.0:
            return None
        last_x, last_y = x, y
    return (enters, max(enters, leaves)) if enters <= leaves + TOLERANCE else None
