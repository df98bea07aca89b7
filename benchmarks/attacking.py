"""Whole attacks in the judge, on one core, beside the same attacks on the real server with its teams."""

import os
import statistics
from collections.abc import Iterator
from functools import cache, partial
from pathlib import Path

import joblib
from measure import Row, on_all_cores, real_teams, seconds, timed

import soccerlab as sl
from soccerlab.attacks import Attacks
from soccerlab.attacks.on_the_server import as_on_the_server
from soccerlab.data import held_out_matches
from soccerlab.experiments import attack_scenes

SCENES, SERVER_SCENES, WARM_UP_SCENES = 100, 22, 2
ENVIRONMENTS, STEPS = 256, 100


@cache
def scenes() -> list[sl.Scene]:
    return list(map(as_on_the_server, attack_scenes(held_out_matches("seen"), SCENES).scene))


def on_one_core(count: int, *policies: str, **options: object) -> Attacks:
    with joblib.parallel_config(n_jobs=1):
        return sl.play_attack(scenes()[:count], *policies, noisy=True, **options)


def cost_of(work: partial, runs: int = 3) -> tuple[float, int]:
    """The processor's seconds, and the cycles that were played."""
    cycles = int(work().cycles.sum())
    return statistics.median(seconds(work) for _ in range(runs)), cycles


def on_the_server(*sides: str) -> tuple[float, int]:
    """Likewise, for the server and all its teams. The difference of two runs leaves out their start.

    The sandbox ends them without a word of their time, so this reads the machine's own count: keep it idle.
    """
    settings, runs = real_teams("helios"), []
    for count in (WARM_UP_SCENES, SERVER_SCENES):
        before = _busy_seconds()
        played = sl.play_attack(scenes()[:count], *sides, settings=settings)
        runs.append((_busy_seconds() - before, int(played.cycles.sum())))
    return runs[1][0] - runs[0][0], runs[1][1] - runs[0][1]


def _busy_seconds() -> float:
    user, nice, system, _, _, *interrupts = map(int, Path("/proc/stat").read_text().split()[1:8])
    return (user + nice + system + sum(interrupts)) / os.sysconf("SC_CLK_TCK")


def beside_the_server() -> Iterator[Row]:
    spent, cycles = on_the_server("helios", "helios")
    ours, our_cycles = cost_of(partial(on_one_core, SCENES, repeats=20))
    yield Row("One cycle of the built-in players", "rcssserver with two teams", ours / our_cycles, spent / cycles)
    server_attack = spent / (SERVER_SCENES - WARM_UP_SCENES)
    for attack, defence in (("pass-default", "host"), ("pass-paper", "host"), ("host", "block-default")):
        ours, _ = cost_of(partial(on_one_core, SCENES, attack, defence), runs=1)
        yield Row(
            f"An attack of `{attack}` against `{defence}`", "one of helios-base there", ours / SCENES, server_attack
        )
    spent, cycles = on_the_server("full", "full")
    ours, our_cycles = cost_of(partial(on_one_core, SERVER_SCENES, "full", "full"), runs=1)
    yield Row("One cycle of `full` against `full`", "the same on rcssserver", ours / our_cycles, spent / cycles)


def in_batches() -> Iterator[Row]:
    import gymnasium

    spent, cycles = cost_of(partial(on_one_core, SCENES, repeats=20))
    environment = gymnasium.make_vec("soccerlab.attacks:Attack-v0", num_envs=ENVIRONMENTS)
    environment.reset(seed=0)
    action = environment.action_space.sample()
    stepping = statistics.median(seconds(lambda: [environment.step(action) for _ in range(STEPS)]) for _ in range(5))
    yield Row(
        f"One step of {ENVIRONMENTS} environments, each",
        "a cycle of a batch",
        stepping / STEPS / ENVIRONMENTS,
        spent / cycles,
    )
    large, small = (partial(on_one_core, SCENES, repeats=repeats) for repeats in (100, 10))
    yield timed(f"{100 * SCENES:,} attacks", large, f"{10 * SCENES:,}", small, runs=3)
    yield on_all_cores(f"{20 * SCENES:,} attacks", partial(sl.play_attack, scenes(), repeats=20))


MEASURES = [beside_the_server, in_batches]
