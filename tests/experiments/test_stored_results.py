"""What ships agrees with its recipes, with the code's constants and with the manual."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from pytest import approx

import soccerlab as sl
from soccerlab.attacks import Host
from soccerlab.data import DATA, GROUPS, held_out_matches
from soccerlab.data.corpus import corpus_table
from soccerlab.experiments import series_table, stored_result
from soccerlab.experiments.manual import Quote, Table, current_pages
from soccerlab.experiments.recipe import RECIPE_FILE, Recipe, digest
from soccerlab.experiments.reproduce import STUDIES
from soccerlab.experiments.results import read_table, results_folder, write_table
from soccerlab.passing.default.optimism import OPTIMISM
from soccerlab.passing.paper import PAPER_CRITERIA, REPAIRED_CRITERIA
from soccerlab.team import Playbook, Pressure
from soccerlab.trials import Behaviour

ROOT = Path(__file__).parents[2]
PARTS = [(study, part) for study in STUDIES.values() for part in study.parts if study.stored_folder(part).exists()]


def test_every_shipped_file_is_the_one_that_a_recipe_describes():
    described = {DATA / name: stated for name, stated in Recipe.load(DATA).files.items()}
    for study, part in PARTS:
        files = Recipe.load(study.stored_folder(part)).files
        described |= {study.stored_path(part, name): stated for name, stated in files.items()}
    shipped = [path for folder in (DATA, *map(results_folder, STUDIES)) for path in folder.rglob("*.*")]
    data = [
        path for path in shipped if path.name != RECIPE_FILE and not {".py", ".pyc", ".nbi", ".nbc"} & {path.suffix}
    ]
    assert {path: digest(path) for path in data} == described


def test_the_recipes_name_the_matches_that_ship():
    known = {group: [match.fingerprint for match in held_out_matches(group)] for group in GROUPS}
    for folder in [DATA, *(study.stored_folder(part) for study, part in PARTS)]:
        matches = Recipe.load(folder).matches
        assert all(matches[group] == known[group] for group in known.keys() & matches.keys()), folder
    learned = Recipe.load(results_folder("sppm") / "model").matches["train"]
    assert learned == corpus_table("train", "base").fingerprint.tolist()
    for method in ("sppm", "markov"):
        assert sl.load_forecaster(method=method).learned_from == set(learned)


def test_the_constants_in_the_code_are_the_stored_ones():
    assert stored_result("judge", "constants").set_index("constant").value.to_dict() == Behaviour()._asdict()
    for table, constants in (("host", Host()), ("pressure", Pressure())):
        assert stored_result("judge", table).set_index("constant").value.to_dict() == constants._asdict()
    tuned = stored_result("team", "playbook").set_index("setting").value.to_dict()
    assert Playbook()._replace(**tuned) == Playbook()
    fitted = stored_result("planner", "optimism").set_index("sort").T.to_dict()
    assert fitted == {sort: constants._asdict() for sort, constants in OPTIMISM.items()}
    weights = stored_result("pass-paper", "weights").set_index(["planner", "group", "criterion"]).weight
    for planner, criteria in {"paper": PAPER_CRITERIA, "repaired": REPAIRED_CRITERIA}.items():
        assert criteria.table().set_index(["group", "criterion"]).weight.to_dict() == approx(weights[planner].to_dict())


@pytest.mark.parametrize("study", STUDIES)
def test_the_manual_states_the_stored_results(study):
    pages = current_pages(STUDIES[study].passages(), ROOT)
    assert pages
    for page, text in pages.items():
        assert page.read_text(encoding="utf-8") == text, "run python scripts/keep_results.py"


def test_no_marked_table_is_left_without_a_study():
    marked = sum(page.read_text(encoding="utf-8").count("\n<!-- stored:") for page in ROOT.glob("docs/*.md"))
    assert marked == sum(isinstance(each, Table) for study in STUDIES.values() for each in study.passages())


def test_a_passage_changes_its_own_figures_and_nothing_else():
    quote = Quote("page", "rises from -1.5 to 1,200 %")
    assert quote.written_into("Of 3, it rises\nfrom 16 to 82 %. 7") == "Of 3, it rises\nfrom -1.5 to 1,200 %. 7"
    page = "a\n<!-- stored: t -->\n| old |\n<!-- end -->\nb\n<!-- end -->"
    table = Table("page", "t", {"x": [1], "y": ["2 %"]})
    assert table.written_into(page) == page.replace("| old |", "\n| x | y |\n| --- | --- |\n| 1 | 2 % |\n")
    for passage, text in ((quote, "falls from 1 to 2 %"), (quote, 2 * "rises from 1 to 2 %"), (table, "")):
        with pytest.raises(ValueError, match="page should have one place"):
            passage.written_into(text)


@pytest.mark.parametrize("name", ["scores.csv", "scores.csv.xz"])
def test_a_table_comes_back_as_it_was_stored(name, tmp_path):
    table = pd.DataFrame({"team": ["NA", "null"], "horizon": [5, "mean"], "loss": [1.25, np.nan]})
    write_table(table, tmp_path / name)
    pd.testing.assert_frame_equal(read_table(tmp_path / name), table)


def test_a_table_has_the_rows_of_all_its_parts():
    assert stored_result("sppm", "plays").group.unique().tolist() == ["PA", "NPA", "OT"]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["final_scores"], "no study 'final_scores'.*pass-paper"),
        (["sppm", "k"], "no table 'k'.*choice_of_k"),
        (["sppm", "plays", ROOT / "docs"], "no finished part"),
    ],
)
def test_an_unknown_result_names_those_that_exist(arguments, cause):
    with pytest.raises(ValueError, match=cause):
        stored_result(*arguments)


def test_series_are_summed_up_by_team_and_opponent():
    scores = {
        ("new", "them"): [(3, 0), (1, 1), (0, 1), (6, 0)],
        ("old", "them"): [(0, 2), (1, 1), (0, 1)],
        ("new", "others"): [(9, 0)],
    }
    rows = [(*teams, *score, 0) for teams, own in scores.items() for score in own]
    matches = pd.DataFrame(rows, columns=["team", "opponent", "goals", "conceded", "replays"])
    new, old, single = series_table(matches, against="old").itertuples()
    assert (new.matches, new.wins, new.draws, new.losses, new.goals, new.conceded) == (4, 2, 1, 1, 2.5, 0.5)
    # The differences 3, 0, -1 and 6 have a variance of 10, and Student's 97.5 % point for 3 degrees is 3.182.
    margin = 3.182 * np.sqrt(10 / 4)
    assert (new.difference, new.difference_low, new.difference_high) == approx((2, 2 - margin, 2 + margin), abs=2e-3)
    assert new.lead == 3 and new.lead_low < 0 < 6 < new.lead_high
    assert (old.difference, single.difference) == (-1, 9)
    assert np.isnan([old.lead, single.lead, single.difference_low]).all()
    with pytest.raises(ValueError, match="no team 'newer'; choose from new, old"):
        series_table(matches, against="newer")
