"""Each side's chance of scoring soon."""

import json
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np
import pytest
from builders import any_scene, excerpt
from hypothesis import given

import soccerlab as sl
from soccerlab.data import held_out_matches
from soccerlab.data.corpus import corpus_match, corpus_table
from soccerlab.experiments.value_scores import value_records, value_skill
from soccerlab.forecast import WeakModelWarning
from soccerlab.learning import sigmoid
from soccerlab.value import adapt_value_model, fit_value_model, load_value_model, position_value, rate_positions
from soccerlab.value.examples import examples_of, pairings
from soccerlab.value.inputs import Whole
from soccerlab.value.layers import network
from soccerlab.value.model import default_value_model, shot_chance
from soccerlab.value.network import position_features, scoring_chance
from soccerlab.value.referee import frames_to_goal, positions_in

RELEASED = Path(__file__).parents[1] / "released/0.3.0/value-model.json"


@pytest.fixture(scope="module")
def seen():
    return held_out_matches("seen")


def left_chance(ball, left, right):
    players = np.full((22, 5), np.nan)
    for first, team in ((0, left), (11, right)):
        for number, place in enumerate(team):
            players[first + number] = *place, 0, 0, 0
    return rate_positions([np.r_[ball, 0, 0][:4]], players[None], ~np.isnan(players[None, :, 0]))[0, 0]


def test_the_players_tell_more_than_the_ball(seen):
    position, place = value_skill(value_records(seen), resamples=2).itertuples()
    assert position.skill > place.skill + 0.04 and place.skill > 0


@pytest.mark.parametrize("group", ["base", "top"])
def test_between_equal_teams_the_goals_are_as_stated(group):
    """A level cannot be told from the dozen goals of the test matches, so this takes matches that the model learned."""
    listed = corpus_table("train", group)
    if group == "base":  # Only a team's own copy is its equal.
        listed = listed[listed.left == listed.right.str.removesuffix("2")]
    records = value_records([corpus_match(file) for file in listed.file], allow_learned=True)
    assert 0.75 < value_skill(records, resamples=2).ratio[0] < 1.33


def goal_rates(match):
    """(frames, 2): a made-up chance of a goal in each frame of open play, which rises as the ball nears the goal."""
    nearness = np.clip(match.ball[:, :1] * (1, -1) / 52.5, 0, 1)
    return 0.03 * nearness**2 * match.play_on[:, None]


def made_up_goals(match):
    """As `frames_to_goal`, for goals that fall at those rates."""
    frames, generator = np.arange(len(match))[:, None], np.random.default_rng(len(match))
    goals = np.where(generator.random((len(match), 2)) < goal_rates(match), frames, np.inf)
    following = np.minimum.accumulate(goals[::-1])[::-1]
    return np.where(following <= match.coming_play_ends[:, None], following + 1 - frames, np.inf)


def true_chances(match, frames):
    no_goal = np.vstack([(0, 0), np.cumsum(np.log1p(-goal_rates(match)), axis=0)])
    return 1 - np.exp(no_goal[np.minimum(frames + 100, match.play_ends[frames] + 1)] - no_goal[frames])


def adapt_released_model(matches):
    return adapt_value_model(matches, load_value_model(RELEASED))


@pytest.mark.filterwarnings("ignore::soccerlab.learning.WeakModelWarning")
@pytest.mark.parametrize("learn", [partial(fit_value_model, steps=400), adapt_released_model], ids=["fit", "adapt"])
def test_a_model_learned_from_a_known_truth_is_calibrated(learn, seen, monkeypatch):
    """Real matches have too few goals to tell a level, so these have some hundreds of made-up ones."""
    monkeypatch.setattr("soccerlab.value.examples.frames_to_goal", made_up_goals)
    monkeypatch.setattr("soccerlab.value.fitting._TEACHERS", 1)
    # The truth here includes what a stronger team adds, which a model leaves out. So it is told of one team only.
    matches = [replace(match, teams=("Team", "Team")) for match in (*seen, *held_out_matches("unseen"))]
    model = learn(matches)
    frames = [np.flatnonzero(match.play_on)[::10] for match in matches]
    stated = np.concatenate([position_value(*each, model=model) for each in zip(matches, frames, strict=True)])
    truth = np.concatenate(list(map(true_chances, matches, frames)))
    assert stated.mean() == pytest.approx(truth.mean(), rel=0.1)
    for band in ((stated > 0.05) & (stated < 0.3), stated >= 0.3):
        assert stated[band].mean() == pytest.approx(truth[band].mean(), rel=0.2)


def test_adapting_to_lopsided_matches_leaves_the_value_between_equals():
    (*lopsided, even), start = held_out_matches("unseen"), load_value_model(RELEASED)
    shipped, adapted = (value_records(even, each).position.mean() for each in (start, adapt_released_model(lopsided)))
    records = value_records(lopsided, start)
    assert adapted / shipped < 0.75 * records.scored.mean() / records.position.mean()


