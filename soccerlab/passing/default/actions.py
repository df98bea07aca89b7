"""The planner of whole actions: passes, shots, dribbles and holding the ball. docs/planner.md has the method."""

import threading
import time
from dataclasses import dataclass
from functools import cache, lru_cache
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from soccerlab.compiler import compiled
from soccerlab.passing.default.action_plan import ActionPlan
from soccerlab.passing.default.model import PassModel, checked_model
from soccerlab.passing.default.outlook import (
    OUTLOOK,
    SETTINGS,
    appraise,
    begin_outlook,
    has_sequel,
    look_ahead,
    may_play,
    preference,
    rate_action,
)
from soccerlab.passing.default.planner import DEFAULT_AMBITION, caution_of, deadline_and_steps, searched
from soccerlab.passing.default.race_state import SET_UP_FLOATS, kernel, mirror, new_race, set_scene, to_lower_wing
from soccerlab.passing.default.rating import DRIBBLED, HELD, PASSED, RATING, SUMS, WORST, checked_velocities, set_stakes
from soccerlab.passing.plan import Budget, budget_of, checked_budget, with_options
from soccerlab.value.model import ValueModel, checked_value_model
from soccerlab.world.geometry import capped
from soccerlab.world.numeric import Floats, Ints, is_number
from soccerlab.world.physics import Physics
from soccerlab.world.pitch import NOBODY, PLAYERS, facing_right
from soccerlab.world.scene import Scene, checked_scene
from soccerlab.world.scene_record import Record

USUAL_STEPS = 1000  # of a call without a budget

# How a kick of each kind is read, and how if that is impossible.
_READINGS = {
    **dict.fromkeys(("pass", "shot", "cross", "clearance", "direct", "leading", "through"), (PASSED,)),
    "dribble": (DRIBBLED, HELD, PASSED),
    "hold": (HELD, DRIBBLED, PASSED),
}
_LARGEST = {
    **dict.fromkeys(("ground", "foresight", "ambition", "impatience"), 1),
    **dict.fromkeys(("shortest_pass", "shortest_dribble"), 50),
}
_SETTINGS_AT = OUTLOOK.fields["settings"][1] // np.dtype(np.float64).itemsize  # type: ignore[index]


