import inspect
import itertools
import math

import numpy as np
import pytest
from builders import any_scene, random_scene
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx

import soccerlab as sl
from soccerlab.passing.paper import (
    PAPER_CRITERIA,
    STAGES,
    Criteria,
    Criterion,
    PaperPlanner,
    Powers,
    RepairedPlanner,
    paper_powers,
    stages,
    teaching_scene,
)
from soccerlab.passing.paper import planner as planner_module
from soccerlab.passing.paper.search import interceptors_to_consider
from soccerlab.passing.plan import Budget
from soccerlab.world import player_index, player_name
from soccerlab.world.geometry import direction_of, from_polar, wrap_angle
from soccerlab.world.pitch import swap_player
from soccerlab.world.polygon import contains

ASSESSED, UNASSESSED = PaperPlanner(), PaperPlanner(assessment=False)
# Weights with which the numbers below were worked out by hand.
PLAIN = (
    PAPER_CRITERIA.with_weights(
        "receiver",
        ball_distance=0.3,
        goal_distance=0.3,
        corners_in_reach=0.2,
        body_angle=0.05,
        view_angle=0.05,
        speed=0.05,
    )
    .with_weights("interceptor", ball_distance=0.6, body_angle=0.1, view_angle=0.1, speed=0.1)
    .with_weights("correction", interceptor_count=0.5)
    .with_weights("trajectory", interceptors_near=0.2, interceptor_angle=0.3, receiver_angle=0.4)
)
BY_HAND = PaperPlanner(PLAIN, power_share=0.5)
REPAIRED = RepairedPlanner()
any_planner = st.sampled_from([ASSESSED, UNASSESSED, REPAIRED, RepairedPlanner(assessment=False)])
either_arm = st.sampled_from([ASSESSED, UNASSESSED])
BUDGETS = [0, 20, 45, 90, 200, 500, 1000, 10**6]


def heading_of(plan):
    return direction_of(*plan.velocity)


def names(vertices):
    return [player_name(vertex.player) for vertex in vertices]


def assert_legal(scene, plan):
    assert plan.receiver in scene.receivers
    assert 0 <= plan.power <= 100 and abs(plan.direction) <= 180
    assert scene.kicked_velocity(plan.power, plan.direction) == approx(plan.velocity, abs=1e-6)


@given(any_scene, any_planner)
def test_every_budget_gives_a_legal_kick_and_the_turned_scene_the_turned_one(scene, planner):
    for plan, turned in zip(planner.plans_at(scene, BUDGETS), planner.plans_at(scene.turned(), BUDGETS), strict=True):
        if not len(scene.receivers):
            assert plan is turned is None
            continue
        assert_legal(scene, plan)
        assert (turned.receiver, turned.power, turned.direction) == (
            swap_player(plan.receiver),
            plan.power,
            plan.direction,
        )
        assert np.array_equal(turned.velocity, -plan.velocity)


@given(any_scene.filter(lambda scene: len(scene.receivers)), any_planner, st.sampled_from(BUDGETS))
def test_a_budget_of_steps_is_kept_and_repeats(scene, planner, steps):
    graph = planner.graph(scene, Budget(steps=steps))
    assert graph.steps <= steps
    assert np.array_equal(graph.plan.velocity, planner.plans_at(scene, [2000, steps, 0])[1].velocity)
    assert np.array_equal(graph.plan.velocity, planner(scene, Budget(steps=graph.steps)).velocity)


