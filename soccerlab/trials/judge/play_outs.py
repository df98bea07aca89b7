"""The judge: who gets the ball after a kick, by a seeded simulation. docs/judge.md has the model."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike, NDArray

from soccerlab.trials.judge.behaviour import Behaviour
from soccerlab.trials.judge.mechanics import KEPT, OUTCOMES, Setup
from soccerlab.trials.judge.simulation import simulate
from soccerlab.trials.rules import offside_players
from soccerlab.world.numeric import Bools, Floats, Ints
from soccerlab.world.pitch import LEFT, NOBODY, PLAYERS, TEAM_SIZE, facing_right, turn_pitch
from soccerlab.world.scene import Scene, checked_scene

Seed = int | np.random.Generator
FITTED = Behaviour()
MOST_PLAY_OUTS = 20_000_000  # in one call: over ten minutes and a gigabyte
_OUTCOME_NAMES = np.array(OUTCOMES)


@dataclass(frozen=True, eq=False)
class PlayOuts:
    """Arrays of shape (repeats,) for one kick, or (kicks, repeats), in the scene's own frame."""

    outcome_codes: Ints  # indices into OUTCOMES
    first: Ints  # who got the ball; -1 for nobody
    cycles: Ints
    end: Floats  # (..., 2): where the ball was then
    gain: Floats  # m towards the attacked goal; 0 unless kept

    @property
    def kept(self) -> Bools:
        return self.outcome_codes == KEPT

    @property
    def outcome(self) -> NDArray[np.str_]:
        return _OUTCOME_NAMES[self.outcome_codes]


@dataclass(frozen=True, eq=False)
class Trace:
    """One play-out, from the scene to the cycle that decided it."""

    ball: Floats  # (cycles + 1, 4)
    players: Floats  # (cycles + 1, 22, 5)
    outcome: str
    first: int | None

    @property
    def cycles(self) -> int:
        return len(self.ball) - 1

    @property
    def kept(self) -> bool:
        return self.outcome == OUTCOMES[KEPT]


def play_out(
    scene: Scene, velocities: ArrayLike, *, repeats: int = 200, seed: Seed = 0, behaviour: Behaviour = FITTED
) -> PlayOuts:
    """Play each kick `repeats` times. `velocities`, (2,) or (kicks, 2), are the ball's intended first steps.

    A kick that is too strong for one command is played at full power.
    """
    steps = _checked_steps(velocities)
    if not isinstance(repeats, int | np.integer) or repeats < 1:
        raise ValueError(f"repeats must be a whole number from 1, not {repeats!r}")
    if (count := steps.size // 2 * int(repeats)) > MOST_PLAY_OUTS:
        raise ValueError(f"one call makes at most {MOST_PLAY_OUTS:,} play-outs, not {count:,}: split it")
    results, ends, _, _ = _simulate(scene, steps.reshape(-1, 2), int(repeats), seed, behaviour)
    if steps.ndim == 1:
        results, ends = results[0], ends[0]
    outcomes = results[..., 0]
    gain = np.where(outcomes == KEPT, ends[..., 0] - facing_right(scene.ball, scene.side)[0], 0.0)
    first = _in_own_frame(scene, results[..., 1])
    return PlayOuts(outcomes, first, results[..., 2], facing_right(ends, scene.side), gain)


def trace_play_out(scene: Scene, velocity: ArrayLike, *, seed: Seed = 0, behaviour: Behaviour = FITTED) -> Trace:
    """The first play-out that `play_out` gives with this seed, with everybody's path."""
    step = _checked_steps(velocity)
    if step.ndim != 1:
        raise ValueError(f"a trace takes one velocity (vx, vy), not an array of shape {step.shape}")
    results, _, ball, players = _simulate(scene, step[None], 1, seed, behaviour)
    outcome, _, cycles = results[0, 0]
    ball, players = ball[: cycles + 1], players[: cycles + 1]
    if scene.side != LEFT:
        ball, players = turn_pitch(ball, players)
    first = int(_in_own_frame(scene, results[0, 0, 1]))
    return Trace(ball, players, OUTCOMES[outcome], None if first == NOBODY else first)


def _simulate(
    scene: Scene, steps: Floats, repeats: int, seed: Seed, behaviour: Behaviour
) -> tuple[Ints, Floats, Floats, Floats]:
    checked_scene(scene).require_kickable()
    turned = scene.attacking_right()
    keepers = np.zeros(PLAYERS, dtype=bool)
    keepers[list(turned.goalkeepers)] = True
    outfield = [int(player) for player in turned.opponents if not keepers[player]]
    nearest = min(outfield, key=turned.ball_distances.__getitem__, default=NOBODY)
    setup = Setup(
        turned.ball,
        turned.players,
        turned.type_table,
        turned.active,
        keepers,
        offside_players(turned),
        turned.kicker,
        nearest,
    )
    steps = facing_right(steps, scene.side)
    constants = Behaviour(*map(float, behaviour))
    return simulate(setup, steps, repeats, scene.physics.server, constants, np.random.default_rng(seed))


def _in_own_frame(scene: Scene, players: Ints) -> Ints:
    return np.where(players == NOBODY, NOBODY, (players + scene.side * TEAM_SIZE) % PLAYERS)


def _checked_steps(velocities: ArrayLike) -> Floats:
    steps = np.array(velocities, dtype=np.float64, order="C")
    if steps.ndim not in (1, 2) or steps.shape[-1] != 2:
        raise ValueError(f"velocities must have shape (2,) or (kicks, 2), not {steps.shape}")
    if not np.isfinite(steps).all():
        raise ValueError("velocities must be finite numbers")
    return steps
