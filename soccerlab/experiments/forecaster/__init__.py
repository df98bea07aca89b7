"""The study `forecaster`: how good is the default forecaster?"""

from soccerlab.experiments.cover_measure import CHASE, chase_play, cover_findings
from soccerlab.experiments.forecast_scores import score_table
from soccerlab.experiments.forecaster_scores import shipped_forecasters

__all__ = ["CHASE", "chase_play", "cover_findings", "score_table", "shipped_forecasters"]
