"""Learning the pass model from kicks whose end is known, and from players' beliefs."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise

import numpy as np
import pandas as pd
from scipy.optimize import minimize

from soccerlab.extras import require_extra
from soccerlab.learning import Array, Namespace, Schedule, Weights, random_weights, train
from soccerlab.passing.default.candidates import Chances, Kicks, Layout, Rows, Verdict, find_chances, verdict
from soccerlab.passing.default.model import PassModel
from soccerlab.passing.default.network import HIDDEN, Layers, network
from soccerlab.passing.default.planner import DefaultPlanner
from soccerlab.passing.default.race_state import FEATURE_COUNT, SCRAMBLE_COUNT
from soccerlab.passing.plan import Plan
from soccerlab.value.places import fit_places
from soccerlab.world.numeric import Floats, Singles
from soccerlab.world.scene import Scene

Beliefs = Sequence[tuple[Scene, Scene]]  # each a true scene, and the kicker's belief of it

_TEACHER = (64, 32)  # hidden units
_LAYERS = ("first", "second", "out")
_BATCH_ROWS, _BATCH_KICKS = 4096, 400
_OUTCOME_WEIGHT = 12.0  # of the loss on "kept or not", beside that on who took the ball and when
_SURPRISE = 0.002  # the least chance of either outcome, so that a freak does not steer the fit
_CALLED_SHARE = 0.3  # of made-up kicks
_SPREADS = (0.2, 0.6)  # m/cycle between a made-up kick and the one that it varies
_PLAN_STEPS = 60
_LIVE_AMBITION = 0.5  # a team in a match dares more than the default
_OTHER_CALL = 0.15  # the share of a belief's kicks that are called though the planner's are not, or the reverse
_PLAYED_COPIES = 3  # of each kick that was really made on a belief, among the many made-up ones
_SURELY_BLOCKED = 0.85  # the least chance of hitting the kicker at which a kick teaches what comes of that
_REBOUND_RIDGE = 0.02


def fit_pass_model(
    kicks: pd.DataFrame,
    attacks: Floats,
    beliefs: Beliefs = (),
    live_beliefs: Beliefs = (),
    *,
    teachers: int = 4,
    steps: int = 3000,
    seed: int = 0,
) -> PassModel:
    """A model from kicks (see `find_chances`), `places.attack_records`, and pairs of a true scene and a belief of it.

    Several larger networks learn from the kicks in true scenes. The small one learns their mean, on made-up kicks too:
    that leaves it fewer quirks for a search to exploit than learning alone would. For a kick planned on a belief, it
    learns what they say of that kick in the true scene. `live_beliefs` are those of players in a match, who call their
    passes and may shoot. A kick that was really made on a belief has a `truth` too, and teaches it what came of it.
    """
    require_extra("train")
    generator = np.random.default_rng(seed)
    on_belief = kicks["truth"].notna() if "truth" in kicks else np.zeros(len(kicks), bool)
    kicks, played = kicks[~on_belief], kicks[on_belief]
    known, places = find_chances(kicks), fit_places(attacks)
    rebound = fit_rebound(known.kicks)

    def learned(lessons: list[Chances], hidden: Sequence[int], schedule: Schedule) -> PassModel:
        return PassModel(fit_network(Chances.joined(lessons), rebound, hidden, schedule, generator), places, rebound)

    large = [learned([known], _TEACHER, Schedule(steps, 0.01, 0.01, 0.2)) for _ in range(teachers)]
    made_up = [find_chances(_varied(kicks, spread, _CALLED_SHARE, generator)) for spread in _SPREADS]
    lessons = [taught(large, chances) for chances in (known, *made_up)]
    if len(played):
        lessons += _PLAYED_COPIES * [find_chances(played)]
    if beliefs or live_beliefs:
        # The search picks the kicks that the errors of a belief flatter, so the model must be right on those.
        draft = learned(lessons, HIDDEN, Schedule(steps // 2, 0.02, 0.02, 0.01))
        for pairs, live in ((beliefs, False), (live_beliefs, True)):
            planner = DefaultPlanner(_LIVE_AMBITION, called=True) if live else DefaultPlanner(shots=False)
            lessons += belief_lessons(large, replace(planner, model=draft), pairs, generator) if pairs else []
    return learned(lessons, HIDDEN, Schedule(4 * steps, 0.02, 0.02, 0.01))


def fit_rebound(kicks: Kicks) -> Singles:
    """The logistic regression of being kept on the race's `scramble`, over the kicks that hit the kicker."""
    scramble, kept = kicks.scramble[kicks.blocked > _SURELY_BLOCKED], kicks.kept[kicks.blocked > _SURELY_BLOCKED]

    def loss(weights: Floats) -> float:
        logits = scramble @ weights
        return float(np.sum(np.logaddexp(0.0, logits) - kept * logits) + _REBOUND_RIDGE * weights @ weights)

    return minimize(loss, np.zeros(SCRAMBLE_COUNT)).x.astype(np.float32)


def _varied(kicks: pd.DataFrame, spread: float, called_share: float, generator: np.random.Generator) -> pd.DataFrame:
    """Other kicks in the same scenes, called or not, about `spread` m/cycle from these."""
    vx, vy = kicks[["vx", "vy"]].to_numpy().T + generator.normal(0.0, spread, (2, len(kicks)))
    return kicks[["scene"]].assign(vx=vx, vy=vy, called=generator.random(len(kicks)) < called_share)


