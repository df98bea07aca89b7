"""The defence, in drawn situations whose right answer is plain, and in whole attacks."""

from dataclasses import replace

import numpy as np
import pytest
from test_live_decisions import belief_of

import soccerlab as sl
from soccerlab.attacks.formation import load_formation
from soccerlab.forecast import load_forecaster
from soccerlab.team import Block, Keep, Mark, PatternPaths, Playbook, Support, Tactics, full_team, load_policy, tackle
from soccerlab.team.decisions.goalkeeping import keeper_place
from soccerlab.team.decisions.steering import steer
from soccerlab.team.playbook import SETTINGS, load_playbook
from soccerlab.world import player_name

BOOK = Playbook()


def in_shape(ball):
    return {player_name(index): place for index, place in enumerate(load_formation().homes(np.array(ball), False))}


def command_of(orders):
    return next(action for action in orders.actions if action.keys() & {"dash", "turn", "catch", "intercept"})


@pytest.mark.parametrize("ball", [(-30, 20), (-10, -5), (10, 25)])
def test_a_back_who_is_caught_upfield_runs_home_and_the_wings_mirror(ball):
    def way(side):
        shirt, spot = 4 if side > 0 else 5, (ball[0], side * ball[1])
        places = in_shape(spot) | {f"l{shirt}": (ball[0] + 15, -side * 12), "r9": (spot[0] + 0.5, spot[1])}
        belief = belief_of(f"l{shirt}", spot, (30, 6, 0), **places, r10=(ball[0] - 6, -side * 10))
        return Mark()(belief).target - belief.place

    assert way(1)[0] < -1.5 and way(-1) * (1, -1) == pytest.approx(way(1), abs=1)


def test_at_their_restart_he_marks_and_keeps_his_distance():
    places = in_shape((-25, 10)) | {"r9": (-24.5, 10), "r10": (-29, 8)}
    for mode in ("free_kick_r", "foul_charge_l"):
        for shirt in range(2, 12):
            orders = full_team()(replace(belief_of(f"l{shirt}", (-25, 10), (9, 9, 0), **places), mode=mode))
            assert np.hypot(*(orders.target - (-25, 10))) > 9.15


def test_a_ball_that_seems_free_beside_an_unseen_dribbler_does_not_start_our_attack():
    def kind(age):
        belief = belief_of("l8", (-20, 20), (25, 3, 8), **in_shape((-20, 20)), r9=(-15, 20))
        belief.ages[19] = age
        return Tactics(mark=Mark(), support=Support())(replace(belief, memory={"attacking": False})).kind

    assert kind(0) == "support" != kind(4)


def test_he_steps_aside_for_a_short_way_and_turns_for_a_long_one():
    belief = belief_of("l2", (0, 0), l2=(-30, 0))
    assert steer(belief, (-30, 0.8), 100, 0.3, 0, 1.8)["dash"]["direction"] == pytest.approx(90)
    assert steer(belief, (-30, 8), 100, 0.3, 0, 1.8)["turn"]["moment"] == pytest.approx(90)


@pytest.mark.parametrize("ball", [(-35, 0), (-42, 12), (-38, -9)])
def test_the_goalkeeper_halves_the_shooters_angle(ball):
    to_keeper, *to_posts = (
        np.angle(complex(*ball) - complex(*point)) for point in (keeper_place(ball, 7, BOOK), (-52.5, 7), (-52.5, -7))
    )
    assert to_keeper == pytest.approx(np.mean(to_posts))


def test_he_catches_unless_it_is_a_back_pass_that_would_not_go_in():
    belief = replace(belief_of("l1", (-49.2, 0), (0, 9, 9)), catch_chance=1.0)
    assert Keep()(belief).kind == "catch" and Keep()(replace(belief, back_pass=True)).kind == "clearance"
    assert Keep()(replace(belief, back_pass=True, ball=np.array([-49.2, 0, -2, 0]))).kind == "catch"


@pytest.mark.parametrize("side", [1, -1])
def test_he_dives_towards_a_shot(side):
    belief = replace(belief_of("l1", (-36, 0), (7, 20, 20)), ball=np.array([-36, 0, -2.6, side * 0.8]))
    orders = Keep()(belief)
    assert orders.kind == "dive" and side * command_of(orders)["turn"]["moment"] > 45


def test_he_fouls_only_outside_our_area_and_without_a_card():
    def fouls(x, **state):
        belief = belief_of("l6", (x + 1.2, 0), (4, 12, 0), l6=(x, 0), r9=(x + 1.9, 0))
        return tackle(replace(belief, opponent_can_kick=True, **state)).actions[0]["tackle"]["foul"]

    assert fouls(0) and not fouls(0, booked=True) and not fouls(-40) and not fouls(-52.4)
    assert not fouls(20)


def test_the_paths_of_sppms_patterns_start_at_the_ball_and_steer_a_blocker():
    belief = belief_of("l6", (0, 20), (14, 20, 0), l6=(-12, 17), r9=(0.5, 20), r10=(-8, 5))
    paths = PatternPaths(load_forecaster(method="sppm"))
    path = paths.predict_scene_path(belief.imagined(belief.ball, belief.players, 19), (0, 20))
    assert path[0] == pytest.approx((0, 20)) and path[1, 0] < -3
    assert np.hypot(*(Block(paths)(belief).target - Block()(replace(belief, memory={})).target)) > 0.1


def test_the_defence_lets_in_far_fewer_goals_than_the_host():
    line = in_shape((-22, 14))
    belief = belief_of("l1", (-22, 14), **line, r9=(-21.5, 14), r10=(-33, 3), r11=(-33, -8), r7=(-26, 25), r8=(-24, -2))
    scene, defence = belief.imagined(belief.ball, belief.players, 19), replace(full_team(), on_ball=None)
    ours, hosts = (sl.play_attack(scene, "host", each, repeats=n) for each, n in ((defence, 20), ("host", 200)))
    assert ours.value.mean() < 0.6 * hosts.value.mean()


def test_a_playbook_goes_through_its_file_into_every_decision(tmp_path):
    book = Playbook(step_out=9.5, keeper_out=2)
    book.save(tmp_path / "mine.toml")
    team = load_policy(str(tmp_path / "mine.toml"))
    assert {each.playbook for each in (team, team.block, team.mark, team.support, team.tackle, team.keeper)} == {book}
    assert all(low <= getattr(BOOK, name) <= high for name, (low, high, _) in SETTINGS.items())


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("step_out = 90", "step_out must be a number from 2 to 20, not 90"),
        ("step_out = nan", "step_out must be"),
        ('step_out = "9"', "step_out must be"),
        ("step_out = true", "step_out must be"),
        ("stepout = 9", "no setting 'stepout'"),
        ("step_out = 9,5", "line 3"),
    ],
)
def test_a_faulty_playbook_is_refused_with_its_file_and_cause(tmp_path, line, cause):
    (tmp_path / "mine.toml").write_text(f'format = "soccerlab playbook"\nversion = 1\n{line}\n')
    with pytest.raises(ValueError, match=f"mine.toml: .*{cause}"):
        load_playbook(tmp_path / "mine.toml")


def test_he_marks_near_our_goal_while_he_believes_the_ball_out():
    belief = belief_of("l2", (-52.9, 20), (20, 3, 0), **in_shape((-52, 20)), r9=(-52, 20), r10=(-46, 0))
    assert belief.ball_is_out and Mark()(belief).kind == "mark"
