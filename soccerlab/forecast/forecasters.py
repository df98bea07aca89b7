"""Fitting and loading a forecaster by the name of its method."""

from typing import Any

from soccerlab.files import StrPath
from soccerlab.forecast import storage
from soccerlab.forecast.baselines import Markov
from soccerlab.forecast.mixture.model import MixtureForecaster
from soccerlab.forecast.sppm import SPPM
from soccerlab.logs import MatchSources

# Each class has `fit(matches, **options)`, `load(path=None)` and the `FORMAT` that its files state.
METHODS: dict[str, Any] = {"default": MixtureForecaster, "sppm": SPPM, "markov": Markov}


def fit_forecaster(matches: MatchSources, method: str = "default", **options: Any) -> Any:
    """Fit a forecaster of this `method` on `matches`: logs, a folder or a glob. The `options` go to its `fit`.

    >>> import soccerlab as sl
    >>> match = sl.sample_match()
    >>> sl.fit_forecaster([match], "markov").predict(match, [100], [10]).shape
    (1, 1, 6, 10)
    """
    return _model_class(method).fit(matches, **options)


def load_forecaster(path: StrPath | None = None, *, method: str = "default") -> Any:
    """A saved forecaster of any method; without a path, the one that ships for `method`."""
    if path is None:
        return _model_class(method).load()
    kind = SPPM.FORMAT if SPPM.may_have_written(path) else storage.stored_kind(path)
    for model_class in METHODS.values():
        if kind == model_class.FORMAT:
            return model_class.load(path)
    raise ValueError(f"{path}: this is no forecaster: its format is {kind[:60]!r}")


def _model_class(method: str) -> Any:
    if method not in METHODS:
        raise ValueError(f"there is no forecasting method {method!r}; choose from {', '.join(METHODS)}")
    return METHODS[method]
