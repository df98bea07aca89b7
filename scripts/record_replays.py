"""Add replays of the forecast's limit to the corpus: python scripts/record_replays.py NUMBER JOURNAL [--settings FILE]

It plays each of the 100 scenes of `seen` ten more times on the real server, in about ten minutes of processor time,
and writes corpus/replays/seen-NUMBER.npz. The settings need the teams `helios` and `cyrus`. After an interruption,
run it again with the same JOURNAL. Take a new one for each NUMBER.
"""

from pathlib import Path

import typer

from soccerlab.data import held_out_matches
from soccerlab.data.corpus import corpus_folder
from soccerlab.experiments.forecaster.replays import FOLDER, record_replays, save_replays
from soccerlab.experiments.recipe import peer_versions
from soccerlab.experiments.study import SEED
from soccerlab.trials import load_settings

TEAMS = {"HELIOS_base": "helios", "HELIOS_base2": "helios", "Cyrus2D_base": "cyrus", "Cyrus2D_base2": "cyrus"}


def main(number: int, journal: Path, settings: Path | None = None) -> None:
    file, programs = corpus_folder() / FOLDER / f"seen-{number}.npz", load_settings(settings)
    if file.exists():
        raise SystemExit(f"{file}: a file of the corpus is never written again")
    matches = held_out_matches("seen")
    replays = record_replays(matches, TEAMS, programs, journal, scenes_per_match=25, replays=10, seed=SEED)
    file.parent.mkdir(exist_ok=True)
    save_replays(replays, file, peer_versions(programs, sorted(set(TEAMS.values()))))


if __name__ == "__main__":
    typer.run(main)
