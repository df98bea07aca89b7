"""The drill: kicks played out on a real rcssserver, between real teams. docs/drill.md has the protocol."""

import hashlib
import math
import re
from collections import Counter, deque
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
import pandas as pd

from soccerlab.files import StrPath
from soccerlab.passing.plan import Budget, Planner
from soccerlab.progress import progress_bar, with_progress
from soccerlab.trials import records
from soccerlab.trials.records import DECIMALS, KICK_COLUMNS, KICKER, RESULT_COLUMNS, SCENE_COLUMNS
from soccerlab.trials.rules import LONGEST_TRIAL
from soccerlab.trials.server.journal import Journal
from soccerlab.trials.server.sandbox import DrillError
from soccerlab.trials.server.settings import Team, find_server
from soccerlab.trials.server.trainer import DisturbedError, Server, Sight, running_server
from soccerlab.world.geometry import direction_of, from_polar
from soccerlab.world.kick import DEFAULT_REACH
from soccerlab.world.numeric import Bools, Floats
from soccerlab.world.pitch import PLAYERS, TEAM_SIZE, player_name
from soccerlab.world.scene import Scene

HOLD_CYCLES = 8

_TRIALS_PER_SERVER = 400  # yellow cards add up, and make players shy of tackling
_LONGEST_HOLD = 100  # cycles
_ONE_FALL = 12  # cycles on the ground, beyond which a player has tackled again without being seen to get up
_OUT_OF_RANGE = 4.0  # m from the ball
_DISTURBANCES_IN_A_ROW = 5
_NO_STOPPAGE = re.compile(r"play_on|(yellow|red)_card_.*")
_GOAL_COUNT = re.compile(r"_\d+$")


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
    """Let a planner kick once in every scene, and real teams play it out: `plan_kicks`, then `play_kicks`."""
    find_server(server)
    kicks = plan_kicks(planner, scenes, budget)
    return play_kicks(kicks, attackers, defenders, server=server, journal=journal, private_network=private_network)


def plan_kicks(
    planner: Planner, scenes: Iterable[Scene], budget: Budget | None = None, name: str = "planner"
) -> pd.DataFrame:
    """A table of kicks for `play_kicks`. The planner gets each scene as the drill will set it.

    `probability` is what the plan claims. Where there is no plan, it and the kick are NaN.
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
    journal   a file that keeps finished trials; a later call plays only the kicks that it lacks
    patience  seconds that the server and each team have to start or answer
    private_network  as in `Settings`
    """
    scenes = [_staged(scene, f"row {row}") for row, scene in enumerate(records.scenes_of(kicks))]
    velocities = _velocities(kicks)
    keys = _keys(kicks, velocities, attackers, defenders)
    notes = Journal(journal)
    planned = np.flatnonzero(~np.isnan(velocities).any(axis=1))
    waiting = deque(row for row in planned if keys[row] not in notes.results)
    disturbances = 0
    title = f"Drill against {defenders.name}"
    with progress_bar(title, "trial", len(planned), done=len(planned) - len(waiting)) as advance:
        while waiting:
            try:
                with running_server(server, attackers, defenders, patience, private_network) as running:
                    for _ in range(min(len(waiting), _TRIALS_PER_SERVER)):
                        row = waiting[0]
                        notes.add(keys[row], list(play_trial(running, scenes[row], velocities[row])))
                        waiting.popleft()
                        advance()
                        disturbances = 0
            except DisturbedError as error:
                disturbances += 1
                if disturbances == _DISTURBANCES_IN_A_ROW:
                    raise DrillError(f"row {waiting[0]} failed on {disturbances} new servers: {error}") from error

    no_plan = Result("no_plan", None, 0, math.nan, math.nan)
    results = pd.DataFrame([notes.results.get(key, no_plan) for key in keys], kicks.index, RESULT_COLUMNS)
    teams = pd.DataFrame({"attackers": attackers.name, "defenders": defenders.name}, kicks.index)
    described = kicks.drop(columns=[*teams, *results, *SCENE_COLUMNS], errors="ignore")
    return pd.concat([teams, described, results, kicks[SCENE_COLUMNS]], axis=1)


def play_trial(server: Server, scene: Scene, velocity: Floats) -> Result:
    """Hold a staged scene, kick, and watch until it is decided; again, if a client missed a cycle."""
    for _ in range(_DISTURBANCES_IN_A_ROW):
        result = _attempt(server, scene, velocity)
        if not server.missed_cycle():
            return result
        server.let_clients_catch_up()
    raise DisturbedError("clients keep missing cycles: the machine is too busy, or a player hangs")


def _attempt(server: Server, scene: Scene, velocity: Floats) -> Result:
    power, direction = scene.kick_command(velocity)
    _hold(server, scene)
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
    end_x, end_y = sight.ball.round(DECIMALS).tolist()
    if stoppages := _stoppages(sight):
        return Result(_GOAL_COUNT.sub("", stoppages[0]), None, cycles, end_x, end_y)
    distances = np.hypot(*(sight.players - sight.ball).T)
    distances[KICKER] = np.inf
    opponent = TEAM_SIZE + int(distances[TEAM_SIZE:].argmin())
    if distances[opponent] <= DEFAULT_REACH:
        return Result("lost", player_name(opponent), cycles, end_x, end_y)
    teammate = int(distances[:TEAM_SIZE].argmin())
    if distances[teammate] <= DEFAULT_REACH:
        return Result("offside_l" if offside[teammate] else "kept", player_name(teammate), cycles, end_x, end_y)
    return Result("unreached", None, cycles, end_x, end_y) if cycles >= LONGEST_TRIAL else None


def _hold(server: Server, scene: Scene) -> None:
    """Show the scene until everybody has seen it and nobody is on the ground."""
    server.resume_play()
    got_up = down = np.zeros(PLAYERS, dtype=bool)
    cycles_down = np.zeros(PLAYERS, dtype=int)
    for cycle in range(1, _LONGEST_HOLD + 1):
        # Whoever waits for another to get up stands back, or they could take turns at tackling for ever.
        waiting = (got_up | (cycles_down > _ONE_FALL)) & (cycle > HOLD_CYCLES)
        server.place(scene.ball, _stood_back(scene, waiting))
        sight = server.step()
        if _stoppages(sight):
            server.resume_play()
        got_up, down = got_up | (down & ~sight.down), sight.down
        cycles_down += down
        if cycle >= HOLD_CYCLES and not down.any():
            break
    else:
        raise DisturbedError(f"somebody is still on the ground after {_LONGEST_HOLD} cycles")
    # Twice, because a player who is set down may be pushed aside by one who has not been moved yet.
    server.place(scene.ball, scene.players)
    server.place(scene.ball, scene.players)


def _stood_back(scene: Scene, who: Bools) -> Floats:
    """The scene's players, with these moved out of tackling range."""
    players = scene.players.copy()
    for player in np.flatnonzero(who & (scene.ball_distances < _OUT_OF_RANGE)):
        away = direction_of(*(players[player, :2] - scene.ball[:2]))
        players[player, :2] = scene.ball[:2] + from_polar(_OUT_OF_RANGE, away)
    return players


def _stoppages(sight: Sight) -> list[str]:
    return [call for call in sight.calls if not _NO_STOPPAGE.fullmatch(call)]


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
