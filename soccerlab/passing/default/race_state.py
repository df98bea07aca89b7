"""What the race knows of a scene and of the kick under way: one record, which compiled code passes by address."""

import math
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np
from numba import njit
from numpy.typing import NDArray

from soccerlab.world import kick, motion
from soccerlab.world.geometry import from_polar
from soccerlab.world.numeric import Bools, Floats
from soccerlab.world.physics import ServerParams
from soccerlab.world.pitch import PLAYERS, TEAM_SIZE, offside_line
from soccerlab.world.scene import Scene

Record = Any  # one element of a structured array
# For functions that only compiled code calls: without wrappers for Python they compile faster.
kernel = njit(cache=True, fastmath=True, error_model="numpy", no_cpython_wrapper=True, no_cfunc_wrapper=True)

HORIZON = 50  # cycles, as in the drill
EARLY_CYCLES = 5  # in the tables from the start; later ones are added as a kick needs them
LANES = 24  # player slots, padded to whole vector registers
_FAR = 1e6  # m; where absent players are put


class _Features(NamedTuple):
    """The column of each of the network's inputs, which describe one player in one cycle."""

    slack_without_turning: int  # m to spare if he could dash at once
    slack: int  # the same after the turns that he needs, or sideways
    slack_close_up: int  # the same on a finer scale
    gap: int  # m between his reach and the ball, if he stands
    slack_change: int  # by the next cycle
    best_slack: int  # in earlier cycles
    reach_cycles: int  # since he could first have had the ball
    mates_slack: int  # the best of his team-mates so far
    team_reach_cycles: int
    rivals_slack: int
    rivals_reach_cycles: int
    kickers_slack: int  # his team-mates leave the kicker a ball that he could fetch
    kickers_reach_cycles: int
    time: int
    earliness: int  # sets the first cycles apart, in which nobody has reacted
    ball_speed: int
    first_speed: int
    forwardness: int  # of the kick
    ball_x: int
    room: int  # between the ball and the nearest line
    faces_ball: int
    faces_kick: int
    runs_to_ball: int
    kick_distance: int  # far players see the kick late and badly
    path_distance: int
    passed: int  # how far the ball is beyond him
    tackle: int  # its probability, if he stands
    opponent: int
    goalkeeper: int
    offside: int
    called_mate: int
    called_opponent: int  # in a match; he has not watched the scene held still, as in the drill


FEATURE_COUNT = len(_Features._fields)
FEATURE = _Features(*range(FEATURE_COUNT))

RACE = np.dtype(
    [
        ("server", [(name, np.float64) for name in ServerParams._fields]),
        # The scene. Tables are indexed by cycle and player.
        *[(name, np.float32, (HORIZON + 2, LANES)) for name in ("coast_x", "coast_y", "run")],
        *[(name, np.float32, (LANES,)) for name in ("control", "catch", "face_x", "face_y", "body")],
        *[(name, np.float32, (LANES,)) for name in ("vx", "vy", "first_turn", "faces_kick", "kick_distance")],
        *[(name, np.float32, (LANES,)) for name in ("keeper", "offside", "best_slack", "reach_cycles")],
        *[(name, np.float32, (LANES,)) for name in ("decay", "push", "top", "step", "drift")],
        ("tabled", np.int64),
        ("features", np.float32, (LANES, FEATURE_COUNT)),
        ("who", np.int64, (LANES,)),
        ("kicker", np.int64),
        *[(name, np.float64) for name in ("start_x", "start_y", "start_vx", "start_vy", "called")],
        *[(name, np.float64) for name in ("kick_rate", "noise_per_push", "contact")],
        # The kick under way.
        *[(name, np.float64) for name in ("x", "y", "speed", "first_speed", "along_x", "along_y")],
        *[(name, np.float64) for name in ("place_variance", "covariance", "step_variance", "spread")],
        *[(name, np.float64) for name in ("inside", "stopped", "scored", "crossing")],
        *[(name, np.float64, (2,)) for name in ("top_slack", "second_slack", "team_cycles")],
        ("cycle", np.int64),
        ("over", np.int64),
    ],
    align=True,
)


@lru_cache(maxsize=8)
def _blank_race(server: ServerParams) -> bytes:
    race = np.zeros(1, RACE)
    race["server"] = server
    return race.tobytes()


