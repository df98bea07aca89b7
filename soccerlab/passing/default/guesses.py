"""The kicks that the search tries first: at each team-mate, into his runs and at the goal, likeliest first.

The estimate here only sets their order. It has each opponent run straight at the nearest point of the ball's path.
"""

import math

import numpy as np

from soccerlab.passing.default.race_state import EARLY_CYCLES, kernel
from soccerlab.passing.default.rating import SHOT, cost_of_loss
from soccerlab.value.places import GOAL_WORTH, worth_at
from soccerlab.world.geometry import from_polar
from soccerlab.world.kick import strongest_push
from soccerlab.world.motion import first_step_for
from soccerlab.world.pitch import HALF_LENGTH, PLAYERS, TEAM_SIZE, offside_line
from soccerlab.world.scene_record import Record, record_type

_ARRIVAL_SPEED = 1.6  # m/cycle, of a pass to a player's feet
_REACTION = 2.5  # cycles before anyone is under way
_CHASE_SPEED = 0.8  # m/cycle, of an opponent who has not expected the kick
_REPEAT_PENALTY = 1.5  # m off the estimates of a group's other guesses, so that the first few differ
# Runs that a receiver might make: for each length in metres, its directions from +x.
_RUNS = {
    2.5: (30, -30, 110, -110),
    5.5: (0, 60, -60, 120, -120),
    10.0: (0, 40, -40),
    17.0: (15, -15),
    28.0: (8, -8, 28, -28),
}
# (x, y, cycles) of each run, after that of a player who stays where he is.
_RUN_TABLE = np.array(
    [(0.0, 0.0, 1.0)] + [(*from_polar(run, turn), run + _REACTION) for run, turns in _RUNS.items() for turn in turns]
)
_FEW_RUNS = sum(1 << row for row in (0, 1, 2, 3, 4, 6, 7, 10))  # a bit for each row that serves for the next action too
_FEW_WITHIN = 30.0  # m from the ball
_STRIDE = 7919  # a prime, which picks guesses in no order of merit
_GOAL_AIMS = np.array([0.85, -0.85, 0.6, -0.6, 0.3, -0.3, 0.0])  # shares of the way from the middle to a post
_BEHIND_THE_DEFENCE, _NEAR_GOAL = 20.0, 105.0  # m of worth: that is added; beyond which it counts twice
_INSIDE = 2.0  # m from the lines, where a run ends

_MOST = TEAM_SIZE * len(_RUN_TABLE) + len(_GOAL_AIMS)
GUESSES = record_type(
    [*[(name, np.float64, (_MOST,)) for name in ("vx", "vy", "estimate", "group")], ("count", np.int64)]
)


@kernel
def guess_shots(guesses: Record, race: Record, sums: Record) -> None:
    """Add them to the guesses."""
    server = race.setup.server
    for aim in range(len(_GOAL_AIMS) if sums.shots else 0):
        y = server.goal_width / 2.0 * _GOAL_AIMS[aim]
        _add(guesses, race, sums, HALF_LENGTH, y, server.ball_speed_max, GOAL_WORTH, SHOT)


@kernel
def guess_passes(guesses: Record, race: Record, sums: Record, model: Record, few: bool, in_goals: bool) -> None:
    """Add them to the guesses. For a `few`, the longest runs and the farthest team-mates are left out.

    If they will be valued `in_goals`, places behind the defence and near the goal are worth more than their ground.
    """
    line = max(offside_line(race.start_x, race.coast_x[1, TEAM_SIZE:PLAYERS]), race.start_x + _INSIDE)
    server = race.setup.server
    decay = server.ball_decay
    last_x, last_y = race.limit_x - server.ball_size - _INSIDE, race.limit_y - server.ball_size - _INSIDE
    for run in range(len(_RUN_TABLE)):
        if few and not _FEW_RUNS >> run & 1:
            continue
        cycles = _RUN_TABLE[run, 2]
        speed_per_metre = first_step_for(1.0, cycles, decay)
        for mate in range(TEAM_SIZE):
            if few and race.kick_distance[mate] > _FEW_WITHIN:
                continue
            if mate != race.kicker and race.setup.active[mate] and not race.offside[mate]:
                x = min(race.coast_x[EARLY_CYCLES, mate] + _RUN_TABLE[run, 0], last_x)
                y = min(max(race.coast_y[EARLY_CYCLES, mate] + _RUN_TABLE[run, 1], -last_y), last_y)
                distance = math.sqrt((x - race.start_x) ** 2 + (y - race.start_y) ** 2)
                speed = min(_ARRIVAL_SPEED + (1.0 - decay) * distance, speed_per_metre * distance)
                worth = worth_at(model.places, x, y)
                if in_goals:
                    worth += _BEHIND_THE_DEFENCE * (x > line) + max(worth - max(sums.worth_now, _NEAR_GOAL), 0.0)
                _add(guesses, race, sums, x, y, speed, worth, mate)


