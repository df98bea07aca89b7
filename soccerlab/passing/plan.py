"""What every planner takes and gives: a planner is any callable `(scene, budget) -> Plan | None`."""

import inspect
import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any, Self, TypeVar

import numpy as np
from numpy.typing import ArrayLike

from soccerlab.world.numeric import Floats, is_number
from soccerlab.world.pitch import player_index, player_name
from soccerlab.world.scene import Scene, checked_scene
from soccerlab.world.scene_checks import cause_of

_POWER_TOLERANCE = 1e-6
_ROUNDING = 1e-6
_COMMAND_TOLERANCE = 0.02  # m/cycle; allows for a power and a direction that were rounded
_Made = TypeVar("_Made")


@dataclass(frozen=True)
class Budget:
    """How long a planner may work: by wall clock, by counted steps (which repeat exactly), or to the end."""

    ms: float | None = None
    steps: int | None = None

    def __post_init__(self) -> None:
        for name, limit in (("budget_ms", self.ms), ("budget_steps", self.steps)):
            if limit is not None and not (is_number(limit) and limit >= 0):
                raise ValueError(f"{name} must be a number, 0 or more, not {limit!r}")


@dataclass(frozen=True, eq=False)
class Plan:
    """One kick, in the log's own frame. Build one with `Plan.for_kick`."""

    receiver: int | None  # None for a shot
    velocity: Floats  # (2,): the ball's first step, m/cycle
    power: float  # of the simulator's (kick power direction)
    direction: float  # degrees from the kicker's body
    probability: float | None = None  # of keeping the ball
    value: float = math.nan  # what the planner maximised

    @classmethod
    def for_kick(cls, scene: Scene, velocity: ArrayLike, receiver: int | str | None = None, **details: Any) -> Self:
        """The plan that gives the ball of a `scene` this `velocity`; a ValueError if one kick cannot.

        `receiver` is an index or a name such as "l7", or None for a shot. `details` are the plan's other fields.
        """
        power, direction = checked_scene(scene).kick_command(velocity)
        step = np.array(velocity, dtype=float)
        power = min(power, scene.physics.server.maxpower)
        promised = scene.kicked_velocity(power, direction)
        if not math.dist(promised, step) <= _POWER_TOLERANCE:
            raise ValueError(
                f"{player_name(scene.kicker)} cannot give the ball the velocity ({step[0]:.2f}, {step[1]:.2f}) "
                f"with one kick; the nearest is about ({promised[0]:.2f}, {promised[1]:.2f})"
            )
        return cls(None if receiver is None else player_index(receiver), step, power, direction, **details)

    def _aim(self) -> str:
        return "Shot" if self.receiver is None else f"Pass to {player_name(self.receiver)}"

    def __str__(self) -> str:
        aim = self._aim()
        chance = "" if self.probability is None else f", {self.probability:.0%} to succeed"
        return f"{aim}: (kick {self.power:.1f} {self.direction:.1f}), {math.hypot(*self.velocity):.2f} m/cycle{chance}"


Planner = Callable[[Scene, Budget], Plan | None]


def checked_plan(scene: Scene, plan: object, planner: str = "the planner") -> Plan | None:
    """What a planner gave for a scene, if it is None or a `Plan` that the kicker can play; else a ValueError.

    A poor plan, such as a pass to a team-mate who is offside, can be played. `planner` opens the message.
    """
    if plan is None:
        return None
    if not isinstance(plan, Plan):
        raise ValueError(
            f"{planner} gave a {type(plan).__name__}, not a Plan; build one with Plan.for_kick(scene, velocity)"
        )
    try:
        Plan.for_kick(scene, plan.velocity)
        if plan.receiver is not None and player_index(plan.receiver) not in (*scene.teammates, scene.kicker):
            raise ValueError(f"its receiver {player_name(plan.receiver)} is no team-mate of the kicker")
        if not math.dist(scene.kicked_velocity(plan.power, plan.direction), plan.velocity) <= _COMMAND_TOLERANCE:
            raise ValueError(f"(kick {plan.power} {plan.direction}) does not give its velocity in this scene")
    except ValueError as error:
        raise ValueError(f"{planner} gave a plan that cannot be played: {cause_of(error)}") from None
    if plan.probability is not None and abs(plan.probability - 0.5) > 0.5 + _ROUNDING:
        raise ValueError(f"{planner} gave a plan with a probability of {plan.probability}, but one runs from 0 to 1")
    return plan


def why_no_pass(scene: Scene) -> str | None:
    """Why no team-mate may receive the kick of a `scene`, so that a planner gives None or shoots; None if one may."""
    if len(checked_scene(scene).receivers):
        return None
    kicker, offside = player_name(scene.kicker), [player_name(mate) for mate in np.flatnonzero(scene.offside).tolist()]
    if offside:
        return f"every team-mate of {kicker} is offside: {', '.join(offside)}"
    if len(scene.teammates):
        return f"no team-mate of {kicker} may take part in a shoot-out"
    return f"{kicker} has no team-mate in the scene"


def checked_budget(budget: object) -> Budget:
    """The budget itself, or for None one without limits."""
    if budget is not None and not isinstance(budget, Budget):
        raise ValueError(f"a planner takes a Budget, such as Budget(ms=5) or Budget(steps=500), not {budget!r:.40}")
    return budget or Budget()


def budget_of(budget: object, ms: float | None, steps: int | None) -> Budget:
    """The budget that was given in either of the two ways."""
    if budget is None:
        return Budget(ms, steps)
    if not isinstance(budget, Budget) or ms is not None or steps is not None:
        raise ValueError("give the budget either as a Budget, or by the names budget_ms and budget_steps")
    return budget


def with_options(planner: Callable[..., _Made], options: Mapping[str, Any]) -> _Made:
    """`planner(**options)`, with a ValueError for an option that it does not have."""
    try:
        return planner(**options)
    except TypeError:
        known = inspect.signature(planner).parameters
        for name in options.keys() - known:
            raise ValueError(f"this planner has no option {name!r}; it has {', '.join(known)}") from None
        raise
