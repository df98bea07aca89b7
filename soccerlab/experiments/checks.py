"""When do remade results agree with the stored ones?"""

import lzma
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd

from soccerlab.experiments.results import is_table, read_table
from soccerlab.intervals import estimates_in

# Tables hold six digits, and another processor's arithmetic may change the last two.
_RELATIVE, _ABSOLUTE = 1e-4, 1e-6

Files = Mapping[str, Path]  # by name


@dataclass(frozen=True)
class Exactly:
    """Where only a seed decides: every file is the same."""

    def __str__(self) -> str:
        return "exactly"

    def differences(self, stored: Files, new: Files) -> Iterator[str]:
        yield from _unpaired(stored, new)
        for name in (name for name in stored if name in new):
            if not is_table(name):
                if _content(stored[name]) != _content(new[name]):
                    yield f"{name}: it is not the stored file"
                continue
            before, now = read_table(stored[name]), read_table(new[name])
            if list(before) != list(now) or len(before) != len(now):
                yield f"{name}: it has other rows or columns than the stored table"
                continue
            for column in before:
                for row in np.flatnonzero(~_same(before[column], now[column])).tolist():
                    yield f"{_place(name, before, row)}: {column} is {now[column][row]}, not {before[column][row]}"


@dataclass(frozen=True)
class Intervals:
    """Where chance has a say: these `figures` agree, in each table that holds them with an interval.

    A model that is trained again meets the same test cases, so its figure must lie in the stored interval. The real
    server draws new cases, so the new figure is as uncertain as the stored one, and their intervals must `overlap`.
    """

    figures: tuple[str, ...]
    overlap: bool = False

    def __str__(self) -> str:
        return "within the intervals"

    def differences(self, stored: Files, new: Files) -> Iterator[str]:
        yield from _unpaired(stored, new)
        compared = False
        for name in (name for name in stored if name in new and is_table(name)):
            before, now = read_table(stored[name]), read_table(new[name])
            for figure in (figure for figure in self.figures if f"{figure}_low" in before):
                compared = True
                if f"{figure}_low" not in now or not _labels(before).equals(_labels(now)):
                    yield f"{name}: it has other rows or columns than the stored table"
                    break
                for row, (old, fresh) in enumerate(zip(*(estimates_in(t, figure) for t in (before, now)), strict=True)):
                    low, high = (fresh.low, fresh.high) if self.overlap else (fresh.value, fresh.value)
                    if not np.isnan(old.low) and not (low <= old.high + _ABSOLUTE and high >= old.low - _ABSOLUTE):
                        yield f"{_place(name, before, row)}: {figure} is {fresh.text('.3g')}, not {old.text('.3g')}"
        if not compared:
            yield f"no stored table holds {' or '.join(self.figures)} with an interval"


Check = Exactly | Intervals
EXACTLY = Exactly()


def trained(*figures: str) -> Check:
    return Intervals(figures)


def played(*figures: str) -> Check:
    return Intervals(figures, overlap=True)


def _unpaired(stored: Files, new: Files) -> Iterator[str]:
    yield from (f"{name}: it was not made" for name in stored if name not in new)
    yield from (f"{name}: no such file is stored" for name in new if name not in stored)


def _content(path: Path) -> object:
    """What a file holds, however it was compressed."""
    if path.suffix == ".npz":
        with np.load(path) as arrays:
            return {name: arrays[name].tobytes() for name in arrays}
    return lzma.decompress(path.read_bytes()) if path.suffix == ".xz" else path.read_bytes()


def _same(before: pd.Series, now: pd.Series) -> np.ndarray:
    if pd.api.types.is_float_dtype(before) and pd.api.types.is_numeric_dtype(now):
        return np.isclose(now, before, _RELATIVE, _ABSOLUTE, equal_nan=True)
    return ((before == now) | (before.isna() & now.isna())).to_numpy()


def _labels(table: pd.DataFrame) -> pd.DataFrame:
    """The columns that say what a row is about."""
    return table.select_dtypes(exclude=["number", "bool"]).drop(columns="finding", errors="ignore")


def _place(name: str, table: pd.DataFrame, row: int) -> str:
    labels = ", ".join(map(str, _labels(table).iloc[row].dropna()))
    return f"{name}, line {row + 2}" + (f" ({labels})" if labels else "")
