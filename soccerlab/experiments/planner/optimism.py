"""Fit `OPTIMISM` to the actions that `plan_action` has played on the real server."""

from collections.abc import Callable, Mapping

import numpy as np
import pandas as pd
from scipy.optimize import minimize

from soccerlab.passing.default.optimism import OPTIMISM, Optimism, raced_chance, true_chance
from soccerlab.world.numeric import Floats

_SORTS = {"dribble": "dribble", "hold": "dribble", "shot": "shot"}  # The other kinds are passes.
_SURPRISE = 1e-4  # the least chance of either outcome, so that a freak does not steer the fit
_METRES = 100.0  # for which the fit takes the risk, so that both constants are of a size


def fit_optimism(actions: pd.DataFrame) -> dict[str, Optimism]:
    """The likeliest constants, for rows of `kind`, `raced`, `length` and `kept`."""
    return {str(sort): _fitted(own) for sort, own in actions.groupby(_sorts(actions))}


def _fitted(actions: pd.DataFrame) -> Optimism:
    raced, length, kept = (actions[column].to_numpy() for column in ("raced", "length", "kept"))

    def surprise(constants: Floats) -> float:
        chance = np.clip(true_chance(raced, length / _METRES, *constants), _SURPRISE, 1.0 - _SURPRISE)
        return -np.log(np.where(kept, chance, 1.0 - chance)).sum()

    factor, risk = minimize(surprise, (2.0, 0.5), bounds=((1.0, None), (0.0, None))).x.tolist()
    return Optimism(round(factor, 2), round(risk / _METRES, 4))


def with_raced(actions: pd.DataFrame) -> pd.DataFrame:
    """The race's own chances in place of the `stated` ones."""
    return actions.assign(stated=_by_sort(raced_chance, actions, "stated", OPTIMISM)).rename(
        columns={"stated": "raced"}
    )


def with_stated(actions: pd.DataFrame, optimism: Mapping[str, Optimism]) -> pd.DataFrame:
    return actions.assign(stated=_by_sort(true_chance, actions, "raced", optimism))


def _by_sort(
    formula: Callable[..., Floats], actions: pd.DataFrame, column: str, optimism: Mapping[str, Optimism]
) -> Floats:
    factor, per_metre = np.transpose([optimism[sort] for sort in _sorts(actions)])
    return formula(actions[column].to_numpy(), actions.length.to_numpy(), factor, per_metre)


def _sorts(actions: pd.DataFrame) -> pd.Series:
    return actions.kind.map(_SORTS).fillna("pass")
