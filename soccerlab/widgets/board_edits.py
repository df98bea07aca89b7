"""Edits of the scene on a pass board, and the way back through them.

Players are drawn about five times their size, so a ball at a player's feet would lie hidden in his mark. The board
therefore magnifies the kicker's reach to `LENS` metres, both in drawing the ball and in reading the pointer.
"""

import math
from collections import deque
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from soccerlab.world import edits, modes, pitch, rules
from soccerlab.world.geometry import direction_of, from_polar
from soccerlab.world.kick import kickable_radius
from soccerlab.world.numeric import Floats
from soccerlab.world.pitch import HALF_LENGTH, HALF_WIDTH, facing_right
from soccerlab.world.scene import Scene

LENS = 3.0  # m
_LIMITS = np.array([HALF_LENGTH, HALF_WIDTH]) + 2.0  # m; nothing can be dragged out of the picture
_SPOT_TOLERANCE = 2.0  # m from a restart's spot within which the ball counts as on it
_CORNER_MARGIN = 1.0  # m inside both lines, where the server lays the ball
_ROOM = 1.0  # m between a line and a player who is sent behind it
_UNDO_DEPTH = 100


class Sheet(NamedTuple):
    """A scene and its title, which are undone together."""

    scene: Scene
    original: Scene  # as it came, before any edit
    teams: tuple[str, str] = ("left", "right")
    moment: str = ""  # such as "cycle 2081"

    @property
    def edited(self) -> bool:
        return self.scene is not self.original and self.scene != self.original


class History:
    def __init__(self, sheet: Sheet) -> None:
        self.sheet = sheet
        self._earlier: deque[Sheet] = deque(maxlen=_UNDO_DEPTH)
        self._gesture: str | None = None

    @property
    def can_undo(self) -> bool:
        return bool(self._earlier)

    def open(self, sheet: Sheet) -> None:
        if self.sheet.edited:
            self._earlier.append(self.sheet)  # Edits by hand are not lost to a frame that is sent here.
        self.sheet, self._gesture = sheet, None

    def start_of(self, gesture: str | None) -> Scene:
        """The scene in which a drag began. Every move starts from it, so moves that were skipped leave no trace."""
        return self._earlier[-1].scene if self._continues(gesture) else self.sheet.scene

    def edit(self, scene: Scene, gesture: str | None = None) -> None:
        """All edits of one gesture are one step to undo."""
        if not self._continues(gesture):
            self._earlier.append(self.sheet)
        self.sheet, self._gesture = self.sheet._replace(scene=scene), gesture

    def undo(self) -> None:
        if self._earlier:
            self.sheet, self._gesture = self._earlier.pop(), None

    def _continues(self, gesture: str | None) -> bool:
        return gesture is not None and gesture == self._gesture


def shown_ball(scene: Scene) -> Floats:
    """Where the board draws the ball."""
    if not edits.has_ball(scene):
        return scene.ball[:2]
    feet = scene.players[scene.kicker, :2]
    return feet + (scene.ball[:2] - feet) * _magnification(scene, scene.kicker)


def drag_player(scene: Scene, player: int, point: ArrayLike, alone: bool = False) -> Scene:
    return edits.move_player(scene, player, np.clip(point, -_LIMITS, _LIMITS), alone)


def drag_ball(scene: Scene, point: ArrayLike, alone: bool = False) -> Scene:
    """On a player who may kick, the ball goes to his feet. Elsewhere the kicker follows, unless it goes `alone`."""
    spot = np.clip(point, -_LIMITS, _LIMITS)
    distances = np.where(edits.possible_kickers(scene), np.hypot(*(scene.players[:, :2] - spot).T), np.inf)
    nearest = int(distances.argmin())
    if distances[nearest] < LENS:
        return edits.lay_ball(scene, nearest, (spot - scene.players[nearest, :2]) / _magnification(scene, nearest))
    if alone or not edits.has_ball(scene):
        return scene.replace(ball=[*spot, *scene.ball[2:]])
    return drag_player(scene, scene.kicker, scene.players[scene.kicker, :2] + spot - shown_ball(scene))


