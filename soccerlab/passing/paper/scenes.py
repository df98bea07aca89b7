"""Two staged scenes. In both, everyone stands still and l10 has the ball at rest on the centre spot."""

from collections.abc import Mapping

import numpy as np

from soccerlab.world.pitch import PLAYERS, player_index
from soccerlab.world.scene import Scene

# x, y and body of the players who are in both.
_SHARED = {
    "l10": (-0.735, 0.0, 0.0),  # the kicker: the ball is straight ahead, half of his margin away
    "l1": (-50.0, 0.0, 0.0),  # his cell is out of reach
    "r1": (50.0, 0.0, 180.0),  # with r3, he keeps the receivers onside
}


def teaching_scene() -> Scene:
    """Five against six, each a whole number of metres from the ball, so that the numbers can be checked by hand."""
    return _staged(
        {
            "l9": (24.0, -7.0, 180.0),
            "l7": (10.0, 24.0, 0.0),
            "l4": (-24.0, -18.0, 0.0),
            "r6": (8.0, 6.0, 180.0),
            "r8": (-20.0, 21.0, 0.0),
            "r10": (-9.0, -12.0, -90.0),
            "r9": (-36.0, 0.0, 0.0),
            "r3": (40.0, 9.0, 180.0),
        }
    )


def figure_scene() -> Scene:
    """The scene of the paper's Figures 1 to 8, staged so that each stage has something to show.

    l9 is the best receiver after every stage, r5 limits the power of the pass to him, and only the last stage
    finds a kick that succeeds in the paper's world.

    >>> from soccerlab.passing.paper import PaperPlanner
    >>> print(PaperPlanner()(figure_scene()))
    Pass to l9: (kick 89.0 -22.8), 2.10 m/cycle
    """
    return _staged(
        {
            "l9": (26.0, -11.0, 180.0),
            "l7": (17.0, 18.0, 0.0),
            "l4": (-33.0, -13.0, 180.0),
            "r6": (8.0, 4.0, 180.0),
            "r8": (-8.0, -4.0, 180.0),
            "r5": (5.0, -15.0, 90.0),
            "r11": (-36.0, 0.0, 0.0),
            "r3": (34.0, -7.0, 0.0),
        }
    )


def _staged(places: Mapping[str, tuple[float, float, float]]) -> Scene:
    players = np.full((PLAYERS, 5), np.nan)
    for name, (x, y, body) in {**_SHARED, **places}.items():
        players[player_index(name)] = x, y, 0.0, 0.0, body
    return Scene(np.zeros(4), players, kicker="l10")
