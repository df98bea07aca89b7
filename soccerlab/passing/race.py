"""The race of every player to every point of a kicked ball's path. The kicker's team is on the left.

A *chance* is one player in one cycle in which he might have the ball. The race finds the chances and describes
each by `FEATURES`; `network.py` says how likely each is to be taken. A player's *slack* is how many metres he has
to spare at the ball's place in that cycle. All state lives in one record, which compiled code passes by address.
"""

import math
from functools import lru_cache
from typing import Any

import numpy as np
from numba import njit
from numba.cpython.unsafe.numbers import trailing_zeros
from numpy.typing import NDArray

from soccerlab.world import kick, motion
from soccerlab.world.geometry import from_polar
from soccerlab.world.numeric import Bools, Floats
from soccerlab.world.physics import ServerParams
from soccerlab.world.pitch import GOAL_HALF_WIDTH, HALF_LENGTH, HALF_WIDTH, PLAYERS, TEAM_SIZE, in_right_penalty_area
from soccerlab.world.scene import Scene

Record = Any  # one element of a structured array
# For functions that only compiled code calls: without wrappers for Python they compile faster.
kernel = njit(cache=True, fastmath=True, error_model="numpy", no_cpython_wrapper=True, no_cfunc_wrapper=True)

HORIZON = 50  # cycles, as in the drill
EARLY_CYCLES = 5  # in the tables from the start; later ones are added as a kick needs them
FEATURES = (
    "slack", "slack after turning", "slack close up", "gap if he stands", "slack next cycle",
    "best slack before", "cycles in reach", "team-mates' slack", "team's cycles in reach", "rivals' slack",
    "rivals' cycles in reach", "kicker's slack", "kicker's cycles in reach", "time", "earliness",
    "ball speed", "first speed", "forwardness", "ball x", "room to the lines",
    "faces the point", "faces the kick", "runs to the point", "distance from the kick", "distance from the path",
    "ball has passed him", "tackle", "opponent", "goalkeeper", "offside",
    "called mate", "called opponent",
)  # fmt: skip
FEATURE_COUNT = len(FEATURES)

_LANES = 24  # player slots, padded to whole vector registers
_NO_SLACK = -2.5  # m; stands for everyone who is farther off
_MARGIN = 0.45  # m short of the ball's expected place at which a player still has a chance
_TACKLE_MARGIN, _TACKLE_CYCLES = 1.2, 3  # the same just after the kick; later, whoever could tackle has run up
_OUTRUN = 3.0  # m of slack behind a team-mate, beyond which a player leaves him a ball that is not at his feet
_AT_HIS_FEET = 2.0  # m
_SETTLED_SLACK = 9.0  # m; a ball that nobody has taken with so much to spare counts as lost
_UNIFORM_LENGTH_VARIANCE = 1.0 / 6.0  # per axis, of the server's noise with a limit of 1
_CERTAIN = 4.0  # standard deviations
_FAR = 1e6  # m; where absent players are put

