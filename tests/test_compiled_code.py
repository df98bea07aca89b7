"""The compile cache never changes an answer or stops a run, and numba's private parts still do what we use them for."""

import importlib
import json
import os
import re
import subprocess
import sys
import time
from pathlib import Path

import numba
import numpy as np
import pytest

import soccerlab as sl
from soccerlab.compiler import clock, compiled, kernel
from soccerlab.passing.paper import teaching_scene

RULE = """
from typing import NamedTuple
from soccerlab.compiler import jitable
LINE = 2.0
UNUSED = 1
class Pair(NamedTuple):
    first: float = 5.0
    second: float = 7.0
@jitable
def line():
    return 1.0 * LINE
"""
USER = """
import the_rule
from soccerlab.compiler import compiled
@compiled
def answer(pair):
    return the_rule.line() + pair.first
"""


@pytest.fixture
def run(tmp_path, monkeypatch):
    """Import two modules afresh, and give the answer and whether it came from the cache."""
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setattr(sys, "dont_write_bytecode", True)
    monkeypatch.setenv("NUMBA_CACHE_DIR", str(tmp_path / "cache"))
    numba.config.reload_config()
    (tmp_path / "the_user.py").write_text(USER)

    def run(rule=RULE):
        (tmp_path / "the_rule.py").write_text(rule)
        importlib.invalidate_caches()
        answer = importlib.import_module("the_user").answer
        found = answer(sys.modules["the_rule"].Pair())
        del sys.modules["the_user"], sys.modules["the_rule"]
        return found, bool(answer.stats.cache_hits)

    yield run
    monkeypatch.undo()
    numba.config.reload_config()


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        ("LINE = 2.0", "LINE = 3.0", (8.0, False)),
        ("1.0 * LINE", "2.0 * LINE", (9.0, False)),
        ("first: float = 5.0\n    second: float = 7.0", "second: float = 7.0\n    first: float = 5.0", (7.0, False)),
        ("UNUSED = 1", "UNUSED = 2\n# A remark.", (7.0, True)),
    ],
)
def test_only_an_edit_of_what_is_used_compiles_again(run, old, new, expected):
    assert run() == (7.0, False)
    assert run(RULE.replace(old, new)) == expected


@pytest.mark.parametrize(
    "damage", [lambda data: b"", lambda data: data[:-99], lambda data: data[:900] + bytes(99) + data[999:]]
)
def test_a_damaged_entry_is_replaced(run, tmp_path, damage):
    run()
    [entry] = tmp_path.rglob("*.nbc")
    entry.write_bytes(damage(entry.read_bytes()))
    assert [run(), run()] == [(7.0, False), (7.0, True)]


def test_a_cache_that_cannot_be_written_is_done_without(run, tmp_path):
    (tmp_path / "cache").touch()
    assert [run(), run()] == [(7.0, False)] * 2


def test_a_full_disk_leaves_no_half_entry(run, tmp_path, monkeypatch):
    def full(path, data):
        path.touch()
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(Path, "write_bytes", full)
    assert run() == (7.0, False)
    assert not [path for path in (tmp_path / "cache").rglob("*") if path.is_file()]


@kernel
def _first(values):
    return values[0]


def test_numbas_private_options_and_hooks_still_work(run):
    with pytest.raises(Exception, match="NRT"):
        compiled(allocates=False)(lambda: np.zeros(3).sum())()
    caller = compiled(lambda values: _first(values) + clock())
    assert time.perf_counter() <= caller(np.zeros(1)) <= time.perf_counter()
    [result] = caller.overloads.values()
    assert "_LinkOnly" in {type(library).__name__ for library in result.library._linking_libraries}
    assert numba.njit(lambda values: _first(values))(np.ones(1)) == 1  # A user's own code can link to ours.


def _shuffle(records, table, row, column):
    record = records[0]
    record.grid[row, column] += table[column, row]
    record.counts[np.uint8(1)] = table[row, column] * 10
    table[row, 0] = record.grid[row][column] + record.counts[column] + len(record.grid) + record.grid.shape[1]
    for value in record.grid[row, 1:]:
        table[0, 0] += value


@pytest.mark.parametrize(("row", "column"), [(1, 2), (-1, 0), (-2, -3)])
@pytest.mark.parametrize("order", ["C", "F"])
def test_compiled_indexing_does_what_numpys_does(run, row, column, order):
    kind = np.dtype([("flag", np.bool_), ("grid", np.float32, (2, 3)), ("counts", np.int16, (3,))], align=True)
    results = []
    for function in (_shuffle, compiled(_shuffle)):
        records = np.array([(True, [[1, 2, 3], [4, 5, 6]], [7, 8, 9])], (np.record, kind))
        table = np.arange(12.0).reshape(3, 4).copy(order) / 4
        function(records, table, row, column)
        results.append([records["grid"].tolist(), records["counts"].tolist(), table.tolist()])
    assert results[0] == results[1]


def test_numbas_bounds_check_can_still_be_turned_on(run, monkeypatch):
    monkeypatch.setenv("NUMBA_BOUNDSCHECK", "1")
    numba.config.reload_config()
    with pytest.raises(IndexError):
        compiled(lambda values: values[len(values)])(np.zeros(4)[:2])


def test_only_one_module_compiles():
    package = Path(sl.__file__).parent
    users = [
        path
        for path in package.rglob("*.py")
        if re.search(r"\bnjit\b|numba\.jit|import jit\b|register_jitable", path.read_text("utf-8"))
    ]
    assert users == [package / "compiler" / "__init__.py"]


def test_the_planner_gives_the_same_plan_without_compiling():
    code = (
        "import soccerlab as sl; from soccerlab.passing.paper import teaching_scene;"
        "plan = sl.plan_pass(teaching_scene(), budget_steps=30);"
        "print([plan.receiver, *plan.velocity.tolist(), plan.probability, plan.value])"
    )
    environment = os.environ | {"NUMBA_DISABLE_JIT": "1"}
    printed = subprocess.check_output([sys.executable, "-W", "error::RuntimeWarning", "-c", code], env=environment)
    plan = sl.plan_pass(teaching_scene(), budget_steps=30)
    assert json.loads(printed) == pytest.approx([plan.receiver, *plan.velocity, plan.probability, plan.value], abs=1e-3)
