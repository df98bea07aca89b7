"""The study `pass-paper`: does the pass paper reproduce?"""

from soccerlab.experiments.pass_paper.claims import claim_tests, claims_side_by_side
from soccerlab.experiments.pass_paper.ladder import assumption_ladder
from soccerlab.experiments.pass_paper.utilities import utility_terms, weight_sweep

__all__ = ["assumption_ladder", "claim_tests", "claims_side_by_side", "utility_terms", "weight_sweep"]
