"""Comparing two sets of matches."""

import numpy as np
import pandas as pd
import pytest
from builders import excerpt

from soccerlab import LogWarning
from soccerlab.analysis import STATISTICS, compare, team_stats, verdict
from soccerlab.analysis.comparison import _differences
from soccerlab.data import held_out_matches
from soccerlab.intervals import TwoSets, series_difference
from soccerlab.logs import write_csv


def changed(first, second, is_main):
    return _differences(TwoSets.of(first, second, whole=is_main), is_main)["changed"]


def made_up(seed, count, lead=0.0, team="us"):
    rng = np.random.default_rng(seed)
    goals, conceded = rng.poisson(2 + lead, count), rng.poisson(2, count)
    table = {"fingerprint": [f"{seed}-{n}" for n in range(count)], "side": 0, "team": team, "opponent": "them"}
    table |= {"cycles": 6000, "goals": goals, "conceded": conceded, "goal_difference": goals - conceded}
    return pd.DataFrame(table | {"possession": rng.normal(0.5, 0.03, count), "red_cards": 0, "stamina": np.nan})


@pytest.fixture(scope="module")
def pieces():
    """Real statistics, with all their skew and gaps: those of both sides in short stretches of the test matches."""
    parts = [excerpt(match, at, at + 1500) for match in held_out_matches("seen") for at in range(0, 6000, 1500)]
    with pytest.warns(LogWarning, match="16 log.* incomplete"):
        return team_stats(parts)[list(STATISTICS)].to_numpy(float)


@pytest.mark.parametrize("sizes", [(2, 2), (4, 4), (16, 16), (4, 28)])
def test_random_halves_seldom_differ(pieces, sizes, monkeypatch):
    monkeypatch.setattr(
        "soccerlab.analysis.comparison._more_matches", lambda *_: np.zeros((2, 1))
    )  # It takes most of the time.
    rng, is_main = np.random.default_rng(0), np.array(list(STATISTICS)) == "goal_difference"
    halves = (np.split(rng.permutation(pieces)[: sum(sizes)], sizes[:1]) for _ in range(500))
    assert np.mean([changed(*pair, is_main).any() for pair in halves]) <= 0.05


def test_a_real_change_comes_first_with_an_interval_wider_than_the_goal_differences():
    before, after = made_up(0, 30), made_up(1, 30, lead=3)
    table = compare(before, after, "us")
    assert set(table.index[:2]) == set(table.index[table.changed]) == {"goals", "goal_difference"}
    alone, row = series_difference(after.goals, before.goals), table.loc["goals"]
    assert row.difference == pytest.approx(alone.value) and 0 < row.low < alone.low and row.high > alone.high
    assert table.changed.equals((table.low > 0) | (table.high < 0))
    assert table.loc["red_cards", ["difference", "low", "high"]].tolist() == [0, 0, 0]
    assert np.isnan(table.low.stamina) and table.index[-1] == "stamina"
    assert "is better" in verdict(table) and "is worse" in verdict(compare(after, before, "us"))


