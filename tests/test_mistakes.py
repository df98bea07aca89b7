"""A common slip with the public functions gets an error that names it, and never a wrong answer."""

import numpy as np
import pytest
from matplotlib.figure import Figure

import soccerlab as sl
from soccerlab.experiments.efficiency import efficiency_trials
from soccerlab.experiments.forecaster_scores import score_forecasters
from soccerlab.experiments.scenes import logged_pass_scenes
from soccerlab.forecast.cover import cover_zones, send_defenders
from soccerlab.forecast.sppm import replay_attack
from soccerlab.passing import kick_map, plan_passes
from soccerlab.passing.paper import teaching_scene
from soccerlab.plots.pitch import draw_zone_map
from soccerlab.trials import play_out
from soccerlab.world import ZONES, player_name

SCENE = teaching_scene()


def test_a_pass_that_nobody_received_is_not_named_after_a_player(sample):
    passes = sample.passes
    assert set(passes.receiver[passes.receiver < 0].map(player_name)) == {"nobody"}
    with pytest.raises(ValueError, match="22 is no player"):
        player_name(22)


def test_a_plan_takes_its_receiver_by_name_and_checks_its_arguments():
    assert sl.Plan.for_kick(SCENE, [1, 0], "l9").receiver == 8
    with pytest.raises(ValueError, match="40 is no player"):
        sl.Plan.for_kick(SCENE, [1, 0], 40)
    with pytest.raises(ValueError, match=r"a velocity must have shape \(2,\)"):
        sl.Plan.for_kick(SCENE, [1, 0, 0])


@pytest.mark.parametrize("shape", [(10, 6), (1, 5, 6, 10)])
def test_a_zone_map_of_another_shape_is_not_drawn(shape):
    with pytest.raises(ValueError, match=r"must have shape \(6, 10\)"):
        draw_zone_map(Figure().subplots(), np.zeros(shape))


def test_no_zone_is_made_up():
    with pytest.raises(ValueError, match="NaN lies in no zone"):
        ZONES.zone_of([[0, 0], [np.nan, 3]])
    with pytest.raises(ValueError, match="no zone 60"):
        ZONES.neighbours(60)


def test_defenders_may_be_given_as_lists():
    cover = cover_zones(sl.load_forecaster(method="markov").predict_scene(SCENE), SCENE.ball, SCENE.side)
    orders = send_defenders(cover, SCENE.players.tolist(), SCENE.opponents.tolist())
    assert len(orders) and orders.equals(send_defenders(cover, SCENE.players, SCENE.opponents))


@pytest.mark.parametrize(
    "call",
    [
        sl.plan_pass,
        kick_map,
        lambda match: sl.plan_pass(match, method="paper"),
        lambda match: plan_passes([match]),
        lambda match: sl.pass_probability(match, [1, 0]),
        lambda match: play_out(match, [1, 0]),
    ],
)
def test_a_match_is_no_scene(sample, call):
    with pytest.raises(ValueError, match=r"needs a Scene.*not a Match"):
        call(sample)


@pytest.mark.parametrize("method", ["default", "sppm", "markov"])
def test_a_forecaster_tells_a_match_from_a_scene(sample, method):
    model = sl.load_forecaster(method=method)
    with pytest.raises(ValueError, match=r"needs a Match.*not a Scene"):
        model.predict(SCENE, [0])
    with pytest.raises(ValueError, match=r"needs a Scene.*not a Match"):
        model.predict_scene(sample)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (efficiency_trials, "needs a Scene"),
        (lambda match: replay_attack(sl.load_forecaster(), match, 2689), "needs an SPPM"),
        (lambda match: efficiency_trials(logged_pass_scenes(match, 2)), "column of scenes"),
        (lambda match: efficiency_trials(SCENE, [sl.plan_pass]), "by name"),
        (lambda match: efficiency_trials(SCENE, full_budget=50), "must be a Budget"),
        (lambda match: efficiency_trials(SCENE, {"mine": lambda scene, budget: (1, 0)}), "'mine' gave a tuple"),
        (lambda match: score_forecasters([sl.load_forecaster()], match), "is a list, which has no predict"),
    ],
)
def test_a_method_plugged_in_wrongly_is_named(sample, call, message):
    with pytest.raises(ValueError, match=message):
        call(sample)
