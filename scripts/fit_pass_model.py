"""Refit the shipped pass model from the training logs and the stored drill trials. It takes about two minutes.

python scripts/fit_pass_model.py LOGS/train
"""

from pathlib import Path

import numpy as np
import pandas as pd
import typer

from soccerlab.logs import map_matches
from soccerlab.passing.default.fitting import fit_pass_model
from soccerlab.passing.default.model import SHIPPED
from soccerlab.trials import records
from soccerlab.trials.known_kicks import drilled_kicks, logged_kicks
from soccerlab.value.places import attack_records


def main(logs: list[Path], out: Path = SHIPPED) -> None:
    logged, attacks = zip(*map_matches(lambda match: (logged_kicks(match), attack_records(match)), logs), strict=True)
    drilled = [drilled_kicks(records.stored_trials("train")), drilled_kicks(records.stored_trials("chosen"))]
    kicks = pd.concat([*drilled, *logged], ignore_index=True)
    print(kicks.groupby("source").kept.agg(kicks="size", kept="mean").round(3))
    fit_pass_model(kicks, np.concatenate(attacks)).save(out)


if __name__ == "__main__":
    typer.run(main)
