"""SPPM on the paper's three groups of matches, and what that says about the paper's claims."""

import time
from collections.abc import Mapping
from functools import partial
from operator import attrgetter
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd

from soccerlab.data import DATA
from soccerlab.experiments.forecast_scores import MEAN, SCORES, forecast_records, score_differences, score_table
from soccerlab.experiments.sppm_plays import play_lead, play_records, play_table
from soccerlab.experiments.sppm_team import FUSED
from soccerlab.forecast.baselines import baselines
from soccerlab.forecast.sppm import SPPM, find_plays
from soccerlab.forecast.truth import scored_frames
from soccerlab.intervals import Estimate
from soccerlab.logs import Match, MatchSources, find_matches, map_matches

STORED_RESULTS = DATA / "sppm_results"  # what cannot be recomputed from the matches that ship
CLAIMED_SUCCESS = 0.8
CYCLE_MS = 100.0
NAME = "SPPM"
_TEST_SHARE = 0.25
_TIMED_PASSES = 5
_FEWEST_PLAYS = 10  # A bootstrap over fewer is surer than it should be.


class Evaluation(NamedTuple):
    """Four tables, each with the `group` of matches in its first column."""

    plays: pd.DataFrame  # `play_table`: the paper's measure
    scores: pd.DataFrame  # `score_table`: exact, near and log-loss
    leads: pd.DataFrame  # SPPM minus each `baseline` in each `score`, paired: lead, low, high
    searches: pd.DataFrame  # `search_outcomes`

    def joined(self, other: "Evaluation") -> "Evaluation":
        return Evaluation(*(pd.concat(pair, ignore_index=True) for pair in zip(self, other, strict=True)))


def evaluate(model: SPPM, groups: Mapping[str, MatchSources]) -> Evaluation:
    """Score a model and the baselines on each named group of matches."""
    results = {name: _evaluate_group(model, find_matches(matches)) for name, matches in groups.items()}
    return Evaluation(
        *(
            pd.concat(dict(zip(results, tables, strict=True)), names=["group"]).reset_index(0).reset_index(drop=True)
            for tables in zip(*results.values(), strict=True)
        )
    )


def _evaluate_group(model: SPPM, matches: list[Match | Path]) -> Evaluation:
    plays, frames = play_records({NAME: model}, matches), forecast_records({NAME: model}, matches)
    differences = score_differences(frames, NAME).query(f"horizon == {MEAN!r}").set_index("forecaster")
    leads = []
    for name in baselines():
        leads.append((name, "success", *play_lead(plays, NAME, name).values()))
        leads += [(name, score, *differences.loc[name, [score, f"{score}_low", f"{score}_high"]]) for score in SCORES]
    return Evaluation(
        play_table(plays),
        score_table(frames).astype({"horizon": str}),
        pd.DataFrame(leads, columns=["baseline", "score", "lead", "low", "high"]),
        search_outcomes(model, matches),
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
    """The milliseconds that one whole search and its maps take at each scored frame: the median of five passes."""
    frames = scored_frames(match).tolist()
    seconds = np.empty((_TIMED_PASSES, len(frames)))
    for one_pass in seconds:
        for place, frame in enumerate(frames):
            start = time.perf_counter()
            model.zone_maps(model.search(match, frame))
            one_pass[place] = time.perf_counter() - start
    return pd.Series(1000 * np.median(seconds, axis=0), index=frames)


def split_logs(sources: MatchSources) -> tuple[SPPM, list[Match | Path]]:
    """A model built from the first three quarters of some logs, and the rest to test it on.

    A single log is tested against the model that ships. A file that cannot be read is in neither part.
    """
    logs = find_matches(sources)
    readable = set(map_matches(attrgetter("source"), logs))
    logs = [log for log in logs if isinstance(log, Match) or str(log) in readable]
    learned = len(logs) - int(np.ceil(_TEST_SHARE * len(logs)))
    return SPPM.fit(logs[:learned]) if learned else SPPM.load(), logs[learned:]


def stored_final() -> Evaluation:
    """The shipped model's scores on the 2012 final, as the group "OT". The log itself is not ours to ship."""
    return Evaluation(
        *(pd.read_csv(STORED_RESULTS / f"final_{name}.csv", dtype={"horizon": str}) for name in Evaluation._fields)
    )


def stored_choice_of_k() -> pd.DataFrame:
    """`choose_k` on the 22 training matches."""
    return pd.read_csv(STORED_RESULTS / "choice_of_k.csv")


def verdict(
    evaluation: Evaluation, vision: pd.DataFrame, retention: pd.DataFrame, search_ms: pd.Series
) -> pd.DataFrame:
    """Each `claim`, what we `measured`, whether it `holds`, and whether SPPM `beats stay` by that measure.

    "yes" and "no" mean that the whole 95 % interval lies on that side; otherwise the answer is "unclear". The
    last three arguments come from `vision_cost`, `retention_gain` and `search_times`.
    """
    plays = evaluation.plays.set_index(["group", "forecaster"])
    scores = evaluation.scores.query(f"horizon == {MEAN!r}").set_index(["group", "forecaster"])
    leads = evaluation.leads.query("baseline == 'stay'").set_index(["group", "score"])
    groups = evaluation.plays.group.unique()

    def against_stay(group: str, score: str, stay: float) -> str:
        lead = leads.loc[group, score]
        return f"{_above(lead.low, lead.high, 0)}: stay {stay:.1%}, lead {_points(lead)}"

    def over_80(claim: str, row: pd.Series, beats_stay: str = "") -> tuple[str, ...]:
        measured = Estimate(row.success, row.success_low, row.success_high).text(".1%") + f" of {row.plays:.0f} plays"
        holds = _above(row.success_low, row.success_high, CLAIMED_SUCCESS) if row.plays >= _FEWEST_PLAYS else "unclear"
        return claim, measured, holds, beats_stay

    rows = [
        over_80(
            f"Over 80 % of plays within one zone: {group}",
            plays.loc[group, NAME],
            against_stay(group, "success", plays.success[group, "stay"]),
        )
        for group in groups
    ]
    rows.append(over_80("Over 80 % from the team's fused vision", vision.set_index("view").loc[FUSED]))
    for group in groups:
        near = scores.loc[group, NAME]
        rows.append(
            (
                f"Over 80 % read frame by frame (near): {group}",
                Estimate(near.near, near.near_low, near.near_high).text(".1%"),
                _above(near.near_low, near.near_high, CLAIMED_SUCCESS),
                against_stay(group, "near", scores.near[group, "stay"]),
            )
        )
    run = retention.iloc[-1]
    gain = f"{_points(run)} over {len(retention) - 1} matches"
    rows.append(("Retaining plays improves later forecasts", gain, _above(run.low, run.high, 0), ""))
    slow = search_ms.quantile(0.99)
    speed = f"median {search_ms.median():.2f} ms, 99th percentile {slow:.2f} ms"
    rows.append(("A search takes less than a cycle of 100 ms", speed, "yes" if slow < CYCLE_MS else "no", ""))
    return pd.DataFrame(rows, columns=["claim", "measured", "holds", "beats stay"])


def _above(low: float, high: float, mark: float) -> str:
    return "yes" if low > mark else "no" if high < mark else "unclear"


def _points(row: pd.Series) -> str:
    return Estimate(100 * row.lead, 100 * row.low, 100 * row.high).text("+.1f", "points")
