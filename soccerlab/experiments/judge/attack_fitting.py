"""Fitting the built-in host to helios-base's logs, and learning to press against it."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from soccerlab.attacks import Host, play_attack
from soccerlab.attacks.tuning import tune
from soccerlab.experiments.attack_scores import MovementTrials, attack_scenes
from soccerlab.logs import Match
from soccerlab.team.decisions.pressing import Pressure, presses
from soccerlab.trials.judge.state import DASH, TURN
from soccerlab.world.pitch import PLAYERS, TEAM_SIZE, turn_pitch
from soccerlab.world.scene import Scene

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
_NO_PRESSURE = Pressure(reach=0.0, lead=1.0, lead_per_metre=0.3, handover=2.0, straight=20.0, sidestep=1.5)
_PRESSURES = {
    **{"reach": (0.0, 20.0), "lead": (0.0, 5.0), "lead_per_metre": (0.0, 1.2)},
    **{"handover": (0.8, 3.5), "straight": (5.0, 50.0), "sidestep": (0.0, 4.0)},
}
_ENVIRONMENTS, _STEPS = 200, 200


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


def tune_pressure(scenes: Sequence[Scene], seed: int = 0) -> Pressure:
    """The pressing that lets in the fewest goals of the built-in attackers, learned in the Gymnasium environment."""
    from soccerlab.attacks.environment import HOST, AttackVectorEnv

    environment = AttackVectorEnv(_ENVIRONMENTS, scenes, players=range(TEAM_SIZE, PLAYERS))

    def goal_rate(pressure: Pressure, round_seed: int) -> float:
        seen, goals, attacks = environment.reset(seed=round_seed)[0], 0.0, 0
        for _ in range(_STEPS):
            ball, players = turn_pitch(seen["ball"], seen["players"])
            theirs, ours = seen["cycles_to_ball"].T
            press = presses(ball, players[:, :TEAM_SIZE], theirs, ours, pressure)
            pressing = press.wanted[:, None] & (press.player[:, None] == np.arange(TEAM_SIZE))
            action = {
                "command": np.where(pressing, np.where(press.turns, TURN, DASH)[:, None], HOST),
                "power": np.ones(pressing.shape),
                "direction": pressing * press.direction[:, None] / 180.0,
            }
            seen, rewards, ended, timed_out, _ = environment.step(action)
            goals, attacks = goals - rewards.sum(), attacks + np.sum(ended | timed_out)
        return float(goals / attacks)

    return tune(goal_rate, _NO_PRESSURE, _PRESSURES, 15, seed)
