"""What SPPM costs to build and to search, also at ten times the patterns: python benchmarks/sppm_cost.py LOGS/train

The larger knowledge base holds each pattern ten times, nine of them with every route moved by about a metre.
Its build is the time to read the same logs ten times over, plus the time to index all those patterns.
"""

import resource
import statistics
import tempfile
import time
import tracemalloc
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np
import typer

from soccerlab.data import held_out_matches
from soccerlab.experiments.sppm_verdict import search_times
from soccerlab.forecast.sppm import SPPM, Pattern, find_patterns
from soccerlab.forecast.sppm.patterns import to_the_centimetre
from soccerlab.forecast.sppm.similarity import similarities
from soccerlab.forecast.truth import scored_frames
from soccerlab.logs import Match, map_matches
from soccerlab.world.pitch import TEAM_SIZE, facing_right

RUNS = 5
SCALE = 10
SCANNED_FRAMES = 10


def seconds(job: Callable[[], object], runs: int = RUNS) -> float:
    times = []
    for _ in range(runs):
        start = time.perf_counter()
        job()
        times.append(time.perf_counter() - start)
    return statistics.median(times)


def moved(patterns: list[Pattern], copies: int) -> list[Pattern]:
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


def scan_ms(model: SPPM, match: Match) -> float:
    """The peer: the same similarity against every pattern, with no tree."""
    times = []
    for frame in scored_frames(match)[:: len(scored_frames(match)) // SCANNED_FRAMES]:
        side = match.attacking_side[frame]
        ball = facing_right(match.ball[frame, :2], side)
        attackers = facing_right(match.players[frame, side * TEAM_SIZE : (side + 1) * TEAM_SIZE, :2], side)
        scan = partial(similarities, ball, attackers, model._balls, model._starts, model._counts, model.alpha)
        times.append(1000 * seconds(scan, 1))
    return statistics.median(times)


def costs(patterns: list[Pattern], match: Match) -> dict[str, str]:
    model = SPPM(patterns)
    first = 1000 * seconds(lambda: model.predict(match, scored_frames(match)[0]), 1)
    times = search_times(model, match)
    scan = scan_ms(model, match)
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "model.xml")
        saving, loading = seconds(lambda: model.save(path), 1), seconds(lambda: SPPM.load(path), 1)
        size = path.stat().st_size
    tracemalloc.start()
    _held = SPPM(patterns)
    memory = tracemalloc.get_traced_memory()[0] + sum(one.ball.nbytes + one.runs.nbytes for one in patterns)
    tracemalloc.stop()
    return {
        "Patterns": f"{len(model.patterns):,}",
        "Add a match": f"{1000 * seconds(lambda: model.adapt(match)):.0f} ms",
        "Search and maps: first call": f"{first:.2f} ms",
        "Search and maps: median": f"{times.median():.2f} ms",
        "Search and maps: 99th percentile": f"{times.quantile(0.99):.2f} ms",
        "Scan of every pattern, no tree": f"{scan:.1f} ms ({scan / times.median():.0f} times the search)",
        "Save; load": f"{saving:.1f} s; {loading:.1f} s",
        "Plain XML; model in memory": f"{size / 2**20:.0f} MB; {memory / 2**20:.0f} MB",
    }


def main(logs: Path) -> None:
    found: list[list[Pattern]] = []

    def read() -> None:
        found[:] = map_matches(find_patterns, logs)

    readings = [seconds(read, 1) for _ in range(SCALE)]
    megabytes = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
    patterns, match = [pattern for own in found for pattern in own], held_out_matches("seen")[1]
    more = patterns + moved(patterns, SCALE - 1)
    # Copies, since a pattern keeps its fingerprint once it is worked out.
    index, large_index = seconds(lambda: SPPM(map(replace, patterns))), seconds(lambda: SPPM(map(replace, more)), 1)
    _ = scored_frames(match), match.attacking_side, match.possessions  # Reading the match is not the search's cost.
    small, large = costs(patterns, match), costs(more, match)

    build = f"{statistics.median(readings) + index:.1f} s (first call {readings[0] + index:.1f} s)"
    print(f"| | {len(found)} matches | Ten times the patterns |\n| --- | --- | --- |")
    print(f"| Build from the compressed logs | {build} | {sum(readings) + large_index:.0f} s |")
    print(f"| Of that, indexing | {index:.2f} s | {large_index:.2f} s |")
    for name in small:
        print(f"| {name} | {small[name]} | {large[name]} |")
    print(f"| Peak memory of the main process in a build | {megabytes:.0f} MB | |")


if __name__ == "__main__":
    typer.run(main)
