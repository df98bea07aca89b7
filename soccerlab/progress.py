"""Say what a long wait is for: on standard error, or in a notebook as a line of output that goes when the wait ends."""

import sys
import time
from collections.abc import Callable, Iterable, Iterator, Sized
from contextlib import contextmanager
from typing import Any, TypeVar

Item = TypeVar("Item")
QUIET_SECONDS = 2.0


def with_progress(items: Iterable[Item], description: str, unit: str, total: int | None = None) -> Iterator[Item]:
    """The items. A bar appears once they have taken two seconds; quicker work does not even pay for its import."""
    total = len(items) if isinstance(items, Sized) else total
    rest, start = iter(items), time.monotonic()
    for done, item in enumerate(rest, 1):
        yield item
        if time.monotonic() - start > QUIET_SECONDS and done != total:
            with _bar(iterable=rest, desc=description, total=total, unit=unit, initial=done) as bar:
                yield from bar
            return


@contextmanager
def progress_bar(description: str, unit: str, total: int, done: int = 0) -> Iterator[Callable[[], object]]:
    """A bar that shows at once, for work that is always slow. Call what it yields after each unit."""
    with _bar(desc=description, total=total, unit=unit, initial=done) as bar:
        yield bar.update


@contextmanager
def notice(text: str) -> Iterator[None]:
    """A line of text for as long as the block runs, in a notebook or a terminal. A script's log does not get it."""
    watched = _in_notebook() or (sys.stderr is not None and sys.stderr.isatty())
    unless_unwatched = {} if watched else {"disable": True}  # disable=False would override TQDM_DISABLE.
    with _bar(desc=text, bar_format="{desc}", **unless_unwatched):
        yield


@contextmanager
def _bar(**options: Any) -> Iterator[Any]:
    from multiprocessing import current_process

    from tqdm import tqdm  # noqa: TID251

    if current_process().name != "MainProcess":  # A worker's bar would cross its caller's, and be red in a notebook.
        options["disable"] = True
    line = _NotebookLine()
    place = {"file": line, "position": 0, "ncols": 100, "mininterval": 0.5} if _in_notebook() else {}
    try:
        with tqdm(leave=False, **place, **options) as bar:
            yield bar
    finally:
        line.remove()


def _in_notebook() -> bool:
    ipython = sys.modules.get("IPython")
    return ipython is not None and hasattr(ipython.get_ipython(), "kernel")


class _NotebookLine:
    """What tqdm writes to in a notebook.

    JupyterLab paints standard error red, and a stream cannot be taken back. A widget would show as an error in a
    reopened notebook. A display that is updated to hold nothing leaves no trace on the page.
    """

    encoding = "utf-8"

    def __init__(self) -> None:
        self._shown: Any = None

    def write(self, text: str) -> None:
        from IPython.display import display

        if not (line := text.strip()):
            return
        if self._shown is None:
            self._shown = display({}, raw=True, display_id=True)  # nbval compares a display, but not its updates.
        self._shown.update({"text/plain": line}, raw=True)

    def flush(self) -> None:
        pass

    def remove(self) -> None:
        if self._shown is not None:
            self._shown.update({}, raw=True)
