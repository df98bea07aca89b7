import json
import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from builders import any_scene
from hypothesis import given

import soccerlab as sl
from soccerlab.compiler import compiled
from soccerlab.experiments.pass_scores import rate_logged_passes, rate_trials
from soccerlab.experiments.statistics import auc, calibration_error
from soccerlab.passing import PassModel
from soccerlab.passing.default import fitting
from soccerlab.passing.default.candidates import find_candidates
from soccerlab.passing.default.model import SHIPPED, shipped_model
from soccerlab.passing.default.network import log_odds, network, packed
from soccerlab.passing.default.race_state import FEATURE_COUNT, FEATURES
from soccerlab.trials import records
from soccerlab.trials.known_kicks import believed_kicks, drilled_kicks, logged_kicks, made_up_beliefs
from soccerlab.value import places
from soccerlab.world import Physics, PlayerType
from soccerlab.world.geometry import from_polar
from soccerlab.world.pitch import player_index
from soccerlab.world.vision import believed_scene

DEFENCE = {"r1": (50, 0), "r2": (30, -25), "r3": (30, 25)}


def scene_with(ball=(0, 0), **spots):
    """l11 has the ball; only the named players are in the game, and they face it."""
    players = np.full((22, 5), np.nan)
    for name, (x, y) in (DEFENCE | {"l11": (ball[0] - 0.5, ball[1])} | spots).items():
        players[player_index(name)] = x, y, 0, 0, np.degrees(np.arctan2(ball[1] - y, ball[0] - x))
    return sl.Scene((*ball, 0, 0), players, "l11")


def chance(scene, velocity, called=False):
    return sl.pass_probability(scene, [velocity], called)[0]


@pytest.mark.parametrize("called", [False, True])
class TestPlainCases:
    def test_an_open_pass_is_safe_and_a_kick_to_nobody_is_not(self, called):
        scene = scene_with(l9=(15, 0))
        assert chance(scene, (2, 0), called) > 0.95
        assert chance(scene, from_polar(2.6, 42), called) < 0.2

    def test_an_opponent_is_less_of_a_danger_the_farther_he_stands_from_the_path(self, called):
        chances = [chance(scene_with(l9=(18, 0), r9=(11, aside)), (2, 0), called) for aside in (0, 4, 6, 12)]
        assert chances == sorted(chances)
        assert chances[0] < 0.15 and chances[-1] > 0.95

    def test_a_pass_to_an_offside_player_fails(self, called):
        assert chance(scene_with((15, 0), l9=(29.5, 0)), (2, 0), called) > 0.9
        assert chance(scene_with((15, 0), l9=(30.5, 0)), (2, 0), called) < 0.01

    def test_a_ball_that_leaves_the_pitch_first_is_lost(self, called):
        assert chance(scene_with((0, 30), l9=(12, 33)), from_polar(2, 10), called) > 0.9
        assert chance(scene_with((0, 30), l9=(12, 33)), from_polar(2, 50), called) < 0.01

    def test_a_ball_that_hits_the_kicker_is_lost(self, called):
        assert chance(scene_with(l9=(-5, 0)), (-0.5, 0), called) < 0.05
        assert chance(scene_with(l9=(-5, 0)), (-1.3, 0), called) > 0.9

    def test_shots(self, called):
        assert chance(scene_with((42, 0), r1=(50, 25)), (2.6, 0), called) > 0.99
        assert chance(scene_with((42, 0), r1=(50, 25)), from_polar(2.6, -45), called) < 0.01
        assert chance(scene_with((36, 0)), (2.0, 0), called) < 0.15
        assert 0.3 < chance(scene_with((42, 0), r1=(50, 25)), from_polar(2.6, -33.2), called) < 0.7  # at the post

    def test_the_post_hides_the_goal_from_beside_it(self, called):
        scene = scene_with((52.2, 14), r1=(45, -25))
        assert max(chance(scene, from_polar(2, heading), called) for heading in np.arange(-90, -80, 0.5)) < 0.35

    def test_an_own_goal_is_no_success(self, called):
        assert chance(scene_with((-45, 0)), (-2.6, 0.5), called) == 0


def only(player, value, others=0):
    return np.where(np.arange(22) == player_index(player), value, others)


def test_an_opponent_who_has_not_been_seen_may_have_come_nearer():
    scene = scene_with(l9=(20, 0), r9=(12, 7.5))
    chances = [chance(scene.replace(ages=only("r9", age)), (2.1, 0)) for age in (0, 8, 20)]
    assert chances == sorted(chances, reverse=True)
    assert chances[-1] < chances[0] - 0.1


def test_the_planner_passes_where_it_has_looked():
    scene = scene_with(l9=(14, 14), l8=(14, -14), r9=(15, 4), r8=(15, -4))
    for unseen, receiver in (("r9", "l8"), ("r8", "l9")):
        assert sl.plan_pass(scene.replace(ages=only(unseen, 15))).receiver == player_index(receiver)


