"""Gymnasium environments: an agent gives the commands of some players in an attack, and the host plays the rest."""

from collections.abc import Iterable, Sequence
from functools import cache
from typing import Any

import gymnasium
import numpy as np
from gymnasium import spaces
from gymnasium.vector import AutoresetMode, VectorEnv
from gymnasium.vector.utils import batch_space

from soccerlab.attacks import engine
from soccerlab.attacks.drawn import draw_scenes
from soccerlab.attacks.in_the_judge import draw_seeds
from soccerlab.attacks.played import outcomes_of
from soccerlab.attacks.playing import Formations, pitch_of, playable_scenes
from soccerlab.attacks.state import LONGEST_ATTACK, Host
from soccerlab.trials.judge.frames import FRAME
from soccerlab.trials.judge.state import COMMANDS
from soccerlab.trials.rules import LONGEST_TRIAL
from soccerlab.world.pitch import NOBODY, PLAYERS, TEAM_SIZE, player_index
from soccerlab.world.scene import Scene

Arrays = dict[str, Any]
HOST = len(COMMANDS)  # in place of a command: the built-in host plays this cycle
_DRAWN_SCENES = 1000
_FAR = 500.0  # m; farther than anybody can run in an attack


class AttackVectorEnv(VectorEnv):
    """Many attacks, stepped together. All is in the frame of the attack: the left team attacks +x.

    scenes   to start from, one at random for each attack; by default drawn ones
    players  for whom the agent decides, all of one team, such as ["r1"]; "kicker" is the scene's own
    """

    def __init__(
        self,
        num_envs: int = 1,
        scenes: Scene | Iterable[Scene] | None = None,
        players: Sequence[int | str] = ("kicker",),
        formations: Formations = (None, None),
        host: Host | None = None,
    ) -> None:
        self.num_envs, self.metadata = num_envs, {"autoreset_mode": AutoresetMode.NEXT_STEP}
        listed = _drawn() if scenes is None else playable_scenes(scenes)
        turned = [scene.attacking_right() for scene in listed]
        self._pitch, self._present = pitch_of(listed, formations, host), np.array([each.contestants for each in turned])
        self._players_in = np.array([_chosen(players, scene) for scene in turned])
        self._goal_reward = 1.0 if self._players_in[0, 0] < TEAM_SIZE else -1.0
        self.single_observation_space, self.single_action_space = _spaces(self._players_in.shape[1])
        self.observation_space = batch_space(self.single_observation_space, num_envs)
        self.action_space = batch_space(self.single_action_space, num_envs)
        self._frames, self._rows = np.zeros((num_envs, 1), FRAME), np.arange(num_envs)

    def reset(self, *, seed: int | None = None, options: Arrays | None = None) -> tuple[Arrays, Arrays]:
        super().reset(seed=seed)
        self._scene_of = self.np_random.integers(len(self._present), size=self.num_envs)
        self._attacks = self._pitch.start(self._scene_of, draw_seeds(self.np_random, self.num_envs))
        self._attacks["orders"]["called"], self._over = NOBODY, np.zeros(self.num_envs, bool)
        engine.advance(self._attacks, self._pitch.formations, 0, self._frames)
        return self._observe(), {}

    def step(self, actions: Arrays) -> tuple[Arrays, np.ndarray, np.ndarray, np.ndarray, Arrays]:
        self._order(actions)
        engine.advance(self._attacks, self._pitch.formations, 1, self._frames)
        if len(anew := np.flatnonzero(self._over)):
            self._scene_of[anew] = self.np_random.integers(len(self._present), size=len(anew))
            self._pitch.restart(self._attacks, anew, self._scene_of[anew], draw_seeds(self.np_random, len(anew)))
            engine.advance(self._attacks, self._pitch.formations, 0, self._frames)
        calls, lost = self._attacks["play"]["call"], self._attacks["lost"]
        ended, outcome = (calls != 0) | lost, outcomes_of(calls, lost)
        timed_out = ~ended & (self._attacks["play"]["ball"]["cycle"] >= LONGEST_ATTACK)
        self._over = ended | timed_out
        rewards = np.where(outcome == "goal", self._goal_reward, 0.0)
        return self._observe(), rewards, ended, timed_out, {"outcome": outcome, "_outcome": self._over.copy()}

    def _order(self, actions: Arrays) -> None:
        who = self._rows[:, None], self._players_in[self._scene_of]
        commands, power, direction = (
            np.reshape(actions[name], who[1].shape) for name in ("command", "power", "direction")
        )
        if not (((commands >= 0) & (commands <= HOST)).all() and np.isfinite(power + direction).all()):
            raise ValueError(
                f"an action needs a command from 0 to {HOST}, and ordinary numbers as its power and direction"
            )
        orders = self._attacks["orders"]
        orders["count"][who], first = commands != HOST, orders["steps"][..., 0]
        tackles = commands == COMMANDS.index("tackle")  # There the amount would make it a foul.
        first["skill"][who], first["amount"][who], first["angle"][who] = (
            commands,
            100.0 * power * ~tackles,
            180.0 * direction,
        )

    def _observe(self) -> Arrays:
        frames, present, attacks = self._frames[:, 0], self._present[self._scene_of], self._attacks
        mine = self._rows[:, None], self._players_in[self._scene_of]
        players, races = attacks["play"]["players"], (attacks["attackers_cycles"], attacks["defenders_cycles"])
        down = players["busy_until"][mine] - attacks["play"]["ball"]["cycle"][:, None]
        return {
            "ball": frames["ball"].astype(np.float32),
            "players": frames["players"] * present[..., None],
            "present": present.astype(np.int8),
            "cycles_to_ball": np.stack(races, axis=1).astype(np.float32),
            "own": frames["players"][mine] * present[mine][..., None],
            "own_cycles": np.minimum(players["arrival"][mine], LONGEST_TRIAL).astype(np.float32),
            "can_kick": attacks["play"]["conditions"]["can_kick"][mine].astype(np.int8),
            "can_act": (down <= 0).astype(np.int8),
            "stamina": frames["stamina"][mine],
        }


