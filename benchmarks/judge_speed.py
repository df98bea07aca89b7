"""The judge's play-outs a second: python benchmarks/judge_speed.py

With --real, the server and the teams `helios` and `cyrus` of the settings file play the same kicks as its peer.
"""

import resource
import statistics
import time
from collections.abc import Callable
from functools import partial

import pandas as pd
import typer

from soccerlab.trials import load_settings, play_kicks, play_out, play_out_all, records
from soccerlab.world import Scene
from soccerlab.world.numeric import Floats

KICKS = 250
RUNS = 5
REPEATS = 200
WARM_UP_TRIALS, REAL_TRIALS = 5, 105


def median_seconds(work: Callable[[], object], clock: Callable[[], float]) -> float:
    seconds = []
    for _ in range(RUNS):
        start = clock()
        work()
        seconds.append(clock() - start)
    return statistics.median(seconds)


def one_by_one(scenes: list[Scene], kicks: Floats, repeats: int) -> None:
    for scene, velocity in zip(scenes, kicks, strict=True):
        play_out(scene, velocity, repeats=repeats)


def real_rate(trials: pd.DataFrame) -> float:
    """Trials a second by wall clock, on all cores, without the time that the programs take to start."""
    settings, seconds = load_settings(), []
    for count in (WARM_UP_TRIALS, REAL_TRIALS):
        start = time.perf_counter()
        play_kicks(trials.head(count), *settings.pair("helios", "cyrus"), server=settings.server)
        seconds.append(time.perf_counter() - start)
    return (REAL_TRIALS - WARM_UP_TRIALS) / (seconds[1] - seconds[0])


def main(real: bool = False) -> None:
    trials = records.stored_trials("test").sample(KICKS, random_state=0)
    scenes, kicks = records.scenes_of(trials), trials[records.KICK_COLUMNS].to_numpy()
    start = time.process_time()
    play_out(scenes[0], kicks[0])
    first_call = time.process_time() - start
    rates = {}
    for repeats in (1, 20, REPEATS):
        seconds = median_seconds(partial(one_by_one, scenes, kicks, repeats), time.process_time)
        rates[f"`play_out`, {repeats} a call, one core"] = KICKS * repeats / seconds
    seconds = median_seconds(partial(play_out_all, scenes, kicks, repeats=REPEATS), time.perf_counter)
    rates[f"`play_out_all`, {REPEATS} a kick, all cores"] = KICKS * REPEATS / seconds
    megabytes = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
    peer = real_rate(trials) if real else None
    if peer:
        rates["rcssserver with two teams"] = peer
    print("| Played by | Trials a second | Against the real server |\n| --- | --- | --- |")
    for name, rate in rates.items():
        print(f"| {name} | {rate:,.{int(rate < 100)}f} | {f'{rate / peer:,.0f}x' if peer else 'not measured'} |")
    print(f"\nFirst call: {first_call:.1f} s. Peak memory: {megabytes:.0f} MB.")


if __name__ == "__main__":
    typer.run(main)
