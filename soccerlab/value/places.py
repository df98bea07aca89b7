"""What it is worth to have the ball at a place: how far up the pitch attacks from there get, learned from logs.

Worth is in metres from the team's own goal line, and a goal counts as `GOAL_WORTH`. The team attacks +x.
"""

import numpy as np
from numpy.typing import NDArray

from soccerlab.compiler import jitable
from soccerlab.logs import Match
from soccerlab.world import modes
from soccerlab.world.numeric import Floats
from soccerlab.world.pitch import HALF_LENGTH, HALF_WIDTH, facing_right

GOAL_WORTH = 3.0 * HALF_LENGTH  # m: the whole pitch and half as much again
COLUMNS, ROWS = 43, 15  # nodes from goal line to goal line, and from the middle to a touch line
NODES_X, NODES_Y = np.linspace(-HALF_LENGTH, HALF_LENGTH, COLUMNS), np.linspace(0.0, HALF_WIDTH, ROWS)

FEWEST_RECEPTIONS = 50  # No place exceeds the mean of so many, the nearest to the goal.
_FINEST, _COARSEST = 5.0, 22.0  # m of smoothing: in front of goal, where worth changes fast, and far from it


@jitable
def worth_at(table: NDArray, x: float, y: float) -> float:
    """Read a (COLUMNS, ROWS) table between its nodes."""
    column = min(max((x + HALF_LENGTH) * ((COLUMNS - 1) / (2.0 * HALF_LENGTH)), 0.0), COLUMNS - 1.000001)
    row = min(abs(y) * ((ROWS - 1) / HALF_WIDTH), ROWS - 1.000001)
    left, top = int(column), int(row)
    near = table[left, top] + (row - top) * (table[left, top + 1] - table[left, top])
    far = table[left + 1, top] + (row - top) * (table[left + 1, top + 1] - table[left + 1, top])
    return near + (column - left) * (far - near)


def attack_records(match: Match) -> Floats:
    """(receptions, 3): the x and y at which a player got the ball in open play, and how far that attack got."""
    kicks = match.touches[(match.touches.kind == "kick") & ~match.touches.contested]
    frames, players, places = kicks.frame.to_numpy(), kicks.player.to_numpy(), kicks[["x", "y"]].to_numpy()
    records = [np.empty((0, 3))]
    for attack in match.possessions.itertuples():
        rows = np.flatnonzero(
            (frames >= attack.start_frame) & (frames <= attack.end_frame) & (kicks.side == attack.side)
        )
        spots = facing_right(places[rows], attack.side)
        reached = HALF_LENGTH + np.maximum.accumulate(spots[::-1, 0])[::-1]
        if attack.outcome == modes.GOALS[attack.side]:
            reached[:] = GOAL_WORTH
        receives = (np.diff(players[rows], prepend=-1) != 0) & match.play_on[frames[rows]]
        records.append(np.column_stack([spots, reached])[receives])
    return np.concatenate(records)


def fit_places(records: Floats) -> Floats:
    """The table of worth: at each node, a plane through the `attack_records` around it."""
    table = np.empty((COLUMNS, ROWS))
    for column, row in np.ndindex(table.shape):
        x, y = NODES_X[column], NODES_Y[row]
        width = np.clip(0.45 * np.hypot(HALF_LENGTH - x, y), _FINEST, _COARSEST)
        offsets = np.column_stack([records[:, 0] - x, np.abs(records[:, 1]) - y]) / width
        weights = np.exp(-0.25 * (offsets**2).sum(axis=1))[:, None]
        terms = np.column_stack([np.ones(len(records)), offsets])
        table[column, row] = np.linalg.lstsq(weights * terms, weights * records[:, 2:], rcond=None)[0][0, 0]
    # A plane would rise to a certain goal in the goal mouth, and then a pass to there would be as good as scoring.
    nearest = np.argsort(np.hypot(HALF_LENGTH - records[:, 0], records[:, 1]))[:FEWEST_RECEPTIONS]
    return np.minimum(table, records[nearest, 2].mean())
