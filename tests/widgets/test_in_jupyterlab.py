"""The views in real JupyterLab in Chromium. All tests share one server and one notebook."""

import os
import re

import nbformat
import numpy as np
import pytest
from lab import find_chromium, open_lab
from playwright.sync_api import expect

TEAMS = ("<img src=x onerror=alert(1)>", "a&amp;b $x$")
START = f"""
from dataclasses import replace
import soccerlab as sl
from soccerlab.passing.paper import teaching_scene
from soccerlab.widgets import match_viewer, pass_board, pattern_browser
match = replace(sl.sample_match(), teams={TEAMS!r})
board = pass_board(match)
board
"""
R6 = 16


@pytest.fixture(scope="module")
def lab():
    if find_chromium() is None:
        (pytest.fail if os.environ.get("CI") == "true" else pytest.skip)("needs Chromium on PATH")
    with open_lab() as lab:
        lab.new_notebook("first.ipynb")
        yield lab


@pytest.fixture(scope="module")
def first_view(lab):
    return lab.show(START)


@pytest.fixture(autouse=True)
def nothing_breaks_or_leaves_the_server(lab, first_view):
    yield
    own = (lab.url + "/", lab.url.replace("http", "ws") + "/", f"blob:{lab.url}/", "data:")
    assert lab.requests and [url for url in lab.requests if not url.startswith(own)] == []
    assert [error for error in lab.errors if "blob:" in error] == []  # The views' code runs from a blob.
    assert lab.page.locator(".soccerlab > .sl-fault:visible").all_inner_texts() == []


@pytest.fixture
def board(lab, first_view):
    lab.run_cell("board.scene = teaching_scene()")
    expect(first_view.root.locator("[data-player=l10]")).to_have_attribute("transform", re.compile(r"\(-0.7\d 0\)"))
    return first_view


def test_a_new_notebook_on_a_new_server_shows_a_picture_the_first_time(lab, first_view):
    expect(first_view.root.locator(".sl-player:visible")).to_have_count(22)
    expect(first_view.root.locator(".sl-plan")).to_have_count(2)
    assert first_view.root.locator(".sl-team").all_inner_texts() == list(TEAMS)
    assert first_view.root.locator("img").count() == 0
    expect(lab.page.locator(".jp-RenderedImage img")).to_be_hidden()


def test_a_drag_changes_the_plan_in_the_kernel(lab, board):
    before = np.array(lab.ask("board.plan.velocity.tolist()"))
    board.drag("[data-player=r6]", 3 * before)
    np.testing.assert_allclose(lab.ask(f"board.scene.players[{R6}, :2].tolist()"), 3 * before, atol=0.3)
    assert not np.allclose(lab.ask("board.plan.velocity.tolist()"), before, atol=0.05)
    assert lab.ask("board.plan.velocity.tolist() == sl.plan_pass(board.scene).velocity.tolist()")
    expect(board.root.locator("[data-planner=default]")).to_contain_text(lab.ask("f'(kick {board.plan.power:.0f} '"))


def test_after_a_hundred_quick_moves_the_picture_shows_the_last(lab, board):
    # All in one task of the browser, so that no reply can come between them; the pointer stays down.
    lab.run_cell("requests = []\nboard.widget.children[0].on_msg(lambda _, request, __: requests.append(request))")
    start, end = board.pixels(board.spot("[data-player=l7]"), (-30, 25))
    lab.page.mouse.move(*start)
    lab.page.mouse.down()
    board.pitch.evaluate(
        """(pitch, points) => points.forEach(([clientX, clientY]) =>
            pitch.dispatchEvent(new PointerEvent("pointermove", { clientX, clientY })))""",
        np.linspace(start, end, 100).tolist(),
    )
    board.settle()
    np.testing.assert_allclose(lab.ask("board.scene.players[6, :2].tolist()"), (-30, 25), atol=0.3)
    np.testing.assert_allclose(board.spot("[data-player=l7]"), (-30, 25), atol=0.3)
    # The cells come from the kernel alone.
    cells = board.pitch.locator(".sl-cell").evaluate_all("cells => cells.map(cell => cell.getAttribute('d'))")
    drawn = [float(number) for number in re.findall(r"-?[\d.]+", " ".join(cells))]
    assert drawn == lab.ask("[v for cell in board.picture()['cells'] for corner in cell['corners'] for v in corner]")
    assert 1 <= lab.ask("sum(name == 'move' for each in requests for name, _ in each.get('actions', []))") <= 2
    lab.page.mouse.up()


