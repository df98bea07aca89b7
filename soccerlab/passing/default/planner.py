"""The default planner: the kick with the best expected value. docs/planner.md has the method."""

import time
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from soccerlab.passing.default.explained import ExplainedPlan
from soccerlab.passing.default.model import PassModel, checked_model
from soccerlab.passing.default.race_state import new_race
from soccerlab.passing.default.rating import RATING, SHOT, SUMS, rate_kicks
from soccerlab.passing.default.search import OPTIONS, SEARCH, search_scene
from soccerlab.passing.plan import Budget, checked_budget, with_options
from soccerlab.progress import with_progress
from soccerlab.world.numeric import is_number
from soccerlab.world.pitch import PLAYERS
from soccerlab.world.scene import Scene, checked_scene, kickable_scenes

DEFAULT_AMBITION = 0.25
USUAL_STEPS = 600  # of a call without a budget; the whole search takes about 20,000
BATCH_STEPS = 2000  # for each scene of a batch: about 2 ms

_LEAST_CAUTION = 0.02
_UNLIMITED = 2**62


@dataclass(frozen=True)
class DefaultPlanner:
    """A planner: call it with a scene and a budget. One step of a budget is one kick rated.

    Without a budget it rates `USUAL_STEPS` kicks; with `Budget(steps=math.inf)` it searches to the end.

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
        if not (is_number(self.ambition) and 0.0 <= self.ambition <= 1.0):
            raise ValueError(f"ambition must be a number between 0 (safest) and 1 (boldest), not {self.ambition!r}")
        checked_model(self.model)

    @property
    def caution(self) -> float:
        """The share of a lost ball's cost that counts."""
        return caution_of(self.ambition)

    def __call__(self, scene: Scene, budget: Budget | None = None) -> ExplainedPlan | None:
        """The best kick found; None if there is neither a team-mate who may receive it nor a shot."""
        budget = checked_budget(budget)
        checked_scene(scene).require_kickable()
        _compile()
        deadline, steps = deadline_and_steps(budget, USUAL_STEPS, time.perf_counter())
        return _best_plan(scene, self._search(scene, steps, deadline))

    def plan_all(self, scenes: Iterable[Scene], budget_steps: int | None = BATCH_STEPS) -> list[ExplainedPlan | None]:
        """A plan within `budget_steps` for each of the `scenes`, as if alone. All are checked before any is planned."""
        scenes, budget = kickable_scenes(scenes), Budget(steps=budget_steps)
        return [self(scene, budget) for scene in with_progress(scenes, "Planning", "scene")]

    def rate(self, scene: Scene, velocity: ArrayLike) -> ExplainedPlan:
        """The kick of this `velocity` in a `scene`, explained; a ValueError if one command cannot make it."""
        checked_scene(scene).require_kickable()
        if np.shape(velocity) != (2,):
            raise ValueError(f"a velocity is (vx, vy), not an array of shape {np.shape(velocity)}")
        return ExplainedPlan.from_rating(scene, self.ratings(scene, velocity).reshape(1)[0])

    def ratings(self, scene: Scene, velocities: ArrayLike) -> NDArray[np.void]:
        """The `probability` and `value` in a `scene` of each of the `velocities` (..., 2), as a structured array."""
        return rate_kicks(scene, velocities, self.caution, self.shots, self.called, self.model)

    def _search(self, scene: Scene, steps: int, deadline: float) -> NDArray[np.void]:
        model = checked_model(self.model)
        race = new_race(scene, bool(self.called), model.assumptions)
        return searched(race, model.record_for(scene), None, self.caution, self.shots, steps, deadline)


def caution_of(ambition: float) -> float:
    """The share of a lost ball's cost that counts."""
    return float(_LEAST_CAUTION**ambition)


def deadline_and_steps(budget: Budget, usual_steps: int, now: float) -> tuple[float, int]:
    """The two limits of `search_scene`. `now` is a reading of `time.perf_counter`."""
    steps = usual_steps if budget.ms is None and budget.steps is None else budget.steps
    deadline = 0.0 if budget.ms is None else now + budget.ms / 1000.0
    return deadline, _UNLIMITED if steps is None else int(min(steps, _UNLIMITED))


def searched(
    race: NDArray[np.void],
    model: NDArray[np.void],
    outlook: NDArray[np.void] | None,
    caution: float,
    shots: bool,
    steps: int,
    deadline: float,
) -> NDArray[np.void]:
    """The `OPTIONS` that the search finds."""
    search, sums, options = np.empty(1, SEARCH), np.empty(1, SUMS), np.zeros(OPTIONS, RATING)
    search_scene(search, race, sums, model, options, outlook, caution, bool(shots), steps, deadline)
    return options


def plan_passes(
    scenes: Iterable[Scene], *, budget_steps: int | None = BATCH_STEPS, **options: Any
) -> list[ExplainedPlan | None]:
    """The default planner's plan for each of the `scenes`, such as all those of a match.

    `budget_steps` is for each scene, and `options` are those of `DefaultPlanner`.
    """
    return with_options(DefaultPlanner, options).plan_all(scenes, budget_steps)


def _best_plan(scene: Scene, options: NDArray[np.void]) -> ExplainedPlan | None:
    best = options["value"].argmax()
    if best > SHOT and not len(scene.receivers):
        if options[SHOT]["receiver"] != SHOT:
            return None
        best = np.intp(SHOT)
    return ExplainedPlan.from_rating(scene, options[best], options)


@cache
def _compile() -> None:
    """Load the model and the compiled code, before any budget starts."""
    scene = Scene(np.zeros(4), np.zeros((PLAYERS, 5)), kicker=1)
    _best_plan(scene, DefaultPlanner()._search(scene, 0, deadline=1e-9))
