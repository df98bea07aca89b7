"""The groups of play modes that events need."""

import numpy as np
from numpy.typing import NDArray

from soccerlab.world.modes import PLAY_MODES as PLAY_MODES
from soccerlab.world.modes import _sided
from soccerlab.world.modes import without_side as without_side

# In each list the left side's mode comes before the right's.
GOALS = _sided("goal")
KICK_OFFS = _sided("kick_off")
GOAL_KICKS = _sided("goal_kick")
AFTER_BALL_OUT = _sided("kick_in", "corner_kick", "goal_kick")
SET_PIECES = [*KICK_OFFS, *AFTER_BALL_OUT, *_sided("free_kick", "indirect_free_kick", "penalty_kick")]
PENALTY_RESULTS = _sided("penalty_miss", "penalty_score")
SHOOT_OUT = [*_sided("penalty_setup", "penalty_ready", "penalty_taken"), *PENALTY_RESULTS]
# Calls against a side; the suffix names the offender.
OFFSIDES = _sided("offside")
FOULS = _sided("foul_charge", "foul_push", "foul_multiple_attack", "foul_ballout")
FAULTS = [*OFFSIDES, *FOULS, *_sided("back_pass", "free_kick_fault", "catch_fault", "illegal_defense")]
AFTER_A_CATCH = _sided("free_kick", "back_pass", "catch_fault")
UNKNOWN = "unknown"  # where a log does not give the mode, or its record is damaged


def shoot_out_scores(play_mode: NDArray[np.str_]) -> NDArray[np.int64]:
    """(frames, 2): the penalties that each side has scored so far."""
    scored = play_mode[:, None] == _sided("penalty_score")
    return np.cumsum(np.diff(scored, axis=0, prepend=False) & scored, axis=0)
