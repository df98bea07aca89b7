"""The pass board's "Play on": the choice of attack and defence, and the attack that is shown."""

from functools import partial
from typing import Any

from matplotlib.axes import Axes

from soccerlab.attacks import AttackTrace, trace_attack
from soccerlab.forecast.cover import says_nothing
from soccerlab.plots import style
from soccerlab.plots.attacks import SHORTEST_ARROW, draw_attack
from soccerlab.team import load_policy
from soccerlab.team.decisions.blocking import HORIZONS
from soccerlab.widgets.inputs import free_name, named
from soccerlab.widgets.view import FINE, Json, player_marks, rounded, zone_edges
from soccerlab.world.pitch import NOBODY, player_name
from soccerlab.world.scene import Scene
from soccerlab.world.zones import ZONES

# The shipped policies that the board offers for each role. The first is chosen at first.
OFFERED = {
    "attack": {
        "The paper's planner": "pass-paper",
        "The repaired planner": "pass-repaired",
        "Our planner": "pass-default",
        "Our full team": "full",
        "Built-in players": "host",
    },
    "defence": {
        "SPPM's cover zones": "cover-sppm",
        "No forecast": "host",
        "A fixed guess": "block-fixed",
        "Our forecaster": "block-default",
        "Our full team": "full",
    },
}


class PlayOn:
    """It holds no scene of the board's and changes none, so an attack cannot cost an edit."""

    def __init__(self, attack: Any = None, defence: Any = None, models: object = None) -> None:
        self._models = models
        self._policies = {"attack": self._offer("attack", attack), "defence": self._offer("defence", defence)}
        self._chosen = {role: next(iter(policies)) for role, policies in self._policies.items()}
        self.trace: AttackTrace | None = None
        self.fault: str | None = None  # why the last attack could not be played
        self.seed, self.frame, self.horizon = 0, 0, HORIZONS[1]
        self._played = 0

    def _offer(self, role: str, own: Any) -> dict[str, Any]:
        """The user's policies, and then the shipped ones, which stay names until they are needed."""
        policies = {} if own is None else named(own)
        for name, policy in policies.items():
            if isinstance(policy, str):
                policies[name] = load_policy(policy, models=self._models)
            elif not callable(policy) or isinstance(policy, type):
                raise ValueError(f"{name} is no policy: give a name, or a callable (belief) -> Orders | None")
        for name, arm in OFFERED[role].items():
            policies[free_name(name, policies)] = arm
        return policies

    def choose(self, role: str, index: int) -> None:
        self._chosen[role] = list(self._policies[role])[index]

    def play(self, scene: Scene, seed: int) -> None:
        self.close()
        self.trace = trace_attack(scene, self._policy("attack"), self._policy("defence"), seed)
        self.seed, self._played = seed, self._played + 1

    def close(self) -> None:
        self.trace, self.fault, self.frame = None, None, 0

    def _policy(self, role: str) -> Any:
        policies, name = self._policies[role], self._chosen[role]
        if isinstance(policies[name], str):
            policies[name] = load_policy(policies[name], models=self._models)
        policy = partial(policies[name])
        vars(policy)["__name__"] = name  # of its team in the attack's match
        return policy

    def setup(self) -> Json:
        offered = {role: list(policies) for role, policies in self._policies.items()}
        return {"policies": offered, "horizons": HORIZONS, "shortest_arrow": SHORTEST_ARROW} | zone_edges()

    def picture(self) -> Json:
        chosen = {role: list(self._policies[role]).index(name) for role, name in self._chosen.items()}
        return {"chosen": chosen, "attack_fault": self.fault, "attack": self.trace and self._moment(self.trace)}

    def _moment(self, trace: AttackTrace) -> Json:
        match, frame, forecast = trace.match, self.frame, trace.forecast_at(self.frame)
        moment = {
            "number": self._played,
            "seed": self.seed,
            "frames": len(match),
            "ending": trace.ending,
            "side": trace.scene.side,
            "frame": frame,
            "players": player_marks(match.players[frame], match.active[frame]),
            "path": rounded(match.ball[: frame + 1, :2]),
            "orders": list(map(_order_row, trace.orders_at(frame).itertuples())),
            "covers": any(map(trace.forecast_at, range(len(match)))),
            "horizon": self.horizon,
        }
        if forecast is None:
            return moment | {"forecast": "No forecast is in force."}
        heat, shown = forecast.maps[self.horizon], moment | {"cover": forecast.zones}
        if says_nothing(heat):
            return shown | {"forecast": f"Made in cycle {forecast.frame}, with no answer for this horizon."}
        return shown | {"forecast": f"Made in cycle {forecast.frame}.", "heat": rounded(heat.ravel(), FINE)}

    def draw(self, ax: Axes, trace: AttackTrace) -> None:
        draw_attack(ax, trace, self.frame, horizon=self.horizon)
        title = "{attack:.30} v {defence:.30}".format_map(self._chosen) + f", cycle {self.frame}. {trace.ending}"
        ax.set_title(style.as_text(title), loc="left", size=9)


def _order_row(order: Any) -> Json:
    target = rounded((order.x, order.y))
    target, text = None if None in target else target, order.kind[:40]
    if order.receiver != NOBODY:
        text += f" to {player_name(order.receiver)}"
    elif target and order.kind == "cover":
        text += f" zone {ZONES.zone_of(target) + 1}"
    elif target:
        text += f" at ({round(order.x)}, {round(order.y)})"
    return {"player": order.player, "text": text, "target": target}
