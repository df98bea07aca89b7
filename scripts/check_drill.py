"""Replay stored kicks in the drill, and compare the outcomes with the stored ones: python scripts/check_drill.py

The settings file must name the server and the teams `helios` and `cyrus`.
"""

from pathlib import Path

import pandas as pd
import typer

from soccerlab.trials import load_settings, play_kicks, records


def main(count: int = 700, journal: Path | None = None) -> None:
    settings = load_settings()
    stored = records.stored_trials("train").query("attackers == 'cyrus'").head(count)
    replayed = play_kicks(stored, *settings.pair("cyrus", "helios"), server=settings.server, journal=journal)
    before, now = records.kept(stored), records.kept(replayed)
    kept = pd.DataFrame({"kept, stored": before, "kept, replayed": now, "same verdict": before == now})
    groups = kept.groupby(stored.chosen_by)
    print(groups.mean().round(3).assign(trials=groups.size()).to_string())


if __name__ == "__main__":
    typer.run(main)
