"""The table with one row a frame that rcg2csv defined. Our CSV and Parquet files add what it leaves out."""

import json
from collections.abc import Mapping, Sequence
from itertools import pairwise
from typing import Any

import numpy as np
from numpy.typing import NDArray

from soccerlab.logs import flags
from soccerlab.logs import frames as columns
from soccerlab.logs.frames import CELLS, PLAYER_CELLS, empty_rows, players_of, possible_values
from soccerlab.logs.limits import LogError
from soccerlab.logs.match import Match
from soccerlab.logs.recording import Recording, impossible
from soccerlab.stored import StoredFormat
from soccerlab.world import modes
from soccerlab.world.numeric import Floats
from soccerlab.world.pitch import PLAYERS, player_name

FORMAT = StoredFormat("soccerlab match table")
ABOUT = "soccerlab"  # Under this name lies JSON: the version, the physics and what was derived.
COUNTER = "#"  # the column that numbers the rows
TEXT_COLUMNS = ("playmode", "l_name", "r_name")
_SCORES = ("l_score", "r_score", "l_pen_score", "r_pen_score")
_OPTIONAL = {
    "state": ("touches", "goalkeepers"),
    "tackles": (),
    "vwidth": ("view width",),
    "stamina": ("stamina",),
    "pen_score": (),
}
_SHORTEST_STOPPAGE, _LONGEST_STOPPAGE = 3, 110  # rows; cycles, by when the referee has dropped the ball
_ABSENT = empty_rows(1)


def tracking_table(match: Match) -> Any:
    """rcg2csv's 212 columns, then each player's state and tackle count. An absent player's cells are empty."""
    import pandas as pd  # Reading a table does without it.

    frame = np.arange(len(match))
    table: dict[str, object] = {
        COUNTER: frame + 1,
        "cycle": match.cycle,
        "stopped": frame - np.maximum.accumulate(np.where(np.diff(match.cycle, prepend=-1) != 0, frame, 0)),
        "playmode": match.play_mode,
    }
    for side, letter in enumerate("lr"):
        penalties = modes.shoot_out_scores(match.play_mode)[:, side]
        table[f"{letter}_name"] = match.teams[side]
        table[f"{letter}_score"] = np.append(match.scores[:-1, side], match.score[side])
        table[f"{letter}_pen_score"] = np.append(penalties[:-1], match.shoot_out_score[side])
    table.update(zip(CELLS[1 : columns.FIRST_PLAYER], match.ball.T, strict=True))
    for player in range(PLAYERS):
        name, absent = player_name(player), match.state[:, player] == 0
        table[f"{name}_t"] = pd.arrays.IntegerArray(match.types[:, player].copy(), absent)
        measured = [*match.players[:, player].T, *(a[:, player] for a in (match.neck, match.view_width, match.stamina))]
        for field, values in zip(PLAYER_CELLS[columns.X : columns.TACKLES], measured, strict=True):
            table[f"{name}_{field}"] = np.where(absent, np.nan, values)
    for field, counts in (("state", match.state), ("tackles", match.tackle_count)):
        table.update({f"{player_name(player)}_{field}": counts[:, player] for player in range(PLAYERS)})
    return pd.DataFrame(table)


def describe(match: Match) -> str:
    types = [kind._asdict() for kind in match.physics.types]
    about = {"version": FORMAT.version, "derived": match.derived, "missing": match.missing}
    about |= {"server": match.physics.parameters, "types": types}
    return json.dumps(about, separators=(",", ":"))


