"""Data augmentation: logged positions are changed into such as a planner imagines, and into better and worse ones.

Each function gives new arrays. `sides` (n,) are the sides that attack.
"""

import numpy as np

from soccerlab.value.referee import Positions
from soccerlab.world.numeric import Bools, Floats, Ints
from soccerlab.world.pitch import HALF_LENGTH, HALF_WIDTH, LEFT, NOBODY, SIDE_OF_PLAYER

_SIMPLIFIED = 0.2  # the share of positions that lose players, and the share that lose velocities
_OUT_OF_PLAY = 25.0  # m behind the ball, seen from the nearer goal
_NEAR = 12.0  # m from the ball, over which a player's chance of being picked falls by a factor of e
_STRAY, _RUN = 1.0, 4.0  # m by which all players are moved, and by which one or two are
_KEEPS_GOAL = 42.0  # m from the centre line: who is beyond does not move up with the play
_MARKING, _DANGEROUS = 1.2, 32.0  # m from a marker to his man, and from the goal to a man who is worth marking
_BEFORE_GOAL = (25.0, -15.0), (48.0, 15.0)  # m: two corners of an area
_CORNER = np.array([HALF_LENGTH - 0.5, HALF_WIDTH - 0.5])


def simplified(positions: Positions, generator: np.random.Generator) -> Positions:
    """Some positions lose their velocities, and some lose players who are out of the play."""
    ball_x, players = positions.balls[:, :1], positions.players.copy()
    thinned, stilled = generator.random((2, len(players), 1)) < _SIMPLIFIED
    out_of_play = np.sign(ball_x) * (ball_x - players[..., 0]) > _OUT_OF_PLAY
    players[stilled[:, 0], :, 2:4] = 0.0
    gone = thinned & out_of_play & (generator.random(positions.active.shape) < 0.8)
    return positions._replace(players=players, active=positions.active & ~gone)


def imagined(positions: Positions, sides: Ints, generator: np.random.Generator) -> Positions:
    """The players stand a little elsewhere, and in open play one of the attackers has the ball at his feet."""
    players, balls = positions.players.copy(), positions.balls.copy()
    holders = _picked(positions, sides, generator)
    runners = holders | _picked(positions, 1 - sides, generator)
    spreads = np.where(runners, _RUN, _STRAY) * generator.random((len(balls), 1))
    moves = spreads[..., None] * generator.standard_normal((*spreads.shape, 2))
    players[..., :2] = np.clip(players[..., :2] + moves, -_CORNER, _CORNER)
    players[generator.random(len(balls)) < 0.5, :, 2:4] = 0.0
    holders &= (positions.restarts == NOBODY)[:, None]
    held = holders.any(axis=1)
    balls[held, :2], balls[held, 2:] = players[holders, :2] + generator.uniform(-0.5, 0.5, (held.sum(), 2)), 0.0
    return positions._replace(balls=balls, players=players)


def without_one(positions: Positions, sides: Ints, generator: np.random.Generator) -> Positions:
    """A player of each of these sides has left, most often one near the ball."""
    return positions._replace(active=positions.active & ~_picked(positions, sides, generator))


def advanced(positions: Positions, sides: Ints, metres: Floats) -> Positions:
    """The whole play has moved up the pitch, but for those who stand near a goal line."""
    shifts = np.where(sides == LEFT, metres, -metres)
    players, balls = positions.players.copy(), positions.balls.copy()
    balls[:, 0] += shifts
    at_ball = _distances(players[..., :2], positions.balls[:, None, :2]) < _NEAR / 2
    players[..., 0] += shifts[:, None] * (at_ball | (np.abs(players[..., 0]) < _KEEPS_GOAL))
    return positions._replace(balls=balls, players=players)


def with_goal_hanger(positions: Positions, sides: Ints, generator: np.random.Generator) -> Positions:
    """One attacker, who is not the nearest to the ball, stands somewhere in front of the goal."""
    players, others = positions.players.copy(), positions.active.copy()
    to_ball = np.where(others, _distances(players[..., :2], positions.balls[:, None, :2]), np.inf)
    others[np.arange(len(sides)), to_ball.argmin(axis=1)] = False
    hangers = _picked(positions._replace(active=others), sides, generator)
    spots = generator.uniform(*_BEFORE_GOAL, (len(sides), 2)) * np.where(sides == LEFT, 1, -1)[:, None]
    players[hangers, :2] = spots[hangers.any(axis=1)]
    return positions._replace(players=players)


def marked_and_freed(
    positions: Positions, sides: Ints, metres: Floats, generator: np.random.Generator
) -> tuple[Positions, Positions, Bools]:
    """An attacker's nearest outfield defender stands just goal-side of him, and then so many metres from there.

    The third array says where that cannot help the defence: he has moved away from both the goal and the ball.
    """
    rows, places, balls = np.arange(len(sides)), positions.players[..., :2], positions.balls[:, :2]
    goals = np.where(sides == LEFT, 1, -1)[:, None] * (HALF_LENGTH, 0.0)
    attackers, outfield = _picked(positions, sides, generator), positions.active & (sides[:, None] != SIDE_OF_PLAYER)
    outfield[rows, np.where(outfield, _distances(places, goals[:, None]), np.inf).argmin(axis=1)] = False
    men = places[rows, attackers.argmax(axis=1)]
    markers = np.where(outfield, _distances(places, men[:, None]), np.inf).argmin(axis=1)
    tight = men + _MARKING * (goals - men) / (_distances(men, goals)[:, None] + _MARKING)
    # Straight away from a spot between the goal and the ball, give or take
    away = tight - (goals + generator.random((len(rows), 1)) * (balls - goals))
    angles = np.arctan2(away[:, 1], away[:, 0]) + generator.uniform(-1.0, 1.0, len(rows))
    loose = tight + metres[:, None] * np.column_stack([np.cos(angles), np.sin(angles)])
    marked, freed = positions.players.copy(), positions.players.copy()
    marked[rows, markers, :2], freed[rows, markers, :2] = tight, loose
    sure = attackers.any(axis=1) & outfield.any(axis=1) & (_distances(men, goals) < _DANGEROUS)
    for spots in (goals, balls):
        sure &= _distances(loose, spots) > _distances(tight, spots)
    return positions._replace(players=marked), positions._replace(players=freed), sure


def _distances(places: Floats, others: Floats) -> Floats:
    return np.linalg.norm(places - others, axis=-1)


def _picked(positions: Positions, sides: Ints, generator: np.random.Generator) -> Bools:
    """(n, 22): one player of each side, if it has any."""
    distances = _distances(positions.players[..., :2], positions.balls[:, None, :2])
    eligible = positions.active & (sides[:, None] == SIDE_OF_PLAYER)
    draws = np.where(eligible, generator.gumbel(size=distances.shape) - distances / _NEAR, -np.inf)
    return eligible & (draws == draws.max(axis=1, keepdims=True))
