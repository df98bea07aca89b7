"""The decisions of the player who has the ball: to shoot, pass, dribble or hold, and to take a restart."""

import math
from dataclasses import dataclass, field, replace

import numpy as np

from soccerlab.passing import Budget, Planner, checked_plan
from soccerlab.team.belief import Belief
from soccerlab.team.decisions.dribbles import dribbles, next_command, rolling_on
from soccerlab.team.decisions.options import Options, all_kicks, is_shot, joined, plain_kicks, rated
from soccerlab.team.decisions.stakes import expected_utility, position_utility, positions_after
from soccerlab.team.orders import HOST_DRIBBLE, Orders, hold_ball, kick_to, run_with_ball
from soccerlab.world.kick import strongest_push
from soccerlab.world.numeric import Floats, Ints
from soccerlab.world.pitch import HALF_LENGTH, HALF_WIDTH, NOBODY, TEAM_SIZE

_FOR_EACH_RECEIVER, _DRIBBLES = 8, 24  # options whose positions are valued
_FINALISTS, _NEXT_KICKS = 5, 4  # those for which the next kick is planned, and how many of those kicks are valued
_FORESEE_FROM = 12.0  # x; farther back, the next kick adds little to what the position says
_FORESIGHT = 0.6  # the share of the next kick's gain that counts
_STALE_RECEIVER = 0.995  # factor on a pass's chance for each cycle since its receiver was seen
_SHORTEST_PASS = 3.5  # m; any nearer, and both players kick at once
_CARRY_ON, _CARRY_UNTIL = 0.985, 30.0  # the safety, and the x, up to which he follows a dribble without a new look
_HOLD_CYCLES = 12.0  # holding gains nothing, so it is charged as this long a wait
_IMPATIENCE, _SAME_SPOT, _SAME_SPELL = 0.002, 7.0, 10  # utility for each cycle; m; cycles without the ball
_SAME_PLAN = 0.004  # utility in favour of what he set out to do in the last cycle

_LOOK_ABOUT = 3  # cycles at the ball before he takes a restart
_SAFE_RESTART = 0.88
_LEAST_SPEED = 1.3  # m/cycle, so that the ball leaves him: he may not touch it twice

_PRESSED = 4.0  # m to the nearest opponent, at which he plays any planner's pass
_LEAST_GAIN = 5.0  # m up the pitch, for which he does so unpressed


