"""The JSON of server 19 and of librcsc: one array of records, in any layout of lines."""

import codecs
import json
import re
from collections.abc import Iterable, Iterator
from math import nan
from typing import Annotated, Any, Literal

import msgspec
import numpy as np

from soccerlab.files.contents import JSON_RECORD_START, UNUSED_JSON_RECORDS
from soccerlab.logs import frames, limits
from soccerlab.logs.limits import LogError
from soccerlab.logs.recording import DAMAGED_FRAME, DAMAGED_TEAMS, UNKNOWN_RECORD, Recording
from soccerlab.world.numeric import Floats
from soccerlab.world.pitch import PLAYERS, SIDE_OF_PLAYER, shirt_number

_RECORD_START = re.compile(JSON_RECORD_START)
_BETWEEN = re.compile(r"[\s,\[\]]*")
_LONGEST_SHOW = 2**14  # characters on one line
_BATCH = 128  # frames that become rows together
_MALFORMED = (KeyError, TypeError, ValueError, AttributeError, OverflowError)
# A log converted from binary v1 or v2 may lack these.
_OPTIONAL = {"velocities": frames.VX, "neck": frames.NECK, "view width": frames.VIEW_WIDTH, "stamina": frames.STAMINA}


class _Ball(msgspec.Struct, gc=False):
    x: float
    y: float
    vx: float = nan
    vy: float = nan


class _Player(msgspec.Struct, gc=False, kw_only=True):
    """Who he is, then the cells of a row."""

    side: Literal["l", "r"]
    unum: float
    type: float
    state: float
    x: float
    y: float
    vx: float = nan
    vy: float = nan
    body: float
    neck: float = nan
    vw: float = nan
    stamina: float = nan
    tackle: float = nan


class _Show(msgspec.Struct, gc=False):
    time: float
    ball: _Ball
    players: Annotated[list[_Player], msgspec.Meta(min_length=PLAYERS, max_length=PLAYERS)]


class _ShowRecord(msgspec.Struct, gc=False, forbid_unknown_fields=True):
    show: _Show


_decode_show = msgspec.json.Decoder(_ShowRecord).decode


def _packed_numbers(*names: str) -> list[tuple[str, str]]:
    return [field for name in names for field in (("", f"V{len(name) + 2}"), (name, ">f8"))]


# As MessagePack, a frame has a fixed size and each value a fixed place, so NumPy reads many at once. What lies
# between the values is the keys, and a byte or three that give each one's type and length.
_BALL_KEYS, _PLAYER_KEYS = _Ball.__struct_fields__, _Player.__struct_fields__[2:]
_PACKED_PLAYER = [("", f"V{len('side') + 3}"), ("side", "S1"), *_packed_numbers("unum", *_PLAYER_KEYS)]
_PACKED_SHOW = np.dtype(
    [
        ("", "V1"),
        *_packed_numbers("time"),
        ("", f"V{len('ball') + 2}"),
        *_packed_numbers(*_BALL_KEYS),
        ("", f"V{len('players') + 4}"),
        ("players", _PACKED_PLAYER, PLAYERS),
    ]
)
_pack_into = msgspec.msgpack.Encoder().encode_into
_SIDES, _SHIRTS = np.array([b"l", b"r"])[SIDE_OF_PLAYER], shirt_number(np.arange(PLAYERS))


def read(chunks: Iterable[bytes], recording: Recording) -> None:
    shows = _Shows(recording)
    for record, number in _records(chunks, recording):
        if isinstance(record, _Show):
            shows.add(record, number)
            continue
        kind, body = next(iter(record.items())) if isinstance(record, dict) and len(record) == 1 else (None, None)
        if kind == "show":
            try:
                shows.add(msgspec.convert(body, _Show), number)
            except msgspec.ValidationError:
                recording.fault(DAMAGED_FRAME, number)
            continue
        recording.count_record()
        if kind == "playmode":
            recording.set_mode(body.get("mode", -1) if isinstance(body, dict) else -1, number)
        elif kind == "team":
            _read_teams(body, number, recording)
        elif kind in ("server_param", "player_type"):
            if not isinstance(body, dict):
                raise LogError(f"line {number}: the parameters are damaged")
            recording.set_parameters(body, number, of_type=kind == "player_type")
        elif kind == "version" and recording.frames:
            raise LogError(f"line {number}: a second log starts here; keep each in a file of its own")
        elif kind not in UNUSED_JSON_RECORDS:
            recording.skip_damaged(repr(record), UNKNOWN_RECORD, number)
    shows.flush()


