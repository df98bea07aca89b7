"""Angles and vectors. Angles are degrees: 0 is +x and 90 is +y, which is down on screen."""

import math

import numpy as np

from soccerlab.compiler import jitable
from soccerlab.world.numeric import Floats, Real


@jitable
def wrap_angle(degrees: Real) -> Real:
    """The same direction as `degrees`, within [-180, 180)."""
    return (degrees + 180.0) % 360.0 - 180.0


@jitable
def direction_of(x: float, y: float) -> float:
    """The direction of the vector (`x`, `y`), in degrees; 0 for the zero vector."""
    if x == 0.0 and y == 0.0:
        return 0.0
    return math.degrees(math.atan2(y, x))


@jitable
def from_polar(length: float, degrees: float) -> tuple[float, float]:
    """The (x, y) of a vector with this `length`, whose direction is so many `degrees`."""
    radians = math.radians(degrees)
    return length * math.cos(radians), length * math.sin(radians)


def unit_vectors(degrees: Floats) -> Floats:
    """(n, 2): the vector of length 1 in each direction."""
    radians = np.radians(degrees)
    return np.column_stack([np.cos(radians), np.sin(radians)])


@jitable
def capped(x: float, y: float, limit: float) -> tuple[float, float]:
    """The vector, shortened to `limit` if it is longer."""
    length = math.sqrt(x * x + y * y)
    if length <= limit:
        return x, y
    return x * limit / length, y * limit / length


@jitable
def in_body_frame(x: float, y: float, body: float) -> tuple[float, float]:
    """An offset as (ahead, to the right) of a player who faces `body`."""
    cos, sin = from_polar(1.0, body)
    return x * cos + y * sin, y * cos - x * sin


def ramp(value: float, start: float, end: float, first: float, last: float) -> float:
    """`first` for a value up to `start`, `last` from `end` on, and a straight line between."""
    return first + (last - first) * min(max((value - start) / (end - start), 0.0), 1.0)
