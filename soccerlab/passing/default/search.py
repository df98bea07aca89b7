"""The anytime search. The kicker's team is on the left.

It rates kicks in an `order` that does not depend on the budget and keeps the best, so more budget is never worse.
A step is one kick rated. Without an *outlook* it weighs single passes and shots, in metres. With one it also dribbles
and holds, values in goals, and spends about half its steps on the next actions of those on a `shortlist`, which only
then count. Numba compiles the two uses apart, each without the other's branches.
"""

import numpy as np
from numpy.typing import NDArray

from soccerlab.compiler import clock, compiled
from soccerlab.passing.default.dribbles import guess_dribbles, guess_holds
from soccerlab.passing.default.guesses import guess_passes, guess_shots
from soccerlab.passing.default.order import DRIBBLES, HOLDS, ORDER, PASSES, SHOTS, begin_order, next_kick, note_value
from soccerlab.passing.default.outlook import (
    appraise,
    begin_outlook,
    has_sequel,
    in_goals,
    look_ahead,
    may_play,
    preference,
    rate_action,
)
from soccerlab.passing.default.race_state import kernel, set_scene, to_lower_wing
from soccerlab.passing.default.rating import (
    HOLD,
    PASSED,
    RATING,
    WORST,
    cost_of_loss,
    explain_kick,
    rate_kick,
    receiver_of,
    set_stakes,
)
from soccerlab.passing.default.shortlist import SHORTLIST, add_action, most_promising, strike_off
from soccerlab.world.geometry import from_polar
from soccerlab.world.pitch import HALF_LENGTH, NOBODY, PENALTY_AREA_LENGTH
from soccerlab.world.scene_record import Record, record_type

# The best kick to each team-mate, of which the kicker's own is a dribble; the best shot; the best way to hold the
# ball; and the best kick that reaches nobody.
OPTIONS = HOLD + 2

_STEPS_PER_CLOCK_READING = 2
_HOPE = 0.12  # what a new climber may yet gain, as a share of the cost of a loss plus `_TYPICAL_GAIN`
_TYPICAL_GAIN = 10.0  # m
_HOPE_IN_CHANCE = 0.3  # the same, as a share of the present position value
_HEAD_START = 24  # steps by which first actions stay ahead of next ones
_CLEAR_GAIN = 0.5  # as a share of a new climber's hope; an action with such promise need not wait for that
_UNDREAMED_OF = 1.5, 0.03  # a position may be worth so many times the best one yet, and so many goals more
_ALTERNATIVES, _ALTERNATIVES_FROM = 4, 150  # options that get a look even without promise, after so many steps
_LEAST_VARIETY = 3
_ANY_RECEIVER = 2**OPTIONS - 1

SEARCH = record_type(
    [
        ("order", ORDER),
        ("shortlist", SHORTLIST),
        ("rating", RATING),
        # The values of the best option, of its loss, and of the best position that any action has led to.
        *[(name, np.float64) for name in ("chosen", "if_lost", "best_position", "deadline")],
        *[(name, np.int64) for name in ("step_limit", "next_reading")],
        ("receivers", np.int64),  # a bit for each who has had an action on the shortlist
        ("variety", np.int64),  # their number
    ]
)


@compiled
def search_scene(
    searches: NDArray[np.void],
    races: NDArray[np.void],
    all_sums: NDArray[np.void],
    models: NDArray[np.void],
    options: NDArray[np.void],
    outlooks: NDArray[np.void] | None,
    caution: float,
    shots: bool,
    step_limit: int,
    deadline: float,
) -> None:
    """Fill in the `OPTIONS` ratings; those not found have the value WORST. The other arrays hold one record each.

    `deadline` is a reading of `time.perf_counter`, or 0 for none. At least one option is always found.
    """
    search = searches[0]
    search.step_limit, search.deadline, search.next_reading, search.chosen = step_limit, deadline, 0, WORST
    # What this calls directly would be compiled a second time, for the options of a function that Python calls.
    if outlooks is None:
        _search(search, races[0], all_sums[0], models[0], options, None, caution, shots)
    else:
        _search(search, races[0], all_sums[0], models[0], options, outlooks[0], caution, shots)


@kernel
def _search(
    search: Record,
    race: Record,
    sums: Record,
    model: Record,
    options: NDArray[np.void],
    outlook: Record,
    caution: float,
    shots: bool,
) -> None:
    """All rating is called from here: numba compiles a kernel again into each caller, at every depth."""
    y_sign, order, rating = to_lower_wing(race.setup), search.order, search.rating
    set_scene(race)
    set_stakes(sums, race, model, caution, shots)
    for option in range(OPTIONS):
        options[option].value = WORST
    if outlook is not None:
        begin_outlook(outlook, race)
    _begin(search, race, sums, model, outlook)
    steps, next_steps, more = 0, 0, True
    while more and not _is_spent(search, steps + next_steps):
        more = next_kick(order, race, options)
        if more:
            (vx, vy), value, steps = _velocity(order, race), WORST, steps + 1
            if outlook is not None:
                sums.least_chance = _least_chance(search, race, vx)
                if rate_action(race, sums, model, vx, vy, order.way, rating) and may_play(outlook, race, rating):
                    appraise(outlook, race, race, sums, model, outlook.chance_now, rating)
                    value = rating.value = rating.value + preference(outlook, race, rating)
                    _take_up(search, options, has_sequel(outlook, rating))
            elif rate_kick(race, sums, model, vx, vy, np.int64(0), order.floor):
                value, option = sums.value, options[receiver_of(race, sums)]
                if value > option.value:
                    explain_kick(race, sums, vx, vy, option)
                search.chosen = max(search.chosen, value)
            note_value(order, value)
        if outlook is not None:
            slot = _due_for_a_look(search, options, steps, next_steps if more else -_HEAD_START)
            if slot >= 0:
                gain = look_ahead(outlook, race, sums, model, search.shortlist.waiting[slot])
                _offer(search, options, search.shortlist.waiting[slot], gain)
                strike_off(search.shortlist, slot, gain)
                next_steps, more = outlook.steps, True
    if search.chosen == WORST:  # The ball is too fast to steer: all that is left is to let it run.
        sums.least_chance = 0.0
        rate_kick(race, sums, model, race.start_vx, race.start_vy, np.int64(0), WORST)
        explain_kick(race, sums, race.start_vx, race.start_vy, options[NOBODY])
        if outlook is not None:
            appraise(outlook, race, race, sums, model, outlook.chance_now, options[NOBODY])
    for option in range(OPTIONS):
        options[option].vy *= y_sign
        options[option].meeting_y *= y_sign


