import joblib
import numpy as np
import pytest
from builders import random_scene
from hypothesis import given
from hypothesis import strategies as st

import soccerlab as sl
from soccerlab.attacks import Host, draw_scenes, in_the_judge
from soccerlab.attacks.played import OUTCOMES
from soccerlab.experiments import attack_scenes, attack_table
from soccerlab.team import ARMS, Orders, catch_ball, hold_ball, kick_to, look_at, run_to
from soccerlab.world import player_index


def scene_with(ball, mode="play_on", **places):
    """The first who is named is the kicker."""
    players = np.full((22, 5), np.nan)
    for name, (x, y, *body) in places.items():
        players[player_index(name)] = x, y, 0, 0, body[0] if body else 180 * (name[0] == "r")
    return sl.Scene([*ball, 0, 0], players, next(iter(places)), mode=mode)


def stand(belief):
    return Orders(({"turn": {"moment": 0.0}},), host_scramble=False)


def kick_once(velocity, others=lambda belief: None):
    def policy(belief):
        if belief.cycle == 1 and belief.can_kick:
            return kick_to(belief, velocity)
        return others(belief)

    return policy


def share(outcome, *arguments, **options):
    return np.mean(sl.play_attack(*arguments, repeats=10, **options).outcome == outcome)


@pytest.fixture(scope="module")
def scenes(sample):
    return attack_scenes(sample, 12).scene


def test_a_seed_decides_all(scenes):
    first, again, other = (sl.play_attack(scenes, repeats=5, seed=seed) for seed in (1, 1, 2))
    assert first.outcome.shape == (12, 5) and set(first.outcome.ravel()) <= set(OUTCOMES)
    np.testing.assert_array_equal(first.cycles, again.cycles)
    assert (first.cycles != other.cycles).mean() > 0.3 and len(set(first.outcome.ravel())) >= 3


@pytest.mark.parametrize(("attack", "repeats"), [("host", 40), ("pass-default", 2)])
def test_any_number_of_cores_gives_the_same(scenes, attack, repeats, monkeypatch):
    monkeypatch.setattr(in_the_judge, "_WORTH_WORKERS", 0.0)
    with joblib.parallel_config(n_jobs=1):
        alone = sl.play_attack(scenes, attack, repeats=repeats, noisy=True)
    with joblib.parallel_config(n_jobs=2):
        shared = sl.play_attack(scenes, attack, repeats=repeats, noisy=True)
    np.testing.assert_array_equal(alone.cycles, shared.cycles)
    np.testing.assert_array_equal(alone.match(11, 1).ball, shared.match(11, 1).ball)


def test_a_policy_that_gives_no_orders_is_the_host(scenes):
    asked = sl.play_attack(scenes, lambda belief: None, lambda belief: None)
    np.testing.assert_array_equal(asked.match(3).players, sl.play_attack(scenes).match(3).players)


@given(st.integers(0, 10_000), st.sampled_from(["scattered", "crowded", "one line"]))
def test_an_attack_is_a_match_that_obeys_the_physics_for_either_side(seed, layout):
    scene = random_scene(seed, layout)
    played, turned = sl.play_attack(scene, seed=seed), sl.play_attack(scene.turned(), seed=seed)
    match = played.match()
    assert len(match) == played.cycles[0, 0] + 1 <= 151 and played.outcome == turned.outcome
    np.testing.assert_allclose(match.ball, -turned.match().ball, atol=1e-9)
    np.testing.assert_allclose(match.players[0, :, :4], scene.players[:, :4], atol=1e-4)
    assert np.linalg.norm(np.diff(match.ball[:, :2], axis=0), axis=-1).max() < 3.6
    assert np.linalg.norm(np.diff(match.players[1:, :, :2], axis=0), axis=-1).max(initial=0) < 1.8
    assert match.score[scene.side] == (played.outcome[0, 0] == "goal")
    assert match.can_kick[
        match.touches.query("kind == 'kick'").frame, match.touches.query("kind == 'kick'").player
    ].all()


def test_the_actions_and_the_values_work_on_a_goal(scenes):
    played = sl.play_attack(scenes, repeats=20)
    scene, repeat = np.argwhere(played.outcome == "goal")[0]
    match, side = played.match(scene, repeat), scenes[scene].side
    assert match.actions.result.iloc[-1] == "goal" and match.actions.side.iloc[-1] == side
    assert sl.position_value(match)[-3, side] > 0.2
    assert (played.value[played.outcome == "goal"] == 1).all() and (played.value[played.outcome == "out"] == 0).all()
    assert 0 < played.value[played.outcome == "lost"].mean() < 0.2


