"""Where the midfielders and forwards stand while their team attacks. The imitated team sends fewer of them forward."""

from typing import NamedTuple

import numpy as np

from soccerlab.team.belief import Belief
from soccerlab.world.numeric import Floats

BALL_X = (-15.0, 5.0, 25.0, 38.0, 48.0)


class Role(NamedTuple):
    xs: tuple[float, ...]  # his x, with the ball at each of `BALL_X`
    widths: tuple[float, ...]  # likewise, his distance from the middle
    follows: float  # the share of the ball's y by which he shifts


_ANCHOR = Role((-22.0, -8.0, 8.0, 18.0, 21.0), (0.0,) * 5, 0.6)
_HOLDING = Role((-14.0, 0.0, 16.0, 26.0, 30.0), (0.0,) * 5, 0.3)
_INSIDE = Role((-4.0, 11.0, 27.0, 36.0, 40.0), (11.0, 11.0, 10.0, 8.0, 6.0), 0.3)
_WING = Role((20.0, 36.0, 44.0, 46.0, 47.5), (22.0, 21.0, 16.0, 9.0, 7.0), 0.15)
_CENTRE = Role((20.0, 36.0, 44.0, 45.0, 46.0), (0.0,) * 5, 0.2)
# By index: his role, and the sign of his wing's y.
_ROLES = {1: (_ANCHOR, 0), 5: (_HOLDING, 0), 6: (_INSIDE, -1), 7: (_INSIDE, 1)}
_ROLES |= {8: (_WING, -1), 9: (_WING, 1), 10: (_CENTRE, 0)}


def attacking_place(belief: Belief) -> Floats | None:
    """(2,): his place for where the ball is next touched, whether or not it is onside; None for one who stays back."""
    if belief.me not in _ROLES:
        return None
    (role, wing), (ball_x, ball_y) = _ROLES[belief.me], belief.next_touch.tolist()
    x, width = np.interp(ball_x, BALL_X, role.xs), np.interp(ball_x, BALL_X, role.widths)
    return np.array([x, wing * width + role.follows * ball_y])
