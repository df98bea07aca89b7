"""What the default model reads of a frame or a scene, turned so that the side with the ball attacks +x.

Positions, velocities and directions are complex numbers, x + iy, which makes turning and measuring them short.
"""

import math
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from soccerlab.compiler import compiled
from soccerlab.forecast.mixture.habits import HABITS, habits_of
from soccerlab.logs import Match, flags
from soccerlab.world.kick import kickable_radius
from soccerlab.world.modes import PLAY_ON
from soccerlab.world.motion import top_speed
from soccerlab.world.numeric import Bools, Floats, Ints, Singles
from soccerlab.world.physics import Physics
from soccerlab.world.pitch import PLAYERS, RIGHT, attack_sign, swap_teams
from soccerlab.world.rules import attack_side
from soccerlab.world.scene import Scene

Vectors = NDArray[np.complex64]

# The vectors of the ball and of a player. STEP and RUN are the mean velocities over the last few frames.
POSITION, VELOCITY, STEP, RUN, LONG_RUN = range(5)
BODY, GAZE, OLD_BODY, OLD_GAZE = range(4, 8)  # unit vectors; a gaze is zero where the log has no necks
# A player's traits. From HAD_BALL on, a scene does not know them.
TOP_SPEED, REACH, KEEPER, ACTIVE, HAD_BALL, DOWN, TIRED, WIDE_VIEW = range(8)
DECAY, STOPPED, HAS_PAST = range(3)  # the facts of a situation

_MOMENTS = np.array([0, 2, 10, 20])  # frames back: now, STEP (and the old body and gaze), RUN and LONG_RUN
_AGES = np.arange(_MOMENTS[-1])
# Of having had the ball. They are rounded so that their sums are exact, whatever the order of the players.
_FADING = (np.rint(0.85**_AGES * 2**20) / 2**20).astype(np.float32)
_BOTH_SIDES = np.array([0, 1])
_BALL_LIMITS = np.array([60.0, 40.0, 3.0, 3.0])  # beyond these, a value says nothing more
_PLAYER_LIMITS = np.array([60.0, 40.0, 0.6, 0.6])
# To a degree. Angles are rounded to these, so that a turned or mirrored log gives the same numbers to the last bit.
_TICKS = 10**6
_HALF_TURN = 180 * _TICKS
_RESTED, _USUAL_VIEW = 5000.0, 60.0  # stamina, and degrees
SEATS = np.stack([np.arange(PLAYERS), swap_teams(np.arange(PLAYERS))])  # by the side with the ball


class Situations(NamedTuple):
    """Moments of play. The first eleven players are the side with the ball; an absent one is all zeros."""

    ball: Vectors  # (n, 5)
    facts: Singles  # (n, 3)
    vectors: Vectors  # (n, 22, 8)
    traits: Singles  # (n, 22, 8)
    habits: Singles  # (n, 2, HABITS): how each side has played so far

    def take(self, rows: Ints) -> "Situations":
        return Situations._make(values[rows] for values in self)


def situations_of(match: Match, frames: Ints, with_past: bool = True) -> Situations:
    """Nothing after each frame is read. Without the past, nothing before it but who touched the ball last."""
    sides, turned = match.attacking_side[frames], turned_frames(match, frames)
    moments = np.maximum(frames[:, None] - _MOMENTS, 0) if with_past else frames[:, None]
    balls, players = match.ball.take(moments, axis=0), match.players.take(moments, axis=0)
    necks, active = match.neck.take(moments, axis=0), match.active.take(moments, axis=0)
    traits = _traits(match.types[frames], match.goalkeeper[frames], active[:, 0], match.physics)
    if with_past:
        _add_past_traits(traits, match, frames)
    situations = _situations(balls, players, necks, active, traits, sides, turned, match.physics)
    situations.facts[:, STOPPED] = ~match.play_on[frames]
    if with_past:
        situations.facts[:, HAS_PAST] = 1.0
        situations.habits[:] = habits_of(match)[frames[:, None], sides[:, None] ^ _BOTH_SIDES]
        broken = match.frames_since_gap[frames] < _MOMENTS[-1]
        if broken.any():
            forget_past(situations, broken)
    return situations


def situation_of(scene: Scene) -> Situations:
    """A scene as a moment at which the kicker's side has the ball."""
    keepers, active = np.zeros(PLAYERS, bool), scene.active
    keepers[list(scene.goalkeepers)] = True
    moment = (np.array([[values]]) for values in (scene.ball, scene.players, scene.neck, active))
    traits = _traits(scene.types[None], keepers, active, scene.physics)
    side, turned = np.array([scene.side]), np.array([scene.attack_side == RIGHT])
    situations = _situations(*moment, traits, side, turned, scene.physics)  # type: ignore[call-arg, arg-type]
    situations.facts[:, STOPPED] = scene.mode != PLAY_ON
    return situations


def turned_frames(match: Match, frames: Ints) -> Bools:
    """Whether the attack in each frame goes towards -x. In a shoot-out both teams attack the same goal."""
    turned = match.attacking_side[frames] == RIGHT
    for row in match.shoot_out[frames].nonzero()[0]:
        frame = frames[row]
        turned[row] = attack_side(match.play_mode[frame], match.attacking_side[frame], match.ball[frame, 0]) == RIGHT
    return turned


