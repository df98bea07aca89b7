"""The learning tasks as arrays, and the one way to fit."""

import numpy as np
import pytest
from builders import excerpt, turned_match
from sklearn.metrics import roc_auc_score

import soccerlab as sl
from soccerlab.data import held_out_matches
from soccerlab.data.corpus import corpus_table
from soccerlab.experiments import load_task, rate_trials, score_forecasters, score_task, value_records, value_skill
from soccerlab.forecast import WeakModelWarning
from soccerlab.trials import stored_trials, trial_scene
from soccerlab.world import ZONES

TASKS = ("pass", "forecast", "value")


@pytest.fixture(scope="module")
def unseen():
    return held_out_matches("unseen")


def examples_of(name, match):
    return load_task(name, {"test": match}).test


def column(examples, name):
    return examples.inputs[:, examples.names.index(name)]


@pytest.mark.parametrize("name", TASKS)
def test_both_sides_give_the_same_examples(name, sample):
    one, other = (examples_of(name, each) for each in (sample, turned_match(sample)))
    rows = np.arange(len(one)) ^ (name == "value")  # A frame's two sides change places.
    assert one.inputs.shape == (len(one.labels), len(one.names)) and np.isfinite(one.inputs).all()
    np.testing.assert_allclose(other.inputs[rows], one.inputs, atol=1e-4)
    np.testing.assert_array_equal(other.labels[rows], one.labels)


def test_the_inputs_are_what_their_names_say(sample):
    kicks = examples_of("pass", sample)
    kick = sample.passes.query("side == 1").iloc[3]
    row, scene = kicks.table.frame.tolist().index(kick.frame), sample.scene(kick.frame, kicker=kick.player)
    inputs = dict(zip(kicks.names, kicks.inputs[row], strict=True))
    nearest = scene.opponents[scene.ball_distances[scene.opponents].argmin()]
    assert (inputs["ball_x"], inputs["kick_vy"]) == pytest.approx((-scene.ball[0], -kick.vy))
    assert inputs["other1_dy"] == pytest.approx(scene.ball[1] - scene.players[nearest, 1])
    assert inputs["own1_facing_x"] == pytest.approx(-np.cos(np.radians(scene.players[kick.player, 4])))
    assert kicks.labels[row] == kick.kept and sum(inputs[f"other{rank}_keeper"] for rank in range(1, 12)) == 1


def test_a_forecast_gets_the_score_that_a_forecaster_would(sample):
    examples = examples_of("forecast", sample)
    stays = np.eye(ZONES.size)[ZONES.zone_of(examples.inputs[:, :2])]
    scores = score_task(examples, stays).set_index("model")
    expected = score_forecasters(sl.load_forecaster(), sample).query("horizon == 'mean'").set_index("forecaster")
    names = ["log_loss", "exact", "near"]
    np.testing.assert_allclose(scores[names], expected.loc[["stay", "model", "Markov"], names], atol=5e-3)
    assert scores.lead_low["soccerlab"] > 0 and scores.lead["yours"] == 0
    met = stays.any(axis=0)
    assert score_task(examples, stays[:, met], np.flatnonzero(met)).log_loss[0] == scores.log_loss["yours"]


def test_value_and_passes_get_their_usual_scores(sample):
    positions, kicks = examples_of("value", sample), examples_of("pass", sample)
    scores = score_task(positions, np.full(len(positions), positions.labels.mean()))
    np.testing.assert_allclose(scores.skill, [0, *value_skill(value_records(sample), 2).skill], atol=1e-9)
    backwards = 0.5 - column(kicks, "kick_vx") / 8
    assert score_task(kicks, backwards).auc[0] == pytest.approx(roc_auc_score(kicks.labels, backwards))


