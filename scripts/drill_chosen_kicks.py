"""Play the planner's own kicks in training scenes on the real server, and add them to the trials that it learns from.

python scripts/drill_chosen_kicks.py LOGS/train "round 4" --server RCSSSERVER --helios START --cyrus START

A search finds the blind spots of its model, and these trials fill them. Refit with fit_pass_model.py afterwards.
"""

from pathlib import Path
from typing import Annotated

import pandas as pd
import typer

from soccerlab.data import DATA
from soccerlab.experiments.drill import drill_scenes
from soccerlab.files import replacing
from soccerlab.passing import DEFAULT_AMBITION, DefaultPlanner
from soccerlab.trials import Team, plan_kicks, play_kicks, records


def main(
    logs: Path,
    name: str,
    helios: Annotated[Path, typer.Option(exists=True, resolve_path=True)],
    cyrus: Annotated[Path, typer.Option(exists=True, resolve_path=True)],
    server: str = "rcssserver",
    count: int = 1000,
    seed: int = 0,
    ambition: float = DEFAULT_AMBITION,
    shots: bool = False,
    journal: Path = Path("chosen.jsonl"),
    out: Path = DATA / "drill" / "chosen.csv.xz",
) -> None:
    teams = Team("helios", [helios], helios.parent), Team("cyrus", [cyrus], cyrus.parent)
    kicks = plan_kicks(DefaultPlanner(ambition, shots), drill_scenes(logs, count, seed)[0], name=name)
    kicks.insert(1, "ambition", ambition)
    played = [
        play_kicks(kicks[half::2], teams[half], teams[1 - half], server=server, journal=journal) for half in (0, 1)
    ]
    # With the rows of a scene side by side, the file is much smaller.
    trials = pd.concat([records.stored_trials("chosen"), *played]).sort_values(records.BALL_COLUMNS, kind="stable")
    with replacing(out) as draft:
        trials.round(records.DECIMALS).to_csv(draft, index=False)


if __name__ == "__main__":
    typer.run(main)
