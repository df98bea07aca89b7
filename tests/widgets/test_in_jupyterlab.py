"""The views in real JupyterLab in Chromium. All tests share one server and one notebook."""

import os
import re
from itertools import combinations

import nbformat
import numpy as np
import pytest
from lab import find_chromium, open_lab
from playwright.sync_api import expect

from soccerlab.passing.paper import PAPER_CRITERIA
from soccerlab.widgets.browser import MOST_SHOWN, ROUTES_DRAWN

TEAMS = ("<img src=x onerror=alert(1)>", "a&amp;b $x$")
START = f"""
from dataclasses import replace
import soccerlab as sl
from soccerlab.passing.paper import teaching_scene
from soccerlab.widgets import match_viewer, pass_board, pattern_browser
from soccerlab.world import player_name
match = replace(sl.sample_match(), teams={TEAMS!r})
board = pass_board(match)
board
"""
L7, R6 = 6, 16
CELL_KEYS = [*"mxbadd1r00", "Shift+M", "Shift+J", "ArrowDown", "Control+Backspace", "Control+Shift+ArrowDown"]
CELL_KEYS += ["z", "Meta+z", *(f"Control+{key}" for key in ("z", "Shift+Z", "y", "x", "v", "Shift+Minus"))]


@pytest.fixture(scope="module")
def lab():
    if find_chromium() is None:
        (pytest.fail if os.environ.get("CI") == "true" else pytest.skip)("needs Chromium on PATH")
    with open_lab(width=1280, height=800) as lab:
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


@pytest.fixture(scope="module")
def browser(lab):
    return lab.show("sppm = sl.load_forecaster(method='sppm')\nbrowser = pattern_browser(match)\nbrowser")


@pytest.fixture(scope="module")
def viewer(lab):
    return lab.show("viewer = match_viewer(match, 100)\nviewer")


def pressed(rows):
    return [at for at, row in enumerate(rows.all()) if row.get_attribute("aria-pressed") == "true"]


def test_a_new_notebook_on_a_new_server_shows_a_picture_the_first_time(lab, first_view):
    expect(first_view.root.locator(".sl-player:visible")).to_have_count(22)
    expect(first_view.root.locator(".sl-plan")).to_have_count(3)
    assert first_view.root.locator(".sl-team").all_inner_texts() == list(TEAMS)
    assert first_view.root.locator("img").count() == 0
    expect(lab.page.locator(".jp-RenderedImage img")).to_be_hidden()
    expect(lab.page.locator(".soccerlab-still-note")).to_be_hidden()


def test_play_on_shows_the_attack_and_gives_the_edited_scene_back(lab, board):
    lab.run_cell("board.show_frame(match, match.frame_at(2081))")
    expect(board.root.locator(".sl-title")).to_contain_text("cycle 2081")
    board.drag("[data-player=r6]", (25, 20))
    lab.run_cell("edited = board.scene")
    board.root.get_by_role("button", name="Play on").click()
    expect(board.root.locator(".sl-stage .sl-panel")).to_contain_text(re.compile(r"cycle [1-9]"))  # It runs by itself.
    board.root.get_by_role("button", name="One frame back").click()
    board.slide("Frame", 0)
    zones = lab.ask("board.attack.forecast_at(0).zones")
    expect(board.pitch.locator(".sl-cover")).to_have_count(len(zones))
    assert zones and board.pitch.locator(".sl-order.sl-defence").count()
    board.click("One frame on")
    expected = lab.ask(f"board.attack.match.players[1, {R6}, :2].tolist()")
    np.testing.assert_allclose(board.spot("[data-player=r6]"), expected, atol=0.01)
    board.slide("Frame", lab.ask("len(board.attack.match) - 1"))
    expect(board.root.locator(".sl-message")).to_have_text(lab.ask("board.attack.ending"))

    board.root.get_by_role("button", name="Another try").click()
    expect(board.root.locator(".sl-stage .sl-panel")).to_contain_text("Try 2")
    expect(board.root.get_by_role("button", name="Undo")).to_be_disabled()
    lab.page.keyboard.press("Control+z")
    expect(board.root.locator(".sl-stage")).to_have_count(0)
    board.settle()
    np.testing.assert_allclose(board.spot("[data-player=r6]"), (25, 20), atol=0.3)
    assert lab.ask("board.scene == edited and board.attack is None")
    expect(board.root.get_by_role("button", name="Undo")).to_be_enabled()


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


