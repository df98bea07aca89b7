"""Binary logs, versions 1 to 3: the server's C structures, big-endian, with natural alignment."""

import re
import struct
from collections.abc import Iterable, Iterator
from itertools import chain

import numpy as np

from soccerlab.logs import flags
from soccerlab.logs import recording as columns
from soccerlab.logs.recording import DAMAGED_FRAME, Recording, empty_rows, players_of
from soccerlab.world.numeric import Floats
from soccerlab.world.pitch import PLAYERS, SIDE_OF_PLAYER, shirt_number

_NOTHING, _FRAME, _MESSAGE, _DRAWING, _BLANK, _MODE, _TEAMS, _TYPE, _SERVER, _PLAYER_PARAMETERS = range(10)
# The length of each kind of record, after the two bytes that name it. A message states its own.
BODY_BYTES = {
    1: dict.fromkeys((_FRAME, _MESSAGE, _DRAWING, _BLANK), 2050),
    2: {_FRAME: 316, _MESSAGE: 4, _DRAWING: 74, _BLANK: 0},
    3: {_FRAME: 1428, _MESSAGE: 4, _MODE: 1, _TEAMS: 36, _TYPE: 88, _SERVER: 396, _PLAYER_PARAMETERS: 132},
}
FRAME_BYTES = {version: 2 + sizes[_FRAME] for version, sizes in BODY_BYTES.items()}
_COARSE_SCALE, _FINE_SCALE = 16.0, 65536.0
_CLOCK_PERIOD = 2**16  # A long run overflows the 16-bit clock.
_PADDING = re.compile(rb"(?:\0\0)++")

_FINE_PLAYER = np.dtype(
    [("state", ">u2"), ("type", ">i2"), ("motion", ">i4", 4), ("angles", ">i4", 3), ("", "V4"), ("stamina", ">i4"),
     ("", "V24")]
)  # fmt: skip
_FINE_FRAME = np.dtype([("ball", ">i4", 4), ("players", _FINE_PLAYER, PLAYERS), ("time", ">u2")])
_COARSE_OBJECT = np.dtype([("state", ">u2"), ("who", ">i2", 2), ("body", ">i2"), ("place", ">i2", 2)])
_COARSE_FRAME = np.dtype([("", "V38"), ("ball", _COARSE_OBJECT), ("players", _COARSE_OBJECT, PLAYERS), ("time", ">u2")])
_ROSTER = np.c_[1 - 2 * SIDE_OF_PLAYER, shirt_number(np.arange(PLAYERS))]
_ABSENT = empty_rows(1)

_SERVER_OFFSETS = {
    "inertia_moment": 4, "player_size": 8, "player_decay": 12, "player_rand": 16, "player_speed_max": 24,
    "player_accel_max": 28, "kick_rand": 80, "ball_size": 104, "ball_decay": 108, "ball_rand": 112,
    "ball_speed_max": 120, "ball_accel_max": 124, "dash_power_rate": 128, "kick_power_rate": 132,
    "kickable_margin": 136, "maxpower": 148, "catchable_area_l": 208, "catchable_area_w": 212,
}  # fmt: skip
_HALF_TIME_OFFSET = 254
_TYPE_OFFSETS = {
    "player_speed_max": 4, "player_decay": 12, "inertia_moment": 16, "dash_power_rate": 20, "player_size": 24,
    "kickable_margin": 28, "kick_rand": 32, "effort_max": 40, "kick_power_rate": 48, "catchable_area_l_stretch": 56,
}  # fmt: skip
# Before server 14 these were spare fields, which hold anything.
_LATER_FIELDS = {"kick_power_rate": (0.01, 0.05), "catchable_area_l_stretch": (1.0, 2.0)}