def forget_past(situations: Situations, rows: Bools | Ints) -> None:
    """Leave of these situations what a scene would know."""
    ball, facts, vectors, traits, habits = situations
    ball[rows, STEP:] = facts[rows, HAS_PAST] = habits[rows] = traits[rows, :, HAD_BALL:] = 0.0
    vectors[rows, :, STEP:BODY] = vectors[rows, :, OLD_BODY:] = 0.0


def _traits(types: Ints, keepers: Bools, active: Bools, physics: Physics) -> Singles:
    traits = _abilities(physics).take(types * active, axis=0)
    traits[..., KEEPER] = keepers
    return traits


@lru_cache(maxsize=16)
def _abilities(physics: Physics) -> Singles:
    """(types, traits): those of an active player of each type."""
    traits = np.zeros((len(physics.types), WIDE_VIEW + 1), np.float32)
    traits[:, TOP_SPEED] = [top_speed(kind, physics.server) for kind in physics.types]
    traits[:, REACH], traits[:, ACTIVE] = [kickable_radius(kind, physics.server) for kind in physics.types], 1.0
    return traits


def _add_past_traits(traits: Singles, match: Match, frames: Ints) -> None:
    traits[..., HAD_BALL] = _FADING @ match.can_kick.take(frames[:, None] - _AGES, axis=0, mode="clip")
    traits[..., DOWN] = (match.state[frames] & (flags.TACKLE | flags.TACKLE_FAILED)) != 0
    if "stamina" not in match.derived:
        traits[..., TIRED] = np.fmax(1.0 - np.abs(match.stamina[frames]) / _RESTED, 0.0)
    if "view width" not in match.derived:
        traits[..., WIDE_VIEW] = np.fmin(np.fmax(match.view_width[frames] / _USUAL_VIEW, 0.0), 3.0)


def _situations(
    balls: Floats,
    players: Floats,
    necks: Floats,
    active: Bools,
    traits: Singles,
    sides: Ints,
    turned: Bools,
    physics: Physics,
) -> Situations:
    """The first four are (n, moments, ...): now, and at each of the earlier `_MOMENTS` if those are known."""
    count, moments = active.shape[:2]
    signs = attack_sign(turned)
    ball, facts = np.zeros((count, LONG_RUN + 1), np.complex64), np.zeros((count, HAS_PAST + 1), np.float32)
    balls = signs[:, None, None] * np.minimum(np.maximum(balls, -_BALL_LIMITS), _BALL_LIMITS)
    balls[np.isnan(balls)] = 0.0
    places = (balls + 0.0).view(complex)  # no negative zeros
    ball[:, :STEP], facts[:, DECAY] = places[:, 0], physics.server.ball_decay
    if moments > 1:
        ball[:, STEP:] = (places[:, :1, 0] - places[:, 1:, 0]) / _MOMENTS[1:]

    vectors, seats = np.zeros((count, PLAYERS, OLD_GAZE + 1), np.complex64), SEATS[sides]
    _read_players(players, necks, active, seats, signs, vectors.view(np.float32).reshape(*vectors.shape, 2))
    traits *= active[:, 0, :, None]
    traits = traits[np.arange(count)[:, None], seats]
    return Situations(ball, facts, vectors, traits, np.zeros((count, 2, HABITS), np.float32))


@compiled
def _read_players(players: Floats, necks: Floats, active: Bools, seats: Ints, signs: Floats, vectors: Singles) -> None:
    """Fill `vectors` (n, 22, 8, x and y). What is not a number counts as 0."""
    for case in range(len(players)):
        for moment in range(1 if players.shape[1] == 1 else 3):
            has_necks = False
            for player in range(PLAYERS):
                has_necks |= active[case, moment, player] and abs(necks[case, moment, player]) > 0.0
            for seat in range(PLAYERS):
                player = seats[case, seat]
                if not (active[case, 0, player] and active[case, moment, player]):
                    continue
                for column in range(2 if moment else 4):
                    value, limit = signs[case] * players[case, moment, player, column], _PLAYER_LIMITS[column]
                    value = value + 0.0 if abs(value) <= limit else limit * (value > 0.0) - limit * (value < 0.0)
                    if moment:
                        way = vectors[case, seat, POSITION, column] - value
                        vectors[case, seat, VELOCITY + moment, column] = way / _MOMENTS[moment]
                    else:
                        vectors[case, seat, column // 2, column % 2] = value
                degrees = players[case, moment, player, 4] + 180.0 * (signs[case] < 0.0)
                for facing in range(0 if moment > 1 else 1 + has_necks):  # the body, then the gaze
                    ticks = math.floor(degrees * _TICKS + 0.5) if abs(degrees) < 1e6 else 0
                    ticks = (ticks + _HALF_TURN) % (2 * _HALF_TURN) - _HALF_TURN
                    angle, row = np.float32(ticks * (math.pi / _HALF_TURN)), BODY + 2 * moment + facing
                    vectors[case, seat, row, 0] = math.cos(angle)
                    vectors[case, seat, row, 1] = 0.0 if ticks == -_HALF_TURN else math.sin(angle)
                    degrees += necks[case, moment, player]