def test_ctrl_z_undoes_a_drag_and_leaves_what_was_typed(lab, board):
    lab.run_cell("").locator(".cm-content").click()
    lab.page.keyboard.type("1 + 2")
    cells = lab.cells()
    for chord in ("Control+z", "Meta+z"):
        board.drag("[data-player=r6]", (20, 20))
        assert not lab.ask("board.scene == teaching_scene()")
        lab.page.keyboard.press(chord)
        board.settle()
        assert lab.ask("board.scene == teaching_scene()") and lab.cells() == cells and cells[-1][1] == "1 + 2"


def test_a_player_in_front_of_the_kicker_is_not_hidden_by_the_knob_and_moves_from_any_side(lab, board):
    lab.run_cell("board.show_frame(match, 5536)")  # r3 stands 7 m in front of l11.
    expect(board.root.locator(".sl-title")).to_contain_text("cycle 4720")
    for offset in ((-1.3, 1.3), (-1.3, 0), (1.3, -1.3)):
        lab.page.mouse.click(*board.pixels(np.subtract(board.spot("[data-player=l11]"), (0.5, 0)))[0])
        board.settle()
        assert np.hypot(*np.subtract(board.spot(".sl-knob"), board.spot("[data-player=r3]"))) >= 3
        board.drag(np.add(board.spot("[data-player=r3]"), offset), np.add((20, 20), offset))
        np.testing.assert_allclose(lab.ask("board.scene.players[13, :2].tolist()"), (20, 20), atol=0.3)
        board.click("Undo")


def test_a_loose_ball_is_explained_and_mended(lab, board):
    lab.page.keyboard.down("Shift")
    board.drag(".sl-ball", (-20, 25))
    lab.page.keyboard.up("Shift")
    expect(board.root.locator(".sl-message")).to_contain_text("l10 cannot kick")
    board.click("Bring l10 to it")
    expect(board.root.locator(".sl-plan")).to_have_count(3)
    assert board.has_focus()  # though the button has gone
    lab.page.keyboard.press("Escape")
    assert lab.page.evaluate("document.activeElement.matches('.jp-Cell')")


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
    expect(board.root.locator(".sl-tally:visible")).to_contain_text(re.compile(f"simulator, 100 played:.* {kept} kept"))
    expect(board.root.locator(".sl-chance").first).to_contain_text("by the pass model")


def test_the_viewer_plays_jumps_and_sends_its_frame_to_a_board(lab, viewer):
    assert viewer.root.locator(".sl-title .sl-team").all_inner_texts() == list(TEAMS)
    viewer.root.get_by_role("button", name="Play").click()
    expect(viewer.root.locator(".sl-title")).not_to_contain_text("frame 100 ")
    viewer.click("Pause")
    assert lab.ask("viewer.frame") > 100
    viewer.slide("Frame", 2000)
    viewer.click("Next pass")
    viewer.slide("Horizon", 7)
    assert lab.ask("[viewer.frame, viewer.horizon]") == [
        lab.ask("int(match.actions.query('frame > 2000 and type == \"pass\"').frame.min())"),
        7,
    ]
    viewer.click("Send to pass board")
    sent = lab.page.locator(".jp-Cell", has=lab.page.locator(".sl-viewer")).locator(".soccerlab").last
    expect(sent.locator(".sl-plan")).to_have_count(3)
    expect(sent.locator(".sl-pitch")).to_be_in_viewport(ratio=0.95)
    viewer.root.evaluate("root => root.scrollIntoView()")
    viewer.click("Send to pass board")
    expect(sent.locator(".sl-pitch")).to_be_in_viewport(ratio=0.95)
    assert lab.ask("viewer.board.scene == match.scene(viewer.frame)")


