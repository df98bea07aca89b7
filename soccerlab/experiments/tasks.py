"""For a model of your own: a task's fixed split as arrays, and its scores beside ours. See docs/fitting.md."""

import warnings
from collections.abc import Callable, Mapping
from functools import cached_property, partial
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from soccerlab.data import GROUPS, held_out_matches
from soccerlab.data.corpus import corpus_match, corpus_table
from soccerlab.experiments.examples import EXAMPLES_OF, Examples, example_scores, score_rivals, trial_examples
from soccerlab.experiments.forecast_protocol import distinct_matches
from soccerlab.forecast import Markov, load_forecaster
from soccerlab.forecast.asking import map_fault
from soccerlab.learning import require_counts
from soccerlab.logs import Match, MatchSources, map_matches
from soccerlab.passing import shipped_model
from soccerlab.progress import with_progress
from soccerlab.trials.known_kicks import training_trials
from soccerlab.trials.records import stored_trials
from soccerlab.value.model import default_value_model
from soccerlab.world.numeric import Floats
from soccerlab.world.zones import ZONES

OURS, YOURS = "soccerlab", "yours"
SPLITS = ("train", "validation", "test")
_ONE_IN = 5  # matches is for the test, and as many for validation
_SHIPPED: dict[str, Callable[[], Any]] = {
    "pass": shipped_model,
    "forecast": load_forecaster,
    "value": default_value_model,
}


class Task:
    """What `load_task` gives. Each split is read when it is first asked for."""

    def __init__(self, name: str, read: Callable[[str], Mapping[str, list[Examples]]]) -> None:
        self.name, self._read = name, read

    def __repr__(self) -> str:
        return f"<Task {self.name}: train, validation and test>"

    @cached_property
    def train(self) -> Examples:
        return Examples.joined(self._read("train"))

    @cached_property
    def validation(self) -> Examples:
        """To choose between models and settings."""
        return Examples.joined(self._read("validation"))

    @cached_property
    def test(self) -> Examples:
        return Examples.joined(self._read("test"))


def load_task(
    name: str, matches: MatchSources | Mapping[str, MatchSources] | None = None, *, most: int | None = None
) -> Task:
    """The inputs and labels of the task of this `name`, "pass", "forecast" or "value", split by match.

    matches  by default the corpus, with its fixed split. Other logs are split by their fingerprints, a fifth for
             the test and a fifth for validation; or give {"train": logs, "validation": logs, "test": logs}.
    most     for a quick try, only so many matches of each split and of each group of the test
    """
    if name not in EXAMPLES_OF:
        raise ValueError(f"there is no task {name!r}; choose from {', '.join(EXAMPLES_OF)}")
    require_counts(most=most)
    if matches is None:
        corpus_table()  # Without the corpus, say so at once.
        return Task(name, partial(_of_corpus, name, most))
    return Task(name, partial(_of_logs, name, _split(matches), most))


def score_task(
    examples: Examples, probabilities: ArrayLike, classes: ArrayLike | None = None, *, seed: int = 0
) -> pd.DataFrame:
    """Your answers to some examples, scored beside ours: a row for each `group` of matches and `model`.

    probabilities  (examples,) that the label is 1, or (examples, classes) as scikit-learn's `predict_proba` gives them
    classes        the label of each column, if some are left out: a fitted model's `classes_`

    `log_loss` and `lead`, which is your log-loss less that row's, have 95 % intervals in _low and _high. `seed` is that
    of their bootstrap.
    """
    if not isinstance(examples, Examples):
        raise ValueError(f"this needs one split of a task, such as task.test, not a {type(examples).__name__}")
    yours = example_scores(examples.task, _checked_answers(examples, probabilities, classes), examples.labels)
    if learned := _SHIPPED[examples.task]().learned_from.intersection(examples.table.match):
        warnings.warn(
            f"soccerlab's model has learned from {len(learned)} of these matches, which flatters it", stacklevel=2
        )
    return score_rivals(examples, {YOURS: yours, **examples.rivals}, seed)


def _checked_answers(examples: Examples, probabilities: ArrayLike, classes: ArrayLike | None) -> Floats:
    try:
        given = np.asarray(probabilities, dtype=float)
    except (TypeError, ValueError):
        raise ValueError(
            f"the probabilities must be an array, as predict_proba gives it, not a {type(probabilities).__name__}"
        ) from None
    count = ZONES.size if examples.task == "forecast" else 2
    if given.ndim == 1 and count == 2:
        given, classes = np.column_stack([1.0 - given, given]), None
    labels = np.arange(count) if classes is None else np.asarray(classes)
    if labels.ndim != 1 or not np.isin(labels, np.arange(count)).all():
        raise ValueError(f"classes must list labels from 0 to {count - 1}")
    if given.shape != (len(examples), len(labels)):
        raise ValueError(
            f"the probabilities must have shape {len(examples), len(labels)}, not {given.shape}; "
            "if the model has not met every label, give its classes_ too"
        )
    answers = np.zeros((len(examples), count))
    answers[:, labels.astype(int)] = given
    if fault := map_fault(answers[:, None]):
        raise ValueError(f"the probabilities of example {fault[0]} must be from 0 to 1, and sum to 1 over its labels")
    return answers if count > 2 else answers[:, 1]


def _examples_of(task: str, match: Match) -> Examples:
    ours = {OURS: _SHIPPED[task]()}
    if task == "value":
        return EXAMPLES_OF[task](match, ours, baseline="ball's place alone")
    return EXAMPLES_OF[task](match, ours | ({"Markov": Markov.load()} if task == "forecast" else {}))


def _of_corpus(task: str, most: int | None, split: str) -> dict[str, list[Examples]]:
    name, groups = "finalists" if split == "test" else split, {}
    if task == "pass" and split != "validation":
        trials = stored_trials("test") if split == "test" else training_trials()
        groups["drill"] = [trial_examples(trials, {OURS: shipped_model()})]
    for group in GROUPS if split == "test" else ():
        groups[group] = [_examples_of(task, match) for match in held_out_matches(group)[:most]]
    # One match at a time, since all of them together would take gigabytes.
    files = with_progress(corpus_table(name).file[:most].tolist(), "Reading", "match")
    return groups | {name: [_examples_of(task, corpus_match(file)) for file in files]}


def _of_logs(task: str, splits: Mapping[str, list[Any]], most: int | None, split: str) -> dict[str, list[Examples]]:
    if not splits.get(split):
        raise ValueError(f"no match is left for the split {split!r}; give more logs")
    return {split: map_matches(partial(_examples_of, task), splits[split][:most])}


def _split(matches: MatchSources | Mapping[str, MatchSources]) -> dict[str, list[Any]]:
    if not isinstance(matches, Mapping):
        ordered = [match for _, match in sorted(distinct_matches(matches).items())]
        size = max(round(len(ordered) / _ONE_IN), 1)
        held_out = size * (2 if len(ordered) > 2 else 1)
        return {"test": ordered[:size], "validation": ordered[size:held_out], "train": ordered[held_out:]}
    for name in matches.keys() - set(SPLITS):
        raise ValueError(f"there is no split {name!r}; choose from {', '.join(SPLITS)}")
    splits, owners = {name: distinct_matches(sources) for name, sources in matches.items()}, dict[str, str]()
    for name, own in splits.items():
        for fingerprint, match in own.items():
            if (owner := owners.setdefault(fingerprint, name)) != name:
                raise ValueError(f"{getattr(match, 'source', match)}: this match is in both {owner} and {name}")
    return {name: list(own.values()) for name, own in splits.items()}
