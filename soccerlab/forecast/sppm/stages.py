"""The three parts of SPPM that a researcher may replace: the pattern rule, the key and the similarity."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, fields
from numbers import Integral, Real

import numpy as np

from soccerlab.forecast.sppm.patterns import Moment, Pattern, find_patterns, paper_key
from soccerlab.forecast.sppm.similarity import paper_similarity
from soccerlab.forecast.sppm.tree import Key
from soccerlab.logs import Match
from soccerlab.world.numeric import Floats
from soccerlab.world.pitch import TEAM_SIZE
from soccerlab.world.zones import ZoneGrid

PatternRule = Callable[[Match], Iterable[Pattern]]
KeyRule = Callable[[Moment, ZoneGrid], Sequence[int]]
Similarity = Callable[[Moment, Pattern], float]


@dataclass(frozen=True)
class Stages:
    """The paper's functions or a user's, with a check of what each gives back."""

    pattern_rule: PatternRule = find_patterns
    key: KeyRule = paper_key
    similarity: Similarity = paper_similarity

    def __post_init__(self) -> None:
        for stage in fields(self):
            if not callable(getattr(self, stage.name)):
                raise ValueError(f"{stage.name} must be a function, not {getattr(self, stage.name)!r:.60}")

    @property
    def own(self) -> tuple[str, ...]:
        """The names of the stages that are not the paper's."""
        return tuple(stage.name for stage in fields(self) if getattr(self, stage.name) is not stage.default)

    def patterns_of(self, match: Match) -> list[Pattern]:
        found = self.pattern_rule(match)
        patterns = list(found) if isinstance(found, Iterable) else None
        if patterns is None or not all(isinstance(pattern, Pattern) for pattern in patterns):
            raise ValueError(f"{match.source}: the pattern rule must give patterns, such as find_patterns(match) does")
        return patterns

    def key_of(self, moment: Moment, grid: ZoneGrid) -> Key:
        key = self.key(moment, grid)
        if self.key is paper_key:
            return tuple(key)
        numbers = list(key) if isinstance(key, Iterable) else []
        if not 0 < len(numbers) <= 1 + TEAM_SIZE or not all(isinstance(number, Integral) for number in numbers):
            raise ValueError(f"a key must be a sequence of 1 to {1 + TEAM_SIZE} whole numbers, not {key!r:.60}")
        return int(numbers[0]), *sorted(map(int, numbers[1:]))

    def similarities(self, now: Moment, patterns: Sequence[Pattern]) -> Floats:
        scores = [self.similarity(now, pattern) for pattern in patterns]
        for pattern, score in zip(patterns, scores, strict=True):
            if not isinstance(score, Real) or not float(score) > -np.inf:
                raise ValueError(
                    f"the similarity must be one number, or inf for no match, not {score!r:.60}: {pattern}"
                )
        return np.array(scores, dtype=float)
