"""Refit the shipped pass model from logs and the stored `train` and `chosen` trials. It takes a few minutes.

python scripts/fit_pass_model.py LOGS/train --more RECORDINGS/league --more RECORDINGS/small

The worth of places is learned from the first logs only. Where `soccerlab play` has kept the decisions of soccerlab's
own team beside a log, the model learns from those players' beliefs, and from what came of their kicks.
"""

from pathlib import Path
from typing import Annotated, NamedTuple

import numpy as np
import pandas as pd
import typer

from soccerlab.experiments.pass_scores import decisions_beside
from soccerlab.logs import Match, map_matches
from soccerlab.passing.default.fitting import fit_pass_model
from soccerlab.passing.default.model import SHIPPED
from soccerlab.trials import records
from soccerlab.trials.known_kicks import believed_kicks, drilled_kicks, logged_kicks, made_up_beliefs, real_beliefs
from soccerlab.value.places import attack_records
from soccerlab.world import Scene
from soccerlab.world.numeric import Floats

FRAMES_PER_BELIEF = 30
# These kicks are few, and of kinds that the others lack, so they count twice.
RARE_SOURCES = ["disputed", "believed shot"]
DECISIONS_PER_BELIEF = 4  # Those of a dribble are much alike.


class Material(NamedTuple):
    kicks: pd.DataFrame
    attacks: Floats
    beliefs: list[tuple[Scene, Scene]]
    live_beliefs: list[tuple[Scene, Scene]]


def material_of(match: Match) -> Material:
    teams = " ".join([Path(match.source).name, *match.teams])
    kicks, live = [logged_kicks(match)], []
    for decisions in decisions_beside(match):
        kicks.append(believed_kicks(match, decisions))
        telling = decisions.kind.str.contains("pass|shot") | (decisions.index % DECISIONS_PER_BELIEF == 0)
        live += real_beliefs(match, decisions[telling])
    made_up = [] if live else made_up_beliefs(match, len(match) // FRAMES_PER_BELIEF)
    return Material(pd.concat(kicks).assign(teams=teams), attack_records(match), made_up, live)


def all_kicks(material: list[Material], without: str | None) -> pd.DataFrame:
    trials = pd.concat(map(records.stored_trials, ("train", "chosen"))).dropna(subset="kick_vx", ignore_index=True)
    drilled = drilled_kicks(trials).assign(teams=trials.attackers + " " + trials.defenders)
    kicks = pd.concat([drilled, *(each.kicks for each in material)])
    kicks = pd.concat([kicks, kicks[kicks.source.isin(RARE_SOURCES)]], ignore_index=True)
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
    live = [pair for each in material for pair in each.live_beliefs]
    print(
        kicks.groupby("source").kept.agg(kicks="size", kept="mean").round(3),
        f"\n{len(beliefs):,} made-up beliefs, {len(live):,} real ones",
    )
    fit_pass_model(kicks, attacks, beliefs, live).save(out)


if __name__ == "__main__":
    typer.run(main)
