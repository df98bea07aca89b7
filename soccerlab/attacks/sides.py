"""A policy as one side of an attack in the judge: beliefs go to it, and its orders to the compiled players."""

import math
from collections.abc import Mapping
from typing import Any

import numpy as np

from soccerlab.attacks import engine, state
from soccerlab.attacks.sights import SIGHT, fill_sights
from soccerlab.team.belief import Belief, Memory
from soccerlab.team.orders import Action, Orders, Policy, checked_orders
from soccerlab.trials.judge.state import Records
from soccerlab.world import modes
from soccerlab.world.pitch import LEFT, NOBODY, TEAM_SIZE, attack_sign, facing_right, swap_teams, turn_pitch
from soccerlab.world.scene import Scene

Step = tuple[float, float, float, float, float, float]  # the fields of a STEP

# For each action of the body: its skill, its point, and its fields that become `amount`, `angle` and `within`.
_BODY_ACTIONS: dict[str, tuple[str, str | None, tuple[str | None, ...]]] = {
    "dash": ("dash", None, ("power", "direction", None)),
    "turn": ("turn", None, (None, "moment", None)),
    "kick": ("kick", None, ("power", "direction", None)),
    "tackle": ("tackle", None, ("foul", "direction", None)),
    "catch": ("aimed_catch", None, (None, None, None)),
    "go_to": ("go_to", "target", ("power", None, "within")),
    "face": ("face", "target", (None, None, None)),
    "smart_kick": ("smart_kick", "target", ("speed", None, "least_speed")),
    "hold": ("hold", "face", (None, None, None)),
    "host_tackle": ("host_tackle", None, ("least_chance", None, None)),
    **{name: (name, None, (None, None, None)) for name in ("intercept", "clear", "host_move", "host_planner")},
    **{f"host_{name}": ("host", None, (None, None, None)) for name in ("goalkeeper", "set_play", "penalty")},
}
_NECK_ACTIONS = (
    *("scan", "look_ahead", "look_at", "look_at_ball", "look_for_mates"),
    *("look_at_ball_or_scan", "look_at_goalkeeper_or_scan"),
)
_OTHER_ACTIONS = (*_NECK_ACTIONS, "say", "move")  # A catch ends an attack, so nobody may ever move.
_NECKS = {"look_at_ball": state.WATCHES_BALL, "look_at": state.WATCHES_POINT}
_SKILL_NUMBERS = {name: number for number, name in enumerate(state.SKILLS)}
_PLANNER_FLAGS = {
    engine.PASSES: ("direct_pass", "lead_pass", "through_pass", "cross"),
    engine.DRIBBLES: ("short_dribble", "long_dribble"),
    engine.SHOTS: ("shot",),
}
_NO_STEP: Step = (0.0,) * 6


