"""A researcher's own pattern rule, key and similarity."""

import numpy as np
import pytest
from builders import excerpt
from sppm_builders import straight_pattern

import soccerlab as sl
from soccerlab.forecast.sppm import SPPM, find_patterns, paper_key, paper_similarity


def ball_only(moment, grid):
    return (grid.zone_of(moment.ball),)


def by_velocity(now, pattern):
    return np.hypot(*(now.velocity - pattern.start.velocity))


def from_every_touch(match):
    plays = find_patterns(match, shortest=5)
    return [play.from_touch(n) for play in plays for n, (cycle, _) in enumerate(play.touches) if cycle < play.cycles]


@pytest.fixture(scope="module")
def part(sample):
    return excerpt(sample, 0, 1500)


def test_wrapping_the_papers_stages_changes_nothing(part, sample):
    wrapped = SPPM.fit(
        part,
        k=2,
        pattern_rule=lambda match: iter(find_patterns(match)),
        key=lambda moment, grid: list(paper_key(moment, grid)),
        similarity=lambda now, pattern: paper_similarity(now, pattern),
    )
    frames = range(0, 6000, 40)
    np.testing.assert_array_equal(wrapped.predict(sample, frames), SPPM.fit(part, k=2).predict(sample, frames))


def test_a_similarity_sees_the_ball_as_the_attack_does_and_may_leave_a_pattern_out():
    forwards, sideways = straight_pattern((5, 5), (1, 0)), straight_pattern((5, 5), (0, 1))
    model = SPPM([forwards, sideways], k=1).with_settings(similarity=by_velocity)
    assert model.search_positions((5, 5, 0, 1), [(5, 5)]).patterns == (sideways,)
    assert model.search_positions((-5, -5, -1, 0), [(-5, -5)], side=1).patterns == (forwards,)
    assert not model.with_settings(similarity=lambda now, pattern: np.inf).search_positions((5, 5), [(5, 5)]).found


def test_a_key_decides_what_matches_and_still_falls_back():
    strict = SPPM([straight_pattern((5, 5), players=[(5, 5), (25, 5)])])
    loose, attackers = strict.with_settings(key=ball_only), [(-30, 0), (-40, 0)]
    assert loose.search_positions((5, 5), attackers).found and not strict.search_positions((5, 5), attackers).found
    assert loose.search_positions((15, 15), attackers).fell_back and loose.search_positions((15, 15), attackers).found
    assert not loose.search_positions((25, 15), attackers).found
    assert not loose.search_positions((5, 5), attackers[:1]).found  # Two players cannot be paired with one.
    assert not loose.with_settings(similarity=by_velocity).search_positions((5, 5), []).found


def test_a_pattern_from_a_later_touch_is_that_part_of_the_log(part):
    model = sl.fit_forecaster(part, method="sppm", pattern_rule=from_every_touch)
    assert len(model.patterns) > 5 * len(find_patterns(part))
    for pattern in model.patterns:
        frames, sign = slice(pattern.frame, pattern.frame + pattern.cycles + 1), 1 - 2 * pattern.side
        kicker = 11 * pattern.side + pattern.shirts[0] - 1
        np.testing.assert_allclose(sign * pattern.ball, part.ball[frames, :2], atol=0.00501)
        np.testing.assert_allclose(sign * pattern.runs[0], part.players[frames, kicker, :2], atol=0.00501)
        assert pattern.touches[0].tolist() == [0, 0] and pattern.cycle == part.cycle[pattern.frame]
    assert model.with_patterns([]).adapt(part).patterns == model.patterns


def test_a_saved_model_asks_for_its_own_stages_again(part, tmp_path):
    stages = {"pattern_rule": from_every_touch, "key": ball_only, "similarity": by_velocity}
    model, path = SPPM.fit(part, k=3, **stages), tmp_path / "own.xml"
    model.save(path)
    with pytest.raises(ValueError, match=r"own\.xml: this model has its own pattern_rule and key and similarity"):
        sl.load_forecaster(path)
    with pytest.raises(ValueError, match="its own similarity, and"):
        SPPM.load(path, pattern_rule=from_every_touch, key=ball_only)
    frames = range(0, 1500, 50)
    np.testing.assert_array_equal(SPPM.load(path, **stages).predict(part, frames), model.predict(part, frames))
    with pytest.raises(ValueError, match="not saved"):
        model.tree.save(tmp_path / "tree.xml")


@pytest.mark.parametrize(
    ("stages", "message"),
    [
        ({"key": "zones"}, "key must be a function"),
        ({"key": lambda moment, grid: 3}, "sequence of 1 to 12 whole numbers"),
        ({"key": lambda moment, grid: moment.ball}, "sequence of 1 to 12 whole numbers"),
        ({"similarity": lambda now, pattern: np.nan}, "must be one number"),
        ({"similarity": lambda now, pattern: now.ball}, "must be one number"),
        ({"pattern_rule": lambda match: match.possessions}, "must give patterns"),
        ({"pattern_rule": lambda match: []}, "the pattern rule finds no pattern"),
    ],
)
def test_a_faulty_stage_is_named(part, stages, message):
    with pytest.raises(ValueError, match=message):
        SPPM.fit(part, **stages).predict(part, find_patterns(part)[0].frame)
