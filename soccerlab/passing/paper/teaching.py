"""A small staged scene whose numbers can be checked by hand."""

import numpy as np

from soccerlab.world.pitch import PLAYERS, player_index
from soccerlab.world.scene import Scene

# x, y and body of each player. Everyone stands still, a whole number of metres from the ball at the origin.
_PLAYERS = {
    "l10": (-0.735, 0.0, 0.0),  # the kicker: the ball is straight ahead, half of his margin away
    "l9": (24.0, -7.0, 180.0),
    "l7": (10.0, 24.0, 0.0),
    "l4": (-24.0, -18.0, 0.0),
    "l1": (-50.0, 0.0, 0.0),  # his cell is out of reach
    "r6": (8.0, 6.0, 180.0),
    "r8": (-20.0, 21.0, 0.0),
    "r10": (-9.0, -12.0, -90.0),
    "r9": (-36.0, 0.0, 0.0),
    "r3": (40.0, 9.0, 180.0),
    "r1": (50.0, 0.0, 180.0),  # with r3, he keeps the receivers onside
}


def teaching_scene() -> Scene:
    """Five against six, with the ball at rest on the centre spot."""
    players = np.full((PLAYERS, 5), np.nan)
    for name, (x, y, body) in _PLAYERS.items():
        players[player_index(name)] = x, y, 0.0, 0.0, body
    return Scene(np.zeros(4), players, kicker="l10")
