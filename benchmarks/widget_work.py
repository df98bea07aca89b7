"""The kernel's processor time for opening and using each view: python benchmarks/widget_work.py

Opening is timed in a new process with a warm compile cache, until the first picture and the still are made; its
baseline only imports the libraries that a view needs. An action's baseline is Matplotlib drawing the same state.
"""

import io
import subprocess
import sys
from collections.abc import Callable
from time import process_time

import numpy as np
from matplotlib.figure import Figure

from soccerlab import widgets
from soccerlab.widgets.view import View

MOVES = 30
LIBRARIES = "import anywidget, matplotlib.figure, numba, pandas"
OPENING = "import soccerlab.widgets as w; view = w.{}(); view.answer(dict(actions=[['open', dict()]])); view.still()"


def in_new_process(code: str) -> float:
    timed = f"import IPython, time; start = time.process_time(); {code}; print(time.process_time() - start)"
    runs = [subprocess.run([sys.executable, "-c", timed], capture_output=True, check=True) for _ in range(2)]
    return min(float(run.stdout) for run in runs)


def median_time(work: Callable[[int], object], repeats: int) -> float:
    times = []
    for turn in range(repeats):
        start = process_time()
        work(turn)
        times.append(process_time() - start)
    return float(np.median(times))


def row(name: str, seconds: float, baseline: float) -> None:
    print(f"| {name} | {1000 * seconds:,.0f} | {1000 * baseline:,.0f} | {seconds / baseline:.2f} |", flush=True)


def time_action(name: str, view: View, action: str, arguments: Callable[[int], dict]) -> None:
    def redraw(_: int) -> None:
        view.draw(Figure((8, 5.5)).add_axes((0, 0, 1, 1))).figure.savefig(io.BytesIO())

    def act(turn: int) -> None:
        reply = view.answer({"actions": [[action, arguments(turn)]]})
        assert "fault" not in reply, reply["fault"]

    row(name, median_time(act, MOVES), median_time(redraw, 3))


def main() -> None:
    print("| Work | Processor time, ms | Baseline, ms | Ratio |\n| --- | --: | --: | --: |")
    libraries = in_new_process(LIBRARIES)
    for view in ("pass_board", "match_viewer", "pattern_browser"):
        row(f"Open `{view}()`", in_new_process(OPENING.format(view)), libraries)

    board, viewer, browser = widgets.pass_board(), widgets.match_viewer(), widgets.pattern_browser()
    mate = int(board.scene.teammates[-1])
    time_action("Board: drop a player", board, "move", lambda turn: {"thing": mate, "x": turn - 15, "y": 10})
    board.answer({"actions": [["hold", {"held": True}]]})
    time_action("Board: drag a player", board, "move", lambda turn: {"thing": mate, "x": turn - 15, "y": 12})
    weight = {"group": "receiver", "name": "goal_distance"}
    time_action("Board: drag a weight", board, "weight", lambda turn: weight | {"value": turn / MOVES})
    frames = viewer.match.passes.frame.tolist()
    time_action("Viewer: scrub", viewer, "frame", lambda turn: {"frame": frames[3 * turn]})
    time_action("Browser: scrub", browser, "frame", lambda turn: {"frame": frames[3 * turn]})


if __name__ == "__main__":
    main()
