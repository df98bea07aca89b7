"""Several planners on one scene, whoever wrote them, with all their kicks rated by one model."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from itertools import pairwise

import numpy as np

from soccerlab.passing.default.action_plan import ActionPlan
from soccerlab.passing.default.actions import ActionPlanner
from soccerlab.passing.default.explained import ExplainedPlan
from soccerlab.passing.default.maps import kick_map
from soccerlab.passing.default.planner import DefaultPlanner
from soccerlab.passing.paper import STAGES, PaperPlanner, PassGraph
from soccerlab.passing.plan import Budget, Plan, Planner, checked_plan
from soccerlab.world.motion import roll_distance
from soccerlab.world.numeric import Floats
from soccerlab.world.scene import Scene
from soccerlab.world.scene_checks import SceneError

DRAFT_STEPS = 200  # of our planners in a draft, which is about a millisecond


@dataclass
class SideBySide:
    """All that the planners made of one scene."""

    draft: bool = False
    budget: Budget = field(default_factory=Budget)
    graph: PassGraph | None = None
    plans: dict[str, Plan | None] = field(default_factory=dict)  # a plan keeps the chance that its planner states
    ratings: dict[str, ExplainedPlan] = field(default_factory=dict)  # the same kicks, all rated by one model
    errors: dict[str, Exception] = field(default_factory=dict)  # of the planners that failed
    problem: str | None = None  # why none was asked


def plan_side_by_side(
    scene: Scene,
    planners: Mapping[str, Planner],
    rater: DefaultPlanner,
    explained: tuple[str, PaperPlanner],
    progress: float,
    stage_ends: dict[int, int] | None = None,
) -> SideBySide:
    """Give every planner the steps that take the `explained` one, a name and a planner, `progress` stages far.

    With `stage_ends`, which a run of similar calls shares (see `budget_at`), the result is a quick draft.
    """
    found = SideBySide(draft=stage_ends is not None, problem=why_no_plan(scene))
    if found.problem:
        return found
    explained_name, explainer = explained
    try:
        found.budget = budget_at(progress, explainer, scene, {} if stage_ends is None else stage_ends)
        found.graph = explainer.graph(scene, found.budget)
    except Exception as error:  # A criterion may be the user's own.
        found.errors[explained_name] = error
    for name, planner in planners.items():
        if name in found.errors:
            continue
        try:
            if found.graph and name == explained_name and type(planner).__call__ is PaperPlanner.__call__:
                plan = found.graph.plan
            elif found.draft and isinstance(planner, DefaultPlanner | ActionPlanner) and found.budget.steps is None:
                plan = planner(scene, Budget(steps=DRAFT_STEPS))
            else:
                plan = checked_plan(scene, planner(scene.replace(), found.budget), "it")  # It may spoil its copy.
            if plan is not None:
                is_rated = planner is rater and type(planner) is DefaultPlanner and isinstance(plan, ExplainedPlan)
                is_rated |= isinstance(plan, ActionPlan)  # It may be no pass.
                rating = found.ratings[name] = plan if is_rated else rater.rate(scene, plan.velocity)  # type: ignore[assignment]
                plan = replace(plan, probability=rating.probability) if plan.probability is None else plan
            found.plans[name] = plan
        except Exception as error:
            found.errors[name] = error
    return found


def why_no_plan(scene: Scene) -> str | None:
    try:
        scene.require_kickable()
    except SceneError as error:
        return error.cause
    return None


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


def progress_at(budget: Budget, planner: PaperPlanner, scene: Scene) -> float:
    """The inverse of `budget_at`. A budget in which the planner finishes is the end of the last stage."""
    if budget.ms is not None:
        raise ValueError("the board counts steps, which repeat exactly; give Budget(steps=200), or Budget() for all")
    if budget.steps is not None:
        ends = [0, *(planner.graph(scene, until=stage).steps for stage in STAGES)]
        for done, (start, end) in enumerate(pairwise(ends)):
            if (beyond := math.floor(budget.steps) - start) < end - start:
                return done + (beyond + 0.5) / (end - start) if beyond else done  # Half a step survives rounding.
    return len(STAGES)


def kick_field(
    scene: Scene, rater: DefaultPlanner, cycles: int, heading_step: float, speed_step: float
) -> tuple[Floats, Floats, Floats]:
    """A closed ring of kicks: the ball's x and y after so many cycles, and the chance; each (headings, speeds)."""
    kicks = kick_map(scene, heading_step=heading_step, speed_step=speed_step, called=rater.called, model=rater.model)
    ring = np.append(np.arange(len(kicks.headings)), 0)
    places = scene.ball[:2] + roll_distance(kicks.velocities[ring], cycles, scene.physics.server.ball_decay)
    return places[..., 0], places[..., 1], np.nan_to_num(kicks.probability[ring])