RACE = np.dtype(
    [
        ("server", [(name, np.float64) for name in ServerParams._fields]),
        # The scene. Tables are indexed by cycle and player.
        *[(name, np.float32, (HORIZON + 2, _LANES)) for name in ("coast_x", "coast_y", "run")],
        *[(name, np.float32, (_LANES,)) for name in ("control", "catch", "face_x", "face_y", "body")],
        *[(name, np.float32, (_LANES,)) for name in ("vx", "vy", "first_turn", "faces_kick", "kick_distance")],
        *[(name, np.float32, (_LANES,)) for name in ("keeper", "offside", "best_slack", "reach_cycles")],
        *[(name, np.float32, (_LANES,)) for name in ("decay", "push", "top", "step", "drift")],
        ("tabled", np.int64),
        ("features", np.float32, (_LANES, FEATURE_COUNT)),
        ("who", np.int64, (_LANES,)),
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

    last = second_last = -_FAR
    for player in range(TEAM_SIZE, PLAYERS):
        if active[player]:
            last, second_last = max(last, players[player, 0]), max(second_last, min(last, players[player, 0]))
    line = max(0.0, ball[0], second_last)

    for player in range(_LANES):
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
    for player in range(_LANES):
        race.run[0, player], race.step[player], race.drift[player] = 0.0, 0.0, 1.0
    race.tabled = 0
    for _ in range(EARLY_CYCLES):
        _extend_tables(race)


@kernel
def _extend_tables(race: Record) -> None:
    """Add a cycle to the tables of where each player coasts to, and how far he dashes from there."""
    last = race.tabled
    for player in range(_LANES):
        race.coast_x[last + 1, player] = race.coast_x[last, player] + race.drift[player] * race.vx[player]
        race.coast_y[last + 1, player] = race.coast_y[last, player] + race.drift[player] * race.vy[player]
        race.step[player] = min(race.step[player] * race.decay[player] + race.push[player], race.top[player])
        race.run[last + 1, player] = race.run[last, player] + race.step[player]
        race.drift[player] *= race.decay[player]
    race.tabled += 1


@kernel
def start_kick(race: Record, vx: float, vy: float) -> None:
    speed = math.sqrt(vx * vx + vy * vy)
    race.x, race.y, race.speed, race.first_speed = race.start_x, race.start_y, speed, speed
    race.along_x, race.along_y = (vx / speed, vy / speed) if speed > 0.0 else (1.0, 0.0)
    push_squared = (vx - race.start_vx) ** 2 + (vy - race.start_vy) ** 2
    race.step_variance = _UNIFORM_LENGTH_VARIANCE * race.noise_per_push**2 * push_squared
    race.place_variance = race.covariance = race.spread = race.stopped = race.scored = race.crossing = 0.0
    race.inside, race.over = 1.0, False
    for player in range(_LANES):
        race.best_slack[player], race.reach_cycles[player] = _NO_SLACK, 0.0
    for side in range(2):
        race.top_slack[side] = race.second_slack[side] = _NO_SLACK
        race.team_cycles[side] = 0.0


@kernel
def _below(deviations: float) -> float:
    """The standard normal distribution function."""
    if abs(deviations) > _CERTAIN:
        return 1.0 if deviations > 0.0 else 0.0
    return 0.5 + 0.5 * math.erf(deviations / math.sqrt(2.0))


@kernel
def _roll(race: Record, cycle: int) -> None:
    """Move the ball a step. `stopped` is the chance that this step takes it out or into the kicker, and
    `scored` the part of that chance that is a goal."""
    server = race.server
    decay = server.ball_decay
    if cycle > 1:
        race.speed *= decay
    race.x += race.speed * race.along_x
    race.y += race.speed * race.along_y
    race.step_variance += _UNIFORM_LENGTH_VARIANCE * (server.ball_rand * race.speed) ** 2
    race.place_variance += 2.0 * race.covariance + race.step_variance
    race.covariance = decay * (race.covariance + race.step_variance)
    race.step_variance *= decay * decay
    spread = race.spread = math.sqrt(race.place_variance) + 1e-6

    race.stopped = race.scored = 0.0
    room_x, room_y = HALF_LENGTH + server.ball_size - abs(race.x), HALF_WIDTH + server.ball_size - abs(race.y)
    if min(room_x, room_y) < _CERTAIN * spread:
        inside = min(race.inside, _below(room_x / spread) * _below(room_y / spread))
        race.stopped = 1.0 - inside / race.inside
        race.inside, race.over = inside, inside < 1e-3
        if race.x > 0.0 and race.along_x > 0.01 and race.start_x <= HALF_LENGTH + server.ball_size:
            crossing = race.crossing = race.y + room_x * race.along_y / race.along_x
            mouth, blur = GOAL_HALF_WIDTH - server.ball_size, spread / race.along_x
            race.scored = race.stopped * (_below((mouth - crossing) / blur) - _below((-mouth - crossing) / blur))
    if cycle <= 4:
        dx, dy = race.x - race.coast_x[cycle, race.kicker], race.y - race.coast_y[cycle, race.kicker]
        clear = _below((math.sqrt(dx * dx + dy * dy) - race.contact) / (spread + 0.02))
        race.stopped, race.scored = 1.0 - clear * (1.0 - race.stopped), clear * race.scored


@kernel
def next_cycle(race: Record, cycle: int) -> int:
    """Go on to this cycle, counted from 0 at the kick, and give the number of its chances.

    They are the first rows of `race.who` and `race.features`. `race.over` says that no cycle follows.
    """
    race.cycle = cycle
    if cycle == race.tabled:
        _extend_tables(race)
    if cycle > 0:
        _roll(race, cycle)
    if cycle == HORIZON:
        race.over = True
    x, y = np.float32(race.x), np.float32(race.y)
    margin = np.float32((_TACKLE_MARGIN if cycle <= _TACKLE_CYCLES else _MARGIN) + 0.3 * race.spread)
    near = np.int32(0)
    for lane in range(_LANES):
        off_x, off_y = x - race.coast_x[cycle, lane], y - race.coast_y[cycle, lane]
        limit = race.run[cycle, lane] + race.catch[lane] + margin
        near = np.int32(near | (np.int32(off_x * off_x + off_y * off_y < limit * limit) << np.int32(lane)))
    if cycle == 0:
        near = np.int32(near >> TEAM_SIZE << TEAM_SIZE)  # Only an opponent disturbs the kick itself.
    for side in range(2):
        if race.team_cycles[side] > 0.0:
            race.team_cycles[side] += 1.0

    count, remaining = 0, np.int64(near)
    while remaining:
        player = np.int64(trailing_zeros(remaining))
        remaining &= remaining - 1
        if _describe_run(race, cycle, player, count, margin):
            race.who[count] = player
            count += 1
    for row in range(count):
        _describe_contest(race, cycle, row)
    return count


@kernel
def _describe_run(race: Record, cycle: int, player: int, row: int, margin: float) -> bool:
    """Race one player to the ball. If he has a chance, fill in the features that concern him alone."""
    server = race.server
    dx, dy = race.x - race.coast_x[cycle, player], race.y - race.coast_y[cycle, player]
    distance = math.sqrt(dx * dx + dy * dy) + 1e-9
    reach = race.catch[player] if in_right_penalty_area(race.x, race.y) else race.control[player]
    gap = distance - reach
    facing = (dx * race.face_x[player] + dy * race.face_y[player]) / distance
    # The angle in radians, within 2 %, less what his reach forgives.
    angle = math.sqrt(max(0.0, 2.0 - 2.0 * facing)) * (1.0 + (1.0 - facing) * (0.03 + 0.115 * (1.0 - facing)))
    angle -= max(0.25, reach / distance)
    turns = int(angle > 0.0) + int(angle > race.first_turn[player])
    sidestep = race.run[cycle, player] * (server.side_dash_rate + max(0.0, -facing) ** 4 * 0.3)
    slack = max(race.run[max(cycle - turns, 0), player], sidestep) - gap

    side = int(player >= TEAM_SIZE)
    before = race.best_slack[player]
    if slack > 0.0 or race.reach_cycles[player] > 0.0:
        race.reach_cycles[player] += 1.0
    race.best_slack[player] = max(before, slack)
    if player == race.kicker:
        return False
    if slack > before:
        if before >= race.top_slack[side] or slack > race.top_slack[side]:
            if before < race.top_slack[side]:
                race.second_slack[side] = race.top_slack[side]
            race.top_slack[side] = race.best_slack[player]
        else:
            race.second_slack[side] = max(race.second_slack[side], race.best_slack[player])
    if slack > 0.0 and race.team_cycles[side] == 0.0:
        race.team_cycles[side] = 1.0
    if slack > _SETTLED_SLACK and not race.keeper[player]:
        race.over = True
    if slack < -margin or (gap > _AT_HIS_FEET and slack < race.top_slack[side] - _OUTRUN):
        return False

    step = race.speed * server.ball_decay if cycle else race.speed
    next_x, next_y = dx + step * race.along_x, dy + step * race.along_y
    next_slack = race.run[max(cycle + 1 - turns, 0), player] + reach - math.sqrt(next_x * next_x + next_y * next_y)
    tackle = 0.0
    if side and facing > 0.0 and distance < server.tackle_dist:
        tackle = motion.tackle_probability(dx, dy, np.float64(race.body[player]), server)
    out = race.features[row]
    out[0] = _squash(race.run[cycle, player] - gap, 3.0)
    out[1] = _squash(slack, 3.0)
    out[2] = _squash(slack, 0.7)
    out[3] = _squash(gap, 1.5)
    out[4] = _squash(next_slack - slack, 2.0)
    out[5] = _squash(before, 2.0)
    out[6] = _squash(race.reach_cycles[player], 4.0)
    out[20] = facing
    out[21] = race.faces_kick[player]
    out[22] = _squash((dx * race.vx[player] + dy * race.vy[player]) / distance, 1.0)
    out[23] = _squash(race.kick_distance[player], 10.0)
    out[24] = _squash(abs(dx * race.along_y - dy * race.along_x), 3.0)
    out[25] = _squash(dx * race.along_x + dy * race.along_y, 3.0)
    out[26] = tackle
    out[27] = side
    out[28] = race.keeper[player]
    out[29] = race.offside[player]
    out[30] = race.called * (1 - side)
    out[31] = race.called * side
    return True


@kernel
def _describe_contest(race: Record, cycle: int, row: int) -> None:
    """Fill in the features of the ball and of the others: a player chases only if he thinks that he is first."""
    player = race.who[row]
    side = int(player >= TEAM_SIZE)
    leads = race.best_slack[player] >= race.top_slack[side]
    out = race.features[row]
    out[7] = _squash(race.second_slack[side] if leads else race.top_slack[side], 2.0)
    out[8] = _squash(race.team_cycles[side], 4.0)
    out[9] = _squash(race.top_slack[1 - side], 2.0)
    out[10] = _squash(race.team_cycles[1 - side], 4.0)
    out[11] = _squash(race.best_slack[race.kicker], 2.0)
    out[12] = _squash(race.reach_cycles[race.kicker], 4.0)
    out[13] = _squash(cycle, 12.0)
    out[14] = 2.0 / (2.0 + cycle * cycle)
    out[15] = min(race.speed, 3.2) / 3.0
    out[16] = min(race.first_speed, 3.2) / 3.0
    out[17] = race.along_x
    out[18] = min(max(race.x / HALF_LENGTH, -1.0), 1.0)
    out[19] = _squash(max(0.0, min(HALF_LENGTH - abs(race.x), HALF_WIDTH - abs(race.y))), 2.0)


@kernel
def _squash(value: float, scale: float) -> float:
    """Into (-1, 1), so that no scene takes the network far from what it has seen."""
    return value / (scale + abs(value))
