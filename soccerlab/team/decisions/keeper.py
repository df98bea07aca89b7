"""Where the goalkeeper stands, and how, while an opponent is about to have the ball beside his goal.

From there, a hard kick along the goal line passes a goalkeeper at his post between two cycles.
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from soccerlab.team.belief import Belief
from soccerlab.team.orders import OUR_GOAL, Action, Orders
from soccerlab.world.geometry import wrap_angle
from soccerlab.world.motion import roll_distance
from soccerlab.world.numeric import Bools, Floats
from soccerlab.world.physics import PlayerType, ServerParams
from soccerlab.world.pitch import GOAL_HALF_WIDTH, HALF_LENGTH

_RANGES = (6.0, 14.0, 28.0)  # m from the ball to the goal at which the stance's depths hold; beyond, the host
_WING = 55.0  # degrees off the goal's axis, within which the host's own stance does better
_HOSTS_REACH = 2.2  # m from him, within which the host catches or tackles
_STRAIGHT = 20.0  # degrees off his way or his stance at which he does not turn


class Stance(NamedTuple):
    """The goalkeeper's constants. The defaults were tuned on attacks in the judge, by the study `judge`."""

    depth_6: float = 3.0  # m from his goal line towards the ball, with the ball 6 m from the goal
    depth_14: float = 3.0
    depth_28: float = 3.0
    gap: float = 2.0  # m that he stays short of the ball
    side_on: float = 80.0  # degrees by which he faces past the ball, so that he is quick across his goal
    within: float = 0.5  # m of his place
    sidestep: float = 3.0  # m, up to which he moves without turning


class Moves(NamedTuple):
    """One for each situation."""

    wanted: Bools  # else the host keeps goal
    turns: Bools  # else he dashes
    power: Floats
    direction: Floats  # degrees from his body; of a turn, its moment


def keepers_moves(ball: Floats, keeper: Floats, their_cycles: Floats, own_cycles: Floats, stance: Stance) -> Moves:
    """For balls (n, 4) and goalkeepers (n, 5) who defend -x, and the cycles until an opponent, or he, can kick."""
    touch = ball[:, :2] + roll_distance(ball[:, 2:], their_cycles[:, None], ServerParams().ball_decay)
    to_ball = touch - OUR_GOAL
    distance = np.maximum(np.hypot(*to_ball.T), 1e-9)
    wanted = (their_cycles < own_cycles) & (distance < _RANGES[-1]) & (touch[:, 0] > -HALF_LENGTH)
    wanted &= to_ball[:, 0] < distance * np.cos(np.radians(_WING))
    wanted &= np.hypot(*(ball[:, :2] - keeper[:, :2]).T) > _HOSTS_REACH

    # The line that halves the goal's angle from the ball meets the goal line nearer to the nearer post.
    upper, lower = (np.hypot(to_ball[:, 0], to_ball[:, 1] - side * GOAL_HALF_WIDTH) for side in (-1.0, 1.0))
    base = np.column_stack([np.full(len(ball), -HALF_LENGTH), GOAL_HALF_WIDTH * (upper - lower) / (upper + lower)])
    reach = np.maximum(np.hypot(*(touch - base).T), 1e-9)
    depth = np.interp(distance, _RANGES, (stance.depth_6, stance.depth_14, stance.depth_28))
    place = base + (touch - base) * (np.clip(depth, 0.5, np.maximum(reach - stance.gap, 0.5)) / reach)[:, None]

    way = place - keeper[:, :2] - roll_distance(keeper[:, 2:4], 2.0, PlayerType().player_decay)
    length, off = np.hypot(*way.T), _bearing(way, keeper)
    past_the_ball = _bearing(touch - keeper[:, :2], keeper)
    stance_off = wrap_angle(past_the_ball - np.copysign(stance.side_on, past_the_ball))
    arrived = length < stance.within
    turns = arrived | ((length > stance.sidestep) & (np.abs(off) > _STRAIGHT))
    inertia = 1.0 + PlayerType().inertia_moment * np.hypot(*keeper[:, 2:4].T)
    moment = np.clip(np.where(arrived, stance_off, off) * inertia, -180.0, 180.0)
    return Moves(wanted, turns, 100.0 * np.minimum(length, 1.0), np.where(turns, moment, off))


def _bearing(ways: Floats, players: Floats) -> Floats:
    return wrap_angle(np.degrees(np.arctan2(ways[:, 1], ways[:, 0])) - players[:, 4])


@dataclass(frozen=True)
class KeepGoal:
    """He narrows the angle of whoever gets the ball on a wing. Catches, tackles and races are the host's."""

    stance: Stance = Stance()  # noqa: RUF009 (a tuple is immutable)

    def __call__(self, belief: Belief) -> Orders | None:
        cycles = np.array([[belief.opponent_cycles], [belief.own_cycles]], float)
        moves = keepers_moves(belief.ball[None], belief.players[None, belief.me], cycles[0], cycles[1], self.stance)
        if not moves.wanted[0]:
            return None
        power, direction = float(moves.power[0]), float(moves.direction[0])
        body: Action = (
            {"turn": {"moment": direction}} if moves.turns[0] else {"dash": {"power": power, "direction": direction}}
        )
        return Orders((body, {"look_at_ball": {}}), "keep goal")
