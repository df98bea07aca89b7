"""The service and the shipped policies, against messages that the real proxy sent."""

import json
import re
import threading
from pathlib import Path

import grpc
import numpy as np
import pytest

from soccerlab import team
from soccerlab.team.answers import Answers
from soccerlab.team.protocol import COACH_CALL, PLAYER_CALL, SERVICE, messages
from soccerlab.team.records import load_messages
from soccerlab.team.service import SAMPLE_MESSAGES
from soccerlab.world import Physics

HEARD = load_messages(SAMPLE_MESSAGES)
STATES = [request for call, request in HEARD if call == PLAYER_CALL]
ON_BALL = next(request for request in STATES if messages.State.FromString(request).world.me.can_kick)


@pytest.fixture(scope="module")
def beliefs():
    seen = []
    team.replay(seen.append)
    return seen


def caller(channel):
    def call(name, request):
        return channel.unary_unary(f"/{SERVICE}/{name}")(request, timeout=60)

    for name, request in HEARD:
        if name != PLAYER_CALL:
            call(name, request)
    return call


def first_action(answer):
    return messages.Actions.FromString(answer).actions[0].ListFields()[0][0].name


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
    tally = team.replay(team.load_policy(arm))
    assert not tally["errors"] and sum(tally["answers"].values()) == len(STATES)
    assert (set(tally["answers"]) == {"host"}) == (arm == "host")


def test_a_forecaster_needs_only_predict():
    class InOurCorner:
        def predict(self, match, frames, horizons):
            assert frames[0] == len(match) - 1 and match.active[-1].sum() > 11
            return np.broadcast_to(np.eye(60)[0].reshape(6, 10), (len(frames), len(horizons), 6, 10))

    tally = team.replay(team.Tactics(block=team.Block(InOurCorner())))
    assert not tally["errors"] and tally["answers"]["block"]


def test_the_service_answers_over_grpc_and_keeps_its_records(tmp_path):
    policy = team.Tactics(on_ball=lambda belief: team.kick_to(belief, belief.ball[2:] + np.array([0.5, 0]), 6))
    with team.serve(policy, port=0, deadline_ms=None, keep=tmp_path) as service:
        assert service.host == "127.0.0.1"
        with pytest.raises(ValueError, match="cannot listen"), team.serve(policy, port=service.port):
            pass
        with grpc.insecure_channel(f"127.0.0.1:{service.port}") as channel:
            call = caller(channel)
            kick, say, *_ = messages.Actions.FromString(call(PLAYER_CALL, ON_BALL)).actions
            assert len(messages.CoachActions.FromString(call(COACH_CALL, b"")).actions) == 2
    (decision,) = team.load_decisions(tmp_path).itertuples()
    step = decision.scene.kicked_velocity(kick.kick.power, kick.kick.direction)
    assert step - decision.scene.ball[2:] == pytest.approx([0.5, 0], abs=0.03)  # The file's player types are left out.
    assert (say.say.call.shirt, decision.receiver, decision.kind) == (7, 6, "pass")
    assert json.loads((tmp_path / "tally.json").read_text())["answers"] == {"pass": 1}


def test_a_policy_that_raises_or_hangs_leaves_the_cycle_to_the_host():
    release, plan = threading.Event(), []
    faults = [lambda: 1 / 0, release.wait, lambda: "kick it", lambda: exit(1)]

    def policy(belief):
        return plan.pop(0)() if plan else team.hold_ball(belief)

    with team.serve(policy, port=0, deadline_ms=1500) as service:
        plan += faults
        with grpc.insecure_channel(f"127.0.0.1:{service.port}") as channel:
            call = caller(channel)
            answers = [first_action(call(PLAYER_CALL, ON_BALL)) for _ in range(5)]
    release.set()
    assert answers == ["host_planner"] * 4 + ["hold"]
    assert service.records.answers == {"raised": 3, "late": 1, "hold": 1}


def test_the_manuals_policy_loads_from_a_file_and_plays(tmp_path):
    page = (Path(__file__).parents[2] / "docs/team.md").read_text(encoding="utf-8")
    code = next(code for code in re.findall(r"```python\n(.*?)```", page, re.DOTALL) if "policy = " in code)
    assert len(code.splitlines()) < 20
    (tmp_path / "mine.py").write_text(code)
    tally = team.replay(team.load_policy(f"{tmp_path / 'mine.py'}:policy"))
    assert not tally["errors"] and any("pass" in kind for kind in tally["answers"])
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
