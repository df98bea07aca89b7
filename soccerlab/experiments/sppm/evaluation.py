"""SPPM on the paper's three groups of matches, and what that says about the paper's claims."""

import time
from collections.abc import Mapping
from functools import partial
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd

from soccerlab.experiments.forecast_protocol import difference, distinct_matches, keyed
from soccerlab.experiments.forecast_scores import MEAN, SCORES, forecast_records, score_table
from soccerlab.experiments.latex import ScoreTable
from soccerlab.experiments.results import stacked, stored_result
from soccerlab.experiments.sppm.in_a_team import FUSED, TRUE_STATE
from soccerlab.experiments.sppm_plays import LIKELIEST, NEAREST, NO_PLAY, SUCCESSES, play_records, play_table
from soccerlab.forecast.baselines import baselines
from soccerlab.forecast.sppm import SPPM, Pattern, find_plays, pattern_of, replay_attack
from soccerlab.forecast.truth import scored_frames
from soccerlab.intervals import Estimate, estimates_in
from soccerlab.logs import Match, MatchSources, map_matches
from soccerlab.world.pitch import attack_sign

CLAIMED_SUCCESS = 0.8
CYCLE_MS = 100.0
NAME = "SPPM"
READING_NAMES = {NEAREST: "to the nearest predicted zone", LIKELIEST: "to the likeliest zone"}
_RIVALS = ("stay", "Markov")
_TEST_SHARE = 0.25
_TIMED_PASSES = 5
_FEWEST_PLAYS = 10  # A bootstrap over fewer is surer than it should be.


class Evaluation(NamedTuple):
    """Five tables, each with the `group` of matches in its first column."""

    plays: pd.DataFrame  # `play_table`: the paper's measure, to the likeliest zone
    scores: pd.DataFrame  # `score_table`: exact, near and log-loss
    leads: pd.DataFrame  # SPPM minus each `baseline` in each `score`, paired: lead, low, high
    searches: pd.DataFrame  # `search_outcomes`
    nearest: pd.DataFrame  # `play_table`, to the nearest predicted zone

    @property
    def readings(self) -> pd.DataFrame:
        """`nearest` and `plays` as one table, with the `reading` in its first column."""
        return stacked({NEAREST: self.nearest, LIKELIEST: self.plays}, "reading")

    def successes(self) -> pd.DataFrame:
        """For reading: the share of successes with its interval, by reading and group, a column a forecaster."""
        table = self.readings
        shown = table.assign(text=[share.text(".1%") for share in estimates_in(table, "success")])
        return _spread(shown, ["reading", "group"], "text")

    def frame_scores(self) -> pd.DataFrame:
        """For reading: the frame-by-frame scores as means over the horizons, a column a forecaster."""
        table, parts = self.scores[self.scores.horizon == MEAN], {}
        for score, label, form in (
            ("exact", "exact", ".1%"),
            ("near", "near", ".1%"),
            ("log_loss", "log-loss (nats)", ".2f"),
        ):
            parts[label] = table.assign(text=[value.text(form) for value in estimates_in(table, score)])
        return _spread(stacked(parts, "score"), ["score", "group"], "text")

    def joined(self, other: "Evaluation") -> "Evaluation":
        """These tables, each with the rows of an `other` evaluation under its own."""
        return Evaluation(*(pd.concat(pair, ignore_index=True) for pair in zip(self, other, strict=True)))


def evaluate(model: SPPM, groups: Mapping[str, MatchSources], *, allow_learned: bool = False) -> Evaluation:
    """Score a `model` and the baselines on each of the named `groups` of matches.

    A match that the model has learned from is refused unless `allow_learned`.
    """
    results = [_evaluate_group(model, matches, allow_learned) for matches in groups.values()]
    return Evaluation(*(stacked(dict(zip(groups, own, strict=True)), "group") for own in zip(*results, strict=True)))


def _spread(table: pd.DataFrame, rows: list[str], values: str) -> pd.DataFrame:
    return ScoreTable(table.pivot_table(values, rows, "forecaster", aggfunc="first", sort=False))


def _evaluate_group(model: SPPM, sources: MatchSources, allow_learned: bool) -> Evaluation:
    matches = list(distinct_matches(sources).values())
    frames = forecast_records({NAME: model}, matches, allow_learned=allow_learned)
    plays = play_records({NAME: model}, matches, allow_learned=True)  # checked just above
    leads = [
        (name, score, *difference(keyed(records, NAME), keyed(records, name), score))
        for name in baselines()
        for records, scores in ((plays, SUCCESSES.values()), (frames, SCORES))
        for score in scores
    ]
    return Evaluation(
        play_table(plays),
        score_table(frames).astype({"horizon": str}),
        pd.DataFrame(leads, columns=["baseline", "score", "lead", "low", "high"]),
        search_outcomes(model, matches),
        play_table(plays, reading=NEAREST),
    )


