"""The tracking table as CSV: from rcg2csv, from us, or from a spreadsheet that has saved either."""

import csv
import io
import re
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import chain, islice
from pathlib import Path

import numpy as np

from soccerlab.files.contents import TABLE_MARK
from soccerlab.logs.formats.tracking_table import ABOUT, TEXT_COLUMNS, TableReader
from soccerlab.logs.limits import LogError
from soccerlab.logs.recording import DAMAGED_FRAME, Recording
from soccerlab.logs.stream import Stream, whole_lines
from soccerlab.world.numeric import Floats

_HEADER_MARK = re.compile(TABLE_MARK, re.IGNORECASE)
_BATCH = 128  # rows
_TYPES_MARK = re.compile(r"\bkickable_margin\b", re.IGNORECASE)
# A spreadsheet would take these for a formula, a number, a date or a truth value.
_NOT_PLAIN_TEXT = re.compile(
    r"[\W\d_].*|true|false|(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*[-/ ]?\d+",
    re.IGNORECASE | re.DOTALL,
)
# These may start with a digit, but are keys that must read back as they are: a log's name, and its fingerprint.
_PLAIN_ALL_THE_SAME = re.compile(r"\d.*\.(?:rcg|csv|xml|parquet|npz)(?:\.\w+)?|[0-9a-f]{16}")


def as_text(name: str) -> str:
    """A name as a cell that a spreadsheet leaves alone. The reader takes the apostrophe off again."""
    return f"'{name}" if _NOT_PLAIN_TEXT.fullmatch(name) and not _PLAIN_ALL_THE_SAME.fullmatch(name) else name


def read(chunks: Iterable[bytes], recording: Recording) -> None:
    sheet = _Sheet(chunks, _HEADER_MARK, recording)
    header = sheet.header
    table = TableReader(header, recording)
    for name in header:
        if name.startswith(f"{ABOUT}:"):
            table.read_about(name.partition(":")[2], sheet.line)
    worded = [*TEXT_COLUMNS, *[ABOUT] * (ABOUT in header)]
    last_count = -np.inf
    for numbers, cells, lines in sheet.blocks(table.numeric + table.counter, worded):
        if table.counter:
            for row in np.flatnonzero(np.diff(numbers[:, -1], prepend=last_count) <= 0).tolist():
                raise LogError(f"line {lines[row]}: the rows are out of order or repeated; sort them by the column '#'")
            last_count = numbers[-1, -1]
        texts = dict(zip(worded, cells.T, strict=True))
        for about, line in zip(texts.pop(ABOUT, ()), lines, strict=False):
            if about:
                table.read_about(about, line)
        table.add(numbers, texts, lines)
    if ABOUT in header and not table.has_about and recording.frames:
        raise LogError(
            f"the column {ABOUT!r} is empty, so the match's physics is lost: copy its cell from the first row of "
            "the whole table, or delete the column to take the default physics"
        )


