"""Each command in a new process: its first call after installing, which compiles, and a later one."""

import lzma
import tempfile
from collections.abc import Iterator
from functools import partial
from itertools import count
from pathlib import Path

from measure import Row, python, timed

from soccerlab.data import SAMPLE_LOG

IMPORTS = "importing pandas and numba", partial(python, "-c", "import pandas, numba")
PLAY_OUT = "import soccerlab as sl, soccerlab.trials as t; t.play_out(sl.sample_match().scene(5536), (2.0, -1.0))"


def first_and_later_calls() -> Iterator[Row]:
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        (log := folder / "match.rcg").write_bytes(lzma.decompress(SAMPLE_LOG.read_bytes()))
        commands = {
            "`soccerlab demo`": ("-m", "soccerlab", "demo", "--out", folder / "demo.png"),
            "`soccerlab plan`": ("-m", "soccerlab", "plan"),
            "`soccerlab forecast`": ("-m", "soccerlab", "forecast"),
            "`soccerlab info` on a text log": ("-m", "soccerlab", "info", log),
            "script that calls `play_out`": ("-c", PLAY_OUT),
        }
        for number, (name, command) in enumerate(commands.items()):
            caches = (str(folder / f"{number}-{turn}") for turn in count())
            first = partial(_with_new_cache, command, caches)
            yield timed(f"The first {name}", first, *IMPORTS, runs=3)
            later = partial(python, *command, NUMBA_CACHE_DIR=str(folder / f"{number}-0"))
            yield timed(f"A later {name}", later, *IMPORTS, runs=3)


def _with_new_cache(command: tuple[object, ...], caches: Iterator[str]) -> None:
    python(*command, NUMBA_CACHE_DIR=next(caches))


MEASURES = [first_and_later_calls]
