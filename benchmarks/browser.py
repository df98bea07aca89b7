"""From a pointer move to the new picture, in JupyterLab and Chromium.

The clock runs in the page, from the pointer event until the browser has painted the kernel's answer. The baseline
is what Jupyter and the browser take by themselves.
"""

from __future__ import annotations

import sys
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
from measure import NotInstalledError, Row

sys.path.insert(0, str(Path(__file__).parents[1] / "tests" / "widgets"))
if TYPE_CHECKING:
    from lab import Shown

MOVES, WARM_UP = 20, 5
# Resolves after the frame that shows the answer: a task queued from requestAnimationFrame runs once it is painted.
STOPWATCH = """root => {
    let began;
    root.addEventListener("pointermove", event => (began = event.timeStamp), { capture: true });
    window.nextPicture = () => new Promise(resolve => {
        const watcher = new MutationObserver(() => {
            if (root.getAttribute("aria-busy") !== "false") return;
            watcher.disconnect();
            requestAnimationFrame(() => setTimeout(() => resolve(performance.now() - began)));
        });
        watcher.observe(root, { attributeFilter: ["aria-busy"] });
    });
}"""

# A slider whose value goes to the kernel and back into a label.
ECHO = '''
import anywidget
class Echo(anywidget.AnyWidget):
    _esm = """export default { render({ model, el }) {
        el.innerHTML = "<div class=echo aria-busy=false><input type=range aria-label=Echo max=1000><b></b></div>";
        const [root, input, label] = el.querySelectorAll("*");
        input.oninput = () => { root.ariaBusy = true; model.send(input.value); };
        model.on("msg:custom", (value) => { label.textContent = value; root.ariaBusy = false; });
    } }"""
echo = Echo()
echo.on_msg(lambda _, value, __: echo.send(value))
echo'''


def time_drag(view: Shown, start: list[float], points: np.ndarray) -> np.ndarray:
    """Milliseconds for each move of a drag through points of the screen."""
    view.root.evaluate(STOPWATCH)
    view.page.mouse.move(*start)
    view.page.mouse.down()
    view.settle()
    times = []
    for point in points:
        view.page.evaluate("() => { window.lap = nextPicture(); }")
        view.page.mouse.move(*point)
        times.append(view.page.evaluate("lap"))
    view.page.mouse.up()
    view.settle()
    return np.array(times[WARM_UP:])


def drag_mark(view: Shown, selector: str) -> np.ndarray:
    start = view.spot(selector)
    turns = np.linspace(0.3, 2 * np.pi, MOVES + WARM_UP)
    circle = start + 6.0 * np.column_stack([np.cos(turns) - 1.0, np.sin(turns)])
    first, *others = view.pixels(start, *circle)
    return time_drag(view, first, np.array(others))


def drag_slider(view: Shown, name: str) -> np.ndarray:
    slider = view.root.get_by_role("slider", name=name)
    slider.scroll_into_view_if_needed()
    box = slider.bounding_box()
    # To and fro in strides wide enough for every move to change the value.
    shares = 0.1 + 0.8 * np.abs(np.arange(MOVES + WARM_UP + 1) % 30 - 15) / 15
    points = np.column_stack([box["x"] + shares * box["width"], np.full(len(shares), box["y"] + box["height"] / 2)])
    return time_drag(view, points[0].tolist(), points[1:])


def pointer_to_picture() -> Iterator[Row]:
    try:
        import jupyterlab  # noqa: F401
        from lab import Shown, find_chromium, open_lab
    except ImportError as error:
        raise NotInstalledError(error.name) from None
    if not find_chromium():
        raise NotInstalledError("Chromium on the PATH")
    with open_lab(watch_network=False) as lab:
        lab.new_notebook("latency.ipynb")
        lab.run_cell("from soccerlab.widgets import *")
        board = lab.show("pass_board()")
        times = {"Board: drag a player": drag_mark(board, "[data-player=l9]")}
        times["Board: drag the budget"] = drag_slider(board, "Budget")
        times["Viewer: scrub"] = drag_slider(lab.show("match_viewer()"), "Frame")
        times["Browser: scrub"] = drag_slider(lab.show("pattern_browser()"), "Frame")
        bare = object.__new__(Shown)  # It has no pitch to wait for.
        bare.page, bare.root = lab.page, lab.run_cell(ECHO).locator(".echo")
        echo = np.median(drag_slider(bare, "Echo"))
    for name, each in times.items():
        yield Row(f"{name} (wall clock)", "a bare slider that the kernel echoes", np.median(each) / 1000, echo / 1000)


MEASURES = [pointer_to_picture]