@dataclass(frozen=True)
class OnBall:
    """Rates some hundreds of kicks and dribbles, and plays the one with the best expected utility.

    use_value   value positions by each side's chance of scoring; without it, by the ball's place alone
    look_ahead  count the best next kick of whoever gets the ball
    """

    use_value: bool = True
    look_ahead: bool = True

    def __call__(self, belief: Belief) -> Orders | None:
        if belief.ball_is_out:
            return None
        if orders := _carry_on(belief):
            return orders
        options, utilities = self.weigh(belief)
        best = int(utilities.argmax())
        velocity, probability, receiver, meeting, cycles = (column[best] for column in options)
        belief.memory["plan"] = belief.cycle, meeting
        if is_shot(options)[best]:
            return kick_to(belief, velocity, None, meeting, probability=probability)
        if receiver != belief.me:
            return kick_to(belief, velocity, int(receiver), meeting, probability=probability)
        if not velocity.any():
            return hold_ball(belief)
        belief.memory["dribbled"] = belief.cycle
        if np.array_equal(velocity, belief.ball[2:]):
            return run_with_ball(belief, next_command(belief, meeting, cycles), meeting, probability)
        return kick_to(belief, velocity, None, meeting, kind="dribble", probability=probability)

    def weigh(self, belief: Belief) -> tuple[Options, Floats]:
        """The options that were worth a closer look, and the utility of each."""
        ball = belief.ball[:2]
        options = joined(_kicks(belief), dribbles(belief))
        rough = expected_utility(belief, options, ball, position_utility(belief, options.meeting, None))
        limits = np.where(options.receiver == belief.me, _DRIBBLES, _FOR_EACH_RECEIVER)
        options = options.rows((_ranks(options.receiver, rough) < limits) & (options.probability > 0.2))
        options = joined(options, _hold(belief))
        waits = np.append(options.cycles[:-1], 3.0)
        positions = self._after(belief, belief.players, ball, options._replace(cycles=waits))
        if_kept = position_utility(belief, options.meeting, positions if self.use_value else None)
        utilities = expected_utility(belief, options, ball, if_kept)
        if self.look_ahead:
            ranks = _ranks(options.receiver, utilities)
            leads = np.flatnonzero((ranks < np.where(options.receiver == belief.me, 2, 1)) & ~is_shot(options))
            leads = leads[(leads < len(utilities) - 1) & (options.meeting[leads, 0] > _FORESEE_FROM)]
            leads = leads[np.argsort(-utilities[leads])[:_FINALISTS]]
            gains = self._next_kicks(belief, options.rows(leads), positions[leads]) - if_kept[leads]
            if_kept[leads] += _FORESIGHT * np.maximum(gains, 0.0)
            utilities = expected_utility(belief, options, ball, if_kept)
        planned, meeting = belief.memory.get("plan", (-math.inf, ball))
        if 0 < belief.cycle - planned <= 2:
            utilities[:-1] += _SAME_PLAN * (np.linalg.norm(options.meeting[:-1] - meeting, axis=1) < 1.5)
        return options, utilities - _impatience(belief, options)

    def _next_kicks(self, belief: Belief, firsts: Options, positions: Floats) -> Floats:
        """For each first option, the utility of its receiver's best kick; -1 if he has none."""
        best, parts = np.full(len(positions), -1.0), []
        for row, (receiver, ball, players) in enumerate(zip(firsts.receiver, firsts.meeting, positions, strict=True)):
            ball = ball.clip((-HALF_LENGTH, -HALF_WIDTH), (HALF_LENGTH, HALF_WIDTH))
            scene = belief.imagined(np.array([*ball, 0.0, 0.0]), players, receiver)
            kicks = rated(scene, plain_kicks(scene), belief.models.passes)
            if len(kicks.cycles):
                rough = expected_utility(belief, kicks, ball, position_utility(belief, kicks.meeting, None))
                kicks = kicks.rows(np.argsort(-rough)[:_NEXT_KICKS])
                parts.append((kicks, self._after(belief, players, ball, kicks), np.full(len(kicks.cycles), row)))
        if parts:
            kicks, after, rows = (
                joined(*(part[0] for part in parts)),
                *(np.concatenate(x) for x in list(zip(*parts, strict=True))[1:]),
            )
            if_kept = position_utility(belief, kicks.meeting, after if self.use_value else None)
            np.maximum.at(best, rows, expected_utility(belief, kicks, firsts.meeting[rows], if_kept))
        return best

    @staticmethod
    def _after(belief: Belief, players: Floats, ball: Floats, options: Options) -> Floats:
        receivers = np.where(is_shot(options), belief.me, options.receiver)
        return positions_after(players, ball, receivers, options.meeting, options.cycles)


def _carry_on(belief: Belief) -> Orders | None:
    """The step after a dribble's kick, if that is safe. It halves the work of a long run."""
    if belief.memory.get("dribbled") != belief.cycle - 1 or belief.ball[0] > _CARRY_UNTIL:
        return None
    for _, chance, _, meeting, cycles in zip(*rolling_on(belief), strict=True):
        if chance > _CARRY_ON and cycles > 1:
            return run_with_ball(belief, next_command(belief, meeting, cycles), meeting, chance)
    return None


