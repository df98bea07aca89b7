"""The server's text log (.rcl): the commands that the players sent."""

import re
from typing import TYPE_CHECKING

from xopen import xopen

from soccerlab.files import StrPath, home_expanded
from soccerlab.logs.limits import LogError

if TYPE_CHECKING:
    import pandas as pd

COLUMNS = (
    "cycle",
    "stopped",
    "team",
    "shirt",
    "command",
    "power",
    "direction",
    "right_power",
    "right_direction",
    "foul",
)
_MOST_BYTES = 2**28  # of text; a whole match has 15 MB
_RECEIVED = re.compile(r"^(\d+),(\d+)\s+Recv (\S+)_(\d+): (.*)", re.MULTILINE)
_SPEECH = re.compile(r'"[^"]*"')  # It may hold anything, brackets too.
_BODY = re.compile(r"\((dash|turn|kick|tackle|catch|move) ((?:[^()]|\([lr] [^()]*\))*)\)")
_LEG = re.compile(r"\(([lr]) ([^()]*)\)")
_NUMBER = re.compile(r"[-+]?(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?")


def read_commands(path: StrPath) -> "pd.DataFrame":
    """A row for each dash, turn, kick, tackle, catch and move of the text log (.rcl) at `path`, compressed or not.

    cycle, stopped                the clock, and for how many steps it has stood still
    team, shirt, command          who sent what; of several in one step, only the first, as the server takes it
    power, direction              its arguments; the direction of a turn is its moment, and those of a move are x and y
    right_power, right_direction  of a dash on two legs, of which the others are the left leg's; else NaN
    foul                          the tackle was a deliberate foul
    """
    import pandas as pd

    try:
        with xopen(home_expanded(path), "rt", encoding="utf-8-sig", errors="replace", threads=0) as file:
            text = file.read(_MOST_BYTES + 1)
    except (OSError, EOFError) as error:
        raise LogError(f"{path}: cannot read the commands: {getattr(error, 'strerror', None) or error}") from error
    if len(text) > _MOST_BYTES:
        raise LogError(f"{path}: a text log may have at most {_MOST_BYTES // 2**20} MB")
    rows = [
        (int(cycle), int(stopped), team, int(shirt), body[1], *_arguments(body[1], body[2]))
        for cycle, stopped, team, shirt, said in _RECEIVED.findall(text)
        if (body := _BODY.search(_SPEECH.sub("", said)))
    ]
    if not rows:
        raise LogError(f"{path}: it holds no player's command; this needs the server's text log, which ends in .rcl")
    return pd.DataFrame(rows, columns=COLUMNS).drop_duplicates(list(COLUMNS[:4]), ignore_index=True)


def _arguments(command: str, text: str) -> tuple[float, float, float, float, bool]:
    if legs := dict(_LEG.findall(text)):
        return *_two_numbers(legs.get("l", "")), *_two_numbers(legs.get("r", "")), False
    first, second = _two_numbers(text)
    power, direction = (first, second) if command in ("dash", "kick", "move") else (0.0, first)
    return power, direction, float("nan"), float("nan"), text.endswith((" on", " true"))


def _two_numbers(text: str) -> tuple[float, float]:
    first, second, *_ = *map(float, _NUMBER.findall(text)), 0.0, 0.0
    return first, second
