"""Policies that give the host one flaw each. In all else they leave the cycle to the host."""

import math
from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from soccerlab.team.belief import Belief
from soccerlab.team.orders import THEIR_GOAL, Orders, Policy, hold_ball, kick_to, run_to
from soccerlab.world.modes import PLAY_ON
from soccerlab.world.pitch import TEAM_SIZE, shirt_number

BACKS, FORWARDS = (2, 3, 4, 5), (9, 10, 11)
_LOOK = {"look_at_ball_or_scan": {"if_older_than": 0}}


def _has_ball(belief: Belief, *shirts: int) -> bool:
    return belief.mode == PLAY_ON and belief.can_kick and not belief.ball_is_out and shirt_number(belief.me) in shirts


def _is_off_the_ball(belief: Belief, *shirts: int) -> bool:
    """The ball is not his to play or to run for."""
    first = belief.can_kick or belief.own_cycles <= min(belief.mate_cycles, belief.opponent_cycles + 3)
    return belief.mode == PLAY_ON and not first and shirt_number(belief.me) in shirts


def _stand_at(belief: Belief, x: float) -> Orders:
    """In his own lane, at a pace that he can keep up."""
    return run_to(belief, (x, belief.homes[belief.me, 1]), 80.0 if belief.stamina > 4000 else 40.0, 2.0)


def back_upfield(belief: Belief) -> Orders | None:
    return _stand_at(belief, max(belief.homes[belief.me, 0], 5.0)) if _is_off_the_ball(belief, 4) else None


def high_line(belief: Belief) -> Orders | None:
    home = belief.homes[belief.me, 0]
    return _stand_at(belief, min(home + 14.0, 0.0)) if _is_off_the_ball(belief, *BACKS) and home < -2.0 else None


def slow_keeper(belief: Belief) -> Orders | None:
    """He lets two cycles in three go by, unless he can catch or kick."""
    idle = belief.me in belief.goalkeepers and belief.mode == PLAY_ON and belief.cycle % 3
    if idle and not belief.can_kick and not belief.catch_chance:
        return Orders(({"turn": {"moment": 0.0}}, _LOOK), "idle")
    return None


def soft_passes(belief: Belief) -> Orders | None:
    """To the team-mate who has most room, at a speed that only just gets the ball there."""
    if not _has_ball(belief, 7):
        return None
    gaps = belief.distances_to(belief.ball[:2])
    mates = [mate for mate in range(1, TEAM_SIZE) if 8.0 < gaps[mate] < 22.0]
    if not mates:
        return None
    mate = max(mates, key=lambda mate: belief.distances_to(belief.players[mate])[TEAM_SIZE:].min())
    return kick_to(belief, (belief.players[mate, :2] - belief.ball[:2]) / gaps[mate] * (0.6 + 0.04 * gaps[mate]), mate)


def tired_forwards(belief: Belief) -> Orders | None:
    """They sprint to their places, and there dash from side to side."""
    if not _is_off_the_ball(belief, *FORWARDS):
        return None
    if math.dist(belief.place, belief.homes[belief.me]) > 6.0:
        return run_to(belief, belief.homes[belief.me])
    return Orders(({"dash": {"power": 100.0, "direction": 90.0 if belief.cycle % 2 else -90.0}}, _LOOK), "fidget")


def ball_hog(belief: Belief) -> Orders | None:
    """He holds the ball for 25 cycles before he plays on."""
    if not _has_ball(belief, 8):
        return None
    since, last = belief.memory.get("held", (0, -math.inf))
    since = since if belief.cycle - last < 10 else belief.cycle
    belief.memory["held"] = since, belief.cycle
    return hold_ball(belief) if belief.cycle - since < 25 else None


def long_shots(belief: Belief) -> Orders | None:
    aim = THEIR_GOAL - belief.ball[:2]
    if _has_ball(belief, *range(2, TEAM_SIZE + 1)) and np.hypot(*aim) < 36.0:
        return kick_to(belief, 2.7 * aim / np.hypot(*aim))
    return None


def offside_striker(belief: Belief) -> Orders | None:
    return _stand_at(belief, min(belief.offside_line + 5.0, 50.0)) if _is_off_the_ball(belief, 11) else None


class Flaw(NamedTuple):
    """A finding names a flaw if it is about these shirts, and has one of these habits high (1) or low (-1)."""

    about: str
    policy: Policy
    shirts: tuple[int, ...]  # none for the whole team
    habits: Mapping[str, int]


FLAWS = {
    flaw.policy.__name__: flaw
    for flaw in (
        Flaw("A back stays upfield", back_upfield, (4,), {"depth_defending": 1}),
        Flaw("The line is too high", high_line, BACKS, {"depth_defending": 1}),
        Flaw("The goalkeeper is slow", slow_keeper, (1,), dict.fromkeys(("top_speed", "pace", "dive"), -1)),
        Flaw("A midfielder's passes are too soft", soft_passes, (7,), {"pass_speed": -1}),
        Flaw("The forwards tire", tired_forwards, FORWARDS, {"tired": 1, "stamina": -1}),
        Flaw("A midfielder holds the ball too long", ball_hog, (8,), {"holding": 1}),
        Flaw("The team shoots from far out", long_shots, (), {"shot_distance": 1}),
        Flaw("The centre forward stands offside", offside_striker, (11,), {"offside": 1}),
    )
}
