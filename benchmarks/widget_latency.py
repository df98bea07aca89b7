"""From a pointer move to the new picture, in JupyterLab and Chromium: python benchmarks/widget_latency.py

The clock runs in the page, from the pointer event until the browser has painted the kernel's answer. The peer is
Matplotlib drawing the same state in the kernel, which is the least that a view built on it would take.
"""

import sys
from pathlib import Path

import numpy as np
from playwright.sync_api import Locator, Page

sys.path.insert(0, str(Path(__file__).parents[1] / "tests" / "widgets"))
from lab import Lab, Shown, open_lab

MOVES, WARM_UP = 50, 5
PEER_RUNS = 3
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

# What Jupyter and the browser take by themselves: a slider whose value goes to the kernel and back into a label.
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


class Bare(Shown):
    def __init__(self, page: Page, root: Locator) -> None:
        self.page, self.root = page, root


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


def report(lab: Lab, action: str, name: str, times: np.ndarray) -> None:
    peer = 1000 * lab.ask(f"min(timeit.repeat(lambda: redraw({name}), number=1, repeat={PEER_RUNS}))")
    median, slow = np.percentile(times, [50, 95])
    print(f"| {action} | {median:.0f} | {slow:.0f} | {peer:.0f} | {peer / median:.1f}× |", flush=True)


def main() -> None:
    print(
        "| Action | Median, ms | 95th percentile, ms | Matplotlib alone, ms | Ratio |\n| --- | --: | --: | --: | --: |"
    )
    with open_lab(watch_network=False) as lab:
        lab.new_notebook("latency.ipynb")
        lab.run_cell(
            "import io, timeit\nfrom matplotlib.figure import Figure\nfrom soccerlab.widgets import *\n"
            "def redraw(view): view.draw(Figure((8, 5.5)).add_axes((0, 0, 1, 1))).figure.savefig(io.BytesIO())"
        )
        board = lab.show("board = pass_board()\nboard")
        report(lab, "Pass board: drag a player", "board", drag_mark(board, "[data-player=l9]"))
        report(lab, "Pass board: drag the ball", "board", drag_mark(board, ".sl-ball"))
        report(lab, "Pass board: a weight slider", "board", drag_slider(board, "goal distance"))
        report(lab, "Pass board: the budget slider", "board", drag_slider(board, "Budget"))
        viewer = lab.show("viewer = match_viewer()\nviewer")
        report(lab, "Match viewer: scrub", "viewer", drag_slider(viewer, "Frame"))
        browser = lab.show("browser = pattern_browser()\nbrowser")
        report(lab, "Pattern browser: scrub", "browser", drag_slider(browser, "Frame"))
        times = drag_slider(Bare(lab.page, lab.run_cell(ECHO).locator(".echo")), "Echo")
        print("| A bare slider that the kernel echoes | {:.0f} | {:.0f} | | |".format(*np.percentile(times, [50, 95])))


if __name__ == "__main__":
    main()