@given(any_scene, either_arm)
def test_the_graph_is_in_the_logs_frame_and_safe_zones_lie_in_the_receivers_cell(scene, planner):
    graph = planner.graph(scene)
    assert graph.finished and graph.reach.ball == tuple(scene.ball[:2])
    assert set(graph.cells) == set(np.flatnonzero(scene.active))
    for receiver in graph.receivers:
        assert receiver.player in scene.teammates
        assert all(each.player in scene.opponents for each in receiver.interceptors)
        for trajectory in receiver.trajectories[::7]:
            assert receiver.cone.covers(trajectory.heading, 1e-9)
            assert 0 <= trajectory.utility <= 1 + 1e-9 if planner.assessment else math.isnan(trajectory.utility)
            direction = np.array(from_polar(1.0, trajectory.heading))
            for run in trajectory.interceptions:
                assert (scene.players[run.player, :2] - run.point) @ direction == approx(0, abs=1e-6)
            if trajectory.power.safe_zone > 1e-6:
                assert contains(
                    graph.cells[receiver.player], scene.ball[:2] + direction * trajectory.power.speed() / 0.06
                )


def test_the_clock_stops_the_work_at_the_first_step_past_the_deadline(monkeypatch):
    ticks = itertools.count()
    monkeypatch.setattr(planner_module, "perf_counter", lambda: next(ticks) / 1000)
    assert ASSESSED.graph(teaching_scene(), Budget(ms=7.5)).steps == 7
    assert_legal(teaching_scene(), ASSESSED(teaching_scene(), Budget(ms=0)))


def test_the_graph_grows_stage_by_stage_with_utilities_that_can_be_checked_by_hand():
    graphs = [BY_HAND.graph(teaching_scene(), until=stage) for stage in STAGES]
    assert ["".join(sorted(set(graph.table().vertex))) for graph in graphs] == ["R", "IR", "IRT", "IPRT"]
    assert [graph.stages_done for graph in graphs] == [1, 2, 3, 4]
    assert sorted(names(graphs[0].receivers)) == ["l4", "l7", "l9"]
    nine = graphs[3].receiver("l9")
    assert names(nine.interceptors) == ["r6", "r10"]
    # r6 is 10 m from the ball and faces 36.87 degrees off it; r10 has 15 m and 143.13. Both stand still.
    assert [each.utility for each in nine.interceptors] == approx([0.2 + 0.3 * (1 - 36.87 / 143.13), 0], abs=1e-5)
    assert nine.utilities[:2] == approx([0.616, 0.344], abs=1e-3)
    assert len(nine.trajectories) == math.ceil((nine.cone.beta - nine.cone.alpha) * nine.utilities[1])
    for stage in (0, 1):
        correction = np.mean([each.utilities[stage] for each in nine.trajectories])
        assert nine.utilities[stage + 2] == approx((nine.utilities[stage + 1] + correction) / 2)
    assert graphs[3].table().query("chosen").vertex.tolist() == ["R", "T", "P"]


def test_early_stops_follow_section_g():
    scene = teaching_scene()
    at_once = ASSESSED(scene, Budget(steps=0))
    assert (player_name(at_once.receiver), at_once.power) == ("l9", approx(100))  # the nearest
    for stage in STAGES[:2]:
        graph = ASSESSED.graph(scene, until=stage)
        best = max(graph.receivers, key=lambda each: each.utility)
        assert (heading_of(graph.plan), graph.plan.power) == approx((graph.runners[best.player].bearing, 100))
    for stage in STAGES[2:]:
        graph = BY_HAND.graph(scene, until=stage)
        best = max(max(graph.receivers, key=lambda each: each.utility).trajectories, key=lambda each: each.utility)
        speed = best.power.speed() if stage == "power" else 2.3625
        assert graph.plan.velocity == approx(from_polar(speed, best.heading))
        assert graph.plan.value == best.receiver.utility


def test_equation_9_prunes_all_but_the_most_dangerous_by_its_threshold():
    graph = ASSESSED.graph(random_scene(1, "crowded"), until="trajectories")
    receiver = max(graph.receivers, key=lambda each: len(each.interceptors))
    for rank, interceptor in enumerate(receiver.interceptors):
        interceptor.utilities = [(0.9, 0.6, 0.4)[rank] if rank < 3 else 0.1]
    graph.receivers, receiver.fan.utilities = [receiver], [np.array([0.2, 0.4, 1.0])]
    considered = interceptors_to_consider(graph, np.zeros(3, int), pruning=True)
    for column, count in zip(considered.T, (3, 2, 1), strict=True):
        assert set(graph.scene.opponents[column]) == {each.player for each in receiver.interceptors[:count]}


