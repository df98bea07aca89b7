"""The verdict on the pass paper's claims, and whether it hangs on our reading of the paper.

python benchmarks/pass_paper.py [--scenes 300]

Counted steps and seeds make every figure repeat exactly.
"""

import pandas as pd
import typer

from soccerlab.data import GROUPS, held_out_matches
from soccerlab.experiments import paper_claims as claims
from soccerlab.experiments.efficiency import PAPER_ARMS, WITH, WITHOUT, efficiency_trials
from soccerlab.experiments.scenes import logged_pass_scenes
from soccerlab.passing.paper import PaperPlanner

ATTEMPTS = 10
HARDEST_WITHOUT = "at V_max, without assessment"
# Each other reading's planner with assessment, and the name of its opposite number.
READINGS = {
    "kick at V_max": (PaperPlanner(power_share=1.0), HARDEST_WITHOUT),
    "no equation 9": (PaperPlanner(pruning=False), WITHOUT),
    **{f"random weights {seed}": (PaperPlanner(claims.random_criteria(seed)), WITHOUT) for seed in (1, 2, 3)},
}


def print_markdown(table: pd.DataFrame) -> None:
    table = table.reset_index()
    for row in [table.columns, ["---"] * table.shape[1], *table.to_numpy()]:
        print("|", " | ".join(map(str, row)), "|")
    print()


def main(scenes: int = 300) -> None:
    logged = logged_pass_scenes([match for group in GROUPS for match in held_out_matches(group)], scenes).scene
    planners = PAPER_ARMS | {name: planner for name, (planner, _) in READINGS.items()}
    planners[HARDEST_WITHOUT] = PaperPlanner(assessment=False, power_share=1.0)
    trials = efficiency_trials(logged, planners, attempts=ATTEMPTS)

    curves = trials[trials.planner.isin(PAPER_ARMS)].pivot_table("efficiency", "planner", "share")
    print_markdown(curves.round().astype(int).rename(columns=lambda share: f"{50 * share:g} ms"))
    print_markdown(claims.readable_verdicts(claims.verdicts(trials)))
    print_markdown(claims.readable_verdicts(claims.drill_verdicts()))

    others = {name: claims.verdicts(trials, name, rival).set_index("claim") for name, (_, rival) in READINGS.items()}
    cells = {name: table.points.map("{:+.1f}, ".format) + table.verdict for name, table in others.items()}
    print_markdown(pd.DataFrame(cells).T.rename_axis("reading"))

    followed = (WITH, WITHOUT, "no equation 9", "kick at V_max")
    fates = {name: claims.pass_fates(logged, planners[name], attempts=ATTEMPTS).mean() for name in followed}
    print_markdown(pd.DataFrame(fates).round(1).rename_axis("finished plans"))


if __name__ == "__main__":
    typer.run(main)
