"""The networks' inputs in their order, and how each is scaled. New ones go last, where older models read zeros."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from soccerlab.compiler import compiled
from soccerlab.forecast.mixture.habits import HABITS
from soccerlab.forecast.mixture.routes import DESCRIBED
from soccerlab.world.numeric import Singles
from soccerlab.world.pitch import TEAM_SIZE

_EVERYONE, _ATTACKERS, _MATES = slice(None), slice(TEAM_SIZE), slice(1, TEAM_SIZE)


class Scale(NamedTuple):
    """An input is gain · value / unit + offset. A soft one levels off at twice the gain."""

    unit: float | tuple[float, float] = 1.0  # a pair is for x and y apart
    offset: float | tuple[float, float] = 0.0
    gain: float = 1.0
    soft: bool = False
    size: int = 1
    is_vector: bool = False  # then it is two inputs, x and y
    of: slice = _EVERYONE  # the players who have it; for the others it is 0


def _soft(unit: float, offset: float = 0.0, gain: float = 1.0, *, size: int = 1, of: slice = _EVERYONE) -> Scale:
    return Scale(unit, offset, gain, soft=True, size=size, of=of)


def _vector(unit: float | tuple[float, float] = 1.0, *, soft: bool = False) -> Scale:
    return Scale(unit, soft=soft, size=2, is_vector=True)


class Scales:
    """Named inputs, laid in one array and scaled all at once, which is what keeps a single forecast quick."""

    def __init__(self, scales: Mapping[str, Scale], players: tuple[int, ...] = ()) -> None:
        self.scales, self.count = scales, sum(scale.size for scale in scales.values())
        self._slope, self._curb, self._offset = np.zeros((3, self.count, *players, 1), np.float32)
        self._places: list[tuple[str, tuple, tuple | None]] = []
        first = 0
        for name, scale in scales.items():
            rows, who = slice(first, first + scale.size), (scale.of,) * len(players)
            unit, offset = (np.reshape(value, (-1, *(1 for _ in players), 1)) for value in (scale.unit, scale.offset))
            self._slope[rows], self._curb[rows] = scale.gain / unit, scale.soft * 0.5 / unit
            self._offset[rows, *who] = offset
            places = ((first, *who), (first + 1, *who)) if scale.is_vector else ((rows, *who), None)
            self._places.append((name, places[0], places[1]))
            first += scale.size

    def scaled(self, values: Mapping[str, np.ndarray], shape: tuple[int, ...]) -> Singles:
        """(inputs, *shape)"""
        inputs = np.zeros((self.count, *shape), np.float32)
        for name, place, y_place in self._places:
            if y_place is None:
                inputs[place] = values[name]
            else:
                inputs[place], inputs[y_place] = values[name].real, values[name].imag
        _scale(inputs.reshape(self._slope.size, -1), self._slope.ravel(), self._curb.ravel(), self._offset.ravel())
        return inputs


@compiled(fastmath=True)
def _scale(inputs: Singles, slopes: Singles, curbs: Singles, offsets: Singles) -> None:
    for row in range(len(inputs)):
        slope, curb, offset = slopes[row], curbs[row], offsets[row]
        for case in range(inputs.shape[1]):
            inputs[row, case] = slope * inputs[row, case] / (np.float32(1.0) + curb * abs(inputs[row, case])) + offset


PLAYER_SCALES = Scales(
    {
        "present": Scale(),
        "rival": Scale(),
        "holder": Scale(),
        "keeper": Scale(),
        "position": _vector((30.0, 20.0)),
        "from control": _vector(15.0),
        "away": _vector(),
        "distance": _soft(6.0, -2.0, 2.0),
        "velocity": _vector(0.25),
        "speed": Scale(0.2, -1.0),
        "body": _vector(),
        "faces ball": Scale(),
        "faces meeting": Scale(),
        "runs to meeting": Scale(0.25),
        "late": _soft(2.5, -2.0, 2.0),
        "miss": _soft(1.0, -1.5, 1.5),
        "meeting": _vector(5.0, soft=True),
        "nearest opponent": _soft(3.0, -2.5, 2.5),
        "crowd": _soft(0.6, -1.0),
        "push": _vector(2.0, soft=True),
        "past line": _soft(2.0, 1.0),
        "offside": Scale(),
        "holder faces him": Scale(),
        "holder sees him": Scale(),
        "goal distance": _soft(12.0, -2.5, 2.0),
        "extra speed": _soft(0.1),
        "ball rolls to him": Scale(),
        "ball distance": _soft(3.0, -2.5, 2.0),
        "room ahead": _soft(2.0),
        "to feet": _soft(1.5, of=_MATES),
        "into run": _soft(1.5, of=_MATES),
        "through": _soft(1.5, of=_MATES),
        "by third man": _soft(1.5, of=_MATES),
        "gain": _soft(10.0, of=_ATTACKERS),
        "margin": _soft(1.5, of=_ATTACKERS),
        "place": _vector((6.0, 5.0))._replace(of=_ATTACKERS),
        "safe places": Scale(6.0, -1.0, of=_ATTACKERS),
        "behind best": _soft(8.0, 2.0, 2.0, of=_ATTACKERS),
        "appeal": Scale(0.25, of=_ATTACKERS),
        "from team": _vector(12.0),
        "gaze": _vector(),
        "sees ball": Scale(),
        "step": _vector(0.5, soft=True),
        "run": _vector(0.4, soft=True),
        "old body": _vector(),
        "holder saw him": Scale(),
        "had ball": _soft(0.5),
        "down": Scale(0.5),
        "tired": Scale(0.5),
        "wide view": Scale(1.5),
    },
    (DESCRIBED,),
)

SCENE_SCALES = Scales(
    {
        "control point": _vector((25.0, 10.0))._replace(offset=(0.0, -1.6)),
        "ball to roll": _vector(8.0),
        "ball velocity": _vector(),
        "ball speed": Scale(1.0, -1.5, 1.5),
        "ball heading": _vector(),
        "control time": Scale(5.0, -1.0),
        "not at feet": Scale(),
        "soon controlled": _soft(1.5, -2.0, 2.0),
        "rival late": _soft(1.5, -1.0),
        "mate late": _soft(2.0, -1.0),
        "lost": Scale(),
        "stopped": Scale(),
        "line": Scale(15.0, -2.0),
        "to line": _soft(6.0, -2.0, 2.0),
        "to goal": _vector(),
        "goal distance": _soft(12.0, -2.5, 2.0),
        "ball from holder": _vector(0.7, soft=True),
        "next ball from holder": _vector(0.7, soft=True),
        "body": _vector(),
        "gaze": _vector(),
        "shot": _soft(1.5),
        "room ahead": _soft(2.0),
        "rivals behind ball": Scale(3.0, -2.0),
        "room around": _soft(2.0, size=12),
        "x knots": Scale(0.5, size=11),
        "y knots": Scale(0.5, size=5),
        "missing": _soft(4.0, size=2),
        "own middle": _vector(12.0, soft=True),
        "rivals' middle": _vector(12.0, soft=True),
        "has past": Scale(),
        "ball step": _vector(1.0, soft=True),
        "ball run": _vector(0.7, soft=True),
        "ball long run": _vector(0.5, soft=True),
        "old gaze": _vector(),
        "habits": Scale(size=2 * HABITS),
    }
)
