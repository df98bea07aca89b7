"""Knowing a match by its content, and cutting it off at a frame."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from builders import excerpt
from log_clips import NAMES, clip, differences

from soccerlab.data import GROUPS, SAMPLE_LOG, held_out_matches, sample_match
from soccerlab.logs import read_match


@pytest.mark.parametrize("kind", NAMES)
def test_every_format_gives_one_fingerprint(kind):
    assert clip(kind).fingerprint == clip().fingerprint


def test_a_fingerprint_never_changes_and_ignores_names():
    assert replace(clip(), source="other", teams=("A", "B")).fingerprint == "9ba21d3c068dbfb1"


def test_shipped_matches_differ_and_a_packed_one_is_its_log(sample):
    fingerprints = [match.fingerprint for group in GROUPS for match in held_out_matches(group)]
    assert len(set(fingerprints)) == 7 and fingerprints[0] == sample.fingerprint


def test_the_sample_match_is_its_log_exactly(sample):
    logged = read_match(SAMPLE_LOG)
    assert not differences(sample, logged) and (sample.source, sample.derived) == (SAMPLE_LOG.name, logged.derived)


def test_the_same_clock_with_another_ball_is_another_match():
    assert replace(clip(), ball=clip().ball[::-1]).fingerprint != clip().fingerprint


@pytest.mark.parametrize("frame", [0, 1, 41, 42, 92, 93])
def test_a_match_until_a_frame_is_a_log_that_ends_there(frame):
    start, cut = clip().until(frame), excerpt(clip(), 0, frame + 1)
    assert not differences(start, cut)
    for name in ("play_ends", "can_kick", "unbroken", "last_touch_side", "attacking_side", "fingerprint"):
        np.testing.assert_array_equal(getattr(start, name), getattr(cut, name), err_msg=name)
    for name in ("touches", "actions", "losses", "passes", "possessions"):
        pd.testing.assert_frame_equal(getattr(start, name), getattr(cut, name))


def test_a_match_until_a_frame_has_the_score_of_that_frame(sample):
    goal = int(np.flatnonzero(sample.scores.any(axis=1))[0])
    assert sample.until(goal - 1).score == (0, 0) and sum(sample.until(goal).score) == 1
    assert clip("shoot-out").until(0).shoot_out_score == (0, 0) != clip("shoot-out").shoot_out_score


@pytest.mark.parametrize("frame", [-1, 100, 2.0, "3"])
def test_a_frame_that_is_not_there_is_named(frame):
    with pytest.raises(ValueError, match="there is no frame"):
        clip().until(frame)


@pytest.mark.parametrize("name", ["touches", "actions", "losses", "passes", "possessions"])
def test_a_table_is_the_users_to_edit(name):
    match = sample_match()
    table, untouched = getattr(match, name), getattr(match, name).copy()
    table.loc[:, "side"] = 7
    del table["side"]
    assert getattr(match, name).equals(untouched)


@pytest.mark.parametrize("read", [sample_match, clip, lambda: clip("csv"), lambda: sample_match().until(99)])
def test_an_array_that_later_answers_rest_on_cannot_be_edited(read):
    match = read()
    arrays = [getattr(match, name) for name in dir(match) if not name.startswith("_")]
    arrays = [values for values in arrays if isinstance(values, np.ndarray)]
    assert len(arrays) > 20 and not any(values.flags.writeable for values in arrays)
