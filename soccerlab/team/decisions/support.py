"""Where the players stand while their team has the ball, and moving to where a pass would be worth most."""

import math
from dataclasses import dataclass

import numpy as np

from soccerlab.passing import pass_probability
from soccerlab.team.belief import Belief
from soccerlab.team.decisions.off_ball import paced, passes_to_feet, urgent
from soccerlab.team.decisions.shape import HOLDER, defending_places
from soccerlab.team.orders import Orders, run_to
from soccerlab.team.playbook import SHIPPED_PLAYBOOK, Playbook
from soccerlab.value import rate_positions
from soccerlab.world.numeric import Floats
from soccerlab.world.pitch import HALF_LENGTH, HALF_WIDTH, TEAM_SIZE

_FIRST_FORWARD = 8  # index in the host's formation
_KEEP_SPOT = 6  # cycles before he chooses again
_FROM_BALL = 32.0  # m, beyond which he just keeps his place
_POSSESSION = 0.03  # goals that the ball is worth anywhere, beside position value
_RING = np.array([(0, 0), (0, 4), (0, -4), (4, 0), (-4, 0), (3, 7), (3, -7), (-5, 6), (-5, -6)], dtype=float)  # m
_PITCH = np.array([HALF_LENGTH - 3.0, HALF_WIDTH - 2.0])
_ELBOW_ROOM = 6.0  # m from team-mates and the ball

_BALL_X = (-15.0, 5.0, 25.0, 38.0, 48.0)
# By index: his x and his distance from the middle at each of those, and how far he follows the ball across the pitch.
_BACK = ((-22.0, -9.0, 3.0, 12.0, 14.0), (19.0, 19.0, 18.0, 16.0, 16.0), 0.3)
_HOLDING = ((-14.0, 0.0, 16.0, 26.0, 30.0), (0.0,) * 5, 0.4)
_INSIDE = ((-4.0, 11.0, 27.0, 36.0, 40.0), (11.0, 11.0, 10.0, 8.0, 6.0), 0.3)
_WING = ((20.0, 36.0, 44.0, 46.0, 47.5), (22.0, 21.0, 16.0, 9.0, 7.0), 0.15)
_CENTRE = ((20.0, 36.0, 44.0, 45.0, 46.0), (0.0,) * 5, 0.2)
_ROLES = {3: (_BACK, -1), 4: (_BACK, 1), 5: (_HOLDING, 0), 6: (_INSIDE, -1), 7: (_INSIDE, 1)}
_ROLES |= {8: (_WING, -1), 9: (_WING, 1), 10: (_CENTRE, 0)}
_BLEND = 15.0  # m before the table's first place, over which the host's formation fades out


@dataclass(frozen=True)
class Support:
    """Forwards keep to the offside line, and those near the ball look for a free spot near their place.

    use_model  choose that spot by the chance and the value of a pass to it; without it, keep the place
    playbook   the team's settings
    """

    use_model: bool = True
    playbook: Playbook = SHIPPED_PLAYBOOK

    def __call__(self, belief: Belief) -> Orders | None:
        book = self.playbook
        home, is_forward = attacking_place(belief, book), belief.me >= _FIRST_FORWARD
        limit = max(belief.offside_line, belief.next_touch[0]) - book.onside
        home[0] = min(home[0], limit)
        near = math.dist(home, belief.next_touch) < _FROM_BALL
        joins_in = near and belief.me >= HOLDER
        if joins_in and self.use_model:
            chosen, offset = belief.memory.get("support", (-math.inf, _RING[0]))
            if belief.is_due(chosen, _KEEP_SPOT):
                offset = _best_offset(belief, home, np.vstack([offset, book.roaming * _RING]), limit)
                belief.memory["support"] = belief.cycle, offset
            home += offset
        target = np.array([min(home[0], limit), home[1]]).clip(-_PITCH, _PITCH)
        hurries = belief.place[0] > limit + book.onside or (joins_in and belief.next_touch[0] > 25.0)
        power = urgent(belief) if hurries and belief.stamina > 3500.0 else paced(belief, 90.0 if joins_in else 65.0)
        # Half turned to their goal, he sees the ball and still starts first for a pass in behind.
        face = belief.place + np.array([10.0, math.copysign(5.0, belief.ball[1] - target[1])])
        waits_to_run = is_forward and belief.ball[0] < target[0] < 38.0
        within = 0.8 if joins_in else max(1.0, 0.1 * math.dist(belief.place, belief.ball[:2]))
        return run_to(belief, target, power, within, face=face if waits_to_run else None, kind="support")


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


def attacking_place(belief: Belief, book: Playbook) -> Floats:
    """(2,): his place for where the ball is next touched, whether or not it is onside.

    It sends more players forward than the host's formation does, and keeps the others ready for a counter-attack.
    """
    home, (ball_x, ball_y) = belief.homes[belief.me], belief.next_touch.tolist()
    share = min(1.0 + (ball_x - _BALL_X[0]) / _BLEND, 1.0)
    if not share > 0.0:
        return home.copy()
    place = np.array(defending_places((ball_x, ball_y), book)[belief.me])
    if belief.me in _ROLES:
        (xs, widths, follows), wing = _ROLES[belief.me]
        forward = np.interp(ball_x, _BALL_X, xs), wing * np.interp(ball_x, _BALL_X, widths) + follows * ball_y
        joins = book.backs_join if belief.me < HOLDER else book.holder_joins if belief.me == HOLDER else 1.0
        place += joins * (forward - place)
    return home + share * (place - home)
