import math
import re
from collections import Counter
from dataclasses import replace

import numpy as np
import pytest
from actions import act
from builders import any_scene, excerpt, random_scene
from hypothesis import given, settings
from hypothesis import strategies as st
from matplotlib.figure import Figure
from scipy.spatial.distance import pdist

import soccerlab as sl
from soccerlab.logs.moments import scene_at
from soccerlab.passing import PLANNERS, ActionPlanner, Budget, DefaultPlanner
from soccerlab.passing.paper import PAPER_CRITERIA, STAGES, Criterion, PaperPlanner, teaching_scene
from soccerlab.passing.paper.criteria import GROUPS
from soccerlab.trials import play_out
from soccerlab.widgets import board_edits, pass_board
from soccerlab.widgets.board import PLAY_OUTS
from soccerlab.widgets.view import _STILL_INCHES
from soccerlab.world import edits, modes

L4, L7, L9, L10, R6 = 3, 6, 8, 9, 16


def at_l9(scene, budget):
    return sl.Plan.for_kick(scene, (scene.players[L9, :2] - scene.ball[:2]) / 15, L9)


@pytest.fixture
def board():
    return pass_board(teaching_scene())


def test_the_plans_are_those_that_plan_pass_gives(sample):
    board = pass_board(sample)
    for name, plan in board.plans.items():
        expected = (
            sl.plan_action(board.scene, called=False) if name == "action" else sl.plan_pass(board.scene, method=name)
        )
        np.testing.assert_array_equal(plan.velocity, expected.velocity)
        assert plan.probability == pytest.approx(expected.probability, abs=1e-3)
    assert board.plan is board.plans["default"]


def test_the_action_shows_its_sequel_and_its_alternatives_as_the_budget_grows(board):
    values = []
    for progress in (0, 2, 4):
        card = act(board, "budget", progress=progress)["picture"]["plans"][2]["plan"]
        plan = board.plans["action"]
        assert card["then"] == (plan.then and pytest.approx(plan.then.meeting_point, abs=0.1))
        assert len(card["others"]) == min(len(plan.alternatives), 3)
        values.append(plan.value)
    assert values == sorted(values) and values[0] < values[-1] and card["then"] and card["others"]


def test_the_opening_scene_hides_no_player_and_no_plan():
    picture = act(pass_board(), "open")["picture"]
    assert pdist(np.array(picture["players"])[:, :2]).min() > 3  # m, the width of a mark
    assert all(math.dist(card["plan"]["end"], picture["kick_spot"]) > 6 for card in picture["plans"][:2])


def test_an_opponent_dragged_into_the_way_changes_the_plan(board):
    before = board.plan
    x, y = 3 * before.velocity
    act(board, "move", thing=R6, x=x, y=y)
    assert board.scene.players[R6, :2].tolist() == [x, y]
    assert not np.allclose(board.plan.velocity, before.velocity, atol=0.05)


def test_a_draft_gives_way_to_the_full_search_when_the_pointer_lets_go(board):
    act(board, "hold", held=True)
    draft = act(board, "move", thing=R6, x=12, y=0)["picture"]
    full = act(board, "hold", held=False)["picture"]
    assert len("".join(full["kicks"])) > len("".join(draft["kicks"])) > 0
    np.testing.assert_array_equal(board.plan.velocity, sl.plan_pass(board.scene).velocity)


def test_the_kicker_and_the_ball_take_each_other_along(board):
    act(board, "move", thing=L10, x=-20, y=5)
    np.testing.assert_allclose(board.scene.ball[:2], (-20 + 0.735, 5))
    picture = act(board, "move", thing="ball", x=30, y=20)["picture"]
    assert picture["ball"] == [30, 20] and picture["kicker"] == L10 and board.plan is not None


def test_a_ball_dragged_to_another_player_leaves_the_old_kicker_where_he_stood(board):
    for x, y in [(5, -3), (15, -5), (25, -7)]:
        act(board, "move", thing="ball", x=x, y=y, gesture="one drag")
    assert board.scene.kicker == L9 and board.plan is not None
    np.testing.assert_array_equal(board.scene.players, teaching_scene().players)
    act(board, "undo")
    assert board.scene == teaching_scene()


def test_turning_away_from_the_ball_shrinks_the_reach(board):
    before = board.graph.reach.radius
    act(board, "turn", player=L10, body=180)
    assert board.graph.reach.radius < 0.8 * before


def test_a_kicker_of_the_other_team_passes_to_his_own(board):
    act(board, "kicker", player=R6)
    assert all(plan.receiver > 10 for plan in board.plans.values())
    act(board, "reset")
    assert board.scene == teaching_scene()


