"""The answer to each of the proxy's calls, as bytes in and bytes out."""

import logging
import time
from collections import defaultdict
from typing import Any

from soccerlab.team.deadline import Worker
from soccerlab.team.orders import HOST_KICK, Orders, Policy
from soccerlab.team.protocol import COACH_CALL, PLAYER_CALL, RIGHT_SIDE, messages
from soccerlab.team.records import Records
from soccerlab.team.senses import Senses, mode_of
from soccerlab.world.modes import PLAY_ON
from soccerlab.world.pitch import LEFT, RIGHT

_LOG = logging.getLogger("soccerlab.team")
_HOST = {
    name: messages.Actions(actions=[HOST_KICK if name == "kick" else {f"host_{name}": {}}]).SerializeToString()
    for name in ("goalkeeper", "kick", "move", "set_play", "penalty")
}
_COACH = messages.CoachActions(actions=[{"choose_types": {}}, {"say_types": {}}]).SerializeToString()
_PLAYER_ROLE = 0


class Answers:
    """Decides for every player who registers. Not for two threads at once.

    deadline_ms  from a call's arrival, after which the host decides; None to wait
    """

    def __init__(self, policy: Policy, deadline_ms: float | None) -> None:
        self.records = Records()
        self._policy, self._deadline_ms = policy, deadline_ms
        self._senses: defaultdict[tuple[str, int], Senses] = defaultdict(Senses)
        self._worker = Worker()

    def __call__(self, call: str, request: bytes, arrival: float | None = None) -> bytes:
        """`arrival` is a reading of `time.perf_counter`. A call that we do not need gets an empty answer."""
        if call == PLAYER_CALL:
            return self._player(request, arrival or time.perf_counter())
        if call == COACH_CALL:
            return _COACH
        if call == "Register":
            joining = messages.Joining.FromString(request)
            if joining.role == _PLAYER_ROLE:
                self._senses.pop((joining.team, joining.shirt), None)  # A new match has new player types.
            return messages.Agent(role=joining.role, team=joining.team, shirt=joining.shirt).SerializeToString()
        if call == "SendServerParams":
            message = messages.ServerParams.FromString(request)
            self._senses_of(message).learn_server(message)
        elif call == "SendPlayerType":
            message = messages.PlayerType.FromString(request)
            self._senses_of(message).learn_type(message)
        return b""

    def close(self) -> None:
        self._worker.close()

    def _senses_of(self, message: Any) -> Senses:
        agent = message.agent
        return self._senses[agent.team, agent.shirt if agent.role == _PLAYER_ROLE else -1]

    def _player(self, request: bytes, arrival: float) -> bytes:
        start = time.thread_time()
        state = messages.State.FromString(request)
        world, kind, answer, spent = state.world, "host", None, 0.0
        if not state.host_must_act:  # He is on the ground, has lost the ball from sight, or waits for the kick-off.
            left = self._deadline_ms and self._deadline_ms / 1000.0 - (time.perf_counter() - arrival)
            try:
                in_time, result = self._worker.call(lambda: self._decide(state), left)
                kind, answer, spent = result if in_time and result else ("late", None, time.perf_counter() - arrival)
            except Exception as error:
                kind = "raised"
                if self.records.is_new(f"{type(error).__name__}: {error}"):
                    _LOG.warning("the policy raised at cycle %d, so the host decided", world.cycle, exc_info=error)
        self.records.count((world.cycle, world.stopped_cycles), kind, spent + time.thread_time() - start)
        return answer or _HOST[_host_behaviour(world)]

    def _decide(self, state: Any) -> tuple[str, bytes | None, float]:
        start = time.thread_time()
        belief = self._senses_of(state).believe(state.world)
        orders = self._policy(belief)
        if not isinstance(orders, Orders | None):
            raise TypeError(f"a policy gives Orders or None, not a {type(orders).__name__}")
        if belief.can_kick:
            self.records.add_decision(RIGHT if state.world.side == RIGHT_SIDE else LEFT, belief, orders)
        if orders is None:
            return "host", None, time.thread_time() - start
        # An intention is what is left of the host's last dribble or run, and would override a kick of ours.
        overrides = belief.can_kick and not orders.actions[0].get("host_planner")
        answer = messages.Actions(actions=orders.actions, no_intention=overrides).SerializeToString()
        return orders.kind, answer, time.thread_time() - start


def _host_behaviour(world: Any) -> str:
    if world.shoot_out:
        return "penalty"
    if mode_of(world) != PLAY_ON:
        return "set_play"
    return "goalkeeper" if world.me.goalkeeper else "kick" if world.me.can_kick else "move"
