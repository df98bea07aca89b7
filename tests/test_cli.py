import json
import lzma
from itertools import islice
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

import soccerlab as sl
from soccerlab.cli import main
from soccerlab.data import SAMPLE_LOG


@pytest.fixture
def run(capsys, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def run(*arguments):
        with pytest.raises(SystemExit) as stop:
            main([str(argument) for argument in arguments])
        return stop.value.code, *capsys.readouterr()

    return run


@pytest.fixture
def log(tmp_path):
    path = tmp_path / "my match $1.rcg"
    with lzma.open(SAMPLE_LOG) as lines:
        path.write_bytes(b"".join(islice(lines, 700)))
    return path


def test_the_demo_prints_both_papers_answers_and_saves_a_picture(run, log):
    status, printed, complaints = run("demo", log)
    assert (status, complaints) == (0, "")
    assert "(kick " in printed and "SPPM's forecast" in printed and printed.count("cycles:") == 10
    assert Image.open("soccerlab-demo.png").width > 1000


@pytest.mark.parametrize("name", ["disconnects", "keepaway", "one-team", "nul-padded"])
def test_the_demo_copes_with_other_peoples_odd_logs(run, shared, name):
    status, printed, _ = run("demo", shared / f"logs/public/{name}.rcg.gz")
    assert status == 0 and "Saved" in printed


def test_info_names_a_bad_file_and_shows_the_rest(run, log):
    Path("broken.rcg").write_text("hello")
    status, printed, complaints = run("info", ".", "--json")
    [summary] = json.loads(printed)
    assert (status, summary["teams"]) == (1, ["HELIOS_base", "Cyrus2D_base"])
    assert summary["frames"] == log.read_bytes().count(b"(show ")
    assert "broken.rcg" in complaints and complaints.count("\n") == 1


@pytest.mark.parametrize("method", ["default", "paper"])
def test_plan_gives_what_the_package_gives(run, log, sample, method):
    frame = int(sample.passes.frame[1])
    status, printed, _ = run("plan", log, "--frame", frame, "--method", method, "--json", "--picture", "plan.svg")
    expected = sl.plan_pass(sample.scene(frame), method=method)
    assert status == 0 and Path("plan.svg").exists()
    assert json.loads(printed)["plan"]["velocity"] == pytest.approx(expected.velocity)
    action, best = json.loads(printed)["action"], sl.plan_action(sample.scene(frame))
    assert (
        (action["value"], action["then"]["kind"]) == (best.value, best.then.kind) if method == "default" else not action
    )


def test_a_fitted_model_forecasts(run, log):
    assert run("fit", log, "--method", "sppm", "-o", "model.xml")[0] == 0
    _, printed, _ = run("forecast", log, "--model", "model.xml", "--frame", 60, "--horizon", 15, "--json")
    expected = sl.fit_forecaster(log, method="sppm").predict(sl.read_match(log), [60], [15])[0, 0]
    np.testing.assert_allclose(json.loads(printed)["forecasts"][0]["map"], expected)


def test_convert_replaces_a_file_only_when_told(run, log):
    Path("out.csv").write_text("mine")
    assert run("convert", log, "out.csv")[0] == 1
    assert Path("out.csv").read_text() == "mine"
    assert run("convert", log, "out.csv", "--overwrite")[0] == 0
    np.testing.assert_allclose(sl.read_match("out.csv").ball, sl.read_match(log).ball)


@pytest.mark.parametrize(
    "command",
    [
        ("demo", "{}", "-o", "link.png"),
        ("plan", "{}", "--picture", "link.png"),
        ("forecast", "{}", "--picture", "link.png"),
        ("convert", "{}", "link.png", "--overwrite"),
        ("fit", "{}", "-o", "link.png", "--overwrite"),
        ("report", "{}", "--team", "HELIOS_base", "-o", "link.png"),
    ],
)
def test_no_command_overwrites_its_input(run, log, command):
    Path("link.png").symlink_to(log)
    before = log.read_bytes()
    status, _, complaints = run(*(word.format(log) for word in command))
    assert status == 1 and "is an input" in complaints
    assert log.read_bytes() == before


@pytest.mark.parametrize(
    ("command", "status", "cause"),
    [
        (("plan", "gone.rcg"), 1, "gone.rcg"),
        (("plan", "{}", "--cycle", "9999"), 1, "cycle 9999"),
        (("plan", "{}", "--frame", "0"), 1, "nobody can reach the ball"),
        (("forecast", "{}", "--model", "{}"), 1, "my match"),
        (("report", "{}", "--team", "Nobody"), 1, "HELIOS_base"),
        (("plan", "--frame", "x"), 2, "--frame"),
        (("dance",), 2, "dance"),
    ],
)
def test_a_fault_is_one_line_and_leaves_no_file(run, log, command, status, cause):
    code, printed, complaints = run(*(word.format(log) for word in command))
    assert (code, printed, complaints.count("\n")) == (status, "", 1)
    assert cause in complaints
    assert list(log.parent.iterdir()) == [log]


@pytest.mark.parametrize(
    ("command", "file"),
    [
        (("demo",), "soccerlab-demo.png"),
        (("plan", "--picture", "a.svg"), "a.svg"),
        (("forecast", "--horizon", 5, "--picture", "a.pdf"), "a.pdf"),
        (("report", "--team", "HELIOS_base"), "soccerlab-report.html"),
    ],
)
def test_a_command_replaces_its_own_picture_or_page_but_not_one_that_was_edited(run, log, command, file):
    assert [run(*command, log)[0] for _ in range(2)] == [0, 0]
    edited = Path(file).read_bytes().replace(b"e", b"E", 1)
    Path(file).write_bytes(edited)
    status, _, complaints = run(*command, log)
    assert status == 1 and "--overwrite" in complaints and Path(file).read_bytes() == edited


def test_a_picture_of_the_users_own_is_replaced_only_when_told(run, log):
    Image.new("RGB", (1, 1)).save("mine.png")
    assert run("plan", log, "--picture", "mine.png")[0] == 1 and Image.open("mine.png").width == 1
    assert run("plan", log, "--picture", "mine.png", "--overwrite")[0] == 0 and Image.open("mine.png").width > 1
    Image.open("mine.png").verify()


def test_a_team_name_cannot_steer_the_terminal(run, log):
    log.write_bytes(log.read_bytes().replace(b"HELIOS_base", b"A\x1b[2J$x^$"))
    for command in ("info", "demo"):
        status, printed, _ = run(command, log)
        assert status == 0 and "\x1b" not in printed and "[2J$x^$" in printed


def test_copying_the_notebooks_keeps_a_users_edits(run):
    run("notebooks", "course")
    tour = Path("course/01_tour.ipynb")
    assert json.loads(tour.read_text(encoding="utf-8"))["cells"]
    tour.write_text("edited")
    assert run("notebooks", "course")[0] == 0
    assert tour.read_text() == "edited"


def test_a_report_on_a_log_without_play_says_so(run, log):
    log.write_bytes(b"".join(log.read_bytes().splitlines(keepends=True)[:25]))
    assert run("report", log, "--team", "HELIOS_base")[0] == 0
    assert "No attack took the ball into the penalty area" in Path("soccerlab-report.html").read_text(encoding="utf-8")


def test_plan_takes_a_saved_scene_whatever_its_name(run, sample):
    scene = sample.scene(int(sample.passes.frame[1]))
    scene.save("my moment")
    status, printed, _ = run("plan", "my moment", "--json")
    assert status == 0 and json.loads(printed)["plan"]["velocity"] == pytest.approx(sl.plan_pass(scene).velocity)
    assert "one moment" in run("plan", "my moment", "--frame", 3)[2]


def test_a_plan_without_a_value_is_json_too(run, log):
    assert json.loads(run("plan", log, "--method", "paper", "--budget-steps", 0, "--json")[1])["plan"]["value"] is None


def test_a_stoppage_is_named_with_its_place(run, log):
    status, _, complaints = run("plan", log, "--frame", 40)
    assert status == 1 and "frame 40 (cycle 40): play is stopped (foul_charge_r)" in complaints
    assert "no pass to plan: play is stopped" in run("demo", log, "--frame", 40)[1]
