"""The package as users install it: away from the checkout."""

import os
import re
import runpy
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest

import soccerlab as sl
from soccerlab.extras import EXTRAS
from soccerlab.logs import to_kloppy, write_match
from soccerlab.value import fit_value_model

ROOT = Path(__file__).parents[1]
PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
LEFT_BY_TOOLS = {".ipynb_checkpoints", "__pycache__", "reference"}


def python(*arguments, **options):
    done = subprocess.run([sys.executable, *map(str, arguments)], capture_output=True, text=True, **options)
    assert done.returncode == 0, done.stderr
    return done.stdout


def install(source, folder):
    python("-m", "pip", "install", "--no-deps", "--no-compile", "--target", folder, source)
    return {file.relative_to(folder): file.read_bytes() for file in folder.glob("soccerlab/**/*") if file.is_file()}


@pytest.fixture(scope="module")
def installed(tmp_path_factory):
    folder = tmp_path_factory.mktemp("wheel")
    python("-m", "build", "--wheel", "--outdir", folder, ROOT)
    return folder / "site", install(next(folder.glob("*.whl")), folder / "site")


def test_the_main_job_runs_from_a_wheel(installed, tmp_path):
    site, _ = installed
    outside = {"cwd": tmp_path, "env": os.environ | {"PYTHONPATH": str(site)}}
    assert python("-c", "import soccerlab; print(soccerlab.__file__)", **outside).startswith(str(site))
    assert "(kick " in python("-m", "soccerlab", "demo", **outside)
    assert (tmp_path / "soccerlab-demo.png").exists()
    python("-m", "soccerlab", "notebooks", "course", **outside)
    copies = list(tmp_path.glob("course/*.ipynb"))
    assert {file.name for file in copies} == {file.name for file in ROOT.glob("notebooks/*.ipynb")}
    links = [link for copy in copies for link in re.findall(r"\]\((?!http)([\w./-]+)", copy.read_text("utf-8"))]
    assert links and [link for link in links if ".." in link or not (tmp_path / "course" / link).exists()] == []


def test_a_git_url_installs_the_same_files_as_the_wheel(installed, tmp_path):
    status = subprocess.run(
        ["git", "status", "--porcelain", "soccerlab", "notebooks", "docs"], cwd=ROOT, capture_output=True
    )
    if status.returncode or status.stdout:
        pytest.skip("needs a git checkout with everything committed")
    files = install(f"soccerlab @ git+file://localhost{ROOT.as_uri().removeprefix('file://')}", tmp_path)
    assert files == {name: content for name, content in installed[1].items() if not LEFT_BY_TOOLS & set(name.parts)}


def test_the_conda_environment_lists_every_dependency():
    needed = (
        PROJECT["dependencies"] + PROJECT["optional-dependencies"]["team"] + PROJECT["optional-dependencies"]["train"]
    )
    listed = re.findall(r"^  - (\S+)", (ROOT / "environment.yml").read_text().replace("-base", ""), re.MULTILINE)
    assert {each for each in needed if ";" not in each} <= set(listed)  # conda has builds for every platform.


def test_importing_the_package_does_not_wait_for_its_libraries():
    assert python("-c", "import sys, soccerlab.cli; print({'numba', 'pandas'} & set(sys.modules))").strip() == "set()"


@pytest.mark.parametrize("name", EXTRAS)
def test_the_advice_for_a_missing_extra_names_its_packages(name):
    packages = {re.match(r"[\w-]+", each)[0] for each in PROJECT["optional-dependencies"][name]}
    assert packages == set(EXTRAS[name].modules)


@pytest.mark.parametrize(
    ("extra", "call"),
    [
        # No log has this name: the extra is asked for before any is read.
        ("train", lambda match: sl.fit_forecaster("gone.rcg")),
        ("train", lambda match: sl.load_forecaster().adapt("gone.rcg")),
        ("train", lambda match: fit_value_model("gone.rcg")),
        ("parquet", lambda match: write_match(match, "match.parquet")),
        ("kloppy", to_kloppy),
        ("team", lambda match: runpy.run_module("soccerlab.team.protocol")),
    ],
)
@pytest.mark.filterwarnings("ignore:.*found in sys.modules")
def test_a_call_names_the_extra_that_it_lacks(extra, call, sample, monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    for module in EXTRAS[extra].modules.values():
        monkeypatch.setitem(sys.modules, module, None)
    with pytest.raises(ImportError, match=f"needs the extra `{extra}`.*pip install {' '.join(EXTRAS[extra].modules)}"):
        call(sample.until(5))
    assert list(tmp_path.iterdir()) == []


@pytest.mark.parametrize(
    ("line", "extras"),
    [
        ("demo", set()),
        ("info plain", set()),
        ("fit --help", set()),
        ("reproduce", set()),
        ("reproduce value -o out", {"gym", "team", "train", "tune"}),
        ("convert a.rcg A.PARQUET", {"parquet"}),
        ("info tables[1]", {"parquet"}),
        ("fit t* -o model", {"parquet", "train"}),
        ("stats **/m*", {"parquet"}),
    ],
)
def test_run_py_knows_what_a_command_line_needs(line, extras, monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    for file in map(Path, ("plain/match.rcg", "tables[1]/match.parquet")):
        file.parent.mkdir()
        file.touch()
    command, *rest = line.split()
    assert runpy.run_path(str(ROOT / "run.py"))["extras_for"](command, rest) == extras


def test_ci_tries_each_command_of_the_readme():
    shell = "".join(re.findall(r"```sh\n(.*?)```", (ROOT / "README.md").read_text(encoding="utf-8"), re.DOTALL))
    shown = set(re.findall(r"^(?:soccerlab|python3 run.py) (\w+)", shell, re.MULTILINE)) - {"test"}
    assert "demo" in shown and shown <= set(re.findall(r"\brun (\w+)", (ROOT / ".ci/commands").read_text()))
