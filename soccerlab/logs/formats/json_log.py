"""The JSON of server 19 and of librcsc: one array of records, in any layout of lines."""

import codecs
import json
import re
from collections.abc import Iterable, Iterator
from operator import itemgetter
from typing import Any

import numpy as np

from soccerlab.logs import limits
from soccerlab.logs.errors import LogError
from soccerlab.logs.formats.text import skip_damaged
from soccerlab.logs.recording import (
    DAMAGED_FRAME,
    DAMAGED_TEAMS,
    DEFAULT_STAMINA,
    DEFAULT_VIEW_WIDTH,
    UNKNOWN_RECORD,
    Recording,
)
from soccerlab.world.pitch import TEAM_SIZE

_UNUSED = ("version", "timestamp", "player_param", "msg", "team_graphic")
_KINDS = ("show", "playmode", "team", "server_param", "player_type", *_UNUSED)
RECORD_START = re.compile(rf'\{{\s*"(?:{"|".join(_KINDS)})"\s*:')
_BETWEEN = re.compile(r"[\s,\[\]]*")
_PLAYER_KEYS = ("type", "state", "x", "y", "vx", "vy", "body", "neck", "vw", "stamina", "tackle")
# A log converted from binary v1 or v2 may lack these.
_DEFAULTS = {"vx": 0, "vy": 0, "neck": 0, "vw": DEFAULT_VIEW_WIDTH, "stamina": DEFAULT_STAMINA, "tackle": 0}
_DERIVED = {"vx": "velocities", "neck": "neck", "vw": "view width", "stamina": "stamina"}
_ROSTER = [(side, shirt) for side in "lr" for shirt in range(1, TEAM_SIZE + 1)]
_who, _player_values, _ball_values = (
    itemgetter("side", "unum"),
    itemgetter(*_PLAYER_KEYS),
    itemgetter(*_PLAYER_KEYS[2:6]),
)
_MALFORMED = (KeyError, TypeError, ValueError, AttributeError, OverflowError)


def read(chunks: Iterable[bytes], recording: Recording) -> None:
    for record, number in _records(chunks, recording):
        kind, body = next(iter(record.items())) if isinstance(record, dict) and len(record) == 1 else (None, None)
        if kind == "show":
            _read_show(body, number, recording)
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
        elif kind not in _UNUSED:
            skip_damaged(repr(record), UNKNOWN_RECORD, number, recording)


def _records(chunks: Iterable[bytes], recording: Recording) -> Iterator[tuple[Any, int]]:
    """Each element with its line number. The array is never decoded whole: it may be huge, or lack its end."""
    pieces = codecs.iterdecode(chunks, "utf-8-sig", errors="replace")
    decode = json.JSONDecoder(strict=False).raw_decode
    text, at, number, more = "", 0, 1, True
    while more or at < len(text):
        while more and len(text) - at <= limits.MAX_RECORD_BYTES:
            piece = next(pieces, None)
            text, at, more = text[at:] + (piece or ""), 0, piece is not None
        end = _BETWEEN.match(text, at).end()  # type: ignore[union-attr]  # It matches the empty string too.
        if end == at and at < len(text):
            try:
                record, end = decode(text, at)
            except (ValueError, RecursionError):
                following = RECORD_START.search(text, at + 1)
                end = following.start() if following else len(text)
                _skip(text[at:end], number, recording)
            else:
                yield record, number
        number += text.count("\n", at, end)
        at = end


def _skip(damaged: str, number: int, recording: Recording) -> None:
    limits.check_record(len(damaged.rstrip("\0")), f"line {number}")
    if '"server_param"' in damaged or '"player_type"' in damaged:
        raise LogError(f"line {number}: the parameters are damaged or cut short")
    skip_damaged(damaged, DAMAGED_FRAME if '"ball"' in damaged else UNKNOWN_RECORD, number, recording)


def _read_show(show: Any, number: int, recording: Recording) -> None:
    try:
        ball, players = show["ball"], show["players"]
        if list(map(_who, players)) != _ROSTER:
            raise ValueError("not the 22 players")
        if "vx" not in ball and "vy" not in ball and ("velocities" in recording.lacks or not recording.frames):
            recording.lacks.update(name for key, name in _DERIVED.items() if key == "vx" or key not in players[0])
            ball, players = _DEFAULTS | ball, [_DEFAULTS | player for player in players]
        values = [show["time"], *_ball_values(ball)]
        for player in players:
            values += _player_values(player)
        row = np.fromiter(values, np.float64)
    except _MALFORMED:
        return recording.fault(DAMAGED_FRAME, number)
    recording.add(row[None], number)


def _read_teams(teams: Any, number: int, recording: Recording) -> None:
    try:
        sides = [(teams[side]["name"], teams[side]["score"], teams[side].get("pen_score", 0)) for side in "lr"]
    except _MALFORMED:
        return recording.fault(DAMAGED_TEAMS, number)
    for side, (name, score, shoot_out_score) in enumerate(sides):
        recording.set_team(side, name, score, shoot_out_score, number)
