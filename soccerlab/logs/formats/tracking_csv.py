"""The tracking table as CSV: from rcg2csv, from us, or from a spreadsheet that has saved either."""

import csv
import io
import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain
from pathlib import Path

import numpy as np

from soccerlab.logs.errors import LogError
from soccerlab.logs.formats.tracking_table import ABOUT, TEXT_COLUMNS, TableReader
from soccerlab.logs.recording import DAMAGED_FRAME, Recording
from soccerlab.logs.stream import Stream, whole_lines
from soccerlab.world.numeric import Floats

HEADER_MARK = re.compile(r"\bb[_ ]x\b.{1,4}\bb[_ ]y\b|\bl1[_ ]x\b", re.IGNORECASE)
_TYPES_MARK = re.compile(r"\bkickable_margin\b", re.IGNORECASE)
# A spreadsheet would take these for a formula, a number, a date or a truth value.
_NOT_PLAIN_TEXT = re.compile(
    r"[\W\d_].*|true|false|(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*[-/ ]?\d+",
    re.IGNORECASE | re.DOTALL,
)


def as_text(name: str) -> str:
    """A name as a cell that a spreadsheet leaves alone. The reader takes the apostrophe off again."""
    return f"'{name}" if _NOT_PLAIN_TEXT.fullmatch(name) else name


def read(chunks: Iterable[bytes], recording: Recording) -> None:
    sheet = _Sheet(chunks, HEADER_MARK, recording)
    header = sheet.header
    table = TableReader(header, recording)
    counted = ["#"] if "#" in header else []
    names = table.numeric + counted
    numeric, text = [header.index(name) for name in names], {name: header.index(name) for name in TEXT_COLUMNS}
    about = header.index(ABOUT) if ABOUT in header else None
    last_count = -np.inf
    for cells, line in sheet.rows():
        numbers = sheet.numbers([cells[column] for column in numeric], names, line)
        if counted:
            if numbers[-1] <= last_count:
                raise LogError(f"line {line}: the rows are out of order or repeated; sort them by the column '#'")
            last_count = numbers[-1]
        if about is not None and cells[about].strip():
            table.read_about(cells[about], line)
        texts = {name: cells[column].strip().removeprefix("'") for name, column in text.items()}
        table.add(numbers[: len(table.numeric)], texts, line)


def read_player_types(tracking: Path, recording: Recording) -> None:
    """rcg2csv writes NAME.player_types.csv beside NAME.tracking.csv; use it if it is there."""
    stem, found, compression = tracking.name.rpartition(".tracking.csv")
    beside = [tracking.with_name(f"{stem}.player_types.csv{end}") for end in ("", compression)] if found else []
    path = next(filter(Path.is_file, beside), None)
    if path is None or "player types" not in recording.lacks:
        return
    try:
        sheet = _Sheet(Stream(path).chunks(), _TYPES_MARK, recording)
        for cells, line in sheet.rows():
            recording.count_record()
            values = {name: cell.replace(",", ".") for name, cell in zip(sheet.header, cells, strict=False)}
            recording.set_parameters(values, line, of_type=True)
    except LogError as error:
        raise LogError(f"its player types in {path.name}: {error}") from error
    recording.lacks.remove("player types")


class _Sheet:
    """The rows below a header, whatever the delimiter, and whatever lies above it."""

    def __init__(self, chunks: Iterable[bytes], mark: re.Pattern[str], recording: Recording) -> None:
        self.recording = recording
        self.line, self.line_ended = 0, True
        self.decimal_marks: set[str] = set()
        lines = self._lines(chunks)
        for first in lines:
            if mark.search(first):
                break
            recording.count_record()
        try:
            delimiter = csv.Sniffer().sniff(first[:200] if self.line else "", delimiters=",;\t|").delimiter
            self.reader = csv.reader(chain([first], lines), delimiter=delimiter, skipinitialspace=True)
            self.header = ["_".join(name.lower().split()) for name in next(self.reader)]
        except csv.Error as error:
            raise LogError(f"line {self.line}: no header with commas, semicolons or tabs between its names") from error
        while self.header and not self.header[-1]:
            self.header.pop()

    def _lines(self, chunks: Iterable[bytes]) -> Iterator[str]:
        for block in whole_lines(chunks):
            for line in io.StringIO(block.decode("utf-8-sig", errors="replace"), newline=""):
                self.line, self.line_ended = self.line + 1, line.endswith(("\n", "\r"))
                yield line

    def rows(self) -> Iterator[tuple[list[str], int]]:
        width = len(self.header)
        try:
            for cells in self.reader:
                if not "".join(cells).strip(" \0"):
                    self.recording.count_record()
                elif not self.line_ended and (len(cells) < width or "\0" in cells[-1]):
                    self.recording.fault(DAMAGED_FRAME, self.line)
                elif not "".join(cells[2:]).strip():
                    self.recording.fault("skipped {} row(s) that hold only a remark", self.line)
                elif len(cells) < width or "".join(cells[width:]).strip():
                    raise LogError(f"line {self.line} has {len(cells)} cells, but the header has {width}")
                else:
                    if not self.line_ended and self.header[-1] != ABOUT:
                        self.recording.fault("{} line has no end: if the file was cut, so is its last value", self.line)
                    yield cells, self.line
        except csv.Error as error:
            raise LogError(f"line {self.line}: {error}") from error

    def numbers(self, cells: Sequence[str], names: Sequence[str], line: int) -> Floats:
        """NaN for an empty cell. A file has decimal points or decimal commas: with both, one groups thousands."""
        joined = "".join(cells)
        self.decimal_marks.update(mark for mark in ".," if mark in joined)
        if len(self.decimal_marks) > 1:
            rarer = min(".,", key=lambda mark: joined.count(mark) or len(joined))
            name, cell = next((name, cell) for name, cell in zip(names, cells, strict=True) if rarer in cell)
            raise LogError(
                f"line {line}: {name} is {cell!r:.40}, but the file has numbers with points and with commas; "
                "save it without thousands separators"
            )
        numbers = []
        for name, cell in zip(names, cells, strict=True):
            try:
                numbers.append(float(cell.replace(",", ".").strip() or "nan"))
            except ValueError:
                raise LogError(f"line {line}: {name} is {cell!r:.40}, not a number") from None
        return np.array(numbers)
