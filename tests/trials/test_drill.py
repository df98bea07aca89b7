"""The drill against a stand-in server, and against the real programs where the environment names them."""

import os
import shlex
import signal
import socket
import subprocess
import sys
import time
from pathlib import Path

import numpy as np
import pytest
from staging import scene_with

from soccerlab import Plan, play_attack
from soccerlab.trials import DrillError, Settings, Team, plan_kicks, play_kicks, records, run_drill, stored_trials
from soccerlab.trials.server.drill import decide
from soccerlab.trials.server.journal import Journal
from soccerlab.trials.server.sandbox import Sandbox
from soccerlab.trials.server.trainer import Sight

STAND_IN = [sys.executable, "-IS", str(Path(__file__).with_name("stand_in_server.py"))]
TEAMS = Team("ours", [*STAND_IN, "team", "A"]), Team("theirs", [*STAND_IN, "team", "B"])
SCENE = scene_with(l7=(10, 0, -180), r4=(0.6, 10, 0))
TO_MATE, TO_OPPONENT, NOWHERE, NO_KICK = (1.5, 0), (0, 1.5), (-1, 0), (np.nan, np.nan)


def kicks(*velocities, scene=SCENE):
    return records.kick_table([scene] * len(velocities), velocities, "test")


def script(path, text):
    path.write_text(f"#!/bin/sh\n{text}\n")
    path.chmod(0o755)
    return path


def processes_with(word):
    found = []
    for path in Path("/proc").glob("[0-9]*/cmdline"):
        try:
            found += [path] if word.encode() in path.read_bytes() else []
        except OSError:
            continue
    return found


def eventually(condition):
    deadline = time.monotonic() + 30
    # It is not asked again once it holds: a process that is just starting another program shows no command.
    while not (holds := condition()) and time.monotonic() < deadline:
        time.sleep(0.05)
    return holds


@pytest.fixture(scope="module")
def namespaces():
    try:
        with Sandbox(socket_count=1):
            pass
    except DrillError as error:
        pytest.skip(str(error))


@pytest.fixture
def faults(tmp_path, monkeypatch):
    path = tmp_path / "faults"
    path.touch()
    monkeypatch.setenv("STAND_IN_FAULTS", str(path))
    return path


@pytest.fixture
def server(namespaces, faults, tmp_path):
    return script(tmp_path / "stand in", f'exec {shlex.join(STAND_IN)} "$@"')


def test_every_row_gets_its_outcome_in_the_stored_columns(server):
    trials = play_kicks(kicks(TO_MATE, TO_OPPONENT, NO_KICK, NOWHERE, (0, -9)), *TEAMS, server=server)
    assert trials.outcome.tolist() == ["kept", "lost", "no_plan", "unreached", "kick_in_r"]
    assert trials["first"].tolist()[:2] == ["l7", "r4"]
    assert trials.cycles[3] == 50
    assert records.gain(trials).tolist() == pytest.approx([9, 0, 0, 0, 0], abs=1)
    assert list(trials.drop(columns="probability")) == list(stored_trials("test"))


def test_a_planner_meets_the_staged_scene_whichever_side_kicks(server):
    def to_l7(scene, budget):
        assert scene == SCENE
        return Plan.for_kick(scene, TO_MATE, probability=0.9)

    trials = run_drill(to_l7, [SCENE, SCENE.turned()], *TEAMS, server=server)
    assert trials[["outcome", "probability"]].to_numpy().tolist() == [["kept", 0.9]] * 2


@pytest.mark.parametrize("each_server", ["miss", "leave none", "SIGSEGV none", "SIGABRT none"])
def test_a_disturbed_trial_is_replayed(server, faults, each_server):
    faults.write_text(each_server)
    assert play_kicks(kicks(TO_MATE, TO_MATE), *TEAMS, server=server).outcome.tolist() == ["kept", "kept"]
    assert not faults.read_text()


@pytest.mark.parametrize(
    ("each_server", "message"),
    [("crash " * 5, "row 0 failed on 5 new servers: rcssserver ended with status -11"), ("SIGKILL", "status -9")],
)
def test_a_server_that_always_crashes_or_is_killed_ends_the_run(server, faults, each_server, message):
    faults.write_text(f"{each_server} unused")
    with pytest.raises(DrillError, match=message):
        play_kicks(kicks(TO_MATE, TO_MATE), *TEAMS, server=server)
    assert faults.read_text() == "unused"


