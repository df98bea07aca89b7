"""Our physics against figures that rcssserver 19 gives, without noise."""

import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from soccerlab.world import PlayerType, ServerParams, kick, motion
from soccerlab.world.geometry import from_polar

SERVER, KIND = ServerParams(), PlayerType()


def near(expected):
    return pytest.approx(expected, abs=6e-5)


def test_rolling_distances():
    cycles = np.array([1, 2, 5, 10, 20, 50, np.inf])
    assert motion.roll_distance(1.0, cycles, 0.94) == near([1, 1.94, 4.4349, 7.6897, 11.8316, 15.9112, 16.6667])


def test_first_steps():
    steps = motion.first_step_for(np.array([10, 20, 30]), np.array([5, 10, 15]), 0.94)
    assert steps == near([2.2548, 2.6009, 2.9766])


@pytest.mark.parametrize(
    ("distance", "off", "speed"), [(0.385, 0, 2.7), (0.7, 45, 2.2275), (1.085, 0, 2.025), (1.085, 180, 1.35)]
)
def test_full_power(distance, off, speed):
    rate = kick.kick_rate(*from_polar(distance, 170 + off), 170, KIND, SERVER)
    assert math.hypot(*kick.kicked_velocity(100, 33, 0, 0, 170, rate, SERVER)) == near(speed)


def test_a_kick_and_the_two_frames_after_it():
    step = kick.kicked_velocity(100, 0, 0, 0, 0, kick.kick_rate(0.5, 0, 0, KIND, SERVER), SERVER)
    ball = motion.advance(0.5, 0, *step, SERVER.ball_decay)
    assert ball == near((3.0891, 0, 2.4338, 0))
    assert motion.advance(*ball, SERVER.ball_decay) == near((5.5229, 0, 2.2877, 0))


def test_a_kick_of_a_ball_at_the_side():
    step = kick.kicked_velocity(100, 0, 0, 0, 0, kick.kick_rate(0, 1, 0, KIND, SERVER), SERVER)
    assert motion.advance(0, 1, *step, SERVER.ball_decay) == near((1.7695, 1, 1.6633, 0))


def test_opposed_kicks_add_up():
    push = 100 * kick.kick_rate(0.5, 0, 0, KIND, SERVER) - 50 * kick.kick_rate(-0.5, 0, 180, KIND, SERVER)
    step = motion.next_step(0, 0, push, 0, SERVER.ball_accel_max, SERVER.ball_speed_max)
    assert motion.advance(0, 0, *step, SERVER.ball_decay) == near((1.2946, 0, 1.2169, 0))


def test_ten_dashes_and_a_turn():
    x, vx, reached = 0.0, 0.0, []
    for _ in range(10):
        push = motion.dash_acceleration(100, 0, KIND, SERVER)
        step = motion.next_step(vx, 0, push, 0, SERVER.player_accel_max, KIND.player_speed_max)
        x, _, vx, _ = motion.advance(x, 0, *step, KIND.player_decay)
        reached.append(x)
    assert [*reached[:5], reached[9]] == near([0.6, 1.44, 2.376, 3.3504, 4.3402, 9.3334])
    assert motion.run_distances(10, KIND, SERVER) == near([0.0, *reached])
    assert motion.turn_angle(90, vx, KIND) == pytest.approx(30.002, abs=1e-3)
    assert motion.top_speed(KIND, SERVER) == near(1.0)


def test_dashes_to_the_side_and_back_are_weaker():
    pushes = [motion.dash_acceleration(100, direction, KIND, SERVER) for direction in (45, -90, 135, 180)]
    assert pushes == near([0.42, 0.24, 0.33, 0.42])


@pytest.mark.parametrize(
    ("ball", "chance"), [((1, 0), 0.9844), ((1.5, 0.5), 0.8179), ((1, 1), 0.7222), ((1.8, 0), 0.4686), ((-1, 0), 0)]
)
def test_tackles(ball, chance):
    assert motion.tackle_probability(*ball, 0, SERVER) == near(chance)
    assert motion.tackle_probability(-ball[1], ball[0], 90, SERVER) == near(chance)


def test_the_catch_reaches_the_corner_of_its_rectangle():
    assert motion.catch_radii(KIND, SERVER) == near((1.3, 1.3))


def test_a_ball_bounces_off_a_resting_player():
    x, y, vx, _ = motion.advance(1.2, 0, -0.94, 0, SERVER.ball_decay)
    push, _ = motion.collision_push(x, y, KIND.player_size + SERVER.ball_size)
    assert (x + push, vx * motion.COLLISION_REBOUND, -push) == near((0.3225, 0.0884, -0.0625))


def test_noise_builds_up_as_on_the_server():
    rng = np.random.default_rng(0)
    sideways = np.zeros((1500, 20))
    for flight in sideways:
        x, y, vx, vy = 0, 0, 2.5, 0
        for cycle, draws in enumerate(rng.random((20, 2)).tolist()):
            nx, ny = motion.noise(SERVER.ball_rand * math.hypot(vx, vy), *draws)
            x, y, vx, vy = motion.advance(x, y, vx + nx, vy + ny, SERVER.ball_decay)
            flight[cycle] = y
    assert sideways[:, [9, 19]].std(axis=0) == pytest.approx([0.73, 1.40], rel=0.05)


@given(st.floats(-180, 180), st.floats(0, 2.8), st.floats(-180, 180), st.floats(0.0135, 0.027), st.floats(0, 1))
def test_the_command_for_a_reachable_step_gives_that_step(heading, ball_speed, ball_heading, rate, share):
    ball = from_polar(ball_speed, ball_heading)
    slowest, fastest = kick.speed_range(heading, *ball, rate, SERVER)
    if slowest > fastest:
        powers = [kick.kick_command(*from_polar(speed, heading), *ball, 20, rate)[0] for speed in np.arange(0, 3, 0.1)]
        assert min(powers) > 100
    else:
        step = from_polar(slowest + share * (fastest - slowest), heading)
        command = kick.kick_command(*step, *ball, 20, rate)
        assert kick.kicked_velocity(*command, *ball, 20, rate, SERVER) == pytest.approx(step, abs=1e-7)