def test_the_matches_asked_for_show_the_change_four_times_in_five():
    before = made_up(2, 10)
    table = compare(before, made_up(3, 10).assign(goal_difference=before.goal_difference + 1), "us")
    row = table.loc["goal_difference"]
    assert not row.changed and f"about {row.more_matches:.0f} more matches" in verdict(table)
    rng, shape = np.random.default_rng(0), (10 + int(row.more_matches) // 2, 2000)
    first, second = rng.normal(0, row.sd_before, shape), rng.normal(row.difference, row.sd_after, shape)
    assert changed(first, second, np.ones(2000, bool)).mean() == pytest.approx(0.8, abs=0.05)


def test_one_match_a_set_gives_no_interval():
    table = compare(made_up(0, 1), made_up(1, 5, lead=20), "us")
    assert not table.changed.any() and table.low.isna().all() and "at least two" in verdict(table)


@pytest.mark.filterwarnings("error")
def test_copies_and_both_sides_of_one_match_count_once():
    before, after = made_up(0, 5), made_up(1, 5)
    pd.testing.assert_frame_equal(compare(pd.concat([before] * 9), after, "us"), compare(before, after, "us"))
    both = pd.concat([before.assign(opponent="us2"), before.assign(side=1, team="us2", opponent="us"), after])
    assert (
        compare(
            both, pd.concat([made_up(2, 5), made_up(3, 5).assign(opponent="us2")]), ["us", "us2"]
        ).matches_before.goals
        == 10
    )


def test_a_team_may_be_renamed_with_the_change():
    assert compare(made_up(0, 4), made_up(1, 6, team="new"), ["us", "new"]).matches_after.goals == 6
    with pytest.raises(ValueError, match=r"no team 'us' plays in the logs after the change; they have 'new'"):
        compare(made_up(0, 4), made_up(1, 6, team="new"), "us")


@pytest.mark.parametrize(
    ("after", "note"),
    [
        (made_up(0, 5), "both sets"),
        (made_up(1, 5).assign(opponent="x"), "opponents'"),
        (made_up(1, 5).assign(cycles=9), "last"),
    ],
)
def test_sets_that_differ_in_more_than_the_change_are_pointed_out(after, note):
    with pytest.warns(LogWarning, match=note):
        assert "goal difference" in verdict(compare(made_up(0, 5), after, "us"))


def test_the_goal_difference_is_that_of_the_series_table():
    before, after = made_up(0, 6), made_up(1, 30, lead=2)
    row = compare(before, after, "us").loc["goal_difference"]
    expected = series_difference(after.goal_difference, before.goal_difference)
    assert row[["difference", "low", "high"]].tolist() == pytest.approx(expected)


def test_the_verdict_says_which_set_needs_the_matches():
    few, many = made_up(4, 4), made_up(5, 60, lead=2)
    for sets, short, full in (((few, many), "before", "after"), ((many, few), "after", "before")):
        row = (table := compare(*sets, "us")).loc["goal_difference"]
        assert row[f"more_{short}"] == row.more_matches > 0 and row[f"more_{full}"] == 0
        assert f" {row.more_matches:.0f} as {short}" in verdict(table) and f" 0 as {full}" in verdict(table)


def against(seed, strong, weak, gain=0):
    sets = made_up(seed, strong, gain).assign(opponent="strong"), made_up(seed + 1, weak, 9 + gain)
    return pd.concat(sets)


@pytest.mark.parametrize("strong", [3, 0])
def test_other_shares_of_opponents_are_no_change_and_hide_none(strong):
    with pytest.warns(LogWarning, match="opponent"):
        same, better = (compare(against(0, 30, 30), against(2, strong, 30, gain), "us") for gain in (0, 6))
    assert not same.changed.any() and abs(same.difference.goal_difference) < 1
    assert better.changed.goal_difference and better.difference.goal_difference == pytest.approx(6, abs=1.5)


def test_sets_that_cannot_be_compared_get_no_interval():
    before, after = made_up(0, 20), made_up(1, 20, lead=9)
    with pytest.warns(LogWarning, match="no opponent in common"):
        table = compare(before, after.assign(opponent="weak"), "us")
    assert table.low.isna().all() and not table.changed.any() and "says nothing of the team" in verdict(table)
    with pytest.warns(LogWarning, match="the matches last"):
        table = compare(before, after.assign(cycles=18000), "us")
    assert table.low.dropna().index.tolist() == ["possession"] and "says nothing of the team" in verdict(table)


def test_a_match_that_broke_off_is_left_out():
    before, after, broken = made_up(0, 5), made_up(1, 5), made_up(2, 2).assign(cycles=200, whole=False)
    with pytest.warns(LogWarning, match="left out 2 incomplete"):
        table = compare(before, pd.concat([after.assign(whole=True), broken]), "us")
    pd.testing.assert_frame_equal(table, compare(before, after, "us"))
    with pytest.raises(ValueError, match="no log after the change is a whole match"):
        compare(before, broken, "us")


def test_a_table_that_was_saved_compares_the_same(tmp_path):
    stats = team_stats(held_out_matches("seen")).replace("HELIOS_base", "3Lions").assign(match="01.rcg.gz")
    write_csv(stats, tmp_path / "stats.csv")
    back = pd.read_csv(tmp_path / "stats.csv")
    assert back.fingerprint.tolist() == stats.fingerprint.tolist() and set(back.match) == {"01.rcg.gz"}
    assert any(fingerprint[0].isdigit() for fingerprint in back.fingerprint)
    with pytest.warns(LogWarning, match="3 match.* in both sets"):
        untidy = back.assign(team=back.team + " ").reindex(range(9)).rename(columns=str.title)
        table = compare(stats, untidy, "3Lions")
    assert not table.difference.any()
