"""The judge: who gets the ball after a kick, by a seeded simulation. docs/judge.md has the model."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike, NDArray

from soccerlab.trials.judge.batches import Batch
from soccerlab.trials.judge.dice import Seed, generator_of
from soccerlab.trials.judge.frames import in_own_frame
from soccerlab.trials.judge.state import GOAL, KEPT, OUTCOMES, Behaviour, Records
from soccerlab.trials.rules import LONGEST_TRIAL
from soccerlab.world.numeric import Bools, Floats, Ints, is_number
from soccerlab.world.pitch import NOBODY, PLAYERS, TEAM_SIZE, attack_sign, facing_right
from soccerlab.world.scene import Scene, checked_scene, kickable_scenes

FITTED = Behaviour()
MOST_PLAY_OUTS = 20_000_000  # in one call: minutes, and over a gigabyte
_OUTCOME_NAMES = np.array(OUTCOMES)
_LARGEST_NUMBER = 1e4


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
    def succeeded(self) -> Bools:
        """Kept or scored: what `pass_probability` gives the chance of."""
        return self.kept | (self.outcome_codes == GOAL)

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

    The same `scene` and `seed` give the same results. `behaviour` holds the constants of the built-in players.

    >>> import soccerlab as sl
    >>> play_out(sl.sample_match().scene(cycle=2081), [2.0, 0.0], repeats=10).outcome.shape
    (10,)
    """
    checked_scene(scene).require_kickable()
    steps = _checked_steps(velocities)
    rows = facing_right(steps.reshape(-1, 2), scene.attack_side)
    _check_count(len(rows), repeats)
    batch = Batch.of([scene])
    results = batch.play(
        np.zeros(len(rows), int), rows, int(repeats), generator_of(seed), _checked_behaviour(behaviour)
    )
    return _in_own_frame(
        results[0] if steps.ndim == 1 else results, batch.games["ball"]["x"][0], scene.side, scene.attack_side
    )


def play_out_all(
    scenes: Iterable[Scene], velocities: ArrayLike, *, repeats: int = 200, seed: Seed = 0, behaviour: Behaviour = FITTED
) -> PlayOuts:
    """`play_out` for one kick in each of many scenes, on all cores. `velocities` has a row for each scene.

    `repeats`, `seed` and `behaviour` are as there.
    """
    scenes, steps = kickable_scenes(scenes), _checked_steps(velocities)
    if steps.shape != (len(scenes), 2):
        raise ValueError(f"velocities must have shape ({len(scenes)}, 2), a row for each scene, not {steps.shape}")
    _check_count(len(scenes), repeats)
    sides = np.array([scene.side for scene in scenes], int)[:, None]
    attack_sides = np.array([scene.attack_side for scene in scenes], int)[:, None]
    batch, steps = Batch.of(scenes), attack_sign(attack_sides) * steps + 0.0
    results = batch.play(np.arange(len(scenes)), steps, int(repeats), generator_of(seed), _checked_behaviour(behaviour))
    return _in_own_frame(results, batch.games["ball"]["x"][:, None], sides, attack_sides)


def trace_play_out(scene: Scene, velocity: ArrayLike, *, seed: Seed = 0, behaviour: Behaviour = FITTED) -> Trace:
    """The first play-out that `play_out` gives for one `velocity` in a `scene`, with everybody's path.

    `seed` and `behaviour` are as there.
    """
    checked_scene(scene).require_kickable()
    step = facing_right(_checked_steps(velocity), scene.attack_side)
    if step.ndim != 1:
        raise ValueError(f"a trace takes one velocity (vx, vy), not an array of shape {step.shape}")
    ball, players = paths = np.zeros((LONGEST_TRIAL + 1, 4)), np.zeros((LONGEST_TRIAL + 1, PLAYERS, 5))
    results = Batch.of([scene]).play(
        np.zeros(1, int), step[None], 1, generator_of(seed), _checked_behaviour(behaviour), paths
    )
    played = _in_own_frame(results[0], 0.0, scene.side, scene.attack_side)
    ball, players = ball[: played.cycles[0] + 1], players[: played.cycles[0] + 1]
    ball, players = in_own_frame(ball, players, scene)
    ball[0], players[0] = scene.ball, scene.players
    players[:, ~scene.contestants] = scene.players[~scene.contestants]
    return Trace(ball, players, str(played.outcome[0]), None if played.first[0] == NOBODY else int(played.first[0]))


def _in_own_frame(results: Records, start_x: Floats | float, side: Ints | int, attack_side: Ints | int) -> PlayOuts:
    outcomes, first, forward = results["outcome"].copy(), results["first"], attack_sign(attack_side)
    return PlayOuts(
        outcomes,
        np.where(first == NOBODY, NOBODY, (first + side * TEAM_SIZE) % PLAYERS),
        results["cycles"].copy(),
        np.stack([forward * results["end_x"], forward * results["end_y"]], axis=-1),
        np.where(outcomes == KEPT, results["end_x"] - start_x, 0.0),
    )


def _checked_steps(velocities: ArrayLike) -> Floats:
    try:
        steps = np.array(velocities, dtype=np.float64, order="C")
    except (TypeError, ValueError) as error:
        cause = "of a plan, give plan.velocity" if hasattr(velocities, "velocity") else error
        raise ValueError(f"velocities must be numbers of shape (2,) or (kicks, 2): {cause}") from error
    if steps.shape == (0,):
        steps = steps.reshape(0, 2)
    if steps.ndim not in (1, 2) or steps.shape[-1] != 2:
        raise ValueError(f"velocities must have shape (2,) or (kicks, 2), not {steps.shape}")
    if not np.abs(steps).max(initial=0.0) < _LARGEST_NUMBER:
        raise ValueError(f"velocities must be finite numbers, below {_LARGEST_NUMBER:g} m/cycle")
    return steps


def _check_count(kicks: int, repeats: int) -> None:
    if not isinstance(repeats, int | np.integer) or repeats < 1:
        raise ValueError(f"repeats must be a whole number from 1, not {repeats!r}")
    if (count := max(kicks, 1) * int(repeats)) > MOST_PLAY_OUTS:
        raise ValueError(f"one call makes at most {MOST_PLAY_OUTS:,} play-outs, not {count:,}: split it")


def _checked_behaviour(behaviour: Behaviour) -> Behaviour:
    if behaviour is FITTED:
        return behaviour
    if not isinstance(behaviour, Behaviour):
        raise ValueError(
            f"behaviour must be a Behaviour, such as Behaviour(pressing=0), not a {type(behaviour).__name__}"
        )
    for name, value in behaviour._asdict().items():
        if not is_number(value) or np.isnan(value):
            raise ValueError(f"behaviour: {name} must be a number, not {value!r}")
    return behaviour
