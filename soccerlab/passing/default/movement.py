"""Where the players will be when an action ends. The kicker's team is on the left.

Each player has some *urges*, such as to keep running or to chase the ball, and each urge is a displacement. He moves
by their weighted sum, with the weights of his role, which are fitted to logged passes and dribbles.
"""

import math
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from soccerlab.compiler import compiled
from soccerlab.passing.default.race_state import kernel, new_race, set_scene
from soccerlab.world.numeric import Floats, Singles
from soccerlab.world.pitch import HALF_LENGTH, NOBODY, PLAYERS, TEAM_SIZE
from soccerlab.world.scene_record import Record, record_type

if TYPE_CHECKING:
    import pandas as pd

ROLES, URGES = 3, 8  # The roles are team-mate, outfield opponent and their goalkeeper.
# The end of an action, where the players are then, and the urges of one of them.
AFTER = record_type(
    [
        *[(name, np.float64) for name in ("ball_x", "ball_y", "cycles")],
        *[(name, np.int64) for name in ("holder", "chaser")],
        *[(name, np.float64, (PLAYERS,)) for name in ("x", "y")],
        *[(name, np.float64, (URGES,)) for name in ("urge_x", "urge_y")],
    ]
)

_REACTION = 6.0  # cycles, within which a player reacts more and more to a kick
_RUN_FADES = 6.0  # cycles, after which a player has mostly given up the run that he was on
_CHASE_FADES = 8.0  # m from the ball
_ARMS_LENGTH = 1.3  # m from the ball, nearer than which no opponent gets while we keep it
_BEHIND_THE_GOAL, _OFF_HIS_LINE, _POST = 7.0, 2.5, 6.5  # m: a goalkeeper stands between the ball and a point there
_LONGEST_UNSEEN = 5.0  # cycles


@kernel
def set_end(after: Record, race: Record, holder: int, x: float, y: float, cycles: float) -> None:
    """Say who has the ball when, and where. The outfield opponent who is nearest to that place chases it."""
    after.holder, after.ball_x, after.ball_y, after.cycles, after.chaser = holder, x, y, cycles, NOBODY
    least = 1e9
    for player in range(TEAM_SIZE, PLAYERS):
        squared = (race.coast_x[1, player] - x) ** 2 + (race.coast_y[1, player] - y) ** 2
        if squared < least and not race.keeper[player]:
            after.chaser, least = player, squared


@kernel(inline=True)
def find_urges(after: Record, race: Record, player: int) -> int:
    """Fill in his urges, and give his role."""
    x, y, on_his_feet = race.coast_x[0, player], race.coast_y[0, player], max(after.cycles - race.grounded[player], 0.0)
    running = on_his_feet**2 / (on_his_feet + _REACTION)
    dx, dy = after.ball_x - x, after.ball_y - y
    gap = math.sqrt(dx * dx + dy * dy) + 1e-9
    carried, chase = after.cycles / (1.0 + after.cycles / _RUN_FADES), min(running, max(gap - _ARMS_LENGTH, 0.0)) / gap
    room = min(max((HALF_LENGTH - 4.0 - abs(x)) / 10.0, 0.0), 1.0)  # Nobody shifts into a goal.
    nearness = 1.0 / (1.0 + (gap / _CHASE_FADES) ** 2)
    # Keep running, and shift with the ball along the pitch and across it.
    after.urge_x[0], after.urge_y[0] = carried * race.vx[player], carried * race.vy[player]
    after.urge_x[1], after.urge_y[1] = room * min(max(after.ball_x - race.start_x, -running), running), 0.0
    after.urge_x[2], after.urge_y[2] = 0.0, min(max(0.4 * (after.ball_y - race.start_y), -running), running)
    # Go for the ball, as the chaser and as one who is near.
    after.urge_x[3], after.urge_y[3] = (chase * dx, chase * dy) if player == after.chaser else (0.0, 0.0)
    after.urge_x[4], after.urge_y[4] = nearness * chase * dx, nearness * chase * dy
    # Catch up with a ball that has passed him, and go up the pitch in any case.
    after.urge_x[5], after.urge_y[5] = room * min(max(dx + 3.0, 0.0), running), 0.0
    after.urge_x[6], after.urge_y[6] = room * running, 0.0
    after.urge_x[7] = after.urge_y[7] = 0.0
    if player < TEAM_SIZE or not race.keeper[player]:
        return int(player >= TEAM_SIZE)
    # Guard the goal, which he has also done while he was not seen.
    share = (_BEHIND_THE_GOAL + _OFF_HIS_LINE) / (HALF_LENGTH + _BEHIND_THE_GOAL - min(after.ball_x, HALF_LENGTH))
    dx, dy = HALF_LENGTH - _OFF_HIS_LINE - x, min(max(share * after.ball_y, -_POST), _POST) - y
    way = min((running + min(race.setup.ages[player], _LONGEST_UNSEEN)) / math.sqrt(dx * dx + dy * dy + 1e-9), 1.0)
    after.urge_x[7], after.urge_y[7] = way * dx, way * dy
    return 2


