"""What one player believes in one cycle."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np

from soccerlab.logs import Match, flags
from soccerlab.models import SHIPPED_MODELS, Models
from soccerlab.world.motion import roll_distance
from soccerlab.world.numeric import Bools, Floats, Ints
from soccerlab.world.physics import RESTED, Physics, PlayerType
from soccerlab.world.pitch import PLAYERS
from soccerlab.world.rules import ball_is_out
from soccerlab.world.scene import Scene

_REMEMBERED_CYCLES = 10


@dataclass(frozen=True, eq=False, repr=False)
class Belief:
    """A player's own picture of the game. It is turned so that his team is the left one and attacks +x."""

    cycle: int
    me: int  # his index, 0 to 10
    mode: str  # the referee's play mode; _l is his own team
    ball: Floats  # (4,): x y vx vy
    players: Floats  # (22, 5): x y vx vy body; NaN for those of whom he knows nothing, and for a body alone
    ages: Floats  # (22,): cycles since he last saw or heard of each
    types: Ints  # (22,)
    grounded: Floats  # (22,): cycles for which each is thought to stay down after a tackle
    goalkeepers: tuple[int, ...]
    physics: Physics
    stamina: float  # his own
    can_kick: bool
    mate_can_kick: bool
    own_cycles: int  # until he could have the ball
    mate_cycles: int  # until the first of his team-mates could
    opponent_cycles: int
    homes: Floats  # (11, 2): the places of the host's formation
    offside_line: float  # x
    # His own from cycle to cycle, for a policy to use as it likes. Players share nothing but what they say.
    memory: dict[str, Any] = field(default_factory=dict)
    earlier: Sequence["Belief"] = ()  # his last few, oldest first
    stamina_capacity: float = math.inf  # how much stamina he may still regain in this half
    full_capacity: float = 130_600.0  # what that was at the half's start
    halves: tuple[int, int] = (2, 2)  # how many the match has, and how many its extra time may have
    body_ages: Floats = field(default_factory=lambda: np.zeros(PLAYERS))  # (22,): cycles since he saw each body
    ball_age: int = 0
    opponent_can_kick: bool = False
    models: Models = SHIPPED_MODELS  # by which the decisions that ship judge it
    restart_cycles: int = 0  # since the referee last stopped play or named another restart
    score: tuple[int, int] = (0, 0)  # his team's goals, and the opponents'
    booked: bool = False  # whether he has a yellow card
    catch_chance: float = 0.0  # that he catches the ball if he tries now; 0 but for a goalkeeper in his area
    back_pass: bool = False  # whether his team played the ball last, so that its goalkeeper may not catch it
    caught: bool = False  # whether this free kick is that of a goalkeeper who holds the ball

    def __repr__(self) -> str:
        return f"<Belief of number {self.me + 1} at cycle {self.cycle}, {self.mode}>"

    @cached_property
    def scene(self) -> Scene:
        """The belief as a scene in which he is the kicker, whether or not he can reach the ball.

        A player whose body he does not know faces the ball in it.
        """
        return self._scene(self.ball, self.players, self.me, self.grounded)

    def imagined(self, ball: Floats, players: Floats, kicker: int) -> Scene:
        """A scene with another `ball` (4,), other `players` (22, 5) or another `kicker`, who is on his feet by then.

        All else is as he believes it.
        """
        return self._scene(ball, players, kicker, self.grounded * (np.arange(PLAYERS) != kicker))

    def _scene(self, ball: Floats, players: Floats, kicker: int, grounded: Floats) -> Scene:
        stamina = np.full(PLAYERS, RESTED)
        stamina[self.me] = self.stamina
        return Scene(
            ball, with_guessed_bodies(players, ball), kicker, types=self.types, goalkeepers=self.goalkeepers,
            physics=self.physics, mode=self.mode, ages=self.ages, grounded=grounded, stamina=stamina,
        )  # fmt: skip

    def as_match(self) -> Match:
        """His last few beliefs as the frames of a match, this one last, for a forecaster's `predict`."""
        frames = [*self.earlier, self]
        players = np.array([with_guessed_bodies(frame.players, frame.ball) for frame in frames])
        state = np.where(np.isnan(players[..., 0]), 0, flags.IN_GAME)
        state[:, self.goalkeepers] |= flags.GOALKEEPER
        zeros = np.zeros(state.shape)
        return Match(
            source="belief", teams=("ours", "theirs"), score=(0, 0), shoot_out_score=(0, 0), physics=self.physics,
            cycle=np.array([frame.cycle for frame in frames]), play_mode=np.array([frame.mode for frame in frames]),
            scores=np.zeros((len(frames), 2), int), ball=np.array([frame.ball for frame in frames]),
            players=np.nan_to_num(players), neck=zeros, view_width=zeros + 60.0, stamina=zeros + RESTED,
            types=np.array([frame.types for frame in frames]), state=state, tackle_count=zeros.astype(int),
            missing=("touches",),
        )  # fmt: skip

    @property
    def place(self) -> Floats:
        return self.players[self.me, :2]

    @property
    def kind(self) -> PlayerType:
        return self.physics.types[self.types[self.me]]

    @cached_property
    def known(self) -> Bools:
        """(22,): those whose place he knows."""
        return ~np.isnan(self.players[:, 0])

    @property
    def ball_is_out(self) -> bool:
        """Whether he believes the ball out of play, where no kick can be rated. At a kick-in he often does."""
        return ball_is_out(self.ball.item(0), self.ball.item(1), self.physics.server)

    @property
    def our_cycles(self) -> int:
        return min(self.own_cycles, self.mate_cycles)

    @cached_property
    def next_touch(self) -> Floats:
        """(2,): where the ball will be when the first player reaches it."""
        cycles = min(self.our_cycles, self.opponent_cycles)
        return self.ball[:2] + roll_distance(self.ball[2:], cycles, self.physics.server.ball_decay)

    @cached_property
    def from_next_touch(self) -> float:
        """His distance from there, in metres."""
        return math.dist(self.place.tolist(), self.next_touch.tolist())

    def is_due(self, last: float, every: int) -> bool:
        """Whether he should renew a choice of cycle `last`, which is renewed once in `every` cycles.

        Players take turns, to spread the work.
        """
        return (self.cycle + self.me) % every == 0 or not 0 <= self.cycle - last < 2 * every

    def distances_to(self, point: Floats) -> Floats:
        """(22,): each player's distance from a `point`, in metres; infinite for the unknown."""
        return np.fmin(np.hypot(self.players[:, 0] - point[0], self.players[:, 1] - point[1]), np.inf)


class Memory:
    """What one player carries from cycle to cycle: his beliefs' `memory` and `earlier`."""

    def __init__(self) -> None:
        self.notes: dict[str, Any] = {}
        self.earlier: tuple[Belief, ...] = ()

    def keep(self, belief: Belief) -> None:
        kept = object.__new__(Belief)
        vars(kept).update(vars(belief), earlier=())  # A chain of beliefs would never be freed.
        self.earlier = (*self.earlier[1 - _REMEMBERED_CYCLES :], kept)


def with_guessed_bodies(players: Floats, ball: Floats) -> Floats:
    """(22, 5): the players, of whom each with a body of NaN faces the ball."""
    guessed = np.array(players, dtype=float)
    to_ball = np.degrees(np.arctan2(ball[1] - guessed[:, 1], ball[0] - guessed[:, 0]))
    np.copyto(guessed[:, 4], to_ball, where=np.isnan(guessed[:, 4]))
    return guessed
