"""Trials from given scenes on a real server: showing the players a scene, and going on when a trial is disturbed."""

import re
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager
from typing import TypeVar

import numpy as np

from soccerlab.trials.server.sandbox import DrillError
from soccerlab.trials.server.trainer import DisturbedError, Server, Sight
from soccerlab.world.geometry import direction_of, from_polar
from soccerlab.world.numeric import Bools, Floats
from soccerlab.world.pitch import PLAYERS
from soccerlab.world.scene import Scene

HOLD_CYCLES = 8
Result = TypeVar("Result")

_TRIALS_PER_SERVER = 400  # yellow cards add up, and make players shy of tackling
_LONGEST_HOLD = 100  # cycles
_ONE_FALL = 12  # cycles on the ground, beyond which a player has tackled again without being seen to get up
_OUT_OF_RANGE = 4.0  # m from the ball
_DISTURBANCES_IN_A_ROW = 5
_NO_STOPPAGE = re.compile(r"play_on|(yellow|red)_card_.*")
_GOAL_COUNT = re.compile(r"_\d+$")


def play_trials(
    start_server: Callable[[], AbstractContextManager[Server]],
    rows: Iterable[int],
    attempt: Callable[[Server, int], Result],
) -> Iterator[tuple[int, Result]]:
    """Each row with its result. After a missed cycle or a crash, it is played again, if need be on a new server."""
    waiting, disturbances = deque(rows), 0
    while waiting:
        try:
            with start_server() as server:
                for _ in range(min(len(waiting), _TRIALS_PER_SERVER)):
                    yield waiting[0], _undisturbed(server, waiting[0], attempt)
                    waiting.popleft()
                    disturbances = 0
        except DisturbedError as error:
            disturbances += 1
            if disturbances == _DISTURBANCES_IN_A_ROW:
                raise DrillError(f"row {waiting[0]} failed on {disturbances} new servers: {error}") from error


def _undisturbed(server: Server, row: int, attempt: Callable[[Server, int], Result]) -> Result:
    for _ in range(_DISTURBANCES_IN_A_ROW):
        result = attempt(server, row)
        if not server.missed_cycle():
            return result
        server.let_clients_catch_up()
    raise DisturbedError("clients keep missing cycles: the machine is too busy, or a player hangs")


def hold(server: Server, scene: Scene, cycles: int = HOLD_CYCLES) -> None:
    """Show the scene until everybody has seen it and nobody is on the ground."""
    server.resume_play()
    got_up = down = np.zeros(PLAYERS, dtype=bool)
    cycles_down = np.zeros(PLAYERS, dtype=int)
    for cycle in range(1, _LONGEST_HOLD + 1):
        # Whoever waits for another to get up stands back, or they could take turns at tackling for ever.
        waiting = (got_up | (cycles_down > _ONE_FALL)) & (cycle > cycles)
        server.place(scene.ball, _stood_back(scene, waiting))
        sight = server.step()
        if stoppage(sight):
            server.resume_play()
        got_up, down = got_up | (down & ~sight.down), sight.down
        cycles_down += down
        if cycle >= cycles and not down.any():
            return
    raise DisturbedError(f"somebody is still on the ground after {_LONGEST_HOLD} cycles")


def set_down(server: Server, scene: Scene) -> None:
    # Twice, because a player who is set down may be pushed aside by one who has not been moved yet.
    server.place(scene.ball, scene.players)
    server.place(scene.ball, scene.players)


def stoppage(sight: Sight) -> str | None:
    """The referee's first call since the last cycle that stops play."""
    return next((_GOAL_COUNT.sub("", call) for call in sight.calls if not _NO_STOPPAGE.fullmatch(call)), None)


def _stood_back(scene: Scene, who: Bools) -> Floats:
    """The scene's players, with these moved out of tackling range."""
    players = scene.players.copy()
    for player in np.flatnonzero(who & (scene.ball_distances < _OUT_OF_RANGE)):
        away = direction_of(*(players[player, :2] - scene.ball[:2]))
        players[player, :2] = scene.ball[:2] + from_polar(_OUT_OF_RANGE, away)
    return players
