"""Logs that real servers write, though seldom."""

import re
import struct

import numpy as np
import pytest
from log_clips import changed, clip, clip_bytes, differences, read_bytes, text_parts

from soccerlab.logs import flags, limits
from soccerlab.world import player_index

COMMAND = b"Player_A_1: (dash 100)"
MESSAGES = {
    "v6": (b"(show ", b'(msg 1 2 "%s")\n' % COMMAND),
    "json": (b'{"show"', b'{"msg":{"time":1,"board":2,"message":"%s"}},\n' % COMMAND),
    "xml": (b"<ShowInfo", b'<MsgInfo board="2">%s</MsgInfo>\n' % COMMAND),
}


@pytest.mark.parametrize("kind", MESSAGES)
def test_a_log_with_every_players_commands(kind, monkeypatch):
    monkeypatch.setattr(limits, "SPARE_RECORDS", 1000)
    frame, message = MESSAGES[kind]
    match = changed(kind, frame, 70 * message + frame, -1)
    assert not differences(match, clip(kind)) and not match.notes


def with_x_of_r11(values):
    start, shows = text_parts()
    shows = (re.sub(rb"(\(\(r 11\) \S+ \S+) \S+", rb"\1 %g" % x, show) for x, show in zip(values, shows, strict=False))
    return read_bytes(start + b"".join(shows))


def test_a_player_may_run_far_from_the_pitch():
    match = with_x_of_r11(range(195, 205))
    assert match.players[:, 21, 0].tolist() == list(range(195, 205)) and not match.notes


@pytest.mark.parametrize("values", [[2.1, 2134, 2.2], [2134, 2.1, 2.2], [2.1, 2.2, 2134]])
def test_but_a_lost_decimal_point_is_still_damage(values):
    match = with_x_of_r11(values)
    assert match.players[:, 21, 0].tolist() == [2.1, 2.2] and "dropped 1" in match.notes[0]


def test_server_12_writes_no_space_between_type_and_state():
    data = re.sub(rb"\(\(l 1\) \d+ \w+", b"((l 1) 10 0", clip_bytes("v4"))  # One player is absent.
    match = read_bytes(re.sub(rb"(\(\([lr] \d+\) \d+) ", rb"\1", data))
    assert not differences(match, read_bytes(data)) and not match.notes
    assert (match.types[:, 0] == 10).all() and not match.active[:, 0].any() and len(match) == 100


def binary_log(half_time, cycles, kick_off_at=None):
    data = clip_bytes("v3")
    server, first = data.index(b"\0\10"), data.index(b"\0\1\0\x33\x80\0")  # The ball is at x = 51.5.
    start, frame = bytearray(data[:first]), data[first : first + 1430]
    struct.pack_into(">h", start, server + 2 + 254, half_time)
    modes = (b"\0\5\5" if cycle == kick_off_at else b"\0\5\3" for cycle in cycles)
    frames = (frame[:2] + bytes(16) + frame[18:1426] + struct.pack(">H", cycle) + b"\0\0" for cycle in cycles)
    return read_bytes(bytes(start) + b"".join(mode + frame for mode, frame in zip(modes, frames, strict=True)))


@pytest.mark.parametrize(
    ("logged", "cycles", "kick_off_at", "seconds"),
    [
        (3000, [2998, 2999, 3001], 3001, 300),
        (3000, [1, 2], None, 300),
        (1500, [1498, 1499, 1501], 1501, 150),
        (300, [299, 300, 301], 301, 300),
        (3000, [2999, 3000, 3001], None, 3000),
    ],
)
def test_old_binary_logs_give_the_length_of_a_half_in_cycles(logged, cycles, kick_off_at, seconds):
    assert binary_log(logged, cycles, kick_off_at).physics.server.half_time == seconds


def test_a_scene_has_the_logs_mode_and_rules():
    assert [clip().scene(frame, kicker=0).mode for frame in (0, 20, 50)] == [
        "corner_kick_l",
        "play_on",
        "foul_charge_l",
    ]
    assert not changed("v6", b"(use_offside 1)", b"(use_offside 0)").scene(92).physics.server.use_offside
    with pytest.raises(ValueError, match="a cycle is a whole number, not the str"):
        clip().scene(cycle="280")
    assert clip().scene(92).stamina[player_index("r10")] == clip().stamina[92, 20]


def test_a_player_is_grounded_for_as_long_as_he_does_not_turn(sample):
    down = sample.state & (flags.TACKLE | flags.TACKLE_FAILED | flags.FOULED) != 0
    frames = np.flatnonzero(down.any(axis=1)[:-1] & sample.play_on[1:] & sample.play_on[:-1])
    grounded = np.array([sample.scene(frame, kicker=0).grounded for frame in frames])
    turns = sample.players[frames + 1, :, 4] != sample.players[frames, :, 4]
    assert grounded.max() == 9 and not turns[grounded > 0].any()
    assert turns[down[frames] & (grounded == 0)].mean() > 0.2
