"""What SPPM costs to search, store and score, also at ten times the patterns.

The larger knowledge base holds each shipped pattern ten times, nine of them with every route moved by about a metre.
"""

import tempfile
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np
from measure import Row, peak_megabytes, seconds, timed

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


def costs(patterns: list[Pattern]) -> tuple[float, float, float]:
    """The seconds to save and to load, each once, since they are slow, and the megabytes."""
    memory = peak_megabytes(partial(SPPM, patterns)) + sum(one.ball.nbytes + one.runs.nbytes for one in patterns) / 1e6
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "model.xml")
        return seconds(partial(SPPM(patterns).save, path)), seconds(partial(SPPM.load, path)), memory


def searching() -> Iterator[Row]:
    model, match = SPPM.load(), sample_match()
    frames = scored_frames(match)
    few = frames[:: len(frames) // SCANNED_FRAMES][:SCANNED_FRAMES]
    scanning = model.with_settings(key=lambda moment, grid: (0,))
    with_tree, without = (partial(each.predict, match, few) for each in (model, scanning))
    yield timed("One search and its maps", with_tree, "without the tree", without, each=len(few))
    hidden = partial(blind_maps, "wrapped", Wrapped(model), match, frames, HORIZONS)
    at_once = partial(model.predict, match, frames)
    yield timed(f"Score {len(frames)} frames, each with the later ones hidden", hidden, "in one call", at_once, runs=3)


def ten_times_the_patterns() -> Iterator[Row]:
    model, match = SPPM.load(), sample_match()
    frames, more = scored_frames(match), [*model.patterns, *moved(model.patterns, SCALE - 1)]
    many, few = (partial(each.predict, match, frames) for each in (SPPM(more), model))
    against = f"{len(model.patterns):,} patterns"
    yield timed(f"One search in {len(more):,} patterns", many, against, few, runs=3, each=len(frames))
    works = ("Save them", "s"), ("Load and index them", "s"), ("Their memory", "MB")
    for (work, unit), large, small in zip(works, costs(more), costs(list(model.patterns)), strict=True):
        yield Row(work, against, large, small, unit)


MEASURES = [searching, ten_times_the_patterns]