def test_the_power_and_the_pruning_can_be_changed():
    hardest = PaperPlanner(power_share=1.0).graph(teaching_scene())
    assert math.hypot(*hardest.plan.velocity) == approx(hardest.chosen.power.fastest)
    pruned, whole = (PaperPlanner(PLAIN, pruning=pruning).graph(teaching_scene()) for pruning in (True, False))
    assert [len(graph.receiver("l4").trajectories[0].interceptions) for graph in (pruned, whole)] == [1, 2]


def test_without_assessment_work_is_in_plain_order_and_the_longest_safe_zone_wins():
    graph = UNASSESSED.graph(teaching_scene())
    assert names(graph.receivers) == ["l4", "l7", "l9"]
    assert graph.table().utility.isna().all()
    for receiver in graph.receivers:
        gaps = wrap_angle(np.diff([each.heading for each in receiver.trajectories]))
        assert ((gaps > 0.95) & (gaps <= 1)).all()
    assert graph.plan.value == graph.chosen.power.safe_zone == graph.table().safe_zone.max()


def test_when_every_trajectory_is_blocked_the_kick_goes_straight_at_full_power():
    players = teaching_scene().players.copy()
    players[player_index("r6"), :2] = 0.9, 0.0
    active = np.isin(np.arange(22), [player_index(name) for name in ("l10", "l9", "r6")])
    graph = PaperPlanner(offside=False).graph(teaching_scene().replace(players=players, active=active))
    assert graph.trajectories and all(each.power.empty for each in graph.trajectories)
    assert (graph.chosen, heading_of(graph.plan), graph.plan.power) == (None, approx(direction_of(24, -7)), approx(100))


@pytest.mark.parametrize("ball_velocity", [(-2.8, 0), (0, 2.8), (0, -2.9), (9, 9)])
def test_a_ball_too_fast_to_send_to_anyone_still_gets_a_legal_kick(ball_velocity):
    active = np.isin(np.arange(22), [player_index("l10"), player_index("l9")])
    scene = teaching_scene().replace(ball=(0, 0, *ball_velocity), active=active)
    scene = scene.replace(mode="kick_in_l")  # No offside.
    for plan in ASSESSED.plans_at(scene, BUDGETS):
        assert_legal(scene, plan)


def test_nobody_to_pass_to_gives_none_and_a_kicker_out_of_reach_an_error():
    scene = teaching_scene()
    alone = scene.replace(active=scene.active & (np.arange(22) >= scene.kicker))
    assert ASSESSED.plans_at(alone, BUDGETS) == [None] * len(BUDGETS)
    assert ASSESSED.graph(alone).table().empty
    with pytest.raises(ValueError, match="l9 cannot kick"):
        ASSESSED(scene.replace(kicker="l9"))


def test_a_users_criterion_and_point_of_interest_steer_the_plan_for_either_side():
    deep = Criterion("depth", lambda graph, receiver: 52.5 - graph.runners[receiver.player].spot[0], 1.0)
    planner = PaperPlanner(PAPER_CRITERIA.with_criteria("receiver", deep))
    assert names(planner.graph(teaching_scene(), until="receivers").receivers) == ["l4", "l7", "l9"]
    assert names(planner.graph(teaching_scene().turned(), until="receivers").receivers) == ["r4", "r7", "r9"]
    aimed = PAPER_CRITERIA.with_weights("trajectory", interest_angle=1.0)
    for scene, point, player in ((teaching_scene(), (20, -20), "l9"), (teaching_scene().turned(), (-20, 20), "r9")):
        graph = PaperPlanner(aimed, point_of_interest=point).graph(scene, until="trajectories")
        assert graph.receiver(player).trajectories[0].heading == approx(direction_of(*point), abs=3)
        assert graph.point_of_interest == point


