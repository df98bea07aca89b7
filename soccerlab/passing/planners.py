"""One way to call every planner that ships."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

from soccerlab.passing.default.planner import DefaultPlanner
from soccerlab.passing.default.rating import pass_probability
from soccerlab.passing.paper import PaperPlanner, RepairedPlanner
from soccerlab.passing.plan import Budget, Plan, Planner, budget_of, with_options
from soccerlab.world.scene import Scene

PLANNERS: dict[str, Callable[..., Planner]] = {
    "default": DefaultPlanner,
    "paper": PaperPlanner,
    "repaired": RepairedPlanner,
}


def plan_pass(
    scene: Scene,
    budget: Budget | None = None,
    *,
    budget_ms: float | None = None,
    budget_steps: int | None = None,
    method: str = "default",
    **options: Any,
) -> Plan | None:
    """The best kick in a `scene` within the budget; None if there is nobody to pass to, as `why_no_pass` explains.

    A moment in which the rules allow no kick, such as a stoppage, is a ValueError that says why. A planner can be
    stopped at any time, and then gives its best kick so far. Without a budget, the default planner stops after 600
    steps, when more would hardly help, and the others work to the end. Of two limits, the first reached counts.

    budget        a `Budget`, which holds the next two
    budget_ms     milliseconds by the wall clock, so the plan depends on the machine; compiling does not count
    budget_steps  counted work, which repeats exactly: kicks that are rated, or pieces of the paper's pass graph
    method        "default", "paper", or "repaired": the paper's planner with a sound stage 4
    options       of the method's class in `PLANNERS`, such as the default planner's `ambition`, `shots` and `called`

    >>> import soccerlab as sl
    >>> scene = sl.sample_match().scene(cycle=2081)
    >>> sl.plan_pass(scene, budget_steps=300).receiver in scene.receivers
    True
    """
    if not isinstance(method, str) or method not in PLANNERS:
        raise ValueError(f"there is no method {method!r}; choose from {', '.join(PLANNERS)}")
    plan = with_options(PLANNERS[method], options)(scene, budget_of(budget, budget_ms, budget_steps))
    if plan is not None and plan.probability is None:
        return replace(plan, probability=float(pass_probability(scene, plan.velocity)))
    return plan
