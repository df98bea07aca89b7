"""The loop of an attack, compiled: each player follows his orders or the host, and the judge plays the cycle."""

from soccerlab.attacks import host, host_kicks, skills, state
from soccerlab.attacks.awareness import cycles_of_sides, take_in
from soccerlab.compiler import compiled, kernel
from soccerlab.logs import flags
from soccerlab.trials.judge.cycles import play_cycle, set_up
from soccerlab.trials.judge.frames import note_frame
from soccerlab.trials.judge.state import CATCH, KICK, NONE, TACKLE, Record, Records
from soccerlab.world.geometry import direction_of
from soccerlab.world.numeric import Floats, Ints
from soccerlab.world.pitch import HALF_LENGTH, NOBODY, PLAYERS, TEAM_SIZE

PASSES, DRIBBLES, SHOTS = 1, 2, 4  # what the host's planner may choose, as the bits of a step's `amount`


@compiled(fastmath=True)
def begin(attacks: Records, rows: Ints, games: Records, scene_of: Ints, seeds: Ints, formations: Floats) -> None:
    """Start these rows of `attacks`, whose `host` is filled in, each from its scene of a `Batch`."""
    for number in range(len(rows)):
        attack, scene = attacks[rows[number]], scene_of[number]
        set_up(attack.play, games[scene], seeds[number])
        attack.lost = False
        for index in range(PLAYERS):
            mind = attack.minds[index]
            mind.dribbles_until = mind.called_until = mind.set_ups = attack.orders[index].count = 0
            mind.tired, attack.orders[index].neck = False, state.SWEEPS
        take_in(attack, formations)


@compiled(fastmath=True)
def advance(attacks: Records, formations: Floats, cycles: int, frames: Records) -> int:
    """Play so many cycles of each attack that is not over, and count those that go on. Orders hold for one cycle.

    `frames` (attacks, n) get the frame of each cycle, from the first on; with n = 1, only the last.
    """
    going_on = 0
    for row in range(len(attacks)):
        attack = attacks[row]
        for _ in range(cycles):
            if is_over(attack):
                break
            if frames.shape[1] > 1 and attack.play.ball.cycle == 0:
                note_frame(attack.play, frames[row, 0])
            _play_one_cycle(attack, formations)
            if frames.shape[1] > 1:
                note_frame(attack.play, frames[row, attack.play.ball.cycle])
        if frames.shape[1] == 1:
            note_frame(attack.play, frames[row, 0])
        going_on += not is_over(attack)
    return going_on


@kernel
def is_over(attack: Record) -> bool:
    return attack.play.call != 0 or attack.lost or attack.play.ball.cycle >= state.LONGEST_ATTACK


@kernel(fastmath=True)
def _play_one_cycle(attack: Record, formations: Floats) -> None:
    play, unopposed = attack.play, attack.attackers_cycles > 0
    for index in range(PLAYERS):
        if play.players[index].active and play.ball.cycle >= play.players[index].busy_until:
            _decide(attack, index)
        attack.orders[index].count = 0
    play_cycle(play)
    for index in range(TEAM_SIZE, PLAYERS):
        kicked = play.conditions[index].shown & (flags.KICK | flags.KICK_FAILED) == flags.KICK
        attack.lost = attack.lost or (kicked and unopposed)
    take_in(attack, formations)


@kernel(fastmath=True)
def _decide(attack: Record, index: int) -> None:
    """As in the proxy, the host's sure shot, its kick in a scramble and its run to a called pass come first."""
    play, order, mind = attack.play, attack.orders[index], attack.minds[index]
    attacking = play.players[index].attacking
    if play.conditions[index].can_kick and not mind.ball_age:
        if (order.count == 0 or order.host_shot) and host_kicks.shoot(attack, index):
            return
        contested = cycles_of_sides(attack, attacking)[1] == 0 and not play.players[index].keeper
        if contested and (order.count == 0 or order.host_scramble):
            skills.kick_hard_at(attack, index, HALF_LENGTH if attacking else -HALF_LENGTH, 0.0)
            return
    else:
        mind.set_ups = 0
        if play.ball.cycle < mind.called_until:
            skills.intercept(attack, index)
            return
    if order.count == 0:
        _as_the_host(attack, index)
    for number in range(order.count):
        if _try(attack, index, order.steps[number]):
            break
    if order.count and order.called != NOBODY and play.commands[index].kind == KICK:
        host_kicks.call_to(attack, order.called)


@kernel(fastmath=True)
def _as_the_host(attack: Record, index: int) -> bool:
    if host.catch(attack, index) or host.follow_dribble(attack, index):
        return True
    if attack.play.conditions[index].can_kick and not attack.minds[index].ball_age and index != attack.play.taker:
        return host_kicks.play_ball(attack, index, True, True)
    return host.move(attack, index)


@kernel(fastmath=True)
def _try(attack: Record, index: int, step: Record) -> bool:
    """Whether this step of his orders can be done; if so, he has his command."""
    skill, ball, can_kick = int(step.skill), attack.play.ball, attack.play.conditions[index].can_kick
    if skill <= CATCH:
        given = skill != NONE and skills.give(attack, index, skill, step.amount, step.angle)
        attack.play.commands[index].foul = skill == TACKLE and step.amount > 0.0
        return given or skill == NONE
    if skill == state.GO_TO:
        return skills.go_to(attack, index, step.x, step.y, step.within, step.amount)
    if skill == state.FACE:
        return skills.face(attack, index, step.x, step.y)
    if skill == state.INTERCEPT:
        return skills.intercept(attack, index)
    if skill == state.AIMED_CATCH:
        return skills.catch(attack, index)
    if skill == state.HOST_TACKLE:
        return host.tackle(attack, index, step.amount)
    if skill == state.HOST_MOVE:
        return host.move(attack, index)
    if skill == state.HOST:
        return _as_the_host(attack, index)
    if skill == state.HOST_PLANNER:
        allowed = int(step.amount)
        if allowed & DRIBBLES and host.follow_dribble(attack, index):
            return True
        if can_kick and allowed & SHOTS and host_kicks.shoot(attack, index):
            return True
        return can_kick and host_kicks.play_ball(attack, index, allowed & PASSES != 0, allowed & DRIBBLES != 0)
    if not can_kick:
        return False
    if skill == state.SMART_KICK:
        skills.smart_kick(attack, index, direction_of(step.x - ball.x, step.y - ball.y), step.amount, step.within)
        return True
    if skill == state.HOLD:
        return skills.hold(attack, index, step.x, step.y)
    return skills.kick_hard_at(attack, index, HALF_LENGTH if index < TEAM_SIZE else -HALF_LENGTH, ball.y)
