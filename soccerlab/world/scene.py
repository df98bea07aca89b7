"""One moment of play: the input of every planner."""

import json
import math
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from soccerlab.files import StrPath, replacing
from soccerlab.world import kick, modes, motion, rules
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
from soccerlab.world.scene_checks import (
    LARGEST_VALUE,
    TRAITS,
    SceneError,
    cause_of,
    checked_goalkeepers,
    checked_traits,
    present_players,
    shaped,
)
from soccerlab.world.scene_format import to_content

_LOG_ROUNDING = 2e-4  # m; a logged kicker may seem this far out of reach
_ANGLE_STEPS = 1e9  # in a degree; rounding to them hides what a turn of the pitch does to the last bits


@dataclass(frozen=True, init=False, eq=False, repr=False)
class Scene:
    """The ball, the 22 players and who is to kick, in the log's own frame. Edit one with `replace`.

    ball         (4,): x y vx vy
    players      (22, 5): x y vx vy body; left 1-11, then right 1-11. The row of an absent player is NaN.
    kicker       an index or a name such as "l7"; by default the nearest player who can and may kick
    neck         (22,): degrees from the body; by default 0
    active       (22,): who is in the game; by default everyone with a position. The others' rows become NaN.
    types        (22,): indices into `physics.types`; by default 0
    goalkeepers  the indices of those who may catch
    mode         the referee's play mode, such as "kick_in_l"
    ages         (22,): cycles since each player was seen; by default 0
    grounded     (22,): cycles for which each player still lies on the ground after a tackle; by default 0
    stamina      (22,): by default 8000, that of a rested player
    """

    ball: Floats
    players: Floats
    kicker: int
    neck: Floats
    types: Ints
    goalkeepers: tuple[int, ...]
    physics: Physics
    mode: str
    ages: Floats
    grounded: Floats
    stamina: Floats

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
        *,
        mode: str = modes.PLAY_ON,
        ages: ArrayLike | None = None,
        grounded: ArrayLike | None = None,
        stamina: ArrayLike | None = None,
    ) -> None:
        if not isinstance(physics, Physics):
            raise SceneError(
                "physics must be a Physics, such as match.physics or "
                f"Physics.from_parameters({{'ball_decay': 0.9}}), not a {type(physics).__name__}"
            )
        if not isinstance(mode, str) or mode not in modes.NAMES:
            raise SceneError(f"{mode!r:.40} is no play mode; use the server's names: play_on, kick_in_l, ...")
        ball = shaped("ball", ball, (4,))
        if not all(abs(value) < LARGEST_VALUE for value in ball.tolist()):
            raise SceneError(f"the ball's x y vx vy must be ordinary numbers, not {ball.tolist()}")
        given = shaped("players", players, (PLAYERS, 5))
        present = present_players(given, active)
        # Those whom `active` leaves out keep their places aside, so that `replace` can bring them back.
        placed, last_places = given, None
        if not present.all():
            placed = np.where(present[:, None], given, np.nan)
            last_places = np.where((np.abs(given) < LARGEST_VALUE).all(axis=1, keepdims=True), given, np.nan)
        traits = checked_traits((neck, types, ages, grounded, stamina), present, len(physics.types))
        self._set(ball=ball, players=placed, physics=physics, mode=str(mode), _last_places=last_places, **traits)
        self._set(goalkeepers=checked_goalkeepers(goalkeepers))
        self._set(kicker=self._likeliest_kicker() if kicker is None else player_index(kicker))
        if not present[self.kicker]:
            raise SceneError(f"the kicker {player_name(self.kicker)} is not in the game")

    def _set(self, **values: Any) -> None:
        self.__dict__.update(values)

    def _likeliest_kicker(self) -> int:
        able = np.flatnonzero(self.can_kick).tolist()
        if not able:
            raise SceneError("nobody can reach the ball; choose another moment, or name a kicker")
        side, distances = rules.restart_side(self.mode), self.ball_distances
        return min(able, key=lambda one: (one // TEAM_SIZE != side, self.grounded[one] > 0, distances[one]))

    def arguments(self) -> dict[str, Any]:
        """Everything that the scene holds, by name: `Scene(**scene.arguments())` equals it."""
        arguments = vars(self) | {"active": self.active}
        if (last_places := arguments.pop("_last_places")) is not None:
            arguments["players"] = np.where(self.active[:, None], self.players, last_places)
        return arguments

    def replace(self, **changes: Any) -> "Scene":
        """A new scene with some `changes` to its arguments.

        New `players` also say who is in the game, unless `active` does.

        >>> from soccerlab.passing.paper import teaching_scene
        >>> teaching_scene().replace(mode="free_kick_l").mode
        'free_kick_l'
        """
        arguments = self.arguments()
        for name in changes.keys() - arguments:
            raise SceneError(f"there is no {name!r} to replace; choose from {', '.join(arguments)}")
        if "players" in changes:
            del arguments["active"]
        return Scene(**(arguments | changes))

    def save(self, path: StrPath) -> None:
        """Write the scene to `path` as JSON, for `soccerlab.load_scene`. A failure leaves an older file whole."""
        text = json.dumps(to_content(self.arguments()), indent=1, allow_nan=False) + "\n"
        with replacing(path) as draft:
            draft.write_text(text, encoding="utf-8")

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Scene) and all(
            np.array_equal(value, vars(other)[name], equal_nan=True)
            if isinstance(value, np.ndarray)
            else value == vars(other)[name]
            for name, value in vars(self).items()
            if name != "_last_places"
        )

    def __repr__(self) -> str:
        mode = "" if self.mode == modes.PLAY_ON else f", {self.mode}"
        return (
            f"<Scene: {player_name(self.kicker)} with the ball at ({self.ball[0]:.1f}, {self.ball[1]:.1f}), "
            f"{len(self.teammates) + 1} against {len(self.opponents)}{mode}>"
        )

    @property
    def side(self) -> int:
        """The kicker's side: 0 left, 1 right."""
        return self.kicker // TEAM_SIZE

    @property
    def attack_side(self) -> int:
        """0 if the kicker attacks +x, 1 if he attacks -x. That is his `side`, except in a shoot-out.

        `facing_right(points, scene.attack_side)` takes points to and from the frame of `attacking_right()`.
        """
        return rules.attack_side(self.mode, self.side, self.ball[0])

    @property
    def active(self) -> Bools:
        """(22,): who is in the game. Change it with `replace`."""
        active = ~np.isnan(self.players[:, 0])
        active.flags.writeable = False
        return active

    @property
    def teammates(self) -> Ints:
        """The kicker's active team-mates, without him."""
        own = np.flatnonzero(self.active & (self.side == SIDE_OF_PLAYER))
        return own[own != self.kicker]

    @property
    def opponents(self) -> Ints:
        return np.flatnonzero(self.active & (self.side != SIDE_OF_PLAYER))

    @property
    def contestants(self) -> Bools:
        """(22,): who may go for the kicked ball: everyone in the game, except in a shoot-out."""
        present = ~np.isnan(self.players[:, 0])
        return present & rules.in_shoot_out(self.kicker, self.goalkeepers) if rules.is_shoot_out(self.mode) else present

    @property
    def offside(self) -> Bools:
        """(22,): the team-mates who would be called offside if they got this kick."""
        if not rules.offside_applies(self.mode, self.physics.server):
            return np.zeros(PLAYERS, bool)
        offside = rules.offside_players(self.ball.item(0), self.players[:, 0], self.side)
        offside[self.kicker] = False
        return offside

    @property
    def receivers(self) -> Ints:
        """The team-mates who may receive this kick."""
        mates = self.teammates
        return mates[(self.contestants & ~self.offside)[mates]]

    @property
    def goal_counts(self) -> bool:
        """Whether this kick scores if it goes straight into the goal."""
        return rules.goal_counts(self.mode, self.physics.server)

    def player_type(self, player: int) -> PlayerType:
        """The abilities of a `player`, given by his index."""
        return self.physics.types[self.types[player]]

    @property
    def type_table(self) -> NDArray[np.void]:
        """(22,): each player's type as a record, for compiled code."""
        return self.physics.type_table.take(self.types)

    @property
    def ball_distances(self) -> Floats:
        return np.hypot(*(self.players[:, :2] - self.ball[:2]).T)

    @property
    def can_kick(self) -> Bools:
        """(22,): who has the ball within reach."""
        return within_reach(self.ball, self.players, self.types, self.physics)

    def require_playable(self) -> None:
        """Raise a ValueError unless the rules let the kicker kick now, under physics that is modelled."""
        if not math.isfinite(sum(self.ball.tolist()) + sum(self.players[self.kicker].tolist())):
            self.replace(players=self.players)  # Building it again names the fault in an array edited in place.
        if cause := rules.why_no_kick(self.mode, self.side, self.ball.item(0), self.ball.item(1), self.physics):
            raise SceneError(cause)
        if (cycles := self.grounded.item(self.kicker)) > 0:
            raise SceneError(
                f"{player_name(self.kicker)} cannot kick: he lies on the ground for {cycles:g} more cycle(s)"
            )

    def require_kickable(self) -> None:
        """Raise a ValueError unless the scene is playable and the kicker can reach the ball."""
        self.require_playable()
        distance = math.dist(self.ball[:2].tolist(), self.players[self.kicker, :2].tolist())
        reach = kick.kickable_radius(self.player_type(self.kicker), self.physics.server)
        if not distance <= reach + _LOG_ROUNDING:
            x, y, _, _, body = self.players[self.kicker].tolist()
            tackles = motion.tackle_probability(self.ball[0] - x, self.ball[1] - y, body, self.physics.server) > 0.0
            raise SceneError(
                f"{player_name(self.kicker)} cannot kick: the ball is {distance:.2f} m away "
                f"and he reaches {reach:.2f} m" + ("; from there he can only tackle" if tackles else "")
            )

    @property
    def kick_rate(self) -> float:
        """The ball's acceleration, in m/cycle², for each unit of the kicker's power."""
        x, y, _, _, body = self.players[self.kicker].tolist()
        ball_x, ball_y = self.ball[:2].tolist()
        return kick.kick_rate(ball_x - x, ball_y - y, body, self.player_type(self.kicker), self.physics.server)

    def kick_command(self, velocity: ArrayLike) -> tuple[float, float]:
        """The (power, direction) that gives the ball a `velocity` in m/cycle. The power exceeds 100 if none does."""
        step_x, step_y = shaped("a velocity", velocity, (2,)).tolist()
        _, _, vx, vy = self.ball.tolist()
        return kick.kick_command(step_x, step_y, vx, vy, float(self.players[self.kicker, 4]), self.kick_rate)

    def kicked_velocity(self, power: float, direction: float) -> Floats:
        """The ball's first step after `(kick power direction)`, before noise."""
        _, _, vx, vy = self.ball.tolist()
        power, direction = shaped("a kick's power and direction", (power, direction), (2,)).tolist()
        body = float(self.players[self.kicker, 4])
        return np.array(kick.kicked_velocity(power, direction, vx, vy, body, self.kick_rate, self.physics.server))

    def as_refereed(self) -> "Scene":
        """The scene itself; or, if the ball has gone out in open play, the restart against the kicker's side."""
        restart = rules.restart_after(self.ball.item(0), self.ball.item(1), self.side, self.physics.server)
        if restart is None or self.mode != modes.PLAY_ON:
            return self
        mode, x, y = restart
        return self.replace(ball=(x, y, 0.0, 0.0), mode=mode)

    def turned(self) -> "Scene":
        """The same situation on a pitch turned by 180 degrees, with the teams exchanged."""
        ball, players = turn_pitch(self.ball, self.players)
        return self._unchecked(
            ball=ball,
            players=players,
            kicker=swap_player(self.kicker),
            mode=modes.swap_sides(self.mode),
            _last_places=None,
            **{name: swap_teams(vars(self)[name]) for name in TRAITS},
            goalkeepers=tuple(sorted(map(swap_player, self.goalkeepers))),
        )

    def attacking_right(self) -> "Scene":
        """The scene with the kicker's team on the left, attacking +x: the frame that every method works in.

        A scene and its turned twin give the same numbers to the last bit, so that ties fall alike.
        """
        scene = self if self.side == LEFT else self.turned()
        ball, players = scene.ball + 0.0, scene.players + 0.0
        if scene.attack_side != LEFT:  # A shoot-out at the kicker's own end.
            ball, players = turn_pitch(ball, swap_teams(players, axis=0))
        players[:, 4] = wrap_angle(np.rint(wrap_angle(players[:, 4]) * _ANGLE_STEPS) / _ANGLE_STEPS)
        return scene._unchecked(ball=ball, players=players, _last_places=None)

    def _unchecked(self, **changes: Any) -> "Scene":
        scene = object.__new__(Scene)
        scene._set(**(self.__dict__ | changes))
        return scene


def checked_scene(scene: object) -> Scene:
    if not isinstance(scene, Scene):
        raise ValueError(f"this needs a Scene, such as match.scene(frame), not a {type(scene).__name__}")
    return scene


def kickable_scenes(scenes: Iterable[object]) -> list[Scene]:
    """The scenes as a list, if a kick can be planned in each; the error names the first in which none can."""
    if not isinstance(scenes, Iterable):
        raise ValueError(f"this needs a list of scenes, not a {type(scenes).__name__}")
    checked = []
    for number, scene in enumerate(scenes):
        try:
            checked.append(checked_scene(scene))
            checked[-1].require_kickable()
        except ValueError as error:
            raise SceneError(cause_of(error), f"scene {number}") from None
    return checked


def within_reach(ball: Floats, players: Floats, types: Ints, physics: Physics) -> Bools:
    """(..., 22): whose kickable area holds the ball, for ball (..., 4) and players (..., 22, 5)."""
    radii = np.array([kick.kickable_radius(kind, physics.server) for kind in physics.types])
    offsets = players[..., :2] - ball[..., None, :2]
    return np.hypot(offsets[..., 0], offsets[..., 1]) <= radii[types] + _LOG_ROUNDING
