"""Nothing reaches across a stoppage, a half's end or a trainer's reset."""

from dataclasses import fields, replace

import numpy as np
import pytest
from builders import excerpt, played

import soccerlab as sl
from soccerlab.analysis import goal_stories, player_stats, rated_actions
from soccerlab.forecast.mixture.examples import examples_of
from soccerlab.forecast.mixture.situations import HAS_PAST, situations_of
from soccerlab.forecast.sppm.patterns import find_patterns
from soccerlab.forecast.truth import ball_ahead, true_path
from soccerlab.value.examples import examples_of as value_examples_of
from soccerlab.value.referee import frames_to_goal
from soccerlab.value.teacher import lambda_returns, rows_of


def joined(first, second):
    """One log of both, whose clock runs on."""
    arrays = {field.name: (getattr(first, field.name), getattr(second, field.name)) for field in fields(first)}
    arrays = {name: np.concatenate(both) for name, both in arrays.items() if isinstance(both[0], np.ndarray)}
    return replace(second, **arrays | {"cycle": np.arange(len(first) + len(second))})


@pytest.fixture(scope="module", params=["reset", "half's end", "stoppage"])
def broken(request, sample):
    """Twenty frames after a break, a side scores. The break comes 40 frames into the log, in the middle of a pass."""
    goal = int(sample.actions.query("result == 'goal'").end_frame.iloc[0])
    kick = next(
        kick.frame for kick in sample.passes.itertuples() if sample.unbroken[kick.frame - 40 : kick.frame + 5].all()
    )
    match = joined(excerpt(sample, kick - 37, kick + 3), excerpt(sample, goal - 20, goal + 5))
    match.tackle_count[:] = 0
    if request.param == "half's end":
        match.cycle[40:] += 1
    elif request.param == "stoppage":
        match.play_mode[40] = "drop_ball"
    return match


def test_no_event_reaches_across(broken):
    assert broken.play_ends[:41].tolist() == [39] * 40 + [59]
    tables = broken.actions, broken.passes, broken.possessions.rename(columns={"start_frame": "frame"})
    assert not any(((table.frame < 40) & (table.end_frame >= 40)).any() for table in tables)
    assert not any(play.frame < 40 < play.frame + len(play.ball) for play in find_patterns(broken))
    assert not (rated_actions(broken).query("frame >= 40").value_from < 40).any()


def test_no_label_of_value_reaches_across(broken):
    to_goal = frames_to_goal(broken).min(axis=1)
    assert np.isinf(to_goal[:40]).all() and to_goal[40:60].tolist() == list(range(20, 0, -1))
    for first in (0, 2):
        rows = rows_of(value_examples_of(broken), first, np.zeros(2), 0.0)
        targets = lambda_returns(rows, np.zeros((len(rows.weight), 25), np.float32), 1.0)[:, -1].reshape(2, -1).max(0)
        assert not targets[:10].any() and targets[10:15].all()


def test_no_forecast_is_taught_or_scored_across(broken):
    frames = np.arange(40)
    assert ball_ahead(broken, frames, np.array([10]))[1][:, 0].tolist() == (frames < 30).tolist()
    assert len(true_path(broken, 35, 50)) == 5
    assert examples_of(broken).known[:39].tolist() == list(range(39, 0, -1))
    if not broken.follows[40]:
        assert situations_of(broken, np.array([39, 45, 60])).facts[:, HAS_PAST].tolist() == [1, 0, 1]
        assert goal_stories(broken, better_choices=False)[0].actions.frame.min() >= 40


def test_the_wait_for_a_restart_belongs_to_the_play_that_it_begins(sample):
    foul = sample.actions.query("type == 'foul'").frame.iloc[0]
    resumes = foul + 1 + sample.play_on[foul + 1 :].argmax()
    assert sample.coming_play_ends[foul] == foul
    assert (sample.coming_play_ends[foul + 1 : resumes] == sample.play_ends[resumes]).all()
    after_goals = np.flatnonzero(sample.in_mode(["goal_l", "goal_r"]))
    assert not sample.play_on[sample.coming_play_ends[after_goals]].any()


@pytest.mark.parametrize("moved", ["the ball, far", "the ball, a little", "the players"])
def test_a_trainers_hand_is_seen(sample, moved):
    match = excerpt(sample, 0, 400)
    alone = np.linalg.norm(match.players[..., :2] - match.ball[:, None, :2], axis=2).min(axis=1) > 4
    rolls = np.flatnonzero(alone[:-2] & alone[1:-1] & match.play_on[2:] & match.play_on[:-2])
    frame = 2 + rolls[np.hypot(*match.ball[rolls, 2:].T).argmin()]
    match = excerpt(sample, 0, frame + 2)
    if moved == "the players":
        match.players[frame:, :, 0] += 5
    else:
        step = match.ball[frame, 2:] / np.hypot(*match.ball[frame, 2:])
        match.ball[frame:, :2] = match.ball[frame - 1, :2] + step * (20 if moved.endswith("far") else 3)
    assert np.flatnonzero(~match.follows).tolist() == [0, frame]


def test_a_player_who_is_put_elsewhere_has_not_run_there(sample):
    match, moved = excerpt(sample, 0, 400), excerpt(sample, 0, 400)
    moved.players[np.flatnonzero(match.play_on)[50] :, 4, 1] += 20
    assert sl.team_stats(moved).distance[0] == pytest.approx(sl.team_stats(match).distance[0], abs=0.002)


@pytest.mark.parametrize(("pause", "assists"), [("play_on", 1), ("free_kick_l", 0)])
def test_an_assist_needs_unbroken_play(pause, assists):
    match = played((1, "l7", 30, 0), (6, "l9", 40, 0), (12, "l9", 40, 1), (18, None, 52, 3), then=["goal_l"])
    play_mode = np.array([pause if 8 <= frame <= 12 else mode for frame, mode in enumerate(match.play_mode)])
    players = player_stats(replace(match, play_mode=play_mode))
    assert (players.goals.sum(), players.assists.sum()) == (1, assists)
