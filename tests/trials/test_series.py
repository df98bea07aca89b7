"""Whole matches against a stand-in server, and the file that names the programs."""

import json
import shlex
import signal
import sys
import threading
from dataclasses import replace
from pathlib import Path

import joblib
import pytest
from test_drill import eventually, faults, namespaces, processes_with, script  # noqa: F401 (fixtures)

from soccerlab.cli import main
from soccerlab.trials import DrillError, Settings, Team, load_settings, play_matches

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
    assert (folder / "details/002-B-A/B/farewell").read_text() == "B"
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
        play_matches(A, twin, 1, tmp_path, settings=settings, patience=5)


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
