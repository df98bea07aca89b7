"""For a team with a service of its own, such as py2d: the proxy's messages, in that team's classes, as a scene."""

from collections.abc import Iterable, Mapping
from functools import lru_cache
from typing import Any

from soccerlab.team.protocol import messages
from soccerlab.team.senses import Senses
from soccerlab.world.physics import Physics
from soccerlab.world.pitch import TEAM_SIZE
from soccerlab.world.scene import Scene


def scene_from_proxy(state: Any, server_params: Any, player_types: Mapping[int, Any] | Iterable[Any]) -> Scene:
    """What a player of soccer-simulation-proxy believes, with him as the kicker and his team on the left.

    state          his `State` or `WorldModel`, of any classes that protoc has made from the proxy's service.proto
    server_params  the `ServerParam` that he sent as he joined
    player_types   his `PlayerType` messages, in a list or by their numbers
    """
    content = _content(state, "State", "WorldModel")
    is_state = state.DESCRIPTOR.name == "State"
    world = messages.State.FromString(content).world if is_state else messages.World.FromString(content)
    if not 1 <= world.me.shirt <= TEAM_SIZE:
        raise ValueError("the state has no player of its own; that of a coach or a trainer gives no scene")
    types = player_types.values() if isinstance(player_types, Mapping) else player_types
    senses = Senses()
    senses.physics = _physics(_content(server_params, "ServerParam"), *(_content(each, "PlayerType") for each in types))
    return senses.believe(world).scene


def _content(message: Any, *names: str) -> bytes:
    if getattr(getattr(message, "DESCRIPTOR", None), "name", None) not in names:
        raise ValueError(f"expected the proxy's gRPC message {' or '.join(names)}, not a {type(message).__name__}")
    return message.SerializeToString()


@lru_cache(maxsize=2 * TEAM_SIZE)  # The messages name their sender, so each player has an entry.
def _physics(server_params: bytes, *player_types: bytes) -> Physics:
    if not player_types:
        raise ValueError("the player types are missing; the proxy sends them once, by SendPlayerType")
    senses = Senses()
    senses.learn_server(messages.ServerParams.FromString(server_params))
    for each in player_types:
        senses.learn_type(messages.PlayerType.FromString(each))
    return senses.physics
