"""The service and the shipped policies, against messages that the real proxy sent."""

import json
import os
import re
import shutil
import subprocess
import sys
import threading
from pathlib import Path

import grpc
import numpy as np
import pytest
from google.protobuf import descriptor_pb2, descriptor_pool, message_factory
from test_live_answers import VECTORS, passing

from soccerlab import team
from soccerlab.team.answers import Answers
from soccerlab.team.protocol import COACH_CALL, PLAYER_CALL, SERVICE, messages
from soccerlab.team.records import Records, load_messages
from soccerlab.team.service import SAMPLE_MESSAGES, Service
from soccerlab.world import Physics

HEARD = load_messages(SAMPLE_MESSAGES)
STATES = [request for call, request in HEARD if call == PLAYER_CALL]
ON_BALL = next(request for request in STATES if messages.State.FromString(request).world.me.can_kick)


@pytest.fixture(scope="module")
def beliefs():
    seen = []
    team.replay(seen.append)
    return seen


def channel_to(service):
    return grpc.insecure_channel(f"127.0.0.1:{service.port}", [("grpc.enable_http_proxy", 0)])


def caller(channel):
    def call(name, request):
        return channel.unary_unary(f"/{SERVICE}/{name}")(request, timeout=60)

    for name, request in HEARD:
        if name != PLAYER_CALL:
            call(name, request)
    return call


def test_beliefs_agree_with_the_server_and_with_each_other(beliefs):
    assert {belief.me for belief in beliefs} == set(range(11))
    for belief in beliefs:
        assert belief.physics.server == Physics().server._replace(half_time=40)  # The recorded match was a short one.
        assert belief.physics.types[0] == Physics().types[0]
        assert len(belief.physics.types) == 18 and not belief.physics.unsupported
        assert belief.scene.kicker == belief.me and belief.scene.ages[belief.me] == 0
        assert belief.scene.can_kick[belief.me] == belief.can_kick
    own_places = {(belief.cycle, belief.me): belief.place for belief in beliefs}
    errors = [
        np.hypot(*(belief.players[mate, :2] - own_places[belief.cycle, mate]))
        for belief in beliefs
        for mate in np.flatnonzero(belief.known[:11] & (belief.ages[:11] == 0))
        if mate != belief.me and (belief.cycle, mate) in own_places
    ]
    assert len(errors) > 50 and np.median(errors) < 1.5
    assert max(belief.scene.ages.max() for belief in beliefs) > 3


@pytest.mark.parametrize("arm", team.ARMS)
def test_every_arm_answers_every_message(arm):
    summary = team.replay(team.load_policy(arm))
    assert not summary["errors"] and sum(summary["answers"].values()) == len(STATES)
    assert (set(summary["answers"]) == {"host"}) == (arm == "host")


def test_a_forecaster_needs_only_predict():
    class InOurCorner:
        def predict(self, match, frames, horizons):
            assert frames[0] == len(match) - 1 and match.active[-1].sum() > 11
            return np.broadcast_to(np.eye(60)[0].reshape(6, 10), (len(frames), len(horizons), 6, 10))

    summary = team.replay(team.Tactics(block=team.Block(InOurCorner())))
    assert not summary["errors"] and summary["answers"]["block"]


def test_the_service_answers_over_grpc_and_never_replaces_its_records(tmp_path):
    with team.serve(passing, port=0, deadline_ms=None, keep=tmp_path) as service:
        assert service.host == "127.0.0.1"
        with pytest.raises(ValueError, match="cannot listen"), team.serve(passing, port=service.port):
            pass
        with team.serve(lambda _: None, port=0, keep=tmp_path) as other, channel_to(other) as channel:
            caller(channel)(PLAYER_CALL, ON_BALL)
        with channel_to(service) as channel:
            call = caller(channel)
            assert call(PLAYER_CALL, VECTORS["on the ball"]) == VECTORS["first pass"]
            assert call(COACH_CALL, b"") == VECTORS["coach"]
    [also] = tmp_path.glob("also-*")
    assert [team.load_decisions(folder).kind.item() for folder in (tmp_path, also)] == ["host", "pass"]
    assert json.loads((also / "summary.json").read_text())["answers"] == {"pass": 1}
    with pytest.raises(ValueError, match="holds the records of an earlier match"), team.serve(passing, keep=tmp_path):
        pass


