"""What can be learned from, said of and drawn for the decisions that live players recorded."""

from dataclasses import replace

import numpy as np
import pytest

from soccerlab.attacks import play_attack
from soccerlab.data.corpus import corpus_match, corpus_table
from soccerlab.experiments import calibration_by_kind, match_outcomes
from soccerlab.experiments.action_scores import Noting
from soccerlab.experiments.pass_scores import decisions_beside
from soccerlab.plots.studies import decision_figure
from soccerlab.team import OnBall, Tactics, explain_decision
from soccerlab.trials.known_dribbles import believed_dribbles, logged_dribbles


@pytest.fixture(scope="module")
def match():
    return corpus_match(corpus_table(group="ours").query("right == 'soc_lab-on-ball'").file.iloc[0])


@pytest.fixture(scope="module")
def decisions(match):
    return decisions_beside(match)[0]


def test_each_kind_of_decision_is_explained_as_it_was_loaded(decisions):
    for kind, opening in {"pass": "Pass to r", "shot": "Shot", "dribble": "Dribble", "host": "The best"}.items():
        own = decisions[
            (decisions.kind == kind) & np.array([scene.can_kick[scene.kicker] for scene in decisions.scene])
        ]
        for row in (own.iloc[-1], list(own.itertuples())[-1]):
            first, second, *_ = explain_decision(row).splitlines()
            assert first.startswith(f"Cycle {row.cycle}, r") and second.startswith(opening)
    with pytest.raises(ValueError, match="one row"):
        explain_decision(decisions)


@pytest.mark.parametrize("kind", ["pass", "host"])
def test_a_decision_is_drawn_as_it_was_loaded(decisions, match, kind):
    row = decisions[decisions.kind == kind].iloc[-1]
    assert [len(decision_figure(row, given).axes) for given in (None, match)] == [1, 2]


def test_the_recorded_shots_that_were_kept_are_the_goals(match):
    table = calibration_by_kind(match_outcomes(match)).set_index("kind")
    assert list(table.index) == ["direct", "dribble", "hold", "leading", "shot", "through", "pass"]
    assert table.kicks["pass"] == table.kicks[["direct", "leading", "through"]].sum()
    assert table.kept["shot"] * table.kicks["shot"] == pytest.approx(match.score[1], abs=1)


def test_a_receiver_runs_farther_for_a_pass_into_space(match):
    run = match_outcomes(match).groupby("kind").run.mean()
    assert run["dribble"] == run["shot"] == 0 < run["direct"] < run["leading"] < run["through"]


def test_dribbles_end_where_the_log_has_the_next_touch(match, decisions):
    for dribbles in (logged_dribbles(match), believed_dribbles(match, decisions)):
        kept = dribbles[dribbles.kept & (dribbles["first"] >= 0)]
        gaps = [np.hypot(*(row.end_places[row.first] - (row.end_x, row.end_y))) for row in kept.itertuples()]
        assert 0.85 < dribbles.kept.mean() < 1 and max(gaps) < 2.4 and kept["first"].max() < 11


def test_noted_actions_are_found_again_in_their_attack(sample):
    scene = next(sample.scene(kick.frame) for kick in sample.passes.itertuples() if kick.side == 1)
    policy = Noting(Tactics(OnBall(ground=0.03, foresight=0.5)))  # A new playbook is not to change the attack.
    played = play_attack(scene, policy)
    with pytest.raises(ValueError, match="server"):
        policy.outcomes(played)
    outcomes = policy.outcomes(replace(played, start=np.ones((1, 1), int)))  # The judge counts from 1.
    settled = sum(len(notes) for cycle, notes in policy.notes.items() if cycle > 3)
    assert 0 <= settled - len(outcomes) <= 1 < outcomes.kept.sum()