def test_the_corpus_has_its_fixed_split():
    task, table = load_task("pass", most=1), corpus_table().groupby("split").fingerprint.first()
    assert set(task.train.table.match) == {"", table["train"]}
    assert task.test.table.group.unique().tolist() == ["drill", "seen", "unseen", "finalists"]
    drill, rated = score_task(task.test, np.full(len(task.test), 0.5)).iloc[1], rate_trials(stored_trials("test"))
    assert drill.auc == pytest.approx(roc_auc_score(rated.kept, rated.stated))


def test_own_logs_are_split_by_match_whatever_their_order(unseen):
    tasks = [load_task("value", matches) for matches in (unseen, unseen[::-1])]
    one, other = ([set(split.table.match) for split in (task.train, task.validation, task.test)] for task in tasks)
    assert one == other and sorted(set.union(*one)) == sorted(match.fingerprint for match in unseen)


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda match: load_task("shots"), "no task 'shots'"),
        (lambda match: load_task("value", {"train": match, "test": match}), "in both train and test"),
        (lambda match: load_task("value", {"dev": match}), "no split 'dev'"),
        (lambda match: load_task("value", match).train, "no match is left"),
        (lambda match: examples_of("pass", excerpt(match, 0, 3)), "no example"),
        (lambda match: examples_of("forecast", excerpt(match, 0, 3)), "no example"),
        (lambda match: score_task(load_task("value", match), [0.5]), "one split"),
        (lambda match: score_task(examples_of("value", match), [0.5]), "must have shape"),
        (lambda match: score_task(kicks := examples_of("pass", match), kicks.labels * 100.0), "from 0 to 1"),
        (lambda match: score_task(kicks := examples_of("pass", match), kicks.labels * np.nan), "from 0 to 1"),
        (lambda match: trial_scene(stored_trials("test")), "one row"),
        (lambda match: sl.fit_model(match, "oracle"), "no model 'oracle'"),
        (lambda match: sl.fit_model(match, "sppm", steps=5), "takes no steps"),
        (lambda match: sl.fit_model(match, "sppm", hold_out=1), "from 0 to 0"),
        (lambda match: sl.fit_model(match, "sppm", hold_out=match), "every match is held out"),
    ],
)
def test_bad_input_is_named(sample, call, cause):
    with pytest.raises(ValueError, match=cause):
        call(sample)


def test_a_stored_trial_is_a_scene():
    trial = stored_trials("test").iloc[7]
    scene = trial_scene(trial)
    assert scene.kicker == 10 and (scene.ball[0], scene.players[13, 4]) == (trial.b_x, trial.r3_body)


def test_a_pass_model_adapted_to_a_weak_team_wins_on_a_match_that_it_held_out(unseen, tmp_path):
    fitted = sl.fit_model(unseen, "pass", adapt=True)
    assert fitted.held_out == (unseen[2].source,) and "The new model is better" in repr(fitted)
    fitted.save(tmp_path / "model")
    learned = sl.load_model(tmp_path / "model").learned_from
    assert [match.fingerprint in learned for match in unseen] == [True, True, False]


@pytest.mark.parametrize(("kind", "steps"), [("forecaster", 1), ("pass", 2), ("sppm", None), ("markov", None)])
def test_a_model_of_one_match_warns_and_is_called_worse(kind, steps, sample, monkeypatch):
    monkeypatch.setattr("soccerlab.experiments.pass_fitting.training_trials", lambda: stored_trials("train")[:200])
    with pytest.warns(WeakModelWarning, match="adapting"):
        fitted = sl.fit_model(sample, kind, hold_out=held_out_matches("seen")[1], steps=steps)
    assert fitted.scores.model.tolist() == ["new", "shipped"] and "The new model is worse" in repr(fitted)


def test_a_model_that_cannot_be_scored_is_not_lost(sample):
    with pytest.warns(UserWarning, match="has not been scored: these logs hold no example"):
        fitted = sl.fit_model(sample, "markov", adapt=True, hold_out=excerpt(sample, 0, 3))
    assert fitted.scores.empty and sample.fingerprint in fitted.model.learned_from