def scene_of(ball, mode="play_on", **parameters):
    players = np.full((22, 5), np.nan)
    players[[6, 8, 11, 12]] = (
        (ball[0] - 0.5, ball[1], 0, 0, 0),
        (45, 0, 0, 0, 0),
        (50, 0, 0, 0, 180),
        (30, 10, 0, 0, 180),
    )
    return sl.Scene(np.r_[ball, 0, 0][:4], players, mode=mode, physics=sl.Physics.from_parameters(parameters))


@pytest.mark.parametrize(
    ("ball", "mode", "spot"),
    [
        ((53.5, 10), "goal_kick_r", (47, 9.16)),
        ((52.7, -7.2), "goal_kick_r", (47, -9.16)),
        ((40, 35), "kick_in_r", (40, 34)),
        ((-54, -20), "corner_kick_r", (-51.5, -33)),
    ],
)
def test_a_ball_that_is_out_is_worth_its_restart(ball, mode, spot):
    out = scene_of(ball)
    restart = position_value(out.replace(ball=(*spot, 0, 0), mode=mode))
    np.testing.assert_allclose(position_value(out), restart, atol=1e-5)
    np.testing.assert_allclose(position_value(out.turned())[::-1], restart, atol=1e-5)
    np.testing.assert_allclose(rate_positions([out.ball], [out.players], [out.active])[0], restart, atol=1e-5)
    assert restart[0] < 0.3


def test_an_indirect_free_kick_is_worth_less_than_a_direct_one(sample):
    direct, indirect = (position_value(scene_of((44, 5), mode))[0] for mode in ("free_kick_l", "indirect_free_kick_l"))
    assert indirect < direct - 0.05
    awaited = [position_value(scene_of((44, 5), mode))[0] for mode in ("catch_fault_r", "back_pass_r", "foul_push_r")]
    assert awaited[0] > awaited[1] == awaited[2]
    match = replace(sample, play_mode=np.full(len(sample), "indirect_free_kick_l"))
    assert not shot_chance(match, np.arange(0, 6000, 100), np.zeros(60, int)).any()


def test_a_whistle_stops_the_ball():
    flying, lying = (position_value(scene_of(ball, "offside_l")) for ball in ((48, 4, 2.5, 0), (48, 4)))
    np.testing.assert_array_equal(flying, lying)


def test_without_the_offside_rule_a_forward_beyond_the_defence_counts():
    assert position_value(scene_of((20, 0), use_offside=0))[0] > position_value(scene_of((20, 0)))[0] + 0.02


def test_the_truth_is_the_scoreboards(sample):
    frames, sides = np.nonzero(np.diff(sample.scores, axis=0))
    assert len(frames) == sum(sample.score)
    to_goal = frames_to_goal(sample)
    assert (to_goal[frames, sides] == 1).all() and np.isinf(to_goal[frames, 1 - sides]).all()
    soon = np.flatnonzero((to_goal <= 100).any(axis=1) & sample.play_on)
    assert soon.tolist() == [
        at for goal in frames for at in range(goal - 99, goal + 1) if sample.play_on[at : goal + 1].all()
    ]


def test_a_scene_a_frame_and_plain_arrays_agree(sample):
    frames = sample.passes.frame.to_numpy()[:20]
    values = position_value(sample, frames)
    np.testing.assert_allclose(position_value(sample)[frames], values, atol=1e-5)
    np.testing.assert_allclose([position_value(sample.scene(frame)) for frame in frames], values, atol=1e-5)
    arrays = sample.ball[frames], sample.players[frames], sample.active[frames]
    np.testing.assert_allclose(rate_positions(*arrays), values, atol=1e-5)
    assert position_value(sample, frames[0]).shape == (2,) and position_value(sample, []).shape == (0, 2)


def test_the_network_that_is_trained_is_the_one_that_rates(sample):
    frames, model = sample.passes.frame.to_numpy()[:50], default_value_model()
    sides = frames % 2
    features = position_features(positions_in(sample, frames), sides, sample.physics.server)
    trained = sigmoid(network(model.weights, features)[:, 0].astype(float))
    np.testing.assert_allclose(position_value(sample, frames)[np.arange(50), sides], trained, rtol=1e-3)


def test_a_rater_works_as_plain_python_and_keeps_its_position(sample):
    rater, frame = default_value_model().rater(sample.physics), sample.passes.frame.iloc[5]
    rater.ball, rater.active = tuple(sample.ball[frame]), sample.active[frame]
    rater.players = [tuple(player) for player in sample.players[frame, :, :4]]
    chances = [scoring_chance(rater, side) for side in (0, 1, 0)]
    np.testing.assert_allclose(chances, position_value(sample, frame)[[0, 1, 0]], rtol=1e-3)