def search_outcomes(model: SPPM, matches: MatchSources) -> pd.DataFrame:
    """How searches end, `at` the first kicks of plays and at the scored frames.

    searches     how many
    fell_back    the share that found nothing under the ball's own zone
    nothing      the share that found nothing under its neighbours either
    candidates   the median number of patterns that the tree gave
    """
    searches = pd.concat(map_matches(partial(_searches, model), matches, description="Searching"))
    columns = {"searches": ("nothing", "size"), "candidates": ("candidates", "median")}
    shares = {name: (name, "mean") for name in ("fell_back", "nothing")}
    return searches.groupby("at").agg(**columns, **shares).reset_index()


def _searches(model: SPPM, match: Match) -> pd.DataFrame:
    starts = find_plays(match)[["start_frame", "side"]].to_numpy().tolist()
    found = [("first kicks", model.search(match, frame, side)) for frame, side in starts]
    found += [("scored frames", model.search(match, frame)) for frame in scored_frames(match)]
    kinds = {"at": str, "fell_back": bool, "nothing": bool, "candidates": int}
    rows = [(at, result.fell_back, not result.found, result.candidates) for at, result in found]
    return pd.DataFrame(rows, columns=list(kinds)).astype(kinds)


def search_times(model: SPPM, match: Match) -> pd.Series:
    """The milliseconds that a `model` takes for one search and its maps, at each scored frame of a `match`.

    Each is the median of five passes.
    """
    frames = scored_frames(match).tolist()
    seconds = np.empty((_TIMED_PASSES, len(frames)))
    for one_pass in seconds:
        for place, frame in enumerate(frames):
            start = time.perf_counter()
            model.zone_maps(model.search(match, frame))
            one_pass[place] = time.perf_counter() - start
    return pd.Series(1000 * np.median(seconds, axis=0), index=frames)


def split_logs(sources: MatchSources) -> tuple[SPPM, list[Match | Path]]:
    """A model built from the first three quarters of the logs in `sources`, and the rest to test it on.

    A single log is tested against the model that ships. A file that cannot be read is in neither part, and a
    copy of a log in only one.
    """
    logs = list(distinct_matches(sources).values())
    learned = len(logs) - int(np.ceil(_TEST_SHARE * len(logs)))
    return SPPM.fit(logs[:learned]) if learned else SPPM.load(), logs[learned:]


def stored_evaluation(*groups: str) -> Evaluation:
    """The shipped model's stored tables, for some of the paper's groups "PA", "NPA" and "OT"; by default for all."""
    tables = (stored_result("sppm", name) for name in Evaluation._fields)
    stored = Evaluation(*(own[own.group.isin(groups)].reset_index(drop=True) if groups else own for own in tables))
    return stored._replace(scores=stored.scores.astype({"horizon": str}))


