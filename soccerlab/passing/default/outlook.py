"""What an action is worth in goals: the position that it leads to, and the best action from there.

A position's value is a blend of position value, which sees ten seconds ahead, and of the ground that has been won,
which stands for what comes after them. The kicker's team is on the left.
"""

import math

import numpy as np

from soccerlab.passing.default.dribbles import fetch_cycle, guess_dribbles, guess_holds, has_breath
from soccerlab.passing.default.guesses import GUESSES, guess_passes, guess_shots, take_guess
from soccerlab.passing.default.movement import AFTER, move_players, set_end
from soccerlab.passing.default.optimism import allow_for_optimism
from soccerlab.passing.default.race_state import RACE, kernel, set_scene
from soccerlab.passing.default.rating import (
    DRIBBLED,
    GOAL,
    HELD,
    HOLD,
    PASSED,
    RATING,
    SHOT,
    SUMS,
    WORST,
    explain_kick,
    rate_kick,
    set_stakes,
)
from soccerlab.value.network import scoring_chance
from soccerlab.value.places import GOAL_WORTH, worth_at
from soccerlab.value.rater import RATER
from soccerlab.world.geometry import direction_of, from_polar
from soccerlab.world.kick import speed_range
from soccerlab.world.pitch import HALF_LENGTH, HALF_WIDTH, LEFT, NOBODY, PLAYERS, RIGHT, TEAM_SIZE, offside_line
from soccerlab.world.scene_record import Record, record_type

# The fields of `ActionPlanner` that compiled code reads.
SETTINGS = (
    "ground",
    "foresight",
    "shots",
    "dribbles",
    "back_passes",
    "shortest_pass",
    "shortest_dribble",
    "impatience",
    "assessment",
)
_LOSS_COLUMNS, _LOSS_ROWS = 8, 5  # nodes over the pitch, at which a lost ball is valued when first needed
_UNKNOWN = -1.0
OUTLOOK = record_type(
    [
        ("race", RACE),  # of the next action; it begins with a copy of what `new_race` has filled in
        ("settings", record_type([(name, np.float64) for name in SETTINGS])),
        ("sums", SUMS),
        ("guesses", GUESSES),
        ("after", AFTER),
        ("rater", RATER),
        ("then", RATING, (2,)),  # the best next action so far, and the one that is being rated
        ("losses", np.float64, (_LOSS_COLUMNS, _LOSS_ROWS)),
        ("chance_now", np.float64),  # position value with the ball at the kicker's feet
        ("steps", np.int64),  # spent on next actions
    ]
)

_AT_HIS_FEET = 0.5  # m before him, where a player has put a ball that he has received
_CONTROL = 1.0  # cycles that this takes
_THEIR_THREAT_ENDS, _THEIR_THREAT_FADES = -5.0, 20.0  # x beyond which it is negligible while we have the ball; m
_FAINTEST = 0.02  # a receiver's chance, below which his position is not worth a look
_WORTH_FORESEEING = 0.15  # his chance, from which his next action counts
_NEXT_SHOTS, _NEXT_PASSES, _NEXT_DRIBBLES, _NEXT_HOLDS = 2, 3, 3, 2  # guesses that are rated as the next action
_SHOOTING_RANGE = 24.0  # m
_NEXT_LEAST_CHANCE = 0.4  # of a next pass or dribble, once there is any
_CYCLE_IN_GROUND, _CYCLE_IN_VALUE = (
    0.006,
    0.01,
)  # what a cycle is worth, as shares of the way to a goal and of a position
_HOLD_CYCLES = 5.0  # that holding the ball is charged: its one cycle, and the temptation to put off a risk
_LATE = 1.5  # cycles by which he may be late for a dribble without its ball going out
_OFF_THE_LINE = 0.5  # m that it then still has
_OFFSIDE_AREA = 2.5  # m from the ball, within which the server calls a player who is offside
_SAME_SPOT = 4.0  # m
_STEP_BACK = 0.7  # m/cycle at which a team-mate gets back onside


