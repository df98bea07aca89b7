"""Text logs: ULG4, ULG5 and ULG6."""

import re
from collections.abc import Iterable

import numpy as np

from soccerlab.logs import modes, show_lines
from soccerlab.logs.errors import LogError
from soccerlab.logs.match import Match
from soccerlab.world.physics import Physics
from soccerlab.world.pitch import PLAYERS

_PARAMETER = re.compile(r'\((\w+) ("[^"]*"|[^\s()]+)\)')
_TEAMS = re.compile(r"\((?:team \d+|tm) (\S+) (\S+) (\d+) (\d+)(?: (\d+) \d+ (\d+) \d+)?\)")
_PLAY_MODE = re.compile(r"\(playmode \d+ (\w+)\)")
_MODE_NUMBER = re.compile(r"\(pm (\d+)\)")
_PADDING = b"\n" * 8  # The scanner looks a few bytes ahead.


def read_text(lines: Iterable[bytes], source: str, notes: list[str]) -> Match:
    """Read the lines that follow the header. What is dropped is added to `notes`."""
    rows, play_modes, scores, damaged, unknown = [], [], [], [], []
    server: dict[str, float] = {}
    types: dict[int, dict[str, float]] = {}
    mode, teams, score, shoot_out_score = "", ("null", "null"), (0, 0), (0, 0)
    for number, line in enumerate(lines, start=2):
        is_show = line.startswith(b"(show ")
        record = (line[: line.find(b"((")] if is_show else line).decode(errors="replace").strip()
        if found := (_TEAMS.search if is_show else _TEAMS.match)(record):
            teams, score = (found[1], found[2]), (int(found[3]), int(found[4]))
            shoot_out_score = (int(found[5] or 0), int(found[6] or 0))
        if is_show:
            if (found := _MODE_NUMBER.search(record)) and int(found[1]) < len(modes.PLAY_MODES):
                mode = modes.PLAY_MODES[int(found[1])]
            row = np.zeros(show_lines.ROW_LENGTH)
            if show_lines.scan_show(np.frombuffer(line + _PADDING, np.uint8), 0, row):
                rows.append(row)
                play_modes.append(mode)
                scores.append(score)
            else:
                damaged.append(number)
        elif found := _PLAY_MODE.match(record):
            mode = found[1]
        elif record.startswith("(server_param"):
            server = _parameters(record)
        elif record.startswith("(player_type"):
            kind = _parameters(record)
            types[int(kind.get("id", len(types)))] = kind
        elif record and not _TEAMS.match(record) and not record.startswith(("(msg ", "(player_param")):
            unknown.append(number)

    if damaged:
        notes.append(f"dropped {len(damaged)} incomplete frame(s), the first on line {damaged[0]}")
    if unknown:
        notes.append(f"skipped {len(unknown)} line(s) that are no known record, the first is line {unknown[0]}")
    if not rows:
        raise LogError(f"{source}: the log holds no frames")
    table = np.array(rows)
    players = table[:, show_lines.FIRST_PLAYER :].reshape(len(rows), PLAYERS, -1)
    type_ids = np.maximum(players[..., show_lines.TYPE], 0).astype(np.int16)
    try:
        physics = Physics.from_parameters(server, [types.get(id_, {}) for id_ in range(type_ids.max() + 1)])
    except ValueError as error:
        raise LogError(f"{source}: {error}") from error
    return Match(
        source=source,
        teams=teams,
        score=score,
        shoot_out_score=shoot_out_score,
        physics=physics,
        cycle=table[:, 0].astype(np.int64),
        play_mode=np.array(play_modes),
        scores=np.array(scores),
        ball=table[:, 1 : show_lines.FIRST_PLAYER].copy(),
        players=players[..., show_lines.X : show_lines.NECK].copy(),
        neck=players[..., show_lines.NECK].copy(),
        view_width=players[..., show_lines.VIEW_WIDTH].copy(),
        stamina=players[..., show_lines.STAMINA].copy(),
        types=type_ids,
        state=players[..., show_lines.STATE].astype(np.int32),
        tackle_count=players[..., show_lines.TACKLES].astype(np.int32),
        notes=tuple(notes),
    )


def _parameters(record: str) -> dict[str, float]:
    numbers = {}
    for name, value in _PARAMETER.findall(record):
        try:
            numbers[name] = float(value)
        except ValueError:
            continue  # A string parameter; none of those is needed.
    return numbers