@pytest.mark.parametrize("name", ARMS)
def test_every_shipped_policy_plays_on_both_sides(scenes, name):
    played = sl.play_attack(scenes[0], name, name, noisy=True)
    assert played.cycles[0, 0] > 1 and played.match().teams[scenes[0].side] == name


def test_one_against_one_mostly_ends_at_the_goal():
    duel = scene_with((30, 0), l9=(29.4, 0), r1=(50, 0))
    assert share("goal", duel) + share("caught", duel) >= 0.8
    assert share("goal", scene_with((30, 0), l9=(29.4, 0))) == 1


@pytest.mark.parametrize(
    ("mode", "velocity", "outcome", "call"),
    [
        ("play_on", (2.2, 0), "goal", "goal_l"),
        ("free_kick_l", (2.2, 0), "goal", "goal_l"),
        ("indirect_free_kick_l", (2.2, 0), "out", "goal_kick_r"),
        ("play_on", (1.5, 1.5), "out", "goal_kick_r"),
    ],
)
def test_the_referee_calls_a_ball_that_leaves_the_pitch(mode, velocity, outcome, call):
    played = sl.play_attack(scene_with((42, 0), mode, l9=(41.5, 0)), kick_once(velocity, stand), repeats=5)
    assert (played.outcome == outcome).all() and played.match().play_mode[-1] == call


def test_a_receiver_beyond_the_line_is_offside_but_not_at_a_kick_in():
    places = {"l7": (9.5, 33.9), "l9": (25, 30), "r1": (50, 0), "r2": (15, -20)}
    long_ball = kick_once((2.0, -0.5), lambda belief: None if belief.me == 8 else stand(belief))
    assert share("offside", scene_with((10, 33.9), **places), long_ball, stand) >= 0.9
    assert share("offside", scene_with((10, 33.9), "kick_in_l", **places), long_ball, stand) == 0
    assert share("offside", scene_with((10, 33.9), **places | {"r2": (45, -20)}), long_ball, stand) == 0


def test_the_taker_of_a_restart_may_not_dribble():
    def dribble(belief):
        if belief.can_kick and belief.cycle in (1, 4):
            return kick_to(belief, (0.6, 0))
        return Orders(({"dash": {"power": 100.0}},))

    played = sl.play_attack(scene_with((0, 0), "free_kick_l", l9=(-0.6, 0)), dribble)
    assert played.outcome == "lost" and played.match().play_mode[-1] == "free_kick_fault_l"


def test_opponents_keep_away_from_a_restart_until_it_is_taken():
    waits = sl.play_attack(scene_with((0, 0), "free_kick_l", l9=(-0.6, 0), r4=(3, 0)), stand).match()
    assert np.linalg.norm(waits.players[1:99, 14, :2], axis=1).min() > 9.1
    assert waits.play_mode[50] == "free_kick_l"


def test_a_defender_wins_a_ball_that_is_played_to_him_and_the_goalkeeper_catches_one():
    assert share("lost", scene_with((0, 0), l9=(-0.5, 0), r4=(12, 0)), kick_once((1.5, 0), stand)) == 1
    assert share("caught", scene_with((35, 0), l9=(34.5, 0), r1=(50, 0)), kick_once((2.0, 0), stand)) >= 0.9


def test_an_attack_ends_after_150_cycles():
    played = sl.play_attack(scene_with((0, 0), l9=(-0.5, 0)), hold_ball)
    assert played.outcome == "undecided" and played.cycles == 150


def test_a_defender_believes_and_is_ordered_in_his_own_frame():
    seen = []

    def to_a_point(belief):
        seen.append(belief)
        return run_to(belief, (-30, 10), within=0.5)

    match = sl.play_attack(scene_with((0, 0), l9=(-0.5, 0), r4=(20, 5)), hold_ball, to_a_point).match()
    assert seen[0].me == 3 and seen[0].place.tolist() == [-20, -5] and seen[0].opponent_can_kick
    assert seen[0].known.sum() == 2 and len(seen[30].earlier) == 10 and seen[30].memory is seen[0].memory
    assert match.players[-1, 14, :2] == pytest.approx((30, -10), abs=0.7)
    assert match.stamina[15, 14] < 7500


