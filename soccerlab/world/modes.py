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
PLAY_ON = "play_on"
NAMES = frozenset({*PLAY_MODES[1:], UNKNOWN})


def side_of(mode: str) -> int:
    """The side that a mode's suffix names: 0 left, 1 right, -1 if it has none."""
    return {"_l": 0, "_r": 1}.get(mode[-2:], -1)


def without_side(mode: str) -> str:
    """`kick_in` for `kick_in_l`."""
    return mode if side_of(mode) < 0 else mode[:-2]


def swap_sides(mode: str) -> str:
    """The mode once the teams are exchanged."""
    side = side_of(mode)
    return mode if side < 0 else mode[:-1] + "rl"[side]


def shoot_out_scores(play_mode: NDArray[np.str_]) -> NDArray[np.int64]:
    """(frames, 2): the penalties that each side has scored so far."""
    scored = play_mode[:, None] == _sided("penalty_score")
    return np.cumsum(np.diff(scored, axis=0, prepend=False) & scored, axis=0)
