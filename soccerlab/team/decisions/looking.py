"""Where a player on the ball turns his neck: to those whose unknown moves would matter most to his next kick."""

import math

import numpy as np

from soccerlab.team.belief import Belief
from soccerlab.team.orders import THEIR_GOAL, Action, Orders, chase_ball, look_at
from soccerlab.world.geometry import from_polar, wrap_angle
from soccerlab.world.numeric import Bools, Floats
from soccerlab.world.pitch import TEAM_SIZE
from soccerlab.world.vision import FELT_WITHIN

_BEARINGS = np.arange(-180.0, 180.0, 10.0)  # degrees, from which he chooses
_NECK, _HALF_VIEW = 90.0, 26.0  # degrees; he sees 30 to either side, of which the edge is not sure
_OPPONENTS_MATTER, _MATES_MATTER = 11.0, 25.0  # m from the ball, over which a player's weight falls to 1/e
_MATE, _KEEPER, _SHOOTING_RANGE = 0.3, 0.8, 25.0  # weights beside an opponent at the ball; m
_STALEST, _JUST_SEEN = 8.0, 0.2  # cycles, from which older news is no worse; what a second look gains
_BLANK, _LONGEST_BLANK = 0.008, 15.0  # the weight of a bearing, for those whom he does not know of; cycles
_UNSURE = 0.4  # m by which the ball may be farther than he thinks
_BEHIND = 0.6  # share of his weight for one who is straight behind the ball


def fetch_ball(belief: Belief) -> Orders:
    """He runs to the ball. Once it is so near that he feels where it is, he looks about for his next kick."""
    orders, next_gap = chase_ball(belief), belief.ball[:2] + belief.ball[2:] - belief.place
    if belief.ball_age or belief.opponent_cycles <= 1 or math.hypot(*next_gap) > FELT_WITHIN - _UNSURE:
        return orders
    return orders.also(look_about(belief, belief.next_touch))


def look_about(belief: Belief, ball_at: Floats) -> Action:
    """For the player of this `belief`, who will next kick `ball_at` a place."""
    x, y, vx, vy, body = belief.players[belief.me].tolist()
    others = np.flatnonzero(belief.known & (np.arange(len(belief.known)) != belief.me))
    places = belief.players[others, :2]
    from_ball, is_mate = belief.distances_to(ball_at)[others], others < TEAM_SIZE
    weights = np.where(is_mate, _MATE * np.exp(-from_ball / _MATES_MATTER), np.exp(-from_ball / _OPPONENTS_MATTER))
    if math.dist(ball_at, THEIR_GOAL) < _SHOOTING_RANGE:
        weights[np.isin(others, belief.goalkeepers) & ~is_mate] += _KEEPER
    bearings = np.degrees(np.arctan2(places[:, 1] - y - vy, places[:, 0] - x - vx))
    gains = weights * _frontal(bearings) * (np.minimum(belief.ages[others], _STALEST) + _JUST_SEEN)

    looked = belief.memory.setdefault("looked", np.full(len(_BEARINGS), -np.inf))
    blanks = _BLANK * _frontal(_BEARINGS) * np.minimum(np.abs(belief.cycle - looked), _LONGEST_BLANK)
    scores = _in_view(bearings) @ gains + _BEARINGS_IN_VIEW @ blanks
    best = int(np.where(np.abs(wrap_angle(_BEARINGS - body)) <= _NECK, scores, -1.0).argmax())
    looked[_BEARINGS_IN_VIEW[best]] = belief.cycle + 1
    return look_at(np.add((x + vx, y + vy), from_polar(20.0, _BEARINGS.item(best))))


def _frontal(bearings: Floats) -> Floats:
    return 1.0 - (1.0 - _BEHIND) * np.abs(bearings) / 180.0


def _in_view(bearings: Floats) -> Bools:
    """(_BEARINGS, n): whether a look in each direction takes in each of these."""
    return np.abs(wrap_angle(_BEARINGS[:, None] - bearings)) <= _HALF_VIEW


_BEARINGS_IN_VIEW = _in_view(_BEARINGS)
