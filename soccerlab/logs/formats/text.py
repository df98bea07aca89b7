"""Text logs: ULG4, ULG5 and ULG6."""

import re
from collections.abc import Iterable

import numpy as np

from soccerlab.logs import modes
from soccerlab.logs.errors import LogError
from soccerlab.logs.formats.show_lines import scan_shows
from soccerlab.logs.recording import DAMAGED_FRAME, DAMAGED_TEAMS, ROW_LENGTH, UNKNOWN_RECORD, Recording
from soccerlab.logs.stream import whole_lines

_HEADER = re.compile(r"ULG[456]")
_PARAMETER = re.compile(r' *\((\w+) (".*?"(?=\))|[^()"]*)\)')
_TEAM_FIELDS = r"(\S+) (\S+) (\d{1,9}) (\d{1,9})(?: (\d{1,9}) \d+ (\d{1,9}) \d+)?"
_TEAMS = re.compile(rf"\(team \d+ {_TEAM_FIELDS}\)")
_PLAY_MODE = re.compile(r"\(playmode \d+ (\w+)\)")
# A recorded monitor stream has the mode and the teams inside each show.
_SHOW_START = re.compile(rf"(\(show \d+)(?: \(pm (?P<mode>\d{{1,3}})\))?(?: \(tm {_TEAM_FIELDS}\))?")
_ROWS = 128


def read(chunks: Iterable[bytes], recording: Recording) -> None:
    number = 1
    rows = np.empty((_ROWS, ROW_LENGTH))
    for lines in whole_lines(chunks):
        lines = lines if lines.endswith(b"\n") else lines + b"\n"
        text, at = np.frombuffer(lines, np.uint8), 0
        while at < len(lines):
            count, at = scan_shows(text, at, rows)
            if count:
                recording.add(rows[:count].copy(), number)
            else:
                end = lines.index(b"\n", at) + 1
                _read_line(lines[at:end].decode("utf-8-sig", errors="replace"), number, recording)
                count, at = 1, end
            number += count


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
        skip_damaged(record, note, number, recording)


def skip_damaged(record: str, note: str, place: int, recording: Recording) -> None:
    """Drop a record. If a change of mode or score may be lost with it, say that too."""
    if not record.startswith(("(playmode", "(team ")):
        recording.fault(note, place)
    names_a_mode = "msg" not in record[:8] and any(mode in record for mode in modes.PLAY_MODES[1:])
    if names_a_mode or "playmode" in record or "(pm " in record:
        recording.lose_mode(place)
    if "(team " in record or '"team"' in record:
        recording.fault(DAMAGED_TEAMS, place)


def _read_show(start: re.Match[str], number: int, recording: Recording) -> None:
    plain = f"{start[1]}{start.string[start.end() :]}\n".encode()
    row = np.empty((1, ROW_LENGTH))
    if not scan_shows(np.frombuffer(plain, np.uint8), 0, row)[0]:
        return skip_damaged(start.string, DAMAGED_FRAME, number, recording)
    if start["mode"]:
        recording.set_mode(int(start["mode"]), number)
    if start[3]:
        _set_teams(start.groups()[2:], number, recording)
    recording.add(row, number)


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
