"""Whether to tackle, and where to knock the ball."""

import math
from dataclasses import dataclass

import numpy as np

from soccerlab.passing import pass_probability
from soccerlab.team.belief import Belief
from soccerlab.team.orders import OUR_GOAL, THEIR_GOAL, Action, Orders
from soccerlab.team.playbook import SHIPPED_PLAYBOOK, Playbook
from soccerlab.world.geometry import direction_of, ramp, unit_vectors, wrap_angle
from soccerlab.world.motion import (
    FOULED_CYCLES,
    foul_probability,
    roll_distance,
    rolls_into_goal,
    tackle_probability,
    tackle_push,
)
from soccerlab.world.pitch import (
    HALF_LENGTH,
    PENALTY_AREA_HALF_WIDTH,
    PENALTY_AREA_LENGTH,
    RIGHT,
    SIDE_OF_PLAYER,
    TEAM_SIZE,
)
from soccerlab.world.scene import Scene

_AIMS = np.arange(-120.0, 121.0, 6.0)  # degrees from his body
_OUTRUN = 2  # cycles by which an opponent must be first at a free ball
_AT_THE_BALL = 1.6  # m
_SHOOTING_RANGE = 12.0  # m
_NO_FOULS = 2.0  # m around our area, in which he makes none
_FAIR_FROM = 5.0  # x, beyond which his ten cycles on the ground cost little
_BESIDE_POST = 3.0  # m, within which he sends no ball over our goal line
_ROLLING = 10  # cycles after which the ball's place is judged
_PER_PUSH = 3.0  # what each m/cycle of the push is worth, in metres of ground
_KEPT = 30.0, 100.0  # the same for keeping the ball: near our goal, and far from it
_NEAR_TO_FAR = 12.0, 25.0  # m from our goal


@dataclass(frozen=True)
class Tackle:
    """If he has a good chance at a ball that the opponents would keep, he knocks it to the best place.

    Away from our area he fouls, unless he has a card: that is surer, and leaves him on his feet. But half of all fouls
    are called, so in their half he prefers a fair tackle, which wins the ball oftener.

    use_model  count the pass model's chance that a team-mate gets the ball, besides the ground that it gains
    playbook   the team's settings
    """

    use_model: bool = True
    playbook: Playbook = SHIPPED_PLAYBOOK

    def __call__(self, belief: Belief) -> Orders | None:
        (x, y), server = belief.ball[:2].tolist(), belief.physics.server
        own_x, own_y, _, _, body = belief.players[belief.me].tolist()
        dx, dy = x - own_x, y - own_y
        if math.hypot(dx, dy) > server.tackle_dist or belief.mate_can_kick or belief.ball_is_out or belief.ball_age:
            return None
        near_area = x < PENALTY_AREA_LENGTH + _NO_FOULS - HALF_LENGTH and abs(y) < PENALTY_AREA_HALF_WIDTH + _NO_FOULS
        from_goal, fair = math.dist((x, y), OUR_GOAL), tackle_probability(dx, dy, body, server)
        nerve = ramp(from_goal, *_NEAR_TO_FAR, self.playbook.tackle_near, self.playbook.tackle_far)
        fouls = belief.opponent_can_kick and not (near_area or belief.booked or (x > _FAIR_FROM and fair >= nerve))
        chance = foul_probability(dx, dy, body, server) if fouls else fair
        may_score = belief.own_cycles > 3 and math.dist((x, y), THEIR_GOAL) < _SHOOTING_RANGE
        # The proxy takes an unseen opponent to have run at the ball, so its race alone would spoil our own dribbles.
        contested = belief.distances_to(belief.ball)[TEAM_SIZE:].min() < _AT_THE_BALL
        outrun = belief.opponent_cycles + _OUTRUN <= belief.our_cycles and not belief.back_pass
        theirs = outrun or (contested and belief.opponent_cycles == 0)
        cuts_out = belief.opponent_cycles < belief.our_cycles and from_goal < 22.0
        if chance < nerve or not (theirs or cuts_out or may_score):
            return None
        pushes = tackle_push(np.abs(_AIMS), abs(wrap_angle(direction_of(dx, dy) - body)), server)
        steps = belief.ball[2:] + pushes[:, None] * unit_vectors(body + _AIMS)
        ends = belief.ball[:2] + roll_distance(steps, _ROLLING, server.ball_decay)
        # A soft tackle leaves the ball with the opponent, whose own kick adds to it.
        scores = np.hypot(*(ends - OUR_GOAL).T) - 0.5 * np.hypot(*(ends - THEIR_GOAL).T) + _PER_PUSH * pushes
        to_rest, mouth = roll_distance(1.0, math.inf, server.ball_decay), server.goal_width / 2.0 + _BESIDE_POST
        scores[rolls_into_goal(-x, y, -steps[:, 0], steps[:, 1], to_rest, mouth)] = -np.inf
        if self.use_model:
            scene = _with_victims_down(belief) if fouls else belief.scene
            kept = pass_probability(scene, steps, called=False, model=belief.models.passes)
            scores += ramp(from_goal, *_NEAR_TO_FAR, *_KEPT) * kept
        best = int(scores.argmax())
        if scores[best] == -np.inf:
            return None
        actions: tuple[Action, ...] = ({"tackle": {"direction": _AIMS[best], "foul": fouls}}, {"look_at_ball": {}})
        return Orders(actions, "tackle", ends[best])


def _with_victims_down(belief: Belief) -> Scene:
    felled = (belief.distances_to(belief.ball) < _AT_THE_BALL) & (SIDE_OF_PLAYER == RIGHT)
    return belief.scene.replace(grounded=np.where(felled, FOULED_CYCLES, belief.scene.grounded))


tackle = Tackle()
