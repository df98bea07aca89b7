"""What the three views share: the exchange with the browser, and the still picture.

The kernel holds all state. The browser sends numbered requests, each a list of actions, and draws the picture that
answers it. Pictures travel as messages, not as widget state, so none of them is ever stored in a notebook.
"""

import base64
import re
import threading
import traceback
import uuid
from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path
from typing import Any, ClassVar

import anywidget
import ipywidgets
import numpy as np
from IPython import get_ipython
from IPython.display import DisplayHandle, display
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from numpy.typing import ArrayLike

from soccerlab.plots import style
from soccerlab.plots.style import palette_png
from soccerlab.world import modes, pitch
from soccerlab.world.numeric import Bools, Floats
from soccerlab.world.scene_checks import cause_of
from soccerlab.world.zones import ZONES

Json = dict[str, Any]

STATIC = Path(__file__).parent / "static"
_SHARED_SCRIPTS = ("elements.js", "keys.js", "link.js", "view.js", "pitch.js")
_WORDED_MODES = modes.NAMES - {modes.PLAY_ON}  # Messages have play_on only in code for the user to type.
_LONGEST_MESSAGE = 400  # characters
_LONG_LABEL = 45  # characters, about half the width of a still
FINE = 6  # decimals of a number that the page rounds for show; with fewer, 19.049 would become 19.05 and then 19.1
_STILL_INCHES, _STILL_DPI = (8.0, 6.35), 90


class View(ABC):
    """A view. As the last line of a cell it shows itself; `widget` goes into ipywidgets layouts."""

    NAME: ClassVar[str]
    SCRIPTS: ClassVar[tuple[str, ...]]  # the last one exports `render`
    LAYERS: ClassVar[Mapping[str, str]]  # the label of each

    def __init__(self, layers: Iterable[str] | str) -> None:
        self._layers = {layers} if isinstance(layers, str) else set(layers)
        for layer in self._layers - self.LAYERS.keys():
            raise ValueError(f"there is no layer {layer!r}; choose from {', '.join(self.LAYERS)}")
        # JupyterLab delivers the browser's messages on another thread than the one that runs cells.
        self._lock = threading.RLock()
        self._stills: list[DisplayHandle] = []
        self._replies: dict[str, Json] = {}  # the last one to each showing of this view
        self._still_is_stale = False
        self._opened = self._reveal_on_open = False
        self._id = uuid.uuid4().hex  # by which the page tells whether it shows this view

    @abstractmethod
    def picture(self) -> Json:
        """All that the browser needs to draw the present state."""

    @abstractmethod
    def draw(self, ax: Axes) -> Axes:
        """The present state with Matplotlib, for a figure of your own."""

    @abstractmethod
    def _setup(self) -> Json:
        """What the browser is told once."""

    def answer(self, request: Json) -> Json:
        """Carry out a request's actions, each `[name, arguments]`, and give the picture that follows."""
        reply = {"view": request.get("view"), "number": request.get("number")}
        with self._lock:
            for name, arguments in request["actions"]:
                try:
                    reply |= getattr(self, f"_on_{name}")(**arguments) or {}
                except Exception as error:  # Nobody reads the kernel's log: the view has to say it.
                    reply["fault"] = describe_error(error)
                self._still_is_stale |= name not in ("open", "rest")
            try:
                reply["picture"] = self.picture()
            except Exception as error:
                reply["fault"] = describe_error(error)
        return reply

    def still(self) -> bytes:
        """The present state as a PNG."""
        figure = Figure(_STILL_INCHES, _STILL_DPI, facecolor="white")
        with self._lock:
            self.draw(figure.add_axes((0.01, 0.125, 0.98, 0.83)))
        return palette_png(figure, crop=False)

    @cached_property
    def widget(self) -> ipywidgets.VBox:
        return ipywidgets.VBox([self._surface])

    @cached_property
    def _surface(self) -> anywidget.AnyWidget:
        # anywidget loads one module, and a bundler would be a build step: the scripts are joined, and share a scope.
        script = "\n".join((STATIC / name).read_text("utf-8") for name in _SHARED_SCRIPTS + self.SCRIPTS)
        sources = {"_esm": script, "_css": (STATIC / "views.css").read_text("utf-8")}
        surface = type("Surface", (anywidget.AnyWidget,), sources)()
        surface.on_msg(lambda _surface, request, _buffers: self._receive(request))
        return surface

    def _receive(self, request: Json) -> None:
        """The browser repeats a request that got no answer, so one that was carried out only gets its reply again."""
        if not request:  # A nudge; link.js says why.
            return
        with self._lock:
            reply = self._replies.get(request["view"])
            if reply is None or reply["number"] < request["number"]:
                reply = self._replies[request["view"]] = self.answer(request)
            self._surface.send(reply)

    def _ipython_display_(self) -> None:
        # The still is an output of its own, which the style sheet hides while the live view works. As a fallback
        # within the widget's output, JupyterLab would never show it.
        if _has_front_end():
            display({"text/html": (STATIC / "still.html").read_text("utf-8")}, raw=True)
            display(ipywidgets.VBox([self.widget]).add_class("soccerlab-with-still"), exclude=["text/plain"])
        self._stills.append(display(self._still_bundle(), raw=True, display_id=True))

    def _still_bundle(self) -> Json:
        self._still_is_stale = False
        return {"image/png": base64.b64encode(self.still()).decode(), "text/plain": repr(self)}

    def _on_open(self) -> Json:
        dimensions = {name: value for name, value in vars(pitch).items() if name.isupper() and type(value) is float}
        look = {"teams": style.TEAM_COLOURS, "shirts": style.TEAM_TEXT_COLOURS, "path": style.TRUE_PATH}
        setup = {"name": self.NAME, "id": self._id, "pitch": dimensions, "colours": look, "layers": self.LAYERS}
        reveal, self._reveal_on_open, self._opened = self._reveal_on_open, False, True
        return {"setup": setup | self._setup(), "reveal": reveal}

    def _reveal(self, on_page: bool) -> None:
        """Scroll the page to this view, now or when it opens."""
        if on_page:
            self._surface.send({"reveal": True})
        self._reveal_on_open = not on_page

    def _on_layer(self, name: str, shown: bool) -> None:
        (self._layers.add if shown else self._layers.discard)(name)

    def _on_rest(self) -> None:
        """The user has paused, so there is time to bring the stored picture up to date."""
        if self._still_is_stale and self._stills:
            bundle = self._still_bundle()
            for handle in self._stills:
                handle.update(bundle, raw=True)

    @contextmanager
    def _changing(self) -> Iterator[None]:
        """Around a change made from Python, which the browser and the stored picture must follow."""
        with self._lock:
            yield
            self._still_is_stale = True
            if self._opened:
                self._surface.send(self.answer({"actions": []}))


