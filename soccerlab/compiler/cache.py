"""Compiled code on disk. The cache saves time, and must never change an answer or stop a run.

numba's own cache looks only at a function's own file, so it goes stale when a function or a constant that is used
changes elsewhere; and it fails when a file is damaged or cannot be written. So numba reads and writes only a scratch
folder of this process. That folder is kept as one file, an *entry*, with a checksum over its contents and over all the
code and constants that went into it. An entry is replaced whole, and one that does not match is compiled again.
"""

import hashlib
import inspect
import io
import os
import re
import sys
import tempfile
import uuid
import zipfile
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from functools import cache
from pathlib import Path
from typing import Any

import llvmlite
import numba
import numpy as np
from numba.core import event  # This one module of numba.core is documented, as the Event API.

from soccerlab.compiler.fingerprint import fingerprint
from soccerlab.progress import notice

Function = Callable[..., Any]

_SETTINGS = ("OPT", "BOUNDSCHECK", "DEBUGINFO_DEFAULT", "LOOP_VECTORIZE", "SLP_VECTORIZE")  # that shape the code
_CHECKSUM_SIZE = 32  # bytes


@cache
def loaded_or_compiled(function: Function, signature: tuple, options: tuple[tuple[str, Any], ...]) -> Function:
    """The machine code of a function for exactly these types of arguments."""
    try:
        entry = _Entry(function, signature, options)
        with tempfile.TemporaryDirectory(prefix="soccerlab-", ignore_cleanup_errors=True) as scratch:
            entry.unpack(Path(scratch))
            with _caching_in(scratch):
                dispatcher = numba.njit(cache=True, **dict(options))(function)
            with _Watch(function) as watch:
                dispatcher.compile(signature)
            if watch.compiled:
                entry.pack(Path(scratch))
    except OSError:  # There is no source file, or no room for a scratch folder.
        dispatcher = numba.njit(**dict(options))(function)
        with _Watch(function):
            dispatcher.compile(signature)
    return dispatcher


class _Entry:
    """The file of one function and signature. Its name outlasts edits and upgrades, so that files do not pile up."""

    def __init__(self, function: Function, signature: tuple, options: object) -> None:
        self._source = Path(inspect.getfile(function)).absolute()
        settings = [repr(getattr(numba.config, name, None)) for name in _SETTINGS]
        variant = _short_hash(repr((list(map(_outline, signature)), settings)))
        name = re.sub(r"\W", "", function.__name__)
        self._name = f"{self._source.stem}.{name}-{variant}.{sys.implementation.cache_tag}.compiled"
        versions = sys.version, numba.__version__, llvmlite.__version__, np.__version__
        # numba looks at the function's own file too; what it would find outdated is not worth unpacking.
        own_file = str(self._source), self._source.read_bytes()
        self._stamp = fingerprint(function, options, list(map(_type_name, signature)), versions, own_file)

    def unpack(self, folder: Path) -> None:
        for path in self._paths():
            try:
                content = path.read_bytes()
            except OSError:
                continue
            checksum, archive = content[:_CHECKSUM_SIZE], content[_CHECKSUM_SIZE:]
            if checksum == self._checksum(archive):
                with zipfile.ZipFile(io.BytesIO(archive)) as files:
                    files.extractall(folder)
                return

    def pack(self, folder: Path) -> None:
        archive = io.BytesIO()
        with zipfile.ZipFile(archive, "w", strict_timestamps=False) as files:
            for file in folder.rglob("*"):
                files.write(file, file.relative_to(folder))
        for path in self._paths():
            draft = path.with_name(f"{uuid.uuid4().hex}.tmp")
            try:
                path.parent.mkdir(parents=True, exist_ok=True)
                draft.write_bytes(self._checksum(archive.getvalue()) + archive.getvalue())
                draft.replace(path)
                return
            except OSError:
                with suppress(OSError):
                    draft.unlink()

    def _checksum(self, archive: bytes) -> bytes:
        return hashlib.sha256(self._stamp + archive).digest()

    def _paths(self) -> Iterator[Path]:
        """Where the entry may lie, best place first."""
        package = self._source.parent
        elsewhere = Path(f"{package.name}-{_short_hash(str(package))}", self._name)
        if numba.config.CACHE_DIR:
            yield Path(numba.config.CACHE_DIR, elsewhere)
            return
        yield package / "__pycache__" / self._name

        from platformdirs import user_cache_path

        if (home := user_cache_path("soccerlab", appauthor=False)).is_absolute():
            yield home / elsewhere


@contextmanager
def _caching_in(folder: str) -> Iterator[None]:
    """numba chooses a function's folder as it is decorated, so the user's own functions keep theirs."""
    before = numba.config.CACHE_DIR, numba.config.CACHE_LOCATOR_CLASSES
    numba.config.CACHE_DIR, numba.config.CACHE_LOCATOR_CLASSES = folder, ""
    try:
        yield
    finally:
        numba.config.CACHE_DIR, numba.config.CACHE_LOCATOR_CLASSES = before


class _Watch(event.Listener, ExitStack):
    """Notes whether numba compiles a function, as it does not when it loads one, and says so meanwhile."""

    def __init__(self, function: Function) -> None:
        ExitStack.__init__(self)
        self._function, self.compiled = function, False
        self.enter_context(event.install_listener("numba:compile", self))

    def on_start(self, started: event.Event) -> None:
        if started.data["dispatcher"].py_func is self._function and not self.compiled:
            self.compiled = True
            part = ".".join(self._function.__module__.split(".")[:2])
            self.enter_context(notice(f"Compiling {part} for this machine; later runs skip this"))

    def on_end(self, ended: event.Event) -> None:
        pass


def _outline(kind: Any) -> object:
    """A type without the fields of its records."""
    if isinstance(kind, numba.types.BaseTuple):
        return list(map(_outline, kind))
    if isinstance(kind, numba.types.Array):
        return _outline(kind.dtype), kind.ndim, kind.layout, kind.mutable
    return "record" if isinstance(kind, numba.types.Record) else str(kind)


def _type_name(kind: Any) -> str:
    """numba's name of a named tuple's type leaves out the order of its fields."""
    if isinstance(kind, numba.types.BaseTuple):
        return f"{kind}{getattr(kind, 'fields', '')}{list(map(_type_name, kind))}"
    return str(kind)


def _short_hash(text: str) -> str:
    return hashlib.sha256(os.fsencode(text)).hexdigest()[:16]
