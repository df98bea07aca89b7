"""The parts of the study `team` that play whole matches. Fix the number of matches before a series starts."""

from collections.abc import Callable, Mapping
from functools import partial
from pathlib import Path

import pandas as pd

from soccerlab.experiments.checks import played
from soccerlab.experiments.pass_scores import probability_table, rate_live_kicks
from soccerlab.experiments.series_scores import series_table
from soccerlab.experiments.study import SEED, Part, Run, Tables
from soccerlab.experiments.study_attacks import played_once
from soccerlab.experiments.team.samples import save_decision, save_typical_match, version_tables
from soccerlab.logs import map_matches
from soccerlab.trials import play_matches
from soccerlab.trials.server.series import details_of
from soccerlab.trials.server.settings import OUR_TEAM
from soccerlab.trials.server.summaries import fallbacks, read_summary

MATCHES = 30  # of a series, unless its part says otherwise
DEFENCES = dict.fromkeys(["block-default", "block-fixed", "block-markov", "cover-sppm", "host"], 30)
_MINUTES_A_MATCH = 4.5  # of processor time, for the server and both teams


def full(run: Run) -> Tables:
    matches = _play("full", "helios", MATCHES, run.work, SEED, run)
    save_decision(matches.log.iloc[0], run.folder)
    save_typical_match(matches, run.folder)
    return _tables(matches, run) | version_tables(matches, "after")


def plain(run: Run) -> Tables:
    matches = _play("plain", "helios", MATCHES, run.work, SEED, run)
    return _tables(matches, run) | version_tables(matches, "before")


def on_ball(run: Run) -> Tables:
    matches = _play("on-ball", "helios", MATCHES, run.work, SEED, run)
    return _tables(matches, run) | _live_kicks(matches)


def _live_kicks(matches: pd.DataFrame) -> dict[str, pd.DataFrame]:
    kicks = rate_live_kicks(matches.log.tolist())
    rated = probability_table({"live passes": kicks[~kicks.shot], "live shots": kicks[kicks.shot]})
    return {"probability": rated.reset_index(names="group")}


def scores_alone(opponent: str, policies: Mapping[str, int], run: Run) -> Tables:
    """Two matches at a time, one on each side. Their rows are kept, so a long run goes on without its logs."""

    def play(policy: str, first: int) -> pd.DataFrame:
        pair = _play(policy, opponent, 2, run.work / f"{policy}-{first}", SEED + first, run)
        return pair.assign(match=pair.match + first).drop(columns="log")

    pairs = [
        played_once(run, f"{policy}-{first}", partial(play, policy, first))
        for first in range(0, max(policies.values()), 2)
        for policy, count in policies.items()
        if first < count
    ]
    return _tables(pd.concat(pairs, ignore_index=True).sort_values(["team", "match"]), run)


def _play(policy: str, opponent: str, count: int, folder: Path, seed: int, run: Run) -> pd.DataFrame:
    """`Series.matches`, with each one's `fingerprint`, our `answers`, the `fallbacks` to the host, and `p99_ms`."""
    team = OUR_TEAM if policy == "full" else f"{OUR_TEAM}:{policy}"
    matches, rows = play_matches(team, opponent, count, folder, settings=run.settings, seed=seed).matches, []
    for details in map(details_of, matches.log):
        summary = next(filter(None, map(read_summary, sorted(details.iterdir()))))
        rows.append((sum(summary["answers"].values()), fallbacks(summary), summary["p99_ms"]))
    answers = pd.DataFrame(rows, matches.index, ["answers", "fallbacks", "p99_ms"])
    return matches.join(answers).assign(fingerprint=map_matches(lambda match: match.fingerprint, matches.log.tolist()))


def _tables(matches: pd.DataFrame, run: Run) -> dict[str, pd.DataFrame]:
    run.matches |= {str(team): own.tolist() for team, own in matches.groupby("team").fingerprint}
    return {"matches": matches.drop(columns=["log", "fingerprint"], errors="ignore"), "series": series_table(matches)}


def _part(name: str, about: str, opponent: str, matches: int, make: Callable[[Run], Tables]) -> Part:
    return Part(name, about, make, _MINUTES_A_MATCH * matches, played("difference"), ("team",), (OUR_TEAM, opponent))


def _scores_part(name: str, about: str, opponent: str, policies: Mapping[str, int]) -> Part:
    return _part(name, about, opponent, sum(policies.values()), partial(scores_alone, opponent, policies))


PARTS = (
    _scores_part("defence", "the arms that differ in how they defend", "helios", DEFENCES),
    _part("helios", "the team against helios-base", "helios", MATCHES, full),
    _scores_part("cyrus2024", "against CYRUS2024", "cyrus2024", {"full": 40}),
    _scores_part("cyrus2021", "against CYRUS 2021, on which nothing was tuned", "cyrus2021", {"full": MATCHES}),
    _part("plain", "the team without its models", "helios", MATCHES, plain),
    _part("on-ball", "the host with our decisions on the ball", "helios", MATCHES, on_ball),
    _scores_part(
        "forecast", "blocking by a forecast and by a guess", "helios", {"block-default": 100, "block-fixed": 100}
    ),
)
