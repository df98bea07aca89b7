from collections import Counter
from itertools import permutations

import numpy as np
import pytest
from builders import any_scene, excerpt, turned_match
from hypothesis import given
from hypothesis import strategies as st
from sppm_builders import straight_pattern

import soccerlab as sl
from soccerlab.experiments import stored_result
from soccerlab.forecast.sppm import SPPM, SearchTree, find_patterns, pattern_of, similarity_terms
from soccerlab.forecast.truth import scored_frames
from soccerlab.world import ZONES, ZoneGrid
from soccerlab.world.pitch import facing_right
from soccerlab.world.zones import turn_maps


@pytest.fixture(scope="module")
def model(sample):
    return sl.fit_forecaster([sample], method="sppm")


def test_patterns_are_the_long_possessions_turned_to_the_right(sample):
    plays = sample.possessions.query("cycles >= 10")
    for pattern, play in zip(find_patterns(sample), plays.itertuples(), strict=True):
        frames, sign = slice(play.start_frame, play.end_frame + 1), 1 - 2 * play.side
        np.testing.assert_allclose(sign * pattern.ball, sample.ball[frames, :2], atol=0.00501)
        np.testing.assert_allclose(sign * pattern.runs[-1], sample.players[frames, play.players[-1], :2], atol=0.00501)
        cycle, player = pattern.touches.T
        assert np.linalg.norm(pattern.runs[player, cycle] - pattern.ball[cycle], axis=1).max() < 2.4  # a tackle's reach
        assert cycle[0] == 0


def test_a_similarity_worked_by_hand():
    pattern = straight_pattern((1, 1), players=[(1, 2), (15, 5)])
    attackers = [(15, 9), (-30, 0), (1, 4)]
    found = SPPM([pattern]).search_positions((4, 5), attackers)
    assert found.similarity == pytest.approx([1.5 * 5 + (2 + 4) / 2])
    assert similarity_terms((4, 5), attackers, pattern).term.tolist() == pytest.approx([7.5, 1, 2])
    assert similarity_terms((4, 5), attackers, pattern, side=1).loc["ball"].tolist()[:5] == [-4, -5, -1, -1, 5]


def test_the_search_agrees_with_trying_everything(sample):
    patterns = [pattern for pattern in find_patterns(sample) if len(pattern.shirts) <= 3]
    model, hits = SPPM(patterns), 0
    for frame in range(0, len(sample), 200):
        side = sample.attacking_side[frame]
        ball = facing_right(sample.ball[frame, :2], side).round(2)
        attackers = facing_right(sample.players[frame, 11 * side : 11 * side + 11, :2], side).round(2)
        have = Counter(ZONES.zone_of(attackers).tolist())
        gaps = {
            one: max(ZONES.gaps(one.key()[0], ZONES.zone_of(ball)))
            for one in patterns
            if Counter(one.key()[1:]) <= have
        }
        expected = [one for one in gaps if gaps[one] == 0] or [one for one in gaps if gaps[one] == 1]
        found = model.search(sample, frame)
        assert set(found.patterns) == set(expected)
        assert found.fell_back == (0 not in gaps.values())
        assert (np.diff(found.similarity) > -1e-9).all()
        for pattern, score in zip(found.patterns, found.similarity, strict=True):
            pairings = attackers[np.array(list(permutations(range(11), len(pattern.shirts))))]
            least = np.linalg.norm(pairings - pattern.starts, axis=-1).mean(axis=1).min()
            assert score == pytest.approx(1.5 * np.linalg.norm(ball - pattern.ball[0]) + least)
            hits += 1
    assert hits > 10


keys = st.lists(st.integers(0, 3), min_size=2, max_size=5).map(lambda zones: (zones[0], *sorted(zones[1:])))


