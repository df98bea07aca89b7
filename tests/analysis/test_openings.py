"""What opened the defence, and who could have stopped it."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from builders import played, turned_match

from soccerlab.analysis import OPENINGS, dangerous_attacks, goal_stories
from soccerlab.analysis.goals import move_in_words
from soccerlab.analysis.openings import WARNING_CYCLES
from soccerlab.data import corpus_match, held_out_matches
from soccerlab.logs import flags
from soccerlab.value import rate_positions

IN = (None, 53.5, 3)
# Touches as (frame, player, x, y), and the x of the four backs.
GOALS = {
    "through pass": ([(5, "l7", 10, 0), (20, "l11", 36, 3), (26, "l11", 39, 3), (32, *IN)], 20),
    "cross": ([(5, "l9", 47, 28), (17, "l11", 45, 3), (21, *IN)], 47),
    "dribble": ([*((5 + 6 * n, "l11", 10 + 4 * n, 3) for n in range(9)), (58, *IN)], 20),
    "long shot": ([(5, "l7", 20, 15), (13, "l11", 24, 3), (28, *IN)], 40),
    "loss near the goal": ([(2, "r2", 46, 12), (5, "r2", 45, 12), (11, "l11", 41, 3), (17, *IN)], 47),
    "rebound": ([(5, "l7", 38, 0), (10, "r1", 51, 0, flags.TACKLE), (14, "l11", 46, 3), (18, *IN)], 47),
    "pass": ([(5, "l7", 25, 3), (13, "l11", 41, 3), (19, *IN)], 47),
}


def goal_by(touches, line):
    match = played(*touches, then=["goal_l"])
    others = {11: (51, -5), 12: (line, -6), 13: (line, 9), 14: (line, -18), 15: (line, 20)}
    for player, place in others.items():
        away = match.players[:, player, 1] == -60
        match.players[away, player, :2] = place
    match.players[match.players[..., 1] == -60, :2] = (-20, -30)
    match.players[..., 2:4] = 0
    return replace(match)


@pytest.mark.parametrize("kind", GOALS)
def test_a_goal_names_the_kind_of_action_that_opened_the_defence(kind):
    (story,) = goal_stories(goal_by(*GOALS[kind]), better_choices=False)
    assert story.decisive == kind and f"A {kind} " in story.sentence


def test_a_through_pass_tells_the_line_the_free_man_and_the_beaten_back():
    match = goal_by(*GOALS["through pass"])
    match.players[:19, 10, :2] = np.linspace((19.5, 3), (36, 3), 19)  # The receiver's run.
    (story,) = goal_stories(match, better_choices=False)
    opening = story.opening
    assert (opening.line, opening.free, opening.room) == pytest.approx((32.5, 10, np.hypot(16, 6)))
    assert story.beaten in (12, 13) and abs(opening.best_place[1] - 1) < abs(opening.place[1] - 1)
    assert "32 m from the goal line. l11 had the ball 17.1 m from" in story.sentence
    assert "further inside" in move_in_words(opening)


def test_alices_goals_come_from_through_passes_and_a_free_kick():
    stories = goal_stories(corpus_match("matches/023-Alice-HELIOS_base.npz.xz"), better_choices=False)
    kinds = {story.cycle: story.decisive for story in stories if story.side == 0}
    assert list(kinds.values()).count("through pass") >= 4 and kinds[3388] == "set play"


@pytest.fixture(scope="module")
def match():
    return held_out_matches("seen")[0]


@pytest.fixture(scope="module")
def attacks(match):
    return dangerous_attacks(match)


def test_every_goal_is_a_dangerous_attack_and_some_more_are(match, attacks):
    assert attacks.goal.groupby(attacks.side).sum().tolist() == list(match.score) and not attacks.goal.all()
    assert attacks.kind.isin(OPENINGS).all() and attacks.finish.is_unique


def test_the_best_place_is_within_reach_and_lowers_the_chance(match, attacks):
    stopped = attacks[attacks.beaten >= 0]
    assert len(stopped) > len(attacks) / 2 and (stopped.beaten // 11 != stopped.side).all()
    for row in stopped.itertuples():
        players, best = match.players[[row.frame] * 2], (row.best_place_x, row.best_place_y)
        players[1, row.beaten, :2] = best
        chances = rate_positions(match.ball[[row.frame] * 2], players, match.active[[row.frame] * 2])[:, row.side]
        assert chances == pytest.approx([row.chance, row.best_chance], abs=1e-4) and chances[1] < chances[0]
        assert np.hypot(*(best - match.players[row.frame - WARNING_CYCLES, row.beaten, :2])) < 1.05 * WARNING_CYCLES


def test_attacks_are_the_same_from_either_end(match, attacks):
    turned = dangerous_attacks(turned_match(match))
    pd.testing.assert_series_equal(turned.kind, attacks.kind)
    assert (turned.beaten % 11 == attacks.beaten % 11).all()
    np.testing.assert_allclose(turned.best_place_y, -attacks.best_place_y, atol=1e-6)
