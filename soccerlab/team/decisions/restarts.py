"""Taking a restart as soon as there is a good pass, before the opponents have settled."""

import numpy as np

from soccerlab.team.belief import Belief
from soccerlab.team.decisions.on_ball import OnBall
from soccerlab.team.decisions.options import is_shot
from soccerlab.team.orders import Orders, kick_to
from soccerlab.world.rules import ball_is_out

_LOOK_ABOUT = 3  # cycles at the ball before he kicks
_SAFE = 0.88
_LEAST_SPEED = 1.3  # m/cycle, so that the ball leaves him: he may not touch it twice


def quick_restart(belief: Belief) -> Orders | None:
    """The best of the safe kicks. Until there is one, the host prepares the restart in its own way."""
    waited = [each for each in belief.earlier if each.can_kick and each.mode == belief.mode]
    # At a kick-in he may believe the ball just over the line, where no kick can be rated.
    if len(waited) < _LOOK_ABOUT or ball_is_out(belief.ball[0], belief.ball[1], belief.physics.server):
        return None
    options, utilities = OnBall(look_ahead=False).weigh(belief)
    pushes = np.linalg.norm(options.velocity, axis=1)
    good = (options.receiver != belief.me) & (options.probability > _SAFE) & (pushes > _LEAST_SPEED)
    good &= pushes < belief.scene.kick_rate * belief.physics.server.maxpower
    if not good.any():
        return None
    best = int(np.where(good, utilities, -np.inf).argmax())
    receiver = None if is_shot(options)[best] else int(options.receiver[best])
    chance = options.probability[best]
    return kick_to(belief, options.velocity[best], receiver, options.meeting[best], probability=chance)
