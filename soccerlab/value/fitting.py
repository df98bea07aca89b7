"""Learn position value from matches. docs/value.md has the method.

Goals are rare, so a frame learns mostly from the value of later frames: temporal differences with a fixed horizon.
The chance of a goal within h frames is 1 if one falls in the next step, and else the chance within h - 1 steps then.
"""

import warnings
from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import minimize

from soccerlab.extras import require_extra
from soccerlab.learning import (
    Array,
    Namespace,
    Schedule,
    WeakModelWarning,
    Weights,
    random_weights,
    require_counts,
    sigmoid,
    train,
)
from soccerlab.logs import Match, MatchSources
from soccerlab.logs.parallel import map_distinct
from soccerlab.value.model import ValueModel, checked_value_model, place_features, require_rateable, shot_inputs
from soccerlab.value.network import Features, hidden_layer, network, position_features
from soccerlab.value.referee import HORIZON, Positions, frames_to_goal, positions_in, stoppages
from soccerlab.world.numeric import Bools, Floats, Ints, Singles
from soccerlab.world.pitch import LEFT, RIGHT, facing_right

FEWEST_GOALS, ENOUGH_GOALS = 10, 200  # from shots, to fit a model; adapting is unsure with fewer than the first
_STRIDE = 2  # frames between examples
_STEP = 4  # frames between horizons
_HORIZONS = np.arange(_STEP, HORIZON + 1, _STEP)
# In each round: the weight of what really followed against the network's own next value, and the steps of training.
_ROUNDS = ((1.0, 100), (0.8, 200), (0.8, 200), (0.8, 500))
_RATINGS, _WIDTH, _BATCH, _AT_ONCE = 24, 64, 512, 1024
_RATE, _HEAD_RATE = 0.01, 0.004
_STOPPAGE_WEIGHT = 0.4  # Little moves while play is stopped.
_EVEN_GOALS = 4  # added to those of each pairing, so that a lead of one goal means little
_IMAGINED = 0.25  # the share of positions that lose players, and the share that lose velocities
_OUT_OF_PLAY = 25.0  # m behind the ball, seen from the nearer goal
_RIDGE = 2.0  # the precision of the weights of the two small logistic models, before any example
_LEVEL_SPREAD, _SHAPE_SPREAD = 0.7, 0.5  # log-odds by which adapting may move every answer, and each one apart
_LEAD_SPREAD = 3.0  # log-odds, of a team that scores all the goals
_EXAMPLES_PER_GOAL = HORIZON / _STRIDE  # So many neighbouring examples tell of the same goal.


class _Examples(NamedTuple):
    """A row for each frame and side."""

    whole: Singles
    attackers: NDArray[np.float16]  # (rows, 11, features)
    defenders: NDArray[np.float16]
    ball: Floats  # x and y, as the side sees them
    to_goal: Floats  # frames until this side scores, with no stoppage in between
    weight: Floats  # 0 where no goal can fall soon
    ahead: Ints  # rows to the example one step later; 0 if the play ends before that
    scores: Bools  # for an attempt at goal: it went in

    def features(self, rows: Ints | slice) -> Features:
        own, other = (team[rows].astype(np.float32) for team in (self.attackers, self.defenders))
        return Features(self.whole[rows], own, other)


class _MatchExamples(NamedTuple):
    fingerprint: str
    teams: tuple[str, str]
    score: tuple[int, int]
    frames: _Examples  # evenly spaced
    shots: _Examples


