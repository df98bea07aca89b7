"""What a policy tells a player to do: the proxy's skills, in the order in which he tries them."""

import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike

from soccerlab.team.belief import Belief
from soccerlab.world.geometry import direction_of, from_polar
from soccerlab.world.kick import speed_range
from soccerlab.world.numeric import Floats
from soccerlab.world.pitch import HALF_LENGTH, shirt_number

Action = Mapping[str, Mapping[str, Any]]  # one field of `Action` in protocol.py, with its own fields

THEIR_GOAL, OUR_GOAL = np.array([HALF_LENGTH, 0.0]), np.array([-HALF_LENGTH, 0.0])
HOST_DRIBBLE: Action = {"host_planner": {"short_dribble": True, "long_dribble": True, "shot": True}}
HOST_KICK: Action = {
    "host_planner": {
        **HOST_DRIBBLE["host_planner"],
        **dict.fromkeys(("direct_pass", "lead_pass", "through_pass", "cross"), True),
    }
}
# A share of a kick's speed. The proxy's `smart_kick` lets the ball go at once, with no call, if one kick gives that
# much. So we play such a kick ourselves, with a margin for rounding, and leave it only the setting up.
_FAST_ENOUGH, _SPEED_TOLERANCE = 0.9, 0.105
_NEAR_GOAL = 27.0  # m, within which the goalkeeper's place matters most
_WATCH_BALL = 12.0  # m, within which a defender keeps his eyes on a ball that an opponent has
_SURE_TACKLE, _RISKY_TACKLE, _LAST_DITCH = 0.8, 0.65, 14.0  # chances; m from our goal


@dataclass(frozen=True, eq=False)
class Orders:
    """The first body action that can be done is played; every action of the neck and the voice is.

    kind           what the player is doing, in a word, for the records
    target         (2,): where he runs, or where the ball is to be met
    receiver       of a pass
    probability    that the kick keeps the ball or scores, if the policy states one
    host_shot      if he can kick, the host's sure shot comes first. The proxy does not tell whether it took one.
    host_scramble  if an opponent can kick too, the host's hard kick towards the goal comes first
    """

    actions: tuple[Action, ...]
    kind: str = "other"
    target: Floats | None = None
    receiver: int | None = None
    probability: float | None = None
    host_shot: bool = False
    host_scramble: bool = True

    def also(self, *actions: Action) -> Self:
        """With more actions at the end. Of those that turn the neck, the last one counts."""
        return replace(self, actions=(*self.actions, *actions))


Policy = Callable[[Belief], Orders | None]  # None leaves the cycle to the host


def checked_orders(orders: object) -> Orders | None:
    """What a policy has given, if that can be played."""
    if not isinstance(orders, Orders | None):
        raise TypeError(f"a policy gives Orders or None, not a {type(orders).__name__}")
    if orders and not (orders.actions and isinstance(orders.kind, str)):
        raise ValueError("orders need an action, and a word as their kind")
    return orders


def kick_to(
    belief: Belief,
    velocity: ArrayLike,
    receiver: int | None = None,
    target: ArrayLike | None = None,
    *,
    kind: str | None = None,
    probability: float | None = None,
) -> Orders:
    """Kick the ball with this `velocity`, and call to the `receiver` to meet it at `target`, by default his own place.

    `belief` is the kicker's. `kind`, by default "pass" or "shot", and `probability` go into the record of decisions.

    If one kick comes within a tenth of that speed, it is played, and has no `probability`. Otherwise this sets the
    ball up, and the policy decides again in the next cycle.
    """
    step, server = np.asarray(velocity, dtype=float), belief.physics.server
    power, direction = belief.scene.kick_command(step)
    if target is None:
        target = belief.ball[:2] + 10.0 * step if receiver is None else belief.players[receiver, :2]
    kind, meeting = kind or ("shot" if receiver is None else "pass"), np.asarray(target, float)
    otherwise = hold_ball(belief).actions
    if power > server.maxpower + 1e-6:
        speed, heading = min(math.hypot(*step), server.ball_speed_max), direction_of(*step)
        slowest, fastest = speed_range(heading, belief.ball[2], belief.ball[3], belief.scene.kick_rate, server)
        nearest = min(max(speed, slowest), fastest)
        if slowest > fastest or abs(nearest - speed) > _SPEED_TOLERANCE * speed:
            aim = {"target": point(belief.ball[:2] + 10.0 * step), "speed": speed, "least_speed": _FAST_ENOUGH * speed}
            # Holding also sets up a ball that is too fast, which `smart_kick` would send off as hard as it can.
            set_up = ({"smart_kick": aim | {"most_kicks": 3}},) if speed > max(fastest, 0.0) else ()
            return Orders((*set_up, *otherwise), f"preparing a {kind}", meeting, receiver, probability)
        step, probability = np.array(from_polar(nearest, heading)), None
        power, direction = belief.scene.kick_command(step)
    actions: list[Action] = [{"kick": {"power": power, "direction": direction}}]
    if receiver is not None:
        step = belief.scene.kicked_velocity(power, direction)
        then = {"ball": point(belief.ball[:2] + step), "velocity": point(step * server.ball_decay)}
        actions.append({"say": {"call": {"shirt": shirt_number(int(receiver)), "meeting": point(meeting), **then}}})
    return Orders((*actions, *otherwise), kind, meeting, receiver, probability)


