"""What counts as getting the ball, on the real server and in the judge alike."""

import numpy as np

from soccerlab.world.numeric import Bools
from soccerlab.world.pitch import offside_line
from soccerlab.world.scene import Scene

LONGEST_TRIAL = 50  # cycles


def offside_players(scene: Scene) -> Bools:
    """(22,): the team-mates who are offside at the kick, in a scene whose kicker attacks +x."""
    line = offside_line(scene.ball[0], scene.players[scene.opponents, 0])
    offside = np.zeros(len(scene.players), dtype=bool)
    offside[scene.teammates] = scene.players[scene.teammates, 0] > line
    return offside
