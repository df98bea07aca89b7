"""What every planner takes and gives: a planner is any callable `(scene, budget) -> Plan | None`."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike

from soccerlab.world.numeric import Floats
from soccerlab.world.pitch import player_index, player_name
from soccerlab.world.scene import Scene

_POWER_TOLERANCE = 1e-6


@dataclass(frozen=True)
class Budget:
    """How long a planner may work: by wall clock, by counted steps (which repeat exactly), or to the end."""

    ms: float | None = None
    steps: int | None = None

    def __post_init__(self) -> None:
        for name, limit in (("budget_ms", self.ms), ("budget_steps", self.steps)):
            if limit is not None and not limit >= 0:
                raise ValueError(f"{name} must be 0 or more, not {limit}")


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
        """The plan that gives the ball this first step; a ValueError if one kick cannot."""
        step = np.array(velocity, dtype=float)
        power, direction = scene.kick_command(step)
        power = min(power, scene.physics.server.maxpower)
        promised = scene.kicked_velocity(power, direction)
        if not math.dist(promised, step) <= _POWER_TOLERANCE:
            raise ValueError(
                f"{player_name(scene.kicker)} cannot give the ball the velocity ({step[0]:.2f}, {step[1]:.2f}) "
                f"with one kick; the nearest is about ({promised[0]:.2f}, {promised[1]:.2f})"
            )
        return cls(None if receiver is None else player_index(receiver), step, power, direction, **details)

    def __str__(self) -> str:
        aim = "Shot" if self.receiver is None else f"Pass to {player_name(self.receiver)}"
        chance = "" if self.probability is None else f", {self.probability:.0%} to succeed"
        return f"{aim}: (kick {self.power:.1f} {self.direction:.1f}), {math.hypot(*self.velocity):.2f} m/cycle{chance}"


Planner = Callable[[Scene, Budget], Plan | None]
