"""The judge, beside the real server with the teams `helios` and `cyrus` of the settings file."""

import statistics
import time
from collections.abc import Iterator
from functools import cache, partial

import pandas as pd
from measure import RUNS, Row, on_all_cores, real_teams, seconds, timed

from soccerlab import pass_probability
from soccerlab.trials import play_kicks, play_out, play_out_all, records

KICKS, REPEATS = 200, 200
WARM_UP_TRIALS, REAL_TRIALS = 4, 44


@cache
def trials() -> pd.DataFrame:
    return records.stored_trials("test").sample(KICKS, random_state=0)


@cache
def kicks() -> list[tuple]:
    pairs = list(zip(records.scenes_of(trials()), trials()[records.KICK_COLUMNS].to_numpy(), strict=True))
    play_out(*pairs[0]), pass_probability(*pairs[0])  # Compiling is not playing.
    return pairs


def one_by_one(repeats: int) -> None:
    for scene, velocity in kicks():
        play_out(scene, velocity, repeats=repeats)


def beside_the_server() -> Iterator[Row]:
    settings = real_teams("helios", "cyrus")
    play = partial(play_kicks, server=settings.server)
    # The difference leaves out the time that the programs take to start.
    short, long = (
        seconds(partial(play, trials().head(count), *settings.pair("helios", "cyrus")), time.perf_counter)
        for count in (WARM_UP_TRIALS, REAL_TRIALS)
    )
    kicks()
    ours = statistics.median(seconds(partial(one_by_one, REPEATS)) for _ in range(RUNS)) / KICKS / REPEATS
    theirs = (long - short) / (REAL_TRIALS - WARM_UP_TRIALS)
    yield Row(f"One play-out of {REPEATS} in a call", "rcssserver with two teams (wall clock)", ours, theirs)


def beside_the_pass_model() -> Iterator[Row]:
    rating = "`pass_probability` of that kick", lambda: [pass_probability(*kick) for kick in kicks()]
    scenes, velocities = zip(*kicks(), strict=True)
    yield timed("`play_out`, once", partial(one_by_one, 1), *rating, each=KICKS)
    yield timed(f"`play_out`, {REPEATS} times", partial(one_by_one, REPEATS), *rating, each=KICKS)
    batch = partial(play_out_all, scenes, velocities, repeats=REPEATS)
    yield on_all_cores(f"`play_out_all`, {KICKS * REPEATS:,} play-outs", batch)


MEASURES = [beside_the_server, beside_the_pass_model]
