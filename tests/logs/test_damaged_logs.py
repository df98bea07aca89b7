"""Cut, damaged and endless files: a match with a note, or our own error."""

import gzip
import lzma
import os
import re
import threading
import tracemalloc
import zlib

import numpy as np
import pytest
from log_clips import NAMES, changed, clip, clip_bytes, differences, read_bytes, text_parts

from soccerlab.logs import LogError, LogWarning, limits, read_match, write_match
from soccerlab.logs.recording import Recording

FUZZ_ROUNDS = int(os.environ.get("FUZZ_ROUNDS", "20"))
FRAME_STARTS = {"v6": rb"\(show", "v4": rb"\(show", "json": rb'\{"show', "xml": rb"<ShowInfo", "csv": rb"(?m)^\d"}


def assert_starts_as(match, whole):
    for name in ("cycle", "play_mode", "ball", "players", "stamina", "state"):
        np.testing.assert_array_equal(getattr(match, name), getattr(whole, name)[: len(match)], err_msg=name)


@pytest.mark.parametrize("padding", [0, 3 * 2**20])
@pytest.mark.parametrize("kind", NAMES)
def test_a_cut_log_keeps_its_whole_frames(kind, padding):
    data = clip_bytes(kind)
    match = read_bytes(data[:-250] + bytes(padding))
    # A v1 frame is mostly padding itself.
    assert len(match) == (100 if kind == "v1" and padding else 99)
    assert match.notes
    assert_starts_as(match, clip(kind))


def test_the_warning_names_the_file_and_the_place(tmp_path):
    path = tmp_path / "cut.rcg"
    path.write_bytes(clip_bytes("v6")[:-250])
    last_line = clip_bytes("v6").count(b"\n")
    with pytest.warns(LogWarning, match=rf"cut\.rcg: dropped 1 incomplete.*line {last_line}\)"):
        read_match(path)


@pytest.mark.parametrize("share", [0.2, 0.9, 0.99999])
@pytest.mark.parametrize("kind", ["gzip", "xz"])
def test_a_cut_compressed_stream_keeps_every_whole_frame(kind, share):
    whole = gzip.compress(clip_bytes("v6")) if kind == "gzip" else lzma.compress(clip_bytes("v6"), preset=0)
    data = whole[: int(share * len(whole))]
    text = (zlib.decompressobj(31) if kind == "gzip" else lzma.LZMADecompressor()).decompress(data)
    match = read_bytes(data)
    assert len(match) == len(re.findall(rb"\(show.*\)\)\)(?:\n|$)", text))
    assert any("breaks off" in note for note in match.notes)
    assert_starts_as(match, clip())


def test_a_wrong_checksum_is_refused():
    data = bytearray(gzip.compress(clip_bytes("v6"), 0))
    data[data.rindex(b"((b) ") + 6] ^= 1
    with pytest.raises(LogError, match="compressed data is damaged"):
        read_bytes(bytes(data))


@pytest.mark.parametrize(
    ("kind", "old", "new"),
    [
        ("v6", b"(playmode 268 foul_charge_l)", b"(playmode 268 foul_ch"),
        ("v6", b"(playmode 268 foul_charge_l)", b"(playm#de 268 foul_charge_l)"),
        ("json", b'"mode":"foul_charge_l"', b'"mode":foul_charge_l"'),
        ("json", b'"mode":"foul_charge_l"', b'"m#de":"foul_charge_l"'),
        ("xml", b"foul_charge_l<", b"foul charge_l<"),
    ],
)
def test_after_a_damaged_play_mode_the_mode_is_unknown(kind, old, new):
    match = changed(kind, old, new)
    assert match.play_mode.tolist() == [mode.replace("foul_charge_l", "unknown") for mode in clip().play_mode]
    assert any("play mode record(s) are damaged" in note for note in match.notes)


def test_unknown_records_and_messages_of_two_lines_cost_no_frame(monkeypatch):
    monkeypatch.setattr(limits, "SPARE_FAULTS", 10)
    match = changed("v6", b"(show ", b'(weather rain)\n(msg 1 2 "(referee goal_l)\n")\n(show ', -1)
    assert not differences(match, clip()) and "skipped 300" in match.notes[0]


