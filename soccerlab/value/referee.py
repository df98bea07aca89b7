"""What the referee's calls mean for the value of a position."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from soccerlab.logs import Match
from soccerlab.world import modes, rules
from soccerlab.world.numeric import Bools, Floats, Ints
from soccerlab.world.physics import ServerParams
from soccerlab.world.pitch import (
    HALF_LENGTH,
    LEFT,
    NOBODY,
    PENALTY_AREA_HALF_WIDTH,
    PENALTY_AREA_LENGTH,
    RIGHT,
    SIDE_OF_PLAYER,
    TEAM_SIZE,
)

HORIZON = 100  # frames within which a goal counts
_NO_GOAL_SOON = (*modes.GOALS, *modes.SHOOT_OUT, "before_kick_off", "time_over", "first_half_over")
_WITHOUT_A_SHOT = ("indirect_free_kick_l", "indirect_free_kick_r", "back_pass_l", "back_pass_r")


class Stoppages(NamedTuple):
    """Each (n,)."""

    restarts: Ints  # the side that is to restart play, or -1
    waiting: Bools  # it may not do so yet
    dead: Bools  # after a goal, outside the halves, or in a shoot-out


def stoppages(play_modes: NDArray[np.str_]) -> Stoppages:
    names, which = _spells(play_modes)
    named = np.char.endswith(names, "_r").astype(int)
    waiting = np.isin(names, modes.FAULTS)
    restarts = np.select([waiting, np.isin(names, modes.SET_PIECES)], [1 - named, named], NOBODY)
    return Stoppages(restarts[which], waiting[which], np.isin(names, _NO_GOAL_SOON)[which])


def _spells(play_modes: NDArray[np.str_]) -> tuple[NDArray[np.str_], Ints]:
    """The mode of each run of equal ones, and each row's run. Comparing text is slow, and modes seldom change."""
    changes = np.append(True, play_modes[1:] != play_modes[:-1])[: len(play_modes)]
    return play_modes[changes], changes.cumsum() - 1


class Positions(NamedTuple):
    """What the model rates, in the log's own frame."""

    balls: Floats  # (n, 4)
    players: Floats  # (n, 22, 4 or more): x y vx vy
    active: Bools  # (n, 22)
    restarts: Ints  # (n,): as in `Stoppages`
    waiting: Bools
    indirect: Bools  # a goal straight from the restart would not count

    def take(self, rows: Ints | Bools) -> "Positions":
        return Positions._make(values[rows] for values in self)


def refereed(
    balls: Floats, players: Floats, active: Bools, server: ServerParams, play_modes: NDArray[np.str_] | None = None
) -> Positions:
    """Positions in these modes, by default open play. A ball that is out is given against the nearest player."""
    restarts, waiting, indirect = np.full(len(balls), NOBODY), np.zeros(len(balls), bool), np.zeros(len(balls), bool)
    goal_kicks = np.zeros(len(balls), bool)
    if play_modes is not None:
        restarts, waiting, _ = stoppages(play_modes)
        names, which = _spells(play_modes)
        fouled_in_area = np.isin(names, modes.FOULS)[which] & _in_penalty_area(balls, 1 - restarts)
        indirect = np.isin(names, _WITHOUT_A_SHOT)[which] | fouled_in_area
        goal_kicks = np.isin(names, modes.GOAL_KICKS)[which]
        # The referee stops the ball, and only at a goal kick does it roll before play is on.
        held = (restarts != NOBODY) & ~goal_kicks
        balls = np.column_stack([balls[:, :2], balls[:, 2:] * ~held[:, None]])
    if (out := (np.abs(balls[:, :2]) > rules.ball_limits(server)).any(axis=1)).any():
        balls = balls.copy()
        for row in np.flatnonzero(out & (restarts == NOBODY)):
            distances = np.where(active[row], np.hypot(*(players[row, :, :2] - balls[row, :2]).T), np.inf)
            if restart := rules.restart_after(
                balls[row, 0], balls[row, 1], int(distances.argmin() // TEAM_SIZE), server
            ):
                mode, x, y = restart
                balls[row], restarts[row], goal_kicks[row] = (
                    (x, y, 0.0, 0.0),
                    modes.side_of(mode),
                    rules.is_goal_kick(mode),
                )
    if goal_kicks.any():  # He also sends the opponents out of the penalty area.
        takers, players = restarts[:, None], players.copy()
        sent_out = goal_kicks[:, None] & (takers != SIDE_OF_PLAYER) & _in_penalty_area(players, takers)
        players[sent_out, 0] = np.copysign(HALF_LENGTH - PENALTY_AREA_LENGTH, players[sent_out, 0])
    return Positions(balls, players, active, restarts, waiting, indirect)


def _in_penalty_area(places: Floats, defending_sides: Ints) -> Bools:
    depths = np.where(defending_sides == LEFT, -1.0, 1.0) * places[..., 0]
    return (depths >= HALF_LENGTH - PENALTY_AREA_LENGTH) & (np.abs(places[..., 1]) <= PENALTY_AREA_HALF_WIDTH)


def positions_in(match: Match, frames: Ints) -> Positions:
    arrays = match.ball[frames], match.players[frames], match.active[frames]
    return refereed(*arrays, match.physics.server, match.play_mode[frames])


def frames_to_goal(match: Match) -> NDArray[np.float64]:
    """(frames, 2): in how many frames a side scores, if its goal is what ends the play; else infinite.

    The play is the one under way or, in a stoppage, the one that the restart will begin.
    """
    frames, calls = np.arange(len(match)), np.minimum(match.coming_play_ends + 1, len(match) - 1)
    goal_called = np.isin(calls, match.mode_starts) & (calls > match.coming_play_ends) & match.follows[calls]
    scorers = np.where(goal_called & ~match.shoot_out[calls], match.side_of_mode(modes.GOALS)[calls], NOBODY)
    return np.where(scorers[:, None] == (LEFT, RIGHT), (calls - frames)[:, None], np.inf)