@pytest.mark.parametrize("habit", ["tackle", "tackle-at-once"])
def test_those_who_tackle_during_the_hold_are_up_for_the_kick(server, faults, habit):
    faults.write_text(habit)
    scene = scene_with(l7=(10, 0, -180), r4=(0.6, 1.5, -90), r5=(0.6, -1.5, 90))
    assert play_kicks(kicks(TO_MATE, scene=scene), *TEAMS, server=server).outcome.tolist() == ["kept"]


def test_the_drill_sets_open_play_only():
    with pytest.raises(ValueError, match=r"scene 0: .* not kick_in_l"):
        plan_kicks(lambda scene, budget: None, [SCENE.replace(mode="kick_in_l")])


def test_a_run_resumes_after_the_server_died(server, faults, tmp_path):
    table, journal = kicks(TO_MATE, TO_OPPONENT), tmp_path / "journal"
    faults.write_text("die die")  # The second server would die too, if it were given both kicks.
    with pytest.raises(DrillError, match="rcssserver ended with status 1:\nout of luck"):
        play_kicks(table, *TEAMS, server=server, journal=journal)
    assert play_kicks(table, *TEAMS, server=server, journal=journal).outcome.tolist() == ["kept", "lost"]
    assert play_kicks(table[::-1], *TEAMS, server="unneeded", journal=journal).outcome.tolist() == ["lost", "kept"]


def test_a_journal_serves_only_the_programs_that_played_it(server, tmp_path):
    table, journal, count = kicks(TO_MATE), tmp_path / "journal", tmp_path / "starts.txt"
    count.touch()
    start = script(tmp_path / "start.sh", "exit 1")
    teams = TEAMS[0], Team("theirs", [start])
    with pytest.raises(DrillError):
        play_kicks(table, *teams, server=server, journal=journal)
    script(start, f"echo >> {count}\nexec {shlex.join(TEAMS[1].command)}")  # It has played nothing, so it may change.
    for _ in range(2):
        assert play_kicks(table, *teams, server=server, journal=journal).outcome.tolist() == ["kept"]
    assert count.read_text() == "\n"
    start.write_text(start.read_text() + "# bolder\n")
    with pytest.raises(ValueError, match=r"theirs is not the program that played it: start\.sh has changed"):
        play_kicks(table, *teams, server=server, journal=journal)


def test_a_missing_server_is_named():
    with pytest.raises(DrillError, match="no program 'no-such-server'"):
        play_kicks(kicks(TO_MATE), *TEAMS, server="no-such-server")


@pytest.mark.parametrize(
    ("command", "message"),
    [("./absent.sh", "(?s)theirs ended with status 127.*absent.sh"), (TEAMS[0].command, "0 of its 11.*one name")],
)
def test_a_team_that_does_not_join_is_named(server, command, message):
    with pytest.raises(DrillError, match=message):
        play_kicks(kicks(TO_MATE), TEAMS[0], Team("theirs", command), server=server, patience=3)


def test_nothing_runs_without_a_private_network(tmp_path, monkeypatch):
    server = script(tmp_path / "server", f": > {tmp_path}/ran")
    for unshare in ('echo "Operation not permitted" >&2; exit 1', 'shift 6; exec "$@"'):
        script(tmp_path / "unshare", unshare)
        monkeypatch.setenv("PATH", str(tmp_path))
        with pytest.raises(DrillError, match=r"(?s)cannot make a private network.*AppArmor.*Docker.*WSL"):
            play_kicks(kicks(TO_MATE), *TEAMS, server=server)
    assert not (tmp_path / "ran").exists()


def test_the_sandbox_has_a_loopback_of_its_own(namespaces):
    with socket.socket(socket.AF_INET, socket.SOCK_DGRAM) as ours, Sandbox(socket_count=1) as sandbox:
        ours.bind(("127.0.0.1", 0))
        sandbox.sockets[0].bind(ours.getsockname())  # On one network, the port would be taken.
        sandbox.start("routes", ["cat", "/proc/net/route"], ".")
        assert eventually(lambda: sandbox.exit_status("routes") == 0)
        assert len(sandbox.output("routes").splitlines()) <= 1  # a heading at most
    assert not sandbox.folder.exists()


