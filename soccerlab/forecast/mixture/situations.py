"""What the default model reads of a frame or a scene, turned so that the side with the ball attacks +x.

Positions, velocities and directions are complex numbers, x + iy, which makes turning and measuring them short.
"""

from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from soccerlab.forecast.mixture.habits import HABITS, habits_of
from soccerlab.logs import Match, flags
from soccerlab.world.kick import kickable_radius
from soccerlab.world.modes import PLAY_ON
from soccerlab.world.motion import top_speed
from soccerlab.world.numeric import Bools, Floats, Ints, Singles
from soccerlab.world.physics import Physics
from soccerlab.world.pitch import PLAYERS, RIGHT, swap_teams
from soccerlab.world.rules import attack_side
from soccerlab.world.scene import Scene

Vectors = NDArray[np.complex64]

# The vectors of the ball and of a player. STEP and RUN are the mean velocities over the last few frames.
POSITION, VELOCITY, STEP, RUN, LONG_RUN = range(5)
BODY, GAZE, OLD_BODY, OLD_GAZE = range(4, 8)  # unit vectors; a gaze is zero where the log has no necks
# A player's traits. From HAD_BALL on, a scene does not know them.
TOP_SPEED, REACH, KEEPER, ACTIVE, HAD_BALL, DOWN, TIRED, WIDE_VIEW = range(8)
DECAY, STOPPED, HAS_PAST = range(3)  # the facts of a situation

LAGS = np.array([2, 10, 20])  # frames that STEP, RUN and LONG_RUN look back; the old body and gaze are STEP's
_FADING = (0.85 ** np.arange(LAGS[-1])).astype(np.float32)  # of having had the ball, by frames since
_BALL_LIMITS = np.array([60.0, 40.0, 3.0, 3.0])  # beyond these, a value says nothing more
_PLAYER_LIMITS = np.array([60.0, 40.0, 0.6, 0.6])
_TICKS = 10**6  # to a degree; angles are rounded to these, so that a turned log gives the same numbers to the last bit
_RESTED, _USUAL_VIEW = 5000.0, 60.0  # stamina, and degrees
SEATS = np.stack([np.arange(PLAYERS), swap_teams(np.arange(PLAYERS))])  # by the side with the ball


class Situations(NamedTuple):
    """Moments of play. The first eleven players are the side with the ball; an absent one is all zeros."""

    ball: Vectors  # (n, 5)
    facts: Singles  # (n, 3)
    vectors: Vectors  # (n, 22, 8)
    traits: Singles  # (n, 22, 8)
    habits: Singles  # (n, 2, HABITS): how each side has played so far


def situations_of(match: Match, frames: Ints, with_past: bool = True) -> Situations:
    """Nothing after each frame is read. Without the past, nothing before it but who touched the ball last."""
    sides = match.attacking_side[frames]
    at = frames[:, None], SEATS[sides]
    players = match.players[at], match.neck[at], match.types[at], match.goalkeeper[at], match.active[at]
    turned = turned_frames(match, frames)
    situations = _present(match.ball[frames], *players, turned, match.physics)
    situations.facts[:, STOPPED] = ~match.play_on[frames]
    if with_past:
        _add_past(situations, match, frames, sides, turned)
    return _cleaned(situations)


def situation_of(scene: Scene) -> Situations:
    """A scene as a moment at which the kicker's side has the ball."""
    at = SEATS[scene.side, None]
    keepers = np.zeros(PLAYERS, bool)
    keepers[list(scene.goalkeepers)] = True
    players = scene.players[at], scene.neck[at], scene.types[at], keepers[at], scene.active[at]
    situations = _present(scene.ball[None], *players, np.array([scene.attack_side == RIGHT]), scene.physics)
    situations.facts[:, STOPPED] = scene.mode != PLAY_ON
    return _cleaned(situations)


def turned_frames(match: Match, frames: Ints) -> Bools:
    """Whether the attack in each frame goes towards -x. In a shoot-out both teams attack the same goal."""
    turned = match.attacking_side[frames] == RIGHT
    for row in np.flatnonzero(match.shoot_out[frames]):
        frame = frames[row]
        turned[row] = attack_side(match.play_mode[frame], match.attacking_side[frame], match.ball[frame, 0]) == RIGHT
    return turned


def forget_past(situations: Situations, rows: Bools) -> None:
    """Leave of these situations what a scene would know."""
    ball, facts, vectors, traits, habits = situations
    ball[rows, STEP:] = facts[rows, HAS_PAST] = habits[rows] = traits[rows, :, HAD_BALL:] = 0.0
    vectors[rows, :, STEP:BODY] = vectors[rows, :, OLD_BODY:] = 0.0