@kernel
def _add(
    guesses: Record, race: Record, sums: Record, x: float, y: float, speed: float, worth: float, receiver: int
) -> None:
    dx, dy = x - race.start_x, y - race.start_y
    distance = math.sqrt(dx * dx + dy * dy) + 1e-9
    along_x, along_y = dx / distance, dy / distance
    fastest = race.start_vx * along_x + race.start_vy * along_y + strongest_push(race.kick_rate, race.setup.server)
    speed = min(speed, fastest, race.setup.server.ball_speed_max)
    slowing = 1.0 - race.setup.server.ball_decay
    if speed < slowing * distance + 0.15:
        return
    spare = 1e3  # m by which the nearest opponent misses
    for opponent in range(TEAM_SIZE, PLAYERS):
        off_x, off_y = (
            race.coast_x[EARLY_CYCLES, opponent] - race.start_x,
            race.coast_y[EARLY_CYCLES, opponent] - race.start_y,
        )
        ahead, aside = off_x * along_x + off_y * along_y, abs(off_x * along_y - off_y * along_x)
        # He gains by running a little downstream of the nearest point.
        point = min(max(ahead + 0.6 * aside, 1.0), distance)
        cycles = point / (speed - 0.55 * slowing * point)
        spare = min(
            spare, math.sqrt((point - ahead) ** 2 + aside * aside) - 1.0 - _CHASE_SPEED * max(0.0, cycles - _REACTION)
        )
    chance = chance_of(spare)
    estimate = chance * (worth - sums.worth_now) - (1.0 - chance) * cost_of_loss(sums, sums.worth_now)
    note_guess(guesses, speed * along_x, speed * along_y, estimate, receiver)


@kernel
def chance_of(spare: float) -> float:
    """Roughly, of a kick that the nearest opponent misses by so many metres."""
    return 1.0 / (1.0 + math.exp(min(-1.0 * spare - 1.2, 30.0)))


@kernel
def note_guess(guesses: Record, vx: float, vy: float, estimate: float, group: int) -> None:
    """Guesses of one group, such as those for one receiver, are much alike."""
    slot = guesses.count
    guesses.vx[slot], guesses.vy[slot], guesses.estimate[slot], guesses.group[slot] = vx, vy, estimate, group
    guesses.count += 1


@kernel
def take_guess(guesses: Record, assessed: bool) -> tuple[float, float]:
    """Remove the likeliest guess or, unless they are `assessed`, any one, and give its velocity."""
    best = 0 if assessed else _STRIDE % guesses.count
    for slot in range(1, guesses.count if assessed else 0):
        if guesses.estimate[slot] > guesses.estimate[best]:
            best = slot
    vx, vy = guesses.vx[best], guesses.vy[best]
    group = guesses.group[best]
    for slot in range(guesses.count):
        guesses.estimate[slot] -= _REPEAT_PENALTY * (guesses.group[slot] == group)
    last = guesses.count = guesses.count - 1
    guesses.vx[best], guesses.vy[best], guesses.estimate[best] = (
        guesses.vx[last],
        guesses.vy[last],
        guesses.estimate[last],
    )
    guesses.group[best] = guesses.group[last]
    return vx, vy
