"""The defenders' reports, and the goalkeeper's picture of the attack (sections 2.5 and 2.7)."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from soccerlab.forecast.base import HORIZONS, checked_frames, checked_horizons, occupied
from soccerlab.forecast.sppm.model import SPPM
from soccerlab.forecast.sppm.retrieval import Retrieval
from soccerlab.logs import Match
from soccerlab.world.numeric import Floats, Ints
from soccerlab.world.pitch import HALF_LENGTH, PLAYERS, SIDE_OF_PLAYER, TEAM_SIZE, point_facing_right
from soccerlab.world.vision import NORMAL_VIEW, View, look, view_period
from soccerlab.world.zones import ZoneGrid

HEARING_DELAY = 1  # cycles from saying to hearing
# Two sightings may be one player if they differ by what he runs between looks, plus the error of a seen distance.
SAME_PLAYER_WITHIN = 2.5  # m
SAME_PLAYER_SHARE = 0.07  # of the distance from the observer


class Belief(NamedTuple):
    """The fused reports, in the log's frame."""

    ball: Floats  # (2,); NaN if nobody saw it
    attackers: Floats  # (up to 11, 2), in no order
    defenders: Floats  # (22, 2): where each reporter takes himself to be; NaN for the rest


def defenders_of(match: Match, frame: int, side: int) -> Ints:
    """The players in the game who defend against `side`."""
    return np.flatnonzero(match.active[frame] & (side != SIDE_OF_PLAYER))


def leader_of(match: Match, frame: int, side: int) -> int:
    """The goalkeeper who defends against `side`; in a team without one, the player nearest its goal."""
    defenders = defenders_of(match, frame, side)
    if not len(defenders):
        raise ValueError(f"{match.source}, frame {frame}: the defending team has no player in the game")
    goal = point_facing_right((HALF_LENGTH, 0.0), side)
    from_goal = np.linalg.norm(match.players[frame, defenders, :2] - goal, axis=1)
    return int(defenders[np.lexsort((from_goal, ~match.goalkeeper[frame, defenders]))[0]])


def gather_reports(match: Match, frame: int, observers: ArrayLike, generator: np.random.Generator) -> dict[int, View]:
    """Each observer's latest look at a frame, with his logged neck and view width.

    A wide view comes only every second or third cycle. The log does not tell in which, so its age is drawn.
    """
    reports = {}
    for observer in np.asarray(observers, dtype=int).tolist():
        seen_at = max(frame - int(generator.integers(view_period(_view_width(match, frame, observer)))), 0)
        state = match.ball[seen_at], match.players[seen_at], match.active[seen_at]
        neck, width = float(np.nan_to_num(match.neck[seen_at, observer])), _view_width(match, seen_at, observer)
        reports[observer] = look(*state, observer, neck, width, generator)
    return reports


def _view_width(match: Match, frame: int, player: int) -> float:
    width = float(match.view_width[frame, player])
    return width if width > 0 else NORMAL_VIEW  # The oldest logs hold none.


def fuse(reports: Mapping[int, View], side: int, play_mode: str = "play_on") -> Belief:
    """Average the reported balls, and merge the sightings of `side`'s players so that each counts once.

    The goalkeeper hears the referee, so at a kick-off he knows that the ball is on the centre spot. The reports,
    a cycle old, would still put it in the goal.
    """
    balls = [view.ball[:2] for view in reports.values() if not np.isnan(view.ball[0])]
    if play_mode.startswith("kick_off"):
        balls = [np.zeros(2)]
    defenders = np.full((PLAYERS, 2), np.nan)
    for observer, view in reports.items():
        defenders[observer] = view.position
    return Belief(np.mean(balls, axis=0) if balls else np.full(2, np.nan), _merged(reports, side), defenders)


def _merged(reports: Mapping[int, View], side: int) -> Floats:
    """Sightings with a shirt number merge by it. One without joins the nearest group that its observer is not in."""
    named: dict[int, list[tuple[int, Floats]]] = {}
    nameless = []
    for observer, view in reports.items():
        for player in np.flatnonzero(view.in_cone & (side == SIDE_OF_PLAYER)).tolist():
            spot = view.players[player, :2]
            if view.named[player]:
                named.setdefault(player, []).append((observer, spot))
            else:
                nameless.append((float(np.hypot(*(spot - view.position))), observer, spot))

    room = len(named) + len(nameless)
    sums, counts, saw = np.zeros((room, 2)), np.zeros(room), np.zeros((room, PLAYERS), dtype=bool)

    def join(group: int, observer: int, spot: Floats) -> None:
        sums[group] += spot
        counts[group] += 1
        saw[group, observer] = True

    for group, sightings in enumerate(named.values()):
        for observer, spot in sightings:
            join(group, observer, spot)
    groups = len(named)
    for distance, observer, spot in sorted(nameless, key=lambda sighting: sighting[0]):
        gaps = np.hypot(*(sums[:groups] / counts[:groups, None] - spot).T)
        gaps[saw[:groups, observer]] = np.inf
        known = gaps.min(initial=np.inf) <= SAME_PLAYER_WITHIN + SAME_PLAYER_SHARE * distance
        join(int(gaps.argmin()) if known else groups, observer, spot)
        groups += not known
    # More groups than a team has players are duplicates: the named and the most often seen stay.
    kept = np.lexsort((-counts[:groups], np.arange(groups) >= len(named)))[:TEAM_SIZE]
    return sums[kept] / counts[kept, None]


def search_belief(model: SPPM, belief: Belief, side: int) -> Retrieval:
    """Search with the fused reports. Nothing is found if nobody saw the ball."""
    if np.isnan(belief.ball[0]):
        return Retrieval(np.empty(0, dtype=np.int64), (), np.empty(0), 0, False, side)
    return model.search_positions(belief.ball, belief.attackers, side)


@dataclass(frozen=True)
class FusedVision:
    """SPPM as the goalkeeper runs it: a forecaster that knows only what his team reported a cycle ago."""

    model: SPPM
    seed: int = 0
    alone: bool = False  # he has his own eyes and no reports

    @property
    def learned_from(self) -> frozenset[str]:
        return self.model.learned_from

    def belief(self, match: Match, frame: int) -> Belief:
        """What the goalkeeper makes of the reports that he hears in one `frame` of a `match`."""
        side, seen_at = int(match.attacking_side[frame]), max(frame - HEARING_DELAY, 0)
        observers = defenders_of(match, seen_at, side)
        if self.alone and len(observers):
            observers = np.array([leader_of(match, seen_at, side)])
        reports = gather_reports(match, seen_at, observers, np.random.default_rng([self.seed, frame]))
        return fuse(reports, side, match.play_mode[frame])

    def predict(
        self, match: Match, frames: ArrayLike, horizons: Sequence[int] = HORIZONS, grid: ZoneGrid | None = None
    ) -> Floats:
        """As `SPPM.predict` for the same `match`, `frames`, `horizons` and `grid`, but from each frame's `belief`."""
        frames, steps, grid = checked_frames(match, frames), checked_horizons(horizons), self.model.map_grid(grid)
        occupied(match, frames)
        maps = np.empty((len(frames), len(steps), *grid.shape))
        for row, frame in enumerate(frames.tolist()):
            found = search_belief(self.model, self.belief(match, frame), int(match.attacking_side[frame]))
            maps[row] = found.maps(steps, grid)
        return maps
