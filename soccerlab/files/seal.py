"""A checksum inside a picture or a page, by which a command tells its own untouched output from a user's work."""

import hashlib
import re
import zlib
from pathlib import Path

_NOTE = re.compile(rb"sha256 by soccerlab: ([0-9a-f]{64})")
_PNG_END = 12  # bytes of the last chunk


def seal(file: Path) -> None:
    """Add the checksum to a PNG, PDF, SVG or HTML file, as a comment of its format."""
    content = file.read_bytes()
    comment = _comment(content, b"sha256 by soccerlab: " + _checksum(content))
    if content.startswith(b"\x89PNG"):
        place = len(content) - _PNG_END
    elif content.startswith(b"%PDF"):
        place = content.rindex(b"startxref")  # No offset in the file points beyond this.
    else:
        place = len(content)
    file.write_bytes(content[:place] + comment + content[place:])


def is_sealed(file: Path) -> bool:
    """Whether a file is still as `seal` left it."""
    content = file.read_bytes()
    note = _NOTE.search(content)
    return note is not None and _checksum(content.replace(_comment(content, note[0]), b"")) == note[1]


def _checksum(content: bytes) -> bytes:
    return hashlib.sha256(content).hexdigest().encode()


def _comment(content: bytes, note: bytes) -> bytes:
    if content.startswith(b"\x89PNG"):
        kind, text = b"tEXt", b"Comment\0" + note
        return len(text).to_bytes(4) + kind + text + zlib.crc32(kind + text).to_bytes(4)
    return b"% " + note + b"\n" if content.startswith(b"%PDF") else b"<!-- " + note + b" -->\n"
