"""The figures that the README and the manual state, written from the stored results."""

import re
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import NamedTuple

import pandas as pd

from soccerlab.intervals import estimates_in

README = "README.md"
_NUMBER = r"([-+]?\d+(?:[.,]\d+)*)"


class Table(NamedTuple):
    """The table between the lines `<!-- stored: NAME -->` and `<!-- end -->` of a page."""

    page: str
    name: str
    columns: Mapping[str, Iterable[object]]  # by heading

    def written_into(self, text: str) -> str:
        rows = [list(self.columns), ["---"] * len(self.columns), *zip(*self.columns.values(), strict=True)]
        table = "".join(f"| {' | '.join(map(str, row))} |\n" for row in rows)
        found = _only(self, rf"(?s)<!-- stored: {re.escape(self.name)} -->\n(.*?)<!-- end -->", text)
        return f"{text[: found.start(1)]}\n{table}\n{text[found.end(1) :]}"


class Quote(NamedTuple):
    """Some words of a page, with today's numbers. It is found by its words, whatever numbers the page has there."""

    page: str
    name: str

    def written_into(self, text: str) -> str:
        pieces = re.split(_NUMBER, self.name)
        words = (r"\s+".join(map(re.escape, piece.split(" "))) for piece in pieces[::2])
        found = _only(self, _NUMBER.join(words), text)
        for group, number in reversed(list(enumerate(pieces[1::2], 1))):
            text = text[: found.start(group)] + number + text[found.end(group) :]
        return text


Passage = Table | Quote


def current_pages(passages: Iterable[Passage], checkout: Path) -> dict[Path, str]:
    """The text that each of their pages should have."""
    pages: dict[Path, str] = {}
    for passage in passages:
        path = checkout / passage.page
        pages[path] = passage.written_into(pages.get(path) or path.read_text(encoding="utf-8"))
    return pages


def figures(table: pd.DataFrame, name: str, form: str, scale: float = 1.0, unit: str = "") -> list[str]:
    """A column as text, with its intervals."""
    return [estimate.text(form, unit) for estimate in estimates_in(table, name, scale)]


def numbers(column: pd.Series, form: str, scale: float = 1, unit: str = "") -> list[str]:
    """A column as text, where a missing value is empty."""
    return ["" if pd.isna(value) else f"{scale * value:{form}} {unit}".rstrip() for value in column]


def _only(passage: Passage, pattern: str, text: str) -> re.Match[str]:
    found = list(re.finditer(pattern, text))
    if len(found) != 1:
        raise ValueError(f"{passage.page} should have one place for {passage.name!r}, and has {len(found)}")
    return found[0]
