"""The processor time of the paper's planner and of the repaired one, to the end, beside the default planner's.

python benchmarks/pass_paper.py [--scenes 50]
"""

from time import process_time

import numpy as np
import typer

import soccerlab as sl
from soccerlab.experiments.scenes import logged_pass_scenes
from soccerlab.passing import DefaultPlanner
from soccerlab.passing.paper import PaperPlanner, RepairedPlanner

PLANNERS = {
    "default": DefaultPlanner(),
    "paper": PaperPlanner(),
    "paper, without assessment": PaperPlanner(assessment=False),
    "repaired": RepairedPlanner(),
    "repaired, without assessment": RepairedPlanner(assessment=False),
}
RUNS = 5


def main(scenes: int = 50) -> None:
    logged, times = logged_pass_scenes(sl.sample_match(), scenes).scene, {name: [] for name in PLANNERS}
    for _ in range(1 + RUNS):
        for name, planner in PLANNERS.items():
            start = process_time()
            for scene in logged:
                planner(scene, sl.Budget())
            times[name].append(1000.0 * (process_time() - start) / len(logged))
    warm = {name: np.median(each[1:]) for name, each in times.items()}
    for name, ms in warm.items():
        print(f"{name:<30}{ms:6.2f} ms a plan, {ms / warm['default']:5.2f} times the default planner's")


if __name__ == "__main__":
    typer.run(main)