class Side:
    """One team through one attack. `scene` is turned so that the attackers are on the left."""

    def __init__(self, policy: Policy, side: int, scene: Scene, attacks: Records, noisy: bool) -> None:
        self._policy, self._side, self._attacks, self._noisy = policy, side, attacks, noisy
        self._scene = scene if side == LEFT else scene.turned()
        self._absent = ~scene.contestants
        self._sights = np.zeros(TEAM_SIZE, SIGHT)
        self._orders = attacks["orders"][0, side * TEAM_SIZE : (side + 1) * TEAM_SIZE]
        self._memories = [Memory() for _ in range(TEAM_SIZE)]

    def decide(self, cycle: int, restart: bool) -> None:
        """Ask the policy for each player who is on his feet, and hand its orders on."""
        for belief in self._beliefs(cycle, restart):
            if orders := checked_orders(self._policy(belief)):
                self._orders[belief.me] = self._order(orders)
            self._memories[belief.me].keep(belief)

    def _beliefs(self, cycle: int, restart: bool) -> list[Belief]:
        fill_sights(self._attacks, self._side, self._noisy, self._sights)
        sights, scene = self._sights, self._scene
        ball, players, homes = (
            sights["ball"].copy(),
            sights["players"].copy(),
            facing_right(sights["homes"], self._side),
        )
        players[:, self._absent] = np.nan
        ages, body_ages, grounded = (sights[name].copy() for name in ("ages", "body_ages", "grounded"))
        if self._side != LEFT:
            ball, players = turn_pitch(ball, players)
            ages, body_ages, grounded = map(swap_teams, (ages, body_ages, grounded))
        numbers = sights[
            ["is_up", "stamina", "offside_line", "ball_age", "own_cycles", "mate_cycles", "opponent_cycles"]
        ]
        catch_chances, back_passes = sights["catch_chance"].tolist(), sights["back_pass"].tolist()
        return [
            Belief(
                cycle=cycle,
                me=me,
                mode=scene.mode if restart else modes.PLAY_ON,
                ball=ball[me],
                players=players[me],
                ages=ages[me],
                types=scene.types,
                grounded=grounded[me],
                goalkeepers=scene.goalkeepers,
                physics=scene.physics,
                stamina=stamina,
                can_kick=own == 0,
                mate_can_kick=mate == 0,
                own_cycles=own,
                mate_cycles=mate,
                opponent_cycles=opponent,
                homes=homes[me],
                offside_line=line,
                memory=self._memories[me].notes,
                earlier=self._memories[me].earlier,
                body_ages=body_ages[me],
                ball_age=ball_age,
                opponent_can_kick=opponent == 0,
                restart_cycles=cycle,
                catch_chance=catch_chances[me],
                back_pass=back_passes[me],
            )
            for me, (is_up, stamina, line, ball_age, own, mate, opponent) in enumerate(numbers.tolist())
            if is_up
        ]

    def _order(self, orders: Orders) -> tuple[Any, ...]:
        """The fields of an ORDER."""
        steps, called, neck, look = list[Step](), NOBODY, state.SWEEPS, (0.0, 0.0)
        for action in orders.actions:
            if "call" in action.get("say", ()):
                shirt = action["say"]["call"].get("shirt", 0)
                called = self._side * TEAM_SIZE + shirt - 1 if 1 <= shirt <= TEAM_SIZE else NOBODY
            for name in action.keys() & _NECK_ACTIONS:
                neck, look = _NECKS.get(name, state.SWEEPS), self._place(action[name].get("target", {}))
            steps += self._steps(action)
        steps = steps[: state.MOST_STEPS] or [_NO_STEP]
        padded = steps + [_NO_STEP] * (state.MOST_STEPS - len(steps))
        return *look, len(steps), called, neck, padded, orders.host_shot, orders.host_scramble

    def _place(self, point: Mapping[str, float]) -> tuple[float, float]:
        forward = attack_sign(self._side)
        return forward * point.get("x", 0.0), forward * point.get("y", 0.0)

    def _steps(self, action: Action) -> list[Step]:
        """Of an action of the body; none for one of the neck or the voice."""
        steps: list[Step] = []
        for name in action:
            if name not in _BODY_ACTIONS:
                if name not in _OTHER_ACTIONS:
                    raise ValueError(
                        f"orders have no action {name!r}; they have {', '.join([*_BODY_ACTIONS, *_OTHER_ACTIONS])}"
                    )
                continue
            (skill, point, numbers), fields = _BODY_ACTIONS[name], action[name]
            amount, angle, within = (float(fields.get(number or "", 0.0)) for number in numbers)
            if name == "host_planner":
                amount = sum(bit for bit, names in _PLANNER_FLAGS.items() if any(map(fields.get, names)))
                if not amount:
                    continue
            x, y = self._place(fields.get(point or "", {}))
            if not math.isfinite(x + y + amount + angle + within):
                raise ValueError(f"an order needs ordinary numbers, not {dict(action)}")
            steps.append((_SKILL_NUMBERS[skill], x, y, amount, angle, within))
        return steps
