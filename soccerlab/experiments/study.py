"""What a study is made of. docs/studies.md shows how to add one."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal

import pandas as pd

from soccerlab.data import GROUPS, held_out_matches
from soccerlab.data.corpus import corpus_matches
from soccerlab.experiments.checks import EXACTLY, Check
from soccerlab.experiments.manual import Passage
from soccerlab.experiments.results import results_folder
from soccerlab.logs import Match
from soccerlab.trials import Settings, play_kicks, records

SEED = 0  # of every study
FINAL = "2012 final"

Tables = Mapping[str, pd.DataFrame]  # by file name; one without an ending gets .csv


@dataclass
class Run:
    """What a part is made from, and where. The matches that it hands out go into the part's recipe."""

    folder: Path  # for files that are no tables, such as a model
    settings: Settings = field(default_factory=Settings)
    final_match: Match | None = None
    matches: dict[str, list[str]] = field(default_factory=dict)  # the fingerprints of each group

    @property
    def work(self) -> Path:
        """A folder for journals and logs, which are no results. It outlasts an interruption."""
        (self.folder / "work").mkdir(exist_ok=True)
        return self.folder / "work"

    def held_out(self) -> dict[str, list[Match]]:
        """The test matches: "seen" and "unseen"."""
        return {group: self.noted(group, held_out_matches(group)) for group in GROUPS}

    def all_held_out(self) -> list[Match]:
        return [match for group in self.held_out().values() for match in group]

    def corpus(self, group: str | None = None) -> list[Match]:
        """The corpus's training matches, or those of one of its groups."""
        return self.noted("train", corpus_matches("train", group))

    def final(self) -> list[Match]:
        assert self.final_match is not None, 'the part must list "final" among its needs'
        return self.noted(FINAL, [self.final_match])

    def noted(self, group: str, matches: list[Match]) -> list[Match]:
        self.matches[group] = [match.fingerprint for match in matches]
        return matches

    def drill(self, kicks: pd.DataFrame, attackers: str, defenders: str) -> pd.DataFrame:
        """`play_kicks` between two teams of the settings."""
        settings, journal = self.settings, self.work / "journal.jsonl"
        teams = settings.pair(attackers, defenders)
        trials = play_kicks(
            kicks, *teams, server=settings.server, journal=journal, private_network=settings.private_network
        )
        return trials.round(records.DECIMALS)


@dataclass(frozen=True)
class Part:
    """A piece of a study that can be remade alone. It measures the models that ship, unless it trains its own.

    make     gives the tables
    minutes  of processor time, roughly
    check    when new results agree with the stored ones
    needs    the corpus, some extras, or the log of the 2012 final
    teams    those that it plays on the real server, by their names in the settings
    ships    the files in soccerlab/data that it makes, under the same names
    """

    name: str
    about: str
    make: Callable[[Run], Tables]
    minutes: float
    check: Check = EXACTLY
    needs: tuple[Literal["corpus", "train", "team", "gym", "tune", "final"], ...] = ()
    teams: tuple[str, ...] = ()
    ships: tuple[Path, ...] = ()


@dataclass(frozen=True)
class Study:
    """One question. `passages` gives what the manual says of its stored results."""

    name: str
    question: str
    parts: tuple[Part, ...]
    passages: Callable[[], Iterable[Passage]]

    def stored_folder(self, part: Part) -> Path:
        return results_folder(self.name) / part.name

    def stored_path(self, part: Part, file: str) -> Path:
        """Where the package keeps a file that the part makes."""
        return next((path for path in part.ships if path.name == file), self.stored_folder(part) / file)
