"""What the pass board asks of its planners, whoever wrote them."""

import math
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field, replace
from typing import Any

from soccerlab.passing import PLANNERS, Budget, DefaultPlanner, ExplainedPlan, Plan, Planner
from soccerlab.passing.paper import STAGES, PaperPlanner, PassGraph
from soccerlab.widgets.inputs import free_name, named
from soccerlab.widgets.view import describe_error
from soccerlab.world.pitch import is_out, player_index, player_name
from soccerlab.world.scene import Scene

DRAFT_STEPS = 200  # of the default planner while the pointer moves; its anytime quality is then above 0.99


@dataclass
class Work:
    """All that the planners made of one scene."""

    draft: bool = False
    budget: Budget = field(default_factory=Budget)
    graph: PassGraph | None = None
    plans: dict[str, Plan] = field(default_factory=dict)
    ratings: dict[str, ExplainedPlan] = field(default_factory=dict)  # the same kicks, all judged by one model
    faults: dict[str, str] = field(default_factory=dict)  # why a planner has no plan
    problem: str | None = None  # why none has


def as_planners(planners: Any) -> tuple[dict[str, Planner], set[str]]:
    """The user's planners by name, then each built-in kind that they lack; and the names of the user's."""
    found: dict[str, Planner] = {}
    for name, planner in named(planners).items():
        if isinstance(planner, str) and planner in PLANNERS:
            planner = PLANNERS[planner]()
        if not callable(planner) or isinstance(planner, type):
            raise ValueError(
                f"{name} is no planner: give a callable (scene, budget) -> Plan, or one of {', '.join(PLANNERS)}"
            )
        found[name] = planner
    given = set(found)
    for name, kind in (("default", DefaultPlanner), ("paper", PaperPlanner)):
        if not any(isinstance(planner, kind) for planner in found.values()):
            found[free_name(name, found)] = kind()
    return found, given


def first_of(planners: Mapping[str, Planner], kind: type) -> str:
    return next(name for name, planner in planners.items() if isinstance(planner, kind))


def budget_at(progress: float, planner: PaperPlanner, scene: Scene, stage_ends: dict[int, int]) -> Budget:
    """The steps that take the paper's planner so many stages far; the stages differ tenfold in work.

    Each end of a stage costs a run of the planner, so within a stage those in `stage_ends` are used again.
    """
    if progress >= len(STAGES):
        return Budget()
    before, after = math.floor(progress), math.ceil(progress)
    for stages in {before, after}:
        if before == after or stages not in stage_ends:
            stage_ends[stages] = planner.graph(scene, until=STAGES[stages - 1]).steps if stages else 0
    start = stage_ends[before]
    return Budget(steps=max(0, start + math.floor((progress - before) * (stage_ends[after] - start))))


def work_out(
    scene: Scene,
    planners: Mapping[str, Any],
    shown: Collection[str],
    progress: float,
    draft: bool,
    stage_ends: dict[int, int],
) -> Work:
    """Run the shown planners. The first paper planner gives the graph, and the first default one rates all kicks."""
    paper, default = first_of(planners, PaperPlanner), first_of(planners, DefaultPlanner)
    work = Work(draft, problem=_why_not(scene))
    if work.problem:
        return work
    try:
        work.budget = budget_at(progress, planners[paper], scene, stage_ends)
        work.graph = planners[paper].graph(scene, work.budget)
    except Exception as error:  # A criterion may be the user's own.
        work.faults[paper] = describe_error(error)
    for name in [name for name in planners if name in shown and name not in work.faults]:
        try:
            if work.graph and name == paper and type(planners[name]) is PaperPlanner:
                plan = work.graph.plan
            elif draft and isinstance(planners[name], DefaultPlanner) and work.budget.steps is None:
                plan = planners[name](scene, Budget(steps=DRAFT_STEPS))
            else:
                plan = planners[name](scene.replace(), work.budget)  # A copy, which it may spoil.
            if plan is None:
                work.faults[name] = "It found no kick." if len(scene.teammates) else "There is nobody to pass to."
                continue
            rating = _rating(scene, plan, planners[default])
        except Exception as error:
            work.faults[name] = describe_error(error)
        else:
            work.ratings[name] = rating
            work.plans[name] = replace(plan, probability=rating.probability) if plan.probability is None else plan
    return work


def _why_not(scene: Scene) -> str | None:
    try:
        scene.require_kickable()
    except ValueError as error:
        return f"{describe_error(error)}."
    x, y = scene.ball[:2].tolist()
    return "The ball is out of play." if is_out(x, y, scene.physics.server.ball_size) else None


def _rating(scene: Scene, plan: Any, rater: DefaultPlanner) -> ExplainedPlan:
    if not isinstance(plan, Plan):
        raise ValueError(f"It gave {type(plan).__name__}, not a Plan; build one with Plan.for_kick(scene, velocity).")
    if plan.receiver is not None and player_index(plan.receiver) not in scene.teammates:
        raise ValueError(f"Its receiver {player_name(player_index(plan.receiver))} is no team-mate of the kicker.")
    return plan if isinstance(plan, ExplainedPlan) else rater.rate(scene, plan.velocity)
