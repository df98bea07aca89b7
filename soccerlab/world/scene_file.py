"""A scene as a JSON file, whole: positions, kicker, goalkeepers, player types and physics. See docs/widgets.md."""

import json
from collections import Counter
from collections.abc import Sequence
from typing import Any

import numpy as np

from soccerlab.files import StrPath, home_expanded, replacing
from soccerlab.world.physics import Physics, PlayerType, ServerParams
from soccerlab.world.pitch import PLAYERS, player_name
from soccerlab.world.scene import Scene

FORMAT, VERSION = "soccerlab scene", 1
LARGEST_FILE = 2**20  # bytes; a scene with the server's 18 player types takes about 10,000
_NAMES = [player_name(player) for player in range(PLAYERS)]
_SECTIONS = ("format", "version", "ball", "kicker", "goalkeepers", "players", "server", "types")
_BALL = ("x", "y", "vx", "vy")
_PLAYER = (*_BALL, "body", "neck", "type")


def save_scene(scene: Scene, path: StrPath) -> None:
    """Write a scene so that `load_scene` gives an equal one. A failure leaves an older file whole."""
    players = {
        name: dict(zip(_PLAYER, [*row, neck, kind], strict=True)) | {"active": active}
        for name, row, neck, kind, active in zip(
            _NAMES, *(part.tolist() for part in (scene.players, scene.neck, scene.types, scene.active)), strict=True
        )
    }
    content = {
        "format": FORMAT,
        "version": VERSION,
        "ball": dict(zip(_BALL, scene.ball.tolist(), strict=True)),
        "kicker": _NAMES[scene.kicker],
        "goalkeepers": [_NAMES[keeper] for keeper in scene.goalkeepers],
        "players": players,
        "server": scene.physics.server._asdict(),
        "types": [kind._asdict() for kind in scene.physics.types],
    }
    with replacing(path) as draft:
        draft.write_text(json.dumps(content, indent=1, allow_nan=False) + "\n", encoding="utf-8")


def load_scene(path: StrPath) -> Scene:
    """Read a file that `scene.save` wrote; a ValueError names the file and what is wrong with it."""
    try:
        with home_expanded(path).open("rb") as file:
            text = file.read(LARGEST_FILE + 1)
    except OSError as error:
        raise ValueError(f"{path}: cannot read the scene: {error.strerror}") from error
    if len(text) > LARGEST_FILE:
        raise ValueError(f"{path}: this is not a soccerlab scene: it is larger than {LARGEST_FILE // 2**20} MB")
    try:
        content = json.loads(text, object_pairs_hook=_without_repeats)
    except (ValueError, RecursionError) as error:
        raise ValueError(f"{path}: this is not a soccerlab scene, or it is damaged: {error}") from error
    if not isinstance(content, dict) or content.get("format") != FORMAT:
        raise ValueError(f'{path}: this is not a soccerlab scene: it lacks "format": "{FORMAT}"')
    if content.get("version") != VERSION:
        raise ValueError(
            f"{path}: the scene has version {str(content.get('version'))[:20]}, and this soccerlab reads "
            f"version {VERSION}; upgrade soccerlab"
        )
    try:
        return _scene(content)
    except (ValueError, OverflowError) as error:
        raise ValueError(f"{path}: {str(error).removeprefix('scene: ')}") from error


def _scene(content: dict[str, Any]) -> Scene:
    *_, ball, kicker, goalkeepers, players, server, types = _entries("the scene", content, _SECTIONS)
    for name, value in (("goalkeepers", goalkeepers), ("types", types)):
        if not isinstance(value, list):
            raise ValueError(f"{name} must be a list")
    if kicker not in _NAMES:
        raise ValueError(f"the kicker must be a name from l1 to r11, not {str(kicker)[:20]}")
    rows, active = [], []
    for name, player in zip(_NAMES, _entries("players", players, _NAMES), strict=True):
        active.append(_entries(name, player, (*_PLAYER, "active"))[-1])
        if not isinstance(player.pop("active"), bool):
            raise ValueError(f"active of {name} must be true or false")
        rows.append(_numbers(name, player, _PLAYER))
    table = np.array(rows)
    physics = Physics(
        ServerParams(*_numbers("server", server, ServerParams._fields)),
        tuple(PlayerType(*_numbers(f"type {index}", kind, PlayerType._fields)) for index, kind in enumerate(types)),
    )
    return Scene(
        _numbers("ball", ball, _BALL), table[:, :5], kicker, table[:, 5], active, table[:, 6], goalkeepers, physics
    )


def _entries(place: str, section: Any, names: Sequence[str]) -> list[Any]:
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
    values = _entries(place, section, names)
    for name, value in zip(names, values, strict=True):
        if type(value) not in (int, float):
            raise ValueError(f"{name} of {place} must be a number, not {json.dumps(value)[:40]}")
    return list(map(float, values))


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    """A name that stands twice in a file edited by hand would silently lose one of its values."""
    for name, count in Counter(name for name, _ in pairs).items():
        if count > 1:
            raise ValueError(f"{name[:40]!r} stands twice")
    return dict(pairs)
