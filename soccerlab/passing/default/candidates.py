"""The races of many kicks as arrays to learn from, and the probability that a network gives each kick."""

import math
from collections.abc import Iterable
from typing import NamedTuple, Self

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from soccerlab.compiler import compiled
from soccerlab.learning import Array, Namespace
from soccerlab.passing.default.race import next_cycle, start_kick
from soccerlab.passing.default.race_state import (
    FEATURE,
    FEATURE_COUNT,
    FEATURES,
    HORIZON,
    SCRAMBLE_COUNT,
    Record,
    new_race,
    set_scene,
)
from soccerlab.progress import with_progress
from soccerlab.world.motion import roll_distance
from soccerlab.world.numeric import Floats, Ints, Singles
from soccerlab.world.pitch import NOBODY, PLAYERS, TEAM_SIZE

_STRAYED = 0.8, 0.15  # m, and m per m rolled, beyond which something has deflected the ball
_LARGEST_LOGIT = 20.0


class Rows(NamedTuple):
    """One for each chance."""

    features: Singles  # (rows, FEATURE_COUNT)
    opens: Singles  # 1 for the first chance of a cycle
    # What his taking adds to the kick's success: the chance that the ball is still in play, if he is an onside
    # team-mate, less the chance that it would have gone into the goal later.
    keeps: Singles
    blocked_later: Singles  # the chance that a ball which nobody takes hits the kicker after this cycle
    at_risk: Singles  # 1 if the ball is known to have been free as the cycle began
    taken: Singles  # 1 if he took it


class Kicks(NamedTuple):
    """One for each kick."""

    rows: Ints  # the number of its chances
    scramble: Singles  # (kicks, SCRAMBLE_COUNT)
    blocked: Singles  # the chance that a ball which nobody takes hits the kicker; 0 if no team-mate could collect it
    scored: Singles  # the chance that a ball which nobody takes goes into the goal
    kept: Singles  # 1 if it was kept or scored, else 0; or a probability
    weight: Singles  # of `kept`, beside who took the ball and when


class Chances(NamedTuple):
    """The chances of many kicks, one kick after the other."""

    rows: Rows
    kicks: Kicks

    @classmethod
    def joined(cls, parts: Iterable[Self]) -> Self:
        rows, kicks = zip(*parts, strict=True)
        joined_rows = Rows._make(map(np.concatenate, zip(*rows, strict=True)))
        return cls(joined_rows, Kicks._make(map(np.concatenate, zip(*kicks, strict=True))))


class Layout(NamedTuple):
    """For each row: the number of its cycle among all the rows' cycles, its kick, and that kick's first row."""

    cycle: Ints
    kick: Ints
    first: Ints

    @classmethod
    def of(cls, chances: Chances) -> Self:
        counts = chances.kicks.rows
        kick = np.repeat(np.arange(len(counts)), counts)
        return cls(np.cumsum(chances.rows.opens, dtype=int) - 1, kick, (np.cumsum(counts) - counts)[kick])


class Verdict(NamedTuple):
    """What a network makes of chances."""

    kept: Array  # (kicks,): the probability
    free: Array  # (rows,): the probability that nobody has taken the ball before this cycle
    hazard: Array  # (rows,): the probability that he takes it, if so
    surprise: Array  # (rows,): minus the log-likelihood of `at_risk` and `taken`


def verdict(logits: Array, rebound: Array, chances: Chances, layout: Layout, xp: Namespace = np) -> Verdict:
    """The sums of `rating.rate_kick` for all kicks at once, in a form that JAX can differentiate."""
    rows, kicks = chances
    logits = xp.minimum(logits, _LARGEST_LOGIT)
    missed = xp.log1p(_sums(xp.exp(logits), layout.cycle, len(logits), xp))[layout.cycle]  # -log of that chance
    before = xp.cumsum(missed * rows.opens) - missed
    free, hazard = xp.exp(before[layout.first] - before), xp.exp(logits - missed)
    collected = 0.5 + 0.5 * xp.tanh(0.5 * kicks.scramble @ rebound)
    takings = free * hazard * (rows.keeps - collected[layout.kick] * rows.blocked_later)
    untaken = collected * kicks.blocked + kicks.scored
    kept = xp.clip(_sums(takings, layout.kick, len(collected), xp) + untaken, 0.0, 1.0)
    return Verdict(kept, free, hazard, rows.at_risk * rows.opens * missed - rows.taken * logits)


def _sums(values: Array, groups: Array, count: int, xp: Namespace) -> Array:
    return xp.bincount(groups, values, **{"minlength" if xp is np else "length": count})


