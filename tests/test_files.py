"""Every reader and writer takes a path alike."""

import gzip
import lzma
import os
import zipfile
from pathlib import Path

import pandas as pd
import pytest
from builders import excerpt

import soccerlab as sl
from soccerlab.cli.output import check_output
from soccerlab.files import check_replaceable, replacing
from soccerlab.forecast.sppm import SPPM
from soccerlab.logs import write_csv, write_match, write_tables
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


CLIPS = sorted((Path(__file__).parent / "logs/clips").iterdir())
TEXT_LOG = lzma.decompress(next(path for path in CLIPS if "v6" in path.name).read_bytes())
OTHER_LOGS = {
    "cut short": gzip.compress(TEXT_LOG)[:3000],
    "compressed twice": gzip.compress(gzip.compress(TEXT_LOG)),
    "without its start": TEXT_LOG[TEXT_LOG.index(b"(show") :],
    "UTF-16": TEXT_LOG.decode().encode("utf-16"),
    "commands": b"0,12\tRecv LEFT_7: (kick 100 0)\n",
    "old JSON": b'JSON\n[\n{"type":"header"}',
    "a replay": b"RPL 2D 1\n",
    "a sheet": b"Final\n#;Cycle;Playmode;B X;B Y\n",
    "player types": b"id,player_speed_max,player_decay,kickable_margin\n0,1.05,0.4,0.7\n",
}


def assert_is_kept(log):
    before = log.read_bytes()
    for save in (teaching_scene().save, check_replaceable, lambda path: write_csv(pd.DataFrame({"a": [1]}), path)):
        with pytest.raises(ValueError, match=f"{log.name}: this is .*never replaced"):
            save(log)
    assert log.read_bytes() == before and not list(log.parent.glob(".*"))


@pytest.mark.parametrize("clip", CLIPS, ids=lambda path: path.name)
@pytest.mark.parametrize("unpack", [bytes, lzma.decompress])
def test_a_log_is_kept_whatever_its_format_or_name(tmp_path, clip, unpack):
    (tmp_path / "scene.json").write_bytes(unpack(clip.read_bytes()))
    assert_is_kept(tmp_path / "scene.json")


@pytest.mark.parametrize("name", OTHER_LOGS)
def test_so_is_a_log_that_cannot_be_read(tmp_path, name):
    (tmp_path / "old").write_bytes(OTHER_LOGS[name])
    assert_is_kept(tmp_path / "old")


def test_so_is_an_archive_of_logs(tmp_path):
    with zipfile.ZipFile(tmp_path / "model.npz", "w") as archive:
        archive.writestr("final.rcg", TEXT_LOG)
    assert_is_kept(tmp_path / "model.npz")


@pytest.mark.parametrize("name", ["a.csv", "a.csv.gz", "a.xml.bz2", "a.parquet"])
def test_a_written_match_may_be_written_again_but_not_replaced(tmp_path, sample, name):
    for _ in range(2):
        write_match(excerpt(sample, 0, 5), tmp_path / name)
    with pytest.raises(ValueError, match="never replaced"):
        write_match(excerpt(sample, 5, 10), tmp_path / name)
    assert_is_kept(tmp_path / name)


def test_the_source_is_kept_after_the_working_folder_has_changed(tmp_path, sample, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write_match(excerpt(sample, 0, 5), source := tmp_path / "a.csv")
    source.write_text(source.read_text().replace("\n", ",my notes\n"))
    match = sl.read_match("a.csv")
    monkeypatch.chdir(tmp_path.parent)
    with pytest.raises(ValueError, match="never replaced"):
        write_match(match, source)
    assert "my notes" in source.read_text()


@pytest.mark.parametrize("kind", ["csv", "parquet"])
def test_tables_that_are_no_logs_are_replaced_if_asked(tmp_path, sample, kind):
    for frames in (5, 6):
        write_tables(excerpt(sample, 0, frames), tmp_path, kind, overwrite=True)
        write_csv(pd.DataFrame({"outcome": "kept", "b_x": range(frames), "b_y": 0, "l1_x": 0}), tmp_path / "trials.csv")
    assert (
        len(getattr(pd, f"read_{kind}")(tmp_path / f"frames.{kind}")) == len(pd.read_csv(tmp_path / "trials.csv")) == 6
    )


@pytest.mark.parametrize("kind", ["csv", "parquet"])
def test_no_table_is_written_if_one_in_the_folder_was_edited(tmp_path, sample, kind):
    for _ in range(2):  # The same again is no loss.
        first, *others, last = write_tables(excerpt(sample, 0, 5), tmp_path, kind)
    first.unlink()
    last.write_text("edited")
    with pytest.raises(ValueError, match=rf"{last.name}: the file exists and differs"):
        write_tables(excerpt(sample, 0, 5), tmp_path, kind)
    assert set(tmp_path.iterdir()) == {*others, last} and last.read_text() == "edited"


def test_a_full_disk_is_reported_with_the_files_name(tmp_path):
    with pytest.raises(ValueError, match=r"a\.png: cannot write it: No space"), replacing(tmp_path / "a.png"):
        raise OSError(28, "No space left on device")
    assert not list(tmp_path.iterdir())


def test_a_match_and_a_path_in_the_wrong_order(tmp_path, sample):
    for write in (write_match, write_tables):
        with pytest.raises(ValueError, match="the match comes first"):
            write(tmp_path / "a.csv", sample)


def test_a_file_named_after_a_log_can_be_saved_again(tmp_path):
    for _ in range(2):
        teaching_scene().save(tmp_path / "game.rcg.json")


def test_a_report_is_not_written_over_its_log(tmp_path):
    log = tmp_path / "game.csv"
    log.write_text("the only copy")
    with pytest.raises(ValueError, match=r"must end in \.html"):
        write_report(log, "A", log)
    assert log.read_text() == "the only copy"
