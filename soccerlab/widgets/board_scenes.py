"""The scene on a pass board, with where it came from and the way back through its edits."""

from collections import deque
from typing import NamedTuple

from soccerlab.world.scene import Scene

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
