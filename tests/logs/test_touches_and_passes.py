"""Touches, passes and possessions: from flags, and derived where a format has none."""

import re
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from builders import excerpt, turned_match
from log_clips import clip, clip_bytes, read_bytes, text_parts

from soccerlab.logs import flags
from soccerlab.logs.derive import complete
from soccerlab.world.pitch import player_index


def test_kicks_are_where_the_servers_counter_rises():
    counters = np.array([re.findall(rb"\(c (\d+)", show) for show in text_parts()[1]], dtype=int)
    kicks = clip().touches.query("kind == 'kick'")
    np.testing.assert_array_equal(np.argwhere(np.diff(counters, axis=0)), kicks[["frame", "player"]])


def test_whoever_kicks_is_at_the_ball_in_the_frame_given(sample):
    kicks = sample.touches.query("kind == 'kick'")
    assert len(kicks) > 500 and sample.can_kick[kicks.frame, kicks.player].all()


def test_a_touchs_velocity_is_the_step_that_the_ball_took(sample):
    touches = sample.touches.query("kind != 'catch'")
    steps = sample.ball[touches.frame + 1, :2] - sample.ball[touches.frame, :2]
    rolled = sample.play_on[touches.frame + 1] | sample.in_mode(["goal_l", "goal_r"])[touches.frame + 1]
    assert (sample.state[touches.frame + 1] & flags.HIT_BY_BALL).any(axis=1)[rolled].sum() > 10
    np.testing.assert_allclose(touches[["vx", "vy"]][rolled], steps[rolled], atol=1e-3)
    assert touches.vx[sample.in_mode(["foul_charge_l", "kick_in_l"])[touches.frame + 1]].isna().all()


def test_the_events_of_the_clip():
    match = clip()
    assert match.touches[match.touches.contested].frame.tolist() == [41, 41]
    assert match.passes[["cycle", "player", "receiver", "kept", "end_frame"]].values.tolist() == [
        [280, 18, 20, True, 92]
    ]
    assert match.possessions[["team", "start_frame", "end_frame", "players", "outcome"]].values.tolist() == [
        ["Cyrus2D_base", 7, 41, (8, 6), "lost"],
        ["HELIOS_base", 79, 99, (15, 18, 20), "cut"],
    ]
    assert match.last_touch_side[[7, 8, 41, 42, 60, 79, 80]].tolist() == [-1, 0, 0, -1, -1, -1, 1]


def after_the_pass(touches, mode=None, mode_from=93):
    """The clip's pass, with other touches in frame 92, where it is received, and another play mode after."""
    match = clip()
    state, modes = match.state.copy(), match.play_mode.copy()
    state[86:] &= ~flags.KICK
    state[93, [player_index(name) for name in touches]] |= flags.KICK
    modes[mode_from:] = mode or "play_on"
    return replace(match, state=state, play_mode=modes).passes[["receiver", "kept", "outcome"]].values.tolist()


@pytest.mark.parametrize(
    ("touches", "mode", "expected"),
    [
        (["r10"], None, [[20, True, "kept"]]),
        (["l2"], None, [[1, False, "lost"]]),
        (["r10", "l2"], None, [[-1, False, "contested"]]),
        (["r10"], "offside_r", [[20, False, "offside_r"]]),
        (["l2"], "foul_charge_l", [[1, False, "foul_charge_l"]]),
        (["r10", "l2"], "foul_charge_l", [[-1, False, "foul_charge_l"]]),
        (["l2"], "kick_in_r", [[1, False, "deflected"]]),
        ([], "kick_in_l", [[-1, False, "kick_in_l"]]),
        ([], "goal_r", []),
        (["r8"], None, []),  # The kicker himself.
        ([], None, []),  # The log ends first.
    ],
)
def test_how_a_pass_ends(touches, mode, expected):
    assert after_the_pass(touches, mode) == expected


