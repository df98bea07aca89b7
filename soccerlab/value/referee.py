"""What the referee's calls mean for the value of a position."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from soccerlab.logs import Match
from soccerlab.world import modes
from soccerlab.world.numeric import Bools, Ints
from soccerlab.world.pitch import LEFT, NOBODY, RIGHT

_NO_GOAL_SOON = (*modes.GOALS, *modes.SHOOT_OUT, "before_kick_off", "time_over", "first_half_over")


class Stoppages(NamedTuple):
    """Each (n,)."""

    restarts: Ints  # the side that is to restart play, or -1
    waiting: Bools  # it may not do so yet
    dead: Bools  # after a goal, outside the halves, or in a shoot-out


def stoppages(play_modes: NDArray[np.str_]) -> Stoppages:
    names, which = np.unique(play_modes, return_inverse=True)
    named = np.char.endswith(names, "_r").astype(int)
    waiting = np.isin(names, modes.FAULTS)
    restarts = np.select([waiting, np.isin(names, modes.SET_PIECES)], [1 - named, named], NOBODY)
    return Stoppages(restarts[which], waiting[which], np.isin(names, _NO_GOAL_SOON)[which])


def frames_to_goal(match: Match) -> NDArray[np.float64]:
    """(frames, 2): in how many frames a side scores, if its goal is what ends the play; else infinite.

    The play is the one under way or, in a stoppage, the one that the restart will begin.
    """
    frames, calls = np.arange(len(match)), np.minimum(match.coming_play_ends + 1, len(match) - 1)
    goal_called = np.isin(calls, match.mode_starts) & (calls > match.coming_play_ends) & match.follows[calls]
    scorers = np.where(goal_called & ~match.shoot_out[calls], match.side_of_mode(modes.GOALS)[calls], NOBODY)
    return np.where(scorers[:, None] == (LEFT, RIGHT), (calls - frames)[:, None], np.inf)