def test_an_opponent_on_the_ground_or_out_of_stamina_is_less_of_a_danger():
    scene = scene_with(l9=(18, 0), r9=(11, 3.5))
    fresh = chance(scene, (2, 0))
    assert chance(scene.replace(grounded=only("r9", 9)), (2, 0)) > 0.9
    assert chance(scene.replace(stamina=only("r9", 0, 8000)), (2, 0)) > fresh + 0.2


def test_a_mate_beside_the_kicker_collects_a_ball_that_hits_him():
    assert chance(scene_with(l9=(-0.6, 1.0)), (-0.4, 0)) > 0.6


def test_a_model_of_version_1_still_takes_everybody_as_seen_and_fresh(tmp_path):
    PassModel.load(Path(__file__).parents[1] / "released" / "pass-model.json").save(tmp_path / "again.json")
    old, scene = PassModel.load(tmp_path / "again.json"), scene_with(l9=(18, 0), r9=(11, 3.5))
    worn = scene.replace(ages=only("r9", 9), grounded=only("r9", 9), stamina=only("r9", 0, 8000))
    kicks = [(2, 0), (-0.5, 0)]
    np.testing.assert_array_equal(
        sl.pass_probability(worn, kicks, model=old), sl.pass_probability(scene, kicks, model=old)
    )
    assert sl.pass_probability(scene, kicks, model=old)[1] < 0.001


def test_predicting_does_not_import_the_trainers_library():
    code = "import sys, soccerlab.passing as p; p.shipped_model().record; sys.exit('jax' in sys.modules)"
    subprocess.run([sys.executable, "-c", code], check=True)


