"""Model files: a NumPy .npz archive of plain arrays, with a `format` name and a `version`."""

import math
import zipfile
import zlib
from collections.abc import Collection, Iterator, Mapping
from contextlib import contextmanager
from tokenize import TokenError
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from soccerlab.files import StrPath, home_expanded, replacing
from soccerlab.stored import StoredFormat

LARGEST_MODEL = 2**30  # bytes once unpacked; the plays of several thousand matches fit
_DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, ValueError, RuntimeError, MemoryError, TokenError, SyntaxError)


def write_arrays(path: StrPath, stored: StoredFormat, arrays: Mapping[str, ArrayLike]) -> None:
    content: dict[str, Any] = {**stored.header, **arrays}
    with replacing(path) as draft, draft.open("wb") as file:
        np.savez_compressed(file, **content)


def stored_kind(path: StrPath) -> str:
    """The `format` that a model file states."""
    with _opened(path) as archive:
        return str(_member(archive, "format"))


def read_arrays(path: StrPath, stored: StoredFormat) -> dict[str, NDArray]:
    """Every array of a model file in today's form, or a ValueError if it is damaged, of another kind or too new."""
    with _opened(path) as archive:
        arrays = {name.removesuffix(".npy"): _member(archive, name.removesuffix(".npy")) for name in archive.namelist()}
    try:
        return stored.opened(arrays)
    except ValueError as error:
        raise ValueError(f"{path}: {error}") from error


def fingerprint_array(fingerprints: Collection[str]) -> NDArray:
    """The matches that a model learned from, as its file holds them under the name `learned_from`."""
    return np.array(sorted(fingerprints), dtype=str)


def stored_fingerprints(path: StrPath, arrays: Mapping[str, NDArray]) -> frozenset[str]:
    return frozenset(checked_array(path, arrays, "learned_from", (None,), "U").tolist())


def without_fingerprints(arrays: Mapping[str, NDArray]) -> dict[str, NDArray]:
    """From version 1 to 2: such a file does not say which matches it learned from."""
    return {**arrays, "learned_from": fingerprint_array(())}


def checked_array(
    path: StrPath, arrays: Mapping[str, NDArray], name: str, shape: tuple[int | None, ...], kinds: str = "f"
) -> NDArray:
    """A stored array of this shape (None for any length) and NumPy kind, with finite values."""
    array = arrays.get(name)
    if array is None:
        cause = "is missing"
    elif array.ndim != len(shape) or any(want not in (None, got) for want, got in zip(shape, array.shape, strict=True)):
        cause = f"has shape {array.shape}, not {shape}"
    elif array.dtype.kind not in kinds:
        cause = f"has the wrong type, {array.dtype}"
    elif array.dtype.kind == "f" and not np.isfinite(array).all():
        cause = "holds values that are not finite"
    else:
        return array
    raise ValueError(f"{path}: the model file is damaged: the array {name} {cause}")


@contextmanager
def _opened(path: StrPath) -> Iterator[zipfile.ZipFile]:
    try:
        with zipfile.ZipFile(home_expanded(path)) as archive:
            if math.fsum(member.file_size for member in archive.infolist()) > LARGEST_MODEL:
                raise ValueError(f"it unpacks to more than {LARGEST_MODEL // 2**20} MB")
            yield archive
    except OSError as error:
        raise ValueError(f"{path}: cannot read the model: {error.strerror or error}") from error
    except (*_DAMAGE, KeyError) as error:
        raise ValueError(f"{path}: this is not a soccerlab model, or it is damaged: {error}") from error


def _member(archive: zipfile.ZipFile, name: str) -> NDArray:
    with archive.open(f"{name}.npy") as file:
        return np.lib.format.read_array(file, allow_pickle=False)
