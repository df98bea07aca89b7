"""Learn position value from matches. docs/value.md has the method.

Goals are rare, so a frame learns mostly from the value of later frames: temporal differences with a fixed horizon.
The chance of a goal within h frames is 1 if one falls in the next step, and else the chance within h - 1 steps then.
"""

from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from soccerlab.extras import require_extra
from soccerlab.learning import Array, Namespace, Schedule, Weights, dense, random_weights, train
from soccerlab.logs import Match, MatchSources
from soccerlab.logs.parallel import map_distinct
from soccerlab.value.features import Features, place_features, position_features
from soccerlab.value.model import ValueModel, require_rateable
from soccerlab.value.network import HORIZON, chance, network, shot_inputs
from soccerlab.value.referee import frames_to_goal, stoppages
from soccerlab.world.numeric import Bools, Floats, Ints, Singles
from soccerlab.world.pitch import LEFT, RIGHT, facing_right

FEWEST_GOALS = 10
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
_CAUTION = 1.0  # the penalty on the squared weights of the two small logistic models


class _Examples(NamedTuple):
    """A row for each frame and side."""

    whole: Singles
    attackers: NDArray[np.float16]  # (rows, 11, features)
    defenders: NDArray[np.float16]
    shot: Singles
    ball: Floats  # x and y, as the side sees them
    to_goal: Floats  # frames until this side scores, with no stoppage in between
    weight: Floats  # 0 where no goal can fall soon
    ahead: Ints  # rows to the example one step later; 0 if the play ends before that
    scores: Bools  # for an attempt at goal: it went in

    def features(self, rows: Ints | slice) -> Features:
        own, other = (team[rows].astype(np.float32).transpose(1, 0, 2) for team in (self.attackers, self.defenders))
        return Features(self.whole[rows], own, other, self.shot[rows])


class _Lesson(NamedTuple):
    fingerprint: str
    teams: tuple[str, str]
    score: tuple[int, int]
    frames: _Examples  # evenly spaced
    shots: _Examples


def fit_value_model(matches: MatchSources, *, seed: int = 0) -> ValueModel:
    """A model for `position_value(..., model=)`. It needs some hundreds of goals to be as good as the shipped one."""
    require_extra("train")
    return _fit(map_distinct(_lesson, matches, "Reading"), seed)


