"""Score tables and captions go to LaTeX as they are."""

import re
import shutil
import subprocess

import pytest

from soccerlab.experiments import (
    ScoreTable,
    readable_drill_table,
    readable_scores,
    score_planners,
    stored_result,
    with_intervals,
)
from soccerlab.experiments.pass_paper import claims_side_by_side
from soccerlab.experiments.sppm import stored_evaluation
from soccerlab.passing.paper import PaperPlanner, figure_scene
from soccerlab.plots import paper_figures

ODD = r"[my_α] 50% & #1 {a}^~$<\b>"


@pytest.fixture(scope="module")
def tables():
    scores = score_planners({ODD: PaperPlanner()}, figure_scene(), attempts=2)
    choice = with_intervals(stored_result("sppm", "choice_of_k"))
    return [
        scores,
        readable_scores(scores),
        choice[choice.chosen].set_index(["k", "nearest_success"])[["success", "log_loss"]].round(1),
        readable_drill_table(stored_result("pass-paper", "kicks")),
        claims_side_by_side(stored_result("pass-paper", "claims")),
        stored_evaluation().successes(),
        stored_evaluation().frame_scores(),
    ]


def test_no_sign_of_latex_is_left_bare(tables):
    for table in tables:
        assert not re.search(r"(?<!\\)[%_#]", table.to_latex())


def test_the_options_of_pandas_still_work_and_the_table_is_left_as_it_was(tmp_path):
    table = ScoreTable({"log_loss": [0.5], "kept, %": ["9 %"]})
    assert r"0 & 50\% \\" in table.to_latex(columns=["log_loss"], formatters={"log_loss": "{:.0%}"})
    assert "9 % " in table.to_latex(escape=False)
    table.to_latex(tmp_path / "table.tex", index=False)
    assert r"0.5 & 9 \% \\" in (tmp_path / "table.tex").read_text(encoding="utf-8")


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="needs pdflatex with booktabs")
def test_pdflatex_sets_the_tables_and_the_captions(tables, tmp_path, monkeypatch):
    monkeypatch.setattr(
        paper_figures, "FIGURES", {name: paper_figures.FIGURES[name] for name in ("pass-04", "pass-10")}
    )
    paper_figures.write_figures(tmp_path)
    body = "\n\n".join(table.to_latex() for table in tables)
    preamble = r"\documentclass{article}\usepackage{booktabs,graphicx}"
    text = preamble + r"\begin{document}\input{figures}" + body + r"\end{document}"
    (tmp_path / "thesis.tex").write_text(text, encoding="utf-8")
    command = ["pdflatex", "-interaction=nonstopmode", "-halt-on-error", "thesis"]
    run = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, errors="replace")
    assert run.returncode == 0, run.stdout
