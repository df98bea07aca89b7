"""From the proxy's messages to one player's beliefs."""

import math
from functools import cached_property, lru_cache
from operator import attrgetter
from typing import Any

import numpy as np

from soccerlab.team.belief import Belief, Memory
from soccerlab.team.protocol import MODES
from soccerlab.world import modes
from soccerlab.world.numeric import Floats
from soccerlab.world.physics import Physics
from soccerlab.world.pitch import HALF_LENGTH, PLAYERS, TEAM_SIZE

_OLDEST = 30  # cycles; the proxy's own limit for a place to mean anything
_OLDEST_BODY = 5  # cycles; after that, it is a better guess that he faces the ball
_MOST_MISSES = 2  # looks at a player's place that did not find him
_HALF_A_FALL = 4.0  # cycles; the proxy says that a player is down, but not for how long
_KEEPER_AT_HOME = (HALF_LENGTH - 2.5, 0.0, 0.0, 0.0, np.nan, _OLDEST, 0, 0.0, _OLDEST)
_IN_GOAL = HALF_LENGTH - 4.0  # x
_SHIRT = attrgetter("shirt")
_UNKNOWN = (np.nan,) * 5 + (0, 0, 0.0, _OLDEST)
_AGE, _TYPE, _GROUNDED, _BODY_AGE = range(5, 9)  # the columns of a sighting, after x y vx vy body


class Senses:
    """One player's parameters, memory and last beliefs."""

    def __init__(self) -> None:
        self._server: dict[str, float] = {}
        self._types: dict[int, dict[str, float]] = {}
        self._memory = Memory()

    def learn_server(self, message: Any) -> None:
        self._server = _numbers(message)

    def learn_type(self, message: Any) -> None:
        self._types[message.id] = _numbers(message)

    @property
    def knows_parameters(self) -> bool:
        return bool(self._server and self._types)

    @cached_property
    def physics(self) -> Physics:
        return _shared(Physics.from_parameters(self._server, [self._types[each] for each in sorted(self._types)]))

    def believe(self, world: Any) -> Belief:
        (table, keepers), me, ball, race = _sightings(world), world.me, world.ball, world.race
        table[me.shirt - 1, [_AGE, _BODY_AGE]] = 0.0  # Between his looks he knows his own steps and turns.
        table[table[:, _BODY_AGE] > _OLDEST_BODY, 4] = np.nan
        types = table[:, _TYPE].astype(int)
        types[(types < 0) | (types >= len(self.physics.types))] = 0
        belief = Belief(
            cycle=world.cycle,
            me=me.shirt - 1,
            mode=mode_of(world),
            ball=np.array([ball.place.x, ball.place.y, ball.velocity.x, ball.velocity.y]),
            players=table[:, :5],
            ages=table[:, _AGE],
            types=types,
            grounded=table[:, _GROUNDED],
            goalkeepers=keepers,
            physics=self.physics,
            stamina=me.stamina,
            can_kick=me.can_kick,
            mate_can_kick=world.mate_can_kick,
            own_cycles=race.own_cycles,
            mate_cycles=race.mate_cycles,
            opponent_cycles=race.opponent_cycles,
            homes=_homes(world),
            offside_line=world.offside_line,
            memory=self._memory.notes,
            earlier=self._memory.earlier,
            stamina_capacity=math.inf if me.stamina_capacity < 0.0 else me.stamina_capacity,  # -1 means no limit
            full_capacity=self._server.get("stamina_capacity", Belief.full_capacity),
            halves=(int(self._server.get("nr_normal_halfs", 2)), int(self._server.get("nr_extra_halfs", 2))),
            body_ages=table[:, _BODY_AGE],
            ball_age=ball.age,
            opponent_can_kick=world.opponent_can_kick,
        )
        self._memory.keep(belief)
        return belief


def _sightings(world: Any) -> tuple[Floats, tuple[int, ...]]:
    """(22, 9): x y vx vy body, age, type, cycles on the ground and the body's age; and the goalkeepers."""
    rows, keepers = [_UNKNOWN] * PLAYERS, []
    for first, entries in ((0, world.ours), (TEAM_SIZE, world.theirs)):
        # Those whose numbers he has not read come last, and take the free slots from the top.
        for entry in sorted(entries, key=_SHIRT, reverse=True):
            player, slot = entry.player, first + entry.shirt - 1
            if (age := player.age) >= _OLDEST or player.times_missed > _MOST_MISSES:
                continue
            if not first <= slot < first + TEAM_SIZE:
                free = [each for each in range(first + 1, first + TEAM_SIZE) if rows[each] is _UNKNOWN]
                # A team-mate without a number cannot be called, nor given a job.
                if not (first and free):
                    continue
                slot = free[-1]
            place, velocity = player.place, player.velocity
            rows[slot] = (
                place.x, place.y, velocity.x, velocity.y, player.body,
                age, player.type, _HALF_A_FALL * player.on_the_ground, player.body_age,
            )  # fmt: skip
            if player.goalkeeper:
                keepers.append(slot)
    if max(keepers, default=0) < TEAM_SIZE:
        keepers += _guess_their_keeper(rows, TEAM_SIZE + world.their_goalkeeper - 1)
    return np.array(rows), tuple(keepers)


def _homes(world: Any) -> Floats:
    homes = [(0.0, 0.0)] * TEAM_SIZE
    for entry in world.homes:
        place = entry.place
        homes[entry.shirt - 1] = (place.x, place.y)
    return np.array(homes)


def _guess_their_keeper(rows: list[Any], announced: int) -> list[int]:
    """Without him, the goal would seem empty and the offside line too deep. An unseen one is added to `rows`."""
    slot = announced if TEAM_SIZE <= announced < PLAYERS else TEAM_SIZE
    if rows[slot] is _UNKNOWN:
        in_goal = [each for each in range(TEAM_SIZE, PLAYERS) if rows[each][0] > _IN_GOAL and abs(rows[each][1]) < 8.0]
        if in_goal:
            return [max(in_goal, key=lambda each: rows[each][0])]
        rows[slot] = _KEEPER_AT_HOME
    return [slot]


def mode_of(world: Any) -> str:
    """The play mode, with the player's own team as the left one."""
    name = MODES[world.mode] if 0 <= world.mode < len(MODES) else modes.UNKNOWN
    return name + "rl"[world.mode_side == world.side] if name.endswith("_") else name


def _numbers(message: Any) -> dict[str, float]:
    """The wire has 32-bit floats, of which seven digits are the server's."""
    names = (field.name for field in message.DESCRIPTOR.fields if field.name != "agent")
    return {name: float(f"{getattr(message, name):.7g}") for name in names}


@lru_cache(maxsize=8)
def _shared(physics: Physics) -> Physics:
    """One object for a team's equal physics, so that its tables are made once."""
    return physics
