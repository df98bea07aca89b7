"""Every reader and writer takes a path alike."""

import os
from pathlib import Path

import pytest
from builders import excerpt

import soccerlab as sl
from soccerlab.cli.output import check_output
from soccerlab.forecast.sppm import SPPM
from soccerlab.passing.default.model import PassModel, shipped_model
from soccerlab.passing.paper import teaching_scene
from soccerlab.report import write_report
from soccerlab.trials.server.journal import Journal


@pytest.fixture
def home(tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path))
    return tmp_path


def test_scenes_models_and_journals_go_to_the_home_folder_and_back(home, sample):
    teaching_scene().save("~/scene")
    assert sl.load_scene("~/scene") == teaching_scene()
    sl.load_forecaster(method="markov").save("~/markov")
    assert sl.load_forecaster("~/markov").counts.any()
    SPPM.fit(excerpt(sample, 0, 300)).save("~/sppm")
    assert sl.load_forecaster("~/sppm").patterns
    shipped_model().save("~/passes")
    assert (PassModel.load("~/passes").places == shipped_model().places).all()
    Journal("~/journal").add("key", [1])
    assert Journal("~/journal").results == {"key": [1]}
    assert {path.name for path in home.iterdir()} == {"scene", "markov", "sppm", "passes", "journal"}


def test_a_command_guards_the_files_in_the_home_folder(home):
    (home / "log").touch()
    typed = Path("~/log")
    with pytest.raises(ValueError, match="the file exists"):
        check_output(typed, [], overwrite=False)
    with pytest.raises(ValueError, match="this is an input"):
        check_output(home / "log", [typed])


def test_a_pipe_is_not_replaced_by_a_file(tmp_path):
    os.mkfifo(tmp_path / "pipe")
    with pytest.raises(ValueError, match="a device or a pipe"):
        teaching_scene().save(tmp_path / "pipe")
    assert (tmp_path / "pipe").is_fifo()


@pytest.mark.parametrize("name", ["game.rcg", "game.RCG.gz", "game.rcl"])
def test_nothing_is_saved_over_a_servers_log(tmp_path, name):
    log = tmp_path / name
    log.write_text("the only copy")
    for saved in (teaching_scene(), sl.load_forecaster(method="markov"), sl.load_forecaster(method="sppm")):
        with pytest.raises(ValueError, match="a server's log"):
            saved.save(log)
    assert log.read_text() == "the only copy"


def test_a_file_named_after_a_log_can_be_saved_again(tmp_path):
    for _ in range(2):
        teaching_scene().save(tmp_path / "game.rcg.json")


def test_a_report_is_not_written_over_its_log(tmp_path):
    log = tmp_path / "game.csv"
    log.write_text("the only copy")
    with pytest.raises(ValueError, match=r"must end in \.html"):
        write_report(log, "A", log)
    assert log.read_text() == "the only copy"