def test_the_viewer_jumps_by_type_and_team_and_tells_a_goals_story(lab, viewer):
    viewer.slide("Frame", 0)
    viewer.root.get_by_label("Team", exact=True).select_option(index=2)
    viewer.root.get_by_label("Type of action").select_option("interception")
    viewer.click("Next interception")
    assert lab.ask("viewer.frame == int(match.actions.query('side == 1 and type == \"interception\"').frame.min())")
    viewer.slide("Frame", 0)
    viewer.click("Next turnover")
    assert lab.ask("viewer.frame == int(match.losses.query('side == 1').frame.min())")
    viewer.root.locator(".sl-chart").click()
    viewer.settle()
    assert lab.ask("viewer.frame / len(match)") == pytest.approx(0.5, abs=0.01)
    viewer.click("Story of the goal")
    expect(viewer.root.locator(".sl-story p")).to_have_text(lab.ask("viewer.story.sentence"))
    viewer.root.locator(".sl-leap").click()
    viewer.settle()
    assert lab.ask("bool(viewer.frame == viewer.story.jump_frame)")


def test_a_frame_that_is_sent_to_a_board_whose_output_was_cleared_shows_under_the_viewer(lab):
    cleared = lab.show("cleared = pass_board(match)\ncleared")
    lab.command("notebook:clear-cell-output")
    expect(cleared.root).to_have_count(0)
    cell = lab.run_cell("match_viewer(match, board=cleared, layers=[])")
    cell.get_by_role("button", name="Send to pass board").click()
    expect(cell.locator(".sl-plan")).to_have_count(3)


def test_in_a_narrow_window_the_viewer_shows_both_names_and_the_carriers_number(lab, viewer):
    lab.run_cell("viewer.frame = int(match.passes.frame[5])")
    expect(viewer.root.locator(".sl-title")).to_contain_text(f"frame {lab.ask('viewer.frame')} ")
    carrier = viewer.spot(f"[data-player={lab.ask('player_name(viewer.scene.kicker)')}]")
    assert 1.9 < np.hypot(*np.subtract(viewer.spot(".sl-ball"), carrier)) < 2
    lab.page.set_viewport_size({"width": 700, "height": 800})
    parts = viewer.root.locator(".sl-title").locator("bdi, .sl-score").all()
    expect(viewer.root.locator(".sl-clock")).to_have_css("flex-basis", "100%")
    left, score, right = (part.bounding_box() for part in parts)
    lab.page.set_viewport_size({"width": 1280, "height": 800})
    assert min(left["width"], right["width"]) > 50
    assert left["x"] + left["width"] <= score["x"] < score["x"] + score["width"] <= right["x"]


def test_a_sent_kick_in_offers_the_team_that_has_it(lab, board):
    lab.run_cell("board.show_frame(match, int(match.in_mode(['kick_in_r']).argmax()))")
    expect(board.root.get_by_label("Play mode")).to_have_value("kick_in_r")
    offered = board.root.get_by_label("Kicker").locator("option:enabled").all_text_contents()
    assert offered == [f"r{shirt}" for shirt in range(1, 12)]
    board.click("Bring r")
    expect(board.root.locator(".sl-plan")).to_have_count(3)


def test_a_weight_dragged_to_1_and_back_leaves_the_others_as_they_were(lab, board):
    board.click("Reset weights")
    slider = board.root.get_by_role("slider", name="goal distance")
    box = slider.bounding_box()
    x, y = box["x"] + 0.3 * box["width"], box["y"] + box["height"] / 2
    lab.page.mouse.move(x, y)
    lab.page.mouse.down()
    lab.page.mouse.move(x + box["width"], y)
    board.settle()
    assert lab.ask("board.picture()['weights']['receiver']['goal_distance']") == 1
    lab.page.mouse.move(x, y)
    lab.page.mouse.up()
    board.settle()
    weights = lab.ask("board.picture()['weights']['receiver']")
    shipped = {criterion.name: criterion.weight for criterion in PAPER_CRITERIA.receiver}
    assert weights["ball_distance"] / weights["speed"] == pytest.approx(shipped["ball_distance"] / shipped["speed"])


