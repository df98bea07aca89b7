"""`soccerlab reproduce`, on a toy study."""

import shutil
from dataclasses import replace
from types import SimpleNamespace

import pandas as pd
import pytest

from soccerlab.cli import main
from soccerlab.data import DATA, SAMPLE_LOG
from soccerlab.experiments import reproduce, results, stored_result
from soccerlab.experiments.checks import EXACTLY, played, trained
from soccerlab.experiments.recipe import Recipe
from soccerlab.experiments.study import Part, Study
from soccerlab.intervals import Estimate


@pytest.fixture
def command(capsys):
    def run(*arguments):
        with pytest.raises(SystemExit) as stop:
            main(["reproduce", *map(str, arguments)])
        return stop.value.code, "".join(capsys.readouterr())

    return run


@pytest.fixture
def toy(tmp_path, monkeypatch, command, sample):
    """A study whose parts `first` and `second` are stored. Its state says what they make next."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("SOCCERLAB_SETTINGS", raising=False)
    monkeypatch.setattr(results, "_STUDIES", tmp_path / "package")
    state = SimpleNamespace(score=0.5, weights=b"1", made=[], interrupted=False)

    def first(run):
        state.made.append("first")
        run.noted("sample", [sample])
        (run.folder / "model.bin").write_bytes(state.weights)
        return {"scores": pd.DataFrame({"method": ["ours"], "score": [state.score]})}

    def second(run):
        state.made.append("second")
        with (run.work / "journal").open("a") as journal:
            journal.write("x")
        if state.interrupted:
            raise KeyboardInterrupt
        return {"more": pd.DataFrame({"count": [3]})}

    parts = (
        Part("first", "", first, 1),
        Part("second", "", second, 1),
        Part("final", "", first, 1, needs=("final",)),
        Part("server", "", first, 1, teams=("nobody",)),
    )
    monkeypatch.setattr(reproduce, "STUDIES", {"toy": Study("toy", "Why?", parts, list)})
    code, said = command("toy", "-o", "made")
    assert code == 1 and "nothing is stored" in said
    shutil.copytree("made/toy", "package/toy/results")
    state.made.clear()
    return state


def test_the_list_gives_each_study_with_its_needs_and_times(command):
    code, said = command()
    names = [line.partition(":")[0] for line in said.splitlines() if line.endswith("?")]
    assert code == 0 and {"pass-paper", "sppm", "planner", "forecaster", "value", "judge", "team"} <= set(names)
    assert all(words in said for words in (" min ", "needs the corpus", "the 2012 final", "rcssserver with"))


def test_the_same_results_agree_and_what_is_left_out_is_named(toy, command, tmp_path, sample):
    code, said = command("toy", "-o", "new folder/out")
    assert code == 0 and "toy agrees with the stored results. Left out: final, server." in said
    assert "--final LOG" in said and "the real server" in said
    recipe = Recipe.load(tmp_path / "new folder/out/toy/first")
    assert (recipe.matches, recipe.seed) == ({"sample": [sample.fingerprint]}, 0)
    assert list(recipe.files) == ["model.bin", "scores.csv"] and recipe.versions["soccerlab"]
    assert stored_result("toy", "scores", "new folder/out").score.tolist() == [0.5]


@pytest.mark.parametrize(
    ("change", "difference"),
    [
        ({"score": 0.501}, "scores.csv, line 2 (ours): score is 0.501, not 0.5"),
        ({"score": float("nan")}, "score is nan"),
        ({"weights": b"2"}, "model.bin: it is not the stored file"),
    ],
)
def test_a_difference_is_named_and_fails(toy, command, change, difference):
    vars(toy).update(change)
    code, said = command("toy", "-o", "out")
    assert code == 1 and difference in said and "second: agrees exactly" in said


def test_an_interrupted_run_goes_on(toy, command, tmp_path):
    toy.interrupted = True
    assert command("toy", "-o", "out")[0] != 0
    toy.interrupted = False
    code, said = command("toy", "-o", "out")
    assert (code, toy.made) == (0, ["first", "second", "second"]) and "first (made earlier)" in said
    assert (tmp_path / "out/toy/second/work/journal").read_text() == "xx"


def test_one_part_can_be_chosen(toy, command):
    assert (command("toy", "-o", "out", "--part", "second")[0], toy.made) == (0, ["second"])


@pytest.mark.parametrize("name", ["toy/second/more.csv", "toy/second.unfinished/more.csv", "toy/second", "toy"])
def test_a_users_file_is_never_replaced(toy, command, tmp_path, name):
    (mine := tmp_path / "out" / name).parent.mkdir(parents=True)
    mine.write_text("mine")
    code, said = command("toy", "-o", "out")
    assert (code, toy.made, mine.read_text()) == (1, [], "mine") and "Traceback" not in said


def test_results_that_were_edited_or_are_of_other_code_do_not_count(toy, command, tmp_path):
    (tmp_path / "made/toy/second/more.csv").write_text("count\n3\n\n")
    code, said = command("toy", "-o", "made")
    assert code == 1 and "more.csv: it was changed" in said
    recipe = Recipe.load(tmp_path / "made/toy/first")
    recipe.code = "earlier"
    recipe.save(tmp_path / "made/toy/first")
    code, said = command("toy", "-o", "made")
    assert code == 1 and "other code" in said


@pytest.mark.parametrize(
    ("arguments", "status", "cause"),
    [
        (["toys", "-o", "out"], 1, "no study 'toys'; choose from toy"),
        (["toy", "-o", "out", "--part", "third"], 1, "no part 'third'"),
        (["toy", "-o", "out", "--part", "first", "--part", "server"], 1, "cannot remake server"),
        (["toy", "-o", "out", "--final", SAMPLE_LOG], 1, "not the 2012 final"),
        (["toy", "-o", DATA / "out"], 1, "in the package itself"),
        (["toy"], 2, "with -o"),
        (["-o", "out"], 2, "name a study"),
    ],
)
def test_a_mistake_is_named_before_any_work(toy, command, tmp_path, arguments, status, cause):
    code, said = command(*arguments)
    assert (code, toy.made) == (status, []) and cause in said
    assert not (tmp_path / "out").exists()


def test_nothing_agrees_without_the_corpus_or_where_nothing_was_remade(toy, command, tmp_path, monkeypatch):
    monkeypatch.setenv("SOCCERLAB_CORPUS", str(tmp_path))
    study = reproduce.STUDIES["toy"]
    first, second, *optional = study.parts
    for parts, cause in (
        ((first, replace(second, needs=("corpus",))), "the corpus is not here"),
        (optional, "no part"),
    ):
        reproduce.STUDIES["toy"] = replace(study, parts=parts)
        code, said = command("toy", "-o", "out")
        assert (code, toy.made) == (1, []) and cause in said


@pytest.mark.parametrize(
    ("check", "label", "new", "agrees"),
    [
        (trained("kept"), "ours", (0.59, 0.5, 0.7), True),
        (trained("kept"), "ours", (0.65, 0.55, 0.75), False),
        (played("kept"), "ours", (0.65, 0.55, 0.75), True),
        (played("kept"), "ours", (0.25, 0.15, 0.35), False),
        (played("kept"), "ours", (float("nan"),) * 3, False),
        (played("kept"), "theirs", (0.5, 0.4, 0.6), False),
        (played("gain"), "ours", (0.5, 0.4, 0.6), False),
        (EXACTLY, "ours", (0.500001, 0.4, 0.6), True),
        (EXACTLY, "theirs", (0.5, 0.4, 0.6), False),
    ],
)
def test_when_figures_agree(tmp_path, check, label, new, agrees):
    stored, fresh = {"t.csv": tmp_path / "stored.csv"}, {"t.csv": tmp_path / "new.csv"}
    for files, name, figure in ((stored, "ours", (0.5, 0.4, 0.6)), (fresh, label, new)):
        results.write_table(pd.DataFrame([{"method": name, **Estimate(*figure).columns("kept")}]), files["t.csv"])
    assert (list(check.differences(stored, fresh)) == []) is agrees
    assert "t.csv: it was not made" in check.differences(stored, {})