class TableReader:
    """Takes the table's rows, with their numbers in the order of `numeric`, then `counter`, and NaN for none."""

    def __init__(self, header: Sequence[str], recording: Recording) -> None:
        self.recording = recording
        recording.is_table = True
        recording.lacks |= {"server parameters", "player types"}
        left_out = {end for end in _OPTIONAL if not any(name.endswith(f"_{end}") for name in header)}
        recording.lacks.update(what for end in left_out for what in _OPTIONAL[end])
        in_row, scores = (
            [name for name in names if name.partition("_")[2] not in left_out] for names in (CELLS, _SCORES)
        )
        self.numeric = in_row + scores
        for name in (*TEXT_COLUMNS, *self.numeric):
            if header.count(name) != 1:
                raise LogError(f"the table needs one column {name!r}, and has {header.count(name)}")
        self.cells = [CELLS.index(name) for name in in_row]
        self.has_state = "state" not in left_out
        self.has_moved = np.zeros(PLAYERS, bool)
        self.has_about = False
        self.counter = [COUNTER] * (COUNTER in header)
        self.last_row = np.full(3, np.nan)  # its number, its cycle, and whether it was open play

    def read_about(self, text: str | bytes, place: int) -> None:
        try:
            about = json.loads(text)
            version = about["version"]
        except (ValueError, KeyError, TypeError, RecursionError) as error:
            raise _damaged(error) from error
        try:
            about = FORMAT.migrated(about, version)
        except ValueError as error:
            raise LogError(str(error)) from error
        try:
            self.recording.set_parameters(about["server"], place)
            for id_, kind in enumerate(about["types"]):
                self.recording.set_parameters(kind | {"id": id_}, place, of_type=True)
            self.recording.derived.update(str(what).replace("_", " ") for what in about["derived"])
            self.recording.missing.update(map(str, about.get("missing", _missing_in(about["derived"]))))
        except (ValueError, KeyError, TypeError) as error:
            raise _damaged(error) from error
        self.recording.lacks -= {"server parameters", "player types"}
        self.has_about = True

    def add(self, numbers: Floats, texts: Mapping[str, NDArray[np.object_]], places: Sequence[int]) -> None:
        """Some rows, with the words of each text column."""
        if self.counter:
            self._note_lost_calls(numbers[:, -1], numbers[:, 0], texts["playmode"])
            numbers = numbers[:, :-1]
        rows = np.repeat(_ABSENT, len(numbers), axis=0)
        rows[:, self.cells] = numbers[:, : len(self.cells)]
        self._mark_absent(players_of(rows))
        scores = numbers[:, len(self.cells) :]
        wrong = np.hstack([~possible_values(rows), ~((scores >= 0) & (scores < 1e9) & (scores == np.floor(scores)))])
        if wrong.any():
            row, cell = np.argwhere(wrong)[0]
            cause = impossible([*CELLS, *_SCORES][cell], np.append(rows[row], scores[row])[cell])
            raise LogError(f"{self.recording.unit} {places[row]}: {cause}")

        changes = (scores[1:] != scores[:-1]).any(axis=1)
        for words in texts.values():
            changes |= words[1:] != words[:-1]
        for first, stop in pairwise([0, *(1 + np.flatnonzero(changes)).tolist(), len(rows)]):
            self.recording.set_mode(texts["playmode"][first].lower(), places[first])
            counts = [*map(int, scores[first]), 0, 0]
            for side, letter in enumerate("lr"):
                name = texts[f"{letter}_name"][first]
                self.recording.set_team(side, name, counts[side], counts[2 + side], places[first])
            self.recording.announce(places[first:stop])
        self.recording.add_rows(rows)

    def _note_lost_calls(self, counts: Floats, cycles: Floats, play_modes: NDArray[np.object_]) -> None:
        """The clock stands at a foul or a goal, and restarts are short, so only the row numbers show their loss."""
        rows = np.vstack([self.last_row, np.column_stack([counts, cycles, play_modes == modes.PLAY_ON])])
        (skipped, ticks, _), in_play = np.diff(rows, axis=0).T, rows[:, 2] == 1
        lost_its_start = (skipped > 1) & (ticks <= 1) & ~in_play[1:]
        lost_whole = (skipped > _SHORTEST_STOPPAGE) & (ticks <= _LONGEST_STOPPAGE)
        if (in_play[:-1] & (lost_its_start | lost_whole)).any():
            self.recording.missing.add("calls")
        self.last_row = rows[-1]

    def _mark_absent(self, players: Floats) -> None:
        parked = players_of(_ABSENT)
        absent = np.isnan(players[..., columns.X])
        absent[absent] = np.isnan(players[absent][:, columns.X : columns.VIEW_WIDTH]).all(axis=1)
        if not self.has_state:
            # A player who is sent off keeps his cells, and goes back to the spot where he waited before the match.
            x, y = (players[..., axis] == parked[..., axis] for axis in (columns.X, columns.Y))
            waiting = x & y
            has_moved = self.has_moved | np.logical_or.accumulate(~absent & ~waiting)
            players[..., columns.STATE] = flags.IN_GAME * ~(absent | (waiting & has_moved))
            self.has_moved = has_moved[-1]
        absent &= players[..., columns.STATE] == 0
        if absent.any():
            np.copyto(players, parked, where=absent[..., None] & np.isnan(players))


def _damaged(error: Exception) -> LogError:
    return LogError(f"the {ABOUT!r} entry, which holds the physics, is damaged: {error}")


def _missing_in(derived: Sequence[str]) -> list[str]:
    """For the tables of soccerlab 0.1.0, which do not say: what was derived tells where the match came from."""
    return ["touches"] * ("body" in derived) + ["cards"] * bool({"touches", "velocities", "ball vy"} & set(derived))
