"""The pass model from matches: their kicks and beliefs, with the drill's stored trials."""

import warnings
from dataclasses import replace
from itertools import chain

import numpy as np
import pandas as pd

from soccerlab.experiments.pass_scores import decisions_beside
from soccerlab.extras import require_extra
from soccerlab.learning import WeakModelWarning, require_counts
from soccerlab.logs import Match, MatchSources
from soccerlab.logs.parallel import map_distinct
from soccerlab.passing.default.fitting import STEPS, Experience, fine_tuned, trained_model
from soccerlab.passing.default.model import PassModel, checked_model
from soccerlab.trials.known_dribbles import believed_dribbles, logged_dribbles
from soccerlab.trials.known_kicks import (
    believed_kicks,
    drilled_kicks,
    logged_kicks,
    made_up_beliefs,
    real_beliefs,
    training_trials,
)
from soccerlab.value.model import require_rateable
from soccerlab.value.places import FEWEST_RECEPTIONS, attack_records

ENOUGH_RECEPTIONS = 4000  # about seventeen matches
ENOUGH_TO_ADAPT = 300  # kicks, of about two matches
_FRAMES_PER_BELIEF = 30
_DECISIONS_PER_BELIEF = 4  # Those of a dribble are much alike.
_RARE_SOURCES = ["disputed", "believed shot"]  # few, and of kinds that the others lack, so they count twice


def fit_pass_model(matches: MatchSources, *, steps: int | None = None, seed: int = 0) -> PassModel:
    """A model for `plan_pass(..., model=)`, from these matches and the drill's `train` and `chosen` trials.

    Where `soccerlab play` has kept the decisions of soccerlab's own team beside a log, it learns from those too.
    It takes a few minutes; `steps` is the length of each large network's training, and `seed` makes it repeatable.
    """
    require_counts(steps=steps)
    experience, fingerprints = _experience(matches)
    if (receptions := len(experience.attacks)) < FEWEST_RECEPTIONS:
        raise ValueError(f"these logs hold {receptions} receptions, and the worth of places needs {FEWEST_RECEPTIONS}")
    if receptions < ENOUGH_RECEPTIONS:
        message = f"these logs hold only {receptions:,} receptions, so expect a worse model than the shipped one"
        warnings.warn(f"{message}; adapting keeps what it knows and adds these", WeakModelWarning, stacklevel=2)
    kicks = pd.concat([drilled_kicks(training_trials()), experience.kicks])
    kicks = pd.concat([kicks, kicks[kicks.source.isin(_RARE_SOURCES)]], ignore_index=True)
    model = trained_model(experience._replace(kicks=kicks), steps=steps or STEPS, seed=seed)
    return replace(model, learned_from=fingerprints)


def adapt_pass_model(
    matches: MatchSources, model: PassModel | None = None, *, steps: int | None = None, seed: int = 0
) -> PassModel:
    """A new model that has learned the kicks of these matches too; by default it starts from the shipped one.

    `steps` is the length of the training, and `seed` makes it repeatable.
    """
    require_counts(steps=steps)
    model, (experience, fingerprints) = checked_model(model), _experience(matches)
    if len(experience.kicks) < ENOUGH_TO_ADAPT:
        message = f"these logs hold only {len(experience.kicks)} kicks to learn from, so adapting may not help"
        warnings.warn(message, WeakModelWarning, stacklevel=2)
    adapted = fine_tuned(model, experience, steps=steps, seed=seed)
    return replace(adapted, learned_from=model.learned_from | fingerprints)


def _experience(matches: MatchSources) -> tuple[Experience, frozenset[str]]:
    require_extra("train")
    parts, players, fingerprints = zip(*map_distinct(_of_match, matches, "Reading"), strict=True)
    kicks = pd.concat([part.kicks for part in parts], ignore_index=True)
    if kicks.empty:
        raise ValueError("the logs hold no pass, so there is nothing to learn from")
    # A place is worth something else in a small game, so that is learned from the fullest teams.
    attacks = [part.attacks for part, count in zip(parts, players, strict=True) if count >= max(players) - 1]
    beliefs = list(chain.from_iterable(part.beliefs for part in parts))
    live_beliefs = list(chain.from_iterable(part.live_beliefs for part in parts))
    dribbles = pd.concat([part.dribbles for part in parts], ignore_index=True)
    return Experience(kicks, np.concatenate(attacks), beliefs, live_beliefs, dribbles), frozenset(fingerprints)


def _of_match(match: Match) -> tuple[Experience, int, str]:
    """Its experience, its number of players and its fingerprint."""
    require_rateable(match.physics, match.source)
    kicks, dribbles, live_beliefs = [logged_kicks(match)], [logged_dribbles(match)], []
    for decisions in decisions_beside(match):
        kicks.append(believed_kicks(match, decisions))
        dribbles.append(believed_dribbles(match, decisions))
        telling = decisions.kind.str.contains("pass|shot") | (decisions.index % _DECISIONS_PER_BELIEF == 0)
        live_beliefs += real_beliefs(match, decisions[telling])
    made_up = [] if live_beliefs else made_up_beliefs(match, len(match) // _FRAMES_PER_BELIEF)
    experience = Experience(pd.concat(kicks), attack_records(match), made_up, live_beliefs, pd.concat(dribbles))
    return experience, int(match.active.sum(axis=1).max()), match.fingerprint
