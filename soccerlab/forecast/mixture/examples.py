"""What the default model learns from: situations with what came of them, changed anew at every step."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from soccerlab.forecast.mixture import situations as columns
from soccerlab.forecast.mixture.situations import ACTIVE, POSITION, Situations, Vectors, forget_past, situations_of
from soccerlab.forecast.truth import LONGEST_HORIZON, attack_signs, ball_ahead
from soccerlab.logs import Match
from soccerlab.world.numeric import Bools, Ints
from soccerlab.world.pitch import HALF_LENGTH, HALF_WIDTH, PLAYERS, TEAM_SIZE, swap_teams

STOPPED_STRIDE = 8  # frames; a stoppage's frames are nearly all alike
_HANDED_OVER = 0.35  # of the thinned examples
RUN_HORIZONS = np.array([8, 20])  # frames after which the players' own ways are learned too


class Examples(NamedTuple):
    ball: Vectors  # these five are the `Situations`
    facts: np.ndarray
    vectors: Vectors
    traits: np.ndarray
    habits: np.ndarray
    future: Vectors  # (n, 51): the ball from now on
    known: Ints  # (n,): the horizon up to which play goes on
    runs: Vectors  # (n, 22, 2): each player's way until the `RUN_HORIZONS`
    next_touch: Ints  # (n, 22): the frames until each player touches the ball, 51 at most

    @property
    def situations(self) -> Situations:
        return Situations(self.ball, self.facts, self.vectors, self.traits, self.habits)

    def take(self, rows: Bools | Ints) -> "Examples":
        return Examples._make(values[rows] for values in self)


class Augmentation(NamedTuple):
    """Data augmentation: how far a situation is changed before it is learned, so that no team's exact formation is."""

    angle: float = 0.12  # radians about the ball, one standard deviation
    shift: float = 3.0  # m
    zoom: float = 0.06
    scatter: float = 0.06  # each player's own displacement, as a share of his distance from the ball
    habits: float = 0.4  # in their spreads
    blind: float = 0.15  # the share of situations that lose their necks
    sudden: float = 0.15  # the share that lose their past, as a scene has none
    thinned: float = 0.1  # the share that lose some of their players
    dropout: float = 0.2  # the share of the network's pooled layer that is left out

    def lightened(self) -> "Augmentation":
        """With half the movement, and a quarter of the dropout."""
        halves = {name: getattr(self, name) / 2.0 for name in ("angle", "shift", "zoom", "scatter")}
        return self._replace(**halves, dropout=self.dropout / 4.0)


NO_AUGMENTATION = Augmentation(*[0.0] * len(Augmentation._fields))
# For the last network of a model, which then does worse on the training teams and better on all others.
STRONG_AUGMENTATION = Augmentation(angle=0.25, shift=8.0, zoom=0.12, scatter=0.15, habits=0.8, blind=0.5)


def examples_of(match: Match) -> Examples:
    """Every frame of open play, and a few of each wait for a restart, whose future is the play that it begins."""
    every, ends = np.arange(len(match)), match.coming_play_ends
    wanted = match.play_on | ((every % STOPPED_STRIDE == 0) & match.play_on[ends])
    frames = np.flatnonzero(wanted & (ends > every) & ~match.shoot_out & match.active.any(axis=1))

    signs, seats = attack_signs(match, frames), columns.SEATS[match.attacking_side[frames]]
    future = _points(ball_ahead(match, frames, np.arange(LONGEST_HORIZON + 1))[0]) * signs[:, None]
    places = np.nan_to_num(_points(match.players))
    later = np.minimum(frames[:, None] + RUN_HORIZONS, len(match) - 1)[:, None]
    runs = (places[later, seats[..., None]] - places[frames[:, None], seats][..., None]) * signs[:, None, None]
    touched = np.full((len(match), PLAYERS), len(match) + LONGEST_HORIZON)
    touched[match.touches.frame, match.touches.player] = match.touches.frame
    waits = np.minimum.accumulate(touched[::-1])[::-1] - every[:, None]
    return Examples(
        *situations_of(match, frames),
        future.astype(np.complex64),
        ends[frames] - frames,
        runs.astype(np.complex64),
        np.minimum(waits[frames[:, None], seats], LONGEST_HORIZON + 1).astype(np.int8),
    )


def _points(rows: np.ndarray) -> np.ndarray:
    return rows[..., 0] + 1j * rows[..., 1]


