"""Tell from a file's first bytes whether it is a log, and of which kind: for reading it, and for never replacing it."""

import codecs
import io
import os
import re
from contextlib import suppress
from pathlib import Path

from xopen import xopen

HEAD_BYTES = 2**18
TABLE_MARK = r"\bb[_ ]x\b.{1,4}\bb[_ ]y\b|\bl1[_ ]x\b"
JSON_RECORDS = ("show", "playmode", "team", "server_param", "player_type")
UNUSED_JSON_RECORDS = ("version", "timestamp", "player_param", "msg", "team_graphic")
JSON_RECORD_START = rf'\{{\s*"(?:{"|".join(JSON_RECORDS + UNUSED_JSON_RECORDS)})"\s*:'
COMPRESSED = r"\x1f\x8b|\xfd7zXZ|BZh\d|\(\xb5/\xfd"

# Tried in order. Not all of these can be read.
_SIGNATURES = {
    "old JSON": r"(?:ULG6|JSON)\s+\[|\[\s*\{\s*\"type\"\s*:\s*\"(?:header|server_param)\"",
    "command": r"\d+(?:,\d+)?\t(?:Recv |\(referee |\()",
    "replay": r"RPL\b|T \"",
    "binary v2": r"ULG\x02",
    "binary v3": r"ULG\x03",
    "text": r"ULG[456](?!\S)",
    "JSON": rf"\[\s*{JSON_RECORD_START}",
    "XML": r"(?=<)(?s:.*?)<RCG\b",
    "binary v1": r"\x00[\x01-\x03](?s:.{2050}\x00[\x01-\x03]|.{0,2050}\Z)",
    "damaged": r"ULG|\((?:show \d|playmode \d|server_param )",
}
# The columns that make a table a part of a match's record. Tables of trials have positions too, but no play mode.
_TABLES = {
    "a match's tracking table": (TABLE_MARK, r"\bplay ?mode\b"),
    "the table of a match's player types": (r"\bid\b", r"\bkickable[_ ]margin\b", r"\bplayer[_ ]decay\b"),
}
_MOST_WRAPPINGS = 3


def as_start(head: bytes) -> str:
    """A file's first bytes as Latin-1, in which each byte is one character, without what may come before its text."""
    return head.removeprefix(codecs.BOM_UTF8).lstrip().decode("latin-1")


def signature_of(start: str) -> str | None:
    """The format of the log that starts so, for all but the tables."""
    return next((name for name, pattern in _SIGNATURES.items() if re.match(pattern, start)), None)


def log_in(path: Path) -> str | None:
    """What a file is, in words, if it is a log or a part of one; also if it is cut short or cannot be read as it is."""
    with path.open("rb") as file:
        head = file.read(HEAD_BYTES)
        if head.startswith(b"PAR1"):
            # Parquet lists its columns at its end, each name after its length.
            size = file.seek(0, os.SEEK_END)
            file.seek(max(size - 8, 0))
            file.seek(max(size - 8 - int.from_bytes(file.read(4), "little"), 0))
            footer = file.read(HEAD_BYTES)
            return next(iter(_TABLES)) if b"\4l1_x" in footer and b"\10playmode" in footer else None
        if re.match(COMPRESSED, as_start(head[:8])):
            head += file.read(4 * HEAD_BYTES)  # bzip2 gives nothing before it has a whole block.
    for _ in range(_MOST_WRAPPINGS):
        if re.match(COMPRESSED, as_start(head[:8])):
            head = _inflated(head)
    if head.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        head = head.decode("utf-16", errors="replace").encode()
    start = as_start(head)
    if name := signature_of(start):
        return f"a log ({name})"
    is_archive = head.startswith(b"PK\3\4") or head[257:262] == b"ustar"
    if is_archive and re.search(r"\.rc[gl]\b", start[:600]):
        return "an archive of logs"
    if start.startswith(("{", "[", "<")):
        return None
    for line in filter(re.compile(r"b[_ ]x|l1[_ ]x|kickable", re.IGNORECASE).search, start.splitlines()):
        for what, marks in _TABLES.items():
            if all(re.search(mark, line, re.IGNORECASE) for mark in marks):
                return what
    return None


def _inflated(data: bytes) -> bytes:
    """As much of the start as can be decompressed."""
    head = bytearray()
    with suppress(Exception), xopen(io.BytesIO(data), "rb", threads=0) as stream:  # Each library has its own error.
        while len(head) < HEAD_BYTES and (piece := stream.read1(256)):  # type: ignore[attr-defined]
            head += piece
    return bytes(head)