def _present(
    ball: Floats,
    players: Floats,
    neck: Floats,
    types: Ints,
    keepers: Bools,
    active: Bools,
    turned: Bools,
    physics: Physics,
) -> Situations:
    count, signs = len(ball), 1.0 - 2.0 * turned[:, None]
    balls, facts = np.zeros((count, LONG_RUN + 1), np.complex64), np.zeros((count, HAS_PAST + 1), np.float32)
    balls.view(np.float32)[:, :4] = signs * ball.clip(-_BALL_LIMITS, _BALL_LIMITS)
    facts[:, DECAY] = physics.server.ball_decay

    vectors = np.zeros((count, PLAYERS, OLD_GAZE + 1), np.complex64)
    vectors.view(np.float32)[..., :4] = signs[..., None] * players[..., :4].clip(-_PLAYER_LIMITS, _PLAYER_LIMITS)
    vectors[..., BODY], vectors[..., GAZE] = _facing(players[..., 4], neck, active, turned)
    traits = np.zeros((count, PLAYERS, WIDE_VIEW + 1), np.float32)
    traits[..., :KEEPER] = _abilities(physics).take(types * active, axis=0)
    traits[..., KEEPER], traits[..., ACTIVE] = keepers, active
    return Situations(balls, facts, vectors, traits, np.zeros((count, 2, HABITS), np.float32))


def _facing(body: Floats, neck: Floats, active: Bools, turned: Bools) -> tuple[Vectors, Vectors]:
    """The unit vectors of body and gaze."""
    degrees = np.array([body, body + neck]) + 180.0 * turned[:, None]
    degrees[~(active & np.isfinite(degrees))] = 0.0
    ticks = np.rint(degrees * _TICKS).astype(np.int64) % (360 * _TICKS)
    angles = (ticks * (np.pi / 180 / _TICKS)).astype(np.float32)
    units = np.empty(angles.shape, np.complex64)
    units.real, units.imag = np.cos(angles), np.sin(angles)
    return units[0], units[1] * (ticks[0] != ticks[1]).any(axis=1, keepdims=True)


def _add_past(situations: Situations, match: Match, frames: Ints, sides: Ints, turned: Bools) -> None:
    ball, facts, vectors, traits, habits = situations
    seats, signs = SEATS[sides], 1.0 - 2.0 * turned[:, None]
    earlier = np.maximum(frames[:, None] - LAGS, 0)
    ball[:, STEP:] = (ball[:, :1] - signs * points(match.ball[earlier])) / LAGS
    for column, then, lag in zip((STEP, RUN), earlier.T, LAGS.tolist(), strict=False):
        at = then[:, None], seats
        players, active = match.players[at], match.active[at]
        vectors[..., column] = (vectors[..., POSITION] - signs * points(players)) * (active / lag)
        if column == STEP:
            old = _facing(players[..., 4], match.neck[at], active, turned)
            vectors[..., OLD_BODY], vectors[..., OLD_GAZE] = old

    at = frames[:, None], seats
    could_kick = match.can_kick.take(frames[:, None] - np.arange(len(_FADING)), axis=0, mode="clip")
    traits[..., HAD_BALL] = np.take_along_axis(np.einsum("ntp,t->np", could_kick.astype(np.float32), _FADING), seats, 1)
    traits[..., DOWN] = (match.state[at] & (flags.TACKLE | flags.TACKLE_FAILED)) != 0
    if "stamina" not in match.derived:
        traits[..., TIRED] = (1.0 - match.stamina[at] / _RESTED).clip(0.0, 1.0)
    if "view width" not in match.derived:
        traits[..., WIDE_VIEW] = (match.view_width[at] / _USUAL_VIEW).clip(0.0, 3.0)
    habits[:] = habits_of(match)[frames[:, None], sides[:, None] ^ (0, 1)]
    facts[:, HAS_PAST] = 1.0
    elapsed = match.cycle[frames] - match.cycle[earlier[:, -1]]
    forget_past(situations, (frames < LAGS[-1]) | (elapsed < 0) | (elapsed > LAGS[-1] + 1))  # A gap in the log.


def points(rows: Floats) -> NDArray[np.complex128]:
    return rows[..., 0] + 1j * rows[..., 1]


@lru_cache(maxsize=16)
def _abilities(physics: Physics) -> Singles:
    """(types, 2): top speed and reach."""
    abilities = [(top_speed(kind, physics.server), kickable_radius(kind, physics.server)) for kind in physics.types]
    return np.array(abilities, np.float32)


def _cleaned(situations: Situations) -> Situations:
    absent = situations.traits[..., ACTIVE] == 0.0
    situations.vectors[absent] = situations.traits[absent] = 0.0
    for values in (situations.ball.view(np.float32), situations.vectors.view(np.float32), situations.traits):
        values[~np.isfinite(values)] = 0.0
        values += 0.0  # no negative zeros
    return situations
