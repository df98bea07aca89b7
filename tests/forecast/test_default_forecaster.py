"""What the default forecaster promises, whatever its weights."""

import multiprocessing
import subprocess
import sys
from dataclasses import replace

import joblib
import numpy as np
import pytest
from builders import any_scene, excerpt, turned_match
from hypothesis import given

import soccerlab as sl
from soccerlab.data import held_out_matches
from soccerlab.experiments.forecast_scores import MEAN, calibration_errors, forecast_records, score_differences
from soccerlab.forecast import Markov, Roll, WeakModelWarning
from soccerlab.forecast.cover import says_nothing
from soccerlab.forecast.mixture import correction, examples, training
from soccerlab.world.zones import ZONES, ZoneGrid, turn_maps


@pytest.fixture(scope="module")
def model():
    return sl.load_forecaster()


@pytest.fixture(scope="module")
def strangers():
    return held_out_matches("unseen")[2]


def mean_loss(forecaster, match):
    records = forecast_records(forecaster, match)
    return records[records.forecaster == "model"].log_loss.mean()


def assert_maps(maps):
    assert (maps > 0).all()
    np.testing.assert_allclose(maps.sum(axis=(-2, -1)), 1)


def test_it_beats_every_baseline_and_is_calibrated_on_a_match_it_never_saw(model, sample):
    records = forecast_records(model, sample)
    leads = score_differences(records, "model")
    assert (leads.exact_high > 0).all() and (leads.near_high >= 0).all() and (leads.log_loss_high < 0).all()
    assert leads[(leads.forecaster == "Markov") & (leads.horizon == MEAN)].log_loss.item() < -0.5
    assert calibration_errors(records, resamples=2).error[0] < 0.04


@pytest.mark.parametrize("frame", [0, 149, 199, 200, 1000, 1399, 1400])
def test_the_future_changes_nothing(model, sample, strangers, frame):
    past, other = excerpt(sample, 0, 1700), excerpt(sample, 0, 1700)
    for name in ("ball", "players", "neck", "state", "play_mode", "cycle", "tackle_count"):
        getattr(other, name)[frame + 1 :] = getattr(strangers, name)[frame + 1 : 1700]
    for match in (past, other):  # What it has learned from later frames must not leak back.
        model.predict(match, [1699])
    np.testing.assert_array_equal(model.predict(other, [frame]), model.predict(past, [frame]))
    np.testing.assert_array_equal(model.predict(excerpt(sample, 0, frame + 1), [frame]), model.predict(past, [frame]))


def test_frames_may_be_asked_in_any_order(model, sample):
    frames = [2500, 10, 1200, 1200]
    alone = [model.predict(excerpt(sample, 0, 2600), frame)[0] for frame in frames]
    np.testing.assert_allclose(model.predict(sample, frames), alone, atol=1e-5)
    assert model.predict(sample, []).shape == (0, 5, 6, 10)


def test_the_in_match_correction_helps_against_strangers(model, strangers):
    assert mean_loss(model, strangers) < mean_loss(model.frame_only(), strangers) - 0.02


def test_a_scene_gets_the_answer_of_its_frame(model, sample):
    for frame in sample.passes.frame[::40]:
        scene = sample.scene(frame)
        if scene.side == sample.attacking_side[frame]:
            np.testing.assert_array_equal(model.predict_scene(scene), model.frame_only().predict(sample, frame)[0])


def test_a_turned_match_gets_the_turned_answer_to_the_last_bit(model, sample):
    match, frames = excerpt(sample, 0, 1500), np.arange(20, 1500, 7)
    np.testing.assert_array_equal(model.predict(turned_match(match), frames), turn_maps(model.predict(match, frames)))


@given(any_scene)
def test_any_scene_gets_an_answer_at_every_horizon(model, scene):
    maps = model.predict_scene(scene, range(51))
    assert_maps(maps)
    assert_maps(model.predict_scene(scene.replace(ball=scene.ball * 150, players=scene.players * 40)))
    rows, columns = ZONES.gaps(maps[0].argmax(), ZONES.zone_of(scene.ball))
    assert max(rows, columns) <= 1


@pytest.mark.parametrize(
    "others",
    [
        pytest.param(
            np.c_[np.tile(np.linspace(-45, 45, 11), 2), np.full(22, -32), np.zeros((22, 3))], id="along a touchline"
        ),
        pytest.param(np.full((22, 5), np.nan), id="absent"),
    ],
)
def test_a_free_ball_rolls_and_an_opponent_in_its_way_stops_it(model, others):
    players = others.copy()
    players[5], players[16] = (-30, 5, 0, 0, 0), (-45, -30, 0, 0, 0)
    scene = sl.Scene((-25, 5, 2.6, 0), players, kicker=5)
    rolled = Roll().predict_scene(scene, [10]).argmax()
    assert model.predict_scene(scene, [10]).argmax() == rolled
    players[16] = (-15, 5, 0, 0, 180)
    assert model.predict_scene(sl.Scene(scene.ball, players, kicker=5), [10]).flat[rolled] < 0.2


