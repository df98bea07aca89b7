"""The referee's play modes."""

import numpy as np
from numpy.typing import NDArray


def _sided(*names: str) -> list[str]:
    return [f"{name}_{side}" for name in names for side in "lr"]


# In the order of the server's numbers.
PLAY_MODES = (
    "",
    "before_kick_off",
    "time_over",
    "play_on",
    *_sided("kick_off", "kick_in", "free_kick", "corner_kick", "goal_kick", "goal"),
    "drop_ball",
    *_sided("offside", "penalty_kick"),
    "first_half_over",
    "pause",
    "human_judge",
    *_sided("foul_charge", "foul_push", "foul_multiple_attack", "foul_ballout"),
    *_sided("back_pass", "free_kick_fault", "catch_fault", "indirect_free_kick"),
    *_sided("penalty_setup", "penalty_ready", "penalty_taken", "penalty_miss", "penalty_score"),
    *_sided("illegal_defense"),
)
GOALS = _sided("goal")
GOAL_KICKS = _sided("goal_kick")
SET_PIECES = _sided("kick_off", "kick_in", "free_kick", "corner_kick", "goal_kick", "indirect_free_kick")
SHOOT_OUT = _sided("penalty_setup", "penalty_ready", "penalty_taken", "penalty_miss", "penalty_score")
# Calls on a touch itself; the suffix names the offender.
FAULTS = _sided("offside", "foul_charge", "foul_push", "back_pass", "free_kick_fault", "catch_fault")
AFTER_A_CATCH = _sided("free_kick", "back_pass", "catch_fault")
UNKNOWN = "unknown"  # where a log does not give the mode, or its record is damaged


def shoot_out_scores(play_mode: NDArray[np.str_]) -> NDArray[np.int64]:
    """(frames, 2): the penalties that each side has scored so far."""
    scored = play_mode[:, None] == _sided("penalty_score")
    return np.cumsum(np.diff(scored, axis=0, prepend=False) & scored, axis=0)
