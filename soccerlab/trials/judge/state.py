"""What the judge knows during a play-out: records with named fields, which compiled code passes by address.

The kicker's team is on the left and attacks +x.
"""

from collections.abc import Iterable
from typing import Any, NamedTuple

import numpy as np

from soccerlab.trials.rules import LONGEST_TRIAL
from soccerlab.world.physics import ServerParams
from soccerlab.world.pitch import PLAYERS
from soccerlab.world.scene_record import SCENE_RECORD, record_type
from soccerlab.world.scene_record import Record as Record

Records = Any  # an array of one of the types below, of which each element is a Record

OUTCOMES = ("kept", "lost", "offside", "caught", "out", "goal", "own_goal", "unreached")
KEPT, LOST, OFFSIDE, CAUGHT, OUT, GOAL, OWN_GOAL, UNREACHED = range(len(OUTCOMES))
OPEN = -1
NEVER = 1000  # cycles
FAR = 1e6  # m; where those stand who take no part
SIDESTEP_ANGLE = 5  # degrees between the entries of a game's `sidesteps`


class Behaviour(NamedTuple):
    """The judge's constants. The defaults come from the study `judge`."""

    attackers_notice: float = 0.79  # chance per cycle of noticing a kick that is close by and in front
    defenders_notice: float = 0.76
    notice_behind: float = 0.67  # share of that chance left with the ball straight behind
    notice_range: float = 98.33  # m at which the chance has fallen to 1/e
    distraction: float = 0.16  # chance that a player's mind is elsewhere, so that he notices far later
    misreading: float = 0.02  # deviation of the ball's velocity as first seen, as a share of its speed
    attackers_margin: float = 0.27  # m by which a runner wants the ball inside his reach
    defenders_margin: float = 0.10
    doubt: float = 2.23  # cycles: deviation of a player's idea of his own lead over the others
    eagerness: float = 0.39  # cycles behind a team-mate at which an attacker still runs
    give_up: float = 3.48  # cycles behind the defenders at which an attacker does not run
    attackers_carry_on: float = 0.10  # share of his forward speed that a player not after the ball keeps up
    defenders_carry_on: float = 0.85
    pressing: float = 0.40  # chance that the nearest defender is closing in on the kicker
    tackling: float = 0.65  # chance per cycle of trying a good tackle on a ball that is otherwise lost
    defenders_eagerness: float = 0.27  # as `eagerness` and `give_up`
    defenders_give_up: float = 3.56
    contesting: float = 0.21  # chance that a defender kicks or tackles together with the kicker, if he can
    tackle_nerve: float = 0.83  # the least chance of success that makes a tackle good
    persistence: float = 0.94  # share of carrying on that is left after a cycle
    attackers_follow: float = 0.24  # share of a dash with which the others follow a ball at top speed
    defenders_follow: float = 0.30
    attackers_pace: float = 0.97  # share of his power that a runner uses
    defenders_pace: float = 0.90
    second_thoughts: float = 0.20  # chance per cycle that a player's doubt changes
    kickers_lag: float = 0.50  # cycles by which his team-mates think the kicker slower than he is
    soft_kick_notice: float = 0.93  # share of the chance to notice that is left for the softest kick
    deference: float = 0.67  # chance that a team-mate stays away from a ball that is another's, such as the kicker's
    defenders_deference: float = 0.28
    closing_pace: float = 0.72  # share of his pace at which the first of a team closes in on such a ball otherwise


def record_of(floats: Iterable[str] = (), whole: Iterable[str] = (), flags: Iterable[str] = (), **others: Any) -> Any:
    fields: list[tuple] = [(name, np.float64) for name in floats] + [(name, np.int64) for name in whole]
    fields += [(name, *(kind if isinstance(kind, tuple) else [kind])) for name, kind in others.items()]
    return record_type(fields + [(name, np.bool_) for name in flags])


_BY_CYCLE = (np.float64, (LONGEST_TRIAL + 1,))

