"""Learn position value from matches.

A Poisson regression of the goals gives each team, known by its name, an attack and a defence. For a match they give a
side's *lead*, and the *openness*: how freely goals fall between the two. Four `teacher` networks are told both, and
each learns from a quarter of the frames. `distillation` keeps their mean at a lead of 0, so that a strong team's
formation does not stand for its lead. A logistic regression then gives a shot's chance from the position's value,
how open the goal is, and its distance. Each match takes about 20 MB of memory.
"""

import warnings
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy.optimize import minimize

from soccerlab.extras import require_extra
from soccerlab.learning import Array, WeakModelWarning, Weights, require_counts, sigmoid
from soccerlab.logs import MatchSources
from soccerlab.logs.parallel import map_distinct
from soccerlab.value import distillation, teacher
from soccerlab.value.examples import STEP, MatchExamples, examples_of, pairings
from soccerlab.value.layers import hidden_layer
from soccerlab.value.model import ValueModel, checked_value_model, place_features, shot_inputs
from soccerlab.value.referee import HORIZON
from soccerlab.world.numeric import Bools, Floats, Singles
from soccerlab.world.pitch import LEFT, TEAM_SIZE

FEWEST_GOALS, ENOUGH_GOALS = 10, 200  # from shots, to fit a model; adapting is unsure with fewer than the first
_TEACHERS = 4
_RIDGE = 2.0  # the precision of the weights of the two small logistic models, before any example
_LEVEL_SPREAD, _SHAPE_SPREAD = 0.7, 0.5  # log-odds by which adapting may move every answer, and each one apart
_LEAD_SPREAD = 1.5  # log-odds for each unit of a side's lead
_EXAMPLES_PER_GOAL = HORIZON / STEP  # So many neighbouring examples tell of the same goal.


class _Outcomes(NamedTuple):
    """A row for each side in evenly spaced frames."""

    place: Singles  # the baseline's inputs
    scored: Bools
    weight: Floats
    lead: Singles
    players: Array  # how many the smaller team has


def fit_value_model(matches: MatchSources, *, steps: int | None = None, seed: int = 0) -> ValueModel:
    """A model for `position_value(..., model=)`. With under 200 goals, `adapt_value_model` is better, and it warns.

    matches  to learn from
    steps    of training for each teacher, by default 800; the network that is kept takes twice as many
    seed     of the training
    """
    require_extra("train")
    require_counts(steps=steps)
    examples = map_distinct(examples_of, matches, "Reading")
    if (goals := _goals(examples)) < FEWEST_GOALS:
        raise ValueError(
            f"these matches have {goals} goal(s) from shots, and a value model needs {FEWEST_GOALS}; "
            "adapting the shipped one needs none"
        )
    if goals < ENOUGH_GOALS:
        message = f"these logs hold only {goals} goals to learn from, so expect a worse model than the shipped one"
        warnings.warn(f"{message}; adapting keeps what it knows and adds these", WeakModelWarning, stacklevel=2)
    generator, strengths = np.random.default_rng(seed), pairings(examples)
    effort = 1.0 if steps is None else steps / sum(usual for _, usual in teacher.ROUNDS)
    teachers = [teacher.fit_teacher(examples, strengths, number, effort, generator) for number in range(_TEACHERS)]
    weights = distillation.distil(examples, strengths, teachers, effort, generator)
    weights["shot"] = _new_logistic(*_shots(examples, weights))
    # The ball's place means something else in a small game, so the baseline learns from the fullest teams.
    outcomes = _outcomes(examples)
    in_play = outcomes.weight == 1.0
    rows = np.flatnonzero(in_play & (outcomes.players >= outcomes.players[in_play].max() - 1))[::3]
    weights["place"] = _new_logistic(outcomes.place[rows], outcomes.scored[rows])
    return ValueModel(weights, frozenset(match.fingerprint for match in examples))


