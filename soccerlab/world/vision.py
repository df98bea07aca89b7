"""What a player sees, by the simulator's synchronous view: a cone, coarse distances and whole degrees."""

from typing import NamedTuple

import numpy as np

from soccerlab.compiler import jitable
from soccerlab.world import pitch
from soccerlab.world.geometry import unit_vectors, wrap_angle
from soccerlab.world.numeric import Bools, Floats
from soccerlab.world.scene import Scene

NORMAL_VIEW = 120.0  # degrees
FELT_WITHIN = 3.0  # m; so near, things outside the cone are felt, without identity
SURE_WITHIN, NEVER_BEYOND = 20.0, 40.0  # m; between them, shirt numbers and velocities fade
OBJECT_STEP, LANDMARK_STEP = 0.1, 0.01  # of the logarithm of a distance
RADIAL_SPEED_STEP = 0.02  # as a share of the distance
ANGULAR_SPEED_STEP = 0.1  # degrees a cycle
FLAG_MARGIN = 5.0  # m from the lines to the outer flags
OLDEST_MEMORY = 5  # cycles; our assumption: a player with the ball has looked all around within this time


def _landmarks() -> dict[str, tuple[float, float]]:
    outer_x, outer_y = pitch.HALF_LENGTH + FLAG_MARGIN, pitch.HALF_WIDTH + FLAG_MARGIN
    marks = {"f c": (0.0, 0.0)}
    for end, across in (("t", -1), ("b", 1)):
        marks |= {f"f c {end}": (0.0, across * pitch.HALF_WIDTH), f"f {end} 0": (0.0, across * outer_y)}
    for side, along in (("l", -1), ("r", 1)):
        line, area = along * pitch.HALF_LENGTH, along * (pitch.HALF_LENGTH - pitch.PENALTY_AREA_LENGTH)
        marks |= {f"g {side}": (line, 0.0), f"f p {side} c": (area, 0.0), f"f {side} 0": (along * outer_x, 0.0)}
        for end, across in (("t", -1), ("b", 1)):
            marks[f"f {side} {end}"] = (line, across * pitch.HALF_WIDTH)
            marks[f"f g {side} {end}"] = (line, across * pitch.GOAL_HALF_WIDTH)
            marks[f"f p {side} {end}"] = (area, across * pitch.PENALTY_AREA_HALF_WIDTH)
            marks |= {f"f {end} {side} {x}": (along * x, across * outer_y) for x in range(10, 51, 10)}
            marks |= {f"f {side} {end} {y}": (along * outer_x, across * y) for y in range(10, 31, 10)}
    return marks


LANDMARKS = _landmarks()  # the 53 flags and the two goals, under the server's names
_LANDMARK_POINTS = np.array(list(LANDMARKS.values()), dtype=float)


class View(NamedTuple):
    """One look, worked out into the log's frame. What was not seen is NaN."""

    position: Floats  # (2,): where the observer takes himself to be
    ball: Floats  # (4,): x y vx vy
    players: Floats  # (22, 5): x y vx vy body; a row does not mean that he knows whose it is: see `named`
    in_cone: Bools  # (22,): seen with their team, and not merely felt
    named: Bools  # (22,): seen with their shirt number, velocity and body


@jitable
def seen_distance(distance: Floats | float, step: float = OBJECT_STEP) -> Floats:
    """A distance as the server reports it: 20 m reads 20.1, and 50 m reads 49.4."""
    steps: Floats = np.rint(np.log(np.maximum(distance, 1e-10)) / step)
    return np.rint(10.0 * np.exp(step * steps)) / 10.0


def view_period(width: float) -> int:
    """The cycles from one look to the next: 1 at 60°, 2 at 120° and 3 at 180°."""
    return int(np.clip(np.ceil(width / 60.0 - 0.01), 1, 3))


def look(
    ball: Floats,
    players: Floats,
    active: Bools,
    observer: int,
    neck: float,
    width: float,
    generator: np.random.Generator,
) -> View:
    """What `observer` makes of the ball (4,) and the players (22, 5) from one look with a cone `width` degrees wide.

    He knows the direction of his face to the degree, and places himself by the landmarks in the cone.
    """
    eye, face = players[observer], players[observer, 4] + neck
    position = _own_position(eye[:2], face, width)
    things = np.vstack([players[:, :4], ball]) - eye[:4]
    distance, bearing = _polar(things[:, :2], face)
    others = np.append(active, True)
    others[observer] = False
    in_cone = others & (np.abs(bearing) <= width / 2)
    named = in_cone & (generator.uniform(SURE_WITHIN, NEVER_BEYOND, len(things)) >= distance)

    read_distance, read_direction = seen_distance(distance), unit_vectors(np.round(bearing) + np.round(face))
    seen = np.full((len(things), 5), np.nan)
    noticed = in_cone | (others & (distance <= FELT_WITHIN))
    seen[noticed, :2] = (position + read_distance[:, None] * read_direction)[noticed]
    velocity = _seen_velocity(things[:, 2:], distance, unit_vectors(bearing + face), read_distance, read_direction)
    seen[named, 2:4] = (eye[2:4] + velocity)[named]
    seen[:-1, 4] = np.where(named[:-1], wrap_angle(np.round(players[:, 4] - face) + np.round(face)), np.nan)
    return View(position, seen[-1, :4], seen[:-1], in_cone[:-1], named[:-1])


