"""The pass paper's own model of the game as a judge, and the same model with its assumptions dropped one by one.

In the paper's world nothing is left to chance. A pass succeeds if the ball comes to rest in a team-mate's Voronoi
cell, and no opponent who is nearer to the ball than that team-mate gets to its path in time by a run at right angles.
"""

from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from soccerlab.passing.paper import stages
from soccerlab.trials.judge.play_outs import PlayOuts, Seed
from soccerlab.trials.judge.state import KEPT, LOST, OFFSIDE, OUT, UNREACHED
from soccerlab.trials.rules import LONGEST_TRIAL
from soccerlab.world import kick, motion, rules
from soccerlab.world.numeric import Bools, Floats, Ints
from soccerlab.world.pitch import LEFT, NOBODY, PLAYERS, TEAM_SIZE, facing_right
from soccerlab.world.scene import Scene, checked_scene

# In the order in which they are dropped; each says what then holds.
ASSUMPTIONS = (
    "team-mates run to meet the ball",
    "interceptors run at any angle",
    "opponents beyond the receiver run too",
    "the kicker's body is in the way",
    "players must turn and speed up",
    "the kick and the ball are noisy",
    "offside counts",
)
_MEETING, _ANY_ANGLE, _EVERY_OPPONENT, _BODY, _TURNING, _NOISE, _OFFSIDE = range(1, len(ASSUMPTIONS) + 1)
_ON_THE_EDGE = 1e-6  # m; a ball that stops on the edge of a cell is in it
_NEVER = LONGEST_TRIAL + 1
Points = NDArray[np.complex128]  # x + iy


class _Ends(NamedTuple):
    outcomes: Ints
    first: Ints
    cycles: Ints
    places: Points


