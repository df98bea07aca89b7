"""The paper's equations and stages against numbers worked out by hand."""

import math

import pytest
from pytest import approx

from soccerlab.passing.paper import equations, stages, teaching_scene
from soccerlab.passing.paper.stages import Cone, Reach, Runner
from soccerlab.world import PlayerType, ServerParams, player_index
from soccerlab.world.voronoi import voronoi_cells

KIND, SERVER = PlayerType(), ServerParams()
REACH = Reach((0.0, 0.0), 100.0, 2.7, 45.0, 0.94)


def box(left, top, right, bottom):
    return [(left, top), (right, top), (right, bottom), (left, bottom)]


def at(x, y):
    return Runner(11, (x, y), math.hypot(x, y), math.degrees(math.atan2(y, x)), 1.0, 1.085)


@pytest.mark.parametrize(
    ("offset", "body", "power"),
    [((0.385, 0), 0, 100), ((0, 0.735), 0, 75), ((1.085, 0), 180, 50), ((-0.385, 0), -171, 98.75)],
)
def test_equation_1(offset, body, power):
    assert equations.acting_power(offset, body, KIND, SERVER) == approx(power)


def test_equations_2_and_3_and_the_servers_caps():
    assert equations.top_ball_speed(75, KIND, SERVER) == approx(2.025)
    assert equations.flight_length(2.025, 0.94) == approx(33.75)
    strong = KIND._replace(kick_power_rate=0.05)
    assert equations.top_ball_speed(100, strong, SERVER) == approx(2.7)
    assert equations.top_ball_speed(100, strong, SERVER._replace(ball_accel_max=4.0)) == approx(3.0)


def test_equations_4_to_6():
    assert equations.factor_values([10, 40, 0]).tolist() == [0.25, 1, 0]
    assert equations.factor_values([10, 40, 0], more_is_better=False).tolist() == [0.75, 0, 1]
    assert equations.factor_values([0, 0]).tolist() == [0, 0]
    assert equations.utility([0.2, 0.8], [1.0, 0.25]) == approx(0.4)
    assert equations.reassessed(0.4, 0.9) == approx(0.65)


def test_equations_7_to_9():
    assert [equations.trajectory_count(170, 195, share) for share in (0, 0.28, 0.5, 1)] == [1, 7, 13, 25]
    assert equations.mean_utility([0.2, 0.4, 0.9]) == approx(0.5)
    assert equations.interceptor_threshold([0.7, 0.1, 0.4], 0.25) == approx(0.35)


def test_equations_10_to_12():
    assert equations.distance_along((1, 1), (0.6, 0.8), (11, 6)) == approx(10)
    assert equations.point_along((1, 1), (0.6, 0.8), 10) == approx((7, 9))
    assert equations.run_time(5, 1, 0.8) == approx(5)
    assert equations.run_time(0.9, 1, 0.8) == 0


def test_equations_13_to_16():
    assert equations.speed_to_beat(3.88, 2, 0.94) == approx(2)  # 2 + 1.88 m in two cycles
    assert equations.speed_to_beat(3.88, 0, 0.94) == math.inf
    assert equations.speed_to_stop_at(30, 0.94) == approx(1.8)
    assert equations.kick_power(1.8, 2.4) == approx(75)
    assert equations.with_safe_zones([0.8, 0.6, 0.4], [0, 5, 20]) == approx([0.4, 0.425, 0.7])


def test_the_teaching_scene_straight_ahead():
    scene = teaching_scene()
    reach = stages.reach_area(scene)
    assert (reach.acting_power, reach.speed, reach.radius) == approx((87.5, 2.3625, 39.375))
    run = stages.interception(reach, 0.0, stages.runner(scene, player_index("r6")))
    assert (run.distance, *run.point, run.cycles, run.speed) == approx((8, 8, 0, 4.915, 1.8305), abs=1e-4)
    spots = [
        spot if active else (math.nan,) * 2 for spot, active in zip(scene.players[:, :2], scene.active, strict=True)
    ]
    power = stages.power_range(reach, 0.0, voronoi_cells(spots)[player_index("l9")].tolist(), [run])
    assert power == approx((525 / 32, 33, 1.8305, 1.98, 2.492), abs=1e-3)
    assert power.speed() == approx(1.9052, abs=1e-4)


def test_a_cell_that_the_disc_cuts_between_corners_receives():
    assert stages.can_receive(box(36, -30, 50, 30), REACH)
    assert stages.pass_cone(box(36, -30, 50, 30), REACH) == approx((-36.8699, 36.8699), abs=1e-4)
    assert not stages.can_receive(box(46, -30, 50, 30), REACH)


def test_a_cone_may_cross_180_degrees_or_be_the_whole_circle():
    cone = stages.pass_cone(box(-20, -10, -10, 10), REACH)
    assert cone == approx((135, 225))
    assert stages.spread_headings(cone, 3) == approx([150, -180, -150])
    assert stages.can_receive(box(-50, -50, 50, 50), REACH)
    assert stages.pass_cone(box(-50, -50, 50, 50), REACH) == (-180, 180)


def test_interceptors_are_nearer_than_the_receiver_and_within_90_degrees_of_the_cone():
    inside, beside, behind, beyond = at(5, 0), at(-1, 10), at(-4, 10), at(21, 0)
    assert stages.find_interceptors(at(20, 0), Cone(-10, 10), [inside, beside, behind, beyond]) == [inside, beside]


def test_a_foot_behind_the_ball_is_ignored_and_a_man_on_the_line_blocks():
    assert stages.interception(REACH, 0.0, at(-1, 3)) is None
    power = stages.power_range(REACH, 0.0, box(10, -5, 60, 5), [stages.interception(REACH, 0.0, at(5, 1))])
    assert power.empty
    assert stages.power_range(REACH, 0.0, box(10, -5, 60, 5), []) == approx((10, 60, 0.6, 2.7, 35))
