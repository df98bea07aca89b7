"""Usual slips get a ValueError with the cause, and a refused command leaves nothing behind."""

import copy
import io

import numpy as np
import pandas as pd
import pytest

import soccerlab as sl
from soccerlab.analysis import verdict
from soccerlab.cli import main
from soccerlab.logs import write_csv, write_match
from soccerlab.plots.paper_figures import write_figures
from soccerlab.plots.teams import comparison_figure
from soccerlab.world import ZoneGrid


@pytest.fixture(scope="module")
def clip(sample):
    return sample.until(300)


@pytest.fixture(scope="module")
def table(clip):
    return sl.team_stats(clip)


@pytest.mark.parametrize(
    ("slip", "cause"),
    [
        (lambda clip, table: ZoneGrid(7, 3), "inner_x must list"),
        (lambda clip, table: sl.team_stats(None), "None is neither a match"),
        (lambda clip, table: sl.team_stats(clip.scene(200, kicker=3)), "Scene.* is neither a match"),
        (lambda clip, table: sl.team_stats(table), "not a table"),
        (lambda clip, table: sl.compare([table, table], table, "a"), "a table is neither"),
        (lambda clip, table: sl.compare(table, table.assign(goals="x"), "a"), "after: the column 'goals' must hold"),
        (lambda clip, table: verdict(table), "the table that compare gives"),
        (lambda clip, table: sl.position_value(clip, [1], model="value.json"), "load_value_model"),
        (lambda clip, table: write_csv(clip, "never.csv"), "the table comes first"),
    ],
)
def test_a_slip_is_named(clip, table, slip, cause):
    with pytest.raises(ValueError, match=cause):
        slip(clip, table)


@pytest.mark.filterwarnings("ignore::soccerlab.LogWarning")
@pytest.mark.parametrize("name", ["null", "2024"])
def test_a_name_that_pandas_misreads_gets_advice_that_works(table, name):
    text = table.assign(team=name, opponent=name).to_csv(index=False)
    with pytest.raises(ValueError, match=r"before: the column 'team' holds .* keep_default_na"):
        sl.compare(pd.read_csv(io.StringIO(text)), table, name)
    read = pd.read_csv(io.StringIO(text), keep_default_na=False, na_values="", dtype={"team": str, "opponent": str})
    assert sl.compare(read, read, name).difference["goals"] == 0


def test_a_scene_spoilt_in_place_is_not_rated(sample):
    scene = sample.scene(cycle=2081)
    no_ball, no_kicker, no_speed = (copy.deepcopy(scene) for _ in range(3))
    no_ball.ball[0] = no_kicker.players[scene.kicker] = no_speed.players[12, 2] = np.nan
    with pytest.raises(ValueError, match="the ball's x y vx vy"):
        sl.pass_probability(no_ball, [1.0, 0.0])
    with pytest.raises(ValueError, match="is not in the game"):
        sl.pass_probability(no_kicker, [1.0, 0.0])
    with pytest.raises(ValueError, match="r2 needs ordinary numbers"):
        sl.position_value(no_speed)


def test_a_side_without_players_has_no_possession(shared):
    assert sl.team_stats(shared / "logs/public/one-team.rcg.gz").possession.tolist() == [1.0, 0.0]


@pytest.mark.parametrize(
    ("team", "folder", "cause"),
    [("nobody", "new", "no team"), (None, "log.csv", "needs a folder"), (None, "old", "never replaced")],
)
def test_a_refused_report_writes_nothing(clip, tmp_path, monkeypatch, capsys, team, folder, cause):
    from soccerlab.analysis.team_study import TABLES

    monkeypatch.chdir(tmp_path)
    (tmp_path / "old").mkdir()
    write_match(clip, "log.csv")
    write_match(clip, f"old/{list(TABLES)[-1]}.csv")
    before = set(tmp_path.rglob("*"))
    with pytest.raises(SystemExit, match="1"):
        main(["report", "log.csv", "--team", team or clip.teams[0], "--csv", folder, "--overwrite"])
    assert cause in capsys.readouterr().err
    assert set(tmp_path.rglob("*")) == before


def test_a_log_among_the_figures_is_found_before_any_is_drawn(clip, tmp_path):
    write_match(clip, tmp_path / "sppm-11.csv")
    with pytest.raises(ValueError, match="never replaced"):
        write_figures(tmp_path)
    assert [path.name for path in tmp_path.iterdir()] == ["sppm-11.csv"]


@pytest.mark.filterwarnings("ignore::soccerlab.LogWarning")
def test_the_plot_of_one_match_a_side_says_why_it_has_no_intervals(table):
    figure = comparison_figure(sl.compare(table, table, table.team[0]))
    assert "at least two matches" in figure.axes[0].texts[0].get_text()
