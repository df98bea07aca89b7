import numpy as np
import pytest
from builders import any_scene, excerpt, random_scene
from hypothesis import given
from matplotlib.figure import Figure

import soccerlab as sl
from soccerlab.analysis.passes import review_by_player, review_passes
from soccerlab.experiments.anytime import anytime_records, anytime_table
from soccerlab.experiments.pass_scores import expected_results
from soccerlab.experiments.scenes import logged_pass_scenes
from soccerlab.passing import Budget, DefaultPlanner, kick_map, plan_passes
from soccerlab.passing.paper import PAPER_CRITERIA, PaperPlanner
from soccerlab.plots.planner import draw_explained_plan, draw_kick_map
from soccerlab.trials import play_out

# The paper's planner as first released.
UNTUNED_WEIGHTS = {
    "receiver": (0.3, 0.3, 0.2, 0.05, 0.05, 0.05, 0.05),
    "interceptor": (0.6, 0.1, 0.1, 0.1, 0.1),
    "correction": (0.5, 0.5),
    "trajectory": (0.2, 0.3, 0.4, 0.1),
}


@pytest.fixture(scope="module")
def scenes(sample):
    return list(logged_pass_scenes(sample, 60).scene)


def in_front_of_an_empty_goal(mates):
    players = np.full((22, 5), np.nan)
    players[[10, 11, 12]] = (39.5, 0, 0, 0, 0), (50, 30, 0, 0, 0), (45, -30, 0, 0, 0)
    if mates:
        players[8] = 35, 10, 0, 0, 0
    return sl.Scene((40, 0, 0, 0), players, 10)


@given(any_scene)
def test_every_budget_gives_a_legal_kick_and_more_is_never_worse(scene):
    values = []
    for steps in (0, 1, 7, 40, 300, 3000):
        plan = sl.plan_pass(scene, budget_steps=steps)
        if plan is None:
            assert not len(scene.receivers)
            continue
        assert plan.receiver is None or plan.receiver in scene.receivers
        assert plan.threat is None or plan.threat in scene.opponents
        assert 0 <= plan.power <= 100
        np.testing.assert_allclose(scene.kicked_velocity(plan.power, plan.direction), plan.velocity, atol=1e-6)
        assert plan.probability == pytest.approx(sl.pass_probability(scene, [plan.velocity])[0], abs=1e-5)
        values.append(plan.value)
    assert values == sorted(values)


@given(any_scene)
def test_the_explanation_turns_with_the_scene(scene):
    plan, turned = (sl.plan_pass(each, budget_steps=200) for each in (scene, scene.turned()))
    if plan is not None:
        np.testing.assert_array_equal(turned.meeting_point, -plan.meeting_point)
        assert turned.kind == plan.kind
        assert turned.threat == (None if plan.threat is None else (plan.threat + 11) % 22)


def test_after_the_whole_search_no_kick_of_the_grid_is_better(scenes):
    for scene in scenes[:12]:
        assert sl.plan_pass(scene, budget_steps=np.inf).value >= np.nanmax(kick_map(scene).value) - 1e-3


def test_without_a_budget_the_plan_is_as_good_as_the_best_of_the_grid(scenes):
    assert anytime_records(scenes[:30], [Budget()]).quality.mean() >= 0.999


def test_a_hundred_kicks_come_near_the_best_of_the_grid(scenes):
    table = anytime_table(anytime_records(scenes[:30], [Budget(steps=1), Budget(steps=100)]))
    assert table.quality[0] < 0.9 < 0.975 < table.quality[1]


def test_a_deadline_that_has_passed_stops_after_one_kick(scenes):
    for scene in scenes[:5]:
        assert sl.plan_pass(scene, budget_ms=0).value == sl.plan_pass(scene, budget_steps=1).value


def test_a_ball_too_fast_to_steer_is_let_run():
    scene = random_scene(1)
    plan = sl.plan_pass(scene.replace(ball=[*scene.ball[:2], 9, 0]))
    assert plan.power == 0


def test_ambition_buys_progress_with_safety(scenes):
    planners = {ambition: DefaultPlanner(ambition, shots=False) for ambition in (0, 0.5, 1)}
    means = expected_results(planners, scenes, Budget(steps=300)).groupby("planner")[["probability", "gain"]].mean()
    assert means.probability.is_monotonic_decreasing and means.probability[0] > means.probability[1] + 0.03
    assert means.gain.is_monotonic_increasing


def test_the_judge_keeps_more_of_its_kicks_than_of_the_papers(scenes):
    def kept(planner):
        return np.mean([play_out(scene, planner(scene, Budget()).velocity, repeats=20).kept for scene in scenes[:30]])

    untuned = PAPER_CRITERIA
    for group, weights in UNTUNED_WEIGHTS.items():
        names = [criterion.name for criterion in untuned.group(group)]
        untuned = untuned.with_weights(group, **dict(zip(names, weights, strict=True)))
    ours = kept(DefaultPlanner(shots=False))
    assert ours > max(0.8, kept(PaperPlanner(untuned, power_share=0.5, offside=False)) + 0.15)
    assert ours > max(0.9, kept(PaperPlanner()) + 0.05)