@pytest.mark.skipif(sys.platform == "win32", reason="The start script is a shell's.")
def test_the_players_get_their_server_and_no_web_proxy_and_say_each_thing_once(tmp_path, monkeypatch, capsys):
    monkeypatch.setenv("https_proxy", "http://127.0.0.1:9")
    alarm, complaint = "A_2 $n: [7, 0]  WARNING. no turn_neck.", "A_2 $n: lost the ball"
    lines = ["#!/bin/sh", 'echo "$* $https_proxy"', f'for n in 1 2 3; do echo "{alarm}"; echo "{complaint}"; done >&2']
    (script := tmp_path / "start.sh").write_text("\n".join(lines))
    script.chmod(0o755)
    service = Service("127.0.0.1", 50055, Records())
    service.start_players(script, "A_2", "127.0.0.2", 6010)
    assert capsys.readouterr().err.splitlines() == [
        "-t A_2 --rpc-type grpc --rpc-host 127.0.0.1 --rpc-port 50055 --host 127.0.0.2 --port 6010 ",
        "A_2 1: lost the ball",
    ]
    script.write_text("\r\n".join(lines))
    with pytest.raises(ValueError, match="Windows line ends"):
        service.start_players(script, "A")


def test_a_policy_that_never_returns_is_named_and_refused_before_the_match(monkeypatch, caplog):
    def loops_for_ever(_):
        release.wait()

    release = threading.Event()
    monkeypatch.setattr("soccerlab.team.deadline._SUSPICIOUS_SECONDS", 0.5)
    monkeypatch.setattr("soccerlab.team.service._LONGEST_FIRST_CALL_MS", 1000)
    with pytest.raises(ValueError, match="did not return within 1 s"), team.serve(loops_for_ever, port=0):
        pass
    release.set()
    assert "loops_for_ever" in caplog.text


def test_a_policy_imports_its_neighbour(tmp_path, monkeypatch):
    monkeypatch.setattr(sys, "path", list(sys.path))
    (tmp_path / "a_policys_neighbour.py").write_text("ANSWER = 7")
    (tmp_path / "mine.py").write_text("def policy(_):\n    from a_policys_neighbour import ANSWER\n    return ANSWER")
    assert team.load_policy(f"{tmp_path / 'mine.py'}:policy")(None) == 7


def test_a_policy_that_raises_or_hangs_leaves_the_cycle_to_the_host():
    release, plan = threading.Event(), []
    faults = [lambda: 1 / 0, release.wait, lambda: "kick it", lambda: exit(1)]

    def policy(belief):
        return plan.pop(0)() if plan else team.hold_ball(belief)

    with team.serve(policy, port=0, deadline_ms=1500) as service:
        plan += faults
        with channel_to(service) as channel:
            call = caller(channel)
            answers = [call(PLAYER_CALL, VECTORS["on the ball"]) for _ in range(5)]
    release.set()
    assert answers == [VECTORS["host's kick"]] * 4 + [VECTORS["first hold"]]
    assert service.records.answers == {"raised": 3, "late": 1, "hold": 1}


def test_the_manuals_policy_loads_from_a_file_and_plays(tmp_path):
    page = (Path(__file__).parents[2] / "docs/team.md").read_text(encoding="utf-8")
    code = next(code for code in re.findall(r"```python\n(.*?)```", page, re.DOTALL) if "policy = " in code)
    assert len(code.splitlines()) < 20
    (tmp_path / "mine.py").write_text(code)
    summary = team.replay(team.load_policy(f"{tmp_path / 'mine.py'}:policy"))
    assert not summary["errors"] and any("pass" in kind for kind in summary["answers"])
    for name, cause in [("best", "no policy 'best'"), ("no.py:x", "no such file"), (f"{tmp_path}/mine.py:x", "'x'")]:
        with pytest.raises(ValueError, match=cause):
            team.load_policy(name)


