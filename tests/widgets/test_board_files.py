import json
import lzma
from pathlib import Path

import pytest
from actions import act

import soccerlab as sl
from soccerlab.passing import DefaultPlanner
from soccerlab.passing.paper import PAPER_CRITERIA, Criterion, PaperPlanner, teaching_scene
from soccerlab.widgets import pass_board

TESTS = Path(__file__).parents[1]


def seen(board):
    return {name: part for name, part in act(board, "open")["picture"].items() if name != "can_undo"}


def gentle(scene, budget):
    return sl.Plan.for_kick(scene, (1.0, 0.0), "l9")


def test_a_board_opens_as_it_was_seen(sample, tmp_path):
    board = pass_board(sample, planner=["default", PaperPlanner(pruning=False, point_of_interest=(0, 30))])
    act(board, "move", thing=3, x=1, y=-30)
    act(board, "weight", group="default", name="ambition", value=0.93)
    act(board, "weight", group="trajectory", name="receiver_angle", value=0.07)
    act(board, "budget", progress=3.6)
    act(board, "layer", name="cells", shown=False)
    act(board, "focus", player=board.graph.receivers[2].player)
    act(board, "play", name="default")
    board.save(tmp_path / "board")
    again = pass_board(tmp_path / "board")
    assert seen(again) == seen(board) and seen(again)["teams"] == list(sample.teams)
    assert again.planners == board.planners and again.scene == board.scene
    assert act(again, "reset")["picture"]["moment"] == act(board, "reset")["picture"]["moment"]
    assert again.scene == board.scene


def test_reset_weights_on_a_saved_board_gives_the_shipped_weights_or_those_of_a_given_planner(tmp_path):
    board = pass_board(teaching_scene())
    shipped = board.planners
    act(board, "weight", group="default", name="ambition", value=0.93)
    act(board, "weight", group="receiver", name="speed", value=0.6)
    board.save(tmp_path / "board")
    for given in ({}, {"default": DefaultPlanner(0.5)}):
        again = pass_board(tmp_path / "board", planner=given)
        assert again.planners == board.planners != shipped
        act(again, "reset_weights")
        assert again.planners == shipped | given


def test_a_board_keeps_the_mode_and_the_ages(tmp_path):
    scene = teaching_scene().replace(mode="kick_in_l", ages=range(22))
    pass_board(scene).save(tmp_path / "board.json")
    assert pass_board(tmp_path / "board.json").scene == scene


def test_a_users_code_is_not_saved_and_comes_back_by_name(tmp_path):
    lucky = PaperPlanner(PAPER_CRITERIA.with_criteria("receiver", Criterion("luck", lambda *_: 1, 0.5)))
    own = {"gentle": gentle, "lucky": lucky}
    board = pass_board(teaching_scene(), planner=own | {"bold": DefaultPlanner(0.9, shots=False)})
    act(board, "weight", group="receiver", name="luck", value=0.2)
    board.save(tmp_path / "board")
    without = pass_board(tmp_path / "board")
    assert "planner={'gentle': ...}" in without.problem and without.plans["lucky"] is None and without.plans["bold"]
    without.save(tmp_path / "board")
    again = pass_board(tmp_path / "board", planner=own)
    assert again.problem is None and all(again.planners[name] == board.planners[name] for name in board.plans)


@pytest.mark.parametrize(
    ("place", "value", "cause"),
    [
        (["version"], 2, "upgrade soccerlab"),
        (["teams"], ["one"], "two names"),
        (["layers"], [["cells"]], "layers must be"),
        (["budget"], float("nan"), "budget must be"),
        (["focus"], "l12", "l12"),
        (["colour"], 1, "unknown entry 'colour'"),
        (["planners", "paper"], [], "planner 'paper' must be an object"),
        (["planners", "paper", "method"], "best", "no method 'best'"),
        (["planners", "paper", "weights", "receiver"], 3, "planner 'paper'"),
        (["planners", "paper", "weights", "receiver", "speed"], 0.9, "sum to 1"),
        (["planners", "default", "options", "ambition"], "high", "planner 'default'"),
        (["planners", "default", "options", "model"], "x", "planner 'default'"),
        (["planners", "default", "tally"], {"kept": "all"}, "must hold counts"),
        (["scene", "kicker"], 3, "kicker must be"),
    ],
)
def test_a_damaged_board_is_named_with_its_cause(tmp_path, place, value, cause):
    path = tmp_path / "mine.json"
    pass_board(teaching_scene()).save(path)
    section = content = json.loads(path.read_text())
    for name in place[:-1]:
        section = section[name]
    section[place[-1]] = value
    path.write_text(json.dumps(content))
    with pytest.raises(ValueError, match=f"mine.json: .*{cause}"):
        pass_board(path)


def test_a_path_opens_by_what_it_holds_and_a_log_is_never_saved_over(tmp_path):
    log = lzma.decompress((TESTS / "logs/clips/clip.json.rcg.xz").read_bytes())
    (tmp_path / "game.json").write_bytes(log)
    board = pass_board(tmp_path / "game.json", 5)
    assert board.scene.ball.tolist() == sl.read_match(tmp_path / "game.json").ball[5].tolist()
    with pytest.raises(ValueError, match=r"game\.json"):
        board.save(tmp_path / "game.json")
    assert (tmp_path / "game.json").read_bytes() == log
    for name in ("myscene", "scene.rcg"):
        teaching_scene().save(tmp_path / name)
        assert pass_board(tmp_path / name).scene == teaching_scene()


def test_a_scene_of_the_first_release_opens():
    path = TESTS / "released/scene.json"
    assert pass_board(path).scene == sl.load_scene(path)
