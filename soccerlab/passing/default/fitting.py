"""Learning the network from kicks whose end is known."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from tqdm.auto import tqdm

from soccerlab.passing.default.learner import Learner, batches
from soccerlab.passing.default.model import PassModel
from soccerlab.passing.default.network import HIDDEN, Layers, activations
from soccerlab.passing.default.race import next_cycle, start_kick
from soccerlab.passing.default.race_state import (
    FEATURE,
    FEATURE_COUNT,
    FEATURES,
    HORIZON,
    Record,
    new_race,
    set_scene,
)
from soccerlab.value.places import fit_places
from soccerlab.world.motion import roll_distance
from soccerlab.world.numeric import Floats, Ints, Singles, compiled
from soccerlab.world.pitch import PLAYERS, TEAM_SIZE

_TEACHER = (64, 32)  # hidden units
_BATCH = 128  # kicks
_OUTCOME_WEIGHT = 3.0  # of the loss on "kept or not", beside that on who took the ball and when
_SURPRISE = 0.002  # the least chance of either outcome, so that a freak does not steer the fit
_STRAYED = 0.8, 0.15  # m, and m per m rolled, beyond which something has deflected the ball


class Chances(NamedTuple):
    """The chances of many kicks, one after the other."""

    starts: Ints  # (kicks + 1,): each kick's first row
    features: Singles  # (rows, FEATURE_COUNT)
    cycle: Ints  # (rows,)
    keeps: Floats  # (rows,): the chance that the ball is still in play, if the player is an onside team-mate; else 0
    taken: Ints  # (kicks,): the row of the chance that was taken, or -1
    free_until: Ints  # (kicks,): the last cycle in which the chances are known to be missed or taken
    kept: Floats  # (kicks,): 1 or 0; NaN for a goal


def fit_pass_model(
    kicks: pd.DataFrame, attacks: Floats, *, teachers: int = 6, epochs: int = 20, seed: int = 0
) -> PassModel:
    """A model from kicks (see `find_chances`) and `places.attack_records`.

    Several larger networks learn from the kicks. The small one learns their mean, on made-up kicks too: that
    leaves it fewer quirks for a search to exploit than learning alone would.
    """
    chances = find_chances(kicks)
    networks = [fit_network(chances, hidden=_TEACHER, epochs=epochs, seed=seed + each) for each in range(teachers)]
    generator = np.random.default_rng(seed)
    features, weights = [], []
    for lesson in (chances, *(find_chances(_varied(kicks, spread, generator)) for spread in (0.2, 0.6))):
        free = keep_probability(networks, lesson)[1]
        features.append(lesson.features[free > _SURPRISE])
        weights.append(np.sqrt(free[free > _SURPRISE]))
    layers = _distil(networks, np.concatenate(features), np.concatenate(weights), epochs, generator)
    return PassModel(layers, fit_places(attacks))


def _varied(kicks: pd.DataFrame, spread: float, generator: np.random.Generator) -> pd.DataFrame:
    """Other kicks in the same scenes, called or not, about `spread` m/cycle from these."""
    vx, vy = kicks[["vx", "vy"]].to_numpy().T + generator.normal(0.0, spread, (2, len(kicks)))
    return kicks.assign(vx=vx, vy=vy, called=generator.random(len(kicks)) < 0.3)


def find_chances(kicks: pd.DataFrame) -> Chances:
    """Race every kick. Each row has a `scene` in which the left team kicks, and the columns

    vx, vy, called        the kick
    kept, goal            how it ended
    first                 who took the ball, or -1
    cycles, end_x, end_y  when and where it was taken, or play stopped
    """
    most = (HORIZON + 1) * PLAYERS
    features, details = np.empty((most, FEATURE_COUNT), np.float32), np.empty((most, 3))
    all_features, all_details, starts, taken, free_until = [], [], [0], [], []
    for kick in tqdm(kicks.itertuples(), desc="Racing", total=len(kicks), leave=False):
        server = kick.scene.physics.server
        race = new_race(kick.scene, bool(kick.called))
        count = _list_chances(race[0], kick.vx, kick.vy, features.view(FEATURES)[:, 0], details)
        rolled = roll_distance(np.array([kick.vx, kick.vy]), kick.cycles, server.ball_decay)
        strayed = math.dist(kick.scene.ball[:2] + rolled, (kick.end_x, kick.end_y))
        on_path = strayed < _STRAYED[0] + _STRAYED[1] * math.hypot(*rolled)
        rows = _stand_ins(details[:count], features[:count], kick.cycles, kick.first)
        taken.append(starts[-1] + rows[0] if on_path and len(rows) else -1)
        free_until.append(kick.cycles - (taken[-1] < 0) if on_path else -1)
        all_features.append(features[:count].copy())
        all_details.append(details[:count].copy())
        starts.append(starts[-1] + count)
    cycle, _, keeps = np.concatenate(all_details).T.copy()
    kept = np.where(kicks.goal, np.nan, kicks.kept.astype(float))
    return Chances(
        np.array(starts),
        np.concatenate(all_features),
        cycle.astype(int),
        keeps,
        np.array(taken),
        np.array(free_until),
        kept,
    )


def _stand_ins(details: Floats, features: Singles, cycle: int, player: int) -> Ints:
    """His team's chances in that cycle: his own first, and then by slack, in case the race left him out."""
    rows = np.flatnonzero((details[:, 0] == cycle) & (details[:, 1] // TEAM_SIZE == player // TEAM_SIZE))
    return rows[np.lexsort((-features[rows, FEATURE.slack], details[rows, 1] != player))]


@compiled
def _list_chances(
    race: Record,
    vx: float,
    vy: float,
    features: NDArray[np.void],
    details: Floats,
) -> int:
    set_scene(race)
    start_kick(race, vx, vy)
    count, cycle, in_play = 0, 0, 1.0
    while not race.over:
        chances = next_cycle(race, cycle)
        in_play *= 1.0 - race.stopped
        for row in range(chances):
            player = race.who[row]
            features[count] = race.features[row]
            details[count, 0], details[count, 1] = cycle, player
            details[count, 2] = in_play if player < TEAM_SIZE and not race.offside[player] else 0.0
            count += 1
        cycle += 1
    return count


@compiled
def _rows_of(starts: Ints, kicks: Ints) -> Ints:
    return np.array([row for kick in kicks for row in range(starts[kick], starts[kick + 1])])


@compiled
def _likelihood(chances: Chances, kicks: Ints, logits: Singles, weight: float) -> tuple[Floats, Singles, Floats]:
    """Each kick's probability of being kept; and for each of their rows, the loss's slope by its logit, and
    the probability that the ball is still free by then."""
    probability, slope, free = np.zeros(len(kicks)), np.zeros(len(logits), np.float32), np.zeros(len(logits))
    hazard, before = np.zeros(len(logits)), np.zeros(len(logits))
    done = 0
    for number, kick in enumerate(kicks):
        shift, stop = chances.starts[kick] - done, done + chances.starts[kick + 1] - chances.starts[kick]
        first, untouched, keep = done, 1.0, 0.0
        while first < stop:
            last, total = first, 1.0
            while last < stop and chances.cycle[shift + last] == chances.cycle[shift + first]:
                hazard[last] = math.exp(min(logits[last], 30.0))
                total += hazard[last]
                before[last], free[last] = keep, untouched
                last += 1
            for row in range(first, last):
                hazard[row] /= total
                keep += untouched * hazard[row] * chances.keeps[shift + row]
            first, untouched = last, untouched / total
        probability[number] = keep
        stated, kept = _SURPRISE + (1.0 - 2.0 * _SURPRISE) * keep, chances.kept[kick]
        by_keep = 0.0 if math.isnan(kept) else (stated - kept) / (stated * (1.0 - stated))
        by_keep *= weight + (chances.free_until[kick] < 0)
        for row in range(done, stop):
            slope[row] = by_keep * hazard[row] * (free[row] * chances.keeps[shift + row] - (keep - before[row]))
            if chances.cycle[shift + row] <= chances.free_until[kick]:
                slope[row] += hazard[row] - (shift + row == chances.taken[kick])
        done = stop
    return probability, slope, free


def keep_probability(networks: Sequence[Layers], chances: Chances) -> tuple[Floats, Floats]:
    """By the networks' mean logit: each kick's chance of being kept, and each row's of a ball still free."""
    probability, _, free = _likelihood(
        chances, np.arange(len(chances.kept)), mean_logits(networks, chances.features), 0.0
    )
    return probability, free


def mean_logits(networks: Sequence[Layers], features: Singles) -> Singles:
    parts = np.array_split(features, len(features) // 4096 + 1)
    return np.concatenate([np.mean([activations(net, part)[-1][:, 0] for net in networks], axis=0) for part in parts])


def fit_network(
    chances: Chances, *, hidden: Sequence[int] = HIDDEN, epochs: int = 20, decay: float = 0.25, seed: int = 0
) -> Layers:
    """The network under which the known ends are likeliest."""
    generator = np.random.default_rng(seed)
    count = len(chances.kept)
    learner = Learner(chances.features, hidden, epochs * math.ceil(count / _BATCH), decay, generator)
    for kicks in batches(count, _BATCH, epochs, generator):
        values = learner.forward(chances.features.take(_rows_of(chances.starts, kicks), axis=0))
        learner.step(values, _likelihood(chances, kicks, values[-1][:, 0].copy(), _OUTCOME_WEIGHT)[1] / len(kicks))
    return learner.result()


def _distil(
    teachers: Sequence[Layers], features: Singles, weights: Floats, epochs: int, generator: np.random.Generator
) -> Layers:
    """One network that rates chances as the teachers do together."""
    targets = _sigmoid(mean_logits(teachers, features))
    size = 8 * _BATCH
    learner = Learner(features, HIDDEN, epochs * math.ceil(len(features) / size), 0.002, generator)
    for rows in batches(len(features), size, epochs, generator):
        values = learner.forward(features.take(rows, axis=0))
        learner.step(values, (weights[rows] * (_sigmoid(values[-1][:, 0]) - targets[rows]) / _BATCH).astype(np.float32))
    return learner.result()


def _sigmoid(logits: Singles) -> Singles:
    return 0.5 + 0.5 * np.tanh(0.5 * logits)
