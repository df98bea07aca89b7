"""One moment of play: the input of every planner."""

from collections.abc import Iterable
from dataclasses import dataclass, fields
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from soccerlab.files import StrPath
from soccerlab.world import kick
from soccerlab.world.geometry import wrap_angle
from soccerlab.world.numeric import Bools, Floats, Ints
from soccerlab.world.physics import DEFAULT_PHYSICS, Physics, PlayerType
from soccerlab.world.pitch import (
    LEFT,
    PLAYERS,
    SIDE_OF_PLAYER,
    TEAM_SIZE,
    player_index,
    player_name,
    swap_player,
    swap_teams,
    turn_pitch,
)

_LOG_ROUNDING = 2e-4  # m; a logged kicker may seem this far out of reach
_LARGEST_VALUE = 1e4  # far beyond any position, speed or angle; keeps squares and sums exact enough
_ANGLE_DECIMALS = 9


@dataclass(frozen=True, init=False, eq=False, repr=False)
class Scene:
    """The ball, the 22 players and who is to kick, in the log's own frame. Edit one with `replace`.

    ball         (4,): x y vx vy
    players      (22, 5): x y vx vy body; left 1-11, then right 1-11
    kicker       an index or a name such as "l7"; by default the nearest player who can kick
    neck         (22,): degrees from the body; by default 0
    active       (22,): who is in the game; by default everyone with a position that is not NaN
    types        (22,): indices into `physics.types`; by default 0
    goalkeepers  the indices of those who may catch
    """

    ball: Floats
    players: Floats
    kicker: int
    neck: Floats
    active: Bools
    types: Ints
    goalkeepers: tuple[int, ...]
    physics: Physics

    def __init__(
        self,
        ball: ArrayLike,
        players: ArrayLike,
        kicker: int | str | None = None,
        neck: ArrayLike | None = None,
        active: ArrayLike | None = None,
        types: ArrayLike | None = None,
        goalkeepers: Iterable[int | str] = (0, TEAM_SIZE),
        physics: Physics = DEFAULT_PHYSICS,
    ) -> None:
        ball = _shaped("ball", ball, (4,))
        players = _shaped("players", players, (PLAYERS, 5))
        neck = np.zeros(PLAYERS) if neck is None else _shaped("neck", neck, (PLAYERS,))
        types = np.zeros(PLAYERS) if types is None else _shaped("types", types, (PLAYERS,))
        placed = ~np.isnan(players[:, :2]).all(axis=1)
        active = placed if active is None else _shaped("active", active, (PLAYERS,)).astype(bool)

        if not (np.abs(ball) < _LARGEST_VALUE).all():
            raise ValueError(f"scene: the ball's x y vx vy must be ordinary numbers, not {ball.tolist()}")
        sound = np.abs(np.column_stack([players, neck])).max(axis=1) < _LARGEST_VALUE
        known_type = (types >= 0) & (types < len(physics.types)) & (types == np.floor(types))
        for player in np.flatnonzero(active & ~(sound & known_type)):
            if sound[player]:
                cause = f"has type {types[player]:g}, but `physics` has types 0 to {len(physics.types) - 1}"
            else:
                cause = f"needs ordinary numbers, not {players[player].tolist()} and neck {neck[player]}"
            raise ValueError(f"scene: {player_name(int(player))} {cause}")
        players[~sound], neck[~sound], types[~known_type] = 0.0, 0.0, 0

        self._set(
            ball=ball,
            players=players,
            neck=neck,
            active=active,
            types=types.astype(np.int64),
            goalkeepers=tuple(sorted({player_index(keeper) for keeper in goalkeepers})),
            physics=physics,
        )
        self._set(kicker=self._nearest_who_can_kick() if kicker is None else player_index(kicker))
        if not self.active[self.kicker]:
            raise ValueError(f"scene: the kicker {player_name(self.kicker)} is not in the game")

    def _set(self, **values: Any) -> None:
        self.__dict__.update(values)

    def _nearest_who_can_kick(self) -> int:
        able = self.can_kick
        if not able.any():
            raise ValueError("scene: nobody can reach the ball; choose another moment, or name a kicker")
        return int(np.argmin(np.where(able, self.ball_distances, np.inf)))

    def replace(self, **changes: Any) -> "Scene":
        """A new scene with some arguments changed."""
        return Scene(**({field.name: getattr(self, field.name) for field in fields(self)} | changes))

    def save(self, path: StrPath) -> None:
        """Write the scene as JSON, for `soccerlab.load_scene`."""
        from soccerlab.world.scene_file import save_scene  # That module builds scenes, so it imports this one.

        save_scene(self, path)

    def __eq__(self, other: object) -> bool:
        return (
            isinstance(other, Scene)
            and self.physics == other.physics
            and all(
                np.array_equal(getattr(self, field.name), getattr(other, field.name))
                for field in fields(self)
                if field.name != "physics"
            )
        )

    def __repr__(self) -> str:
        return (
            f"<Scene: {player_name(self.kicker)} with the ball at ({self.ball[0]:.1f}, {self.ball[1]:.1f}), "
            f"{len(self.teammates) + 1} against {len(self.opponents)}>"
        )

    @property
    def side(self) -> int:
        """The kicker's side: 0 left, 1 right."""
        return self.kicker // TEAM_SIZE

    @property
    def teammates(self) -> Ints:
        """The kicker's active team-mates, without him."""
        own = np.flatnonzero(self.active & (self.side == SIDE_OF_PLAYER))
        return own[own != self.kicker]

    @property
    def opponents(self) -> Ints:
        return np.flatnonzero(self.active & (self.side != SIDE_OF_PLAYER))

    def player_type(self, player: int) -> PlayerType:
        return self.physics.types[self.types[player]]

    @property
    def type_table(self) -> NDArray[np.void]:
        """(22,): each player's type as a record, for compiled code."""
        return self.physics.type_table[self.types]

    @property
    def ball_distances(self) -> Floats:
        return np.hypot(*(self.players[:, :2] - self.ball[:2]).T)

    @property
    def can_kick(self) -> Bools:
        """(22,): who has the ball within reach."""
        return within_reach(self.ball, self.players, self.types, self.physics) & self.active

    def require_kickable(self) -> None:
        """Raise a ValueError unless the kicker can reach the ball."""
        distance = float(np.hypot(*(self.ball[:2] - self.players[self.kicker, :2])))
        reach = kick.kickable_radius(self.player_type(self.kicker), self.physics.server)
        if distance > reach + _LOG_ROUNDING:
            raise ValueError(
                f"scene: {player_name(self.kicker)} cannot kick: the ball is {distance:.2f} m away "
                f"and he reaches {reach:.2f} m"
            )

    @property
    def kick_rate(self) -> float:
        """The ball's acceleration, in m/cycle², for each unit of the kicker's power."""
        x, y, _, _, body = self.players[self.kicker].tolist()
        ball_x, ball_y = self.ball[:2].tolist()
        return kick.kick_rate(ball_x - x, ball_y - y, body, self.player_type(self.kicker), self.physics.server)

    def kick_command(self, velocity: ArrayLike) -> tuple[float, float]:
        """The (power, direction) that gives the ball this first step. The power exceeds 100 if none does."""
        step_x, step_y = _shaped("a velocity", velocity, (2,)).tolist()
        _, _, vx, vy = self.ball.tolist()
        return kick.kick_command(step_x, step_y, vx, vy, float(self.players[self.kicker, 4]), self.kick_rate)

    def kicked_velocity(self, power: float, direction: float) -> Floats:
        """The ball's first step after `(kick power direction)`, before noise."""
        _, _, vx, vy = self.ball.tolist()
        body = float(self.players[self.kicker, 4])
        return np.array(kick.kicked_velocity(power, direction, vx, vy, body, self.kick_rate, self.physics.server))

    def turned(self) -> "Scene":
        """The same situation on a pitch turned by 180 degrees, with the teams exchanged."""
        ball, players = turn_pitch(self.ball, self.players)
        return self._unchecked(
            ball=ball,
            players=players,
            kicker=swap_player(self.kicker),
            neck=swap_teams(self.neck),
            active=swap_teams(self.active),
            types=swap_teams(self.types),
            goalkeepers=tuple(sorted(map(swap_player, self.goalkeepers))),
        )

    def attacking_right(self) -> "Scene":
        """The scene with the kicker's team on the left, attacking +x: the frame that every method works in.

        A scene and its turned twin give the same numbers to the last bit, so that ties fall alike.
        """
        scene = self if self.side == LEFT else self.turned()
        players = scene.players + 0.0
        players[:, 4] = wrap_angle(np.round(wrap_angle(players[:, 4]), _ANGLE_DECIMALS))
        return scene._unchecked(ball=scene.ball + 0.0, players=players)

    def _unchecked(self, **changes: Any) -> "Scene":
        scene = object.__new__(Scene)
        scene._set(**(self.__dict__ | changes))
        return scene


def checked_scene(scene: object) -> Scene:
    if not isinstance(scene, Scene):
        raise ValueError(f"this needs a Scene, such as match.scene(frame), not a {type(scene).__name__}")
    return scene


def within_reach(ball: Floats, players: Floats, types: Ints, physics: Physics) -> Bools:
    """(..., 22): whose kickable area holds the ball, for ball (..., 4) and players (..., 22, 5)."""
    radii = np.array([kick.kickable_radius(kind, physics.server) for kind in physics.types])
    offsets = players[..., :2] - ball[..., None, :2]
    return np.hypot(offsets[..., 0], offsets[..., 1]) <= radii[types] + _LOG_ROUNDING


def _shaped(name: str, values: ArrayLike, shape: tuple[int, ...]) -> Floats:
    try:
        array = np.array(values, dtype=np.float64, order="C")
    except (TypeError, ValueError) as error:
        raise ValueError(f"scene: {name} must be numbers of shape {shape}: {error}") from error
    if array.shape != shape:
        raise ValueError(f"scene: {name} must have shape {shape}, not {array.shape}")
    return array
