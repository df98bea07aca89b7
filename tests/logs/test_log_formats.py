"""Every format gives the same match, and every other file is told what it is."""

import bz2
import gzip
import io
import json
import lzma
import re
import struct
import tarfile
import zipfile

import numpy as np
import pytest
from log_clips import CLIPS, NAMES, changed, clip, clip_bytes, differences, read_bytes, text_parts

from soccerlab.logs import LogError, LogWarning, format_of, read_match

# In metres and degrees.
PRECISION = {"v1": (1 / 32, 0.5), "v2": (1 / 32, 0.5), "v3": (2e-5, 1e-3)}


def assert_same_play(match, text, kind):
    metres, degrees = PRECISION.get(kind, (0, 0))
    assert (match.teams, match.score, match.notes) == (text.teams, text.score, ())
    for name in ("cycle", "play_mode", "scores", "active", "goalkeeper"):
        np.testing.assert_array_equal(getattr(match, name), getattr(text, name), err_msg=name)
    np.testing.assert_allclose(match.ball[:, :2], text.ball[:, :2], rtol=0, atol=metres + 1e-9)
    np.testing.assert_allclose(match.players[..., :2], text.players[..., :2], rtol=0, atol=metres + 1e-9)
    np.testing.assert_allclose(match.players[..., 4], text.players[..., 4], rtol=0, atol=degrees + 1e-9)
    if "velocities" not in match.derived:
        np.testing.assert_allclose(match.players[..., 2:4], text.players[..., 2:4], rtol=0, atol=metres)
        np.testing.assert_allclose(match.neck, text.neck, rtol=0, atol=degrees)
        np.testing.assert_allclose(match.view_width, text.view_width, rtol=0, atol=degrees)
        np.testing.assert_allclose(match.stamina, text.stamina, rtol=0, atol=0.01)
        np.testing.assert_array_equal(match.types, text.types)
    if not {"velocities", "ball vy"} & set(match.derived):
        np.testing.assert_array_equal(match.ball, text.ball)
    columns = ["frame", "player", "kind"]
    assert match.touches[columns].equals(text.touches[columns])
    assert match.passes[["frame", "receiver"]].equals(text.passes[["frame", "receiver"]])


@pytest.mark.parametrize("kind", NAMES)
def test_each_format_gives_the_same_play(kind):
    assert_same_play(clip(kind), clip(), kind)


@pytest.mark.parametrize("kind", NAMES)
def test_each_format_gives_the_same_500_frames(shared, kind):
    folder = shared / "logs/formats"
    match = read_match(folder / NAMES[kind].replace(".xz", ".gz"))
    assert len(match) == 500
    assert_same_play(match, read_match(folder / "clip.v6.rcg.gz"), kind)


def test_the_scanner_agrees_with_pythons_own_numbers():
    shows = [line.decode() for line in text_parts()[1]]
    balls = [re.search(r"\(\(b\) ([^)]*)", show)[1].split() for show in shows]
    players = [[found.split() for found in re.findall(r"\(\([lr] \d+\) \d+ \w+((?: \S+){6})", show)] for show in shows]
    np.testing.assert_array_equal(clip().ball, np.array(balls, dtype=float))
    np.testing.assert_array_equal(np.dstack([clip().players, clip().neck]), np.array(players, dtype=float))


@pytest.mark.parametrize("number", ["-0", "7", "1e-05", "-1.5e-30", "1.25e+01", "0.000123457"])
def test_every_way_to_write_a_number(number):
    start, shows = text_parts()
    match = read_bytes(start + re.sub(rb"\(\(b\) \S+", b"((b) " + number.encode(), shows[0]))
    assert match.ball[0, 0] == pytest.approx(float(number), rel=1e-14, abs=0)


@pytest.mark.parametrize("kind", ["v3", "v4", "json", "xml"])
def test_the_physics_is_the_logs_own(kind):
    physics, text = clip(kind).physics, clip().physics
    assert physics.server == text.server
    # librcsc does not carry the last field into v3.
    np.testing.assert_allclose(np.array(physics.types)[:, :-1], np.array(text.types)[:, :-1], atol=2e-5)
    assert len({kind.kickable_margin for kind in physics.types}) == 18


