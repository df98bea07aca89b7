"""Kicks after which the kicker plays on himself: when he is back at the ball, and which of them to try first.

A kick's velocity says all. In a *dribble* he turns if he must, and runs until the ball is at his feet again. If the
velocity is the ball's own, he does not kick and starts at once. A *held* ball is within his reach in the next cycle.
"""

import math

import numpy as np

from soccerlab.compiler import jitable
from soccerlab.passing.default.guesses import chance_of, note_guess
from soccerlab.passing.default.race_state import extend_tables, kernel
from soccerlab.passing.default.rating import DRIBBLED, HELD, WORST, cost_of_loss
from soccerlab.value.places import worth_at
from soccerlab.world import kick
from soccerlab.world.geometry import direction_of, from_polar
from soccerlab.world.motion import first_step_for, turn_angle
from soccerlab.world.pitch import HALF_LENGTH, PLAYERS, TEAM_SIZE
from soccerlab.world.scene_record import Record

LONGEST_DRIBBLE = 20  # cycles
_SHORTEST_DRIBBLE = 1.0  # m
AT_HIS_FEET = 0.6  # m before him, at which a dribble ends
_BESIDE_HIM, _HELD_WITHIN = 0.7, 0.85  # shares of his reach; the rest allows for noise
_CLEARANCE = 0.08  # m between the ball and his body
_SAME_VELOCITY = 1e-6  # m/cycle
_AHEAD, _ASIDE = 0.5, 0.45  # m from him, where a guess has the ball at its end
# Degrees from the way to the goal, and dashes. The first few of each serve for the next action too.
_TURNS = np.array([0.0, 40.0, -40.0, 85.0, -85.0, 140.0, -140.0, 20.0, -20.0, 60.0, -60.0, 110.0, -110.0, 180.0])
_DASHES = np.array([3, 7, 2, 5, 11, 15])
_FEW_TURNS, _FEW_DASHES = 7, 2
_SPRINT_RESERVE, _STAMINA_PER_DASH = 2700.0, 60.0
_FEW_STEPS = 5.5  # cycles of a dribble that he can always manage
_HOLDING_SPOTS = 12
_CARES = np.array([0.4, 3.0])  # m/cycle of the next kick that a metre of room is worth: to set up, and to shield
_OUT_OF_REACH = 2.6  # m from an opponent, beyond which a held ball gains no safety


@jitable
def needs_turn(ahead: float, aside: float, reach: float) -> bool:
    """Whether a straight run misses a ball that is so many metres ahead of a player, and to his side."""
    return ahead < 0.0 or abs(aside) > _BESIDE_HIM * reach


@kernel
def fetch_cycle(race: Record, vx: float, vy: float, way: int) -> int:
    """The cycle in which the kicker is back at the ball, if it is DRIBBLED or HELD; 0 if it cannot be played so."""
    me, decay = race.kicker, race.setup.server.ball_decay
    reach, kicks = race.control[me], int(abs(vx - race.start_vx) + abs(vy - race.start_vy) > _SAME_VELOCITY)
    x, y, hits_him = race.start_x, race.start_y, LONGEST_DRIBBLE + 1
    race.fetch_slack[0] = reach - race.kick_distance[me]
    for cycle in range(1, LONGEST_DRIBBLE + 1):
        while race.tabled <= cycle:
            extend_tables(race)
        x, y, vx, vy = x + vx, y + vy, decay * vx, decay * vy
        dx, dy = x - race.coast_x[cycle, me], y - race.coast_y[cycle, me]
        distance = math.sqrt(dx * dx + dy * dy) + 1e-9
        if distance < race.contact + _CLEARANCE:
            hits_him = min(hits_him, cycle)
        if way == HELD:
            race.fetch_slack[1] = reach - distance
            return int(hits_him > 1 and distance <= _HELD_WITHIN * reach)
        ahead, aside = dx * race.face_x[me] + dy * race.face_y[me], dy * race.face_x[me] - dx * race.face_y[me]
        turns, speed = 0, vx * race.face_x[me] + vy * race.face_y[me]
        if needs_turn(ahead, aside, reach):
            turns = 1 + int(ahead < distance * _cosine_of_one_turn(race, kicks))
            ahead, aside, speed = distance, 0.0, (vx * dx + vy * dy) / distance
        dashes = max(cycle - kicks - turns, 0)
        short = ahead - race.run[dashes, me]
        race.fetch_slack[cycle] = reach - min(distance, math.sqrt(max(short, 0.0) ** 2 + aside * aside))
        if dashes and short <= AT_HIS_FEET and speed <= race.run[dashes + 1, me] - race.run[dashes, me]:
            rolled = math.sqrt((x - race.start_x) ** 2 + (y - race.start_y) ** 2)
            return cycle if hits_him > kicks + turns and rolled >= _SHORTEST_DRIBBLE else 0
    return 0


@kernel
def _cosine_of_one_turn(race: Record, kicks: int) -> float:
    """Of the most that he can turn at once, after his kick if there is one."""
    me = race.kicker
    speed = math.sqrt(race.vx[me] ** 2 + race.vy[me] ** 2) * (race.decay[me] if kicks else 1.0)
    return math.cos(math.radians(turn_angle(180.0, speed, race.setup.kinds[me])))


