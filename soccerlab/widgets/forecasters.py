"""From what a user hands to a view as its forecasters and its horizon to what it works with."""

from functools import cache
from typing import Any

import numpy as np

from soccerlab.forecast import Forecaster, load_forecaster
from soccerlab.forecast.truth import LONGEST_HORIZON
from soccerlab.widgets.inputs import named


def as_forecasters(forecasters: Any) -> dict[str, Forecaster]:
    """By name; a string stands for the shipped model of that method."""
    found = {name: shipped(each) if isinstance(each, str) else each for name, each in named(forecasters).items()}
    if not found:
        raise ValueError("give at least one forecaster")
    for name, forecaster in found.items():
        if not callable(getattr(forecaster, "predict", None)):
            raise ValueError(f"{name} is no forecaster: it needs a method predict(match, frames, horizons)")
    return found


@cache
def shipped(method: str) -> Any:
    return load_forecaster(method=method)


def checked_horizon(horizon: int) -> int:
    if not isinstance(horizon, int | np.integer) or not 1 <= horizon <= LONGEST_HORIZON:
        raise ValueError(f"the horizon must be a whole number of cycles from 1 to {LONGEST_HORIZON}, not {horizon!r}")
    return int(horizon)
