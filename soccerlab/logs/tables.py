"""A match as tidy pandas tables, which join on `frame` and `player`."""

import numpy as np
import pandas as pd

from soccerlab.logs.match import Match
from soccerlab.world.pitch import PLAYERS, SIDE_OF_PLAYER, player_name


def frame_table(match: Match) -> pd.DataFrame:
    """One row a frame: the clock, the play mode, the score and the ball."""
    ball = dict(zip(("ball_x", "ball_y", "ball_vx", "ball_vy"), match.ball.T, strict=True))
    return pd.DataFrame(
        {
            "frame": np.arange(len(match)),
            "cycle": match.cycle,
            "play_mode": match.play_mode,
            "left_score": match.scores[:, 0],
            "right_score": match.scores[:, 1],
            **ball,
            "last_touch_side": match.last_touch_side,
        }
    )


def player_table(match: Match) -> pd.DataFrame:
    """One row for each player who is in the game in each frame."""
    frame, player = np.nonzero(match.active)
    side = SIDE_OF_PLAYER[player]
    return pd.DataFrame(
        {
            "frame": frame,
            "cycle": match.cycle[frame],
            "player": player,
            "name": pd.Categorical.from_codes(player, [player_name(index) for index in range(PLAYERS)]),
            "side": side,
            "team": pd.Categorical(match.teams)[side],
            **dict(zip(("x", "y", "vx", "vy", "body"), match.players[frame, player].T, strict=True)),
            **{name: getattr(match, name)[frame, player] for name in ("neck", "view_width", "stamina", "goalkeeper")},
            "type": match.types[frame, player],
        }
    )


def to_tables(match: Match) -> dict[str, pd.DataFrame]:
    """The tables "frames", "players", "touches", "actions", "losses", "passes" and "possessions"."""
    return {
        "frames": frame_table(match),
        "players": player_table(match),
        **{name: getattr(match, name) for name in ("touches", "actions", "losses", "passes", "possessions")},
    }
