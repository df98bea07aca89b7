"""What the referee allows reaches the planners and the probability."""

import copy

import numpy as np
import pytest
from builders import any_scene, random_scene
from hypothesis import given

import soccerlab as sl
from soccerlab.passing import DefaultPlanner, checked_plan, kick_map
from soccerlab.passing.paper import teaching_scene
from soccerlab.trials import play_out
from soccerlab.world import ZONES, Physics, SceneError, modes, pitch, player_index, rules
from soccerlab.world.scene_record import SCENE_RECORD, pack_scene
from soccerlab.world.vision import believed_scene
from soccerlab.world.zones import maps_facing_right

OFFSIDE_MATE = {"l7": (9.5, 0), "l9": (30, 0), "r1": (50, 0), "r2": (20, 25)}
OPEN_GOAL = {"l7": (39.5, 0), "l9": (30, 10), "r1": (50, 30), "r2": (45, -30)}


def scene_of(spots, mode="play_on", **parameters):
    """The first player has the ball half a metre to his right; everybody faces it."""
    kicker, (x, y) = next(iter(spots.items()))
    players = np.full((22, 5), np.nan)
    for name, spot in spots.items():
        players[player_index(name)] = *spot, 0, 0, np.degrees(np.arctan2(y - spot[1], x + 0.5 - spot[0]))
    return sl.Scene((x + 0.5, y, 0, 0), players, kicker, physics=Physics.from_parameters(parameters), mode=mode)


@pytest.mark.parametrize("mode", ["kick_in_l", "corner_kick_l", "goal_kick_l"])
def test_nobody_is_offside_at_some_restarts(mode):
    scene = scene_of(OFFSIDE_MATE, mode)
    assert sl.pass_probability(scene, (2.3, 0)) > 0.9
    assert scene.turned().mode == mode[:-1] + "r"
    assert sl.plan_pass(scene.turned()).receiver == player_index("r9")


@pytest.mark.parametrize("mode", ["play_on", "free_kick_l", "indirect_free_kick_l", "kick_off_l"])
def test_at_other_kicks_offside_counts_unless_the_log_turns_it_off(mode):
    scene = scene_of(OFFSIDE_MATE, mode)
    assert sl.pass_probability(scene, (2.3, 0)) < 0.01
    assert sl.plan_pass(scene) is None
    rated = DefaultPlanner().rate(scene, (2.3, 0))
    assert rated.kind == "clearance" and "Offside: l9" in rated.explain() and "meets" not in rated.explain()
    assert sl.pass_probability(scene_of(OFFSIDE_MATE, mode, use_offside=0), (2.3, 0)) > 0.9


def test_the_referee_called_offside_only_where_the_rules_see_it(sample):
    called = sample.passes[sample.passes.outcome.str.startswith("offside")]
    assert len(called) and all(
        sample.scene(kick.frame, kicker=kick.player).offside.any() for kick in called.itertuples()
    )
    for kick in sample.passes[sample.passes.kept].itertuples():
        assert not sample.scene(kick.frame, kicker=kick.player).offside[kick.receiver]


def test_an_indirect_free_kick_does_not_score():
    assert sl.plan_pass(scene_of(OPEN_GOAL, "free_kick_l")).kind == "shot"
    scene = scene_of(OPEN_GOAL, "indirect_free_kick_l")
    assert sl.plan_pass(scene).receiver == player_index("l9")
    assert sl.pass_probability(scene, (2.6, 0)) < 0.01


def test_a_narrow_goal_is_narrow():
    assert sl.pass_probability(scene_of(OPEN_GOAL), (2.4, 1.0)) > 0.9
    assert sl.pass_probability(scene_of(OPEN_GOAL, goal_width=7.32), (2.4, 1.0)) < 0.05


