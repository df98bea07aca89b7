"""From a match to the chance of the ball being in each zone."""

from soccerlab.forecast.base import HORIZONS, Forecaster

__all__ = ["HORIZONS", "Forecaster"]