class AttackEnv(gymnasium.Env):
    """One attack at a time. It takes the arguments of `AttackVectorEnv`, which is far faster for many."""

    def __init__(self, **options: Any) -> None:
        self._batch = AttackVectorEnv(1, **options)
        self.observation_space, self.action_space = (
            self._batch.single_observation_space,
            self._batch.single_action_space,
        )

    def reset(self, *, seed: int | None = None, options: Arrays | None = None) -> tuple[Arrays, Arrays]:
        super().reset(seed=seed)
        self._batch.np_random = self.np_random
        return _first(self._batch.reset()[0]), {}

    def step(self, action: Arrays) -> tuple[Arrays, float, bool, bool, Arrays]:
        seen, rewards, ended, timed_out, about = self._batch.step(action)
        outcome = {"outcome": str(about["outcome"][0])} if about["_outcome"][0] else {}
        return _first(seen), float(rewards[0]), bool(ended[0]), bool(timed_out[0]), outcome


def _first(arrays: Arrays) -> Arrays:
    return {name: values[0] for name, values in arrays.items()}


@cache
def _drawn() -> list[Scene]:
    return draw_scenes(_DRAWN_SCENES)


def _chosen(players: Sequence[int | str], scene: Scene) -> list[int]:
    names = [players] if isinstance(players, str | int) else players
    chosen = [scene.kicker if name == "kicker" else player_index(name) for name in names]
    if len({player // TEAM_SIZE for player in chosen}) != 1:
        raise ValueError(f"the agent needs one or more players of one team, not {players!r}")
    return chosen


def _spaces(agents: int) -> tuple[spaces.Dict, spaces.Dict]:
    def box(low: float, high: float, *shape: int) -> spaces.Box:
        return spaces.Box(low, high, shape)

    seen = {
        "ball": box(-_FAR, _FAR, 4),
        "players": box(-_FAR, _FAR, PLAYERS, 5),
        "present": spaces.MultiBinary(PLAYERS),
        "cycles_to_ball": box(0.0, LONGEST_TRIAL, 2),
        "own": box(-_FAR, _FAR, agents, 5),
        "own_cycles": box(0.0, LONGEST_TRIAL, agents),
        "can_kick": spaces.MultiBinary(agents),
        "can_act": spaces.MultiBinary(agents),
        "stamina": box(0.0, 1e13, agents),
    }
    commands = spaces.MultiDiscrete([HOST + 1] * agents)
    return spaces.Dict(seen), spaces.Dict(
        command=commands, power=box(0.0, 1.0, agents), direction=box(-1.0, 1.0, agents)
    )
