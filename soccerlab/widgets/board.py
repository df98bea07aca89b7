"""The pass board: edit a scene by hand and watch the plans change."""

import os
from collections import Counter, deque
from collections.abc import Iterable
from dataclasses import replace
from itertools import cycle as repeated
from pathlib import Path
from typing import Any

from matplotlib.axes import Axes

from soccerlab.files import StrPath
from soccerlab.logs import Match
from soccerlab.passing import Budget, DefaultPlanner, Plan
from soccerlab.passing.paper import STAGES, PaperPlanner, PassGraph
from soccerlab.passing.paper.criteria import GROUPS
from soccerlab.plots import style
from soccerlab.trials import play_out, trace_play_out
from soccerlab.widgets import board_layers, edits
from soccerlab.widgets.board_still import LOOKS, draw_board
from soccerlab.widgets.inputs import as_match, chosen_frame, scene_at
from soccerlab.widgets.planning import Work, as_planners, first_of, work_out
from soccerlab.widgets.view import Json, View, player_marks, rounded
from soccerlab.world.pitch import player_index, player_name
from soccerlab.world.scene import Scene
from soccerlab.world.scene_file import load_scene

LAYERS = {"cells": "Voronoi cells", "reach": "Reach area", "cones": "Cones", "kicks": "Map of kicks"}
PLAY_OUTS = 100  # for each press of "Play it"
_UNDO_DEPTH = 100
_NO_TEAMS = ("left", "right")


def pass_board(
    source: Scene | Match | StrPath | None = None,
    frame: int | None = None,
    *,
    cycle: int | None = None,
    planner: Any = ("default", "paper"),
    layers: Iterable[str] = tuple(LAYERS),
) -> "PassBoard":
    """Open the pass board.

    source   a scene, a match, or the path of a saved scene (.json) or of a log; by default the sample match
    frame    of the match, or its `cycle` by the clock; by default a pass near the centre spot
    planner  any callable `(scene, budget) -> Plan | None`, "default" or "paper", or a list or dictionary of those
    layers   shown at first, of "cells", "reach", "cones" and "kicks"
    """
    if isinstance(source, str | os.PathLike) and Path(source).suffix.lower() == ".json":
        source = load_scene(source)
    if isinstance(source, Scene):
        if frame is not None or cycle is not None:
            raise ValueError("a scene has no frames or cycles; give those with a match")
        return PassBoard(source, planner, layers)
    match = as_match(source)
    frame = chosen_frame(match, frame, cycle)
    board = PassBoard(scene_at(match, frame), planner, layers)
    board.show_frame(match, frame)
    return board


