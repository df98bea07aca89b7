"""A policy made of separate decisions, any of which can be replaced."""

from dataclasses import dataclass

from soccerlab.team.belief import Belief
from soccerlab.team.orders import Orders, Policy, chase_ball
from soccerlab.world.modes import PLAY_ON

_ALWAYS_CHASE = 3  # cycles to the ball
_WORTH_A_RACE = 3  # cycles behind an opponent


@dataclass(frozen=True)
class Tactics:
    """Each decision is a policy for one situation of open play. Where it is None or gives None, the host plays.

    on_ball  he can kick
    block    the opponents have the ball: is it he who gets in its way?
    mark     they have it, and it is not
    support  a team-mate has it

    The goalkeeper, set plays and the race for a loose ball are the host's.
    """

    on_ball: Policy | None = None
    block: Policy | None = None
    mark: Policy | None = None
    support: Policy | None = None

    def __call__(self, belief: Belief) -> Orders | None:
        if belief.mode != PLAY_ON or belief.me in belief.goalkeepers:
            return None
        if belief.can_kick:
            return self.on_ball and self.on_ball(belief)
        own, mate, opponent = belief.own_cycles, belief.mate_cycles, belief.opponent_cycles
        if not belief.mate_can_kick and (own <= _ALWAYS_CHASE or (own <= mate and own < opponent + _WORTH_A_RACE)):
            if self.block is None:
                return None
            # Beside an opponent who has the ball, a run straight at it is easy to dribble round.
            blocking = self.block(belief) if opponent < own - 1 else None
            return blocking or chase_ball(belief)
        if opponent < belief.our_cycles:
            return (self.block and self.block(belief)) or (self.mark and self.mark(belief))
        return self.support and self.support(belief)
