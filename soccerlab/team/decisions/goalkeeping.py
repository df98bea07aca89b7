"""The goalkeeper: where he stands, when he comes for the ball, and how he dives."""

import math
from dataclasses import dataclass

import numpy as np

from soccerlab.team.belief import Belief
from soccerlab.team.decisions.steering import Place, steer, turn_by, way_to
from soccerlab.team.orders import Action, Orders, catch_ball, move_by
from soccerlab.team.playbook import SHIPPED_PLAYBOOK, Playbook
from soccerlab.world.geometry import direction_of, wrap_angle
from soccerlab.world.modes import PLAY_ON
from soccerlab.world.motion import catch_radii, dash_acceleration, roll_distance, rolls_into_goal, run_distances
from soccerlab.world.pitch import HALF_LENGTH, in_right_penalty_area

_EYES_ON_BALL: tuple[Action, ...] = ({"look_at_ball": {}},)
_LOOKING_ABOUT: tuple[Action, ...] = ({"look_at_ball_or_scan": {"if_older_than": 1}},)
_WIDEST_CATCH = 110.0  # degrees from his body: a catch goes up to 90, and the ball may lie in a corner of its area
_SURE_CATCH = 0.9
_INSIDE = 0.7  # m within the area's lines that the ball must seem, for he sees it only roughly
_BESIDE_POST = 1.5  # m; a ball that seems to pass this near may still go in
_LONGEST_DIVE = 20  # cycles
_DEEPEST, _HIGHEST = -51.6, -30.0  # x
_ALERT = 30.0  # m from the ball, within which his place must be exact
_SIDESTEP = 3.0  # m that he would rather lose than turn away from his stance
_CLEAR_LEAD = 3  # cycles by which he must be first, to leave his area


@dataclass(frozen=True)
class Keep:
    """The goalkeeper stands side-on where both posts are equally hard to shoot at, and comes for what he can get.

    playbook  the team's settings
    """

    playbook: Playbook = SHIPPED_PLAYBOOK

    def __call__(self, belief: Belief) -> Orders | None:
        if belief.mode == PLAY_ON:
            if _should_catch(belief):
                return catch_ball(belief)
            if belief.can_kick:
                return Orders(({"clear": {}}, {"scan": {}}), "clearance")
            if orders := _dive(belief):
                return orders
            if self._comes_out(belief):
                intercept: Action = {"intercept": {"save_recovery": False, "face": {"x": 0.0, "y": 0.0}}}
                return move_by(belief, intercept, _EYES_ON_BALL, belief.next_touch, "come out")
        return self._stand(belief)

    def _comes_out(self, belief: Belief) -> bool:
        own = belief.own_cycles
        x, y = (belief.ball[:2] + roll_distance(belief.ball[2:], own, belief.physics.server.ball_decay)).tolist()
        if belief.mate_can_kick or x < -HALF_LENGTH:
            return False
        if not _in_our_area(x, y):
            return own + _CLEAR_LEAD <= min(belief.opponent_cycles, belief.mate_cycles + 1)
        contested = belief.opponent_cycles <= belief.mate_cycles + _CLEAR_LEAD
        first_of_us = own <= belief.mate_cycles + (1 if contested else -1)
        return own <= 1 or (first_of_us and own <= belief.opponent_cycles + self.playbook.keeper_daring)

    def _stand(self, belief: Belief) -> Orders:
        ball = belief.next_touch.tolist()
        ball[0] = max(ball[0], 0.5 - HALF_LENGTH)
        x, y = keeper_place((ball[0], ball[1]), belief.physics.server.goal_width / 2.0, self.playbook)
        from_ball = math.dist(ball, (x, y))
        to_ball, body = direction_of(ball[0] - x, ball[1] - y), belief.players.item(belief.me, 4)
        # He faces the wider side. Before the middle of the goal, either side will do, and he saves the turn.
        side = math.copysign(90.0, -to_ball if abs(to_ball) > 20.0 else wrap_angle(body - to_ball))
        alert = from_ball < _ALERT
        within = max(0.25, 0.03 * from_ball) if alert else 0.06 * from_ball
        command = steer(belief, (x, y), 100.0 if alert else 60.0, within, to_ball + 0.85 * side, _SIDESTEP)
        looks = _EYES_ON_BALL if alert else _LOOKING_ABOUT
        return move_by(belief, command, looks, np.array([x, y]), "keep goal")


