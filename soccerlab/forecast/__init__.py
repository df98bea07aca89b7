"""From a match to the chance of the ball being in each zone."""

from soccerlab.forecast.base import HORIZONS, Forecaster
from soccerlab.forecast.baselines import Markov, Roll, Stay
from soccerlab.forecast.cover import cover_zones, send_defenders
from soccerlab.forecast.forecasters import METHODS, fit_forecaster, load_forecaster
from soccerlab.forecast.mixture.model import MixtureForecaster
from soccerlab.learning import WeakModelWarning

__all__ = [
    "HORIZONS",
    "METHODS",
    "Forecaster",
    "Markov",
    "MixtureForecaster",
    "Roll",
    "Stay",
    "WeakModelWarning",
    "cover_zones",
    "fit_forecaster",
    "load_forecaster",
    "send_defenders",
]
