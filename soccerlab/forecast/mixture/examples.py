"""What the default model learns from: situations with the ball's next 50 positions, shaken anew at every step."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from soccerlab.forecast.mixture.race import compiled
from soccerlab.forecast.mixture.situations import (
    ACTIVE,
    GAZE_X,
    GAZE_Y,
    VX,
    VY,
    Situations,
    X,
    Y,
    situations_of,
)
from soccerlab.forecast.truth import LONGEST_HORIZON, attack_signs, ball_ahead
from soccerlab.logs import Match
from soccerlab.world.numeric import Bools, Floats, Ints, Singles
from soccerlab.world.pitch import HALF_LENGTH, HALF_WIDTH, PLAYERS

STOPPED_STRIDE = 8  # frames; a stoppage's frames are nearly all alike


class Examples(NamedTuple):
    ball: Singles
    players: Singles
    future: Singles  # (n, 51, 2): the ball from now on
    known: Ints  # (n,): the horizon up to which play goes on

    def take(self, rows: Bools) -> "Examples":
        return Examples(self.ball[rows], self.players[rows], self.future[rows], self.known[rows])


class Shaking(NamedTuple):
    """How far a situation is changed before it is learned, so that no team's exact formation is."""

    angle: float = 0.1  # radians about the ball, one standard deviation
    shift: float = 2.0  # m
    zoom: float = 0.05
    scatter: float = 0.05  # each player's own displacement, as a share of his distance from the ball
    blind: float = 0.3  # the share of situations that lose their necks
    absent: float = 0.01  # the share of far players who are taken off


UNSHAKEN = Shaking(0.0, 0.0, 0.0, 0.0, 0.0, 0.0)
# For the last network of a model, which then does worse on the training teams and better on all others.
CAUTIOUS = Shaking(angle=0.25, shift=8.0, zoom=0.12, scatter=0.15, blind=0.6)


def examples_of(match: Match) -> Examples:
    """Every frame of open play, and a few of each stoppage, whose future runs on into the play that follows."""
    every = np.arange(len(match))
    resumes = np.minimum.accumulate(np.where(match.play_on, every, len(match) - 1)[::-1])[::-1]
    gaps = np.append(np.flatnonzero(~match.follows), len(match))
    ends = np.minimum(match.play_ends[resumes], gaps[np.searchsorted(gaps, every, side="right")] - 1)
    wanted = match.play_on | ((every % STOPPED_STRIDE == 0) & match.play_on[resumes])
    frames = np.flatnonzero(wanted & (ends > every) & ~match.shoot_out)
    future = ball_ahead(match, frames, np.arange(LONGEST_HORIZON + 1))[0] * attack_signs(match, frames)[:, None, None]
    return Examples(*situations_of(match, frames), future.astype(np.float32), ends[frames] - frames)


def joined(parts: Sequence[Examples]) -> Examples:
    return Examples(*(np.concatenate(arrays) for arrays in zip(*parts, strict=True)))


def shaken(
    examples: Examples, rows: Ints, horizons: Ints, shaking: Shaking, generator: np.random.Generator
) -> tuple[Situations, Floats]:
    """Some examples' situations and the ball's (n, k, 2) positions at `horizons` (n, k), changed alike."""
    situations = Situations(examples.ball[rows], examples.players[rows])
    targets = examples.future[rows[:, None], horizons].astype(float)
    # From untouched to twice the usual, so that the real thing is among what is learned.
    strength = generator.uniform(0.0, 2.0, (len(rows), 1))
    moves = strength * generator.normal(
        0.0, (shaking.angle, shaking.shift, shaking.shift, shaking.zoom), (len(rows), 4)
    )
    scatter = strength[..., None] * shaking.scatter * generator.standard_normal((len(rows), PLAYERS, 2))
    _move(*situations, targets, moves, scatter)
    situations.players[generator.random(len(rows)) < shaking.blind, :, GAZE_X : GAZE_Y + 1] = 0.0
    situations.players[generator.random((len(rows), PLAYERS)) < shaking.absent * (strength > 1.5), : ACTIVE + 1] = 0.0
    return situations, targets


@compiled
def _move(balls: Singles, players: Singles, targets: Floats, moves: Floats, scatter: Floats) -> None:
    for case in range(len(balls)):
        ball = balls[case]
        turn = np.exp(1j * moves[case, 0])
        zoom = 1.0 + moves[case, 3]
        old = complex(ball[X], ball[Y])
        # No shift across a nearby line, where it would change what is possible.
        new = old + complex(
            moves[case, 1] * min(1.0, abs(HALF_LENGTH - abs(old.real)) / 15),
            moves[case, 2] * min(1.0, abs(HALF_WIDTH - abs(old.imag)) / 15),
        )
        velocity = complex(ball[VX], ball[VY]) * turn * zoom
        ball[X], ball[Y], ball[VX], ball[VY] = new.real, new.imag, velocity.real, velocity.imag
        for step in range(targets.shape[1]):
            target = new + (complex(targets[case, step, 0], targets[case, step, 1]) - old) * turn * zoom
            targets[case, step, 0], targets[case, step, 1] = target.real, target.imag
        for index in range(PLAYERS):
            player = players[case, index]
            if player[ACTIVE] > 0.0:
                offset = complex(player[X], player[Y]) - old
                spot = new + offset * turn * (zoom + complex(scatter[case, index, 0], scatter[case, index, 1]))
                player[X], player[Y] = spot.real, spot.imag
                for column in range(VX, GAZE_Y, 2):
                    vector = complex(player[column], player[column + 1]) * turn
                    player[column], player[column + 1] = vector.real, vector.imag
