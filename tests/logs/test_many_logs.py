"""Folders and globs, on all cores and on a cluster."""

import gc
import gzip
import os
import warnings
import weakref

import joblib
import pytest
from log_clips import clip, clip_bytes

from soccerlab.logs import LogError, LogWarning, find_matches, map_matches


@pytest.fixture
def folder(tmp_path):
    """Logs of 10, 20 and 30 frames, in a folder whose name looks like a glob, among other files."""
    folder = tmp_path / "logs [2024]"
    (folder / "more").mkdir(parents=True)
    for name, frames in {"a.rcg": 10, "b[1].rcg": 20, "c": 30, "more/d.rcg": 40, "._a.rcg": 0}.items():
        (folder / name).write_bytes(clip_bytes("v2")[: 4 + 318 * frames])
    (folder / "a.rcl").write_text("0,1\tRecv A_1: (init)\n")
    (folder / "a.rcg.md5").write_text("0123")
    (folder / "results.csv").write_text("team,points\nA,3\n")
    (folder / "settings.json").write_text('[{"name": 1}]')
    return folder


def names(sources):
    return [path.name for path in find_matches(sources)]


def test_a_folder_or_a_glob_gives_only_its_logs(folder):
    assert names(folder) == names(str(folder / "[abc]*")) == ["a.rcg", "b[1].rcg", "c"]
    assert names(folder / "b[1].rcg") == ["b[1].rcg"]
    assert names(folder / "**") == ["a.rcg", "b[1].rcg", "c", "d.rcg"]


def test_no_file_counts_twice(folder, monkeypatch):
    monkeypatch.chdir(folder)
    (folder / "more/link.rcg").symlink_to(folder / "a.rcg")
    assert names([folder, "*.rcg", "more/../c", "more"]) == ["a.rcg", "b[1].rcg", "c", "d.rcg"]


def test_copies_beside_a_log_are_left_out(folder):
    (folder / "a.rcg.gz").write_bytes(gzip.compress((folder / "a.rcg").read_bytes()))
    (folder / "a.tracking.csv").write_bytes(clip_bytes("csv"))
    with pytest.warns(LogWarning, match="left out 2 file"):
        assert names(folder) == ["a.rcg", "b[1].rcg", "c"]


def test_nothing_to_read(folder):
    with pytest.raises(LogError, match=r"no logs found; for those in its subfolders"):
        find_matches(folder.parent)
    with pytest.raises(LogError, match=r"\*\.txt: no logs found"):
        find_matches(folder / "*.txt")
    with pytest.raises(LogError, match="no logs were given"):
        find_matches([])
    with pytest.raises(LogError, match="neither a match nor the path"):
        find_matches([3])
    with pytest.warns(LogWarning, match=r"\*\.txt: no logs found"):
        assert len(find_matches([folder, folder / "*.txt"])) == 3


def test_one_bad_file_is_an_error_only_if_no_other_is_good(folder):
    with pytest.raises(LogError, match=r"^[^:]*a\.rcl: this is a command log"):
        map_matches(len, folder / "a.rcl")
    with pytest.raises(LogError, match=r"none of the 2 files can be read: .*a\.rcl.*absent"):
        map_matches(len, [folder / "a.rcl", folder / "absent"])


def check_a_mixed_folder(folder, monkeypatch):
    """Return the processes that did the work."""
    (folder / "a2.rcg").write_bytes(b"")
    (folder / "c").write_bytes((folder / "c").read_bytes()[:-1])
    monkeypatch.chdir(folder)

    def work(match):
        if len(match) == 20:
            warnings.warn("from the function", RuntimeWarning, stacklevel=1)
        return match.source, len(match), os.getpid()

    with pytest.warns(Warning) as caught:
        sources, frames, processes = zip(*map_matches(work, ["a*", clip(), "."]), strict=True)
    assert frames == (10, 100, 20, 29) and sources[0] == "a.rcg"
    assert processes[1] == os.getpid()  # A match in memory is not shipped.
    assert sorted(str(warning.message)[:25] for warning in caught) == [
        "c: dropped 1 record that ",
        "from the function",
        "skipped a2.rcg: the file ",
    ]
    return {processes[0], *processes[2:]}


@pytest.mark.parametrize(
    ("config", "here"), [({"n_jobs": 1}, True), ({"backend": "threading"}, True), ({"n_jobs": 2}, False)]
)
def test_the_same_results_and_warnings_however_joblib_is_set(folder, monkeypatch, config, here):
    with joblib.parallel_config(**config):
        assert (os.getpid() in check_a_mixed_folder(folder, monkeypatch)) == here


def test_the_same_on_a_dask_cluster(folder, monkeypatch):
    distributed = pytest.importorskip("distributed")
    local = {"host": "127.0.0.1", "dashboard_address": None, "n_workers": 1, "threads_per_worker": 2}
    with distributed.LocalCluster(**local) as cluster, distributed.Client(cluster) as client:
        with joblib.parallel_config(backend="dask"):
            processes = check_a_mixed_folder(folder, monkeypatch)
        assert processes == set(client.run(os.getpid).values())


def test_all_cores_are_used_by_default(folder, monkeypatch):
    asked = []
    monkeypatch.setattr(joblib, "effective_n_jobs", lambda n_jobs: asked.append(n_jobs) or 1)
    assert map_matches(len, folder) == [10, 20, 30] and asked == [-1]


def test_matches_are_not_kept(folder):
    seen = []

    def alive(match):
        gc.collect()
        seen.append(weakref.ref(match))
        return sum(reference() is not None for reference in seen)

    with joblib.parallel_config(n_jobs=1):
        assert map_matches(alive, folder) == [1, 1, 1]


def test_a_fault_of_the_function_is_raised_with_the_files_name(folder):
    with joblib.parallel_config(n_jobs=1), pytest.raises(ZeroDivisionError) as caught:
        map_matches(lambda match: 1 / (len(match) - 20), folder)
    assert caught.value.__notes__[0].endswith("b[1].rcg")
