from dataclasses import replace
from pathlib import Path

import nbformat
import numpy as np
import pytest
from actions import act
from builders import excerpt
from matplotlib.figure import Figure
from nbclient import NotebookClient

import soccerlab as sl
from soccerlab.analysis import goal_stories
from soccerlab.data import held_out_matches
from soccerlab.forecast.cover import cover_zones
from soccerlab.value import position_value
from soccerlab.widgets import match_viewer, pass_board, pattern_browser
from soccerlab.widgets.timeline import shipped
from soccerlab.world import ZONES


class AlwaysZone7:
    def predict(self, match, frames, horizons):
        maps = np.zeros((len(frames), len(horizons), 6, 10))
        maps[..., 0, 6] = 1.0
        return maps


class Broken:
    def __init__(self, answer):
        self.answer = answer

    def predict(self, match, frames, horizons):
        return self.answer()


def test_the_viewer_shows_the_forecast_the_cover_and_the_true_path(sample):
    viewer = match_viewer(sample)
    frame = viewer.frame
    picture = act(viewer, "horizon", horizon=12)["picture"]
    maps = shipped("default").predict(sample, [frame], (12,))[0]
    np.testing.assert_allclose(picture["heat"], maps.ravel(), atol=1e-3)
    np.testing.assert_allclose(picture["path"], sample.ball[frame : frame + 13, :2], atol=0.01)
    cover = cover_zones(maps, sample.ball[frame], sample.attacking_side[frame], (12,))
    assert picture["cover"] == cover.zone.tolist() == viewer.cover.zone.tolist() != []
    act(viewer, "forecaster", index=1)
    np.testing.assert_array_equal(viewer.forecast, shipped("sppm").predict(sample, [frame], (12,))[0, 0])


def test_a_jump_to_a_goal_shows_the_shot_and_its_path_ends_at_the_line(sample):
    viewer = match_viewer(sample, horizon=50)
    events = act(viewer, "open")["setup"]["events"]
    assert np.bincount(events["goal"]["sides"], minlength=2).tolist() == list(sample.score)
    for frame in events["goal"]["frames"]:
        viewer.frame = frame
        assert frame in sample.touches.frame.to_numpy() and 49 < abs(viewer.true_path[-1, 0]) < 53


def test_the_jumps_reach_every_action_and_only_true_losses(sample):
    viewer = match_viewer(sample, layers=[])
    events = act(viewer, "open")["setup"]["events"]
    assert events.pop("turnover")["frames"] == sample.losses.frame.tolist() != []
    del events["goal"]
    reached = [(*row, kind) for kind, each in events.items() for row in zip(each["frames"], each["sides"], strict=True)]
    assert sorted(reached) == sorted(sample.actions[["frame", "side", "type"]].itertuples(index=False, name=None))
    shot = events["shot"]["frames"][0]
    assert " shot" in act(viewer, "frame", frame=shot)["picture"]["action"]["text"] and viewer.action.type == "shot"


def test_no_turnover_where_the_ball_does_not_change_sides(shared):
    match = sl.read_match(next((shared / "logs/seen").glob("02*")))
    frames = act(match_viewer(match, layers=[]), "open")["setup"]["events"]["turnover"]["frames"]
    assert 939 not in match.cycle[frames]