@pytest.mark.parametrize("team_size", [1, 2, 3, 5, 8, 10])
def test_a_ball_does_not_roll_through_a_defender_in_a_game_of_any_size(model, team_size):
    generator, metres, chances = np.random.default_rng(team_size), ZoneGrid(range(-52, 53), range(-33, 34)), []
    centres = metres.centres.view(complex)[:, 0]
    for _ in range(20):
        ball, way = complex(*generator.uniform((-25, -8), (25, 8))), np.exp(2j * np.pi * generator.random())
        speed, defender = generator.uniform(2.0, 2.8), ball + generator.uniform(6, 10) * way
        players = np.full((22, 5), np.nan)
        for first in (1, 12):  # The others stand well away from the ball's path.
            far = ball - way * generator.uniform(5, 20, team_size) * np.exp(1j * generator.uniform(-1, 1, team_size))
            players[first : first + team_size] = np.c_[far.real, far.imag, np.zeros((team_size, 3))]
        players[12, :5] = defender.real, defender.imag, 0, 0, np.angle(-way, deg=True)
        scene = sl.Scene((ball.real, ball.imag, speed * way.real, speed * way.imag), players, kicker=1)
        rolled = complex(*Roll().predict_scene_path(scene, [10])[0])
        chances.append(model.predict_scene(scene, [10], metres).ravel()[np.abs(centres - rolled) < 4].sum())
    assert np.mean(chances) < 0.2


def test_it_answers_in_stoppages(model, sample):
    assert_maps(model.predict(sample, np.flatnonzero(~sample.play_on)[::10]))


def test_a_frame_with_nobody_on_the_pitch_gets_no_forecast(model, sample):
    left = excerpt(sample, 0, 500)
    left.state[150:], left.players[150:] = 0, np.nan
    for forecaster in (model, Markov.load(), Roll()):
        for ask in (forecaster.predict, forecaster.predict_path):
            with pytest.raises(ValueError, match="frame 300: nobody is on the pitch"):
                ask(left, [300, 499])
        assert says_nothing(forecaster.predict(left, [100, 300])).all(axis=1).tolist() == [False, True]
        assert np.isnan(forecaster.predict_path(left, [100, 300])).all(axis=(1, 2)).tolist() == [False, True]


def test_real_football_is_refused_until_it_is_learned(model, sample):
    real = replace(excerpt(sample, 0, 600), physics=replace(sample.physics, unsupported=(("simulated", 0.0),)))
    with pytest.raises(ValueError, match="not played on the simulator"):
        model.predict(real, [100])
    assert_maps(model.adapt(real, steps=1).predict(real, [100]))


def test_a_growing_match_is_not_caught_up_on_again(model, sample, monkeypatch):
    model, steps = replace(model), []
    whole = replace(model).predict(sample, [1250])
    step = correction.Correction._after_block
    monkeypatch.setattr(correction.Correction, "_after_block", lambda *given: steps.append(given[-1]) or step(*given))
    answers = [model.predict(sample.until(frame), [frame]) for frame in range(50, 1251, 100)]
    assert steps == [200, 400, 600, 800, 1000, 1200]
    np.testing.assert_array_equal(answers[-1], whole)
    model.predict(replace(sample, players=sample.players + 1.0), [1250])
    assert len(steps) == 12


def test_predicting_does_not_import_the_library_that_trains():
    code = "import sys, soccerlab as sl; sl.load_forecaster().predict(sl.sample_match(), [300]); print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout.split()
    assert "numpy" in loaded and not {"jax", "optax"} & set(loaded)


@pytest.mark.parametrize("settings", [{"n_jobs": 1}, {"backend": "multiprocessing"}])
def test_training_starts_no_worker_whatever_joblibs_settings(model, sample, settings):
    before = set(multiprocessing.active_children())
    with joblib.parallel_config(**settings):
        adapted = replace(model, networks=model.networks[:1] * 2).adapt(excerpt(sample, 0, 600), steps=1)
    assert set(multiprocessing.active_children()) <= before and len(adapted.networks) == 2


def test_it_answers_in_every_shared_log(model, shared):
    paths = [*(shared / "logs/formats").iterdir(), *(shared / "logs/public").iterdir()]
    for path in (path for path in paths if not path.name.startswith(("no-frames", "nul-padded", "2012"))):
        match = sl.read_match(path)
        maps = model.predict(match, np.arange(0, len(match), 15))
        assert_maps(maps[..., 2:4, 4:6] if match.physics.server.keepaway else maps)


def test_a_log_without_velocities_or_flags_is_forecast_nearly_as_well(model, shared):
    full, bare = (sl.read_match(shared / f"logs/formats/clip.{form}.rcg.gz") for form in ("v6", "v1"))
    assert mean_loss(model, bare) < min(mean_loss(model, full) + 0.3, mean_loss(Markov.load(), full))


