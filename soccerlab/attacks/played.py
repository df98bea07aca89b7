"""What came of some attacks."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np
from numpy.typing import NDArray

from soccerlab.logs import Match
from soccerlab.trials.judge.frames import FRAME, match_of
from soccerlab.trials.judge.state import Records
from soccerlab.value import rate_positions
from soccerlab.world import modes
from soccerlab.world.numeric import Bools, Floats, Ints
from soccerlab.world.pitch import LEFT
from soccerlab.world.scene import Scene

OUTCOMES = ("goal", "lost", "caught", "out", "offside", "undecided")
_CALLS = {"goal_l": "goal", "goal_r": "lost", "offside_l": "offside", "free_kick_r": "caught"}


def _outcome_of(call: str) -> str:
    """Of an attack by the left team. A stoppage that leaves it the ball, such as a foul on it, decides nothing."""
    if call in modes.AFTER_BALL_OUT:
        return "out"
    return _CALLS.get(call, "lost" if call in modes.FAULTS and modes.side_of(call) == LEFT else "undecided")


_OUTCOME_OF_CALL = np.array([_outcome_of(call) for call in modes.PLAY_MODES])


def outcomes_of(calls: Ints, lost: Bools) -> NDArray[np.str_]:
    """From the last frames' modes, by number, and whether a defender has kicked a ball that no attacker could."""
    called = _OUTCOME_OF_CALL[calls]
    return np.where(lost & (called == "undecided"), "lost", called)


@dataclass(frozen=True, eq=False, repr=False)
class Attacks:
    """The result of `play_attack`. Its arrays are (scenes, repeats).

    outcome  "goal"; "lost"; "caught" by the goalkeeper; "out"; "offside"; or "undecided" after 150 cycles or a foul
    cycles   how long each attack lasted
    start    on the server, the cycle of its clock at which each began, which is what a policy's beliefs count by
    """

    scenes: Sequence[Scene]
    attack: str  # the policies' names
    defence: str
    outcome: NDArray[np.str_]
    cycles: Ints
    _ends: Records  # the last FRAME of each
    _frames: Callable[[int], Records]  # of an attack, by its place in the flattened arrays
    start: Ints | None = None

    @classmethod
    def of_recordings(
        cls, scenes: Sequence[Scene], names: Sequence[str], recordings: Sequence[Records], lost: Sequence[bool]
    ) -> Self:
        """Attacks that were played elsewhere, from these `scenes`, by the attack and the defence in `names`.

        `recordings` has the frames of each attack, and `lost` whether it was lost, in the order of the scenes.
        """
        ends = np.array([frames[-1] for frames in recordings], FRAME).reshape(len(scenes), -1)
        cycles = np.reshape([len(frames) - 1 for frames in recordings], ends.shape)
        outcome = outcomes_of(ends["mode"], np.reshape(lost, ends.shape))
        return cls(scenes, names[0], names[1], outcome, cycles, ends, recordings.__getitem__)

    def __repr__(self) -> str:
        counts = ", ".join(f"{count} {name}" for name in OUTCOMES if (count := np.sum(self.outcome == name)))
        return f"<{self.outcome.size:,} attacks of {self.attack} against {self.defence}: {counts}>"

    @property
    def goal_rate(self) -> float:
        return float(np.mean(self.outcome == "goal"))

    @cached_property
    def value(self) -> Floats:
        """The attackers' position value at the end: 1 after a goal, and 0 once the ball is caught, out or offside.

        Its mean varies less than the goal rate.
        """
        values = (self.outcome == "goal").astype(float)
        for row, scene in enumerate(self.scenes):
            ends, active = self._ends[row], scene.attacking_right().contestants
            goes_on = np.isin(self.outcome[row], ("lost", "undecided")) & (
                ends["mode"] != modes.PLAY_MODES.index("goal_r")
            )
            if goes_on.any():
                present = np.tile(active, (goes_on.sum(), 1))
                rated = rate_positions(ends["ball"][goes_on], ends["players"][goes_on], present, physics=scene.physics)
                values[row, goes_on] = rated[:, LEFT]
        return values

    def match(self, scene: int = 0, repeat: int = 0) -> Match:
        """One attack as a match in its scene's own frame, for the viewer, the actions and the values.

        `scene` and `repeat` are its row and its column in `outcome`.
        """
        for name, index, count in zip(("scene", "repeat"), (scene, repeat), self.outcome.shape, strict=True):
            if not isinstance(index, int | np.integer) or not 0 <= index < count:
                raise ValueError(f"there is no {name} {index!r}: they run from 0 to {count - 1}")
        teams = (self.attack, self.defence if self.defence != self.attack else f"{self.defence} 2")
        return match_of(
            self._frames(scene * self.outcome.shape[1] + repeat), self.scenes[scene], teams, f"attack {scene}, {repeat}"
        )
