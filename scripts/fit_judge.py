"""Fit the judge's behaviour constants on the stored train trials: python scripts/fit_judge.py

Prints the defaults for `Behaviour`. The search is an evolution strategy, which bears a noisy loss:
each round tries mirrored pairs of changes on a fresh sample of trials and moves towards the better ones.
"""

import numpy as np
import typer
from tqdm.auto import trange

from soccerlab.trials import Behaviour, play_out, records
from soccerlab.trials.known_kicks import true_kicks
from soccerlab.world import Scene
from soccerlab.world.numeric import Bools, Floats

RANGES = {
    "attackers_notice": (0.2, 1.0),
    "defenders_notice": (0.2, 1.0),
    "notice_behind": (0.0, 1.0),
    "notice_range": (15.0, 150.0),
    "distraction": (0.0, 0.3),
    "misreading": (0.0, 0.4),
    "attackers_margin": (0.0, 0.6),
    "defenders_margin": (0.0, 0.6),
    "doubt": (0.0, 3.0),
    "eagerness": (-1.0, 3.0),
    "give_up": (0.0, 8.0),
    "attackers_carry_on": (0.0, 1.4),
    "defenders_carry_on": (0.0, 1.4),
    "pressing": (0.0, 1.0),
    "tackling": (0.0, 1.0),
}
LOW, HIGH = np.array([RANGES[name] for name in Behaviour._fields]).T
PAIRS, SAMPLE, REPEATS = 8, 1500, 12
SPREAD = 0.15  # of each range
FIRST_STRIDE, LAST_STRIDE = 1.2, 0.4  # spreads


def behaviour_at(place: Floats) -> Behaviour:
    return Behaviour(*(LOW + np.clip(place, 0.0, 1.0) * (HIGH - LOW)))


def loss(behaviour: Behaviour, scenes: list[Scene], kicks: Floats, kept: Bools, seed: int) -> float:
    """The Brier score, less the part that comes from having few play-outs."""
    generator = np.random.default_rng(seed)
    rates = np.array(
        [
            play_out(scene, kick, repeats=REPEATS, seed=generator, behaviour=behaviour).kept.mean()
            for scene, kick in zip(scenes, kicks, strict=True)
        ]
    )
    return float(np.mean((rates - kept) ** 2 - rates * (1.0 - rates) / (REPEATS - 1)))


def main(rounds: int = 18, seed: int = 0) -> None:
    trials = true_kicks(records.stored_trials("train"))
    scenes, kicks = records.scenes_of(trials), trials[records.KICK_COLUMNS].to_numpy()
    kept = records.kept(trials).to_numpy()
    generator = np.random.default_rng(seed)
    path = [np.full(len(RANGES), 0.5)]
    for number in trange(rounds, desc="Fitting"):
        rows = generator.choice(len(trials), SAMPLE, replace=False)
        sample = [scenes[row] for row in rows], kicks[rows], kept[rows], number
        changes = SPREAD * generator.standard_normal((PAIRS, len(RANGES)))
        benefits = np.array(
            [
                loss(behaviour_at(path[-1] - change), *sample) - loss(behaviour_at(path[-1] + change), *sample)
                for change in changes
            ]
        )
        stride = np.interp(number, [0, rounds], [FIRST_STRIDE, LAST_STRIDE])
        path.append(np.clip(path[-1] + stride * benefits @ changes / np.abs(benefits).sum(), 0.0, 1.0))
    for name, value in behaviour_at(np.mean(path[2 * rounds // 3 :], axis=0))._asdict().items():
        print(f"{name}: float = {value:.2f}")


if __name__ == "__main__":
    typer.run(main)
