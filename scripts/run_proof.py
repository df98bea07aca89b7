"""Replay the comparison of planners on the real server, and store its trials.

python scripts/run_proof.py --server RCSSSERVER --helios START --cyrus START --webase START

Each START is a team's start script, which runs in its own folder. An interrupted run resumes from its journal.
"""

from pathlib import Path
from typing import Annotated

import pandas as pd
import typer

from soccerlab.data import DATA, held_out_matches
from soccerlab.experiments.drill import TEAM, drill_scenes, drill_table, on_noisy_view, readable_drill_table
from soccerlab.files import replacing
from soccerlab.passing import DefaultPlanner
from soccerlab.passing.paper import PaperPlanner
from soccerlab.passing.plan import Planner
from soccerlab.trials import Team, plan_kicks, play_kicks, records

SCENES = 800
SEED = 0
ARMS = [TEAM, "paper", "default", "default, noisy view"]
ATTACKERS_AGAINST = {"helios": "cyrus", "cyrus": "helios", "webase": "helios"}


def planner_of(arm: str) -> Planner:
    if arm == "paper":
        return PaperPlanner()
    default = DefaultPlanner(shots=False)
    return {"default": default, "default, noisy view": on_noisy_view(default, SEED)}[arm]


def main(
    helios: Annotated[Path, typer.Option(exists=True, resolve_path=True)],
    cyrus: Annotated[Path, typer.Option(exists=True, resolve_path=True)],
    webase: Annotated[Path, typer.Option(exists=True, resolve_path=True)],
    server: str = "rcssserver",
    arm: Annotated[list[str], typer.Option(help="Play only these; may be repeated.")] = ARMS,
    journal: Path = Path("proof.jsonl"),
    out: Path = DATA / "drill" / "proof.csv.xz",
) -> None:
    if unknown := set(arm) - set(ARMS):
        raise typer.BadParameter(f"there is no arm {unknown.pop()!r}; choose from {ARMS}")
    scripts = {"helios": helios, "cyrus": cyrus, "webase": webase}
    teams = {name: Team(name, [script], script.parent) for name, script in scripts.items()}
    scenes, team_kicks = drill_scenes(held_out_matches("seen") + held_out_matches("unseen"), SCENES, SEED)
    kicks = pd.concat(
        team_kicks if name == TEAM else team_kicks[["match"]].join(plan_kicks(planner_of(name), scenes, name=name))
        for name in arm
    )
    trials = pd.concat(
        play_kicks(kicks, teams[attackers], teams[defenders], server=server, journal=journal)
        for defenders, attackers in ATTACKERS_AGAINST.items()
    )
    # With the rows of a scene side by side, the file is a tenth of the size.
    trials = trials.sort_index(kind="stable").round(records.DECIMALS)
    with replacing(out) as draft:
        trials.to_csv(draft, index=False)
    print(readable_drill_table(drill_table(trials)).to_string())


if __name__ == "__main__":
    typer.run(main)