def change_mode(scene: Scene, mode: str) -> Scene:
    """In open play, whoever is at the ball kicks. A restart is set up by the rules, with its taker at the ball."""
    scene = edits.with_mode(scene, mode)
    if mode not in modes.SET_PIECES:
        return edits.with_nearest_kicker(scene, scene.can_kick & edits.possible_kickers(scene))
    if scene.side != rules.restart_side(mode):  # That team has nobody in the scene.
        return scene
    spot = _restart_spot(scene)
    if not edits.has_ball(scene) or math.dist(spot, scene.ball[:2]) > _SPOT_TOLERANCE:
        to_goal = direction_of(*facing_right(np.array([HALF_LENGTH, 0.0]), scene.side) - spot)
        scene = edits.fetch_ball(edits.turn_body(scene.replace(ball=[*spot, 0.0, 0.0]), scene.kicker, to_goal))
    else:
        scene = edits.move_player(scene, scene.kicker, scene.players[scene.kicker, :2] + spot - scene.ball[:2])
    return scene.replace(ball=[*spot, 0.0, 0.0], players=_cleared(scene))


def is_off_its_spot(scene: Scene) -> bool:
    if scene.mode not in modes.SET_PIECES or scene.side != rules.restart_side(scene.mode):
        return False
    if rules.is_goal_kick(scene.mode):  # It lasts until the ball has left the area.
        return not rules.shielded_at_goal_kick(*facing_right(scene.ball[:2], scene.side))
    return math.dist(_restart_spot(scene), scene.ball[:2]) > _SPOT_TOLERANCE


def _restart_spot(scene: Scene) -> Floats:
    """The nearest place from which the kicker's team may take the scene's restart."""
    corner = np.array([HALF_LENGTH, HALF_WIDTH])
    x, y = np.clip(facing_right(scene.ball[:2], scene.side), -corner, corner)
    spots = {
        "kick_off": (0.0, 0.0),
        "kick_in": (x, math.copysign(HALF_WIDTH, y)),
        "corner_kick": (HALF_LENGTH - _CORNER_MARGIN, math.copysign(HALF_WIDTH - _CORNER_MARGIN, y)),
        "goal_kick": (pitch.GOAL_AREA_LENGTH - HALF_LENGTH, math.copysign(pitch.GOAL_AREA_HALF_WIDTH, y)),
        "penalty_kick": (HALF_LENGTH - pitch.PENALTY_SPOT_DISTANCE, 0.0),
    }
    return facing_right(np.array(spots.get(modes.without_side(scene.mode), (x, y))), scene.side)


def _cleared(scene: Scene) -> Floats:
    """The players, with each one who stands where a restart forbids it moved away."""
    places, ball = facing_right(scene.players[:, :2], scene.side), facing_right(scene.ball[:2], scene.side)
    restart, area_line = modes.without_side(scene.mode), HALF_LENGTH - pitch.PENALTY_AREA_LENGTH
    for player in [*scene.teammates, *scene.opponents]:
        (x, y), defends = places[player], player in scene.opponents
        if restart == "kick_off":
            x = max(x, _ROOM) if defends else min(x, -_ROOM)
        elif restart == "goal_kick" and defends and rules.shielded_at_goal_kick(x, y):
            x = _ROOM - area_line
        elif restart == "penalty_kick" and defends and player in scene.goalkeepers:
            x, y = HALF_LENGTH - _ROOM, 0.0
        elif restart == "penalty_kick":
            x = min(x, ball[0] - pitch.CENTRE_CIRCLE_RADIUS)
        if defends and math.dist((x, y), ball) < pitch.CENTRE_CIRCLE_RADIUS:
            x, y = _backed_off(ball, direction_of(x - ball[0], y - ball[1]))
        places[player] = x, y
    return np.c_[facing_right(places, scene.side), scene.players[:, 2:]]


def _backed_off(ball: Floats, heading: float) -> Floats:
    """The place on the pitch, at a restart's distance from the ball, that lies most nearly in this direction."""
    turns = sorted(range(-180, 180, 15), key=abs)
    places = (ball + from_polar(pitch.CENTRE_CIRCLE_RADIUS, heading + turn) for turn in turns)
    return next(place for place in places if (np.abs(place) <= (HALF_LENGTH, HALF_WIDTH)).all())


def _magnification(scene: Scene, player: int) -> float:
    return LENS / kickable_radius(scene.player_type(player), scene.physics.server)
