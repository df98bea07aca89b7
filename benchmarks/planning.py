"""The planners, beside helios-base's pass generator and beside each other.

helios-base plays itself on a private network, and logs the time of each call of its generator. The default planner
then gets the scenes in which the caller had the ball.
"""

import math
import re
import time
from collections.abc import Callable, Iterator
from functools import cache, partial
from pathlib import Path

import numpy as np
from measure import NotInstalledError, Row, on_all_cores, peak_megabytes, real_teams, seconds, timed

import soccerlab as sl
from soccerlab.experiments.scenes import logged_pass_scenes
from soccerlab.passing import DefaultPlanner, kick_map, plan_passes
from soccerlab.passing.paper import PaperPlanner, RepairedPlanner
from soccerlab.trials.server.one_match import start_match
from soccerlab.trials.server.sandbox import DrillError, Sandbox
from soccerlab.trials.server.watch import Watch

SCENES, MAPS = 100, 8
PEER_CYCLES = 600
QUICK_STEPS = 30  # at which the mean quality has passed 0.98
ACTION_STEPS = 150
_CALL = re.compile(
    r"^(\d+),0 .*strict_check_pass_generator.* PROFILE passer=self .* elapsed (\S+) \[ms\]", re.MULTILINE
)


def peer_calls(server: str, helios: Path, cycles: int) -> list[tuple[sl.Scene, float]]:
    """Each scene in which a player with the ball ran the generator, and the milliseconds that it took."""
    with Sandbox(socket_count=1) as sandbox:
        folder, watch = sandbox.folder, Watch(sandbox, patience=900.0)
        waits = {"connect_wait": 1000, "kick_off_wait": 20, "game_over_wait": 5}
        start_match(watch, server, {**waits, "half_time": cycles // 20})
        for team in ("A", "B"):
            # Not through the team's start script, which would switch every other log on too.
            player = [str(helios), "-t", team, "--config_dir", "formations-dt", "--debug", "--debug_pass"]
            player += ["--log_dir", str(folder)]
            sandbox.start(team, [*player, "-g"], helios.parent)
            time.sleep(1.0)  # The goalkeeper must get number 1.
            for shirt in range(2, 12):
                sandbox.start(f"{team}{shirt}", player, helios.parent)
        if not watch.wait(lambda: watch.server_status == 0):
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


@cache
def sample_scenes() -> list[sl.Scene]:
    scenes = list(logged_pass_scenes(sl.sample_match(), SCENES).scene)
    sl.plan_pass(scenes[0]), sl.plan_action(scenes[0]), kick_map(scenes[0])  # Compiling is not planning.
    return scenes


def for_each(planner: Callable[[sl.Scene], object], count: int = SCENES) -> Callable[[], object]:
    return partial(lambda scenes: list(map(planner, scenes)), sample_scenes()[:count])


def beside_helios() -> Iterator[Row]:
    settings = real_teams("helios")
    if not (player := Path(settings.teams["helios"].folder, "sample_player")).exists():
        raise NotInstalledError("helios-base's sample_player beside its start script")
    calls = peer_calls(str(settings.server), player, PEER_CYCLES)
    sample_scenes()
    ours = [seconds(partial(sl.plan_pass, scene, budget_steps=QUICK_STEPS), time.perf_counter) for scene, _ in calls]
    medians = float(np.median(ours)), float(np.median([ms for _, ms in calls])) / 1000
    yield Row(f"`plan_pass`, {QUICK_STEPS} steps (wall clock)", "helios-base's pass generator", *medians)


def beside_each_other() -> Iterator[Row]:
    usual, whole = for_each(sl.plan_pass), for_each(partial(sl.plan_pass, budget_steps=math.inf), MAPS)
    ours, to_the_end = (np.median([seconds(work) for _ in range(5)]) for work in (usual, whole))
    yield Row("`plan_pass` without a budget", "its search to the end", ours / SCENES, to_the_end / MAPS)
    for name, planner in (("The paper's planner", PaperPlanner()), ("The repaired planner", RepairedPlanner())):
        work = for_each(partial(planner, budget=sl.Budget()))
        yield timed(f"{name}, to the end", work, "`plan_pass` without a budget", usual, each=SCENES)
    calls = [seconds(partial(sl.plan_pass, scene, budget_ms=0.5), time.thread_time) for scene in 5 * sample_scenes()]
    yield Row("`plan_pass(budget_ms=0.5)`, 99th percentile", "its budget", np.percentile(calls, 99), 0.0005)
    calls = [seconds(partial(sl.plan_action, scene, budget_ms=1), time.thread_time) for scene in 5 * sample_scenes()]
    yield Row("`plan_action(budget_ms=1)`, 99th percentile", "its budget", np.percentile(calls, 99), 0.001)
    action = for_each(partial(sl.plan_action, budget_steps=ACTION_STEPS))
    yield timed(f"`plan_action`, {ACTION_STEPS} steps", action, "`plan_pass` without a budget", usual, each=SCENES)

    maps = for_each(kick_map, MAPS)
    yield timed("`kick_map`", maps, "the search to the end", whole, runs=3, each=MAPS)
    yield on_all_cores("`kick_map`", maps, each=MAPS)
    rate = for_each(lambda scene: DefaultPlanner().ratings(scene, (1.0, 0.5)))
    yield timed("Rate one kick", rate, "`plan_pass` without a budget", usual, each=SCENES)


def ten_times_the_scenes() -> Iterator[Row]:
    many, few = (partial(plan_passes, times * sample_scenes(), budget_steps=100) for times in (10, 1))
    yield timed(f"`plan_passes`, {10 * SCENES:,} scenes of 100 steps", many, f"{SCENES} scenes", few)
    yield Row("Its memory", f"{SCENES} scenes", peak_megabytes(many), peak_megabytes(few), "MB")


MEASURES = [beside_helios, beside_each_other, ten_times_the_scenes]
