"""The drill: kicks played out on a real rcssserver, between real teams. docs/judge.md has the protocol."""

import hashlib
import math
from collections import Counter
from collections.abc import Iterable
from functools import partial
from typing import NamedTuple

import numpy as np
import pandas as pd

from soccerlab.files import StrPath
from soccerlab.passing.plan import Budget, Planner
from soccerlab.progress import progress_bar, with_progress
from soccerlab.trials import records
from soccerlab.trials.records import DECIMALS, KICK_COLUMNS, KICKER, RESULT_COLUMNS, SCENE_COLUMNS
from soccerlab.trials.rules import LONGEST_TRIAL
from soccerlab.trials.server.journal import Cast, Journal
from soccerlab.trials.server.settings import Team, find_server
from soccerlab.trials.server.staging import hold, play_trials, set_down, stoppage
from soccerlab.trials.server.trainer import Server, Sight, running_server
from soccerlab.world.kick import DEFAULT_REACH
from soccerlab.world.numeric import Bools, Floats
from soccerlab.world.pitch import TEAM_SIZE, player_name
from soccerlab.world.scene import Scene


class Result(NamedTuple):
    outcome: str
    first: str | None
    cycles: int
    end_x: float
    end_y: float


def run_drill(
    planner: Planner,
    scenes: Iterable[Scene],
    attackers: Team,
    defenders: Team,
    *,
    budget: Budget | None = None,
    server: StrPath = "rcssserver",
    journal: StrPath | None = None,
    private_network: bool = True,
) -> pd.DataFrame:
    """Let a planner kick once in every scene, and real teams play it out: `plan_kicks`, then `play_kicks`.

    `planner`, `scenes` and `budget` go to the first; `attackers`, `defenders`, `server`, `journal` and
    `private_network` go to the second.
    """
    find_server(server)
    kicks = plan_kicks(planner, scenes, budget)
    return play_kicks(kicks, attackers, defenders, server=server, journal=journal, private_network=private_network)


def plan_kicks(
    planner: Planner, scenes: Iterable[Scene], budget: Budget | None = None, name: str = "planner"
) -> pd.DataFrame:
    """A table of kicks for `play_kicks`. The `planner` gets each of the `scenes` as the drill will set it.

    `budget` is for each plan, and `name` goes into the column `chosen_by`. `probability` is what the plan claims. Where
    there is no plan, it and the kick are NaN.
    """
    stages = [_staged(scene, f"scene {number}") for number, scene in enumerate(scenes)]
    plans = [planner(scene, budget or Budget()) for scene in with_progress(stages, "Planning", "scene")]
    velocities = np.array([(math.nan, math.nan) if plan is None else plan.velocity for plan in plans])
    probabilities = [None if plan is None else plan.probability for plan in plans]
    return records.kick_table(stages, velocities, name, probabilities)


