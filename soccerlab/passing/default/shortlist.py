"""The actions that wait for a look at their next action, and which of them deserves it most.

An action's *promise* is its value so far, plus what the look added to the most similar action, plus a bonus that is
the larger the less that one resembles it. So the search neither looks twice at one place nor overlooks another.
"""

import math

import numpy as np

from soccerlab.passing.default.race_state import kernel
from soccerlab.passing.default.rating import HOLD, RATING, WORST
from soccerlab.world.scene_record import Record, record_type

_WAITING, _REMEMBERED = 64, 48
_ALIKE = 4.0  # m between two meeting points, beyond which one says nothing of the other
_CURIOSITY, _LEAST_STAKE = 0.12, 0.03  # the full bonus, as a share of the position's value plus so many goals
_CURIOSITY_FOR_A_HOLD = 1.0  # All its value is in the next kick, which may be one that he cannot make now.
SHORTLIST = record_type(
    [
        ("waiting", RATING, (_WAITING,)),
        *[(name, np.float64, (_WAITING,)) for name in ("novelty", "likely_gain", "promise")],
        *[(name, np.float64, (_REMEMBERED,)) for name in ("seen_x", "seen_y", "seen_receiver", "seen_gain")],
        *[(name, np.int64) for name in ("count", "seen")],
    ]
)


@kernel
def add_action(shortlist: Record, rating: Record) -> None:
    """In a full list it takes the place of the least promising."""
    slot = shortlist.count
    if slot < _WAITING:
        shortlist.count += 1
    else:
        slot = 0
        for other in range(_WAITING):
            if shortlist.promise[other] < shortlist.promise[slot]:
                slot = other
        if shortlist.promise[slot] > rating.value + _bonus(rating):
            return
    shortlist.waiting[slot] = rating
    shortlist.novelty[slot], shortlist.likely_gain[slot] = 1.0, 0.0
    shortlist.promise[slot] = rating.value + _bonus(rating)
    for seen in range(min(shortlist.seen, _REMEMBERED)):
        _learn_from(shortlist, slot, seen)


@kernel
def _bonus(rating: Record) -> float:
    curiosity = _CURIOSITY_FOR_A_HOLD if rating.receiver == HOLD else _CURIOSITY
    return curiosity * rating.share * (abs(rating.if_kept) + _LEAST_STAKE)


@kernel
def _learn_from(shortlist: Record, slot: int, seen: int) -> None:
    rating = shortlist.waiting[slot]
    if rating.receiver == shortlist.seen_receiver[seen]:
        dx, dy = rating.meeting_x - shortlist.seen_x[seen], rating.meeting_y - shortlist.seen_y[seen]
        novelty = math.sqrt(dx * dx + dy * dy) / _ALIKE
        if novelty < shortlist.novelty[slot]:
            shortlist.novelty[slot], shortlist.likely_gain[slot] = novelty, (1.0 - novelty) * shortlist.seen_gain[seen]
            shortlist.promise[slot] = rating.value + shortlist.likely_gain[slot] + math.sqrt(novelty) * _bonus(rating)


@kernel
def most_promising(shortlist: Record, above: float, receivers: int) -> int:
    """The slot of the action with the highest promise, of those whose receiver's bit is set; -1 if none is `above`."""
    chosen = -1
    for slot in range(shortlist.count):
        if shortlist.promise[slot] > max(above, WORST) and receivers >> shortlist.waiting[slot].receiver & 1:
            chosen, above = slot, shortlist.promise[slot]
    return chosen


@kernel
def strike_off(shortlist: Record, slot: int, gain: float) -> None:
    """Remove an action to whose value the look has added `gain`."""
    rating, seen, last = shortlist.waiting[slot], shortlist.seen % _REMEMBERED, shortlist.count - 1
    shortlist.seen_x[seen], shortlist.seen_y[seen] = rating.meeting_x, rating.meeting_y
    shortlist.seen_receiver[seen], shortlist.seen_gain[seen] = rating.receiver, gain
    shortlist.waiting[slot], shortlist.promise[slot] = shortlist.waiting[last], shortlist.promise[last]
    shortlist.novelty[slot], shortlist.likely_gain[slot] = shortlist.novelty[last], shortlist.likely_gain[last]
    shortlist.seen, shortlist.count = shortlist.seen + 1, last
    for other in range(last):
        _learn_from(shortlist, other, seen)
