import os
import subprocess
import sys

import joblib
import numpy as np
import pytest
from builders import any_scene
from hypothesis import given
from hypothesis import strategies as st
from staging import scene_with

from soccerlab import Physics, Plan
from soccerlab.experiments.judge.agreement import (
    chances_and_tallies,
    disagreement_table,
    judge_agreement,
    judge_trials,
    kickable_scenes,
)
from soccerlab.trials import Behaviour, play_out, play_out_all, stored_trials, trace_play_out
from soccerlab.world import PlayerType, ServerParams, player_index

NO_NOISE = Physics(ServerParams(ball_rand=0, player_rand=0), (PlayerType(kick_rand=0),))
NERVE = 0.77  # The tests of what a tackle does must not hang on the fit of when one is tried.
ASLEEP = Behaviour(attackers_notice=0, defenders_notice=0, pressing=0, attackers_follow=0, defenders_follow=0)
any_kick = st.tuples(st.floats(-4, 4), st.floats(-4, 4))


def share(outcome, scene, velocity, **options):
    return (play_out(scene, velocity, **options).outcome == outcome).mean()


@pytest.mark.parametrize(
    ("scene", "velocity", "outcome"),
    [
        (scene_with(l7=(12, 0, 180)), (1.5, 0), "kept"),
        (scene_with(l7=(20, 0, 180), r4=(10, 0, 180)), (1.5, 0), "lost"),
        (scene_with(l7=(12, 0, 180), **{f"r{n}": (5, -20 - n, 0) for n in range(2, 12)}), (1.5, 0), "offside"),
        (scene_with(kicker=(0, 30)), (0, 2), "out"),
        (scene_with(kicker=(45, 0)), (2.5, 0), "goal"),
        (scene_with(kicker=(45, 12)), (2.5, 0), "out"),
        (scene_with(kicker=(-45, 0)), (-2.5, 0), "own_goal"),
    ],
)
def test_plain_cases(scene, velocity, outcome):
    assert share(outcome, scene, velocity) > 0.9


def with_server(scene, **parameters):
    return scene.replace(physics=Physics(NO_NOISE.server._replace(**parameters), NO_NOISE.types))


def only(player, value, others=0):
    return np.where(np.arange(22) == player_index(player), value, others)


BEYOND_THE_LINE = scene_with(l7=(12, 0, 180), **{f"r{n}": (5, -20 - n, 0) for n in range(2, 12)})
BEFORE_GOAL = scene_with(kicker=(45, 0))


@pytest.mark.parametrize(
    ("scene", "velocity", "outcome"),
    [
        *[
            (BEYOND_THE_LINE.replace(mode=f"{mode}_l"), (1.5, 0), "kept")
            for mode in ("kick_in", "corner_kick", "goal_kick")
        ],
        (BEYOND_THE_LINE.replace(mode="free_kick_l"), (1.5, 0), "offside"),
        (with_server(BEYOND_THE_LINE, use_offside=0), (1.5, 0), "kept"),
        (BEFORE_GOAL.replace(mode="free_kick_l"), (2.5, 0), "goal"),
        (BEFORE_GOAL.replace(mode="indirect_free_kick_l"), (2.5, 0), "out"),
        (with_server(scene_with(kicker=(45, 9)), goal_width=20), (2.5, 0), "goal"),
        (with_server(scene_with(kicker=(45, 5)), goal_width=8), (2.5, 0), "out"),
        (with_server(scene_with(l7=(16, 0, 180)), keepaway=1), (2.5, 0), "out"),
        (scene_with(kicker=(-45, 0), r4=(-49, 0, 0)).replace(mode="penalty_taken_l"), (-2.5, 0), "goal"),
        (scene_with(kicker=(-45, 0), r1=(-49.3, 0, 0)).replace(mode="penalty_taken_l"), (-2.5, 0), "lost"),
    ],
)
def test_it_plays_by_the_rules_of_the_scene(scene, velocity, outcome):
    assert share(outcome, scene, velocity) > 0.9
    assert share(outcome, scene.turned(), -np.array(velocity)) > 0.9
    trace = trace_play_out(scene, velocity)
    assert trace.ball[-1, :2] == pytest.approx(play_out(scene, velocity, repeats=1).end[0])
    assert np.abs(trace.players[1, :, :2] - scene.players[:, :2]).max() < 1.2


