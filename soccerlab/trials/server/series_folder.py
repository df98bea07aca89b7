"""The folder of a series: each match's log, and beside it the record of what played and the teams' kept files."""

import re
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import msgspec

from soccerlab.files import StrPath, replacing
from soccerlab.stored import StoredFormat
from soccerlab.trials.server.fingerprints import Fingerprint
from soccerlab.trials.server.one_match import Played

# A record of version 1 has only options and faults, and the other fields of `Record` keep their defaults.
RECORD, RECORD_FILE = StoredFormat("soccerlab match record", (dict,)), "record.json"


class Record(msgspec.Struct):
    """How one match was played."""

    options: dict[str, str]
    faults: list[str]  # what spoilt each earlier try
    seed: int | None = None
    commits: dict[str, str] = {}  # of "left", "right", "server" and "proxy"; empty where it is not known
    programs: dict[str, Fingerprint] = {}  # of "left", "right" and "server"


def details_of(log: StrPath) -> Path:
    """The folder beside a series' log that holds the match's record, and a folder of kept files for each team."""
    return Path(log).parent / "details" / Path(log).name.partition(".")[0]


def side_of_first(number: int) -> int:
    """The side of the team that is on the left in match 1."""
    return (number - 1) % 2


def log_name(number: int, first: str, second: str) -> str:
    left, right = (second, first) if side_of_first(number) else (first, second)
    return f"{number:03}-{left}-{right}.rcg"


def logs_of(folder: Path, first: str, second: str) -> dict[int, Path]:
    """By number, the logs of the series in which `first` is on the left in match 1, however they are compressed."""
    logs = {}
    for path in sorted(folder.glob("*.rcg*")):
        named = re.fullmatch(r"((\d+)-.*\.rcg)(\.(gz|xz|bz2|zst))?", path.name)
        if named and named[1] == log_name(int(named[2]), first, second):
            logs[int(named[2])] = path
    return dict(sorted(logs.items()))


def read_record(log: Path) -> Record | None:
    path = details_of(log) / RECORD_FILE
    try:
        return msgspec.convert(RECORD.opened(msgspec.json.decode(path.read_bytes())), Record)
    except FileNotFoundError:
        return None
    except (ValueError, msgspec.MsgspecError) as error:
        raise ValueError(f"{path}: cannot read the match's record: {error}") from error


def store_match(log: Path, played: Played, record: Record) -> None:
    """The log comes last, so a match that has one has everything."""
    details = details_of(log)
    if details.exists():  # They belong to a log that was deleted, or never written.
        details.rename(tempfile.mkdtemp(prefix=f"{details.name}.earlier-", dir=details.parent))
    content: dict[str, Any] = RECORD.header | msgspec.to_builtins(record)
    files = played.kept | {RECORD_FILE: msgspec.json.format(msgspec.json.encode(content), indent=1)}
    for path, written in {**{details / name: each for name, each in files.items()}, log: played.log}.items():
        path.parent.mkdir(exist_ok=True, parents=True)
        with replacing(path) as draft:
            draft.write_bytes(written)


@contextmanager
def reserved(folder: Path, first: str, second: str) -> Iterator[None]:
    """Keep other runs from playing this series. The system frees the lock however the run ends."""
    (folder / "details").mkdir(parents=True, exist_ok=True)
    with (folder / "details" / ".{}-{}.lock".format(*sorted((first, second)))).open("ab") as lock:
        if sys.platform != "win32":
            import fcntl

            try:
                fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
            except BlockingIOError:
                raise ValueError(
                    f"{folder}: another run is playing this series; wait for it to end, or choose another folder"
                ) from None
        yield
