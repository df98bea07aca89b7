"""The shipped decisions, in drawn situations whose right answer is plain."""

from dataclasses import replace

import numpy as np
import pytest

from soccerlab.passing import DefaultPlanner
from soccerlab.team import Belief, Block, Mark, OnBall, PassWith, Support, Tactics, load_policy, quick_restart, tackle
from soccerlab.team.decisions.looking import look_about
from soccerlab.team.decisions.off_ball import paced
from soccerlab.world import Physics, player_index


def belief_of(me, ball, cycles=(0, 20, 20), **places):
    players = np.full((22, 5), np.nan)
    for name, (x, y) in ({"l1": (-50, 0), "r1": (50, 0)} | places).items():
        players[player_index(name)] = x, y, 0, 0, 0 if name[0] == "l" else 180
    own, mate, opponent = cycles
    return Belief(
        cycle=100, me=player_index(me), mode="play_on", ball=np.array([*ball, 0.0, 0.0]), players=players,
        ages=np.zeros(22), types=np.zeros(22, int), grounded=np.zeros(22), goalkeepers=(0, 11), physics=Physics(),
        stamina=8000.0, can_kick=own == 0, mate_can_kick=mate == 0, own_cycles=own, mate_cycles=mate,
        opponent_cycles=opponent, homes=np.nan_to_num(players[:11, :2]), offside_line=30.0,
    )  # fmt: skip


def test_he_shoots_at_an_open_goal():
    orders = OnBall()(belief_of("l9", (42.5, 0), l9=(42, 0), r1=(50, 12), r2=(39, 1)))
    assert orders.kind == "shot" and abs(orders.target[1]) < 7 and orders.probability > 0.9


def test_he_runs_at_the_goal_when_nobody_is_near():
    orders = OnBall()(belief_of("l9", (10.5, 0), l9=(10, 0), l4=(-20, 10), r2=(-15, -10)))
    assert orders.kind == "dribble" and orders.target[0] > 12


def test_he_passes_to_a_free_mate_and_calls_to_him():
    pressed = {"r2": (13, 0), "r3": (11, -3), "r4": (30, -15)}
    orders = OnBall()(belief_of("l9", (10.4, 0.3), l9=(10, 0), l10=(14, 14), **pressed))
    assert (orders.kind, orders.receiver) == ("pass", 9)
    assert orders.actions[1]["say"]["call"]["shirt"] == 10


def test_only_the_best_placed_player_blocks_and_he_goes_goal_side():
    places = {"l6": (-12, 4), "l7": (6, 0), "r9": (0.5, 0)}
    ahead, behind = (Block()(belief_of(me, (0, 0), (12, 6, 0), **places)) for me in ("l6", "l7"))
    assert behind is None and -12 < ahead.target[0] < -1 and ahead.target[1] == pytest.approx(0)


def test_two_defenders_mark_different_men_from_the_goal_side():
    places = {"l2": (-42, -3), "l3": (-42, 4), "l6": (-29, 0), "r9": (-26.5, 0), "r10": (-40, -6), "r11": (-40, 6)}
    for me, man in (("l2", "r10"), ("l3", "r11")):
        orders = Mark()(belief_of(me, (-27, 0), (15, 2, 0), **places))
        assert orders.kind == "mark" and np.hypot(*(orders.target - places[man])) < 2


def test_a_forward_steps_out_of_a_shadow_and_stays_onside():
    places = {"l7": (9.5, 0), "l11": (29, 0), "r6": (20, 0), "r2": (30, 20), "r3": (30, -20)}
    orders = Support()(belief_of("l11", (10, 0), (20, 0, 10), **places))
    assert abs(orders.target[1]) >= 4 and orders.target[0] < 30


def test_the_goalkeeper_is_the_hosts():
    assert Tactics(OnBall())(belief_of("l1", (-49.5, 0))) is None


@pytest.mark.parametrize("wing", [1, -1])
def test_he_tackles_a_ball_before_him_to_his_mates_side_but_not_one_behind_him(wing):
    places = {"l6": (0, 0), "l7": (4, 12 * wing), "r9": (1.9, 0), "r10": (8, -8 * wing)}
    orders = tackle(belief_of("l6", (1.2, 0), (4, 12, 0), **places))
    assert orders.kind == "tackle" and wing * orders.actions[0]["tackle"]["direction"] > 0
    assert tackle(belief_of("l6", (-1.2, 0), (4, 12, 0), **places | {"r9": (-1.9, 0)})) is None


def test_he_does_not_tackle_a_ball_that_he_will_have_first():
    assert tackle(belief_of("l6", (1.2, 0), (1, 12, 8), l6=(0, 0), r9=(9, 0))) is None


def test_with_a_tackle_of_its_own_a_policy_leaves_out_the_hosts():
    belief = belief_of("l6", (0, 0), (12, 20, 0), l6=(-12, 4), r9=(0.5, 0))
    assert "host_tackle" in Tactics(block=Block())(belief).actions[0]
    assert not any("host_tackle" in action for action in Tactics(block=Block(), tackle=tackle)(belief).actions)