def keeper_place(ball: Place, half_goal: float, book: Playbook) -> Place:
    """On the line that halves the shooter's angle to the posts. With the ball far away he comes out to sweep."""
    to_left, to_right = (math.dist(ball, (-HALF_LENGTH, post)) for post in (-half_goal, half_goal))
    crossing = half_goal * (to_left - to_right) / (to_left + to_right)
    dx, dy = ball[0] + HALF_LENGTH, ball[1] - crossing
    length = max(math.hypot(dx, dy), 1e-9)
    out = min(book.keeper_share * length, book.keeper_out)
    x, y = out * dx / length - HALF_LENGTH, crossing + out * dy / length
    sweeping = min(ball[0] - book.keeper_sweep, _HIGHEST)
    return max(x, sweeping, _DEEPEST), min(max(y, -half_goal), half_goal)


def _in_our_area(x: float, y: float) -> bool:
    return in_right_penalty_area(-x - _INSIDE, abs(y) + _INSIDE)


def _should_catch(belief: Belief) -> bool:
    x, y = belief.ball[:2].tolist()
    # Before his goal, a free kick for a back pass is the lesser evil.
    if not _in_our_area(x, y) or (belief.back_pass and not _cycles_to_goal(belief)):
        return False
    distance, off = way_to(belief, (x, y), 0)
    if abs(off) > _WIDEST_CATCH or distance > catch_radii(belief.kind, belief.physics.server)[1]:
        return False
    if belief.catch_chance >= _SURE_CATCH or not belief.catch_chance:
        return belief.catch_chance > 0.0
    # A miss bars him for five cycles, so he waits for a ball that is still coming nearer.
    next_distance, next_off = way_to(belief, belief.ball[:2] + belief.ball[2:], 1)
    return belief.opponent_cycles <= 1 or next_distance > distance or abs(next_off) > _WIDEST_CATCH


def _cycles_to_goal(belief: Belief) -> int | None:
    """The last cycle in which the ball is still before the goal, if it is on its way in and gets there soon."""
    (x, y, vx, vy), server = belief.ball.tolist(), belief.physics.server
    steps = roll_distance(1.0, _LONGEST_DIVE, server.ball_decay)
    if not rolls_into_goal(-x, y, -vx, vy, steps, server.goal_width / 2.0 + _BESIDE_POST):
        return None
    return max(
        sum(x + roll_distance(vx, each, server.ball_decay) > -HALF_LENGTH for each in range(1, _LONGEST_DIVE)), 1
    )


def _dive(belief: Belief) -> Orders | None:
    """Against a shot: the dashes, with or without a turn first, that leave him the most to spare at the ball."""
    last = _cycles_to_goal(belief)
    if last is None or belief.opponent_can_kick:
        return None
    kind, server = belief.kind, belief.physics.server
    runs, catch = run_distances(last, kind, server).tolist(), catch_radii(kind, server)[1]
    kick, straight = kind.player_size + kind.kickable_margin, dash_acceleration(1.0, 0.0, kind, server)
    best: tuple[float, bool, int, np.ndarray] | None = None
    for cycles in range(1, last + 1):
        point = belief.ball[:2] + roll_distance(belief.ball[2:], cycles, server.ball_decay)
        distance, off = way_to(belief, point, cycles)
        rate = dash_acceleration(1.0, off, kind, server) / straight
        reach = catch if abs(off) < _WIDEST_CATCH else kick
        for spare, turns in (
            (rate * runs[cycles] + reach - distance, False),
            (runs[cycles - 1] + catch - distance, True),
        ):
            # Beyond a safe margin, the earlier the better.
            score = min(spare, 0.7) - 0.01 * cycles - 0.05 * turns
            if best is None or score > best[0]:
                best = score, turns, cycles, point
    assert best is not None
    _, turns, cycles, point = best
    distance, off = way_to(belief, point, cycles)
    if turns or (distance < 0.6 * catch and abs(off) > 90.0):
        return move_by(belief, turn_by(belief, off), _EYES_ON_BALL, point, "dive")
    full = dash_acceleration(1.0, off, kind, server) / straight * runs[cycles]
    # He stops short, so that the ball is before him and not at his feet.
    power = server.max_dash_power * (
        1.0 if cycles > 1 and distance > 1.0 else min(max(distance - 0.6, 0.0) / full, 1.0)
    )
    return move_by(belief, {"dash": {"power": power, "direction": off}}, _EYES_ON_BALL, point, "dive")
