"""Actions and losses: against the referee in real logs, and each rule on a play made by hand."""

from collections import Counter
from dataclasses import replace
from itertools import groupby

import numpy as np
import pandas as pd
import pytest
from builders import excerpt, turned_match
from hypothesis import given
from hypothesis import strategies as st
from log_clips import NAMES, clip

import soccerlab as sl
from soccerlab.data import GROUPS, held_out_matches
from soccerlab.logs import find_matches, flags
from soccerlab.logs.actions import RESTARTS
from soccerlab.world import modes, player_index, player_name


def assert_agrees_with_the_referee(match):
    actions = match.actions
    assert actions.frame.is_monotonic_increasing and (actions.end_frame >= actions.frame).all()
    assert (actions.player // 11 == actions.side)[actions.player >= 0].all()
    assert (actions.receiver // 11 == actions.side)[actions.receiver >= 0].all()
    spells = [mode for mode, _ in groupby(match.play_mode.tolist())]
    calls = Counter(spells[1:])
    for side, letter in enumerate("lr"):
        own, other = actions[actions.side == side], actions[actions.side != side]
        goals = (own.result == "goal").sum() + (other.result == "own_goal").sum()
        assert goals == match.scores[-1, side] - match.scores[0, side] == calls[f"goal_{letter}"]
        assert (own.result == "offside").sum() == calls[f"offside_{letter}"]
        assert (own.type == "foul").sum() == calls[f"foul_charge_{letter}"] + calls[f"foul_push_{letter}"]
        for restart in RESTARTS:
            assert (own.type == restart).sum() == spells.count(f"{restart}_{letter}"), restart
        penalties = own.result[own.type == "shoot_out"]
        assert (penalties == "success").sum() == spells.count(f"penalty_score_{letter}")
        assert (penalties == "fail").sum() == spells.count(f"penalty_miss_{letter}")
    booked = np.flatnonzero((match.state & ~match.state[0] & 0x40000).any(axis=0))
    assert sorted(actions.player[actions.result == "yellow_card"]) == booked.tolist()


def assert_losses_are_true(match):
    losses, touches = match.losses, match.touches
    for loss in losses.itertuples():
        if loss.winner >= 0:
            at_the_ball = touches[touches.frame == loss.frame]
            assert (at_the_ball.side != loss.side).all() and (at_the_ball.kind != "tackle").any()
        else:
            restarts = [mode for mode in match.play_mode[loss.frame + 1 :] if mode in modes.SET_PIECES][:1]
            assert all(mode[-1] != "lr"[loss.side] for mode in restarts)
    assert match.actions.index[match.actions.lost].tolist() == losses.action[losses.action >= 0].tolist()


@pytest.mark.parametrize("group", GROUPS)
def test_the_shipped_matches_agree_with_the_referee(group):
    for match in held_out_matches(group):
        assert_agrees_with_the_referee(match)
        assert_losses_are_true(match)


@pytest.mark.filterwarnings("ignore::soccerlab.logs.LogWarning")
@pytest.mark.parametrize("logs", ["public/[2cdkos]*", "formats/s*", "alice/01*"])
def test_other_peoples_logs_agree_with_the_referee(shared, logs):
    for path in find_matches(shared / "logs" / logs):
        assert_agrees_with_the_referee(match := sl.read_match(path))
        assert_losses_are_true(match)


@given(start=st.integers(0, 7000), length=st.integers(1, 600))
def test_any_part_of_a_match_agrees_with_the_referee(sample, start, length):
    assert_agrees_with_the_referee(excerpt(sample, start, start + length))


@pytest.mark.parametrize("kind", [*NAMES, "shoot-out"])
def test_every_format_agrees_with_the_referee(kind):
    assert_agrees_with_the_referee(clip(kind))


@pytest.mark.parametrize("kind", NAMES)
def test_a_format_without_cards_leaves_a_fouls_result_open(kind):
    no_cards = kind in ("v1", "v2", "v3", "csv")
    assert ("cards" in clip(kind).missing) == no_cards
    assert clip(kind).actions.query("type == 'foul'").result.isna().tolist() == [no_cards]


def test_every_clean_pass_that_was_kept_is_a_completed_action(sample):
    kept = sample.passes.query("kept").merge(sample.actions, on="frame", how="left", suffixes=("", "_action"))
    kept = kept[kept.type.isin(["pass", "cross"])]
    assert len(kept) > 100 and (kept.result == "success").all() and (kept.receiver == kept.receiver_action).all()


def test_a_turned_match_has_the_same_actions_for_the_other_side(sample):
    columns = ["frame", "side", "type", "result", "end_frame", "lost"]
    turned = turned_match(sample).actions.assign(side=lambda table: 1 - table.side)
    tables = (
        each[columns].sort_values(["frame", "side", "type"], ignore_index=True) for each in (turned, sample.actions)
    )
    pd.testing.assert_frame_equal(*tables)


def played(*touches, then=(), card=None):
    """A match from touches (frame, player, x, y[, flag]), between which the ball moves evenly; a player of None only
    places it. Those who touch it are at the ball then. `then` are the modes that follow, two frames each."""
    frames, last = [touch[0] for touch in touches], touches[-1][0]
    count = last + 1 + 2 * len(then) if then else last + 2
    match = excerpt(clip(), 0, count)
    places = np.column_stack([np.interp(range(count), frames, [touch[axis] for touch in touches]) for axis in (2, 3)])
    match.ball[:] = np.c_[places, 0.94 * np.diff(places, axis=0, prepend=places[:1])]
    match.players[..., :2], match.state[:], match.tackle_count[:], match.scores[:] = (0, -60), flags.IN_GAME, 0, 0
    match.state[:, [0, 11]] |= flags.GOALKEEPER
    for frame, name, x, y, *flag in touches:
        if name:
            player = player_index(name)
            match.players[max(frame - 1, 0) : frame + 1, player, :2] = x, y
            match.state[frame + 1, player] |= flag[0] if flag else flags.KICK
            match.tackle_count[frame + 1 :, player] += flag == [flags.TACKLE]
    if card:
        match.state[last + 1 :, player_index(card[0])] |= card[1]
    match.scores[last + 1 :] = [f"goal_{side}" in then for side in "lr"]
    play_mode = np.array((["play_on"] * (last + 1) + [*np.repeat(then or ["play_on"], 2)])[:count])
    return replace(match, cycle=np.arange(count), play_mode=play_mode, score=tuple(match.scores[-1]))


TACKLE, CATCH, NO_TOUCH = flags.TACKLE, flags.CATCH, 0
KICK = (1, "l7", 0, 0)
FOUL = ("foul_charge_r", "free_kick_l")
PLAYS = {  # the play, its first actions, and its losses
    "a pass": (played(KICK, (6, "l9", 10, 0)), ["l7 pass success l9"], []),
    "a deflected pass": (
        played(KICK, (4, "r2", 6, 0, TACKLE), (9, "l9", 10, 5)),
        ["l7 pass success l9", "r2 tackle fail"],
        [],
    ),
    "a pass that glances off a foot": (
        played(KICK, (4, "r2", 6, 0), (12, "l9", 16, 2)),
        ["l7 pass success l9", "r2 interception fail"],
        [],
    ),
    "a pass that is sent back": (
        played(KICK, (4, "r2", 6, 0), (14, "l3", -15, 0)),
        ["l7 pass fail", "r2 interception success", "r2 pass fail"],
        ["l7 interception", "r2 interception"],
    ),
    "a kick-in won": (
        played((1, "l7", 0, 25), (4, "r2", 6, 30), (7, None, 6, 34), then=["kick_in_l"]),
        ["l7 pass fail", "r2 interception fail"],
        [],
    ),
    "a pass out of play": (played(KICK, (16, None, 0, 34), then=["kick_in_r"]), ["l7 pass fail"], ["l7 out"]),
    "a dribble and a pass": (
        played(KICK, (4, "l7", 2, 0), (8, "l7", 5, 0), (12, "l9", 5, 9)),
        ["l7 dribble success", "l7 pass success l9"],
        [],
    ),
    "a kick in two touches": (played(KICK, (2, "l7", 0.5, 0), (7, "l9", 10, 0)), ["l7 pass success l9"], []),
    "a dribbler is tackled": (
        played(KICK, (2, "l7", 0.5, 0), (2, "r2", 0.5, 0, TACKLE), (9, "r3", 0, 9)),
        ["l7 dribble fail", "r2 tackle success"],
        ["l7 tackle"],
    ),
    "a duel over two cycles": (
        played(KICK, (2, "l7", 0.5, 0), (2, "r2", 0.5, 0), (3, "l7", 0.6, 0), (3, "r2", 0.6, 0), (9, "r3", 0, 9)),
        ["l7 dribble fail", "r2 tackle success", "r3 interception success"],
        ["l7 tackle"],
    ),
    "the receiver is fouled": (
        played(KICK, (6, "l9", 10, 0, NO_TOUCH), (6, "r2", 10, 0, TACKLE), then=FOUL),
        ["l7 pass success l9", "r2 foul fail"],
        [],
    ),
    "a red card": (
        played(KICK, (6, "l9", 10, 0, NO_TOUCH), (6, "r2", 10, 0, TACKLE), then=FOUL, card=("r2", flags.RED_CARD)),
        ["l7 pass success l9", "r2 foul red_card"],
        [],
    ),
    "offside": (
        played(KICK, (6, "l9", 10, 0), then=["offside_l", "free_kick_r"]),
        ["l7 pass offside", "nobody free_kick nan"],
        ["l7 offside"],
    ),
    "a cross": (played((1, "l7", 45, 25), (10, "l9", 44, 3)), ["l7 cross success l9"], []),
    "a clearance": (
        played((1, "l2", -40, 0), (1, "r9", -40, 0, NO_TOUCH), (14, "r5", -20, 20)),
        ["l2 clearance success"],
        ["l2 interception"],
    ),
    "a save": (
        played((1, "l9", 40, 0), (5, "r1", 50, 2, CATCH), then=["free_kick_r"]),
        ["l9 shot fail", "r1 save success"],
        ["l9 keeper"],
    ),
    "a ball picked up": (
        played((1, "l9", 40, 20), (9, "r1", 45, 19, CATCH), then=["free_kick_r"]),
        ["l9 pass fail", "r1 keeper_pick_up success"],
        ["l9 keeper"],
    ),
    "a back pass": (
        played((1, "l2", -35, 0), (6, "l1", -45, 0, CATCH), then=["back_pass_l"]),
        ["l2 pass fail", "l1 fault fail"],
        ["l1 fault"],
    ),
    "a goal": (played((1, "l9", 40, 0), (6, None, 52, 3), then=["goal_l", "kick_off_r"]), ["l9 shot goal"], []),
    "a deflected goal": (
        played((1, "l9", 40, 0), (3, "r2", 45, 0, TACKLE), (8, None, 52, 5), then=["goal_l"]),
        ["l9 shot goal", "r2 tackle fail"],
        [],
    ),
    "a cross turned in": (
        played((1, "l7", 48, 20), (9, "r2", 48, 2, TACKLE), (12, None, 52, 2), then=["goal_l"]),
        ["l7 cross fail", "r2 tackle own_goal"],
        [],
    ),
    "an own goal": (played((1, "r2", 40, 0), (8, None, 52, 0), then=["goal_l"]), ["r2 pass own_goal"], []),
    "a goal whose kick is not logged": (played((1, None, 50, 0), then=["goal_l"]), ["nobody shot goal"], []),
}


@pytest.mark.parametrize("name", PLAYS)
def test_the_rule_for_each_type(name):
    match, actions, losses = PLAYS[name]
    found = [
        f"{player_name(row.player)} {row.type} {row.result} {player_name(row.receiver)}".removesuffix(" nobody")
        for row in match.actions.itertuples()
    ]
    assert found[: len(actions)] == actions
    assert [f"{player_name(row.player)} {row.how}" for row in match.losses.itertuples()] == losses
    assert_agrees_with_the_referee(match)
