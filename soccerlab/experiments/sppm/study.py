"""The parts of the study `sppm`."""

from soccerlab.experiments.sppm.evaluation import evaluate
from soccerlab.experiments.sppm.in_a_team import retention_gain, vision_cost
from soccerlab.experiments.sppm.manual import passages
from soccerlab.experiments.sppm.settings import choose_k, sensitivity, zone_trade
from soccerlab.experiments.sppm.similarity import score_similarities
from soccerlab.experiments.study import SEED, Part, Run, Study, Tables
from soccerlab.forecast import Markov
from soccerlab.forecast.sppm import SHIPPED_KNOWLEDGE_BASE, SPPM


def models(run: Run) -> Tables:
    matches = run.corpus("base")
    choice = choose_k(matches)
    SPPM.fit(matches, k=int(choice.k[choice.chosen].item())).save(run.folder / SHIPPED_KNOWLEDGE_BASE.name)
    Markov.fit(matches).save(run.folder / Markov.SHIPPED.name)
    return {"choice_of_k": choice}


def held_out(run: Run) -> Tables:
    model, groups = SPPM.load(), run.held_out()
    seen, unseen = groups["seen"], groups["unseen"]
    return evaluate(model, {"PA": seen, "NPA": unseen})._asdict() | {
        "zones": zone_trade(model, seen),
        "sensitivity": sensitivity(model, seen, match_counts=(1, 5), ks=(1, 10), alphas=(0.0,)),
        "vision": vision_cost(model, seen + unseen, SEED),
        "retention": retention_gain(model, seen + unseen),
    }


def similarity(run: Run) -> Tables:
    return {"similarity": score_similarities(matches=run.held_out()["seen"])}


def final(run: Run) -> Tables:
    return evaluate(SPPM.load(), {"OT": run.final()})._asdict()


STUDY = Study(
    "sppm",
    "Does the SPPM paper reproduce?",
    (
        Part(
            "model",
            "chooses k, and builds SPPM and the Markov baseline",
            models,
            0.2,
            needs=("corpus",),
            ships=(SHIPPED_KNOWLEDGE_BASE, Markov.SHIPPED),
        ),
        Part("held-out", "the groups PA and NPA, and what moves the result", held_out, 0.2),
        Part("similarity", "the paper's similarity against its opposite", similarity, 0.1),
        Part("robocup-final", "the group OT", final, 0.1, needs=("final",)),
    ),
    passages,
)
