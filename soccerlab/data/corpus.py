"""The way to the corpus: the matches that the models learn from. It is in the repository, and not in the wheel."""

import os
from dataclasses import replace
from pathlib import Path

import pandas as pd

from soccerlab.files import home_expanded
from soccerlab.logs import Match
from soccerlab.logs.packed import read_packed

CORPUS_VARIABLE = "SOCCERLAB_CORPUS"
LIST_FILE = "matches.csv"
SPLITS = ("train", "validation", "finalists")


def corpus_folder() -> Path:
    """The folder that the variable SOCCERLAB_CORPUS names, else `corpus` in the clone that soccerlab runs from."""
    folder = home_expanded(os.environ.get(CORPUS_VARIABLE) or Path(__file__).parents[2] / "corpus")
    if not (folder / LIST_FILE).is_file():
        raise ValueError(
            f"{folder}: the corpus is not here. It comes with a clone of soccerlab's repository, not with the "
            f"package: set {CORPUS_VARIABLE} to the folder `corpus` of a clone."
        )
    return folder


def corpus_table(split: str | None = None, group: str | None = None) -> pd.DataFrame:
    """A row for each match of the corpus, or of one split or group. docs/studies.md has the groups.

    split  "train"; "validation", to choose between models; or "finalists", which only tests them
    group  the kind of match, such as "base": the 22 matches of the base teams from which SPPM learns
    """
    table = pd.read_csv(corpus_folder() / LIST_FILE, dtype=str, keep_default_na=False)
    choices = {"split": (split, SPLITS), "group": (group, tuple(table["group"].unique()))}
    for column, (wanted, known) in choices.items():
        if wanted is not None:
            if wanted not in known:
                raise ValueError(f"the corpus has no {column} {wanted!r}; choose from {', '.join(known)}")
            table = table[table[column] == wanted]
    return table.astype({"left_goals": int, "right_goals": int}).reset_index(drop=True)


def corpus_matches(split: str, group: str | None = None) -> list[Match]:
    """The matches of `corpus_table(split, group)`, in its order. Each takes about 30 MB of memory."""
    return [corpus_match(file) for file in corpus_table(split, group).file]


def corpus_match(file: str) -> Match:
    """One match, by its `file` in `corpus_table`. Players away from the ball are rounded as in `held_out_matches`."""
    path = corpus_folder() / file
    if not path.is_file():
        raise ValueError(f"{path}: the corpus has no such match")
    return replace(read_packed(path), source=str(path))
