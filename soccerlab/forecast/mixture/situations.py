"""What the default model reads of a frame or a scene, turned so that the side with the ball attacks +x."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from soccerlab.logs import Match
from soccerlab.world.geometry import wrap_angle
from soccerlab.world.kick import kickable_radius
from soccerlab.world.motion import top_speed
from soccerlab.world.numeric import Bools, Floats, Ints, Singles
from soccerlab.world.physics import Physics
from soccerlab.world.pitch import PLAYERS, RIGHT, swap_teams, turn_pitch
from soccerlab.world.scene import Scene

# The columns of a player. Body and gaze are unit vectors; the gaze is zero where the log has no necks.
X, Y, VX, VY, BODY_X, BODY_Y, GAZE_X, GAZE_Y, TOP_SPEED, REACH, KEEPER, ACTIVE = range(12)
# The ball has the first four too, and these.
DECAY, STOPPED = 4, 5

_BALL_LIMITS = np.array([60.0, 40.0, 3.0, 3.0])  # beyond these, a value says nothing more
_PLAYER_LIMITS = np.array([60.0, 40.0, 0.6, 0.6])
_ANGLE_DECIMALS = 9  # so that a turned log gives the same numbers to the last bit


class Situations(NamedTuple):
    """Moments of play. The first eleven players are the side with the ball."""

    ball: Singles  # (n, 6)
    players: Singles  # (n, 22, 12)


def situations_of(match: Match, frames: Ints) -> Situations:
    """Only these frames are read, and who touched the ball last before each."""
    ball, players = match.ball[frames], match.players[frames]
    traits = _traits(
        match.neck[frames], match.types[frames], match.goalkeeper[frames], match.active[frames], match.physics
    )
    turned = match.attacking_side[frames] == RIGHT
    if turned.any():
        ball[turned], players[turned] = turn_pitch(ball[turned], players[turned])
        traits[turned] = swap_teams(traits[turned], axis=1)
    return _situations(ball, players, traits, ~match.play_on[frames], match.physics)


def situation_of(scene: Scene) -> Situations:
    """A scene as open play in which the kicker's side has the ball."""
    scene = scene.attacking_right()
    keepers = np.zeros(PLAYERS, bool)
    keepers[list(scene.goalkeepers)] = True
    traits = _traits(scene.neck, scene.types, keepers, scene.active, scene.physics)
    return _situations(scene.ball[None], scene.players[None], traits[None], np.zeros(1, bool), scene.physics)


def _traits(neck: Floats, types: Ints, keepers: Bools, active: Bools, physics: Physics) -> Floats:
    """(..., 22, 5): neck, top speed, reach, keeper, active."""
    abilities = _abilities(physics)
    traits = np.empty((*active.shape, 5))
    traits[..., 0], traits[..., 1:3], traits[..., 3], traits[..., 4] = neck, abilities[types * active], keepers, active
    return traits


@lru_cache(maxsize=16)
def _abilities(physics: Physics) -> Floats:
    """(types, 2): top speed and reach."""
    return np.array(
        [(top_speed(kind, physics.server), kickable_radius(kind, physics.server)) for kind in physics.types]
    )


def _situations(ball: Floats, players: Floats, traits: Floats, stopped: Bools, physics: Physics) -> Situations:
    balls = np.empty((len(ball), STOPPED + 1), np.float32)
    balls[:, :DECAY] = np.clip(ball, -_BALL_LIMITS, _BALL_LIMITS)
    balls[:, DECAY], balls[:, STOPPED] = physics.server.ball_decay, stopped

    active = traits[..., 4] > 0
    neck = np.where(active, traits[..., 0], 0.0)
    body = np.radians(wrap_angle(np.round(wrap_angle(players[..., 4]), _ANGLE_DECIMALS)))
    gaze = body + np.radians(neck)
    has_necks = neck.any(axis=1, keepdims=True)
    rows = np.empty((len(ball), PLAYERS, ACTIVE + 1), np.float32)
    rows[..., :BODY_X] = np.clip(players[..., :4], -_PLAYER_LIMITS, _PLAYER_LIMITS)
    rows[..., BODY_X], rows[..., BODY_Y] = np.cos(body), np.sin(body)
    rows[..., GAZE_X], rows[..., GAZE_Y] = np.cos(gaze) * has_necks, np.sin(gaze) * has_necks
    rows[..., TOP_SPEED:] = traits[..., 1:]
    rows[~active] = 0.0
    for values in (balls, rows):
        values[~np.isfinite(values)] = 0.0
        values += 0.0  # no negative zeros
    return Situations(balls, rows)
