"""Fitting the built-in host to helios-base's logs, and tuning a goalkeeper against it."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from soccerlab.attacks import Host, play_attack
from soccerlab.attacks.on_the_server import as_on_the_server
from soccerlab.attacks.tuning import tune
from soccerlab.experiments.attack_scores import MovementTrials, attack_scenes
from soccerlab.logs import Match
from soccerlab.team.decisions.keeper import Stance, keepers_moves
from soccerlab.trials.judge.state import DASH, TURN
from soccerlab.world.pitch import turn_pitch
from soccerlab.world.scene import Scene

NEAR_GOAL = 30.0  # x from which an attack tests the goalkeeper
_RUNNING = {
    "attacking_power": (40, 100),
    "defending_power": (40, 100),
    "supporting_power": (30, 100),
    "slack": (0, 0.2),
}
_KICKING = {
    **dict.fromkeys(("pass_margin", "dribble_margin", "shot_margin"), (-1.5, 2.0)),
    "doubt": (0.0, 1.5),
}
_CHOICES_OF_FRAME = 5  # in each logged possession
_STANCES = {
    **{f"depth_{distance}": (0.5, 6.0) for distance in (6, 14, 28)},
    **{"gap": (0.5, 5.0), "side_on": (0.0, 90.0), "within": (0.2, 1.5), "sidestep": (1.0, 6.0)},
}
_ENVIRONMENTS, _STEPS = 200, 200
_BOLD_SHOTS = -0.4  # m: real attackers also try shots that the built-in ones think too risky


def fit_host(matches: Sequence[Match], seed: int = 0) -> Host:
    """From matches of helios-base against itself: first how it runs, then how and when its attacks end."""
    trials = [MovementTrials.of(match, every=20) for match in matches]
    running = tune(
        lambda host, _: np.mean([each.errors(host=host).mean() for each in trials]), Host(), _RUNNING, 12, seed
    )
    logged = pd.concat(attack_scenes(matches, seed=choice) for choice in range(_CHOICES_OF_FRAME))
    wanted = _profile(logged.outcome.to_numpy(), logged.cycles.to_numpy())

    def unlike(host: Host, round_seed: int) -> float:
        played = play_attack(logged.scene, host=host, seed=round_seed)
        return float(np.sum((np.sqrt(_profile(played.outcome, played.cycles)) - np.sqrt(wanted)) ** 2))

    return tune(unlike, running, _KICKING, 20, seed)


def _profile(outcomes: np.ndarray, cycles: np.ndarray) -> np.ndarray:
    """The shares of the attacks that end in each way, early or late."""
    ends = [np.isin(outcomes, kinds) for kinds in (["goal"], ["caught"], ["lost", "out", "offside"], ["undecided"])]
    times = np.digitize(cycles, (10, 25, 60))
    return np.array([np.mean(end & (times == time)) for end in ends for time in range(4)])


def scenes_near_goal(matches: Sequence[Match], choices: int = 1) -> list[Scene]:
    found = pd.concat(attack_scenes(matches, seed=choice, from_x=NEAR_GOAL) for choice in range(choices))
    return list(map(as_on_the_server, found.scene))


def tune_stance(scenes: Sequence[Scene], seed: int = 0, rounds: int = 15) -> Stance:
    """The stance that lets in the fewest goals of the built-in attackers, learned in the Gymnasium environment."""
    from soccerlab.attacks.environment import HOST, AttackVectorEnv

    environment = AttackVectorEnv(_ENVIRONMENTS, scenes, players=["r1"], host=Host(shot_margin=_BOLD_SHOTS))

    def goal_rate(stance: Stance, round_seed: int) -> float:
        seen, goals, attacks = environment.reset(seed=round_seed)[0], 0.0, 0
        for _ in range(_STEPS):
            ball, players = turn_pitch(seen["ball"], seen["players"])
            moves = keepers_moves(ball, players[:, 0], seen["cycles_to_ball"][:, 0], seen["own_cycles"][:, 0], stance)
            commands = np.where(moves.wanted, np.where(moves.turns, TURN, DASH), HOST)
            action = {"command": commands, "power": moves.power / 100.0, "direction": moves.direction / 180.0}
            seen, rewards, ended, timed_out, _ = environment.step(action)
            goals, attacks = goals - rewards.sum(), attacks + np.sum(ended | timed_out)
        return float(goals / attacks)

    return tune(goal_rate, Stance(), _STANCES, rounds, seed)
