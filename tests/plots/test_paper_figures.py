import pandas as pd
import pytest
from builders import random_scene
from PIL import Image

from soccerlab.cli import main
from soccerlab.experiments import stored_result
from soccerlab.passing.paper import PaperPlanner, teaching_scene
from soccerlab.plots import paper_figures
from soccerlab.plots.efficiency import planner_scores_figure
from soccerlab.plots.paper_figures import FIGURES, write_figures
from soccerlab.plots.pass_figures import pass_figure
from soccerlab.plots.printing import PRINT_DPI, TWO_COLUMNS, print_faults
from soccerlab.plots.studies import ladder_figure, utility_figure

NAMES = [f"pass-{number:02d}" for number in range(1, 11)] + [f"sppm-{number:02d}" for number in range(1, 12)]


def test_all_21_are_there():
    assert list(FIGURES) == NAMES


@pytest.mark.parametrize("name", NAMES)
def test_each_is_fit_to_print_and_has_its_data_and_caption(name):
    drawn = FIGURES[name]()
    assert print_faults(drawn.figure) == []
    assert len(drawn.data) > 0
    assert drawn.caption.endswith(".") and "nan" not in drawn.caption


@pytest.mark.parametrize(
    "draw",
    [
        lambda: ladder_figure(stored_result("pass-paper", "ladder")),
        lambda: planner_scores_figure(stored_result("pass-paper", "scores").replace("default", r"a $\long$ name " * 5)),
        lambda: utility_figure("receiver", "goal_distance"),
    ],
)
def test_so_are_the_figures_beyond_the_papers(draw):
    assert print_faults(draw().figure) == []


def test_figure_10_draws_its_data():
    drawn = pass_figure(10)
    heights = [y for ax in drawn.figure.axes for line in ax.lines for y in line.get_ydata()]
    assert heights == drawn.data.efficiency.tolist()


@pytest.mark.parametrize("number", [4, 7, 8])
def test_a_scene_without_opponents_or_team_mates_is_drawn(number):
    alone = teaching_scene().replace(active=[player in (9, 11) for player in range(22)])
    for scene in (alone, random_scene(2, absent="no opponents")):
        assert pass_figure(number, scene, PaperPlanner(assessment=False)).figure.axes


@pytest.mark.parametrize(("format", "start"), [("pdf", b"%PDF"), ("svg", b"<?xml"), ("png", b"\x89PNG")])
def test_the_command_writes_pictures_and_tables(tmp_path, monkeypatch, format, start):
    monkeypatch.setattr(paper_figures, "FIGURES", {"pass-09": FIGURES["pass-09"]})
    folder = tmp_path / "new" / "figures"
    with pytest.raises(SystemExit, match="0"):
        main(["figures", str(folder), "--format", format])
    assert (folder / f"pass-09.{format}").read_bytes().startswith(start)
    assert pd.read_csv(folder / "pass-09.csv").efficiency.tolist() == pass_figure(9).data.efficiency.tolist()
    assert (folder / "pass-09.txt").read_text(encoding="utf-8") == pass_figure(9).caption + "\n"
    assert (folder / "figures.tex").exists() == (format != "svg")
    assert format != "png" or Image.open(folder / "pass-09.png").width == TWO_COLUMNS * PRINT_DPI


@pytest.mark.parametrize(("format", "edited"), [("pdf", "pass-01.csv"), ("svg", "pass-01.svg"), ("png", "pass-01.png")])
def test_the_command_runs_twice_but_replaces_an_edited_file_only_when_told(tmp_path, monkeypatch, format, edited):
    monkeypatch.setattr(paper_figures, "FIGURES", {"pass-01": FIGURES["pass-01"]})
    command = ["figures", str(tmp_path), "--format", format]
    for date in ("0", "1000000"):
        monkeypatch.setenv("SOURCE_DATE_EPOCH", date)  # Matplotlib's clock
        with pytest.raises(SystemExit, match="0"):
            main(command)
    (tmp_path / edited).write_bytes(b"mine")
    for options, status in (([], "1"), (["--overwrite"], "0")):
        with pytest.raises(SystemExit, match=status):
            main(command + options)
        assert ((tmp_path / edited).read_bytes() == b"mine") == (status == "1")


@pytest.mark.parametrize(
    ("mistake", "cause"),
    [
        (lambda: write_figures(__file__), "cannot make a folder"),
        (lambda: write_figures("figures", "jpg"), "no format 'jpg'"),
        (lambda: pass_figure(11), "Figures 1 to 10"),
        (lambda: pass_figure(9, teaching_scene()), "stored results"),
        (lambda: ladder_figure(stored_result("pass-paper", "scores")), "table of assumption_ladder"),
    ],
)
def test_mistakes_are_named(mistake, cause):
    with pytest.raises(ValueError, match=cause):
        mistake()
