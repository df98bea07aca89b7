"""What an option is worth to the team: the position that it leads to, against that of a lost ball.

Utilities are about chances of a goal. Position value looks 100 cycles ahead, so far from the goal it is nearly
flat; there the planner's worth of places, and a premium on possession, keep the team going forward with care.
"""

import numpy as np

from soccerlab.compiler import compiled
from soccerlab.passing import PassModel, shipped_model
from soccerlab.team.belief import Belief
from soccerlab.team.decisions.options import Options, is_shot
from soccerlab.team.orders import OUR_GOAL
from soccerlab.value import rate_positions
from soccerlab.value.places import worth_at
from soccerlab.world.numeric import Floats, Ints
from soccerlab.world.pitch import HALF_LENGTH, TEAM_SIZE

_GOAL = 1.25
_POSSESSION = 0.08
_OWN_GOAL_LINE, _METRES_PER_GOAL = 55.0, 330.0  # of the worth of places
_REGAINED = 0.3  # the share of a place's worth that is left when the ball is lost there
_DISTRUST = 1.3  # power on a pass's chance: the best of hundreds of estimates is too high
_PER_CYCLE = 0.9985  # while we take our time, the defence gets back
_SHORTEST_WAIT = 9.0  # cycles that any option is charged, or he would put off each real step for a small one
_KEEPER_SPEED = 0.6  # m/cycle
_REACTION, _CHASE_SPEED, _SHIFT_SPEED = 2.0, 0.85, 0.6  # cycles; m/cycle of the nearest opponent, and of the others
_SHIFT = np.array([0.6, 0.25])  # how far a formation follows the ball, along and across the pitch


def positions_after(players: Floats, ball: Floats, receivers: Ints, meetings: Floats, cycles: Floats) -> Floats:
    """(n, 22, 5): the players once each receiver has the ball. The nearest opponent has chased; the others shifted."""
    rows, running = np.arange(len(meetings)), np.maximum(cycles - _REACTION, 0.0)[:, None]
    after = np.repeat(players[None], len(rows), axis=0)
    gaps = np.fmin(np.linalg.norm(players[TEAM_SIZE:, :2] - meetings[:, None], axis=-1), np.inf)
    shift = np.clip((meetings - ball[:2]) * _SHIFT, -_SHIFT_SPEED * running, _SHIFT_SPEED * running)
    # Nobody shifts into a goal, so goalkeepers and deep defenders stay.
    room = np.clip((HALF_LENGTH - 5.0 - np.abs(players[:, :1])) / 12.0, 0.0, 1.0)
    after[..., :2] += shift[:, None] * room
    chasers, gap = TEAM_SIZE + gaps.argmin(axis=1), gaps.min(axis=1, keepdims=True)
    chased = np.clip(np.minimum(_CHASE_SPEED * running, gap - 2.0) / np.maximum(gap, 1e-9), 0.0, 1.0)
    after[rows, chasers, :2] = players[chasers, :2] + (meetings - players[chasers, :2]) * chased
    keeper = TEAM_SIZE + int(np.fmax(players[TEAM_SIZE:, 0], -np.inf).argmax())
    if players[keeper, 0] > HALF_LENGTH - 8.0:
        posts = np.column_stack([np.full(len(rows), HALF_LENGTH - 2.5), _keeper_y(meetings)]) - players[keeper, :2]
        moved = np.minimum(_KEEPER_SPEED * running / np.maximum(np.hypot(posts[:, :1], posts[:, 1:]), 1e-9), 1.0)
        stays = chasers != keeper
        after[stays, keeper, :2] = (players[keeper, :2] + posts * moved)[stays]
    after[rows, receivers, :2] = meetings - (0.45, 0.0)
    after[..., 2:4] *= 0.0
    after[rows, receivers, 4] = 0.0
    return after


def _keeper_y(balls: Floats) -> Floats:
    """A goalkeeper stands on the line from the ball to a point behind his goal."""
    return np.clip(balls[:, 1] * 9.7 / (HALF_LENGTH + 7.0 - balls[:, 0]), -6.5, 6.5)


def place_utility(places: Floats, model: PassModel | None = None) -> Floats:
    """Of having the ball at these places (n, 2), whoever stands where."""
    return (
        _worths((model or shipped_model()).places, np.ascontiguousarray(places)) - _OWN_GOAL_LINE
    ) / _METRES_PER_GOAL


def position_utility(belief: Belief, meetings: Floats, positions: Floats | None) -> Floats:
    """Of having the ball at these places; with the players' positions, position value counts too."""
    ground = place_utility(meetings, belief.models.passes)
    if positions is None:
        return _POSSESSION + 2.5 * ground
    balls = np.column_stack([meetings, np.zeros_like(meetings)])
    chances = rate_positions(
        balls, positions, ~np.isnan(positions[..., 0]), physics=belief.physics, model=belief.models.value
    )
    return _POSSESSION + ground + chances[:, 0] - chances[:, 1]


def expected_utility(belief: Belief, options: Options, ball: Floats, if_kept: Floats) -> Floats:
    """Of each option from a ball at (2,) or (n, 2), given the utility of the position that it leads to."""
    lost_at = (ball + options.meeting) / 2.0
    at_our_goal = np.exp(-np.linalg.norm(lost_at - OUR_GOAL, axis=1) / 14.0)
    ours, theirs = (place_utility(places, belief.models.passes) for places in (lost_at, -lost_at))
    if_lost = _REGAINED * ours - theirs - 0.5 * at_our_goal
    shots = is_shot(options)
    waits = np.maximum(options.cycles, _SHORTEST_WAIT)
    chance = options.probability ** np.where(shots, 1.0, _DISTRUST)
    return chance * np.where(shots, _GOAL, if_kept * _PER_CYCLE**waits) + (1.0 - chance) * if_lost


@compiled
def _worths(table: Floats, places: Floats) -> Floats:
    worths = np.empty(len(places))
    for row in range(len(places)):
        worths[row] = worth_at(table, places[row, 0], places[row, 1])
    return worths