_SCENE_FIELDS: dict[str, Any] = {name: SCENE_RECORD[name] for name in SCENE_RECORD.names or () if name != "server"}
# A SCENE_RECORD with two tables after it. The server's parameters lie loose, so that a game serves as `ServerParams`.
GAME = record_of(
    ServerParams._fields,
    **_SCENE_FIELDS,
    rolls=_BY_CYCLE,  # the way of a free ball in so many cycles, for a first step of 1
    sidesteps=(np.float64, (180 // SIDESTEP_ANGLE + 1,)),  # the share of a forward dash that goes in each direction
)
BEHAVIOUR = record_of(Behaviour._fields)
BALL = record_of(
    [
        *("x", "y", "vx", "vy", "last_x", "last_y"),
        *("push_x", "push_y"),  # m/cycle²: what this cycle's kicks and tackles add up to
        "kick_strength",  # m/cycle², of the kicker's
        *("shove_x", "shove_y"),
    ],
    ["cycle", "shoves"],
    [
        "collided",
        "lies_ready",  # for a restart that has yet to be taken
        "disturbed",  # it has left its course in the last cycle
        "touched",  # by somebody else than the kicker
        "shielded",  # from the defenders, by the rules of a goal kick
    ],
)
PLAYER = record_of(
    [
        *("x", "y", "vx", "vy", "body", "face_x", "face_y"),  # `face` is the unit vector of `body`
        *("start_face_x", "start_face_y"),
        "reach",  # m: his kickable radius
        "dash",  # m/cycle², of his full dash
        "cruise",  # m/cycle² straight ahead, while he is not after the ball
        "follow",  # m/cycle² for each m/cycle of the ball, likewise
        "alertness",  # his chance per cycle of noticing the kick
        *("doubt", "misread_x", "misread_y"),  # his errors, in standard deviations
        *("shove_x", "shove_y"),  # m: what the collisions of one pass add up to
    ],
    [
        "arrival",  # cycles from now until he can have the ball; NEVER if he is far behind his team's first
        "not_before",  # a cycle before which he cannot have it
        "notices_at",  # cycle; 0 until it matters, and is drawn
        "busy_until",  # the first cycle in which he is off the ground
        "shoves",
    ],
    ["active", "attacking", "keeper", "stays_home", "running", "defers", "collided", "hit_by_ball"],
    start=SCENE_RECORD["players"].base,
    kind=SCENE_RECORD["kinds"].base,
    coasts=_BY_CYCLE,  # as `rolls`, for him
    runs=_BY_CYCLE,  # the distance that n full dashes add to his coasting
)
# The soonest arrival of a team, whose it is, and the next.
TEAM = record_of(whole=["soonest", "first", "second_soonest"])
DICE = record_of(state=np.uint64)  # never 0
RESULT = record_of(["end_x", "end_y"], ["outcome", "first", "cycles"])

# Play that goes on after the first touch takes the server's commands, and has its stamina and its referee.
COMMANDS = ("none", "dash", "turn", "kick", "tackle", "catch")
NONE, DASH, TURN, KICK, TACKLE, CATCH = range(len(COMMANDS))
DRAWN, SUCCEEDS, FAILS = range(3)
COMMAND = record_of(
    [
        "power",
        "direction",  # degrees from the body; of a turn, its moment
        *("right_power", "right_direction"),  # of a dash on two legs, of which the others are the left leg's
    ],
    ["kind", "luck"],  # A tackle or a catch is DRAWN, unless a log tells how it went.
    ["two_legs", "foul"],
)
CONDITION = record_of(
    ["stamina", "effort", "recovery", "capacity"],
    [
        "shown",  # the bits of logs.flags that a log would have for him
        "tackles",  # tried so far
        "may_catch_at",  # cycle
    ],
    ["offside", "can_kick"],
)
PLAY = record_of(
    whole=[
        "call",  # the play mode with which the referee has stopped play, by its number; 0 while play goes on
        "last_touch",  # who had it
        "taker",  # of the restart, until somebody else has touched the ball
    ],
    flags=[
        "taker_dashed",
        "back_pass",  # a defender has played the ball last, so his goalkeeper may not catch it
    ],
    game=GAME,
    ball=BALL,
    dice=DICE,
    players=(PLAYER, (PLAYERS,)),
    conditions=(CONDITION, (PLAYERS,)),
    commands=(COMMAND, (PLAYERS,)),
    teams=(TEAM, (2,)),
)