def believed_scene(scene: Scene, seed: int | np.random.Generator = 0, *, view_width: float = NORMAL_VIEW) -> Scene:
    """The scene as the kicker would believe it.

    He sees those in his cone, and feels those within 3 m, as they are now. The others he saw one to five cycles
    ago, back along their present course, and `ages` says when. A player too far away to be made out seems to
    stand and face the ball. He is taken to know who is who, and his own state and the ball's, so a kick planned
    here is legal in `scene`.

    seed        of the errors, and of how long ago he saw each player
    view_width  of his cone, in degrees
    """
    if not 0 < view_width <= 360:
        raise ValueError(f"view_width must be above 0 and at most 360 degrees, not {view_width!r}")
    generator = np.random.default_rng(seed)
    true = scene.attacking_right()
    kicker, neck = true.kicker, float(true.neck[true.kicker])
    now = look(true.ball, true.players, true.active, kicker, neck, view_width, generator)

    earlier = true.players.copy()
    ages = generator.integers(1, OLDEST_MEMORY + 1, pitch.PLAYERS)
    ages[kicker] = 0
    decay = true.type_table["player_decay"]
    earlier[:, :2] -= earlier[:, 2:4] * np.divide(ages, decay, out=np.zeros(pitch.PLAYERS), where=decay > 0)[:, None]
    then = look(true.ball, earlier, true.active, kicker, neck, 360.0, generator)

    players = np.where(np.isnan(now.players[:, :1]), then.players, now.players)
    players[:, :2] -= np.where(np.isnan(now.players[:, :1]), then.position, now.position) - true.players[kicker, :2]
    players[:, 2:4] = np.nan_to_num(players[:, 2:4])
    players[:, 4] = np.where(np.isnan(players[:, 4]), _polar(true.ball[:2] - players[:, :2], 0.0)[1], players[:, 4])
    players = np.where(np.isnan(players), true.players, players)
    if scene.attack_side != scene.side:  # Undo the turn that a shoot-out adds.
        players = pitch.turn_pitch(true.ball, pitch.swap_teams(players, axis=0))[1]
    unseen = np.isnan(now.players[:, 0]) & true.active
    believed = true.replace(players=players, active=true.active, ages=true.ages + ages * unseen)
    believed = believed if scene.side == pitch.LEFT else believed.turned()
    exact = np.arange(pitch.PLAYERS) == scene.kicker
    return scene.replace(players=np.where(exact[:, None], scene.players, believed.players), ages=believed.ages)


def _own_position(position: Floats, face: float, width: float) -> Floats:
    """The mean of the places that the landmarks imply, the nearer counting for more; the truth if none is in view."""
    distance, bearing = _polar(_LANDMARK_POINTS - position, face)
    visible = np.abs(bearing) <= width / 2
    if not visible.any():
        return position.copy()
    read = seen_distance(distance[visible], LANDMARK_STEP)
    implied = _LANDMARK_POINTS[visible] - read[:, None] * unit_vectors(np.round(bearing[visible]) + np.round(face))
    return np.average(implied, axis=0, weights=1.0 / (read + 1.0) ** 2)


def _seen_velocity(
    velocity: Floats, distance: Floats, direction: Floats, read_distance: Floats, read_direction: Floats
) -> Floats:
    """Relative velocities, rebuilt from the rounded changes of distance and direction."""
    apart = np.maximum(distance, 1e-10)
    radial = (velocity * direction).sum(axis=1) / apart
    angular = np.degrees((velocity * _right_of(direction)).sum(axis=1) / apart)
    along = RADIAL_SPEED_STEP * np.round(radial / RADIAL_SPEED_STEP)
    across = np.radians(ANGULAR_SPEED_STEP * np.round(angular / ANGULAR_SPEED_STEP))
    return read_distance[:, None] * (along[:, None] * read_direction + across[:, None] * _right_of(read_direction))


def _polar(offsets: Floats, face: float) -> tuple[Floats, Floats]:
    return np.hypot(*offsets.T), wrap_angle(np.degrees(np.arctan2(offsets[:, 1], offsets[:, 0])) - face)


def _right_of(directions: Floats) -> Floats:
    return directions[:, ::-1] * (-1.0, 1.0)