def test_other_weights_make_room_in_proportion():
    changed = PLAIN.with_weights("trajectory", receiver_angle=0.7)
    assert [each.weight for each in changed.trajectory] == approx([0.1, 0.15, 0.7, 0.05])
    back = changed.with_weights("trajectory", receiver_angle=1.0).with_weights("trajectory", receiver_angle=0.4)
    assert [each.weight for each in back.trajectory] == approx([0.2, 0.2, 0.4, 0.2])


@given(any_scene)
def test_trajectories_worked_out_together_agree_with_one_at_a_time(scene):
    graph = ASSESSED.graph(scene)
    for each in graph.trajectories[::17]:
        alone = stages.power_range(graph.reach, each.heading, graph.cells[each.receiver.player], each.interceptions)
        assert each.power.safe_zone == approx(alone.safe_zone, abs=1e-3)


def with_l9_at(x, **changes):
    players = teaching_scene().players.copy()
    players[player_index("l9"), 0] = x
    active = np.isin(np.arange(22), [player_index(name) for name in ("l10", "l9", "r1", "r6")])
    return teaching_scene().replace(players=players, active=active, **changes)


@pytest.mark.parametrize("kind", [PaperPlanner, RepairedPlanner])
def test_the_rules_say_who_may_receive_and_when(kind):
    for scene in (with_l9_at(24), with_l9_at(24).turned()):
        assert kind().plans_at(scene, BUDGETS) == [None] * len(BUDGETS)
        assert kind(offside=False)(scene).receiver == scene.teammates[0]
    assert player_name(kind()(with_l9_at(7)).receiver) == "l9"
    assert player_name(kind()(with_l9_at(24, mode="kick_in_l")).receiver) == "l9"
    for mode, cause in (("offside_l", "play is stopped"), ("free_kick_r", "only the right team")):
        with pytest.raises(ValueError, match=cause):
            kind()(with_l9_at(7, mode=mode))


@pytest.mark.parametrize("ball_x", [-0.2, 0.2])
def test_a_shoot_out_has_no_pass_and_its_graph_is_in_the_logs_frame(ball_x):
    penalty = teaching_scene().replace(ball=(ball_x, 0, 0, 0), mode="penalty_taken_l")
    for scene in (penalty, penalty.turned()):
        graph = PaperPlanner(offside=False).graph(scene)
        assert graph.plan is None and graph.reach.ball == tuple(scene.ball[:2])
        assert all(contains(cell, scene.players[player, :2]) for player, cell in graph.cells.items())


def test_each_stage_and_the_selection_can_be_replaced():
    for scene, mate, rival, heading in (
        (teaching_scene(), "l4", "r3", -140),
        (teaching_scene().turned(), "r4", "l3", 40),
    ):
        graph = PaperPlanner(
            find_receivers=lambda graph: ["l4"],
            find_interceptors=lambda graph, receiver: ["r3"],
            find_trajectories=lambda graph, receiver: [-150, -140, -130],
            find_powers=lambda graph, batch: Powers(1.0, 2.0 + batch.headings / 1000),
            power_share=1.0,
            select=lambda graph: [each for each in graph.trajectories if each.heading == -140],
        ).graph(scene)
        assert (names(graph.receivers), names(graph.receivers[0].interceptors)) == ([mate], [rival])
        assert graph.plan.velocity == approx(from_polar(1.86, heading))


def test_a_stage_that_finds_nothing_leaves_the_kick_of_an_early_stop():
    for nothing in (
        {"find_receivers": lambda graph: []},
        {"find_trajectories": lambda *_: []},
        {"select": lambda _: []},
    ):
        for assessment in (True, False):
            assert PaperPlanner(assessment=assessment, **nothing)(teaching_scene()).power == approx(100)


