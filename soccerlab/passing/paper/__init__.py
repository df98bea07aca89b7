"""The anytime pass planner of Novikov, Kivarin and Panteleyev; docs/pass-paper.md maps it to the paper."""

from soccerlab.passing.paper.criteria import PAPER_CRITERIA, Criteria, Criterion
from soccerlab.passing.paper.graph import STAGES, PassGraph
from soccerlab.passing.paper.planner import PaperPlanner
from soccerlab.passing.paper.teaching import teaching_scene

__all__ = ["PAPER_CRITERIA", "STAGES", "Criteria", "Criterion", "PaperPlanner", "PassGraph", "teaching_scene"]