def new_race(server: ServerParams) -> NDArray[np.void]:
    """An array of one race. Python must hold it while it is used: a compiled record does not keep its array alive."""
    return np.frombuffer(bytearray(_blank_race(server)), RACE)


def scene_arguments(scene: Scene) -> tuple[Floats, Floats, Bools, NDArray[np.void], int, int]:
    """What `set_scene` needs of a scene."""
    keepers = sum(1 << keeper for keeper in scene.goalkeepers)
    return scene.ball, scene.players, scene.active, scene.type_table, keepers, scene.kicker


@kernel
def set_scene(
    race: Record,
    ball: Floats,
    players: Floats,
    active: Bools,
    kinds: NDArray[np.void],
    keepers: int,
    kicker: int,
    called: bool,
) -> None:
    """Work out what every kick of a scene shares. `keepers` has a bit for each goalkeeper."""
    race.start_x, race.start_y, race.start_vx, race.start_vy = ball[0], ball[1], ball[2], ball[3]
    race.kicker, race.called, server = kicker, called, race.server
    dx, dy, body, kind = ball[0] - players[kicker, 0], ball[1] - players[kicker, 1], players[kicker, 4], kinds[kicker]
    race.kick_rate = max(kick.kick_rate(dx, dy, body, kind, server), 1e-3 * kind.kick_power_rate)
    handicap = min(kick.kick_handicap(dx, dy, body, kind, server), 0.5)
    ball_speed = math.hypot(ball[2], ball[3])
    race.noise_per_push = kick.kick_noise_limit(
        1.0 / max(race.kick_rate, 0.5 * kind.kick_power_rate), handicap, ball_speed, kind, server
    )
    race.contact = kind.player_size + server.ball_size

    line = offside_line(ball[0], players[TEAM_SIZE:, 0][active[TEAM_SIZE:]])

    for player in range(LANES):
        if player >= PLAYERS or not active[player]:
            race.catch[player] = race.offside[player] = 0.0
            race.coast_x[0, player] = race.coast_y[0, player] = _FAR
            race.vx[player] = race.vy[player] = race.decay[player] = race.push[player] = race.top[player] = 0.0
            continue
        kind = kinds[player]
        x, y, vx, vy = players[player, 0], players[player, 1], players[player, 2], players[player, 3]
        opponent, keeper = player >= TEAM_SIZE, (keepers >> player) & 1
        race.keeper[player] = keeper
        race.offside[player] = not opponent and x > line
        race.control[player] = race.catch[player] = kick.kickable_radius(kind, server)
        if opponent and keeper:
            sure, farthest = motion.catch_radii(kind, server)
            race.catch[player] = max(race.control[player], (sure + farthest) / 2.0)
        face_x, face_y = from_polar(1.0, players[player, 4])
        race.face_x[player], race.face_y[player], race.body[player] = face_x, face_y, players[player, 4]
        race.vx[player], race.vy[player] = vx, vy
        race.first_turn[player] = math.radians(motion.turn_angle(180.0, math.sqrt(vx * vx + vy * vy), kind))
        distance = math.sqrt((ball[0] - x) ** 2 + (ball[1] - y) ** 2) + 1e-9
        race.kick_distance[player] = distance
        race.faces_kick[player] = ((ball[0] - x) * face_x + (ball[1] - y) * face_y) / distance
        race.coast_x[0, player], race.coast_y[0, player], race.decay[player] = x, y, kind.player_decay
        race.push[player] = motion.dash_acceleration(server.maxpower, 0.0, kind, server)
        race.top[player] = motion.top_speed(kind, server)
    for player in range(LANES):
        race.run[0, player], race.step[player], race.drift[player] = 0.0, 0.0, 1.0
    race.tabled = 0
    for _ in range(EARLY_CYCLES):
        extend_tables(race)


@kernel
def extend_tables(race: Record) -> None:
    """Add a cycle to the tables of where each player coasts to, and how far he dashes from there."""
    last = race.tabled
    for player in range(LANES):
        race.coast_x[last + 1, player] = race.coast_x[last, player] + race.drift[player] * race.vx[player]
        race.coast_y[last + 1, player] = race.coast_y[last, player] + race.drift[player] * race.vy[player]
        race.step[player] = min(race.step[player] * race.decay[player] + race.push[player], race.top[player])
        race.run[last + 1, player] = race.run[last, player] + race.step[player]
        race.drift[player] *= race.decay[player]
    race.tabled += 1
