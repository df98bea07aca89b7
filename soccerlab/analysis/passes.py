"""The kind of each pass, and how likely it was to arrive."""

import numpy as np
import pandas as pd

from soccerlab.logs import Match
from soccerlab.passing import pass_probability
from soccerlab.world import rules
from soccerlab.world.pitch import LEFT, NOBODY, TEAM_SIZE, offside_line
from soccerlab.world.scene import Scene

PASS_KINDS = ("short", "long", "through", "cross")
LONG_PASS = 20.0  # m
_BEHIND_THE_LINE = 2.0  # m
# The pass model rates the first touch. Of the passes that it gives up, so many still reach a team-mate, deflected.
_SECOND_CHANCE = 1 / 3


def pass_details(match: Match) -> pd.DataFrame:
    """For the passes and crosses among `match.actions`, under the same index: `kind` and `expected`, the
    chance that it arrives. That is NaN where the log does not show the kick, or its physics is not modelled.
    """
    passes = match.actions[match.actions.type.isin(["pass", "cross"])]
    frame, player, side = (passes[name].to_numpy() for name in ("frame", "player", "side"))
    x, y, end_x, end_y = passes[["x", "y", "end_x", "end_y"]].to_numpy().T
    forward = np.where(side == LEFT, 1.0, -1.0)
    depths = np.where(match.active[frame], forward[:, None] * match.players[frame, :, 0], 0.0)
    defenders = depths.reshape(-1, 2, TEAM_SIZE)[np.arange(len(frame)), 1 - side]
    lines = np.array(list(map(offside_line, (forward * x).tolist(), defenders.tolist())))
    kind = np.select(
        [passes.type.to_numpy() == "cross", forward * end_x > lines + _BEHIND_THE_LINE],
        ["cross", "through"],
        np.where(np.hypot(end_x - x, end_y - y) > LONG_PASS, "long", "short"),
    )
    expected = np.full(len(frame), np.nan)
    for row, step in enumerate(passes[["vx", "vy"]].to_numpy()):
        if np.isfinite(step).all() and (scene := kick_scene(match, int(frame[row]), int(player[row]))):
            expected[row] = pass_probability(scene, step[None], called=True)[0]
    expected += _SECOND_CHANCE * (1 - expected)
    return pd.DataFrame({"kind": kind, "expected": expected}, index=passes.index)


def kick_scene(match: Match, frame: int, player: int) -> Scene | None:
    """The scene of a logged kick; None if it cannot be rated, as when rounding shows the kicker just out of reach."""
    if player == NOBODY or not match.can_kick[frame, player]:
        return None
    x, y = match.ball[frame, :2].tolist()
    if rules.why_no_kick(str(match.play_mode[frame]), player // TEAM_SIZE, x, y, match.physics):
        return None
    scene = match.scene(frame, kicker=player)
    return None if scene.grounded[player] else scene
