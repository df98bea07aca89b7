"""The default forecaster's speed and memory beside SPPM's: python benchmarks/forecaster_speed.py

The time to fit is printed by scripts/fit_forecaster.py.
"""

import copy
import statistics
import time
import timeit
import tracemalloc
from collections.abc import Callable
from dataclasses import fields, replace

import numpy as np

import soccerlab as sl
from soccerlab.forecast import Forecaster, MixtureForecaster
from soccerlab.forecast.truth import scored_frames
from soccerlab.world import ZoneGrid

RUNS = 5
SCALE = 10
METRES = ZoneGrid(range(-52, 53), range(-33, 34))


def median_ms(job: Callable[[], object], runs: int = RUNS) -> float:
    return 1000 * statistics.median(timeit.repeat(job, timer=time.process_time, number=1, repeat=runs))


def repeated(match: sl.Match, times: int) -> sl.Match:
    values = {field.name: getattr(match, field.name) for field in fields(match)}
    return replace(
        match, **{name: np.concatenate([v] * times) for name, v in values.items() if isinstance(v, np.ndarray)}
    )


def fresh(model: Forecaster) -> Forecaster:
    """The same model without what it remembers of matches, so that it has to catch up on them again."""
    return replace(model) if isinstance(model, MixtureForecaster) else model


def costs(model: Forecaster, match: sl.Match) -> dict[str, float]:
    frames, scene = scored_frames(match), match.scene(match.passes.frame[30])
    model.predict(match, len(match) - 1)
    return {
        "The first call for a match, at its last frame": median_ms(
            lambda: fresh(model).predict(copy.copy(match), len(match) - 1)
        ),
        "One frame, five horizons": statistics.median(
            median_ms(lambda f=f: model.predict(match, f), 1) for f in frames
        ),
        "One scene, five horizons": median_ms(lambda: model.predict_scene(scene), 200),
        "One scene, on cells of one metre": median_ms(lambda: model.predict_scene(scene, grid=METRES), 50),
        f"A whole match, {len(match):,} frames": median_ms(
            lambda: fresh(model).predict(copy.copy(match), range(len(match)))
        ),
    }


def peak_megabytes(model: Forecaster, match: sl.Match) -> tuple[float, float, float]:
    """The seconds for every frame, the most memory taken meanwhile, and how much of that is the answer."""
    _ = match.attacking_side, match.play_ends, match.goalkeeper
    tracemalloc.start()
    started = time.process_time()
    maps = model.predict(match, np.arange(len(match)))
    seconds, peak = time.process_time() - started, tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return seconds, peak / 2**20, maps.nbytes / 2**20


def main() -> None:
    match, model = sl.sample_match(), sl.load_forecaster()
    _ = match.attacking_side, match.play_ends, match.goalkeeper  # Reading the match is not the forecast's cost.
    own, plain, peer = (costs(each, match) for each in (model, model.frame_only(), sl.load_forecaster(method="sppm")))
    print("| Milliseconds | Default | Frame only | SPPM | Default / SPPM |\n| --- | --- | --- | --- | --- |")
    for name, value in own.items():
        digits = 2 if peer[name] < 10 else 0
        figures = " | ".join(f"{each[name]:,.{digits}f}" for each in (own, plain, peer))
        print(f"| {name} | {figures} | {value / peer[name]:.3g} |")
    print("\n| Frames | Seconds | Peak memory, MB | Of that, the answer |\n| --- | --- | --- | --- |")
    for longer in (copy.copy(match), repeated(match, SCALE)):
        print("| {:,} | {:.1f} | {:.0f} | {:.0f} |".format(len(longer), *peak_megabytes(fresh(model), longer)))


if __name__ == "__main__":
    main()
