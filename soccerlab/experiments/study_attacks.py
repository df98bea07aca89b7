"""The attacks of the studies: their test scenes, and playing them on the server in safe portions."""

from collections.abc import Callable, Sequence
from functools import partial

import pandas as pd

from soccerlab.attacks import play_attack
from soccerlab.attacks.on_the_server import as_on_the_server
from soccerlab.experiments.attack_scores import attack_records, attack_scenes, attack_table
from soccerlab.experiments.results import read_table, write_table
from soccerlab.experiments.study import SEED, Run
from soccerlab.intervals import paired_difference
from soccerlab.team.orders import Policy
from soccerlab.trials import DrillError
from soccerlab.world.scene import Scene

AT_A_TIME = 50  # attacks on the server, after which their rows are safe from an interruption
PROXY = "soccerlab:host"
_TRIES = 3


def held_out_scenes(run: Run, count: int | None) -> list[Scene]:
    return [as_on_the_server(scene) for scene in attack_scenes(run.all_held_out(), count, SEED).scene]


def server_records(
    run: Run, scenes: Sequence[Scene], attack: Policy | str, defence: str, repeats: int = 1, name: str = ""
) -> pd.DataFrame:
    """The `attack_records` of a pair on the server. An attack that is given as a policy needs a `name`."""

    def play(first: int, repeat: int) -> pd.DataFrame:
        records = attack_records(play_attack(scenes[first : first + AT_A_TIME], attack, defence, settings=run.settings))
        return records.assign(scene=records.scene + first, repeat=repeat)

    parts = [
        played_once(run, f"{name or attack}-{defence}-{repeat}-{first}", partial(play, first, repeat))
        for repeat in range(repeats)
        for first in range(0, len(scenes), AT_A_TIME)
    ]
    return pd.concat(parts, ignore_index=True)


def played_once(run: Run, name: str, play: Callable[[], pd.DataFrame]) -> pd.DataFrame:
    """What was played before an interruption is not played again. The server itself crashes now and then."""
    file = run.work / f"{name}.csv"
    for tries_left in reversed(range(0 if file.exists() else _TRIES)):
        try:
            write_table(play(), file)
            break
        except DrillError:
            if not tries_left:
                raise
    return read_table(file)


def defence_table(records: pd.DataFrame, **others: str) -> pd.DataFrame:
    """`attack_table`, and under each name of `others` the goal rate less that against this defence, paired by scene."""
    table = attack_table(records)
    goals = (records.outcome == "goal").set_axis(pd.MultiIndex.from_frame(records[["defence", "scene", "repeat"]]))
    for column, other in others.items():
        defences = table.defence[table.defence != other]
        changes = [paired_difference(goals[each], goals[other], "scene", SEED).columns(column) for each in defences]
        table = table.join(pd.DataFrame(changes, defences.index))
    return table
