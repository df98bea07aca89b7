"""The routes that the ball may take: two for each player who is described, and eight that belong to nobody."""

from typing import NamedTuple

import numpy as np

from soccerlab.forecast.mixture.options import Options
from soccerlab.forecast.mixture.race import NEVER
from soccerlab.forecast.mixture.situations import ACTIVE, BODY, Vectors
from soccerlab.forecast.mixture.view import View, unit
from soccerlab.world.numeric import Bools, Singles
from soccerlab.world.pitch import HALF_LENGTH, TEAM_SIZE

RIVALS = 3  # the opponents, first in the race, who are described one by one
DESCRIBED = TEAM_SIZE + RIVALS
FREE_SLOTS = 4
SLOTS = DESCRIBED + FREE_SLOTS  # each holds two routes
ROUTES = 2 * SLOTS


class Routes(NamedTuple):
    """The ball rolls until `start`, then covers `shift` at `speed`. Each is (ROUTES, n), all first routes first."""

    start: Singles  # cycles
    shift: Vectors  # m
    speed: Singles  # m/cycle
    possible: Bools  # an absent player's are not


def routes_of(view: View, options: Options) -> Routes:
    control, point, times = view.ball.control_time, view.spots[0], view.times
    shape = 2, SLOTS, len(point)
    start, shift, speed = np.empty(shape, np.float32), np.zeros(shape, np.complex64), np.empty(shape, np.float32)
    start[:], speed[:] = control, 0.7
    attackers, rivals, free = slice(TEAM_SIZE), slice(TEAM_SIZE, DESCRIBED), DESCRIBED

    # A pass to a team-mate's feet, and to his best place. The holder dribbles the way he faces, and to his.
    shift[0, attackers], speed[0, attackers] = view.spots[attackers] - point, 1.7
    shift[1, attackers], speed[1, attackers] = options.place - point, np.minimum(options.speed, 1.7)
    shift[0, 0], speed[0, 0], speed[1, 0] = 20.0 * view.vectors[BODY, 0], 0.6, 0.7 * speed[1, 0]
    # A rival gets there after all, or takes the ball later.
    start[0, rivals], shift[0, rivals], speed[0, rivals] = times[rivals], -20.0, 0.5
    shift[1, rivals] = view.spots[rivals] - point

    start[0, free] = NEVER  # Nobody touches it.
    start[1, free], shift[1, free], speed[1, free] = times[1], 20.0, 0.5  # The second in the race takes it.
    shift[1, free + 1] = HALF_LENGTH - 4.0 - point.real  # Straight up the pitch; by the first route it is held.
    shift[0, free + 2], speed[0, free + 2] = HALF_LENGTH - 5.0 + 25.0j - point, 0.8  # To the near corner.
    shift[1, free + 2] = 25.0 * unit(view.ball.velocity)[0]  # On, the way it was going.
    start[0, free + 3] += 2.0  # It is controlled a little later.
    shift[1, free + 3] = -5.0 - 1j * point.imag  # Back inside.

    possible = np.ones(shape, bool)
    possible[:, :DESCRIBED] = view.traits[ACTIVE, :DESCRIBED]
    return Routes._make(values.reshape(ROUTES, -1) for values in (start, shift, speed, possible))
