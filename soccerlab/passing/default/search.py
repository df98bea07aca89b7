"""The anytime search for the best kick, from coarse to fine. The kicker's team is on the left.

It rates kicks in an order that does not depend on the budget and keeps the best, so more budget is never worse.
A step is one kick rated. Kicks that come near the best become *climbers*, which try their neighbours in heading
and speed at ever finer strides.
"""

import math

import numpy as np
from numpy.typing import NDArray

from soccerlab.compiler import clock, compiled
from soccerlab.passing.default.guesses import GUESSES, make_guesses, take_guess
from soccerlab.passing.default.race_state import kernel, set_scene
from soccerlab.passing.default.rating import SHOT, WORST, cost_of_loss, explain_kick, rate_kick, receiver_of, set_stakes
from soccerlab.world.geometry import direction_of, from_polar
from soccerlab.world.kick import speed_range
from soccerlab.world.pitch import NOBODY, PLAYERS, TEAM_SIZE
from soccerlab.world.scene_record import Record, record_type

OPTIONS = TEAM_SIZE + 2  # the best kick to each team-mate, the best shot, and the best kick that reaches nobody

_CLIMBERS = 48
_STEPS_PER_CLOCK_READING = 8
_HEADING_STRIDE, _SPEED_STRIDE = 5.0, 0.25  # degrees and m/cycle, of a new climber
_FINEST_STRIDE = 0.1  # as a share of those
_HOPE = 0.12  # what a new climber may yet gain, as a share of the cost of a loss plus `_TYPICAL_GAIN`
_TYPICAL_GAIN = 10.0  # m
_FIRST_GUESSES = 20  # rated before the first climb
_SWEEPS = np.array([(8.0, 0.5), (3.0, 0.25), (1.0, 0.05)])  # degrees and m/cycle between the kicks of a grid

# A climber's scale is its stride, as a share of that of a new climber.
SEARCH = record_type(
    [
        *[(name, np.float64, (_CLIMBERS,)) for name in ("headings", "speeds", "values", "scales")],
        ("guesses", GUESSES),
        ("moves", np.int64, (_CLIMBERS,)),
        *[(name, np.float64) for name in ("best", "hope", "speed", "deadline")],
        *[(name, np.int64) for name in ("climbers", "steps", "step_limit", "stopped")],
    ]
)
# The records that every function below needs: search, race, sums, model and options.
Work = tuple[Record, Record, Record, Record, NDArray[np.void]]


@compiled
def search_scene(
    searches: NDArray[np.void],
    races: NDArray[np.void],
    all_sums: NDArray[np.void],
    models: NDArray[np.void],
    options: NDArray[np.void],
    caution: float,
    shots: bool,
    step_limit: int,
    deadline: float,
) -> None:
    """Fill in the `OPTIONS` ratings; those not found have the value WORST. The other arrays hold one record each.

    `deadline` is a reading of `time.perf_counter`, or 0 for none. At least one kick is always rated.
    """
    # What this calls directly would be compiled a second time, for the options of a function that Python calls.
    _search_scene((searches[0], races[0], all_sums[0], models[0], options), caution, shots, step_limit, deadline)


@kernel
def _search_scene(work: Work, caution: float, shots: bool, step_limit: int, deadline: float) -> None:
    search, race, sums, model, options = work
    y_sign = _to_lower_wing(race.setup)
    set_scene(race)
    set_stakes(sums, race, model, caution, shots)
    search.best, search.step_limit, search.deadline = WORST, step_limit, deadline
    search.climbers = search.steps = search.stopped = 0
    search.hope = _HOPE * (_TYPICAL_GAIN + cost_of_loss(sums, sums.worth_now))
    for option in range(OPTIONS):
        options[option].value = WORST
    _search(work)
    if search.steps == 0:  # The ball is too fast to steer: all that is left is to let it run.
        rate_kick(race, sums, model, race.start_vx, race.start_vy, WORST)
        explain_kick(race, sums, race.start_vx, race.start_vy, options[NOBODY])
    for option in range(OPTIONS):
        options[option].vy *= y_sign
        options[option].meeting_y *= y_sign


@kernel
def _to_lower_wing(setup: Record) -> float:
    """Mirror a scene that leans to y < 0, and give the factor on y. Both wings are then searched in one order."""
    ball = setup.ball
    lean = ball.y if ball.y != 0.0 else ball.vy
    for player in range(PLAYERS):
        if lean == 0.0 and setup.active[player]:
            state = setup.players[player]
            lean = state.y + state.vy + math.sin(math.radians(state.body)) * (abs(state.body) != 180.0)
    if lean >= 0.0:
        return 1.0
    ball.y, ball.vy = 0.0 - ball.y, 0.0 - ball.vy
    for player in range(PLAYERS):
        state = setup.players[player]
        state.y, state.vy, state.body = 0.0 - state.y, 0.0 - state.vy, 0.0 - state.body
    return -1.0


