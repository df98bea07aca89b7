"""What the decisions away from the ball share: who takes part, where they go, and how hard they run."""

import math

import numpy as np

from soccerlab.team.belief import Belief
from soccerlab.team.playbook import Playbook
from soccerlab.team.positioning.inputs import Situation
from soccerlab.team.positioning.model import Course, Positioning, load_positioning
from soccerlab.world.geometry import direction_of, ramp
from soccerlab.world.modes import PLAY_ON
from soccerlab.world.numeric import Floats, Ints
from soccerlab.world.pitch import TEAM_SIZE
from soccerlab.world.scene import Scene

LAST_BACK, FIRST_FORWARD = 4, 8  # indices, in the roles of the host's formation
_NEAR_BALL = 8.0, 16.0  # m, within which he hurries, and beyond which he does not
_HOMING, _SPRINT = 6.0, 0.8  # cycles in which he means to be at his place in the host's formation; m/cycle at most
_EXHAUSTED = 2000.0  # stamina; the imitated players never have less
_ARRIVAL_SPEED = 1.55  # m/cycle at which a pass to the feet can be stopped at once
_SET_UP_SPEED = 2.75  # m/cycle that two kicks give in any direction
_TIRED, _RESTED = 3800.0, 5200.0  # stamina; below 2400 the server lowers his recovery for the rest of the half
_UNSEEN_SPEED = 0.4  # m/cycle
_RESERVE = 2900.0
_BUDGET = 39.0  # stamina that he keeps for each cycle that is left of the half
_MOST_KEPT = 0.9  # share of his capacity, in a half so long that the budget would take all
_WALK = 22.0  # dash power, well under the 45 that he regains in a cycle


def course_of(belief: Belief, book: Playbook, use_model: bool, positioning: Positioning | None) -> Course:
    """That of the imitated player or, without the model, the way to his place in the host's formation."""
    if use_model and belief.me != 0:  # The network has no role for number 1, who may be an outfield player.
        restart = float(belief.mode != PLAY_ON)
        situation = Situation(
            max(stamina_to_spend(belief), _EXHAUSTED), restart, float(belief.back_pass), -book.boldness
        )
        return (positioning or load_positioning()).course(belief, situation)
    x, y = (belief.homes[belief.me] - belief.place).tolist()
    cycles = max(_HOMING, math.hypot(x, y) / _SPRINT)
    step = x / cycles, y / cycles
    return Course(step, step, direction_of(*(belief.ball[:2] - belief.place).tolist()))


def nearness_to_ball(belief: Belief) -> float:
    """From 1 beside its next touch to 0 far from it."""
    return ramp(belief.from_next_touch, *_NEAR_BALL, 1.0, 0.0)


def outfield_mates(belief: Belief) -> Ints:
    """The player and those of his team whose places he knows, without the goalkeeper."""
    known = belief.known[:TEAM_SIZE].copy()
    known[[keeper for keeper in belief.goalkeepers if keeper < TEAM_SIZE]] = False
    return np.flatnonzero(known)


def likely_places(belief: Belief, mates: Ints, goals: Floats) -> Floats:
    """(n, 2): where these team-mates are, if each has gone towards his goal (n, 2) since he was last seen."""
    places = belief.players[mates, :2]
    ways = goals - places
    shares = _UNSEEN_SPEED * belief.ages[mates] / np.maximum(np.hypot(ways[:, 0], ways[:, 1]), 1e-9)
    return places + np.minimum(shares, 0.8)[:, None] * ways


def distances(these: Floats, those: Floats) -> Floats:
    """(n, m): from each of these places (n, 2) to each of those (m, 2)."""
    offsets = these[:, None] - those
    return np.hypot(offsets[..., 0], offsets[..., 1])


def their_next_touch(belief: Belief) -> Scene:
    """The scene in which the nearest opponent has just reached the ball."""
    holder = TEAM_SIZE + int(belief.distances_to(belief.next_touch)[TEAM_SIZE:].argmin())
    if belief.opponent_cycles == 0:
        return belief.imagined(belief.ball, belief.players, holder)
    players = belief.players.copy()
    players[holder, :2] = belief.next_touch + np.array([0.5, 0.0])
    return belief.imagined(np.array([*belief.next_touch, 0.0, 0.0]), players, holder)


def passes_to_feet(scene: Scene, places: Floats) -> Floats:
    """(n, 2): the first steps that arrive at these places as fast as a player can stop them."""
    offsets = places - scene.ball[:2]
    lengths = np.maximum(np.hypot(offsets[:, :1], offsets[:, 1:]), 1e-9)
    speeds = np.minimum(_ARRIVAL_SPEED + (1.0 - scene.physics.server.ball_decay) * lengths, _SET_UP_SPEED)
    return offsets * np.minimum(speeds, 0.5 * lengths) / lengths


def stamina_to_spend(belief: Belief) -> float:
    """His stamina, less what he has taken too early of all that the server lets him regain in a half."""
    return belief.stamina - max(_capacity_to_keep(belief) - belief.stamina_capacity, 0.0)


def paced(belief: Belief, power: float) -> float:
    """This dash power, or a walk from when he is tired until he has rested, or while his capacity would not last."""
    tired = stamina_to_spend(belief) < (_RESTED if belief.memory.get("tired") else _TIRED)
    belief.memory["tired"] = tired
    return _WALK if tired else power


def urgent(belief: Belief) -> float:
    """Full power, as long as that does no lasting harm."""
    return 100.0 if belief.stamina > _RESERVE else 2.0 * _WALK


def _capacity_to_keep(belief: Belief) -> float:
    """The server renews the capacity for each half, and once for the whole of extra time."""
    server, (halves, extra_halves) = belief.physics.server, belief.halves
    half, extra_time = 10.0 * server.half_time, 10.0 * server.extra_half_time * extra_halves
    if half <= 0.0:  # The match has no end.
        return 0.0
    into_extra_time = belief.cycle - half * halves
    length, played = (extra_time, into_extra_time) if into_extra_time >= 0.0 else (half, belief.cycle % half)
    if played >= length:
        return 0.0
    return min(_BUDGET, _MOST_KEPT * belief.full_capacity / length) * (length - played)
