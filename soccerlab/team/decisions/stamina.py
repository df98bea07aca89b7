"""How hard a player runs when the ball is not at stake."""

from soccerlab.team.belief import Belief

_TIRED, _RESTED = 3800.0, 5200.0  # stamina; below 2400 the server lowers his recovery for the rest of the half
_RESERVE = 2900.0
_BUDGET = 39.0  # stamina that he keeps for each cycle that is left of the half
_WALK = 22.0  # dash power, well under the 45 that he regains in a cycle


def paced(belief: Belief, power: float) -> float:
    """This dash power, or a walk from when he is tired until he has rested, or while his capacity would not last."""
    half = 10.0 * belief.physics.server.half_time
    overspent = max(_BUDGET * (half - belief.cycle % half) - belief.stamina_capacity, 0.0) if half > 0.0 else 0.0
    tired = belief.stamina - overspent < (_RESTED if belief.memory.get("tired") else _TIRED)
    belief.memory["tired"] = tired
    return _WALK if tired else power


def urgent(belief: Belief) -> float:
    """Full power, as long as that does no lasting harm."""
    return 100.0 if belief.stamina > _RESERVE else 2.0 * _WALK
