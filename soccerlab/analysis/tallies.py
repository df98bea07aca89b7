"""The habits of a side in one match as small sums, and those of many matches by position."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd

from soccerlab.analysis.action_values import value_timeline
from soccerlab.analysis.counts import detailed_actions
from soccerlab.analysis.habit_samples import EVERY, STRETCHES, habit_samples, sampled_frames, stretches
from soccerlab.analysis.habits import HABITS, Habit
from soccerlab.analysis.openings import Opening, find_openings
from soccerlab.logs import Match
from soccerlab.models import SHIPPED_MODELS, Models
from soccerlab.value.model import can_be_rated
from soccerlab.value.referee import HORIZON
from soccerlab.world.numeric import Floats, Ints, Singles
from soccerlab.world.pitch import LEFT, PLAYERS, RIGHT, SIDE_OF_PLAYER, TEAM_SIZE, as_left_team, facing_right

FEWEST_PLAYERS = 9  # on each side, for a match to be set beside the corpus
# Each outfield position's usual place from the team's middle, in m, and the shirt that most teams give it.
POSITIONS = {
    "left back": (-13, -16, 4),
    "left centre back": (-16, -5, 2),
    "right centre back": (-16, 5, 3),
    "right back": (-13, 16, 5),
    "holding midfielder": (-5, 0, 6),
    "left midfielder": (3, -9, 7),
    "right midfielder": (3, 9, 8),
    "left winger": (16, -19, 9),
    "right winger": (16, 19, 10),
    "centre forward": (18, 0, 11),
}
GOALKEEPER, OUTFIELD, TEAM = "goalkeeper", "outfield players", "team"
# The slots of each group, the larger groups first. Slot 0 is the goalkeeper's, and the positions follow.
LINES = {"backs": (1, 2, 3, 4), "midfielders": (5, 6, 7), "forwards": (8, 9, 10)}
GROUPS = {
    TEAM: tuple(range(TEAM_SIZE)),
    OUTFIELD: tuple(range(1, TEAM_SIZE)),
    **LINES,
    "centre backs": (2, 3),
    "full backs": (1, 4),
    "wingers": (8, 9),
    GOALKEEPER: (0,),
    **{position: (slot,) for slot, position in enumerate(POSITIONS, 1)},
}
MEMBERS = np.array([[slot in slots for slots in GROUPS.values()] for slot in range(TEAM_SIZE)], float)
# Off the root of the metres between a player and a position, if his shirt is the usual one there, or in that line.
_USUAL_SHIRT, _USUAL_LINE = 0.7, 1.5
_LAST_SHIRTS = (5, 8)  # of the backs, and of the midfielders
_STEP = 5  # frames
_AFTERMATH = 40  # frames after a moment, whose highest chance says how much it mattered


class Tally(NamedTuple):
    """One side in one match. Habits are in the order of `HABITS`, and players in that of their shirts."""

    match: str
    team: str
    sums: Singles  # (stretches, habits, 11)
    counts: Singles
    moments: Ints  # (2, habits, 11): the row of the next two that best shows a low value, and a high one
    cycles: Ints
    positions: np.ndarray  # (rows, 23, 2), attacking +x: this side's players, the others, and the ball
    weights: Singles  # (2, habits, 11): how well a moment shows it; 0 if there is none
    places: Floats  # (11, 2): mean places, attacking +x; NaN for the absent
    keeper: int
    made: float  # the goals that its chance of scoring adds up to
    allowed: float
    loss: float  # what a loss of the ball costs it on average, in goals

    def without_moments(self) -> "Tally":
        """Smaller, for an opponent."""
        return self._replace(positions=self.positions[:0].copy())


def rough_timeline(match: Match, models: Models) -> Floats:
    """`value_timeline`, rated at every fifth frame. Neither a peak nor the choice of a moment needs more."""
    return value_timeline(match, np.arange(0, len(match), _STEP), models=models).repeat(_STEP, axis=0)[: len(match)]


def tallies_of(match: Match, models: Models = SHIPPED_MODELS) -> list[Tally]:
    """`tally_match`, for a caller who needs nothing else of the match."""
    actions = detailed_actions(match, models)
    return tally_match(match, actions, find_openings(match, actions, models), rough_timeline(match, models))


def tally_match(match: Match, actions: pd.DataFrame, openings: list[Opening], timeline: Floats) -> list[Tally]:
    """The left side and the right; neither for a match that is unlike the corpus's. `timeline` is of every frame."""
    frames = sampled_frames(match)
    present = match.active[frames].sum(axis=0)
    fielded = (2 * present > len(frames)).reshape(2, -1).sum(axis=1)
    if not can_be_rated(match.physics) or "touches" in match.missing or fielded.min() < FEWEST_PLAYERS:
        return []
    later = np.minimum(np.arange(len(timeline))[:, None] + np.arange(0, _AFTERMATH, EVERY), len(timeline) - 1)
    peaks, stretch = timeline[later].max(axis=1), stretches(match, np.arange(len(match)))
    sums, counts = np.zeros((2, STRETCHES, len(HABITS), PLAYERS), np.float32)
    telling_frames, weights = (np.zeros((2, len(HABITS), PLAYERS), kind) for kind in (int, np.float32))
    found = habit_samples(match, actions, openings)
    for number, (name, habit) in enumerate(HABITS.items()):
        if name not in found or not len(found[name].frames):
            continue
        shown, values = found[name]
        known, within = ~np.isnan(values), (stretch[shown] == np.arange(STRETCHES)[:, None]).astype(float)
        values = np.where(known, values, 0.0)
        sums[:, number], counts[:, number] = within @ values, within @ known
        mean = sums[:, number].sum(axis=0) / np.maximum(counts[:, number].sum(axis=0), 1)
        stakes = peaks[shown][:, SIDE_OF_PLAYER if habit.phase == "attack" else 1 - SIDE_OF_PLAYER]
        # A habit that never varies shows in every sample.
        for direction, shows in enumerate((values <= mean + 1e-4, values >= mean - 1e-4)):
            telling = (known & shows) * stakes * (habit.step + np.abs(values - mean))
            best = telling.argmax(axis=0)
            telling_frames[direction, number] = shown[best]
            weights[direction, number] = telling[best, np.arange(PLAYERS)]

    with np.errstate(invalid="ignore"):
        places = match.players[frames, :, :2].sum(axis=0, where=match.active[frames, :, None]) / present[:, None]
    threats = timeline[frames].sum(axis=0) * EVERY / HORIZON
    lost = actions.value_added.to_numpy()[actions.lost.to_numpy()]
    loss = max(-float(np.nansum(lost)) / max(len(lost), 1), 0.0)
    return [
        Tally(
            Path(match.source).name, match.teams[side], sums[..., own], counts[..., own],
            *_moments(match, telling_frames[..., own], side), weights[..., own],
            facing_right(places[own], side), int(match.goalkeeper[:, own].sum(axis=0).argmax()),
            float(threats[side]), float(threats[1 - side]), loss,
        )
        for side, own in ((LEFT, slice(TEAM_SIZE)), (RIGHT, slice(TEAM_SIZE, None)))
    ]  # fmt: skip


