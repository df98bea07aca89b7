"""Attacks in the judge, and their sharing among the cores. Each has its own seed, so their order does not matter."""

import time
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
from joblib import Parallel, delayed

from soccerlab.attacks import engine
from soccerlab.attacks.played import Attacks, outcomes_of
from soccerlab.attacks.sides import Side
from soccerlab.attacks.state import ATTACK, LONGEST_ATTACK, Host
from soccerlab.cores import allowed_jobs
from soccerlab.progress import with_progress
from soccerlab.team.orders import Policy
from soccerlab.trials.judge.batches import Batch
from soccerlab.trials.judge.frames import FRAME
from soccerlab.trials.judge.state import Records
from soccerlab.world.numeric import Bools, Floats, Ints
from soccerlab.world.scene import Scene

_HOSTS_BLOCK = 200  # attacks that share a call and a thread: about 30 ms
_POLICIES_BLOCK = 8
_WORTH_WORKERS = 8.0  # seconds of work, from which other processes pay for their start


def draw_seeds(generator: np.random.Generator, count: int) -> Ints:
    """For the judge's dice, which take any but 0."""
    return generator.integers(1, 2**63, count, dtype=np.uint64)


@dataclass(frozen=True, eq=False)
class Pitch:
    """Scenes that are ready for attacks, with the built-in players' formations (2 sides) and constants."""

    scenes: Sequence[Scene]
    formations: Floats
    host: Host = field(default_factory=Host)

    @cached_property
    def _batch(self) -> Batch:
        return Batch.of(self.scenes)

    def start(self, scene_of: Ints, seeds: Ints) -> Records:
        attacks = np.zeros(len(seeds), ATTACK)
        attacks["host"] = tuple(self.host)
        self.restart(attacks, np.arange(len(seeds)), scene_of, seeds)
        return attacks

    def restart(self, attacks: Records, rows: Ints, scene_of: Ints, seeds: Ints) -> None:
        engine.begin(attacks, rows, self._batch.games, scene_of, seeds, self.formations)

    def play_hosts(self, scene_of: Ints, seeds: Ints, frames_each: int = 1) -> tuple[Records, Ints, Bools]:
        """The frames, the cycles and the losses of attacks without any policy."""
        attacks, frames = self.start(scene_of, seeds), np.zeros((len(seeds), frames_each), FRAME)
        engine.advance(attacks, self.formations, LONGEST_ATTACK, frames)
        return frames, attacks["play"]["ball"]["cycle"].copy(), attacks["lost"].copy()

    def play_policies(
        self, scene: int, seed: int, policies: Sequence[Policy | None], noisy: bool
    ) -> tuple[Records, bool]:
        """The frames of one attack, and whether it was lost."""
        attacks = self.start(np.array([scene]), np.array([seed], np.uint64))
        frames, turned = np.zeros((1, LONGEST_ATTACK + 1), FRAME), self.scenes[scene].attacking_right()
        sides = [Side(policy, side, turned, attacks, noisy) for side, policy in enumerate(policies) if policy]
        restart, shielded = attacks["play"]["ball"]["lies_ready"], attacks["play"]["ball"]["shielded"]
        for cycle in range(1, LONGEST_ATTACK + 1):
            for team in sides:
                team.decide(cycle, restart[0] or shielded[0])
            if not engine.advance(attacks, self.formations, 1, frames):
                break
        return frames[0, : cycle + 1].copy(), bool(attacks["lost"][0])


def play_in_the_judge(
    pitch: Pitch, policies: Sequence[Policy | None], names: Sequence[str], seeds: Ints, noisy: bool
) -> Attacks:
    """`seeds` are (scenes, repeats)."""
    scene_of, flat = np.arange(seeds.size) // seeds.shape[1], seeds.ravel()
    if any(policies):
        recordings, losses = zip(*_with_policies(pitch, scene_of, flat, policies, noisy), strict=True)
        return Attacks.of_recordings(pitch.scenes, names, recordings, losses)

    def frames(attack: int) -> Records:
        """The built-in players do the same again, so their many attacks need no memory."""
        again, length, _ = pitch.play_hosts(scene_of[[attack]], flat[[attack]], LONGEST_ATTACK + 1)
        return again[0, : length[0] + 1]

    blocks = zip(*_with_hosts(pitch, scene_of, flat), strict=True)
    ends, cycles, lost = (np.concatenate(parts).reshape(seeds.shape) for parts in blocks)
    return Attacks(pitch.scenes, names[0], names[1], outcomes_of(ends["mode"], lost), cycles, ends, frames)


def _with_hosts(pitch: Pitch, scene_of: Ints, seeds: Ints) -> list[tuple[Records, Ints, Bools]]:
    blocks = [slice(first, first + _HOSTS_BLOCK) for first in range(0, len(seeds), _HOSTS_BLOCK)]
    first = pitch.play_hosts(scene_of[blocks[0]], seeds[blocks[0]])
    if len(blocks) == 1:
        return [first]
    parallel = Parallel(allowed_jobs(), backend="threading", return_as="generator")
    done = parallel(delayed(pitch.play_hosts)(scene_of[block], seeds[block]) for block in blocks[1:])
    return [first, *with_progress(done, "Playing attacks", "block", len(blocks) - 1)]


def _with_policies(
    pitch: Pitch, scene_of: Ints, seeds: Ints, policies: Sequence[Policy | None], noisy: bool
) -> list[tuple[Records, bool]]:
    """The first attacks are played here, and tell whether the rest are worth other processes."""
    jobs = [(pitch.scenes[scene], seed) for scene, seed in zip(scene_of.tolist(), seeds.tolist(), strict=True)]
    rules = pitch.formations, pitch.host, policies, noisy
    played = _play_block(jobs[:1], *rules)  # It may have had to load or compile.
    start = time.perf_counter()
    played += _play_block(jobs[1:_POLICIES_BLOCK], *rules)
    blocks = [jobs[first : first + _POLICIES_BLOCK] for first in range(_POLICIES_BLOCK, len(jobs), _POLICIES_BLOCK)]
    workers = allowed_jobs() if (time.perf_counter() - start) * len(blocks) > _WORTH_WORKERS else 1
    done = Parallel(workers, return_as="generator")(delayed(_play_block)(block, *rules) for block in blocks)
    return played + [each for block in with_progress(done, "Playing attacks", "block", len(blocks)) for each in block]


def _play_block(
    jobs: list[tuple[Scene, int]], formations: Floats, host: Host, policies: Sequence[Policy | None], noisy: bool
) -> list[tuple[Records, bool]]:
    pitch = Pitch([scene for scene, _ in jobs], formations, host)
    return [pitch.play_policies(number, seed, policies, noisy) for number, (_, seed) in enumerate(jobs)]
