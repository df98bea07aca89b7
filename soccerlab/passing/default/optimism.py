"""How much oftener than the race says an action is lost, when a player has chosen it on his own view.

He picks the kick that the errors of his view and of the model flatter most, and the race knows no mishap of his own
side. An action's *risk* is minus the logarithm of its chance. The true risk is a multiple of the race's, plus some for
each metre of the ball's way.
"""

import math
from typing import NamedTuple

import numpy as np

from soccerlab.compiler import jitable
from soccerlab.passing.default.race_state import kernel
from soccerlab.passing.default.rating import GOAL, SHOT, cost_of_loss
from soccerlab.value.places import worth_at
from soccerlab.world.numeric import Real
from soccerlab.world.scene_record import Record


class Optimism(NamedTuple):
    """Of one sort of action."""

    factor: float  # on the race's risk; at least 1
    per_metre: float


# From the part `optimism` of the study `planner`. A hold counts as a dribble.
OPTIMISM = {"dribble": Optimism(2.11, 0.0073), "pass": Optimism(2.34, 0.0028), "shot": Optimism(1.66, 0.0044)}
_BY_SORT = np.array([OPTIMISM[sort] for sort in ("dribble", "pass", "shot")])


@jitable
def true_chance(raced: Real, length: Real, factor: float, per_metre: float) -> Real:
    """Of an action of so many metres, to which the race has given the chance `raced`."""
    return raced**factor * np.exp(-per_metre * length)


def raced_chance(stated: Real, length: Real, factor: float, per_metre: float) -> Real:
    """The inverse of `true_chance`."""
    return np.minimum(stated * np.exp(per_metre * length), 1.0) ** (1.0 / factor)


@kernel
def allow_for_optimism(race: Record, sums: Record, model: Record, rating: Record) -> None:
    """Amend the sums and the rating of the action just raced. What more is lost counts as lost half way."""
    sort = 0 if race.fetch else 2 if rating.receiver == SHOT else 1
    dx, dy, raced = rating.meeting_x - race.start_x, rating.meeting_y - race.start_y, max(rating.probability, 1e-9)
    stays = true_chance(raced, math.sqrt(dx * dx + dy * dy), _BY_SORT[sort, 0], _BY_SORT[sort, 1]) / raced
    lost, x, y = (1.0 - stays) * max(1.0 - sums.lost, 0.0), race.start_x + dx / 2.0, race.start_y + dy / 2.0
    lost_value = sums.lost_value - lost * cost_of_loss(sums, worth_at(model.places, -x, y))
    sums.value, sums.lost_value = stays * (sums.value - sums.lost_value) + lost_value, lost_value
    sums.lost, sums.lost_x, sums.lost_y = sums.lost + lost, sums.lost_x + lost * x, sums.lost_y + lost * y
    sums.share[GOAL] *= stays
    rating.probability, rating.share = stays * rating.probability, stays * rating.share