def test_an_unseen_goalkeeper_is_put_before_his_goal():
    state, seen = messages.State.FromString(ON_BALL), []
    del state.world.theirs[:]
    answers = Answers(seen.append, deadline_ms=None)
    for call, request in [
        *(each for each in HEARD if each[0] != PLAYER_CALL),
        (PLAYER_CALL, state.SerializeToString()),
    ]:
        answers(call, request)
    [belief], keeper = seen, seen[0].goalkeepers[-1]
    assert np.flatnonzero(belief.known[11:]).tolist() == [keeper - 11]
    assert belief.players[keeper, 0] > 48 and belief.ages[keeper] > 10


def in_foreign_classes(name, content):
    """A message of another team's classes. They know none of its fields, and protobuf keeps those as they are."""
    file = descriptor_pb2.FileDescriptorProto(name="service.proto", package="protos", message_type=[{"name": name}])
    declared = descriptor_pool.DescriptorPool().AddSerializedFile(file.SerializeToString())
    return message_factory.GetMessageClass(declared.message_types_by_name[name]).FromString(content)


def test_another_teams_state_gives_the_scene_that_the_player_believes(beliefs):
    server = in_foreign_classes("ServerParam", next(each for call, each in HEARD if call == "SendServerParams"))
    types = [in_foreign_classes("PlayerType", each) for call, each in HEARD if call == "SendPlayerType"][:18]
    world = messages.State.FromString(ON_BALL).world
    expected = next(belief for belief in beliefs if belief.can_kick).scene
    for state, given in [
        (in_foreign_classes("State", ON_BALL), types),
        (in_foreign_classes("WorldModel", world.SerializeToString()), dict(enumerate(types))),
    ]:
        scene = team.scene_from_proxy(state, server, given)
        assert (scene.kicker, scene.physics) == (expected.kicker, expected.physics) and scene.types.any()
        for name in ("ball", "players", "ages", "types"):
            np.testing.assert_array_equal(getattr(scene, name), getattr(expected, name))
    for arguments, cause in [
        ((server, server, types), "State or WorldModel, not a ServerParam"),
        ((state, None, types), "ServerParam, not a NoneType"),
        ((state, server, {}), "player types are missing"),
        ((in_foreign_classes("State", b""), server, types), "no player of its own"),
    ]:
        with pytest.raises(ValueError, match=cause):
            team.scene_from_proxy(*arguments)


@pytest.mark.skipif(sys.platform != "linux", reason="Competitions run on Linux.")
@pytest.mark.parametrize(("number", "role"), [(1, "--goalie"), (11, "--player"), (12, "--coach")])
def test_a_competitions_start_gives_one_agent_a_service_and_kill_ends_both(number, role, tmp_path):
    folder = shutil.copytree(Path(__file__).parents[2] / "scripts/competition", tmp_path / "our team")
    for program in (folder / "proxy/start-agent.sh", folder / "venv/bin/soccerlab"):
        program.parent.mkdir(parents=True)
        program.write_text('#!/bin/sh\necho "$*"\nsleep 600\n')
        program.chmod(0o755)
    environment = os.environ | {"TMPDIR": str(tmp_path)}
    command = [folder / "start", "server.example", folder, str(number)]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True, env=environment) as start:
        agent, service = sorted(start.stdout.readline().split() for _ in range(2))
        subprocess.run([folder / "kill"], env=environment, check=True)
        start.communicate(timeout=60)  # Whatever still ran would keep the pipe open.
    assert agent[:3] == [role, "--host", "server.example"]
    assert agent[agent.index("--rpc-host") + 1] == service[service.index("--host") + 1]
    assert list(tmp_path.iterdir()) == [folder]
