"""A user's paths, and the one way to write a file: whole or not at all, and never over a log."""

import filecmp
import os
import re
import shutil
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

from soccerlab.files.contents import log_in

StrPath = str | os.PathLike[str]
_SERVER_LOG = re.compile(r"\.rc[gl](\.(gz|xz|bz2|zst))?$", re.IGNORECASE)


def home_expanded(path: StrPath) -> Path:
    """Unlike `Path.expanduser`, this leaves a name such as ~match.rcg alone."""
    if not isinstance(path, str | os.PathLike):
        raise ValueError(f"a path is needed here, not the {type(path).__name__} {path!r:.60}")
    return Path(os.path.expanduser(path))  # noqa: PTH111


def check_replaceable(path: StrPath) -> None:
    """Raise the ValueError that `replacing` would, before the work for a file starts."""
    with _naming(path):
        target = _target(path)
        if refusal := _refusal(target):
            raise ValueError(f"{path}: {refusal}")


@contextmanager
def replacing(path: StrPath) -> Iterator[Path]:
    """Yield a scratch path with the same name; it replaces `path` only if the block succeeds.

    A match cannot be played again, so a log is never replaced. Writing the very same bytes again is no error.
    """
    with _naming(path):
        target = _target(path)
        # Not mkdtemp: on Windows it hangs where it may not write, and hides its files from other users.
        folder = target.with_name(f".soccerlab-{os.urandom(8).hex()}")
        try:
            folder.mkdir()
        except OSError as error:
            raise ValueError(f"{path}: cannot write in its folder: {error.strerror}") from error
        try:
            draft = folder / target.name
            yield draft
            if refusal := _refusal(target):
                if not filecmp.cmp(draft, target, shallow=False):
                    raise ValueError(f"{path}: {refusal}")
                return
            if target.exists():
                shutil.copymode(target, draft)
            draft.replace(target)
        finally:
            shutil.rmtree(folder, ignore_errors=True)


def write_into(folder: StrPath, writers: Iterable[tuple[str, Callable[[Path], object]]], overwrite: bool) -> list[Path]:
    """Write several files, all or none. Each writer comes with its file's name, and gets the path to write to.

    The user did not choose these names, so a file that differs from ours may be his work: only `overwrite` replaces it.
    """
    place, paths = home_expanded(folder), []
    try:
        place.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise ValueError(f"{folder}: cannot make a folder here: {error.strerror}") from error
    with ExitStack() as drafts:
        for name, write in writers:
            check_replaceable(path := place / name)
            write(draft := drafts.enter_context(replacing(path)))
            if not overwrite and path.exists() and not filecmp.cmp(draft, path, shallow=False):
                raise ValueError(
                    f"{path}: the file exists and differs from the new one, so nothing was written; "
                    "choose another folder, or add --overwrite (in Python, overwrite=True)"
                )
            paths.append(path)
    return paths


@contextmanager
def _naming(path: StrPath) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise ValueError(f"{path}: cannot write it: {error.strerror or error}") from error


def _target(path: StrPath) -> Path:
    target = Path(os.path.realpath(home_expanded(path)))
    if target.is_dir():
        raise ValueError(f"{path}: cannot write a file here: it is a folder")
    if target.exists() and not target.is_file():  # Renaming onto a device or a pipe would destroy it.
        raise ValueError(f"{path}: cannot write a file here: it is a device or a pipe")
    return target


def _refusal(target: Path) -> str | None:
    if not target.exists():
        return None
    # The name counts too, because a server's log may be too damaged to be recognised.
    what = "a server's log" if _SERVER_LOG.search(target.name) else log_in(target)
    return what and f"this is {what}, which is never replaced; choose another name, or delete it yourself"
