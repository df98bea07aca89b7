"""What the manual says of the study `value`."""

from collections.abc import Iterator
from functools import partial
from itertools import pairwise

from soccerlab.experiments.manual import Passage, Quote, Table, figures, numbers
from soccerlab.experiments.results import stored_result
from soccerlab.experiments.value_scores import CHANCE_BINS, MODELS

PAGE = "docs/value.md"
stored = partial(stored_result, "value")
_GROUPS = {
    "seen": "`seen`: 4 matches of the teams that it learned from",
    "unseen": "`unseen`: 3 matches with the much weaker WEBase",
}


def passages() -> Iterator[Passage]:
    skill, shots = stored("skill"), stored("shots")
    full, place = (skill[skill.model == name] for name in MODELS.values())
    yield Table(
        PAGE,
        "skill",
        {
            "Test": full.group.map(_GROUPS),
            "Position value": figures(full, "skill", ".2f"),
            "Ball's place alone": figures(place, "skill", ".2f"),
            "Mean chance stated": numbers(full.stated, ".1f", 100, "%"),
            "Rate observed": numbers(full.observed, ".1f", 100, "%"),
        },
    )
    observed = stored("calibration").pivot_table("observed", "group", "up_to").reindex(columns=CHANCE_BINS[1:])
    bands = {
        f"{100 * low:g} to {100 * high:g} %": numbers(observed[high], ".1f", 100, "%")
        for low, high in pairwise(CHANCE_BINS)
    }
    yield Table(PAGE, "calibration", {"Stated chance": "`" + observed.index + "`", **bands})
    seen, unseen = shots.itertuples()
    yield Quote(PAGE, f"add up to {seen.expected:.1f} for the {seen.goals} goals of `seen`")
    yield Quote(PAGE, f"and to {unseen.expected:.1f} for the {unseen.goals} of `unseen`")
    yield Quote(PAGE, f"with a skill of {seen.skill:.2f} and {unseen.skill:.2f}")
