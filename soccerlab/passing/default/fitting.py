"""Learning the pass model from kicks whose end is known, and from players' beliefs.

Three larger teachers learn who took the ball and when. The small network is distilled from their mean, on made-up
kicks too. For a planner's kick on a belief, its target is the teachers' answer for that kick in the true scene; for a
kick that a live player really made, it is what came of it. Nobody dribbles straight into an opponent, so for made-up
dribbles that the pass network finds hopeless, the dribbles' network learns that one's answer.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy.optimize import minimize

from soccerlab.learning import Array, Namespace, Schedule, Weights, random_weights, train
from soccerlab.passing.default.candidates import (
    Candidates,
    Kicks,
    Layout,
    Prediction,
    Rows,
    find_candidates,
    prediction,
    with_fetches,
)
from soccerlab.passing.default.model import PassModel
from soccerlab.passing.default.movement import fit_movement
from soccerlab.passing.default.network import HIDDEN, Layers, network
from soccerlab.passing.default.planner import DefaultPlanner
from soccerlab.passing.default.race_state import ASSUMPTIONS, FEATURE, FEATURE_COUNT, SCRAMBLE_COUNT
from soccerlab.passing.plan import Plan
from soccerlab.value.places import fit_places
from soccerlab.world.numeric import Floats, Singles
from soccerlab.world.pitch import NOBODY
from soccerlab.world.scene import Scene
from soccerlab.world.vision import believed_scene

Beliefs = Sequence[tuple[Scene, Scene]]  # each a true scene, and the kicker's belief of it

STEPS = 6000  # of each teacher
_TEACHER = (64, 32)  # hidden units
_TEACHING = Schedule(STEPS, rate=0.01, head_rate=0.01, decay=0.2)
_DISTILLING = Schedule(STEPS, rate=0.02, head_rate=0.02, decay=0.01)
_FINE_TUNING = Schedule(300, rate=0.002, head_rate=0.002, decay=0.0)
_REHEARSED, _REHEARSED_SPREADS = 500, (0.6, 1.5)  # scenes, and m/cycle, of the kicks that hold a fine-tuned model
_LAYERS = ("first", "second", "out")
_BATCH_ROWS, _BATCH_KICKS = 4096, 400
_OUTCOME_WEIGHT = 12.0  # of the loss on success, beside that on who took the ball and when
_SURPRISE = 0.002  # the least chance of either outcome, so that a freak does not steer the fit
_CALLED_SHARE = 0.3  # of made-up kicks
_SPREADS = (0.2, 0.6)  # m/cycle between a made-up kick and the one that it varies
_PLAN_STEPS = 60
_LIVE_AMBITION = 0.5  # a team in a match dares more than the default
_OTHER_CALL = 0.15  # the share of a belief's kicks that are called though the planner's are not, or the reverse
_PLAYED_COPIES = 3  # of each kick that was really made on a belief, among the many made-up ones
_SURELY_BLOCKED = 0.85  # the least chance of hitting the kicker at which a kick teaches what comes of that
_REBOUND_RIDGE = 0.02
_FEWEST_DRIBBLES = 3000  # with fewer, the shipped model's dribbles stand in
_HOPELESS = 0.2


class Experience(NamedTuple):
    """What the pass model learns from."""

    kicks: pd.DataFrame  # see `find_candidates`; one that was really made on a belief has the scene's `truth` too
    attacks: Floats  # `places.attack_records`
    beliefs: Beliefs = ()  # made-up ones
    live_beliefs: Beliefs = ()  # of players in a match, who call their passes and may shoot
    dribbles: pd.DataFrame | None = None  # and holds: see `trials.known_dribbles`

    def true_and_believed_kicks(self) -> tuple[pd.DataFrame, pd.DataFrame]:
        on_belief = self.kicks["truth"].notna() if "truth" in self.kicks else np.zeros(len(self.kicks), bool)
        return self.kicks[~on_belief], self.kicks[on_belief]


def trained_model(experience: Experience, *, teachers: int = 3, steps: int = STEPS, seed: int = 0) -> PassModel:
    """A model by distillation.

    Several larger networks learn from the kicks in true scenes. The small one learns their mean, on made-up kicks too:
    that leaves it fewer quirks for a search to exploit than learning alone would. For a kick planned on a belief, it
    learns what they say of that kick in the true scene. For one that was really made, it learns what came of it.
    """
    generator = np.random.default_rng(seed)
    kicks, played = experience.true_and_believed_kicks()
    known, places = find_candidates(kicks), fit_places(experience.attacks)
    rebound = fit_rebound(known.kicks)

    def learned(examples: list[Candidates], hidden: Sequence[int], schedule: Schedule) -> PassModel:
        layers = _new_network(Candidates.joined(examples), rebound, hidden, schedule, generator)
        return PassModel(layers, places, rebound)

    large = [learned([known], _TEACHER, _TEACHING._replace(steps=steps)) for _ in range(teachers)]
    made_up = [find_candidates(_varied(kicks, spread, _CALLED_SHARE, generator)) for spread in _SPREADS]
    examples = [distilled(large, candidates) for candidates in (known, *made_up)]
    if len(played):
        examples += _PLAYED_COPIES * [find_candidates(played)]
    if experience.beliefs or experience.live_beliefs:
        # The search picks the kicks that the errors of a belief flatter, so the model must be right on those.
        draft = learned(examples, HIDDEN, _DISTILLING._replace(steps=max(steps // 2, 1)))
        for pairs, live in ((experience.beliefs, False), (experience.live_beliefs, True)):
            planner = DefaultPlanner(_LIVE_AMBITION, called=True) if live else DefaultPlanner(shots=False)
            examples += belief_examples(large, replace(planner, model=draft), pairs, generator) if pairs else []
    return with_dribbles(learned(examples, HIDDEN, _DISTILLING._replace(steps=4 * steps)), experience, steps, generator)


def with_dribbles(model: PassModel, experience: Experience, steps: int, generator: np.random.Generator) -> PassModel:
    """The model with a network for dribbles and holds, and with the players' movement, if there are enough of them.

    That network learns only who touches the ball when, until the dribbler's own next touch. Nobody dribbles straight
    into an opponent, so for made-up dribbles that the pass network finds hopeless, it learns what that one says.
    """
    dribbles = experience.dribbles
    if dribbles is None or len(dribbles) < _FEWEST_DRIBBLES:
        return model
    rows, kicks = find_candidates(dribbles)
    # A log does not say what a kick was meant to be if an opponent disturbed it, so those are missing there.
    unknown = np.repeat(dribbles.source == "logged", kicks.rows) & (rows.features[:, FEATURE.time] == 0.0)
    known = Candidates(rows._replace(at_risk=rows.at_risk * ~unknown), kicks._replace(weight=0.0 * kicks.weight))
    live = known.where((dribbles.source == "believed").to_numpy())
    some = dribbles.sample(len(dribbles) // 3, random_state=generator)
    made_up = distilled([model], find_candidates(with_fetches(_varied(some, _SPREADS[1], 1.0, generator))))
    hopeless = made_up.where(made_up.kicks.succeeded < _HOPELESS)
    hopeless = hopeless._replace(kicks=hopeless.kicks._replace(weight=0.0 * hopeless.kicks.weight))
    examples = Candidates.joined([known, *(_PLAYED_COPIES - 1) * [live], hopeless])
    schedule = _TEACHING._replace(steps=steps)
    layers = _new_network(examples.where(examples.kicks.rows > 0), model.rebound, HIDDEN, schedule, generator)
    passes = experience.true_and_believed_kicks()[0].dropna(subset="end_places")
    actions = pd.concat([passes, dribbles[dribbles.source == "logged"]])
    kept = actions[actions.kept.astype(bool) & (actions["first"] != NOBODY) & (actions.cycles > 1)]
    return replace(model, dribble_layers=layers, movement=fit_movement(kept, steps, generator))


def fine_tuned(model: PassModel, experience: Experience, *, steps: int | None = None, seed: int = 0) -> PassModel:
    """The model, trained on with these kicks. Its own answers to other kicks hold it where they teach nothing."""
    generator = np.random.default_rng(seed)
    new = find_candidates(experience.kicks)
    scenes = experience.kicks.sample(_REHEARSED, replace=True, random_state=generator)
    unseen = scenes.assign(scene=[believed_scene(scene, generator) for scene in scenes.scene])
    others = [
        _varied(each, spread, _CALLED_SHARE, generator) for each in (scenes, unseen) for spread in _REHEARSED_SPREADS
    ]
    examples = Candidates.joined([new, *(distilled([model], find_candidates(kicks)) for kicks in others)])
    start, as_they_are = dict(zip(_LAYERS, model.layers, strict=True)), _Scaling(0.0, 1.0)
    schedule = _FINE_TUNING._replace(steps=steps or _FINE_TUNING.steps)
    layers = _trained(start, examples, as_they_are, model.rebound, schedule, generator)
    return replace(model, layers=layers, assumptions=ASSUMPTIONS)


def fit_rebound(kicks: Kicks) -> Singles:
    """The logistic regression of being kept on the race's `scramble`, over the kicks that hit the kicker."""
    scramble, kept = kicks.scramble[kicks.blocked > _SURELY_BLOCKED], kicks.succeeded[kicks.blocked > _SURELY_BLOCKED]

    def loss(weights: Floats) -> float:
        logits = scramble @ weights
        return float(np.sum(np.logaddexp(0.0, logits) - kept * logits) + _REBOUND_RIDGE * weights @ weights)

    return minimize(loss, np.zeros(SCRAMBLE_COUNT)).x.astype(np.float32)