def test_a_damaged_team_line_is_named():
    match = read_bytes(clip_bytes("v6") + b"(team 295 Cyrus2D_base HELIOS_base 1\n")
    assert "the names and the score may be out of date" in match.notes[0]


@pytest.mark.parametrize(
    ("kind", "old", "new", "words"),
    [
        ("v6", b"(ball_decay 0.94)", b"(ball_decay 0.9x)", "line 2: the parameter ball_decay is '0.9x'"),
        ("v6", b"(ball_decay 0.94)", b"(ball_decay 0.94", "line 2: the parameters are damaged"),
        ("v6", b"(ball_decay 0.94)", b"(ball_decay 1.94)", "ball_decay cannot be 1.94"),
        ("v6", b"(id 3)", b"(id 2)", "line 7: the parameters are given again"),
        ("json", b'"ball_decay":0.94', b'"ball_decay":0.9x', "line 3: the parameters are damaged"),
        ("xml", b'"ball_decay">0.94', b'"ball_decay">0.9x', "the parameter ball_decay"),
    ],
)
def test_damaged_parameters_are_refused(kind, old, new, words):
    with pytest.raises(LogError, match=words):
        changed(kind, old, new)


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        (b"(ball_decay ", b"(ball_dec_y ", "lack some values"),
        (b"(server_param", b"(server_p_ram", "server's parameters are missing"),
        (b"(player_type (id 16)", b"(player_t_pe (id 16)", "player type.s. are missing"),
    ],
)
def test_missing_parameters_are_named(old, new, words):
    assert re.search(words, " ".join(changed("v6", old, new).notes))


@pytest.mark.parametrize("kind", ["v6", "json"])
def test_two_logs_in_one_file_are_refused(kind):
    with pytest.raises(LogError, match="a second log starts here"):
        read_bytes(clip_bytes(kind) * 2)


def test_a_binary_log_that_loses_a_byte_ends_there():
    data = clip_bytes("v3")
    match = read_bytes(data[:60_000] + data[60_001:])
    assert 30 < len(match) < 50 and match.notes
    assert_starts_as(match, clip("v3"))


def opening(kind):
    """The first few frames of a clip, as bytes."""
    data = clip_bytes(kind)
    if kind not in FRAME_STARTS:
        return data[:14_000]
    end = [found.start() for found in re.finditer(FRAME_STARTS[kind], data)][9]
    return data[:end] + b"</RCG>\n" * (kind == "xml")


def mutated(data, rng):
    data = bytearray(data)
    for _ in range(rng.integers(1, 5)):
        at, other, size = rng.integers(len(data) + 1), rng.integers(len(data) + 1), 2 ** rng.integers(9)
        data[at : at + size * rng.integers(2)] = [
            b"",
            rng.bytes(size),
            data[other : other + size],
            bytes([rng.choice(list(b'()[]{}<>",\n\0 -9e.'))]) * size,
            b"1e400",
        ][rng.integers(5)]
    return bytes(data[: rng.integers(len(data) + 1)] if rng.random() < 0.2 else data)


@pytest.mark.parametrize("kind", [*NAMES, "our.csv", "our.parquet"])
def test_any_mutation_gives_a_match_or_our_error(kind, tmp_path):
    if kind in NAMES:
        data = opening(kind)
    else:
        write_match(read_bytes(opening("v6")), tmp_path / kind)
        data = (tmp_path / kind).read_bytes()
    rng = np.random.default_rng(0)
    for _ in range(FUZZ_ROUNDS):
        try:
            match = read_bytes(mutated(data, rng))
        except LogError as error:
            assert "match.rcg: " in str(error)
            continue
        assert np.isfinite(match.players).all() and np.isfinite(match.ball).all()
        assert match.can_kick.shape == (len(match), 22)
        assert len(match.passes) + len(match.possessions) <= 2 * len(match.touches)


