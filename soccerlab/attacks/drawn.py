"""Scenes that no match has seen: as many starts of an attack as a learner needs."""

import numpy as np

from soccerlab.attacks.formation import ONSIDE, load_formation
from soccerlab.world.pitch import PLAYERS, RIGHT, TEAM_SIZE, facing_right, offside_line
from soccerlab.world.scene import Scene

_BALL_FROM, _BALL_TO = (0.0, -30.0), (44.0, 30.0)  # m
_SCATTER, _KEEPERS_SCATTER = 3.0, 0.5  # m: deviation from the places of the formation
_BEHIND_BALL = 0.6  # m


def draw_scenes(count: int, seed: int | np.random.Generator = 0) -> list[Scene]:
    """`count` made-up scenes in which an attack starts; the same `seed` gives the same ones.

    The left team has the ball somewhere in the opponents' half, and both stand about as helios-base would.

    >>> [scene.side for scene in draw_scenes(3)]
    [0, 0, 0]
    """
    generator, formation, scenes = np.random.default_rng(seed), load_formation(), []
    scatter = np.where(np.arange(PLAYERS) % TEAM_SIZE == 0, _KEEPERS_SCATTER, _SCATTER)[:, None]
    for ball in generator.uniform(_BALL_FROM, _BALL_TO, (count, 2)):
        defenders = facing_right(formation.homes(facing_right(ball, RIGHT), has_ball=False), RIGHT)
        places = np.concatenate([formation.homes(ball), defenders]) + scatter * generator.standard_normal((PLAYERS, 2))
        attackers = places[:TEAM_SIZE]
        attackers[:, 0] = np.minimum(attackers[:, 0], offside_line(ball[0], places[TEAM_SIZE:, 0]) - ONSIDE)
        kicker = 1 + int(np.linalg.norm(attackers[1:] - ball, axis=1).argmin())
        places[kicker] = ball - (_BEHIND_BALL, 0.0)
        to_ball = np.degrees(np.arctan2(*(ball - places).T[::-1]))
        scenes.append(Scene([*ball, 0.0, 0.0], np.column_stack([places, np.zeros((PLAYERS, 2)), to_ball]), kicker))
    return scenes
