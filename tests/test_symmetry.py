"""Every method, present and future, gives the turned answer on a turned pitch with the teams exchanged, and the
mirrored answer with the wings exchanged."""

from dataclasses import replace

import numpy as np
import pytest
from builders import (
    any_scene,
    any_symmetric_scene,
    excerpt,
    mirrored_match,
    mirrored_scene,
    on_the_centre_line,
    symmetric_scene,
    turned_match,
)
from hypothesis import given
from hypothesis import strategies as st

import soccerlab as sl
from soccerlab.forecast import METHODS, Markov, Roll, Stay
from soccerlab.forecast.sppm import SPPM
from soccerlab.passing import PLANNERS, DefaultPlanner, kick_map
from soccerlab.trials import play_out
from soccerlab.world.pitch import swap_player
from soccerlab.world.zones import ZoneGrid, turn_maps

FLIP = np.array([1, -1])
scenes_to_mirror = any_scene | any_scene.map(on_the_centre_line) | any_symmetric_scene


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


@pytest.mark.parametrize("method", PLANNERS)
def test_plans_mirror_with_logged_scenes(method, sample):
    for frame in sample.passes.frame[::6]:
        for scene in (sample.scene(frame), on_the_centre_line(sample.scene(frame))):
            plan, twin = (sl.plan_pass(each, method=method) for each in (scene, mirrored_scene(scene)))
            assert twin.receiver == plan.receiver
            np.testing.assert_allclose(twin.velocity, FLIP * plan.velocity, atol=1e-6)


@pytest.mark.parametrize("method", PLANNERS)
@given(scenes_to_mirror)
def test_a_plan_is_worth_the_same_on_both_wings(method, scene):
    """Of two kicks that are equally good, as in a symmetric scene, a planner must choose one."""
    plan, twin = (sl.plan_pass(each, method=method) for each in (scene, mirrored_scene(scene)))
    assert (plan is None) == (twin is None)
    if plan is not None:
        assert twin.value == pytest.approx(plan.value, abs=1e-4, nan_ok=True)


@given(scenes_to_mirror, st.sampled_from([0, 7, 60, 400]))
def test_the_default_plan_is_what_its_rating_says_on_either_wing(scene, steps):
    if plan := sl.plan_pass(scene, budget_steps=steps):
        rated = DefaultPlanner().rate(scene, plan.velocity)
        assert (rated.value, *rated.meeting_point) == pytest.approx((plan.value, *plan.meeting_point), abs=1e-3)


@given(scenes_to_mirror, st.booleans())
def test_the_pass_probability_mirrors(scene, called):
    velocities = np.random.default_rng(0).uniform(-2, 2, (40, 2))
    twin = sl.pass_probability(mirrored_scene(scene), FLIP * velocities, called)
    np.testing.assert_allclose(twin, sl.pass_probability(scene, velocities, called), atol=1e-5)


@given(any_symmetric_scene)
def test_the_kick_map_of_a_symmetric_scene_leans_to_neither_wing(scene):
    chances = kick_map(scene, heading_step=10, speed_step=0.45).probability[1:]  # from -170 to 170 degrees
    np.testing.assert_allclose(chances, chances[::-1], atol=1e-4)


def test_each_kick_of_a_symmetric_scene_is_rated_as_its_mirror_image():
    velocities = np.random.default_rng(0).uniform(-2, 2, (300, 2))
    for scene in map(symmetric_scene, range(100)):
        twin = sl.pass_probability(scene, FLIP * velocities)
        np.testing.assert_allclose(twin, sl.pass_probability(scene, velocities), atol=1e-4)


def test_the_judge_favours_neither_wing(sample):
    for kick in sample.passes[::20].itertuples():
        scene, step = sample.scene(kick.frame, kicker=kick.player), np.array([kick.vx, kick.vy])
        kept = play_out(scene, step, repeats=1000).kept.mean()
        twin = play_out(mirrored_scene(scene), FLIP * step, repeats=1000).kept.mean()
        assert twin == pytest.approx(kept, abs=0.07)  # three standard errors at worst


@given(scenes_to_mirror)
def test_position_value_turns_and_mirrors(scene):
    values = sl.position_value(scene)
    np.testing.assert_allclose(sl.position_value(scene.turned())[::-1], values, atol=1e-4)
    np.testing.assert_allclose(sl.position_value(mirrored_scene(scene)), values, atol=1e-4)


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


METRES = ZoneGrid(range(-52, 53), range(-33, 34))
# SPPM and Markov keep each wing's own play. The last test holds them to that.
WITHOUT_A_WING = {"default": sl.load_forecaster, "roll": Roll, "stay": Stay}


@pytest.fixture(scope="module", params=WITHOUT_A_WING)
def even_model(request):
    return WITHOUT_A_WING[request.param]()


@given(scenes_to_mirror)
def test_forecasts_mirror_with_any_scene(even_model, scene):
    twin = mirrored_scene(scene)
    np.testing.assert_allclose(even_model.predict_scene(twin)[:, ::-1], even_model.predict_scene(scene), atol=1e-5)
    paths = even_model.predict_scene_path(twin) * FLIP, even_model.predict_scene_path(scene)
    np.testing.assert_allclose(*paths, atol=1e-4)


@pytest.mark.parametrize("forecaster", [sl.load_forecaster, Markov.load, Roll, Stay])
def test_a_symmetric_scene_gets_a_symmetric_forecast(forecaster):
    model = forecaster()
    for scene in map(symmetric_scene, range(30)):
        maps = model.predict_scene(scene, (5, 30), METRES)
        np.testing.assert_allclose(maps, maps[:, ::-1], atol=1e-5)
        np.testing.assert_allclose(model.predict_scene_path(scene)[:, 1], 0.0, atol=1e-4)


def test_the_forecast_does_not_jump_as_the_ball_crosses_the_centre_line():
    model, step = sl.load_forecaster(), np.array([0, 0.01, 0, 0, 0])
    for scene in map(symmetric_scene, range(10)):
        nudged = scene.replace(ball=scene.ball + step[:4], players=scene.players + step)
        assert model.predict_scene(nudged, [30])[0, :3].sum() == pytest.approx(0.5, abs=0.05)


def test_forecasts_mirror_with_a_match(even_model, sample):
    match, frames = excerpt(sample, 0, 1500), np.arange(0, 1500, 7)
    twin = even_model.predict(mirrored_match(match), frames)
    np.testing.assert_allclose(twin[:, :, ::-1], even_model.predict(match, frames), atol=1e-4)


@pytest.mark.parametrize("method", [SPPM, Markov])
def test_a_model_of_mirrored_play_gives_mirrored_forecasts(method, sample):
    """But for a few plays, in which the ball or a player is exactly on an edge and so in the higher zone."""
    off_the_edges = replace(sample, ball=sample.ball + np.array([0, 3e-5, 0, 0]))
    model, twin = method.fit(off_the_edges), method.fit(mirrored_match(off_the_edges))
    frames = sample.passes.frame.to_numpy()
    gaps = np.abs(twin.predict(mirrored_match(sample), frames)[:, :, ::-1] - model.predict(sample, frames))
    assert np.mean(gaps.max(axis=(1, 2, 3)) < 1e-9) > 0.9
