from dataclasses import replace

import numpy as np
import pytest
from builders import excerpt
from scipy.spatial.distance import cdist
from sppm_builders import straight_pattern

from soccerlab.forecast.sppm import SPPM, FusedVision, find_plays, pattern_of, reasoning_cycle, replay_attack
from soccerlab.forecast.sppm.fusion import defenders_of, fuse, gather_reports, leader_of
from soccerlab.logs import flags
from soccerlab.world.vision import View

GOAL_PLAY = 2162  # the left team takes the ball from midfield into the goal


@pytest.fixture(scope="module")
def play(sample):
    return pattern_of(sample, GOAL_PLAY)


def report(ball, sightings, named=()):
    players = np.full((22, 5), np.nan)
    for player, spot in sightings.items():
        players[player, :2] = spot
    return View(np.zeros(2), np.array([*ball, 0, 0]), players, ~np.isnan(players[:, 0]), np.isin(range(22), named))


def test_balls_are_averaged_and_duplicates_dropped():
    reports = {
        11: report((10, 0), {1: (20, 0), 2: (21, 0), 15: (5, 5)}, named=[1]),
        12: report((12, 2), {1: (19, 0), 3: (40, 9)}),
        13: report((np.nan, np.nan), {}),
    }
    belief = fuse(reports, 0)
    assert belief.ball.tolist() == [11, 1]
    assert fuse(reports, 0, "kick_off_l").ball.tolist() == [0, 0]
    assert sorted(belief.attackers.tolist()) == [[19.5, 0], [21, 0], [40, 9]]


def test_fused_reports_come_close_to_the_true_state(sample):
    errors, counts = [], []
    for frame, side in find_plays(sample)[["start_frame", "side"]].to_numpy()[::3]:
        belief = fuse(gather_reports(sample, frame, defenders_of(sample, frame, side), np.random.default_rng(0)), side)
        errors.append(cdist(belief.attackers, sample.players[frame, 11 * side : 11 * side + 11, :2]).min(axis=1).mean())
        counts.append(len(belief.attackers))
    assert 0.1 < np.mean(errors) < 1.5
    assert np.mean(counts) > 9
    assert max(counts) == 11


def test_the_goalkeeper_knows_nothing_of_the_present_cycle(sample):
    match, vision = excerpt(sample, 0, 2171), FusedVision(SPPM.fit(sample))
    before = vision.predict(match, 2170)
    match.ball[-1], match.players[-1] = 0, 0
    np.testing.assert_array_equal(vision.predict(match, 2170), before)
    assert before.max() > 0.1


def test_a_known_play_is_ordered_against_and_given_up_in_the_penalty_area(sample, play):
    table = replay_attack(SPPM([play]), sample, GOAL_PLAY + 30)
    first = table[table["round"] == 1].groupby("event").frame.first() - GOAL_PLAY
    assert first[["report", "fuse", "search", "order"]].tolist() == [0, 1, 1, 1]
    messages, orders = table.dropna(subset="heard"), table[table.event == "order"]
    assert (messages.heard == messages.frame + 1).all()
    assert (orders.due >= orders.heard).all()
    assert set(orders.who) == {"r1"}
    assert "r1" not in set(orders.to)
    assert not orders.duplicated(["round", "to"]).any()
    (gave_up,) = table.frame[table.detail.str.contains("penalty area")]
    assert sample.ball[gave_up, 0] > 35
    assert table.event[table.frame > gave_up].tolist() == ["end", "retain"]
    assert table.frame.is_monotonic_increasing
    assert table.detail.iloc[-1] == "known already"


def test_a_wrong_forecast_raises_the_alert_and_the_play_is_retained(sample, play):
    model = SPPM([straight_pattern(play.ball[0], (-2, 0), players=play.starts[:1], cycles=24)])
    replay = reasoning_cycle(model, sample, GOAL_PLAY)
    alert = replay.table[replay.table.event == "alert"].iloc[0]
    assert alert.frame <= GOAL_PLAY + 15
    assert replay.rounds[0].until == alert.heard
    assert replay.model.patterns == (*model.patterns, play)


def test_a_long_search_and_an_empty_one_are_given_up(sample):
    slow, quick = (replay_attack(SPPM(), sample, GOAL_PLAY, cycles_per_lookup=cost) for cost in (2, 0))
    assert slow[slow.event == "give up"].frame.iloc[0] == GOAL_PLAY + 1 + 5
    assert "the search needs" in slow[slow.event == "give up"].detail.iloc[0]
    assert quick[quick.event == "give up"].detail.iloc[0] == "no pattern matches"
    assert "order" not in {*slow.event, *quick.event}


def test_a_slower_search_delays_the_orders(sample, play):
    table = replay_attack(SPPM([play]), sample, GOAL_PLAY, cycles_per_lookup=3, patience=30)
    assert table.frame[table.event == "order"].iloc[0] >= GOAL_PLAY + 4


def test_a_team_without_a_goalkeeper_or_without_players(sample):
    state = sample.state & ~flags.GOALKEEPER
    state[:, 11] = 0
    from_goal = np.linalg.norm(sample.players[GOAL_PLAY, 12:, :2] - (52.5, 0), axis=1)
    assert leader_of(replace(sample, state=state), GOAL_PLAY, 0) == 12 + from_goal.argmin()
    state[:, 11:] = 0
    with pytest.raises(ValueError, match="no player in the game"):
        replay_attack(SPPM(), replace(sample, state=state), GOAL_PLAY)