@pytest.mark.parametrize("turn", [False, True])
@pytest.mark.parametrize(("taker", "mate", "keeper"), [("l7", "l9", "r1"), ("r7", "r9", "l1")])
def test_in_a_shoot_out_both_teams_shoot_at_the_goal_near_the_ball(taker, mate, keeper, turn):
    scene = scene_of({taker: (41.5, 0), mate: (45, -10), keeper: (50, 5)}, f"penalty_taken_{taker[0]}")
    scene, sign = (scene.turned(), -1) if turn else (scene, 1)
    plan = sl.plan_pass(scene)
    assert plan.kind == "shot" and plan.probability > 0.9 and not plan.alternatives
    assert plan.meeting_point[0] == pytest.approx(52.5 * sign)
    assert sl.pass_probability(scene, plan.velocity) == pytest.approx(plan.probability)
    assert np.nanmax(np.abs(believed_scene(scene).players - scene.players)[:, :2]) < 2


KEEPAWAY = {"l7": (-0.5, 0), "l9": (14, 0), "l8": (-6, 6), "r2": (0, -9)}


def test_keepaway_is_played_inside_its_area():
    assert sl.pass_probability(scene_of(KEEPAWAY, use_offside=0), (2, 0)) > 0.9
    scene = scene_of(KEEPAWAY, use_offside=0, keepaway=1)
    assert sl.pass_probability(scene, (2, 0)) == pytest.approx(play_out(scene, (2, 0)).kept.mean(), abs=0.05)
    assert sl.plan_pass(scene).receiver == player_index("l8")


@pytest.mark.xfail(
    reason="The model states 11 %. In the judge too, he runs in and meets one ball in eight before it is out.",
    raises=AssertionError,
    strict=True,
)
def test_a_pass_to_one_who_stands_outside_the_keepaway_area_is_lost_nine_times_in_ten():
    assert sl.pass_probability(scene_of(KEEPAWAY, use_offside=0, keepaway=1), (2, 0)) < 0.1


def test_opponents_wait_outside_the_area_at_a_goal_kick():
    spots = {"l1": (-47.5, 9), "l2": (-38, -9), "r9": (-35.5, 0)}
    slow = (0.65, -1.3)
    assert sl.pass_probability(scene_of(spots, "goal_kick_l"), slow) > sl.pass_probability(scene_of(spots), slow) + 0.02


def test_a_player_on_the_ground_lets_the_ball_pass():
    scene = scene_of({"l7": (-0.5, 0), "l9": (18, 0), "r9": (8, 0), "r1": (50, 0), "r2": (30, 25)})
    down = np.where(np.arange(22) == player_index("r9"), 1, 0)
    up_in_time, too_late = (sl.pass_probability(scene.replace(grounded=down * left), (2.2, 0.2)) for left in (1, 9))
    assert up_in_time < 0.2 and too_late > 0.9


@pytest.mark.parametrize("call", [sl.plan_pass, kick_map, lambda scene: sl.pass_probability(scene, (1, 0))])
@pytest.mark.parametrize(
    ("scene", "cause"),
    [
        (scene_of(OPEN_GOAL, "foul_charge_r"), r"stopped \(foul_charge_r\)"),
        (scene_of(OPEN_GOAL, "before_kick_off"), "stopped"),
        (scene_of(OPEN_GOAL, "penalty_setup_l"), "stopped"),
        (scene_of(OPEN_GOAL, "unknown"), "unknown"),
        (scene_of(OPEN_GOAL, "kick_in_r"), "only the right team"),
        (scene_of({"l7": (0, 34.3), "l9": (0, 20)}), "out of play"),
        (scene_of(OPEN_GOAL, keepaway=1), "keepaway area"),
        (scene_of(OPEN_GOAL).replace(grounded=np.arange(22) == 6), "l7 cannot kick: he lies on the ground"),
        (scene_of(OPEN_GOAL, wind_force=20, wind_rand=0.1), "wind_force is 20"),
        (scene_of(OPEN_GOAL, catch_probability=0.5), "catch_probability"),
        (scene_of(OPEN_GOAL, "goal_kick_l", proper_goal_kicks=1), "proper_goal_kicks"),
        (scene_of(OPEN_GOAL).replace(physics=Physics().not_simulated()), "not played on the simulator"),
    ],
)
def test_what_cannot_be_played_is_refused_with_the_cause(call, scene, cause):
    with pytest.raises(ValueError, match=cause):
        call(scene)


