"""Text logs: ULG4, ULG5 and ULG6."""

import re
from collections.abc import Iterable

import numpy as np

from soccerlab.logs.formats.show_lines import scan_shows
from soccerlab.logs.frames import ROW_LENGTH
from soccerlab.logs.limits import LogError
from soccerlab.logs.recording import DAMAGED_FRAME, UNKNOWN_RECORD, Recording
from soccerlab.logs.stream import whole_lines
from soccerlab.world.pitch import PLAYERS

_HEADER = re.compile(r"ULG[456]")
_PARAMETER = re.compile(r' *\((\w+) (".*?"(?=\))|[^()"]*)\)')
_TEAM_FIELDS = r"(\S+) (\S+) (\d{1,9}) (\d{1,9})(?: (\d{1,9}) \d+ (\d{1,9}) \d+)?"
_TEAMS = re.compile(rf"\(team \d+ {_TEAM_FIELDS}\)")
_PLAY_MODE = re.compile(r"\(playmode \d+ (\w+)\)")
# A recorded monitor stream has the mode and the teams inside each show.
_SHOW_START = re.compile(rf"(\(show \d+)(?: \(pm (?P<mode>\d{{1,3}})\))?(?: \(tm {_TEAM_FIELDS}\))?")
_MESSAGES = re.compile(rb'(?:\(msg [^\n]*"\)\r?\n)++')
# Servers 12.0.0 and 12.0.1 leave out the space between a player's type and his state.
_JOINED_STATE = re.compile(rb"(\(\([lr] \d++\) \d+?)(?=0[x ])")
_ROWS = 128


def read(chunks: Iterable[bytes], recording: Recording) -> None:
    number, joined = 1, False
    rows = np.empty((_ROWS, ROW_LENGTH))
    for lines in whole_lines(chunks):
        lines = lines if lines.endswith(b"\n") else lines + b"\n"
        joined = joined or (not recording.frames and _starts_joined(lines))
        if joined:
            lines = _JOINED_STATE.sub(rb"\1 ", lines)
        text, at = np.frombuffer(lines, np.uint8), 0
        while at < len(lines):
            count, at = scan_shows(text, at, rows)
            if count:
                recording.add(rows[:count].copy(), range(number, number + count))
            elif messages := _MESSAGES.match(lines, at):
                count, at = lines.count(b"\n", at, messages.end()), messages.end()
            else:
                end = lines.index(b"\n", at) + 1
                _read_line(lines[at:end].decode("utf-8-sig", errors="replace"), number, recording)
                count, at = 1, end
            number += count


def _starts_joined(lines: bytes) -> bool:
    """Whether every player of the first frame is written so. In one player alone it would be damage."""
    first = re.search(rb"\(show \d.*\(\(r 11\).*", lines[lines.find(b"(show ") :][: 2**14])
    return first is not None and len(_JOINED_STATE.findall(first[0])) == PLAYERS


def _read_line(line: str, number: int, recording: Recording) -> None:
    """Any line but a plain, whole show."""
    recording.count_record()
    record = line.strip(" \t\r\n\0")
    if "\0" in line and not record.endswith('")'):
        recording.fault("skipped NUL bytes in {} line(s)", number)
    if not record or (record.startswith("(msg ") and record.endswith('")')):
        return
    if found := _SHOW_START.match(record):
        _read_show(found, number, recording)
    elif found := _PLAY_MODE.fullmatch(record):
        recording.set_mode(found[1], number)
    elif found := _TEAMS.fullmatch(record):
        _set_teams(found.groups(), number, recording)
    elif record.startswith(("(server_param", "(player_type")):
        _read_parameters(record, number, recording)
    elif _HEADER.fullmatch(record):
        if recording.frames:
            raise LogError(f"line {number}: a second log starts here; keep each in a file of its own")
    elif not (record.startswith("(player_param") and record.endswith("))") and "(player_type " not in record):
        note = DAMAGED_FRAME if "((l " in record or "((r " in record else UNKNOWN_RECORD
        recording.skip_damaged(record, note, number)


def _read_show(start: re.Match[str], number: int, recording: Recording) -> None:
    plain = f"{start[1]}{start.string[start.end() :]}\n".encode()
    row = np.empty((1, ROW_LENGTH))
    if not scan_shows(np.frombuffer(plain, np.uint8), 0, row)[0]:
        return recording.skip_damaged(start.string, DAMAGED_FRAME, number)
    if start["mode"]:
        recording.set_mode(int(start["mode"]), number)
    if start[3]:
        _set_teams(start.groups()[2:], number, recording)
    recording.add(row, [number])


def _set_teams(fields: tuple[str, ...], number: int, recording: Recording) -> None:
    for side in (0, 1):
        name, score, shoot_out_score = fields[side::2]
        recording.set_team(side, name, int(score), int(shoot_out_score or 0), number)


def _read_parameters(record: str, number: int, recording: Recording) -> None:
    kind, _, rest = record.partition(" ")
    values, at = {}, 0
    while found := _PARAMETER.match(rest, at):
        values[found[1]], at = found[2], found.end()
    if rest[at:].strip() != ")":
        raise LogError(f"line {number}: the parameters are damaged or cut short at {rest[at : at + 40] or kind!r}")
    recording.set_parameters(values, number, of_type=kind == "(player_type")
