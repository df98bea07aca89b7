"""The parts of the study `planner` in which `plan_action` plays whole attacks."""

from collections.abc import Callable, Sequence
from functools import partial

import pandas as pd

from soccerlab.attacks import play_attack
from soccerlab.attacks.on_the_server import as_on_the_server
from soccerlab.experiments.action_scores import Noting, calibration_by_kind
from soccerlab.experiments.attack_scores import attack_records, attack_scenes, attack_table
from soccerlab.experiments.checks import played
from soccerlab.experiments.results import read_table, write_table
from soccerlab.experiments.study import SEED, Part, Run, Tables
from soccerlab.team import OnBall, Tactics
from soccerlab.world.pitch import HALF_LENGTH, facing_right
from soccerlab.world.scene import Scene

SCENES = 200
BUDGETS, SERVER_BUDGETS = (0, 10, 30, 100, 300, 1000), (10, 100, 1000)  # steps
OF_EACH_KIND = 1500
_DEFENDERS = ("helios", "cyrus")
_NEAR_GOAL = 22.0  # m from the goal line; once only shots are lacking, attacks start here
_AT_A_TIME = 100  # attacks on the server, after which their rows are safe from an interruption
_MOST_ROUNDS = 200  # of so many attacks
_PROXY = "soccerlab:host"


def _test_scenes(run: Run, number: int | None) -> list[Scene]:
    return [as_on_the_server(scene) for scene in attack_scenes(run.all_held_out(), number, SEED).scene]


def _by_budget(budgets: Sequence[int], records_of: Callable[[Tactics, str], pd.DataFrame]) -> pd.DataFrame:
    """The paper's Figures 9 and 10, in goals."""
    rows = []
    for assessment in (True, False):
        for steps in budgets:
            policy = Tactics(OnBall(budget_steps=steps, assessment=assessment))
            scores = attack_table(records_of(policy, f"{steps}-{assessment}")).drop(columns=["attack", "defence"])
            rows.append(scores.assign(budget_steps=steps, assessment=assessment))
    return pd.concat(rows, ignore_index=True)


def budgets_in_the_judge(run: Run) -> Tables:
    scenes = _test_scenes(run, SCENES)
    table = _by_budget(BUDGETS, lambda policy, _: attack_records(play_attack(scenes, policy, seed=SEED, noisy=True)))
    return {"budgets": table}


def budgets_on_the_server(run: Run) -> Tables:
    scenes = _test_scenes(run, SCENES)

    def records_of(policy: Tactics, name: str) -> pd.DataFrame:
        def play() -> pd.DataFrame:
            return attack_records(play_attack(scenes, policy, "helios", settings=run.settings))

        return _once(run, f"budget-{name}", play)

    return {"server_budgets": _by_budget(SERVER_BUDGETS, records_of)}


def calibration_on_the_server(run: Run) -> Tables:
    """Rounds of attacks against each defence in turn, until there are enough actions of each kind."""
    anywhere = _test_scenes(run, None)
    near = [each for each in anywhere if facing_right(each.ball[:2], each.side)[0] > HALF_LENGTH - _NEAR_GOAL]
    parts: list[pd.DataFrame] = []
    lacking = {"pass", "shot", "dribble", "hold"}
    while lacking and len(parts) < _MOST_ROUNDS:
        play = partial(_noted_round, run, near if lacking == {"shot"} else anywhere, len(parts))
        parts.append(_once(run, f"calibration-{len(parts)}", play))
        counts = pd.concat(parts).kind.value_counts()
        lacking -= set(counts.index[counts >= OF_EACH_KIND])
    return {"server_calibration": calibration_by_kind(pd.concat(parts, ignore_index=True))}


def _noted_round(run: Run, pool: Sequence[Scene], number: int) -> pd.DataFrame:
    first, policy = number * _AT_A_TIME, Noting(Tactics(OnBall()))
    scenes = [pool[row % len(pool)] for row in range(first, first + _AT_A_TIME)]
    outcomes = policy.outcomes(play_attack(scenes, policy, _DEFENDERS[number % len(_DEFENDERS)], settings=run.settings))
    return outcomes.assign(scene=outcomes.scene + first)


def _once(run: Run, name: str, play: Callable[[], pd.DataFrame]) -> pd.DataFrame:
    """What was played before an interruption is not played again."""
    if not (file := run.work / f"{name}.csv").exists():
        write_table(play(), file)
    return read_table(file)


PARTS = (
    Part("budgets", "the goal rate of attacks by budget, in the judge", budgets_in_the_judge, 4, played("goal_rate")),
    Part(
        "server-budgets", "the same on the server", budgets_on_the_server, 40, played("goal_rate"), ("team",),
        ("helios", _PROXY),
    ),
    Part(
        "server-calibration", "whether the chances of each kind of action come true there", calibration_on_the_server,
        90, played("auc"), ("team",), (*_DEFENDERS, _PROXY),
    ),
)  # fmt: skip
