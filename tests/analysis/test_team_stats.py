"""Statistics of teams, players and actions, and the stories of goals."""

from dataclasses import fields, replace

import numpy as np
import pandas as pd
import pytest
from builders import excerpt, turned_match

from soccerlab import LogWarning
from soccerlab.analysis import STATISTICS, action_stats, goal_stories, player_stats, rated_actions, team_stats
from soccerlab.analysis.passes import PASS_KINDS
from soccerlab.data import held_out_matches
from soccerlab.logs import flags, write_match
from soccerlab.passing import ActionPlanner
from soccerlab.world import modes

pytestmark = pytest.mark.filterwarnings("ignore:.* are incomplete")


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
    assert teams.passes.sum() == sample.count_events()["passes"] and teams.whole.all()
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
    assert team_stats(replace(part, physics=part.physics.not_simulated(), scores=0 * part.scores)).goals.isna().all()
    row = team_stats(replace(part, physics=replace(part.physics, unsupported=(("wind_force", 3),)))).iloc[0]
    assert np.isnan(row.expected_completion) and row.pass_completion > 0


@pytest.mark.parametrize("frames", [1, 2, 40])
def test_a_log_with_hardly_any_play_has_its_rows(sample, frames):
    table = team_stats(excerpt(sample, 0, frames))
    assert table.goals.tolist() == table.shots.tolist() == [0, 0] and table.cross_completion.isna().all()
    assert goal_stories(excerpt(sample, 0, frames)) == []


def with_frames(match, chosen):
    arrays = {field.name: getattr(match, field.name) for field in fields(match)}
    return replace(match, **{name: each[chosen] for name, each in arrays.items() if isinstance(each, np.ndarray)})


@pytest.mark.parametrize("rows", ["open play", "every second", "one end of the pitch"])
def test_a_filtered_log_gives_only_its_score(sample, rows):
    chosen = {"open play": sample.play_on, "every second": slice(None, None, 2)}
    chosen |= {"one end of the pitch": sample.ball[:, 0] > 0}
    thinned = with_frames(sample, chosen[rows])
    with pytest.warns(LogWarning, match="thinned out.* frames are missing in"):
        table, players = team_stats(thinned), player_stats(thinned)
    assert set(table[list(STATISTICS)].dropna(axis=1, how="all")) == {"goals", "conceded", "goal_difference"}
    assert not table.whole.any() and players[["goals", "passes", "distance"]].isna().all(axis=None)
    with pytest.raises(ValueError, match="frames are missing in"):
        action_stats(thinned)


@pytest.mark.parametrize("kind", ["csv", "parquet"])
def test_a_table_without_its_fouls_is_not_a_match_without_fouls(sample, tmp_path, kind):
    foul = sample.actions.query("type == 'foul'").frame.iloc[0]
    write_match(excerpt(sample, foul - 20, foul + 60), path := tmp_path / f"part.{kind}")
    assert team_stats(path).fouls.sum() == 1
    rows = getattr(pd, f"read_{kind}")(path)
    getattr(rows[~rows.playmode.isin(modes.FOULS)], f"to_{kind}")(path, index=False)
    with pytest.warns(LogWarning, match="calls are missing"):
        assert team_stats(path).fouls.isna().all()


@pytest.mark.parametrize("call", ["goal_r", "corner_kick_l", "kick_in_r", "goal_kick_l"])
def test_a_table_without_one_stoppage_gives_no_count(sample, tmp_path, call):
    first = np.flatnonzero(sample.play_mode == call)[0]
    write_match(excerpt(sample, first - 20, first + 130), path := tmp_path / "part.csv")
    pd.read_csv(path).query("playmode != @call").to_csv(path, index=False)
    with pytest.warns(LogWarning, match="calls are missing"):
        assert team_stats(path)[["shots", "corners", "kick_ins"]].isna().all(axis=None)


@pytest.mark.parametrize(
    ("frames", "cycles", "flaw"),
    [
        (lambda cycle: cycle < 200, 199, "ends at cycle 199"),
        (lambda cycle: cycle > 3000, 3000, "begins at cycle 3,001"),
        (lambda cycle: abs(cycle - 1000) > 100, 5799, "201 cycles are missing"),
    ],
)
def test_a_part_of_a_match_is_marked(sample, frames, cycles, flaw):
    with pytest.warns(LogWarning, match=f"incomplete.*{flaw}"):
        table = team_stats(with_frames(sample, frames(sample.cycle)))
    assert table.cycles.tolist() == [cycles] * 2 and not table.whole.any() and table.passes.sum() > 0


def test_a_damaged_frame_or_a_shoot_out_leaves_a_match_whole(sample):
    # The last frame again and again, while the clock runs on through the penalties.
    longer = with_frames(sample, np.append(np.arange(len(sample) - 1), [-1] * 500))
    longer.cycle[-500:] += np.arange(500)
    longer = replace(longer, play_mode=np.array([*longer.play_mode[:-500], *["penalty_miss_l"] * 499, "time_over"]))
    table = team_stats([with_frames(sample, sample.cycle != 1000), longer])
    assert table.cycles.tolist() == [5999, 5999, 6000, 6000] and table.whole.all()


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
            assert story.actions.result[story.actions.chance_to == 1].isin(["goal", "own_goal"]).all()
            assert story.opening.frame <= story.frame + 1 and (story.opening.start != story.opening.end).any()
            if better := story.better:
                assert better.player // 11 != story.side and better.frame <= story.frame
                assert better.plan.probability > better.played_probability
    assert any(story.better for match in matches for story in goal_stories(match))


def test_a_lost_dribble_is_rated_as_a_dribble():
    rated = 0
    for match in held_out_matches("seen"):
        for story in goal_stories(match):
            if (better := story.better) and better.played_kind == "dribble":
                kick = match.touches.query(f"frame == {better.frame} and player == {better.player}").iloc[0]
                own = ActionPlanner().rate(
                    match.scene(better.frame, kicker=better.player), (kick.vx, kick.vy), "dribble"
                )
                assert own.receiver == better.player and own.probability == better.played_probability
                assert "with a dribble" in story.sentence and better.gain == better.plan.value - own.value
                rated += 1
    assert rated
