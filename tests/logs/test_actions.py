"""Actions and losses: against the referee in real logs, and each rule on a play made by hand."""

from collections import Counter
from itertools import groupby

import numpy as np
import pandas as pd
import pytest
from builders import excerpt, played, turned_match
from hypothesis import given
from hypothesis import strategies as st
from log_clips import NAMES, clip

import soccerlab as sl
from soccerlab.data import GROUPS, held_out_matches
from soccerlab.logs import find_matches, flags
from soccerlab.logs.actions import RESTARTS
from soccerlab.world import modes, player_name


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


def assert_nothing_reaches_across_a_break(match):
    actions = match.actions[match.actions.type != "shoot_out"]
    played_out = actions[(actions.touches > 0) & (actions.end_frame > actions.frame)]
    scored = played_out.result.isin(["goal", "own_goal"])  # A goal ends in the frame of the call.
    assert (played_out.end_frame - scored <= match.coming_play_ends[played_out.frame]).all()
    assert (match.passes.end_frame <= match.play_ends[match.passes.frame]).all()
    assert (match.possessions.end_frame <= match.play_ends[match.possessions.start_frame]).all()


def assert_shots_and_saves_fit(match):
    actions = match.actions
    for save in actions[actions.type == "save"].itertuples():
        (shot,) = actions[actions.on_target & (actions.side != save.side) & (actions.frame < save.frame)].result[-1:]
        assert save.result == ("fail" if shot == "goal" else "success") and match.goalkeeper[save.frame, save.player]
        assert ((actions.frame == save.frame) & (actions.player == save.player)).sum() == 1
    assert actions.on_target[actions.result == "goal"].all() and actions.at_goal[actions.on_target].all()

    # Told by other means than the package's: a fast ball at the goal line turns back with nobody's help.
    x, y, vx, vy = match.ball.T
    touches, bumped = match.touches, (match.state & flags.HIT_BY_BALL).any(axis=1)
    turns = (np.abs(x[:-1]) > 49.5) & (np.abs(np.abs(y[:-1]) - 7) < 3) & (x[:-1] * vx[:-1] > 0) & (x[:-1] * vx[1:] < 0)
    turns &= (np.hypot(vx, vy)[1:] > 1.2) & (np.abs(np.diff(vx)) > 0.3) & match.unbroken[1:] & ~bumped[1:]
    posts = np.setdiff1d(np.flatnonzero(turns), touches.frame)
    kicks = touches.iloc[np.searchsorted(touches.frame, posts) - 1]
    kicks = kicks[kicks.side == (x[posts] < 0)]
    assert set(kicks.frame) <= set(actions.frame[actions.at_goal])
    return len(kicks)


@pytest.mark.parametrize("group", GROUPS)
def test_the_shipped_matches_agree_with_the_referee(group):
    posts = 0
    for match in held_out_matches(group):
        assert_agrees_with_the_referee(match)
        assert_losses_are_true(match)
        assert_nothing_reaches_across_a_break(match)
        posts += assert_shots_and_saves_fit(match)
        assert match.cycle[~match.follows].tolist() == [1, 3001]  # Nothing in a real match is taken for a reset.
    assert posts


@pytest.mark.filterwarnings("ignore::soccerlab.logs.LogWarning")
@pytest.mark.parametrize("logs", ["public/[2cdkos]*", "formats/s*", "alice/01*", "train/0[27]*"])
def test_other_peoples_logs_agree_with_the_referee(shared, logs):
    for path in find_matches(shared / "logs" / logs):
        assert_agrees_with_the_referee(match := sl.read_match(path))
        assert_losses_are_true(match)
        assert_nothing_reaches_across_a_break(match)
        assert_shots_and_saves_fit(match)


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
    "a parry, and the shooter's rebound": (
        played((1, "l9", 40, 0), (5, "r1", 50, 0, TACKLE), (9, "l9", 46, 3), (12, None, 52, 3), then=["goal_l"]),
        ["l9 shot fail", "r1 save success", "l9 shot goal"],
        [],
    ),
    "a blocked shot comes back": (
        played((1, "l9", 40, 0), (3, "r2", 45, 0, TACKLE), (7, "l9", 41, 3), (12, "l7", 35, 9)),
        ["l9 shot fail", "r2 tackle fail", "l9 pass success l7"],
        [],
    ),
    "a parry to a team-mate": (
        played((1, "l9", 40, 0), (5, "r1", 50, 0), (12, "r3", 42, 9), (16, "r4", 36, 12)),
        ["l9 shot fail", "r1 save success", "r3 pass success r4"],
        ["l9 interception"],
    ),
    "the keeper stops a shot and then passes": (
        played((1, "l9", 40, 0), (5, "r1", 50, 0), (7, "r1", 49.6, 0), (14, "r3", 42, 9)),
        ["l9 shot fail", "r1 save success", "r1 pass success r3"],
        ["l9 interception"],
    ),
    "a goal in spite of two touches": (
        played((1, "l9", 40, 0), (4, "r1", 48, 0), (5, "r1", 48.8, 0), (9, None, 52, 1), then=["goal_l"]),
        ["l9 shot goal", "r1 save fail"],
        [],
    ),
    "a save, and then an own goal": (
        played((1, "l9", 40, 0), (5, "r1", 50, 0), (12, "r3", 42, 5), (18, None, 52, 1), then=["goal_l"]),
        ["l9 shot fail", "r1 save success", "r3 pass own_goal"],
        ["l9 interception"],
    ),
    **{
        f"off the post to {name}": (
            played((1, "l9", 44, 3), (5, None, 52.3, 6.9), (9, name, 46, 3), (14, "l2", 38, 3)),
            ["l9 shot fail", following],
            losses,
        )
        for name, following, losses in (
            ("l9", "l9 pass success l2", []),
            ("l7", "l7 pass success l2", []),
            ("r1", "r1 interception fail", []),
        )
    },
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
