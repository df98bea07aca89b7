"""Forecasts on any grid, and the expected path."""

import numpy as np
import pytest

import soccerlab as sl
from soccerlab.forecast import Markov, Roll, Stay
from soccerlab.forecast.truth import ball_ahead, scored_frames
from soccerlab.world import ZONES, ZoneGrid

METRES = ZoneGrid(range(-52, 53), range(-33, 34))
ODD = ZoneGrid((-35.5, -7, 7, 35.5), (-13, 13))
FRAMES = [300, 1200, 2500, 4100]
FORECASTERS = {"default": sl.load_forecaster, "markov": Markov.load, "roll": Roll, "stay": Stay}


@pytest.fixture(scope="module", params=FORECASTERS)
def forecaster(request):
    return FORECASTERS[request.param]()


def summed(maps, grid, coarser):
    members = coarser.zone_of(grid.centres)[:, None] == np.arange(coarser.size)
    return (maps.reshape(*maps.shape[:-2], -1) @ members).reshape(*maps.shape[:-2], *coarser.shape)


def test_square_metres_add_up_to_the_zones(forecaster, sample):
    fine = forecaster.predict(sample, FRAMES, grid=METRES)
    assert fine.shape == (4, 5, 68, 106) and fine.min() >= 0
    np.testing.assert_allclose(summed(fine, METRES, ZONES), forecaster.predict(sample, FRAMES), atol=1e-6)


def test_a_grid_that_cuts_across_the_zones_gets_its_share(forecaster, sample):
    halves = ZoneGrid(np.arange(-104, 105) / 2, range(-33, 34))
    scene = sample.scene(sample.passes.frame[30])
    for each in (scene, scene.turned()):
        maps = forecaster.predict_scene(each, grid=ODD)
        np.testing.assert_allclose(maps, summed(forecaster.predict_scene(each, grid=halves), halves, ODD), atol=1e-4)
        np.testing.assert_allclose(maps.sum(axis=(1, 2)), 1)


def test_the_path_is_the_mean_of_a_fine_map(forecaster, sample):
    means = forecaster.predict(sample, FRAMES, grid=METRES).reshape(4, 5, -1) @ METRES.centres
    np.testing.assert_allclose(forecaster.predict_path(sample, FRAMES), means, atol=1.0)


def test_a_turned_scene_gets_the_turned_path(forecaster, sample):
    scene = sample.scene(sample.passes.frame[30])
    np.testing.assert_array_equal(forecaster.predict_scene_path(scene.turned()), -forecaster.predict_scene_path(scene))


def test_the_default_model_knows_the_place_within_a_zone(sample):
    frames, model = scored_frames(sample)[::3], sl.load_forecaster()
    places, counted = ball_ahead(sample, frames, np.array([5, 20]))
    fine = model.predict(sample, frames, [5], grid=METRES).reshape(len(frames), -1)
    chances = fine[np.arange(len(frames)), METRES.zone_of(places[:, 0])][counted[:, 0]]
    assert np.exp(np.log(chances).mean()) > 5 / 100  # Knowing only the zone, even for certain, gives 1 in 100.
    errors = [
        np.linalg.norm(each.predict_path(sample, frames, [5, 20]) - places, axis=-1).mean(axis=0, where=counted)
        for each in (model, Roll())
    ]
    assert (errors[0] < 0.85 * errors[1]).all()


@pytest.mark.parametrize("grid", [None, (6, 10), ZoneGrid(np.arange(-500, 501) / 10, range(-33, 34))])
def test_what_is_no_grid_or_too_fine_is_refused(forecaster, sample, grid):
    with pytest.raises(ValueError, match=r"must be a ZoneGrid|at most 30,000 zones"):
        forecaster.predict(sample, FRAMES, grid=grid)


@pytest.mark.parametrize("name", [*FORECASTERS, "sppm"])
@pytest.mark.parametrize(("length", "width"), [(20, 20), (30, 14)])
def test_in_keepaway_the_ball_stays_in_the_area(name, length, width):
    model = sl.load_forecaster(method=name) if name == "sppm" else FORECASTERS[name]()
    players = np.full((22, 5), np.nan)
    players[[1, 2, 3, 12, 13], :] = 0.0
    players[[1, 2, 3, 12, 13], :2] = (5.5, 4), (-6, 5), (0, -6), (1, 1), (-1, 0)
    physics = sl.Physics.from_parameters({"keepaway": 1, "keepaway_length": length, "keepaway_width": width})
    scene, area = sl.Scene((6, 4, 1.5, 0.8), players, physics=physics), np.array([length, width]) / 2
    for each in (scene, scene.turned()):
        maps = model.predict_scene(each, grid=METRES).reshape(5, -1)
        np.testing.assert_allclose(maps[:, (np.abs(METRES.centres) < area).all(axis=1)].sum(axis=1), 1)
        np.testing.assert_allclose(model.predict_scene_path(each), maps @ METRES.centres, atol=0.51)


def test_in_a_real_game_of_keepaway_the_forecast_beats_a_flat_one_at_first(shared):
    match, grid = sl.read_match(shared / "logs/public/keepaway.rcg.gz"), ZoneGrid(*2 * [range(-10, 11, 5)])
    frames = np.flatnonzero(match.play_on)[::5]
    places, counted = ball_ahead(match, frames, np.array([5]))
    maps = sl.load_forecaster().predict(match, frames, [5], grid).reshape(len(frames), -1)
    chances = np.take_along_axis(maps, grid.zone_of(places), axis=1)[counted]
    assert -np.log(chances).mean() < np.log(16) - 0.5


def test_a_ball_that_is_out_is_forecast_from_its_restart(forecaster, sample):
    scene = sample.scene(sample.passes.frame[30]).attacking_right()
    out, restart = scene.replace(ball=(54, 12, 2, 0)), scene.replace(ball=(47, 9.16, 0, 0), mode="goal_kick_r")
    np.testing.assert_array_equal(forecaster.predict_scene(out), forecaster.predict_scene(restart))
