import numpy as np
import pytest
from builders import any_scene
from hypothesis import given
from scipy.spatial import ConvexHull, Voronoi

from soccerlab.world import polygon
from soccerlab.world.voronoi import PITCH_BOUNDS, voronoi_cells

SQUARE = [(0.0, 0.0), (4.0, 0.0), (4.0, 4.0), (0.0, 4.0)]


def area_of(cell):
    return polygon.area(cell.tolist())


@pytest.mark.parametrize(("count", "bounds"), [(22, PITCH_BOUNDS), (3, (0, 0, 120, 80)), (200, (0, 0, 1, 1))])
def test_cells_match_scipy_on_points_mirrored_in_the_lines(count, bounds):
    low, high = np.reshape(bounds, (2, 2))
    points = np.random.default_rng(count).uniform(low, high, (count, 2))
    mirrors = [np.where(axis, 2 * line - points, points) for line in (low, high) for axis in np.eye(2, dtype=bool)]
    diagram = Voronoi(np.vstack([points, *mirrors]))
    for cell, region in zip(voronoi_cells(points, bounds), diagram.point_region, strict=False):
        corners = diagram.vertices[diagram.regions[region]]
        gaps = np.linalg.norm(cell[:, None] - corners, axis=-1)
        assert max(gaps.min(axis=0).max(), gaps.min(axis=1).max()) < 1e-7
        assert area_of(cell) == pytest.approx(ConvexHull(corners).volume)


@given(any_scene)
def test_cells_tile_the_pitch_and_hold_the_points_nearest_to_their_owner(scene):
    spots = np.where(scene.active[:, None], scene.players[:, :2], np.nan)
    cells = voronoi_cells(spots)
    assert sum(map(area_of, cells)) == pytest.approx(105 * 68)
    for owner, cell in enumerate(cells):
        distances = np.linalg.norm(cell[:, None] - spots, axis=-1)
        assert (distances[:, owner] <= np.nanmin(distances, axis=1) + 1e-7).all()


def test_the_first_on_a_spot_owns_it_and_the_absent_and_the_distant_own_nothing():
    cells = voronoi_cells([(np.nan, 0), (-10, 0), (-10, 0), (10, 0), (500, 0)])
    assert [area_of(cell) for cell in cells] == [0, 52.5 * 68, 0, 52.5 * 68, 0]
    assert cells[0].shape == (0, 2)
    assert voronoi_cells([]) == []


@pytest.mark.parametrize(
    ("points", "bounds", "cause"),
    [([1, 2], PITCH_BOUNDS, "rows"), ([(np.inf, 0)], PITCH_BOUNDS, "finite"), ([(0, 0)], (0, 105, 0, 68), "bounds")],
)
def test_bad_input_is_named(points, bounds, cause):
    with pytest.raises(ValueError, match=cause):
        voronoi_cells(points, bounds)


def test_a_cut_through_corners_repeats_none():
    assert polygon.clip(SQUARE, (2, 2), (1, 1)) == [(0, 0), (4, 0), (0, 4)]
    assert polygon.clip(SQUARE, (0, 0), (1, 0)) == []


@pytest.mark.parametrize(
    ("start", "direction", "span"),
    [
        ((-3, 1), (1, 0), (3, 7)),
        ((1, 1), (0, 1), (0, 3)),
        ((-3, 0), (0.6, 0.8), (5, 5)),
        ((-3, 5), (1, 0), (0, 0)),
        ((-3, 1), (-1, 0), (0, 0)),
    ],
)
def test_ray_span(start, direction, span):
    enters, leaves = polygon.ray_spans([[], SQUARE], np.array([1, 0]), start, np.array([direction] * 2, float).T)
    assert (enters[0], leaves[0]) == pytest.approx(span)
    assert (enters[1], leaves[1]) == (0, 0)


def test_a_disc_can_cut_an_edge_without_holding_a_corner():
    assert polygon.outline_in_disc(SQUARE, (2, -0.8), 1.0) == [pytest.approx((1.4, 0)), pytest.approx((2.6, 0))]
    assert polygon.outline_in_disc(SQUARE, (2, 2), 1.0) == []
    assert polygon.contains(SQUARE, (4, 2))
    assert not polygon.contains(SQUARE, (4.01, 2))
