"""Attacking away from the ball: going forward in numbers, and towards where a pass would be worth most."""

import math
from dataclasses import dataclass, replace

import numpy as np

from soccerlab.passing import pass_probability
from soccerlab.team.belief import Belief
from soccerlab.team.decisions.off_ball import FIRST_FORWARD, LAST_BACK, course_of, nearness_to_ball, passes_to_feet
from soccerlab.team.decisions.shape import attacking_place
from soccerlab.team.decisions.steering import STEPS_AHEAD, follow, heading_for, watching
from soccerlab.team.orders import Orders
from soccerlab.team.playbook import SHIPPED_PLAYBOOK, Playbook
from soccerlab.team.positioning.model import Course, Positioning
from soccerlab.value import rate_positions
from soccerlab.world.geometry import direction_of, ramp
from soccerlab.world.numeric import Floats
from soccerlab.world.pitch import HALF_LENGTH, HALF_WIDTH, TEAM_SIZE

_KEEP_SPOT = 5  # cycles before he chooses again
_FROM_BALL = 30.0  # m, beyond which he looks for no spot
_POSSESSION = 0.03  # goals that the ball is worth anywhere, beside position value
_RING = np.array([(0, 0), (0, 4), (0, -4), (4, 0), (-4, 0), (3, 7), (3, -7), (-5, 6), (-5, -6)], dtype=float)  # m
_PITCH = np.array([HALF_LENGTH - 3.0, HALF_WIDTH - 2.0])
_ELBOW_ROOM = 6.0  # m from team-mates and the ball
_JOINING = 15.0  # m of the ball's way up the pitch, over which he leaves the network's course for his place
_STEADY_RUN = 0.7  # m/cycle, before the playbook's pace
_RUNS_UNTIL, _HALF_TURNED = 38.0, 25.0  # x; degrees
_STEP_BACK = 0.3  # m/cycle more, for one who is offside


@dataclass(frozen=True)
class Support:
    """The backs move as in the imitated team. The others go forward, up to the offside line, and those near the ball
    lean towards the spot with the best chance and value of a pass.

    use_model    without it, the host's formation stands in for the imitated team, and nobody looks for a spot
    playbook     the team's settings
    positioning  from `learn_positioning`; by default the network that ships
    """

    use_model: bool = True
    playbook: Playbook = SHIPPED_PLAYBOOK
    positioning: Positioning | None = None

    def __call__(self, belief: Belief) -> Orders | None:
        book, (x, y), (ball_x, ball_y) = self.playbook, belief.place.tolist(), belief.next_touch.tolist()
        course, home = course_of(belief, book, self.use_model, self.positioning), attacking_place(belief)
        limit, from_ball = max(belief.offside_line, ball_x) - book.onside, belief.from_next_touch
        joins = 0.0 if home is None else ramp(ball_x, book.join_from - _JOINING, book.join_from, 0.0, 1.0)
        if home is not None and joins:
            home[0] = min(home[0] - book.holding_back * (belief.me < FIRST_FORWARD), limit)
            if self.use_model and belief.me > LAST_BACK and math.dist(home, (ball_x, ball_y)) < _FROM_BALL:
                home = _allowed(home + book.roaming * _offset(belief, home, limit), limit)
            # Half turned to their goal, a forward sees the ball and still starts first for a pass in behind.
            waits_to_run = belief.me >= FIRST_FORWARD and ball_x < x < _RUNS_UNTIL
            body = math.copysign(_HALF_TURNED, ball_y - y) if waits_to_run else direction_of(ball_x - x, ball_y - y)
            course = _blended(course, heading_for(belief, home, body), joins)
        (now_x, now_y), (later_x, later_y) = course.now, course.later
        if x + STEPS_AHEAD * now_x > limit:
            now_x = later_x = (limit - x) / STEPS_AHEAD - _STEP_BACK * (x > limit + 0.5)
        near_their_goal = ramp(x, 25.0, 35.0, 0.0, 1.0) * ramp(from_ball, 20.0, 30.0, 1.0, 0.0)
        haste = max(nearness_to_ball(belief), near_their_goal)
        course = Course((now_x, now_y), (later_x, later_y), course.body)
        orders = follow(belief, course, haste, book, watching(belief), "support")
        return replace(orders, target=home) if joins == 1.0 else orders


def _blended(course: Course, other: Course, share: float) -> Course:
    """Part of the way to another course, which is first slowed to a steady run."""
    slowing = min(_STEADY_RUN / max(math.hypot(*other.now), 1e-9), 1.0)
    now, later = (
        (x + share * (slowing * to_x - x), y + share * (slowing * to_y - y))
        for (x, y), (to_x, to_y) in zip(course[:2], other[:2], strict=True)
    )
    return Course(now, later, other.body if share > 0.5 else course.body)


def _allowed(spots: Floats, limit: float) -> Floats:
    return spots.clip(-_PITCH, (min(limit, _PITCH[0]), _PITCH[1]))


def _offset(belief: Belief, home: Floats, limit: float) -> Floats:
    """To the best of some spots around his place. He keeps it for a few cycles."""
    chosen, offset = belief.memory.get("support", (-math.inf, _RING[0]))
    if belief.is_due(chosen, _KEEP_SPOT):
        offset = _best_offset(belief, home, np.vstack([offset, _RING]), limit)
        belief.memory["support"] = belief.cycle, offset
    return offset


def _best_offset(belief: Belief, home: Floats, offsets: Floats, limit: float) -> Floats:
    """Rate a pass to every spot in one scene, in which he stands on all of them in place of his team-mates.

    The first offset is his present one.
    """
    ball = belief.next_touch.clip(-_PITCH, _PITCH)
    spots = _allowed(home + offsets, limit)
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
