"""Targets that a network's own forecasts complete."""

import numpy as np
import pytest
from builders import excerpt

import soccerlab as sl
from soccerlab.forecast import WeakModelWarning
from soccerlab.forecast.mixture.bootstrapping import bootstrapped, imagined_futures
from soccerlab.forecast.mixture.examples import examples_of, joined
from soccerlab.forecast.mixture.forecasts import Forecasts
from soccerlab.world.zones import ZONES


@pytest.fixture(scope="module")
def examples(sample):
    return joined([examples_of(excerpt(sample, 0, 1500)), examples_of(excerpt(sample, 3000, 4000))])


def test_a_network_that_knew_the_future_would_change_no_target(examples):
    rows, logged = np.arange(len(examples.ball)), examples.future.copy()
    counted = np.arange(51) <= examples.known[:, None]
    same = bootstrapped(examples, logged, rows, np.random.default_rng(0))
    np.testing.assert_array_equal(same.future[counted], logged[counted])

    imagined = np.isnan(bootstrapped(examples, logged * np.nan, rows, np.random.default_rng(0)).future)
    in_play = counted[:, 50] & (examples.facts[:, 1] == 0)
    assert imagined[in_play][:, [0, 1, 5, 30]].mean(axis=0) == pytest.approx([0, 0, 1 - 0.9**4, 1 - 0.9**29], abs=0.04)
    np.testing.assert_array_equal(examples.future, logged)


@pytest.mark.parametrize("row", [200, 900])
def test_imagined_places_are_spread_as_the_forecast_is(examples, row):
    networks, alike = sl.load_forecaster().networks, examples.take(np.full(2000, row))
    places = imagined_futures(networks[0], alike, np.random.default_rng(0))[:, 20]
    shares = np.bincount(ZONES.zone_of(np.column_stack([places.real, places.imag])), minlength=ZONES.size) / len(places)
    stated = Forecasts(networks, examples.situations.take([row]), np.array([20]), band=0.0).maps
    np.testing.assert_allclose(shares, stated.ravel(), atol=0.035)


def test_a_fit_goes_on_learning_from_such_targets(sample):
    first, second = excerpt(sample, 0, 1500), excerpt(sample, 3000, 4000)
    with pytest.warns(WeakModelWarning):
        models = [sl.fit_forecaster(first, steps=1, bootstrap_steps=steps) for steps in (None, 25)]
    frames = np.flatnonzero(second.play_ends >= np.arange(len(second)) + 5)
    zones = ZONES.zone_of(second.ball[frames + 5, :2])
    maps = (model.frame_only().predict(second, frames, [5]).reshape(len(frames), -1) for model in models)
    before, after = (-np.log(each[np.arange(len(frames)), zones]).mean() for each in maps)
    assert after < before - 0.02
    with pytest.raises(ValueError, match="bootstrap_steps"):
        sl.fit_forecaster(first, bootstrap_steps=0)
