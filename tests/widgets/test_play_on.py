import numpy as np
import pytest
from actions import act
from builders import random_scene

import soccerlab as sl
from soccerlab.passing.paper import teaching_scene
from soccerlab.team import Orders, run_to
from soccerlab.widgets import pass_board
from soccerlab.widgets.board_attack import OFFERED
from soccerlab.world import modes


@pytest.fixture(scope="module")
def shared_board():
    """One for most tests, so that each policy is loaded once."""
    return pass_board()


@pytest.fixture
def board(shared_board, sample):
    shared_board.scene = sample.scene(cycle=2081)
    for role in OFFERED:
        act(shared_board, "policy", role=role, index=0)
    return shared_board


def attack_of(reply):
    assert "fault" not in reply and reply["picture"]["attack_fault"] is None
    return reply["picture"]["attack"]


def test_it_plays_the_edited_scene_and_gives_it_back(board):
    edited = act(board, "move", thing=16, x=5.0, y=5.0)["picture"]
    scene = board.scene
    assert attack_of(act(board, "play_on"))["players"][16][:2] == [5, 5]
    expected = sl.play_attack(scene, "pass-paper", "cover-sppm").match()
    last = attack_of(act(board, "frame", frame=999))
    np.testing.assert_allclose(last["path"], expected.ball[:, :2], atol=0.006)
    assert board.scene == scene and board.still().startswith(b"\x89PNG")
    assert act(board, "close_attack")["picture"] == edited
    assert board.attack is None and "fault" not in act(board, "frame", frame=3)


def test_a_board_that_is_saved_during_an_attack_holds_the_edited_scene(board, tmp_path):
    act(board, "move", thing=16, x=5.0, y=5.0)
    act(board, "play_on")
    act(board, "frame", frame=9)
    board.save(tmp_path / "board.json")
    assert pass_board(tmp_path / "board.json").scene == board.scene


def test_zones_and_orders_are_those_of_the_trace(board):
    act(board, "play_on")
    act(board, "horizon", horizon=5)
    trace = board.attack
    frame = int(trace.orders.frame[trace.orders.kind == "cover"].iloc[-1])
    shown, forecast = attack_of(act(board, "frame", frame=frame)), trace.forecast_at(frame)
    assert shown["cover"] == forecast.zones
    assert [order["player"] for order in shown["orders"]] == trace.orders_at(frame).player.tolist()
    named = {int(order["text"].split()[-1]) - 1 for order in shown["orders"] if order["text"].startswith("cover zone")}
    assert named and named <= set(forecast.zones)
    first = attack_of(act(board, "frame", frame=0))
    np.testing.assert_allclose(first["heat"], trace.forecast_at(0).maps[5].ravel(), atol=1e-6)


def test_another_try_takes_the_next_seed_and_another_choice_keeps_it(board):
    assert [attack_of(act(board, "play_on"))["seed"] for _ in range(2)] == [0, 1]
    assert not attack_of(act(board, "policy", role="defence", index=1))["covers"]
    expected = sl.play_attack(board.scene, "pass-paper", "host", seed=1).match()
    np.testing.assert_array_equal(board.attack.match.ball, expected.ball)
    assert board.attack.match.teams == ("The paper's planner", "No forecast")


@pytest.mark.parametrize("index", range(1, 5))
def test_every_policy_on_offer_plays_for_the_right_team(board, index):
    board.scene = board.scene.turned()
    for role in OFFERED:
        act(board, "policy", role=role, index=index)
    shown = attack_of(act(board, "play_on"))
    assert shown["side"] == 1 and shown["frames"] > 1
    np.testing.assert_allclose(shown["path"], [board.scene.ball[:2]], atol=0.006)


@pytest.mark.parametrize("mode", [mode for mode in modes.SET_PIECES if mode.endswith("_r")])
def test_a_restart_is_taken(board, mode):
    act(board, "mode", mode=mode)
    attack_of(act(board, "play_on"))
    assert board.attack.match.touches.player.iloc[0] == board.scene.kicker >= 11


@pytest.mark.parametrize("absent", ["some", "no opponents"])
def test_a_small_game_shows_only_its_players(board, absent):
    board.scene = random_scene(4, absent=absent)
    act(board, "play_on")
    shown = attack_of(act(board, "frame", frame=999))
    assert [mark is not None for mark in shown["players"]] == board.scene.active.tolist()


def test_a_stoppage_says_why_it_cannot_be_played(board):
    board.scene = board.scene.replace(mode="offside_l")
    picture = act(board, "play_on")["picture"]
    assert picture["attack"] is None and "offside" in picture["attack_fault"]
    assert act(board, "mode", mode="play_on")["picture"]["attack_fault"] is None


def test_your_own_policies_come_first_and_their_faults_are_told():
    def retreat(belief):
        return run_to(belief, (-40, 0), kind="retreat")

    def spin(belief):
        return Orders(({"turn": {"moment": 10}},), "spin")

    board = pass_board(teaching_scene(), attack=spin, defence={"mine": retreat, "broken": lambda belief: 1 / 0})
    assert act(board, "open")["setup"]["policies"]["defence"] == ["mine", "broken", *OFFERED["defence"]]
    assert {order["text"] for order in attack_of(act(board, "play_on"))["orders"]} == {"spin", "retreat at (40, 0)"}
    picture = act(board, "policy", role="defence", index=1)["picture"]
    assert picture["attack_fault"].startswith("ZeroDivisionError") and picture["attack"] is None
    assert board.scene == teaching_scene()
    for wrong in ("nobody", 3):
        with pytest.raises(ValueError, match="no policy"):
            pass_board(teaching_scene(), defence=wrong)
