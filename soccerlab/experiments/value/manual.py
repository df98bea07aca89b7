"""What the manual says of the study `value`."""

from collections.abc import Iterator
from functools import partial
from itertools import pairwise

from soccerlab.experiments.manual import Passage, Table, figures, numbers
from soccerlab.experiments.results import stored_result
from soccerlab.experiments.value_scores import CHANCE_BINS, MODELS

PAGE = "docs/analysis.md"
stored = partial(stored_result, "value")
_TESTS = {
    "base teams": "Base teams, cross-validated",
    "top teams": "Top teams, cross-validated",
    "seen": "`seen`: base teams",
    "finalists": "`finalists`: top teams, one of them unmet",
    "unseen": "`unseen`: base teams against the much weaker WEBase",
}


def passages() -> Iterator[Passage]:
    skill, tests = stored("skill"), list(_TESTS)
    full, place = (skill[skill.model == name].set_index("group").loc[tests] for name in MODELS.values())
    yield Table(
        PAGE,
        "skill",
        {
            "Test": list(_TESTS.values()),
            "Matches": full.matches,
            "Goals": full.goals,
            "Skill": figures(full, "skill", ".2f"),
            "Skill of the ball's place alone": numbers(place.skill, ".2f"),
            "Rate observed": numbers(full.observed, ".1f", 100, "%"),
            "Stated over observed": figures(full, "ratio", ".2f"),
        },
    )
    observed = stored("calibration").pivot_table("observed", "group", "up_to").reindex(tests, columns=CHANCE_BINS[1:])
    bands = {
        f"{100 * low:g} to {100 * high:g} %": numbers(observed[high], ".1f", 100, "%")
        for low, high in pairwise(CHANCE_BINS)
    }
    yield Table(PAGE, "calibration", {"Stated chance": [name.split(":")[0] for name in _TESTS.values()], **bands})
    shots = stored("shots")
    yield Table(
        PAGE,
        "shots",
        {
            "Test": "`" + shots.group + "`",
            "Shots": shots.shots,
            "Goals": shots.goals,
            "Sum of the chances": numbers(shots.expected, ".1f"),
            "Skill": numbers(shots.skill, ".2f"),
        },
    )
