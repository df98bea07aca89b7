"""The tables of results that ship, because the matches or the server behind them do not."""

from collections.abc import Mapping
from pathlib import Path

import pandas as pd

from soccerlab.files import replacing

FOLDER = Path(__file__).parent


def read_result(name: str) -> pd.DataFrame:
    """A stored table, by its path under soccerlab/experiments, such as "sppm/results/choice_of_k.csv".

    Only an empty cell is a missing value, so a team may be called "NA".
    """
    if not (FOLDER / name).is_file():
        stored = sorted(path.relative_to(FOLDER).as_posix() for path in FOLDER.rglob("*.csv*"))
        raise ValueError(f"there is no stored result {name!r}; choose from {', '.join(stored)}")
    table = pd.read_csv(FOLDER / name, keep_default_na=False, na_values=[""])
    if "horizon" in table and not pd.api.types.is_numeric_dtype(table.horizon):  # Cycles, and the word "mean".
        table["horizon"] = [int(horizon) if horizon.isdigit() else horizon for horizon in table.horizon]
    return table


def write_result(table: pd.DataFrame, name: str, *, digits: int | None = 6) -> None:
    """Store a table without its index, to so many significant `digits`; a name that ends in .xz compresses it."""
    (FOLDER / name).parent.mkdir(parents=True, exist_ok=True)
    with replacing(FOLDER / name) as draft:
        table.to_csv(draft, index=False, float_format=None if digits is None else f"%.{digits}g", lineterminator="\n")


def stacked(tables: Mapping[str, pd.DataFrame], column: str) -> pd.DataFrame:
    """Named tables as one, with their names in a first column."""
    return pd.concat(tables, names=[column]).reset_index(0).reset_index(drop=True)
