import numpy as np
import pandas as pd
import pytest
from pytest import approx

from soccerlab.experiments import stored_result
from soccerlab.experiments.efficiency import (
    PAPER_ARMS,
    PAPER_SHARES,
    REPAIRED_ARMS,
    WITH,
    WITHOUT,
    efficiency_curves,
    efficiency_trials,
    one_situation_trials,
)
from soccerlab.experiments.pass_paper import claims
from soccerlab.experiments.pass_paper.ladder import PAPER, RUNGS, assumption_ladder, readable_ladder
from soccerlab.experiments.pass_paper.utilities import utility_terms, weight_sweep
from soccerlab.experiments.planner_scores import readable_scores, score_planners
from soccerlab.experiments.scenes import logged_pass_scenes
from soccerlab.passing.paper import REPAIRED_CRITERIA, PaperPlanner, figure_scene, teaching_scene
from soccerlab.passing.plan import Budget
from soccerlab.trials import play_out
from soccerlab.trials.judge.paper_world import paper_world
from soccerlab.trials.records import scenes_of
from soccerlab.world import player_name


@pytest.fixture(scope="module")
def scenes(sample):
    return logged_pass_scenes(sample, 12).scene


def made_up_trials(with_it, without_it, scene_count=30):
    noise = np.random.default_rng(0)
    return pd.DataFrame(
        {"scene": scene, "planner": planner, "share": share, "efficiency": curve(share) + noise.normal()}
        for scene in range(scene_count)
        for planner, curve in ((WITH, with_it), (WITHOUT, without_it))
        for share in PAPER_SHARES
    )


def test_any_callable_gets_the_same_trials_as_the_papers_planner(scenes):
    wrapped = {name: arm.__call__ for name, arm in PAPER_ARMS.items()}
    trials = efficiency_trials(scenes[:2], attempts=4)
    pd.testing.assert_frame_equal(trials, efficiency_trials(scenes[:2], wrapped, attempts=4))
    assert len(trials) == 2 * 2 * 11
    assert trials.efficiency.tolist() == (25.0 * trials.successes).tolist()
    for row in trials.query("share == 1").itertuples():
        assert PAPER_ARMS[row.planner].graph(scenes[row.scene], Budget(steps=row.steps)).finished


def test_a_planner_is_given_its_share_of_the_clock_and_no_plan_is_a_failure():
    given = []
    options = {"full_budget": Budget(ms=50), "shares": [0.1, 1.0], "attempts": 15, "rounds": 2}
    trials = efficiency_trials(teaching_scene(), {"idle": lambda scene, budget: given.append(budget.ms)}, **options)
    assert given == [0, 5, 50, 5, 50]
    curves = efficiency_curves(trials)
    # Wilson's upper limit for 0 of 30 is 1.96² / (30 + 1.96²).
    assert curves[["paper_ms", "efficiency", "high"]].to_numpy() == approx(
        np.array([[5, 0, 11.35], [50, 0, 11.35]]), abs=0.01
    )


def test_the_findings_tell_the_papers_curves_from_their_opposite_and_from_flat_ones():
    def papers(share):
        return 20 + 50 * share + (0 if 0.35 < share < 0.75 else 10)

    def plain(share):
        return 20 + 50 * share

    assert set(claims.claim_tests(made_up_trials(papers, plain)).finding) == {"holds"}
    upside_down = made_up_trials(lambda share: 100 - papers(share), lambda share: 100 - plain(share))
    assert set(claims.claim_tests(upside_down).finding) == {"fails"}
    assert claims.claim_tests(upside_down).points.tolist() == approx([-45, -10, -10, -10, -6], abs=0.6)
    flat = claims.claim_tests(made_up_trials(plain, plain).assign(efficiency=50.0))
    assert set(flat.finding) == {"not shown"}
    assert claims.claims_side_by_side(flat.assign(experiment="flat")).iloc[0, 0] == "not shown: +0.0 (+0.0 to +0.0)"


def test_the_stored_drill_holds_the_kicks_that_the_planner_makes_today():
    stored = stored_result("pass-paper", "trials").head(30)
    kicks = claims.plan_arm_kicks(scenes_of(stored[::6])).sort_index(kind="stable")
    assert kicks.chosen_by.tolist() == stored.chosen_by.tolist()
    papers = (stored.chosen_by != claims.DRILL_REPAIRED).to_numpy()  # A refit of the pass model moves the others.
    planned, played = (table[["kick_vx", "kick_vy"]].to_numpy()[papers] for table in (kicks, stored))
    assert planned == approx(played, abs=2e-3)
    always_first = stored.assign(outcome=np.tile(["kept", "lost", "lost", "lost", "lost", "lost"], 5))
    assert claims.drill_claim_tests(always_first).points.tolist() == [-100, 100, 0]


def test_the_stored_figure_10_is_what_the_code_gives_today():
    today = efficiency_curves(one_situation_trials(figure_scene(), judge=paper_world))
    stored = stored_result("pass-paper", "curves").set_index("experiment").loc["paper's world, one situation"]
    columns = ["steps", "efficiency", "low", "high"]
    assert today[columns].to_numpy() == approx(stored[columns].to_numpy(), rel=1e-4, abs=1e-6)


