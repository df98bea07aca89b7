"""Play a reported series of soccerlab's own team, or go on with it, and store its rows with the package.

python scripts/store_series.py soccerlab:plain helios 30 FOLDER

Freeze the code and fix the number of matches first. Teams and server come from soccerlab.toml. Rows are stored after
every second match. --sample also stores the decision that the notebook shows: the first match's longest safe pass.
"""

from pathlib import Path

import numpy as np
import pandas as pd
import typer

import soccerlab as sl
from soccerlab.experiments.results import FOLDER, write_result
from soccerlab.experiments.team import series as live
from soccerlab.team.decision_records import DECISIONS_FILE, read_columns, write_columns
from soccerlab.trials import play_matches


def store_sample(log: Path) -> None:
    match = sl.read_match(log)
    stored = read_columns(next(log.parent.glob(f"details/001-*/*/{DECISIONS_FILE}")))
    gain = stored["target"][:, 0] - stored["ball"][:, 0]
    row = np.where((stored["kind"] == "pass") & (stored["probability"] > 0.9), gain, -np.inf).argmax()
    write_columns(live.SAMPLE_DECISIONS, {name: each[[row]] for name, each in stored.items()})
    kicker = int(stored["me"][row] + 11 * stored["side"][row])
    match.scene(cycle=int(stored["cycle"][row]), kicker=kicker).save(live.SAMPLE_TRUTH)


def main(team: str, opponent: str, matches: int, folder: Path, sample: bool = False) -> None:
    for count in [*range(2, matches, 2), matches]:
        series = play_matches(team, opponent, count, folder)
        rows = live.with_answers(series.matches).drop(columns="log")
        if (FOLDER / live.SERIES_FILE).exists():
            old = live.stored_series()
            rows = pd.concat([old[(old.team != rows.team[0]) | (old.opponent != rows.opponent[0])], rows])
        write_result(rows, live.SERIES_FILE)
    if sample:
        store_sample(Path(series.matches.log[0]))
    print(series)


if __name__ == "__main__":
    typer.run(main)
