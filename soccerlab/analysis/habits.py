"""What the report measures of each player, line and team, how it is put into words, and what it costs.

`findings` has the method. In the words, {s}, {es}, {is}, {does} and {his} fit one player or many.
"""

from typing import Literal, NamedTuple

from soccerlab.analysis.openings import OPENINGS

Phase = Literal["attack", "defence", "both"]
Who = Literal["players", "outfield", "goalkeeper", "team"]
# In what a difference is paid: a share of a player, lost balls, goals, a share of the attacks for or against the
# team, or, for a choice on the ball, whatever the same players' results on the ball show.
Currency = Literal["player", "balls", "goals", "made", "allowed", "results"]
CAUSE, MEANS, OUTCOME = 0, 1, 2  # Of two findings on one topic, the earlier in this chain is told first.


_PLAY, _SHOTS = ("losses", "value"), ("shot_value",)


class Habit(NamedTuple):
    """The mean of something that a player or a team does again and again."""

    label: str
    unit: str  # "%" for a share, which tables hold from 0 to 1
    more: str  # what a high value says; empty if that is not worth telling, or would only repeat the score
    less: str
    better: int  # 1 if more is better, -1 if less is, 0 if either extreme may be wrong
    step: float  # the least difference worth telling
    topic: str
    stage: int
    currency: Currency
    who: Who = "players"
    absent_at: float = 1.0  # for the currency "player": the difference at which he is about as good as absent
    phase: Phase = "defence"  # whose chances it bears on: the team's own, its opponents', or both
    results: tuple[str, ...] = ()  # for the currency "results": the habits that show them


def _place(label: str, more: str, less: str, *, phase: Phase = "defence", who: Who = "outfield") -> Habit:
    absent_at, step = (8.0, 1.0) if who == "goalkeeper" else (15.0, 2.0)
    return Habit(label, "m", more, less, 0, step, "movement", CAUSE, "player", who, absent_at, phase)


def _choice(label: str, unit: str, more: str, less: str, step: float, results: tuple[str, ...] = _PLAY) -> Habit:
    return Habit(label, unit, more, less, 0, step, "ball", CAUSE, "results", phase="attack", results=results)


def _failure(label: str, more: str, less: str, topic: str = "ball", stage: int = OUTCOME) -> Habit:
    return Habit(label, "%", more, less, -1, 0.04, topic, stage, "balls")


