"""The default planner: the kick with the best expected value. docs/planner.md has the method."""

import time
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from soccerlab.passing.default.explained import ExplainedPlan
from soccerlab.passing.default.model import PassModel, shipped_model
from soccerlab.passing.default.race_state import new_race, scene_arguments
from soccerlab.passing.default.rating import RATING, SHOT, TALLY, rate_kicks
from soccerlab.passing.default.search import OPTIONS, SEARCH, search_scenes
from soccerlab.passing.plan import Budget
from soccerlab.world.physics import ServerParams
from soccerlab.world.pitch import PLAYERS
from soccerlab.world.scene import Scene, checked_scene

DEFAULT_AMBITION = 0.25
BATCH_STEPS = 2000  # for each scene of a batch: about 2 ms

_LEAST_CAUTION = 0.02
_UNLIMITED = 2**62


@dataclass(frozen=True)
class DefaultPlanner:
    """A planner: call it with a scene and a budget. One step of a budget is one kick rated.

    ambition  from 0, where a lost ball counts in full, to 1, where it hardly counts
    shots     whether it may shoot
    called    whether the receiver is told of the pass
    model     by default the one that ships
    """

    ambition: float = DEFAULT_AMBITION
    shots: bool = True
    called: bool = False
    model: PassModel | None = None

    def __post_init__(self) -> None:
        if not 0.0 <= self.ambition <= 1.0:
            raise ValueError(f"ambition must lie between 0 (safest) and 1 (boldest), not {self.ambition}")

    @property
    def caution(self) -> float:
        """The share of a lost ball's cost that counts."""
        return float(_LEAST_CAUTION**self.ambition)

    def __call__(self, scene: Scene, budget: Budget | None = None) -> ExplainedPlan | None:
        """The best kick found; None if there is neither a team-mate nor a shot."""
        _compile()
        budget = budget or Budget()
        deadline = 0.0 if budget.ms is None else time.perf_counter() + budget.ms / 1000.0
        checked_scene(scene).require_kickable()
        arguments = [np.asarray(part)[None] for part in scene_arguments(scene.attacking_right())]
        return _best_plan(scene, self._search(arguments, scene.physics.server, budget.steps, deadline)[0])

    def plan_all(self, scenes: Iterable[Scene], budget_steps: int | None = BATCH_STEPS) -> list[ExplainedPlan | None]:
        """A plan for each scene, as if it were planned alone: one compiled call for all that share a server."""
        scenes, steps = list(scenes), Budget(steps=budget_steps).steps
        groups = defaultdict(list)
        for number, scene in enumerate(scenes):
            try:
                checked_scene(scene).require_kickable()
            except ValueError as error:
                raise ValueError(f"scene {number}:{str(error).removeprefix('scene:')}") from None
            groups[scene.physics.server].append(number)
        options = np.empty((len(scenes), OPTIONS), RATING)
        for server, numbers in groups.items():
            parts = zip(*(scene_arguments(scenes[number].attacking_right()) for number in numbers), strict=True)
            options[numbers] = self._search([np.array(part) for part in parts], server, steps, 0.0)
        return [_best_plan(scene, found) for scene, found in zip(scenes, options, strict=True)]

    def rate(self, scene: Scene, velocity: ArrayLike) -> ExplainedPlan:
        """Any one kick, explained; a ValueError if one command cannot make it."""
        checked_scene(scene).require_kickable()
        if np.shape(velocity) != (2,):
            raise ValueError(f"a velocity is (vx, vy), not an array of shape {np.shape(velocity)}")
        return ExplainedPlan.from_rating(scene, self.ratings(scene, velocity).reshape(1)[0])

    def ratings(self, scene: Scene, velocities: ArrayLike) -> NDArray[np.void]:
        """The `probability` and `value` of each velocity (..., 2), as fields of a structured array."""
        return rate_kicks(scene, velocities, self.caution, self.shots, self.called, self.model)

    def _search(self, scenes: list[NDArray], server: ServerParams, steps: int | None, deadline: float) -> NDArray:
        options = np.zeros((len(scenes[0]), OPTIONS), RATING)
        limit = _UNLIMITED if steps is None else int(min(steps, _UNLIMITED))
        record = (self.model or shipped_model()).record
        balls, players, active, kinds, keepers, kickers = scenes
        search_scenes(
            balls, players, active, kinds, keepers, kickers,
            self.caution, bool(self.shots), bool(self.called), limit, deadline, record,
            np.empty(1, SEARCH), new_race(server), np.empty(1, TALLY), options,
        )  # fmt: skip
        return options


def plan_passes(
    scenes: Iterable[Scene], *, budget_steps: int | None = BATCH_STEPS, **options: Any
) -> list[ExplainedPlan | None]:
    """The default planner's plan for each scene, such as all those of a match, in one compiled call."""
    return DefaultPlanner(**options).plan_all(scenes, budget_steps)


def _best_plan(scene: Scene, options: NDArray[np.void]) -> ExplainedPlan | None:
    best = options["value"].argmax()
    if best > SHOT and not len(scene.teammates):
        if options[SHOT]["receiver"] != SHOT:
            return None
        best = np.intp(SHOT)
    return ExplainedPlan.from_rating(scene, options[best], options)


@cache
def _compile() -> None:
    """Load the model and the compiled code, the clock's included, before any budget starts."""
    scene = Scene(np.zeros(4), np.zeros((PLAYERS, 5)), kicker=1)
    arguments = [np.asarray(part)[None] for part in scene_arguments(scene.attacking_right())]
    _best_plan(scene, DefaultPlanner()._search(arguments, scene.physics.server, None, deadline=1e-9)[0])