def find_chances(kicks: pd.DataFrame) -> Chances:
    """Race every kick. Each row has a `scene` in which the left team kicks, the kick's `vx`, `vy` and `called`,
    and, if its end is known:

    kept, goal            how it ended
    first                 who took the ball, or -1
    cycles, end_x, end_y  when and where it was taken, or play stopped
    """
    most, known = (HORIZON + 1) * PLAYERS, "kept" in kicks
    features, details = np.empty((most, FEATURE_COUNT), np.float32), np.empty((most, 5))
    found, scrambles = [], np.empty((len(kicks), SCRAMBLE_COUNT), np.float32)
    (blocked, scored), (taken, free_until) = np.zeros((2, len(kicks))), np.full((2, len(kicks)), -1)
    named = features.view(FEATURES)[:, 0]
    for number, kick in enumerate(with_progress(kicks.itertuples(), "Racing", "kick", len(kicks))):
        race = new_race(kick.scene, bool(kick.called))
        count, blocked[number], scored[number] = _list_chances(
            race, kick.vx, kick.vy, named, details, scrambles[number]
        )
        found.append((features[:count].copy(), details[:count].copy()))
        if known and _stayed_on_path(kick):
            taken[number] = _taker(details[:count], features[:count], kick.cycles, kick.first)
            free_until[number] = kick.cycles - (taken[number] < 0)

    counts = np.array([len(each) for each, _ in found])
    owner = np.repeat(np.arange(len(kicks)), counts)
    place = np.arange(len(owner)) - (np.cumsum(counts) - counts)[owner]
    cycle, _, keeps, blocked_so_far, scored_so_far = np.concatenate([each for _, each in found]).T
    keeps = keeps - (scored[owner] - scored_so_far)
    opens = (place == 0) | (cycle != np.roll(cycle, 1))
    columns = opens, keeps, blocked[owner] - blocked_so_far, cycle <= free_until[owner], place == taken[owner]
    rows = Rows(np.concatenate([each for each, _ in found]), *np.array(columns, np.float32))
    kept = kicks.kept.to_numpy(bool) | kicks.goal.to_numpy(bool) if known else np.zeros(len(kicks))
    weight = np.full(len(kicks), known)
    return Chances(rows, Kicks(counts, scrambles, *np.array([blocked, scored, kept, weight], np.float32)))


def _stayed_on_path(kick: Record) -> bool:
    roll = roll_distance(1.0, kick.cycles, kick.scene.physics.server.ball_decay)
    x, y = kick.scene.ball[:2].tolist()
    strayed = math.hypot(x + roll * kick.vx - kick.end_x, y + roll * kick.vy - kick.end_y)
    return strayed < _STRAYED[0] + _STRAYED[1] * roll * math.hypot(kick.vx, kick.vy)


def _taker(details: Floats, features: Singles, cycle: int, player: int) -> int:
    """The row of his chance in that cycle; if the race left him out, his team's best; else -1."""
    rows = np.flatnonzero((details[:, 0] == cycle) & (details[:, 1] // TEAM_SIZE == player // TEAM_SIZE))
    return max(rows.tolist(), key=lambda row: (details[row, 1] == player, features[row, FEATURE.slack]), default=-1)


@compiled
def _list_chances(
    races: NDArray[np.void], vx: float, vy: float, features: NDArray[np.void], details: Floats, scramble: Singles
) -> tuple[int, float, float]:
    """Fill in a row for each chance. Its `details` are the cycle, the player, `keeps`, and two sums so far:
    those that this returns after the count, of the chances that the ball is `blocked` and that it is `scored`."""
    race = races[0]
    set_scene(race, False)
    start_kick(race, vx, vy)
    for index in range(SCRAMBLE_COUNT):
        scramble[index] = race.scramble[index]
    count, cycle, in_play, blocked, scored = 0, 0, 1.0, 0.0, 0.0
    while not race.over:
        chances = next_cycle(race, cycle)
        blocked += in_play * race.blocked * (race.collector != NOBODY)
        scored += in_play * race.scored
        in_play *= 1.0 - race.stopped
        for row in range(chances):
            player = race.who[row]
            features[count] = race.features[row]
            details[count, 0], details[count, 1], details[count, 3], details[count, 4] = cycle, player, blocked, scored
            details[count, 2] = in_play if player < TEAM_SIZE and not race.offside[player] else 0.0
            count += 1
        cycle += 1
    return count, blocked, scored
