"""The table with one row a frame that rcg2csv defined. Our CSV and Parquet files add what it leaves out."""

import json
from collections.abc import Mapping, Sequence

import numpy as np
import pandas as pd

from soccerlab.logs import flags
from soccerlab.logs import recording as columns
from soccerlab.logs.errors import LogError
from soccerlab.logs.match import Match
from soccerlab.logs.recording import Recording, empty_rows, players_of, possible_values
from soccerlab.world.numeric import Floats
from soccerlab.world.pitch import PLAYERS, player_name

VERSION = 1
ABOUT = "soccerlab"  # Under this name lies JSON: the version, the physics and what was derived.
TEXT_COLUMNS = ("playmode", "l_name", "r_name")
_SCORES = ("l_score", "r_score", "l_pen_score", "r_pen_score")
_FIELDS = ("t", "state", "x", "y", "vx", "vy", "body", "neck", "vwidth", "stamina", "tackles")  # as in a row
_ROW = [
    "cycle",
    "b_x",
    "b_y",
    "b_vx",
    "b_vy",
    *(f"{player_name(i)}_{name}" for i in range(PLAYERS) for name in _FIELDS),
]
_OPTIONAL = {
    "state": ("touches", "goalkeepers"),
    "tackles": (),
    "vwidth": ("view width",),
    "stamina": ("stamina",),
    "pen_score": (),
}
_ABSENT = empty_rows(1)


def tracking_table(match: Match) -> pd.DataFrame:
    """rcg2csv's 212 columns, then each player's state and tackle count. An absent player's cells are empty."""
    frame = np.arange(len(match))
    table: dict[str, object] = {
        "#": frame + 1,
        "cycle": match.cycle,
        "stopped": frame - np.maximum.accumulate(np.where(np.diff(match.cycle, prepend=-1) != 0, frame, 0)),
        "playmode": match.play_mode,
    }
    for side, letter in enumerate("lr"):
        scored = match.play_mode == f"penalty_score_{letter}"
        penalties = np.cumsum(scored & ~np.append(False, scored[:-1]))
        table[f"{letter}_name"] = match.teams[side]
        table[f"{letter}_score"] = np.append(match.scores[:-1, side], match.score[side])
        table[f"{letter}_pen_score"] = np.append(penalties[:-1], match.shoot_out_score[side])
    table.update(zip(_ROW[1 : columns.FIRST_PLAYER], match.ball.T, strict=True))
    for player in range(PLAYERS):
        name, absent = player_name(player), match.state[:, player] == 0
        table[f"{name}_t"] = pd.arrays.IntegerArray(match.types[:, player].copy(), absent)
        measured = [*match.players[:, player].T, *(a[:, player] for a in (match.neck, match.view_width, match.stamina))]
        for field, values in zip(_FIELDS[columns.X : columns.TACKLES], measured, strict=True):
            table[f"{name}_{field}"] = np.where(absent, np.nan, values)
    for field, counts in (("state", match.state), ("tackles", match.tackle_count)):
        table.update({f"{player_name(player)}_{field}": counts[:, player] for player in range(PLAYERS)})
    return pd.DataFrame(table)


def describe(match: Match) -> str:
    types = [kind._asdict() for kind in match.physics.types]
    about = {"version": VERSION, "derived": match.derived, "server": match.physics.server._asdict(), "types": types}
    return json.dumps(about, separators=(",", ":"))


class TableReader:
    """Takes the table's rows, with their numbers in the order of `self.numeric` and NaN for an empty cell."""

    def __init__(self, header: Sequence[str], recording: Recording) -> None:
        self.recording = recording
        recording.lacks |= {"server parameters", "player types"}
        left_out = {end for end in _OPTIONAL if not any(name.endswith(f"_{end}") for name in header)}
        recording.lacks.update(what for end in left_out for what in _OPTIONAL[end])
        in_row, scores = (
            [name for name in names if name.partition("_")[2] not in left_out] for names in (_ROW, _SCORES)
        )
        self.numeric = in_row + scores
        for name in (*TEXT_COLUMNS, *self.numeric):
            if header.count(name) != 1:
                raise LogError(f"the table needs one column {name!r}, and has {header.count(name)}")
        self.cells = [_ROW.index(name) for name in in_row]
        self.has_state = "state" not in left_out
        self.has_moved = np.zeros(PLAYERS, bool)

    def read_about(self, text: str | bytes, place: int) -> None:
        try:
            about = json.loads(text)
            version = about["version"]
            if version == VERSION:
                self.recording.set_parameters(about["server"], place)
                for id_, kind in enumerate(about["types"]):
                    self.recording.set_parameters(kind | {"id": id_}, place, of_type=True)
                self.recording.derived.update(map(str, about["derived"]))
        except (ValueError, KeyError, TypeError, RecursionError) as error:
            raise LogError(f"the {ABOUT!r} entry, which holds the physics, is damaged: {error}") from error
        if version != VERSION:
            raise LogError(f"this is version {version!r:.20} of the table, not {VERSION}: update soccerlab")
        self.recording.lacks -= {"server parameters", "player types"}

    def add(self, numbers: Floats, texts: Mapping[str, str], place: int) -> None:
        row = _ABSENT.copy()
        row[0, self.cells] = numbers[: len(self.cells)]
        players, parked = players_of(row)[0], players_of(_ABSENT)[0]
        absent = np.isnan(players[:, columns.X : columns.VIEW_WIDTH]).all(axis=1)
        if not self.has_state:
            # A player who is sent off keeps his cells, and goes back to the spot where he waited before the match.
            waiting = (players[:, columns.X : columns.VX] == parked[:, columns.X : columns.VX]).all(axis=1)
            players[:, columns.STATE] = flags.IN_GAME * ~(absent | (waiting & self.has_moved))
            self.has_moved |= ~absent & ~waiting
        absent &= players[:, columns.STATE] == 0
        np.copyto(players, parked, where=absent[:, None] & np.isnan(players))

        scores = dict(zip(_SCORES, numbers[len(self.cells) :].tolist(), strict=False))
        faults = [(_ROW[cell], row[0, cell]) for cell in np.flatnonzero(~possible_values(row))]
        faults += [(name, score) for name, score in scores.items() if not (score.is_integer() and score >= 0)]
        if faults:
            name, value = faults[0]
            cause = "is empty" if np.isnan(value) else f"cannot be {value:g}; has a spreadsheet changed the numbers?"
            raise LogError(f"{self.recording.unit} {place}: {name} {cause}")
        self.recording.set_mode(texts["playmode"].lower(), place)
        for side, letter in enumerate("lr"):
            score, shoot_out_score = (int(scores.get(f"{letter}_{name}", 0)) for name in ("score", "pen_score"))
            self.recording.set_team(side, texts[f"{letter}_name"], score, shoot_out_score, place)
        self.recording.add(row, place)