# fmt: off
_RUNNING = {
    "tired": Habit("Share of open play with stamina under 2,400", "%", "run{s} out of stamina", "", -1, 0.03,
                   "movement", CAUSE, "player", absent_at=1.0, phase="both"),
    "stamina": Habit("Mean stamina in open play", "", "", "{is} short of stamina", 1, 600.0,
                     "movement", CAUSE, "player", absent_at=5000.0, phase="both"),
    "top_speed": Habit("Top speed", "m/cycle", "", "sprint{s} slowly", 1, 0.05,
                       "movement", CAUSE, "player", absent_at=0.6, phase="both"),
    "pace": Habit("Speed while on the move", "m/cycle", "move{s} fast", "move{s} slowly", 1, 0.03,
                  "movement", MEANS, "player", absent_at=0.5, phase="both"),
    "running": Habit("Distance run in 100 cycles of open play", "m", "cover{s} much ground", "cover{s} little ground",
                     1, 3.0, "movement", MEANS, "player", "outfield", 45.0, "both"),
    "tracking_back": Habit("Speed towards the own goal when the opponents have the ball behind", "m/cycle",
                           "get{s} back quickly", "{is} slow to get back behind the ball", 1, 0.06,
                           "movement", MEANS, "player", "outfield", 1.5),
    "reaction": Habit("Time to start running after a pass to the space nearby", "cycles", "react{s} late to passes",
                      "react{s} early to passes", -1, 0.4, "movement", MEANS, "player", "outfield", 12.0, "both"),
}
_PLACES = {
    "depth_defending": _place("Distance from the own goal line without the ball",
                              "stay{s} far upfield without the ball", "drop{s} very deep without the ball"),
    "depth_attacking": _place("Distance from the own goal line with the ball",
                              "push{es} far up in attack", "stay{s} far back in attack", phase="both"),
    "width_defending": _place("Distance from the pitch's middle line without the ball",
                              "stay{s} very wide without the ball", "defend{s} very narrowly, leaving the wings"),
    "width_attacking": _place("Distance from the pitch's middle line with the ball",
                              "stay{s} very wide in attack", "crowd{s} the middle in attack", phase="attack"),
    "lean": _place("Mean place across the pitch, to the right", "stand{s} far to the right",
                   "stand{s} far to the left", phase="both"),
    "shift": _place("Shift towards the wing that the ball is on", "{is} drawn far across to the ball's wing",
                    "{does} not shift across with the ball")._replace(stage=MEANS),
    "ball_distance": _place("Distance from the ball", "stay{s} far from the ball",
                            "crowd{s} round the ball", phase="both")._replace(stage=MEANS),
    "marking": Habit("Distance to the nearest opponent when defending near the own goal", "m",
                     "leave{s} opponents unmarked", "mark{s} closely", -1, 0.7,
                     "movement", MEANS, "player", "outfield", 12.0),
    "pressing": Habit("Distance from an opponent on the ball, as the nearest player", "m",
                      "give{s} the man on the ball room", "close{s} down the man on the ball", -1, 0.5,
                      "movement", MEANS, "player", "outfield", 10.0),
    "space": Habit("Distance to the nearest opponent when attacking in their half", "m", "find{s} space in attack",
                   "{does} not get free in attack", 1, 0.7, "movement", OUTCOME, "player", "outfield", 20.0, "attack"),
    "offside": Habit("Share of the team's possession spent in an offside position", "%", "stand{s} offside", "",
                     -1, 0.03, "movement", CAUSE, "player", "outfield", 0.7, "attack"),
}
_GOALKEEPER = {
    "off_line": _place("Distance from the goal line with the ball within 35 m", "stand{s} far off {his} line",
                       "stay{s} on {his} line", who="goalkeeper"),
    "sweeping": _place("Distance from the goal line with the ball further away", "roam{s} far from {his} goal",
                       "", who="goalkeeper")._replace(absent_at=30.0),
    "angle": Habit("Distance from the line between the ball and the middle of the goal", "m",
                   "leave{s} one side of the goal open", "cover{s} the angle well", -1, 0.4,
                   "movement", MEANS, "player", "goalkeeper", 6.0),
    "dive": Habit("Speed while a shot is on its way", "m/cycle", "", "{is} slow to go for shots", 1, 0.06,
                  "movement", MEANS, "player", "goalkeeper", 1.0),
    "saves": Habit("Goals conceded for each shot, beyond the shots' chances", "goals", "let{s} in stoppable shots",
                   "stop{s} more shots than expected", -1, 0.05, "movement", OUTCOME, "goals", "goalkeeper"),
}
_DUELS = {
    "tackling": Habit("Tackles tried in 100 cycles within 2 m of an opponent's ball", "", "", "seldom tackle{s}",
                      1, 1.0, "duels", CAUSE, "player", "outfield", 80.0),
    "grounded": Habit("Share of open play spent on the ground after a tackle", "%",
                      "go{es} to ground in tackles too often", "", -1, 0.01, "duels", CAUSE, "player", "players", 0.3),
    "missed_tackles": _failure("Share of tackles that miss the ball", "miss{es} tackles", "", "duels", MEANS),
    "fouls": _failure("Share of challenges that are fouls", "commit{s} many fouls", "", "duels", MEANS),
    "dribbled_past": _failure("Share of the dribbles nearby that keep the ball", "let{s} dribblers go by",
                              "stop{s} dribblers", "duels"),
}
_ON_THE_BALL = {
    "looking": _choice("Turn of the head in a cycle", "°", "", "seldom look{s} around", 6.0),
    "pass_speed": _choice("Speed of a pass", "m/cycle", "hit{s} {his} passes very hard",
                          "hit{s} {his} passes softly", 0.12),
    "pass_length": _choice("Length of a pass", "m", "play{s} long passes", "play{s} very short passes", 2.0)
                   ._replace(stage=MEANS),
    "pass_direction": _choice("Share of passes that go backwards", "%", "pass{es} backwards",
                              "hardly pass{es} backwards", 0.06),
    "holding": _choice("Time on the ball before parting with it", "cycles", "keep{s} the ball long before passing",
                       "part{s} with the ball at once", 1.5),
    "carrying": _choice("Distance dribbled for each time on the ball", "m", "dribble{s} far",
                        "hardly dribble{s}", 1.0)._replace(stage=MEANS),
    "clearing": _failure("Share of the times on the ball that end in a clearance or out of play",
                         "kick{s} the ball away or out of play", "", stage=MEANS),
    "risky_passes": _failure("Share of passes that the pass model expects to fail",
                             "play{s} risky or inaccurate passes", "choose{s} safe passes", stage=MEANS),
    "failed_passes": _failure("Share of passes that fail, beyond what the pass model expects",
                              "lose{s} passes that should arrive", "complete{s} more passes than expected"),
    "offside_passes": _failure("Share of passes that end in offside", "pass{es} to players who are offside", "")
                      ._replace(step=0.02),
    "receiving": _failure("Share of the passes played this way that do not arrive, beyond what is expected",
                          "fail{s} to collect passes", "", "movement"),
    "failed_dribbles": _failure("Share of dribbles that lose the ball", "lose{s} the ball when dribbling",
                                "keep{s} the ball when dribbling"),
    "losses": _failure("Share of the times on the ball that end in a loss", "lose{s} the ball often",
                       "seldom lose{s} the ball"),
    "value": Habit("Value added each time on the ball", "goals", "", "", 1, 0.004, "ball", OUTCOME, "goals"),
    "restarts": _failure("Share of restarts that lose the ball", "give{s} the ball away at restarts", "", "restarts"),
}
_SHOOTING = {
    "shot_distance": _choice("Distance of a shot, or of a hard kick at the goal that is lost", "m",
                             "shoot{s} from far out", "", 2.0, _SHOTS),
    "shooting": Habit("Share of the times on the ball within 18 m of the goal that end in a shot", "%", "",
                      "hesitate{s} to shoot", 1, 0.06, "ball", CAUSE, "results", "outfield", 1.0, "attack", _PLAY),
    "shot_speed": _choice("Speed of a shot", "m/cycle", "", "shoot{s} softly", 0.15, _SHOTS)._replace(better=1),
    "shot_value": Habit("Value added by a shot", "goals", "", "", 1, 0.05, "ball", OUTCOME, "goals"),
    "finishing": Habit("Goals for each shot, beyond its chance", "goals", "score{s} more than {his} chances promise",
                       "waste{s} {his} chances", 1, 0.05, "ball", OUTCOME, "goals", "outfield", phase="attack"),
}
# fmt: on

