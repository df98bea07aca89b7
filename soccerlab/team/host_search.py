"""Sparing the proxy the search for kicks that it makes, unless told otherwise, for every player in every cycle."""

from collections.abc import Sequence
from typing import Any

from soccerlab.team.orders import Action

# A planner with no kind of kick to try makes no search. The turn is what a player does who has no command, and keeps
# him from playing that planner.
_NO_SEARCH: tuple[Action, ...] = ({"turn": {}}, {"host_planner": {}})
_READERS = frozenset(("host_planner", "host_penalty"))  # of the search's result
_READERS_NEAR_THE_BALL = _READERS | {"host_move", "host_goalkeeper", "host_set_play", "look_ahead"}
_NEAR_THE_BALL = 2  # cycles
FIRST_SEARCHES = 10  # answers; a reflex of the host may take the place of any one


class HostSearch:
    """Of one player. He crashes if he reads a result before any search, which his run to a called pass may do."""

    def __init__(self) -> None:
        self._answers = 0

    def spared(self, actions: Sequence[Action], world: Any) -> Sequence[Action]:
        """The actions, and an end to them that skips the search if nothing will read its result."""
        self._answers += 1
        if self._answers <= FIRST_SEARCHES:
            return actions
        is_near = world.me.can_kick or world.race.own_cycles <= _NEAR_THE_BALL
        readers = _READERS_NEAR_THE_BALL if is_near else _READERS
        return (*actions, *_NO_SEARCH) if all(map(readers.isdisjoint, actions)) else actions
