"""Print the judge's agreement with the stored test trials, and with the planners' stated chances on the test matches.

python scripts/score_judge.py
"""

from typing import Annotated

import typer

from soccerlab.data import held_out_matches
from soccerlab.experiments.judge.agreement import (
    chances_and_tallies,
    disagreement_table,
    judge_agreement,
    kickable_scenes,
)


def main(frames: Annotated[int, typer.Option(help="How many to take from each match.")] = 200) -> None:
    print(judge_agreement().round(3).to_string(), end="\n\n")
    scenes = kickable_scenes(held_out_matches("seen") + held_out_matches("unseen"), frames)
    print(disagreement_table(chances_and_tallies(scenes)).round(3).to_string())


if __name__ == "__main__":
    typer.run(main)
