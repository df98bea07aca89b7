"""Closing in on the opponent who gets the ball, by the server's own commands. It was learned in the environment."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from soccerlab.team.belief import Belief
from soccerlab.team.orders import OUR_GOAL, Action, Orders
from soccerlab.world.geometry import wrap_angle
from soccerlab.world.motion import roll_distance
from soccerlab.world.numeric import Bools, Floats
from soccerlab.world.physics import PlayerType, ServerParams
from soccerlab.world.pitch import TEAM_SIZE

_SERVER, _KIND = ServerParams(), PlayerType()


class Pressure(NamedTuple):
    """The constants of pressing. The study `judge` has tuned the defaults, starting from a player who never presses."""

    reach: float = 14.49  # m from his spot, within which the nearest player presses
    lead: float = 1.06  # m from the ball towards our goal, at which that spot lies
    lead_per_metre: float = 0.39  # what each metre between him and the ball adds to that
    handover: float = 1.23  # m from the ball, within which the host tackles or intercepts
    straight: float = 37.7  # degrees off his way, up to which he does not turn
    sidestep: float = 1.84  # m, up to which he never does


class Presses(NamedTuple):
    """One for each situation."""

    player: np.ndarray  # the index of the nearest outfield player
    wanted: Bools  # else the host plays
    turns: Bools  # else he dashes with all his power
    direction: Floats  # degrees from his body; of a turn, its moment


def presses(ball: Floats, team: Floats, their_cycles: Floats, our_cycles: Floats, pressure: Pressure) -> Presses:
    """For balls (n, 4), teams (n, 11, 5) that defend -x, and the cycles until either side can kick."""
    touch = (ball[:, :2] + roll_distance(ball[:, 2:], their_cycles[:, None], _SERVER.ball_decay))[:, None]
    to_goal, from_ball = OUR_GOAL - touch, np.linalg.norm(team[..., :2] - touch, axis=-1, keepdims=True)
    room = np.maximum(np.linalg.norm(to_goal, axis=-1, keepdims=True), 1e-9)
    spots = touch + to_goal * np.minimum((pressure.lead + pressure.lead_per_metre * from_ball) / room, 0.8)
    ways = spots - team[..., :2] - roll_distance(team[..., 2:4], 2.0, _KIND.player_decay)
    lengths = np.fmin(np.linalg.norm(ways, axis=-1), np.inf)  # An unknown player is infinitely far.
    nearest = np.arange(len(ball)), 1 + lengths[:, 1:].argmin(axis=1)
    player, way, length = team[nearest], ways[nearest], lengths[nearest]

    wanted = (their_cycles < our_cycles) & (length < pressure.reach)
    wanted &= np.linalg.norm(player[:, :2] - ball[:, :2], axis=-1) > pressure.handover
    off = wrap_angle(np.degrees(np.arctan2(way[:, 1], way[:, 0])) - player[:, 4])
    turns = (np.abs(off) > pressure.straight) & (length > pressure.sidestep)
    moment = np.clip(off * (1.0 + _KIND.inertia_moment * np.hypot(player[:, 2], player[:, 3])), -180.0, 180.0)
    return Presses(nearest[1], wanted, turns, np.where(turns, moment, off))


@dataclass(frozen=True)
class Press:
    """The nearest player runs between the ball and his goal. It serves as the decision `block`."""

    pressure: Pressure = Pressure()  # noqa: RUF009 (a tuple is immutable)

    def __call__(self, belief: Belief) -> Orders | None:
        theirs, ours = np.array([[belief.opponent_cycles], [belief.our_cycles]], float)
        press = presses(belief.ball[None], belief.players[None, :TEAM_SIZE], theirs, ours, self.pressure)
        if press.player[0] != belief.me or not press.wanted[0]:
            return None
        direction = float(press.direction[0])
        dash: Action = {"dash": {"power": _SERVER.max_dash_power, "direction": direction}}
        return Orders(({"turn": {"moment": direction}} if press.turns[0] else dash, {"look_at_ball": {}}), "press")
