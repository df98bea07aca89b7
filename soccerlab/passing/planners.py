"""One way to call every planner that ships."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

from soccerlab.passing.default.planner import DefaultPlanner
from soccerlab.passing.default.rating import pass_probability
from soccerlab.passing.paper import PaperPlanner, RepairedPlanner
from soccerlab.passing.plan import Budget, Plan, Planner, with_options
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
    """The best kick found within the budget, which by default is ample; None if there is nobody to pass to.

    A moment in which the rules allow no kick, such as a stoppage, is a ValueError that says why.

    method   "default", "paper", or "repaired": the paper's planner with a sound stage 4
    options  of the method's class in `PLANNERS`, such as the default planner's `ambition`, `shots` and `called`
    """
    if not isinstance(method, str) or method not in PLANNERS:
        raise ValueError(f"there is no method {method!r}; choose from {', '.join(PLANNERS)}")
    if budget is None:
        budget = Budget(budget_ms, budget_steps)
    elif not isinstance(budget, Budget) or budget_ms is not None or budget_steps is not None:
        raise ValueError("give the budget either as a Budget, or by the names budget_ms and budget_steps")
    plan = with_options(PLANNERS[method], options)(scene, budget)
    if plan is not None and plan.probability is None:
        return replace(plan, probability=float(pass_probability(scene, plan.velocity)))
    return plan