def _records(chunks: Iterable[bytes], recording: Recording) -> Iterator[tuple[Any, int]]:
    """Each element with its line number. The array is never decoded whole: it may be huge, or lack its end."""
    pieces = codecs.iterdecode(chunks, "utf-8-sig", errors="replace")
    decode = json.JSONDecoder(strict=False).raw_decode
    text, at, number, more, window = "", 0, 1, True, _LONGEST_SHOW
    while more or at < len(text):
        while more and len(text) - at <= window:
            piece = next(pieces, None)
            text, at, more = text[at:] + (piece or ""), 0, piece is not None
        if found := _show_line(text, at):
            yield found[0], number
            at, number, window = found[1], number + 1, _LONGEST_SHOW
            continue
        end = _BETWEEN.match(text, at).end()  # type: ignore[union-attr]  # It matches the empty string too.
        if end == at and at < len(text):
            try:
                record, end = decode(text, at)
            except (ValueError, RecursionError):
                if window < limits.MAX_RECORD_BYTES:  # Its end may not have been read yet.
                    window = limits.MAX_RECORD_BYTES
                    continue
                following = _RECORD_START.search(text, at + 1)
                end = following.start() if following else len(text)
                _skip(text[at:end], number, recording)
            else:
                yield record, number
        number += text.count("\n", at, end)
        at = end


def _show_line(text: str, at: int) -> tuple[_Show, int] | None:
    """A whole frame on a line of its own, as every writer has it, and where the next line starts."""
    if not text.startswith('{"show"', at) or (end := text.find("\n", at, at + _LONGEST_SHOW)) < 0:
        return None
    last = text.rfind("}", at, end) + 1
    try:
        return None if text[last:end].strip(", \r") else (_decode_show(text[at:last]).show, end + 1)
    except (msgspec.DecodeError, RecursionError):
        return None


def _skip(damaged: str, number: int, recording: Recording) -> None:
    limits.check_record(len(damaged.rstrip("\0")), f"line {number}")
    if '"server_param"' in damaged or '"player_type"' in damaged:
        raise LogError(f"line {number}: the parameters are damaged or cut short")
    recording.skip_damaged(damaged, DAMAGED_FRAME if '"ball"' in damaged else UNKNOWN_RECORD, number)


class _Shows:
    """Turns frames into rows, a batch at a time."""

    def __init__(self, recording: Recording) -> None:
        self.recording = recording
        self.packed = bytearray(_BATCH * _PACKED_SHOW.itemsize)
        self.count = 0
        self.first = True

    def add(self, show: _Show, number: int) -> None:
        self.recording.announce([number])
        _pack_into(show, self.packed, self.count * _PACKED_SHOW.itemsize)
        self.count += 1
        if self.count == _BATCH:
            self.flush()

    def flush(self) -> None:
        if not self.count:
            return
        shows, self.count = np.frombuffer(self.packed, _PACKED_SHOW, self.count), 0
        rows, players = np.empty((len(shows), frames.ROW_LENGTH)), shows["players"]
        for cell, key in enumerate(("time", *_BALL_KEYS)):
            rows[:, cell] = shows[key]
        for cell, key in enumerate(_PLAYER_KEYS):
            frames.players_of(rows)[..., cell] = players[key]
        self._fill_in(rows)
        in_order = (players["side"] == _SIDES) & (players["unum"] == _SHIRTS)
        rows[~in_order.all(axis=1), 0] = nan
        self.recording.add_rows(rows)

    def _fill_in(self, rows: Floats) -> None:
        """A log whose first ball has no velocity is a converted one. In any other, a lacking value is damage."""
        lacks, bare = self.recording.lacks, np.isnan(rows[:, 3]) & np.isnan(rows[:, 4])
        if self.first and bare[0]:
            lacks.update(name for name, cell in _OPTIONAL.items() if np.isnan(frames.players_of(rows)[0, 0, cell]))
            lacks.add("velocities")
        self.first = False
        if "velocities" in lacks:
            np.copyto(rows, frames.empty_rows(1), where=bare[:, None] & np.isnan(rows))


def _read_teams(teams: Any, number: int, recording: Recording) -> None:
    try:
        sides = [(teams[side]["name"], teams[side]["score"], teams[side].get("pen_score", 0)) for side in "lr"]
    except _MALFORMED:
        return recording.fault(DAMAGED_TEAMS, number)
    for side, (name, score, shoot_out_score) in enumerate(sides):
        recording.set_team(side, name, score, shoot_out_score, number)
