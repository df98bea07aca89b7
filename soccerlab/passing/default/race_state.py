"""What the race knows of a scene and of the kick under way: one record, which compiled code passes by address."""

import math
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from soccerlab import compiler
from soccerlab.world import kick, motion, rules
from soccerlab.world.geometry import from_polar
from soccerlab.world.pitch import NOBODY, PLAYERS, TEAM_SIZE, offside_line
from soccerlab.world.scene import Scene
from soccerlab.world.scene_record import SCENE_FLOATS, SCENE_RECORD, Record, pack_scene, record_type
from soccerlab.world.stamina import fitness

kernel = compiler.kernel(fastmath=True)

HORIZON = 50  # cycles, as in the drill
EARLY_CYCLES = 5  # in the tables from the start; later ones are added as a kick needs them
LANES = 24  # player slots, padded to whole vector registers
_FAR = -1e6  # m; where absent players are put
_LONGEST_COURSE, _LONGEST_BLUR = 5.0, 15.0  # cycles for which an unseen player runs on, and strays
# Players leave a ball at the kicker's feet alone, unless a team-mate is this near or an opponent comes to tackle it.
_SCRAMBLING_MATE, _SCRAMBLING_OPPONENT = 4.0, 15.0  # m


class Assumptions(NamedTuple):
    """What the race makes of a player's state. A network is trained under these, so its file holds them."""

    unseen_speed: float = 0.8  # the share of his speed at which an unseen player runs on
    unseen_blur: float = 0.4  # m/cycle by which he may stray from that course
    fall: float = 1.0  # the share of his cycles on the ground that count
    tiredness: float = 1.0  # the share of what he loses by low stamina that counts
    by_shirt: float = 0.0  # 1 if only a team-mate with a lower number can outrun a player within a cycle


ASSUMPTIONS = Assumptions()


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
    kickers_slack: int  # his team-mates leave the kicker a ball that he could fetch; in a dribble, that of this cycle
    kickers_reach_cycles: int  # in a dribble, the cycles until he is back at the ball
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
    age: int  # cycles since he was seen
    blur: int  # what `slack` gains if he has come nearer unseen
    believed: int  # the opponents' mean age: in a player's view even those in sight are misplaced
    onside: int  # m by which a team-mate is behind the offside line


FEATURE_COUNT = len(_Features._fields)
FEATURE = _Features(*range(FEATURE_COUNT))
SCRAMBLE_COUNT = 3
SET_UP_FLOATS = SCENE_FLOATS + 1 + len(ASSUMPTIONS)  # with which a race begins, and which `new_race` fills in


FEATURES = record_type([(name, np.float32) for name in FEATURE._fields])
RACE = record_type(
    [
        ("setup", SCENE_RECORD),
        ("called", np.float64),  # 1 if the receiver is told of the pass
        *[(name, np.float64) for name in Assumptions._fields],
        # The scene. Tables are indexed by cycle and player.
        *[(name, np.float32, (HORIZON + 2, LANES)) for name in ("coast_x", "coast_y", "run")],
        *[(name, np.float32, (LANES,)) for name in ("control", "catch", "face_x", "face_y", "body")],
        *[(name, np.float32, (LANES,)) for name in ("vx", "vy", "first_turn", "faces_kick", "kick_distance")],
        *[(name, np.float32, (LANES,)) for name in ("keeper", "offside", "best_slack", "reach_cycles")],
        *[(name, np.float32, (LANES,)) for name in ("decay", "push", "top", "step", "drift", "grounded")],
        *[(name, np.float32, (LANES,)) for name in ("age", "blur", "onside", "farthest")],
        ("believed", np.float32),
        ("collector", np.int64),  # the team-mate who is nearest to a ball that rebounds from the kicker
        ("scramble", np.float32, (SCRAMBLE_COUNT,)),  # what decides whether he gets it
        ("tabled", np.int64),
        ("outrun_at", np.float64, (LANES,)),  # for each candidate, the slack of a team-mate to whom he leaves the ball
        ("features", FEATURES, (LANES,)),
        ("who", np.int64, (LANES,)),
        ("kicker", np.int64),
        *[(name, np.float64) for name in ("start_x", "start_y", "start_vx", "start_vy")],
        *[(name, np.float64) for name in ("kick_rate", "noise_per_push", "contact", "sidestep_rate")],
        *[(name, np.float64) for name in ("limit_x", "limit_y")],
        # The kick under way.
        *[(name, np.float64) for name in ("x", "y", "speed", "first_speed", "along_x", "along_y")],
        *[(name, np.float64) for name in ("place_variance", "covariance", "step_variance", "spread")],
        *[(name, np.float64) for name in ("inside", "stopped", "scored", "blocked", "crossing")],
        *[(name, np.float64, (2,)) for name in ("top_slack", "second_slack", "team_cycles")],
        ("first_cycle", np.int64),  # 1 where the risk of the kick's own cycle has been counted already
        ("fetch", np.int64),  # the cycle in which a dribbler is back at the ball; 0 for a pass or a shot
        ("fetch_slack", np.float64, (HORIZON + 2,)),  # his slack in each cycle until then
        ("cycle", np.int64),
        ("over", np.int64),
    ]
)