@dataclass(frozen=True)
class ActionPlanner:
    """A planner: call it with a scene and a budget. One step of a budget is one kick rated, of a first or next action.

    ground         from 0 to 1: the share of a position's value that is the ground won; the rest is position value
    foresight      from 0 to 1: the share that the best next action has in the value of where an action leads
    ambition       from 0, where the ground that a lost ball gives away counts in full, to 1, where it hardly counts
    shots          whether he may shoot
    dribbles       whether he may dribble, and hold the ball
    called         whether the receiver of a pass is told of it
    back_passes    whether he may pass to his goalkeeper
    shortest_pass, shortest_dribble  in metres
    impatience     goals that an action costs which leaves the ball about where it is
    assessment     whether the work is ordered by its promise; without, kicks are rated in full as they come
    model          a `PassModel`; by default the one that ships
    value_model    a `ValueModel`; by default the one that ships
    """

    ground: float = 0.1
    foresight: float = 0.5
    ambition: float = DEFAULT_AMBITION
    shots: bool = True
    dribbles: bool = True
    called: bool = True
    back_passes: bool = True
    shortest_pass: float = 0.0
    shortest_dribble: float = 1.0
    impatience: float = 0.0
    assessment: bool = True
    model: PassModel | None = None
    value_model: ValueModel | None = None

    def __post_init__(self) -> None:
        for name, most in _LARGEST.items():
            if not (is_number(value := getattr(self, name)) and 0.0 <= value <= most):
                raise ValueError(f"{name} must be a number from 0 to {most}, not {value!r}")
        for name in ("shots", "dribbles", "called", "back_passes", "assessment"):
            if not isinstance(value := getattr(self, name), bool | np.bool_):
                raise ValueError(f"{name} must be True or False, not {value!r}")
        checked_model(self.model), checked_value_model(self.value_model)

    def __call__(self, scene: Scene, budget: Budget | None = None) -> ActionPlan:
        """The best action found. Without a budget it rates `USUAL_STEPS` kicks."""
        budget = checked_budget(budget)
        checked_scene(scene).require_kickable()
        _compile()
        deadline, steps = deadline_and_steps(budget, USUAL_STEPS, time.perf_counter())
        options = self._options(scene, steps, deadline)
        return ActionPlan.of(scene, options[options["value"].argmax()], self._sequel, options)

    def rate(self, scene: Scene, velocity: ArrayLike, kind: str = "pass") -> ActionPlan:
        """An action of your own in a `scene`, valued as the planner's are. It may take more than one kick's power.

        velocity  (2,): the ball's first step
        kind      "pass" or "shot", which are rated alike, "dribble" or "hold". A dribble or a hold that the kick
                  does not allow is rated as the other or, if he would not get the ball again, as a pass.
        """
        if np.shape(velocity) != (2,):
            raise ValueError(f"a velocity is (vx, vy), not an array of shape {np.shape(velocity)}")
        readings = _readings(kind)
        ratings, _ = self._rated(
            scene, np.tile(checked_velocities(velocity), (len(readings), 1)), np.array(readings), first_only=True
        )
        return ActionPlan.of(scene, ratings[(ratings["value"] > WORST).argmax()], self._sequel)

    def values(self, scene: Scene, velocities: ArrayLike, kind: str = "pass") -> Floats:
        """The value in a `scene` of each of the `velocities` (..., 2), as an action of one `kind`.

        It is NaN where the planner could not play it so.
        """
        steps = checked_velocities(velocities)
        ways = np.full(steps.size // 2, _readings(kind)[0])
        values = self._rated(scene, steps.reshape(-1, 2), ways, first_only=False)[0]["value"]
        return np.where(values > WORST, values, np.nan).reshape(steps.shape[:-1])

    def _sequel(self, scene: Scene, velocity: Floats, way: int) -> tuple[np.void, np.void] | None:
        """The rating of the action that would follow one, and its `SCENE_RECORD`, in the frame of `attacking_right`."""
        _, outlook = self._rated(scene, [velocity], np.array([way]), first_only=True)
        then = outlook["then"][0, 0]
        return None if then["value"] == WORST else (then.copy(), outlook["race"]["setup"][0].copy())

    def _options(self, scene: Scene, steps: int, deadline: float) -> NDArray[np.void]:
        race, model, outlook = self._records(scene)
        return searched(race, model, outlook, caution_of(self.ambition), self.shots, steps, deadline)

    def _rated(
        self, scene: Scene, velocities: ArrayLike, ways: Ints, first_only: bool
    ) -> tuple[NDArray[np.void], NDArray[np.void]]:
        checked_scene(scene).require_playable()
        steps, ratings = facing_right(checked_velocities(velocities), scene.attack_side), np.zeros(len(ways), RATING)
        race, model, outlook = self._records(scene)
        stakes = caution_of(self.ambition), bool(self.shots)
        _rate_actions(race, np.empty(1, SUMS), model, outlook, *stakes, steps, ways, first_only, ratings)
        return ratings, outlook

    def _records(self, scene: Scene) -> tuple[NDArray[np.void], NDArray[np.void], NDArray[np.void]]:
        """The race, the pass model and the outlook."""
        model = checked_model(self.model)
        race = new_race(scene, bool(self.called), model.assumptions)
        outlook, floats = _outlook(checked_value_model(self.value_model), scene.physics, threading.get_ident())
        floats[:SET_UP_FLOATS] = race.view(np.float64)[:SET_UP_FLOATS]
        floats[_SETTINGS_AT : _SETTINGS_AT + len(SETTINGS)] = [getattr(self, name) for name in SETTINGS]
        return race, model.record_for(scene, by_nearness=True), outlook


def plan_action(
    scene: Scene,
    budget: Budget | None = None,
    *,
    budget_ms: float | None = None,
    budget_steps: int | None = None,
    **options: Any,
) -> ActionPlan:
    """The best pass, shot, dribble or way to hold the ball in a `scene` that the budget finds, valued in goals.

    Any budget gives an action that can be played, and more never gives one of a lower value. A moment in which the
    rules allow no kick is a ValueError that says why.

    budget        a `Budget`, which holds the next two. Of two limits, the first reached counts.
    budget_ms     milliseconds by the wall clock, so the plan depends on the machine; compiling does not count
    budget_steps  kicks that are rated, which repeats exactly; without any budget, 1,000
    options       of `ActionPlanner`, such as `assessment=False`, `model` and `value_model`

    >>> import soccerlab as sl
    >>> plan = sl.plan_action(sl.sample_match().scene(cycle=2081), budget_steps=300)
    >>> plan.value >= plan.alternatives[0].value
    True
    """
    planner = with_options(ActionPlanner, options) if options else _usual_planner()
    return planner(scene, budget_of(budget, budget_ms, budget_steps))


def _readings(kind: object) -> tuple[int, ...]:
    if not isinstance(kind, str) or kind not in _READINGS:
        raise ValueError(f"there is no kind of action {kind!r}; choose from pass, shot, dribble, hold")
    return _READINGS[kind]


@cache
def _usual_planner() -> ActionPlanner:
    return ActionPlanner()


@lru_cache(maxsize=32)
def _outlook(model: ValueModel, physics: Physics, _thread: int) -> tuple[NDArray[np.void], Floats]:
    """Room to work, for one thread, and the same as numbers. Filling in the weights takes as long as a short search."""
    outlook = np.zeros(1, OUTLOOK)
    outlook["rater"] = model.rater(physics)
    return outlook, outlook.view(np.float64)


@cache
def _compile() -> None:
    """Load the models and the compiled code, before any budget starts."""
    scene, planner = Scene(np.zeros(4), np.zeros((PLAYERS, 5)), kicker=1), _usual_planner()
    ActionPlan.of(scene, planner._options(scene, 0, 1e-9)[NOBODY], None)


@compiled
def _rate_actions(
    races: NDArray[np.void],
    all_sums: NDArray[np.void],
    models: NDArray[np.void],
    outlooks: NDArray[np.void],
    caution: float,
    shots: bool,
    velocities: Floats,
    ways: Ints,
    first_only: bool,
    ratings: NDArray[np.void],
) -> None:
    _rate_each((races[0], all_sums[0], models[0], outlooks[0]), caution, shots, velocities, ways, first_only, ratings)


@kernel
def _rate_each(
    records: tuple[Record, Record, Record, Record],
    caution: float,
    shots: bool,
    velocities: Floats,
    ways: Ints,
    first_only: bool,
    ratings: NDArray[np.void],
) -> None:
    """With `first_only`, stop at the first that can be played, whether or not the planner would. That one's next
    action and its scene stay in the outlook."""
    race, sums, model, outlook = records
    y_sign, server = to_lower_wing(race.setup), race.setup.server
    set_scene(race)
    set_stakes(sums, race, model, caution, shots)
    begin_outlook(outlook, race)
    outlook.then[0].value = WORST
    for row in range(len(ratings)):
        ratings[row].value = WORST
    for row in range(len(ratings)):
        rating, way = ratings[row], ways[row]
        # A logged first step has the server's noise on top of the limit.
        vx, vy = capped(
            velocities[row, 0], y_sign * velocities[row, 1], server.ball_speed_max * (1.0 + server.ball_rand)
        )
        if (way != PASSED and race.setup.restart) or not rate_action(race, sums, model, vx, vy, way, rating):
            continue
        if not (first_only or may_play(outlook, race, rating)):
            rating.value = WORST
            continue
        appraise(outlook, race, race, sums, model, outlook.chance_now, rating)
        rating.value += preference(outlook, race, rating)
        if has_sequel(outlook, rating):
            rating.value += look_ahead(outlook, race, sums, model, rating)
        rating.vy, rating.meeting_y = y_sign * rating.vy, y_sign * rating.meeting_y
        if first_only:
            break
    if y_sign < 0.0:
        then = outlook.then[0]
        then.vy, then.meeting_y = -then.vy, -then.meeting_y
        mirror(outlook.race.setup)
