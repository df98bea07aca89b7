"""Play the first and last points of the pass paper's Figure 10 on the real server, and store the trials.

python scripts/drill_paper_claims.py --server RCSSSERVER --cyrus START --helios START

Each START is a team's start script. Cyrus attacks and HELIOS defends. An interrupted run resumes from its journal.
"""

from pathlib import Path
from typing import Annotated

import typer

from soccerlab.data import GROUPS, held_out_matches
from soccerlab.experiments.drill import drill_scenes
from soccerlab.experiments.paper_claims import STORED_DRILL, drill_verdicts, plan_arm_kicks
from soccerlab.files import replacing
from soccerlab.trials import Team, play_kicks, records

SCENES = 250
Script = Annotated[Path, typer.Option(exists=True, resolve_path=True)]


def main(
    cyrus: Script,
    helios: Script,
    server: str = "rcssserver",
    journal: Path = Path("paper_claims.jsonl"),
    out: Path = STORED_DRILL,
) -> None:
    scenes, _ = drill_scenes([match for group in GROUPS for match in held_out_matches(group)], SCENES)
    teams = Team("cyrus", [cyrus], cyrus.parent), Team("helios", [helios], helios.parent)
    # The arms take turns, so that a change in the teams during the run touches all alike.
    kicks = plan_arm_kicks(scenes).sort_index(kind="stable")
    trials = play_kicks(kicks, *teams, server=server, journal=journal).round(records.DECIMALS)
    with replacing(out) as draft:
        trials.to_csv(draft, index=False)
    print(drill_verdicts(trials).round(1).to_string())


if __name__ == "__main__":
    typer.run(main)