def fit_value_model(matches: MatchSources, *, steps: int | None = None, seed: int = 0) -> ValueModel:
    """A model for `position_value(..., model=)`. With under 200 goals, `adapt_value_model` is better, and it warns."""
    require_extra("train")
    require_counts(steps=steps)
    parts = map_distinct(_examples_of, matches, "Reading")
    frames, shots = _joined([part.frames for part in parts]), _joined([part.shots for part in parts])
    if (goals := int(shots.scores.sum())) < FEWEST_GOALS:
        raise ValueError(
            f"these matches have {goals} goal(s) from shots, and a value model needs {FEWEST_GOALS}; "
            "adapting the shipped one needs none"
        )
    if goals < ENOUGH_GOALS:
        message = f"these logs hold only {goals} goals to learn from, so expect a worse model than the shipped one"
        warnings.warn(f"{message}; adapting keeps what it knows and adds these", WeakModelWarning, stacklevel=2)
    # The network is told who is the stronger team, so that it has no reason to guess that from their formations.
    # Without that input's weights it then rates every position as between equals.
    told = frames._replace(whole=np.column_stack([_usual_leads(parts), frames.whole]))
    weights = _fit_network(told, np.random.default_rng(seed), steps)
    weights["first"], weights["out"] = weights["first"][1:], weights["out"][:, -1:]
    weights["shot"] = _new_logistic(shot_inputs(weights, shots.features(slice(None))), shots.scores)
    # The ball's place means something else in a small game, so the baseline learns from the fullest teams.
    players = np.count_nonzero(frames.defenders[:, :, 0], axis=1)
    rows = np.flatnonzero((frames.weight == 1.0) & (players >= players.max() - 1))[::5]
    weights["place"] = _new_logistic(place_features(frames.ball[rows]), frames.to_goal[rows] <= HORIZON)
    return ValueModel(weights, frozenset(part.fingerprint for part in parts))


