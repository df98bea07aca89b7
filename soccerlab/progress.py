"""A progress bar for work that is usually quick: it costs nothing, not even the import, in the first two seconds."""

import time
from collections.abc import Iterable, Iterator, Sized
from typing import TypeVar

Item = TypeVar("Item")
QUIET_SECONDS = 2.0


def with_progress(items: Iterable[Item], description: str, unit: str, total: int | None = None) -> Iterator[Item]:
    """The items. If working through them takes long, a bar says what the wait is for."""
    total = len(items) if isinstance(items, Sized) else total
    rest, start = iter(items), time.monotonic()
    for done, item in enumerate(rest, 1):
        yield item
        if time.monotonic() - start > QUIET_SECONDS and done != total:
            from tqdm import tqdm

            yield from tqdm(rest, description, total, leave=False, unit=unit, initial=done)
            return
