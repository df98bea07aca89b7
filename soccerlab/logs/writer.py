"""From a match to tidy tables and to files. Each file is written whole or not at all.

A match as CSV or Parquet has a row for each frame: rcg2csv's 212 columns, then l1_state to r11_state, l1_tackles to
r11_tackles, and `soccerlab`. An absent player's cells are empty. The last column holds JSON with the table's version,
the physics, `derived` and `missing`. Parquet has it in every row. A CSV has it in the first row, and again in the name
of an empty last column, so that it survives any filter of the rows.
"""

import os
import re
from functools import partial
from pathlib import Path
from typing import Literal, TextIO

import numpy as np
import pandas as pd
from xopen import xopen

from soccerlab.files import StrPath, home_expanded, replacing, write_into
from soccerlab.logs.formats import parquet
from soccerlab.logs.formats.tracking_csv import as_text
from soccerlab.logs.formats.tracking_table import ABOUT, describe, tracking_table
from soccerlab.logs.match import Match
from soccerlab.logs.xml_writer import xml_records
from soccerlab.progress import with_progress
from soccerlab.world.pitch import PLAYERS, SIDE_OF_PLAYER, player_name

_ENDING = re.compile(r"\.(?:(csv|xml)(?:\.(gz|xz|bz2))?|parquet)$", re.IGNORECASE)
_CELLS_AT_ONCE = 200_000


def write_match(match: Match, path: StrPath) -> None:
    """Write a match in the format that the path's ending names; `read_match` reads each of them back.

    .csv       one row a frame, with rcg2csv's columns first
    .parquet   the same table
    .xml       as rcg2xml writes it

    CSV and XML may have .gz, .xz or .bz2 after that. Such a file is a log too, so it is never replaced by another.
    """
    _check_match(match)
    ending = _ENDING.search(home_expanded(path).name)
    if not ending:
        raise ValueError(f"{path}: the name must end in .csv, .xml (either may have .gz, .xz or .bz2) or .parquet")
    kind, compression = (ending[1] or "parquet").lower(), ending[2] and ending[2].lower()
    target, source = home_expanded(path), home_expanded(match.source)
    if os.path.exists(target) and os.path.exists(source) and target.samefile(source):  # noqa: PTH110 (it never raises)
        raise ValueError(f"{path}: this is the file that the match was read from; choose another name")
    with replacing(path) as draft:
        if kind == "parquet":
            parquet.write(tracking_table(match), draft, describe(match))
        elif kind == "xml":
            with _text_file(draft, compression) as file:
                file.writelines(xml_records(match))
        else:
            # Also as the name of an empty column, since any row may be filtered out but the header is not.
            about = pd.DataFrame({ABOUT: [describe(match)], f"{ABOUT}:{describe(match)}": [None]})
            _write_csv(pd.concat([tracking_table(match), about], axis=1), draft, compression)


def write_tables(
    match: Match, folder: StrPath, kind: Literal["csv", "parquet"] = "csv", *, overwrite: bool = False
) -> list[Path]:
    """Write the tidy tables of `to_tables` for a `match` into a `folder`, as frames.csv, players.csv and so on.

    kind       "csv" or "parquet"
    overwrite  replace a file there that differs from the new one, which is otherwise a ValueError
    """
    if kind not in ("csv", "parquet"):
        raise ValueError(f"tables are written as 'csv' or 'parquet', not {kind!r}")
    _check_match(match)
    write = _write_csv if kind == "csv" else parquet.write
    writers = [(f"{name}.{kind}", partial(write, table)) for name, table in to_tables(match).items()]
    return write_into(folder, writers, overwrite)


def _check_match(match: object) -> None:
    if not isinstance(match, Match):
        raise ValueError(f"the match comes first, then where to write it; the first was a {type(match).__name__}")


def write_csv(table: pd.DataFrame, path: StrPath) -> None:
    """Write a `table` to `path` as CSV without its index. A spreadsheet takes no text in it for a formula or a date."""
    if not isinstance(table, pd.DataFrame):
        raise ValueError(f"the table comes first, then where to write it; the first was a {type(table).__name__}")
    with replacing(path) as draft:
        _write_csv(table, draft)


def _write_csv(table: pd.DataFrame, path: Path, compression: str | None = None) -> None:
    table = table.copy(deep=False)
    for column in table.select_dtypes(["object", "string", "category"]).columns.drop(ABOUT, errors="ignore"):
        safe = {text: as_text(text) for text in table[column].unique() if isinstance(text, str)}
        if any(text != cell for text, cell in safe.items()):
            table[column] = table[column].astype(object).map(lambda value, safe=safe: safe.get(value, value))
    with _text_file(path, compression) as file:
        rows = max(_CELLS_AT_ONCE // max(table.shape[1], 1), 1)
        for first in with_progress(range(0, max(len(table), 1), rows), "Writing CSV", "block"):
            table.iloc[first : first + rows].to_csv(file, header=not first, index=False, lineterminator="\n")


def _text_file(path: Path, compression: str | None) -> TextIO:
    return xopen(path, "wt", threads=0, encoding="utf-8", newline="", format=compression)


def _frame_table(match: Match) -> pd.DataFrame:
    """One row a frame: the clock, the play mode, the score and the ball."""
    ball = dict(zip(("ball_x", "ball_y", "ball_vx", "ball_vy"), match.ball.T, strict=True))
    return pd.DataFrame(
        {
            "frame": np.arange(len(match)),
            "cycle": match.cycle,
            "play_mode": match.play_mode,
            "left_score": match.scores[:, 0],
            "right_score": match.scores[:, 1],
            **ball,
            "last_touch_side": match.last_touch_side,
        }
    )


def _player_table(match: Match) -> pd.DataFrame:
    """One row for each player who is in the game in each frame."""
    frame, player = np.nonzero(match.active)
    side = SIDE_OF_PLAYER[player]
    return pd.DataFrame(
        {
            "frame": frame,
            "cycle": match.cycle[frame],
            "player": player,
            "name": pd.Categorical.from_codes(player, [player_name(index) for index in range(PLAYERS)]),
            "side": side,
            "team": pd.Categorical(match.teams)[side],
            **dict(zip(("x", "y", "vx", "vy", "body"), match.players[frame, player].T, strict=True)),
            **{name: getattr(match, name)[frame, player] for name in ("neck", "view_width", "stamina", "goalkeeper")},
            "type": match.types[frame, player],
        }
    )


def to_tables(match: Match) -> dict[str, pd.DataFrame]:
    """A `match` as the tables "frames", "players", "touches", "actions", "losses", "passes" and "possessions"."""
    return {
        "frames": _frame_table(match),
        "players": _player_table(match),
        **{name: getattr(match, name) for name in ("touches", "actions", "losses", "passes", "possessions")},
    }