def test_defenders_wait_until_a_goal_kick_has_left_the_area():
    scene = scene_with(kicker=(-47, 0), r4=(-42.1, 0, 180), l7=(-25, 0, 180))
    assert np.median(play_out(scene, (2.3, 0)).end[:, 0]) < -40
    assert play_out(scene.replace(mode="goal_kick_l"), (2.3, 0)).end[:, 0].min() > -36


def test_the_ball_rebounds_from_a_post_at_full_speed():
    trace = trace_play_out(with_server(scene_with(kicker=(45, 7.07))), (2, 0), behaviour=ASLEEP)
    assert trace.ball[:, 0].max() <= 52.44 - 0.06 - 0.085
    assert trace.ball[6, 2:] == pytest.approx((-2 * 0.94**6, 0), abs=1e-6)
    outcomes = [trace_play_out(with_server(scene_with(kicker=(45, y))), (2, 0)).outcome for y in (6.93, 7.21)]
    assert outcomes == ["goal", "out"]


def test_a_player_rebounds_from_a_post():
    scene = with_server(scene_with(r4=(51.9, 7.07, 0)))
    players = scene.players.copy()
    players[player_index("r4"), 2] = 0.3
    still = ASLEEP._replace(defenders_carry_on=0)
    path = trace_play_out(scene.replace(players=players), (0, 1), behaviour=still).players[:, player_index("r4")]
    # He meets it 0.36 m from its centre, after 0.18 of his 0.3 m.
    assert path[1, :4] == pytest.approx((51.96, 7.07, -0.12, 0), abs=1e-6)


def test_a_ball_that_the_kicker_is_nearest_to_is_not_left_lying():
    """On the server, somebody of each team comes for it although the kicker could be there long before."""
    assert share("lost", scene_with(r4=(13, 0, 180)), (0.02, 0)) > 0.5
    played = play_out(scene_with(l7=(4, 16, -90)), (0.25, 0))
    assert np.mean(played.kept & (played.cycles < 30)) > 0.3


def test_a_tackler_acts_again_after_ten_cycles():
    scene = with_server(scene_with(r4=(2.1, 0, -180)))
    keen = Behaviour(contesting=1, defenders_notice=1, distraction=0, soft_kick_notice=1, defenders_give_up=100)
    path = trace_play_out(scene, (0, 2.2), behaviour=keen._replace(tackle_nerve=NERVE)).players[:, player_index("r4")]
    assert np.abs(np.diff(path, axis=0)).sum(axis=1).nonzero()[0][0] == 10


def test_a_defender_at_the_ball_contests_the_kick_but_not_a_restart():
    scene = scene_with(l7=(0.6, 12, -90), r4=(0.6, -1, 90))
    spared = [scene.replace(mode="free_kick_l"), scene.replace(grounded=only("r4", 5))]
    keen = Behaviour(contesting=1)
    sideways = [abs(trace_play_out(each, (0, 2), behaviour=keen).ball[1, 2]) for each in (scene, *spared)]
    assert sideways[0] > 0.25 > max(sideways[1:])


def test_a_player_on_the_ground_or_out_of_stamina_is_late():
    scene = scene_with(l7=(20, 0, 180), r4=(11, 3.5, -90))
    rested = share("lost", scene, (2.2, 0))
    assert share("lost", scene.replace(grounded=only("r4", 9)), (2.2, 0)) < 0.05
    assert share("lost", scene.replace(stamina=only("r4", 0, 8000)), (2.2, 0)) < rested - 0.3