def test_a_restart_is_taken_after_a_look_about_and_only_to_a_free_mate():
    def waited(**places):
        belief = replace(belief_of("l6", (0.4, 0), l6=(0, 0), **places), mode="free_kick_l")
        return replace(belief, earlier=[belief] * 3)

    free = waited(l7=(12, 6), r2=(30, -20))
    assert quick_restart(replace(free, earlier=())) is None
    assert quick_restart(free).receiver == player_index("l7")
    assert quick_restart(waited(l7=(25, 0), r2=(12, 0), r3=(24, 2), r4=(24, -2), r5=(28, 0))) is None
    assert quick_restart(replace(free, ball=np.array([0.0, 34.15, 0.0, 0.0]))) is None
    assert Tactics(restart=quick_restart)(replace(free, mode="free_kick_r")) is None


def test_a_player_walks_while_his_capacity_would_not_last_the_half():
    def power(cycle, capacity):
        return paced(replace(belief_of("l7", (0, 0), l7=(9, 9)), cycle=cycle, stamina_capacity=capacity), 90.0)

    assert power(1000, 100_000) == power(2900, 20_000) == 90 > 45 > power(1000, 20_000)


def test_he_paces_himself_for_the_real_length_of_extra_time_and_of_a_long_half():
    def walks(cycle, capacity, **server):
        belief = replace(belief_of("l7", (0, 0), l7=(9, 9)), physics=Physics.from_parameters(server))
        return paced(replace(belief, cycle=cycle, stamina_capacity=capacity), 90.0) < 45

    assert not walks(6000, 80_000) and not walks(7900, 5000) and walks(6500, 40_000)
    assert walks(6000, 80_000, extra_half_time=150)
    assert not walks(10, 130_000, half_time=100_000)


def test_staying_on_the_spot_loses_its_appeal():
    asked = []

    class Noting(OnBall):
        def planner(self, belief, impatience=0.0):
            asked.append(super().planner(belief, impatience))
            return asked[-1]

    belief = belief_of("l9", (10.5, 0), l9=(10, 0), l7=(-2, 8), r2=(16, 0))
    for cycle in (100, 108, 116, 200):
        Noting()(replace(belief, cycle=cycle))
    holding = [planner.rate(belief.scene, (0.05, 0), "hold").value for planner in asked]
    assert holding[0] > holding[1] > holding[2] and holding[3] == pytest.approx(holding[0])


def test_he_does_not_shoot_from_afar_at_a_goalkeeper_of_whom_he_knows_nothing():
    belief = belief_of("l9", (27.5, 0), l9=(27, 0), r2=(24, 1), r1=(np.nan, np.nan))
    assert (
        OnBall()(belief).kind
        != "shot"
        == OnBall()(belief_of("l9", (27.5, 0), l9=(27, 0), r2=(24, 1), r1=(40, 30))).kind
    )


def test_after_a_dribbles_kick_he_runs_on_unless_a_defender_is_in_the_way():
    def next_orders(**opponent):
        belief = belief_of("l9", (0.8, 0), l9=(0, 0), l7=(-3, 12), **opponent)
        return OnBall()(replace(belief, ball=np.array([0.8, 0.0, 0.9, 0.0]), memory={"dribble": (99, 105)}))

    assert next_orders(r2=(30, 20)).kind == "carry" != next_orders(r2=(4, 0)).kind


@pytest.mark.parametrize("decision", [OnBall(), PassWith(DefaultPlanner()), quick_restart, tackle, Mark()])
@pytest.mark.parametrize(("y", "parameters"), [(34.2, {}), (10.2, {"keepaway": 1})])
def test_no_decision_plays_or_rates_a_ball_that_is_out(decision, y, parameters):
    belief = belief_of("l5", (0, y), (0, 9, 0), l5=(-0.6, y), l7=(5, 0), r2=(0.8, y), r3=(-3, y - 3), r4=(-4, y - 6))
    belief = replace(belief, physics=Physics.from_parameters(parameters))
    orders = decision(replace(belief, earlier=[belief] * 3))
    assert belief.ball_is_out and (
        orders.kind in ("mark", "keep shape") if isinstance(decision, Mark) else orders is None
    )


@pytest.mark.parametrize("side", [1, -1])
def test_on_the_ball_he_looks_at_the_near_opponent_whom_he_has_seen_least(side):
    belief = belief_of("l9", (0.5, 0), l9=(0, 0), r2=(3, 5 * side), r3=(3, -5 * side))
    belief.ages[player_index("r2")] = 6
    assert side * look_about(belief, belief.ball[:2])["look_at"]["target"]["y"] > 5


def test_the_plain_team_shoots_dribbles_and_passes_by_rules_alone():
    plain, pressed = load_policy("plain"), {"r2": (13, 0), "r3": (11, -3), "r4": (30, -15)}
    assert plain(belief_of("l9", (42.5, 0), l9=(42, 0), r1=(50, 12), r2=(39, 1))).kind == "shot"
    assert plain(belief_of("l9", (10.5, 0), l9=(10, 0), l4=(-20, 10), r2=(-15, -10))).kind == "dribble"
    assert plain(belief_of("l9", (10.4, 0.3), l9=(10, 0), l10=(24, 14), **pressed)).receiver == player_index("l10")
