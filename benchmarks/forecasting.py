"""The default forecaster beside SPPM, and position value."""

import copy
from collections.abc import Iterator
from dataclasses import fields, replace
from functools import partial

import numpy as np
from measure import Row, peak_megabytes, timed

import soccerlab as sl
from soccerlab.forecast import Forecaster, MixtureForecaster
from soccerlab.forecast.truth import scored_frames
from soccerlab.world import ZoneGrid

CALLS = 100
METRES = ZoneGrid(range(-52, 53), range(-33, 34))


def sample(times: int = 1) -> sl.Match:
    """The sample match, played so many times, with what reading it finds: that is not the forecast's cost."""
    match = sl.sample_match()
    values = {field.name: getattr(match, field.name) for field in fields(match)}
    arrays = {name: np.concatenate([each] * times) for name, each in values.items() if isinstance(each, np.ndarray)}
    match = replace(match, **arrays)
    _ = match.attacking_side, match.play_ends, match.goalkeeper
    return match


def afresh(model: Forecaster, match: sl.Match, frames: object = None) -> None:
    """Without what the model remembers of matches, so that it has to catch up on this one."""
    model = replace(model) if isinstance(model, MixtureForecaster) else model
    model.predict(copy.copy(match), np.arange(len(match)) if frames is None else frames)


def beside_sppm() -> Iterator[Row]:
    match, ours, sppm = sample(), sl.load_forecaster(), sl.load_forecaster(method="sppm")
    frames, scene, last = scored_frames(match)[:CALLS], match.scene(match.passes.frame[30]), len(match) - 1
    jobs = {
        "Forecast one frame": (CALLS, lambda model: [model.predict(match, frame) for frame in frames]),
        "The same as the first call for a match, at its end": (1, lambda model: afresh(model, match, last)),
        "Forecast one scene": (CALLS, lambda model: [model.predict_scene(scene) for _ in frames]),
        "The same on cells of 1 m": (CALLS, lambda model: [model.predict_scene(scene, grid=METRES) for _ in frames]),
        f"Forecast a whole match, {len(match):,} frames": (1, lambda model: afresh(model, match)),
    }
    for model in (ours, sppm):
        model.predict(match, last), model.predict_scene(scene)
    for name, (each, job) in jobs.items():
        yield timed(name, partial(job, ours), "SPPM", partial(job, sppm), runs=3, each=each)


def ten_times_the_frames() -> Iterator[Row]:
    long, short = sample(10), sample()
    for name, job in (("Forecast", partial(afresh, sl.load_forecaster())), ("`position_value` of", sl.position_value)):
        many, few, against = partial(job, long), partial(job, short), f"{len(short):,} frames"
        few()
        yield timed(f"{name} {len(long):,} frames", many, against, few, runs=3)
        yield Row("Its memory", against, peak_megabytes(many), peak_megabytes(few), "MB")


MEASURES = [beside_sppm, ten_times_the_frames]
