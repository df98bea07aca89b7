"""The record in which compiled code rates a position: the position, the network's weights, and room to work.

With all in one record the compiler knows that no two arrays overlap, and runs each loop on several numbers at once.
For that, too, a team has `LANES` places, of which the last are always absent.
"""

import numpy as np

from soccerlab.value.inputs import Attacker, Defender, Whole
from soccerlab.world.motion import roll_distance
from soccerlab.world.physics import ServerParams
from soccerlab.world.pitch import NOBODY, PLAYERS
from soccerlab.world.scene_record import Record, record_type

LANES, KICKS, SPOTS = 16, 64, 48
RATINGS, WIDTH = 24, 64  # of each player; of the hidden layers
BLOCK = 16  # inputs of a layer that are added up in one pass
_JOINED = len(Whole) + 2 * RATINGS
FIRST_INPUTS = _JOINED + -_JOINED % BLOCK
RACE_CYCLES = (0, 1, 2, 3, 4, 5, 7, 9, 11, 14, 18, 24, 34)


def _floats(*names: str, shape: tuple[int, ...] = ()) -> np.dtype:
    return record_type([(name, np.float64, shape) for name in names])


def _singles(*names: str, count: int) -> np.dtype:
    return record_type([(name, np.float32, (count,)) for name in names])


_MOVING = _floats("x", "y", "vx", "vy")
_TEAM = _singles("x", "y", "vx", "vy", "present", count=LANES)
RATER = record_type(
    [
        # The position, in the log's own frame. Rating it changes none of these.
        ("ball", _MOVING),
        ("players", _MOVING, (PLAYERS,)),
        ("active", np.float64, (PLAYERS,)),
        *[(name, np.float64) for name in ("restart", "waiting", "indirect")],  # as in `referee.Positions`
        ("rules", _floats("ball_decay", "ball_size", "goal_width", "use_offside", "keepaway")),
        # The position as the rated side sees it, attacking +x
        ("seen_ball", _MOVING),
        ("own", _TEAM),
        ("other", _TEAM),
        ("race", _floats("cycles", "rolled", "x", "y", "ours", "theirs", "lead", "goes_on", shape=(LANES,))),
        ("meeting", _floats("x", "y", "cycles", "ours", "theirs", "lead", "wing", "to_goal")),
        ("offside_line", np.float64),
        ("kicks", _singles("x", "y", "ux", "uy", "length", "slowness", "room", count=KICKS)),
        ("spots", _singles("x", "y", "squared_gap", count=SPOTS)),
        ("to_attacker", np.float32, (LANES,)),  # m², from each defender
        ("whole", np.float32, (len(Whole),)),
        ("attackers", np.float32, (len(Attacker), LANES)),
        ("defenders", np.float32, (len(Defender), LANES)),
        # The network
        ("attacker_weights", np.float32, (len(Attacker), RATINGS)),
        ("defender_weights", np.float32, (len(Defender), RATINGS)),
        ("first_weights", np.float32, (FIRST_INPUTS, WIDTH)),
        ("second_weights", np.float32, (WIDTH, WIDTH)),
        *[(name, np.float32, (WIDTH,)) for name in ("first_bias", "second_bias", "out_weights", "first", "second")],
        ("joined", np.float32, (FIRST_INPUTS,)),
        ("ratings", np.float32, (2, RATINGS, LANES)),
        ("out_bias", np.float64),
    ]
)


def new_rater(server: ServerParams) -> Record:
    """A `RATER` for open play under these rules, with no players and no weights."""
    rater = np.zeros(1, RATER)[0]
    rater["restart"] = NOBODY
    rater["rules"] = tuple(getattr(server, name) for name in rater["rules"].dtype.names)
    rater["race"]["cycles"][: len(RACE_CYCLES)] = RACE_CYCLES
    rater["race"]["rolled"] = roll_distance(1.0, rater["race"]["cycles"], server.ball_decay)
    return rater