def _kicks(belief: Belief) -> Options:
    """Passes and shots, less likely if the ball must first be set up, or the receiver has not been seen of late."""
    scene = belief.scene
    kicks = rated(scene, all_kicks(scene), belief.models.passes)
    wanted = is_shot(kicks) | (np.hypot(*(kicks.meeting - belief.ball[:2]).T) > _SHORTEST_PASS)
    our_keeper = next((keeper for keeper in belief.goalkeepers if keeper < TEAM_SIZE), NOBODY)
    kicks = kicks.rows(wanted & (kicks.receiver != our_keeper))
    push = np.linalg.norm(kicks.velocity - belief.ball[2:], axis=1)
    needs_two = push > strongest_push(scene.kick_rate, belief.physics.server)
    ages = np.where(is_shot(kicks), 0.0, belief.ages[kicks.receiver])
    # The defence gets another cycle too, which costs most where the chance is already doubtful.
    chances = np.where(needs_two, kicks.probability**1.6 * _holding_chance(belief), kicks.probability)
    return kicks._replace(probability=chances * _STALE_RECEIVER**ages, cycles=kicks.cycles + needs_two)


def _impatience(belief: Belief, options: Options) -> Floats:
    """A cost on staying where he is, which grows with the time that he has been there.

    Before a defender who only waits, each small step looks better than a real one, for ever.
    """
    since, last, spot = belief.memory.get("lingering", (0, -math.inf, belief.ball[:2]))
    if not 0 <= belief.cycle - last < _SAME_SPELL or math.dist(spot, belief.ball[:2]) > _SAME_SPOT:
        since, spot = belief.cycle, belief.ball[:2]
    belief.memory["lingering"] = since, belief.cycle, spot
    moves = options.meeting - spot
    stays = (moves[:, 0] < _SAME_SPOT / 2.0) & ((options.receiver == belief.me) | (np.hypot(*moves.T) < _SAME_SPOT))
    stays &= ~is_shot(options)
    return stays * _IMPATIENCE * (belief.cycle - since)


def _hold(belief: Belief) -> Options:
    chance, wait = np.array([_holding_chance(belief)]), np.array([_HOLD_CYCLES])
    return Options(np.zeros((1, 2)), chance**2, np.array([belief.me]), belief.ball[None, :2], wait)


def _holding_chance(belief: Belief) -> float:
    """That he still has the ball in the next cycle, by how near an opponent may be."""
    gaps = belief.distances_to(belief.ball) - 0.5 * np.minimum(belief.ages, 4.0) + belief.grounded
    return float(np.interp(gaps[TEAM_SIZE:].min(), (1.0, 2.0, 3.0, 5.0), (0.55, 0.82, 0.96, 0.995)))


def _ranks(groups: Ints, scores: Floats) -> Ints:
    """Each row's place within its group, from 0 for the highest score."""
    order = np.lexsort((-scores, groups))
    ranks = np.empty(len(order), int)
    ranks[order] = np.arange(len(order)) - np.searchsorted(groups[order], groups[order])
    return ranks


def quick_restart(belief: Belief) -> Orders | None:
    """The best of the safe kicks, before the opponents have settled.

    Until there is one, the host prepares the restart in its own way.
    """
    waited = [each for each in belief.earlier if each.can_kick and each.mode == belief.mode]
    if len(waited) < _LOOK_ABOUT or belief.ball_is_out:
        return None
    options, utilities = OnBall(look_ahead=False).weigh(belief)
    pushes = np.linalg.norm(options.velocity, axis=1)
    good = (options.receiver != belief.me) & (options.probability > _SAFE_RESTART) & (pushes > _LEAST_SPEED)
    good &= pushes < belief.scene.kick_rate * belief.physics.server.maxpower
    if not good.any():
        return None
    best = int(np.where(good, utilities, -np.inf).argmax())
    receiver = None if is_shot(options)[best] else int(options.receiver[best])
    chance = options.probability[best]
    return kick_to(belief, options.velocity[best], receiver, options.meeting[best], probability=chance)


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
            target = getattr(plan, "meeting_point", belief.players[plan.receiver, :2])
            if (
                target[0] - belief.ball[0] > _LEAST_GAIN
                or belief.distances_to(belief.ball)[TEAM_SIZE:].min() < _PRESSED
            ):
                orders = kick_to(belief, plan.velocity, plan.receiver, target, probability=plan.probability)
                return replace(orders, host_shot=True)  # A planner of passes need not know how to shoot.
        return Orders((HOST_DRIBBLE,), "host's dribble")