@kernel
def begin_outlook(outlook: Record, race: Record) -> None:
    """Work out what all actions of a scene share."""
    outlook.steps = 0
    for column in range(_LOSS_COLUMNS):
        for row in range(_LOSS_ROWS):
            outlook.losses[column, row] = _UNKNOWN
    for player in range(PLAYERS):
        outlook.rater.active[player] = race.setup.active[player]
    _stand_still(outlook.after, race, race.kicker, race.start_x, race.start_y)
    outlook.chance_now = _net_chance(outlook)


@kernel
def _stand_still(after: Record, race: Record, holder: int, x: float, y: float) -> None:
    for player in range(PLAYERS):
        after.x[player], after.y[player] = race.coast_x[0, player], race.coast_y[0, player]
    after.holder, after.ball_x, after.ball_y = holder, x, y


@kernel
def _show_rater(outlook: Record) -> None:
    """Give it the position of `outlook.after`."""
    rater, after = outlook.rater, outlook.after
    rater.ball.x, rater.ball.y = after.ball_x, after.ball_y
    for player in range(PLAYERS):
        rater.players[player].x, rater.players[player].y = after.x[player], after.y[player]
    holder = rater.players[after.holder]
    holder.x, holder.y = after.ball_x - (_AT_HIS_FEET if after.holder < TEAM_SIZE else -_AT_HIS_FEET), after.ball_y


@kernel
def _net_chance(outlook: Record) -> float:
    """Our chance of scoring less theirs, when we have the ball in `outlook.after`."""
    theirs = min((_THEIR_THREAT_ENDS - outlook.after.ball_x) / _THEIR_THREAT_FADES, 1.0)
    _show_rater(outlook)
    ours = scoring_chance(outlook.rater, np.int64(LEFT))
    return ours - theirs * scoring_chance(outlook.rater, np.int64(RIGHT)) if theirs > 0.0 else ours


@kernel
def _their_chance(outlook: Record, race: Record, x: float, y: float) -> float:
    """That they score soon, once their nearest player has won the ball here. `race` is that of the first action."""
    across = min(max((x + HALF_LENGTH) / (2.0 * HALF_LENGTH), 0.0), 0.999999) * (_LOSS_COLUMNS - 1)
    down = min(max((y + HALF_WIDTH) / (2.0 * HALF_WIDTH), 0.0), 0.999999) * (_LOSS_ROWS - 1)
    chance = 0.0
    for column in range(int(across), int(across) + 2):
        for row in range(int(down), int(down) + 2):
            if outlook.losses[column, row] == _UNKNOWN:
                node_x = (HALF_LENGTH - 3.0) * (2.0 * column / (_LOSS_COLUMNS - 1) - 1.0)
                node_y = (HALF_WIDTH - 3.0) * (2.0 * row / (_LOSS_ROWS - 1) - 1.0)
                set_end(outlook.after, race, race.kicker, node_x, node_y, 0.0)
                winner, outlook.losses[column, row] = outlook.after.chaser, 0.0
                if winner != NOBODY and node_x < HALF_LENGTH / 2.0:
                    _stand_still(outlook.after, race, winner, node_x, node_y)
                    _show_rater(outlook)
                    outlook.losses[column, row] = scoring_chance(outlook.rater, np.int64(RIGHT))
            chance += outlook.losses[column, row] * (1.0 - abs(across - column)) * (1.0 - abs(down - row))
    return chance


@kernel
def in_goals(outlook: Record, model: Record, chance: float, worth: float) -> float:
    """The blend of a net chance of scoring and the worth of a place."""
    share = outlook.settings.ground
    return (1.0 - share) * chance + share * (worth - model.least_worth) / (GOAL_WORTH - model.least_worth)


