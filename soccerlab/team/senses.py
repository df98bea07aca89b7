"""From the proxy's messages to one player's beliefs."""

import math
from collections.abc import Sequence
from functools import cached_property, lru_cache
from typing import Any

import numpy as np

from soccerlab.team.belief import Belief, Memory
from soccerlab.team.host_search import HostSearch
from soccerlab.team.protocol import CAUGHT_MODE, MODES
from soccerlab.world import modes
from soccerlab.world.numeric import Floats
from soccerlab.world.physics import Physics
from soccerlab.world.pitch import HALF_LENGTH, PLAYERS, TEAM_SIZE, in_right_penalty_area

_OLDEST = 30  # cycles; the proxy's own limit for a place to mean anything
_OLDEST_BODY = 5  # cycles; after that, it is a better guess that he faces the ball
_MOST_MISSES = 2  # looks at a player's place that did not find him
_HALF_A_FALL = 4.0  # cycles; the proxy says that a player is down, but not for how long
_IN_GOAL = HALF_LENGTH - 4.0  # x
_KEEPER_AT_HOME = (HALF_LENGTH - 2.5, 0.0, 0.0, 0.0, math.nan)
_ROW = 5  # x y vx vy body


class Senses:
    """One player's parameters, memory and last beliefs."""

    def __init__(self) -> None:
        self._server: dict[str, float] = {}
        self._types: dict[int, dict[str, float]] = {}
        self._memory = Memory()
        self.search = HostSearch()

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
        me, ball, race = world.me, world.ball, world.race
        seen, place, velocity = Sightings(world, len(self.physics.types)), ball.place, ball.velocity
        mode = mode_of(world)
        may_catch = me.goalkeeper and mode == modes.PLAY_ON and in_right_penalty_area(-place.x, place.y)
        belief = Belief(
            cycle=world.cycle,
            me=me.shirt - 1,
            mode=mode,
            ball=np.array([place.x, place.y, velocity.x, velocity.y]),
            players=_array(seen.rows).reshape(PLAYERS, _ROW),
            ages=_array(seen.ages),
            types=np.fromiter(seen.types, int, PLAYERS),
            grounded=_array(seen.grounded),
            goalkeepers=tuple(seen.keepers),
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
            body_ages=_array(seen.body_ages),
            ball_age=ball.age,
            opponent_can_kick=world.opponent_can_kick,
            restart_cycles=world.restart_cycles,
            score=(world.our_goals, world.their_goals),
            booked=me.card > 0,
            catch_chance=me.catch_chance if may_catch else 0.0,
            back_pass=world.last_kick_side == world.side,
            caught=world.mode == CAUGHT_MODE,
        )
        self._memory.keep(belief)
        return belief


class Sightings:
    """What a message says of the 22 players. It is in plain lists, which are quicker to fill than arrays."""

    def __init__(self, world: Any, type_count: int) -> None:
        self.rows = [math.nan] * (PLAYERS * _ROW)  # one after the other
        self.ages, self.body_ages, self.grounded = [0] * PLAYERS, [_OLDEST] * PLAYERS, [0.0] * PLAYERS
        self.types = [0] * PLAYERS
        self.keepers: list[int] = []
        self._me, self._type_count = world.me.shirt - 1, type_count
        # A team-mate without a number cannot be called, nor given a job.
        self._note_team(world.ours, 0)
        unnumbered = self._note_team(world.theirs, TEAM_SIZE)
        for _, player in sorted(unnumbered.items(), reverse=True):
            if free := [slot for slot in range(TEAM_SIZE + 1, PLAYERS) if not self._knows(slot)]:
                self._note(player, free[-1])
        self.keepers.sort()
        if not self.keepers or self.keepers[-1] < TEAM_SIZE:
            self.keepers.append(self._guess_their_keeper(TEAM_SIZE + world.their_goalkeeper - 1))

    def _note_team(self, entries: Any, first: int) -> dict[int, Any]:
        """Gives those whose numbers he has not read."""
        unnumbered = {}
        for entry in entries[:]:  # A slice is quicker to go through than the field itself.
            if 1 <= (shirt := entry.shirt) <= TEAM_SIZE:
                self._note(entry.player, first + shirt - 1)
            else:
                unnumbered[shirt] = entry.player
        return unnumbered

    def _note(self, player: Any, slot: int) -> None:
        age, body_age = player.age, player.body_age
        if age >= _OLDEST or player.times_missed > _MOST_MISSES:
            return
        if slot == self._me:
            age = body_age = 0  # Between his looks he knows his own steps and turns.
        place, velocity, kind = player.place, player.velocity, player.type
        body = player.body if body_age <= _OLDEST_BODY else math.nan
        self.rows[_ROW * slot : _ROW * (slot + 1)] = place.x, place.y, velocity.x, velocity.y, body
        self.ages[slot], self.body_ages[slot] = age, body_age
        if 0 < kind < self._type_count:
            self.types[slot] = kind
        if player.on_the_ground:
            self.grounded[slot] = _HALF_A_FALL
        if player.goalkeeper:
            self.keepers.append(slot)

    def _knows(self, slot: int) -> bool:
        return not math.isnan(self.rows[_ROW * slot])

    def _guess_their_keeper(self, announced: int) -> int:
        """Without him, the goal would seem empty and the offside line too deep. An unseen one is added."""
        slot = announced if TEAM_SIZE <= announced < PLAYERS else TEAM_SIZE
        if not self._knows(slot):
            x, y = self.rows[0::_ROW], self.rows[1::_ROW]
            if in_goal := [each for each in range(TEAM_SIZE, PLAYERS) if x[each] > _IN_GOAL and abs(y[each]) < 8.0]:
                return max(in_goal, key=x.__getitem__)
            self.rows[_ROW * slot : _ROW * (slot + 1)], self.ages[slot] = _KEEPER_AT_HOME, _OLDEST
        return slot


def _homes(world: Any) -> Floats:
    homes = [0.0] * (2 * TEAM_SIZE)
    for entry in world.homes[:]:
        place, first = entry.place, 2 * (entry.shirt - 1)
        homes[first], homes[first + 1] = place.x, place.y
    return _array(homes).reshape(TEAM_SIZE, 2)


def _array(numbers: Sequence[float]) -> Floats:
    return np.fromiter(numbers, float, len(numbers))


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