def test_a_saved_board_shows_the_same_words_and_undo_brings_back_a_title(lab, board):
    lab.run_cell("board.show_frame(match, int(match.passes.frame[5]))")
    expect(board.root.locator(".sl-title")).to_contain_text("cycle")
    board.drag("[data-player=r1]", (45, 20))
    title = board.root.locator(".sl-title").inner_text()
    lab.run_cell("board.show_frame(match, int(match.passes.frame[9]))")
    expect(board.root.locator(".sl-title")).not_to_contain_text("edited")
    board.click("Undo")
    board.slide("ambition", 0.93)
    assert board.root.locator(".sl-title").inner_text() == title
    parts = ".sl-title, .sl-cards, .sl-panel, .sl-sliders"
    words = board.root.locator(parts).all_text_contents()
    assert lab.show("board.save('mine')\npass_board('mine')").root.locator(parts).all_text_contents() == words


def test_a_view_opens_although_its_first_request_is_lost(lab):
    deaf = "b = pass_board(teaching_scene())\nb._receive = lambda request: request and vars(b).pop('_receive')\nb"
    expect(lab.show(deaf).root.locator(".sl-plan")).to_have_count(3)
    assert lab.ask("'_receive' not in vars(b)")


def test_a_click_on_a_zone_lists_its_patterns(lab, browser):
    browser.root.locator("[data-zone='25']").click()
    browser.settle()
    shown = [float(text.split()[0]) for text in browser.root.locator(".sl-figure").all_inner_texts()]
    assert lab.ask("browser.zone") == 25 and shown
    assert shown == lab.ask("[round(each, 1) for each in browser.patterns.similarity]")


def test_ctrl_s_straight_after_a_click_stores_the_zone_that_is_shown(lab, browser):
    lab.run_cell(mark := "# before the click")
    browser.root.locator("[data-zone='37']").click()
    lab.page.keyboard.press("ControlOrMeta+s")
    cells = lab.saved("first.ipynb", lambda saved: saved.cells[-1].source == mark).cells
    (cell,) = [cell for cell in cells if "pattern_browser(" in cell.source]
    assert cell.outputs[-1].data["text/plain"].endswith("zone 37>")


def test_every_route_has_its_rank_in_every_zone(lab, browser):
    for zone in range(21, 41):
        browser.root.locator(f"[data-zone='{zone}']").dispatch_event("click")
        browser.settle()
        assert browser.root.locator(".sl-route-rank").count() == browser.root.locator(".sl-route").count()


def test_a_clicked_pattern_holds_while_the_pointer_crosses_the_others(lab, browser):
    rows = browser.root.locator(".sl-pattern")
    rows.nth(1).hover()
    expect(rows.nth(1)).to_have_attribute("aria-pressed", "true")
    rows.nth(2).click()
    rows.nth(0).hover()
    lab.page.mouse.move(0, 0)
    assert pressed(rows) == [2]
    rows.nth(2).click()
    rows.nth(0).hover()
    assert pressed(rows) == [0]


def test_a_crowded_zone_has_few_routes_and_no_label_on_another(lab, browser):
    lab.run_cell("browser.frame = int(max(match.passes.frame, key=lambda at: len(sppm.search(match, at).patterns)))")
    found = lab.ask("len(browser.patterns)")
    assert found > 2 * ROUTES_DRAWN
    expect(browser.root.locator(".sl-pattern")).to_have_count(min(found, MOST_SHOWN))
    expect(browser.root.locator(".sl-route")).to_have_count(ROUTES_DRAWN)
    boxes = [label.bounding_box() for label in browser.root.locator(".sl-route-rank").all()]
    assert len(boxes) > 1
    for one, other in combinations(boxes, 2):
        assert abs(one["x"] - other["x"]) >= one["width"] or abs(one["y"] - other["y"]) >= 0.8 * one["height"]
    route = browser.root.locator(".sl-route").first
    width = route.evaluate("route => route.getScreenCTM().a")
    browser.root.get_by_label("Closer look").check()
    assert route.evaluate("route => route.getScreenCTM().a") > 2 * width


