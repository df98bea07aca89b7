"""Versioned XML files that are written atomically and read with suspicion."""

import re
from collections.abc import Callable, Iterable, Mapping
from functools import partial
from typing import NamedTuple
from urllib.parse import quote, unquote
from xml.parsers import expat
from xml.sax.saxutils import quoteattr

from xopen import xopen

from soccerlab.files import StrPath, home_expanded, replacing
from soccerlab.forecast.base import checked_grid
from soccerlab.progress import with_progress
from soccerlab.stored import StoredFormat
from soccerlab.world.zones import ZoneGrid

LARGEST_FILE = 256 * 2**20  # bytes once decompressed: the patterns of more than 1,000 matches
LONGEST_ELEMENT = 4 * 2**20  # bytes between two tags; a run through a whole half takes 30 KB
MOST_PATTERNS = 200_000
_CHUNK = 2**20
# What XML cannot hold, and the sign that escapes it.
_UNWRITABLE = re.compile("[%\x00-\x1f\ud800-\udfff\ufffe\uffff]")


class Element(NamedTuple):
    name: str
    attributes: dict[str, str]

    def text(self, attribute: str) -> str:
        if attribute not in self.attributes:
            raise ValueError(f"<{self.name}> lacks the attribute {attribute!r}")
        return unquote(self.attributes[attribute], errors="surrogatepass")

    def whole(self, attribute: str, lowest: int = 0, highest: int = 2**31) -> int:
        text = self.text(attribute)
        if not re.fullmatch(r"-?[0-9]{1,10}", text) or not lowest <= int(text) <= highest:
            raise ValueError(
                f"{attribute} of <{self.name}> must be a whole number from {lowest} to {highest}, not {text[:20]!r}"
            )
        return int(text)


class _RefusedError(ValueError):
    """The file is of another kind, version or size, as opposed to damaged."""


def tag(name: str, attributes: Mapping[str, object]) -> str:
    """An opening tag."""
    escaped = {
        key: _UNWRITABLE.sub(lambda found: quote(found[0], errors="surrogatepass"), str(value))
        for key, value in attributes.items()
    }
    return f"<{name}{''.join(f' {key}={quoteattr(value)}' for key, value in escaped.items())}>"


def grid_attributes(grid: ZoneGrid) -> dict[str, str]:
    return {"inner_x": " ".join(map(repr, grid.inner_x)), "inner_y": " ".join(map(repr, grid.inner_y))}


def grid_of(root: Element) -> ZoneGrid:
    inner_x, inner_y = (tuple(map(float, root.text(name).split())) for name in ("inner_x", "inner_y"))
    return checked_grid(ZoneGrid(inner_x, inner_y))


def write_xml(path: StrPath, lines: Iterable[str]) -> None:
    """Compressed if the name ends in .gz or .xz. A failure leaves the old file whole."""
    try:
        with replacing(path) as draft, xopen(draft, "wb", threads=0) as stream:
            size = stream.write(b'<?xml version="1.0" encoding="UTF-8"?>\n')
            for line in with_progress(lines, "Saving patterns", " records"):
                size += stream.write(f"{line}\n".encode())
                if size > LARGEST_FILE:
                    raise ValueError(f"{path}: not saved: files over {LARGEST_FILE >> 20} MB cannot be read back")
    except OSError as error:
        raise ValueError(f"{path}: not saved: {error.strerror or error}") from error


def read_xml(
    path: StrPath,
    stored: StoredFormat,
    children: Mapping[str | None, tuple[str, ...]],
    opened: Callable[[Element], None],
    closed: Callable[[Element, str], None],
) -> None:
    """Stream a file's elements to `opened`, and with their text to `closed`; both may raise a ValueError.

    `children` gives the elements that each one may hold, and under None the root. Anything else is refused at
    once, as is a DOCTYPE, so no entity is ever expanded or fetched. The root's attributes are migrated to today's.
    """
    what = f"an {stored.name}"
    parser = expat.ParserCreate()
    parser.buffer_text = True
    nest: list[Element] = []
    text: list[str] = []
    last_tag = 0

    def start(name: str, attributes: dict[str, str]) -> None:
        nonlocal last_tag
        element, last_tag = Element(name, attributes), parser.CurrentByteIndex
        if not nest:
            element = _migrated_root(element, children[None], stored)
        elif name not in children.get(nest[-1].name, ()):
            raise ValueError(f"<{name[:40]}> does not belong in <{nest[-1].name}>")
        nest.append(element)
        text.clear()
        opened(element)

    def end(_name: str) -> None:
        closed(nest.pop(), "".join(text))
        text.clear()

    def doctype(*_details: object) -> None:
        raise _RefusedError(f"not {what}: it declares a DOCTYPE")

    parser.StartElementHandler, parser.EndElementHandler = start, end
    parser.CharacterDataHandler, parser.StartDoctypeDeclHandler = text.append, doctype
    size = 0
    try:
        with xopen(home_expanded(path), "rb", threads=0) as stream:
            for chunk in with_progress(iter(partial(stream.read, _CHUNK), b""), "Loading patterns", " blocks"):
                size += len(chunk)
                if size > LARGEST_FILE:
                    raise _RefusedError(f"too large: the limit is {LARGEST_FILE >> 20} MB once decompressed")
                parser.Parse(chunk, False)
                if size - last_tag > LONGEST_ELEMENT:
                    raise ValueError(f"an element is longer than {LONGEST_ELEMENT >> 20} MB")
        if not size:
            raise _RefusedError("the file is empty")
        parser.Parse(b"", True)
    except _RefusedError as error:
        raise ValueError(f"{path}: {error}") from None
    except expat.ExpatError as error:
        cause = "the file is damaged or cut short" if nest or last_tag else f"not {what}: it is not XML"
        raise ValueError(f"{path}, line {error.lineno}: {cause} ({expat.ErrorString(error.code)})") from None
    except (ValueError, LookupError) as error:  # LookupError: an unknown encoding
        raise ValueError(f"{path}, line {parser.CurrentLineNumber}: the file is damaged: {error}") from None
    except Exception as error:  # Each decompressor that xopen may choose has error types of its own.
        cause = getattr(error, "strerror", None) or f"the compressed data is damaged or cut short ({error})"
        raise ValueError(f"{path}: {cause}") from error


def _migrated_root(root: Element, names: tuple[str, ...], stored: StoredFormat) -> Element:
    if root.name not in names:
        raise _RefusedError(f"not an {stored.name}: its root element is <{root.name[:40]}>, not <{names[0]}>")
    version = root.text("version")
    try:
        return Element(root.name, stored.migrated(root.attributes, version))
    except ValueError as error:
        raise _RefusedError(str(error)) from None
