"""The Strategy Patterns Prediction Model of Gonzalez and Uresti (2014): case-based forecasts of an attack."""

from soccerlab.forecast.sppm.cycle import Replay, reasoning_cycle, replay_attack
from soccerlab.forecast.sppm.fusion import FusedVision
from soccerlab.forecast.sppm.model import SHIPPED_KNOWLEDGE_BASE, SPPM
from soccerlab.forecast.sppm.patterns import Moment, Pattern, find_patterns, find_plays, paper_key, pattern_of
from soccerlab.forecast.sppm.retrieval import Retrieval
from soccerlab.forecast.sppm.similarity import paper_similarity, similarity_terms
from soccerlab.forecast.sppm.storage import pattern_xml
from soccerlab.forecast.sppm.tree import SearchTree

__all__ = [
    "SHIPPED_KNOWLEDGE_BASE",
    "SPPM",
    "FusedVision",
    "Moment",
    "Pattern",
    "Replay",
    "Retrieval",
    "SearchTree",
    "find_patterns",
    "find_plays",
    "paper_key",
    "paper_similarity",
    "pattern_of",
    "pattern_xml",
    "reasoning_cycle",
    "replay_attack",
    "similarity_terms",
]