@pytest.mark.parametrize(
    ("move", "reason"),
    [({"x": -20, "y": 25, "alone": True}, "l10 cannot kick: the ball is"), ({"x": 0, "y": 99}, "out of play")],
)
def test_a_scene_that_cannot_be_planned_says_why_and_keeps_its_cells(board, move, reason):
    picture = act(board, "move", thing="ball", **move)["picture"]
    assert reason in picture["problem"] and board.problem == picture["problem"]
    assert (
        board.plan is None
        and len(picture["cells"]) == board.scene.active.sum()
        and board.still().startswith(b"\x89PNG")
    )


def test_a_frame_with_a_rolling_ball_opens_as_it_is_and_one_click_mends_it(sample):
    frame = int(sample.passes.frame[3]) + 2
    board = pass_board(sample, frame)
    assert "cannot kick" in board.problem
    act(board, "fetch")
    assert board.plan is not None
    np.testing.assert_array_equal(board.scene.ball, sample.ball[frame])


def test_the_budget_stops_at_the_end_of_each_stage(board):
    for done, stage in enumerate(STAGES, start=1):
        act(board, "budget", progress=done)
        assert board.graph.stages_done == done
        assert board.graph.steps == PaperPlanner().graph(board.scene, until=stage).steps
    act(board, "budget", progress=2.5)
    assert board.graph.stages_done == 2
    np.testing.assert_array_equal(board.plan.velocity, sl.plan_pass(board.scene, board.budget).velocity)
    assert act(board, "budget", progress=0)["picture"]["graph"]["receivers"] == []


def test_a_dragged_budget_slider_gives_the_steps_of_a_click(board):
    stops = [0.4, 1.7, 2, 3.2, 3.9, 2.5]
    clicked = [act(board, "budget", progress=progress)["picture"]["budget"] for progress in stops]
    act(board, "hold", held=True)
    assert [act(board, "budget", progress=progress)["picture"]["budget"] for progress in stops] == clicked
    assert len(set(clicked)) == len(stops)


def test_the_weights_reach_the_planners(board):
    first = [receiver.utility for receiver in board.graph.receivers]
    weights = act(board, "weight", group="receiver", name="goal_distance", value=0.9)["picture"]["weights"]
    assert sum(weights["receiver"].values()) == pytest.approx(1)
    assert [receiver.utility for receiver in board.graph.receivers] != first
    act(board, "weight", group="default", name="ambition", value=0.1)
    assert board.planners["default"] == DefaultPlanner(ambition=0.1)
    act(board, "reset_weights")
    assert board.planners == {name: kind() for name, kind in PLANNERS.items()} | {"action": ActionPlanner(called=False)}


def test_play_it_tallies_the_judges_outcomes_until_the_scene_changes(board):
    films = [act(board, "play", name="paper")["film"] for _ in range(2)]
    played = [play_out(board.scene, board.plans["paper"].velocity, repeats=PLAY_OUTS, seed=seed) for seed in (1, 2)]
    assert board.tallies == {"paper": Counter(np.concatenate([each.outcome for each in played]))}
    assert [film["outcome"] for film in films] == [each.outcome[0] for each in played]
    act(board, "move", thing=L7, x=0, y=20)
    assert board.tallies == {}


def test_a_users_planner_is_rated_and_can_be_shown_beside_ours():
    board = pass_board(teaching_scene(), planner=at_l9)
    assert list(board.plans) == ["at_l9"] and board.plan.receiver == L9
    assert board.plan.probability == pytest.approx(sl.pass_probability(board.scene, board.plan.velocity), abs=1e-3)
    act(board, "planner", name="paper", shown=True)
    assert list(board.plans) == ["at_l9", "paper"]


@pytest.mark.parametrize(
    ("planner", "message"),
    [
        (lambda scene, budget: 1 / 0, "ZeroDivisionError in <lambda>, line"),
        (lambda scene: None, "TypeError"),
        (lambda scene, budget: None, "found no kick"),
        (lambda scene, budget: (1.0, 0.0), "gave a tuple, not a Plan"),
        (lambda scene, budget: sl.Plan(L9, np.array([9.0, 0.0]), 100, 0), "cannot give the ball"),
        (lambda scene, budget: sl.Plan(L9, np.array([np.nan, 0.0]), 100, 0), "velocit"),
        (lambda scene, budget: sl.Plan.for_kick(scene, (1, 0), R6), "r6 is no team-mate"),
        (lambda scene, budget: scene.players.fill(0), "found no kick"),
    ],
)
def test_a_planner_that_fails_is_a_message_and_harms_nothing(planner, message):
    board = pass_board(teaching_scene(), planner={"mine": planner, "ours": "default"})
    mine, ours, *_ = act(board, "open")["picture"]["plans"]
    assert message in mine["fault"] and message in board.problem
    assert ours["plan"] and board.scene == teaching_scene()