def test_a_batch_gives_the_same_on_any_number_of_cores():
    scenes = [scene_with(l7=(12, 0, 180)), scene_with(l7=(20, 0, 180), r4=(10, 0, 180)).turned()]
    results = []
    for cores in (1, 3):
        with joblib.parallel_config(n_jobs=cores):
            results.append(play_out_all(scenes, [(1.5, 0), (-1.5, 0)], repeats=6000))
    assert np.array_equal(results[0].end, results[1].end)
    assert len(np.unique(results[0].end[0, :, 0])) == 6000
    assert results[0].kept.mean(axis=1) == pytest.approx([1, 0], abs=0.1)
    assert np.median(results[0].first, axis=1).tolist() == [player_index("l7"), player_index("l4")]
    assert results[0].end[1, :, 0].max() < 0
    assert play_out_all([], []).kept.shape == (0, 200)
    with pytest.raises(ValueError, match=r"scene 1: .* stopped"):
        play_out_all([scenes[0], scenes[0].replace(mode="goal_l")], np.ones((2, 2)))


def test_it_runs_uncompiled_with_the_same_answers():
    code = "from staging import *; from soccerlab.trials import play_out; "
    call = "play_out(scene_with(l7=(20, 0, 180), r4=(11, 4, -90)), (2.2, 0), repeats=5).cycles.tolist()"
    environment = os.environ | {"NUMBA_DISABLE_JIT": "1", "PYTHONPATH": os.pathsep.join(sys.path)}
    printed = subprocess.check_output([sys.executable, "-c", f"{code}print({call})"], env=environment, text=True)
    assert printed.strip() == str(eval(call))


def test_the_ball_rolls_as_on_the_server():
    trace = trace_play_out(scene_with().replace(physics=NO_NOISE), (1, 0), behaviour=ASLEEP)
    assert trace.ball[[1, 2, 5, 10, 20, 50], 0] - 0.6 == pytest.approx(
        [1, 1.94, 4.4349, 7.6897, 11.8316, 15.9112], abs=1e-4
    )
    assert (trace.outcome, trace.first, trace.cycles) == ("unreached", None, 50)


def test_the_ball_scatters_as_on_the_server():
    scene = scene_with().replace(physics=Physics(types=NO_NOISE.types))
    after_ten = [trace_play_out(scene, (2.5, 0), seed=seed, behaviour=ASLEEP).ball[10, 1] for seed in range(400)]
    assert np.std(after_ten) == pytest.approx(0.73, rel=0.1)


def test_a_ball_kicked_into_the_kicker_rebounds():
    trace = trace_play_out(scene_with().replace(physics=NO_NOISE), (-0.5, 0))
    assert trace.ball[1, 2] == pytest.approx(0.047)


def test_only_a_goalkeeper_in_his_area_catches():
    def outcome(x, keeper):
        scene = scene_with(kicker=(x - 6, 0), **{keeper: (x, 1.2, -90)}).replace(physics=NO_NOISE)
        return trace_play_out(scene, (0.6, 0), behaviour=ASLEEP).outcome

    assert [outcome(42, "r1"), outcome(42, "r2"), outcome(25, "r1")] == ["caught", "unreached", "unreached"]


def test_a_tackle_slows_a_ball_that_is_out_of_reach():
    scene = scene_with(l7=(14, 0, 180), r4=(3.0, 1.45, -90))
    alert = Behaviour(defenders_notice=1, distraction=0, pressing=0, tackle_nerve=NERVE)

    def slowed(tackling):
        behaviour = alert._replace(tackling=tackling)
        return np.mean(
            [trace_play_out(scene, (2.4, 0), seed=seed, behaviour=behaviour).ball[2, 2] < 1.5 for seed in range(200)]
        )

    assert slowed(0) == 0
    assert slowed(1) == pytest.approx(1 - (1.45 / 2) ** 6, abs=0.15)


def test_facing_reaction_and_type_decide_a_close_race():
    def lost(body=-90, kind=0, **behaviour):
        physics = Physics(types=(PlayerType(), PlayerType(dash_power_rate=0.004)))
        scene = scene_with(l7=(20, 0, 180), r4=(11, 4.2, body)).replace(
            physics=physics, types=kind * (np.arange(22) == 14)
        )
        return share("lost", scene, (2.2, 0), repeats=500, behaviour=Behaviour(**behaviour))

    assert lost() - 0.1 > max(lost(body=90), lost(kind=1), lost(defenders_notice=0.2))


