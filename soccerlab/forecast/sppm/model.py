"""The knowledge base with its search: retrieve, reuse and retain."""

from __future__ import annotations

import copy
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cache
from itertools import chain
from numbers import Real
from typing import TYPE_CHECKING, Any, ClassVar, Self

import numpy as np
from numpy.typing import ArrayLike

from soccerlab.data import DATA
from soccerlab.files import StrPath, home_expanded
from soccerlab.forecast.base import HORIZONS, checked_frames, checked_grid, checked_horizons, occupied
from soccerlab.forecast.sppm.patterns import SHORTEST_PLAY, Moment, Pattern, find_patterns, paper_key, to_the_centimetre
from soccerlab.forecast.sppm.retrieval import Retrieval, pattern_table
from soccerlab.forecast.sppm.similarity import ALPHA, paper_similarity, similarities
from soccerlab.forecast.sppm.stages import KeyRule, PatternRule, Similarity, Stages
from soccerlab.forecast.sppm.storage import Stored, read_knowledge_base, write_knowledge_base
from soccerlab.forecast.sppm.tree import SearchTree
from soccerlab.logs import Match, MatchSources, map_matches
from soccerlab.progress import with_progress
from soccerlab.world.numeric import Floats, Ints
from soccerlab.world.physics import Physics
from soccerlab.world.pitch import LEFT, RIGHT, SIDE_OF_PLAYER, TEAM_SIZE, facing_right
from soccerlab.world.rules import attack_side, ball_limits
from soccerlab.world.scene import Scene, checked_scene
from soccerlab.world.zones import ZONES, ZoneGrid

if TYPE_CHECKING:
    import pandas as pd

SHIPPED_KNOWLEDGE_BASE = DATA / "sppm.xml.xz"
K = 50  # patterns kept by a search; see `experiments.sppm.choose_k`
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