def test_a_users_criterion_gets_a_slider_and_may_fail():
    criteria = PAPER_CRITERIA.with_criteria("receiver", Criterion("luck", lambda graph, receiver: -1, 0.5))
    picture = act(pass_board(teaching_scene(), planner=PaperPlanner(criteria)), "open")["picture"]
    assert picture["weights"]["receiver"]["luck"] == 0.5 and "criterion luck" in picture["plans"][0]["fault"]


def test_a_saved_scene_opens_and_an_assigned_one_can_be_undone(board, tmp_path):
    act(board, "move", thing=L4, x=1, y=-30)
    edited = board.scene
    edited.save(tmp_path / "mine.json")
    assert pass_board(tmp_path / "mine.json").scene == edited
    board.scene = random_scene(3)
    assert board.scene == random_scene(3)
    act(board, "undo")
    assert board.scene == edited


def test_undo_brings_a_scene_back_under_its_own_title(sample):
    first, second = sample.passes.frame[[3, 9]].tolist()
    board = pass_board(sample, first)
    edited = act(board, "move", thing=L4, x=1, y=-30)["picture"]
    board.show_frame(replace(sample, teams=("a", "b")), second)
    assert act(board, "undo")["picture"] == edited and edited["moment"] == f"cycle {sample.cycle[first]}, edited"
    act(board, "reset")
    assert board.scene == sample.scene(first)


@pytest.mark.parametrize("held", [True, False])
@pytest.mark.parametrize("group", GROUPS)
def test_a_weight_that_goes_to_1_and_back_leaves_the_others_as_they_were(board, group, held):
    before = act(board, "hold", held=held)["picture"]["weights"][group]
    name = list(before)[1]
    for value in (0.9, 1, 1, 0, 1):
        act(board, "weight", group=group, name=name, value=value)
    act(board, "weight", group="default", name="ambition", value=0.5)
    after = act(board, "weight", group=group, name=name, value=before[name])["picture"]["weights"][group]
    assert after == pytest.approx(before)


def test_a_chance_that_a_planner_states_is_shown_beside_the_models_with_both_names():
    def boastful(scene, budget):
        return sl.Plan.for_kick(scene, (1.2, 0.9), L9, probability=0.95)  # straight at r6

    board = pass_board(teaching_scene(), planner=[boastful, at_l9])
    rated = sl.pass_probability(board.scene, (1.2, 0.9))
    assert board.plan.probability == 0.95 and board.chances["boastful"] == pytest.approx(rated, abs=1e-3)
    both = f"{rated:.0%} to succeed by the pass model; 95% by its planner"
    cards = act(board, "open")["picture"]["plans"]
    assert cards[0]["plan"]["chance"] == both and cards[1]["plan"]["chance"].count("%") == 1
    labels = board.draw(Figure().subplots()).get_legend_handles_labels()[1]
    assert both in repr(board) and any(both in label for label in labels)


@pytest.mark.parametrize("layers", [["kicks", "cells", "reach", "cones"], []])
def test_the_key_of_three_plans_fits_into_the_still(sample, layers):
    board = pass_board(sample, layers=layers)
    figure = Figure(_STILL_INCHES)
    key = board.draw(figure.add_axes((0.01, 0.125, 0.98, 0.83))).get_legend()
    figure.draw_without_rendering()
    assert len(board.plans) == 3 and figure.bbox.count_contains(key.get_window_extent().corners()) == 4


def test_the_speed_on_the_papers_card_lies_in_the_range_of_its_graph(sample):
    picture = act(pass_board(sample, planner="paper"), "open")["picture"]
    (chosen,) = [row["best"] for row in picture["graph"]["receivers"] if row.get("best", {}).get("chosen")]
    speed = float(re.search(r"([\d.]+) m/cycle", picture["plans"][0]["plan"]["detail"])[1])
    assert chosen["power"][0] <= speed <= chosen["power"][1]


