"""A file's bytes, decompressed, in chunks of bounded size."""

from collections.abc import Generator, Iterable, Iterator
from contextlib import contextmanager, suppress
from io import BufferedIOBase
from pathlib import Path
from typing import cast

from xopen import xopen

from soccerlab.logs import limits
from soccerlab.logs.limits import LogError

CHUNK = 2**18  # bytes


class Stream:
    """Reads a file from its start each time that `chunks` is called."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.is_file = path.is_file()  # A pipe can be read only once.
        self.cut = False  # the compressed data broke off
        self.stored_bytes = 0  # how far the reading has come in the file as it lies on the disk

    def chunks(self) -> Generator[bytes, None, None]:
        """Every chunk but the last holds at least `CHUNK` bytes."""
        pending, done = bytearray(), 0
        try:
            for piece in self._pieces():
                done += len(piece)
                if not pending and len(piece) == CHUNK:
                    yield piece
                    continue
                pending += piece
                if len(pending) >= CHUNK:
                    yield bytes(pending)
                    pending.clear()
        except EOFError:
            self.cut = True
            pending += self._last_bytes(done) if self.is_file else b""
        if pending:
            yield bytes(pending)

    def _pieces(self) -> Iterator[bytes]:
        try:
            with self._open() as (stored, stream):
                while piece := stream.read1(CHUNK):
                    self.stored_bytes = stored.tell() if self.is_file else 0
                    yield piece
        except (EOFError, MemoryError):
            raise
        except IsADirectoryError as error:
            raise LogError("this is a folder; name one log in it") from error
        except Exception as error:  # Each decompressor has an error class of its own.
            raise LogError(getattr(error, "strerror", None) or f"the compressed data is damaged ({error})") from error

    def _last_bytes(self, start: int) -> bytearray:
        """What lies between `start` and the cut: the read that meets a cut loses what it had decompressed."""
        rest = bytearray()
        with suppress(EOFError), self._open() as (_, stream):
            while start and (piece := stream.read1(min(start, CHUNK))):
                start -= len(piece)
            while byte := stream.read1(1):
                rest += byte
        return rest

    @contextmanager
    def _open(self) -> Iterator[tuple[BufferedIOBase, BufferedIOBase]]:
        # A stream with no name makes xopen go by the content and not by the file's ending.
        with (
            self.path.open("rb") as named,
            open(named.fileno(), "rb", closefd=False) as unnamed,
            xopen(unnamed, "rb", threads=0) as stream,
        ):
            yield unnamed, cast(BufferedIOBase, stream)


def whole_lines(chunks: Iterable[bytes]) -> Iterator[bytes]:
    """Regroup chunks so that each ends with a line feed, but for the last if the file does not."""
    rest, bare_returns = b"", None
    for chunk in chunks:
        if bare_returns is None:
            bare_returns = b"\n" not in chunk
        if bare_returns:
            chunk = chunk.replace(b"\r", b"\n")
        if chunk.endswith(b"\0"):  # A crash can leave any amount of padding.
            chunk = chunk.rstrip(b"\0") + b"\0"
        end = chunk.rfind(b"\n") + 1
        if end:
            yield rest + memoryview(chunk)[:end]
            rest = b""
        rest += chunk[end:]
        limits.check_record(len(rest), "a line")
    if rest:
        yield rest
