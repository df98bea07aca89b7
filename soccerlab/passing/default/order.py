"""The order in which the search tries kicks, from coarse to fine. It does not depend on the budget.

`next_kick` names a kick, and `note_value` hears what it was worth. First come guesses in growing batches, and then
ever finer grids of all kicks. Those that come near the best become *climbers*, which after each batch or grid try
their neighbours in heading and speed at ever finer strides.
"""

import math

import numpy as np

from soccerlab.passing.default.guesses import GUESSES, take_guess
from soccerlab.passing.default.race_state import kernel
from soccerlab.passing.default.rating import DRIBBLED, HELD, PASSED, SHOT, WORST
from soccerlab.world.geometry import direction_of
from soccerlab.world.kick import speed_range
from soccerlab.world.scene_record import Record, record_type

FASTEST_DRIBBLE = 1.8  # m/cycle
# The lists of guesses, the way in which each is meant, and whose turn it is.
PASSES, SHOTS, DRIBBLES, HOLDS = range(4)
_WAYS = np.array([PASSED, PASSED, DRIBBLED, HELD])
_TURNS = np.array([PASSES, SHOTS, DRIBBLES, PASSES, PASSES, DRIBBLES, PASSES, PASSES, DRIBBLES, SHOTS, PASSES, HOLDS])
_FIRST_BATCH = 20  # passes before the first climb

_CLIMBERS = 48
_HEADING_STRIDE, _SPEED_STRIDE = 5.0, 0.25  # degrees and m/cycle, of a new climber
_DRIBBLE_STRIDES = 2.0, 0.5  # factors on those for a dribble, whose ball is slow
_FINEST_STRIDE = 0.1  # as a share of those
_LEAST_GAIN = 1e-5  # for which a climber moves, as a share of the hope
_SWEEPS = np.array([(8.0, 0.5), (3.0, 0.25), (1.0, 0.05)])  # degrees and m/cycle between the kicks of a grid
_SEEDING, _CLIMBING, _POLISHING = range(3)
_NOBODY_CLIMBS = -1

# A climber's scale is its stride, as a share of that of a new climber.
ORDER = record_type(
    [
        ("guesses", GUESSES, (len(_WAYS),)),
        *[(name, np.float64, (_CLIMBERS,)) for name in ("headings", "speeds", "values", "scales")],
        *[(name, np.int64, (_CLIMBERS,)) for name in ("moves", "ways")],
        # `hope` is what a new climber may yet gain.
        *[(name, np.float64) for name in ("best", "hope", "grid_speed")],
        *[(name, np.int64) for name in ("assessed", "last_way", "phase", "climbers", "climber", "attempt")],
        *[(name, np.int64) for name in ("turn", "batch", "in_batch", "sweep", "grid_turn", "grid_way")],
        # The kick to try. Its exact value matters only above `floor`.
        *[(name, np.float64) for name in ("heading", "speed", "floor", "scale")],
        ("way", np.int64),
    ]
)


@kernel
def begin_order(order: Record, hope: float, assessed: bool, dribbles: bool) -> None:
    """The guesses are for the caller to add. Unless kicks are `assessed`, they come as they are and none climbs."""
    order.best, order.hope, order.assessed, order.last_way = WORST, hope, assessed, HELD if dribbles else PASSED
    order.phase, order.climbers, order.climber, order.batch = _SEEDING, 0, _NOBODY_CLIMBS, _FIRST_BATCH
    order.turn = order.in_batch = order.sweep = order.grid_turn = order.grid_way = 0
    order.grid_speed = -1.0
    for sort in range(len(_WAYS)):
        order.guesses[sort].count = 0


@kernel
def next_kick(order: Record, race: Record, options: Record) -> bool:
    """Name a kick that one command gives; False once all have been tried. `options` are the best for each receiver."""
    while True:
        if order.phase != _SEEDING:
            named = _next_neighbour(order)
            if not named:
                _end_climb(order, race, options)
        elif order.sweep == len(_SWEEPS):
            return False
        else:
            named = _next_guess(order) if order.batch else _next_of_grid(order, race)
            order.phase = _SEEDING if named else _CLIMBING
        if named:
            server = race.setup.server
            slowest, fastest = speed_range(order.heading, race.start_vx, race.start_vy, race.kick_rate, server)
            if slowest <= fastest:
                order.speed = min(max(order.speed, slowest), fastest)
                return True
            note_value(order, np.float64(WORST))


@kernel
def _next_guess(order: Record) -> bool:
    """False at the end of a batch."""
    for _ in range(len(_TURNS) if order.in_batch < order.batch else 0):
        sort, order.turn = _TURNS[order.turn % len(_TURNS)], order.turn + 1
        if order.guesses[sort].count:
            vx, vy = take_guess(order.guesses[sort], order.assessed > 0)
            order.heading, order.speed, order.way = direction_of(vx, vy), math.hypot(vx, vy), _WAYS[sort]
            order.scale, order.floor = 1.0, order.best - order.hope
            order.in_batch += sort == PASSES
            return True
    order.batch, order.in_batch = 2 * order.batch if order.in_batch == order.batch else 0, 0
    return False


