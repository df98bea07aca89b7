"""The kernel's processor time for opening and using each view.

Opening is timed in a new process, until the first picture and the still are made. An action's baseline is Matplotlib
drawing the same state, which is the least that a view built on it would take.
"""

import io
import statistics
from collections.abc import Callable, Iterator
from functools import partial

from matplotlib.figure import Figure
from measure import Row, python, seconds, timed

from soccerlab import widgets
from soccerlab.widgets.view import View

MOVES = 30
LIBRARIES = partial(python, "-c", "import IPython, anywidget, matplotlib.figure, numba, pandas")
OPENING = "import soccerlab.widgets as w; view = w.{}(); view.answer(dict(actions=[['open', dict()]])); view.still()"


def opening() -> Iterator[Row]:
    for view in ("pass_board", "match_viewer", "pattern_browser"):
        # Of three runs, the median is not the one that may have to compile.
        work = partial(python, "-c", OPENING.format(view))
        yield timed(f"Open `{view}()`", work, "importing its libraries", LIBRARIES, runs=3)


def timed_action(name: str, view: View, action: str, arguments: Callable[[int], dict]) -> Row:
    def redraw() -> None:
        view.draw(Figure((8, 5.5)).add_axes((0, 0, 1, 1))).figure.savefig(io.BytesIO())

    def act(turn: int) -> None:
        reply = view.answer({"actions": [[action, arguments(turn)]]})
        assert "fault" not in reply, reply["fault"]

    ours = statistics.median(seconds(partial(act, turn)) for turn in range(MOVES))
    return Row(name, "Matplotlib drawing it", ours, statistics.median(seconds(redraw) for _ in range(3)))


def actions() -> Iterator[Row]:
    board, viewer, browser = widgets.pass_board(), widgets.match_viewer(), widgets.pattern_browser()
    mate = int(board.scene.teammates[-1])
    yield timed_action("Board: drop a player", board, "move", lambda turn: {"thing": mate, "x": turn - 15, "y": 10})
    board.answer({"actions": [["hold", {"held": True}]]})
    yield timed_action("Board: drag a player", board, "move", lambda turn: {"thing": mate, "x": turn - 15, "y": 12})
    weight = {"group": "receiver", "name": "goal_distance"}
    yield timed_action("Board: drag a weight", board, "weight", lambda turn: weight | {"value": turn / MOVES})
    frames = viewer.match.passes.frame.tolist()
    yield timed_action("Viewer: scrub", viewer, "frame", lambda turn: {"frame": frames[3 * turn]})
    yield timed_action("Browser: scrub", browser, "frame", lambda turn: {"frame": frames[3 * turn]})


MEASURES = [opening, actions]
