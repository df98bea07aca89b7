"""The JSON file of a scene, to and from the arguments of `Scene`. docs/scenes.md describes it."""

import json
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from soccerlab.stored import StoredFormat
from soccerlab.world import modes
from soccerlab.world.physics import RESTED, Physics, PlayerType, ServerParams
from soccerlab.world.pitch import PLAYERS, player_name

_NAMES = [player_name(player) for player in range(PLAYERS)]
_SECTIONS = ("format", "version", "mode", "ball", "kicker", "goalkeepers", "players", "server", "unsupported", "types")
_BALL = ("x", "y", "vx", "vy")
_MOTION = (*_BALL, "body")
_TRAITS = {"neck": "neck", "type": "types", "age": "ages", "grounded": "grounded", "stamina": "stamina"}
_PLAYER = (*_MOTION, *_TRAITS)


def _with_rules(content: dict[str, Any]) -> dict[str, Any]:
    """Version 1 knew only open play under the default rules. What is damaged is left for the reader to name."""
    content = {"mode": modes.PLAY_ON, "unsupported": {}} | content
    if isinstance(server := content.get("server"), dict):
        rules = {"minpower": -100, "max_dash_power": server.get("maxpower"), "dash_angle_step": 1, "goal_width": 14.02}
        rules |= {"use_offside": 1, "keepaway": 0, "keepaway_length": 20, "keepaway_width": 20}
        content["server"] = rules | server
    if isinstance(players := content.get("players"), dict):
        unknown = {"age": 0, "grounded": 0, "stamina": RESTED}
        content["players"] = {name: unknown | one if isinstance(one, dict) else one for name, one in players.items()}
    return content


SCENE_FORMAT = StoredFormat("soccerlab scene", (_with_rules,))


def to_content(scene: Mapping[str, Any]) -> dict[str, Any]:
    """What the file holds, for the arguments of a scene."""
    players = {}
    for player, name in enumerate(_NAMES):
        row = np.nan_to_num(scene["players"][player]).tolist()  # JSON has no NaN.
        players[name] = dict(zip(_MOTION, row, strict=True))
        players[name] |= {entry: scene[field][player].item() for entry, field in _TRAITS.items()}
        players[name]["active"] = bool(scene["active"][player])
    return SCENE_FORMAT.header | {
        "mode": scene["mode"],
        "ball": dict(zip(_BALL, scene["ball"].tolist(), strict=True)),
        "kicker": _NAMES[scene["kicker"]],
        "goalkeepers": [_NAMES[keeper] for keeper in scene["goalkeepers"]],
        "players": players,
        "server": scene["physics"].server._asdict(),
        "unsupported": dict(scene["physics"].unsupported),
        "types": [kind._asdict() for kind in scene["physics"].types],
    }


def from_content(content: object) -> dict[str, Any]:
    """The arguments of the scene in a file of any version."""
    sections = entries("the scene", SCENE_FORMAT.opened(content), _SECTIONS)
    *_, mode, ball, kicker, goalkeepers, players, server, unsupported, types = sections
    for name, value in (("goalkeepers", goalkeepers), ("types", types)):
        if not isinstance(value, list):
            raise ValueError(f"{name} must be a list")
    if not isinstance(unsupported, dict):
        raise ValueError("unsupported must be an object")
    if kicker not in _NAMES:
        raise ValueError(f"the kicker must be a name from l1 to r11, not {str(kicker)[:20]}")
    rows, active = [], []
    for name, player in zip(_NAMES, entries("players", players, _NAMES), strict=True):
        active.append(entries(name, player, (*_PLAYER, "active"))[-1])
        if not isinstance(active[-1], bool):
            raise ValueError(f"active of {name} must be true or false")
        rows.append(_numbers(name, {entry: player[entry] for entry in _PLAYER}, _PLAYER))
    motion, traits = np.hsplit(np.array(rows), [len(_MOTION)])
    physics = Physics(
        ServerParams(*_numbers("server", server, ServerParams._fields)),
        tuple(PlayerType(*_numbers(f"type {index}", kind, PlayerType._fields)) for index, kind in enumerate(types)),
        tuple(zip(unsupported, _numbers("unsupported", unsupported, list(unsupported)), strict=True)),
    )
    return dict(zip(_TRAITS.values(), traits.T, strict=True)) | {
        "ball": _numbers("ball", ball, _BALL),
        "players": motion,
        "kicker": kicker,
        "active": active,
        "goalkeepers": goalkeepers,
        "physics": physics,
        "mode": mode,
    }


def entries(place: str, section: Any, names: Sequence[str]) -> list[Any]:
    """The values of a JSON object that must have exactly these names."""
    if not isinstance(section, dict):
        raise ValueError(f"{place} must be an object with {', '.join(names)}")
    for name in section:
        if name not in names:
            raise ValueError(f"{place} has an unknown entry {name[:40]!r}")
    for name in names:
        if name not in section:
            raise ValueError(f"{place} lacks {name}")
    return [section[name] for name in names]


def _numbers(place: str, section: Any, names: Sequence[str]) -> list[float]:
    values = entries(place, section, names)
    for name, value in zip(names, values, strict=True):
        if type(value) not in (int, float):
            raise ValueError(f"{name} of {place} must be a number, not {json.dumps(value)[:40]}")
    return list(map(float, values))
