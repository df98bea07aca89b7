"""What SPPM costs to search, store and score, also at ten times the patterns: python benchmarks/sppm_cost.py

The larger knowledge base holds each shipped pattern ten times, nine of them with every route moved by about a metre.
many_logs.py times a fit from logs.
"""

import tempfile
import tracemalloc
from dataclasses import replace
from pathlib import Path

import numpy as np
from reading import Row, cpu_seconds, print_rows, row, timed

from soccerlab.data import sample_match
from soccerlab.forecast.asking import blind_maps
from soccerlab.forecast.base import HORIZONS
from soccerlab.forecast.sppm import SPPM, Pattern
from soccerlab.forecast.sppm.patterns import to_the_centimetre
from soccerlab.forecast.truth import scored_frames

SCALE = 10
SCANNED_FRAMES = 10


class Wrapped:
    """A model as a user's own class, which a scorer asks frame by frame."""

    def __init__(self, model: SPPM) -> None:
        self.predict = model.predict


def moved(patterns: tuple[Pattern, ...], copies: int) -> list[Pattern]:
    generator = np.random.default_rng(0)
    return [
        replace(
            pattern,
            ball=to_the_centimetre(pattern.ball + generator.normal(size=2)),
            runs=to_the_centimetre(pattern.runs + generator.normal(size=(len(pattern.runs), 1, 2))),
        )
        for _ in range(copies)
        for pattern in patterns
    ]


def growth(patterns: list[Pattern]) -> dict[str, float]:
    """Each once, since they are slow."""
    tracemalloc.start()
    model = SPPM(patterns)
    memory = tracemalloc.get_traced_memory()[1] + sum(one.ball.nbytes + one.runs.nbytes for one in patterns)
    tracemalloc.stop()
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "model.xml")
        saving, loading = cpu_seconds(lambda: model.save(path)), cpu_seconds(lambda: SPPM.load(path))
    return {"save (s)": saving, "load and index (s)": loading, "memory (MB)": memory / 1e6}


def rows(*, large: bool = True) -> list[Row]:
    model, match = SPPM.load(), sample_match()
    frames = scored_frames(match)
    few = frames[:: len(frames) // SCANNED_FRAMES][:SCANNED_FRAMES]
    scanning = model.with_settings(key=lambda moment, grid: (0,))
    measured = [
        timed(
            f"SPPM, {len(few)} forecasts / the same with no tree",
            lambda: model.predict(match, few),
            lambda: scanning.predict(match, few),
        ),
        timed(
            f"SPPM, {len(frames)} forecasts with later frames hidden / in one call",
            lambda: blind_maps("wrapped", Wrapped(model), match, frames, HORIZONS),
            lambda: model.predict(match, frames),
        ),
    ]
    if large:
        more = [*model.patterns, *moved(model.patterns, SCALE - 1)]
        grown, title = SPPM(more), f"SPPM, {len(more):,} patterns / {len(model.patterns):,}"
        forecasts = (lambda: grown.predict(match, frames), lambda: model.predict(match, frames))
        measured.append(timed(f"{title}: {len(frames)} forecasts", *forecasts))
        small = growth(list(model.patterns))
        measured += [row(f"{title}: {work}", cost, small[work]) for work, cost in growth(more).items()]
    return measured


if __name__ == "__main__":
    print_rows(rows())