@given(st.lists(keys, max_size=30), st.integers(0, 30), st.lists(st.integers(0, 3), max_size=11))
def test_a_key_matches_when_it_is_a_sub_multiset(all_keys, split, zones):
    early = SearchTree().grown(all_keys[:split])
    tree = early.grown(all_keys[split:])
    assert tree == SearchTree().grown(all_keys)
    assert early == SearchTree().grown(all_keys[:split])
    expected = [number for number, key in enumerate(all_keys) if key[0] == 1 and Counter(key[1:]) <= Counter(zones)]
    assert sorted(tree.matching(1, zones)) == expected


def test_more_players_break_a_tie_and_k_cuts_the_rest():
    one, two = straight_pattern((5, 5)), straight_pattern((5, 5), players=[(5, 5), (25, 5)])
    found = SPPM([one, two], k=1).search_positions((5, 5), [(5, 5), (25, 5)])
    assert (found.patterns, found.candidates) == ((two,), 2)


def test_ended_patterns_drop_out_and_then_the_last_map_stands():
    model = SPPM([straight_pattern((5, 5), (1, 0), cycles=27), straight_pattern((5, 5), (0, -1), cycles=10)])
    maps = model.zone_maps(model.search_positions((5, 5), [(5, 5)]), [0, 10, 15, 25, 30, 500]).reshape(6, -1)
    shares = [{int(zone): chances[zone] for zone in np.flatnonzero(chances)} for chances in maps]
    assert shares == [{35: 1}, {25: 0.5, 36: 0.5}, {37: 1}, {38: 1}, {38: 1}, {38: 1}]


def test_the_fall_back_reaches_one_zone_and_no_further():
    model = SPPM([straight_pattern((5, 5))])
    beside, far = (model.search_positions((x, 15), [(5, 5)]) for x in (15, 25))
    assert (beside.found, beside.fell_back, far.found) == (True, True, False)
    assert far.table().empty
    np.testing.assert_array_equal(model.zone_maps(far), np.full((5, 6, 10), 1 / 60))


def test_a_play_finds_itself_first(model, sample):
    for pattern in model.patterns:
        found = model.search(sample, pattern.frame, pattern.side)
        assert found.similarity[0] == 0
        np.testing.assert_allclose(found.routes[0][0], sample.ball[pattern.frame, :2], atol=0.00501)


def test_a_turned_match_teaches_and_gets_the_same(model, sample):
    turned, frames = turned_match(sample), np.arange(5, len(sample), 97)
    np.testing.assert_array_equal(SPPM.fit(turned).predict(turned, frames), turn_maps(model.predict(sample, frames)))


@given(any_scene)
def test_any_scene_gets_maps_that_turn_with_it(model, scene):
    maps = model.predict_scene(scene)
    np.testing.assert_allclose(maps.sum(axis=(1, 2)), 1)
    np.testing.assert_array_equal(model.predict_scene(scene.turned()), turn_maps(maps))


def test_nothing_after_the_frame_is_read(model, sample):
    for frame in (104, 1200, 2170):
        np.testing.assert_array_equal(model.predict(excerpt(sample, 0, frame + 1), frame), model.predict(sample, frame))


def test_growing_equals_building_and_leaves_the_old_model_alone(sample):
    first, second = excerpt(sample, 0, 3000), excerpt(sample, 3000, 6000)
    early, frames = SPPM.fit(first), range(0, 6000, 150)
    before = early.predict(sample, frames)
    grown, built = early.adapt(second), SPPM.fit([first, second])
    assert (grown.patterns, grown.tree) == (built.patterns, built.tree)
    np.testing.assert_array_equal(grown.predict(sample, frames), built.predict(sample, frames))
    np.testing.assert_array_equal(early.predict(sample, frames), before)
    assert grown.adapt(first).patterns == grown.patterns


def test_tables_agree_with_each_other(model):
    knowledge, tree = model.table(), model.tree.table().explode("patterns").set_index("patterns").sort_index()
    assert tree.player_zones.tolist() == knowledge.player_zones.tolist()
    assert tree.ball_zone.tolist() == knowledge.ball_zone.tolist()
    assert knowledge.end_zone.tolist() == [ZONES.zone_of(one.ball[-1]) + 1 for one in model.patterns]