def hold_ball(belief: Belief) -> Orders:
    """The player with this `belief` keeps the ball out of reach, and turns towards their goal if there is time."""
    goal = point(THEIR_GOAL)
    return Orders(({"hold": {"may_turn": True, "face": goal, "aim": goal}}, _look_up(belief)), "hold", belief.ball[:2])


def run_to(
    belief: Belief,
    target: ArrayLike,
    power: float = 100.0,
    within: float = 0.7,
    *,
    face: ArrayLike | None = None,
    kind: str = "run",
) -> Orders:
    """Run to `within` so many metres of `target`, then `face` a point, by default the ball. A good tackle comes first.

    `belief` is the runner's, `power` is that of his dashes, and `kind` names the orders in the records.
    """
    close = belief.opponent_cycles <= 2 and math.dist(belief.place, belief.ball[:2]) < _WATCH_BALL
    actions: tuple[Action, ...] = (
        _tackle(belief),
        {"go_to": {"target": point(target), "within": within, "power": power}},
        {"face": {"target": point(belief.ball[:2] + belief.ball[2:] if face is None else face), "cycles": 1}},
        {"look_at_ball": {}} if close else {"look_at_ball_or_scan": {"if_older_than": 0}},
    )
    return Orders(actions, kind, np.asarray(target, dtype=float))


def move_by(belief: Belief, command: Action, looks: tuple[Action, ...], target: Floats, kind: str) -> Orders:
    """One dash or turn away from the ball, on the way to `target`. A good tackle comes first."""
    return Orders((_tackle(belief), command, *looks), kind, target)


def chase_ball(belief: Belief) -> Orders:
    """Run to the ball, and look about for the next kick on the way."""
    intercept = {"intercept": {"save_recovery": True, "face": point(THEIR_GOAL)}}
    return Orders((_tackle(belief), intercept, {"look_ahead": {}}, {"host_move": {}}), "chase", belief.next_touch)


def catch_ball(belief: Belief) -> Orders:
    """The goalkeeper with this `belief` tries to catch. The policy must ask whether he can, and may."""
    return Orders(({"catch": {}}, {"look_at_ball": {}}), "catch", belief.ball[:2])


def look_at(place: ArrayLike) -> Action:
    """Turn the neck towards a `place`, such as a row of `belief.players`."""
    return {"look_at": {"target": point(place)}}


def point(place: ArrayLike) -> dict[str, float]:
    x, y = np.asarray(place, dtype=float)[:2].tolist()
    if not math.isfinite(x + y):
        raise ValueError(f"an order needs a point of ordinary numbers, not ({x}, {y})")
    return {"x": x, "y": y}


def _tackle(belief: Belief) -> Action:
    last_ditch = math.dist(belief.ball[:2], OUR_GOAL) < _LAST_DITCH
    return {"host_tackle": {"least_chance": _RISKY_TACKLE if last_ditch else _SURE_TACKLE, "body_angle": 80.0}}


def _look_up(belief: Belief) -> Action:
    if math.dist(belief.place, THEIR_GOAL) < _NEAR_GOAL:
        return {"look_at_goalkeeper_or_scan": {"if_older_than": 1}}
    return {"scan": {}}
