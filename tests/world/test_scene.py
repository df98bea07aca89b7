import numpy as np
import pytest
from builders import any_scene, random_scene
from hypothesis import given

import soccerlab as sl
from soccerlab.files import replacing
from soccerlab.world import ZONES, ServerParams, ZoneGrid, player_index, player_name
from soccerlab.world.pitch import offside_line
from soccerlab.world.zones import turn_maps


def test_players_have_names():
    assert [player_name(player) for player in (0, 6, 11, 20)] == ["l1", "l7", "r1", "r10"]
    assert [player_index(player_name(player)) for player in range(22)] == list(range(22))


@pytest.mark.parametrize("wrong", [-1, 22, "l0", "r12", "x3", 2.5])
def test_other_players_are_refused(wrong):
    with pytest.raises(ValueError, match="is no player"):
        player_index(wrong)


def test_zones_follow_the_flags():
    points = [(-52.5, -34), (52.5, -34), (-41, -19), (-39, 1), (60, 40)]
    assert ZONES.zone_of(points).tolist() == [0, 9, 10, 31, 59]
    assert ZONES.zone_of(ZONES.centres).tolist() == list(range(60))
    assert ZONES.neighbours(0).tolist() == [1, 10, 11]
    assert ZONES.neighbours(19).tolist() == [8, 9, 18, 28, 29]


def test_a_turned_map_holds_the_turned_points():
    assert turn_maps(np.arange(60).reshape(6, 10)).ravel().tolist() == ZONES.zone_of(-ZONES.centres).tolist()


def test_a_lopsided_grid_is_refused():
    with pytest.raises(ValueError, match="symmetric"):
        ZoneGrid(inner_x=(-10, 20))


def test_the_offside_line():
    assert offside_line(10, [50, 30, 20]) == 30
    assert offside_line(40, [50, 30, 20]) == 40
    assert offside_line(-20, [50, -5]) == offside_line(-20, []) == 0


@given(any_scene)
def test_a_scene_and_its_turned_twin_look_the_same_from_the_kicker(scene):
    assert scene.turned().side != scene.side
    assert scene.turned().attacking_right() == scene.attacking_right()
    assert scene.turned().kicked_velocity(80, 30) == pytest.approx(-scene.kicked_velocity(80, 30))


def test_a_player_without_a_position_is_absent():
    scene = random_scene(1)
    players = scene.players.copy()
    players[scene.opponents[0]] = np.nan
    assert len(sl.Scene(scene.ball, players, scene.kicker).opponents) == 10


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"ball": [0, 0]}, r"ball must have shape \(4,\)"),
        ({"ball": [0, np.nan, 0, 0]}, "ordinary numbers"),
        ({"players": np.full((22, 5), np.inf)}, "l1 needs ordinary numbers"),
        ({"types": np.full(22, 3)}, "l1 has type 3"),
        ({"active": np.zeros(22)}, "not in the game"),
        ({"ball": [99, 99, 0, 0], "kicker": None}, "nobody can reach the ball"),
    ],
)
def test_a_bad_scene_names_its_fault(change, cause):
    with pytest.raises(ValueError, match=cause):
        random_scene(0).replace(**change)


def test_impossible_physics_is_refused():
    with pytest.raises(ValueError, match="ball_decay"):
        sl.Physics(ServerParams(ball_decay=1))


def test_a_plan_cannot_promise_what_no_kick_gives():
    with pytest.raises(ValueError, match="with one kick"):
        sl.Plan.for_kick(random_scene(0), (4, 0))


def test_a_failed_write_leaves_the_old_file_and_nothing_else(tmp_path):
    path = tmp_path / "kept.txt"
    path.write_text("old")
    with pytest.raises(RuntimeError), replacing(path) as draft:
        draft.write_text("half")
        raise RuntimeError
    assert [file.read_text() for file in tmp_path.iterdir()] == ["old"]