def draw_key(ax: Axes, teams: tuple[str, str]) -> Axes:
    """A legend under the pitch, of the teams and of all that has a label."""
    for name, colour in zip(teams, style.TEAM_COLOURS, strict=True):
        ax.plot([], [], "o", color=colour, markeredgecolor=style.INK, label=style.as_text(f" {name[:30]}"))
    look: dict[str, Any] = {"facecolor": style.GRASS, "labelcolor": style.LINES, "framealpha": 1, "edgecolor": "none"}
    look |= {"loc": "upper left", "bbox_to_anchor": (0, 0), "fontsize": 8, "borderaxespad": 0.3, "labelspacing": 0.15}
    # Two long labels do not fit side by side, so they all go into the last column.
    entries = sorted(zip(*ax.get_legend_handles_labels(), strict=True), key=lambda entry: len(entry[1]) > _LONG_LABEL)
    long_labels = sum(len(label) > _LONG_LABEL for _, label in entries)
    ax.legend(*zip(*entries, strict=True), ncols=2 if 2 * long_labels <= len(entries) else 1, **look)
    return ax


def _has_front_end() -> bool:
    """False under nbconvert and the like, which would store a dead widget and its state beside the still."""
    request = getattr(get_ipython(), "parent_header", None) or {}
    return bool(request.get("content", {}).get("allow_stdin", True))


def describe_error(error: Exception) -> str:
    """One line for the view; a fault in the user's own code also gets its kind and place."""
    place = traceback.extract_tb(error.__traceback__)[-1]
    if isinstance(error, ValueError) and Path(place.filename).is_relative_to(Path(__file__).parents[1]):
        return modes_in_words(cause_of(error))[:_LONGEST_MESSAGE]
    return f"{type(error).__name__} in {place.name}, line {place.lineno}: {error}"[:_LONGEST_MESSAGE]


def modes_in_words(text: str) -> str:
    """With `foul by the right team` in place of the server's `foul_charge_r`, and so for every play mode."""
    return re.sub(r"\w+_\w+", lambda name: _mode_words(name[0]) if name[0] in _WORDED_MODES else name[0], text)


def _mode_words(mode: str) -> str:
    side, event = modes.side_of(mode), "foul" if mode in modes.FOULS else modes.without_side(mode)
    words = re.sub("kick (?=in|off)", "kick-", event.replace("_", " "))
    if side == pitch.NOBODY:
        return words
    return f"{words} {'by' if mode in (*modes.FAULTS, *modes.SHOOT_OUT) else 'for'} the {('left', 'right')[side]} team"


def rounded(values: ArrayLike, decimals: int = 2) -> Any:
    """Numbers as nested lists for JSON, which has no NaN: that becomes None."""
    array = np.round(np.asarray(values, dtype=float), decimals)
    known = np.isfinite(array)
    return (array if known.all() else np.where(known, array.astype(object), np.array(None))).tolist()


def player_marks(players: Floats, active: Bools) -> list[list[float] | None]:
    """Each player's x, y and body; None for one who is not in the game."""
    return [row if shown else None for row, shown in zip(rounded(players[:, [0, 1, 4]]), active, strict=True)]


def zone_edges() -> Json:
    return {"x_edges": rounded(ZONES.x_edges), "y_edges": rounded(ZONES.y_edges)}
