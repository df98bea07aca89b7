"""Small changes to a scene. Each function gives a new scene, with the play mode and all else as it was."""

import numpy as np
from numpy.typing import ArrayLike

from soccerlab.world import rules
from soccerlab.world.geometry import from_polar, wrap_angle
from soccerlab.world.kick import kickable_radius
from soccerlab.world.numeric import Bools, Floats
from soccerlab.world.pitch import NOBODY, SIDE_OF_PLAYER
from soccerlab.world.scene import Scene


def has_ball(scene: Scene) -> bool:
    return bool(scene.can_kick[scene.kicker])


def possible_kickers(scene: Scene) -> Bools:
    """(22,): everyone in the game; at a restart, only the team that has it."""
    side = rules.restart_side(scene.mode)
    return scene.active & ((side == NOBODY) | (side == SIDE_OF_PLAYER))


def with_nearest_kicker(scene: Scene, candidates: Bools) -> Scene:
    """Unless the kicker is one of the `candidates` (22,), the one nearest to the ball takes his part."""
    players = np.flatnonzero(candidates)
    if candidates[scene.kicker] or not len(players):
        return scene
    return scene.replace(kicker=int(players[scene.ball_distances[players].argmin()]))


def with_mode(scene: Scene, mode: str) -> Scene:
    """In another play mode, with a kicker of the team that has its restart."""
    scene = scene.replace(mode=mode)
    return with_nearest_kicker(scene, possible_kickers(scene))


def move_player(scene: Scene, player: int, point: ArrayLike, alone: bool = False) -> Scene:
    """The kicker takes the ball along, unless he goes `alone`. Whoever reaches a loose ball and may kick it, does."""
    ball, players = scene.ball.copy(), scene.players.copy()
    players[player, :2] = point
    if player == scene.kicker and has_ball(scene) and not alone:
        ball[:2] += players[player, :2] - scene.players[player, :2]
    moved = scene.replace(ball=ball, players=players)
    takes_it = not has_ball(moved) and moved.can_kick[player] and possible_kickers(moved)[player]
    return moved.replace(kicker=player) if takes_it else moved


def turn_body(scene: Scene, player: int, body: float) -> Scene:
    players = scene.players.copy()
    players[player, 4] = wrap_angle(body)
    return scene.replace(players=players)


def give_ball(scene: Scene, player: int) -> Scene:
    """Make a player the kicker. Unless he can reach the ball already, it is laid in front of him."""
    if scene.can_kick[player]:
        return _kicker_on_his_feet(scene.replace(kicker=player))
    return lay_ball(scene, player, _in_front(scene, player))


def lay_ball(scene: Scene, player: int, offset: Floats) -> Scene:
    """Put the ball `offset` metres from a player, who becomes the kicker. It rests, unless he had it before."""
    velocity = scene.ball[2:] if player == scene.kicker and has_ball(scene) else (0.0, 0.0)
    return _kicker_on_his_feet(scene.replace(ball=[*(scene.players[player, :2] + offset), *velocity], kicker=player))


def fetch_ball(scene: Scene) -> Scene:
    """Put the kicker at the ball, which stays as it is. At the other team's restart, their nearest player goes."""
    scene = with_nearest_kicker(scene, possible_kickers(scene))
    players = scene.players.copy()
    players[scene.kicker, :2] = scene.ball[:2] - _in_front(scene, scene.kicker)
    return _kicker_on_his_feet(scene.replace(players=players))


def _kicker_on_his_feet(scene: Scene) -> Scene:
    """A player who is given the ball is meant to kick it, though he may have lain on the ground after a tackle."""
    grounded = scene.grounded.copy()
    grounded[scene.kicker] = 0
    return scene.replace(grounded=grounded)


def _in_front(scene: Scene, player: int) -> Floats:
    kind = scene.player_type(player)
    distance = kickable_radius(kind, scene.physics.server) - kind.kickable_margin / 2.0
    return np.array(from_polar(distance, float(scene.players[player, 4])))
