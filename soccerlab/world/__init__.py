"""The pitch, its zones, the simulator's physics, and scenes."""

from soccerlab.world.physics import Physics, PlayerType, ServerParams
from soccerlab.world.pitch import player_index, player_name
from soccerlab.world.scene import Scene
from soccerlab.world.scene_checks import SceneError
from soccerlab.world.vision import believed_scene
from soccerlab.world.zones import ZONES, ZoneGrid

__all__ = [
    "ZONES",
    "Physics",
    "PlayerType",
    "Scene",
    "SceneError",
    "ServerParams",
    "ZoneGrid",
    "believed_scene",
    "player_index",
    "player_name",
]
