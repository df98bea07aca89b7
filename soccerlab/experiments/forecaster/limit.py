"""The forecast's limit: how well the other replays of a scene foretell each one. docs/forecaster.md has the results.

The other replays are smoothed by a mixture of kernels around the ball at the horizon, and a little sooner and later.
The mixture's weights are fitted for each horizon, and are the same for all scenes. The forecaster gets the scene as
it was set: without a past or necks, and with rested players of the default type.
"""

from collections.abc import Iterator, Sequence

import numpy as np
import pandas as pd

from soccerlab.experiments.forecast_scores import MEAN, log_loss
from soccerlab.forecast.base import HORIZONS
from soccerlab.forecast.mixture.components import mass_below
from soccerlab.forecast.truth import LONGEST_HORIZON
from soccerlab.intervals import mean_interval
from soccerlab.world.numeric import Bools, Floats, Ints
from soccerlab.world.zones import ZONES

FORECASTER, REPLAYS, BLEND = "forecaster", "other replays", "both"
_WIDTHS = (0.1, 0.4, 1.0, 2.0, 4.0, 8.0)  # m, the scales of the kernels
_PACES = ((1.0,), (0.8, 0.9, 1.1, 1.2))  # the same play may run a little slower or faster
_STOPPED_WEIGHT = 1e-3  # of a replay that has ended by the horizon, so that it counts only where all have
_EM_STEPS = 200


def limit_table(paths: Floats, maps: Floats, counts: Sequence[int], seed: int = 0) -> pd.DataFrame:
    """Log-losses on the same replays, with 95 % intervals over scenes.

    paths   (scenes, replays, 51, 2), as in `Replays`
    maps    (scenes, horizons, rows, columns): a forecaster's, for the five usual horizons
    counts  each splits a scene's replays into sets of so many, within which the others foretell each one

    by        "forecaster"; "other replays"; or "both", blended
    others    how many other replays were used
    gap       the forecaster's log-loss minus this row's, paired
    """
    if any(count < 2 or paths.shape[1] % count for count in counts):
        raise ValueError(f"{paths.shape[1]} replays cannot be split into sets of {list(counts)}")
    losses = pd.concat(
        pd.DataFrame({"horizon": horizon, **columns})
        for step, horizon in enumerate(HORIZONS)
        for columns in _losses(paths, maps[:, step], horizon, counts)
    )
    rows = []
    for (by, others), own in losses.groupby(["by", "others"], sort=False):
        for horizon, part in [*own.groupby("horizon"), (MEAN, own)]:
            row = {"by": by, "others": others, "horizon": horizon, "replays": len(part)}
            for score in ("log_loss", "gap"):
                row |= mean_interval(part[score], part.scene, seed, part.horizon).columns(score)
            rows.append(row)
    return pd.DataFrame(rows)


def _losses(paths: Floats, maps: Floats, horizon: int, counts: Sequence[int]) -> Iterator[dict]:
    """For each way to foretell, the columns of the replays in which play goes on until the horizon."""
    goes_on, held = ~np.isnan(paths[:, :, horizon, 0]), _held_at_the_end(paths)
    zones, scenes = ZONES.zone_of(held[:, :, horizon]), np.nonzero(goes_on)[0]
    stated = np.take_along_axis(maps.reshape(len(maps), -1), zones, axis=1)[goes_on]
    masses = np.array([_masses(held, zones, horizon, width, paces) for width in _WIDTHS for paces in _PACES])
    found = [(FORECASTER, 0, stated)]
    for count in counts:
        kernels = _of_the_others(masses, goes_on, count)[:, goes_on]
        found += [(REPLAYS, count - 1, _blended(kernels)), (BLEND, count - 1, _blended(np.vstack([kernels, stated])))]
    for by, others, chances in found:
        loss = log_loss(chances)
        yield {"by": by, "others": others, "scene": scenes, "log_loss": loss, "gap": log_loss(stated) - loss}


def _held_at_the_end(paths: Floats) -> Floats:
    """The paths, with the ball left where it last was in play."""
    last = (~np.isnan(paths[..., :1])).sum(axis=2, keepdims=True) - 1
    return np.take_along_axis(paths, np.minimum(np.arange(paths.shape[2])[:, None], last), axis=2)


def _masses(paths: Floats, zones: Ints, horizon: int, width: float, paces: Sequence[float]) -> Floats:
    """(scenes, from, to): the mass that a kernel around one replay's ball has in the zone of another's."""
    places = paths[:, :, [min(round(horizon * pace), LONGEST_HORIZON) for pace in paces]]
    columns, rows = (
        np.diff(mass_below(np.array(edges), places[..., axis, None], width), prepend=0.0, append=1.0)
        for axis, edges in enumerate((ZONES.inner_x, ZONES.inner_y))
    )
    maps = (rows.swapaxes(2, 3) @ columns / len(paces)).reshape(*zones.shape, ZONES.size)
    return np.take_along_axis(maps, zones[:, None], axis=2)


def _of_the_others(masses: Floats, goes_on: Bools, count: int) -> Floats:
    """(kernels, scenes, replays): the chance that the others of its set give to each replay's zone."""
    replays = np.arange(goes_on.shape[1])
    is_other = (replays[:, None] // count == replays // count) & (replays[:, None] != replays)
    weights = np.where(goes_on, 1.0, _STOPPED_WEIGHT)[..., None] * is_other
    return (masses * weights).sum(axis=2) / weights.sum(axis=1)


def _blended(chances: Floats) -> Floats:
    """The mixture of some forecasts (kinds, cases) with the least log-loss, by expectation-maximisation.

    All scenes share its dozen weights, so fitting them on the thousands of scored cases hardly flatters it.
    """
    scored, shares = np.exp(-log_loss(chances)), np.full(len(chances), 1.0 / len(chances))
    for _ in range(_EM_STEPS):
        shares *= (scored / (shares @ scored)).mean(axis=1)
    return shares @ chances
