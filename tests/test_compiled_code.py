"""The compile cache never changes an answer or stops a run, and numba is used through its public interface."""

import importlib
import json
import os
import re
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import nullcontext
from pathlib import Path

import numba
import numpy as np
import pytest

import soccerlab as sl
from soccerlab.compiler import borrowed, cache, clock, compiled, kernel, lowest_bit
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


def python(code, **environment):
    return subprocess.check_output([sys.executable, "-c", code], env=os.environ | environment, text=True).strip()


@pytest.fixture
def notices(monkeypatch):
    said = []
    monkeypatch.setattr(cache, "notice", lambda text: nullcontext(said.append(text)))
    return said


@pytest.fixture
def run(tmp_path, monkeypatch, notices):
    """Import two modules afresh, and give the answer and whether it came from the cache."""
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setattr(sys, "dont_write_bytecode", True)
    monkeypatch.setenv("NUMBA_CACHE_DIR", str(tmp_path / "cache"))
    numba.config.reload_config()
    (tmp_path / "the_user.py").write_text(USER)

    def run(rule=RULE):
        (tmp_path / "the_rule.py").write_text(rule)
        importlib.invalidate_caches()
        notices.clear()
        found = importlib.import_module("the_user").answer(sys.modules["the_rule"].Pair())
        del sys.modules["the_user"], sys.modules["the_rule"]
        return found, not notices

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
def test_only_an_edit_of_what_is_used_compiles_again(run, tmp_path, old, new, expected):
    assert run() == (7.0, False)
    assert run(RULE.replace(old, new)) == expected
    assert len(list(tmp_path.rglob("*.compiled"))) == 1


@pytest.mark.parametrize(
    "damage", [lambda data: b"", lambda data: data[:-99], lambda data: data[:900] + bytes(99) + data[999:]]
)
def test_a_damaged_entry_is_replaced(run, tmp_path, damage):
    run()
    [entry] = tmp_path.rglob("*.compiled")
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


def test_no_room_for_a_scratch_folder_is_done_without(run, tmp_path, monkeypatch):
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path / "missing"))
    assert run() == (7.0, False)


def test_no_scratch_folder_stays(run, tmp_path, monkeypatch):
    (scratch := tmp_path / "scratch").mkdir()
    monkeypatch.setattr(tempfile, "tempdir", str(scratch))
    assert [run(), run()] == [(7.0, False), (7.0, True)]
    assert not list(scratch.iterdir())


@pytest.mark.skipif(sys.platform != "linux", reason="moves the user's cache as Linux does")
def test_an_install_that_cannot_be_written_uses_the_users_cache(run, tmp_path, monkeypatch):
    monkeypatch.delenv("NUMBA_CACHE_DIR")
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "home"))
    numba.config.reload_config()
    (tmp_path / "__pycache__").touch()  # Permissions would not stop root.
    assert [run(), run()] == [(7.0, False), (7.0, True)]
    assert list((tmp_path / "home" / "soccerlab").rglob("*.compiled"))


def test_the_users_own_cache_settings_are_left_alone_and_make_nothing_stale(run, tmp_path, monkeypatch):
    monkeypatch.setenv("NUMBA_CACHE_LOCATOR_CLASSES", "InTreeCacheLocator")
    numba.config.reload_config()
    assert [run(), run(RULE.replace("LINE = 2.0", "LINE = 3.0"))] == [(7.0, False), (8.0, False)]
    assert (str(tmp_path / "cache"), "InTreeCacheLocator") == (
        numba.config.CACHE_DIR,
        numba.config.CACHE_LOCATOR_CLASSES,
    )


def test_processes_share_a_cache_at_once_and_each_has_its_own_clock(tmp_path):
    (tmp_path / "timed.py").write_text(
        "from soccerlab.compiler import clock, compiled\ntwice = compiled(lambda number: (2 * number, clock()))"
    )
    code = "import timed; a, (n, b), c = timed.clock(), timed.twice({}), timed.clock(); print(n, a < b < c)"
    places = {"NUMBA_CACHE_DIR": str(tmp_path / "cache"), "PYTHONPATH": os.pathsep.join([str(tmp_path), *sys.path])}
    written = []
    for _ in range(2):
        with ThreadPoolExecutor() as threads:
            printed = threads.map(lambda number: python(code.format(number), **places), (3, 1.25))
        assert list(printed) == ["6 True", "2.5 True"]
        written.append({path: path.stat().st_mtime_ns for path in tmp_path.rglob("*.compiled")})
    assert len(written[0]) == 2 and written[1] == written[0]


def test_each_type_of_argument_gets_its_own_code_and_says_so_once(run, notices):
    total = compiled(lambda values, pair: values[1] + pair[0])
    numbers = np.arange(4.0)
    calls = [(numbers, (1, 0)), (numbers, (1.5, 0)), (numbers[::2], (1, 0)), (numbers.copy()[:3], (2, 0))]
    assert [total(*arguments) for arguments in calls] == [2.0, 2.5, 3.0, 3.0]
    assert len(notices) == 3


@kernel(inline=True)
def _mark(values, bits):
    values[lowest_bit(bits)] = clock()


def test_the_helpers_do_in_compiled_code_what_they_do_in_python(run):
    def mark(values):
        _mark(borrowed(values), 0b10100)

    for function in (mark, compiled(mark)):
        values, start = np.zeros(5), time.perf_counter()
        function(values)
        assert np.flatnonzero(values).tolist() == [2] and start <= values[2] <= time.perf_counter()
    with pytest.raises(Exception, match="contiguous"):
        compiled(mark)(np.zeros(10)[::2])


def test_numbas_bounds_check_can_still_be_turned_on(run, monkeypatch):
    monkeypatch.setenv("NUMBA_BOUNDSCHECK", "1")
    numba.config.reload_config()
    with pytest.raises(IndexError):
        compiled(lambda values: values[len(values)])(np.zeros(4)[:2])


def _modules_with(pattern):
    package = Path(sl.__file__).parent
    sources = [path for path in package.rglob("*.py") if re.search(pattern, path.read_text("utf-8"))]
    return {path.relative_to(package).as_posix() for path in sources}


def test_only_one_module_compiles():
    assert _modules_with(r"\bnjit\b|numba\.jit|import jit\b|register_jitable") == {"compiler/cache.py"}
    assert not {name for name in _modules_with(r"@compiled\b") if name.startswith("world/")}


def test_no_private_part_of_numba_is_used():
    private = r"numba\.(core\.|core import (?!event\b)|cpython|np\b|misc)|\b_nrt\b|pipeline_class|no_c\w+_wrapper"
    assert not _modules_with(private)


def test_numba_is_not_imported_until_something_is_compiled():
    code = (
        "import sys, soccerlab as sl, soccerlab.forecast, soccerlab.passing.paper, soccerlab.trials, soccerlab.value;"
        "from soccerlab.world.motion import roll_distance; roll_distance(2.0, 5, 0.94);"
        "sl.Scene, sl.Match, sl.Plan, soccerlab.passing.paper.teaching_scene().kick_rate;"
        "print({'numba', 'llvmlite'} & set(sys.modules))"
    )
    assert python(code) == "set()"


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
