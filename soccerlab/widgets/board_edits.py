"""Edits of the scene on a pass board, and the way back through them.

Players are drawn about five times their size, so a ball at a player's feet would lie hidden in his mark. The board
therefore magnifies the kicker's reach to `LENS` metres, both in drawing the ball and in reading the pointer.
"""

from collections import deque
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from soccerlab.world import edits
from soccerlab.world.kick import kickable_radius
from soccerlab.world.numeric import Floats
from soccerlab.world.pitch import HALF_LENGTH, HALF_WIDTH
from soccerlab.world.scene import Scene

LENS = 3.0  # m
_LIMITS = np.array([HALF_LENGTH, HALF_WIDTH]) + 2.0  # m; nothing can be dragged out of the picture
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


def _magnification(scene: Scene, player: int) -> float:
    return LENS / kickable_radius(scene.player_type(player), scene.physics.server)
