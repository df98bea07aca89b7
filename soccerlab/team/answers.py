"""The answer to each of the proxy's calls, as bytes in and bytes out."""

import logging
import math
import time
from collections import defaultdict
from collections.abc import Sequence
from functools import partial
from typing import Any

from soccerlab.team.belief import Belief
from soccerlab.team.deadline import Worker
from soccerlab.team.decision_records import Decision
from soccerlab.team.orders import HOST_KICK, Action, Orders, Policy, checked_orders
from soccerlab.team.protocol import COACH_CALL, PLAYER_CALL, RIGHT_SIDE, messages
from soccerlab.team.records import Records
from soccerlab.team.senses import Senses, mode_of
from soccerlab.world.modes import PLAY_ON
from soccerlab.world.motion import turn_angle
from soccerlab.world.pitch import LEFT, RIGHT

_LOG = logging.getLogger("soccerlab.team")
_HOST: dict[str, Action] = {"kick": HOST_KICK} | {
    name: {f"host_{name}": {}} for name in ("goalkeeper", "move", "set_play", "penalty")
}
_COACH = messages.CoachActions(actions=[{"choose_types": {}}, {"say_types": {}}]).SerializeToString()
_PLAYER_ROLE = 0
_NO_PARAMETERS = (
    "the players joined before this service started, and the proxy sends the server's parameters and the player types "
    "only once. Until the players are started again, the policy gets the default ones."
)


class Answers:
    """Decides for every player who registers. Not for two threads at once.

    deadline_ms  from a call's arrival, after which the host decides; None to wait
    """

    def __init__(self, policy: Policy, deadline_ms: float | None) -> None:
        self.records = Records()
        self._policy, self._deadline_seconds = policy, math.inf if deadline_ms is None else deadline_ms / 1000.0
        self._senses: defaultdict[tuple[str, int], Senses] = defaultdict(Senses)
        self._unconfirmed: dict[Senses, tuple[Decision, int]] = {}  # with the stopped cycle in which it was made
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
        world, senses, kind, answer, spent = state.world, self._senses_of(state), "host", None, 0.0
        self._confirm(senses, world)
        if not senses.knows_parameters and self.records.is_new(_NO_PARAMETERS):
            _LOG.warning(_NO_PARAMETERS)
        if not state.host_must_act:  # He is on the ground, has lost the ball from sight, or waits for the kick-off.
            try:
                kind, answer, spent = self._decide(senses, world, arrival)
            except Exception as error:
                kind = "raised"
                if self.records.is_new(f"{type(error).__name__}: {error}"):
                    _LOG.warning("the policy raised at cycle %d, so the host decided", world.cycle, exc_info=error)
        if answer is None:
            actions = (_HOST[_host_behaviour(world)],)
            spared = actions if state.host_must_act else senses.search.spared(actions, world)
            answer = messages.Actions(actions=spared).SerializeToString()
        self.records.count((world.cycle, world.stopped_cycles), kind, spent + time.thread_time() - start)
        return answer

    def _decide(self, senses: Senses, world: Any, arrival: float) -> tuple[str, bytes | None, float]:
        """The kind of answer, the answer unless it is the host's, and the seconds that the policy took."""
        belief = senses.believe(world)
        decision = Decision.of(RIGHT if world.side == RIGHT_SIDE else LEFT, belief) if belief.can_kick else None
        if decision:
            self.records.decisions.append(decision)
            self._unconfirmed[senses] = decision, world.stopped_cycles
        seconds_left = self._deadline_seconds - (time.perf_counter() - arrival)
        call = self._worker.call(partial(_timed, self._policy, belief), seconds_left)
        if call is None:
            return "late", None, time.perf_counter() - arrival
        orders, spent = call.result()
        if orders is None or (orders.host_scramble and _is_scramble(world)):
            return "host", None, spent
        answer = _encoded(belief, orders, senses.search.spared(orders.actions, world))
        if decision:
            decision.obey(belief, orders)
        return orders.kind, answer, spent

    def _confirm(self, senses: Senses, world: Any) -> None:
        if senses in self._unconfirmed:
            decision, stopped = self._unconfirmed.pop(senses)
            if (world.cycle, world.stopped_cycles) in ((decision.cycle + 1, 0), (decision.cycle, stopped + 1)):
                decision.confirm(world.me.has_kicked)


def _timed(policy: Policy, belief: Belief) -> tuple[Orders | None, float]:
    start = time.thread_time()
    orders = checked_orders(policy(belief))
    return orders, time.thread_time() - start


def _is_scramble(world: Any) -> bool:
    """Whether the proxy has a forced kick to make."""
    return world.me.can_kick and world.opponent_can_kick and not world.me.goalkeeper and mode_of(world) == PLAY_ON


def _encoded(belief: Belief, orders: Orders, actions: Sequence[Action]) -> bytes:
    """On the ball, each of the proxy's own reflexes would take the place of our orders without a word."""
    ours = belief.can_kick and not orders.actions[0].get("host_planner")
    return messages.Actions(
        actions=[_for_the_proxy(belief, action) for action in actions],
        no_intention=ours,  # what is left of the host's last dribble or run
        no_heard_pass=ours,
        no_host_shot=ours and not orders.host_shot,
        no_forced_kick=not orders.host_scramble,
    ).SerializeToString()


def _for_the_proxy(belief: Belief, action: Action) -> Action:
    """Its `turn` takes the angle, and adds for his inertia itself; ours takes the server's moment."""
    if "turn" not in action or "moment" not in action["turn"]:
        return action
    speed = math.hypot(*belief.players[belief.me, 2:4])
    return {**action, "turn": {**action["turn"], "moment": turn_angle(action["turn"]["moment"], speed, belief.kind)}}


def _host_behaviour(world: Any) -> str:
    if world.shoot_out:
        return "penalty"
    if mode_of(world) != PLAY_ON:
        return "set_play"
    return "goalkeeper" if world.me.goalkeeper else "kick" if world.me.can_kick else "move"
