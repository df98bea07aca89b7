"""What a pointer does to a scene. Each function gives a new scene.

Players are drawn about five times their size, so a ball at a player's feet would lie hidden in his mark. The board
therefore magnifies the kicker's reach to `LENS` metres, both in drawing the ball and in reading the pointer.
"""

import numpy as np
from numpy.typing import ArrayLike

from soccerlab.world.geometry import from_polar, wrap_angle
from soccerlab.world.kick import kickable_radius
from soccerlab.world.numeric import Floats
from soccerlab.world.pitch import HALF_LENGTH, HALF_WIDTH
from soccerlab.world.scene import Scene

LENS = 3.0  # m
_LIMITS = np.array([HALF_LENGTH, HALF_WIDTH]) + 2.0  # m; nothing can be dragged out of the picture


def has_ball(scene: Scene) -> bool:
    return bool(scene.can_kick[scene.kicker])


def shown_ball(scene: Scene) -> Floats:
    """Where the board draws the ball."""
    if not has_ball(scene):
        return scene.ball[:2]
    feet = scene.players[scene.kicker, :2]
    return feet + (scene.ball[:2] - feet) * _magnification(scene, scene.kicker)


def move_player(scene: Scene, player: int, point: ArrayLike, alone: bool = False) -> Scene:
    """The kicker takes the ball along, unless he goes `alone`. Whoever reaches a loose ball becomes the kicker."""
    ball, players = scene.ball.copy(), scene.players.copy()
    players[player, :2] = np.clip(point, -_LIMITS, _LIMITS)
    if player == scene.kicker and has_ball(scene) and not alone:
        ball[:2] += players[player, :2] - scene.players[player, :2]
    moved = scene.replace(ball=ball, players=players)
    return moved.replace(kicker=player) if moved.can_kick[player] and not has_ball(moved) else moved


def move_ball(scene: Scene, point: ArrayLike, alone: bool = False) -> Scene:
    """On a player, the ball goes to his feet and he is the kicker. Elsewhere the kicker follows, unless `alone`."""
    spot = np.clip(point, -_LIMITS, _LIMITS)
    distances = np.where(scene.active, np.hypot(*(scene.players[:, :2] - spot).T), np.inf)
    nearest = int(distances.argmin())
    if distances[nearest] < LENS:
        return _at_feet(scene, nearest, (spot - scene.players[nearest, :2]) / _magnification(scene, nearest))
    if alone or not has_ball(scene):
        return scene.replace(ball=[*spot, *scene.ball[2:]])
    return move_player(scene, scene.kicker, scene.players[scene.kicker, :2] + spot - shown_ball(scene))


def turn_body(scene: Scene, player: int, body: float) -> Scene:
    players = scene.players.copy()
    players[player, 4] = wrap_angle(body)
    return scene.replace(players=players)


def give_ball(scene: Scene, player: int) -> Scene:
    """Make a player the kicker. Unless he can reach the ball already, it is laid in front of him."""
    if scene.can_kick[player]:
        return scene.replace(kicker=player)
    return _at_feet(scene, player, _in_front(scene, player))


def fetch_ball(scene: Scene) -> Scene:
    """Put the kicker at the ball, which stays as it is."""
    players = scene.players.copy()
    players[scene.kicker, :2] = scene.ball[:2] - _in_front(scene, scene.kicker)
    return scene.replace(players=players)


def _at_feet(scene: Scene, player: int, offset: Floats) -> Scene:
    velocity = scene.ball[2:] if player == scene.kicker and has_ball(scene) else (0.0, 0.0)
    return scene.replace(ball=[*(scene.players[player, :2] + offset), *velocity], kicker=player)


def _in_front(scene: Scene, player: int) -> Floats:
    kind = scene.player_type(player)
    distance = kickable_radius(kind, scene.physics.server) - kind.kickable_margin / 2.0
    return np.array(from_polar(distance, float(scene.players[player, 4])))


def _magnification(scene: Scene, player: int) -> float:
    return LENS / kickable_radius(scene.player_type(player), scene.physics.server)
