"""A policy made of separate decisions, any of which can be replaced."""

import math
from dataclasses import dataclass, replace

from soccerlab.team.belief import Belief
from soccerlab.team.decisions.looking import fetch_ball
from soccerlab.team.decisions.off_ball import LAST_BACK
from soccerlab.team.orders import OUR_GOAL, Orders, Policy
from soccerlab.team.playbook import SHIPPED_PLAYBOOK, Playbook
from soccerlab.world import modes
from soccerlab.world.pitch import LEFT, TEAM_SIZE

RESTARTS = frozenset(f"{name}_l" for name in ("kick_off", "kick_in", "free_kick", "indirect_free_kick", "corner_kick"))
# The modes in which the opponents restart, or are about to. A fault is named after the side that made it.
THEIR_RESTARTS = frozenset(
    {f"{name}_r" for name in ("kick_in", "free_kick", "indirect_free_kick", "corner_kick", "goal_kick")}
    | {mode for mode in modes.FAULTS if modes.side_of(mode) == LEFT}
)
_WORTH_A_RACE, _CLEAR_LEAD = 3, 4  # cycles behind an opponent, and before him
_NEAR_GOAL, _DRIBBLING = 24.0, 2.5  # m


@dataclass(frozen=True)
class Tactics:
    """Each decision is a policy for one situation. Where it is None or gives None, the host plays.

    on_ball   he can kick
    block     the opponents have the ball: is it he who gets in its way?
    mark      they have it, and it is not; or they restart
    support   a team-mate has it
    tackle    he cannot kick: does he tackle? With one of these, the host's own tackles are left out of all orders.
    restart   he stands at the ball for a kick-off, kick-in, corner or free kick
    keeper    he is the goalkeeper, in open play or when they restart
    playbook  the team's settings

    The places at our own restarts, and the run to a loose ball, are the host's.
    """

    on_ball: Policy | None = None
    block: Policy | None = None
    mark: Policy | None = None
    support: Policy | None = None
    tackle: Policy | None = None
    restart: Policy | None = None
    keeper: Policy | None = None
    playbook: Playbook = SHIPPED_PLAYBOOK

    def __call__(self, belief: Belief) -> Orders | None:
        if belief.me in belief.goalkeepers:
            plays = belief.mode == modes.PLAY_ON or belief.mode in THEIR_RESTARTS
            return self.keeper(belief) if self.keeper and plays else None
        if belief.mode in THEIR_RESTARTS:
            return self.mark and self.mark(belief)
        if belief.mode != modes.PLAY_ON:
            return self.restart(belief) if self.restart and belief.can_kick and belief.mode in RESTARTS else None
        if belief.can_kick:
            return self.on_ball(belief) if self.on_ball and not belief.grounded[belief.me] else None
        if self.tackle is None:
            return self._move(belief)
        orders = self.tackle(belief) or self._move(belief)
        return replace(orders, actions=orders.actions[1:]) if orders and "host_tackle" in orders.actions[0] else orders

    def _move(self, belief: Belief) -> Orders | None:
        own, mate, opponent = belief.own_cycles, belief.mate_cycles, belief.opponent_cycles
        is_first = own <= mate and own < opponent + _WORTH_A_RACE
        if not belief.mate_can_kick and (own <= self.playbook.always_chase or is_first):
            if self.block is None:
                return None
            # Beside an opponent who has the ball, a run straight at it is easy to dribble round.
            blocking = self.block(belief) if opponent < own - 1 else None
            return blocking or fetch_ball(belief)
        if _we_attack(belief):
            return self.support and self.support(belief)
        blocking = self.block(belief) if self.block and opponent < belief.our_cycles else None
        return blocking or (self.mark and self.mark(belief))


def _we_attack(belief: Belief) -> bool:
    """In a close race he stays with what he believed. Near our goal, one wrong guess would leave his man free."""
    lead, near_goal = belief.opponent_cycles - belief.our_cycles, math.dist(belief.next_touch, OUR_GOAL) < _NEAR_GOAL
    if lead < 0 or (near_goal and belief.me <= LAST_BACK):
        belief.memory["attacking"] = False
    elif (belief.mate_can_kick and lead > 1) or (lead > 0 and belief.ball[0] > 0.0) or _is_clearly_ours(belief, lead):
        belief.memory["attacking"] = True
    return belief.memory.get("attacking", True)


def _is_clearly_ours(belief: Belief, lead: int) -> bool:
    """An opponent whom he has not seen of late may be dribbling the ball that seems to roll free."""
    unseen_runs = belief.ages[TEAM_SIZE:].clip(max=_CLEAR_LEAD)
    return lead >= _CLEAR_LEAD and (belief.distances_to(belief.ball)[TEAM_SIZE:] - unseen_runs).min() > _DRIBBLING
