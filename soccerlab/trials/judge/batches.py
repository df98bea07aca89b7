"""Scenes as the compiled judge takes them, and the sharing of their play-outs among the cores."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Self

import numpy as np

from soccerlab.cores import allowed_jobs
from soccerlab.progress import with_progress
from soccerlab.trials.judge.simulation import Paths, simulate, workspace
from soccerlab.trials.judge.state import BEHAVIOUR, GAME, RESULT, SIDESTEP_ANGLE, Behaviour, Records
from soccerlab.trials.rules import LONGEST_TRIAL
from soccerlab.world.motion import dash_acceleration, dash_direction, roll_distance
from soccerlab.world.numeric import Floats, Ints
from soccerlab.world.physics import PlayerType, ServerParams
from soccerlab.world.pitch import PLAYERS
from soccerlab.world.scene import Scene
from soccerlab.world.scene_record import SCENE_FLOATS, pack_scene

_BLOCK = 5000  # play-outs that share a stream of random numbers and a thread: about 40 ms
_NO_PATHS = np.empty((0, 4)), np.empty((0, PLAYERS, 5))


@dataclass(frozen=True, eq=False)
class Batch:
    """Scenes that are ready to be played, any number of times. Everything is in the frame of `attacking_right()`."""

    games: Records  # (scenes,)

    @classmethod
    def of(cls, scenes: Sequence[Scene]) -> Self:
        floats = np.empty((len(scenes), GAME.itemsize // 8))
        for scene, row in zip(scenes, floats, strict=True):
            pack_scene(scene, row[:SCENE_FLOATS])
            row[SCENE_FLOATS:] = _tables(scene.physics.server)
        return cls(floats.view(GAME)[:, 0])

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
            simulate(self.games, scene_of[kicks], velocities[kicks], behaviours, work, block, paths)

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

            parallel = Parallel(allowed_jobs(), backend="threading", return_as="generator")
            done = parallel(delayed(play_block)(*block, seed) for block, seed in zip(blocks, seeds, strict=True))
            list(with_progress(done, "Playing out", "block", len(blocks)))
        return results


@lru_cache(maxsize=8)
def _tables(server: ServerParams) -> Floats:
    """A game's `rolls` and `sidesteps`."""
    asked = np.arange(0.0, 181.0, SIDESTEP_ANGLE)
    given = np.array([dash_direction(direction, server) for direction in asked])
    dashes = np.array([dash_acceleration(1.0, direction, PlayerType(), server) for direction in given])
    sidesteps = dashes / (dashes[0] or 1.0) * np.cos(np.radians(given - asked))
    return np.append(roll_distance(np.ones(1), np.arange(LONGEST_TRIAL + 1.0), server.ball_decay), sidesteps)