@kernel
def may_play(outlook: Record, race: Record, rating: Record) -> bool:
    """Whether the planner may choose an action that it has rated."""
    receiver, settings = rating.receiver, outlook.settings
    if receiver in (SHOT, NOBODY):
        return True
    length = math.sqrt((rating.meeting_x - race.start_x) ** 2 + (rating.meeting_y - race.start_y) ** 2)
    if receiver == race.kicker and length < settings.shortest_dribble and not _runs_on(race, rating):
        return False
    if receiver == race.kicker and _reaches_offside_mate(race, rating):
        return False
    if receiver in (HOLD, race.kicker):
        late = 0.0 if receiver == HOLD else _LATE * race.setup.server.ball_decay**rating.meeting_cycles
        x, y = rating.meeting_x + late * rating.vx, rating.meeting_y + late * rating.vy
        room, room_now = min(race.limit_x - abs(x), race.limit_y - abs(y)), _room_at_start(race)
        return room >= min(_OFF_THE_LINE, room_now) and has_breath(race, rating.meeting_cycles)
    return length >= settings.shortest_pass and (settings.back_passes > 0.0 or not race.keeper[receiver])


@kernel
def _runs_on(race: Record, rating: Record) -> bool:
    return rating.receiver == race.kicker and rating.vx == race.start_vx and rating.vy == race.start_vy


@kernel
def _reaches_offside_mate(race: Record, rating: Record) -> bool:
    """Whether a dribble ends so near a team-mate who is offside that the referee may call it."""
    for mate in range(TEAM_SIZE):
        dx, dy = race.coast_x[1, mate] - rating.meeting_x, race.coast_y[1, mate] - rating.meeting_y
        if (
            race.offside[mate]
            and math.sqrt(dx * dx + dy * dy) < _OFFSIDE_AREA + _STEP_BACK * rating.meeting_cycles / 2.0
        ):
            return True
    return False


@kernel
def _room_at_start(race: Record) -> float:
    return min(race.limit_x - abs(race.start_x), race.limit_y - abs(race.start_y))


@kernel
def rate_action(race: Record, sums: Record, model: Record, vx: float, vy: float, way: int, rating: Record) -> bool:
    """Race a kick that is meant in some way, and write it down. False if it cannot be played so, or is given up."""
    fetch = 0 if way == PASSED else fetch_cycle(race, vx, vy, way)
    if (way != PASSED and not fetch) or not rate_kick(race, sums, model, vx, vy, fetch, WORST):
        return False
    explain_kick(race, sums, vx, vy, rating)
    if way == HELD:
        rating.receiver = HOLD
    if race.believed > 0.0:
        allow_for_optimism(race, sums, model, rating)
    return True


@kernel
def appraise(
    outlook: Record, first: Record, race: Record, sums: Record, model: Record, chance_before: float, rating: Record
) -> None:
    """Turn the value of the action just rated in `race` into goals. `first` is the race of the first action."""
    scored = sums.share[GOAL] if sums.shots else 0.0
    kept, lost = max(1.0 - scored - sums.lost, 0.0), max(sums.lost, 1e-12)
    theirs = _their_chance(outlook, first, sums.lost_x / lost, sums.lost_y / lost) if lost > 1e-6 else 0.0
    if_kept, share = chance_before, 0.0 if rating.receiver == SHOT else rating.share
    if share > _FAINTEST and rating.receiver != HOLD:
        _imagine_end(outlook, race, model, rating)
        if_kept = _net_chance(outlook)
    # Whoever else gets the ball is not taken to be better placed than the receiver, or than the kicker was.
    chance = scored + share * if_kept + (kept - share) * min(if_kept, chance_before) - lost * theirs
    rating.value = in_goals(outlook, model, chance, sums.worth_now + sums.value)
    rating.if_lost = in_goals(outlook, model, -theirs, sums.worth_now + sums.lost_value / lost)
    rating.if_kept = in_goals(outlook, model, if_kept, worth_at(model.places, rating.meeting_x, rating.meeting_y))
    if rating.receiver == SHOT:
        rating.if_kept = 1.0