@kernel
def _next_of_grid(order: Record, race: Record) -> bool:
    """False at the end of a grid. It goes outwards from the direction of attack, where the best kicks mostly lie."""
    heading_gap, speed_gap = _SWEEPS[order.sweep, 0], _SWEEPS[order.sweep, 1]
    while order.grid_turn < round(360.0 / heading_gap):
        heading = heading_gap * ((order.grid_turn + 1) // 2) * (1 if order.grid_turn % 2 else -1)
        slowest, fastest = speed_range(heading, race.start_vx, race.start_vy, race.kick_rate, race.setup.server)
        if order.grid_speed < 0.0:
            is_last = order.sweep == len(_SWEEPS) - 1
            order.grid_speed = speed_gap * math.floor(fastest / speed_gap + 1e-9) if is_last else fastest
        if order.grid_speed < max(slowest, 0.99 * speed_gap):
            order.grid_turn, order.grid_speed = order.grid_turn + 1, -1.0
            continue
        order.heading, order.speed, order.way = heading, order.grid_speed, order.grid_way
        order.scale = min(1.0, 0.7 * heading_gap / _HEADING_STRIDE)
        order.floor = WORST if order.sweep == 0 else order.best - order.hope * order.scale
        order.grid_way += 1
        if order.grid_way > (order.last_way if order.grid_speed <= FASTEST_DRIBBLE else PASSED):
            order.grid_way, order.grid_speed = PASSED, max(order.grid_speed - speed_gap, 0.0)
        return True
    order.sweep, order.grid_turn = order.sweep + 1, 0
    return False


@kernel
def _end_climb(order: Record, race: Record, options: Record) -> None:
    """Before the finest grid, the best pass to each receiver climbs too, so that the alternatives are sound."""
    if order.phase == _POLISHING:
        order.climbers = 0
    polishes = order.phase == _CLIMBING and order.sweep == len(_SWEEPS) - 1 and order.assessed
    order.phase = _POLISHING if polishes else _SEEDING
    if polishes:
        order.climbers = 0
        for receiver in range(SHOT + 1):
            option = options[receiver]
            if option.value > WORST and receiver != race.kicker:
                order.heading, order.speed = direction_of(option.vx, option.vy), math.hypot(option.vx, option.vy)
                order.way, order.scale = PASSED, 0.5
                _add_climber(order, option.value)


@kernel
def _next_neighbour(order: Record) -> bool:
    """Of the most hopeful climber, who tries his last good move first. False if none may beat the best kick."""
    while order.climber == _NOBODY_CLIMBS:
        chosen, highest = _NOBODY_CLIMBS, WORST if order.phase == _POLISHING else order.best
        for climber in range(order.climbers):
            if order.scales[climber] >= _FINEST_STRIDE and _promise(order, climber) > highest:
                chosen, highest = climber, _promise(order, climber)
        if chosen == _NOBODY_CLIMBS:
            return False
        if order.phase == _CLIMBING and _shares_a_hill(order, chosen):
            order.scales[chosen] = 0.0
        else:
            order.climber, order.attempt = chosen, 0
    climber = order.climber
    (heading_stride, speed_stride), move = _strides(order, climber), _move(order)
    order.heading = order.headings[climber] + heading_stride * (1, 0, -1, 0)[move]
    order.speed = order.speeds[climber] + speed_stride * (0, 1, 0, -1)[move]
    order.way, order.floor = order.ways[climber], order.values[climber]
    return True


@kernel
def _move(order: Record) -> int:
    return (order.moves[order.climber] + (0, 1, 3, 2)[order.attempt]) % 4


@kernel
def _promise(order: Record, climber: int) -> float:
    return order.values[climber] + order.hope * order.scales[climber]


@kernel
def _strides(order: Record, climber: int) -> tuple[float, float]:
    """In degrees, and in m/cycle."""
    of_heading, of_speed = _DRIBBLE_STRIDES if order.ways[climber] == DRIBBLED else (1.0, 1.0)
    return of_heading * _HEADING_STRIDE * order.scales[climber], of_speed * _SPEED_STRIDE * order.scales[climber]


@kernel
def _shares_a_hill(order: Record, climber: int) -> bool:
    """Whether a better climber is within his stride."""
    heading_stride, speed_stride = _strides(order, climber)
    for other in range(order.climbers):
        if (
            order.values[other] > order.values[climber]
            and order.ways[other] == order.ways[climber]
            and abs(order.headings[other] - order.headings[climber]) <= heading_stride
            and abs(order.speeds[other] - order.speeds[climber]) <= speed_stride
        ):
            return True
    return False


@kernel
def note_value(order: Record, value: float) -> None:
    """Of the kick just named. A climber goes to his first better neighbour; without one, he halves his stride."""
    order.best, climber = max(order.best, value), order.climber
    if climber == _NOBODY_CLIMBS:
        if value > max(order.floor, WORST) and order.way != HELD and order.assessed:
            _add_climber(order, value)
    elif value > order.values[climber] + _LEAST_GAIN * order.hope:
        order.headings[climber], order.speeds[climber], order.values[climber] = order.heading, order.speed, value
        order.moves[climber], order.climber = _move(order) + 4, _NOBODY_CLIMBS
    else:
        order.attempt += 1
        if order.attempt == (3 if order.moves[climber] >= 4 else 4):  # After a move, the fourth is where he came from.
            order.scales[climber], order.moves[climber] = order.scales[climber] / 2.0, order.moves[climber] % 4
            order.climber = _NOBODY_CLIMBS


@kernel
def _add_climber(order: Record, value: float) -> None:
    """The kick just named. If all places are taken, it gets that of the least hopeful climber."""
    slot = order.climbers
    if slot < _CLIMBERS:
        order.climbers += 1
    else:
        slot = 0
        for other in range(_CLIMBERS):
            if _promise(order, other) < _promise(order, slot):
                slot = other
        if _promise(order, slot) > value + order.hope * order.scale:
            return
    order.headings[slot], order.speeds[slot], order.values[slot] = order.heading, order.speed, value
    order.scales[slot], order.moves[slot], order.ways[slot] = order.scale, 0, order.way
