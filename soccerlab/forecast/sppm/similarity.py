"""The paper's similarity measure (section 2.7). It is a distance in metres: lower is more alike."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import ArrayLike

from soccerlab.forecast.sppm.patterns import Moment, Pattern
from soccerlab.world.numeric import Floats, Ints
from soccerlab.world.pitch import LEFT, facing_right

if TYPE_CHECKING:
    import pandas as pd

ALPHA = 1.5  # the paper's weight of the ball


def paper_similarity(now: Moment, pattern: Pattern, alpha: float = ALPHA) -> float:
    """How far a `pattern` is from the moment `now`, in metres.

    That is `alpha` times the distance between the balls, plus the mean distance between paired players. It is infinite
    for a pattern with more players than there are attackers.
    """
    count = np.array([len(pattern.shirts)])
    return float(similarities(now.ball, now.players, pattern.ball[:1], pattern.starts[None], count, alpha)[0])


def similarities(
    ball: Floats, attackers: Floats, pattern_balls: Floats, pattern_starts: Floats, counts: Ints, alpha: float
) -> Floats:
    """The `paper_similarity` of many patterns at once.

    `pattern_starts` is (patterns, 11, 2), of which the first `counts` rows of each are players.
    """
    from scipy.optimize import linear_sum_assignment

    distances = _distances(pattern_starts[:, : counts.max(), None], attackers)
    paired = [
        own[linear_sum_assignment(own)].sum() if len(own) <= len(attackers) else np.inf
        for own in (table[:count] for table, count in zip(distances, counts.tolist(), strict=True))
    ]
    return alpha * _distances(pattern_balls, ball) + np.array(paired) / counts


def similarity_terms(
    ball: ArrayLike, attackers: ArrayLike, pattern: Pattern, alpha: float = ALPHA, *, side: int = LEFT
) -> pd.DataFrame:
    """One similarity, term by term: a row for the ball and one for each pair. The `term` column sums to it.

    ball, attackers  (2,) and (players, 2), turned to attack +x, as a search's `moment` holds them
    pattern          to compare them with
    alpha            the weight of the ball
    side             that attacks in the log. The table gives all places in that log's frame.
    """
    import pandas as pd
    from scipy.optimize import linear_sum_assignment

    ball, attackers = np.asarray(ball, dtype=float)[:2], np.asarray(attackers, dtype=float)[:, :2]
    count = len(pattern.shirts)
    if len(attackers) < count:
        raise ValueError(f"a pattern of {count} players cannot be paired with {len(attackers)} attackers")
    _, partners = linear_sum_assignment(_distances(pattern.starts[:, None], attackers))
    now, then = np.vstack([ball, attackers[partners]]), np.vstack([pattern.ball[0], pattern.starts])
    table = pd.DataFrame(
        np.c_[facing_right(now, side), facing_right(then, side), _distances(now, then), [alpha] + [1 / count] * count],
        columns=["x", "y", "pattern_x", "pattern_y", "distance", "weight"],
        index=["ball", *(f"shirt {shirt}" for shirt in pattern.shirts)],
    )
    return table.assign(term=table.distance * table.weight)


def _distances(points: Floats, others: Floats) -> Floats:
    return np.sqrt((points[..., 0] - others[..., 0]) ** 2 + (points[..., 1] - others[..., 1]) ** 2)
