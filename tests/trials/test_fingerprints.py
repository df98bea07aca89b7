"""What makes a program another one, and what does not."""

import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from functools import partial

import pytest

from soccerlab.trials.server.fingerprints import Fingerprint, commit_of

FILES = {
    "team/start.sh": "#!/bin/sh\nDIR=$(dirname $0)\n$DIR/player --lib ../lib > said.log",
    "team/player": "\x7fELF",
    "team/formations/normal.conf": "4-3-3",
    "team/data/weights.txt": "0.5",
    "team/player.cpp": "int main();",
    "team/said.log": "hello",
    "team/soccerlab.toml": "",
    "lib/librcsc.so.18": "\x7fELF",
    "deep/normal.conf": "5-4-1",
    "mine.py": "import numpy, soccerlab\ndef policy(belief):\n    from tactics.wings import WIDE",
    "tactics/__init__.py": "",
    "tactics/wings.py": "import helper\nWIDE = load('wide.npz')",
    "helper.py": "",
    "wide.npz": "",
    "unrelated.py": "",
}
COMMANDS = {
    "script": ["team/start.sh", "-f", "./deep"],
    "file": [sys.executable, "-m", "soccerlab", "serve", "--policy", "mine.py:policy"],
    "module": [sys.executable, "-m", "soccerlab", "serve", "--policy=mine:policy"],
}
MATTERS = {
    "script": {*list(FILES)[:4], "lib/librcsc.so.18", "deep/normal.conf"},
    "file": {"mine.py", "tactics/__init__.py", "tactics/wings.py", "helper.py", "wide.npz"},
}
MATTERS["module"] = MATTERS["file"]


@pytest.fixture
def home(tmp_path):
    for name, text in FILES.items():
        (tmp_path / "home" / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / "home" / name).write_text(text)
    return tmp_path / "home"


@pytest.mark.parametrize("kind", COMMANDS)
def test_an_edit_is_noticed_in_just_the_files_that_play(home, kind):
    noticed, before = set(), Fingerprint.of(COMMANDS[kind], home)
    for name, text in FILES.items():
        (home / name).write_text(f"{text}\n# edited")
        after = Fingerprint.of(COMMANDS[kind], home)
        noticed |= {name} if after.change_since(before) else set()
        before = after
    assert noticed == MATTERS[kind]
    assert ("the package soccerlab" in before.code) == (kind != "script")


def test_matches_that_start_together_get_the_same_fingerprint(home, monkeypatch, request):
    # Python forgets and finds again each missing folder of its path, which two threads must not do at once.
    monkeypatch.setattr(sys, "path", [*(str(home / f"missing-{number}") for number in range(20)), *sys.path])
    (home / "helper.py").write_text("\n".join(f"import missing_{number}" for number in range(10)))
    request.addfinalizer(partial(sys.setswitchinterval, sys.getswitchinterval()))
    sys.setswitchinterval(1e-6)
    command = [sys.executable, "helper.py"]
    with ThreadPoolExecutor(4) as threads:
        together = list(threads.map(Fingerprint.of, [command] * 40, [home] * 40))
    assert together == [Fingerprint.of(command, home)] * 40


def test_a_team_stays_the_same_when_it_is_moved_or_writes_files(home):
    def at(folder):
        return Fingerprint.of([str(folder / "team/start.sh"), "-f", str(folder / "deep")], folder)

    before = at(home)
    moved = home.rename(home.with_name("elsewhere"))
    (moved / "team/new.json").write_text("{}")
    assert at(moved).change_since(before) is None
    (moved / "team/data/weights.txt").write_text("written in a match")
    assert "weights.txt has changed" in at(moved).change_since(before)
    assert at(moved).change_since(before.without_outputs(at(moved))) is None


@pytest.mark.skipif(not shutil.which("git"), reason="It needs git.")
def test_a_programs_commit_is_that_of_its_checkout(home, monkeypatch):
    def git(*words):
        command = ["git", "-c", "user.name=a", "-c", "user.email=a@example.org", "-C", home, *words]
        return subprocess.run(command, capture_output=True, text=True, check=True).stdout

    monkeypatch.setenv("GIT_CEILING_DIRECTORIES", str(home.parent))
    assert commit_of(home / "team/start.sh") == ""
    for words in (["init"], ["add", "."], ["commit", "-m", "Start"], ["tag", "-am", "First", "first"]):
        git(*words)
    assert commit_of(home / "team/start.sh") == git("rev-parse", "HEAD")[:7]
    (home / "mine.py").write_text("")
    assert commit_of(home / "team/start.sh").endswith("-dirty")


@pytest.mark.parametrize(
    ("words", "files", "edited"),
    [
        (["python", "mine.py"], {"mine.py": "import_module('helper')", "helper.py": ""}, "helper.py"),
        (["python", "mine.py"], {"mine.py": "open(f'{HERE}/w.json')", "w.json": ""}, "w.json"),
        (["python", "mine.py"], {"mine.py": "open(HERE / 'models' / 'w.net')", "models/w.net": ""}, "models/w.net"),
        (["python", "mine.py"], {"mine.py": "ME.with_suffix('.json')", "mine.json": ""}, "mine.json"),
        (["python", "mine.py"], {"mine.py": "load('c.toml')", "c.toml": "model = 'w.npz'", "w.npz": ""}, "w.npz"),
        (["python", "mine.py"], {"mine.py": "exists('trained.npz')"}, "trained.npz"),
        (["python", "a/mine.py"], {"a/mine.py": "import lib", "a/lib/__init__.py": "import b", "a/b.py": ""}, "a/b.py"),
        (["python", "a/b/mine.py"], {"a/b/mine.py": "import above", "a/above.py": ""}, "a/above.py"),
        (["python", "-m", "team"], {"team/__main__.py": "", "team/wings.py": ""}, "team/wings.py"),
        (["sh", "start.sh"], {"start.sh": "python -m team", "team.py": ""}, "team.py"),
        (["sh", "-c", "python team.py --fast"], {"team.py": ""}, "team.py"),
    ],
)
def test_a_file_counts_however_it_is_reached(tmp_path, words, files, edited):
    for name, text in files.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(text)
    before = Fingerprint.of(words, tmp_path)
    assert Fingerprint.of(words, tmp_path).change_since(before) is None
    (tmp_path / edited).write_text("# edited")
    assert edited.rpartition("/")[2] in Fingerprint.of(words, tmp_path).change_since(before)
