"""What compiled code knows of an attack, beside the judge's play: the host's constants, minds and orders."""

from typing import NamedTuple

from soccerlab.trials.judge.state import COMMANDS, PLAY, record_of
from soccerlab.world.pitch import PLAYERS

LONGEST_ATTACK = 150  # cycles


class Host(NamedTuple):
    """The constants of the built-in players. The study `judge` fits them to the attacks of helios-base's logs."""

    notice: float = 0.85  # chance per cycle of noticing that a ball close by has changed its course
    notice_range: float = 100.0  # m at which that chance has fallen to 1/e
    reach_margin: float = 0.2  # m by which a runner wants the ball inside his reach
    attacking_power: float = 75.16  # dash power on the way to his place, while his team has the ball
    defending_power: float = 75.64
    supporting_power: float = 57.18  # near a team-mate who has the ball
    slack: float = 0.06  # of his distance from the ball, by which he may be off his place; 1 m at least
    tackle_nerve: float = 0.8  # the least chance of success at which he tackles
    pass_margin: float = 0.9  # m that he adds to an opponent's reach when he judges a pass
    dribble_margin: float = -0.49
    shot_margin: float = 0.2
    doubt: float = 0.48  # m: deviation of those margins from one decision to the next, for what he has not seen well


# What an order may ask for: the server's commands under their own numbers, and then the proxy's skills.
SKILLS = (
    *COMMANDS,
    *("go_to", "face", "intercept", "smart_kick", "hold", "clear", "aimed_catch"),
    *("host_tackle", "host_planner", "host_move", "host"),
)
GO_TO, FACE, INTERCEPT, SMART_KICK, HOLD, CLEAR, AIMED_CATCH, HOST_TACKLE, HOST_PLANNER, HOST_MOVE, HOST = range(
    len(COMMANDS), len(SKILLS)
)
MOST_STEPS = 8

# One thing to try. `x` and `y` are its point; `amount` is a power, a speed or a chance; `angle` is in degrees.
STEP = record_of(["skill", "x", "y", "amount", "angle", "within"])
SWEEPS, WATCHES_BALL, WATCHES_POINT = range(3)  # what his neck does
ORDER = record_of(
    ["look_x", "look_y"],
    whole=["count", "called", "neck"],  # of steps, 0 to leave the cycle to the host; the receiver to whom he calls
    flags=["host_shot", "host_scramble"],
    steps=(STEP, (MOST_STEPS,)),
)
MIND = record_of(
    [
        *("ball_x", "ball_y", "ball_vx", "ball_vy"),  # as he takes it to be
        *("home_x", "home_y"),  # his place in the formation
        *("dribble_x", "dribble_y"),  # where he means to meet the ball again
    ],
    [
        "ball_age",  # cycles since the ball changed its course without his noticing
        "dribbles_until",  # cycle
        "called_until",  # the cycle until which he runs for a pass that was called to him
        "set_ups",  # touches in a row with which he has prepared a kick
    ],
    ["chases", "tired"],
)
# The best kick that the host has found so far.
CHOICE = record_of(["worth", "vx", "vy", "x", "y", "misjudged"], ["receiver", "cycles"])
ATTACK = record_of(
    ["touch_x", "touch_y"],  # where the ball will next be reached
    ["attackers_cycles", "defenders_cycles"],  # until they can kick
    ["lost"],  # a defender has kicked a ball that no attacker could
    play=PLAY,
    host=record_of(Host._fields),
    choice=CHOICE,
    minds=(MIND, (PLAYERS,)),
    orders=(ORDER, (PLAYERS,)),
)
