"""Measure and store what adapting gains: python scripts/measure_adaptation.py LOGS/train

WEBase has only three matches, so the longer curve starts from a model that has seen nobody but HELIOS.
"""

import warnings
from pathlib import Path

import pandas as pd
import typer

import soccerlab as sl
from soccerlab.data import held_out_matches
from soccerlab.experiments.adaptation import adaptation_curve
from soccerlab.experiments.forecast_results import store_result, with_intervals
from soccerlab.forecast import WeakModelWarning
from soccerlab.logs import find_matches


def main(train: Path) -> None:
    by_cyrus_sides: dict[int, list[sl.Match]] = {0: [], 1: [], 2: []}
    for match in map(sl.read_match, find_matches(train)):
        by_cyrus_sides[sum(team.startswith("Cyrus") for team in match.teams)].append(match)
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", WeakModelWarning)
        helios_only = sl.fit_forecaster(by_cyrus_sides[0], networks=2)
    shipped, seen, unseen = sl.load_forecaster(), held_out_matches("seen"), held_out_matches("unseen")
    curves = {
        "HELIOS model meets Cyrus2D": adaptation_curve(helios_only, by_cyrus_sides[1], by_cyrus_sides[2], (1, 2, 4, 8)),
        "shipped model meets WEBase": adaptation_curve(shipped, unseen[:2], unseen[2], fit_alone=True),
        "shipped model, teams it knows": adaptation_curve(shipped, seen[:1], seen[1:]),
    }
    table = pd.concat(curves, names=["case"]).reset_index(level="case")
    store_result(table, "adaptation")
    print(with_intervals(table).to_string(index=False))


if __name__ == "__main__":
    typer.run(main)
