"""The races of many kicks as arrays to learn from, and the probability that a network gives each kick."""

import math
from collections.abc import Iterable
from typing import NamedTuple, Self

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from soccerlab.compiler import compiled
from soccerlab.learning import Array, Namespace
from soccerlab.passing.default.dribbles import fetch_cycle
from soccerlab.passing.default.race import next_cycle, start_kick
from soccerlab.passing.default.race_state import (
    FEATURE,
    FEATURE_COUNT,
    FEATURES,
    HORIZON,
    SCRAMBLE_COUNT,
    new_race,
    set_scene,
)
from soccerlab.passing.default.rating import DRIBBLED, HELD, PASSED
from soccerlab.progress import with_progress
from soccerlab.world.motion import roll_distance
from soccerlab.world.numeric import Bools, Ints, Singles
from soccerlab.world.pitch import NOBODY, PLAYERS, TEAM_SIZE
from soccerlab.world.scene_record import Record, record_type

_STRAYED, _STRAYED_PER_METRE = 0.8, 0.15  # m, and m per m rolled, beyond which something has deflected the ball
_LARGEST_LOGIT = 20.0
_LATE = 3  # cycles
# Of a candidate, beside his features. `keeps` is the chance that the ball is in play, if he is an onside team-mate.
# The last two are the chances that a ball which nobody takes has hit the kicker, or gone in, by his cycle.
_DETAILS = record_type([(name, np.float64) for name in ("cycle", "player", "keeps", "blocked", "scored")])


class Rows(NamedTuple):
    """One for each candidate."""

    features: Singles  # (rows, FEATURE_COUNT)
    opens: Singles  # 1 for the first candidate of a cycle
    # What his taking adds to the kick's success: the chance that the ball is still in play, if he is an onside
    # team-mate, less the chance that it would have gone into the goal later.
    gain: Singles
    blocked_later: Singles  # the chance that a ball which nobody takes hits the kicker after this cycle
    at_risk: Singles  # 1 if the ball is known to have been free as the cycle began
    taken: Singles  # 1 if he took it


class Kicks(NamedTuple):
    """One for each kick."""

    rows: Ints  # the number of its candidates
    scramble: Singles  # (kicks, SCRAMBLE_COUNT)
    blocked: Singles  # the chance that a ball which nobody takes hits the kicker; 0 if no team-mate could collect it
    scored: Singles  # the chance that a ball which nobody takes goes into the goal
    succeeded: Singles  # 1 if it was kept or scored, else 0; or a probability
    weight: Singles  # of `succeeded`, beside who took the ball and when


class Candidates(NamedTuple):
    """The candidates of many kicks, one kick after the other."""

    rows: Rows
    kicks: Kicks

    @classmethod
    def joined(cls, parts: Iterable[Self]) -> Self:
        rows, kicks = zip(*parts, strict=True)
        joined_rows = Rows._make(map(np.concatenate, zip(*rows, strict=True)))
        return cls(joined_rows, Kicks._make(map(np.concatenate, zip(*kicks, strict=True))))

    def where(self, chosen: Bools) -> Self:
        """Those of some kicks."""
        of_rows = np.repeat(chosen, self.kicks.rows)
        rows = Rows._make(column[of_rows] for column in self.rows)
        return self._replace(rows=rows, kicks=Kicks._make(column[chosen] for column in self.kicks))


class Layout(NamedTuple):
    """For each row: the number of its cycle among all the rows' cycles, its kick, and that kick's first row."""

    cycle: Ints
    kick: Ints
    first: Ints

    @classmethod
    def of(cls, candidates: Candidates) -> Self:
        counts = candidates.kicks.rows
        kick = np.repeat(np.arange(len(counts)), counts)
        return cls(np.cumsum(candidates.rows.opens, dtype=int) - 1, kick, (np.cumsum(counts) - counts)[kick])


class Prediction(NamedTuple):
    """What a network makes of candidates."""

    probability: Array  # (kicks,): of success
    free: Array  # (rows,): the probability that nobody has taken the ball before this cycle
    hazard: Array  # (rows,): the probability that he takes it, if so
    surprise: Array  # (rows,): minus the log-likelihood of `at_risk` and `taken`


def prediction(logits: Array, rebound: Array, candidates: Candidates, layout: Layout, xp: Namespace = np) -> Prediction:
    """The sums of `rating.rate_kick` for all kicks at once, in a form that JAX can differentiate."""
    rows, kicks = candidates
    logits = xp.minimum(logits, _LARGEST_LOGIT)
    missed = xp.log1p(_sums(xp.exp(logits), layout.cycle, len(logits), xp))[layout.cycle]  # -log of that chance
    before = xp.cumsum(missed * rows.opens) - missed
    free, hazard = xp.exp(before[layout.first] - before), xp.exp(logits - missed)
    collected = 0.5 + 0.5 * xp.tanh(0.5 * kicks.scramble @ rebound)
    takings = free * hazard * (rows.gain - collected[layout.kick] * rows.blocked_later)
    untaken = collected * kicks.blocked + kicks.scored
    probability = xp.clip(_sums(takings, layout.kick, len(collected), xp) + untaken, 0.0, 1.0)
    return Prediction(probability, free, hazard, rows.at_risk * rows.opens * missed - rows.taken * logits)


def _sums(values: Array, groups: Array, count: int, xp: Namespace) -> Array:
    return xp.bincount(groups, values, **{"minlength" if xp is np else "length": count})


