"""A plan that says why it was chosen."""

import math
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from soccerlab.passing.default.rating import HOLD, SHOT, WORST
from soccerlab.passing.plan import Plan
from soccerlab.world.numeric import Floats
from soccerlab.world.pitch import NOBODY, as_left_team, facing_right, offside_line, player_name, point_facing_right
from soccerlab.world.scene import Scene

PASS_KINDS = ("direct", "leading", "through")
_AT_HIS_FEET = 2.0  # m between the receiver and the ball's path


@dataclass(frozen=True, eq=False, kw_only=True)
class ExplainedPlan(Plan):
    """A plan of the default planner. Its `value` is in metres of progress."""

    meeting_point: Floats  # (2,): where the receiver is expected to get the ball, or a shot to cross the line
    meeting_cycles: float  # after the kick
    threat: int | None  # the opponent likeliest to take the ball; None if none has a chance
    threat_probability: float
    _reached: bool = field(repr=False)  # whether a team-mate or the goal has a chance to get the ball
    _scene: Scene = field(repr=False)
    _options: NDArray[np.void] | None = field(repr=False)

    @classmethod
    def from_rating(cls, scene: Scene, rating: np.void, options: NDArray[np.void] | None = None) -> Self:
        """The plan of a `rating` that was made in `scene.attacking_right()`; `options` rate the alternatives."""
        return cls.for_kick(scene, **details_of(scene, rating), _options=options)

    @property
    def scene(self) -> Scene:
        """The scene in which it is played. That of a next action is imagined."""
        return self._scene

    @property
    def kind(self) -> str:
        """One of "shot", "direct" (at the receiver), "through" (behind the defence), "leading" (into his run) and
        "clearance" (to nobody; the receiver is then the team-mate who is nearest to where the ball ends)."""
        if not self._reached:
            return "clearance"
        if self.receiver is None:
            return "shot"
        return kind_of_pass(self._scene, self.velocity, self.receiver, self.meeting_point)

    @cached_property
    def alternatives(self) -> tuple["ExplainedPlan", ...]:
        """The best kick found to each other receiver, and at the goal, best first."""
        if self._options is None:
            return ()
        found = self._options[(self._options["value"] > WORST) & (self._options["receiver"] != NOBODY)]
        plans = (self.from_rating(self._scene, rating) for rating in found[np.argsort(-found["value"], kind="stable")])
        return tuple(plan for plan in plans if plan.receiver != self.receiver)

    def _aim(self) -> str:
        return super()._aim() if self._reached else "Clearance"

    def _event(self) -> str:
        if not self._reached:
            return "No team-mate gets the ball; it is lost"
        return "It crosses the line" if self.receiver is None else f"A {self.kind} pass: he meets the ball"

    def _description(self) -> list[str]:
        x, y = self.meeting_point
        cycles = f"{self.meeting_cycles:.0f} cycle" + "s" * (round(self.meeting_cycles) != 1)
        lines = [str(self), f"{self._event()} at ({x:.1f}, {y:.1f}) after {cycles}."]
        if len(offside := np.flatnonzero(self._scene.offside).tolist()):
            lines.append(f"Offside: {', '.join(map(player_name, offside))}.")
        if self.threat is None:
            return [*lines, "No opponent can reach it."]
        danger = f"{self.threat_probability:.0%}" if self.threat_probability >= 0.01 else "under 1%"
        return [*lines, f"Most dangerous: {player_name(self.threat)}, {danger} to take it."]

    def explain(self, alternatives: int = 3) -> str:
        """The plan in a few lines, with so many of the next best `alternatives`."""
        lines = self._description()
        lines.append(f"Value: {self.value:+.1f} m." + (" Next best:" if self.alternatives[:alternatives] else ""))
        lines += [f"  {plan.value:+5.1f} m  {plan}" for plan in self.alternatives[:alternatives]]
        return "\n".join(lines)


def kind_of_pass(scene: Scene, along: Floats, receiver: int, meeting_point: Floats) -> str:
    """One of `PASS_KINDS`, for a ball that goes `along` some (x, y)."""
    (vx, vy), (dx, dy) = along, scene.players[receiver, :2] - scene.ball[:2]
    beside = abs(dx * vy - dy * vx) / max(math.hypot(vx, vy), 1e-9)
    beyond = math.dist(meeting_point, scene.ball[:2]) - math.hypot(dx, dy)
    if beside <= _AT_HIS_FEET and beyond <= _AT_HIS_FEET:
        return "direct"
    turned = scene.attacking_right()
    line = offside_line(turned.ball[0], turned.players[turned.opponents, 0])
    return "through" if facing_right(meeting_point, scene.attack_side)[0] > line else "leading"


def details_of(scene: Scene, rating: np.void) -> dict[str, Any]:
    """The fields of a plan, in the log's frame, from a rating that was made in `scene.attacking_right()`."""
    vx, vy, probability, value, x, y, cycles, threat_probability, receiver, threat, *_ = rating.item()
    side = scene.attack_side
    x, y = point_facing_right((x, y), side)
    reached = receiver != NOBODY
    if reached:
        receiver = (
            None if receiver == SHOT else scene.kicker if receiver == HOLD else as_left_team(receiver, scene.side)
        )
    elif len(mates := scene.receivers):
        receiver = int(mates[np.hypot(*(scene.players[mates, :2] - (x, y)).T).argmin()])
    else:
        receiver = None
    return {
        "velocity": np.array(point_facing_right((vx, vy), side)),
        "receiver": receiver,
        "probability": probability,
        "value": value,
        "meeting_point": np.array([x, y]),
        "meeting_cycles": cycles,
        "threat": None if threat == NOBODY else as_left_team(threat, scene.side),
        "threat_probability": threat_probability,
        "_reached": reached,
        "_scene": scene,
    }