def play_kicks(
    kicks: pd.DataFrame,
    attackers: Team,
    defenders: Team,
    *,
    server: StrPath = "rcssserver",
    journal: StrPath | None = None,
    patience: float = 60.0,
    private_network: bool = True,
) -> pd.DataFrame:
    """Play every row's kick in its scene, and return the rows with the teams and what happened.

    kicks     from `plan_kicks` or `stored_trials`. A kick of NaN has the outcome "no_plan"; one that is
              too strong is played at full power.
    journal   a file that keeps finished trials; a later call with the same programs plays only the kicks that it lacks
    patience  seconds that the server and each team have to start or answer
    private_network  as in `Settings`

    `attackers` and `defenders` are the real teams that play the kick out, and `server` is the program of rcssserver.
    """
    scenes = [_staged(scene, f"row {row}") for row, scene in enumerate(records.scenes_of(kicks))]
    velocities = _velocities(kicks)
    keys = _keys(kicks, velocities, attackers, defenders)
    notes = Journal(journal)
    planned = np.flatnonzero(~np.isnan(velocities).any(axis=1))
    waiting = [row for row in planned.tolist() if keys[row] not in notes.results]
    cast = Cast(notes, (attackers, defenders), server)
    cast.check(has_trials=len(waiting) < len(planned))
    start = partial(running_server, server, attackers, defenders, patience, private_network)
    played = play_trials(start, waiting, lambda running, row: _trial(running, scenes[row], velocities[row]))
    with progress_bar(f"Drill against {defenders.name}", "trial", len(planned), len(planned) - len(waiting)) as advance:
        for row, result in cast.noting(played):
            notes.add(keys[row], list(result))
            advance()

    no_plan = Result("no_plan", None, 0, math.nan, math.nan)
    results = pd.DataFrame([notes.results.get(key, no_plan) for key in keys], kicks.index, RESULT_COLUMNS)
    teams = pd.DataFrame({"attackers": attackers.name, "defenders": defenders.name}, kicks.index)
    described = kicks.drop(columns=[*teams, *results, *SCENE_COLUMNS], errors="ignore")
    return pd.concat([teams, described, results, kicks[SCENE_COLUMNS]], axis=1)


def _trial(server: Server, scene: Scene, velocity: Floats) -> Result:
    power, direction = scene.kick_command(velocity)
    hold(server, scene)
    set_down(server, scene)
    server.kick(min(power, scene.physics.server.maxpower), direction)
    sight = server.step()
    offside = scene.offside
    cycles = 1
    while (result := decide(sight, cycles, offside)) is None:
        sight = server.step()
        cycles += 1
    return result


def decide(sight: Sight, cycles: int, offside: Bools) -> Result | None:
    """The result of a trial so many cycles after the kick, or None while it is open."""
    end_x, end_y = sight.ball[:2].round(DECIMALS).tolist()
    if call := stoppage(sight):
        return Result(call, None, cycles, end_x, end_y)
    distances = np.hypot(*(sight.players[:, :2] - sight.ball[:2]).T)
    distances[KICKER] = np.inf
    opponent = TEAM_SIZE + int(distances[TEAM_SIZE:].argmin())
    if distances[opponent] <= DEFAULT_REACH:
        return Result("lost", player_name(opponent), cycles, end_x, end_y)
    teammate = int(distances[:TEAM_SIZE].argmin())
    if distances[teammate] <= DEFAULT_REACH:
        return Result("offside_l" if offside[teammate] else "kept", player_name(teammate), cycles, end_x, end_y)
    return Result("unreached", None, cycles, end_x, end_y) if cycles >= LONGEST_TRIAL else None


def _staged(scene: Scene, place: str) -> Scene:
    try:
        return records.staged(scene)
    except ValueError as error:
        raise ValueError(f"{place}: {error}") from error


def _velocities(kicks: pd.DataFrame) -> Floats:
    if not set(KICK_COLUMNS) <= set(kicks):
        raise ValueError(f"the table of kicks needs the columns {' and '.join(KICK_COLUMNS)}")
    velocities = kicks[KICK_COLUMNS].to_numpy(dtype=float)
    for row in np.flatnonzero(np.isinf(velocities).any(axis=1)):
        raise ValueError(f"row {row}: the kick {velocities[row].tolist()} is not finite")
    return velocities


def _keys(kicks: pd.DataFrame, velocities: Floats, attackers: Team, defenders: Team) -> list[str]:
    """A name for each trial that follows from its teams, scene and kick; repeats of a kick are numbered."""
    numbers = np.hstack([velocities, kicks[SCENE_COLUMNS].to_numpy(dtype=float)]).round(DECIMALS) + 0.0
    teams = repr((attackers.name, defenders.name)).encode()
    repeats: Counter[str] = Counter()
    keys = []
    for row in numbers:
        digest = hashlib.blake2b(teams + row.tobytes(), digest_size=10).hexdigest()
        repeats[digest] += 1
        keys.append(f"{digest}-{repeats[digest]}")
    return keys
