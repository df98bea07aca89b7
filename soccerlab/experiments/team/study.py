"""The parts of the study `team`. Fix the number of matches before a series starts."""

from collections.abc import Callable, Mapping
from functools import partial

import pandas as pd

from soccerlab.attacks.imitation import learn_positioning
from soccerlab.data.corpus import corpus_matches
from soccerlab.experiments.checks import played, trained
from soccerlab.experiments.pass_scores import probability_table, rate_live_kicks
from soccerlab.experiments.series_scores import series_table
from soccerlab.experiments.study import SEED, Part, Run, Study, Tables
from soccerlab.experiments.team.imitation import IMITATED, SIMILAR, imitation_table
from soccerlab.experiments.team.manual import passages
from soccerlab.experiments.team.samples import save_decision, version_tables
from soccerlab.experiments.team.tuning import playbook
from soccerlab.logs import map_matches
from soccerlab.team.positioning.model import SHIPPED
from soccerlab.trials import play_matches
from soccerlab.trials.server.series import details_of
from soccerlab.trials.server.settings import OUR_TEAM
from soccerlab.trials.server.summaries import fallbacks, read_summary

# The matches of each policy.
ATTACKS = {"full": 30, "plain": 6, "on-ball": 30, "pass-default": 3, "pass-repaired": 3, "pass-paper": 3}
DEFENCES = dict.fromkeys(["block-default", "block-fixed", "block-markov", "cover-sppm", "host"], 30)
MINUTES_A_MATCH = 8  # of processor time, for the server and both teams


def positioning(run: Run) -> Tables:
    learned = learn_positioning(run.corpus(), IMITATED, SIMILAR, seed=SEED)
    learned.save(run.folder / SHIPPED.name)
    return {"imitation": imitation_table(learned, run.noted("validation", corpus_matches("validation")))}


def attack(run: Run) -> Tables:
    series = _play(ATTACKS, "helios", run)
    save_decision(series["full"].log.iloc[0], run.folder)
    kicks = rate_live_kicks(series["on-ball"].log.tolist())
    rated = probability_table({"live passes": kicks[~kicks.shot], "live shots": kicks[kicks.shot]})
    versions = version_tables(series["plain"], series["full"], run.folder)
    return {**_tables(series), **versions, "probability": rated.reset_index(names="group")}


def series_against(opponent: str, policies: Mapping[str, int], run: Run) -> Tables:
    return _tables(_play(policies, opponent, run))


def _play(policies: Mapping[str, int], opponent: str, run: Run) -> dict[str, pd.DataFrame]:
    series = {}
    for policy, count in policies.items():
        team = OUR_TEAM if policy == "full" else f"{OUR_TEAM}:{policy}"
        series[policy] = play_matches(
            team, opponent, count, run.work / policy, settings=run.settings, seed=SEED
        ).matches
        run.matches[policy] = map_matches(lambda match: match.fingerprint, series[policy].log.tolist())
    return series


def _tables(series: Mapping[str, pd.DataFrame]) -> Tables:
    matches = with_answers(pd.concat(series.values(), ignore_index=True)).drop(columns="log")
    return {"matches": matches, "series": series_table(matches)}


def with_answers(matches: pd.DataFrame) -> pd.DataFrame:
    """`Series.matches` of our own team, with its number of `answers`, its `fallbacks` to the host, and `p99_ms`."""
    rows = []
    for details in map(details_of, matches.log):
        summary = next(filter(None, map(read_summary, sorted(details.iterdir()))))
        rows.append((sum(summary["answers"].values()), fallbacks(summary), summary["p99_ms"]))
    return matches.join(pd.DataFrame(rows, matches.index, ["answers", "fallbacks", "p99_ms"]))


def _part(
    name: str, about: str, opponent: str, policies: Mapping[str, int], make: Callable[[Run], Tables] | None = None
) -> Part:
    minutes = MINUTES_A_MATCH * sum(policies.values())
    make = make or partial(series_against, opponent, policies)
    return Part(name, about, make, minutes, played("difference"), ("team",), (OUR_TEAM, opponent))


STUDY = Study(
    "team",
    "Does the live team win matches?",
    (
        Part(
            "positioning",
            "trains the network that imitates CYRUS2024",
            positioning,
            5,
            trained("error"),
            ("corpus", "train"),
            ships=(SHIPPED,),
        ),
        Part("playbook", "tunes the defence's settings", playbook, 60, played("change"), ("corpus", "tune")),
        _part("attack", "the team, and its arms on the ball", "helios", ATTACKS, attack),
        _part("defence", "the arms that differ in how they defend", "helios", DEFENCES),
        _part("rival-alice", "the team against Alice", "alice", {"full": 2}),
        _part("rival-cyrus", "the team against Cyrus2D base", "cyrus", {"full": 30}),
    ),
    passages,
)
