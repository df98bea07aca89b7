"""The summary of the corpus's teams that findings are measured against."""

import re
from collections import defaultdict
from collections.abc import Iterable

import numpy as np

from soccerlab.analysis.norms import Norms, fit_norms
from soccerlab.analysis.tallies import MEMBERS, Squad, Tally, line_up
from soccerlab.logs import Match
from soccerlab.value import rate_positions
from soccerlab.world.numeric import Floats
from soccerlab.world.pitch import TEAM_SIZE

_EVERY = 50  # frames between two positions from which each player is taken away
_SAME_PROGRAM = {"HELIOS_base": "helios", "Cyrus2D_base": "cyrusbase"}

Sides = tuple[Tally, Tally]


def pairings(matches: Iterable[list[Tally]]) -> dict[tuple[str, str], list[Sides]]:
    """For each program against each other, its tallies and its opponent's."""
    found = defaultdict(list)
    for tallies in matches:
        left, right = (tally._replace(team=_program(tally.team)) for tally in tallies)
        for own, other in ((left, right), (right, left)):
            found[own.team, other.team].append((own, other))
    return dict(sorted(found.items()))


def _program(team: str) -> str:
    """A team that meets itself has a 2 after its name on one side."""
    name = re.sub(r"(_2|(?<=_base)2)$", "", team)
    return _SAME_PROGRAM.get(name, name)


def absences(match: Match, tallies: list[Tally]) -> Floats:
    """(2, 11): by how much a side's chances fall, and its opponents' rise, without the player of each slot.

    Both are shares of the two sides' chances together, and means over the two sides.
    """
    frames = np.flatnonzero(match.play_on)[::_EVERY]
    balls, players = match.ball[frames], match.players[frames]
    whole = rate_positions(balls, players, match.active[frames], physics=match.physics).sum(axis=0)
    costs = np.zeros((2, TEAM_SIZE))
    for side, tally in enumerate(tallies):
        for slot, player in enumerate(side * TEAM_SIZE + line_up([tally])):
            active = match.active[frames]
            active[:, player] = False
            change = rate_positions(balls, players, active, physics=match.physics).sum(axis=0) - whole
            costs[:, slot] += -change[side], change[1 - side]
    return costs / 2 / whole.sum()


def corpus_norms(matches: list[list[Tally]], costs: list[Floats]) -> Norms:
    """From each match's tallies and `absences`."""
    squads = [Squad.of([own for own, _ in sides]) for sides in pairings(matches).values()]
    return fit_norms(squads, np.maximum(np.mean(costs, axis=0), 0.0) @ MEMBERS)
