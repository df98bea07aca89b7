"""The default forecaster: small networks that weigh and bend the routes which the ball may take."""

from soccerlab.forecast.mixture.model import MixtureForecaster, WeakModelWarning

__all__ = ["MixtureForecaster", "WeakModelWarning"]
