"""From a scene to a plan."""

from soccerlab.passing.default.action_plan import ActionPlan
from soccerlab.passing.default.actions import ActionPlanner, plan_action
from soccerlab.passing.default.explained import ExplainedPlan
from soccerlab.passing.default.maps import KickMap, kick_map
from soccerlab.passing.default.model import PassModel, shipped_model
from soccerlab.passing.default.planner import DEFAULT_AMBITION, DefaultPlanner, plan_passes
from soccerlab.passing.default.rating import pass_probability
from soccerlab.passing.plan import Budget, Plan, Planner, checked_plan, why_no_pass
from soccerlab.passing.planners import PLANNERS, plan_pass

__all__ = [
    "DEFAULT_AMBITION",
    "PLANNERS",
    "ActionPlan",
    "ActionPlanner",
    "Budget",
    "DefaultPlanner",
    "ExplainedPlan",
    "KickMap",
    "PassModel",
    "Plan",
    "Planner",
    "checked_plan",
    "kick_map",
    "pass_probability",
    "plan_action",
    "plan_pass",
    "plan_passes",
    "shipped_model",
    "why_no_pass",
]
