"""A small staged scene whose numbers can be checked by hand."""

import numpy as np

from soccerlab.world.pitch import PLAYERS, player_index
from soccerlab.world.scene import Scene

# x, y and body of each player. Everyone stands still, a whole number of metres from the ball at the origin.
_PLAYERS = {
    "l10": (-0.735, 0.0, 0.0),  # the kicker: the ball is straight ahead, half of his margin away
    "l7": (16.0, -12.0, 180.0),
    "l9": (24.0, 10.0, 180.0),
    "l4": (-12.0, 16.0, 0.0),
    "l1": (-50.0, 0.0, 0.0),  # out of reach
    "r6": (12.0, 5.0, 180.0),
    "r8": (0.0, -15.0, 90.0),
    "r3": (36.0, -15.0, 180.0),
    "r9": (-35.0, 0.0, 0.0),
}


def teaching_scene() -> Scene:
    """Five against four, with the ball at rest on the centre spot."""
    players = np.full((PLAYERS, 5), np.nan)
    for name, (x, y, body) in _PLAYERS.items():
        players[player_index(name)] = x, y, 0.0, 0.0, body
    return Scene(np.zeros(4), players, kicker="l10")
