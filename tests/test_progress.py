"""A long wait says what it is for, and a short one says nothing."""

import math

import numpy as np
import pytest
import tqdm

import soccerlab as sl
from soccerlab import progress
from soccerlab.data import SAMPLE_LOG
from soccerlab.logs import write_match
from soccerlab.passing import kick_map, plan_passes
from soccerlab.passing.paper import teaching_scene


@pytest.fixture
def shown(monkeypatch):
    descriptions = []

    class Bar(tqdm.tqdm):
        def __init__(self, items=None, desc=None, *arguments, **options):
            descriptions.append(desc)
            super().__init__(items, desc, *arguments, **options | {"disable": True})

    monkeypatch.setattr(tqdm, "tqdm", Bar)
    return descriptions


@pytest.mark.parametrize(("quiet", "expected"), [(math.inf, []), (-1.0, ["Counting"])])
def test_every_item_comes_once_with_or_without_a_bar(shown, monkeypatch, quiet, expected):
    monkeypatch.setattr(progress, "QUIET_SECONDS", quiet)
    assert list(progress.with_progress(range(5), "Counting", "number")) == [0, 1, 2, 3, 4]
    assert shown == expected


def test_work_that_grows_with_its_input_says_what_it_is(shown, monkeypatch, tmp_path):
    monkeypatch.setattr(progress, "QUIET_SECONDS", -1.0)
    match = sl.read_match(SAMPLE_LOG)
    write_match(match.until(1100), tmp_path / "match.csv")
    write_match(match.until(2), tmp_path / "match.xml")
    plan_passes([teaching_scene()] * 2, budget_steps=5)
    kick_map(teaching_scene())
    wanted = {"Reading a log", "Writing CSV", "Writing XML", "Planning", "Rating kicks"}
    assert wanted <= set(shown)


def test_kicks_rated_in_blocks_on_threads_get_the_answers_that_they_get_alone():
    kicks = np.random.default_rng(0).uniform(-2.0, 2.0, (5000, 2))
    alone = [sl.pass_probability(teaching_scene(), part) for part in np.split(kicks, 10)]
    np.testing.assert_array_equal(sl.pass_probability(teaching_scene(), kicks), np.concatenate(alone))
