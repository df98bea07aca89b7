"""Tackling without a foul, and towards a team-mate."""

import math

import numpy as np

from soccerlab.team.belief import Belief
from soccerlab.team.decisions.options import rated
from soccerlab.team.decisions.stakes import expected_utility, position_utility
from soccerlab.team.orders import OUR_GOAL, THEIR_GOAL, Action, Orders
from soccerlab.world.geometry import direction_of, wrap_angle
from soccerlab.world.motion import tackle_probability, tackle_push
from soccerlab.world.rules import ball_is_out

_AIMS = np.arange(-120.0, 121.0, 6.0)  # degrees from his body
_NERVE = (0.55, 0.8)  # the least chance that he takes before our goal, and far from it
_DANGER = (12.0, 25.0)  # m from our goal at which those hold
_OUTRUN = 2  # cycles by which an opponent must be first at a free ball
_SHOOTING_RANGE = 12.0  # m


def tackle(belief: Belief) -> Orders | None:
    """If he has a good chance at a ball that the opponents would keep, knock it where it is worth most."""
    ball, server = belief.ball[:2], belief.physics.server
    (dx, dy), body = (ball - belief.place).tolist(), belief.players[belief.me, 4]
    if math.hypot(dx, dy) > server.tackle_dist or belief.mate_can_kick or ball_is_out(ball[0], ball[1], server):
        return None
    chance = tackle_probability(dx, dy, body, server)
    may_score = belief.own_cycles > 3 and math.dist(ball, THEIR_GOAL) < _SHOOTING_RANGE
    theirs = belief.opponent_cycles == 0 or belief.opponent_cycles + _OUTRUN <= belief.our_cycles
    if chance < np.interp(math.dist(ball, OUR_GOAL), _DANGER, _NERVE) or not (theirs or may_score):
        return None
    pushes = tackle_push(np.abs(_AIMS), abs(wrap_angle(direction_of(dx, dy) - body)), server)
    headings = np.radians(body + _AIMS)
    steps = belief.ball[2:] + pushes[:, None] * np.column_stack([np.cos(headings), np.sin(headings)])
    options = rated(belief.scene, steps, everyone=True)
    utilities = expected_utility(options, ball, position_utility(belief, options.meeting, None))
    # A soft tackle leaves the ball with the opponent, whose own kick adds to it.
    best = int((utilities + 0.02 * pushes).argmax())
    actions: tuple[Action, ...] = ({"tackle": {"direction": _AIMS[best]}}, {"look_at_ball": {}})
    return Orders(actions, "tackle", options.meeting[best], None, chance * options.probability[best])
