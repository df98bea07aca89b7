"""A correction of the pass probability for one team in one match, from how its passes have done so far."""

import numpy as np
from numpy.typing import ArrayLike

from soccerlab.world.numeric import Floats

# The teams that are thought possible: each shifts the stated log-odds, and loses a share of even the safest passes.
_SHIFTS, _LAPSES = np.reshape(np.meshgrid(np.linspace(-2.0, 2.0, 17), np.linspace(0.0, 0.6, 25)), (2, -1))
_SHIFT_SCALE, _LAPSE_SCALE = 0.5, 0.02  # of the prior, which has heavy tails because some teams are far off
_SURPRISE = 0.002  # the least chance of either outcome


class PassingForm:
    """Tell it how each pass of one team ended, and it corrects the chances of that team's next ones."""

    def __init__(self) -> None:
        self._log_weights = -2.0 * np.log1p((_SHIFTS / _SHIFT_SCALE) ** 2) - 2.0 * np.log1p(
            (_LAPSES / _LAPSE_SCALE) ** 2
        )

    def add(self, stated: float, kept: bool) -> None:
        """One pass that has ended, with the chance that `pass_probability` gave it."""
        chances = np.clip(_for_each_team(float(stated)), _SURPRISE, 1.0 - _SURPRISE)
        self._log_weights += np.log(chances if kept else 1.0 - chances)

    def corrected(self, stated: ArrayLike) -> Floats:
        """Chances of `pass_probability`, in any shape, as they hold for this team."""
        weights = np.exp(self._log_weights - self._log_weights.max())
        return _for_each_team(stated) @ (weights / weights.sum())


def _for_each_team(stated: ArrayLike) -> Floats:
    chances = np.asarray(stated, dtype=float)[..., None]
    if not ((chances >= 0.0) & (chances <= 1.0)).all():
        raise ValueError(f"a stated chance must be between 0 and 1, not {stated!r:.60}")
    shifted = chances * np.exp(_SHIFTS)
    return (1.0 - _LAPSES) * shifted / (shifted + 1.0 - chances)