def _fit(lessons: list[_Lesson], seed: int) -> ValueModel:
    frames, shots = _joined([lesson.frames for lesson in lessons]), _joined([lesson.shots for lesson in lessons])
    if (goals := int(shots.scores.sum())) < FEWEST_GOALS:
        raise ValueError(f"these matches have {goals} goal(s) from shots, and a value model needs {FEWEST_GOALS}")
    # The network is told who is the stronger team, so that it has no reason to guess that from their formations.
    # Without that input's weights it then rates every position as between equals.
    leads = np.repeat(_usual_leads(lessons), [len(lesson.frames.weight) // 2 for lesson in lessons for _ in "lr"])
    weights = _fit_network(frames._replace(whole=np.column_stack([leads, frames.whole])), np.random.default_rng(seed))
    weights["first"], weights["out"] = weights["first"][1:], weights["out"][:, -1:]
    weights["shot"] = _fit_logistic(shot_inputs(weights, shots.features(slice(None))), shots.scores)
    # The ball's place means something else in a small game, so the baseline learns from the fullest teams.
    players = np.count_nonzero(frames.defenders[:, :, 0], axis=1)
    rows = np.flatnonzero((frames.weight == 1.0) & (players >= players.max() - 1))[::5]
    weights["place"] = _fit_logistic(place_features(frames.ball[rows]), frames.to_goal[rows] <= HORIZON)
    return ValueModel(weights, frozenset(lesson.fingerprint for lesson in lessons))


def _usual_leads(lessons: list[_Lesson]) -> Singles:
    """For each match and side: its team's lead over all matches against this opponent, as a share of their goals."""
    goals: Counter[tuple[str, ...]] = Counter()
    for lesson in lessons:
        goals[lesson.teams] += lesson.score[0]
        goals[lesson.teams[::-1]] += lesson.score[1]
    tallies = np.array([(goals[lesson.teams], goals[lesson.teams[::-1]]) for lesson in lessons])
    return ((tallies - tallies[:, ::-1]) / (tallies.sum(axis=1, keepdims=True) + _EVEN_GOALS)).ravel().astype("f4")


def _joined(parts: list[_Examples]) -> _Examples:
    return _Examples(*map(np.concatenate, zip(*parts, strict=True)))


def _lesson(match: Match) -> _Lesson:
    require_rateable(match.physics, match.source)
    shots = match.actions[match.actions.at_goal]
    rows = np.arange(len(shots)) + len(shots) * shots.side.to_numpy()
    at_shots = _Examples(*(column[rows] for column in _at_frames(match, shots.frame.to_numpy())))
    at_shots = at_shots._replace(scores=(shots.result == "goal").to_numpy(bool))
    evenly = _at_frames(match, np.arange(0, len(match), _STRIDE), imagined=True)
    return _Lesson(match.fingerprint, match.teams, match.score, evenly, at_shots)


def _as_imagined(balls: Floats, players: Floats, active: Bools) -> tuple[Floats, Floats, Bools]:
    """Some positions as a planner may give them: without players who are out of the play, or without velocities."""
    generator = np.random.default_rng(len(balls))
    thinned, stilled = generator.random((2, len(balls), 1)) < _IMAGINED
    out_of_play = np.sign(balls[:, :1]) * (balls[:, :1] - players[..., 0]) > _OUT_OF_PLAY
    players = players.copy()
    players[stilled[:, 0], :, 2:4] = 0.0
    return balls, players, active & ~(thinned & out_of_play & (generator.random(active.shape) < 0.8))


def _at_frames(match: Match, frames: Ints, *, imagined: bool = False) -> _Examples:
    restarts, waiting, dead = stoppages(match.play_mode[frames])
    arrays = match.ball[frames], match.players[frames], match.active[frames]
    arrays = _as_imagined(*arrays) if imagined else arrays
    whole, attackers, defenders, shot = position_features(*arrays, restarts, waiting, match.physics.server)
    weight = np.where(match.play_on[frames], 1.0, _STOPPAGE_WEIGHT) * ~(dead | match.shoot_out[frames])
    ahead = np.where(frames + _STEP <= match.coming_play_ends[frames], _STEP // _STRIDE, 0)
    own, other = (team.transpose(1, 0, 2).astype(np.float16, order="C") for team in (attackers, defenders))
    to_goal = frames_to_goal(match)[frames].T.ravel()
    ball = np.concatenate([facing_right(arrays[0][:, :2], side) for side in (LEFT, RIGHT)])
    return _Examples(whole, own, other, shot, ball, to_goal, np.tile(weight, 2), np.tile(ahead, 2), to_goal < 0)


def _fit_network(examples: _Examples, generator: np.random.Generator) -> Weights:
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
    for number, (trust, steps) in enumerate(_ROUNDS):
        for start in range(0, len(values) if number else 0, _AT_ONCE):
            rows = slice(start, start + _AT_ONCE)
            values[rows] = chance(network(weights, examples.features(rows)))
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
    later, live = np.arange(len(values)) + examples.ahead, examples.weight > 0
    goes_on = examples.ahead > 0
    targets, shorter = [], np.zeros(len(values), np.float32)
    for own in values.T:
        targets.append(np.where(examples.to_goal <= _STEP, np.float32(1.0), shorter[later] * goes_on) * live)
        shorter = ((1 - trust) * own + trust * targets[-1]) * live
    return np.column_stack(targets)


def _log_loss(log_odds: Array, truths: Array, xp: Namespace) -> Array:
    return xp.mean(xp.logaddexp(0.0, log_odds) - truths * log_odds)


def _loss(weights: Weights, batch: tuple[Features, Array], xp: Namespace) -> Array:
    return _log_loss(network(weights, batch[0], xp), batch[1], xp)


def _logistic_loss(weights: Weights, batch: tuple[Array, Array], xp: Namespace) -> Array:
    inputs, truths = batch
    penalty = _CAUTION * xp.sum(weights["out"][:-1] ** 2) / len(truths)
    return _log_loss(dense(weights["out"], inputs)[:, 0], truths, xp) + penalty


def _fit_logistic(inputs: Singles, truths: Bools) -> Singles:
    start, batch = {"out": np.zeros((inputs.shape[1] + 1, 1), np.float32)}, (inputs, truths.astype(np.float32))
    return train(_logistic_loss, start, lambda: batch, Schedule(400, head_rate=0.1, decay=0.0), heads=["out"])["out"]