@kernel
def move_players(after: Record, race: Record, model: Record) -> None:
    """Fill in the places at the end that `set_end` has named. The holder's is that of the ball."""
    for player in range(PLAYERS):
        if not race.setup.active[player] or player == after.holder:
            after.x[player], after.y[player] = after.ball_x, after.ball_y
            continue
        role, dx, dy = find_urges(after, race, player), 0.0, 0.0
        for urge in range(URGES):
            dx += model.movement[role, urge] * after.urge_x[urge]
            dy += model.movement[role, urge] * after.urge_y[urge]
        possible = min(race.top[player] * after.cycles / math.sqrt(dx * dx + dy * dy + 1e-9), 1.0)
        after.x[player] = race.coast_x[0, player] + possible * dx
        after.y[player] = race.coast_y[0, player] + possible * dy


def fit_movement(actions: "pd.DataFrame") -> Singles:
    """The weights (ROLES, URGES), by least squares. Each row is an action that kept the ball: its `scene`, in which the
    left team kicks; who had the ball `first`; after how many `cycles`, at `end_x, end_y`; and the `end_places` (22, 2).
    """
    squares, products = np.zeros((ROLES, URGES, URGES)), np.zeros((ROLES, URGES))
    after = np.zeros(1, AFTER)
    for action in actions.itertuples():
        end = int(action.first), float(action.end_x), float(action.end_y), float(action.cycles)
        _add_action(new_race(action.scene, True), after, *end, np.array(action.end_places), squares, products)
    return np.linalg.solve(squares + np.eye(URGES), products[..., None])[..., 0].astype(np.float32)


@compiled
def _add_action(
    races: NDArray[np.void],
    afters: NDArray[np.void],
    holder: int,
    x: float,
    y: float,
    cycles: float,
    places: Floats,
    squares: Floats,
    products: Floats,
) -> None:
    race, after = races[0], afters[0]
    set_scene(race)
    set_end(after, race, holder, x, y, cycles)
    for player in range(PLAYERS):
        if not race.setup.active[player] or player == holder or not np.isfinite(places[player, 0]):
            continue
        role = find_urges(after, race, player)
        dx, dy = places[player, 0] - race.coast_x[0, player], places[player, 1] - race.coast_y[0, player]
        # Those near the ball matter most, and long actions have large errors.
        weight = 1.0 / (
            cycles * (1.0 + ((race.coast_x[0, player] - x) ** 2 + (race.coast_y[0, player] - y) ** 2) / 15.0**2)
        )
        for urge in range(URGES):
            urge_x, urge_y = weight * after.urge_x[urge], weight * after.urge_y[urge]
            products[role, urge] += urge_x * dx + urge_y * dy
            for other in range(URGES):
                squares[role, urge, other] += urge_x * after.urge_x[other] + urge_y * after.urge_y[other]
