"""How hard a player runs when the ball is not at stake."""

from soccerlab.team.belief import Belief

_TIRED, _RESTED = 3800.0, 5200.0  # stamina; below 2400 the server lowers his recovery for the rest of the half
_RESERVE = 2900.0
_BUDGET = 39.0  # stamina that he keeps for each cycle that is left of the half
_MOST_KEPT = 0.9  # share of his capacity, in a half so long that the budget would take all
_WALK = 22.0  # dash power, well under the 45 that he regains in a cycle


def paced(belief: Belief, power: float) -> float:
    """This dash power, or a walk from when he is tired until he has rested, or while his capacity would not last."""
    overspent = max(_capacity_to_keep(belief) - belief.stamina_capacity, 0.0)
    tired = belief.stamina - overspent < (_RESTED if belief.memory.get("tired") else _TIRED)
    belief.memory["tired"] = tired
    return _WALK if tired else power


def urgent(belief: Belief) -> float:
    """Full power, as long as that does no lasting harm."""
    return 100.0 if belief.stamina > _RESERVE else 2.0 * _WALK


def _capacity_to_keep(belief: Belief) -> float:
    """The server renews the capacity for each half, and once for the whole of extra time."""
    server, (halves, extra_halves) = belief.physics.server, belief.halves
    half, extra_time = 10.0 * server.half_time, 10.0 * server.extra_half_time * extra_halves
    if half <= 0.0:  # The match has no end.
        return 0.0
    into_extra_time = belief.cycle - half * halves
    length, played = (extra_time, into_extra_time) if into_extra_time >= 0.0 else (half, belief.cycle % half)
    if played >= length:
        return 0.0
    return min(_BUDGET, _MOST_KEPT * belief.full_capacity / length) * (length - played)