@kernel
def _begin(search: Record, race: Record, sums: Record, model: Record, outlook: Record) -> None:
    order, hope, few = search.order, _HOPE * (_TYPICAL_GAIN + cost_of_loss(sums, sums.worth_now)), np.bool_(False)
    if outlook is None:
        begin_order(order, hope, np.bool_(True), few)
        guess_shots(order.guesses[PASSES], race, sums)
    else:
        search.shortlist.count = search.shortlist.seen = search.receivers = search.variety = 0
        search.best_position = in_goals(outlook, model, outlook.chance_now, sums.worth_now)
        hope = in_goals(outlook, model, _HOPE_IN_CHANCE * abs(outlook.chance_now), model.least_worth + hope)
        dribbles = outlook.settings.dribbles > 0.0 and not race.setup.restart
        begin_order(order, hope, outlook.settings.assessment > 0.0, dribbles)
        guess_shots(order.guesses[SHOTS], race, sums)
        if dribbles:
            guess_dribbles(order.guesses[DRIBBLES], race, sums, model, few)
            guess_holds(order.guesses[HOLDS], race)
    guess_passes(order.guesses[PASSES], race, sums, model, few, np.bool_(outlook is not None))


@kernel
def _is_spent(search: Record, steps: int) -> bool:
    """Whether there is a plan, and no budget for more."""
    if search.chosen == WORST:
        return False
    if search.deadline > 0.0 and steps >= search.next_reading:
        search.next_reading = steps + _STEPS_PER_CLOCK_READING
        return steps >= search.step_limit or clock() >= search.deadline
    return steps >= search.step_limit


@kernel
def _velocity(order: Record, race: Record) -> tuple[float, float]:
    """Of the kick to try; exactly the ball's own if it needs no kick."""
    vx, vy = from_polar(order.speed, order.heading)
    return (race.start_vx, race.start_vy) if abs(vx - race.start_vx) + abs(vy - race.start_vy) < 1e-9 else (vx, vy)


@kernel
def _least_chance(search: Record, race: Record, vx: float) -> float:
    """Below which the kick to try cannot well beat the best option. One that may reach the area may be a goal.

    None is given up before there are alternatives to show.
    """
    if search.chosen == WORST or not search.order.assessed or search.variety < _LEAST_VARIETY:
        return 0.0
    at_best = _UNDREAMED_OF[0] * abs(search.best_position) + _UNDREAMED_OF[1]
    rest_x = race.start_x + vx / (1.0 - race.setup.server.ball_decay)
    if search.order.way == PASSED and max(rest_x, race.start_x) > HALF_LENGTH - PENALTY_AREA_LENGTH:
        at_best = max(at_best, 1.0 if rest_x > HALF_LENGTH else 0.5)
    return 0.9 * (search.chosen - search.if_lost) / max(at_best - search.if_lost, 1e-6)


@kernel
def _take_up(search: Record, options: NDArray[np.void], has_sequel: bool) -> None:
    """Put the action just appraised on the shortlist or, if nothing follows it, among the options."""
    if has_sequel:
        search.best_position = max(search.best_position, search.rating.if_kept)
        search.order.hope = max(search.order.hope, _HOPE_IN_CHANCE * search.best_position)
        add_action(search.shortlist, search.rating)
        search.variety += not search.receivers >> search.rating.receiver & 1
        search.receivers |= 1 << search.rating.receiver
    else:
        _offer(search, options, search.rating, np.float64(0.0))


@kernel
def _offer(search: Record, options: NDArray[np.void], rating: Record, gain: float) -> None:
    """Keep an action to whose value its next one adds `gain`, if it is the best for its receiver."""
    rating.value += gain
    if rating.value > options[rating.receiver].value:
        options[rating.receiver] = rating
    if rating.value > search.chosen:
        search.chosen, search.if_lost = rating.value, rating.if_lost


@kernel
def _due_for_a_look(search: Record, options: NDArray[np.void], steps: int, next_steps: int) -> int:
    """The slot on the shortlist whose next action is to be planned now, or -1."""
    if not search.order.assessed:
        return search.shortlist.count - 1
    if search.chosen > WORST and next_steps + _HEAD_START >= steps:
        clearly_better = search.chosen + _CLEAR_GAIN * search.order.hope
        return most_promising(search.shortlist, clearly_better, np.int64(_ANY_RECEIVER)) if next_steps < steps else -1
    slot = most_promising(search.shortlist, search.chosen, np.int64(_ANY_RECEIVER))
    if slot >= 0 or steps < _ALTERNATIVES_FROM:
        return slot
    missing, found = 0, 0
    for option in range(HOLD + 1):
        missing, found = missing | (options[option].value == WORST) << option, found + (options[option].value > WORST)
    return most_promising(search.shortlist, np.float64(WORST), missing) if found <= _ALTERNATIVES else -1
