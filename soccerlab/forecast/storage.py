"""Model files: a NumPy .npz archive of plain arrays, with a `format` name and a `version`."""

import math
import zipfile
import zlib
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from tokenize import TokenError
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from soccerlab.files import StrPath, home_expanded, replacing

LARGEST_MODEL = 2**30  # bytes once unpacked; the plays of several thousand matches fit
_DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, ValueError, RuntimeError, MemoryError, TokenError, SyntaxError)


def write_arrays(path: StrPath, kind: str, version: int, arrays: Mapping[str, ArrayLike]) -> None:
    content: dict[str, Any] = {"format": kind, "version": version, **arrays}
    with replacing(path) as draft, draft.open("wb") as file:
        np.savez_compressed(file, **content)


def stored_kind(path: StrPath) -> str:
    """The `format` that a model file states."""
    with _opened(path) as archive:
        return str(_member(archive, "format"))


def read_arrays(path: StrPath, kind: str, version: int) -> dict[str, NDArray]:
    """Every array of a model file, or a ValueError if it is damaged, of another kind or too new."""
    with _opened(path) as archive:
        arrays = {name.removesuffix(".npy"): _member(archive, name.removesuffix(".npy")) for name in archive.namelist()}
    if str(arrays.get("format")) != kind:
        raise ValueError(f"{path}: the file's format is {str(arrays.get('format'))[:60]!r}, not {kind!r}")
    if str(arrays.get("version")) != str(version):
        raise ValueError(
            f"{path}: the file has version {str(arrays.get('version'))[:20]}, and this soccerlab reads version "
            f"{version}; upgrade soccerlab, or fit the model again"
        )
    return arrays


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