def find_candidates(kicks: pd.DataFrame) -> Candidates:
    """Race every kick. Each row has a `scene` in which the left team kicks, the kick's `vx`, `vy` and `called`,
    and, if its end is known:

    kept, goal            how it ended
    first                 who took the ball, or -1
    cycles, end_x, end_y  when and where it was taken, or play stopped

    Dribbles and holds have their `way` too, from `with_fetches`.
    """
    most, known = (HORIZON + 1) * PLAYERS, "kept" in kicks
    features, details = np.empty((most, FEATURE_COUNT), np.float32), np.empty(most, _DETAILS)
    found, scrambles = [], np.empty((len(kicks), SCRAMBLE_COUNT), np.float32)
    (blocked, scored), (taken, free_until) = np.zeros((2, len(kicks))), np.full((2, len(kicks)), -1)
    named = features.view(FEATURES)[:, 0]
    for number, kick in enumerate(with_progress(kicks.itertuples(), "Racing", "kick", len(kicks))):
        race = new_race(kick.scene, bool(kick.called))
        count, blocked[number], scored[number] = _list_candidates(
            race, kick.vx, kick.vy, getattr(kick, "way", PASSED), named, details, scrambles[number]
        )
        found.append((features[:count].copy(), details[:count].copy()))
        if known and _stayed_on_path(kick):
            end = _cycle_of_end(kick)
            taken[number] = _taker(details[:count], features[:count], end, kick.first)
            free_until[number] = end - (taken[number] < 0 and kick.first != kick.scene.kicker)

    counts = np.array([len(each) for each, _ in found])
    owner = np.repeat(np.arange(len(kicks)), counts)
    place = np.arange(len(owner)) - (np.cumsum(counts) - counts)[owner]
    details = np.concatenate([each for _, each in found])
    cycle = details["cycle"]
    rows = Rows(
        features=np.concatenate([each for each, _ in found]),
        opens=(place == 0) | (cycle != np.roll(cycle, 1)),
        gain=details["keeps"] - (scored[owner] - details["scored"]),
        blocked_later=blocked[owner] - details["blocked"],
        at_risk=cycle <= free_until[owner],
        taken=place == taken[owner],
    )
    succeeded = kicks.kept.to_numpy(bool) | kicks.goal.to_numpy(bool) if known else np.zeros(len(kicks))
    ends = np.array([blocked, scored, succeeded, np.full(len(kicks), known)], np.float32)
    return Candidates(Rows._make(np.asarray(column, np.float32) for column in rows), Kicks(counts, scrambles, *ends))


def with_fetches(kicks: pd.DataFrame) -> pd.DataFrame:
    """Those of the kicks after which the kicker can play on, with their `way` and the cycle of his `fetch`."""
    found = [_reading(new_race(kick.scene, True), kick.vx, kick.vy) for kick in kicks.itertuples()]
    ways, fetches = np.array(found, int).reshape(-1, 2).T
    return kicks.assign(way=ways, fetch=fetches)[fetches > 0]


@compiled
def _reading(races: NDArray[np.void], vx: float, vy: float) -> tuple[int, int]:
    set_scene(races[0])
    way = np.int64(DRIBBLED if fetch_cycle(races[0], vx, vy, np.int64(DRIBBLED)) else HELD)
    return int(way), fetch_cycle(races[0], vx, vy, way)


def _cycle_of_end(kick: Record) -> int:
    """A dribble's race ends when he should be back at the ball. If he is a little late and loses it, that counts."""
    fetch = getattr(kick, "fetch", 0)
    return fetch if fetch and fetch < kick.cycles <= fetch + _LATE else kick.cycles


def _stayed_on_path(kick: Record) -> bool:
    roll = roll_distance(1.0, kick.cycles, kick.scene.physics.server.ball_decay)
    x, y = kick.scene.ball[:2].tolist()
    strayed = math.hypot(x + roll * kick.vx - kick.end_x, y + roll * kick.vy - kick.end_y)
    return strayed < _STRAYED + _STRAYED_PER_METRE * roll * math.hypot(kick.vx, kick.vy)


def _taker(details: NDArray[np.void], features: Singles, cycle: int, player: int) -> int:
    """His row in that cycle; if the race left him out, his team's best; else -1."""
    players, slack = details["player"], features[:, FEATURE.slack]
    rows = np.flatnonzero((details["cycle"] == cycle) & (players // TEAM_SIZE == player // TEAM_SIZE))
    return max(rows.tolist(), key=lambda row: (players[row] == player, slack[row]), default=-1)


@compiled
def _list_candidates(
    races: NDArray[np.void],
    vx: float,
    vy: float,
    way: int,
    features: NDArray[np.void],
    details: NDArray[np.void],
    scramble: Singles,
) -> tuple[int, float, float]:
    """Fill in a row for each candidate. Give their count, and the chances that the ball is blocked and scored."""
    race = races[0]
    set_scene(race)
    start_kick(race, vx, vy, 0 if way == PASSED else fetch_cycle(race, vx, vy, way))
    for index in range(SCRAMBLE_COUNT):
        scramble[index] = race.scramble[index]
    count, cycle, in_play, blocked, scored = 0, 0, 1.0, 0.0, 0.0
    while not race.over:
        candidates = next_cycle(race, cycle)
        blocked += in_play * race.blocked * (race.collector != NOBODY)
        scored += in_play * race.scored
        in_play *= 1.0 - race.stopped
        for row in range(candidates):
            player = race.who[row]
            features[count] = race.features[row]
            detail = details[count]
            detail.cycle, detail.player, detail.blocked, detail.scored = cycle, player, blocked, scored
            detail.keeps = in_play if player < TEAM_SIZE and not race.offside[player] else 0.0
            count += 1
        cycle += 1
    # A dribble's ball that nobody takes is as good as a shot's.
    return count, blocked, scored + in_play * (0 < race.fetch == race.cycle)