@pytest.mark.parametrize(("frames", "horizons"), [([10], [51]), ([10], [2.5]), ([10], []), ([-1], [5]), ([1.5], [5])])
def test_bad_questions_are_refused(model, sample, frames, horizons):
    with pytest.raises(ValueError, match=r"horizons|frame|at most 50"):
        model.predict(sample, frames, horizons)


def test_no_example_learns_across_a_stoppage_or_a_gap(sample):
    match = excerpt(sample, 0, 2000)
    match.cycle[1000:] += 500
    match.ball[1000:, :2] = 1000.0
    found = examples.examples_of(match)
    known = np.arange(51) <= found.known[:, None]
    before_gap = np.abs(found.future[:, 0].real) < 100
    assert np.abs(found.future[known & before_gap[:, None]]).max() < 100
    in_play = known[:, 1:] & (found.facts[:, 1:2] == 0)
    assert np.abs(np.diff(found.future, axis=1))[in_play].max() < 3.5


def test_a_fit_on_one_match_learns_and_says_that_it_is_weak(sample):
    first, second = excerpt(sample, 0, 3000), excerpt(sample, 3000, 6000)
    with pytest.warns(WeakModelWarning, match="adapt"):
        brief, again, longer = (sl.fit_forecaster(first, networks=1, steps=steps) for steps in (1, 1, 25))
    np.testing.assert_array_equal(brief.predict(second, [500]), again.predict(second, [500]))
    assert mean_loss(longer.frame_only(), second) < mean_loss(brief.frame_only(), second) - 0.2


def test_a_match_is_learned_by_its_weight(sample, strangers, monkeypatch):
    matches, drawn = [excerpt(sample, 0, 1000), excerpt(strangers, 0, 1000)], []
    first, second = (len(examples.examples_of(match).ball) for match in matches)
    batch = training._batch
    monkeypatch.setattr(training, "_batch", lambda *given: drawn.extend(given[1]) or batch(*given))
    with pytest.warns(WeakModelWarning):
        sl.fit_forecaster(matches, steps=6, weights={matches[1].fingerprint: 4})
    assert np.mean(np.array(drawn) >= first) == pytest.approx(4 * second / (first + 4 * second), abs=0.03)
    for weights in ({"nobody": 1}, {matches[0].fingerprint: 0}, {matches[0].fingerprint: np.nan}):
        with pytest.raises(ValueError, match="weights: "):
            sl.fit_forecaster(matches, weights=weights)


def test_adapting_helps_and_leaves_the_original_alone(model, strangers):
    single = replace(model, networks=model.networks[:1]).frame_only()
    first, second = excerpt(strangers, 0, 4000), excerpt(strangers, 4000, 7000)
    before = mean_loss(single, second)
    adapted = single.adapt(first, steps=25)
    assert mean_loss(adapted, second) < before - 0.03
    assert adapted.learned_from == single.learned_from | {first.fingerprint}
    assert mean_loss(single, second) == before
    assert set(adapted.similar_plays(second, 500).team) <= set(strangers.teams)


def test_logs_with_nothing_to_learn_and_bad_options_are_refused(model, sample):
    stopped = excerpt(sample, 0, 300)
    stopped.play_mode[:] = "before_kick_off"
    for learn in (sl.fit_forecaster, model.adapt, Markov.fit):
        with pytest.raises(ValueError, match="no open play"):
            learn(stopped)
    with pytest.raises(ValueError, match="networks must be"):
        sl.fit_forecaster(sample, networks=0)
    with pytest.raises(ValueError, match="no forecasting method"):
        sl.fit_forecaster(sample, "oracle")


def test_a_moment_of_a_known_play_finds_itself_first(model, sample):
    known = replace(model, networks=model.networks[:1]).adapt(sample, steps=1)
    for side in (0, 1):
        play = sample.possessions.query("cycles > 40 and side == @side").iloc[0]
        frame = play.start_frame + 20
        found = known.similar_plays(sample, frame, 4)
        assert (found.frame[0], found.cycle[0], found.team[0]) == (frame, sample.cycle[frame], sample.teams[side])
        np.testing.assert_allclose(found.route[0], sample.ball[frame : play.end_frame + 1, :2], atol=0.006)
        assert len(found) == 4 and found.distance.is_monotonic_increasing
    assert set(known.similar_plays(sample, frame, teams=sample.teams[0]).team) == {sample.teams[0]}
    with pytest.raises(ValueError, match="no play of 'Nobody'"):
        known.similar_plays(sample, frame, teams="Nobody")


def test_the_shipped_model_shows_training_plays_for_any_scene(model, sample):
    scene = sample.scene(sample.passes.frame[30])
    found, turned = (model.similar_plays_to_scene(each, 3) for each in (scene, scene.turned()))
    assert len(found) == 3 and np.hypot(*(found.route[0][0] - scene.ball[:2])) < 5
    np.testing.assert_array_equal(turned.route[0], -found.route[0])
