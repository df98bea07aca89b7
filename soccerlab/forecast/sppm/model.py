"""The knowledge base with its search: retrieve, reuse and retain."""

import copy
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import chain
from numbers import Real
from typing import ClassVar, Self

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from soccerlab.data import DATA
from soccerlab.files import StrPath, home_expanded
from soccerlab.forecast.base import HORIZONS, checked_frames, checked_horizons
from soccerlab.forecast.sppm.patterns import SHORTEST_PLAY, Pattern, find_patterns, to_the_centimetre
from soccerlab.forecast.sppm.similarity import ALPHA, similarities
from soccerlab.forecast.sppm.storage import Stored, read_knowledge_base, write_knowledge_base
from soccerlab.forecast.sppm.tree import SearchTree
from soccerlab.forecast.sppm.xml_files import checked_grid
from soccerlab.logs import Match, MatchSources, map_matches
from soccerlab.world.numeric import Floats, Ints
from soccerlab.world.pitch import LEFT, RIGHT, SIDE_OF_PLAYER, TEAM_SIZE, facing_right
from soccerlab.world.scene import Scene, checked_scene
from soccerlab.world.zones import ZONES, ZoneGrid, turn_maps

SHIPPED_KNOWLEDGE_BASE = DATA / "sppm.xml.xz"
K = 50  # patterns kept by a search; see `experiments.sppm_sensitivity.choose_k`
SAMPLE_STEP = 5  # cycles between the paper's maps
# XML, bare or after a byte-order mark; gzip, xz, bzip2 and Zstandard.
_FILE_OPENINGS = (
    b"<",
    b"\xef\xbb\xbf",
    b"\xff\xfe",
    b"\xfe\xff",
    b"\x1f\x8b",
    b"\xfd7zXZ",
    b"BZh",
    b"\x28\xb5\x2f\xfd",
)


@dataclass(frozen=True, eq=False)
class Retrieval:
    """What one search found, most similar first."""

    ids: Ints  # positions in `model.patterns`
    patterns: tuple[Pattern, ...]
    similarity: Floats  # metres; lower is more alike
    candidates: int  # how many patterns the tree gave, before the best k were kept
    fell_back: bool  # the ball's own zone gave nothing, so its neighbours were searched
    side: int  # that attacks in the situation searched for

    @property
    def found(self) -> bool:
        return bool(self.patterns)

    @property
    def routes(self) -> list[Floats]:
        """Each pattern's ball route (cycles + 1, 2), laid on the pitch of the situation searched for."""
        return [facing_right(pattern.ball, self.side) for pattern in self.patterns]

    def table(self) -> pd.DataFrame:
        return _pattern_table(self.patterns, self.ids).assign(similarity=self.similarity)


