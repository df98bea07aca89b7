"""Eleven ways in which readers of RoboCup logs go wrong."""

import re
from dataclasses import replace

import numpy as np
import pytest
from log_clips import changed, clip, clip_bytes, differences, read_bytes, text_parts

from soccerlab.logs import LogError, flags


def test_the_header_does_not_settle_the_format():
    assert [clip_bytes(kind)[:4] for kind in ("v2", "v3", "v6")] == [b"ULG\2", b"ULG\3", b"ULG6"]
    assert {len(clip(kind)) for kind in ("v2", "v3", "v6")} == {100}
    with pytest.raises(LogError, match="old JSON"):
        read_bytes(b'ULG6\n[\n{"type":"header","version":"17.0.1"},\n')


def test_cycles_repeat_and_skip(sample):
    assert (clip().cycle == 268).sum() == 31 and clip().frame_at(268) == 42 and clip().frame_at(269) == 73
    second_half = sample.frame_at(3001)
    assert sample.cycle[second_half - 1] == 2999 and not sample.follows[second_half]
    with pytest.raises(ValueError, match="cycle 3000 is not in the log"):
        sample.scene(cycle=3000)


def test_nothing_is_read_across_a_gap():
    whole = clip()
    match = read_bytes(re.sub(rb"\(show 239 .*\n", b"", clip_bytes("v6")))
    assert set(whole.touches.cycle) - set(match.touches.cycle) == {239}
    assert len(match.touches) == len(whole.touches) - 1
    assert match.possessions.outcome[0] == "cut"


def test_logged_speeds_are_decayed():
    match = clip()
    kick = match.passes.iloc[0]
    moved = match.ball[kick.frame + 1, :2] - match.ball[kick.frame, :2]
    np.testing.assert_allclose([kick.vx, kick.vy], moved, atol=3e-4)
    np.testing.assert_allclose(match.ball[kick.frame + 1, 2:], 0.94 * moved, atol=3e-4)


@pytest.mark.parametrize("kind", ["v6", "v2", "csv"])
def test_the_referees_placing_is_no_pass(kind):
    match = clip(kind)
    jumps = np.flatnonzero(np.hypot(*np.diff(match.ball[:, :2], axis=0).T) > 10)
    assert len(jumps) == 1 and not match.ball[jumps + 1, 2:].any()
    assert not np.isin(match.touches.frame[match.touches.kind == "kick"], jumps).any()
    assert match.passes.frame.tolist() == [84]


def test_the_goalkeeper_is_whoever_has_the_bit():
    data = re.sub(rb"(\(\([lr] 1\) \d+) 0x9 ", rb"\1 0x1 ", clip_bytes("v6"))
    match = read_bytes(re.sub(rb"(\(\(l 4\) \d+) 0x1 ", rb"\1 0x9 ", data))
    assert np.flatnonzero(match.goalkeeper.any(axis=0)).tolist() == [3]
    assert match.scene(84).goalkeepers == (3,)


def test_a_substitute_brings_his_own_reach():
    match = clip()
    margins = match.physics.type_table["kickable_margin"]
    start, shows = text_parts()
    x, y = match.players[0, 1, :2]
    show = re.sub(rb"\(\(b\) \S+ \S+", b"((b) %.4f %.4f" % (x + 1.085, y), shows[0])
    kinds = [margins.argmin(), margins.argmax()]
    changing = read_bytes(start + b"".join(re.sub(rb"\(\(l 2\) \d+", b"((l 2) %d" % kind, show) for kind in kinds))
    assert changing.types[:, 1].tolist() == kinds
    assert changing.can_kick[:, 1].tolist() == [False, True]


def test_parts_of_a_player_come_and_go():
    bare = re.sub(rb" \((?:fp|f) [^)]*\)", b"", clip_bytes("v6"))
    pointing = re.sub(rb"( 0x\w+(?: [-\d.e]+){6})( \(v )", rb"\1 -3.5 20\2", clip_bytes("v6"))
    assert len(bare) < len(clip_bytes("v6")) < len(pointing)
    for match in (read_bytes(bare), read_bytes(pointing), clip("v4"), clip("v5")):
        assert differences(match, clip()) <= {"physics"}


def test_long_and_failed_flags_do_not_inflate_the_counts():
    match = clip()
    assert ((match.state & flags.TACKLE) != 0).sum() > 10
    assert (match.touches.kind == "tackle").sum() == 2
    failed = replace(match, state=np.where(match.state & flags.KICK, match.state | flags.KICK_FAILED, match.state))
    assert set(failed.touches.kind) == {"tackle"}


def test_cuts_strange_bytes_and_unknown_records():
    extra = b'(msg 226 1 "caf\xe9 ") (show "quoted")\n(weather 226 rain)\n(show 227 '
    match = read_bytes(clip_bytes("v6").replace(b"(show 227 ", extra)[:-100])
    assert len(match) == 99 and set(match.play_mode) == set(clip().play_mode)
    assert [note.split(" (")[0] for note in match.notes] == [
        "skipped 1 damaged or unknown record(s)",
        "dropped 1 incomplete or damaged frame(s)",
    ]


def test_the_logs_own_parameters_are_used():
    match = changed("v6", b"(ball_decay 0.94)", b'(note "a (b) c")(ball_decay 0.47)')
    free = ~(match.state[match.touches.frame + 1] & flags.HIT_BY_BALL).any(axis=1)
    np.testing.assert_allclose(match.touches.vx[free], 2 * clip().touches.vx[free])
    assert clip("shoot-out").physics.server.half_time == 10


def test_a_shoot_out_gives_no_training_data():
    match = clip("shoot-out")
    assert match.shoot_out[match.touches.frame].sum() >= 5
    assert not match.shoot_out[match.possessions.start_frame].any()
    assert not match.shoot_out[match.passes.frame].any()
    assert not (match.play_on & match.shoot_out).any()
