"""Where the players stand while their team has the ball. It sends more of them forward than the host's formation."""

import math

import numpy as np

from soccerlab.team.belief import Belief
from soccerlab.world.numeric import Floats

_BALL_X = (-15.0, 5.0, 25.0, 38.0, 48.0)
# By index: his x and his distance from the middle at each of those, and how far he follows the ball across the pitch.
_BACK = ((-22.0, -9.0, 3.0, 12.0, 14.0), (19.0, 19.0, 18.0, 16.0, 16.0), 0.3)
_HOLDING = ((-14.0, 0.0, 16.0, 26.0, 30.0), (0.0,) * 5, 0.4)
_INSIDE = ((-4.0, 11.0, 27.0, 36.0, 40.0), (11.0, 11.0, 10.0, 8.0, 6.0), 0.3)
_WING = ((20.0, 36.0, 44.0, 46.0, 47.5), (22.0, 21.0, 16.0, 9.0, 7.0), 0.15)
_CENTRE = ((20.0, 36.0, 44.0, 45.0, 46.0), (0.0,) * 5, 0.2)
_ROLES = {3: (_BACK, -1), 4: (_BACK, 1), 5: (_HOLDING, 0), 6: (_INSIDE, -1), 7: (_INSIDE, 1)}
_ROLES |= {8: (_WING, -1), 9: (_WING, 1), 10: (_CENTRE, 0)}
_BLEND = 15.0  # m before the table's first place, over which the host's formation fades out


def attacking_place(belief: Belief) -> Floats:
    """(2,): his place for where the ball is next touched, whether or not it is onside."""
    home, (ball_x, ball_y) = belief.homes[belief.me], belief.next_touch.tolist()
    share = min(1.0 + (ball_x - _BALL_X[0]) / _BLEND, 1.0)
    if belief.me not in _ROLES or share <= 0.0 or math.isnan(share):
        return home.copy()
    (xs, widths, follows), wing = _ROLES[belief.me]
    place = np.interp(ball_x, _BALL_X, xs), wing * np.interp(ball_x, _BALL_X, widths) + follows * ball_y
    return home + share * (place - home)