def test_every_built_in_planner_is_offered_and_the_graph_follows_the_one_switched_on(board):
    assert list(board.planners) == [*board.plans, "repaired"] == ["default", "paper", "action", "repaired"]
    assert act(board, "planner", name="repaired", shown=True)["picture"]["explained"] == "repaired"
    expected = sl.plan_pass(board.scene, method="repaired")
    np.testing.assert_array_equal(board.plans["repaired"].velocity, expected.velocity)
    np.testing.assert_array_equal(board.graph.plan.velocity, expected.velocity)
    assert act(board, "planner", name="repaired", shown=False)["picture"]["explained"] == "paper"


def test_at_every_restart_the_board_offers_the_team_that_has_it(sample):
    frames = np.flatnonzero(sample.in_mode(modes.SET_PIECES))
    assert all(scene_at(sample, frame).side == modes.side_of(sample.play_mode[frame]) for frame in frames.tolist())
    frame = int(np.flatnonzero(sample.in_mode(["kick_in_r"]))[0])
    board = pass_board(sample, frame)
    picture = act(board, "open")["picture"]
    assert picture["may_kick"] == [False] * 11 + [True] * 11 and picture["remedy"]["label"].startswith("Bring r")
    act(board, "fetch")
    assert board.plan.receiver > 10 and board.scene.mode == "kick_in_r"


def test_a_stoppage_says_why_there_is_no_plan_and_can_be_played_on():
    board = pass_board(teaching_scene().replace(mode="foul_charge_r"))
    remedy = act(board, "open")["picture"]["remedy"]
    assert board.plan is None and "stopped (foul by the right team)" in board.problem
    act(board, remedy["action"], **remedy["arguments"])
    assert board.plan is not None and board.scene == teaching_scene()


def test_edits_keep_the_mode_and_the_ages_and_give_no_ball_to_the_other_team():
    board = pass_board(teaching_scene().replace(mode="free_kick_l", ages=np.arange(22)))
    act(board, "move", thing="ball", x=8, y=6, alone=True)  # onto r6
    act(board, "move", thing=R6, x=8.2, y=6)
    assert board.scene.kicker == L10
    for action, arguments in [("fetch", {}), ("turn", {"player": L7, "body": 5}), ("kicker", {"player": L9})]:
        assert "fault" not in act(board, action, **arguments)
    assert board.scene.mode == "free_kick_l" and board.scene.ages.tolist() == list(range(22))
    assert act(board, "mode", mode="free_kick_r")["picture"]["kicker"] > 10


@pytest.mark.parametrize(
    ("restart", "spot"),
    [
        ("kick_off", (0, 0)),
        ("kick_in", (8, 34)),
        ("corner_kick", (51.5, 33)),
        ("goal_kick", (-47, 9.16)),
        ("penalty_kick", (41.5, 0)),
        ("free_kick", (8, 12.5)),
    ],
)
@pytest.mark.parametrize("side", "lr")
def test_a_chosen_restart_is_taken_from_its_spot_with_the_opponents_at_a_distance(restart, spot, side):
    board = pass_board()  # The ball is at (8, -12.5).
    picture = act(board, "mode", mode=f"{restart}_{side}")["picture"]
    scene, forward = board.scene, 1 if side == "l" else -1
    x = 8 if restart in ("kick_in", "free_kick") else forward * spot[0]
    np.testing.assert_allclose(scene.ball, (x, -spot[1], 0, 0), atol=0.05)
    assert scene.side == "lr".index(side) and board.plan is not None and "note" not in picture
    assert scene.ball_distances[scene.opponents].min() > 9.14
    if restart == "kick_off":
        assert (forward * scene.players[scene.teammates, 0] < 0).all()
        assert (forward * scene.players[scene.opponents, 0] > 0).all()
    if restart == "penalty_kick":
        assert board.plan.receiver is None and (forward * scene.players[:, 0] > 36).sum() == 2
    act(board, "mode", mode="play_on")
    assert board.plan is not None
    for _ in range(2):
        act(board, "undo")
    assert board.scene == pass_board().scene


def test_a_restart_from_the_wrong_place_says_so_and_one_click_mends_it():
    board = pass_board(teaching_scene().replace(mode="penalty_kick_l"))
    picture = act(board, "open")["picture"]
    assert picture["note"] == "The ball is not on the spot of a penalty kick for the left team."
    assert "note" not in act(board, picture["remedy"]["action"], **picture["remedy"]["arguments"])["picture"]
    assert board.scene.ball[:2].tolist() == [41.5, 0]


