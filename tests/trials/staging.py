"""Scenes simple enough to decide by eye."""

import numpy as np

from soccerlab import Scene
from soccerlab.world import player_index


def scene_with(kicker=(0, 0), **places):
    """l11 faces +x with a resting ball before him. Players not placed as (x, y, body) stand far away."""
    players = np.zeros((22, 5))
    players[:11, 0], players[11:, 0] = -50, 50
    players[:, 1] = np.tile(np.linspace(-32, -22, 11), 2)
    players[10, :2] = kicker
    for name, place in places.items():
        players[player_index(name), [0, 1, 4]] = place
    return Scene((kicker[0] + 0.6, kicker[1], 0, 0), players, "l11")
