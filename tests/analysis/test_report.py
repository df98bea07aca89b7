"""The report, and the commands for a team."""

import io
import json
import re
from dataclasses import replace
from pathlib import Path

import joblib
import numpy as np
import pandas as pd
import pytest
import typer
from builders import excerpt
from typer.testing import CliRunner

import soccerlab as sl
from soccerlab.analysis import STATISTICS, study_team
from soccerlab.analysis.passes import PASS_KINDS
from soccerlab.cli import analysis
from soccerlab.data import held_out_matches
from soccerlab.logs import parallel, write_match
from soccerlab.report import write_report

CYRUS = ["Cyrus2D_base", "Cyrus2D_base2"]
pytestmark = pytest.mark.filterwarnings("ignore:.* (are incomplete|thinned out)")
ODD = "=1+$\\x$<b>"


def page_of(matches, team, folder, **options):
    write_report(matches, team, folder / "page.html", **options)
    page = (folder / "page.html").read_text(encoding="utf-8")
    without_pictures = re.sub(r'"data:image/png;base64,[^"]*"', "", page)
    assert not re.findall(r"\b(?:nan|NaN|inf)\b.{0,40}", without_pictures)
    return page


def run(command, *arguments):
    app = typer.Typer()
    app.command()(command)
    return CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False).stdout


@pytest.fixture(scope="module")
def study():
    return study_team(held_out_matches("seen"), CYRUS)


@pytest.fixture(scope="module")
def logs(sample, tmp_path_factory):
    folder = tmp_path_factory.mktemp("logs")
    for number, name in enumerate(["before/a", "before/b", "after/a", "after/b"]):
        (folder / name).parent.mkdir(exist_ok=True)
        part = replace(excerpt(sample, 500 * number, 500 * number + 500), teams=(ODD, "them"))
        write_match(part, folder / f"{name}.parquet")
    return folder


@pytest.fixture(autouse=True)
def in_one_process():
    with joblib.parallel_config(n_jobs=1):
        yield


def test_a_match_against_itself_is_one_match_and_every_goal_has_its_page(study, tmp_path):
    page = page_of(study, CYRUS, tmp_path)
    assert "<b>3</b> matches" in page and page.count('class="timeline"') == 3
    assert page.count('<details class="goal') == study.stats.goals.sum()
    assert "<script" not in page and "foul, failed" not in page


def test_the_studys_tables_agree(study):
    own = study.stats[study.stats.own]
    assert len(study.profile.losses) == own.losses.sum() == study.players.losses.sum()
    assert len(study.profile.passes) == own.passes.sum() == study.passes.passes.sum()
    assert len(study.profile.attacks) == own.area_entries.sum()
    assert study.shots.own.sum() == own.shots.sum() and study.goals.own.sum() == own.goals.sum()
    set_plays = study.set_plays[study.set_plays.own].set_index("set_play")
    assert set_plays.taken.corner_kick == own.corners.sum() and set_plays.shots.sum() == own.set_play_shots.sum()


def test_the_page_has_the_one_point_of_view_that_is_asked_for(study, tmp_path):
    ours, theirs = page_of(study, CYRUS, tmp_path), page_of(study, CYRUS, tmp_path, view="opponent")
    finding = study.findings[-1]
    assert finding.headline("ours") in ours and "Their " not in ours and "The routes against us" in ours
    assert finding.headline("opponent") in theirs and "Our number" not in theirs and "Our team" not in theirs
    assert f"brings them {finding.goals:.2f} goals" in theirs and f"cycle {finding.moments[0].cycle}<" in theirs
    with pytest.raises(ValueError, match="'ours' or 'opponent', not 'mine'"):
        write_report(study, CYRUS, tmp_path / "page.html", view="mine")


@pytest.mark.parametrize(("view", "y", "wing"), [("ours", -20, "right"), ("opponent", 20, "left")])
def test_our_post_stands_on_our_wing_that_is_attacked(study, tmp_path, view, y, wing):
    """Attackers who come down their left, at y < 0, meet the defenders' right."""
    attacks = pd.DataFrame({"match": "", "cycle": 0, "goal": False, "approach": [np.linspace((0, y), (40, y), 41)] * 3})
    changed = {"faced": attacks} if view == "ours" else {"profile": replace(study.profile, attacks=attacks)}
    page = page_of(replace(study, **changed), CYRUS, tmp_path, view=view)
    assert re.findall(r"m from our goal line, \d+ m to our (\w+)", page) == [wing]


def test_the_chances_add_up_to_the_goals_and_face_the_right_way(study):
    own, chances, openings = study.stats[study.stats.own], study.chances, study.openings
    assert (openings.scored.sum(), openings.conceded.sum()) == (own.goals.sum(), own.conceded.sum())
    assert chances.end_x[chances.own].median() > 25 and chances.end_x[~chances.own].median() < -25
    assert study.beaten.attacks.sum() == (chances.beaten[~chances.own] > 0).sum()
    assert len(study.faced) == own.area_entries_against.sum() == study.faced_routes.attacks.sum()


def test_the_worst_lost_passes_are_failed_passes(study):
    actions = {match.source: match.actions for match in held_out_matches("seen")}
    for miss in study.misses:
        played = actions[miss["match"]].query(f"frame == {miss['frame']} and player == {miss['player']}").iloc[-1]
        assert played.type in ("pass", "cross") and played.result in ("fail", "offside") and played.lost
    assert len(study.misses) == 6


