"""From a scene to a plan."""

from soccerlab.passing.default import DEFAULT_AMBITION, DefaultPlanner, plan_passes
from soccerlab.passing.explained import ExplainedPlan
from soccerlab.passing.maps import KickMap, kick_map
from soccerlab.passing.model import PassModel
from soccerlab.passing.plan import Budget, Plan, Planner
from soccerlab.passing.planners import PLANNERS, plan_pass
from soccerlab.passing.rating import pass_probability

__all__ = [
    "DEFAULT_AMBITION",
    "PLANNERS",
    "Budget",
    "DefaultPlanner",
    "ExplainedPlan",
    "KickMap",
    "PassModel",
    "Plan",
    "Planner",
    "kick_map",
    "pass_probability",
    "plan_pass",
    "plan_passes",
]