def read_player_types(tracking: Path, recording: Recording) -> None:
    """rcg2csv writes NAME.player_types.csv beside NAME.tracking.csv; use it if it is there."""
    stem, found, compression = tracking.name.rpartition(".tracking.csv")
    beside = [tracking.with_name(f"{stem}.player_types.csv{end}") for end in ("", compression)] if found else []
    path = next(filter(Path.is_file, beside), None)
    if path is None or "player types" not in recording.lacks:
        return
    try:
        sheet = _Sheet(Stream(path).chunks(), _TYPES_MARK, recording)
        for cells, line in sheet.all_rows():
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
        self.chunks = whole_lines(chunks)
        self.waiting: deque[str] = deque()  # the lines of one chunk
        lines = self._lines()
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

    def _has_lines(self) -> bool:
        while not self.waiting and (chunk := next(self.chunks, None)) is not None:
            self.waiting.extend(io.StringIO(chunk.decode("utf-8-sig", errors="replace"), newline=""))
        return bool(self.waiting)

    def _lines(self) -> Iterator[str]:
        while self._has_lines():
            line = self.waiting.popleft()
            self.line, self.line_ended = self.line + 1, line.endswith(("\n", "\r"))
            yield line

    def blocks(self, numeric: list[str], worded: list[str]) -> Iterator[tuple[Floats, np.ndarray, Sequence[int]]]:
        """Some rows at a time: the numbers and the words in these columns, and the rows' lines."""
        number_columns, word_columns = ([self.header.index(name) for name in names] for names in (numeric, worded))
        while self._has_lines():
            if plain := self._plain_block(number_columns, word_columns):
                yield *plain, range(self.line + 1, self.line + 1 + len(self.waiting))
                self.line += len(self.waiting)
                self.waiting.clear()
                continue
            rows = self._rows()
            while batch := list(islice(rows, _BATCH)):
                numbers = [self._numbers([row[at] for at in number_columns], numeric, line) for row, line in batch]
                words = [[_word(row[at]) for at in word_columns] for row, _ in batch]
                yield np.array(numbers), np.array(words, object), [line for _, line in batch]

    def _plain_block(self, number_columns: list[int], word_columns: list[int]) -> tuple[Floats, np.ndarray] | None:
        """The waiting lines, by NumPy's parser, if each is a full row of plain numbers; else None."""
        lines, codes = list(self.waiting), dict[str, int]()
        if "," in self.decimal_marks or not lines[-1].endswith("\n") or lines[-1].count('"') % 2 or lines[0].isspace():
            return None
        others = set(range(len(self.header))).difference(number_columns)
        converters: dict[int | str, Callable[[str], int]]
        converters = dict.fromkeys(others, lambda cell: codes.setdefault(cell, len(codes)))
        delimiter = self.reader.dialect.delimiter
        try:
            values = np.loadtxt(
                lines, delimiter=delimiter, quotechar='"', comments=None, converters=converters, ndmin=2
            )
        except ValueError:
            return None
        if values.shape != (len(lines), len(self.header)) or any(cell.startswith(" ") for cell in codes):
            return None
        numbers = values[:, number_columns]
        if "." not in self.decimal_marks and (numbers != np.floor(numbers)).any():
            self.decimal_marks.add(".")
        return numbers, np.array(list(map(_word, codes)), object)[values[:, word_columns].astype(int)]

    def all_rows(self) -> Iterator[tuple[list[str], int]]:
        while self._has_lines():
            yield from self._rows()

    def _rows(self) -> Iterator[tuple[list[str], int]]:
        """The rows of the waiting lines, and of more if a cell runs on."""
        width = len(self.header)
        try:
            while self.waiting:
                cells = next(self.reader)
                if not "".join(cells).strip(" \0"):
                    self.recording.count_record()
                elif not self.line_ended and (len(cells) < width or "\0" in cells[-1]):
                    self.recording.fault(DAMAGED_FRAME, self.line)
                elif not "".join(cells[2:]).strip():
                    self.recording.fault("skipped {} row(s) that hold only a remark", self.line)
                elif len(cells) < width or "".join(cells[width:]).strip():
                    raise LogError(f"line {self.line} has {len(cells)} cells, but the header has {width}")
                else:
                    if not self.line_ended and not self.header[-1].startswith(ABOUT):
                        self.recording.fault("{} line has no end: if the file was cut, so is its last value", self.line)
                    yield cells, self.line
        except csv.Error as error:
            raise LogError(f"line {self.line}: {error}") from error

    def _numbers(self, cells: Sequence[str], names: Sequence[str], line: int) -> Floats:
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
                numbers.append(float(cell.replace(",", ".").replace("−", "-").strip() or "nan"))
            except ValueError:
                raise LogError(f"line {line}: {name} is {cell!r:.40}, not a number") from None
        return np.array(numbers)


def _word(cell: str) -> str:
    return cell.strip().removeprefix("'")