@kernel
def guess_dribbles(guesses: Record, race: Record, sums: Record, model: Record, few: bool) -> None:
    """Runs in many directions and of many lengths, each with the ball on the side away from the nearest opponent."""
    me, guesses.count = race.kicker, 0
    while race.tabled < LONGEST_DRIBBLE:
        extend_tables(race)
    fetch = fetch_cycle(race, race.start_vx, race.start_vy, np.int64(DRIBBLED))
    if fetch:
        _note_dribble(guesses, race, sums, model, race.start_vx, race.start_vy, fetch, np.int64(-1))
    to_goal = direction_of(HALF_LENGTH - race.start_x, -race.start_y * min(max(race.start_x / 40.0, 0.0), 1.0))
    rival, one_turn = _nearest_opponent(race), _cosine_of_one_turn(race, np.int64(1))
    rival_x, rival_y = race.coast_x[1, rival] - race.start_x, race.coast_y[1, rival] - race.start_y
    for turn in range(1 + (_FEW_TURNS if few else len(_TURNS))):
        along_x, along_y = from_polar(1.0, to_goal + _TURNS[turn - 1] if turn else np.float64(race.body[me]))
        facing = along_x * race.face_x[me] + along_y * race.face_y[me]
        turns = int(turn > 0) + int(facing < one_turn)
        aside = 0.0 if turns else math.copysign(_ASIDE, along_y * rival_x - along_x * rival_y)
        for length in range(_FEW_DASHES if few else len(_DASHES)):
            dashes = _DASHES[length]
            cycles, run = 1 + turns + dashes, race.run[dashes, me] + _AHEAD
            per_metre = first_step_for(1.0, cycles, race.setup.server.ball_decay)
            vx = per_metre * (race.coast_x[cycles, me] + run * along_x - aside * along_y - race.start_x)
            vy = per_metre * (race.coast_y[cycles, me] + run * along_y + aside * along_x - race.start_y)
            if _can_give(race, vx, vy) and has_breath(race, np.float64(cycles)):
                _note_dribble(guesses, race, sums, model, vx, vy, cycles, turn)


@kernel
def has_breath(race: Record, cycles: float) -> bool:
    """Whether the kicker can dribble so long without lasting harm to his stamina."""
    return cycles <= _FEW_STEPS or race.setup.stamina[race.kicker] >= _SPRINT_RESERVE + _STAMINA_PER_DASH * cycles


@kernel
def _can_give(race: Record, vx: float, vy: float) -> bool:
    push = kick.strongest_push(race.kick_rate, race.setup.server)
    return (vx - race.start_vx) ** 2 + (vy - race.start_vy) ** 2 < push * push


@kernel
def _nearest_opponent(race: Record) -> int:
    nearest, least = TEAM_SIZE, 1e9
    for player in range(TEAM_SIZE, PLAYERS):
        if race.setup.active[player] and race.kick_distance[player] < least:
            nearest, least = player, race.kick_distance[player]
    return nearest


@kernel
def _note_dribble(
    guesses: Record, race: Record, sums: Record, model: Record, vx: float, vy: float, cycles: int, group: int
) -> None:
    """The estimate has each opponent run straight at the end of the dribble, or at a point early in it."""
    roll = 1.0 / first_step_for(1.0, cycles, race.setup.server.ball_decay)
    x, y, spare = race.start_x + roll * vx, race.start_y + roll * vy, 1e3
    if abs(x) > race.limit_x or abs(y) > race.limit_y:
        return
    early_x, early_y = race.start_x + 0.5 * roll * vx, race.start_y + 0.5 * roll * vy
    for opponent in range(TEAM_SIZE, PLAYERS):
        his_x, his_y = race.coast_x[2, opponent], race.coast_y[2, opponent]
        at_the_end = math.sqrt((x - his_x) ** 2 + (y - his_y) ** 2) - 0.8 * max(cycles - 1.5, 0.0)
        early = math.sqrt((early_x - his_x) ** 2 + (early_y - his_y) ** 2) - 0.8 * max(0.45 * cycles - 1.5, 0.0)
        spare = min(spare, min(at_the_end, early) - 1.0)
    chance = chance_of(2.0 * spare)
    gain = worth_at(model.places, x, y) - sums.worth_now
    note_guess(guesses, vx, vy, chance * gain - (1.0 - chance) * cost_of_loss(sums, sums.worth_now), group)


@kernel
def guess_holds(guesses: Record, race: Record) -> None:
    """Steps to spots around him from which the next kick at the goal is hard, and which are far from the opponents."""
    me, server, rival = race.kicker, race.setup.server, _nearest_opponent(race)
    kind, body = race.setup.kinds[me], np.float64(race.body[me])
    to_goal = direction_of(HALF_LENGTH - race.start_x, -race.start_y)
    for care in range(len(_CARES)):
        note_guess(guesses, race.start_vx, race.start_vy, np.float64(WORST), care)
    for spot in range(2 * _HOLDING_SPOTS):
        radius = race.contact + 2.0 * _CLEARANCE if spot < _HOLDING_SPOTS else (_HELD_WITHIN - 0.05) * race.control[me]
        dx, dy = from_polar(radius, body + spot * (360.0 / _HOLDING_SPOTS))
        x, y = race.coast_x[1, me] + dx, race.coast_y[1, me] + dy
        vx, vy, rate = x - race.start_x, y - race.start_y, kick.kick_rate(dx, dy, body, kind, server)
        if not (_can_give(race, vx, vy) and abs(x) < race.limit_x and abs(y) < race.limit_y):
            continue
        _, hardest = kick.speed_range(to_goal, server.ball_decay * vx, server.ball_decay * vy, rate, server)
        room = math.sqrt((x - race.coast_x[1, rival]) ** 2 + (y - race.coast_y[1, rival]) ** 2)
        for care in range(len(_CARES)):
            merit = hardest + _CARES[care] * (min(room, _OUT_OF_REACH) - _OUT_OF_REACH)
            if merit > guesses.estimate[care]:
                guesses.vx[care], guesses.vy[care], guesses.estimate[care] = vx, vy, merit
    guesses.count -= guesses.vx[0] == guesses.vx[1] and guesses.vy[0] == guesses.vy[1]
