"""What is usual among the corpus's teams, for each habit and group of players. The study `report` makes the table."""

from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

import numpy as np
import pandas as pd

from soccerlab.analysis.habits import HABITS
from soccerlab.analysis.tallies import GROUPS, Squad, groups_of
from soccerlab.data import DATA
from soccerlab.world.numeric import Floats

SHIPPED = DATA / "team-norms.csv"
# The names of the rows that say what a group's absence costs, as a share of both sides' chances of scoring.
WORTH = ("worth in attack", "worth in defence")
_QUANTILES = (0.0, 0.15, 0.5, 0.85, 1.0)
_DECIMALS = 4
_FEWEST_EVENTS = 3  # of a team, for it to count in a habit


class Norms(NamedTuple):
    """Each (habits, groups), in the order of `HABITS` and `GROUPS`; NaN where the corpus cannot tell."""

    least: Floats
    low: Floats  # Most teams lie between this and `high`.
    typical: Floats
    high: Floats
    most: Floats
    noise: Floats  # a mean of n samples has a standard error of this over the root of n
    worth: Floats  # (2, groups), in the order of WORTH

    def table(self) -> pd.DataFrame:
        keys = ["habit", "group"]
        rows = pd.MultiIndex.from_product([HABITS, GROUPS], names=keys)
        habits = pd.DataFrame({name: getattr(self, name).ravel() for name in self._fields[:-1]}, rows)
        worth = pd.DataFrame({"typical": self.worth.ravel()}, pd.MultiIndex.from_product([WORTH, GROUPS], names=keys))
        return pd.concat([habits.dropna(), worth]).round(_DECIMALS).reset_index()

    @classmethod
    def of(cls, table: pd.DataFrame) -> "Norms":
        def grid(column: str, habits: Sequence[str]) -> Floats:
            return table.pivot_table(column, "habit", "group").reindex(habits, columns=list(GROUPS)).to_numpy()

        return cls._make([*(grid(name, list(HABITS)) for name in cls._fields[:-1]), grid("typical", WORTH)])


@cache
def shipped_norms() -> Norms:
    return Norms.of(pd.read_csv(SHIPPED))


def fit_norms(squads: Sequence[Squad], worth: Floats) -> Norms:
    """From a squad for each team against each opponent, since a team plays differently against a stronger one."""
    means, counts = np.array([squad.means() for squad in squads]).swapaxes(0, 1)
    squares, freedom = np.sum([_between_matches(squad) for squad in squads], axis=0)
    variance = squares / np.where(freedom > 0, freedom, np.nan)
    quantiles = np.full((len(_QUANTILES), len(HABITS), len(GROUPS)), np.nan)
    for number, habit in enumerate(HABITS.values()):
        for group in map(list(GROUPS).index, groups_of(habit)):
            known = counts[:, number, group] >= _FEWEST_EVENTS
            if 2 * known.sum() >= len(squads):
                errors = variance[number, group] / counts[known, number, group]
                values = _without_noise(means[known, number, group], errors)
                quantiles[:, number, group] = np.quantile(values, _QUANTILES)
    return Norms._make([*quantiles, np.sqrt(variance), worth])


def _between_matches(squad: Squad) -> tuple[Floats, Floats]:
    """The weighted squares of each match's difference from the squad's mean, and their degrees of freedom."""
    sums, counts = squad.sums.sum(axis=1), squad.counts.sum(axis=1)
    squares = (sums - np.nan_to_num(squad.means()[0]) * counts) ** 2 / np.maximum(counts, 1)
    return squares.sum(axis=0), np.maximum((counts > 0).sum(axis=0) - 1.0, 0.0)


def _without_noise(values: Floats, errors: Floats) -> Floats:
    """Drawn towards their mean, so that they spread as far as the teams do, and not as far as a few matches do."""
    spread = max(values.var() - errors.mean(), 0.1 * values.var(), 1e-12)
    mean = np.average(values, weights=1 / (spread + errors))
    return mean + (values - mean) * np.sqrt(spread / (spread + errors))