@pytest.mark.parametrize("kind", ["server-json", "server-v3"])
def test_what_the_server_itself_writes(kind):
    match = clip(kind)
    assert (match.teams, len(match), match.notes, match.derived) == (("HELIOS_base", "Cyrus2D_base"), 25, (), ())
    assert match.physics.server.half_time == 15
    steps = np.diff(match.players[..., :2], axis=0) * match.physics.type_table["player_decay"][match.types[1:], None]
    assert np.percentile(np.abs(steps - match.players[1:, :, 2:4]), 90) < 1e-3


@pytest.mark.parametrize("compress", [gzip.compress, bz2.compress, lambda data: lzma.compress(data, preset=0)])
@pytest.mark.parametrize("name", ["x.rcg", "x.csv.gz", "a [b] *?;$é ü.xz"])
def test_content_decides_and_not_the_name(compress, name):
    assert not differences(read_bytes(compress(clip_bytes("v2")), name), clip("v2"))
    assert not differences(read_bytes(clip_bytes("v2"), name), clip("v2"))


def test_the_names_of_the_formats():
    found = [format_of(CLIPS / NAMES[kind]) for kind in ("v1", "v3", "v5", "json", "xml", "csv")]
    assert found == ["binary v1", "binary v3", "text", "JSON", "XML", "tracking CSV"]
    assert format_of(__file__) is None


@pytest.mark.parametrize("kind", ["v6", "json", "xml", "csv"])
@pytest.mark.parametrize("line_end", [b"\r\n", b"\r", b" \n\n"])
def test_a_byte_order_mark_and_other_line_ends(kind, line_end):
    match = read_bytes(b"\xef\xbb\xbf" + clip_bytes(kind).replace(b"\n", line_end))
    assert not differences(match, clip(kind)) and not match.notes


@pytest.mark.parametrize("indent", [None, 2])
def test_json_in_any_layout(indent):
    match = read_bytes(json.dumps(json.loads(clip_bytes("json")), indent=indent, sort_keys=True).encode())
    assert not differences(match, clip("json")) and not match.notes


def test_json_converted_from_a_format_without_velocities():
    match = read_bytes(re.sub(rb',"v[xy]":[^,}]+', b"", clip_bytes("json")))
    assert "velocities" in match.derived
    np.testing.assert_allclose(match.ball[85:90], clip().ball[85:90], atol=3e-4)


def test_the_mode_and_teams_inside_a_show():
    start, shows = text_parts()
    match = read_bytes(start + shows[0].replace(b" ((b)", b" (pm 6) (tm A B 2 1) ((b)") + shows[1])
    assert (match.teams, match.score, match.play_mode.tolist()) == (("A", "B"), (2, 1), ["kick_in_l"] * 2)


def test_the_older_rcg2xml_counts_from_zero_and_in_radians():
    data = re.sub(rb'unum="(\d+)"', lambda found: b'unum="%d"' % (int(found[1]) - 1), clip_bytes("xml"))
    angle = rb"(<(?:BodyAng|HeadAng|ViewWidth)>)([^<]+)"
    match = read_bytes(re.sub(angle, lambda found: found[1] + b"%f" % np.radians(float(found[2])), data))
    np.testing.assert_allclose(match.players, clip().players, atol=1e-3)
    np.testing.assert_allclose(match.view_width, clip().view_width, atol=1e-3)


def test_the_binary_clock_runs_on_past_its_16_bits():
    frame = clip_bytes("v2")[4 : 4 + 316]
    times = [32767, 32768, 50000, 65535, 65536, 65537]
    match = read_bytes(b"ULG\2" + b"".join(frame + struct.pack(">H", time % 2**16) for time in times))
    assert match.cycle.tolist() == times


def test_binary_messages_and_drawings_are_passed_over():
    data = clip_bytes("v2")
    extra = struct.pack(">3h", 2, 1, 5) + b"hello" + struct.pack(">h", 3) + b"\7" * 74
    match = read_bytes(data[:4] + extra + data[4:])
    assert not differences(match, clip("v2")) and not match.notes


@pytest.mark.parametrize("name", ["=1+1", "a-vs-b_3", "Équipe", "$x$", "null_", "playmode", "007"])
@pytest.mark.parametrize("kind", ["v6", "json", "xml", "csv"])
def test_odd_team_names(kind, name):
    match = changed(kind, b"HELIOS_base", name.encode(), -1)
    assert match.teams == ("Cyrus2D_base", name) and not match.notes


def test_extra_time_and_a_shoot_out():
    match = clip("shoot-out")
    assert (match.score, match.shoot_out_score) == ((0, 0), (4, 5))
    assert match.cycle[match.shoot_out][0] == 20 * match.physics.server.half_time + 2 * 50


