"""Whole matches against a stand-in server, and the file that names the programs."""

import json
import shlex
import shutil
import signal
import subprocess
import sys
import threading
from dataclasses import replace
from pathlib import Path

import joblib
import pytest
from test_drill import eventually, faults, namespaces, processes_with, script  # noqa: F401 (fixtures)

from soccerlab.cli import main
from soccerlab.trials import DrillError, Settings, Team, load_settings, play_matches, read_series
from soccerlab.trials.server.series_folder import reserved

STAND_IN = [sys.executable, "-IS", str(Path(__file__).with_name("stand_in_match.py"))]
A, B = (Team(name, [*STAND_IN, "team", "{name}", "{keep}"]) for name in "AB")


@pytest.fixture
def settings(namespaces, faults, tmp_path):  # noqa: F811
    return Settings(script(tmp_path / "server", f'exec {shlex.join(STAND_IN)} "$@" {tmp_path}'))


def test_sides_alternate_and_a_series_goes_on_where_it_stopped(settings, tmp_path):
    folder = tmp_path / "new folder"
    play_matches(A, B, 1, folder, settings=settings)
    first = (folder / "001-A-B.rcg.gz").stat()
    with joblib.parallel_config(n_jobs=2):
        series = play_matches(A, B, 3, folder, settings=settings)
    assert (folder / "001-A-B.rcg.gz").stat().st_mtime_ns == first.st_mtime_ns
    assert [Path(log).name for log in series.matches.log] == ["001-A-B.rcg.gz", "002-B-A.rcg.gz", "003-A-B.rcg.gz"]
    assert series.matches[["side", "goals", "conceded"]].to_numpy().tolist() == [[0, 3, 1], [1, 3, 1], [0, 3, 1]]
    assert (
        "3 won, 0 drawn, 0 lost" in str(series) and series.goal_difference.low < 1.5 < series.goal_difference.value == 2
    )
    assert (folder / "details/002-B-A/B/deep/down/farewell").read_text() == "B"
    assert not processes_with(str(tmp_path))
    with pytest.raises(ValueError, match=r"played with the options.*choose another folder"):
        play_matches(A, B, 4, folder, settings=settings, options={"half_time": 10})


def test_matches_run_on_dask(settings, tmp_path):
    distributed = pytest.importorskip("distributed")
    cluster = distributed.Client(
        processes=False, threads_per_worker=2, dashboard_address=None, protocol="tcp://", host="127.0.0.1"
    )
    with cluster, joblib.parallel_config("dask"):
        assert play_matches(A, B, 2, tmp_path / "out", settings=settings).matches.goals.tolist() == [3, 3]


def test_a_spoilt_match_is_played_again_and_counted(settings, faults, tmp_path):  # noqa: F811
    faults.write_text("miss leave die")
    assert play_matches(A, B, 1, tmp_path / "out", settings=settings).matches.replays.tolist() == [3]
    record = json.loads((tmp_path / "out/details/001-A-B/record.json").read_text())
    assert ["missed" in record["faults"][0], "disconnected" in record["faults"][1]] == [True, True]
    faults.write_text("die die die die")
    with pytest.raises(DrillError, match=r"(?s)match 2 was spoilt 4 times.*status 1.*out of luck"):
        play_matches(A, B, 2, tmp_path / "out", settings=settings)
    assert [log.name for log in (tmp_path / "out").glob("*.gz")] == ["001-A-B.rcg.gz"]


def test_a_red_card_or_a_shoot_out_spoils_nothing(settings, faults, tmp_path):  # noqa: F811
    faults.write_text("shoot-out card other-card card")
    with joblib.parallel_config(n_jobs=1):
        assert play_matches(A, B, 3, tmp_path / "out", settings=settings).matches.replays.tolist() == [0, 0, 1]


def test_a_missing_or_failing_program_is_named(settings, tmp_path):
    with pytest.raises(DrillError, match="no program 'nowhere'"):
        play_matches(A, B, 1, tmp_path, settings=replace(settings, server="nowhere"))
    with pytest.raises(DrillError, match=r"(?s)start command of C ended with status 127.*no-such-team"):
        play_matches(A, Team("C", "no-such-team"), 1, tmp_path, settings=settings)
    twin = Team("twin", [*STAND_IN, "team", "A", "."])
    with pytest.raises(DrillError, match="cannot give the server one name"):
        play_matches(A, twin, 1, tmp_path, settings=settings, patience=3)
    with pytest.raises(DrillError, match=r"command of C still runs .* 0 of its 11 players joined. They had 3 s"):
        play_matches(A, Team("C", "sleep 60"), 1, tmp_path, settings=settings, patience=3)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (b"#!/bin/sh\r\ntrue\r\n", "Windows line ends"),
        (b"\xef\xbb\xbf#!/bin/sh\n", "byte order mark"),
        (b"#!/no/such/shell\n", "/no/such/shell, which is not installed"),
        (b"true\n", "needs a first line"),
    ],
)
def test_a_script_that_cannot_run_is_explained(settings, tmp_path, text, cause):
    (broken := script(tmp_path / "start.sh", "")).write_bytes(text)
    with pytest.raises(DrillError, match=cause):
        play_matches(Team("C", [broken]), B, 1, tmp_path, settings=settings)
    with pytest.raises(DrillError, match=cause):
        play_matches(A, B, 1, tmp_path, settings=replace(settings, server=broken))


