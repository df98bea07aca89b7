"""Scenes as the compiled judge takes them, and the sharing of their play-outs among the cores."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import lru_cache
from typing import Self

import numpy as np

from soccerlab.progress import with_progress
from soccerlab.trials.judge.simulation import Paths, simulate, workspace
from soccerlab.trials.judge.state import BEHAVIOUR, FAR, GAME, RESULT, SEAT, SIDESTEP_ANGLE, Behaviour, Records
from soccerlab.trials.rules import LONGEST_TRIAL
from soccerlab.world import rules
from soccerlab.world.motion import dash_acceleration, dash_direction, roll_distance
from soccerlab.world.numeric import Floats, Ints
from soccerlab.world.physics import PlayerType, ServerParams
from soccerlab.world.pitch import NOBODY, PLAYERS
from soccerlab.world.scene import Scene

_BLOCK = 5000  # play-outs that share a stream of random numbers and a thread: about 40 ms
_NO_PATHS = np.empty((0, 4)), np.empty((0, PLAYERS, 5))


@dataclass(frozen=True, eq=False)
class Batch:
    """Scenes that are ready to be played, any number of times. Everything is in the frame of `attacking_right()`."""

    games: Records  # (scenes,)
    seats: Records  # (scenes, 22)

    @classmethod
    def of(cls, scenes: Iterable[Scene]) -> Self:
        turned = [scene.attacking_right() for scene in scenes]
        seats = np.array([_seats(scene) for scene in turned]).reshape(len(turned), PLAYERS, SEAT.itemsize // 8)
        return cls(np.array([_game(scene) for scene in turned], GAME), seats.view(SEAT)[..., 0])

    def play(
        self,
        scene_of: Ints,
        velocities: Floats,
        repeats: int,
        generator: np.random.Generator,
        behaviour: Behaviour,
        paths: Paths = _NO_PATHS,
    ) -> Records:
        """A RESULT (kicks, repeats). The blocks do not depend on the number of cores, so neither do the results."""
        results, behaviours = np.empty((len(velocities), repeats), RESULT), np.array([behaviour], BEHAVIOUR)

        def play_block(kicks: slice, turns: slice, seed: int) -> None:
            block = results[kicks, turns]
            work = workspace(seed)
            simulate(self.games, self.seats, scene_of[kicks], velocities[kicks], behaviours, work, block, paths)

        rows = max(_BLOCK // repeats, 1)
        blocks = [
            (slice(kick, kick + rows), slice(turn, turn + _BLOCK))
            for kick in range(0, len(results), rows)
            for turn in range(0, repeats, _BLOCK)
        ]
        seeds = generator.bit_generator.random_raw(len(blocks)).tolist()
        if len(blocks) == 1:
            play_block(*blocks[0], seeds[0])
        elif blocks:
            from joblib import Parallel, delayed  # A single kick should not wait for this import.
            from joblib.parallel import get_active_backend

            parallel = Parallel(get_active_backend()[1] or -1, backend="threading", return_as="generator")
            done = parallel(delayed(play_block)(*block, seed) for block, seed in zip(blocks, seeds, strict=True))
            list(with_progress(done, "Playing out", "block", len(blocks)))
        return results


def _game(scene: Scene) -> tuple[object, ...]:
    server = scene.physics.server
    restart = rules.restart_side(scene.mode) != NOBODY and not rules.is_shoot_out(scene.mode)
    flags = scene.goal_counts, restart, rules.is_goal_kick(scene.mode), rules.offside_applies(scene.mode, server)
    return *server, *scene.ball.tolist(), scene.kicker, *_tables(server), *flags


@lru_cache(maxsize=8)
def _tables(server: ServerParams) -> tuple[Floats, Floats]:
    """A game's `rolls` and `sidesteps`."""
    asked = np.arange(0.0, 181.0, SIDESTEP_ANGLE)
    given = np.array([dash_direction(direction, server) for direction in asked])
    dashes = np.array([dash_acceleration(1.0, direction, PlayerType(), server) for direction in given])
    sidesteps = dashes / (dashes[0] or 1.0) * np.cos(np.radians(given - asked))
    return roll_distance(np.ones(1), np.arange(LONGEST_TRIAL + 1.0), server.ball_decay), sidesteps


def _seats(scene: Scene) -> Floats:
    """(22, fields of SEAT)."""
    active, keepers = scene.contestants, np.zeros(PLAYERS)
    keepers[list(scene.goalkeepers)] = 1.0
    players = np.where(active[:, None], scene.players, FAR)
    kinds = scene.type_table.view(np.float64).reshape(PLAYERS, -1)
    return np.concatenate([players.T, (scene.grounded, scene.stamina, active, keepers, scene.offside), kinds.T]).T
