"""Statistics of teams, players and actions, and the stories of goals."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from builders import excerpt, turned_match

from soccerlab import LogWarning
from soccerlab.analysis import STATISTICS, action_stats, goal_stories, player_stats, rated_actions, team_stats
from soccerlab.analysis.passes import PASS_KINDS
from soccerlab.data import held_out_matches
from soccerlab.logs import flags


@pytest.fixture(scope="module")
def teams(sample):
    return team_stats(sample)


def calls(match, mode):
    return int((match.play_mode[match.mode_starts] == mode).sum())


def test_counts_are_the_referees(sample, teams):
    assert tuple(teams.team) == sample.teams and tuple(teams.goals) == tuple(teams.conceded[::-1]) == sample.score
    for name, mode in {"corners": "corner_kick", "kick_ins": "kick_in", "offsides": "offside"}.items():
        assert teams[name].tolist() == [calls(sample, f"{mode}_{side}") for side in "lr"]
    assert teams.fouls.tolist() == [calls(sample, f"foul_charge_{side}") for side in "lr"]
    booked = ((sample.state & flags.YELLOW_CARD) != 0).any(axis=0).reshape(2, 11).sum(axis=1)
    assert teams.yellow_cards.tolist() == booked.tolist()


def test_parts_add_up(sample, teams):
    assert teams.possession.sum() == pytest.approx(1)
    assert teams[[f"{kind}_passes" for kind in PASS_KINDS]].sum(axis=1).equals(teams.passes)
    assert teams.filter(like="_third").sum(axis=1).tolist() == sample.losses.groupby("side").size().tolist()
    summed = ["shots", "expected_goals", "passes", "losses", "tackles"]
    players = player_stats(sample)
    np.testing.assert_allclose(players.groupby("side")[summed].sum(), teams[summed])
    by_players = rated_actions(sample).query("player >= 0").value_added.sum()
    assert players.value_added.sum() + players.value_prevented.sum() == pytest.approx(by_players)
    assert len(players) == 22 and 0 < players.assists.sum() <= players.goals.sum() == sum(sample.score)
    assert players[players.goalkeeper].x_with_ball.max() < -40


def test_a_team_has_the_same_statistics_at_either_end(sample, teams):
    turned = team_stats(turned_match(sample))
    np.testing.assert_allclose(turned[list(STATISTICS)][::-1], teams[list(STATISTICS)], atol=1e-4)


def test_passes_arrive_about_as_often_as_expected():
    passes = action_stats(held_out_matches("seen")).dropna(subset=["expected", "result"])
    assert passes.expected.mean() == pytest.approx((passes.result == "success").mean(), abs=0.025)


def test_what_a_log_cannot_tell_is_missing(sample):
    part = excerpt(sample, 0, 1500)
    row = team_stats(replace(part, missing=("cards",), derived=("stamina",))).iloc[0]
    assert row[["yellow_cards", "red_cards", "stamina", "tired"]].isna().all() and row.passes > 0
    row = team_stats(replace(part, missing=("touches",), physics=part.physics.not_simulated())).iloc[0]
    assert row[["passes", "shots", "losses", "expected_goals", "threat"]].isna().all() and row.distance > 0
    row = team_stats(replace(part, physics=replace(part.physics, unsupported=(("wind_force", 3),)))).iloc[0]
    assert np.isnan(row.expected_completion) and row.pass_completion > 0


@pytest.mark.parametrize("frames", [1, 2, 40])
def test_a_log_with_hardly_any_play_has_its_rows(sample, frames):
    table = team_stats(excerpt(sample, 0, frames))
    assert table.goals.tolist() == table.shots.tolist() == [0, 0] and table.cross_completion.isna().all()
    assert goal_stories(excerpt(sample, 0, frames)) == []


def test_a_match_given_twice_counts_once(sample, teams):
    with pytest.warns(LogWarning, match="given already, such as copy.rcg"):
        pd.testing.assert_frame_equal(team_stats([sample, replace(sample, source="copy.rcg")]), teams)


def test_actions_get_the_value_that_they_added(sample):
    actions = rated_actions(sample)
    assert actions.value_added.notna().all() and actions.chance.notna().equals(actions.at_goal)
    assert (actions.value_after[actions.result == "goal"] == 1).all()
    assert actions.value_added[actions.lost].mean() < -0.02
    assert actions.value_added[(actions.type == "interception") & (actions.result == "success")].mean() > 0.01
    assert (actions.value_from <= actions.frame).all() and (actions.value_to >= actions.end_frame).all()


def test_each_goal_has_its_story():
    matches = held_out_matches("seen")
    for match in matches:
        stories = goal_stories(match)
        frames = np.flatnonzero(np.diff(match.scores.sum(axis=1))) + 1
        assert [story.score for story in stories] == list(map(tuple, match.scores[frames]))
        for story in stories:
            assert story.jump_frame <= story.frame and story.jump_to > story.jump_from
            assert story.actions.frame.is_monotonic_increasing and story.jump_action in story.actions.index
            if better := story.better:
                assert better.player // 11 != story.side and better.frame <= story.frame
                assert better.plan.probability > better.played_probability
    assert any(story.better for match in matches for story in goal_stories(match))
