"""The Strategy Patterns Prediction Model of Gonzalez and Uresti (2014): case-based forecasts of an attack."""

from soccerlab.forecast.sppm.model import SHIPPED_KNOWLEDGE_BASE, SPPM, Retrieval
from soccerlab.forecast.sppm.patterns import Pattern, find_patterns, pattern_of
from soccerlab.forecast.sppm.similarity import similarity_terms
from soccerlab.forecast.sppm.tree import SearchTree

__all__ = [
    "SHIPPED_KNOWLEDGE_BASE",
    "SPPM",
    "Pattern",
    "Retrieval",
    "SearchTree",
    "find_patterns",
    "pattern_of",
    "similarity_terms",
]
