"""Refit the shipped pass model from logs and the stored `train` and `chosen` trials. It takes a few minutes.

python scripts/fit_pass_model.py LOGS/train --more RECORDINGS/league --more RECORDINGS/small

The worth of places is learned from the first logs only. Where `soccerlab play` has kept the decisions of soccerlab's
own team beside a log, the model learns from those players' beliefs too.
"""

from pathlib import Path
from typing import Annotated, NamedTuple

import numpy as np
import pandas as pd
import typer

from soccerlab.logs import Match, map_matches
from soccerlab.passing.default.fitting import fit_pass_model
from soccerlab.passing.default.model import SHIPPED
from soccerlab.team import load_decisions
from soccerlab.trials import records
from soccerlab.trials.known_kicks import drilled_kicks, logged_kicks, made_up_beliefs, real_beliefs
from soccerlab.value.places import attack_records
from soccerlab.world import Scene
from soccerlab.world.numeric import Floats

FRAMES_PER_BELIEF = 30
REAL_BELIEF_COPIES = 2  # Each gets other kicks.


class Material(NamedTuple):
    kicks: pd.DataFrame
    attacks: Floats
    beliefs: list[tuple[Scene, Scene]]


def material_of(match: Match) -> Material:
    log = Path(match.source)
    beliefs = made_up_beliefs(match, len(match) // FRAMES_PER_BELIEF)
    for path in sorted((log.parent / "details" / log.name.partition(".")[0]).glob("*/decisions.npz")):
        beliefs += REAL_BELIEF_COPIES * real_beliefs(match, load_decisions(path, match.physics))
    return Material(
        logged_kicks(match).assign(teams=" ".join([log.name, *match.teams])), attack_records(match), beliefs
    )


def all_kicks(material: list[Material], without: str | None) -> pd.DataFrame:
    trials = pd.concat(map(records.stored_trials, ("train", "chosen"))).dropna(subset="kick_vx", ignore_index=True)
    drilled = drilled_kicks(trials).assign(teams=trials.attackers + " " + trials.defenders)
    # The disputed kicks are few, and of kinds that the others lack, so they count twice.
    kicks = pd.concat([drilled, drilled[drilled.source == "disputed"], *(each.kicks for each in material)])
    return kicks[~kicks.teams.str.contains(without, case=False, regex=False)] if without else kicks


def main(
    logs: list[Path],
    more: Annotated[list[Path] | None, typer.Option(help="Logs of other kinds of play; may be repeated.")] = None,
    without: Annotated[str | None, typer.Option(help="Leave out the kicks in the games of this team.")] = None,
    out: Path = SHIPPED,
) -> None:
    material = list(map_matches(material_of, logs))
    attacks = np.concatenate([each.attacks for each in material])
    material += map_matches(material_of, more) if more else []
    kicks, beliefs = all_kicks(material, without), [pair for each in material for pair in each.beliefs]
    print(kicks.groupby("source").kept.agg(kicks="size", kept="mean").round(3), f"\n{len(beliefs):,} beliefs")
    fit_pass_model(kicks, attacks, beliefs).save(out)


if __name__ == "__main__":
    typer.run(main)
