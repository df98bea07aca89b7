"""Stamina under the server's default rules: how it comes back, and what a lack of it does to a player's running."""

import numpy as np

from soccerlab.compiler import jitable
from soccerlab.world.numeric import Real
from soccerlab.world.physics import RESTED, PlayerType

FULL_CAPACITY = 130_600.0  # the stamina that a player may regain in a half
_TIRED = 2400.0  # the stamina below which the server lowers a player's effort and recovery
_FRESH = 4800.0  # the stamina above which his effort comes back
_EFFORT_RANGE, _EFFORT_FALL, _EFFORT_RISE = 0.4, 0.005, 0.01  # the last two in a cycle
_LEAST_RECOVERY, _RECOVERY_FALL = 0.5, 0.002
_LEAST_EFFORT = 0.6  # as a share of his best
_POWER_WHEN_EMPTY = 0.75  # the share of a full dash that his reserve and his recovery still pay for
_SPRINT = 1000.0  # the stamina that ten full dashes take


@jitable
def fitness(stamina: Real) -> Real:
    """The share of a rested player's dash that is left. A scene holds no effort, so it is taken to fall evenly."""
    effort = _LEAST_EFFORT + (1.0 - _LEAST_EFFORT) * np.minimum(stamina / _TIRED, 1.0)
    return effort * np.minimum(_POWER_WHEN_EMPTY + stamina / _SPRINT, 1.0)


@jitable
def reserve(kind: PlayerType) -> float:
    """The stamina that a player may spend beyond what he has. The server gives types with less effort more of it."""
    return 50.0 + (1.0 - kind.effort_max) / 0.004


@jitable
def regained(kind: PlayerType) -> float:
    """The stamina that a player regains in a cycle at best. The server gives types that dash harder less of it."""
    return 45.0 - 6000.0 * (kind.dash_power_rate - 0.006)


@jitable
def recover(
    stamina: float, effort: float, recovery: float, capacity: float, kind: PlayerType
) -> tuple[float, float, float, float]:
    """Those four at the end of a cycle, given the stamina that his dash has left."""
    if stamina <= _TIRED:
        recovery = max(recovery - _RECOVERY_FALL, _LEAST_RECOVERY)
        effort = max(effort - _EFFORT_FALL, kind.effort_max - _EFFORT_RANGE)
    elif stamina >= _FRESH:
        effort = min(effort + _EFFORT_RISE, kind.effort_max)
    gain = max(min(recovery * regained(kind), RESTED - stamina, capacity), 0.0)
    return stamina + gain, effort, recovery, capacity - gain
