"""Binary logs, versions 1 to 3: the server's C structures, big-endian, with natural alignment."""

import re
import struct
from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import chain, pairwise

import numpy as np

from soccerlab.logs import flags, frames
from soccerlab.logs.recording import Recording
from soccerlab.world.numeric import Bools, Ints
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

_BATCH_BYTES = 2**19  # of frames that are converted together, while they are in the cache
_LONGEST_RUN = 1024  # frames whose kinds are looked at together

# Each layout starts with the two bytes that name the record.
_FINE_FRAME = np.dtype([("", "V2"), ("ball", ">i4", 4), ("players", ">i4", (PLAYERS, 16)), ("time", ">u2"), ("", "V2")])
_STATE_AND_TYPE, _MOTION, _NECK, _VIEW_WIDTH, _STAMINA = 0, slice(1, 6), 6, 7, 9  # among a player's 16 numbers
_COARSE_OBJECT = np.dtype([("state", ">u2"), ("who", ">i2", 2), ("body", ">i2"), ("place", ">i2", 2)])
_COARSE_FIELDS = [("", "V40"), ("ball", _COARSE_OBJECT), ("players", _COARSE_OBJECT, PLAYERS), ("time", ">u2")]
_LAYOUTS = {1: np.dtype([*_COARSE_FIELDS, ("", "V1734")]), 2: np.dtype(_COARSE_FIELDS), 3: _FINE_FRAME}
_METRES, _DEGREES = 1 / _FINE_SCALE, np.degrees(1 / _FINE_SCALE)
_MOTION_SCALES = np.tile([*[_METRES] * 4, _DEGREES], PLAYERS)
_COARSE_MODE, _COARSE_TEAMS = 2, slice(4, 40)
_ROSTER = np.c_[1 - 2 * SIDE_OF_PLAYER, shirt_number(np.arange(PLAYERS))]

_SERVER_OFFSETS = {
    "inertia_moment": 4, "player_size": 8, "player_decay": 12, "player_rand": 16, "player_speed_max": 24,
    "player_accel_max": 28, "kick_rand": 80, "ball_size": 104, "ball_decay": 108, "ball_rand": 112,
    "ball_speed_max": 120, "ball_accel_max": 124, "dash_power_rate": 128, "kick_power_rate": 132,
    "kickable_margin": 136, "maxpower": 148, "catchable_area_l": 208, "catchable_area_w": 212,
    "goal_width": 0, "stamina_max": 32, "prand_factor_l": 88, "prand_factor_r": 92, "kick_rand_factor_l": 96,
    "kick_rand_factor_r": 100, "minpower": 152, "maxmoment": 156, "minmoment": 160, "wind_force": 192,
    "wind_rand": 200, "catch_probability": 216,
}  # fmt: skip
_SERVER_SHORTS = {"team_actuator_noise": 84, "wind_none": 232, "wind_random": 234, "half_time": 254, "use_offside": 278}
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
    size, runs = FRAME_BYTES[version], []
    for kind, data, place in _vouched(_records(chunks, version, recording), size, recording):
        if kind == _FRAME:
            places = range(place, place + len(data), size)
            runs.append(data)
            if version == 3:
                recording.announce(places)
            else:
                _announce_coarse(data, places, recording)
            if (recording.frames - recording.store.count) * size >= _BATCH_BYTES:
                _convert(runs, recording, version)
        else:
            recording.count_record()
            if version == 3:
                _read_other(kind, bytes(data[2:]), place, recording)
    if runs:
        _convert(runs, recording, version)
    columns = recording.store.since(0)
    columns["cycle"][:] = _unwrapped(columns["cycle"], columns["sound"])


Record = tuple[int, memoryview, int]  # its kind, bytes and place; frames that follow each other come as one


def _vouched(records: Iterable[Record | None], frame_size: int, recording: Recording) -> Iterator[Record]:
    """Hold each record back until the next is found: if that is garbage, bytes were lost or added in this one."""
    held = None
    for record in records:
        if held and record:
            yield held
        elif held:
            kind, data, place = held
            before = len(data) - frame_size if kind == _FRAME else 0
            if before:
                yield kind, data[:before], place
            recording.fault("dropped {} record(s) just before the damage", place + before)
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
            if kind == _FRAME:
                end = _end_of_frames(data, at, end - at)
            yield kind, memoryview(data)[at:end], start + at
            at, padded = end, False
        data, start, at = data[at:], start + at, 0
    if data:
        recording.fault("dropped {} record that is cut short", start)


def _end_of_frames(data: bytes, at: int, size: int) -> int:
    """Where the whole frames that follow each other from here end."""
    stop = min(len(data) - size + 1, at + size * _LONGEST_RUN)
    high, low = data[at:stop:size], data[at + 1 : stop + 1 : size]
    return at + size * (len(low) - max(len(high.lstrip(b"\0")), len(low.lstrip(bytes([_FRAME])))))


