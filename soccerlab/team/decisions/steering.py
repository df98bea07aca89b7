"""The dash or turn that gets a player to a place or along a course, and where he looks meanwhile."""

import math

import numpy as np

from soccerlab.team.belief import Belief
from soccerlab.team.decisions.off_ball import stamina_to_spend, urgent
from soccerlab.team.orders import Action, Orders, look_at, move_by
from soccerlab.team.playbook import Playbook
from soccerlab.team.positioning.model import Course
from soccerlab.world.geometry import direction_of, from_polar, ramp, wrap_angle
from soccerlab.world.motion import dash_acceleration, roll_distance, turn_angle
from soccerlab.world.numeric import Floats

Place = tuple[float, float]

STEPS_AHEAD = 4.0  # cycles in which a course is to bring him to a place
_KEPT_FOR = 8.0  # cycles for which a course holds, as far as the cost of a turn goes
_SPARING = 3000.0, 6000.0, 0.55  # stamina between which his pace falls, where there is no hurry; to this share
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


def steer(belief: Belief, spot: Place, power: float, within: float, body: float, sidestep: float) -> Action:
    """One command towards a spot; within so many metres of it, he turns his body to the direction `body`.

    sidestep  the metres that he would rather lose by dashing sideways or backwards than spend a cycle on a turn
    """
    distance, off = way_to(belief, spot)
    if distance <= within:
        return _face(belief, body)
    if _turn_pays(belief, distance, off, sidestep):
        return turn_by(belief, off)
    kind, server = belief.kind, belief.physics.server
    enough = distance * (1.0 - kind.player_decay) / dash_acceleration(1.0, off, kind, server)
    return {"dash": {"power": min(power / _dash_rate(belief, off), enough, server.max_dash_power), "direction": off}}


def follow(
    belief: Belief, course: Course, haste: float, book: Playbook, looks: tuple[Action, ...], kind: str
) -> Orders:
    """One cycle along a course. With more `haste`, from 0 to 1, he runs faster, and is slower to stand or to turn.

    The network gives a usual step, which is short wherever the imitated player only sometimes runs. So he goes faster.
    """
    (now_x, now_y), (later_x, later_y), body = course.now, course.later, belief.players.item(belief.me, 4)
    speed, turn = math.hypot(now_x, now_y), wrap_angle(direction_of(now_x + 2 * later_x, now_y + 2 * later_y) - body)
    if speed < book.standstill * (2.0 - haste):
        command = _face(belief, course.body)
    elif _turn_pays(belief, _KEPT_FOR * speed, turn, book.turn_cost * (0.5 + 0.7 * haste)):
        command = turn_by(belief, turn)
    else:
        calm = book.pace * ramp(stamina_to_spend(belief), *_SPARING, 1.0)
        off, factor = wrap_angle(direction_of(now_x, now_y) - body), calm + haste * (book.hurry - calm)
        power = belief.physics.server.max_dash_power * factor * speed / _dash_rate(belief, off)
        command = {"dash": {"power": min(power, urgent(belief)), "direction": off}}
    return move_by(belief, command, looks, belief.place + STEPS_AHEAD * np.array(course.now), kind)


def heading_for(belief: Belief, spot: Floats, body: float) -> Course:
    x, y = ((spot - belief.place) / STEPS_AHEAD).tolist()
    return Course((x, y), (x, y), body)


def _face(belief: Belief, direction: float) -> Action:
    off = wrap_angle(direction - belief.players.item(belief.me, 4))
    return turn_by(belief, off if abs(off) > _FACING else 0.0)


def _dash_rate(belief: Belief, off: float) -> float:
    """The share of a dash that is left at so many degrees from his body."""
    kind, server = belief.kind, belief.physics.server
    return dash_acceleration(1.0, off, kind, server) / dash_acceleration(1.0, 0.0, kind, server)


def _turn_pays(belief: Belief, distance: float, off: float, cost: float) -> bool:
    """Whether he would lose more metres by going this way without a turn than the `cost` of one."""
    if abs(off) <= _STRAIGHT:
        return False
    widest = turn_angle(180.0, math.hypot(*belief.players[belief.me, 2:4].tolist()), belief.kind)
    return distance * (1.0 / _dash_rate(belief, off) - 1.0) > cost * (
        1.0 if abs(off) < widest + _STRAIGHT else _TWO_TURNS
    )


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