def test_the_repaired_planner_differs_in_stage_4_alone_and_states_the_models_chances():
    scene = teaching_scene()
    papers, repaired = (
        planner.graph(scene, until="trajectories") for planner in (PaperPlanner(REPAIRED.criteria), REPAIRED)
    )
    assert papers.table().equals(repaired.table())
    graph = REPAIRED.graph(scene)
    for each in graph.trajectories[::5]:
        assert each.chance == approx(sl.pass_probability(scene, from_polar(each.speed, each.heading)), abs=1e-4)
        assert each.power.empty or each.power.slowest <= each.speed <= each.power.fastest + 1e-9
    plan = sl.plan_pass(scene, method="repaired")
    assert plan.probability == approx(graph.chosen.chance, abs=1e-4)
    assert plan.probability > sl.plan_pass(scene, method="repaired", budget_steps=0, assessment=False).probability


def test_the_help_is_short():
    assert len(repr(ASSESSED)) < 200 and len(str(inspect.signature(PaperPlanner))) < 1500


def plan_by(**stage):
    return PaperPlanner(**stage)(teaching_scene())


def plan_with(measure):
    return PaperPlanner(PAPER_CRITERIA.with_criteria("receiver", Criterion("mine", measure, 0.5)))(teaching_scene())


@pytest.mark.parametrize(
    ("mistake", "cause"),
    [
        (lambda: PAPER_CRITERIA.with_weights("receiver", speed=0.8, ball_distance=0.8), "sum to 1, not 1.6"),
        (lambda: PAPER_CRITERIA.with_weights("receiver", speed=-1), "from 0 to 1"),
        (lambda: PAPER_CRITERIA.with_weights("receiver", sped=0.1), "no receiver criterion sped"),
        (lambda: PAPER_CRITERIA.with_weights("kicker"), "no 'kicker' criteria"),
        (lambda: Criteria(*[PAPER_CRITERIA.correction] * 4), "both named"),
        (lambda: plan_with(lambda graph, receiver: -1), "criterion mine"),
        (lambda: plan_with(lambda graph, receiver: math.nan), "criterion mine"),
        (lambda: PaperPlanner(criteria={"speed": 1}), "must be a Criteria"),
        (lambda: plan_with(lambda graph, receiver: None), "criterion mine"),
        (lambda: Criterion("mine", 3, 0.5), "needs a function"),
        (lambda: PAPER_CRITERIA.with_criteria("receiver", len), "must be a Criterion"),
        (lambda: plan_by(find_receivers=lambda graph: ["r6"]), "find_receivers gave r6, who is no team-mate"),
        (lambda: plan_by(find_receivers=lambda graph: None), "find_receivers must give a list"),
        (lambda: plan_by(find_interceptors=lambda *_: ["l9"]), "l9, who is no opponent"),
        (lambda: plan_by(find_trajectories=lambda *_: [math.nan]), "list of headings"),
        (lambda: plan_by(find_powers=lambda *_: (1, 2)), "must give Powers"),
        (lambda: plan_by(find_powers=lambda *_: Powers([1, 2], 3)), "`slowest` for the batch"),
        (lambda: plan_by(find_powers=lambda *given: paper_powers(*given)._replace(steps=-1)), "`steps`"),
        (lambda: plan_by(select=lambda graph: graph.receivers), "select must give trajectories"),
        (lambda: plan_by(select="best"), "select must be a function"),
        (lambda: plan_by(assessment="no"), "True or False"),
        (lambda: ASSESSED(teaching_scene(), 5), "takes a Budget"),
        (lambda: ASSESSED.plans_at(teaching_scene(), 5), "step_budgets"),
        (lambda: PaperPlanner(power_share=50), "power_share"),
        (lambda: PaperPlanner(point_of_interest=(1, math.nan)), "point_of_interest"),
        (lambda: ASSESSED.graph(teaching_scene(), until="end"), "no stage"),
        (lambda: ASSESSED.graph(teaching_scene()).receiver("l1"), "l1 is no receiver"),
    ],
)
def test_mistakes_are_named(mistake, cause):
    with pytest.raises(ValueError, match=cause):
        mistake()