def test_a_teams_lead_and_its_defence_are_told_apart(sample):
    template = examples_of(sample)

    def played(teams, score):
        to_goal = np.where(np.arange(len(sample))[:, None] < score, 1.0, np.inf)
        return template._replace(teams=teams, to_goal=to_goal)

    games = [(("top", "top"), (1, 0)), (("weak", "weak"), (4, 4)), (("weak", "top"), (0, 8))]
    lead, openness = pairings([played(*game) for game in games * 4])
    assert not lead[:2].any() and lead[2, 1] == -lead[2, 0] > 1
    assert openness[1] - openness[0] == pytest.approx(np.log(8), abs=0.5)


@given(any_scene)
def test_shirt_numbers_make_no_difference(scene):
    values = position_value(scene)
    assert (values >= 0).all() and values.sum() <= 1 + 1e-9
    order = np.r_[10:-1:-1, 14:22, 11:14]
    np.testing.assert_allclose(
        rate_positions([scene.ball], [scene.players[order]], [scene.active[order]])[0], values, atol=1e-4
    )


def test_small_games_are_rated_sensibly():
    keeper = (50, 0)
    alone = [left_chance((x, 0), [(x - 0.5, 0)], [keeper]) for x in (-30, 10, 40)]
    assert alone == sorted(alone) and alone[-1] > 0.5
    assert left_chance((20, 0), [(19.5, 0)], [keeper, (24, 0)]) < left_chance((20, 0), [(19.5, 0)], [keeper, (5, 0)])
    assert left_chance((20, 0), [(10, 0)], [keeper, (20.5, 0)]) < 0.15
    assert left_chance((40, 0, 2.5, 1.2), [(37, 0)], [(50, -6)]) > 0.8
    assert left_chance((53, 0), [], []) == 1 and left_chance((-53, 0), [], []) == 0


def test_a_small_step_changes_little(sample):
    frames = sample.passes.frame.to_numpy()
    balls, players, active = sample.ball[frames], sample.players[frames], sample.active[frames]
    moved = players + np.random.default_rng(0).normal(0, 0.01, players.shape) * (1, 1, 0, 0, 0)
    assert np.abs(rate_positions(balls, moved, active) - rate_positions(balls, players, active)).max() < 0.03


def test_nobody_scores_just_after_a_goal_or_in_keepaway(sample):
    assert not position_value(sample, np.flatnonzero(sample.in_mode(["goal_l", "goal_r"]))).any()
    physics = replace(sample.physics, server=sample.physics.server._replace(keepaway=1))
    assert not position_value(replace(sample, physics=physics)).any()


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda match: position_value(match, [-1]), "no frame -1"),
        (lambda match: position_value(match, [1.5]), "whole numbers"),
        (lambda match: position_value("a.rcg"), "Match or a Scene"),
        (lambda match: position_value(replace(match, physics=match.physics.not_simulated())), "not played on the sim"),
        (lambda match: rate_positions(match.ball[0], match.players[0], match.active[0]), "shapes"),
        (lambda match: rate_positions(match.ball[:2] * np.nan, match.players[:2], match.active[:2]), "position 0"),
        (lambda match: fit_value_model(excerpt(match, 0, 300)), "needs 10"),
    ],
)
def test_bad_input_is_named(sample, call, cause):
    with pytest.raises(ValueError, match=cause):
        call(sample)


def test_a_fitted_model_learns_and_is_not_scored_on_its_own_matches(tmp_path, monkeypatch):
    monkeypatch.setattr("soccerlab.value.fitting._TEACHERS", 2)
    held_back, *lessons = held_out_matches("unseen")
    with pytest.warns(WeakModelWarning, match="only \\d+ goals"):
        fit_value_model(lessons, steps=100).save(tmp_path / "model.json")
    assert len(json.loads((tmp_path / "model.json").read_text())["inputs"]["whole"]) == len(Whole)
    model = load_value_model(tmp_path / "model.json")
    assert value_skill(value_records(held_back, model), resamples=2).skill[0] > 0.1
    with pytest.raises(ValueError, match="learned from this match"):
        value_records(lessons[0], model)


@pytest.mark.parametrize(
    "damage", [{"version": 3}, {"inputs": {}}, {"weights": {}}, {"weights": 3}, {"format": "scene"}]
)
def test_a_damaged_model_is_refused_by_name(tmp_path, damage):
    default_value_model().save(path := tmp_path / "model.json")
    path.write_text(json.dumps(json.loads(path.read_text()) | damage))
    with pytest.raises(ValueError, match=r"model\.json: "):
        load_value_model(path)
