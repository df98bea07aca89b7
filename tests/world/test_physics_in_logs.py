"""Our physics against what the server logged."""

import numpy as np
import pytest

from soccerlab.logs import flags
from soccerlab.world import kick, motion

ROUNDING = 3e-4


@pytest.fixture(params=["sample", "final_2012"])
def match(request):
    return request.getfixturevalue(request.param)


def free_steps(match):
    """Whether the ball rolls undisturbed from each frame to the next."""
    free = match.play_on[:-1] & match.play_on[1:] & match.follows[1:]
    free &= ~(match.state[1:] & flags.HIT_BY_BALL).any(axis=1) & (np.abs(match.ball[1:, 0]) < 50)  # no posts
    free[match.touches.frame] = False
    return free


def test_a_free_ball_stays_within_the_noise_of_our_step(match):
    frames, server = np.flatnonzero(free_steps(match)), match.physics.server
    before, after = match.ball[frames], match.ball[frames + 1]
    expected = np.column_stack(motion.advance(*before.T, server.ball_decay))
    limit = server.ball_rand * np.hypot(*before[:, 2:].T) + ROUNDING
    assert len(frames) > 2000
    assert (np.hypot(*(after - expected)[:, :2].T) <= limit).all()
    assert (np.hypot(*(after - expected)[:, 2:].T) <= limit).all()


def test_free_flights_of_ten_cycles_cover_our_distance_on_average(match):
    windows = np.lib.stride_tricks.sliding_window_view(free_steps(match), 10)
    frames = np.flatnonzero(windows.all(axis=1))
    frames = frames[np.hypot(*match.ball[frames, 2:].T) > 1]
    covered = np.hypot(*(match.ball[frames + 10] - match.ball[frames])[:, :2].T)
    expected = motion.roll_distance(np.hypot(*match.ball[frames, 2:].T), 10, match.physics.server.ball_decay)
    assert len(frames) > 100
    assert np.mean(covered / expected) == pytest.approx(1, abs=0.015)


def test_every_logged_kicker_could_reach_the_ball(match):
    kicks = match.touches.query("kind == 'kick'")
    assert match.can_kick[kicks.frame, kicks.player].all()


def test_logged_passes_need_no_more_power_than_a_kick_has(match):
    server, spare = match.physics.server, []
    for row in match.passes.itertuples():
        scene = match.scene(row.frame)
        assert scene.kicker == row.player
        push = np.hypot(row.vx - scene.ball[2], row.vy - scene.ball[3])
        spare.append(kick.strongest_push(scene.kick_rate, server) - push)
        kick_noise = kick.kick_noise_limit(100, 0.5, np.hypot(*scene.ball[2:]), scene.player_type(row.player), server)
        assert spare[-1] > -(kick_noise + server.ball_rand * server.ball_speed_max)
    assert np.mean(np.abs(spare) < 0.1) > 0.1  # Teams often kick at the limit, so a rate too high shows too.