def adapt_value_model(matches: MatchSources, model: ValueModel | None = None) -> ValueModel:
    """A new model whose output layers follow the goals of these matches, as far as their number allows.

    By default it starts from the shipped model. It does not need JAX.
    """
    model, examples = checked_value_model(model), map_distinct(examples_of, matches, "Reading")
    outcomes, weights = _outcomes(examples), dict(model.weights)
    if not outcomes.weight.any():
        raise ValueError("the logs hold no play in which a goal could fall, so there is nothing to learn from")
    if (goals := _goals(examples)) < FEWEST_GOALS:
        message = f"these logs hold only {goals} goal(s) to learn from, so adapting may not help"
        warnings.warn(message, WeakModelWarning, stacklevel=2)
    hidden = np.concatenate([hidden_layer(weights, match.features(*match.spaced())) for match in examples])
    # As in a fit, the leads take up what is due to one team being the stronger.
    scored, worth, leads = outcomes.scored, outcomes.weight / _EXAMPLES_PER_GOAL, outcomes.lead
    weights["out"] = _moved_logistic(weights["out"], hidden, scored, worth, leads)
    weights["place"] = _moved_logistic(weights["place"], outcomes.place, scored, worth, leads)
    inputs, went_in = _shots(examples, weights)
    if len(went_in):
        weights["shot"] = _moved_logistic(weights["shot"], inputs, went_in, 1.0, np.zeros(len(inputs)))
    return ValueModel(weights, model.learned_from | {match.fingerprint for match in examples})


def _goals(matches: Sequence[MatchExamples]) -> int:
    return sum(int(match.shots.scored.sum()) for match in matches)


def _shots(matches: Sequence[MatchExamples], weights: Weights) -> tuple[Singles, Bools]:
    inputs = [shot_inputs(weights, match.features(match.shots.frames, match.shots.sides)) for match in matches]
    return np.concatenate(inputs), np.concatenate([match.shots.scored for match in matches])


def _outcomes(matches: Sequence[MatchExamples]) -> _Outcomes:
    parts = []
    for match, leads in zip(matches, pairings(matches).lead, strict=True):
        frames, sides = match.spaced()
        place = place_features(match.positions.balls[frames, :2] * np.where(sides == LEFT, 1, -1)[:, None])
        players = match.positions.active[frames].reshape(-1, 2, TEAM_SIZE).sum(axis=2).min(axis=1)
        parts.append((place, match.to_goal[frames, sides] <= HORIZON, match.weight[frames], leads[sides], players))
    return _Outcomes(*map(np.concatenate, zip(*parts, strict=True)))


def _new_logistic(inputs: Singles, truths: Bools) -> Singles:
    count = inputs.shape[1]
    return _logistic(np.zeros((count + 1, 1), np.float32), np.append(np.full(count, _RIDGE), 1e-3), inputs, truths, 1.0)


def _moved_logistic(start: Singles, inputs: Singles, truths: Bools, worth: Floats | float, leads: Array) -> Singles:
    precision = np.square(inputs, dtype=float).sum(axis=1).mean() / _SHAPE_SPREAD**2
    precisions = np.r_[_LEAD_SPREAD**-2, np.full(inputs.shape[1], precision), _LEVEL_SPREAD**-2]
    return _logistic(np.vstack([[0.0], start]), precisions, np.column_stack([leads, inputs]), truths, worth)[1:]


def _logistic(start: Singles, precisions: Floats, inputs: Singles, truths: Bools, worth: Floats | float) -> Singles:
    """The likeliest layer (inputs + 1, 1) under a normal prior about `start`. Each example counts `worth` times."""
    terms, spreads = np.column_stack([inputs, np.ones(len(inputs))]), precisions**-0.5
    before = terms @ start[:, 0]

    def loss_and_slope(change: Floats) -> tuple[float, Floats]:
        log_odds = before + terms @ (spreads * change)
        loss = np.sum(worth * (np.logaddexp(0.0, log_odds) - truths * log_odds)) + change @ change / 2
        return loss, spreads * ((worth * (sigmoid(log_odds) - truths)) @ terms) + change

    change = minimize(loss_and_slope, np.zeros(len(start)), jac=True).x
    return (start + (spreads * change)[:, None]).astype(np.float32)
