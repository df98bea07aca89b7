"""The study `sppm`: does the SPPM paper reproduce?"""

from soccerlab.experiments.sppm.evaluation import (
    Evaluation,
    claim_tests,
    evaluate,
    example_play,
    search_times,
    split_logs,
    stored_evaluation,
)
from soccerlab.experiments.sppm.in_a_team import retention_gain, vision_cost
from soccerlab.experiments.sppm.settings import choose_k, sensitivity
from soccerlab.experiments.sppm.similarity import score_similarities

__all__ = [
    "Evaluation",
    "choose_k",
    "claim_tests",
    "evaluate",
    "example_play",
    "retention_gain",
    "score_similarities",
    "search_times",
    "sensitivity",
    "split_logs",
    "stored_evaluation",
    "vision_cost",
]
