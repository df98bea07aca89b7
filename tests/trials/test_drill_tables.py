import numpy as np
import pandas as pd
import pytest
from staging import scene_with

from soccerlab import Budget
from soccerlab.experiments.drill import (
    chosen_kick_scores,
    drill_scenes,
    drill_table,
    on_noisy_view,
    readable_drill_table,
)
from soccerlab.trials import records


def arm(name, outcomes, progress, probability=None):
    scenes = [scene_with(kicker=(number, 0)) for number in range(len(outcomes))]
    kicks = records.kick_table(scenes, np.ones((len(scenes), 2)), name, probability)
    return kicks.assign(defenders="them", outcome=outcomes, end_x=kicks.b_x + progress)


@pytest.fixture
def trials():
    team = arm("team", ["kept", "kept", "lost", "offside_l"], 4.0)
    ours = arm("ours", ["kept", "kept", "no_plan"], 7.0, [0.9, 0.7, None])
    return pd.concat([team, ours[::-1]])


def test_leads_are_paired_by_scene_and_no_plan_is_a_loss(trials):
    team, ours = drill_table(trials).itertuples()
    assert (team.kept, team.gain, team.gain_if_kept) == pytest.approx((0.5, 2, 4))
    assert (ours.kept, ours.gain, ours.extra_gain) == pytest.approx((2 / 3, 14 / 3, 2))
    assert (ours.extra_kept, ours.extra_kept_low, ours.extra_kept_high) == (0, 0, 0)
    assert readable_drill_table(drill_table(trials))["extra gain, m"].tolist() == ["", "+2.0 (+0.0 to +3.0)"]


def test_only_stated_probabilities_are_scored(trials):
    (scores,) = chosen_kick_scores(trials).itertuples()
    assert (scores.attempts, scores.stated, scores.kept, scores.brier) == pytest.approx((2, 0.8, 1, 0.05))


def test_logged_scenes_are_staged_like_the_stored_ones(sample):
    scenes, kicks = drill_scenes([sample])
    stored = records.stored_trials("test").query("chosen_by == 'team'")
    common = kicks.merge(stored, on=["b_x", "b_y"], suffixes=("", "_stored"))
    assert len(common) > 50
    for column, tolerance in (("l9_x", 0.002), ("l11_y", 0.002), ("r4_x", 0.002), ("kick_vx", 0.3)):
        assert common[column].to_numpy() == pytest.approx(common[f"{column}_stored"], abs=tolerance)
    assert drill_scenes([sample], count=5)[0] == scenes[:5]
    with pytest.raises(ValueError, match="not 5000"):
        drill_scenes([sample], count=5000)


def test_a_noisy_view_moves_the_others_but_not_the_ball():
    scene = scene_with(l7=(20, 3, 0))
    seen = on_noisy_view(lambda scene, budget: scene)(scene, Budget())
    assert np.array_equal(seen.ball, scene.ball)
    assert 0 < np.abs(seen.players[6, :2] - scene.players[6, :2]).max() < 2


def test_storing_one_arm_leaves_the_others(trials, tmp_path):
    path = tmp_path / "proof.csv.xz"
    records.store_trials(trials, path, records.ARM_COLUMNS)
    records.store_trials(arm("ours", ["lost"] * 2, 0.0), path, records.ARM_COLUMNS)
    outcomes = pd.read_csv(path).groupby("chosen_by").outcome.agg(list)
    assert outcomes.to_dict() == {"ours": ["lost", "lost"], "team": ["kept", "kept", "lost", "offside_l"]}


def test_a_trial_is_stored_once(tmp_path):
    path, played = tmp_path / "chosen.csv", arm("one", ["kept", "lost", "kept"], 1 / 3).assign(attackers="us")
    played.loc[2, ["kick_vx", "kick_vy"]] = np.nan
    played["l2_x"] += 1 / 3
    for part in (played[:2], played, played.assign(chosen_by="two")[1:]):
        stored = records.store_trials(part, path, records.TRIAL_COLUMNS)
    assert stored.chosen_by.tolist() == ["one", "two", "two"]
    path.write_text("my,notes\n1,2\n")
    with pytest.raises(ValueError, match=r"chosen\.csv: this is no table of trials"):
        records.store_trials(played, path, records.TRIAL_COLUMNS)
    assert path.read_text() == "my,notes\n1,2\n"
