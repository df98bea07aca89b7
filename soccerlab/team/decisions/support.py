"""Attacking away from the ball: as the imitated team does, and towards where a pass would be worth most."""

import math
from dataclasses import dataclass

import numpy as np

from soccerlab.passing import pass_probability
from soccerlab.team.belief import Belief
from soccerlab.team.decisions.off_ball import FIRST_FORWARD, LAST_BACK, course_of, nearness_to_ball, passes_to_feet
from soccerlab.team.decisions.steering import STEPS_AHEAD, follow, heading_for, watching
from soccerlab.team.orders import Orders
from soccerlab.team.playbook import SHIPPED_PLAYBOOK, Playbook
from soccerlab.team.positioning.model import Course, Positioning
from soccerlab.value import rate_positions
from soccerlab.world.geometry import ramp
from soccerlab.world.numeric import Floats
from soccerlab.world.pitch import HALF_LENGTH, HALF_WIDTH, TEAM_SIZE

_KEEP_SPOT = 5  # cycles before he chooses again
_FROM_BALL = 30.0  # m, beyond which he looks for no spot
_POSSESSION = 0.03  # goals that the ball is worth anywhere, beside position value
_RING = np.array([(0, 0), (0, 4), (0, -4), (4, 0), (-4, 0), (3, 7), (3, -7), (-5, 6), (-5, -6)], dtype=float)  # m
_FARTHEST_SPOT = 7.0  # m from where the network sends him
_PITCH = np.array([HALF_LENGTH - 3.0, HALF_WIDTH - 2.0])
_ELBOW_ROOM = 6.0  # m from team-mates and the ball
_PUSHES_UNTIL, _FULL_PUSH = 44.0, 8.0  # x; m short of the offside line
_STEP_BACK = 0.3  # m/cycle more, for one who is offside


@dataclass(frozen=True)
class Support:
    """He moves as the player in his role does in the imitated team. Forwards push up to the offside line, and those
    near the ball lean towards the spot with the best chance and value of a pass.

    use_model    without it, he goes to his place in the host's formation, and looks for no spot
    playbook     the team's settings
    positioning  from `learn_positioning`; by default the network that ships
    """

    use_model: bool = True
    playbook: Playbook = SHIPPED_PLAYBOOK
    positioning: Positioning | None = None

    def __call__(self, belief: Belief) -> Orders | None:
        book, x = self.playbook, belief.players.item(belief.me, 0)
        course = course_of(belief, book, self.use_model, self.positioning)
        limit, from_ball = max(belief.offside_line, belief.next_touch[0]) - book.onside, belief.from_next_touch
        if self.use_model and book.roaming and belief.me > LAST_BACK and from_ball < _FROM_BALL:
            course = _blended(course, heading_for(belief, _spot(belief, course, limit), course.body), book.roaming)
        (now_x, now_y), (later_x, later_y) = course.now, course.later
        if belief.me >= FIRST_FORWARD and x < _PUSHES_UNTIL:
            push = book.push * min((limit - x) / _FULL_PUSH, 1.0)
            now_x, later_x = now_x + push, later_x + push
        if x + STEPS_AHEAD * now_x > limit:
            now_x = later_x = (limit - x) / STEPS_AHEAD - _STEP_BACK * (x > limit + 0.5)
        near_their_goal = ramp(x, 25.0, 35.0, 0.0, 1.0) * ramp(from_ball, 20.0, 30.0, 1.0, 0.0)
        course, haste = (
            Course((now_x, now_y), (later_x, later_y), course.body),
            max(nearness_to_ball(belief), near_their_goal),
        )
        return follow(belief, course, haste, book, watching(belief), "support")


def _blended(course: Course, other: Course, share: float) -> Course:
    now, later = (
        (x + share * (to_x - x), y + share * (to_y - y))
        for (x, y), (to_x, to_y) in zip(course[:2], other[:2], strict=True)
    )
    return Course(now, later, course.body)


def _spot(belief: Belief, course: Course, limit: float) -> Floats:
    """The best of some spots around where his course leads. He keeps it for a few cycles."""
    chosen, spot = belief.memory.get("support", (-math.inf, None))
    if belief.is_due(chosen, _KEEP_SPOT):
        home = np.minimum(belief.place + _KEEP_SPOT * np.array(course.now), (limit, np.inf))
        is_fresh = 0 <= belief.cycle - chosen < 2 * _KEEP_SPOT
        present = (spot - home).clip(-_FARTHEST_SPOT, _FARTHEST_SPOT) if is_fresh else _RING[0]
        spot = home + _best_offset(belief, home, np.vstack([present, _RING]), limit)
        belief.memory["support"] = belief.cycle, spot
    return spot


def _best_offset(belief: Belief, home: Floats, offsets: Floats, limit: float) -> Floats:
    """Rate a pass to every spot in one scene, in which he stands on all of them in place of his team-mates.

    The first offset is his present one.
    """
    ball = belief.next_touch.clip(-_PITCH, _PITCH)
    spots = (home + offsets).clip(-_PITCH, (min(limit, _PITCH[0]), _PITCH[1]))
    from_ball = belief.distances_to(ball)[:TEAM_SIZE]
    from_ball[belief.me] = np.inf
    holder = int(from_ball.argmin())
    players = belief.players.copy()
    players[:TEAM_SIZE] = 0.0
    players[np.delete(np.arange(TEAM_SIZE), holder), :2], players[holder, :2] = spots, ball - (0.5, 0.0)
    scene = belief.imagined(np.array([*ball, 0.0, 0.0]), players, holder)
    scene = scene.replace(ages=np.where(np.arange(len(players)) < TEAM_SIZE, 0.0, belief.ages))
    chances = pass_probability(scene, passes_to_feet(scene, spots), called=True, model=belief.models.passes)
    received = np.repeat(belief.players[None], len(spots), axis=0)
    received[:, belief.me, :2] = spots - (0.5, 0.0)
    balls, present = np.hstack([spots, np.zeros_like(spots)]), ~np.isnan(received[..., 0])
    values = rate_positions(balls, received, present, physics=belief.physics, model=belief.models.value)[:, 0]
    others = np.vstack([np.delete(belief.players[:TEAM_SIZE, :2], belief.me, axis=0), ball])
    room = np.nanmin(np.linalg.norm(spots[:, None] - others, axis=-1), axis=1)
    scores = (0.25 + chances) * (_POSSESSION + values) * np.minimum(room / _ELBOW_ROOM, 1.0)
    scores *= 0.99 ** np.linalg.norm(spots - belief.place, axis=1)
    scores[0] *= 1.05  # Changing his mind costs turns.
    return offsets[scores.argmax()]