def joined(parts: Sequence[Examples]) -> Examples:
    return Examples(*(np.concatenate(arrays) for arrays in zip(*parts, strict=True)))


def augmented(examples: Examples, rows: Ints, augmentation: Augmentation, generator: np.random.Generator) -> Examples:
    """A changed copy of some examples."""
    batch, count = examples.take(rows), len(rows)
    # From untouched to twice the usual, so that the real thing is among what is learned.
    strength = generator.uniform(0.0, 2.0, (count, 1))
    _move(batch, strength, augmentation, generator)
    batch.habits[:] += augmentation.habits * generator.standard_normal(batch.habits.shape, np.float32)
    blind = generator.random(count) < augmentation.blind
    batch.vectors[blind, :, columns.GAZE] = batch.vectors[blind, :, columns.OLD_GAZE] = 0.0
    batch.traits[blind, :, columns.TIRED :] = 0.0  # A log without necks has no stamina or view either.
    forget_past(batch.situations, generator.random(count) < augmentation.sudden)
    draws = generator.random(count)
    _thin(batch, np.flatnonzero(draws < augmentation.thinned), generator)
    _hand_over(batch, np.flatnonzero(draws < _HANDED_OVER * augmentation.thinned))
    return batch


def _move(batch: Examples, strength: np.ndarray, augmentation: Augmentation, generator: np.random.Generator) -> None:
    """Turn and zoom everything about the ball, shift it, and scatter the players."""
    angle, right, down, zoom = strength * generator.standard_normal((4, len(strength), 1))
    turn = np.exp(1j * augmentation.angle * angle).astype(np.complex64)
    stretch = (turn * (1.0 + augmentation.zoom * zoom)).astype(np.complex64)
    old = batch.ball[:, :1].copy()
    # No shift across a nearby line, where it would change what is possible.
    room = [
        np.minimum(np.abs(line - np.abs(at)) / 15.0, 1.0)
        for line, at in ((HALF_LENGTH, old.real), (HALF_WIDTH, old.imag))
    ]
    new = old + augmentation.shift * (right * room[0] + 1j * down * room[1])
    scatter = augmentation.scatter * strength * generator.standard_normal((len(old), 2 * PLAYERS)).view(complex)

    places = new + (batch.vectors[..., POSITION] - old) * (stretch + turn * scatter)
    batch.vectors[:] *= turn[..., None]
    batch.vectors[..., POSITION] = places * batch.traits[..., ACTIVE]
    batch.ball[:] *= stretch
    batch.ball[:, :1] = new
    batch.future[:] = new + (batch.future - old) * stretch
    batch.runs[:] *= turn[..., None]


def _thin(batch: Examples, rows: Ints, generator: np.random.Generator) -> None:
    """Make small games of these: take off any share of each team, but not whoever touches the ball next.

    What happened counts only until one of those who were taken off touches the ball.
    """
    shares = generator.uniform(0.0, 1.3, (len(rows), 1)) + generator.uniform(-0.25, 0.25, (len(rows), 2))
    gone = generator.random((len(rows), PLAYERS)) < shares.repeat(TEAM_SIZE, axis=1)
    waits, cases = batch.next_touch[rows], np.arange(len(rows))
    gone &= (waits > waits.min(axis=1, keepdims=True)) | (waits > LONGEST_HORIZON)
    # Each side keeps the player who is nearest the ball.
    away = np.abs(batch.vectors[rows, :, POSITION] - batch.ball[rows, :1]) + 1e3 * (batch.traits[rows, :, ACTIVE] == 0)
    gone[cases[:, None], away.reshape(-1, 2, TEAM_SIZE).argmin(axis=2) + np.array([0, TEAM_SIZE])] = False
    batch.known[rows] = np.minimum(batch.known[rows], waits.min(axis=1, where=gone, initial=LONGEST_HORIZON))
    batch.vectors[rows] *= ~gone[..., None]
    batch.traits[rows] *= ~gone[..., None]


def _hand_over(batch: Examples, rows: Ints) -> None:
    """Say that the other side touched the ball last, so that a pass becomes a ball kicked straight to an opponent.

    Teams hardly ever do that, but people who draw scenes do.
    """
    for values in (batch.vectors, batch.traits, batch.runs, batch.next_touch):
        values[rows] = swap_teams(values[rows], axis=1)
    for values in (batch.ball, batch.vectors, batch.future, batch.runs):
        values[rows] *= -1.0
    batch.habits[rows] = batch.habits[rows, ::-1]
    forget_past(batch.situations, rows)