def archive(kind):
    buffer = io.BytesIO()
    if kind == "zip":
        with zipfile.ZipFile(buffer, "w") as file:
            file.writestr("a.rcg", "ULG5\n")
    else:
        with tarfile.open(fileobj=buffer, mode="w:gz") as file:
            file.addfile(tarfile.TarInfo("a.rcg"))
    return buffer.getvalue()


@pytest.mark.parametrize(
    ("data", "words"),
    [
        (b"", "empty"),
        (gzip.compress(b""), "empty"),
        (b"\0" * 500, "NUL"),
        (b"hello\n", "not a RoboCup 2D game log"),
        (b"[1, 2]", "not a RoboCup 2D game log"),
        (b"ULG7\n(show", "no version"),
        (b"ULG5\n", "no frames"),
        (b"0,12\tRecv LEFT_7: (kick 100 0)\n", r"command log \(.rcl\).*give the game log"),
        (b"71\t(referee offside_l)\n", "command log"),
        (b'T "A" "B"\nS 1 play_on 0 0\n', r"\.replay.*give the \.rcg"),
        (b"RPL 2D 1\n", r"\.replay"),
        (b'ULG6\n[\n{"type":"header"}', "old JSON.*game_log_version"),
        (b'JSON\n[\n{"type":"header"}', "old JSON"),
        (b'[\n{"type":"header"}', "old JSON"),
        (archive("zip"), "archive.*unpack"),
        (archive("tar"), "archive.*unpack"),
        (gzip.compress(gzip.compress(b"ULG5\n")), "compressed twice"),
        ("ULG5\n".encode("utf-16"), "UTF-16.*UTF-8"),
        (b"version https://git-lfs.github.com/spec/v1\n", "git lfs pull"),
        (b"<!DOCTYPE html><html>", "web page"),
        (b"Type,Side1,Unum1,Time1\n", "table of events"),
        (b'<!DOCTYPE RCG [<!ENTITY a "b">]><RCG>&a;</RCG>', "document type"),
        (b'<RCG version="2"><ShowInfo time="1"><Player side="l" <X>', "XML is damaged"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_other_files_are_told_what_they_are(data, words):
    with pytest.raises(LogError, match=rf"match\.rcg: .*{words}"):
        read_bytes(data)


def test_a_missing_file_and_a_folder(tmp_path):
    with pytest.raises(ValueError, match=r"absent\.rcg: No such file"):
        read_match(tmp_path / "absent.rcg")
    with pytest.raises(ValueError, match="this is a folder"):
        read_match(tmp_path)


def test_a_tilde_is_the_home_folder_only_where_it_names_one(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("HOME", str(tmp_path))
    (tmp_path / "~match.rcg").write_bytes(clip_bytes("v2"))
    assert len(read_match("~match.rcg")) == len(read_match("~/~match.rcg")) == 100


def test_the_2012_final(final_2012):
    assert (final_2012.teams, final_2012.score, len(final_2012)) == (("HELIOS2012", "WrightEagle"), (4, 1), 6459)
    assert (final_2012.touches.kind == "kick").sum() == 956
    assert not final_2012.notes


@pytest.mark.parametrize(
    ("name", "frames", "score", "most_players"),
    [
        ("clip-2021.tracking.csv.gz", 140, (0, 0), (11, 11)),
        ("clip-2024.tracking.csv.gz", 558, (0, 0), (11, 11)),
        ("disconnects.rcg.gz", 445, (0, 0), (11, 11)),
        ("keepaway.rcg.gz", 1005, (0, 0), (3, 2)),
        ("one-team.rcg.gz", 343, (2, 0), (11, 0)),
        ("seven-a-side.rcg.gz", 837, (0, 2), (7, 7)),
    ],
)
def test_other_peoples_files(shared, name, frames, score, most_players):
    match = read_match(shared / "logs/public" / name)
    assert (len(match), match.score, match.notes) == (frames, score, ())
    assert tuple(match.active.reshape(-1, 2, 11).sum(axis=2).max(axis=0)) == most_players
    assert len(match.possessions) and match.active[match.touches.frame, match.touches.player].all()


def test_other_peoples_broken_files(shared):
    with pytest.warns(LogWarning, match="nul-padded.*NUL"):
        assert len(read_match(shared / "logs/public/nul-padded.rcg.gz")) == 332
    with pytest.raises(LogError, match=r"no-frames\.rcg: the log holds no frames"):
        read_match(shared / "logs/public/no-frames.rcg")