def test_it_shoots_at_an_empty_goal_unless_told_not_to():
    plan = sl.plan_pass(in_front_of_an_empty_goal(mates=True))
    assert (plan.receiver, plan.kind) == (None, "shot")
    assert plan.probability > 0.99 and plan.meeting_point[0] == pytest.approx(52.5) and abs(plan.meeting_point[1]) < 7
    assert [other.receiver for other in plan.alternatives] == [8]
    assert sl.plan_pass(in_front_of_an_empty_goal(mates=True), shots=False).receiver == 8
    assert sl.plan_pass(in_front_of_an_empty_goal(mates=False)).kind == "shot"
    assert sl.plan_pass(in_front_of_an_empty_goal(mates=False), shots=False) is None


def test_plans_explain_themselves(scenes):
    plans = plan_passes(scenes)
    assert {"direct", "leading", "through"} <= {plan.kind for plan in plans}
    for scene, plan in zip(scenes, plans, strict=True):
        values = [plan.value, *(other.value for other in plan.alternatives)]
        assert len(values) > 1 and values == sorted(values, reverse=True)
        assert plan.threat_probability <= 1 - plan.probability + 1e-4
        assert str(plan) in plan.explain() and str(plan.alternatives[0]) in plan.explain()
        rolled = scene.ball[:2] + plan.velocity * (1 - 0.94**plan.meeting_cycles) / 0.06
        assert plan.kind == "shot" or np.linalg.norm(rolled - plan.meeting_point) < 1.5
        assert DefaultPlanner().rate(scene, plan.velocity).value == pytest.approx(plan.value, abs=1e-4)


def test_a_batch_gives_the_single_plans(scenes):
    mixed = [*scenes[:8], random_scene(0), in_front_of_an_empty_goal(mates=False)]
    for scene, plan in zip(mixed, plan_passes(mixed, budget_steps=150), strict=True):
        np.testing.assert_array_equal(plan.velocity, sl.plan_pass(scene, budget_steps=150).velocity)
    assert plan_passes([]) == []


def test_the_map_holds_exactly_the_kicks_that_can_be_made(scenes):
    scene = next(scene for scene in scenes if scene.side == 1)
    kicks = kick_map(scene, heading_step=10, speed_step=0.25)
    power = np.apply_along_axis(lambda velocity: scene.kick_command(velocity)[0], 2, kicks.velocities)
    np.testing.assert_array_equal(np.isnan(kicks.value), power > 100)
    np.testing.assert_allclose(
        kicks.probability[power <= 100], sl.pass_probability(scene, kicks.velocities[power <= 100])
    )
    assert set(kicks.receiver[kicks.probability > 0.5]) <= {-1, *scene.teammates}

    ax = Figure().subplots()
    mesh = draw_kick_map(ax, scene, kicks, "value", cycles=1)
    corners = mesh.get_coordinates()
    middles = (corners[:-1, :-1] + corners[1:, 1:]) / 2
    np.testing.assert_allclose(middles, scene.ball[:2] + kicks.velocities, atol=0.03)
    plan = sl.plan_pass(scene)
    draw_explained_plan(ax, scene, plan)
    np.testing.assert_array_equal(ax.texts[-1].xy, plan.meeting_point)


def test_the_papers_plan_only_gains_a_probability(scenes):
    plan, own = sl.plan_pass(scenes[0], method="paper"), PaperPlanner()(scenes[0], Budget())
    assert (plan.receiver, plan.power, plan.direction, plan.value) == (
        own.receiver,
        own.power,
        own.direction,
        own.value,
    )
    assert plan.probability == sl.pass_probability(scenes[0], [own.velocity])[0]


def test_the_review_ranks_every_pass(sample):
    review = review_passes(sample, budget_steps=200)
    assert len(review) == sample.count_events()["passes"] == review_by_player(review).passes.sum()
    assert review.missed.is_monotonic_decreasing and (review.missed > 0).mean() > 0.9
    assert review.probability[review.kept].mean() > review.probability[~review.kept].mean() + 0.2
    assert review_passes(excerpt(sample, 0, 2)).empty


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ({"method": "best"}, "no method"),
        ({"ambition": 2}, "ambition"),
        ({"ambition": float("nan")}, "ambition"),
        ({"budget_ms": -1}, "budget_ms"),
        ({"budget": 5}, "budget_ms"),
        ({"budget": Budget(1), "budget_steps": 5}, "either"),
    ],
)
def test_bad_arguments_are_named(arguments, cause):
    with pytest.raises(ValueError, match=cause):
        sl.plan_pass(random_scene(0), **arguments)


def test_a_kicker_out_of_reach_is_refused(scenes):
    far = scenes[0].replace(kicker=int(scenes[0].ball_distances.argmax()))
    with pytest.raises(ValueError, match="cannot kick"):
        sl.plan_pass(far)
    with pytest.raises(ValueError, match=r"scene 1: .* cannot kick"):
        plan_passes([scenes[0], far])