def test_a_noisy_view_is_old_and_coarse_where_the_true_one_is_exact(scenes):
    def errors(noisy):
        beliefs = []
        scene = scenes[1].attacking_right()
        match = sl.play_attack(scene, lambda belief: beliefs.append(belief), noisy=noisy).match()
        wrong = [np.linalg.norm(each.players[:, :2] - match.players[each.cycle - 1, :, :2], axis=1) for each in beliefs]
        return np.mean(wrong), np.mean([each.ages for each in beliefs])

    assert errors(False) == pytest.approx((0, 0), abs=1e-4)
    error, age = errors(True)
    assert 0.5 < error < 4 and 1 < age < 8


def test_pressing_lets_in_fewer_goals_and_defenders_who_never_tackle_more():
    drawn = draw_scenes(150)
    host = sl.play_attack(drawn, repeats=10).goal_rate
    assert sl.play_attack(drawn, defence="press").goal_rate < 0.75 * host
    assert sl.play_attack(drawn, repeats=10, host=Host(tackle_nerve=2.0)).goal_rate > 1.25 * host


def test_the_table_has_a_row_for_each_result(scenes):
    results = [sl.play_attack(scenes, repeats=10, seed=seed) for seed in (0, 1)]
    table = attack_table(results)
    assert table.goal_rate.tolist() == [each.goal_rate for each in results]
    assert (table.goal_rate_low < table.goal_rate).all() and (table.goal_rate < table.goal_rate_high).all()
    assert table[["goal_rate", *OUTCOMES[1:]]].sum(axis=1).tolist() == pytest.approx([1, 1])


def test_the_scenes_are_open_play_in_the_opponents_half(sample):
    table = attack_scenes(sample)
    assert all(scene.attacking_right().ball[0] > 0 and scene.kicker not in scene.goalkeepers for scene in table.scene)
    assert (table.outcome == "goal").sum() >= sum(sample.score) > 0
    assert table.frame[:5].equals(attack_scenes(sample, 5).frame)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"attack": "nobody"}, "no policy 'nobody'"),
        ({"defence": 7}, "a policy is a name or a callable"),
        ({"repeats": 0}, "repeats must be"),
        ({"repeats": 10**9}, "at most"),
        ({"seed": -1}, "seed must be"),
        ({"formations": "helios"}, "a pair"),
        ({"host": Host(notice=float("nan"))}, "ordinary numbers"),
        ({"attack": lambda belief: Orders(({"jump": {}},))}, "no action 'jump'"),
        ({"attack": lambda belief: Orders(({"dash": {"power": float("nan")}},))}, "ordinary numbers"),
        ({"scenes": []}, "none was given"),
    ],
)
def test_slips_are_named(scenes, options, message):
    with pytest.raises(ValueError, match=message):
        sl.play_attack(**{"scenes": scenes[0]} | options)


def test_a_stoppage_is_no_start(scenes):
    with pytest.raises(ValueError, match="scene 1: play is stopped"):
        sl.play_attack([scenes[0], scenes[1].replace(mode="goal_l")])


@pytest.mark.parametrize(("body", "y"), [(180, 0.7), (100, -0.7), (260, 0.7)])
def test_a_goalkeeper_who_is_told_to_catch_aims_by_himself(body, y):
    def keeper(belief):
        return catch_ball(belief) if belief.catch_chance and not belief.back_pass else stand(belief)

    scene = scene_with((43.5, 0), l9=(43, 0), r1=(50, y, body))
    shot = kick_once((1.5, 0), stand)
    assert share("caught", scene, shot, keeper) >= 0.9 and share("caught", scene, shot, stand) == 0


@pytest.mark.parametrize(("watched", "unseen"), [(1, 2), (2, 1)])
def test_a_defender_sees_the_man_at_whom_he_looks(watched, unseen):
    ages = []

    def defence(belief):
        ages.append(belief.ages[11:][[watched, unseen]])
        return stand(belief).also({"look_at_ball": {}}, look_at(belief.players[11 + watched]))

    sl.play_attack(scene_with((0.5, 0), l9=(0, 0), l2=(20, 10), l3=(20, -10), r2=(20, 0)), stand, defence, noisy=True)
    assert ages[20][0] <= 1 and ages[20][1] > 15