def test_the_studys_tables_are_the_users_to_edit(study):
    before = study.tables()
    stories = (goal.story.actions for record in study.records for goal in record.goals)
    for table in (*study.tables().values(), study.stats, study.averages, study.profile.passes, *stories):
        for column in list(table):
            del table[column]
    assert all(table.equals(before[name]) and table.size for name, table in study.tables().items())
    assert all(goal.story.actions.size for record in study.records for goal in record.goals)


def test_a_match_that_broke_off_is_shown_but_counts_nowhere(sample, tmp_path):
    with pytest.warns(sl.LogWarning, match="incomplete.* ends at cycle"):
        both = study_team([sample.until(400), sample], sample.teams[0])
    assert sum(both.outcomes) == 1 and both.stats.whole.all() and len(both.goals) == sum(sample.score)
    page = page_of(both, sample.teams[0], tmp_path)
    assert "<b>1</b> match<" in page and ": unfinished</b>" in page and "counted nowhere" in page


def test_the_report_is_one_page_in_which_names_stay_text(sample, tmp_path):
    name = '<script>alert("$x$")</script>'
    page = page_of(replace(excerpt(sample, 0, 2000), teams=("Others", name), source="<b>.rcg"), name, tmp_path)
    assert "<script" not in page and "<b>.rcg" not in page and "&lt;script&gt;" in page
    links = re.findall(r'(?:src|href)="([^"]*)"', page)
    assert len(links) > 4 and all(link.startswith("data:image/png") or f'id="{link[1:]}"' in page for link in links)
    assert "goals more." in page and "won, drawn and lost" not in page


def test_penalties_are_shown(tmp_path):
    match = sl.read_match(Path(__file__).parents[1] / "logs/clips/shoot-out.rcg.xz")
    page = page_of(match, match.teams[0], tmp_path)
    assert f"{match.teams[1]}: 0-0, 4-5 on penalties" in page and '<details class="goal' not in page


def test_logs_without_play_or_touches_get_a_page(sample, tmp_path):
    assert "Nothing stands out" in page_of(excerpt(sample, 0, 2), sample.teams[0], tmp_path)
    real = replace(sample, missing=("touches",), physics=sample.physics.not_simulated())
    assert "Nobody shot" in page_of(real, sample.teams[0], tmp_path)


def test_the_report_reads_each_log_once_and_gives_every_table(logs, tmp_path, monkeypatch):
    read, reader = [], parallel.read_quietly
    monkeypatch.setattr(parallel, "read_quietly", lambda *names: read.append(names) or reader(*names))
    options = ("--team", ODD, "-o", tmp_path / "page.html", "--csv", tmp_path / "tables")
    tables = json.loads(run(analysis.report, logs / "before", *options, "--json"))
    assert len(read) == 2 and ODD not in (tmp_path / "page.html").read_text(encoding="utf-8")
    assert {name: len(pd.read_csv(tmp_path / f"tables/{name}.csv")) for name in tables} == {
        name: len(rows) for name, rows in tables.items()
    }
    assert tables["matches"][0]["team"] == ODD
    assert not pd.read_csv(tmp_path / "tables/matches.csv").team[0].startswith("=")
    with pytest.raises(ValueError, match="--overwrite"):
        run(analysis.report, logs / "before", *options)


@pytest.mark.parametrize("level", [[], ["--players"], ["--actions"]])
def test_stats_prints_and_writes_each_table(logs, tmp_path, level):
    assert ODD in run(analysis.stats, logs / "before", *level, "--csv", tmp_path / "table.csv")
    table = pd.read_json(io.StringIO(run(analysis.stats, logs / "before", *level, "--json")))
    written = pd.read_csv(tmp_path / "table.csv")
    assert written.shape == table.shape and ODD in set(table.team) and not written.team.str.startswith("=").any()


@pytest.mark.filterwarnings("ignore:the matches last")
def test_compare_prints_draws_and_writes(logs, tmp_path):
    arguments = (logs / "before", logs / "after", "--team", ODD)
    text = run(analysis.compare, *arguments, "--picture", tmp_path / "c.png", "--csv", tmp_path / "c.csv")
    answer = json.loads(run(analysis.compare, *arguments, "--json"))
    assert text.startswith(answer["verdict"]) and (tmp_path / "c.png").read_bytes().startswith(b"\x89PNG")
    assert pd.read_csv(tmp_path / "c.csv").statistic.tolist() == [row["statistic"] for row in answer["statistics"]]


@pytest.mark.filterwarnings("ignore::soccerlab.LogWarning")
@pytest.mark.parametrize("page", ["analysis.md"])
def test_the_manuals_examples_run(page, capsys):
    text = (Path(__file__).parents[2] / "docs" / page).read_text(encoding="utf-8")
    for code in re.findall(r"```python\n(.*?)```", text, re.DOTALL):
        exec(code, {})
        assert capsys.readouterr().out


def test_the_manual_names_every_statistic():
    text = (Path(__file__).parents[2] / "docs/analysis.md").read_text(encoding="utf-8")
    names = {re.sub(f"^({'|'.join(PASS_KINDS)})_", "KIND_", name) for name in STATISTICS}
    assert [name for name in names if f"`{name}`" not in text] == [] and f"Among {len(STATISTICS)} statistics" in text
