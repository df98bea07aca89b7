"""Kicks that were played out on the real server, as tables with one row a trial."""

import pandas as pd

from soccerlab.data import DATA
from soccerlab.world.pitch import PLAYERS, TEAM_SIZE, player_name
from soccerlab.world.scene import Scene

KICKER = TEAM_SIZE - 1
BALL_COLUMNS = ["b_x", "b_y", "b_vx", "b_vy"]
PLAYER_COLUMNS = [
    f"{player_name(player)}_{name}" for player in range(PLAYERS) for name in ("x", "y", "vx", "vy", "body")
]


def shipped_trials(name: str) -> pd.DataFrame:
    """The shipped "train" or "test" trials, with `kept` and a `scene_id` that the rows of one scene share."""
    trials = pd.read_csv(DATA / "drill" / f"{name}.csv.xz").copy()
    return trials.assign(kept=trials.outcome == "kept", scene_id=trials.groupby(BALL_COLUMNS, sort=False).ngroup())


def trial_scenes(trials: pd.DataFrame) -> list[Scene]:
    """Each row's scene: the attackers are on the left and l11 kicks."""
    players = trials[PLAYER_COLUMNS].to_numpy().reshape(-1, PLAYERS, 5)
    return [Scene(*state, kicker=KICKER) for state in zip(trials[BALL_COLUMNS].to_numpy(), players, strict=True)]