class PassBoard(View):
    """Its `scene`, `plan`, `plans`, `graph`, `budget`, `planners` and `tallies` are always those of the picture."""

    NAME = "Pass board"
    SCRIPTS = ("pass_graph.js", "board_layers.js", "board_panels.js", "board.js")
    LAYERS = LAYERS

    def __init__(self, scene: Scene, planner: Any = ("default", "paper"), layers: Iterable[str] = LAYERS) -> None:
        super().__init__(layers)
        self._planners: dict[str, Any]
        self._planners, self._shown = as_planners(planner)
        self._paper = first_of(self._planners, PaperPlanner)
        self._default = first_of(self._planners, DefaultPlanner)
        self._first_planners = dict(self._planners)
        self._progress = float(len(STAGES))  # of the budget slider, in stages
        self._kicks: tuple[Scene, bool, list[str]] | None = None  # the last map of kicks: its scene, if a draft, itself
        self._stage_ends: dict[int, int] = {}  # in steps; the drafts of one drag share them
        self._presses = 0  # of "Play it"; each has a seed of its own
        self._undo: deque[Scene] = deque(maxlen=_UNDO_DEPTH)
        self._scene = self._first_scene = scene
        self._start(scene, _NO_TEAMS, "")
        self._current_work()  # The first call compiles: better while the cell is seen to run.

    def __repr__(self) -> str:
        return f"<PassBoard: {self.plan or self.problem or 'no plan'}>"

    @property
    def scene(self) -> Scene:
        """The scene as it has been edited. Assign one to show it."""
        return self._scene.replace()

    @scene.setter
    def scene(self, scene: Scene) -> None:
        if not isinstance(scene, Scene):
            raise ValueError(f"a board shows a Scene, not {type(scene).__name__}")
        with self._changing():
            self._start(scene, _NO_TEAMS, "")

    def show_frame(self, match: Match, frame: int) -> None:
        """Put a frame of a match on the board, whether or not somebody can kick in it."""
        frame = chosen_frame(match, frame)
        with self._changing():
            self._start(scene_at(match, frame), match.teams, f"cycle {match.cycle[frame]}")

    @property
    def plans(self) -> dict[str, Plan | None]:
        """The plan of each planner that is switched on."""
        with self._lock:
            return {name: self._current_work().plans.get(name) for name in self._planners if name in self._shown}

    @property
    def plan(self) -> Plan | None:
        """The plan of the first planner that is switched on."""
        return next(iter(self.plans.values()), None)

    @property
    def problem(self) -> str | None:
        """Why the scene cannot be planned, or why a planner failed."""
        work = self._current_work()
        return work.problem or "; ".join(f"{name}: {fault}" for name, fault in work.faults.items()) or None

    @property
    def graph(self) -> PassGraph | None:
        return self._current_work().graph

    @property
    def budget(self) -> Budget:
        """What the slider gives to every planner."""
        return self._current_work().budget

    @property
    def planners(self) -> dict[str, Any]:
        """With the weights of the sliders."""
        return dict(self._planners)

    @property
    def tallies(self) -> dict[str, Counter[str]]:
        """The outcomes of "Play it" for each plan, since the plan last changed."""
        return {name: tally.copy() for name, tally in self._tallies.items()}

    def _start(self, scene: Scene, teams: tuple[str, str], moment: str) -> None:
        if self._scene not in (scene, self._first_scene):
            self._undo.append(self._scene)  # Edits by hand are not lost to a frame that is sent here.
        self._scene = self._first_scene = self._gesture_start = scene.replace()
        self._teams, self._moment = teams, moment
        self._gesture: str | None = None
        self._held = False  # whether the pointer holds something, so that drafts will do
        self._focus: int | None = None
        self._forget()

    def _forget(self) -> None:
        self._work: Work | None = None
        self._tallies: dict[str, Counter[str]] = {}

    def _current_work(self) -> Work:
        with self._lock:
            if self._work is None:
                ends = self._stage_ends if self._held else {}
                self._work = work_out(self._scene, self._planners, self._shown, self._progress, self._held, ends)
            return self._work

    def _kick_layer(self) -> list[str]:
        """It depends on the scene alone, so the sliders need not wait for it."""
        if self._kicks is None or self._kicks[0] is not self._scene or (self._kicks[1] and not self._held):
            layer = board_layers.kick_layer(self._scene, self._planners[self._default], self._held)
            self._kicks = self._scene, self._held, layer
        return self._kicks[2]

    def _before(self, gesture: str | None) -> Scene:
        """The scene in which a drag began. Every move starts from it, so moves that were skipped leave no trace."""
        if gesture is None or gesture != self._gesture:
            self._undo.append(self._scene)
            self._gesture, self._gesture_start = gesture, self._scene
        self._forget()
        return self._gesture_start

    def _on_hold(self, held: bool) -> None:
        self._held, self._stage_ends = held, {}
        if self._work and self._work.draft and not held:
            self._forget()

    def _on_move(self, thing: int | str, x: float, y: float, alone: bool = False, gesture: str | None = None) -> None:
        if thing == "ball":
            self._scene = edits.move_ball(self._before(gesture), (x, y), alone)
        else:
            self._scene = edits.move_player(self._before(gesture), player_index(thing), (x, y), alone)

    def _on_turn(self, player: int, body: float, gesture: str | None = None) -> None:
        self._scene = edits.turn_body(self._before(gesture), player_index(player), body)

    def _on_kicker(self, player: int) -> None:
        self._scene = edits.give_ball(self._before(None), player_index(player))

    def _on_fetch(self) -> None:
        self._scene = edits.fetch_ball(self._before(None))

    def _on_undo(self) -> None:
        if self._undo:
            self._scene, self._gesture = self._undo.pop(), None
            self._forget()

    def _on_reset(self) -> None:
        self._before(None)
        self._scene = self._first_scene

    def _on_focus(self, player: int | None) -> None:
        self._focus = player

    def _on_planner(self, name: str, shown: bool) -> None:
        (self._shown.add if shown else self._shown.discard)(name)
        self._forget()

    def _on_budget(self, progress: float) -> None:
        self._progress = min(max(progress, 0.0), len(STAGES))
        self._forget()

    def _on_weight(self, group: str, name: str, value: float) -> None:
        if group == "default":
            self._planners[self._default] = replace(self._planners[self._default], ambition=value)
        else:
            paper = self._planners[self._paper]
            self._planners[self._paper] = replace(paper, criteria=paper.criteria.with_weights(group, **{name: value}))
        self._forget()

    def _on_reset_weights(self) -> None:
        self._planners = dict(self._first_planners)
        self._forget()

    def _on_play(self, name: str) -> Json:
        plan = self._current_work().plans.get(name)
        if plan is None:
            raise ValueError(f"{name} has no kick to play")
        self._presses += 1
        outcomes = play_out(self._scene, plan.velocity, repeats=PLAY_OUTS, seed=self._presses).outcome
        self._tallies.setdefault(name, Counter()).update(outcomes.tolist())
        trace = trace_play_out(self._scene, plan.velocity, seed=self._presses)
        players = [player_marks(frame, self._scene.active) for frame in trace.players]
        film = {"ball": rounded(trace.ball[:, :2]), "players": players, "outcome": trace.outcome, "first": trace.first}
        return {"film": film}

    def _setup(self) -> Json:
        return {
            "stages": STAGES,
            "planners": [
                {"name": name, "colour": colour, "dashes": dashes}
                for name, (colour, dashes) in zip(self._planners, repeated(LOOKS))
            ],
            "kick_levels": board_layers.KICK_LEVELS,
            "kick_cycles": board_layers.KICK_CYCLES,
            "play_outs": PLAY_OUTS,
        }

    def picture(self) -> Json:
        scene, work, default = self._scene, self._current_work(), self._planners[self._default]
        criteria = self._planners[self._paper].criteria
        weights = {group: {each.name: each.weight for each in criteria.group(group)} for group in GROUPS}
        cards = {name: board_layers.plan_card(plan, work.ratings[name]) for name, plan in work.plans.items()}
        return {
            "teams": self._teams,
            "moment": self._moment + (", edited" if self._moment and scene != self._first_scene else ""),
            "players": player_marks(scene.players, scene.active),
            "ball": rounded(edits.shown_ball(scene)),
            "kick_spot": rounded(scene.ball[:2]),
            "kicker": scene.kicker,
            "has_ball": edits.has_ball(scene),
            "can_undo": bool(self._undo),
            "problem": work.problem,
            "layers": sorted(self._layers),
            "cells": board_layers.cell_layer(scene, work.graph) if "cells" in self._layers else [],
            "kicks": self._kick_layer() if "kicks" in self._layers and not work.problem else [],
            "graph": work.graph and board_layers.graph_layer(work.graph, self._focus),
            "progress": self._progress,
            "budget": board_layers.budget_text(work),
            "weights": {"default": {"ambition": default.ambition}} | weights,
            "plans": [
                {
                    "shown": name in self._shown,
                    "plan": cards.get(name),
                    "fault": work.faults.get(name),
                    "tally": self._tallies.get(name, Counter()).most_common(),
                }
                for name in self._planners
            ],
        }

    def draw(self, ax: Axes) -> Axes:
        draw_board(ax, self._scene, self._current_work(), self._planners, self._layers)
        title = self.problem or f"{self.NAME}: {player_name(self._scene.kicker)} has the ball"
        ax.set_title(style.as_text(title[:100]), loc="left", size=10)
        return ax