@given(any_scene, any_kick, st.integers(0, 1000))
def test_a_trace_is_the_first_play_out_and_keeps_to_physics(scene, velocity, seed):
    played, trace = play_out(scene, velocity, repeats=3, seed=seed), trace_play_out(scene, velocity, seed=seed)
    assert (trace.outcome, trace.cycles) == (played.outcome[0], played.cycles[0])
    assert trace.ball[-1, :2] == pytest.approx(played.end[0])
    assert trace.players[0, :, :4] == pytest.approx(scene.players[:, :4], nan_ok=True)
    assert np.linalg.norm(trace.ball[:, 2:], axis=-1).max() <= 3.15 * 0.94
    assert np.linalg.norm(trace.players[:, scene.active, 2:4], axis=-1).max() <= 1.05 * 1.1 * 0.4
    assert np.isin(played.first[played.kept], scene.teammates).all()
    assert np.isin(played.first[played.outcome == "lost"], scene.opponents).all()
    assert not played.gain[~played.kept].any()


@given(any_scene, any_kick)
def test_either_side_gets_the_same_verdicts(scene, velocity):
    one, other = play_out(scene, velocity, repeats=5), play_out(scene.turned(), -np.array(velocity), repeats=5)
    assert one.outcome.tolist() == other.outcome.tolist()
    assert one.gain == pytest.approx(other.gain)
    assert one.end == pytest.approx(-other.end)


def test_seeds_and_shapes():
    scene, kicks = scene_with(l7=(12, 0, 180)), [(1.5, 0), (2, 0), (1, 1)]
    first, again, other = (play_out(scene, kicks, repeats=7, seed=seed) for seed in (1, 1, 2))
    assert first.end.shape == (3, 7, 2)
    assert np.array_equal(first.end, again.end)
    assert not np.array_equal(first.end, other.end)
    assert play_out(scene, np.empty((0, 2))).kept.shape == (0, 200)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"velocities": (1, 2, 3)}, "shape"),
        ({"velocities": (np.nan, 0)}, "finite"),
        ({"velocities": "fast"}, "numbers"),
        ({"repeats": 0}, "repeats"),
        ({"seed": "one"}, "seed"),
        ({"behaviour": {"pressing": 0}}, "Behaviour"),
        ({"behaviour": Behaviour(doubt=None)}, "doubt"),
        ({"scene": scene_with().replace(mode="goal_l")}, "stopped"),
        ({"scene": scene_with().replace(mode="free_kick_r")}, "right team"),
        ({"scene": scene_with().replace(physics=Physics.from_parameters({"wind_force": 1}))}, "wind_force"),
        ({"repeats": 10**9}, "at most"),
        ({"scene": scene_with().replace(ball=(5, 0, 0, 0))}, "cannot kick"),
    ],
)
def test_bad_input(arguments, message):
    with pytest.raises(ValueError, match=message):
        play_out(**{"scene": scene_with(), "velocities": (1, 0)} | arguments)


def test_it_agrees_with_the_real_server():
    stored, scores = stored_trials("test"), judge_agreement(judge_trials(repeats=30))
    assert scores.trials.to_dict() == {"all": len(stored), **stored.chosen_by.value_counts()}
    assert scores.auc["all"] > 0.88
    assert scores.calibration_error["all"] < 0.06


def test_a_stated_chance_and_the_tally_are_seldom_far_apart(sample):
    scenes = kickable_scenes([sample], count=150)
    assert {scene.mode for scene in scenes} > {"play_on"}
    assert (disagreement_table(chances_and_tallies(scenes, repeats=100)).far_apart_low <= [0.02, 0.05]).all()

    def boaster(scene, budget):
        return Plan.for_kick(scene, scene.kicked_velocity(1, 0), probability=1.0)

    assert disagreement_table(chances_and_tallies(scenes[:30], {"boaster": boaster})).far_apart["boaster"] > 0.5
