"""Tables of results: how they are stored, and the one way to those that ship."""

from collections.abc import Mapping
from pathlib import Path

import pandas as pd

from soccerlab.files import StrPath, home_expanded, replacing

_STUDIES = Path(__file__).parent
_ENDINGS = (".csv", ".csv.xz")


def stored_result(study: str, table: str = "", folder: StrPath | None = None) -> pd.DataFrame:
    """A `table` of a `study` of ours, such as `stored_result("sppm", "scores")`. Without one, the error lists them.

    It has the rows of every part that makes such a table. With `folder`, the table is the one that
    `soccerlab reproduce` has remade there.

    >>> "success" in stored_result("sppm", "plays")
    True
    """
    studies = sorted(path.parent.name.replace("_", "-") for path in _STUDIES.glob("*/results"))
    if study not in studies:
        raise ValueError(f"there is no study {study!r}; choose from {', '.join(studies)}")
    home = results_folder(study) if folder is None else home_expanded(folder) / study
    files = [path for path in sorted(home.glob("*/*")) if is_table(path.name) and not path.parent.suffix]
    if not files:
        raise ValueError(f"{home}: no finished part of the study is here")
    if wanted := [path for path in files if _name(path) == table]:
        return pd.concat(map(read_table, wanted), ignore_index=True)
    raise ValueError(
        f"the study {study} has no table {table!r}; choose from {', '.join(sorted(set(map(_name, files))))}"
    )


def results_folder(study: str) -> Path:
    return _STUDIES / study.replace("-", "_") / "results"


def is_table(file: str) -> bool:
    return file.endswith(_ENDINGS)


def read_table(path: Path) -> pd.DataFrame:
    """Only an empty cell is a missing value, so a team may be called "NA"."""
    table = pd.read_csv(path, keep_default_na=False, na_values=[""])
    if "horizon" in table and not pd.api.types.is_numeric_dtype(table.horizon):  # Cycles, and the word "mean".
        table["horizon"] = [int(horizon) if horizon.isdigit() else horizon for horizon in table.horizon]
    return table


def write_table(table: pd.DataFrame, path: Path) -> None:
    """Without its index, to six significant digits; a name that ends in .xz compresses it."""
    with replacing(path) as draft:
        table.to_csv(draft, index=False, float_format="%.6g", lineterminator="\n")


def stacked(tables: Mapping[str, pd.DataFrame], column: str) -> pd.DataFrame:
    """Named tables as one, with their names in a first column."""
    return pd.concat(tables, names=[column]).reset_index(0).reset_index(drop=True)


def _name(path: Path) -> str:
    return path.name.partition(".")[0]
