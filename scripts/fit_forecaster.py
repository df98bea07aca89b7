"""Make the default forecaster and the Markov baseline that ship. The logs are files or folders.

    python scripts/fit_forecaster.py network LOGS/train MORE...
    python scripts/fit_forecaster.py network LOGS/train MORE... --without Alice --output first.npz
    python scripts/fit_forecaster.py markov LOGS/train

The second model has never met one team, so scripts/measure_adaptation.py can tell how it does against strangers.
"""

import time
from dataclasses import replace
from pathlib import Path

import typer

from soccerlab.forecast import Markov, MixtureForecaster
from soccerlab.logs import find_matches, read_match

app = typer.Typer()


@app.command()
def network(
    logs: list[Path], without: str | None = None, steps: int | None = None, output: Path = MixtureForecaster.SHIPPED
) -> None:
    """Train the default model, leaving out the matches of any team whose name starts with WITHOUT."""
    started, matches = time.process_time(), [read_match(path) for source in logs for path in find_matches(source)]
    if without is not None:
        matches = [each for each in matches if not any(team.lower().startswith(without.lower()) for team in each.teams)]
    model = MixtureForecaster.fit(matches, steps=steps)
    # Without its own plays, the model shows those of SPPM's knowledge base.
    replace(model, own_plays=None).save(output)
    print(f"{model} of {len(matches)} matches, in {time.process_time() - started:.0f} s of processor time")


@app.command()
def markov(train: Path) -> None:
    """Count the Markov baseline, on the matches that SPPM learns from."""
    Markov.fit(train).save(Markov.SHIPPED)


if __name__ == "__main__":
    app()