def judged(models: Sequence[PassModel], chances: Chances) -> Verdict:
    """The verdict of the mean of networks that share their `rebound`."""
    parts = np.array_split(chances.rows.features, len(chances.rows.features) // _BATCH_ROWS + 1)
    logits = np.concatenate([np.mean([network(each.layers, part) for each in models], axis=0) for part in parts])
    return verdict(logits.astype(float), models[0].rebound, chances, Layout.of(chances))


def taught(teachers: Sequence[PassModel], chances: Chances) -> Chances:
    """The chances with the teachers' verdict in place of what happened. Unlikely cycles count too, but less."""
    said = judged(teachers, chances)
    at_risk = np.sqrt(said.free).astype(np.float32)
    rows = chances.rows._replace(at_risk=at_risk, taken=at_risk * said.hazard.astype(np.float32))
    kept = said.kept.astype(np.float32)
    return Chances(rows, chances.kicks._replace(kept=kept, weight=np.ones_like(kept)))


def belief_lessons(
    teachers: Sequence[PassModel],
    planner: DefaultPlanner,
    beliefs: Beliefs,
    generator: np.random.Generator,
) -> Iterator[Chances]:
    """The planner's kicks on each belief, and kicks near them: raced in the true scene, and in the belief."""
    true, believed = ([scene.attacking_right() for scene in scenes] for scenes in zip(*beliefs, strict=True))
    plans = planner.plan_all(believed, _PLAN_STEPS)
    planned = {number: plan for number, plan in enumerate(plans) if plan is not None}
    vx, vy = np.transpose([plan.velocity for plan in planned.values()])
    chosen = pd.DataFrame({"scene": [true[number] for number in planned], "vx": vx, "vy": vy})
    slips = np.transpose([_slip(true[number], believed[number], plan) for number, plan in planned.items()])
    for spread in (0.0, _SPREADS[0] / 2.0, 2.0 * _SPREADS[0]):
        kicks = _varied(chosen, spread, abs(planner.called - _OTHER_CALL), generator)
        lesson = taught(teachers, find_chances(kicks.assign(vx=kicks.vx + slips[0], vy=kicks.vy + slips[1])))
        rows, on_belief = find_chances(kicks.assign(scene=[believed[number] for number in planned]))
        yield Chances(rows, on_belief._replace(kept=lesson.kicks.kept, weight=lesson.kicks.weight))
        if not spread:
            yield lesson


def _slip(true: Scene, belief: Scene, plan: Plan) -> Floats:
    """(2,): by how much the plan's command misses its velocity, since he misjudges the ball and himself."""
    return true.kicked_velocity(plan.power, plan.direction) - belief.kicked_velocity(plan.power, plan.direction)


def fit_network(
    chances: Chances, rebound: Singles, hidden: Sequence[int], schedule: Schedule, generator: np.random.Generator
) -> Layers:
    """The network under which the ends of these kicks are likeliest."""
    features = chances.rows.features
    mean, scale = features[::7].mean(axis=0, dtype=float), np.maximum(features[::7].std(axis=0, dtype=float), 0.2)
    start = random_weights(dict(zip(_LAYERS, pairwise((FEATURE_COUNT, *hidden, 1)), strict=True)), generator, ["out"])
    start["out"][-1] = -2.0
    batches, fixed = _batches(chances, generator), (mean, scale, rebound)
    weights = train(_loss, start, lambda: (*next(batches), fixed), schedule, heads=["out"], description="Learning")
    first = weights["first"]
    folded = np.vstack([first[:-1] / scale[:, None], first[-1] - (mean / scale) @ first[:-1]]).astype(np.float32)
    return [folded, *(weights[name] for name in _LAYERS[1:])]


def _loss(weights: Weights, batch: tuple[Chances, Layout, Array], xp: Namespace) -> Array:
    chances, layout, (mean, scale, rebound) = batch
    logits = network([weights[name] for name in _LAYERS], (chances.rows.features - mean) / scale, xp)
    said = verdict(logits, rebound, chances, layout, xp)
    stated, kept = _SURPRISE + (1.0 - 2.0 * _SURPRISE) * said.kept, chances.kicks.kept
    outcome = -kept * xp.log(stated) - (1.0 - kept) * xp.log1p(-stated)
    return (xp.sum(said.surprise) + _OUTCOME_WEIGHT * xp.sum(chances.kicks.weight * outcome)) / _BATCH_KICKS


def _batches(chances: Chances, generator: np.random.Generator) -> Iterator[tuple[Chances, Layout]]:
    """Whole kicks in a random order, for ever. Each batch is filled up to one shape with a kick that has no weight."""
    counts = chances.kicks.rows
    starts = np.cumsum(counts) - counts
    order = np.empty(0, int)
    while True:
        while len(order) < _BATCH_KICKS:
            order = np.concatenate([order, generator.permutation(len(counts))])
        ends = np.cumsum(counts[order[: _BATCH_KICKS - 1]])
        number = int(np.searchsorted(ends, _BATCH_ROWS, side="right"))
        chosen, order, used = order[:_BATCH_KICKS], order[number:], ends[number - 1]
        kicks = Kicks._make(column[chosen] for column in chances.kicks)
        kicks.rows[number:], kicks.weight[number:], kicks.rows[-1] = 0, 0.0, _BATCH_ROWS - used
        shifts = np.repeat(starts[chosen] - (np.cumsum(kicks.rows) - kicks.rows), kicks.rows)
        rows = Rows(*(column.take(shifts + np.arange(_BATCH_ROWS), axis=0, mode="clip") for column in chances.rows))
        rows.opens[used:], rows.at_risk[used:], rows.taken[used:] = 1.0, 0.0, 0.0
        yield Chances(rows, kicks), Layout.of(Chances(rows, kicks))