def test_a_team_that_stands_still_gives_no_result(settings, faults, tmp_path):  # noqa: F811
    faults.write_text("stops none idle")
    assert play_matches(A, B, 1, tmp_path, settings=settings).matches.replays.tolist() == [1]
    assert "B stood still" in (tmp_path / "details/001-A-B/record.json").read_text()
    with pytest.raises(DrillError, match="players of A joined, but never moved"):
        play_matches(A, B, 2, tmp_path, settings=settings)


def test_a_policy_that_fails_is_named_and_gives_no_result_if_it_fails_often(settings, tmp_path):
    def raising(times):
        return replace(A, command=[*A.command, json.dumps({"host": 1000 - times, "raised": times})])

    with pytest.raises(DrillError, match=r"does not count. The policy of A raised in 10 .* KeyError: 7"):
        play_matches(raising(10), B, 1, tmp_path, settings=settings)
    assert "raised in 1 and was late for 0 of 1,000" in str(play_matches(raising(1), B, 1, tmp_path, settings=settings))


def test_a_series_is_known_by_what_played_it(settings, tmp_path):
    (tmp_path / "team").mkdir()
    start, out = script(tmp_path / "team/start.sh", f'exec {shlex.join(STAND_IN)} team "$@"'), tmp_path / "out"
    mine, settings = Team("A", [start, "{name}", "{keep}"], commit="abc"), replace(settings, server_commit="def")
    play_matches(mine, B, 1, out, settings=settings, seed=1)
    with reserved(out, "A", "B"), pytest.raises(ValueError, match="another run is playing"):
        play_matches(B, mine, 2, out, settings=settings)
    turned = play_matches(B, mine, 2, out, settings=settings, seed=1).matches
    assert [log.name for log in sorted(out.glob("*.gz"))] == ["001-A-B.rcg.gz", "002-B-A.rcg.gz"]
    columns = ["side", "goals", "opponent_commit", "server_commit"]
    assert turned[columns].to_numpy().tolist() == [[1, 1, "abc", "def"], [0, 1, "abc", "def"]]
    with pytest.raises(ValueError, match="the seed 1, not 2"):
        play_matches(mine, B, 2, out, settings=settings, seed=2)
    with pytest.raises(ValueError, match="its commit was abc, and is abd"):
        play_matches(replace(mine, commit="abd"), B, 2, out, settings=settings)
    for file, name in ((settings.server, "rcssserver"), (start, "A")):
        file.write_text(f"{file.read_text()}\n")
        with pytest.raises(ValueError, match=f"{name} is not the program that played it: {file.name} has changed"):
            play_matches(mine, B, 1, out, settings=settings)
    assert read_series("A", "B", out).matches.goals.tolist() == [3, 3]


def test_a_series_stops_when_a_program_changes_under_it(settings, tmp_path):
    start = script(tmp_path / "start.sh", f'echo >> "$0"; exec {shlex.join(STAND_IN)} team "$@"')
    with joblib.parallel_config(n_jobs=1), pytest.raises(ValueError, match=r"stopped, .* start\.sh has changed"):
        play_matches(Team("A", [start, "{name}", "{keep}"]), B, 3, tmp_path / "out", settings=settings)
    assert len(read_series("A", "B", tmp_path / "out").matches) == 1


def test_the_files_of_a_deleted_log_are_set_aside(settings, tmp_path):
    (old := tmp_path / "details/001-A-B/A").mkdir(parents=True)
    (old / "notes").write_text("of an earlier match")
    play_matches(A, B, 1, tmp_path, settings=settings)
    assert not (old / "notes").exists() and len(list(tmp_path.glob("details/001-A-B.earlier-*/A/notes"))) == 1


def test_a_folder_without_fingerprints_is_read_but_not_extended(tmp_path):
    folder = shutil.copytree(Path(__file__).parents[1] / "released/0.3.0/series", tmp_path / "series")
    teams, options = (Team("helios", "unneeded"), Team("soccerlab", "unneeded")), {"server::half_time": 5}
    with pytest.warns(UserWarning, match="no record says which programs"):
        assert play_matches(*teams, 1, folder, options=options).matches.side.tolist() == [1]
    with pytest.raises(ValueError, match=r"no record says which programs.*choose another folder"):
        play_matches(*teams, 2, folder, options=options)


def in_a_network_of_our_own(*command, **options):
    """With only a loopback, so that a server which listens on every interface can be reached by nobody."""
    raise_loopback = (
        "import fcntl, os, socket, struct, sys; "
        "fcntl.ioctl(socket.socket(), 0x8914, struct.pack('16sH22x', b'lo', 1)); os.execv(sys.argv[1], sys.argv[1:])"
    )
    unshare = ["unshare", "--user", "--map-root-user", "--net", sys.executable, "-c", raise_loopback]
    return subprocess.Popen(
        [*unshare, *command], stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True, **options
    )


