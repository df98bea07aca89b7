"""One attack with all that its policies decided, to be looked at."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from soccerlab.attacks.playing import judges_policy, name_of, play_attack
from soccerlab.logs import Match
from soccerlab.team.belief import Belief
from soccerlab.team.decisions.blocking import HORIZONS, Cover
from soccerlab.team.orders import Orders, Policy, checked_orders
from soccerlab.world import modes
from soccerlab.world.numeric import Floats
from soccerlab.world.pitch import NOBODY, as_left_team, facing_right, player_index, player_name
from soccerlab.world.scene import Scene, checked_scene
from soccerlab.world.zones import ZONES, maps_facing_right

_ENDINGS = {"caught": "The goalkeeper catches the ball", "out": "The ball goes out", "offside": "Offside"}
_ORDER_COLUMNS = {"frame": int, "player": int, "side": int, "kind": str, "x": float, "y": float, "receiver": int}


class ForecastInForce(NamedTuple):
    """What a defence that covers zones goes by in one frame.

    Each defender forecasts for himself, every five cycles, so one of them may still follow an earlier forecast.
    """

    frame: int  # in which the newest was made
    maps: dict[int, Floats]  # the newest: a (6, 10) map for each horizon
    zones: list[int]  # its zones to cover, and those to which an earlier one still sends somebody


@dataclass(frozen=True, eq=False, repr=False)
class AttackTrace:
    """The result of `trace_attack`. All of it is in the scene's own frame, and the scene is frame 0 of `match`.

    orders  a row for each `frame` and `player` for whom a policy decided, with his `side`, the orders' `kind`,
            their target `x` and `y` or NaN, and the `receiver` or -1. The built-in players have none.
    """

    scene: Scene
    match: Match
    outcome: str
    orders: pd.DataFrame
    _forecasts: Mapping[int, ForecastInForce]

    def __repr__(self) -> str:
        attack, defence = (self.match.teams[side] for side in (self.scene.side, 1 - self.scene.side))
        return f"<AttackTrace of {attack} against {defence}: {self.ending}>"

    def orders_at(self, frame: int) -> pd.DataFrame:
        """The rows of `orders` for one `frame`."""
        return self.orders[self.orders.frame == self.match._checked_frame(frame)]

    def forecast_at(self, frame: int) -> ForecastInForce | None:
        """The forecast that the defenders go by in a `frame`. None unless they cover zones, as in "cover-sppm"."""
        return self._forecasts.get(self.match._checked_frame(frame))

    @cached_property
    def ending(self) -> str:
        """The outcome as a sentence."""
        touches, call = self.match.touches, str(self.match.play_mode[-1])
        last = player_name(touches.player.iloc[-1]) if len(touches) else "nobody"
        offence = "commit a foul" if call in modes.FOULS else "break a rule"
        if call in modes.GOALS:
            event = f"{'Goal' if self.outcome == 'goal' else 'Goal for the defenders'}, last touched by {last},"
        elif self.outcome == "lost":
            event = f"The attackers {offence}" if call in modes.FAULTS else f"The ball is lost to {last}"
        elif self.outcome == "undecided":
            event = f"The defenders {offence}" if call in modes.FAULTS else "Still undecided"
        else:
            event = _ENDINGS[self.outcome]
        cycles = len(self.match) - 1
        return f"{event} after {cycles} cycle{'s' * (cycles != 1)}."


def trace_attack(
    scene: Scene, attack: Policy | str = "host", defence: Policy | str = "host", seed: int = 0
) -> AttackTrace:
    """Play the first attack that `play_attack` gives for this seed, and keep each cycle's orders and forecast.

    `scene`, `attack`, `defence` and `seed` are as for `play_attack`.

    >>> import soccerlab as sl
    >>> trace = trace_attack(sl.sample_match().scene(cycle=2081), "pass-paper", "cover-sppm")
    >>> trace.forecast_at(0).maps[20].shape
    (6, 10)
    """
    side, heading = checked_scene(scene).side, scene.attack_side
    attackers, defenders = _Recorder(attack, side, heading), _Recorder(defence, 1 - side, 1 - heading)
    # A single attack is played in this process, so the recorders that hear it are these.
    policies = attackers if attackers.policy else attack, defenders if defenders.policy else defence
    played = play_attack(scene, *policies, seed=seed)
    orders = pd.DataFrame(attackers.rows + defenders.rows, columns=list(_ORDER_COLUMNS)).astype(_ORDER_COLUMNS)
    orders = orders.sort_values(["frame", "player"], ignore_index=True)
    return AttackTrace(scene.replace(), played.match(), str(played.outcome[0, 0]), orders, defenders.forecasts())


class _Recorder:
    """A policy that notes what another one decides, and turns that from the player's pitch to the scene's."""

    def __init__(self, policy: Policy | str, side: int, heading: int) -> None:
        """`heading` is 0 if this team attacks +x in the scene."""
        self.policy: Any = judges_policy(policy)
        self.__name__, self.side, self.heading = name_of(policy), side, heading
        self.rows: list[tuple[Any, ...]] = []
        self.covers: dict[int, list[Cover]] = {}  # by frame; with a target only where the player runs to it

    def __call__(self, belief: Belief) -> Orders | None:
        orders, frame = checked_orders(self.policy(belief)), belief.cycle - 1
        if orders:
            target = np.full(2, np.nan) if orders.target is None else np.asarray(orders.target, float)[:2]
            player = as_left_team(belief.me, self.side)
            receiver = NOBODY if orders.receiver is None else as_left_team(player_index(orders.receiver), self.side)
            self.rows.append((frame, player, self.side, orders.kind, *facing_right(target, self.heading), receiver))
        cover = belief.memory.get("cover")
        if isinstance(cover, Cover) and cover.holds_at(belief.cycle):
            followed = orders is not None and orders.kind == "cover"
            self.covers.setdefault(frame, []).append(cover if followed else cover._replace(target=None))
        return orders

    def forecasts(self) -> dict[int, ForecastInForce]:
        zone_in_scene = maps_facing_right(np.arange(ZONES.size).reshape(ZONES.shape), self.heading).ravel()
        forecasts = {}
        for frame, covers in self.covers.items():
            newest = max(covers, key=lambda cover: cover.cycle)
            zones = [*newest.zones, *(ZONES.zone_of(cover.target) for cover in covers if cover.target is not None)]
            maps = dict(zip(HORIZONS, maps_facing_right(newest.maps, self.heading), strict=True))
            forecasts[frame] = ForecastInForce(newest.cycle - 1, maps, sorted({int(zone_in_scene[z]) for z in zones}))
        return forecasts