@pytest.mark.parametrize("kind", FRAME_STARTS)
def test_no_visible_damage_is_misread(kind):
    """A changed digit looks like any other number. A stray sign, or a lost delimiter, must not pass."""
    data = opening(kind)
    whole = read_bytes(data)
    first_frame = re.search(FRAME_STARTS[kind], data).start()
    rng = np.random.default_rng(1)
    for _ in range(2 * FUZZ_ROUNDS):
        at = int(rng.integers(first_frame, len(data)))
        stray = bytes([rng.choice(list(b"#\0\xff()<{"))])
        damage = b"" if data[at] in b' ,()<>{}":' and rng.random() < 0.5 else stray
        try:
            match = read_bytes(data[:at] + damage + data[at + 1 :])
        except LogError:
            continue
        assert match.notes or not differences(match, whole), data[at - 30 : at + 30]
        frames = np.searchsorted(whole.cycle, match.cycle)
        for name in ("ball", "players", "neck", "stamina", "types", "active"):
            assert np.array_equal(getattr(match, name), getattr(whole, name)[frames]), data[at - 30 : at + 30]
        assert ((match.play_mode == whole.play_mode[frames]) | (match.play_mode == "unknown")).all() or match.notes


def bomb(start, filler):
    """A small gzip file that inflates to 1 GB."""
    return gzip.compress(start) + gzip.compress(filler * (2**20 // len(filler)), 1) * 1000


@pytest.mark.parametrize(
    ("kind", "filler"),
    [
        ("v6", b"\0"),
        ("v6", b"7"),
        ("v6", b"\n"),
        ("v6", b"x\n"),
        ("v6", b'(msg 1 1 "")\n'),
        ("v6", b"(show 1)\n"),
        ("v2", None),
        ("v3", b"\0\5\3"),
        ("json", b"["),
        ("json", b'{"msg":'),
        ("xml", b"<a>"),
        ("xml", b" "),
        ("csv", b","),
        ("csv", b"\n"),
    ],
)
def test_endless_inflation_is_refused_in_little_memory(kind, filler, monkeypatch):
    # Tracing is slow, so the limits are lowered. benchmarks/reading.py times the real ones.
    for name, value in {"MAX_FRAMES": 1000, "SPARE_BYTES": 2**22, "SPARE_RECORDS": 1000, "SPARE_FAULTS": 100}.items():
        monkeypatch.setattr(limits, name, value)
    start = clip_bytes(kind).removesuffix(b"</RCG>\n")
    data = bomb(start, filler or start[-318:])
    clip(kind)  # Compiling takes memory too.
    tracemalloc.start()
    try:
        with pytest.raises(LogError, match=r"limit|more than|deeper"):
            read_bytes(data)
        assert tracemalloc.get_traced_memory()[1] < len(data) + 40 * 2**20
    finally:
        tracemalloc.stop()


def test_endless_frames_are_refused_before_most_are_parsed(monkeypatch):
    parsed = []
    monkeypatch.setattr(Recording, "announce", lambda recording, places: parsed.extend(places))
    with pytest.raises(LogError, match="more than 500,000 frames"):
        read_bytes(bomb(clip_bytes("v1"), clip_bytes("v1")[:2052]) * 2)
    assert 0 < len(parsed) < 10_000


@pytest.mark.parametrize("kind", NAMES)
def test_the_limit_on_frames(kind, monkeypatch):
    monkeypatch.setattr(limits, "MAX_FRAMES", 99)
    with pytest.raises(LogError, match="more than 99 frames"):
        read_bytes(clip_bytes(kind))


def test_a_long_run_that_compresses_unusually_well_is_read():
    start, shows = text_parts()
    frames = (b"(show %d " % cycle + shows[0].split(b" ", 2)[2] for cycle in range(5000))
    match = read_bytes(gzip.compress(start + b"".join(frames), 1))
    assert match.cycle.tolist() == list(range(5000))


@pytest.mark.skipif(not hasattr(os, "mkfifo"), reason="needs named pipes")
def test_a_pipe(tmp_path):
    os.mkfifo(tmp_path / "pipe")
    writer = threading.Thread(target=(tmp_path / "pipe").write_bytes, args=[gzip.compress(clip_bytes("v6"), 1)])
    writer.start()
    match = read_match(tmp_path / "pipe")
    writer.join()
    assert not differences(match, clip())
