"""A real JupyterLab on loopback, and Chromium on it. The tests, the benchmark and the screenshots all drive this."""

import json
import os
import re
import secrets
import shutil
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager, suppress
from pathlib import Path

import nbformat
from playwright.sync_api import expect, sync_playwright

PATIENCE_MS = 300_000  # a first run compiles the planner, perhaps on a loaded machine
CHROMIUM_FLAGS = [
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
]
# Nothing of JupyterLab's own may ask the network or open a dialog.
_SERVER_OPTIONS = [
    "--no-browser",
    "--allow-root",
    "--ip=127.0.0.1",
    "--port=0",
    "--LabApp.expose_app_in_browser=True",
    "--LabApp.news_url=None",
    "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
    "--LabApp.extension_manager=readonly",
    "--ServerApp.jpserver_extensions=jupyter_lsp=False",
]
_NO_NEWS = {"fetchNews": "false", "checkForUpdates": False}


def find_chromium():
    return next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)


@contextmanager
def open_lab(width=1200, height=1000, watch_network=True):
    """A new server with empty settings, and one page that records script errors and, if asked, every request."""
    expect.set_options(timeout=PATIENCE_MS)
    with tempfile.TemporaryDirectory() as scratch, _server(Path(scratch)) as url, sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=find_chromium(), args=CHROMIUM_FLAGS, timeout=PATIENCE_MS)
        page = browser.new_page(viewport={"width": width, "height": height})
        page.set_default_timeout(PATIENCE_MS)
        lab = Lab(page, url, Path(scratch) / "notebooks")
        if watch_network:  # This copies every message of the kernel to Playwright, which would spoil a timing.
            page.on("request", lambda request: lab.requests.append(request.url))
            page.on("websocket", lambda socket: lab.requests.append(socket.url))
        yield lab
        browser.close()


@contextmanager
def _server(scratch):
    token = secrets.token_hex(16)
    folders = ("JUPYTER_CONFIG_DIR", "JUPYTER_DATA_DIR", "JUPYTER_RUNTIME_DIR", "JUPYTERLAB_SETTINGS_DIR", "IPYTHONDIR")
    environment = os.environ | {name: str(scratch / name) for name in (*folders, "JUPYTERLAB_WORKSPACES_DIR")}
    environment |= {"JUPYTER_TOKEN": token, "PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"}
    settings = scratch / "JUPYTERLAB_SETTINGS_DIR" / "@jupyterlab" / "apputils-extension"
    settings.mkdir(parents=True)
    (settings / "notification.jupyterlab-settings").write_text(json.dumps(_NO_NEWS))
    # Only a test's own key press may save.
    (settings.parent / "docmanager-extension").mkdir()
    (settings.parent / "docmanager-extension" / "plugin.jupyterlab-settings").write_text('{"autosave": false}')
    (scratch / "notebooks").mkdir()
    with (scratch / "log").open("w") as log:
        command = [sys.executable, "-m", "jupyterlab", *_SERVER_OPTIONS]
        server = subprocess.Popen(command, cwd=scratch / "notebooks", env=environment, stdout=log, stderr=log)
    try:
        deadline = time.monotonic() + PATIENCE_MS / 1000
        # The server writes its page for the browser after the file that holds its address.
        while not list(scratch.glob("JUPYTER_RUNTIME_DIR/jpserver-*-open.html")):
            if server.poll() is not None or time.monotonic() > deadline:
                raise RuntimeError(f"JupyterLab did not start:\n{(scratch / 'log').read_text()}")
            time.sleep(0.1)
        (details,) = scratch.glob("JUPYTER_RUNTIME_DIR/jpserver-*.json")
        yield f"http://127.0.0.1:{json.loads(details.read_text())['port']}", token
    finally:
        server.terminate()
        try:
            server.wait(60)
        except subprocess.TimeoutExpired:
            server.kill()