@dataclass(frozen=True)
class PaperWorld:
    """A judge that is called like `play_out`. It does without the first `dropped` of the paper's assumptions."""

    dropped: int = 0

    def __post_init__(self) -> None:
        if self.dropped not in range(len(ASSUMPTIONS) + 1):
            raise ValueError(f"dropped must be a whole number from 0 to {len(ASSUMPTIONS)}, not {self.dropped!r}")

    def __call__(self, scene: Scene, velocities: ArrayLike, *, repeats: int = 1, seed: Seed = 0) -> PlayOuts:
        checked_scene(scene).require_kickable()
        wanted = np.array(velocities, dtype=float)
        if wanted.ndim not in (1, 2) or wanted.shape[-1] != 2 or not np.isfinite(wanted).all():
            raise ValueError(f"velocities must be finite numbers of shape (2,) or (kicks, 2), not {wanted.shape}")
        if not isinstance(repeats, int | np.integer) or repeats < 1:
            raise ValueError(f"repeats must be a whole number from 1, not {repeats!r}")
        turned, luck = scene.attacking_right(), np.random.default_rng(seed)
        steps = facing_right(wanted.reshape(-1, 2), scene.attack_side)
        columns = [np.empty((len(steps), repeats), kind) for kind in (int, int, int, complex)]
        for row, step in enumerate(steps):
            for column, values in zip(columns, self._play(turned, step, int(repeats), luck), strict=True):
                column[row] = values
        outcomes, first, cycles, places = (column.reshape(*wanted.shape[:-1], repeats) for column in columns)
        if scene.side != LEFT:
            first = np.where(first == NOBODY, NOBODY, (first + TEAM_SIZE) % PLAYERS)
        end = facing_right(np.stack([places.real, places.imag], axis=-1), scene.attack_side)
        return PlayOuts(outcomes, first, cycles, end, np.where(outcomes == KEPT, places.real - turned.ball[0], 0.0))

    def _play(self, scene: Scene, wanted: Floats, repeats: int, luck: np.random.Generator) -> _Ends:
        power, direction = scene.kick_command(wanted)
        step = complex(*scene.kicked_velocity(power, direction))
        if not self.dropped:
            return _intercepted(scene, step, _at_rest(scene, step))
        paths = self._paths(scene, step, power, repeats if self.dropped >= _NOISE else 1, luck)
        ends = self._race(scene, paths)
        return ends if self.dropped >= _ANY_ANGLE else _intercepted(scene, step, ends)

    def _paths(self, scene: Scene, step: complex, power: float, count: int, luck: np.random.Generator) -> Points:
        """(count, cycles): where the ball is at the end of each cycle."""
        kind, server, ball = scene.player_type(scene.kicker), scene.physics.server, complex(*scene.ball[:2])
        x, y, vx, vy, body = scene.players[scene.kicker].tolist()
        cycles = np.arange(LONGEST_TRIAL)
        steps = np.tile(step * server.ball_decay**cycles, (count, 1))
        if self.dropped >= _NOISE:
            handicap = kick.kick_handicap(ball.real - x, ball.imag - y, body, kind, server)
            limit = kick.kick_noise_limit(
                min(power, server.maxpower), handicap, np.hypot(*scene.ball[2:]), kind, server
            )
            steps += _noise(limit, (count, 1), luck) * server.ball_decay**cycles
            steps *= np.cumprod(1.0 + _noise(server.ball_rand, steps.shape, luck), axis=1)
        if self.dropped >= _BODY:
            kicker = complex(x, y) + complex(vx, vy) * _coasted(cycles + 1.0, kind.player_decay)
            touching = np.abs(ball + steps.cumsum(axis=1) - kicker) < kind.player_size + server.ball_size
            steps[touching.cumsum(axis=1) - touching > 0] *= motion.COLLISION_REBOUND
        return ball + steps.cumsum(axis=1)

    def _race(self, scene: Scene, paths: Points) -> _Ends:
        """Everyone runs to the earliest point of the path that he can reach. A tie goes to the opponents."""
        in_play = ~np.logical_or.accumulate(_is_out(scene, paths), axis=1)
        reached = self._within_reach(scene, paths) & in_play[..., None]
        arrivals = np.where(reached.any(axis=1), reached.argmax(axis=1) + 1, _NEVER)
        receiver, received = arrivals[:, :TEAM_SIZE].argmin(axis=1), arrivals[:, :TEAM_SIZE].min(axis=1)
        rivals = arrivals[:, TEAM_SIZE:].copy()
        if self.dropped < _ANY_ANGLE:
            rivals[:] = _NEVER
        elif self.dropped < _EVERY_OPPONENT:
            rivals[scene.ball_distances[TEAM_SIZE:] >= scene.ball_distances[receiver, None]] = _NEVER
        lost = rivals.min(axis=1) <= received
        first = np.where(lost, TEAM_SIZE + rivals.argmin(axis=1), receiver)
        cycles = np.minimum(rivals.min(axis=1), received)
        outcomes = np.where(lost, LOST, np.where(scene.offside[receiver] & (self.dropped >= _OFFSIDE), OFFSIDE, KEPT))
        missed = cycles == _NEVER
        outcomes[missed], first[missed] = np.where(in_play[missed, -1], UNREACHED, OUT), NOBODY
        cycles[missed] = np.minimum(in_play[missed].sum(axis=1) + 1, LONGEST_TRIAL)
        return _Ends(outcomes, first, cycles, paths[np.arange(len(paths)), cycles - 1])

    def _within_reach(self, scene: Scene, paths: Points) -> Bools:
        """(paths, cycles, 22): who can have the ball at the end of each cycle."""
        server, cycles = scene.physics.server, np.arange(1.0, LONGEST_TRIAL + 1)[:, None]
        kinds = [scene.player_type(player) for player in range(PLAYERS)]
        radius, fastest = np.array([(kick.kickable_radius(k, server), motion.top_speed(k, server)) for k in kinds]).T
        x, y, vx, vy, body = np.nan_to_num(scene.players).T
        offsets, runs = paths[..., None] - (x + 1j * y), fastest * cycles
        if self.dropped >= _TURNING:
            decay, inertia = scene.type_table["player_decay"], scene.type_table["inertia_moment"]
            offsets -= (vx + 1j * vy) * _coasted(cycles, decay)
            off = np.abs(np.angle(offsets * np.exp(-1j * np.radians(body))))
            off -= np.arcsin(radius / np.maximum(np.abs(offsets), radius))
            turns = (off > 0.0).astype(int) + (off > np.pi / (1.0 + inertia * np.hypot(vx, vy)))
            dashes = np.maximum(cycles - turns, 0.0)
            runs = fastest * (dashes - decay * _coasted(dashes, decay))
        return (np.abs(offsets) <= radius + runs) & scene.contestants & (np.arange(PLAYERS) != scene.kicker)