def test_parameters_without_effect_do_not_stop_planning(final_2012):
    assert sl.plan_pass(scene_of(OPEN_GOAL, wind_force=20, wind_none=1, proper_goal_kicks=1)).kind == "shot"
    assert sl.plan_pass(final_2012.scene(int(final_2012.passes.frame[0]))).probability > 0.5


def test_dash_limits_slow_the_race():
    spots = {"l7": (-0.5, 0), "l9": (22, 0), "r9": (15, 5), "r1": (50, 0), "r2": (30, 25)}
    usual = sl.pass_probability(scene_of(spots), (2.1, 0))
    assert sl.pass_probability(scene_of(spots, max_dash_power=50), (2.1, 0)) > usual + 0.05
    spots["r9"] = 2.1, 1.4  # He has no time to turn, so he must step aside.
    free, straight = (sl.pass_probability(scene_of(spots, dash_angle_step=step), (2.1, 0)) for step in (1, 180))
    assert straight > free


def test_every_mode_is_open_play_a_restart_or_a_stoppage():
    open_play = {mode for mode in modes.NAMES if not rules.is_stoppage(mode) and rules.restart_side(mode) < 0}
    assert open_play == {"play_on", "drop_ball"}


def test_the_team_that_has_the_restart_kicks():
    scene = scene_of({"l7": (0, 0), "r7": (1.3, 0)}).replace(kicker=None)
    assert (scene.kicker, scene.replace(kicker=None, mode="free_kick_r").kicker) == (6, 17)


def test_the_server_clamps_a_direction_and_a_speed():
    scene = scene_of({"l7": (-0.5, 0), "r1": (50, 0), "r4": (10, 0)})
    np.testing.assert_array_equal(scene.kicked_velocity(100, 270), scene.kicked_velocity(100, 180))
    assert sl.pass_probability(scene, (52.5, 0)) == sl.pass_probability(scene, (3, 0)) < 0.2


@given(any_scene)
def test_a_scene_built_from_its_own_arrays_is_the_same(scene):
    assert sl.Scene(scene.ball, scene.players, scene.kicker, scene.neck) == scene == sl.Scene(**scene.arguments())


def test_no_edit_is_dropped():
    scene = scene_of(OPEN_GOAL)
    players = scene.players.copy()
    players[14], players[8] = (45, 0, 0, 0, 180), np.nan
    edited = scene.replace(players=players)
    assert edited == sl.Scene(scene.ball, players) and edited.active[14] and not edited.active[8]
    assert scene.replace(active=np.arange(22) == 6).replace(active=scene.active) == scene
    with pytest.raises(ValueError, match="read-only"):
        scene.active[8] = False


def test_a_saved_scene_keeps_its_rules(tmp_path):
    scene = scene_of(OPEN_GOAL, "kick_in_l", goal_width=9, wind_rand=0.2)
    scene = scene.replace(ages=np.arange(22), grounded=np.arange(22) % 3, stamina=np.full(22, 3000))
    scene.save(tmp_path / "scene")
    assert sl.load_scene(tmp_path / "scene") == scene != scene.replace(ages=None)


def test_only_a_playable_plan_passes_the_check():
    scene = scene_of(OPEN_GOAL)
    plan = sl.plan_pass(scene)
    assert checked_plan(scene, plan) is plan and checked_plan(scene, None) is None
    for wrong, cause in [
        ((1, 0), "gave a tuple"),
        (sl.Plan(8, np.array([5.0, 0.0]), 100, 0), "with one kick"),
        (sl.Plan(8, np.array([1.0, 0.0]), 100, 90), "does not give its velocity"),
        (sl.Plan.for_kick(scene, (1, 0), "r1"), "no team-mate"),
        (sl.Plan.for_kick(scene, (1, 0), probability=70), "from 0 to 1"),
    ]:
        with pytest.raises(ValueError, match=cause):
            checked_plan(scene, wrong)