def test_the_chart_and_the_figures_are_the_position_value(sample):
    viewer = match_viewer(sample, layers=[])
    reply, values = act(viewer, "open"), position_value(sample)
    np.testing.assert_allclose(reply["picture"]["value"], values[viewer.frame], atol=0.006)
    chart = np.array(reply["setup"]["value_chart"]).T
    assert (chart[np.arange(len(sample)) * len(chart) // len(sample)].max(axis=0) >= values.max(axis=0) - 0.01).all()
    assert abs(chart.mean() - values.mean()) < 0.1


def test_each_goal_has_its_story():
    match = held_out_matches("seen")[3]
    viewer, stories = match_viewer(match, layers=[]), goal_stories(match)
    assert any(story.better for story in stories)
    assert len(act(viewer, "open")["setup"]["goals"]) == len(stories) == sum(match.score)
    for number, story in enumerate(stories, start=1):
        viewer.show_goal(number)
        panel = act(viewer, "open")["picture"]["story"]
        assert viewer.frame == story.frame and panel["sentence"] == viewer.story.sentence == story.sentence
        assert [row["frame"] for row in panel["actions"]] == story.actions.frame.tolist()
        assert [row["frame"] for row in panel["actions"] if row["jump"]] == [story.jump_frame]
        assert all(row["rise"] > 0 for row in panel["actions"] if row["jump"])
        assert (panel["better"] and panel["better"]["frame"]) == (story.better and story.better.frame)
    with pytest.raises(ValueError, match="no goal 0"):
        viewer.show_goal(0)


@pytest.mark.filterwarnings("ignore::soccerlab.LogWarning")
def test_a_shoot_out_shows_its_own_score_as_it_grows():
    match = sl.read_match(Path(__file__).parents[1] / "logs/clips/shoot-out.rcg.xz")
    viewer = match_viewer(match)
    shown = [act(viewer, "frame", frame=frame)["picture"]["penalties"] for frame in range(0, len(match), 25)]
    viewer.frame = len(match) - 1
    assert [0, 0] in shown and viewer.picture()["penalties"] == list(match.shoot_out_score) != [0, 0]
    assert "{}-{} on penalties".format(*match.shoot_out_score) in viewer.draw(Figure().subplots()).get_title("left")


def test_there_is_no_forecast_while_play_is_stopped(sample):
    picture = act(match_viewer(sample), "frame", frame=int(np.flatnonzero(~sample.play_on)[-1]))["picture"]
    assert "heat" not in picture and "stopped" in picture["note"]
    assert act(match_viewer(sample, layers=[]), "frame", frame=40)["picture"]["stoppage"] == "foul by the right team"


def test_one_click_opens_the_board_and_later_ones_use_it_again(sample):
    viewer = match_viewer(sample, planner="paper")
    act(viewer, "send")
    board = viewer.board
    assert board.scene == sample.scene(viewer.frame) and list(board.plans) == ["paper"]
    viewer.frame += 2
    act(viewer, "send")
    assert viewer.board is board and viewer.widget.children[1:] == (board.widget,)
    np.testing.assert_array_equal(board.scene.players, sample.players[viewer.frame])


def test_frames_go_to_a_board_that_is_open_already(sample):
    board, frame = pass_board(sample), int(sample.passes.frame[0])
    viewer, _ = match_viewer(sample, frame, board=board), board.widget
    act(viewer, "send", on_page=[act(board, "open")["setup"]["id"]])
    assert board.scene == sample.scene(frame) and len(viewer.widget.children) == 1
    act(viewer, "send", on_page=[])  # Its output was cleared.
    assert viewer.widget.children[1:] == (board.widget,)


def test_the_player_of_a_shot_or_a_pass_is_named_and_sent_as_the_kicker(sample):
    viewer = match_viewer(sample, 6448, layers=[])  # r10 shoots with a tackle, while l3 kicks.
    assert viewer.action.player == viewer.send_to_board().scene.kicker == 20
    assert viewer.board.problem.endswith("he can only tackle.")
    plays = sample.actions[sample.actions.type.isin(["pass", "shot", "dribble"])].drop_duplicates("frame", keep=False)
    for play in plays.itertuples():
        viewer.frame = play.frame
        assert viewer.action.player == viewer.scene.kicker == play.player


def test_a_jump_to_a_goal_that_the_goalkeeper_touched_lands_where_its_button_does(final_2012):
    setup = act(match_viewer(final_2012, layers=[]), "open")["setup"]
    assert setup["events"]["goal"]["frames"] == [goal["frame"] for goal in setup["goals"]]
    assert setup["goals"][1]["frame"] == 1991


@pytest.mark.parametrize("view", [match_viewer, pattern_browser])
def test_a_users_forecaster_needs_only_predict(sample, view):
    picture = act(view(sample, forecaster=AlwaysZone7(), layers="heat"), "open")["picture"]
    assert np.argmax(picture["heat"]) == 6 and "problem" not in picture


@pytest.mark.parametrize("view", [match_viewer, pattern_browser])
@pytest.mark.parametrize(
    ("answer", "message"),
    [
        (lambda: {}["x"], "Broken: KeyError"),
        (lambda: np.ones((6, 10)), "gave shape (6, 10)"),
        (lambda: np.full((1, 1, 6, 10), np.nan), "does not sum to 1"),
    ],
)
def test_a_forecaster_that_fails_is_a_message(sample, view, answer, message):
    picture = act(view(sample, forecaster=Broken(answer), layers="heat"), "open")["picture"]
    assert message in picture["problem"] and len(picture["players"]) == 22


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ({"forecaster": len}, "len is no forecaster"),
        ({"forecaster": "best"}, "no forecasting method"),
        ({"forecaster": []}, "at least one"),
        ({"horizon": 51}, "from 1 to 50"),
        ({"cycle": 9999}, "not in the log"),
        ({"planner": 3}, "no planner"),
    ],
)
def test_the_viewers_wrong_arguments_are_named(sample, arguments, cause):
    with pytest.raises(ValueError, match=cause):
        match_viewer(sample, **arguments)