def _announce_coarse(data: memoryview, places: range, recording: Recording) -> None:
    """Each frame of versions 1 and 2 starts with the play mode and the teams."""
    heads = np.frombuffer(data, np.uint8).reshape(len(places), -1)[:, : _COARSE_TEAMS.stop]
    changes = 1 + np.flatnonzero((heads[1:] != heads[:-1]).any(axis=1))
    for first, stop in pairwise([0, *changes.tolist(), len(places)]):
        head = heads[first].tobytes()
        if any(head[2:]):  # Else padding has begun in this frame.
            recording.set_mode(head[_COARSE_MODE], places[first])
            _read_teams(head[_COARSE_TEAMS], places[first], recording)
        recording.announce(places[first:stop])


def _convert(runs: list[memoryview], recording: Recording, version: int) -> None:
    """Store the values of these frames. The runs are used up."""
    given = np.frombuffer(b"".join(runs), _LAYOUTS[version])
    runs.clear()
    part = recording.store.extended(len(given))
    part["cycle"][:] = given["time"]
    part["sound"][:] = _fill_fine(given, part) if version == 3 else _fill_coarse(given, part)


def _fill_fine(given: np.ndarray, part: frames.Columns) -> Bools:
    """Also tell which frames hold only possible values. Any bits are a possible clock, state or stamina."""
    players, sound = given["players"], np.ones(len(given), bool)
    # As one item for each player: NumPy would start a loop for each five numbers.
    motion = players[..., _MOTION].view("V20").copy().view(players.dtype).reshape(len(given), -1)
    for name, stored, scale in (
        ("ball", given["ball"], _METRES),
        ("players", motion, _MOTION_SCALES),
        ("neck", players[..., _NECK], _DEGREES),
        ("view_width", players[..., _VIEW_WIDTH], _DEGREES),
    ):
        numbers = stored.astype(np.int32)
        np.multiply(numbers, scale, out=part[name].reshape(numbers.shape))
        sound &= frames.possible_cells(name, numbers, scale)
    np.multiply(players[..., _STAMINA], _METRES, out=part["stamina"])
    both = players[..., _STATE_AND_TYPE].astype(np.int32)
    part["state"][:], part["types"][:] = both >> 16 & 0xFFFF, both.astype(np.int16)
    return sound & frames.possible_cells("types", part["types"])


def _fill_coarse(given: np.ndarray, part: frames.Columns) -> Bools:
    """Also tell in which frames the players come in their order."""
    players = given["players"]
    part["ball"][:, :2] = given["ball"]["place"] / _COARSE_SCALE
    for axis in range(2):
        part["players"][..., axis] = players["place"][..., axis] / _COARSE_SCALE
    part["players"][..., 4], part["state"][:] = players["body"], players["state"]
    part["view_width"][:], part["stamina"][:] = frames.DEFAULT_VIEW_WIDTH, frames.DEFAULT_STAMINA
    strange = (players["who"][..., 0] != _ROSTER[:, 0]) | (players["who"][..., 1] != _ROSTER[:, 1])
    return ~(strange & (part["state"] & flags.IN_GAME != 0)).any(axis=1)


def _unwrapped(times: Ints, sound: Bools) -> Ints:
    """The clock without its overflows. It comes last in a frame, so padding that begins inside one sets it to zero:
    such frames are marked as not sound."""
    ticking = np.maximum.accumulate(np.where(sound & (times != 0), np.arange(len(times)), -1))
    sound &= (times != 0) | (ticking < 0) | (times[ticking] >= _CLOCK_PERIOD - 2)
    cycles = np.zeros_like(times)
    cycles[sound] = np.unwrap(times[sound], period=_CLOCK_PERIOD)
    return cycles


def _read_other(kind: int, body: bytes, place: int, recording: Recording) -> None:
    if kind == _MODE:
        recording.set_mode(body[0], place)
    elif kind == _TEAMS:
        _read_teams(body, place, recording)
    elif kind == _SERVER:
        shorts = {name: struct.unpack_from(">h", body, offset)[0] for name, offset in _SERVER_SHORTS.items()}
        recording.set_parameters(_parameters(body, _SERVER_OFFSETS) | shorts, place)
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
    return {name: _decimal(struct.unpack_from(">i", body, offset)[0]) for name, offset in offsets.items()}


@lru_cache(maxsize=512)
def _decimal(stored: int) -> float:
    """The shortest decimal that is stored as this integer: 0.94, not 0.93999."""
    guesses = (round(stored / _FINE_SCALE, digits) for digits in range(6))
    return next(guess for guess in guesses if abs(guess * _FINE_SCALE - stored) < 1)
