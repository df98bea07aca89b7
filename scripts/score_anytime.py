"""The default planner's quality by its budget, on the test matches that ship: python scripts/score_anytime.py"""

import typer

from soccerlab.data import held_out_matches
from soccerlab.experiments.anytime import anytime_records, anytime_table
from soccerlab.experiments.scenes import logged_pass_scenes
from soccerlab.passing import Budget
from soccerlab.passing.default.planner import USUAL_STEPS


def main(count: int = 200) -> None:
    scenes = logged_pass_scenes(held_out_matches("seen") + held_out_matches("unseen"), count).scene
    budgets = [Budget(steps=steps) for steps in (20, 30, 60, 100, 200, USUAL_STEPS)]
    print("| Steps | Mean quality | 5th percentile |\n| --: | --- | --- |")
    for row in anytime_table(anytime_records(scenes, budgets)).itertuples():
        quality = f"{row.quality:.3f} ({row.quality_low:.3f} to {row.quality_high:.3f})"
        print(f"| {row.budget_steps:g} | {quality} | {row.quality_5th:.3f} |")


if __name__ == "__main__":
    typer.run(main)
