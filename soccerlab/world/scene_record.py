"""A scene as compiled code reads it: one record of floats, in which the rules have been asked already."""

from functools import lru_cache
from typing import Any

import numpy as np

from soccerlab.world import rules
from soccerlab.world.numeric import Floats
from soccerlab.world.physics import PlayerType, ServerParams
from soccerlab.world.pitch import NOBODY, PLAYERS
from soccerlab.world.scene import Scene

Record = Any  # one element of a structured array


def record_type(fields: list[tuple]) -> np.dtype:
    """A structured type whose fields are attributes in plain Python too, as they are in compiled code."""
    assert not any(hasattr(np.record, name) for name, *_ in fields), "such a name would hide the field"
    return np.dtype((np.record, np.dtype(fields, align=True)))


def _floats(*names: str) -> np.dtype:
    return record_type([(name, np.float64) for name in names])


# The kicker's team is on the left and attacks +x. A truth value is 1 or 0.
SCENE_RECORD = record_type(
    [
        ("server", _floats(*ServerParams._fields)),
        ("ball", _floats("x", "y", "vx", "vy")),
        ("players", _floats("x", "y", "vx", "vy", "body"), (PLAYERS,)),  # NaN for the absent
        ("kinds", _floats(*PlayerType._fields), (PLAYERS,)),
        ("active", np.float64, (PLAYERS,)),  # who may go for the ball
        *[(name, np.float64, (PLAYERS,)) for name in ("offside", "ages", "grounded", "stamina")],
        ("keepers", np.float64),  # a bit for each player
        ("kicker", np.float64),
        ("restart", np.float64),  # the opponents must keep their distance until the kick
        *[(name, np.float64) for name in ("goal_counts", "goal_kick", "offside_applies")],
    ]
)
SCENE_FLOATS = SCENE_RECORD.itemsize // np.dtype(np.float64).itemsize


def pack_scene(scene: Scene, out: Floats) -> None:
    """Write `scene.attacking_right()` into the `SCENE_FLOATS` numbers that a `SCENE_RECORD` consists of."""
    scene = scene.attacking_right()
    keepers = sum(1 << keeper for keeper in scene.goalkeepers)
    server, rulings = _rulings(scene.mode, scene.physics.server)
    # In the record's order. One concatenation takes a tenth of the time of assigning field by field.
    floats: list[Any] = [
        server, scene.ball, scene.players.ravel(), scene.type_table.view(np.float64),
        scene.contestants, scene.offside, scene.ages, scene.grounded, scene.stamina,
        (keepers, scene.kicker), rulings,
    ]  # fmt: skip
    np.concatenate(floats, out=out)


@lru_cache(maxsize=64)
def _rulings(mode: str, server: ServerParams) -> tuple[Floats, Floats]:
    """What is the same for every scene in this mode: the record's first field, and its last four."""
    restart = rules.restart_side(mode) != NOBODY and not rules.is_shoot_out(mode)
    flags = restart, rules.goal_counts(mode, server), rules.is_goal_kick(mode), rules.offside_applies(mode, server)
    return np.array(server, float), np.array(flags, float)