@pytest.mark.parametrize("ending", [signal.SIGINT, signal.SIGKILL])
def test_detached_programs_end_with_their_owner(namespaces, tmp_path, ending):
    idler = script(tmp_path / "idler", "trap '' TERM HUP INT; sleep 60; :")
    owner = script(
        tmp_path / "owner.py",
        "import signal, time; signal.signal(signal.SIGINT, signal.default_int_handler)\n"
        "from soccerlab.trials.server.sandbox import Sandbox\n"
        f"with Sandbox(1) as box: box.start('team', ['setsid', '-f', {str(idler)!r}], '.'); time.sleep(60)",
    )
    environment = os.environ | {"TMPDIR": str(tmp_path)}
    with subprocess.Popen([sys.executable, owner], env=environment, stderr=subprocess.DEVNULL) as process:
        assert eventually(lambda: processes_with(str(idler)))
        process.send_signal(ending)
    assert eventually(lambda: not processes_with(str(idler)))


@pytest.mark.parametrize(
    ("near", "calls", "expected"),
    [
        ([], ["yellow_card_r_2"], None),
        ([10], [], None),
        ([3], [], ("kept", "l4")),
        ([4], [], ("offside_l", "l5")),
        ([3, 12], [], ("lost", "r2")),
        ([3], ["goal_l_12"], ("goal_l", None)),
    ],
)
def test_who_has_the_ball(near, calls, expected):
    players = np.full((22, 2), (1.09, 0.0))
    players[near] = (1.08, 0.0)
    result = decide(Sight(np.zeros(2), players, calls, np.zeros(22, bool)), 5, offside=np.arange(22) == 4)
    assert (result and result[:2]) == expected


@pytest.mark.parametrize(
    ("table", "message"),
    [
        (kicks(TO_MATE).drop(columns="r3_x"), "r3_x"),
        (kicks(TO_MATE).drop(columns="kick_vx"), "kick_vx"),
        (kicks(TO_MATE, (np.inf, 0)), "row 1: .* not finite"),
        (kicks(TO_MATE).assign(b_x=5.0), "row 0: .* cannot kick"),
        (kicks(TO_MATE).assign(r3_x=np.nan, r3_y=np.nan), "row 0: .* all 22 players"),
    ],
)
def test_a_bad_table_is_refused_before_anything_starts(table, message):
    with pytest.raises(ValueError, match=message):
        play_kicks(table, *TEAMS, server="unneeded")


def test_a_journal_survives_half_a_line_and_spares_other_files(tmp_path):
    path = tmp_path / "journal"
    Journal(path).add("one", ["kept"])
    path.write_text(path.read_text() + '{"key": "tw')
    Journal(path).add("two", ["lost"])
    assert Journal(path).results == {"one": ["kept"], "two": ["lost"]}
    for text, line in ((path.read_text() + "[]\n", 4), (path.read_text().replace("1", "2"), 1), ("notes", 1)):
        path.write_text(text)
        with pytest.raises(ValueError, match=f"journal, line {line}"):
            Journal(path)
        assert path.read_text() == text


def test_the_real_programs_repeat_the_stored_outcomes(namespaces):
    server, *scripts = (os.environ.get(f"SOCCERLAB_{name}") for name in ("SERVER", "ATTACKERS", "DEFENDERS"))
    if not (server and all(scripts)):
        pytest.skip("set SOCCERLAB_SERVER, SOCCERLAB_ATTACKERS and SOCCERLAB_DEFENDERS")
    stored = stored_trials("test").head(60)
    trials = play_kicks(stored, *(Team(path, [path], Path(path).parent) for path in scripts), server=server)
    assert (records.kept(trials) == records.kept(stored)).mean() > 0.68  # 0.86 is usual, and 0.5 is chance


def test_an_attack_is_played_from_its_scene_until_the_referee_stops_it(server):
    rolling = SCENE.replace(ball=[SCENE.ball[0], 30, 0, 1.5], mode="play_on").turned()
    played = play_attack(rolling, *TEAMS, repeats=2, settings=Settings(server))
    assert played.outcome.tolist() == [["out", "out"]] and played.cycles.tolist() == [[3, 3]]
    match = played.match(0, 1)
    assert match.ball[:, 1] == pytest.approx([-30, -31.5, -32.91, -34.2354])
    assert match.play_mode[-1] == "kick_in_l" and match.teams == (TEAMS[1].name, TEAMS[0].name)
    np.testing.assert_allclose(match.players[2, :, :2], rolling.players[:, :2], atol=1e-3)
