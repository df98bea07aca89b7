"""Every method, present and future, gives the turned answer on a turned pitch with the teams exchanged."""

import numpy as np
import pytest
from builders import any_scene, turned_match
from hypothesis import given
from hypothesis import strategies as st

import soccerlab as sl
from soccerlab.forecast import METHODS
from soccerlab.passing import PLANNERS
from soccerlab.world.pitch import swap_player
from soccerlab.world.zones import turn_maps


def assert_turned_plans(scene, method, steps):
    plan, twin = (sl.plan_pass(each, method=method, budget_steps=steps) for each in (scene, scene.turned()))
    assert (plan is None) == (twin is None)
    if plan is not None:
        assert twin.receiver == (None if plan.receiver is None else swap_player(plan.receiver))
        np.testing.assert_allclose(twin.velocity, -plan.velocity, atol=1e-9)
        assert (twin.power, twin.probability) == pytest.approx((plan.power, plan.probability), abs=1e-6)
        np.testing.assert_allclose(scene.turned().kicked_velocity(plan.power, plan.direction), twin.velocity, atol=1e-6)


@pytest.mark.parametrize("method", PLANNERS)
@given(any_scene, st.sampled_from([0, 7, 60, 400, 3000]))
def test_plans_turn_with_any_scene(method, scene, steps):
    assert_turned_plans(scene, method, steps)


@pytest.mark.parametrize("method", PLANNERS)
def test_plans_turn_with_logged_scenes(method, sample):
    for frame in sample.passes.frame[::12]:
        assert_turned_plans(sample.scene(frame), method, None)


@pytest.fixture(scope="module", params=METHODS)
def model(request):
    return sl.load_forecaster(method=request.param)


@given(any_scene)
def test_forecasts_turn_with_any_scene(model, scene):
    maps = model.predict_scene(scene)
    np.testing.assert_allclose(maps.sum(axis=(1, 2)), 1)
    np.testing.assert_allclose(model.predict_scene(scene.turned()), turn_maps(maps), atol=1e-6)


def test_forecasts_turn_with_a_match(model, sample):
    frames = np.arange(0, len(sample), 37)
    turned = model.predict(turned_match(sample), frames)
    np.testing.assert_allclose(turned, turn_maps(model.predict(sample, frames)), atol=1e-5)
