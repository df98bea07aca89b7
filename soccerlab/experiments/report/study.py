"""The parts of the study `report`."""

import os
from collections.abc import Iterator
from pathlib import Path

import pandas as pd

from soccerlab.analysis.norms import SHIPPED
from soccerlab.analysis.selection import goals_in
from soccerlab.analysis.tallies import Tally, tallies_of
from soccerlab.data.corpus import corpus_match, corpus_table
from soccerlab.experiments.checks import played
from soccerlab.experiments.report.corpus_norms import Sides, absences, corpus_norms, pairings
from soccerlab.experiments.report.flaws import FLAWS
from soccerlab.experiments.report.manual import passages
from soccerlab.experiments.report.scores import MATCHES, planted_row, repeating_summary, repeating_table
from soccerlab.experiments.study import SEED, Part, Run, Study, Tables
from soccerlab.files import home_expanded
from soccerlab.intervals import series_difference
from soccerlab.logs import Match, map_matches
from soccerlab.progress import with_progress
from soccerlab.trials import play_matches
from soccerlab.trials.server.settings import OUR_TEAM

LOGS_VARIABLE = "SOCCERLAB_FLAW_LOGS"
SOUND, OPPONENT = "host", "helios"
SERIES = {SOUND: 2 * MATCHES} | dict.fromkeys(FLAWS, MATCHES)
_UNUSUAL_GROUPS = ("formation", "small")
_MINUTES_A_MATCH = 5  # of processor time


def norms(run: Run) -> Tables:
    """The part also says whether the findings repeat in the corpus, since that needs the same work on each match."""
    tallies, costs = [], []
    for match in _usual_matches(run):
        tallies.append(tallies_of(match))
        costs.append(absences(match, tallies[-1]))
    fitted = corpus_norms(tallies, costs)
    met = pairings(tallies)
    # Both sides of a match of a team against itself would be the same six matches twice.
    repeating = repeating_table({pair: sides[:: 1 + (pair[0] == pair[1])] for pair, sides in met.items()}, fitted)
    teams = pd.DataFrame([(*pair, len(sides)) for pair, sides in met.items()], columns=["team", "opponent", "sides"])
    return {SHIPPED.name: fitted.table(), "pairings": teams, **_repeating_tables("corpus", repeating)}


def _usual_matches(run: Run) -> Iterator[Match]:
    """One at a time, since all would fill the memory."""
    table = corpus_table()
    table = table[(table.split != "finalists") & ~table.group.isin(_UNUSUAL_GROUPS)]
    run.matches |= {str(split): rows.fingerprint.tolist() for split, rows in table.groupby("split")}
    return map(corpus_match, with_progress(table.file.tolist(), "Measuring habits", "match"))


def flaws(run: Run) -> Tables:
    """Play what the folder of logs lacks, and score it. A full folder serves any later version of the report."""
    folder = home_expanded(os.environ.get(LOGS_VARIABLE) or run.work)
    for name, count in SERIES.items():
        if len(_logs(folder / name)) < count:
            policy = name if name == SOUND else f"{FLAWS[name].policy.__module__}:{name}"
            play_matches(f"{OUR_TEAM}:{policy}", OPPONENT, count, folder / name, settings=run.settings, seed=SEED)
    return score_flaws(folder, run)


def score_flaws(folder: Path, run: Run) -> Tables:
    """From a folder with the logs of each of `SERIES` in a folder of its name."""
    sides: dict[str, list[Sides]] = {}
    leads: dict[str, list[float]] = {}
    for name, count in SERIES.items():
        read = map_matches(_read, _logs(folder / name)[:count], description=name)
        run.matches[name], sides[name], leads[name] = (list(column) for column in zip(*read, strict=True))
    rows = [
        planted_row(flaw, sides[name], sides[SOUND]) | series_difference(leads[SOUND], leads[name]).columns("cost")
        for name, flaw in FLAWS.items()
    ]
    both = {(SOUND, OPPONENT): sides[SOUND], (OPPONENT, SOUND): [(other, own) for own, other in sides[SOUND]]}
    return {"flaws": pd.DataFrame(rows), **_repeating_tables("host", repeating_table(both))}


def _logs(folder: Path) -> list[Path]:
    return sorted(folder.glob("*.rcg*"))


def _read(match: Match) -> tuple[str, tuple[Tally, Tally], float]:
    """The fingerprint, the tallies with ours first, and our lead in goals."""
    ours, tallies, goals = int(match.teams[0] == OPPONENT), tallies_of(match), goals_in(match)
    return match.fingerprint, (tallies[ours], tallies[1 - ours]), float(goals[ours] - goals[1 - ours])


def _repeating_tables(matches: str, table: pd.DataFrame) -> Tables:
    return {"repeats": table.assign(matches=matches), "repeating": repeating_summary(table).assign(matches=matches)}


STUDY = Study(
    "report",
    "Does the report find a team's flaws, and do its findings repeat?",
    (
        Part("norms", "what is usual among the corpus's teams", norms, 1.5, needs=("corpus",), ships=(SHIPPED,)),
        Part(
            "flaws",
            "plants each flaw in the host, and looks for it",
            flaws,
            _MINUTES_A_MATCH * sum(SERIES.values()),
            played("share", "cost"),
            ("team",),
            (OUR_TEAM, OPPONENT),
        ),
    ),
    passages,
)
