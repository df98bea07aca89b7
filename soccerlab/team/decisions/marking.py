"""Defending away from the ball: holding the line and marking, as the imitated team does."""

import math
from dataclasses import dataclass

import numpy as np

from soccerlab.team.belief import Belief
from soccerlab.team.decisions.off_ball import LAST_BACK, course_of, nearness_to_ball
from soccerlab.team.decisions.steering import STEPS_AHEAD, follow, heading_for, watching
from soccerlab.team.orders import OUR_GOAL, Orders
from soccerlab.team.playbook import SHIPPED_PLAYBOOK, Playbook
from soccerlab.team.positioning.model import Course, Positioning
from soccerlab.world.geometry import ramp
from soccerlab.world.modes import PLAY_ON
from soccerlab.world.pitch import CENTRE_CIRCLE_RADIUS, TEAM_SIZE

_DANGER = 22.0, 36.0  # m from our goal, within which everybody hurries, and beyond which only those near the ball do
_FALLING_BACK, _HASTE_OF_THAT = 0.3, 0.7  # m/cycle, from which a back hurries too; by how much
_HIS_MAN, _ON_THE_BALL = 7.0, 3.0  # m from him, and from the ball
_AT_A_RESTART = CENTRE_CIRCLE_RADIUS + 0.7  # m from the ball, to which the referee would move him


@dataclass(frozen=True)
class Mark:
    """He moves as the player in his role does in the imitated team, and hurries where there is danger.

    use_model    without it, he goes to his place in the host's formation
    playbook     the team's settings
    positioning  from `learn_positioning`; by default the network that ships
    """

    use_model: bool = True
    playbook: Playbook = SHIPPED_PLAYBOOK
    positioning: Positioning | None = None

    def __call__(self, belief: Belief) -> Orders | None:
        course = course_of(belief, self.playbook, self.use_model, self.positioning)
        if belief.mode != PLAY_ON:
            return follow(belief, _clear_of_the_ball(belief, course), 0.0, self.playbook, watching(belief), "mark")
        in_danger = ramp(math.dist(belief.place, OUR_GOAL), *_DANGER, 1.0, 0.0)
        falls_back = belief.me <= LAST_BACK and course.now[0] < -_FALLING_BACK
        haste = max(nearness_to_ball(belief), in_danger, _HASTE_OF_THAT * falls_back)
        return follow(belief, course, haste, self.playbook, watching(belief, _his_man(belief)), "mark")


def _his_man(belief: Belief) -> int | None:
    distances = belief.distances_to(belief.place)
    man = TEAM_SIZE + int(distances[TEAM_SIZE:].argmin())
    marks = distances[man] < _HIS_MAN and math.dist(belief.players[man, :2], belief.next_touch) > _ON_THE_BALL
    return man if marks else None


def _clear_of_the_ball(belief: Belief, course: Course) -> Course:
    from_ball = belief.place + STEPS_AHEAD * np.array(course.now) - belief.ball[:2]
    if (distance := math.hypot(*from_ball)) >= _AT_A_RESTART:
        return course
    return heading_for(belief, belief.ball[:2] + from_ball * _AT_A_RESTART / max(distance, 1e-9), course.body)
