"""Play the ends of the pass paper's Figure 10, and of the repaired planner's, on the real server; store the trials.

python scripts/drill_paper_claims.py [--attackers cyrus] [--defenders helios] [--scenes 150] [--all-arms 150]

Three kicks are played in every scene: that of no budget, and those of the two finished planners. The other ends of
Figure 10 are played in the first `--all-arms` scenes. The server and the teams are those of soccerlab.toml.
`--arm NAME` plays that arm alone, and keeps the stored trials of the others.
An interrupted run resumes from its journal.
"""

from pathlib import Path

import pandas as pd
import typer

from soccerlab.data import GROUPS, held_out_matches
from soccerlab.experiments.drill import drill_scenes
from soccerlab.experiments.pass_paper.claims import (
    DRILL_PAPER,
    DRILL_REPAIRED,
    DRILL_START,
    STORED_DRILL,
    drill_claim_tests,
    plan_arm_kicks,
)
from soccerlab.experiments.results import write_result
from soccerlab.trials import load_settings, play_kicks, records


def main(
    attackers: str = "cyrus",
    defenders: str = "helios",
    scenes: int = 150,
    all_arms: int = 150,
    arm: str | None = None,
    journal: Path = Path("paper_claims.jsonl"),
) -> None:
    settings = load_settings()
    teams = settings.pair(attackers, defenders)
    staged, _ = drill_scenes([match for group in GROUPS for match in held_out_matches(group)], scenes)
    # The arms take turns, so that a change in the teams during the run touches all alike.
    kicks = plan_arm_kicks(staged).sort_index(kind="stable")
    kicks = kicks[(kicks.index < all_arms) | kicks.chosen_by.isin([DRILL_START, DRILL_PAPER, DRILL_REPAIRED])]
    if arm is not None and arm not in set(kicks.chosen_by):
        raise typer.BadParameter(f"choose from {', '.join(map(repr, kicks.chosen_by.unique()))}", param_hint="--arm")
    kicks = kicks if arm is None else kicks[kicks.chosen_by == arm]
    trials = play_kicks(kicks, *teams, server=settings.server, journal=journal).round(records.DECIMALS)
    if arm is not None:
        stored = pd.read_csv(STORED_DRILL)
        trials = pd.concat([stored[stored.chosen_by != arm], trials], ignore_index=True)
        trials = trials.iloc[trials.groupby("chosen_by").cumcount().argsort(kind="stable")]  # scene by scene again
    write_result(trials, str(STORED_DRILL), digits=None)
    print(drill_claim_tests(trials).round(1).to_string())


if __name__ == "__main__":
    typer.run(main)