def read(chunks: Iterable[bytes], recording: Recording, *, version: int) -> None:
    recording.unit = "byte"
    recording.missing.add("cards")  # Only the low 16 bits of a state are kept.
    if version < 3:
        recording.lacks |= {"velocities", "server parameters", "player types", "neck", "view width", "stamina"}
    cycle = None
    for kind, body, place in _vouched(_records(chunks, version, recording), recording):
        if kind != _FRAME:
            recording.count_record()
            if version == 3:
                _read_other(kind, body, place, recording)
            continue
        row = _fine_row(body) if version == 3 else _coarse_row(body)
        if cycle is not None:
            row[0, 0] = cycle + (row[0, 0] - cycle + _CLOCK_PERIOD // 2) % _CLOCK_PERIOD - _CLOCK_PERIOD // 2
        # The clock comes last in a frame, so padding that begins inside one sets it to zero.
        if np.isnan(row).any() or (cycle and row[0, 0] % _CLOCK_PERIOD == 0 and not 0 <= row[0, 0] - cycle <= 2):
            recording.fault(DAMAGED_FRAME, place)
            continue
        if version < 3:
            recording.set_mode(body[0], place)
            _read_teams(body[2:38], place, recording)
        cycle = row[0, 0]
        recording.add(row, place)


Record = tuple[int, bytes, int]  # kind, body, place


def _vouched(records: Iterable[Record | None], recording: Recording) -> Iterator[Record]:
    """Hold each record back until the next is found: if that is garbage, bytes were lost or added in this one."""
    held = None
    for record in records:
        if held and record:
            yield held
        elif held:
            recording.fault("dropped {} record(s) just before the damage", held[2])
        held = record
    if held:
        yield held


def _records(chunks: Iterable[bytes], version: int, recording: Recording) -> Iterator[Record | None]:
    """The whole records; None, and no more, where the file stops making sense."""
    sizes = BODY_BYTES[version]
    data, start, at, padded = b"", 0, 0 if version == 1 else len("ULG2"), False
    for chunk in chain(chunks, [b""]):
        data += chunk
        while at + 2 <= len(data):
            kind = data[at] << 8 | data[at + 1]
            if kind == _NOTHING:
                if not padded:
                    recording.fault("skipped NUL bytes in {} place(s)", start + at)
                at, padded = _PADDING.match(data, at).end(), True  # type: ignore[union-attr]
                continue
            if kind not in sizes:
                recording.fault("the data is damaged in {} place, and all that follows is dropped", start + at)
                yield None
                return
            end = at + 2 + sizes[kind]
            if kind == _MESSAGE and version > 1:
                end += int.from_bytes(data[at + 4 : at + 6])
            if end > len(data):
                break
            yield kind, data[at + 2 : end], start + at
            at, padded = end, False
        data, start, at = data[at:], start + at, 0
    if data:
        recording.fault("dropped {} record that is cut short", start)


def _fine_row(body: bytes) -> Floats:
    frame = np.frombuffer(body, _FINE_FRAME, 1)[0]
    row, given = _ABSENT.copy(), frame["players"]
    row[0, 0], row[0, 1 : columns.FIRST_PLAYER] = frame["time"], frame["ball"] / _FINE_SCALE
    players = players_of(row)[0]
    players[:, columns.TYPE], players[:, columns.STATE] = given["type"], given["state"]
    players[:, columns.X : columns.BODY] = given["motion"] / _FINE_SCALE
    players[:, columns.BODY : columns.STAMINA] = np.degrees(given["angles"] / _FINE_SCALE)
    players[:, columns.STAMINA] = given["stamina"] / _FINE_SCALE
    return row


def _coarse_row(body: bytes) -> Floats:
    frame = np.frombuffer(body, _COARSE_FRAME, 1)[0]
    row, given = _ABSENT.copy(), frame["players"]
    row[0, 0], row[0, 1:3] = frame["time"], frame["ball"]["place"] / _COARSE_SCALE
    players = players_of(row)[0]
    misplaced = (given["state"] & flags.IN_GAME != 0) & (given["who"] != _ROSTER).any(axis=1)
    players[:, columns.STATE] = np.where(misplaced, np.nan, given["state"])
    players[:, columns.X : columns.VX] = given["place"] / _COARSE_SCALE
    players[:, columns.BODY] = given["body"]
    return row


def _read_other(kind: int, body: bytes, place: int, recording: Recording) -> None:
    if kind == _MODE:
        recording.set_mode(body[0], place)
    elif kind == _TEAMS:
        _read_teams(body, place, recording)
    elif kind == _SERVER:
        half_time = struct.unpack_from(">h", body, _HALF_TIME_OFFSET)[0]
        recording.set_parameters(_parameters(body, _SERVER_OFFSETS) | {"half_time": half_time}, place)
    elif kind == _TYPE:
        values = _parameters(body, _TYPE_OFFSETS) | {"id": int.from_bytes(body[:2])}
        for name, (low, high) in _LATER_FIELDS.items():
            if not low <= values[name] <= high:
                del values[name]
        recording.set_parameters(values, place, of_type=True)


def _read_teams(body: bytes, place: int, recording: Recording) -> None:
    for side, (name, score) in enumerate(struct.iter_unpack(">16sh", body)):
        recording.set_team(side, name.partition(b"\0")[0].decode(errors="replace"), score, 0, place)


def _parameters(body: bytes, offsets: dict[str, int]) -> dict[str, float]:
    """Each value as the shortest decimal that is stored as the same integer: 0.94, not 0.93999."""
    values = {}
    for name, offset in offsets.items():
        stored = struct.unpack_from(">i", body, offset)[0]
        guesses = (round(stored / _FINE_SCALE, digits) for digits in range(6))
        values[name] = next(guess for guess in guesses if abs(guess * _FINE_SCALE - stored) < 1)
    return values