class Lab:
    def __init__(self, page, server, folder):
        self.page, (self.url, self._token), self.folder = page, server, folder
        self.requests, self.errors = [], []
        page.on("pageerror", lambda error: self.errors.append(error.stack or str(error)))
        page.on("dialog", lambda dialog: dialog.accept())

    def new_notebook(self, name):
        kernel = {"name": "python3", "display_name": "Python 3", "language": "python"}
        notebook = nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell()], metadata={"kernelspec": kernel})
        nbformat.write(notebook, self.folder / name)
        self.open(name)

    def open(self, name):
        self.page.goto(f"{self.url}/lab/tree/{name}?reset&token={self._token}")
        self.page.wait_for_function(
            """name => {
                const panel = window.jupyterapp?.shell.currentWidget;
                return panel?.context?.path === name && panel.sessionContext.session?.kernel?.status === "idle";
            }""",
            arg=name,
        )
        self.page.evaluate("async () => { await jupyterapp.restored; jupyterapp.shell.collapseLeft(); }")
        expect(self.page.locator("#jupyterlab-splash")).to_have_count(0)

    def cells(self):
        """The type and the source of each cell of the open notebook."""
        return self.page.evaluate(
            "jupyterapp.shell.currentWidget.content.model.toJSON().cells.map(cell => [cell.cell_type, cell.source])"
        )

    def saved(self, name, until):
        """A notebook's file, once it satisfies `until`."""
        deadline = time.monotonic() + PATIENCE_MS / 1000
        while time.monotonic() < deadline:
            with suppress(ValueError):  # It is being written.
                if until(notebook := nbformat.read(self.folder / name, as_version=4)):
                    return notebook
            self.page.wait_for_timeout(100)
        raise TimeoutError(f"{name} was not saved")

    def session(self, call):
        """Call a method of the open notebook's session, such as "restartKernel()"."""
        self.page.evaluate(f"async () => {{ await jupyterapp.shell.currentWidget.sessionContext.{call}; }}")

    def command(self, name, **arguments):
        self.page.evaluate(
            "async ([name, rest]) => { await jupyterapp.commands.execute(name, rest); }", [name, arguments]
        )

    def run_cell(self, code):
        """Run code in a new last cell, and give the cell."""
        index = self.page.evaluate(
            """code => {
                const notebook = jupyterapp.shell.currentWidget.content;
                notebook.model.sharedModel.addCell({ cell_type: "code", source: code, metadata: { trusted: true } });
                notebook.deselectAll();
                return (notebook.activeCellIndex = notebook.widgets.length - 1);
            }""",
            code,
        )
        self.command("notebook:run-cell")
        cell = self.page.locator(".jp-Notebook .jp-Cell").nth(index)
        errors = cell.locator("[data-mime-type='application/vnd.jupyter.stderr']", has_text="Traceback")
        assert not errors.count(), errors.all_inner_texts()
        return cell

    def show(self, code):
        """Run code that opens a view, and give the view once it is drawn."""
        return Shown(self.page, self.run_cell(code).locator(".soccerlab").first)

    def ask(self, expression):
        """The value of a Python expression in the notebook's kernel, by way of JSON."""
        answer = self.page.evaluate(
            """async value => {
                const { kernel } = jupyterapp.shell.currentWidget.sessionContext.session;
                const reply = await kernel.requestExecute({ code: "", silent: true, user_expressions: { value } }).done;
                return reply.content.user_expressions.value;
            }""",
            f"__import__('json').dumps({expression}).encode().hex()",
        )
        assert answer["status"] == "ok", answer
        return json.loads(bytes.fromhex(answer["data"]["text/plain"].strip("'")))

    def set_theme(self, theme):
        self.command("apputils:change-theme", theme=f"JupyterLab {theme}")
        expect(self.page.locator("body")).to_have_attribute("data-jp-theme-name", f"JupyterLab {theme}")
        expect(self.page.locator("#jupyterlab-splash")).to_have_count(0)


class Shown:
    """One view on the page."""

    def __init__(self, page, root):
        self.page, self.root, self.pitch = page, root, root.locator(".sl-pitch")
        expect(root.locator(".sl-ball")).to_have_attribute("transform", re.compile("translate"))
        self.settle()

    def settle(self):
        """Wait until the picture shows everything that was done."""
        expect(self.root).to_have_attribute("aria-busy", "false")

    def has_focus(self):
        return self.root.evaluate("root => root.contains(document.activeElement)")

    def pixels(self, *points):
        """Points of the pitch on the screen, which is scrolled to it."""
        return self.pitch.evaluate(
            """(pitch, points) => {
                pitch.scrollIntoView({ block: "nearest" });
                const onScreen = points.map(([x, y]) => new DOMPoint(x, y).matrixTransform(pitch.getScreenCTM()));
                return onScreen.map(({ x, y }) => [x, y]);
            }""",
            [[float(x), float(y)] for x, y in points],
        )

    def spot(self, selector):
        """Where a mark is drawn, in metres."""
        transform = self.root.locator(selector).get_attribute("transform")
        return [float(value) for value in transform.removeprefix("translate(").removesuffix(")").split()]

    def drag(self, start, point, steps=5):
        """From a point, or from the mark with a selector."""
        start, end = self.pixels(self.spot(start) if isinstance(start, str) else start, point)
        self.page.mouse.move(*start)
        self.page.mouse.down()
        self.page.mouse.move(*end, steps=steps)
        self.page.mouse.up()
        self.settle()

    def click(self, name):
        self.root.get_by_role("button", name=name).first.click()
        self.settle()

    def slide(self, name, value):
        self.root.get_by_role("slider", name=name).fill(str(value))
        self.settle()
