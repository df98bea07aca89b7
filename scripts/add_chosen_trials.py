"""Play planners' own kicks in training scenes on the real server, and add them to the `chosen` trials.

python scripts/add_chosen_trials.py "round 4" --attackers helios --defenders cyrus

The settings file names the server and the teams. A search finds the blind spots of its model, and these trials fill
them. A trial that is stored already is not stored again. Afterwards, remake the part `model` of the study
`planner`, and `constants` of `judge`.
"""

from contextlib import suppress
from pathlib import Path
from typing import Annotated

import pandas as pd
import typer

from soccerlab.data import DATA
from soccerlab.data.corpus import corpus_matches
from soccerlab.experiments.drill import drill_scenes
from soccerlab.experiments.judge.agreement import chances_and_tallies, kickable_scenes
from soccerlab.logs import Match
from soccerlab.passing import DEFAULT_AMBITION, DefaultPlanner
from soccerlab.trials import load_settings, plan_kicks, play_kicks, records

DISPUTED = 0.24  # between the stated chance and the judge's tally


def disputed_kicks(logs: list[Match], name: str, count: int, seed: int) -> pd.DataFrame:
    """The plans of both planners on which the pass model and the judge differ, from `count` frames of each match."""
    scenes = []
    for scene in kickable_scenes(logs, count, seed):
        with suppress(ValueError):  # The drill cannot set it.
            scenes.append(records.staged(scene.replace(mode="play_on")))
    plans = chances_and_tallies(scenes, seed=seed)
    plans = plans[(plans.stated - plans.tally).abs() > DISPUTED]
    return records.kick_table([scenes[number] for number in plans.scene], plans[["vx", "vy"]], name, list(plans.stated))


def main(
    name: str,
    attackers: str = "helios",
    defenders: str = "cyrus",
    count: Annotated[int, typer.Option(help="Scenes; with --disputed, of each match.")] = 500,
    seed: int = 0,
    ambition: float = DEFAULT_AMBITION,
    shots: bool = False,
    disputed: Annotated[bool, typer.Option(help="Only kicks on which model and judge differ.")] = False,
    journal: Path = Path("chosen.jsonl"),
    out: Path = DATA / "drill" / "chosen.csv.xz",
) -> None:
    settings, logs = load_settings(), corpus_matches("train", "base")
    teams = settings.pair(attackers, defenders)
    if disputed:
        kicks = disputed_kicks(logs, name, count, seed)
    else:
        kicks = plan_kicks(DefaultPlanner(ambition, shots), drill_scenes(logs, count, seed)[0], name=name)
        kicks.insert(1, "ambition", ambition)
    played = play_kicks(
        kicks, *teams, server=settings.server, journal=journal, private_network=settings.private_network
    )
    print(f"{out} holds {len(records.store_trials(played, out, records.TRIAL_COLUMNS)):,} trials.")


if __name__ == "__main__":
    typer.run(main)
