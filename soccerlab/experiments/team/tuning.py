"""The tuner's search for the defence's settings, and its check on other scenes."""

from dataclasses import replace

import numpy as np
import pandas as pd

from soccerlab.attacks import in_our_roles, play_attack, tune_playbook
from soccerlab.attacks.playbooks import attack_worth
from soccerlab.data.corpus import corpus_matches
from soccerlab.experiments.attack_scores import attack_scenes
from soccerlab.experiments.study import SEED, Run, Tables
from soccerlab.intervals import mean_interval
from soccerlab.logs import Match
from soccerlab.team import OnBall, Playbook, full_team
from soccerlab.team.orders import Policy
from soccerlab.world.pitch import HALF_LENGTH, facing_right
from soccerlab.world.scene import Scene

# The settings of the defence that were chosen by hand, from which the search sets out.
BY_HAND = {
    "block_speed": 0.78, "block_gap": 0.9, "block_goalward": 28.0, "block_loyalty": 3.0, "block_sidestep": 1.8,
    "step_out": 4.0, "always_chase": 2.0, "tackle_near": 0.6, "tackle_far": 0.8,
    "keeper_share": 0.3, "keeper_out": 4.5, "keeper_daring": 0.0,
}  # fmt: skip
ROUNDS, ATTACKS, CHECKS = 14, 50, 400  # of the search; for each playbook in a round; against each of the attackers
_HASTY_SEARCH = 100  # steps. The usual search would take most of the time, for attacks that are little better.
_NEAR_GOAL = 25.0  # m from the goal line. Attacks from there are short, and decide more.


def playbook(run: Run) -> Tables:
    start, scenes = Playbook()._replace(**BY_HAND), _near_the_goal(run.corpus("top"))
    ours = replace(full_team(start), on_ball=OnBall(budget_steps=_HASTY_SEARCH))
    attackers: dict[str, Policy | str] = {"soccerlab": ours, "host": "host"}
    tuned = tune_playbook(
        scenes, list(attackers.values()), list(BY_HAND), start=start, rounds=ROUNDS, attacks=ATTACKS, seed=SEED
    )
    others = _near_the_goal(run.noted("validation", corpus_matches("validation")))
    checks = [in_our_roles(others[row % len(others)], defending=True) for row in range(CHECKS)]
    groups, rows = np.arange(CHECKS) % len(others), []
    for name, attack in attackers.items():
        before, after = (
            attack_worth(play_attack(checks, attack, full_team(book), seed=SEED, noisy=True)).ravel()
            for book in (start, tuned)
        )
        change = mean_interval(after - before, groups, SEED).columns("change")
        rows.append({"attack": name, "attacks": CHECKS, "by_hand": before.mean(), "tuned": after.mean(), **change})
    settings = pd.DataFrame([(name, getattr(tuned, name)) for name in BY_HAND], columns=["setting", "value"])
    return {"playbook": settings, "tuning": pd.DataFrame(rows)}


def _near_the_goal(matches: list[Match]) -> list[Scene]:
    scenes = attack_scenes(matches, seed=SEED).scene
    return [scene for scene in scenes if facing_right(scene.ball[:2], scene.side)[0] > HALF_LENGTH - _NEAR_GOAL]