class SPPM:
    """Past plays, indexed by a search tree. A forecast is where the `k` most similar of them took the ball.

    A model never changes: `adapt`, `retain` and `with_settings` give new ones.

        model = SPPM.fit("logs/")
        model.search(match, 1200).table()
        model.predict(match, [1200], horizons=(5, 10, 15))

    Three stages take a function of your own:

    pattern_rule(match)        the patterns to learn from a match
    key(moment, grid)          whole numbers. A pattern matches if its key starts with the same number as the
                               present moment's, and its other numbers are among the moment's
    similarity(now, pattern)   lower is more alike, and inf leaves the pattern out; `alpha` then plays no part
    """

    FORMAT: ClassVar[str] = "soccerlab sppm"

    def __init__(
        self,
        patterns: Iterable[Pattern] = (),
        k: int = K,
        alpha: float = ALPHA,
        grid: ZoneGrid = ZONES,
        *,
        pattern_rule: PatternRule = find_patterns,
        key: KeyRule = paper_key,
        similarity: Similarity = paper_similarity,
    ) -> None:
        self.k, self.alpha = _checked_settings(k, alpha)
        self.grid = checked_grid(grid)
        self.stages = Stages(pattern_rule, key, similarity)
        self.patterns: tuple[Pattern, ...] = ()
        self.tree = SearchTree(grid)
        # What the paper's similarity reads, with a row for each pattern.
        self._balls, self._starts = np.empty((0, 2)), np.empty((0, TEAM_SIZE, 2))
        self._counts = np.empty(0, dtype=np.int64)
        self._fingerprints: frozenset[str] = frozenset()
        self._add(patterns)

    def __repr__(self) -> str:
        settings = [f"k = {self.k}", f"α = {self.alpha:g}", *(f"own {name}" for name in self.stages.own)]
        return f"<SPPM: {len(self.patterns):,} patterns from {len(self.matches)} logs, {', '.join(settings)}>"

    @property
    def matches(self) -> list[str]:
        """The name of each log that the patterns come from, in the order of learning. Two logs may share a name."""
        return [patterns[0].match for patterns in self.patterns_by_match()]

    def patterns_by_match(self) -> list[list[Pattern]]:
        """The patterns of each of `matches`."""
        found: dict[str, list[Pattern]] = {}
        for pattern in self.patterns:
            found.setdefault(pattern.match_fingerprint or pattern.match, []).append(pattern)
        return list(found.values())

    @property
    def learned_from(self) -> frozenset[str]:
        """The `fingerprint` of each match that a pattern comes from. Files of version 1 do not tell."""
        return frozenset(pattern.match_fingerprint for pattern in self.patterns) - {""}

    def knows(self, pattern: Pattern) -> bool:
        """Whether the knowledge base holds the play of a `pattern`, under any log's name."""
        return pattern.fingerprint in self._fingerprints

    @classmethod
    def fit(
        cls, matches: MatchSources, k: int = K, alpha: float = ALPHA, grid: ZoneGrid = ZONES, **stages: Any
    ) -> Self:
        """Build the knowledge base and its tree.

        matches  a match, a path, a folder, a glob, or a list of those
        k        how many patterns a search keeps
        alpha    the weight of the ball in the paper's similarity
        grid     the zones that the keys are made of
        stages   your own `pattern_rule`, `key` or `similarity`

        >>> import soccerlab as sl
        >>> model = SPPM.fit(sl.sample_match(), k=3)
        >>> found = model.search(sl.sample_match(), model.patterns[0].frame, model.patterns[0].side)
        >>> found.patterns[0] is model.patterns[0]  # A play that it has learned is most like itself.
        True
        """
        model = cls((), k, alpha, grid, **stages).adapt(matches)
        if not model.patterns:
            too_short = f"no team keeps the ball for {SHORTEST_PLAY} cycles"
            cause = "the pattern rule finds no pattern" if "pattern_rule" in model.stages.own else too_short
            raise ValueError(f"{matches}: nothing to learn from: {cause}")
        return model

    def adapt(self, matches: MatchSources) -> Self:
        """A model that knows the plays of these matches too."""
        found = map_matches(self.stages.patterns_of, matches, description="Finding patterns")
        return self.retain(chain.from_iterable(found))

    def retain(self, patterns: Iterable[Pattern]) -> Self:
        """A model that knows these patterns too. Only they are indexed; one that is known already is skipped."""
        model = copy.copy(self)
        model._add(patterns)
        return model

    def with_settings(
        self,
        *,
        k: int | None = None,
        alpha: float | None = None,
        grid: ZoneGrid | None = None,
        key: KeyRule | None = None,
        similarity: Similarity | None = None,
    ) -> Self:
        """The same patterns, searched with another `k`, `alpha`, `grid`, `key` or `similarity`, as `fit` takes them.

        A pattern rule needs the logs, so only `fit` takes one.
        """
        model = copy.copy(self)
        model.k, model.alpha = _checked_settings(self.k if k is None else k, self.alpha if alpha is None else alpha)
        stages: dict[str, Any] = {"key": key, "similarity": similarity}
        model.stages = replace(self.stages, **{name: stage for name, stage in stages.items() if stage is not None})
        if grid is not None or key is not None:
            model.grid = self.grid if grid is None else checked_grid(grid)
            model.tree = SearchTree(model.grid).grown(model._keys(self.patterns))
        return model

    def with_patterns(self, patterns: Iterable[Pattern]) -> Self:
        """The same settings and stages, with these patterns alone."""
        return type(self)(patterns, self.k, self.alpha, self.grid, **vars(self.stages))

    def save(self, path: StrPath) -> None:
        """Write the model to `path` as XML, compressed if the name ends in .gz or .xz.

        A file holds no code. It says which stages were your own, and `load` asks for those functions again.
        """
        write_knowledge_base(path, Stored(self.patterns, self.k, self.alpha, self.grid, self.stages.own))

    @classmethod
    def load(cls, path: StrPath | None = None, **stages: Any) -> Self:
        """Read a saved model; without a path, the one that ships. The `stages` are those of `fit`."""
        patterns, k, alpha, grid, own = _shipped() if path is None else read_knowledge_base(path)
        if lacking := [name for name in own if name not in stages]:
            raise ValueError(
                f"{path}: this model has its own {' and '.join(lacking)}, and a file holds no code; open it with "
                f"SPPM.load(path, {', '.join(f'{name}=your_function' for name in own)})"
            )
        return cls(patterns, k, alpha, grid, **stages)

    @staticmethod
    def may_have_written(path: StrPath) -> bool:
        """Whether the file at `path` begins like XML or like a compressed stream, as no other forecaster's does."""
        try:
            with home_expanded(path).open("rb") as file:
                return file.read(8).startswith(_FILE_OPENINGS)
        except OSError:
            return False

    def table(self) -> pd.DataFrame:
        """The knowledge base, one row a pattern. Zones are numbered from 1, with the attack going to the right."""
        keys = [[zone + 1 for zone in pattern.key(self.grid)] for pattern in self.patterns]
        return pattern_table(self.patterns, np.arange(len(keys))).assign(
            ball_zone=[key[0] for key in keys],
            player_zones=[tuple(key[1:]) for key in keys],
            end_zone=self.grid.zone_of(np.reshape([pattern.ball[-1] for pattern in self.patterns], (-1, 2))) + 1,
        )

    def predict(
        self, match: Match, frames: ArrayLike, horizons: Sequence[int] = HORIZONS, grid: ZoneGrid | None = None
    ) -> Floats:
        """The ball's chance in each zone, as (frames, horizons, rows, columns) in the log's frame.

        match, frames  the moments to forecast from
        horizons       how many cycles ahead
        grid           the zones of the maps; by default the tree's. It does not change what a search finds.

        Where a search finds nothing, the map is uniform.

        >>> import soccerlab as sl
        >>> SPPM.load().predict(sl.sample_match(), [2162], horizons=(5, 10)).shape
        (1, 2, 6, 10)
        """
        frames, steps, grid = checked_frames(match, frames), checked_horizons(horizons), self.map_grid(grid)
        maps = np.empty((len(frames), len(steps), *grid.shape))
        for row, found in enumerate(self._search_frames(match, frames)):
            maps[row] = found.maps(steps, grid)
        return maps

    def predict_scene(self, scene: Scene, horizons: Sequence[int] = HORIZONS, grid: ZoneGrid | None = None) -> Floats:
        """(horizons, rows, columns), for the attack of the kicker's side in a `scene`. `grid` is as in `predict`."""
        return self.zone_maps(self.search_scene(scene), horizons, grid)

    def predict_path(self, match: Match, frames: ArrayLike, horizons: Sequence[int] = HORIZONS) -> Floats:
        """(frames, horizons, 2): the ball's expected x and y, from some frames of a `match`; NaN without a pattern."""
        frames, steps = checked_frames(match, frames), checked_horizons(horizons)
        return np.reshape([found.path(steps) for found in self._search_frames(match, frames)], (-1, len(steps), 2))

    def predict_scene_path(self, scene: Scene, horizons: Sequence[int] = HORIZONS) -> Floats:
        """(horizons, 2): the same for a scene."""
        return self.search_scene(scene).path(checked_horizons(horizons))

    def map_grid(self, grid: ZoneGrid | None) -> ZoneGrid:
        """The grid that was asked for, else the tree's."""
        return self.grid if grid is None else checked_grid(grid)

    def search(self, match: Match, frame: int, side: int | None = None) -> Retrieval:
        """The past plays most like a frame. By default the side is `match.attacking_side`."""
        (frame,) = checked_frames(match, [frame]).tolist()
        return self._search_frame(match, frame, int(match.attacking_side[frame]) if side is None else side)

    def search_scene(self, scene: Scene) -> Retrieval:
        """The past plays most like a `scene`, as an attack by the kicker's side."""
        checked_scene(scene)
        attackers = scene.players[scene.active & (scene.side == SIDE_OF_PLAYER), :2]
        return _in_game(self.search_positions(scene.as_refereed().ball, attackers, scene.attack_side), scene.physics)

    def search_positions(self, ball: ArrayLike, attackers: ArrayLike, side: int = LEFT) -> Retrieval:
        """The past plays most like some places in the log's frame.

        ball       (x, y) or (x, y, vx, vy)
        attackers  (players, 2), any number of them
        side       0 if they attack +x, and 1 if they attack -x
        """
        now = _moment(ball, attackers, side)
        key = self.stages.key_of(now, self.grid)
        found = self.tree.matching(key[0], key[1:])
        fell_back = not found
        if fell_back:
            beside = self.grid.centres[self.grid.neighbours(int(self.grid.zone_of(now.ball)))]
            keys = {self.stages.key_of(now._replace(ball=centre), self.grid) for centre in beside}
            found = list({hit for key in keys for hit in self.tree.matching(key[0], key[1:])})
        ids, scores = np.array(found, dtype=np.int64), np.empty(0)
        if found and len(now.players):  # With nobody to attack there is no forecast, whatever the key.
            scores = self._similarities(now, ids)
            best = np.lexsort((ids, -self._counts[ids], scores.round(9)))[: min(self.k, np.isfinite(scores).sum())]
            ids, scores = ids[best], scores[best]
        else:
            ids = ids[:0]
        patterns = tuple(self.patterns[hit] for hit in ids.tolist())
        return Retrieval(ids, patterns, scores, len(found), fell_back, side, now)

    def zone_maps(self, retrieval: Retrieval, horizons: ArrayLike = HORIZONS, grid: ZoneGrid | None = None) -> Floats:
        """(horizons, rows, columns): the share of the patterns of a `retrieval` with the ball in each zone of a `grid`.

        A pattern that has ended drops out. When all have, the last of the maps taken every five cycles stands.
        """
        return retrieval.maps(checked_horizons(horizons), self.map_grid(grid))

    def _similarities(self, now: Moment, ids: Ints) -> Floats:
        if self.stages.similarity is not paper_similarity:
            return self.stages.similarities(now, [self.patterns[hit] for hit in ids.tolist()])
        return similarities(now.ball, now.players, self._balls[ids], self._starts[ids], self._counts[ids], self.alpha)

    def _search_frames(self, match: Match, frames: Ints) -> Iterator[Retrieval]:
        occupied(match, frames)  # Among other frames, an empty one has no attacker and so finds nothing.
        asked = with_progress(frames.tolist(), "Searching patterns", "frame")
        return (self._search_frame(match, frame, int(match.attacking_side[frame])) for frame in asked)

    def _search_frame(self, match: Match, frame: int, side: int) -> Retrieval:
        attackers = match.players[frame, match.active[frame] & (side == SIDE_OF_PLAYER), :2]
        towards = attack_side(match.play_mode[frame], side, match.ball[frame, 0])
        return _in_game(self.search_positions(match.ball[frame], attackers, towards), match.physics)

    def _keys(self, patterns: Sequence[Pattern]) -> list[tuple[int, ...]]:
        return [self.stages.key_of(pattern.start, self.grid) for pattern in patterns]

    def _add(self, patterns: Iterable[Pattern]) -> None:
        """Rebinds every attribute that it changes, so that a copy shares the rest with its original."""
        fresh: dict[str, Pattern] = {}
        for pattern in patterns:
            if not self.knows(pattern):
                fresh.setdefault(pattern.fingerprint, pattern)
        new = list(fresh.values())
        if not new:
            return
        starts = np.zeros((len(new), TEAM_SIZE, 2))
        for row, pattern in zip(starts, new, strict=True):
            row[: len(pattern.shirts)] = pattern.starts
        self.patterns = (*self.patterns, *new)
        self.tree = self.tree.grown(self._keys(new))
        self._fingerprints = self._fingerprints.union(fresh)
        self._balls = np.concatenate([self._balls, [pattern.ball[0] for pattern in new]])
        self._starts = np.concatenate([self._starts, starts])
        self._counts = np.append(self._counts, [len(pattern.shirts) for pattern in new])


