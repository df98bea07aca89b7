"""The simulator's parameters, under the server's own names. Defaults are those of rcssserver 19."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray


class ServerParams(NamedTuple):
    """Parameters that hold for the whole match. Compiled functions take this tuple as it is."""

    ball_size: float = 0.085  # m, radius
    ball_decay: float = 0.94  # share of the velocity left after a cycle
    ball_rand: float = 0.05  # largest noise, as a share of the speed
    ball_speed_max: float = 3.0  # m/cycle
    ball_accel_max: float = 2.7  # m/cycle²
    player_rand: float = 0.1
    player_accel_max: float = 1.0  # m/cycle²
    maxpower: float = 100.0
    side_dash_rate: float = 0.4
    back_dash_rate: float = 0.7
    catchable_area_l: float = 1.2  # m
    catchable_area_w: float = 1.0  # m
    tackle_dist: float = 2.0  # m
    tackle_width: float = 1.25  # m
    tackle_exponent: float = 6.0
    tackle_cycles: float = 10.0
    half_time: float = 300.0  # seconds; a cycle is a tenth of one
    extra_half_time: float = 100.0  # seconds


class PlayerType(NamedTuple):
    """What one kind of player can do. A row of `Physics.type_table` has the same fields."""

    player_size: float = 0.3  # m, radius
    player_decay: float = 0.4
    player_speed_max: float = 1.05  # m/cycle
    inertia_moment: float = 5.0
    dash_power_rate: float = 0.006  # m/cycle² per unit of power
    effort_max: float = 1.0
    kickable_margin: float = 0.7  # m between the rims of player and ball
    kick_power_rate: float = 0.027  # m/cycle² per unit of power
    kick_rand: float = 0.1
    catchable_area_l_stretch: float = 1.0


PLAYER_TYPE_DTYPE = np.dtype([(name, np.float64) for name in PlayerType._fields])
_DIVISORS = ("kickable_margin", "kick_power_rate", "maxpower", "ball_speed_max", "ball_decay")
_DECAYS = ("ball_decay", "player_decay")


@dataclass(frozen=True)
class Physics:
    """The server's parameters and its player types, indexed by type id."""

    server: ServerParams = ServerParams()  # noqa: RUF009 (a tuple is immutable)
    types: tuple[PlayerType, ...] = (PlayerType(),)

    def __post_init__(self) -> None:
        # All floats, so that compiled code sees one type of tuple.
        object.__setattr__(self, "server", ServerParams(*map(float, self.server)))
        object.__setattr__(self, "types", tuple(PlayerType(*map(float, kind)) for kind in self.types))
        for parameters in (self.server._asdict(), *(kind._asdict() for kind in self.types)):
            for name, value in parameters.items():
                if (
                    not math.isfinite(value)
                    or (name in _DIVISORS and value <= 0)
                    or (name in _DECAYS and not 0 <= value < 1)
                ):
                    raise ValueError(f"the simulator parameter {name} cannot be {value}")

    @classmethod
    def from_parameters(cls, server: Mapping[str, Any], types: Sequence[Mapping[str, Any]] = ()) -> Self:
        """Pick what is needed from a log's parameters. What a type does not state, the server's values give."""
        return cls(
            ServerParams(**_pick(ServerParams._fields, server)),
            tuple(PlayerType(**_pick(PlayerType._fields, {**server, **kind})) for kind in types or [{}]),
        )

    @cached_property
    def type_table(self) -> NDArray[np.void]:
        """The types as a structured array, whose rows stand in for a `PlayerType` in compiled code."""
        return np.array([tuple(kind) for kind in self.types], dtype=PLAYER_TYPE_DTYPE)


def _pick(names: Sequence[str], values: Mapping[str, Any]) -> dict[str, Any]:
    return {name: values[name] for name in names if name in values}


DEFAULT_PHYSICS = Physics()
