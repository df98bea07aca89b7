"""The pitch, its zones, the simulator's physics and its formulas, and scenes."""

from soccerlab.world.geometry import direction_of, from_polar, wrap_angle
from soccerlab.world.kick import kick_command, kick_rate, kickable_radius, kicked_velocity, speed_range
from soccerlab.world.motion import (
    first_step_for,
    roll_distance,
    run_distances,
    tackle_probability,
    top_speed,
    turn_angle,
)
from soccerlab.world.physics import Physics, PlayerType, ServerParams
from soccerlab.world.pitch import (
    GOAL_HALF_WIDTH,
    HALF_LENGTH,
    HALF_WIDTH,
    PENALTY_AREA_HALF_WIDTH,
    PENALTY_AREA_LENGTH,
    facing_right,
    offside_line,
    player_index,
    player_name,
)
from soccerlab.world.rules import ball_is_out
from soccerlab.world.scene import Scene
from soccerlab.world.scene_checks import SceneError
from soccerlab.world.vision import believed_scene
from soccerlab.world.voronoi import voronoi_cells
from soccerlab.world.zones import ZONES, ZoneGrid

__all__ = [
    "GOAL_HALF_WIDTH",
    "HALF_LENGTH",
    "HALF_WIDTH",
    "PENALTY_AREA_HALF_WIDTH",
    "PENALTY_AREA_LENGTH",
    "ZONES",
    "Physics",
    "PlayerType",
    "Scene",
    "SceneError",
    "ServerParams",
    "ZoneGrid",
    "ball_is_out",
    "believed_scene",
    "direction_of",
    "facing_right",
    "first_step_for",
    "from_polar",
    "kick_command",
    "kick_rate",
    "kickable_radius",
    "kicked_velocity",
    "offside_line",
    "player_index",
    "player_name",
    "roll_distance",
    "run_distances",
    "speed_range",
    "tackle_probability",
    "top_speed",
    "turn_angle",
    "voronoi_cells",
    "wrap_angle",
]
