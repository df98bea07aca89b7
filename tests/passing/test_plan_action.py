from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from builders import any_scene, random_scene
from hypothesis import given

import soccerlab as sl
from soccerlab.experiments.scenes import logged_pass_scenes
from soccerlab.passing import ActionPlanner, Budget, PassModel, checked_plan
from soccerlab.passing.default.optimism import OPTIMISM
from soccerlab.trials.known_kicks import logged_kicks
from soccerlab.value.model import default_value_model
from soccerlab.world import Physics, player_index
from soccerlab.world.motion import roll_distance

KINDS = {"direct", "leading", "through", "clearance", "shot", "dribble", "hold"}


@pytest.fixture(scope="module")
def scenes(sample):
    return list(logged_pass_scenes(sample, 40).scene)


def drawn(ball, **places):
    """l9 has the ball; only the named players and the goalkeepers are in the game."""
    players = np.full((22, 5), np.nan)
    for name, (x, y) in ({"l1": (-50, 0), "r1": (50, 0), "l9": (ball[0] - 0.5, ball[1])} | places).items():
        players[player_index(name)] = x, y, 0, 0, 0 if name[0] == "l" else 180
    return sl.Scene((*ball, 0, 0)[:4], players, "l9")


@pytest.mark.parametrize("assessment", [True, False])
@given(any_scene)
def test_every_budget_gives_a_legal_action_and_more_is_never_worse(assessment, scene):
    plans = [sl.plan_action(scene, budget_steps=steps, assessment=assessment) for steps in (0, 1, 30, 200, 900)]
    for plan in plans:
        assert checked_plan(scene, plan).kind in KINDS and 0 <= plan.probability <= 1 and -1 <= plan.value <= 1
        assert ActionPlanner().rate(scene, plan.velocity, plan.kind).value == pytest.approx(plan.value, abs=1e-4)
    assert [plan.value for plan in plans] == sorted(plan.value for plan in plans)


@given(any_scene)
def test_an_action_and_its_sequel_turn_with_the_scene(scene):
    plan, turned = (sl.plan_action(each, budget_steps=150) for each in (scene, scene.turned()))
    assert (turned.kind, turned.value, turned.then is None) == (plan.kind, plan.value, plan.then is None)
    np.testing.assert_array_equal(turned.velocity, -plan.velocity)
    if plan.then:
        np.testing.assert_allclose(turned.then.meeting_point, -plan.then.meeting_point)


def test_the_next_action_can_be_played_by_the_receiver_where_he_gets_the_ball(scenes):
    plans = [plan for plan in map(sl.plan_action, scenes) if plan.kind != "shot"]
    assert {"dribble", "direct", "leading"} <= {plan.kind for plan in plans}
    for plan in plans:
        then = checked_plan(plan.then.scene, plan.then)
        assert then.scene.kicker == plan.receiver and then.then is None
        np.testing.assert_allclose(then.scene.ball[:2], plan.meeting_point, atol=0.3)
        values = [plan.value, *(other.value for other in plan.alternatives)]
        assert len(values) > 1 and values == sorted(values, reverse=True)
        assert all(str(each) in plan.explain() for each in (plan, then, plan.alternatives[0]))


def test_the_defenders_are_imagined_nearer_to_their_logged_places_than_if_they_stood(sample):
    kicks, imagined, standing = logged_kicks(sample), [], []
    for kick in kicks[(kicks.source == "pass") & kicks.kept].itertuples():
        if then := ActionPlanner().rate(kick.scene, (kick.vx, kick.vy)).then:
            for misses, scene in ((imagined, then.scene), (standing, kick.scene)):
                misses.append(np.linalg.norm(scene.players[11:, :2] - kick.end_places[11:], axis=1))
    assert len(imagined) > 100 and np.mean(imagined) < 0.7 * np.mean(standing)


def test_a_value_lies_between_those_of_success_and_of_a_loss(scenes):
    for best in map(sl.plan_action, scenes):
        for plan in (best, *best.alternatives[:2]):
            assert plan.probability > 0.999 or plan.value_if_lost <= plan.value <= plan.value_if_kept
            mean = plan.probability * plan.value_if_kept + (1 - plan.probability) * plan.value_if_lost
            assert plan.value == pytest.approx(mean, abs=1e-3)
        assert (f"{best.value_if_kept:+.3f} if it succeeds" in best.explain()) == (best.probability <= 0.999)