def new_race(scene: Scene, called: bool, assumptions: Assumptions = ASSUMPTIONS) -> NDArray[np.void]:
    """An array of one race, in the frame of `scene.attacking_right()`, for `set_scene` to complete.

    Python must hold it while it is used: a compiled record does not keep its array alive.
    """
    race = np.zeros(1, RACE)
    floats = race.view(np.float64)
    pack_scene(scene, floats[:SCENE_FLOATS])
    floats[SCENE_FLOATS:SET_UP_FLOATS] = called, *assumptions
    return race


@kernel
def to_lower_wing(setup: Record) -> float:
    """Mirror a scene that leans to y < 0, and give the factor on y. Both wings are then searched in one order."""
    ball = setup.ball
    lean = ball.y if ball.y != 0.0 else ball.vy
    for player in range(PLAYERS):
        if lean == 0.0 and setup.active[player]:
            state = setup.players[player]
            lean = state.y + state.vy + math.sin(math.radians(state.body)) * (abs(state.body) != 180.0)
    if lean >= 0.0:
        return 1.0
    mirror(setup)
    return -1.0


@kernel
def mirror(setup: Record) -> None:
    setup.ball.y, setup.ball.vy = 0.0 - setup.ball.y, 0.0 - setup.ball.vy
    for player in range(PLAYERS):
        state = setup.players[player]
        state.y, state.vy, state.body = 0.0 - state.y, 0.0 - state.vy, 0.0 - state.body