def _moments(match: Match, frames: Ints, side: int) -> tuple[Ints, Ints, np.ndarray]:
    shown, rows = np.unique(frames, return_inverse=True)
    players = np.where(match.active[shown, :, None], match.players[shown, :, :2], np.nan)
    positions = np.hstack([players[:, as_left_team(np.arange(PLAYERS), side)], match.ball[shown, None, :2]])
    return rows.reshape(frames.shape).astype(np.int16), match.cycle[shown], facing_right(positions, side).astype("f2")


@dataclass(frozen=True, eq=False)
class Squad:
    """Some tallies with their players in the slots of `GROUPS`."""

    tallies: Sequence[Tally]
    players: Ints  # (tallies, 11): who has each slot
    sums: Floats  # (tallies, stretches, habits, groups)
    counts: Floats

    @classmethod
    def of(cls, tallies: Sequence[Tally]) -> "Squad":
        teams = {tally.team for tally in tallies}
        line_ups = {team: line_up([tally for tally in tallies if tally.team == team]) for team in teams}
        players = np.array([line_ups[tally.team] for tally in tallies])
        sums, counts = (
            np.array([getattr(tally, name)[..., slots] for tally, slots in zip(tallies, players, strict=True)])
            @ MEMBERS
            for name in ("sums", "counts")
        )
        return cls(tallies, players, sums, counts)

    def means(self, period: Sequence[int] = range(STRETCHES)) -> tuple[Floats, Floats]:
        """(habits, groups): the means over some stretches of each match, and their counts."""
        sums, counts = (each[list(period)].sum(axis=0) for each in self._totals)
        return sums / np.where(counts > 0, counts, np.nan), counts

    @cached_property
    def _totals(self) -> tuple[Floats, Floats]:
        return self.sums.sum(axis=0), self.counts.sum(axis=0)


def groups_of(habit: Habit) -> list[str]:
    if habit.who in (TEAM, GOALKEEPER):
        return [habit.who]
    return [group for group in GROUPS if group != TEAM and (group != GOALKEEPER or habit.who == "players")]


def line_up(tallies: Sequence[Tally]) -> Ints:
    """(11,): the player in each slot. With a concave cost, one who is far out of place gets the slot left over."""
    from scipy.optimize import linear_sum_assignment  # It takes long to import.

    keeper = int(np.bincount([tally.keeper for tally in tallies]).argmax())
    outfield = np.delete(np.arange(TEAM_SIZE), keeper)
    places = np.ma.masked_invalid([tally.places[outfield] for tally in tallies]).mean(axis=0)
    places = places - (places[:, 0].mean(), 0.0)
    usual = np.array(list(POSITIONS.values()))
    costs = np.sqrt(np.sqrt(((usual[:, None, :2] - places) ** 2).sum(axis=2))).filled(0.0)
    costs -= _USUAL_SHIRT * (usual[:, 2:] == outfield + 1)
    costs -= _USUAL_LINE * (np.searchsorted(_LAST_SHIRTS, usual[:, 2:]) == np.searchsorted(_LAST_SHIRTS, outfield + 1))
    return np.append(keeper, outfield[linear_sum_assignment(costs)[1]])
