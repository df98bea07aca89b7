"""Measure and store how a model does against a team that it has never met, and what adapting to that team gains.

    python scripts/measure_adaptation.py first.npz LOG...

first.npz is the model that scripts/fit_forecaster.py made without one team, and the logs are that team's matches.
All are scored. Then the last two are the test of adapting, and the others are learned from.
"""

from pathlib import Path

import pandas as pd
import typer

import soccerlab as sl
from soccerlab.data import held_out_matches
from soccerlab.experiments.forecast_scores import MEAN
from soccerlab.experiments.forecaster.adaptation import adaptation_curve
from soccerlab.experiments.forecaster_scores import DEFAULT, FRAME_ONLY, score_forecasters, with_intervals
from soccerlab.experiments.results import write_result


def main(without_team: Path, logs: list[Path]) -> None:
    stranger, matches = sl.load_forecaster(without_team), [sl.read_match(path) for path in logs]
    scores = score_forecasters({DEFAULT: stranger, FRAME_ONLY: stranger.frame_only()}, matches)
    write_result(scores, "forecaster/results/left_out_scores.csv")
    print(with_intervals(scores[scores.horizon == MEAN]).to_string(index=False))

    unseen = held_out_matches("unseen")
    curves = {
        "a competition team": adaptation_curve(stranger, matches[:-2], matches[-2:], (1, len(matches) - 2)),
        "shipped model meets WEBase": adaptation_curve(sl.load_forecaster(), unseen[:2], unseen[2]),
    }
    table = pd.concat(curves, names=["case"]).reset_index(level="case")
    write_result(table, "forecaster/results/adaptation.csv")
    print(with_intervals(table).to_string(index=False))


if __name__ == "__main__":
    typer.run(main)
