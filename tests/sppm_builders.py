"""Patterns and forecasters made by hand."""

import numpy as np

from soccerlab.forecast.sppm import Pattern
from soccerlab.world import ZONES


class Oracle:
    """Holds the whole match, so it knows the future, and misses it by so many rows."""

    def __init__(self, match, rows=0):
        self.ball, self.rows = match.ball, rows

    def predict(self, match, frames, horizons):
        zones = ZONES.zone_of(self.ball[np.minimum(np.add.outer(frames, horizons), len(self.ball) - 1)])
        zones = np.where(zones < 30, zones + 10 * self.rows, zones - 10 * self.rows)
        return np.eye(60)[zones].reshape(*zones.shape, 6, 10)


def straight_pattern(start, step=(1.0, 0.0), players=None, cycles=20, match="by hand", team="A"):
    """The ball rolls evenly from `start`; the players, by default one at the ball, stand still."""
    players = np.array([start] if players is None else players, dtype=float)
    return Pattern(
        match=match,
        team=team,
        side=0,
        frame=0,
        cycle=1,
        outcome="lost",
        shirts=tuple(range(1, len(players) + 1)),
        ball=np.array(start, dtype=float) + np.outer(np.arange(cycles + 1), step),
        runs=np.repeat(players[:, None], cycles + 1, axis=1),
        touches=np.array([(place, place) for place in range(len(players))]),
    )
