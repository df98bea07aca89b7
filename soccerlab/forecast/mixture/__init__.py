"""The default forecaster: a small network that weighs and bends the routes which the ball may take."""

from soccerlab.forecast.mixture.features import inputs_of
from soccerlab.forecast.mixture.situations import situation_of

__all__ = ["inputs_of", "situation_of"]
