import numpy as np
import pytest
from builders import any_scene, random_scene
from hypothesis import given

from soccerlab.world.vision import LANDMARKS, believed_scene, look, seen_distance, view_period


def look_at(points, width=120, neck=0.0, seed=0, velocity=(0, 0)):
    """Player 0 stands at (-30, 0) and faces +x; the others stand at these offsets from him."""
    players = np.zeros((22, 5))
    players[1 : len(points) + 1, :4] = [(*point, *velocity) for point in points]
    players[:, 0] -= 30
    return look(np.zeros(4), players, np.arange(22) <= len(points), 0, neck, width, np.random.default_rng(seed))


def test_the_servers_numbers():
    assert seen_distance(np.array([20.0, 50.0, 0.0])).tolist() == [20.1, 49.4, 0.0]
    assert [view_period(width) for width in (60, 120, 180)] == [1, 2, 3]
    assert len(set(LANDMARKS.values())) == 55
    assert LANDMARKS["f t l 50"] == (-50, -39)


def test_only_the_cone_is_seen_and_what_is_near_is_felt():
    points = [(10, 5), (10, 7), (-2, 0), (-4, 0)]
    view = look_at(points, width=60)
    assert view.in_cone[1:5].tolist() == [True, False, False, False]
    assert np.isfinite(view.players[1:5, 0]).tolist() == [True, False, True, False]
    assert np.isnan(view.players[3, 2:]).all()
    assert look_at(points, width=60, neck=30).in_cone[2]


def test_shirt_numbers_fade_from_20_to_40_metres():
    named = np.mean(
        [look_at([(19, 0), (25, 0), (35, 0), (41, 0)], seed=seed).named[1:5] for seed in range(400)], axis=0
    )
    assert named == pytest.approx([1, 0.75, 0.25, 0], abs=0.06)


def test_errors_grow_with_distance_and_stay_near_five_per_cent():
    points = np.column_stack([np.linspace(4, 70, 21), np.linspace(1, 20, 21)])
    view = look_at(points, velocity=(0.4, -0.2))
    errors = np.linalg.norm(view.players[1:, :2] - view.position - points, axis=1)
    assert (errors < 0.053 * np.linalg.norm(points, axis=1) + 0.05).all()
    assert errors.max() > 1
    assert view.position == pytest.approx((-30, 0), abs=0.3)
    assert view.players[1, 2:4] == pytest.approx((0.4, -0.2), abs=0.05)


@given(any_scene)
def test_a_believed_scene_is_seeded_legal_and_turns_with_the_pitch(scene):
    believed = believed_scene(scene, 3)
    assert believed == believed_scene(scene, 3)
    assert believed.kick_command((1, 1)) == scene.kick_command((1, 1))
    turned = believed_scene(scene.turned(), 3).turned()
    np.testing.assert_allclose(turned.players[:, :4], believed.players[:, :4], atol=1e-9)


def test_a_believed_scene_is_near_the_truth_but_not_it():
    scene = random_scene(1)
    errors = np.linalg.norm(believed_scene(scene, 0).players[:, :2] - scene.players[:, :2], axis=1)
    assert 0.5 < errors.mean() < 4
    assert believed_scene(scene, 0) != believed_scene(scene, 1)
