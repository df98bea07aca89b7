"""Each part of a study still runs, on tiny inputs, and gives the files and columns that are stored."""

from functools import partial

import pytest
from builders import excerpt

from soccerlab.attacks import tune
from soccerlab.data import held_out_matches
from soccerlab.experiments.judge import attack_fitting, attacks
from soccerlab.experiments.judge import study as judge
from soccerlab.experiments.pass_paper import study as pass_paper
from soccerlab.experiments.pass_paper import tuning
from soccerlab.experiments.planner import study as planner
from soccerlab.experiments.recipe import Recipe
from soccerlab.experiments.report import scores as report_scores
from soccerlab.experiments.report import study as report
from soccerlab.experiments.reproduce import STUDIES
from soccerlab.experiments.results import read_table, stored_result
from soccerlab.experiments.study import Run
from soccerlab.experiments.team import tuning as team_tuning
from soccerlab.team import SETTINGS
from soccerlab.trials import records

pytestmark = pytest.mark.filterwarnings("ignore:All-NaN slice")  # So few cases leave some scores undefined.

# Training, tuning the playbook and whole matches take too long, and have tests of their own.
PARTS = {
    f"{study.name}/{part.name}": (study, part)
    for study in STUDIES.values()
    for part in study.parts
    if not {"train", "team"} & set(part.needs) and part.name != "playbook"
}


@pytest.fixture(scope="module")
def pieces(sample):
    return [excerpt(sample, start, start + 350) for start in (0, 350, 2000)]


@pytest.fixture
def tiny_run(tmp_path, monkeypatch, pieces, sample):
    for module, name, value in [
        (pass_paper, "SCENES", 2),
        (pass_paper, "SERVER_SCENES", 2),
        (pass_paper, "CHOICE_SCENES", 2),
        (tuning, "PAPER_AIM", tuning.PAPER_AIM._replace(scenes=2, rounds=1)),
        (tuning, "REPAIRED_AIM", tuning.REPAIRED_AIM._replace(scenes=2, rounds=1)),
        (planner, "ANYTIME_SCENES", 2),
        (planner, "ACTION_SCENES", 2),
        (planner.attacks, "SCENES", 2),
        (planner, "SERVER_SCENES", dict.fromkeys(planner.SERVER_SCENES, 2) | {"team": 3}),
        (judge, "FRAMES", 2),
        (attacks, "SCENES", 2),
        (attack_fitting, "tune", lambda cost, start, ranges, rounds, seed: tune(cost, start, ranges, 1, seed)),
        (attack_fitting, "_STEPS", 40),
        (judge, "fit_behaviour", partial(judge.fit_behaviour, rounds=1)),
        (report, "_usual_matches", lambda run: [sample, sample]),
        (report_scores, "MATCHES", 1),
        (records, "stored_trials", lambda name, stored=records.stored_trials: stored(name).head(20)),
    ]:
        monkeypatch.setattr(module, name, value)

    def drill(kicks, attackers, defenders):
        assert kicks[records.KICK_COLUMNS + records.SCENE_COLUMNS].notna().all(axis=None)
        ends = {"outcome": "kept", "first": "l7", "cycles": 5, "end_x": 0.0, "end_y": 0.0}
        return kicks.assign(attackers=attackers, defenders=defenders, **ends)

    run = Run(tmp_path, final_match=pieces[2])
    run.held_out = lambda: {"seen": pieces[:1], "unseen": pieces[1:2]}
    run.corpus, run.drill = lambda _: [sample, *pieces], drill
    return run


@pytest.mark.parametrize("name", PARTS)
def test_a_part_gives_what_is_stored(name, tiny_run):
    study, part = PARTS[name]
    if name == "forecaster/limit":  # Its replays are of the whole matches.
        tiny_run.held_out = lambda: {"seen": held_out_matches("seen")}
    if name == "judge/host":  # It learns from helios-base against itself.
        tiny_run.corpus = lambda _: [held_out_matches("seen")[2].until(1500)]
    tables = {file if "." in file else f"{file}.csv": table for file, table in part.make(tiny_run).items()}
    others = [path.name for path in tiny_run.folder.iterdir()]
    assert sorted([*tables, *others]) == sorted(Recipe.load(study.stored_folder(part)).files)
    for file, table in tables.items():
        assert len(table) and set(table) == set(read_table(study.stored_path(part, file))), file


def test_the_playbook_is_tuned_within_its_ranges_and_checked_against_both_attacks(tiny_run, monkeypatch, pieces):
    for name, value in {"ROUNDS": 1, "ATTACKS": 2, "CHECKS": 2, "corpus_matches": lambda _: pieces}.items():
        monkeypatch.setattr(team_tuning, name, value)
    tables = team_tuning.playbook(tiny_run)
    assert all(set(table) == set(stored_result("team", name)) for name, table in tables.items())
    tuned = tables["playbook"].set_index("setting").value.to_dict()
    assert tuned != team_tuning.BY_HAND
    assert all(SETTINGS[name].low <= tuned[name] <= SETTINGS[name].high for name in tuned)
    checked = tables["tuning"]
    assert checked.attack.tolist() == ["soccerlab", "host"]
    assert checked.change.to_numpy() == pytest.approx(checked.tuned - checked.by_hand)
