"""The decisions of the player who has the ball: to shoot, pass, dribble or hold, and to take a restart."""

import math
from dataclasses import dataclass, field, replace

from soccerlab.passing import ActionPlan, ActionPlanner, Budget, PassModel, Planner, checked_plan
from soccerlab.passing.default.dribbles import AT_HIS_FEET, needs_turn
from soccerlab.team.belief import Belief
from soccerlab.team.decisions.looking import look_about
from soccerlab.team.decisions.steering import turn_by
from soccerlab.team.orders import HOST_DRIBBLE, THEIR_GOAL, Action, Orders, kick_to, look_at
from soccerlab.team.playbook import SHIPPED_PLAYBOOK
from soccerlab.world.geometry import direction_of, in_body_frame
from soccerlab.world.kick import kickable_radius
from soccerlab.world.motion import dash_acceleration, roll_distance
from soccerlab.world.pitch import TEAM_SIZE

_SHORTEST_PASS = 3.5  # m; any nearer, and both players kick at once
_SAME_SPOT, _SAME_SPELL = 7.0, 10  # m; cycles without the ball
_BLIND_SHOT = 18.0  # m from the goal, beyond which he does not shoot without knowing where the goalkeeper is
_NO_POWER = 1e-3

_LOOK_ABOUT = 3  # cycles at the ball before he takes a restart
_LEAST_SPEED = 1.3  # m/cycle, so that the ball leaves him: he may not touch it twice

_PRESSED = 4.0  # m to the nearest opponent, at which he plays any planner's pass
_LEAST_GAIN = 5.0  # m up the pitch, for which he does so unpressed


@dataclass(frozen=True)
class OnBall:
    """Plays the action of `plan_action`. The first five are that planner's options.

    ground        from 0 to 1: the share of a position's value that is the ground won; the rest is position value
    foresight     from 0 to 1: the share that the best next action has in the value of where an action leads
    ambition      from 0, where the ground that a lost ball gives away counts in full, to 1, where it hardly counts
    shortest_dribble  in metres. Short ones are slow, but they get past a defender.
    impatience    goals that staying on the spot costs, for each cycle that he has been there already
    steadiness    goals by which another dribble or a hold must beat running on with the dribble that he has begun
    carry_on      the chance of keeping the ball, from which he runs on without a new search
    carry_until   the x, in metres, up to which he does so
    safe_restart  the chance from which `restart` plays a kick
    budget_steps  of each search; 150 take about a millisecond
    assessment    whether the search orders its work by promise
    model         a `PassModel`, in place of the belief's
    """

    ground: float = SHIPPED_PLAYBOOK.ground
    foresight: float = SHIPPED_PLAYBOOK.foresight
    ambition: float = 0.0
    shortest_dribble: float = 1.0
    impatience: float = SHIPPED_PLAYBOOK.impatience
    steadiness: float = 0.01
    carry_on: float = 0.97
    carry_until: float = 30.0
    safe_restart: float = 0.88
    budget_steps: int = 1000
    assessment: bool = True
    model: PassModel | None = None

    def __call__(self, belief: Belief) -> Orders | None:
        if belief.ball_is_out or not belief.scene.can_kick[belief.me]:
            return None
        planner = self.planner(belief, self.impatience * _cycles_on_the_spot(belief))
        run, (begun, ends) = None, belief.memory.get("dribble", (0, 0))
        if "dribble" not in belief.memory:  # The service's rehearsal then loads this code too, and not the match.
            planner.rate(belief.scene, belief.ball[2:], "hold")
        if begun < belief.cycle < ends:
            run = planner.rate(belief.scene, belief.ball[2:], "dribble")
            if (
                run.kind == "dribble"
                and (run.probability or 0.0) >= self.carry_on
                and belief.ball[0] < self.carry_until
            ):
                return orders_for(belief, run)
        plan = planner(belief.scene, Budget(steps=self.budget_steps))
        if run and run.kind == "dribble" and plan.value < run.value + self.steadiness * (plan.receiver == belief.me):
            return orders_for(belief, run)
        belief.memory["dribble"] = belief.cycle, belief.cycle + plan.meeting_cycles * (plan.kind == "dribble")
        return orders_for(belief, plan)

    def planner(self, belief: Belief, impatience: float = 0.0) -> ActionPlanner:
        """The planner with these settings and the `belief`'s models; staying on the spot costs `impatience` goals.

        The goalkeeper gets no pass, since he is slow to play on.
        """
        keeper_is_known = any(belief.known[keeper] for keeper in belief.goalkeepers if keeper >= TEAM_SIZE)
        shots = keeper_is_known or math.dist(belief.ball[:2], THEIR_GOAL) < _BLIND_SHOT
        return ActionPlanner(
            self.ground, self.foresight, self.ambition, shots, back_passes=False, shortest_pass=_SHORTEST_PASS,
            shortest_dribble=self.shortest_dribble, impatience=min(impatience, 1.0), assessment=self.assessment,
            model=self.model or belief.models.passes, value_model=belief.models.value,
        )  # fmt: skip

    def restart(self, belief: Belief) -> Orders | None:
        """The best of the safe kicks in this `belief`, before the opponents have settled.

        Until there is one, the host prepares the restart in its own way.
        """
        waited = [each for each in belief.earlier if each.can_kick and each.mode == belief.mode]
        if len(waited) < _LOOK_ABOUT or belief.ball_is_out or not belief.scene.can_kick[belief.me]:
            return None
        best = self.planner(belief)(belief.scene, Budget(steps=self.budget_steps))
        for plan in (best, *best.alternatives):
            if plan.probability >= self.safe_restart and math.hypot(*plan.velocity) > _LEAST_SPEED:  # type: ignore[operator]
                return orders_for(belief, plan)
        return None


