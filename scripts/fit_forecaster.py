"""Regenerate the default forecaster and the Markov baseline that ship: python scripts/fit_forecaster.py LOGS/train"""

import time
from pathlib import Path

import typer

from soccerlab.forecast import Markov, MixtureForecaster


def main(train: Path) -> None:
    started = time.perf_counter()
    model = MixtureForecaster.fit(train)
    print(f"{model}, in {time.perf_counter() - started:.0f} s")
    # Without its own plays, the model shows those of SPPM's knowledge base, which come from the same matches.
    MixtureForecaster(model.networks, model.frames).save(MixtureForecaster.SHIPPED)
    Markov.fit(train).save(Markov.SHIPPED)


if __name__ == "__main__":
    typer.run(main)