@kernel
def preference(outlook: Record, race: Record, rating: Record) -> float:
    """What is added to the value of a first action: against lingering and holding the ball, and for the cycle that
    running on without a kick saves.
    """
    dx, dy, himself = rating.meeting_x - race.start_x, rating.meeting_y - race.start_y, rating.receiver == race.kicker
    stays = rating.receiver != SHOT and (dx < _SAME_SPOT / 2.0 if himself else dx * dx + dy * dy < _SAME_SPOT**2)
    cycle = _CYCLE_IN_GROUND * outlook.settings.ground + _CYCLE_IN_VALUE * abs(rating.if_kept)
    return (
        int(_runs_on(race, rating)) - _HOLD_CYCLES * (rating.receiver == HOLD)
    ) * cycle - stays * outlook.settings.impatience


@kernel
def _imagine_end(outlook: Record, race: Record, model: Record, rating: Record) -> None:
    """Put into `outlook.after` the position in which the receiver can play on."""
    holder = race.kicker if rating.receiver == HOLD else rating.receiver
    cycles = rating.meeting_cycles + (_CONTROL if holder != race.kicker else 0.0)
    x = min(max(rating.meeting_x, 0.2 - race.limit_x), race.limit_x - 0.2)
    y = min(max(rating.meeting_y, 0.2 - race.limit_y), race.limit_y - 0.2)
    after = outlook.after
    set_end(after, race, holder, x, y, cycles)
    move_players(after, race, model)
    if race.setup.server.use_offside:
        line = offside_line(x, after.x[TEAM_SIZE:]) - 0.5
        for mate in range(TEAM_SIZE):
            after.x[mate] = min(after.x[mate], max(line, race.coast_x[0, mate] - _STEP_BACK * cycles))


@kernel
def has_sequel(outlook: Record, rating: Record) -> bool:
    """Whether the action's value depends on a next one."""
    return outlook.settings.foresight > 0.0 and rating.receiver != SHOT and rating.share >= _WORTH_FORESEEING


@kernel
def look_ahead(outlook: Record, race: Record, sums: Record, model: Record, rating: Record) -> float:
    """What the receiver's best next action, which is left in `outlook.then[0]`, adds to the value of an action.

    Holding the ball is worth only what follows it. Otherwise the next action counts for a share, since it is
    planned in a position that is only imagined. A receiver who has nothing better may hold the ball. If he had to play
    on, holding it now would always look best, because that pushes the forced kick beyond the horizon.
    """
    _imagine_end(outlook, race, model, rating)
    _set_next_scene(outlook, race, rating)
    then, next_race, next_sums, guesses = outlook.then, outlook.race, outlook.sums, outlook.guesses
    set_scene(next_race)
    set_stakes(next_sums, next_race, model, sums.caution, outlook.settings.shots > 0.0)
    ground = in_goals(outlook, model, 0.0, next_sums.worth_now)
    chance_before = (rating.if_kept - ground) / max(1.0 - outlook.settings.ground, 1e-9)
    then[0].value, then[0].receiver, outlook.steps = WORST, NOBODY, outlook.steps + 1
    for sort in range(4):
        guesses.count, way, most, few = 0, PASSED, _NEXT_PASSES, np.bool_(True)
        if sort == 0 and (HALF_LENGTH - next_race.start_x) ** 2 + next_race.start_y**2 < _SHOOTING_RANGE**2:
            guess_shots(guesses, next_race, next_sums)
            most = _NEXT_SHOTS
        elif sort == 1:
            guess_passes(guesses, next_race, next_sums, model, rating.receiver != HOLD, few)
            most += _NEXT_PASSES * (rating.receiver == HOLD)
        elif sort == 2 and outlook.settings.dribbles:
            guess_dribbles(guesses, next_race, next_sums, model, few)
            way, most = DRIBBLED, _NEXT_DRIBBLES
        elif sort == 3 and outlook.settings.dribbles and rating.receiver != HOLD and then[0].value < rating.if_kept:
            guess_holds(guesses, next_race)
            way, most = HELD, _NEXT_HOLDS
        for _ in range(min(most, guesses.count)):
            vx, vy = take_guess(guesses, np.bool_(True))
            if way == PASSED:
                vx, vy = _in_one_kick(next_race, vx, vy)
            outlook.steps += 1
            if rate_action(next_race, next_sums, model, vx, vy, way, then[1]) and may_play(outlook, next_race, then[1]):
                appraise(outlook, race, next_race, next_sums, model, chance_before, then[1])
                if then[1].value > then[0].value:
                    then[0] = then[1]
                next_sums.least_chance = _NEXT_LEAST_CHANCE * (sort > 0)
    counts = 1.0 if rating.receiver == HOLD else outlook.settings.foresight
    return counts * rating.share * (then[0].value - rating.if_kept) if then[0].value > WORST else 0.0