@pytest.mark.parametrize(
    ("slip", "cause"),
    [
        (lambda scene: scene.replace(mode="kick_in"), "no play mode"),
        (lambda scene: scene.replace(physics={"ball_decay": 0.9}), "must be a Physics"),
        (lambda scene: scene.replace(goalkeepers=[True] + [False] * 21), "goalkeepers must be"),
        (lambda scene: scene.replace(goalkeepers="l1"), "goalkeepers must be"),
        (lambda scene: scene.replace(player=scene.players), "no 'player' to replace"),
        (lambda scene: scene.replace(ages=np.full(22, -1)), "not ages -1"),
        (lambda scene: scene.kicked_velocity("hard", 0), "must be numbers"),
        (lambda scene: Physics({"ball_decay": 0.9}), "from_parameters"),
        (lambda scene: sl.plan_pass(scene, budget_ms="1"), "must be a number"),
        (lambda scene: sl.plan_pass(scene, ambition="0.5"), "must be a number"),
        (lambda scene: sl.plan_pass(scene, ambiton=0.5), "no option 'ambiton'"),
        (lambda scene: sl.plan_pass(scene, model="model.json"), "PassModel.load"),
        (lambda scene: DefaultPlanner()(scene, 5), "takes a Budget"),
        (lambda scene: DefaultPlanner().plan_all(scene), "list of scenes"),
        (lambda scene: kick_map(scene, heading_step="1"), "must be numbers"),
        (lambda scene: sl.pass_probability(scene, sl.plan_pass(scene)), "plan.velocity"),
    ],
)
def test_a_slip_is_named(slip, cause):
    with pytest.raises(ValueError, match=cause):
        slip(random_scene(0))


def test_a_scenes_error_keeps_its_cause_apart_from_its_place():
    stopped = teaching_scene().replace(mode="goal_l")
    with pytest.raises(SceneError) as alone:
        sl.plan_pass(stopped)
    with pytest.raises(SceneError) as listed:
        DefaultPlanner().plan_all([teaching_scene(), stopped])
    cause = "play is stopped (goal_l), so nobody may kick"
    assert (alone.value.cause, str(alone.value)) == (cause, f"scene: {cause}")
    sent = copy.copy(listed.value)  # As a worker sends it back.
    assert (sent.cause, str(sent)) == (cause, f"scene 1: {cause}")


@pytest.mark.parametrize("side", [0, 1])
def test_the_parts_of_a_turn_agree_with_a_turned_scene(side):
    scene = teaching_scene()
    seen, kicker = scene.turned() if side else scene, scene.kicker
    assert pitch.as_left_team(kicker, side) == seen.kicker
    assert pitch.as_left_team(np.array([-1, 0, 10, 11, 21]), side).tolist() == (
        [-1, 11, 21, 0, 10] if side else [-1, 0, 10, 11, 21]
    )
    x, y, _, _, body = seen.players[pitch.as_left_team(20, side)]
    assert pitch.point_facing_right((-9.0, -12.0), side) == (x, y)
    assert (pitch.attack_sign(side) * -9.0, pitch.heading_facing_right(-90.0, side)) == (x, body)
    at_him = np.eye(ZONES.size)[ZONES.zone_of((-9.0, -12.0))].reshape(ZONES.shape)
    assert maps_facing_right(at_him, side).argmax() == ZONES.zone_of((x, y))


def test_a_packed_scene_has_each_value_under_its_name():
    ages, stamina = np.arange(22.0), np.arange(22.0) + 5000
    scene = teaching_scene().replace(mode="goal_kick_l", ages=ages, stamina=stamina, grounded=ages == 16)
    records = np.zeros(1, SCENE_RECORD)
    pack_scene(scene.turned(), records.view(np.float64))
    [packed] = records
    assert (packed.kicker, packed.keepers, packed.server.goal_width) == (9, 1 + 2**11, 14.02)
    assert (packed.restart, packed.goal_counts, packed.goal_kick, packed.offside_applies) == (1, 1, 1, 0)
    assert (packed.players[8].x, packed.players[8].y, packed.kinds[8].kickable_margin) == (24, -7, 0.7)
    assert (packed.ages[16], packed.stamina[16], packed.grounded[16], packed.active.sum()) == (16, 5016, 1, 11)
