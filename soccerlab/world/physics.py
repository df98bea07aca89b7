"""The simulator's parameters, under the server's own names. Defaults are those of rcssserver 19."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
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
    minpower: float = -100.0
    max_dash_power: float = 100.0
    dash_angle_step: float = 1.0  # degrees to which a dash's direction is rounded
    goal_width: float = 14.02  # m between the posts
    use_offside: float = 1.0  # 1 or 0
    keepaway: float = 0.0  # 1 if the ball must stay in an area around the centre spot, and there are no goals
    keepaway_length: float = 20.0  # m
    keepaway_width: float = 20.0  # m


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
RESTED = 8000.0  # a player's stamina at the start of a match

_DIVISORS = ("kickable_margin", "kick_power_rate", "maxpower", "ball_speed_max", "ball_decay")
_DECAYS = ("ball_decay", "player_decay")
# Parameters that bear on a kick but are not modelled, each with the range in which the model holds. The server's
# other parameters concern logging, the network, the clock, speech and sight, or what follows the first touch.
_ASSUMED = {
    "simulated": (1, 1),  # not the server's: 0 marks tracking data from anywhere else
    **dict.fromkeys(("wind_force", "wind_rand", "wind_random"), (0, 0)),
    **dict.fromkeys(("prand_factor_l", "prand_factor_r", "kick_rand_factor_l", "kick_rand_factor_r"), (1, 1)),
    **dict.fromkeys(("slowness_on_top_for_left_team", "slowness_on_top_for_right_team"), (1, 1)),
    **dict.fromkeys(("maxmoment", "max_dash_angle"), (180, 180)),
    **dict.fromkeys(("minmoment", "min_dash_angle"), (-180, -180)),
    "max_catch_angle": (90, math.inf),
    "min_catch_angle": (-math.inf, -90),
    "catch_probability": (1, math.inf),
    "tackle_back_dist": (0, 0.5),
    "stamina_max": (2750, math.inf),  # enough to sprint for the 50 cycles of a race
    "proper_goal_kicks": (0, 0),
    "pen_allow_mult_kicks": (1, 1),
}
_SWITCHES = ("wind_none", "team_actuator_noise")
# Every parameter that `Physics.from_parameters` looks at.
PARAMETERS = frozenset({*ServerParams._fields, *PlayerType._fields, *_ASSUMED, *_SWITCHES})


@dataclass(frozen=True)
class Physics:
    """The server's parameters and its player types, indexed by type id.

    unsupported  the (name, value) of each parameter that is set to something which soccerlab does not model,
                 such as wind. Such a match can be read and viewed, but planning or rating a kick in it is refused.
    """

    server: ServerParams = ServerParams()  # noqa: RUF009 (a tuple is immutable)
    types: tuple[PlayerType, ...] = (PlayerType(),)
    unsupported: tuple[tuple[str, float], ...] = ()

    def __post_init__(self) -> None:
        if isinstance(self.server, Mapping | PlayerType) or isinstance(self.types, Mapping | PlayerType):
            raise ValueError("Physics takes a ServerParams and a list of PlayerType; see also Physics.from_parameters")
        # All floats, so that compiled code sees one type of tuple.
        try:
            object.__setattr__(self, "server", ServerParams(*map(float, self.server)))
            object.__setattr__(self, "types", tuple(PlayerType(*map(float, kind)) for kind in self.types))
        except (TypeError, ValueError) as error:
            raise ValueError(f"the simulator's parameters must be numbers: {error}") from error
        object.__setattr__(self, "unsupported", tuple(sorted((name, float(value)) for name, value in self.unsupported)))
        for parameters in (self.parameters, *(kind._asdict() for kind in self.types)):
            for name, value in parameters.items():
                if (
                    not math.isfinite(value)
                    or (name in _DIVISORS and value <= 0)
                    or (name in _DECAYS and not 0 <= value < 1)
                ):
                    raise ValueError(f"the simulator parameter {name} cannot be {value}")

    @classmethod
    def from_parameters(cls, server: Mapping[str, Any], types: Sequence[Mapping[str, Any]] = ()) -> Self:
        """Pick what is needed from a log's parameters by name: those of the `server`, and of the player `types`.

        What a type does not state, the server's values give.
        """
        # Old servers have one limit for the power of kicks and dashes.
        server = {"max_dash_power": server.get("maxpower", ServerParams().maxpower), **server}
        return cls(
            ServerParams(**_pick(ServerParams._fields, server)),
            tuple(PlayerType(**_pick(PlayerType._fields, {**server, **kind})) for kind in types or [{}]),
            _unsupported(server),
        )

    @property
    def parameters(self) -> dict[str, float]:
        """All but the types, by name: what a file must keep for `from_parameters` to give this physics again."""
        return self.server._asdict() | dict(self.unsupported)

    @property
    def simulated(self) -> bool:
        """False for tracking data from anywhere but the simulator, such as real football."""
        return "simulated" not in dict(self.unsupported)

    def not_simulated(self) -> Self:
        """This physics, marked as a stand-in for a match that was not played on the simulator."""
        return replace(self, unsupported=(("simulated", 0.0),))

    @cached_property
    def type_table(self) -> NDArray[np.void]:
        """The types as a structured array, whose rows stand in for a `PlayerType` in compiled code."""
        table = np.array([tuple(kind) for kind in self.types], dtype=PLAYER_TYPE_DTYPE)
        table.flags.writeable = False  # Every match and scene with these physics shares it.
        return table


def _unsupported(server: Mapping[str, Any]) -> tuple[tuple[str, float], ...]:
    found = []
    for name, value in _pick(list(_ASSUMED), server).items():
        switched_off = (name.startswith("wind") and float(server.get("wind_none", 0))) or (
            "rand_factor" in name and not float(server.get("team_actuator_noise", 1))
        )
        least, most = _ASSUMED[name]
        if not switched_off and not least <= float(value) <= most:
            found.append((name, float(value)))
    return tuple(found)


def _pick(names: Sequence[str], values: Mapping[str, Any]) -> dict[str, Any]:
    return {name: values[name] for name in names if name in values}


DEFAULT_PHYSICS = Physics()
