"""The parts of the study `value`."""

import pandas as pd

from soccerlab.experiments.checks import trained
from soccerlab.experiments.results import stacked
from soccerlab.experiments.study import SEED, Part, Run, Study, Tables
from soccerlab.experiments.value.manual import passages
from soccerlab.experiments.value_scores import shot_scores, value_calibration, value_records, value_skill
from soccerlab.value import fit_value_model
from soccerlab.value.model import SHIPPED, ValueModel


def model(run: Run) -> Tables:
    fitted = fit_value_model(run.corpus(), seed=SEED)
    fitted.save(run.folder / SHIPPED.name)
    return model_tables(run, fitted)


def model_tables(run: Run, fitted: ValueModel) -> Tables:
    skills = {group: value_skill(value_records(matches, fitted)) for group, matches in run.held_out().items()}
    return {"model_scores": stacked(skills, "group")}


def held_out(run: Run) -> Tables:
    groups = run.held_out()
    records = {group: value_records(matches) for group, matches in groups.items()}
    return {
        "skill": stacked({group: value_skill(own) for group, own in records.items()}, "group"),
        "calibration": stacked({group: value_calibration(own) for group, own in records.items()}, "group"),
        "shots": pd.DataFrame({"group": group, **shot_scores(matches)} for group, matches in groups.items()),
    }


STUDY = Study(
    "value",
    "Does position value tell that a goal is coming?",
    (
        Part("model", "trains it", model, 3, trained("skill"), ("corpus", "train"), ships=(SHIPPED,)),
        Part("held-out", "its skill and calibration on the test matches", held_out, 0.1),
    ),
    passages,
)
