"""Who gets the ball after a kick: the built-in judge, and the drill on a real rcssserver."""

from soccerlab.trials.judge.behaviour import Behaviour
from soccerlab.trials.judge.play_outs import PlayOuts, Trace, play_out, trace_play_out
from soccerlab.trials.records import stored_trials
from soccerlab.trials.server.drill import plan_kicks, play_kicks, run_drill
from soccerlab.trials.server.sandbox import DrillError
from soccerlab.trials.server.trainer import Team

__all__ = [
    "Behaviour",
    "DrillError",
    "PlayOuts",
    "Team",
    "Trace",
    "plan_kicks",
    "play_kicks",
    "play_out",
    "run_drill",
    "stored_trials",
    "trace_play_out",
]