def test_the_knob_turns_a_body_and_a_double_click_chooses_the_kicker(lab, board):
    lab.page.mouse.dblclick(*board.pixels(board.spot("[data-player=l9]"))[0])
    board.settle()
    board.drag(".sl-knob", (24, 5))
    assert lab.ask("board.scene.kicker") == 8
    assert lab.ask("board.scene.players[8, 4]") == pytest.approx(90, abs=3)
    for key in ("ArrowLeft", "ArrowLeft", "]"):
        lab.page.keyboard.press(key)
    board.settle()
    assert lab.ask("board.scene.players[8, 4]") == pytest.approx(105, abs=3)
    assert lab.ask("board.scene.players[8, 0]") == 22


def test_a_loose_ball_is_explained_and_mended(lab, board):
    lab.page.keyboard.down("Shift")
    board.drag(".sl-ball", (-20, 25))
    lab.page.keyboard.up("Shift")
    expect(board.root.locator(".sl-message")).to_contain_text("l10 cannot kick")
    board.click("Bring l10 to it")
    expect(board.root.locator(".sl-plan")).to_have_count(2)


def test_the_sliders_and_play_it(lab, board):
    board.slide("Budget", 1)
    receivers = lab.ask("len(board.graph.receivers)")
    assert receivers > 1
    expect(board.root.locator(".sl-R")).to_have_count(receivers)
    expect(board.root.locator(".sl-T")).to_have_count(0)
    board.click("power")
    expect(board.root.locator(".sl-P")).to_have_count(receivers)
    board.slide("ambition", 0.2)
    assert lab.ask("board.planners['default'].ambition") == 0.2
    board.click("Play it")
    kept = lab.ask("board.tallies['default']['kept']")
    expect(board.root.locator(".sl-tally:visible")).to_contain_text(re.compile(f"100 played:.* {kept} kept"))


def test_the_viewer_plays_jumps_and_sends_its_frame_to_a_board(lab):
    viewer = lab.show("viewer = match_viewer(match, 100)\nviewer")
    assert viewer.root.locator(".sl-team").all_inner_texts() == list(TEAMS)
    viewer.root.get_by_role("button", name="Play").click()
    expect(viewer.root.locator(".sl-title")).not_to_contain_text("frame 100 ")
    viewer.click("Pause")
    assert lab.ask("viewer.frame") > 100
    viewer.slide("Frame", 2000)
    viewer.click("Next pass")
    viewer.slide("Horizon", 7)
    assert lab.ask("[viewer.frame, viewer.horizon]") == [
        lab.ask("int(match.passes.query('frame > 2000').frame.min())"),
        7,
    ]
    viewer.click("Send to pass board")
    expect(lab.page.locator(".jp-Cell", has=lab.page.locator(".sl-viewer")).locator(".sl-plan")).to_have_count(2)
    assert lab.ask("viewer.board.scene == match.scene(viewer.frame)")


def test_a_click_on_a_zone_lists_its_patterns(lab):
    browser = lab.show("browser = pattern_browser(match)\nbrowser")
    browser.root.locator("[data-zone='25']").click()
    browser.settle()
    shown = [float(text.split()[0]) for text in browser.root.locator(".sl-figure").all_inner_texts()]
    assert lab.ask("browser.zone") == 25 and shown
    assert shown == pytest.approx(lab.ask("browser.patterns.similarity.tolist()"), abs=0.06)


def test_a_reopened_notebook_shows_the_still_of_the_last_edit(lab, board):
    still = lab.page.locator(".jp-RenderedImage img").first
    board.drag("[data-player=l7]", (-30, 25))
    latest = lab.ask("__import__('base64').b64encode(board.still()).decode()")
    expect(still).to_have_attribute("src", f"data:image/png;base64,{latest}")
    lab.command("docmanager:save")
    notebook = nbformat.read(lab.folder / "first.ipynb", as_version=4)
    assert "widgets" not in notebook.metadata
    notebook.metadata["title"] = "as if somebody else had sent it: not trusted, and with a new kernel"
    nbformat.write(notebook, lab.folder / "sent.ipynb")
    lab.command("docmanager:open", path="sent.ipynb")
    reopened = lab.page.get_by_role("tabpanel", name="sent.ipynb").locator(".jp-RenderedImage img").first
    expect(reopened).to_be_visible()
    expect(reopened).to_have_attribute("src", f"data:image/png;base64,{latest}")
    lab.command("docmanager:open", path="first.ipynb")