paper_world = PaperWorld()


def _at_rest(scene: Scene, step: complex) -> _Ends:
    """The ball belongs to the player in whose cell it stops."""
    rest = complex(*scene.ball[:2]) + step * motion.roll_distance(1.0, np.inf, scene.physics.server.ball_decay)
    distances = np.where(scene.contestants, np.abs(scene.players[:, 0] + 1j * scene.players[:, 1] - rest), np.inf)
    # On the edge between cells, the pass has the benefit of the doubt: the team-mate with the fewest interceptors.
    mates = scene.teammates
    mates = mates[distances[mates] <= distances.min() + _ON_THE_EDGE]
    owner = int(mates[scene.ball_distances[mates].argmin()] if len(mates) else distances.argmin())
    outcome = LOST if owner >= TEAM_SIZE else UNREACHED if owner == scene.kicker else KEPT
    if _is_out(scene, np.array(rest)):
        outcome = OUT
    first = owner if outcome in (KEPT, LOST) else NOBODY
    return _Ends(*(np.array([value]) for value in (outcome, first, LONGEST_TRIAL, rest)))


def _intercepted(scene: Scene, step: complex, ends: _Ends) -> _Ends:
    """A pass that would be kept is lost to the first interceptor whose perpendicular run is in time."""
    if ends.outcomes[0] != KEPT:
        return ends
    runners, reach, ball = stages.runners(scene), stages.reach_area(scene), complex(*scene.ball[:2])
    nearer = runners[int(ends.first[0])].distance
    opponents = [each for each in runners.values() if each.player >= TEAM_SIZE and each.distance < nearer]
    if not opponents:
        return ends
    directions = stages.directions_of(np.angle([step], deg=True))
    distances, cycles, to_beat = (each[:, 0] for each in stages.perpendicular_runs(reach, directions, opponents))
    in_time = (distances >= 0.0) & (distances <= abs(ends.places[0] - ball)) & (abs(step) < to_beat - _ON_THE_EDGE)
    if not in_time.any():
        return ends
    first = int(np.where(in_time, distances, np.inf).argmin())
    when, where = min(int(np.ceil(cycles[first])), LONGEST_TRIAL), ball + distances[first] * np.exp(1j * np.angle(step))
    return _Ends(*(np.array([value]) for value in (LOST, opponents[first].player, when, where)))


def _coasted(cycles: Any, decay: Any) -> Any:
    """The metres that a first step of 1 m carries; the decay may be each player's own."""
    return motion.roll_distance(1.0, cycles, decay)


def _is_out(scene: Scene, points: Points) -> Bools:
    limit_x, limit_y = rules.ball_limits(scene.physics.server)
    return (np.abs(points.real) > limit_x) | (np.abs(points.imag) > limit_y)


def _noise(limit: float, shape: tuple[int, ...], luck: np.random.Generator) -> Points:
    """`motion.noise`, for arrays."""
    return limit * luck.random(shape) * np.exp(2j * np.pi * luck.random(shape))
