"""A long wait says what it is for, and a short one says nothing."""

import io
import math
from contextlib import redirect_stderr

import nbformat
import numpy as np
import pytest
import tqdm  # noqa: TID251
from joblib.externals.loky import ProcessPoolExecutor
from nbclient import NotebookClient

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
        def __init__(self, iterable=None, desc=None, *arguments, **options):
            descriptions.append(desc)
            super().__init__(iterable, desc, *arguments, **options | {"disable": True})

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


def test_a_worker_process_leaves_the_bar_to_its_caller(monkeypatch):
    def what_a_bar_prints():
        with redirect_stderr(io.StringIO()) as printed, progress.progress_bar("Playing", "match", 2):
            return printed.getvalue()

    monkeypatch.delenv("TQDM_DISABLE", raising=False)
    with ProcessPoolExecutor(1) as workers:
        assert workers.submit(what_a_bar_prints).result() == ""


WAITS = """
from soccerlab import progress
progress.QUIET_SECONDS = -1.0
with progress.notice("Compiling"), progress.progress_bar("Playing", "match", 2) as advance:
    for number in progress.with_progress(range(3), "Counting", "number"):
        advance()
        if number == 1:
            raise KeyError
"""


def test_a_notebook_shows_a_wait_as_plain_output_and_keeps_none_of_it_even_after_an_error(monkeypatch):
    monkeypatch.delenv("TQDM_DISABLE", raising=False)
    seen = []

    class Watcher(NotebookClient):
        def process_message(self, message, *place):
            seen.append(message["content"].get("data", {}).get("text/plain", ""))
            return super().process_message(message, *place)

    notebook = nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(WAITS)])
    *waits, error = Watcher(notebook, allow_errors=True).execute().cells[0].outputs
    assert {line.partition(":")[0] for line in seen if line} == {"Compiling", "Playing", "Counting"}
    assert [(output.output_type, output.get("data")) for output in waits] == [("display_data", {})] * 3
    assert error.ename == "KeyError"


def test_kicks_rated_in_blocks_on_threads_get_the_answers_that_they_get_alone():
    kicks = np.random.default_rng(0).uniform(-2.0, 2.0, (5000, 2))
    alone = [sl.pass_probability(teaching_scene(), part) for part in np.split(kicks, 10)]
    np.testing.assert_array_equal(sl.pass_probability(teaching_scene(), kicks), np.concatenate(alone))
