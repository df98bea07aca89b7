import numpy as np
import pytest
from builders import any_scene
from hypothesis import given
from hypothesis import strategies as st
from staging import scene_with

from soccerlab import Physics
from soccerlab.experiments.judge_agreement import judge_agreement, judge_trials
from soccerlab.trials import Behaviour, play_out, trace_play_out
from soccerlab.world import PlayerType, ServerParams

NO_NOISE = Physics(ServerParams(ball_rand=0, player_rand=0), (PlayerType(kick_rand=0),))
ASLEEP = Behaviour(attackers_notice=0, defenders_notice=0, pressing=0)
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
    alert = Behaviour(defenders_notice=1, distraction=0, pressing=0)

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
    assert trace.players[0, :, :4] == pytest.approx(scene.players[:, :4])
    assert np.linalg.norm(trace.ball[:, 2:], axis=-1).max() <= 3.15 * 0.94
    assert np.linalg.norm(trace.players[:, :, 2:4], axis=-1).max() <= 1.05 * 1.1 * 0.4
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
        ({"repeats": 0}, "repeats"),
        ({"repeats": 10**9}, "at most"),
        ({"scene": scene_with().replace(ball=(5, 0, 0, 0))}, "cannot kick"),
    ],
)
def test_bad_input(arguments, message):
    with pytest.raises(ValueError, match=message):
        play_out(**{"scene": scene_with(), "velocities": (1, 0)} | arguments)


def test_it_agrees_with_the_real_server():
    scores = judge_agreement(judge_trials(repeats=30))
    assert scores.trials.to_dict() == {"all": 2644, "random": 2095, "team": 549}
    assert scores.auc["all"] > 0.88
    assert scores.calibration_error["all"] < 0.06