def test_assessment_finds_a_good_action_sooner(scenes):
    def value(**options):
        return np.mean([sl.plan_action(scene, **options).value for scene in scenes])

    assert value(budget_steps=40, assessment=False) < value(budget_steps=40) < value(budget_steps=1000)


def test_a_deadline_that_has_passed_gives_the_first_action(scenes):
    for scene in scenes[:5]:
        assert sl.plan_action(scene, budget_ms=0).value == sl.plan_action(scene, budget_steps=0).value


def test_he_shoots_at_an_open_goal_and_runs_at_one_that_is_far():
    shot = sl.plan_action(drawn((44, 0), r1=(50, 15), r2=(41, 1)))
    assert (shot.kind, shot.receiver, shot.then) == ("shot", None, None) and shot.value > 0.9
    run = sl.plan_action(drawn((10, 0), r2=(-15, -10), r3=(-15, 10)))
    assert run.kind == "dribble" and run.meeting_point[0] > 13


def test_he_squares_the_ball_to_a_mate_who_then_shoots():
    plan = sl.plan_action(drawn((49, 12), l10=(45, -2), r1=(51, 6.5), r2=(46, 14), r3=(30, 0)))
    assert plan.receiver == player_index("l10") and plan.then.kind == "shot"


def test_a_ball_that_comes_too_fast_to_shoot_is_set_up_first():
    scene = drawn((38, 0, -1.9, 0), r1=(50, 5))
    set_up = ActionPlanner().rate(scene, (0.1, 0), "hold")
    assert set_up.kind == "hold" and set_up.then.kind == "shot" and np.hypot(*set_up.then.velocity) > 2.4


def test_a_dribble_ends_where_its_ball_rolls_and_is_unsafe_through_a_defender():
    scene, planner = drawn((0, 0), r2=(6, 0)), ActionPlanner()
    through, away = (planner.rate(scene, step, "dribble") for step in ((1.1, 0), (0.1, 0.7)))
    assert through.kind == away.kind == "dribble" and through.probability < 0.2 < 0.9 < away.probability
    np.testing.assert_allclose(away.meeting_point, roll_distance(away.velocity, away.meeting_cycles, 0.94), atol=1e-4)
    assert planner.rate(scene, (0.1, 0.7), "pass").probability < 0.1


def test_an_action_is_rated_as_what_its_kick_allows():
    scene, planner = drawn((0, 0), l10=(20, 0), r2=(25, 20)), ActionPlanner()
    assert planner.rate(scene, (0.05, 0), "dribble").kind == "hold"
    assert planner.rate(scene, (0.9, 0), "hold").kind == "dribble"
    assert planner.rate(scene, (2.5, 0), "dribble").receiver == player_index("l10")
    values = planner.values(scene, [(0.9, 0), (2.5, 0)], "dribble")
    assert values[0] == planner.rate(scene, (0.9, 0), "dribble").value and np.isnan(values[1])


def test_a_held_ball_is_safer_on_the_far_side_from_an_opponent():
    scene, planner = drawn((0, 0), r2=(0.2, 2.2)), ActionPlanner()
    near, far = (planner.rate(scene, (-0.3, side), "hold") for side in (0.7, -0.7))
    assert near.kind == far.kind == "hold" and near.probability < far.probability


def test_he_does_not_play_on_himself_from_a_restart_or_when_told_not_to():
    scene = drawn((10, 0), l10=(0, 8), r2=(-15, -10))
    for plan in (sl.plan_action(scene.replace(mode="free_kick_l")), sl.plan_action(scene, dribbles=False)):
        assert {plan.kind, *(each.kind for each in plan.alternatives)}.isdisjoint({"dribble", "hold"})


def test_he_plays_where_he_has_looked():
    scene = drawn((0, 0), l8=(14, 14), l10=(14, -14), r8=(15, 4), r9=(15, -4), r2=(30, 0))
    for unseen, receiver in (("r8", "l10"), ("r9", "l8")):
        ages = 15 * (np.arange(22) == player_index(unseen))
        assert sl.plan_action(scene.replace(ages=ages), dribbles=False).receiver == player_index(receiver)