class SPPM:
    """Past plays, indexed by a search tree. A forecast is where the `k` most similar of them took the ball.

    A model never changes: `adapt`, `retain` and `with_settings` give new ones.

        model = SPPM.fit("logs/")
        model.search(match, 1200).table()
        model.predict(match, [1200], horizons=(5, 10, 15))
    """

    FORMAT: ClassVar[str] = "soccerlab sppm"

    def __init__(
        self, patterns: Iterable[Pattern] = (), k: int = K, alpha: float = ALPHA, grid: ZoneGrid = ZONES
    ) -> None:
        self.k, self.alpha = _checked_settings(k, alpha)
        self.grid = checked_grid(grid)
        self.patterns: tuple[Pattern, ...] = ()
        self.tree = SearchTree(grid)
        # What a search reads, with a row for each pattern; the zones of all routes lie end to end.
        self._balls, self._starts = np.empty((0, 2)), np.empty((0, TEAM_SIZE, 2))
        self._counts, self._cycles, self._offsets, self._route_zones = np.empty((4, 0), dtype=np.int64)
        self._fingerprints: frozenset[str] = frozenset()
        self._add(patterns)

    def __repr__(self) -> str:
        return (
            f"<SPPM: {len(self.patterns):,} patterns from {len(self.matches)} logs, k = {self.k}, α = {self.alpha:g}>"
        )

    @property
    def matches(self) -> list[str]:
        """The names of the logs that the patterns come from, in the order in which they were learned."""
        return list(dict.fromkeys(pattern.match for pattern in self.patterns))

    @classmethod
    def fit(cls, matches: MatchSources, k: int = K, alpha: float = ALPHA, grid: ZoneGrid = ZONES) -> Self:
        """Build the knowledge base and its tree from matches, paths, folders or globs."""
        model = cls((), k, alpha, grid).adapt(matches)
        if not model.patterns:
            raise ValueError(f"{matches}: nothing to learn from: no team keeps the ball for {SHORTEST_PLAY} cycles")
        return model

    def adapt(self, matches: MatchSources) -> Self:
        """A model that knows the plays of these matches too."""
        return self.retain(chain.from_iterable(map_matches(find_patterns, matches, description="Finding patterns")))

    def retain(self, patterns: Iterable[Pattern]) -> Self:
        """A model that knows these patterns too. Only they are indexed; one that is known already is skipped."""
        model = copy.copy(self)
        model._add(patterns)
        return model

    def with_settings(self, *, k: int | None = None, alpha: float | None = None) -> Self:
        model = copy.copy(self)
        model.k, model.alpha = _checked_settings(self.k if k is None else k, self.alpha if alpha is None else alpha)
        return model

    def save(self, path: StrPath) -> None:
        """Write the model as XML, compressed if the name ends in .gz or .xz."""
        write_knowledge_base(path, Stored(self.patterns, self.k, self.alpha, self.grid))

    @classmethod
    def load(cls, path: StrPath | None = None) -> Self:
        """Read a saved model; without a path, the one that ships."""
        return cls(*read_knowledge_base(SHIPPED_KNOWLEDGE_BASE if path is None else path))

    @staticmethod
    def may_have_written(path: StrPath) -> bool:
        """Whether a file begins like XML or like a compressed stream, as no other forecaster's file does."""
        try:
            with home_expanded(path).open("rb") as file:
                return file.read(8).startswith(_FILE_OPENINGS)
        except OSError:
            return False

    def table(self) -> pd.DataFrame:
        """The knowledge base, one row a pattern. Zones are numbered from 1, with the attack going to the right."""
        keys = [[zone + 1 for zone in pattern.key(self.grid)] for pattern in self.patterns]
        return _pattern_table(self.patterns, np.arange(len(keys))).assign(
            ball_zone=[key[0] for key in keys],
            player_zones=[tuple(key[1:]) for key in keys],
            end_zone=self._route_zones[self._offsets + self._cycles] + 1,
        )

    def predict(self, match: Match, frames: ArrayLike, horizons: Sequence[int] = HORIZONS) -> Floats:
        """(frames, horizons, rows, columns), in the log's frame. Where a search finds nothing the map is uniform."""
        frames, steps = checked_frames(match, frames), checked_horizons(horizons)
        maps = np.empty((len(frames), len(steps), *self.grid.shape))
        for row, frame in enumerate(frames.tolist()):
            maps[row] = self._zone_maps(self._search_frame(match, frame, int(match.attacking_side[frame])), steps)
        return maps

    def predict_scene(self, scene: Scene, horizons: Sequence[int] = HORIZONS) -> Floats:
        """(horizons, rows, columns), for the attack of the kicker's side."""
        return self.zone_maps(self.search_scene(scene), horizons)

    def search(self, match: Match, frame: int, side: int | None = None) -> Retrieval:
        """The past plays most like a frame. By default the side is `match.attacking_side`."""
        (frame,) = checked_frames(match, [frame]).tolist()
        return self._search_frame(match, frame, int(match.attacking_side[frame]) if side is None else side)

    def search_scene(self, scene: Scene) -> Retrieval:
        checked_scene(scene)
        attackers = scene.players[scene.active & (scene.side == SIDE_OF_PLAYER), :2]
        return self.search_positions(scene.ball[:2], attackers, scene.side)

    def search_positions(self, ball: ArrayLike, attackers: ArrayLike, side: int = LEFT) -> Retrieval:
        """Search with the ball (2,) and any number of attackers (players, 2), in the log's frame and in any order."""
        if side not in (LEFT, RIGHT):
            raise ValueError(f"side must be 0 (left) or 1 (right), not {side!r}")
        ball, attackers = np.asarray(ball, dtype=float), np.asarray(attackers, dtype=float)
        if ball.shape != (2,) or (attackers.size and attackers.shape[1:] != (2,)):
            raise ValueError(f"give the ball as (2,) and attackers as (n, 2), not {ball.shape} and {attackers.shape}")
        points = np.vstack([ball, attackers.reshape(-1, 2)])
        if not np.isfinite(points).all():
            raise ValueError(f"the positions of ball and attackers must be ordinary numbers, not {points.tolist()}")
        # Rounded as the patterns are, so that a play finds its own pattern even on the edge of a zone.
        points = to_the_centimetre(facing_right(points, side))
        ball_zone, *zones = self.grid.zone_of(points).tolist()
        found = self.tree.matching(ball_zone, zones)
        fell_back = not found
        if fell_back:
            found = [
                hit for zone in self.grid.neighbours(ball_zone).tolist() for hit in self.tree.matching(zone, zones)
            ]
        ids, scores = np.array(found, dtype=np.int64), np.empty(0)
        if found:
            counts = self._counts[ids]
            scores = similarities(points[0], points[1:], self._balls[ids], self._starts[ids], counts, self.alpha)
            best = np.lexsort((ids, -counts, scores.round(9)))[: self.k]
            ids, scores = ids[best], scores[best]
        return Retrieval(ids, tuple(self.patterns[hit] for hit in ids.tolist()), scores, len(found), fell_back, side)

    def zone_maps(self, retrieval: Retrieval, horizons: ArrayLike = HORIZONS) -> Floats:
        """(horizons, rows, columns): the share of the retrieved patterns with the ball in each zone.

        A pattern that has ended drops out. When all have, the last of the maps taken every five cycles stands.
        """
        return self._zone_maps(retrieval, checked_horizons(horizons))

    def _zone_maps(self, retrieval: Retrieval, horizons: Ints) -> Floats:
        size = self.grid.size
        if not retrieval.found:
            return np.full((len(horizons), *self.grid.shape), 1 / size)
        cycles = self._cycles[retrieval.ids]
        longest = cycles.max()
        steps = np.where(horizons > longest, longest - longest % SAMPLE_STEP, horizons)
        horizon, pattern = np.nonzero(steps[:, None] <= cycles)
        zones = self._route_zones[self._offsets[retrieval.ids][pattern] + steps[horizon]]
        counts = np.bincount(horizon * size + zones, minlength=len(steps) * size).reshape(-1, *self.grid.shape)
        maps = counts / counts.sum(axis=(1, 2), keepdims=True)
        return maps if retrieval.side == LEFT else turn_maps(maps)

    def _search_frame(self, match: Match, frame: int, side: int) -> Retrieval:
        attackers = match.players[frame, match.active[frame] & (side == SIDE_OF_PLAYER), :2]
        return self.search_positions(match.ball[frame, :2], attackers, side)

    def _add(self, patterns: Iterable[Pattern]) -> None:
        """Rebinds every attribute that it changes, so that a copy shares the rest with its original."""
        fresh: dict[str, Pattern] = {}
        for pattern in patterns:
            if pattern.fingerprint not in self._fingerprints:
                fresh.setdefault(pattern.fingerprint, pattern)
        new = list(fresh.values())
        if not new:
            return
        starts = np.zeros((len(new), TEAM_SIZE, 2))
        for row, pattern in zip(starts, new, strict=True):
            row[: len(pattern.shirts)] = pattern.starts
        self.patterns = (*self.patterns, *new)
        self.tree = self.tree.grown([pattern.key(self.grid) for pattern in new])
        self._fingerprints = self._fingerprints.union(fresh)
        self._balls = np.concatenate([self._balls, [pattern.ball[0] for pattern in new]])
        self._starts = np.concatenate([self._starts, starts])
        self._counts = np.append(self._counts, [len(pattern.shirts) for pattern in new])
        self._cycles = np.append(self._cycles, [pattern.cycles for pattern in new])
        self._offsets = np.cumsum(self._cycles + 1) - (self._cycles + 1)
        routes = np.concatenate([pattern.ball for pattern in new])
        self._route_zones = np.append(self._route_zones, self.grid.zone_of(routes))


def _checked_settings(k: int, alpha: float) -> tuple[int, float]:
    if not isinstance(k, int | np.integer) or not 1 <= k <= 2**31:
        raise ValueError(f"k, the number of patterns to keep, must be a whole number from 1, not {k!r}")
    if not isinstance(alpha, Real) or not 0 <= float(alpha) < np.inf:
        raise ValueError(f"alpha, the weight of the ball, must be a number from 0, not {alpha!r}")
    return int(k), float(alpha)


def _pattern_table(patterns: Sequence[Pattern], ids: Ints) -> pd.DataFrame:
    columns = ["match", "team", "frame", "cycle", "cycles", "shirts", "outcome"]
    rows = [[getattr(pattern, name) for name in columns] for pattern in patterns]
    return pd.DataFrame(rows, columns=columns, index=pd.Index(ids, name="pattern"))