@kernel
def _search(work: Work) -> None:
    search, race, sums, model, options = work
    server = race.setup.server
    guesses = search.guesses
    make_guesses(guesses, race, sums, model)
    batch = _FIRST_GUESSES
    while guesses.count and not search.stopped:
        for _ in range(min(batch, guesses.count)):
            vx, vy = take_guess(guesses)
            _seed(work, direction_of(vx, vy), math.hypot(vx, vy), 1.0, search.best - search.hope)
        _climb(work)
        batch *= 2

    for sweep in range(len(_SWEEPS)):
        heading_gap, speed_gap = _SWEEPS[sweep, 0], _SWEEPS[sweep, 1]
        stride = min(1.0, 0.7 * heading_gap / _HEADING_STRIDE)
        for turn in range(0 if search.stopped else round(360.0 / heading_gap)):
            # Outwards from the direction of attack, where the best kicks mostly lie.
            heading = heading_gap * ((turn + 1) // 2) * (1 if turn % 2 else -1)
            slowest, fastest = speed_range(heading, race.start_vx, race.start_vy, race.kick_rate, server)
            speed = fastest if sweep < len(_SWEEPS) - 1 else speed_gap * math.floor(fastest / speed_gap + 1e-9)
            while speed >= max(slowest, 0.99 * speed_gap) and not search.stopped:
                _seed(work, heading, speed, stride, WORST if sweep == 0 else search.best - search.hope * stride)
                speed -= speed_gap
        _climb(work)
        if sweep == 1:
            for option in range(SHOT + 1):
                if options[option].value > WORST and not search.stopped:
                    search.headings[0] = direction_of(options[option].vx, options[option].vy)
                    search.speeds[0] = math.hypot(options[option].vx, options[option].vy)
                    search.values[0], search.scales[0], search.moves[0] = options[option].value, 0.5, 0
                    while search.scales[0] >= _FINEST_STRIDE and not search.stopped:
                        _try_neighbours(work, 0)
            search.climbers = 0


@kernel
def _rate(work: Work, heading: float, speed: float, floor: float) -> float:
    """The value of the kick nearest in speed that can be made, or WORST if it is below `floor`."""
    search, race, sums, model, options = work
    if search.stopped:
        return WORST
    slowest, fastest = speed_range(heading, race.start_vx, race.start_vy, race.kick_rate, race.setup.server)
    if slowest > fastest:
        return WORST
    search.speed = min(max(speed, slowest), fastest)
    vx, vy = from_polar(search.speed, heading)
    value = WORST
    if rate_kick(race, sums, model, vx, vy, floor):
        value = sums.value
        search.best = max(search.best, value)
        option = options[receiver_of(race, sums)]
        if value > option.value:
            explain_kick(race, sums, vx, vy, option)
    search.steps += 1
    search.stopped = search.steps >= search.step_limit or (
        search.deadline > 0.0 and search.steps % _STEPS_PER_CLOCK_READING == 1 and clock() >= search.deadline
    )
    return value


@kernel
def _seed(work: Work, heading: float, speed: float, stride: float, floor: float) -> None:
    """Rate a kick, and let it climb later in place of the least hopeful climber."""
    search = work[0]
    value = _rate(work, heading, speed, floor)
    if value == WORST:
        return
    slot = search.climbers
    if slot < _CLIMBERS:
        search.climbers += 1
    else:
        slot = 0
        for other in range(_CLIMBERS):
            if _promise(search, other) < _promise(search, slot):
                slot = other
        if _promise(search, slot) > value + search.hope * stride:
            return
    search.headings[slot], search.speeds[slot], search.values[slot] = heading, search.speed, value
    search.scales[slot], search.moves[slot] = stride, 0


@kernel
def _promise(search: Record, climber: int) -> float:
    return search.values[climber] + search.hope * search.scales[climber]


@kernel
def _climb(work: Work) -> None:
    """Move the most hopeful climber, until none may beat the best kick."""
    search = work[0]
    while not search.stopped:
        chosen, highest = -1, search.best
        for climber in range(search.climbers):
            if search.scales[climber] >= _FINEST_STRIDE and _promise(search, climber) > highest:
                chosen, highest = climber, _promise(search, climber)
        if chosen < 0:
            return
        for other in range(search.climbers):
            stride = search.scales[chosen]
            if (
                search.values[other] > search.values[chosen]
                and abs(search.headings[other] - search.headings[chosen]) <= _HEADING_STRIDE * stride
                and abs(search.speeds[other] - search.speeds[chosen]) <= _SPEED_STRIDE * stride
            ):
                search.scales[chosen] = 0.0  # A better climber is on this hill.
                break
        else:
            _try_neighbours(work, chosen)


@kernel
def _try_neighbours(work: Work, climber: int) -> None:
    """Go to the first better neighbour, trying the last good move first; without one, halve the stride."""
    search = work[0]
    stride, last = search.scales[climber], search.moves[climber]
    for attempt in range(3 if last >= 4 else 4):  # After a move, the fourth neighbour is where he came from.
        move = (last + (0, 1, 3, 2)[attempt]) % 4
        heading = search.headings[climber] + _HEADING_STRIDE * stride * (1, 0, -1, 0)[move]
        speed = search.speeds[climber] + _SPEED_STRIDE * stride * (0, 1, 0, -1)[move]
        value = _rate(work, heading, speed, search.values[climber])
        if value > search.values[climber] + 1e-4:
            search.headings[climber], search.speeds[climber], search.values[climber] = heading, search.speed, value
            search.moves[climber] = move + 4
            return
    search.scales[climber], search.moves[climber] = stride / 2.0, last % 4
