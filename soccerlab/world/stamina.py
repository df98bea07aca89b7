"""What a lack of stamina does to a player's running."""

import numpy as np
from numpy.typing import NDArray

from soccerlab.compiler import jitable
from soccerlab.world.numeric import Real
from soccerlab.world.scene import Scene

_TIRED = 2400.0  # the stamina below which the server lowers a player's effort
_LEAST_EFFORT = 0.6  # as a share of his best
_POWER_WHEN_EMPTY = 0.75  # the share of a full dash that his reserve and his recovery still pay for
_SPRINT = 1000.0  # the stamina that ten full dashes take


@jitable
def fitness(stamina: Real) -> Real:
    """The share of a rested player's dash that is left. A scene holds no effort, so it is taken to fall evenly."""
    effort = _LEAST_EFFORT + (1.0 - _LEAST_EFFORT) * np.minimum(stamina / _TIRED, 1.0)
    return effort * np.minimum(_POWER_WHEN_EMPTY + stamina / _SPRINT, 1.0)


def tired_types(scene: Scene) -> NDArray[np.void]:
    """`scene.type_table`, with each player's effort lowered to what his stamina allows."""
    kinds = scene.type_table
    if scene.stamina.min() < _TIRED:
        kinds["effort_max"] *= fitness(scene.stamina)
    return kinds
