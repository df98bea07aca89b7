"""How each side has played so far in a match: running means that start from those of a usual team."""

from weakref import WeakKeyDictionary

import numpy as np

from soccerlab.logs import Match
from soccerlab.world.numeric import Singles
from soccerlab.world.pitch import LEFT, RIGHT, TEAM_SIZE, attack_sign

# Each is measured while the side has the ball: its usual value, and how much teams differ in it.
_USUAL = {
    "ball speed": (1.07, 0.15),  # m/cycle
    "ball speed forward": (0.49, 0.12),
    "ball speed sideways": (0.64, 0.12),
    "ball at a player's feet": (0.31, 0.06),  # a share of the frames
    "ball from the middle line": (19.5, 4.0),  # m, in y
    "ball just won": (0.015, 0.008),
    "ball's way in a second": (9.3, 1.5),  # m
}
HABITS = len(_USUAL)
_MEANS, _SPREADS = np.array(list(_USUAL.values())).T
_PRIOR_FRAMES = 300  # the weight of the usual value
_SECOND = 10  # frames
_KNOWN: WeakKeyDictionary[Match, Singles] = WeakKeyDictionary()


def habits_of(match: Match) -> Singles:
    """(frames, side, HABITS): up to each frame, in spreads from the usual."""
    if match not in _KNOWN:
        _KNOWN[match] = np.stack([_habits(match, side) for side in (LEFT, RIGHT)], axis=1)
    return _KNOWN[match]


def _habits(match: Match, side: int) -> Singles:
    x, y, vx, vy = np.nan_to_num(match.ball).T
    has_ball = match.attacking_side == side
    before = np.maximum(np.arange(len(match)) - _SECOND, 0)
    measured = [
        np.hypot(vx, vy),
        attack_sign(side) * vx,
        np.abs(vy),
        match.can_kick[:, side * TEAM_SIZE : (side + 1) * TEAM_SIZE].any(axis=1),
        np.abs(y),
        np.diff(has_ball, prepend=True),
        np.minimum(np.hypot(x - x[before], y - y[before]), 3.0 * _SECOND),
    ]
    counted = has_ball & match.play_on
    deviations = (np.array(measured) - _MEANS[:, None]) * counted / _SPREADS[:, None]
    return (deviations.cumsum(axis=1) / (counted.cumsum() + _PRIOR_FRAMES)).T.clip(-3.0, 3.0).astype(np.float32)
