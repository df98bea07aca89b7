"""How well a positioning network foresees the moves of the team that it imitates."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from soccerlab.attacks.imitation import examples, frames_of
from soccerlab.experiments.study import SEED
from soccerlab.intervals import mean_interval
from soccerlab.logs import Match
from soccerlab.team.positioning.model import HORIZONS, Positioning, network

IMITATED, SIMILAR = ("cyrus2024", "cyrus2024_2"), ("cyrus2022", "cyrus2022_2")  # their names in the corpus
_EXAMPLES = 5000  # of each match


def imitation_table(positioning: Positioning, matches: Sequence[Match], team: Sequence[str] = IMITATED) -> pd.DataFrame:
    """The metres by which it misses a player's place at its last horizon, from a noisy view, beside standing still."""
    generator, errors = np.random.default_rng(SEED), []
    for match in (match for match in matches if set(match.teams) & set(team)):
        inputs, targets = next(examples(frames_of([match], team)[0], generator, count=_EXAMPLES))
        guesses = {"network": network(positioning.weights, inputs), "standing still": 0.0}
        for name, guess in guesses.items():
            misses = (targets - guess).reshape(_EXAMPLES, -1, 2)[:, len(HORIZONS) - 1]
            errors.append((name, match.fingerprint, HORIZONS[-1] * np.linalg.norm(misses, axis=1).mean()))
    table = pd.DataFrame(errors, columns=["guess", "match", "error"])
    return pd.DataFrame(
        {"guess": name, "matches": len(own), **mean_interval(own.error, own.match).columns("error")}
        for name, own in table.groupby("guess")
    )