def test_the_browser_lists_what_sppm_retrieves(sample):
    browser, model = pattern_browser(sample), shipped("sppm")
    # Where both sides can kick, the search must still be for the attacking one.
    contested = np.flatnonzero(sample.can_kick[:, :11].any(axis=1) & sample.can_kick[:, 11:].any(axis=1))
    for frame in [browser.frame, *contested[::10].tolist(), *range(0, len(sample), 500)]:
        picture, found = act(browser, "frame", frame=frame)["picture"], model.search(sample, frame)
        assert browser.patterns.pattern.tolist() == list(found.patterns)
        assert [row["similarity"] for row in picture["patterns"]] == found.similarity.round(6).tolist()
        for row, route in zip(picture["patterns"], found.routes, strict=True):
            np.testing.assert_allclose(row["route"], route, atol=0.051)
    assert sum(picture["counts"]) == len(model.patterns)


def test_the_default_forecaster_shows_its_own_similar_plays(sample):
    browser = pattern_browser(sample, forecaster="default")
    rows = act(browser, "open")["picture"]["patterns"]
    plays = shipped("default").similar_plays(sample, browser.frame, len(rows))
    assert [row["similarity"] for row in rows] == plays.distance.round(6).tolist() != []


def test_every_zone_can_be_picked_and_keeps_the_attacking_side(sample):
    browser = pattern_browser(excerpt(sample, 0, 1500))
    side, staged = browser.scene.side, 0
    for zone in range(1, ZONES.size + 1):
        picture = act(browser, "zone", zone=zone)["picture"]
        assert ZONES.zone_of(browser.scene.ball) == picture["zone"] == zone - 1
        assert browser.scene.side == side and "problem" not in picture
        staged += "note" in picture
    assert 0 < staged < ZONES.size
    with pytest.raises(ValueError, match="no zone 0"):
        browser.zone = 0


def test_picking_a_zone_again_goes_to_its_next_moment(sample):
    browser = pattern_browser(sample, zone=25)
    first = browser.frame
    browser.zone = 25
    assert browser.frame != first and browser.zone == 25


@pytest.mark.parametrize("view", [match_viewer, pattern_browser])
def test_a_still_takes_any_team_name(sample, view):
    assert view(replace(sample, teams=(r"$\oops$", "<b>"))).still().startswith(b"\x89PNG")


def test_a_notebook_run_without_a_browser_stores_the_picture_and_no_widget():
    code = "from soccerlab.widgets import match_viewer\nmatch_viewer(forecaster='sppm')"
    notebook = NotebookClient(nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(code)]), timeout=300).execute()
    assert [sorted(output.data) for output in notebook.cells[0].outputs] == [["image/png", "text/plain"]]
    assert "widgets" not in notebook.metadata
