"""How a forecaster compares with all of ours."""

from collections.abc import Mapping
from typing import Any

import pandas as pd

from soccerlab.data import GROUPS, held_out_matches
from soccerlab.experiments.forecast_protocol import Forecasters, by_name, difference, keyed
from soccerlab.experiments.forecast_scores import MEAN, SCORES, forecast_records
from soccerlab.experiments.results import read_result
from soccerlab.experiments.sppm_plays import SUCCESSES, play_records
from soccerlab.forecast import load_forecaster
from soccerlab.forecast.baselines import baselines
from soccerlab.intervals import estimates_in, mean_interval
from soccerlab.logs import MatchSources, find_matches

DEFAULT, FRAME_ONLY = "default", "default, frame only"
_SHARES = ("exact", "near", *SUCCESSES.values(), "covered")
_FORMATS = {
    **dict.fromkeys(_SHARES, ".1%"),
    **{f"{share}_lead": "+.1%" for share in _SHARES},
    "saved": ".1f",
    "log_loss": ".2f",
    "log_loss_lead": "+.2f",
}


def shipped_forecasters() -> dict[str, Any]:
    """The default model, the same without its live correction, and SPPM."""
    model = load_forecaster()
    return {DEFAULT: model, FRAME_ONLY: model.frame_only(), "SPPM": load_forecaster(method="sppm")}


def compare_forecasters(
    forecasters: Forecasters,
    matches: MatchSources | Mapping[str, MatchSources] | None = None,
    *,
    allow_learned: bool = False,
    seed: int = 0,
) -> pd.DataFrame:
    """Score your forecasters beside the default one, SPPM and the baselines: a row for each `group` and `forecaster`.

    The matches are by default the shipped "seen" and "unseen"; give your own, or named groups of them. Each score
    has a 95 % interval in _low and _high.

    exact, near, log_loss      as in `score_table`, over all horizons
    success, nearest_success   the SPPM paper's measure, to the likeliest zone and to the nearest predicted one
    exact_lead, ...            your first forecaster's score minus this row's, paired; for log-loss, below 0 is better
    """
    given, sppm = by_name(forecasters), load_forecaster(method="sppm")
    ours = {DEFAULT: load_forecaster(), "SPPM": sppm, **baselines()}
    if not given:
        raise ValueError('give a forecaster to compare, or several as {"name": model}')
    if taken := [name for name in given if name in ours]:
        raise ValueError(f"the name {taken[0]!r} is taken by one of soccerlab's forecasters; give yours another")
    if matches is None:
        matches = {group: held_out_matches(group) for group in GROUPS}
    rows = []
    for group, sources in (matches if isinstance(matches, Mapping) else {"yours": matches}).items():
        logs = find_matches(sources)  # They are gone through twice, which an iterator would not survive.
        frames = forecast_records(given, logs, allow_learned=allow_learned, beside=ours)
        plays = play_records(given, logs, allow_learned=True, beside=ours, as_many_as=sppm)  # checked just above
        for name in [*given, *ours]:
            scores = _scores(frames, SCORES, name, next(iter(given)), seed)
            scores |= _scores(plays, tuple(SUCCESSES.values()), name, next(iter(given)), seed)
            rows.append({"group": group, "forecaster": name} | scores)
    return pd.DataFrame(rows)


def _scores(records: pd.DataFrame, scores: tuple[str, ...], name: str, leader: str, seed: int) -> dict[str, float]:
    own, pair = records[records.forecaster == name], (keyed(records, leader), keyed(records, name))
    row: dict[str, float] = {}
    for score in scores:
        row |= mean_interval(own[score], own.group, seed, own.get("horizon")).columns(score)
        row |= difference(*pair, score, seed).columns(f"{score}_lead")
    return row


def stored_result(name: str) -> pd.DataFrame:
    """The default forecaster's stored results: "final_scores", "final_leads", ... or "adaptation"."""
    return read_result(f"forecaster/results/{name}.csv")


def with_intervals(table: pd.DataFrame) -> pd.DataFrame:
    """A table for reading: each figure that has a _low and a _high becomes one text, "1.41 (1.36 to 1.47)"."""
    shown = table.copy()
    for name in (column.removesuffix("_low") for column in table if column.endswith("_low")):
        shown[name] = [estimate.text(_FORMATS.get(name, ".3f")) for estimate in estimates_in(table, name)]
        del shown[f"{name}_low"], shown[f"{name}_high"]
    return shown


def shortfalls(leads: pd.DataFrame) -> list[str]:
    """From `score_differences`: each rival, score and horizon at which the forecaster is clearly behind."""
    return [
        f"{score} at {row['horizon']} cycles, behind {row['forecaster']}"
        for row in leads[leads.horizon != MEAN].to_dict("records")
        for score in SCORES
        if (row[f"{score}_low"] > 0 if score == "log_loss" else row[f"{score}_high"] < 0)
    ]