def adapt_value_model(matches: MatchSources, model: ValueModel | None = None) -> ValueModel:
    """A new model whose output layers follow the goals of these matches, as far as their number allows.

    By default it starts from the shipped model. It does not need JAX.
    """
    model, parts = checked_value_model(model), map_distinct(_examples_of, matches, "Reading")
    frames, shots = _joined([part.frames for part in parts]), _joined([part.shots for part in parts])
    if not (counted := frames.weight > 0).any():
        raise ValueError("the logs hold no play in which a goal could fall, so there is nothing to learn from")
    if (goals := int(shots.scores.sum())) < FEWEST_GOALS:
        message = f"these logs hold only {goals} goal(s) to learn from, so adapting may not help"
        warnings.warn(message, WeakModelWarning, stacklevel=2)
    weights, rows = dict(model.weights), np.flatnonzero(counted)
    batches = np.array_split(rows, len(rows) // _AT_ONCE + 1)
    hidden = np.concatenate([hidden_layer(weights, frames.features(batch)) for batch in batches])
    scored, worth = frames.to_goal[rows] <= HORIZON, frames.weight[rows] / _EXAMPLES_PER_GOAL
    leads = _usual_leads(parts)[rows]  # As in a fit, they take up what is due to one team being the stronger.
    weights["out"] = _moved_logistic(weights["out"], hidden, scored, worth, leads)
    weights["place"] = _moved_logistic(weights["place"], place_features(frames.ball[rows]), scored, worth, leads)
    if len(shots.scores):
        inputs = shot_inputs(weights, shots.features(slice(None)))
        weights["shot"] = _moved_logistic(weights["shot"], inputs, shots.scores, 1.0, np.zeros(len(inputs)))
    return ValueModel(weights, model.learned_from | {part.fingerprint for part in parts})


def _usual_leads(parts: list[_MatchExamples]) -> Singles:
    """For each frame and side: its team's lead over all matches against this opponent, as a share of their goals."""
    goals: Counter[tuple[str, ...]] = Counter()
    for part in parts:
        goals[part.teams] += part.score[0]
        goals[part.teams[::-1]] += part.score[1]
    scores = np.array([(goals[part.teams], goals[part.teams[::-1]]) for part in parts])
    leads = (scores - scores[:, ::-1]) / (scores.sum(axis=1, keepdims=True) + _EVEN_GOALS)
    return np.repeat(leads.astype(np.float32), [len(part.frames.weight) // 2 for part in parts for _ in "lr"])


def _joined(parts: list[_Examples]) -> _Examples:
    return _Examples(*map(np.concatenate, zip(*parts, strict=True)))


def _examples_of(match: Match) -> _MatchExamples:
    require_rateable(match.physics, match.source)
    shots = match.actions[match.actions.at_goal]
    rows = np.arange(len(shots)) + len(shots) * shots.side.to_numpy()
    at_shots = _Examples(*(column[rows] for column in _at_frames(match, shots.frame.to_numpy())))
    at_shots = at_shots._replace(scores=(shots.result == "goal").to_numpy(bool))
    evenly = _at_frames(match, np.arange(0, len(match), _STRIDE), imagined=True)
    return _MatchExamples(match.fingerprint, match.teams, match.score, evenly, at_shots)


def _as_imagined(positions: Positions) -> Positions:
    """Some positions as a planner may give them: without players who are out of the play, or without velocities."""
    ball_x, players = positions.balls[:, :1], positions.players.copy()
    generator = np.random.default_rng(len(players))
    thinned, stilled = generator.random((2, len(players), 1)) < _IMAGINED
    out_of_play = np.sign(ball_x) * (ball_x - players[..., 0]) > _OUT_OF_PLAY
    players[stilled[:, 0], :, 2:4] = 0.0
    gone = thinned & out_of_play & (generator.random(positions.active.shape) < 0.8)
    return positions._replace(players=players, active=positions.active & ~gone)


def _at_frames(match: Match, frames: Ints, *, imagined: bool = False) -> _Examples:
    positions, server = positions_in(match, frames), match.physics.server
    whole, attackers, defenders = position_features(_as_imagined(positions) if imagined else positions, server)
    no_goal_soon = stoppages(match.play_mode[frames]).dead | match.shoot_out[frames] | bool(server.keepaway)
    weight = np.where(match.play_on[frames], 1.0, _STOPPAGE_WEIGHT) * ~no_goal_soon
    ahead = np.where(frames + _STEP <= match.coming_play_ends[frames], _STEP // _STRIDE, 0)
    own, other = (team.astype(np.float16) for team in (attackers, defenders))
    to_goal = frames_to_goal(match)[frames].T.ravel()
    ball = np.concatenate([facing_right(positions.balls[:, :2], side) for side in (LEFT, RIGHT)])
    return _Examples(whole, own, other, ball, to_goal, np.tile(weight, 2), np.tile(ahead, 2), to_goal < 0)


def _fit_network(examples: _Examples, generator: np.random.Generator, steps: int | None) -> Weights:
    layers = {
        "attackers": (examples.attackers.shape[2] - 1, _RATINGS),  # The last row is no bias here, but a feature's.
        "defenders": (examples.defenders.shape[2] - 1, _RATINGS),
        "first": (examples.whole.shape[1] + 2 * _RATINGS, _WIDTH),
        "second": (_WIDTH, _WIDTH),
        "out": (_WIDTH, len(_HORIZONS)),
    }
    weights = random_weights(layers, generator, ["out"])
    weights["out"][-1] = np.log(np.mean(examples.to_goal[:, None] <= _HORIZONS, axis=0))
    values = np.zeros((len(examples.weight), len(_HORIZONS)), np.float32)
    scale = 1.0 if steps is None else steps / sum(usual for _, usual in _ROUNDS)
    for number, (trust, usual) in enumerate(_ROUNDS):
        steps = max(round(scale * usual), 1)
        for start in range(0, len(values) if number else 0, _AT_ONCE):
            rows = slice(start, start + _AT_ONCE)
            values[rows] = sigmoid(network(weights, examples.features(rows)))
        targets = _targets(examples, values, trust)
        # Most frames are far from any goal and teach little. Choosing by the position alone biases nothing.
        odds = examples.weight * np.sqrt(values[:, -1] + 0.003)
        drawn = generator.choice(len(odds), (steps, _BATCH), p=odds / odds.sum())
        batches = _batches(examples, targets, drawn)
        schedule, description = Schedule(steps, _RATE, _HEAD_RATE), f"Learning, round {number + 1} of {len(_ROUNDS)}"
        weights = train(_loss, weights, batches.__next__, schedule, heads=["out"], description=description)
    return weights


def _batches(examples: _Examples, targets: Singles, drawn: Ints) -> Iterator[tuple[Features, Singles]]:
    return ((examples.features(rows), targets[rows]) for rows in drawn)


def _targets(examples: _Examples, values: Singles, trust: float) -> Singles:
    """(rows, horizons): the λ-returns, with `trust` as λ."""
    later, counts = np.arange(len(values)) + examples.ahead, examples.weight > 0
    goes_on = examples.ahead > 0
    targets, shorter = [], np.zeros(len(values), np.float32)
    for own in values.T:
        targets.append(np.where(examples.to_goal <= _STEP, np.float32(1.0), shorter[later] * goes_on) * counts)
        shorter = ((1 - trust) * own + trust * targets[-1]) * counts
    return np.column_stack(targets)


def _loss(weights: Weights, batch: tuple[Features, Array], xp: Namespace) -> Array:
    features, targets = batch
    log_odds = network(weights, features, xp)
    return xp.mean(xp.logaddexp(0.0, log_odds) - targets * log_odds)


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
