"""Any pass planner as the decision of the player on the ball."""

from dataclasses import dataclass, field, replace

from soccerlab.passing import Budget, Planner, checked_plan
from soccerlab.team.belief import Belief
from soccerlab.team.orders import HOST_DRIBBLE, Orders, kick_to
from soccerlab.world.pitch import TEAM_SIZE
from soccerlab.world.rules import ball_is_out

_PRESSED = 4.0  # m to the nearest opponent
_LEAST_GAIN = 5.0  # m up the pitch


@dataclass(frozen=True)
class PassWith:
    """Play the planner's kick if it shoots, if it gains ground, or if an opponent is near. Otherwise the host dribbles.

    The rule is the same for every planner, and asks nothing of the chance that a plan states.
    """

    planner: Planner
    budget: Budget = field(default_factory=lambda: Budget(steps=500))

    def __call__(self, belief: Belief) -> Orders | None:
        scene = belief.scene
        if ball_is_out(belief.ball[0], belief.ball[1], belief.physics.server) or not scene.can_kick[belief.me]:
            return None
        if plan := checked_plan(scene, self.planner(scene, self.budget)):
            if plan.receiver is None:
                return kick_to(belief, plan.velocity, probability=plan.probability)
            target = getattr(plan, "meeting_point", belief.players[plan.receiver, :2])
            if (
                target[0] - belief.ball[0] > _LEAST_GAIN
                or belief.distances_to(belief.ball)[TEAM_SIZE:].min() < _PRESSED
            ):
                orders = kick_to(belief, plan.velocity, plan.receiver, target, probability=plan.probability)
                return replace(orders, host_shot=True)  # A planner of passes need not know how to shoot.
        return Orders((HOST_DRIBBLE,), "host's dribble")