@pytest.mark.parametrize("target", [".sl-pitch", ".sl-graph", ".sl-hint", "[type=checkbox]", ".sl-stages button"])
def test_keys_pressed_in_a_view_leave_the_cells_alone(lab, board, target):
    before = lab.cells()
    for _ in range(2):  # The second click sets a checkbox back.
        board.root.locator(target).last.click(position={"x": 5, "y": 5})
    for key in CELL_KEYS:
        lab.page.keyboard.press(key)
    board.settle()
    assert lab.cells() == before and board.has_focus()


def test_arrows_step_a_slider_and_the_kicker_list(lab, board):
    ambition = board.root.get_by_role("slider", name="ambition")
    ambition.click()
    board.settle()
    before = lab.ask("board.planners['default'].ambition")
    for key in ("ArrowRight", "ArrowUp", "ArrowRight", "ArrowLeft"):
        lab.page.keyboard.press(key)
    board.settle()
    assert lab.ask("board.planners['default'].ambition") == pytest.approx(before + 0.02)
    board.root.get_by_label("Kicker").focus()
    for _ in range(2):
        lab.page.keyboard.press("ArrowUp")
    board.settle()
    assert lab.ask("board.scene.kicker") == L7 and board.has_focus()  # from l10 past l9; l8 is not in this scene


@pytest.mark.parametrize("target", [".sl-pitch", ".sl-hint", "[type=range]"])
def test_ctrl_s_in_a_view_saves_the_notebook(lab, board, target):
    lab.run_cell(mark := f"# {target}")
    board.root.locator(target).last.click()
    for key in ("x", "ControlOrMeta+s"):
        lab.page.keyboard.press(key)
    assert len(lab.saved("first.ipynb", lambda saved: saved.cells[-1].source == mark).cells) == len(lab.cells())


# The last test, because it ends the kernel.
def test_after_a_restart_a_view_says_to_run_its_cell_and_a_reopened_notebook_shows_the_last_still(lab, board):
    still = lab.page.locator(".jp-RenderedImage img").first
    board.drag("[data-player=l7]", (-30, 25))
    latest = "data:image/png;base64," + lab.ask("__import__('base64').b64encode(board.still()).decode()")
    expect(still).to_have_attribute("src", latest)
    lab.session("restartKernel()")
    expect(board.root.locator(".sl-waiting")).to_contain_text("Run the cell again")
    expect(board.root.locator(".sl-waiting")).to_be_visible()

    lab.command("docmanager:save")
    notebook = nbformat.read(lab.folder / "first.ipynb", as_version=4)
    assert "widgets" not in notebook.metadata
    lab.command("application:close")
    lab.command("docmanager:open", path="first.ipynb")
    own = lab.page.get_by_role("tabpanel", name="first.ipynb")
    # The widget's renderer has given up by the time that it has written this.
    expect(own.get_by_text("model not found").first).to_be_attached()
    notebook.metadata["title"] = "as if somebody else had sent it: not trusted"
    nbformat.write(notebook, lab.folder / "sent.ipynb")
    for name in ("first.ipynb", "sent.ipynb"):
        lab.command("docmanager:open", path=name)
        panel = lab.page.get_by_role("tabpanel", name=name)
        expect(panel.locator(".jp-RenderedImage img").first).to_be_visible()
        expect(panel.locator(".jp-RenderedImage img").first).to_have_attribute("src", latest)
        expect(panel.get_by_text("Run the cell in JupyterLab").first).to_be_visible()
        assert not re.search("model not found|Loading widget|display: none", panel.inner_text())
