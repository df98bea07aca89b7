"""Opening a saved scene."""

import json
from collections import Counter
from typing import Any

from soccerlab.files import StrPath, home_expanded
from soccerlab.world.scene import Scene
from soccerlab.world.scene_checks import cause_of
from soccerlab.world.scene_format import SCENE_FORMAT, from_content, to_content

LARGEST_FILE = 2**20  # bytes; a scene with the server's 18 player types takes about 10,000


def load_scene(path: StrPath) -> Scene:
    """Read the scene that `scene.save` wrote to `path`. A ValueError names the file and what is wrong with it."""
    content = read_json(path, SCENE_FORMAT.name)
    try:
        return scene_from_content(content)
    except ValueError as error:
        raise ValueError(f"{path}: {error}") from error


def scene_content(scene: Scene) -> dict[str, Any]:
    """A scene as its file holds it, for files that have scenes inside them."""
    return to_content(scene.arguments())


def scene_from_content(content: object) -> Scene:
    try:
        return Scene(**from_content(content))
    except (ValueError, OverflowError) as error:
        raise ValueError(cause_of(error)) from error


def read_json(path: StrPath, what: str) -> Any:
    """The content of a small JSON file that may have been edited by hand. `what` is its format's name."""
    try:
        text = _start_of(path)
    except OSError as error:
        raise ValueError(f"{path}: cannot read the {what.removeprefix('soccerlab ')}: {error.strerror}") from error
    if len(text) > LARGEST_FILE:
        raise ValueError(f"{path}: this is not a {what}: it is larger than {LARGEST_FILE // 2**20} MB")
    try:
        return json.loads(text, object_pairs_hook=_without_repeats)
    except (ValueError, RecursionError) as error:
        raise ValueError(f"{path}: this is not a {what}, or it is damaged: {error}") from error


def is_saved(path: StrPath) -> bool:
    """Whether a file is one that soccerlab saved as JSON, such as a scene, and so no log. It may be damaged."""
    try:
        # Reading a pipe here would take away what its reader needs. Dropping NULs lets UTF-16 be recognised.
        text = _start_of(path).replace(b"\0", b"") if home_expanded(path).is_file() else b""
    except OSError:
        return False
    return text.lstrip(b"\xef\xbb\xbf\xff\xfe \t\r\n").startswith(b"{") and b'"soccerlab ' in text


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    """A name that stands twice in a file edited by hand would silently lose one of its values."""
    for name, count in Counter(name for name, _ in pairs).items():
        if count > 1:
            raise ValueError(f"{name[:40]!r} stands twice")
    return dict(pairs)


def _start_of(path: StrPath) -> bytes:
    with home_expanded(path).open("rb") as file:
        return file.read(LARGEST_FILE + 1)
