"""The parts of the study `value`."""

from collections.abc import Mapping

import pandas as pd

from soccerlab.data.corpus import corpus_matches, corpus_table
from soccerlab.experiments.checks import trained
from soccerlab.experiments.results import stacked
from soccerlab.experiments.study import SEED, Part, Run, Study, Tables
from soccerlab.experiments.value.manual import passages
from soccerlab.experiments.value_scores import shot_scores, value_calibration, value_records, value_skill
from soccerlab.logs import Match
from soccerlab.value import fit_value_model
from soccerlab.value.model import SHIPPED

FOLDS = 3
# The corpus's groups in which teams of one class meet. In most other matches one team is far stronger.
_CLASSES = {"base": "base teams", "base-more": "base teams", "top": "top teams"}


def model(run: Run) -> Tables:
    fitted = fit_value_model(run.corpus(), seed=SEED)
    fitted.save(run.folder / SHIPPED.name)
    skills = {group: value_skill(value_records(matches, fitted)) for group, matches in run.held_out().items()}
    return {"model_scores": stacked(skills, "group")}


def held_out(run: Run) -> Tables:
    return _test_tables(run.held_out())


def finalists(run: Run) -> Tables:
    return _test_tables({"finalists": run.noted("finalists", corpus_matches("finalists"))})


def cross_validation(run: Run) -> Tables:
    """Each match of two splits is rated by a model that has learned from the other folds."""
    listed = pd.concat([corpus_table("train"), corpus_table("validation")], ignore_index=True)
    matches = run.corpus() + run.noted("validation", corpus_matches("validation"))
    listed = listed.assign(kind=listed.group.map(_CLASSES), goals=listed.left_goals + listed.right_goals)
    # Dealt out in this order, the folds get about the same kinds of matches, and as many goals.
    dealt = listed.sort_values(["kind", "goals"], kind="stable").index
    folds, rated = [dealt[first::FOLDS] for first in range(FOLDS)], []
    for fold in folds:
        fitted = fit_value_model([match for row, match in enumerate(matches) if row not in fold], seed=SEED)
        rated += [value_records(matches[row], fitted).assign(kind=listed.kind[row]) for row in fold]
    records = {str(kind): own for kind, own in pd.concat(rated, ignore_index=True).groupby("kind")}
    return _record_tables(records, listed.groupby("kind").goals.sum().to_dict())


def _test_tables(groups: Mapping[str, list[Match]]) -> Tables:
    records = {group: value_records(matches) for group, matches in groups.items()}
    goals = {group: sum(sum(match.score) for match in matches) for group, matches in groups.items()}
    shots = pd.DataFrame({"group": group, **shot_scores(matches)} for group, matches in groups.items())
    return {**_record_tables(records, goals), "shots": shots}


def _record_tables(records: Mapping[str, pd.DataFrame], goals: Mapping[str, int]) -> Tables:
    skills = {
        group: value_skill(own).assign(matches=own.match.nunique(), goals=goals[group])
        for group, own in records.items()
    }
    calibrations = {group: value_calibration(own) for group, own in records.items()}
    return {"skill": stacked(skills, "group"), "calibration": stacked(calibrations, "group")}


STUDY = Study(
    "value",
    "Does position value tell that a goal is coming?",
    (
        Part("model", "trains it", model, 1.5, trained("skill"), ("corpus", "train"), ships=(SHIPPED,)),
        Part("held-out", "its skill and calibration on the test matches", held_out, 0.1),
        Part("finalists", "the same among top teams, one of them unmet", finalists, 0.1, needs=("corpus",)),
        Part(
            "cross-validation", "the same over the corpus", cross_validation, 3, trained("skill"), ("corpus", "train")
        ),
    ),
    passages,
)