@kernel
def _in_one_kick(race: Record, vx: float, vy: float) -> tuple[float, float]:
    """The step in this direction that is nearest in speed; the ball's own if one kick cannot send it that way."""
    heading = direction_of(vx, vy)
    slowest, fastest = speed_range(heading, race.start_vx, race.start_vy, race.kick_rate, race.setup.server)
    if slowest > fastest:
        return race.start_vx, race.start_vy
    return from_polar(min(max(math.sqrt(vx * vx + vy * vy), slowest), fastest), heading)


@kernel
def _set_next_scene(outlook: Record, race: Record, rating: Record) -> None:
    """From `outlook.after`. Whoever has run faces that way, and whoever has had time to stand faces the ball."""
    after, next_race, old = outlook.after, outlook.race, race.setup
    setup, holder, cycles = next_race.setup, after.holder, after.cycles
    himself, line = holder == race.kicker, offside_line(after.ball_x, after.x[TEAM_SIZE:])
    setup.kicker, setup.restart, setup.goal_kick = holder, 0.0, 0.0
    setup.goal_counts = 1.0 - old.server.keepaway
    setup.offside_applies = old.server.use_offside * (1.0 - old.server.keepaway)
    next_race.unseen_speed, next_race.first_cycle = 0.0, himself
    for player in range(PLAYERS):
        if not old.active[player]:
            continue
        state, x, y = setup.players[player], after.x[player], after.y[player]
        dx, dy = x - race.coast_x[0, player], y - race.coast_y[0, player]
        pace = race.decay[player] / max(cycles, 1.0)
        state.x, state.y, state.vx, state.vy, state.body = x, y, pace * dx, pace * dy, race.body[player]
        if dx * dx + dy * dy > max(1.0, 0.3 * cycles) ** 2:
            state.body = direction_of(dx, dy)
        elif cycles > 2.0 and player != holder:
            state.body = direction_of(after.ball_x - x, after.ball_y - y)
        setup.grounded[player] = max(old.grounded[player] - math.floor(cycles), 0.0)
        setup.offside[player] = setup.offside_applies and player < TEAM_SIZE and player != holder and x > line
    ball, state = setup.ball, setup.players[holder]
    left = old.server.ball_decay**cycles if himself else 0.0
    ball.x, ball.y, ball.vx, ball.vy = after.ball_x, after.ball_y, left * rating.vx, left * rating.vy
    setup.grounded[holder] = 0.0
    if rating.receiver == HOLD:
        state.x, state.y, state.body = race.coast_x[1, holder], race.coast_y[1, holder], race.body[holder]
        state.vx, state.vy = race.decay[holder] * race.vx[holder], race.decay[holder] * race.vy[holder]
    else:
        angle = math.radians(state.body)
        state.x, state.y = ball.x - _AT_HIS_FEET * math.cos(angle), ball.y - _AT_HIS_FEET * math.sin(angle)
        state.vx, state.vy = (state.vx, state.vy) if himself else (0.0, 0.0)
