import pytest

from soccerlab.data import corpus_match, corpus_matches, corpus_table, held_out_matches
from soccerlab.data.corpus import CORPUS_VARIABLE, SPLITS, corpus_folder


def test_the_list_names_each_match_once_and_no_test_match():
    table = corpus_table()
    stored = {path.relative_to(corpus_folder()).as_posix() for path in corpus_folder().glob("matches/*.xz")}
    assert set(table.file) == stored and table.fingerprint.is_unique and set(table.split) <= set(SPLITS)
    tests = {match.fingerprint for group in ("seen", "unseen") for match in held_out_matches(group)}
    assert not tests & set(table.fingerprint)
    assert len(corpus_table("train", "base")) == 22


def test_one_team_plays_among_the_finalists_only():
    table = corpus_table()
    assert set(table.split[(table.left + table.right).str.contains("cyrus2021")]) == {"finalists"}


def test_each_match_is_the_one_that_the_list_describes():
    for row in corpus_table().itertuples():
        match = corpus_match(row.file)
        listed = row.fingerprint, (row.left, row.right), (row.left_goals, row.right_goals)
        assert (match.fingerprint, match.teams, match.score) == listed


def test_it_stays_under_60_megabytes():
    assert sum(path.stat().st_size for path in corpus_folder().rglob("*")) < 60e6


def test_a_missing_corpus_or_split_is_named(tmp_path, monkeypatch):
    with pytest.raises(ValueError, match="no split 'test'; choose from train, validation, finalists"):
        corpus_matches("test")
    monkeypatch.setenv(CORPUS_VARIABLE, str(tmp_path))
    with pytest.raises(ValueError, match="comes with a clone"):
        corpus_table()
