import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from soccerlab.forecast.cover import cover_zones, send_defenders
from soccerlab.world import ZONES
from soccerlab.world.zones import turn_maps


def certain(*points):
    return np.eye(60)[ZONES.zone_of(points)].reshape(-1, 6, 10)


def test_cover_lies_beside_the_likely_zone_towards_the_goal():
    cover = cover_zones(certain((15, 15)), (5, 15), 0, [10])
    assert cover[["x", "y"]].to_numpy().tolist() == [[25, 15], [25, 5], [15, 5]]
    assert set(cover.horizon) == {10}


def test_nothing_behind_the_ball_is_covered_and_the_goal_mouth_covers_itself():
    assert cover_zones(certain((-25, 5)), (15, 5), 0, [5]).empty
    assert cover_zones(certain((48, 5)), (30, 5), 0, [5]).zone.tolist() == [39]


def test_no_answer_gives_no_orders():
    cover = cover_zones(np.full((5, 6, 10), 1 / 60), (0, 0), 0)
    assert send_defenders(cover, np.zeros((22, 2)), range(12, 22)).empty


@given(st.integers(0, 2**32))
def test_cover_turns_with_the_pitch(seed):
    rng = np.random.default_rng(seed)
    maps, ball = rng.multinomial(4, np.full(60, 1 / 60), 5).reshape(5, 6, 10) / 4, rng.integers(-3, 4, 2) * 10.0
    cover, turned = cover_zones(maps, ball, 0), cover_zones(turn_maps(maps), -ball, 1)
    pd.testing.assert_frame_equal(turned, cover.assign(zone=59 - cover.zone, x=-cover.x, y=-cover.y))


def test_the_nearest_free_defender_goes_if_he_can_be_in_time():
    cover = pd.DataFrame({"horizon": [5, 5, 20, 20], "zone": [35, 36, 35, 36]})
    players = np.zeros((22, 2))
    players[[12, 13, 14]] = (8, 5), (35, 5), (45, 5)
    orders = send_defenders(cover, players, [12, 13, 14])
    assert orders[["horizon", "zone", "player", "distance"]].to_numpy().tolist() == [[5, 35, 12, 3], [5, 36, 13, 20]]
    in_time = send_defenders(cover, players, [12, 13, 14], speeds=np.ones(22), delay=2)
    assert in_time[["horizon", "player"]].to_numpy().tolist() == [[5, 12], [20, 13]]


def test_maps_must_fit_the_horizons():
    with pytest.raises(ValueError, match="must have shape"):
        cover_zones(certain((0, 0)), (0, 0), 0)