def test_a_faster_type_of_opponent_is_more_dangerous():
    scene = scene_with(l9=(22, 0), r9=(15, 6))
    physics = Physics(types=(PlayerType(dash_power_rate=0.0048), PlayerType(dash_power_rate=0.0063)))
    slow, fast = (scene.replace(physics=physics, types=np.arange(22) // 11 * kind) for kind in (0, 1))
    assert chance(fast, (2.1, 0)) < chance(slow, (2.1, 0)) - 0.03


@given(any_scene)
def test_any_kick_in_any_scene_has_a_probability_that_turns_with_the_scene(scene):
    velocities = np.vstack([np.random.default_rng(0).uniform(-3, 3, (30, 2)), (0, 0), (1e-200, 0), (900, -900)])
    chances = sl.pass_probability(scene, velocities)
    assert ((chances >= 0) & (chances <= 1)).all()
    np.testing.assert_array_equal(sl.pass_probability(scene.turned(), -velocities), chances)


def test_exchanging_shirts_changes_no_probability(sample):
    generator = np.random.default_rng(0)
    for kick in sample.passes[::8].itertuples():
        scene, velocities = sample.scene(kick.frame, kicker=kick.player), generator.uniform(-2, 2, (100, 2))
        order = np.concatenate([[0], generator.permutation(range(1, 11)), [11], generator.permutation(range(12, 22))])
        traits = {name: getattr(scene, name)[order] for name in ("players", "types", "grounded", "stamina")}
        exchanged = scene.replace(**traits, kicker=int(np.argmax(order == scene.kicker)))
        chances = sl.pass_probability(scene, velocities)
        np.testing.assert_allclose(sl.pass_probability(exchanged, velocities), chances, atol=1e-5)


def test_velocities_are_checked():
    scene = scene_with(l9=(15, 0))
    assert sl.pass_probability(scene, []).shape == (0,)
    assert sl.pass_probability(scene, np.ones((4, 3, 2))).shape == (4, 3)
    for bad, cause in (([[1, 2, 3]], "shape"), ([[1, 0], [np.nan, 0]], "row 1"), ("fast", "numbers"), (2.0, "shape")):
        with pytest.raises(ValueError, match=cause):
            sl.pass_probability(scene, bad)


def test_scores_on_the_real_servers_test_trials():
    rated = rate_trials(records.stored_trials("test"))
    assert auc(rated.kept, rated.stated) > 0.92
    assert calibration_error(rated.kept, rated.stated) < 0.03


def test_scores_on_the_2012_final(final_2012):
    rated = rate_logged_passes(final_2012)
    assert auc(rated.kept, rated.stated) > 0.8
    assert abs(rated.stated.mean() - rated.kept.mean()) < 0.04
    assert rated.stated.mean() > rate_logged_passes(final_2012, called=False).stated.mean()


def test_kicks_on_beliefs_end_as_the_log_says_for_either_side(sample):
    passes = sample.passes.groupby("side").head(5)
    scenes = [believed_scene(sample.scene(kick.frame, kicker=kick.player)) for kick in passes.itertuples()]
    decisions = passes[["cycle", "player"]].assign(
        scene=scenes, kind="pass", target_x=passes.x + 5 * passes.vx, target_y=passes.y + 5 * passes.vy
    )
    kicks = believed_kicks(sample, decisions.assign(vx=np.nan, vy=np.nan, called=True))
    np.testing.assert_array_equal(kicks.kept, passes.kept)
    np.testing.assert_allclose(kicks.vx, passes.vx * (1 - 2 * passes.side), atol=1e-3)
    assert all(belief.ages.any() and not true.ages.any() for belief, true in zip(kicks.scene, kicks.truth, strict=True))


def test_a_shot_is_less_likely_if_the_goalkeeper_has_not_been_seen():
    scene = scene_with((39, 0), r1=(49, -1))
    shot = from_polar(2.9, 23)
    assert chance(scene.replace(ages=only("r1", 10)), shot, called=True) < chance(scene, shot, called=True) - 0.1


def test_the_vector_code_computes_the_network():
    layers = shipped_model().layers
    features = np.random.default_rng(0).uniform(-1, 1, (20, FEATURE_COUNT)).astype(np.float32)
    in_vectors = compiled(lambda weights, rows, row: log_odds(weights, rows[row]))
    found = [in_vectors(packed(layers), features.view(FEATURES)[:, 0], row) for row in range(len(features))]
    np.testing.assert_allclose(found, network(layers, features), atol=1e-3)


def test_training_and_rating_agree(sample):
    kicks = logged_kicks(sample)
    slow = kicks.assign(vx=-kicks.vx / 8, vy=-kicks.vy / 8)  # Many of these hit the kicker.
    believed = kicks.assign(scene=[believed_scene(scene) for scene in kicks.scene])
    kicks, model = pd.concat([kicks, slow, believed]), shipped_model()
    trained = fitting.predicted([model], find_candidates(kicks)).probability
    rated = [chance(kick.scene, (kick.vx, kick.vy), called=True) for kick in kicks.itertuples()]
    np.testing.assert_allclose(trained, rated, atol=0.02)


def test_a_model_can_be_fitted_saved_and_used(sample, tmp_path):
    kicks = drilled_kicks(records.stored_trials("train").head(1300))
    experience = fitting.Experience(kicks[:1000], places.attack_records(sample), made_up_beliefs(sample, 40))
    model = fitting.trained_model(experience, teachers=1, steps=150)
    model.save(tmp_path / "model.json")
    loaded, held_out = PassModel.load(tmp_path / "model.json"), kicks[1000:]
    stated = [sl.pass_probability(kick.scene, (kick.vx, kick.vy), model=loaded) for kick in held_out.itertuples()]
    assert auc(held_out.kept, stated) > 0.85
    np.testing.assert_allclose(loaded.places, model.places, atol=1e-4)


def test_a_model_of_the_first_release_takes_everybody_as_seen_rested_and_standing(sample, tmp_path):
    PassModel.load(Path(__file__).parents[1] / "released/pass-model.json").save(tmp_path / "again.json")
    old, scene = PassModel.load(tmp_path / "again.json"), sample.scene(int(sample.passes.frame[3]))
    others = np.arange(22) != scene.kicker
    worn = scene.replace(ages=4 * others, grounded=6 * others, stamina=np.zeros(22))
    velocities = np.random.default_rng(0).uniform(-2, 2, (100, 2))
    fresh, tired = (sl.pass_probability(each, velocities, model=old) for each in (scene, worn))
    np.testing.assert_array_equal(tired, fresh)
    assert np.abs(sl.pass_probability(worn, velocities) - sl.pass_probability(scene, velocities)).max() > 0.3


def test_places_are_worth_more_nearer_the_goal():
    table = shipped_model().places
    assert (np.diff(table[:-1, 0]) >= 0).all()
    assert places.worth_at(table, 45, 0) > places.worth_at(table, 45, -30) + 5


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"format": "other"}, "not a soccerlab pass model"),
        ({"version": 5}, "version 4.*upgrade"),
        ({"layers": []}, "damaged"),
        ({"layers": 3}, "damaged"),
        ({"rebound": [1]}, "damaged"),
        ({"version": 1}, "damaged"),
        ({"version": 3, "learned_from": [], "assumptions": {"fall": 1}}, "damaged"),
        ({"places": [[float("nan")] * places.ROWS] * places.COLUMNS}, "damaged"),
        (b"\x89PNG", "not a pass model"),
        (None, "cannot read"),
    ],
)
def test_a_bad_model_file_is_refused(tmp_path, change, cause):
    path = tmp_path / "model.json"
    if isinstance(change, dict):
        path.write_text(json.dumps(json.loads(SHIPPED.read_text()) | change))
    elif change:
        path.write_bytes(change)
    with pytest.raises(ValueError, match=f"model.json.*{cause}"):
        PassModel.load(path)