EASY_SCENES = pytest.mark.xfail(
    reason="In these 40 scenes the kick of no budget is kept in 91 % (on rcssserver, 87 %), so no planner gains 10.",
    raises=AssertionError,
    strict=True,
)


@pytest.mark.parametrize(
    ("arms", "judge", "count", "least"),
    [
        (PAPER_ARMS, paper_world, 40, 60),
        pytest.param(REPAIRED_ARMS, play_out, 40, 90, marks=EASY_SCENES),
        (REPAIRED_ARMS, play_out, 165, 90),
    ],
)
def test_more_time_helps_the_papers_planner_in_its_world_and_the_repaired_one_in_our_judge(
    sample, arms, judge, count, least
):
    many = logged_pass_scenes(sample, count).scene
    trials = efficiency_trials(many, {WITH: arms[WITH]}, judge=judge, shares=[0, 1], attempts=10)
    start, end = trials.groupby("share").efficiency.mean()
    assert end > max(least, start + 10)


def test_the_ladder_runs_from_one_judge_to_the_other(scenes):
    ladder = assumption_ladder(scenes[:6], {PAPER: PAPER_ARMS[WITH]}, attempts=4)
    assert ladder.rung.tolist() == list(RUNGS) == readable_ladder(ladder).index.tolist()
    first = efficiency_trials(scenes[:6], {WITH: PAPER_ARMS[WITH]}, judge=paper_world, shares=[1], attempts=1)
    assert ladder.efficiency[0] == approx(first.efficiency.mean())
    assert ladder.change[1:].tolist() == approx(ladder.efficiency.diff()[1:].tolist())


def test_planners_are_scored_in_pairs_beside_ours(scenes):
    table = score_planners({"twin": PaperPlanner().__call__, "idle": lambda scene, budget: None}, scenes[:5])
    assert readable_scores(table).index.tolist() == ["paper", "repaired", "default", "twin", "idle"]
    scores = table.set_index("planner")
    assert scores.loc["twin", ["extra_efficiency_low", "extra_efficiency_high", "extra_gain"]].tolist() == [0, 0, 0]
    assert (scores.efficiency["idle"], scores.gain["idle"]) == (0, 0)
    assert scores.extra_efficiency.tolist() == approx((scores.efficiency - scores.efficiency["paper"]).tolist())


def test_the_terms_add_up_to_the_planners_utilities(scenes):
    planner = PaperPlanner(REPAIRED_CRITERIA)
    graph = planner.graph(scenes[0])
    terms = utility_terms(scenes[0], planner=planner).groupby("vertex").term.sum()
    assert terms.to_dict() == approx({player_name(each.player): each.utilities[0] for each in graph.receivers})
    terms = utility_terms(scenes[0], "trajectory", planner=planner).groupby("vertex").term.sum()
    trajectories = graph.receiver(graph.plan.receiver).trajectories
    assert sorted(terms) == approx(sorted(each.utilities[0] for each in trajectories))


def test_a_weight_of_1_leaves_one_criterion():
    sweep = weight_sweep(teaching_scene(), "receiver", "ball_distance", weights=[1.0])
    assert sweep.set_index("vertex").utility.to_dict() == approx({"l4": 0, "l7": 4 / 30, "l9": 5 / 30})


@pytest.mark.parametrize(
    ("mistake", "cause"),
    [
        (lambda: efficiency_trials([]), "at least one scene"),
        (lambda: efficiency_trials(teaching_scene(), attempts=0), "attempts"),
        (lambda: efficiency_trials(teaching_scene(), full_budget=Budget()), "needs a limit"),
        (lambda: efficiency_trials(teaching_scene(), judge="paper"), "judge must be"),
        (lambda: efficiency_trials(teaching_scene(), judge=lambda *_, **__: True), "must give PlayOuts"),
        (lambda: efficiency_trials(teaching_scene(), shares=0.5), "shares must be a list"),
        (lambda: efficiency_trials([teaching_scene(), teaching_scene().replace(mode="goal_l")]), "scene 1: play is"),
        (lambda: score_planners({"paper": PaperPlanner()}), "give yours another"),
        (lambda: score_planners({"mine": PaperPlanner}), "'mine' is no planner"),
        (lambda: score_planners(PaperPlanner()), "by name"),
        (lambda: score_planners(baseline="best"), "no planner 'best'"),
        (lambda: claims.claim_tests(made_up_trials(abs, abs, scene_count=1)), "two scenes"),
        (lambda: claims.claim_tests(made_up_trials(abs, abs), "mine"), "trials of 'mine'"),
        (lambda: utility_terms(teaching_scene(), planner=PAPER_ARMS[WITHOUT]), "no utilities"),
    ],
)
def test_mistakes_are_named(mistake, cause):
    with pytest.raises(ValueError, match=cause):
        mistake()
