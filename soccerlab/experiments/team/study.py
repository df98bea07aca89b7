"""The parts of the study `team`."""

from soccerlab.attacks.imitation import learn_positioning
from soccerlab.data.corpus import corpus_matches
from soccerlab.experiments.checks import played, trained
from soccerlab.experiments.study import SEED, Part, Run, Study, Tables
from soccerlab.experiments.study_attacks import PROXY
from soccerlab.experiments.team import series
from soccerlab.experiments.team.defences import defences
from soccerlab.experiments.team.imitation import IMITATED, SIMILAR, imitation_table
from soccerlab.experiments.team.manual import passages
from soccerlab.experiments.team.tuning import playbook
from soccerlab.team.positioning.model import SHIPPED


def positioning(run: Run) -> Tables:
    learned = learn_positioning(run.corpus(), IMITATED, SIMILAR, seed=SEED)
    learned.save(run.folder / SHIPPED.name)
    return {"imitation": imitation_table(learned, run.noted("validation", corpus_matches("validation")))}


STUDY = Study(
    "team",
    "Does the live team win matches?",
    (
        Part(
            "positioning",
            "trains the network that imitates CYRUS2024",
            positioning,
            5,
            trained("error"),
            ("corpus", "train"),
            ships=(SHIPPED,),
        ),
        Part("playbook", "tunes the defence's settings", playbook, 60, played("change"), ("corpus", "tune")),
        Part(
            "defences",
            "five defences against the same attacks",
            defences,
            500,
            played("goal_rate"),
            ("team",),
            ("helios", PROXY),
        ),
        *series.PARTS,
    ),
    passages,
)