def test_possessions_do_not_overlap_and_hold_one_sides_touches(sample):
    spells, touches = sample.possessions, sample.touches
    assert (spells.start_frame.values[1:] >= spells.end_frame.values[:-1]).all()
    for spell in spells.itertuples():
        inside = touches[touches.frame.between(spell.start_frame, spell.end_frame, inclusive="left")]
        assert set(inside.side) <= {spell.side}


def test_a_turned_match_has_the_same_events_for_the_other_side(sample):
    turned = turned_match(sample)
    assert turned.passes[["frame", "kept"]].equals(sample.passes[["frame", "kept"]])
    np.testing.assert_array_equal(turned.passes.side, 1 - sample.passes.side)
    np.testing.assert_array_equal(turned.possessions.start_frame, sample.possessions.start_frame)


def test_a_single_frame_has_empty_tables():
    match = excerpt(clip(), 20, 21)
    for name in ("touches", "actions", "losses", "passes", "possessions"):
        assert getattr(match, name).empty and getattr(match, name).columns.equals(getattr(clip(), name).columns)


def unflagged(match):
    return replace(match, state=match.active.astype(np.int32), tackle_count=np.zeros_like(match.tackle_count))


@pytest.mark.parametrize(("decimals", "least"), [(4, 0.96), (2, 0.85)])
def test_touches_without_flags_against_the_flagged_ones(sample, decimals, least):
    rounded = replace(sample, ball=sample.ball.round(decimals), players=sample.players.round(decimals))
    match = complete(unflagged(rounded), {"touches", "goalkeepers"})
    right = len(pd.merge(match.touches, sample.touches, on=["frame", "player"]))
    assert right / len(sample.touches) > least and right / len(match.touches) > least
    np.testing.assert_array_equal(match.goalkeeper, sample.goalkeeper)


def test_tackles_without_their_counter(sample):
    match = complete(replace(sample, tackle_count=np.zeros_like(sample.tackle_count)), set())
    found, logged = (set(map(tuple, m.touches.query("kind == 'tackle'").values[:, :2])) for m in (match, sample))
    assert len(found & logged) > 0.9 * len(found | logged)


def test_a_keeper_who_is_not_number_one_is_found():
    match = clip()
    order = np.r_[4, 1:4, 0, 5:22]
    found = complete(unflagged(replace(match, players=match.players[:, order])), {"goalkeepers"})
    assert np.flatnonzero(found.goalkeeper[-1]).tolist() == [4, 11]


@pytest.mark.parametrize("kind", ["v2", "v3"])
def test_derived_velocities_are_near_the_logged_ones(kind):
    ball, players = (np.abs(getattr(clip(kind), name) - getattr(clip(), name))[1:] for name in ("ball", "players"))
    collided = (clip().state[1:] & flags.HIT_BY_BALL).any(axis=1)
    assert ball[~collided, 2:].max() < (0.06 if kind == "v2" else 3e-4) and ball[collided, 2:].max() < 0.1
    assert np.percentile(players[..., 2:4], 95) < 0.06


def test_text_converted_from_a_format_without_velocities():
    match = clip()
    still = replace(match, ball=match.ball * [1, 1, 0, 0], players=match.players * [1, 1, 0, 0, 1])
    assert complete(still, set()).derived == ("velocities",)
    assert complete(match, set()).derived == ()


@pytest.mark.parametrize("kind", ["v2", "v3", "xml", "csv"])
def test_what_is_derived_for_a_frame_uses_nothing_after_it(kind):
    whole, data = clip(kind), clip_bytes(kind)
    for share in np.linspace(0.07, 0.97, 4 if kind == "xml" else 15):
        start = read_bytes(data[: int(share * len(data))])
        for name in ("ball", "players", "state", "tackle_count", "attacking_side"):
            np.testing.assert_array_equal(getattr(start, name), getattr(whole, name)[: len(start)], err_msg=name)
