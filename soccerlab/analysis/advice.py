"""The report's summary: what stands out in a team's matches, with the counts behind it and what to do about it."""

from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from soccerlab.analysis.counts import THIRD, TIRED
from soccerlab.analysis.goals import in_words
from soccerlab.analysis.scouting import best_posts
from soccerlab.analysis.team_study import TeamStudy
from soccerlab.world.pitch import GOAL_AREA_HALF_WIDTH

_FEWEST = 3  # events that may be called a habit
_CLEAR = 2.0  # standard errors
_OFTEN_TIRED = 0.1  # of open play
_MANY_OFFSIDES = 2.0  # a match
_AGAINST_GOALS = {
    "set play": ("set plays", "Rehearse the marking at restarts.", "Play for restarts near its goal."),
    "counter-attack": ("counter-attacks", "Keep cover behind the ball.", "Go forward at once after winning the ball."),
    "build-up": ("longer attacks", "Look at the marking in and around the area.", "Keep the ball and wait for a gap."),
}


class Finding(NamedTuple):
    strength: bool  # else a weakness
    headline: str
    evidence: str
    as_its_coach: str
    against_it: str
    section: str  # of the report, which has the details


def findings(study: TeamStudy) -> list[Finding]:
    """Each rule speaks only where it has at least three events to go by."""
    rules = (_way_to_goal, _key_player, _conceding, _costly_losses, _passing, _set_plays, _offsides, _tiredness)
    return [finding for rule in rules for finding in rule(study)]


def _commonest(values: pd.Series) -> Iterator[tuple[Any, int]]:
    """The value that comes most often and its count, unless another comes as often or it is too rare for a habit."""
    counts = values.value_counts()
    if len(counts) and counts.iloc[0] >= _FEWEST and (counts.iloc[1:] < counts.iloc[0]).all():
        yield counts.index[0], int(counts.iloc[0])


def _way_to_goal(study: TeamStudy) -> Iterator[Finding]:
    attacks = study.profile.attacks
    y = np.array([approach[-1, 1] for approach in attacks.approach])
    lanes = {
        "on its left": (-np.inf, -GOAL_AREA_HALF_WIDTH),
        "through the middle": (-GOAL_AREA_HALF_WIDTH, GOAL_AREA_HALF_WIDTH),
        "on its right": (GOAL_AREA_HALF_WIDTH, np.inf),
    }
    ways = pd.Series([next(way for way, (_, top) in lanes.items() if each <= top) for each in y], attacks.index)
    for way, _ in _commonest(ways):
        used = ways == way
        post = best_posts(attacks[used], 1, lanes[way]).iloc[0]
        yield Finding(
            True,
            f"It enters the area most often {way}.",
            f"{used.sum()} of {len(y)} entries came that way, and brought {attacks.goal[used].sum()} of the "
            f"{attacks.goal.sum()} goals that followed an entry.",
            "Check that the other ways to goal work too, since an opponent can learn this one.",
            f"Put a defender near ({post.x:.0f}, {post.y:.0f}), which {post.attacks:.0f} of those attacks passed.",
            "routes",
        )


def _key_player(study: TeamStudy) -> Iterator[Finding]:
    players = study.players[(study.players.value_added > 0) & (study.players.passes + study.players.shots >= _FEWEST)]
    for best in players.nlargest(1, "value_added").itertuples():
        yield Finding(
            True,
            f"Number {best.shirt} does most to bring a goal nearer.",
            f"His play on the ball added {best.value_added / best.matches:.2f} goals a match. "
            f"In all, he scored {best.goals:.0f} and set up {best.assists:.0f}.",
            "Get the ball to him early.",
            "Mark him tightly.",
            "players",
        )


def _conceding(study: TeamStudy) -> Iterator[Finding]:
    origins = study.goals.origin[~study.goals.own]
    for origin, count in _commonest(origins):
        name, mend, exploit = _AGAINST_GOALS[origin]
        evidence = f"They brought {count} of the {len(origins)} goals against it."
        yield Finding(False, f"It concedes most from {name}.", evidence, mend, exploit, "matches")


def _costly_losses(study: TeamStudy) -> Iterator[Finding]:
    losses = study.profile.losses
    deep = losses[(losses.x < -THIRD) & (losses.player > 0)]
    for shirt, count in _commonest(deep.player):
        yield Finding(
            False,
            f"Number {shirt} loses the ball most often near its own goal.",
            f"He has {count} of the team's {len(deep)} losses in its own third.",
            "Give him a safe pass, or let him clear the ball sooner.",
            "Press him when he gets the ball.",
            "losses",
        )


def _passing(study: TeamStudy) -> Iterator[Finding]:
    kinds = study.passes
    error = np.sqrt(kinds.expected * (1 - kinds.expected) / kinds.passes)
    short = kinds[(kinds.expected - kinds.completion > _CLEAR * error) & (kinds.passes >= _FEWEST)]
    short = short.assign(missing=(short.expected - short.completion) * short.passes)
    for row in short.nlargest(1, "missing").itertuples():
        name = "crosses" if row.kind == "cross" else f"{row.kind} passes"
        yield Finding(
            False,
            f"Its {name} are completed less often than they should be.",
            f"{row.completion:.0%} of {row.passes:.0f} were completed, against an expected {row.expected:.0%}.",
            "Check that the receiver notices them, and runs in time.",
            "Go for these passes even when they look safe.",
            "passing",
        )


def _set_plays(study: TeamStudy) -> Iterator[Finding]:
    own = study.set_plays[study.set_plays.own]
    for row in own[own.shots >= _FEWEST].nlargest(1, "shots").itertuples():
        name = f"{in_words(row.set_play)}s"
        evidence = f"Its {row.taken} {name} led to {row.shots} shots, of which {row.goals} went in."
        advice = "Keep that routine.", "Watch them, and prepare the marking."
        yield Finding(True, f"Its {name} lead to shots.", evidence, *advice, "set-plays")
    for row in own[(own.taken - own.kept >= _FEWEST) & (own.kept < 0.7 * own.taken)].head(1).itertuples():
        name = f"{in_words(row.set_play)}s"
        evidence = f"Only {row.kept} of {row.taken} reached a team-mate."
        advice = "Have a player come short for them.", "Mark every receiver at them."
        yield Finding(False, f"Its {name} often go astray.", evidence, *advice, "set-plays")


def _offsides(study: TeamStudy) -> Iterator[Finding]:
    counts = study.stats.offsides[study.stats.own]
    if counts.mean() >= _MANY_OFFSIDES and counts.sum() >= _FEWEST:
        advice = "Let the forwards check the line before they run.", "Hold a high, flat line."
        yield Finding(False, "It is often offside.", f"{counts.mean():.1f} times a match.", *advice, "statistics")


def _tiredness(study: TeamStudy) -> Iterator[Finding]:
    for worst in study.players[study.players.tired >= _OFTEN_TIRED].nlargest(1, "tired").itertuples():
        evidence = f"His stamina is under {TIRED:,.0f} for {worst.tired:.0%} of open play."
        advice = "Let him run less without the ball.", "Attack his part of the pitch late in each half."
        yield Finding(False, f"Number {worst.shirt} runs out of stamina.", evidence, *advice, "players")