# The ways to sort dangerous attacks. A wing is that of the team which the finding is about.
WAYS = {
    **{kind.replace(" ", "_"): f"from a {kind}" for kind in OPENINGS},
    "pass": "from plain passes in and around the area",
    "left": "down {his} left",
    "middle": "through the middle",
    "right": "down {his} right",
    "first_half": "in the first half",
    "second_half": "in the second half",
    "late": "late in each half",
}


def _attacks(way: str, currency: Currency) -> Habit:
    made = currency == "made"
    label = f"Share of the dangerous attacks {'made' if made else 'allowed'}"
    words = f"{'make{s} {his} chances' if made else 'concede{s} chances'} {WAYS[way]}"
    phase: Phase = "attack" if made else "defence"
    return Habit(label, "%", words, "", 1 if made else -1, 0.05, currency, OUTCOME, currency, "team", phase=phase)


HABITS: dict[str, Habit] = {
    **_RUNNING,
    **_PLACES,
    **_GOALKEEPER,
    **_DUELS,
    **_ON_THE_BALL,
    **_SHOOTING,
    "wing": _choice(
        "Mean place of the ball across the pitch when attacking, to the right",
        "m",
        "attack{s} mostly down {his} right",
        "attack{s} mostly down {his} left",
        3.0,
    )._replace(who="team"),
    **{f"{currency}_{way}": _attacks(way, currency) for currency in ("made", "allowed") for way in WAYS},
}
