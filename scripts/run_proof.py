"""Replay the comparison of planners on the real server, and store its trials: python scripts/run_proof.py

The settings file names the server and the teams. Each arm that is played takes the place of the same arm in the
stored table, and the others stay. An interrupted run resumes from its journal.
"""

from pathlib import Path
from typing import Annotated

import pandas as pd
import typer

from soccerlab.data import DATA, held_out_matches
from soccerlab.experiments.drill import TEAM, drill_scenes, drill_table, on_noisy_view, readable_drill_table
from soccerlab.passing import DefaultPlanner
from soccerlab.passing.paper import PaperPlanner
from soccerlab.passing.plan import Planner
from soccerlab.trials import load_settings, plan_kicks, play_kicks, records

SEED = 0
ARMS = [TEAM, "paper", "default", "default, noisy view"]
DEFENDERS = ["helios", "cyrus"]


def planner_of(arm: str) -> Planner:
    if arm == "paper":
        return PaperPlanner()
    default = DefaultPlanner(shots=False)
    return {"default": default, "default, noisy view": on_noisy_view(default, SEED)}[arm]


def main(
    arm: Annotated[list[str], typer.Option(help="Play only these; may be repeated.")] = ARMS,
    against: Annotated[list[str], typer.Option(help="A defending team; may be repeated.")] = DEFENDERS,
    scenes: int = 800,
    journal: Path = Path("proof.jsonl"),
    out: Path = DATA / "drill" / "proof.csv.xz",
) -> None:
    if unknown := set(arm) - set(ARMS):
        raise typer.BadParameter(f"there is no arm {unknown.pop()!r}; choose from {ARMS}")
    settings = load_settings()
    pairs = [settings.pair("cyrus" if name == "helios" else "helios", name) for name in dict.fromkeys(against)]
    staged, team_kicks = drill_scenes(held_out_matches("seen") + held_out_matches("unseen"), scenes, SEED)
    kicks = pd.concat(
        team_kicks if name == TEAM else team_kicks[["match"]].join(plan_kicks(planner_of(name), staged, name=name))
        for name in dict.fromkeys(arm)
    )
    trials = pd.concat(play_kicks(kicks, *pair, server=settings.server, journal=journal) for pair in pairs)
    print(readable_drill_table(drill_table(records.store_trials(trials, out, records.ARM_COLUMNS))).to_string())


if __name__ == "__main__":
    typer.run(main)
