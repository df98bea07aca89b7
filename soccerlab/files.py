"""A user's paths, and writing a file so that a failure leaves the old one whole."""

import os
import re
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

StrPath = str | os.PathLike[str]
_SERVER_LOG = re.compile(r"\.rc[gl](\.(gz|xz|bz2|zst))?$", re.IGNORECASE)


def home_expanded(path: StrPath) -> Path:
    """Unlike `Path.expanduser`, this leaves a name such as ~match.rcg alone."""
    return Path(os.path.expanduser(path))  # noqa: PTH111


@contextmanager
def replacing(path: StrPath) -> Iterator[Path]:
    """Yield a scratch path with the same name; it replaces `path` only if the block succeeds."""
    target = home_expanded(path).resolve()
    if target.is_dir():
        raise ValueError(f"{path}: cannot write a file here: it is a folder")
    if target.exists() and not target.is_file():  # Renaming onto a device or a pipe would destroy it.
        raise ValueError(f"{path}: cannot write a file here: it is a device or a pipe")
    if target.exists() and _SERVER_LOG.search(target.name):  # A match cannot be played again.
        raise ValueError(f"{path}: this is a server's log, which is never replaced; choose another name")
    try:
        scratch = tempfile.TemporaryDirectory(dir=target.parent, prefix=".soccerlab-")
    except OSError as error:
        raise ValueError(f"{path}: cannot write in its folder: {error.strerror}") from error
    with scratch as folder:
        draft = Path(folder) / target.name
        yield draft
        if target.exists():
            shutil.copymode(target, draft)
        draft.replace(target)
