"""From a scene to a plan."""

from soccerlab.passing.plan import Budget, Plan, Planner

__all__ = ["Budget", "Plan", "Planner"]
