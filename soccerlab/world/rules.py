"""What the simulator's referee allows, by play mode and by the log's parameters. A `Scene` asks for its own moment.

The facts are those of rcssserver's referee.cpp and player.cpp. docs/scenes.md has them as a table.
"""

import math

import numpy as np

from soccerlab.compiler import jitable
from soccerlab.world import modes
from soccerlab.world.numeric import Bools, Floats
from soccerlab.world.physics import Physics, ServerParams
from soccerlab.world.pitch import (
    GOAL_AREA_HALF_WIDTH,
    GOAL_AREA_LENGTH,
    HALF_LENGTH,
    HALF_WIDTH,
    LEFT,
    NOBODY,
    PLAYERS,
    RIGHT,
    SIDE_OF_PLAYER,
    attack_sign,
    in_right_penalty_area,
    offside_line,
)

_CORNER_MARGIN = 1.0  # m from both lines, where the ball lies at a corner
_SHOOT_OUT = frozenset(modes.SHOOT_OUT)
_ONE_SIDE_KICKS = {*map(modes.without_side, modes.SET_PIECES), "penalty_ready", "penalty_taken"}
_ANYONE_KICKS = {modes.PLAY_ON, "drop_ball"}
_WITHOUT_OFFSIDE = {"kick_in", "corner_kick", "goal_kick"}
# Parameters that are not modelled, but bear on one kind of kick only.
_ONLY_MATTERS_AT = {"proper_goal_kicks": "goal_kick", "pen_allow_mult_kicks": "penalty_taken"}


def is_stoppage(mode: str) -> bool:
    """Whether nobody may kick, as after a goal or a foul. An unknown mode counts as one."""
    return mode not in _ANYONE_KICKS and modes.without_side(mode) not in _ONE_SIDE_KICKS


def is_shoot_out(mode: str) -> bool:
    return mode in _SHOOT_OUT


def is_goal_kick(mode: str) -> bool:
    return modes.without_side(mode) == "goal_kick"


def restart_side(mode: str) -> int:
    """The side that has the kick at a restart or a penalty; -1 in open play and in a stoppage."""
    return modes.side_of(mode) if modes.without_side(mode) in _ONE_SIDE_KICKS else NOBODY


def offside_applies(mode: str, server: ServerParams) -> bool:
    """Whether a team-mate can be offside from a kick made in this mode."""
    return bool(server.use_offside) and not is_shoot_out(mode) and modes.without_side(mode) not in _WITHOUT_OFFSIDE


def goal_counts(mode: str, server: ServerParams) -> bool:
    """Whether a kick made in this mode scores if it goes straight into the goal."""
    return not server.keepaway and modes.without_side(mode) != "indirect_free_kick"


def attack_side(mode: str, side: int, ball_x: float) -> int:
    """0 if `side` attacks +x, 1 if it attacks -x. In a shoot-out both teams attack the goal nearer to the ball."""
    if is_shoot_out(mode):
        return LEFT if ball_x >= 0.0 else RIGHT
    return side


def offside_players(ball_x: float, players_x: Floats, side: int) -> Bools:
    """(22,): the players of `side` who stand beyond the offside line. An absent player's x is NaN."""
    forward = attack_sign(side)
    own, depths = side == SIDE_OF_PLAYER, forward * players_x
    return own & (depths > offside_line(forward * ball_x, depths[~own].tolist()))


def in_shoot_out(kicker: int, goalkeepers: tuple[int, ...]) -> Bools:
    """(22,): who may go for the ball in a shoot-out: the kicker and the other team's goalkeeper."""
    allowed = np.zeros(PLAYERS, bool)
    allowed[[kicker, *(keeper for keeper in goalkeepers if SIDE_OF_PLAYER[keeper] != SIDE_OF_PLAYER[kicker])]] = True
    return allowed


@jitable
def ball_limits(server: ServerParams) -> tuple[float, float]:
    """The largest |x| and |y| of a ball in play: until it is wholly over a line, or leaves the keepaway area."""
    x, y = HALF_LENGTH + server.ball_size, HALF_WIDTH + server.ball_size
    if server.keepaway:
        return min(x, server.keepaway_length / 2.0), min(y, server.keepaway_width / 2.0)
    return x, y


@jitable
def ball_is_out(x: float, y: float, server: ServerParams) -> bool:
    """Whether a ball at (`x`, `y`) is wholly over a line, in a goal too, or has left the `server`'s keepaway area."""
    limit_x, limit_y = ball_limits(server)
    return abs(x) > limit_x or abs(y) > limit_y


def restart_after(x: float, y: float, last_side: int, server: ServerParams) -> tuple[str, float, float] | None:
    """The mode that the referee calls for a ball in open play that `last_side` touched last, and where he puts it.

    None while the ball is in play, in a goal, and in keepaway.
    """
    if server.keepaway or not ball_is_out(x, y, server):
        return None
    other = "lr"[1 - last_side]
    if abs(x) <= HALF_LENGTH + server.ball_size:
        return f"kick_in_{other}", min(max(x, -HALF_LENGTH), HALF_LENGTH), math.copysign(HALF_WIDTH, y)
    if abs(y) < server.goal_width / 2.0:
        return None
    if last_side == (LEFT if x > 0.0 else RIGHT):
        mode, depth, width = "goal_kick", HALF_LENGTH - GOAL_AREA_LENGTH, GOAL_AREA_HALF_WIDTH
    else:
        mode, depth, width = "corner_kick", HALF_LENGTH - _CORNER_MARGIN, HALF_WIDTH - _CORNER_MARGIN
    return f"{mode}_{other}", math.copysign(depth, x), math.copysign(width, y)


@jitable
def shielded_at_goal_kick(x: float, y: float) -> bool:
    """Whether the opponents of a left team's goal kick may not yet play a ball here: they wait outside the area."""
    return in_right_penalty_area(-x, y)


def why_no_kick(mode: str, side: int, ball_x: float, ball_y: float, physics: Physics) -> str | None:
    """Why no kick of `side` can be planned or rated at this moment; None if one can."""
    for name, value in physics.unsupported:
        if name == "simulated":
            return "this match was not played on the simulator, so its physics does not hold and no kick can be rated"
        if _ONLY_MATTERS_AT.get(name) in (None, modes.without_side(mode)):
            return f"the simulator parameter {name} is {value:g}, which soccerlab does not model"
    if mode == modes.UNKNOWN:
        return "the play mode is unknown; if this is open play, say so with scene.replace(mode='play_on')"
    if is_stoppage(mode):
        return f"play is stopped ({mode}), so nobody may kick"
    if restart_side(mode) not in (NOBODY, side):
        return f"only the {('right', 'left')[side]} team may kick at {mode}"
    if ball_is_out(ball_x, ball_y, physics.server):
        place = "outside the keepaway area" if physics.server.keepaway else "over the line"
        return f"the ball is out of play: ({ball_x:.2f}, {ball_y:.2f}) is {place}"
    return None