def test_another_grid(sample):
    coarse = SPPM.fit(sample, grid=ZoneGrid((-20, 0, 20), (0,)))
    assert coarse.predict(sample, [100, 200]).shape == (2, 5, 2, 4)


def test_maps_on_any_grid_follow_the_routes_and_add_up_to_the_zones(model, sample):
    halves = ZoneGrid((-45, *range(-40, 41, 5), 45), (-25, *range(-20, 21, 5), 25))
    fine = model.predict(sample, [300, 2170], grid=halves)
    np.testing.assert_allclose(fine.reshape(2, 5, 6, 2, 10, 2).sum(axis=(3, 5)), model.predict(sample, [300, 2170]))
    play, metres = model.patterns[5], ZoneGrid(tuple(range(-52, 53)), tuple(range(-33, 34)))
    chances = model.with_settings(k=1).zone_maps(model.with_settings(k=1).search(sample, play.frame), [10], metres)
    assert np.abs(metres.centres[chances.argmax()] - sample.ball[play.frame + 10, :2]).max() <= 0.51
    assert model.predict_scene(sample.scene(300, kicker="l5"), grid=halves).shape == (5, 12, 20)


def test_the_expected_path_is_the_mean_of_the_routes_that_still_run(model, sample):
    two = SPPM([straight_pattern((5, 5), (1, 0), cycles=27), straight_pattern((5, 5), (0, -1), cycles=10)])
    path = two.search_positions((-5, -5), [(-5, -5)], side=1).path(np.array([10, 15, 99]))
    assert path.tolist() == [[-10, 0], [-20, -5], [-30, -5]]
    play, scene = model.patterns[5], sample.scene(model.patterns[5].frame)
    expected = sample.ball[play.frame + np.array([3, 10]), :2]
    np.testing.assert_allclose(
        model.with_settings(k=1).predict_path(sample, play.frame, [3, 10])[0], expected, atol=0.01
    )
    np.testing.assert_allclose(model.with_settings(k=1).predict_scene_path(scene, [3, 10]), expected, atol=0.01)


def test_a_frame_with_nobody_on_the_pitch_gets_no_forecast_and_is_not_scored(model, sample):
    emptied, frame = excerpt(sample, 0, 400), int(scored_frames(sample)[5])
    emptied.state[frame] = 0
    with pytest.raises(ValueError, match="nobody is on the pitch"):
        model.predict(emptied, [frame])
    assert np.ptp(model.predict(emptied, [frame, 300])[0]) == 0
    assert np.isnan(model.predict_path(emptied, [frame, 300])[0]).all()
    assert frame not in scored_frames(emptied)


def test_the_shipped_model_knows_the_training_matches_only(model):
    shipped, choice = sl.load_forecaster(method="sppm"), stored_result("sppm", "choice_of_k")
    assert len(shipped.matches) == len(shipped.learned_from) == 22
    assert shipped.k == SPPM().k == choice.k[choice.chosen].item()
    assert not {one.fingerprint for one in shipped.patterns} & {one.fingerprint for one in model.patterns}


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda match: SPPM(k=0), "k, the number"),
        (lambda match: SPPM(k=2.5), "k, the number"),
        (lambda match: SPPM(alpha=float("nan")), "alpha"),
        (lambda match: SPPM(grid=(10, 6)), "ZoneGrid"),
        (lambda match: SPPM.fit(excerpt(match, 0, 5)), "nothing to learn"),
        (lambda match: SPPM().search(match, -1), "no frame -1"),
        (lambda match: SPPM().search(match, 5, side=2), "side must be"),
        (lambda match: SPPM().search_positions((np.nan, 0), []), "ordinary numbers"),
        (lambda match: pattern_of(match, len(match) + 5), "no play"),
    ],
)
def test_bad_input_is_named(sample, call, message):
    with pytest.raises(ValueError, match=message):
        call(sample)
