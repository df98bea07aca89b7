"""The default planner beside helios-base's pass generator, in one run and on the same moments of one match.

python benchmarks/planner_speed.py --server RCSSSERVER --helios HELIOS/sample_player

helios-base plays itself on a private network, and logs the time of each call of its generator. The planner then
gets the scenes in which the caller had the ball. Without the two programs, it runs alone on the shipped matches.
"""

import re
import subprocess
import sys
import time
import tracemalloc
from pathlib import Path
from typing import Annotated

import numpy as np
import typer

import soccerlab as sl
from soccerlab.data import held_out_matches
from soccerlab.experiments.anytime import anytime_records, anytime_table
from soccerlab.experiments.scenes import logged_pass_scenes
from soccerlab.passing import Budget, plan_passes
from soccerlab.trials.server.sandbox import DrillError, Sandbox
from soccerlab.trials.server.unattended import ends_well, start_match

BUDGETS = [Budget(ms=ms) for ms in (0.15, 0.2, 0.3, 0.5, 1.0)] + [Budget(steps=n) for n in (20, 30, 40, 60, 100)]
TARGET_QUALITY = 0.98
ROUNDS = 5
_CALL = re.compile(
    r"^(\d+),0 .*strict_check_pass_generator.* PROFILE passer=self .* elapsed (\S+) \[ms\]", re.MULTILINE
)
_FIRST_CALL = """
import resource, time
import soccerlab as sl
scene = sl.sample_match().scene(int(sl.sample_match().passes.frame[0]))
start = time.perf_counter()
sl.plan_pass(scene, budget_ms=1)
print(time.perf_counter() - start, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024)
"""


def peer_calls(server: str, helios: Path, cycles: int) -> list[tuple[sl.Scene, float]]:
    """Each scene in which a player with the ball ran the generator, and the milliseconds that it took."""
    with Sandbox(socket_count=1) as sandbox:
        folder = sandbox.folder
        start_match(sandbox, server, connect_wait=1000, kick_off_wait=20, game_over_wait=5, half_time=cycles // 20)
        time.sleep(1.0)
        for team in ("A", "B"):
            # Not through the team's start script, which would switch every other log on too.
            player = [str(helios), "-t", team, "--config_dir", "formations-dt", "--debug", "--debug_pass"]
            player += ["--log_dir", str(folder)]
            sandbox.start(team, [*player, "-g"], helios.parent)
            time.sleep(1.0)  # The goalkeeper must get number 1.
            for shirt in range(2, 12):
                sandbox.start(f"{team}{shirt}", player, helios.parent)
        if not ends_well(sandbox):
            raise DrillError(f"the match did not end well:\n{sandbox.last_words('server')}\n{sandbox.last_words('A')}")
        time.sleep(1.0)  # The players close their logs.
        match, calls = sl.read_match(next(folder.glob("*.rcg"))), []
        for side, team in enumerate(match.teams):
            for shirt in range(11):
                player = 11 * side + shirt
                for cycle, ms in _CALL.findall((folder / f"{team}-{shirt + 1}.log").read_text(errors="replace")):
                    frames = np.flatnonzero((match.cycle == int(cycle)) & match.play_on & match.can_kick[:, player])
                    calls += [(match.scene(int(frame), kicker=player), float(ms)) for frame in frames[:1]]
    if not calls:
        raise DrillError("the team logged no call of its pass generator; is it helios-base?")
    return calls


def batch_cost(scenes: list[sl.Scene]) -> tuple[float, float]:
    """The median milliseconds a scene at 100 steps, and the peak megabytes."""
    seconds = []
    for _ in range(ROUNDS):
        start = time.perf_counter()
        plan_passes(scenes, budget_steps=100)
        seconds.append(time.perf_counter() - start)
    tracemalloc.start()
    plan_passes(scenes, budget_steps=100)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return 1000.0 * float(np.median(seconds)) / len(scenes), peak / 2**20


def main(
    server: str = "rcssserver",
    helios: Annotated[Path | None, typer.Option(exists=True, resolve_path=True)] = None,
    cycles: int = 1000,
    count: int = 200,
) -> None:
    peer_ms = None
    if helios is None:
        scenes = list(logged_pass_scenes(held_out_matches("seen") + held_out_matches("unseen"), count).scene)
    else:
        calls = peer_calls(server, helios, cycles)
        calls = [calls[row] for row in np.random.default_rng(0).permutation(len(calls))[:count]]
        scenes, peer_ms = [scene for scene, _ in calls], np.array([ms for _, ms in calls])

    table = anytime_table(anytime_records(scenes, BUDGETS, sl.plan_pass, rounds=ROUNDS))
    print(f"{len(scenes)} scenes, {ROUNDS} rounds\n")
    print("| Budget | Median call, ms | Mean quality | 5th percentile | Past the deadline, 99th percentile, ms |")
    print("| --- | --- | --- | --- | --- |")
    for row in table.itertuples():
        quality = f"{row.quality:.3f} ({row.quality_low:.3f} to {row.quality_high:.3f})"
        counted = np.isnan(row.budget_ms)
        budget = f"{row.budget_steps:g} steps" if counted else f"{row.budget_ms:g} ms"
        late = "" if counted else f"{row.late_99th_ms:.2f}"
        print(f"| {budget} | {row.ms:.2f} | {quality} | {row.quality_5th:.3f} | {late} |")

    print("\n| Measure | Figure |\n| --- | --- |")
    enough = table.ms[table.quality >= TARGET_QUALITY].min()
    print(f"| Median call at quality {TARGET_QUALITY} | {enough:.2f} ms |")
    if peer_ms is not None:
        median, slow = np.percentile(peer_ms, [50, 99])
        print(f"| helios-base's generator, median and 99th percentile | {median:.2f} ms, {slow:.2f} ms |")
        print(f"| Ratio of the medians | {enough / median:.2f} |")
    for many in (scenes, 10 * scenes):
        ms, megabytes = batch_cost(many)
        print(f"| Batch of {len(many):,} at 100 steps | {ms:.2f} ms a scene, peak {megabytes:.1f} MB |")
    child = subprocess.run([sys.executable, "-c", _FIRST_CALL], capture_output=True, text=True, check=True)
    seconds, megabytes = map(float, child.stdout.split())
    print(f"| First call of a process, compiled code cached | {seconds:.1f} s, process peak {megabytes:.0f} MB |")


if __name__ == "__main__":
    typer.run(main)