def quick_restart(belief: Belief) -> Orders | None:
    """`OnBall.restart` for this `belief`, with the usual settings."""
    return OnBall().restart(belief)


def orders_for(belief: Belief, plan: ActionPlan) -> Orders:
    """The orders that play a plan of `plan_action` for the belief's scene."""
    meeting, chance = plan.meeting_point, plan.probability
    if plan.kind == "dribble" and plan.power < _NO_POWER:
        return Orders((_follow_ball(belief, plan), look_about(belief, meeting)), "carry", meeting, None, chance)
    if plan.kind not in ("dribble", "hold"):
        orders = kick_to(belief, plan.velocity, plan.receiver, meeting, probability=chance)
        return orders.also(look_at(meeting)) if orders.kind == "preparing a pass" else orders
    orders = kick_to(belief, plan.velocity, None, meeting, kind=plan.kind, probability=chance)
    if plan.kind == "hold" and plan.then and plan.then.receiver not in (None, belief.me):
        return orders.also(look_at(plan.then.meeting_point))
    return orders.also(look_about(belief, meeting))


def _follow_ball(belief: Belief, plan: ActionPlan) -> Action:
    """The turn or the dash of a dribble that needs no kick. He does not run into the ball."""
    me, kind, server = belief.players[belief.me], belief.kind, belief.physics.server
    way = plan.meeting_point - me[:2] - roll_distance(me[2:4], plan.meeting_cycles, kind.player_decay)
    ahead, aside = in_body_frame(way[0], way[1], me[4])
    if needs_turn(ahead, aside, kickable_radius(kind, server)):
        return turn_by(belief, direction_of(ahead, aside))
    next_way = belief.ball[:2] + belief.ball[2:] - me[:2] - me[2:4]
    ahead, aside = in_body_frame(next_way[0], next_way[1], me[4])
    full, clear = dash_acceleration(server.max_dash_power, 0.0, kind, server), 0.8 * AT_HIS_FEET
    hits_it = ahead > 0.0 and math.hypot(ahead - full, aside) < clear
    share = max(ahead - math.sqrt(clear**2 - aside**2), 0.0) / full if hits_it else 1.0
    return {"dash": {"power": share * server.max_dash_power, "direction": 0.0}}


def _cycles_on_the_spot(belief: Belief) -> int:
    """Before a defender who only waits, each small step looks better than a real one, for ever."""
    since, last, spot = belief.memory.get("lingering", (0, -math.inf, belief.ball[:2]))
    if not 0 <= belief.cycle - last < _SAME_SPELL or math.dist(spot, belief.ball[:2]) > _SAME_SPOT:
        since, spot = belief.cycle, belief.ball[:2].copy()
    belief.memory["lingering"] = since, belief.cycle, spot
    return belief.cycle - since


@dataclass(frozen=True)
class PassWith:
    """Any pass planner as the decision of the player on the ball.

    He plays its kick if it shoots, if it gains ground, or if an opponent is near. Otherwise the host dribbles.
    The rule is the same for every planner, and asks nothing of the chance that a plan states.
    """

    planner: Planner
    budget: Budget = field(default_factory=lambda: Budget(steps=500))

    def __call__(self, belief: Belief) -> Orders | None:
        scene = belief.scene
        if belief.ball_is_out or not scene.can_kick[belief.me]:
            return None
        if plan := checked_plan(scene, self.planner(scene, self.budget)):
            if plan.receiver is None:
                return kick_to(belief, plan.velocity, probability=plan.probability)
            if isinstance(plan, ActionPlan) and plan.receiver == belief.me:
                return orders_for(belief, plan)
            target = getattr(plan, "meeting_point", belief.players[plan.receiver, :2])
            if (
                target[0] - belief.ball[0] > _LEAST_GAIN
                or belief.distances_to(belief.ball)[TEAM_SIZE:].min() < _PRESSED
            ):
                orders = kick_to(belief, plan.velocity, plan.receiver, target, probability=plan.probability)
                return replace(orders, host_shot=True)  # A planner of passes need not know how to shoot.
        return Orders((HOST_DRIBBLE,), "host's dribble")
