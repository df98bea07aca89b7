"""Make the default forecaster and the Markov baseline that ship. LOGS are files or folders.

    python scripts/fit_forecaster.py network LOGS... --without Alice --steps 6000 --output first.npz
    python scripts/fit_forecaster.py network LOGS... --start first.npz --steps 4000
    python scripts/fit_forecaster.py markov LOGS/train

The first model has never met one team, so scripts/measure_adaptation.py can tell how it does against strangers.
A log that is named twice counts twice.
"""

import time
from pathlib import Path

import numpy as np
import typer

from soccerlab.forecast import Markov, MixtureForecaster
from soccerlab.forecast.mixture.examples import Examples, Shaking, examples_of, joined
from soccerlab.forecast.mixture.training import fitting_schedule, trained
from soccerlab.logs import Match, map_matches

app = typer.Typer()


def lesson(match: Match) -> tuple[str, tuple[str, str], Examples]:
    return match.fingerprint, match.teams, examples_of(match)


@app.command()
def network(
    logs: list[Path],
    steps: int = 6000,
    without: str | None = None,
    start: Path | None = None,
    output: Path = MixtureForecaster.SHIPPED,
    seed: int = 0,
) -> None:
    """Train one network, leaving out the matches of any team whose name starts with WITHOUT."""
    started, frames, parts = time.process_time(), {}, []
    for fingerprint, teams, examples in (each for source in logs for each in map_matches(lesson, source)):
        if without is None or not any(team.lower().startswith(without.lower()) for team in teams):
            print(*teams, f"{len(examples.ball):,} frames", flush=True)
            frames[fingerprint] = len(examples.ball)
            parts.append(examples)
    examples, first = joined(parts), None if start is None else MixtureForecaster.load(start)
    del parts
    schedule = fitting_schedule(len(examples.ball))._replace(steps=steps)
    if first is not None:
        schedule = schedule._replace(rate=schedule.rate / 2, head_rate=schedule.head_rate / 2)
    weights = trained(examples, schedule, Shaking(), np.random.SeedSequence([seed, steps]), first and first.networks[0])
    # Without its own plays, the model shows those of SPPM's knowledge base.
    learned = frozenset(frames) | (first.learned_from if first else frozenset())
    model = MixtureForecaster((weights,), sum(frames.values()), learned_from=learned)
    model.save(output)
    print(f"{model} of {len(learned)} matches, in {time.process_time() - started:.0f} s of processor time")


@app.command()
def markov(train: Path) -> None:
    """Count the Markov baseline, on the matches that SPPM learns from."""
    Markov.fit(train).save(Markov.SHIPPED)


if __name__ == "__main__":
    app()