def test_without_a_private_network_matches_take_turns_and_say_so(settings, tmp_path):
    lines = [
        "private_network = false",
        'server = "./server"',
        "[teams.A]",
        f"command = {json.dumps(shlex.join(A.command))}",
    ]
    (tmp_path / "s.toml").write_text("\n".join(lines))
    play = ["-m", "soccerlab", "play", "A", "A", "--jobs", "2", "--settings", "s.toml"]
    with in_a_network_of_our_own(sys.executable, *play, cwd=tmp_path) as run:
        said = run.communicate(timeout=200)[0]
    assert "listens on every interface" in said and "2 won" in said and "after a fault: 0" in said


@pytest.mark.parametrize("ending", [signal.SIGINT, signal.SIGKILL])
def test_without_a_private_network_there_is_one_sandbox_and_its_programs_end(namespaces, tmp_path, ending):  # noqa: F811
    idler = script(tmp_path / "idler", "trap '' TERM HUP INT; sleep 60; :")
    owner = (
        "import signal, time; signal.signal(signal.SIGINT, signal.default_int_handler)\n"
        "from soccerlab.trials.server.sandbox import DrillError, Sandbox\n"
        "with Sandbox(1, private_network=False) as box:\n"
        "    try: Sandbox(1, private_network=False).__enter__()\n"
        f"    except DrillError: box.start('team', ['setsid', '-f', {str(idler)!r}], '.'); time.sleep(60)"
    )
    (tmp_path / "owner.py").write_text(owner)
    with in_a_network_of_our_own("/usr/bin/env", f"TMPDIR={tmp_path}", sys.executable, tmp_path / "owner.py") as run:
        assert eventually(lambda: processes_with(str(idler)))
        run.send_signal(ending)
        run.communicate()
    assert eventually(lambda: not processes_with(str(idler)))


@pytest.mark.parametrize("at_once", [1, 2])
def test_an_interrupt_leaves_no_process(settings, faults, tmp_path, at_once):  # noqa: F811
    def interrupt():
        eventually(lambda: processes_with(f"\0{tmp_path}"))
        signal.pthread_kill(threading.main_thread().ident, signal.SIGINT)

    script(settings.server, f"exec {shlex.join([sys.executable, '-c', 'import time; time.sleep(99)', str(tmp_path)])}")
    previous = signal.signal(signal.SIGINT, signal.default_int_handler)
    threading.Thread(target=interrupt).start()
    with pytest.raises(KeyboardInterrupt), joblib.parallel_config(n_jobs=at_once):
        play_matches(A, B, 4, tmp_path / "out", settings=settings)
    signal.signal(signal.SIGINT, previous)
    assert not processes_with(f"\0{tmp_path}")


def test_the_command_takes_teams_from_the_settings(settings, tmp_path, monkeypatch, capsys):
    command = json.dumps(shlex.join(A.command))
    (tmp_path / "soccerlab.toml").write_text(f'server = "./server"\n[teams.A]\ncommand = {command}\n')
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("SOCCERLAB_SETTINGS", raising=False)
    with pytest.raises(SystemExit, match="0"):
        main(["play", "A", "A", "--matches", "1", "-o", "out", "--json"])
    printed = json.loads(capsys.readouterr().out)
    assert (printed["opponent"], printed["difference"], printed["difference_low"]) == ("A_2", 2, None)


def test_paths_in_the_settings_start_from_their_file(tmp_path):
    text = 'proxy = "proxy/start.sh"\r\n[teams.old]\r\ncommand = "\'my team/start.sh\' -t {name}"\r\n'
    (tmp_path / "s.toml").write_text(text, encoding="utf-8-sig")
    found = load_settings(tmp_path / "s.toml")
    assert found.team("old").words() == [str(tmp_path / "my team/start.sh"), "-t", "old"]
    assert found.team("old").folder == tmp_path / "my team"
    ours = found.team("soccerlab:mine.py:clever").words()
    assert ours[ours.index("--policy") + 1] == "mine.py:clever" and str(tmp_path / "proxy/start.sh") in ours
    with pytest.raises(ValueError, match="no team 'new': give one of old, soccerlab"):
        found.team("new")
    with pytest.raises(ValueError, match="add proxy"):
        Settings().team("soccerlab")


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("server = rcssserver", "line 1"),
        ("private_network = 'no'", "must be true or false"),
        ("sever = 'x'", "unknown entry 'sever'"),
        ("[teams]\na = 'start.sh'", r"\[teams.a\] must be a table"),
        ("[teams.a]\nfolder = 'x'", "needs a command"),
        ("[teams.a]\ncommand = 'x'\nplayers = 12", "1 to 11 players"),
    ],
)
def test_a_fault_in_the_settings_is_named(text, cause, tmp_path):
    (tmp_path / "s.toml").write_text(text)
    with pytest.raises(ValueError, match=f"s.toml: .*{cause}"):
        load_settings(tmp_path / "s.toml")