def _varied(kicks: pd.DataFrame, spread: float, called_share: float, generator: np.random.Generator) -> pd.DataFrame:
    """Other kicks in the same scenes, called or not, about `spread` m/cycle from these."""
    vx, vy = kicks[["vx", "vy"]].to_numpy().T + generator.normal(0.0, spread, (2, len(kicks)))
    return kicks[["scene"]].assign(vx=vx, vy=vy, called=generator.random(len(kicks)) < called_share)


def predicted(models: Sequence[PassModel], candidates: Candidates) -> Prediction:
    """The prediction of the mean of networks that share their `rebound`."""
    parts = np.array_split(candidates.rows.features, len(candidates.rows.features) // _BATCH_ROWS + 1)
    logits = np.concatenate([np.mean([network(each.layers, part) for each in models], axis=0) for part in parts])
    return prediction(logits.astype(float), models[0].rebound, candidates, Layout.of(candidates))


def distilled(teachers: Sequence[PassModel], candidates: Candidates) -> Candidates:
    """The candidates with the teachers' prediction in place of what happened. Unlikely cycles count too, but less."""
    said = predicted(teachers, candidates)
    at_risk = np.sqrt(said.free).astype(np.float32)
    rows = candidates.rows._replace(at_risk=at_risk, taken=at_risk * said.hazard.astype(np.float32))
    targets = said.probability.astype(np.float32)
    return Candidates(rows, candidates.kicks._replace(succeeded=targets, weight=np.ones_like(targets)))


def belief_examples(
    teachers: Sequence[PassModel],
    planner: DefaultPlanner,
    beliefs: Beliefs,
    generator: np.random.Generator,
) -> Iterator[Candidates]:
    """The planner's kicks on each belief, and kicks near them: raced in the true scene, and in the belief."""
    true, believed = ([scene.attacking_right() for scene in scenes] for scenes in zip(*beliefs, strict=True))
    plans = planner.plan_all(believed, _PLAN_STEPS)
    planned = {number: plan for number, plan in enumerate(plans) if plan is not None}
    vx, vy = np.transpose([plan.velocity for plan in planned.values()])
    chosen = pd.DataFrame({"scene": [true[number] for number in planned], "vx": vx, "vy": vy})
    slips = np.transpose([_slip(true[number], believed[number], plan) for number, plan in planned.items()])
    for spread in (0.0, _SPREADS[0] / 2.0, 2.0 * _SPREADS[0]):
        kicks = _varied(chosen, spread, abs(planner.called - _OTHER_CALL), generator)
        example = distilled(teachers, find_candidates(kicks.assign(vx=kicks.vx + slips[0], vy=kicks.vy + slips[1])))
        rows, on_belief = find_candidates(kicks.assign(scene=[believed[number] for number in planned]))
        yield Candidates(rows, on_belief._replace(succeeded=example.kicks.succeeded, weight=example.kicks.weight))
        if not spread:
            yield example


def _slip(true: Scene, belief: Scene, plan: Plan) -> Floats:
    """(2,): by how much the plan's command misses its velocity, since he misjudges the ball and himself."""
    return true.kicked_velocity(plan.power, plan.direction) - belief.kicked_velocity(plan.power, plan.direction)


class _Scaling(NamedTuple):
    """Of the features, while a network learns."""

    mean: Array
    spread: Array


def _new_network(
    candidates: Candidates, rebound: Singles, hidden: Sequence[int], schedule: Schedule, generator: np.random.Generator
) -> Layers:
    """The network under which the ends of these kicks are likeliest."""
    sample = candidates.rows.features[::7]
    scaling = _Scaling(sample.mean(axis=0, dtype=float), np.maximum(sample.std(axis=0, dtype=float), 0.2))
    start = random_weights(dict(zip(_LAYERS, pairwise((FEATURE_COUNT, *hidden, 1)), strict=True)), generator, ["out"])
    start["out"][-1] = -2.0  # Most candidates do not take the ball.
    first, *others = _trained(start, candidates, scaling, rebound, schedule, generator)
    weights, biases = first[:-1], first[-1]
    unscaled = np.vstack([weights / scaling.spread[:, None], biases - (scaling.mean / scaling.spread) @ weights])
    return [unscaled.astype(np.float32), *others]


def _trained(
    start: Weights,
    candidates: Candidates,
    scaling: _Scaling,
    rebound: Singles,
    schedule: Schedule,
    generator: np.random.Generator,
) -> Layers:
    batches = _batches(candidates, generator)
    weights = train(
        _loss, start, lambda: (*next(batches), scaling, rebound), schedule, heads=["out"], description="Learning"
    )
    return [weights[name] for name in _LAYERS]


def _loss(weights: Weights, batch: tuple[Candidates, Layout, _Scaling, Array], xp: Namespace) -> Array:
    candidates, layout, scaling, rebound = batch
    logits = network(
        [weights[name] for name in _LAYERS], (candidates.rows.features - scaling.mean) / scaling.spread, xp
    )
    said = prediction(logits, rebound, candidates, layout, xp)
    stated, succeeded = _SURPRISE + (1.0 - 2.0 * _SURPRISE) * said.probability, candidates.kicks.succeeded
    outcome = -succeeded * xp.log(stated) - (1.0 - succeeded) * xp.log1p(-stated)
    return (xp.sum(said.surprise) + _OUTCOME_WEIGHT * xp.sum(candidates.kicks.weight * outcome)) / _BATCH_KICKS


def _batches(candidates: Candidates, generator: np.random.Generator) -> Iterator[tuple[Candidates, Layout]]:
    """Whole kicks in a random order, for ever. Each batch is filled up to one shape with a kick that has no weight."""
    counts = candidates.kicks.rows
    starts = np.cumsum(counts) - counts
    order = np.empty(0, int)
    while True:
        while len(order) < _BATCH_KICKS:
            order = np.concatenate([order, generator.permutation(len(counts))])
        ends = np.cumsum(counts[order[: _BATCH_KICKS - 1]])
        number = int(np.searchsorted(ends, _BATCH_ROWS, side="right"))
        chosen, order, used = order[:_BATCH_KICKS], order[number:], ends[number - 1]
        kicks = Kicks._make(column[chosen] for column in candidates.kicks)
        kicks.rows[number:], kicks.weight[number:], kicks.rows[-1] = 0, 0.0, _BATCH_ROWS - used
        shifts = np.repeat(starts[chosen] - (np.cumsum(kicks.rows) - kicks.rows), kicks.rows)
        rows = Rows(*(column.take(shifts + np.arange(_BATCH_ROWS), axis=0, mode="clip") for column in candidates.rows))
        rows.opens[used:], rows.at_risk[used:], rows.taken[used:] = 1.0, 0.0, 0.0
        yield Candidates(rows, kicks), Layout.of(Candidates(rows, kicks))
