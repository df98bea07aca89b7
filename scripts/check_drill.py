"""Replay stored kicks in the drill, and compare the outcomes with the stored ones.

python scripts/check_drill.py --server RCSSSERVER --helios START --cyrus START
"""

from pathlib import Path
from typing import Annotated

import numpy as np
import pandas as pd
import typer

from soccerlab.trials import Team, play_kicks, records
from soccerlab.trials.known_kicks import set_down_on_kicker


def main(
    helios: Annotated[Path, typer.Option(exists=True, resolve_path=True)],
    cyrus: Annotated[Path, typer.Option(exists=True, resolve_path=True)],
    server: str = "rcssserver",
    count: int = 700,
    journal: Path | None = None,
) -> None:
    stored = records.stored_trials("train").query("attackers == 'cyrus'").head(count)
    teams = Team("cyrus", [cyrus], cyrus.parent), Team("helios", [helios], helios.parent)
    replayed = play_kicks(stored, *teams, server=server, journal=journal)
    before, now = records.kept(stored), records.kept(replayed)
    kept = pd.DataFrame({"kept, stored": before, "kept, replayed": now, "same verdict": before == now})
    recording = np.where(set_down_on_kicker(stored), "ball set on the kicker", "sound")
    for groups in (kept.groupby(stored.chosen_by), kept.groupby(recording)):
        print(groups.mean().round(3).assign(trials=groups.size()).to_string(), end="\n\n")


if __name__ == "__main__":
    typer.run(main)
