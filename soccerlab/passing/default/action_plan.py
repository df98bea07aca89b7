"""A plan of `plan_action`: what he does, what would follow, and what else he weighed."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property
from typing import Self

import numpy as np
from numpy.lib.recfunctions import structured_to_unstructured
from numpy.typing import NDArray

from soccerlab.passing.default.explained import ExplainedPlan, details_of
from soccerlab.passing.default.rating import DRIBBLED, HELD, HOLD, PASSED, WORST
from soccerlab.world import modes, rules
from soccerlab.world.numeric import Floats
from soccerlab.world.pitch import LEFT, NOBODY, player_name
from soccerlab.world.scene import Scene

# From a scene, a first step and the way in which it is meant: the rating of the next action, and its scene.
Sequel = Callable[[Scene, Floats, int], tuple[np.void, np.void] | None]

_NO_POWER = 1e-3
_NO_CHANCE = 1e-3  # of an outcome; below it, the action's value says nothing of that outcome's
_WAYS = {"dribble": DRIBBLED, "hold": HELD}
_RISKIER, _CLOSE = 0.03, 0.0005  # differences in probability, and in goals, that are worth a word


@dataclass(frozen=True, eq=False, kw_only=True)
class ActionPlan(ExplainedPlan):
    """An action, in the log's own frame. Its values are in goals: what the team may expect, less the opponents.

    The `receiver` of a dribble or a hold is the kicker. With a `power` of 0 he lets the ball roll, and runs or turns.
    """

    value_if_lost: float  # It means nothing for an action that cannot be lost.
    _position: float = field(repr=False)  # the value of that in which the receiver has the ball, before his next action
    _held: bool = field(repr=False)
    _sequel: Sequel | None = field(repr=False)  # None for a next action, after which nothing is planned

    @classmethod
    def of(cls, scene: Scene, rating: np.void, sequel: Sequel | None, options: NDArray[np.void] | None = None) -> Self:
        """The plan of a rating that was made in `scene.attacking_right()`.

        `sequel` finds the action that would follow, and `options` are the ratings of the alternatives.
        """
        *_, receiver, _, _, if_kept, if_lost = rating.item()
        details = details_of(scene, rating)
        power, direction = scene.kick_command(details["velocity"])
        return cls(
            power=min(power, scene.physics.server.maxpower), direction=direction, **details, _position=if_kept,
            value_if_lost=if_lost, _held=receiver == HOLD, _sequel=sequel, _options=options,
        )  # fmt: skip

    @property
    def kind(self) -> str:
        """One of "dribble", "hold", "shot", or a kind of pass: "direct", "leading", "through" or "clearance"."""
        if self.receiver == self._scene.kicker:
            return "hold" if self._held else "dribble"
        return super().kind

    @property
    def value_if_kept(self) -> float:
        """With what follows. `value` is the mean of this and `value_if_lost`, weighted by `probability`."""
        chance = self.probability or 0.0
        if chance < _NO_CHANCE:
            return self._position
        return min(self.value_if_lost + (self.value - self.value_if_lost) / chance, 1.0)

    @cached_property
    def then(self) -> "ActionPlan | None":
        """The receiver's best next action. None after a shot, a hopeless kick, or an action that is itself the next."""
        found = self._sequel and self._sequel(self._scene, self.velocity, _WAYS.get(self.kind, PASSED))
        return self.of(self._next_scene(found[1]), found[0], None) if found else None

    def _next_scene(self, setup: np.void) -> Scene:
        scene = self._scene.attacking_right()
        ball, players = np.array(setup["ball"].item()), structured_to_unstructured(setup["players"])
        players = np.where(scene.contestants[:, None], players, np.nan)
        scene = scene.replace(
            ball=ball, players=players, kicker=int(setup["kicker"]), grounded=setup["grounded"], mode=modes.PLAY_ON
        )
        if rules.is_shoot_out(self._scene.mode) and self._scene.attack_side != self._scene.side:
            return self._scene.replace(**_at_the_other_end(scene if self._scene.side == LEFT else scene.turned()))
        return scene if self._scene.side == LEFT else scene.turned()

    @cached_property
    def alternatives(self) -> tuple["ActionPlan", ...]:
        """The best that was found for each other receiver, at the goal, as a dribble and as a hold, best first."""
        if self._options is None:
            return ()
        found = self._options[self._options["value"] > WORST]
        others = found[np.argsort(-found["value"], kind="stable")][1:]
        return tuple(self.of(self._scene, each, self._sequel) for each in others[others["receiver"] != NOBODY])

    def _aim(self) -> str:
        if self.kind == "dribble":
            return "Dribble" if self.power > _NO_POWER else "Run on with the ball"
        return "Hold the ball" if self.kind == "hold" else super()._aim()

    def _event(self) -> str:
        return {"dribble": "He is at the ball again", "hold": "He has it"}.get(self.kind) or super()._event()

    def explain(self, alternatives: int = 3) -> str:
        """What he does, what would follow, and so many `alternatives` with the reason why each is worse."""
        stakes = f"{self.value_if_kept:+.3f} if it succeeds, {self.value_if_lost:+.3f} if it is lost"
        is_sure = (self.probability or 0.0) > 1.0 - _NO_CHANCE
        lines = [*self._description(), f"Value: {self.value:+.3f} goals{'' if is_sure else f' ({stakes})'}."]
        if then := self.then:
            lines.append(f"Then {player_name(then.scene.kicker)}: {then}; value {then.value:+.3f}.")
        if others := self.alternatives[:alternatives]:
            lines += ["Next best:", *(f"  {plan.value:+.3f}  {plan}: {self.why_better(plan)}." for plan in others)]
        return "\n".join(lines)

    def why_better(self, other: "ActionPlan") -> str:
        """The largest of the reasons why an `other` action of this scene is worth less, in a few words."""
        chance, own_chance = other.probability or 0.0, self.probability or 0.0
        if self.value - other.value < _CLOSE:
            return "about as good"
        by_risk = (own_chance - chance) * (other._position - other.value_if_lost)
        by_place = own_chance * (self._position - other._position)
        if other.kind == "shot" or (own_chance - chance > _RISKIER and by_risk >= by_place):
            taker = "" if other.threat is None else f", to {player_name(other.threat)} most likely"
            return f"it is lost {1 - chance:.0%} of the time{taker}"
        if self.kind == "shot":
            return "the shot is worth more than the position that it leads to"
        if other.kind != "hold" and by_risk + by_place > (self.value - other.value) / 2.0:
            return f"it leads to a position worth {other._position:+.3f}"
        return "the action that would follow it is worth less"


def _at_the_other_end(scene: Scene) -> dict[str, NDArray]:
    """The ball and the players of a shoot-out that is taken at the kicker's own end."""
    players = scene.players * (-1.0, -1.0, -1.0, -1.0, 1.0) + (0.0, 0.0, 0.0, 0.0, 180.0)
    return {"ball": -scene.ball, "players": players}