def test_on_his_own_view_he_expects_to_lose_the_ball_oftener_than_the_race_says():
    scene, planner = drawn((30, 0), l10=(30, 18), r2=(36, 10), r3=(38, -9)), ActionPlanner()
    view = scene.replace(ages=np.ones(22, int))
    for sort, step in (("pass", (0, 2.4)), ("shot", (2.6, 0.65))):
        plan, raced = planner.rate(view, step), sl.pass_probability(view, step, True)
        length, (factor, per_metre) = np.hypot(*(plan.meeting_point - (30, 0))), OPTIMISM[sort]
        assert (plan.kind == "shot") == (sort == "shot") and 0.02 < plan.probability < raced
        assert np.log(plan.probability) == pytest.approx(factor * np.log(raced) - per_metre * length, abs=1e-4)
        assert planner.rate(scene, step).probability == pytest.approx(sl.pass_probability(scene, step, True), abs=1e-5)
    alone = drawn((0, 0)).replace(ages=np.ones(22, int))
    short, long = (planner.rate(alone, (speed, 0), "dribble") for speed in (0.7, 1.2))
    assert long.kind == "dribble" and long.probability < short.probability < 0.995


@pytest.mark.parametrize("mode", ["penalty_taken_l", "play_on"])
def test_a_shoot_out_at_his_own_end_and_keepaway_are_planned_too(mode):
    if mode == "play_on":
        scene = drawn((0, 0), l10=(6, 6), r2=(3, -3)).replace(physics=Physics.from_parameters({"keepaway": 1}))
    else:
        scene = drawn((-25, 0), l9=(-24.5, 0), r1=(-50, 0)).replace(mode=mode)
    plan = sl.plan_action(scene)
    assert plan.probability > 0.9 and (mode == "play_on" or plan.meeting_point[0] < -25)
    np.testing.assert_allclose(plan.then.scene.ball[:2], plan.meeting_point, atol=0.3)
    assert checked_plan(plan.then.scene, plan.then)


def test_own_models_take_the_place_of_the_shipped_ones(scenes):
    shipped, usual = default_value_model(), sl.plan_action(scenes[0])
    hopeful = shipped.weights["out"].copy()
    hopeful[-1] += 2.0
    assert (
        sl.plan_action(scenes[0], value_model=replace(shipped, weights=shipped.weights | {"out": hopeful})).value
        > usual.value
    )
    old = PassModel.load(Path(__file__).parents[1] / "released/pass-model.json")
    plan = sl.plan_action(scenes[0], model=old, dribbles=False)
    assert plan.probability == pytest.approx(sl.pass_probability(scenes[0], plan.velocity, True, model=old), abs=1e-5)


def test_threads_do_not_share_their_work(scenes):
    def value(scene):
        return ActionPlanner()(scene, Budget(steps=300)).value

    with ThreadPoolExecutor(3) as threads:
        assert list(threads.map(value, scenes)) == list(map(value, scenes))


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ({"ground": 2}, "ground"),
        ({"foresight": float("nan")}, "foresight"),
        ({"assessment": "no"}, "assessment"),
        ({"value_model": "model.json"}, "ValueModel"),
        ({"method": "paper"}, "no option 'method'"),
        ({"budget_ms": -1}, "budget_ms"),
    ],
)
def test_bad_arguments_are_named(arguments, cause):
    with pytest.raises(ValueError, match=cause):
        sl.plan_action(random_scene(0), **arguments)


@pytest.mark.parametrize(
    ("velocity", "kind", "cause"),
    [((1, 0), "tackle", "no kind"), ((1, 0, 0), "pass", "shape"), ((np.nan, 0), "hold", "numbers")],
)
def test_a_bad_action_of_ones_own_is_named(velocity, kind, cause):
    with pytest.raises(ValueError, match=cause):
        ActionPlanner().rate(random_scene(0), velocity, kind)


def test_a_safe_dribble_is_not_charged_for_a_bad_kick_that_he_need_not_make(scenes):
    """Else holding the ball, which puts that kick off, would beat the dribble in every cycle."""
    seeing, blind, changes = ActionPlanner(foresight=1.0, ambition=0.0), ActionPlanner(foresight=0.0, ambition=0.0), []
    for scene in scenes:
        best = seeing(scene)
        for plan in (best, *best.alternatives):
            if plan.kind == "dribble" and plan.probability > 0.9:
                changes.append((plan.value - blind.rate(scene, plan.velocity, "dribble").value, plan.then.kind))
    assert len(changes) > 20 and "hold" in {kind for _, kind in changes}
    assert min(change for change, _ in changes) > -0.001
