"""The Strategy Patterns Prediction Model of Gonzalez and Uresti (2014): case-based forecasts of an attack."""

from soccerlab.forecast.sppm.cycle import Replay, reasoning_cycle, replay_attack
from soccerlab.forecast.sppm.fusion import FusedVision
from soccerlab.forecast.sppm.model import SHIPPED_KNOWLEDGE_BASE, SPPM, Retrieval
from soccerlab.forecast.sppm.patterns import Pattern, find_patterns, find_plays, pattern_of
from soccerlab.forecast.sppm.similarity import similarity_terms
from soccerlab.forecast.sppm.tree import SearchTree

__all__ = [
    "SHIPPED_KNOWLEDGE_BASE",
    "SPPM",
    "FusedVision",
    "Pattern",
    "Replay",
    "Retrieval",
    "SearchTree",
    "find_patterns",
    "find_plays",
    "pattern_of",
    "reasoning_cycle",
    "replay_attack",
    "similarity_terms",
]