def claim_tests(
    evaluation: Evaluation,
    vision: pd.DataFrame,
    retention: pd.DataFrame,
    search_ms: pd.Series,
    zones: pd.DataFrame | None = None,
) -> pd.DataFrame:
    """Each `claim`, what we `measured`, whether it `holds`, and whether SPPM `beats stay` and `beats Markov` by it.

    "yes" and "no" mean that the whole 95 % interval lies on that side; otherwise the answer is "unclear".

    evaluation  from `evaluate`
    vision      from `vision_cost`
    retention   from `retention_gain`
    search_ms   from `search_times`
    zones       from `zone_trade`
    """
    plays = evaluation.readings.set_index(["reading", "group", "forecaster"])
    scores = evaluation.scores.query(f"horizon == {MEAN!r}").set_index(["group", "forecaster"])
    leads = evaluation.leads.set_index(["group", "baseline", "score"])
    groups, views, rows = evaluation.plays.group.unique(), vision.set_index("view"), []

    def against_rivals(group: str, score: str, shares: pd.Series) -> list[str]:
        found = {rival: leads.loc[group, rival, score] for rival in _RIVALS}
        return [
            f"{_above(lead.low, lead.high, 0)}: {shares[rival]:.1%}, {_points(lead)}" for rival, lead in found.items()
        ]

    for reading, words in READING_NAMES.items():
        for group in groups:
            rivals = against_rivals(group, SUCCESSES[reading], plays.success[reading][group])
            rows.append([f"Over 80 % {words}: {group}", *_over_80(plays.loc[reading, group, NAME], "success"), *rivals])
        share, holds = _over_80(views.loc[FUSED], SUCCESSES[reading])
        true_state = f"; {views.loc[TRUE_STATE, SUCCESSES[reading]]:.1%} from the true state"
        rows.append([f"Over 80 % {words}: from fused reports, groups together", share + true_state, holds])
    for group in groups:
        near = _over_80(scores.loc[group, NAME], "near", "frames")
        rows.append([f"Over 80 % frame by frame: {group}", *near, *against_rivals(group, "near", scores.near[group])])
    if zones is not None:
        rows.append(_best_trade(zones))
    run = retention.iloc[-1]
    gain = f"{_points(run)} over {len(retention) - 1} matches"
    rows.append(["Retaining plays improves later forecasts", gain, _above(run.low, run.high, 0)])
    slow = search_ms.quantile(0.99)
    speed = f"median {search_ms.median():.2f} ms, 99th percentile {slow:.2f} ms"
    rows.append(["A search takes less than a cycle of 100 ms", speed, "yes" if slow < CYCLE_MS else "no"])
    columns = ["claim", "measured", "holds", *(f"beats {name}" for name in _RIVALS)]
    return ScoreTable([row + [""] * (len(columns) - len(row)) for row in rows], columns=columns)


def _over_80(row: pd.Series, score: str, cases: str = "plays") -> list[str]:
    share = Estimate.of(row, score)
    holds = _above(share.low, share.high, CLAIMED_SUCCESS) if row[cases] >= _FEWEST_PLAYS else "unclear"
    return [share.text(".1%") + (f" of {row.plays:.0f} plays" if cases == "plays" else ""), holds]


def _best_trade(zones: pd.DataFrame) -> list[str]:
    """It fails if a smaller tree is more precise, and holds if each smaller one is less so and no larger one more."""
    own, others = zones[zones.own].iloc[0], zones[~zones.own]
    claim = f"{own.zones} zones are the best trade of tree size and precision"
    if others.empty:
        return [claim, "no other grid was tried", "unclear"]
    worse = (others.error_change_low > 0) | (others.nearest_error_change_low > 0)
    better = ((others.error_change_high < 0) | (others.nearest_error_change_high < 0)) & ~worse
    smaller = others.nodes < own.nodes
    holds = "no" if (better & smaller).any() else "yes" if worse[smaller].all() and not better.any() else "unclear"
    best = (others[better & smaller] if holds == "no" else others).sort_values("error").iloc[0]
    changes = {
        reading: Estimate.of(best, name).text("+.1f", "m")
        for reading, name in ((NEAREST, "nearest_error_change"), (LIKELIEST, "error_change"))
    }
    errors = ", ".join(f"{reading} {change}" for reading, change in changes.items())
    return [claim, f"{best.zones} zones: {best.nodes / own.nodes:.0%} of the nodes; error {errors}", holds]


def _above(low: float, high: float, mark: float) -> str:
    return "yes" if low > mark else "no" if high < mark else "unclear"


def _points(row: pd.Series) -> str:
    return Estimate(100 * row.lead, 100 * row.low, 100 * row.high).text("+.1f", "points")


def example_play(match: Match, frame: int | None = None) -> Pattern:
    """The play under way at a `frame` of a `match`.

    By default it is a short attack from midfield, with much ground and many players.
    """
    return pattern_of(match, _telling_plays(match)[0] if frame is None else frame)


def alerted_play(model: SPPM, match: Match) -> Pattern:
    """The best play by the rule of `example_play` whose first forecast ends in an alert; if none does, the best."""
    frames = _telling_plays(match)
    alerted = (at for at in frames if len(replay_attack(model, match, at).query("round == 1 and event == 'alert'")))
    return pattern_of(match, next(alerted, frames[0]))


def _telling_plays(match: Match) -> list[int]:
    """The first frame of each play, from the best example down."""
    plays = find_plays(match)
    if plays.empty:
        raise ValueError(f"{match.source}: the log holds no {NO_PLAY}")
    ground_gained = (plays.end_x - plays.start_x) * attack_sign(plays.side)
    interest = (ground_gained + 10 * plays.players.map(len)) * (plays.cycles <= 100) * (plays.start_x.abs() < 30)
    return plays.start_frame[interest.sort_values(ascending=False, kind="stable").index].tolist()