@kernel
def set_scene(race: Record) -> None:
    """Work out what every kick of a scene shares."""
    setup = race.setup
    ball, server, kicker = setup.ball, setup.server, int(setup.kicker)
    race.start_x, race.start_y, race.start_vx, race.start_vy = ball.x, ball.y, ball.vx, ball.vy
    race.kicker, race.sidestep_rate = kicker, motion.sidestep_rate(server)
    race.limit_x, race.limit_y = rules.ball_limits(server)
    state, kind = setup.players[kicker], setup.kinds[kicker]
    dx, dy, body = ball.x - state.x, ball.y - state.y, state.body
    race.kick_rate = max(kick.kick_rate(dx, dy, body, kind, server), 1e-3 * kind.kick_power_rate)
    handicap = min(kick.kick_handicap(dx, dy, body, kind, server), 0.5)
    ball_speed = math.hypot(ball.vx, ball.vy)
    race.noise_per_push = kick.kick_noise_limit(
        1.0 / max(race.kick_rate, 0.5 * kind.kick_power_rate), handicap, ball_speed, kind, server
    )
    race.contact = kind.player_size + server.ball_size
    race.tabled = race.fetch = 0

    for player in range(LANES):
        if player >= PLAYERS or not setup.active[player]:
            race.coast_x[0, player] = race.coast_y[0, player] = _FAR
            continue
        state, kind = setup.players[player], setup.kinds[player]
        age = 0.0 if player == kicker else setup.ages[player]
        course = race.unseen_speed * min(age, _LONGEST_COURSE) / max(kind.player_decay, 0.1)
        x, y, vx, vy = state.x + course * state.vx, state.y + course * state.vy, state.vx, state.vy
        opponent, keeper = player >= TEAM_SIZE, (int(setup.keepers) >> player) & 1
        race.keeper[player], race.offside[player] = keeper, setup.offside[player]
        race.grounded[player] = race.fall * setup.grounded[player]
        race.age[player], race.blur[player] = squash(age, 5.0), race.unseen_blur * min(age, _LONGEST_BLUR)
        race.control[player] = race.catch[player] = kick.kickable_radius(kind, server)
        if opponent and keeper:
            sure, farthest = motion.catch_radii(kind, server)
            race.catch[player] = max(race.control[player], (sure + farthest) / 2.0)
        race.farthest[player] = race.catch[player] + opponent * race.blur[player]
        face_x, face_y = from_polar(1.0, state.body)
        race.face_x[player], race.face_y[player], race.body[player] = face_x, face_y, state.body
        race.vx[player], race.vy[player] = vx, vy
        race.first_turn[player] = math.radians(motion.turn_angle(180.0, math.sqrt(vx * vx + vy * vy), kind))
        distance = math.sqrt((ball.x - x) ** 2 + (ball.y - y) ** 2) + 1e-9
        race.kick_distance[player] = distance
        race.faces_kick[player] = ((ball.x - x) * face_x + (ball.y - y) * face_y) / distance
        race.coast_x[0, player], race.coast_y[0, player], race.decay[player] = x, y, kind.player_decay
        share = 1.0 - race.tiredness * (1.0 - fitness(setup.stamina[player]))
        race.push[player] = share * motion.dash_acceleration(server.max_dash_power, 0.0, kind, server)
        race.top[player] = motion.top_speed(kind, server)
        race.drift[player], race.step[player] = 1.0, 0.0
    _survey(race)
    for _ in range(EARLY_CYCLES):
        extend_tables(race)


@kernel
def _survey(race: Record) -> None:
    """Work out what depends on where the teams stand as a whole."""
    setup = race.setup
    line = offside_line(race.start_x, race.coast_x[0, TEAM_SIZE:PLAYERS])
    mate = opponent = -_FAR
    ages, opponents, race.collector = 0.0, 0.0, NOBODY
    for player in range(PLAYERS):
        if not setup.active[player]:
            continue
        distance, ours = race.kick_distance[player], player < TEAM_SIZE
        race.onside[player] = squash(line - race.coast_x[0, player], 2.0) if ours and setup.offside_applies else 1.0
        if not ours:
            opponent, ages, opponents = min(opponent, distance), ages + race.age[player], opponents + 1.0
        elif distance < mate and player != race.kicker and not race.offside[player]:
            mate, race.collector = distance, player
    if mate > _SCRAMBLING_MATE and opponent > _SCRAMBLING_OPPONENT:
        race.collector = NOBODY
    race.believed = squash(ages / max(opponents, 1.0), 0.1)
    race.scramble[0], race.scramble[1], race.scramble[2] = 1.0, -squash(mate - 1.0, 1.0), squash(opponent - mate, 1.0)


@kernel
def squash(value: float, scale: float) -> float:
    """Into (-1, 1), so that no scene takes the network far from what it has seen."""
    return value / (scale + abs(value))


@kernel
def extend_tables(race: Record) -> None:
    """Add a cycle to the tables of where each player coasts to, and how far he dashes from there."""
    last = race.tabled
    for player in range(LANES):
        race.coast_x[last + 1, player] = race.coast_x[last, player] + race.drift[player] * race.vx[player]
        race.coast_y[last + 1, player] = race.coast_y[last, player] + race.drift[player] * race.vy[player]
        push: Any = race.push[player] if last >= race.grounded[player] else np.float32(0.0)
        race.step[player] = motion.running_step(race.step[player], push, race.decay[player], race.top[player])
        race.run[last + 1, player] = race.run[last, player] + race.step[player]
        race.drift[player] *= race.decay[player]
    race.tabled += 1
