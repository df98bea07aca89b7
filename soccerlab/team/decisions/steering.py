"""The dash or turn that gets a player to a moving place soonest, and where he looks meanwhile."""

import math

from soccerlab.team.belief import Belief
from soccerlab.team.decisions.shape import Place
from soccerlab.team.orders import Action, look_at
from soccerlab.world.geometry import direction_of, from_polar, wrap_angle
from soccerlab.world.motion import dash_acceleration, roll_distance, turn_angle
from soccerlab.world.numeric import Floats

_FORESIGHT = 2.0  # cycles
_TWO_TURNS = 1.6  # what they cost, in single ones: he coasts during the first
_STRAIGHT = 16.0  # degrees off his way, at which a turn is never worth its cycle
_FACING = 12.0  # degrees
_WATCH_BALL = 14.0  # m, within which he keeps his eyes on a ball that may be kicked
_NARROW_VIEW = 22.0  # m from the ball, up to about which the proxy narrows his view
_BOTH_IN_VIEW = 45.0  # degrees
_AT_BALL: tuple[Action, ...] = ({"look_at_ball": {}},)
_ABOUT: tuple[Action, ...] = ({"look_at_ball_or_scan": {"if_older_than": 0}},)


def way_to(belief: Belief, point: Place | Floats, cycles: float = math.inf) -> tuple[float, float]:
    """From where he coasts to in so many cycles, to a point: the metres, and the degrees from his body."""
    own_x, own_y, vx, vy, body = belief.players[belief.me].tolist()
    coast = roll_distance(1.0, cycles, belief.kind.player_decay)
    dx, dy = float(point[0]) - own_x - vx * coast, float(point[1]) - own_y - vy * coast
    return math.hypot(dx, dy), wrap_angle(direction_of(dx, dy) - body)


def turn_by(belief: Belief, angle: float) -> Action:
    _, _, vx, vy, _ = belief.players[belief.me].tolist()
    return {"turn": {"moment": min(max(angle / turn_angle(1.0, math.hypot(vx, vy), belief.kind), -180.0), 180.0)}}


def steer(
    belief: Belief, spot: Place, power: float, within: float, body: float, sidestep: float, step: Place = (0.0, 0.0)
) -> Action:
    """One command towards a spot; within so many metres of it, he turns his body to the direction `body`.

    sidestep  the metres that he would rather lose by dashing sideways or backwards than spend a cycle on a turn
    step      the m/cycle by which the spot moves. He turns only for where it is going, not for each wobble.
    """
    distance, off = way_to(belief, spot)
    if distance <= within:
        off = wrap_angle(body - belief.players.item(belief.me, 4))
        return turn_by(belief, off if abs(off) > _FACING else 0.0)
    kind, server = belief.kind, belief.physics.server
    far, far_off = way_to(belief, (spot[0] + _FORESIGHT * step[0], spot[1] + _FORESIGHT * step[1]))
    best = dash_acceleration(1.0, 0.0, kind, server)
    loss = far * (best / dash_acceleration(1.0, far_off, kind, server) - 1.0)
    widest = turn_angle(180.0, math.hypot(*belief.players[belief.me, 2:4].tolist()), kind)
    if abs(far_off) > _STRAIGHT and loss > sidestep * (1.0 if abs(far_off) < widest + _STRAIGHT else _TWO_TURNS):
        return turn_by(belief, far_off)
    push = dash_acceleration(1.0, off, kind, server)
    enough = distance * (1.0 - kind.player_decay) / push
    return {"dash": {"power": min(power * best / push, enough, server.max_dash_power), "direction": off}}


def watching(belief: Belief, man: int | None = None) -> tuple[Action, ...]:
    """Near the ball he sees 60° in each cycle. He shares those looks between the ball, his man and all others."""
    own, ball = belief.place, belief.ball[:2] + belief.ball[2:]
    from_ball, kick_is_near = math.dist(own, ball), belief.opponent_cycles <= 2
    if man is None or from_ball > _NARROW_VIEW:
        return _AT_BALL if kick_is_near and from_ball < _WATCH_BALL else _ABOUT
    place = belief.players[man, :2] + belief.players[man, 2:4]
    to_ball = direction_of(*(ball - own).tolist())
    between = wrap_angle(direction_of(*(place - own).tolist()) - to_ball)
    if abs(between) < _BOTH_IN_VIEW and (kick_is_near or belief.ball_age):
        return (look_at(own + from_polar(10.0, to_ball + between / 2.0)),)
    if belief.ball_age or belief.ages[man] < (2 if kick_is_near else 1):
        return _AT_BALL if kick_is_near or belief.ball_age else _ABOUT
    return (look_at(place),)