@pytest.mark.parametrize(
    ("action", "arguments"), [("fetch", {}), ("kicker", {"player": L9}), ("mode", {"mode": "corner_kick_r"})]
)
def test_a_player_who_is_given_the_ball_gets_up_from_the_ground(action, arguments):
    board = pass_board(teaching_scene().replace(grounded=np.full(22, 3)))
    assert "ground" in board.problem
    act(board, action, **arguments)
    assert board.plan is not None and (board.scene.grounded == 0).sum() == 1


def test_once_play_is_on_the_player_at_the_ball_kicks():
    board = pass_board(teaching_scene().replace(mode="kick_off_r", kicker=R6))
    act(board, "mode", mode="play_on")
    assert board.scene == teaching_scene()


@pytest.mark.parametrize("mode", sorted(modes.NAMES - {modes.UNKNOWN}))
def test_no_message_has_a_play_modes_own_name(mode):
    picture = act(pass_board(teaching_scene().replace(mode=mode), planner=[], layers=[]), "open")["picture"]
    assert "_" not in f"{picture['problem']} {picture.get('note')}"


@pytest.mark.parametrize(
    ("present", "mode", "why"),
    [
        ((L9, L10, R6), "play_on", "every team-mate of l10 is offside: l9"),
        ((L10, R6), "play_on", "l10 has no team-mate in the scene"),
        ((L9, L10, R6), "penalty_taken_l", "no team-mate of l10 may take part in a shoot-out"),
        ((L9, L10, R6), "kick_in_l", None),
    ],
)
def test_there_is_a_reason_for_each_missing_plan(present, mode, why):
    scene = teaching_scene().replace(active=np.isin(range(22), present), mode=mode)
    assert sl.why_no_pass(scene) == why and (sl.plan_pass(scene, method="paper") is None) == (why is not None)
    assert why is None or why[1:] in pass_board(scene, planner="paper").problem


def test_a_request_that_the_browser_repeats_is_answered_again_and_carried_out_once(board, monkeypatch):
    surface, replies = board.widget.children[0], []
    monkeypatch.setattr(surface, "send", replies.append)
    for x in (1, 2):
        act(board, "move", thing=L4, x=x, y=-30)
    for _ in range(2):
        surface._handle_custom_msg({"view": "one", "number": 1, "actions": [["undo", {}]]}, [])
    assert board.scene.players[L4, 0] == 1 and len(replies) == 2 and replies[0] == replies[1]


def test_a_match_without_a_pass_opens(sample):
    assert "fault" not in act(pass_board(excerpt(sample, 0, 2)), "open")


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ({"frame": 10**6}, "no frame 1000000"),
        ({"frame": 3, "cycle": 3}, "either a frame or a cycle"),
        ({"planner": "best"}, "best is no planner"),
        ({"planner": PaperPlanner}, "PaperPlanner is no planner"),
        ({"layers": ["cone"]}, "no layer 'cone'"),
        ({"source": 7}, "not on int"),
        ({"source": teaching_scene(), "frame": 1}, "scene has no frames"),
    ],
)
def test_wrong_arguments_are_named(sample, arguments, cause):
    with pytest.raises(ValueError, match=cause):
        pass_board(**({"source": sample} | arguments))


@settings(max_examples=20)
@given(any_scene, st.sampled_from([0, 0.5, 1.5, 2.5, 3.5, 4]))
def test_any_scene_has_a_picture_at_any_budget(scene, progress):
    reply = act(pass_board(scene), "budget", progress=progress)
    assert "fault" not in reply and not any(card["fault"] for card in reply["picture"]["plans"])


@given(any_scene, st.floats(-50, 50), st.floats(-31, 31))
def test_a_dragged_ball_is_drawn_under_the_pointer_and_stays_in_reach(scene, x, y):
    moved = board_edits.drag_ball(scene, (x, y))
    assert edits.has_ball(moved)
    np.testing.assert_allclose(board_edits.shown_ball(moved), (x, y), atol=1e-9)


def test_the_budget_can_be_set_to_any_number_of_steps():
    board = pass_board(teaching_scene(), planner="paper", layers=[])
    whole = board.graph.steps
    for steps in (0, 1, 18, 19, 100, 207, 208, whole - 1):
        board.budget = Budget(steps=steps)
        assert board.budget.steps == steps
        assert board.graph.steps == PaperPlanner().graph(teaching_scene(), Budget(steps=steps)).steps
    for budget in (Budget(steps=whole), Budget(), None):
        board.budget = budget
        assert board.budget == Budget() and board.graph.finished
    for wrong, cause in ((Budget(ms=5), "counts steps"), (100, "takes a Budget")):
        with pytest.raises(ValueError, match=cause):
            board.budget = wrong
