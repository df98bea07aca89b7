"""Many matches, however they are named: paths, folders, globs or matches already read."""

import glob
import os
import re
import warnings
from collections.abc import Iterable
from pathlib import Path

from soccerlab.files import StrPath, home_expanded
from soccerlab.logs.limits import LogError, LogWarning
from soccerlab.logs.match import Match
from soccerlab.logs.reader import format_of

MatchSource = Match | StrPath
MatchSources = MatchSource | Iterable[MatchSource]

# Of one match in several forms, the first of these is read: it holds the most.
_FORMS = (".rcg", ".json", ".parquet", ".xml", ".tracking.csv", ".csv")
_NAME = re.compile(
    rf"(?P<stem>.*?)(?P<form>(?:{'|'.join(map(re.escape, _FORMS))})*)(?:\.(?:gz|xz|bz2|zst))?",
    re.IGNORECASE | re.DOTALL,
)


def find_matches(sources: MatchSources) -> list[Match | Path]:
    """The matches, and the paths of the logs, that `sources` names; each file once.

    A folder or a glob gives its logs in the order of their names: every .rcg, and whatever else starts as a log does.
    """
    if hasattr(sources, "columns"):  # Going through a table gives its columns' names, which would pass for paths.
        raise LogError("this needs matches or the paths of their logs, not a table")
    named = list(sources) if isinstance(sources, Iterable) and not isinstance(sources, str) else [sources]
    found: dict[object, Match | Path] = {}
    empty = []
    for place, source in enumerate(named):
        if isinstance(source, Match):
            found[place] = source
        elif isinstance(source, str | os.PathLike):
            try:
                for path in _expand(os.fspath(source)):
                    found.setdefault(os.path.realpath(path), path)
            except LogError as error:
                empty.append(str(error))
        else:
            what = "a table" if hasattr(source, "columns") else f"{source!r:.60}"
            raise LogError(f"{what} is neither a match nor the path of a log, a folder or a glob")
    if not found:
        raise LogError("; ".join(empty) or "no logs were given")
    for message in empty:
        warnings.warn(message, LogWarning, stacklevel=2)
    return list(found.values())


def _expand(source: str) -> list[Path]:
    if not source:
        raise LogError("an empty path names no log")
    path = home_expanded(source)
    if os.path.isdir(path):  # noqa: PTH112 (it never raises)
        paths = _files_in(path)
    else:
        # A folder that exists is meant as it is written, even if its name has brackets.
        base = next(filter(os.path.isdir, path.parents), Path())
        pattern = str(path.relative_to(base) if base in path.parents else path)
        if os.path.lexists(path) or not glob.has_magic(pattern):
            return [path]
        names = sorted(glob.glob(pattern, root_dir=base, recursive=True))  # noqa: PTH207
        paths = [
            file for name in names for file in (_files_in(base / name) if (base / name).is_dir() else [base / name])
        ]
    logs = [file for file in dict.fromkeys(paths) if _is_log(file)]
    if not logs:
        hint = f"; for those in its subfolders, give {path / '**'}" if any(map(Path.is_dir, paths)) else ""
        raise LogError(f"{source}: no logs found{hint}")
    return _one_form_each(logs)


def _files_in(folder: Path) -> list[Path]:
    try:
        return sorted(path for path in folder.iterdir() if not path.name.startswith("."))
    except OSError as error:
        raise LogError(f"{folder}: {error.strerror}") from error


def _is_log(path: Path) -> bool:
    """A damaged .rcg counts, so that its fault gets named."""
    return not path.is_dir() if _parts(path)[1].endswith(".rcg") else path.is_file() and format_of(path) is not None


def _parts(path: Path) -> tuple[str, str]:
    stem, form = _NAME.fullmatch(path.name).groups("")  # type: ignore[union-attr]  # It matches any name.
    return stem, form.lower()


def _one_form_each(logs: list[Path]) -> list[Path]:
    """Leave out the converted and compressed copies that lie beside a log."""
    forms: dict[tuple[Path, str], list[Path]] = {}
    for path in logs:
        forms.setdefault((path.parent, _parts(path)[0]), []).append(path)
    for paths in forms.values():
        if len(paths) > 1:
            paths.sort(key=_rank)
    left_out = [other for paths in forms.values() for other in paths[1:]]
    if left_out:
        message = f"left out {len(left_out)} file(s) named like another log but for the ending, such as {left_out[0]}"
        warnings.warn(message, LogWarning, stacklevel=4)
    return [paths[0] for paths in forms.values()]


def _rank(path: Path) -> tuple[bool, int]:
    form = _parts(path)[1]
    return format_of(path) is None, next((rank for rank, ending in enumerate(_FORMS) if form.endswith(ending)), 0)
