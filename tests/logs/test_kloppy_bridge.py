"""To kloppy and back, and real football from the sample files that kloppy ships."""

from dataclasses import replace
from datetime import timedelta
from pathlib import Path

import numpy as np
import pytest
from builders import excerpt
from log_clips import clip
from matplotlib.figure import Figure

from soccerlab.logs import LogError, LogWarning, from_kloppy, read_match, to_kloppy, write_match
from soccerlab.plots.pitch import draw_zone_map
from soccerlab.world.voronoi import voronoi_cells
from soccerlab.world.zones import ZONES

kloppy = pytest.importorskip("kloppy")
SAMPLES = Path(kloppy.__file__).parent / "tests/files"


@pytest.fixture
def football():
    from kloppy import pff

    files = [SAMPLES / name for name in ("pff_metadata_10517.json", "pff_rosters_10517.json", "pff_10517.jsonl")]
    if not files[-1].exists():
        pytest.skip("this kloppy ships no sample files")
    return pff.load_tracking(*files).filter(lambda frame: frame.period.id == 1 and frame.ball_coordinates)


def test_kloppys_own_tools_work_on_a_match():
    match = clip()
    table = to_kloppy(match).transform(to_coordinate_system="tracab").to_df()  # centimetres, y up
    np.testing.assert_allclose(table[["ball_x", "ball_y"]], match.ball[:, :2] * (100, -100), atol=1e-6)
    np.testing.assert_allclose(table.r10_x, 100 * match.players[:, 20, 0], atol=1e-6)
    steps = np.hypot(*np.diff(match.players[80:, 20, :2], axis=0).T)
    np.testing.assert_allclose(table.r10_s[81:], 10 * steps, atol=0.01)
    assert table.ball_state[[0, 20]].tolist() == ["dead", "alive"]
    assert table.ball_owning_team_id[[20, 90]].tolist() == ["l", "r"]


@pytest.mark.parametrize("change", [{}, {"to_coordinate_system": "kloppy", "to_orientation": "AWAY_HOME"}])
def test_there_and_back(change):
    match, back = clip(), from_kloppy(to_kloppy(clip()).transform(**change))
    assert (back.teams, back.score, back.notes) == (match.teams, match.score, ())
    for name in ("cycle", "play_mode", "active", "goalkeeper"):
        np.testing.assert_array_equal(getattr(back, name), getattr(match, name))
    np.testing.assert_allclose(back.players[..., :2], match.players[..., :2], atol=1e-6)
    np.testing.assert_allclose(back.ball[:, :2], match.ball[:, :2], atol=1e-6)
    np.testing.assert_allclose(back.ball[85:92, 2:], match.ball[85:92, 2:], atol=3e-4)
    assert back.touches.empty and "server parameters" in back.derived


def test_extra_time_and_the_shoot_out_are_periods():
    dataset = to_kloppy(clip("shoot-out"))
    starts = {frame.period.id: frame.other_data["cycle"] for frame in reversed(dataset.frames)}
    assert starts == {1: 1, 2: 101, 3: 201, 4: 251, 5: 300}
    assert len(from_kloppy(dataset)) == len(dataset)


def test_a_stoppage_just_before_half_time_does_not_hide_it(sample):
    second_half = sample.frame_at(3001)
    match = excerpt(sample, second_half - 5, second_half + 5)
    match.cycle[:5] += 1  # The server logs cycle 3000 then.
    match.play_mode[4] = "free_kick_l"
    assert [frame.period.id for frame in to_kloppy(match).frames] == [1] * 5 + [2] * 5


def test_frames_before_a_kick_off_are_kept_and_the_halves_stay_apart():
    dataset = to_kloppy(clip())
    periods = [replace(dataset.metadata.periods[0], id=number) for number in (1, 2)]
    frames = [
        replace(frame, period=period, timestamp=timedelta(seconds=count / 10 - 2), other_data={})
        for period in periods
        for count, frame in enumerate(dataset.frames[:40])
    ]
    match = from_kloppy(replace(dataset, records=frames, metadata=replace(dataset.metadata, periods=periods)))
    assert np.flatnonzero(~match.follows).tolist() == [0, 40] and not match.notes
    assert match.in_mode(["before_kick_off"]).tolist() == 2 * ([True] * 20 + [False] * 20)
    with pytest.warns(LogWarning, match="1 frame.* whose timestamp is before"):
        from_kloppy(replace(dataset, records=[*frames[:30], frames[5]]))


def test_a_shoot_out_from_elsewhere_is_marked():
    dataset = to_kloppy(clip("shoot-out"))
    dataset.metadata.orientation = kloppy.domain.Orientation.HOME_AWAY
    for frame in dataset.frames:
        frame.other_data = {}
    np.testing.assert_array_equal(from_kloppy(dataset).shoot_out, clip("shoot-out").shoot_out)


@pytest.mark.parametrize("name", ["a.csv", "a.xml"])
def test_no_kick_is_rated_in_a_match_from_kloppy(tmp_path, name):
    write_match(match := from_kloppy(to_kloppy(clip())), tmp_path / name)
    for each in (match, read_match(tmp_path / name)):
        assert each.actions.empty and each.losses.empty and "touches" in each.missing
        with pytest.raises(ValueError, match="not played on the simulator"):
            each.scene(92).require_kickable()


def test_a_substitute_takes_the_vacant_place():
    dataset = to_kloppy(clip())
    team = dataset.metadata.teams[0]
    leaving, coming = team.players[4], kloppy.domain.Player("new", team, 2)
    for frame in dataset.frames[50:]:
        frame.players_data[coming] = frame.players_data.pop(leaving)
    dataset.frames[3].ball_coordinates = None
    with pytest.warns(LogWarning, match="dropped 1 frame.s. in which the ball was not tracked"):
        back = from_kloppy(dataset)
    np.testing.assert_allclose(back.players[3:, :, :2], clip().players[4:, :, :2], atol=1e-6)


def test_real_football_comes_onto_our_pitch(football):
    match = from_kloppy(football)
    assert match.teams == ("Argentina", "France") and match.active.all()
    assert len(match) == pytest.approx(len(football) / 3, abs=2)  # from 30 Hz
    assert 0 < np.hypot(match.players[..., 2], match.players[..., 3]).max() < 0.4  # 10 m/s, decayed


def test_the_home_team_attacks_to_the_right_in_both_halves(football):
    from kloppy import tracab

    dataset = tracab.load(SAMPLES / "tracab_meta.xml", SAMPLES / "tracab_raw.dat")
    assert dataset.metadata.orientation.name == "AWAY_HOME" and dataset.frames[-1].period.id == 2
    for match in (from_kloppy(dataset), from_kloppy(football)):
        keepers_x = match.players[..., 0][match.goalkeeper].reshape(-1, 2)
        assert (keepers_x[:, 0] < -25).all() and (keepers_x[:, 1] > 25).all()


def test_voronoi_cells_and_zone_plots_of_real_football(football):
    match = from_kloppy(football)
    cells = voronoi_cells(match.players[-1])
    areas = [abs(x @ np.roll(y, 1) - y @ np.roll(x, 1)) / 2 for x, y in (cell.T for cell in cells)]
    assert sum(areas) == pytest.approx(105 * 68)
    shares = np.bincount(ZONES.zone_of(match.players).ravel(), minlength=ZONES.size) / match.active.sum()
    assert draw_zone_map(Figure().subplots(), shares).get_array().sum() == pytest.approx(1)


def test_only_tracking_data_is_taken():
    with pytest.raises(LogError, match="TrackingDataset is needed, not list"):
        from_kloppy([])
