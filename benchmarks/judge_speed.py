"""The judge's play-outs a second on one core: python benchmarks/judge_speed.py

With --server, --attackers and --defenders (start scripts), the real server plays the same kicks as its peer.
"""

import resource
import statistics
import time
from pathlib import Path

import pandas as pd
import typer

from soccerlab.trials import Team, play_kicks, play_out, records

KICKS = 250
RUNS = 5
WARM_UP_TRIALS, REAL_TRIALS = 5, 105


def judge_rate(trials: pd.DataFrame, repeats: int) -> float:
    kicks = list(zip(records.scenes_of(trials), trials[records.KICK_COLUMNS].to_numpy(), strict=True))
    seconds = []
    for run in range(RUNS):
        start = time.process_time()
        for scene, velocity in kicks:
            play_out(scene, velocity, repeats=repeats, seed=run)
        seconds.append(time.process_time() - start)
    return len(kicks) * repeats / statistics.median(seconds)


def real_rate(trials: pd.DataFrame, server: str, attackers: Path, defenders: Path) -> float:
    """Trials a second by wall clock, on all cores, without the time that the programs take to start."""
    teams = [Team(script.parent.name, [script], script.parent) for script in (attackers.resolve(), defenders.resolve())]
    seconds = []
    for count in (WARM_UP_TRIALS, REAL_TRIALS):
        start = time.perf_counter()
        play_kicks(trials.head(count), *teams, server=server)
        seconds.append(time.perf_counter() - start)
    return (REAL_TRIALS - WARM_UP_TRIALS) / (seconds[1] - seconds[0])


def main(server: str = "rcssserver", attackers: Path | None = None, defenders: Path | None = None) -> None:
    trials = records.stored_trials("test").sample(KICKS, random_state=0)
    start = time.perf_counter()
    play_out(records.scenes_of(trials.head(1))[0], trials[records.KICK_COLUMNS].iloc[0])
    first_call = time.perf_counter() - start
    rates = {f"Judge, {repeats} a call": judge_rate(trials, repeats) for repeats in (1, 20, 200)}
    megabytes = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
    real = real_rate(trials, server, attackers, defenders) if attackers and defenders else None
    if real:
        rates["rcssserver with two teams"] = real
    print("| Played by | Trials a second | Against the real server |\n| --- | --- | --- |")
    for name, rate in rates.items():
        print(f"| {name} | {rate:,.{int(rate < 100)}f} | {f'{rate / real:,.0f}x' if real else 'not measured'} |")
    print(f"\nFirst call: {first_call:.1f} s. Peak memory: {megabytes:.0f} MB.")


if __name__ == "__main__":
    typer.run(main)