@cache
def _shipped() -> Stored:
    stored = read_knowledge_base(SHIPPED_KNOWLEDGE_BASE)
    for pattern in stored.patterns:  # Every loaded model shares them.
        for array in (pattern.ball, pattern.runs, pattern.touches):
            array.flags.writeable = False
    return stored


def _in_game(found: Retrieval, physics: Physics) -> Retrieval:
    return replace(found, area=ball_limits(physics.server)) if physics.server.keepaway else found


def _moment(ball: ArrayLike, attackers: ArrayLike, side: int) -> Moment:
    if side not in (LEFT, RIGHT):
        raise ValueError(f"side must be 0 (left) or 1 (right), not {side!r}")
    ball, attackers = np.asarray(ball, dtype=float), np.asarray(attackers, dtype=float)
    if ball.shape not in ((2,), (4,)) or (attackers.size and attackers.shape[1:] != (2,)):
        raise ValueError(
            f"give the ball as (2,) or (4,) and attackers as (n, 2), not {ball.shape} and {attackers.shape}"
        )
    points = np.concatenate([ball, np.zeros(4 - len(ball)), attackers.ravel()]).reshape(-1, 2)
    if not np.isfinite(points).all():
        raise ValueError(f"the positions of ball and attackers must be ordinary numbers, not {points.tolist()}")
    # Rounded as the patterns are, so that a play finds its own pattern even on the edge of a zone.
    points = to_the_centimetre(facing_right(points, side))
    return Moment(points[0], points[1], points[2:])


def _checked_settings(k: int, alpha: float) -> tuple[int, float]:
    if not isinstance(k, int | np.integer) or not 1 <= k <= 2**31:
        raise ValueError(f"k, the number of patterns to keep, must be a whole number from 1, not {k!r}")
    if not isinstance(alpha, Real) or not 0 <= float(alpha) < np.inf:
        raise ValueError(f"alpha, the weight of the ball, must be a number from 0, not {alpha!r}")
    return int(k), float(alpha)
