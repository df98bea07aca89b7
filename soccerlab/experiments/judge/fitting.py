"""Fit the judge's constants to trials on the real server.

The fit is by least squares on whether each kick succeeded and on when it was
decided. Play-outs are noisy, so each Gauss-Newton round takes its slopes from many small changes of all constants.
"""

import numpy as np
import pandas as pd
from scipy.linalg import hadamard
from scipy.optimize import lsq_linear

from soccerlab.progress import with_progress
from soccerlab.trials import Behaviour, records
from soccerlab.trials.judge.batches import Batch
from soccerlab.trials.judge.state import GOAL, KEPT
from soccerlab.world.numeric import Floats

CHANCE, PACE, CYCLES_BEHIND = (0.0, 1.0), (0.6, 1.0), (-2.0, 4.0)
RANGES = {
    "attackers_notice": (0.2, 1.0),
    "defenders_notice": (0.2, 1.0),
    "notice_behind": CHANCE,
    "notice_range": (15.0, 200.0),
    "distraction": (0.0, 0.4),
    "misreading": (0.0, 0.4),
    "attackers_margin": (0.0, 0.6),
    "defenders_margin": (0.0, 0.6),
    "doubt": (0.0, 4.0),
    "eagerness": CYCLES_BEHIND,
    "give_up": (0.0, 10.0),
    "attackers_carry_on": (0.0, 1.4),
    "defenders_carry_on": (0.0, 1.4),
    "pressing": CHANCE,
    "tackling": CHANCE,
    "defenders_eagerness": CYCLES_BEHIND,
    "defenders_give_up": (0.0, 10.0),
    "contesting": CHANCE,
    "tackle_nerve": (0.4, 1.0),
    "persistence": (0.6, 1.0),
    "attackers_follow": (-0.3, 1.5),
    "defenders_follow": (-0.3, 1.5),
    "attackers_pace": PACE,
    "defenders_pace": PACE,
    "second_thoughts": CHANCE,
    "kickers_lag": (-3.0, 5.0),
    "soft_kick_notice": CHANCE,
    "deference": CHANCE,
    "defenders_deference": CHANCE,
    "closing_pace": (0.2, 1.0),
}
LOW, HIGH = np.array([RANGES[name] for name in Behaviour._fields]).T
CHANGES = hadamard(32)[:, 1 : len(RANGES) + 1]  # each row says which constants go up, and which down
REPEATS = 4
FIRST_SPREAD, LAST_SPREAD = 0.12, 0.05  # of each range
LONGEST_STRIDE = 0.25  # of each range, in a round
TIME_WEIGHT = 0.3  # of the logarithm of the cycles, beside success
DISPUTED_WEIGHT = 2.0  # of the errors on those kicks, which are few and of kinds that the others lack


def behaviour_at(place: Floats) -> Behaviour:
    return Behaviour(*(LOW + place * (HIGH - LOW)))


def fit_behaviour(trials: pd.DataFrame, rounds: int = 6, seed: int = 0) -> Behaviour:
    """It starts from the defaults of `Behaviour`."""
    batch, kicks = Batch.of(records.scenes_of(trials)), np.array(trials[records.KICK_COLUMNS], order="C")
    real = np.concatenate([records.succeeded(trials), TIME_WEIGHT * np.log(trials.cycles)])
    weights = np.tile(np.where(trials.chosen_by == "disputed", DISPUTED_WEIGHT, 1.0), 2)
    generator = np.random.default_rng(seed)

    def played(place: Floats) -> Floats:
        results = batch.play(np.arange(len(kicks)), kicks, REPEATS, generator, behaviour_at(place))
        success = (results["outcome"] == KEPT) | (results["outcome"] == GOAL)
        return np.concatenate([success, TIME_WEIGHT * np.log(results["cycles"])]).mean(axis=1)

    place = (np.array(Behaviour()) - LOW) / (HIGH - LOW)
    for number in with_progress(range(rounds), "Fitting", "round"):
        spread = np.interp(number, [0, rounds - 1], [FIRST_SPREAD, LAST_SPREAD])
        centre = np.clip(place, spread, 1.0 - spread)
        signs = generator.choice([-1, 1], len(RANGES)) * CHANGES[:, generator.permutation(len(RANGES))]
        means = np.array([played(centre + spread * row) for row in signs])
        slopes, errors = means.T @ signs / (len(signs) * spread), real - means.mean(axis=0)
        bounds = np.maximum(-centre, -LONGEST_STRIDE), np.minimum(1.0 - centre, LONGEST_STRIDE)
        # The noise in the slopes shortens the step, most for the constants that matter least.
        place = centre + np.clip(2.0 * lsq_linear(weights[:, None] * slopes, weights * errors, bounds).x, *bounds)
    return behaviour_at(place)
