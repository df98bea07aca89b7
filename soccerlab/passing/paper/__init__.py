"""The anytime pass planner of Novikov, Kivarin and Panteleyev; docs/pass-paper.md maps it to the paper."""

from soccerlab.passing.paper import equations, stages
from soccerlab.passing.paper.criteria import PAPER_CRITERIA, Criteria, Criterion
from soccerlab.passing.paper.graph import STAGES, PassGraph
from soccerlab.passing.paper.method import (
    Batch,
    Powers,
    paper_interceptors,
    paper_powers,
    paper_receivers,
    paper_selection,
    paper_trajectories,
)
from soccerlab.passing.paper.planner import PaperPlanner
from soccerlab.passing.paper.repaired import REPAIRED_CRITERIA, RepairedPlanner, rated_powers
from soccerlab.passing.paper.scenes import figure_scene, teaching_scene
from soccerlab.passing.paper.stages import interception, power_range, reach_area

__all__ = [
    "PAPER_CRITERIA",
    "REPAIRED_CRITERIA",
    "STAGES",
    "Batch",
    "Criteria",
    "Criterion",
    "PaperPlanner",
    "PassGraph",
    "Powers",
    "RepairedPlanner",
    "equations",
    "figure_scene",
    "interception",
    "paper_interceptors",
    "paper_powers",
    "paper_receivers",
    "paper_selection",
    "paper_trajectories",
    "power_range",
    "rated_powers",
    "reach_area",
    "stages",
    "teaching_scene",
]
