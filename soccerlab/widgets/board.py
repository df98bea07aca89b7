"""The pass board: edit a scene by hand and watch the plans change."""

import os
from collections import Counter
from collections.abc import Iterable
from itertools import cycle as repeated
from typing import Any

from matplotlib.axes import Axes

from soccerlab.attacks import AttackTrace
from soccerlab.files import StrPath
from soccerlab.logs import Match
from soccerlab.logs.moments import scene_at
from soccerlab.models import Models
from soccerlab.passing import Budget, Plan
from soccerlab.passing.paper import STAGES, PassGraph
from soccerlab.passing.plan import checked_budget
from soccerlab.passing.side_by_side import SideBySide, progress_at
from soccerlab.trials import play_out, trace_play_out
from soccerlab.widgets import board_cards, board_edits, board_layers
from soccerlab.widgets.board_attack import PlayOn
from soccerlab.widgets.board_edits import History, Sheet
from soccerlab.widgets.board_file import BoardState, board_state, is_board, save_board
from soccerlab.widgets.board_layers import LOOKS, draw_board
from soccerlab.widgets.board_planners import FIRST_SHOWN, Lineup, as_planners
from soccerlab.widgets.inputs import as_match, chosen_frame
from soccerlab.widgets.view import Json, View, describe_error, draw_key, player_marks, rounded
from soccerlab.world import edits, modes
from soccerlab.world.pitch import player_index, player_name
from soccerlab.world.scene import Scene
from soccerlab.world.scene_file import is_saved, read_json, scene_from_content

PLAY_OUTS = 100  # for each press of "Play it"


def pass_board(
    source: Scene | Match | StrPath | None = None,
    frame: int | None = None,
    *,
    cycle: int | None = None,
    planner: Any = None,
    attack: Any = None,
    defence: Any = None,
    layers: Iterable[str] | None = None,
    models: object = None,
) -> "PassBoard":
    """Open the pass board.

    source   a scene, a match, or the path of a log, a saved scene or a saved board; by default the sample match
    frame    of the match, or its `cycle` by the clock; by default a pass in open play
    planner  any callable `(scene, budget) -> Plan | None`, "default", "paper", "repaired" or "action", or a list
             or dictionary of those; by default all but "repaired", or those of a saved board
    attack   a policy `(belief) -> Orders | None` or its name, or a list or dictionary of those, which "Play on"
             offers before the shipped ones
    defence  likewise
    layers   shown at first, of "cells", "reach", "cones" and "kicks"; by default all, or those of a saved board
    models   your own, or their files; our planners plan and rate with a pass or value model among them,
             and the shipped policies use them as in `load_policy`
    """
    lineup = Lineup(FIRST_SHOWN if planner is None else planner)
    if isinstance(source, Scene):
        state = BoardState(_scene_sheet(source), lineup)
    elif isinstance(source, str | os.PathLike) and is_saved(source):
        state = _saved_state(source, lineup, {} if planner is None else as_planners(planner))
    else:
        match = as_match(source)
        state, frame, cycle = BoardState(_frame_sheet(match, chosen_frame(match, frame, cycle)), lineup), None, None
    if frame is not None or cycle is not None:
        raise ValueError("a scene has no frames or cycles; give those with a match")
    own = Models.of(models)
    if own.passes or own.value:
        state.lineup.rate_with(own)
    return PassBoard(state if layers is None else state._replace(layers=layers), PlayOn(attack, defence, own))


def _saved_state(path: StrPath, lineup: Lineup, given: dict[str, Any]) -> BoardState:
    content = read_json(path, "scene or board")
    try:
        if is_board(content):
            return board_state(content, given)
        return BoardState(_scene_sheet(scene_from_content(content)), lineup)
    except ValueError as error:
        raise ValueError(f"{path}: {error}") from error


def _scene_sheet(scene: Scene) -> Sheet:
    own = scene.replace()
    return Sheet(own, own)


def _frame_sheet(match: Match, frame: int) -> Sheet:
    scene = scene_at(match, frame)
    return Sheet(scene, scene, match.teams, f"cycle {match.cycle[frame]}")


class PassBoard(View):
    """What `pass_board` gives. Its attributes are always those of the picture."""

    NAME = "Pass board"
    SCRIPTS = (
        *("timeline.js", "transport.js", "pass_graph.js", "hands.js"),
        *("board_layers.js", "board_panels.js", "board_attack.js", "board.js"),
    )
    LAYERS = board_layers.LAYERS

    def __init__(self, state: BoardState, play_on: PlayOn) -> None:
        super().__init__(state.layers)
        self._play_on = play_on
        self._history, self._lineup = History(state.sheet), state.lineup
        self._progress, self._focus, self._tallies = state.progress, state.focus, dict(state.tallies)
        self._kicks: tuple[Scene, bool, list[str]] | None = None  # the last map of kicks: its scene, if a draft, itself
        self._drag: dict[int, int] | None = None  # while the pointer holds something: what its drafts share
        self._presses = sum(tally.total() for tally in self._tallies.values()) // PLAY_OUTS  # each has its own seed
        self._work: SideBySide | None = None
        self._current_work()  # The first call compiles: better while the cell is seen to run.

    def __repr__(self) -> str:
        work = self._current_work()
        lines = (board_cards.plan_line(plan, work.ratings[name]) for name, plan in work.plans.items() if plan)
        return f"<PassBoard: {next(lines, None) or self.problem or 'no plan'}>"

    @property
    def scene(self) -> Scene:
        """The scene as it has been edited. Assign one to show it."""
        return self._scene.replace()

    @scene.setter
    def scene(self, scene: Scene) -> None:
        if not isinstance(scene, Scene):
            raise ValueError(f"a board shows a Scene, not {type(scene).__name__}")
        self._open(_scene_sheet(scene))

    def show_frame(self, match: Match, frame: int) -> None:
        """Put a frame of a match on the board, whether or not somebody can kick in it."""
        match = as_match(match)
        self._open(_frame_sheet(match, chosen_frame(match, frame)))

    def save(self, path: StrPath) -> None:
        """Write the board as it is seen, for `pass_board(path)`. A failure leaves an older file whole."""
        with self._lock:
            state = (self._history.sheet, self._lineup, self._layers, self._progress, self._focus, self._tallies)
            save_board(BoardState(*state), path)

    @property
    def plans(self) -> dict[str, Plan | None]:
        """The plan of each planner that is switched on, with the chance that the planner states, if it does."""
        with self._lock:
            return {name: self._current_work().plans.get(name) for name in self.planners if name in self._lineup.shown}

    @property
    def plan(self) -> Plan | None:
        """The plan of the first planner that is switched on."""
        return next(iter(self.plans.values()), None)

    @property
    def chances(self) -> dict[str, float | None]:
        """The pass model's chance for each plan, whoever made it."""
        return {name: rating.probability for name, rating in self._current_work().ratings.items()}

    @property
    def problem(self) -> str | None:
        """Why the scene cannot be planned, or why a planner failed."""
        with self._lock:
            work = self._current_work()
            faults = {name: board_cards.fault_text(work, name, self._scene) for name in self.planners}
        return board_cards.problem_text(work) or " ".join(f"{k}: {v}" for k, v in faults.items() if v) or None

    @property
    def graph(self) -> PassGraph | None:
        return self._current_work().graph

    @property
    def budget(self) -> Budget:
        """What the slider gives to every planner. Assign `Budget(steps=200)` to move it, or `Budget()` for its end."""
        return self._current_work().budget

    @budget.setter
    def budget(self, budget: Budget) -> None:
        with self._changing():
            explained = self._lineup.planners[self._lineup.explained]
            self._on_budget(progress_at(checked_budget(budget), explained, self._scene))

    @property
    def planners(self) -> dict[str, Any]:
        """With the weights of the sliders."""
        return dict(self._lineup.planners)

    @property
    def tallies(self) -> dict[str, Counter[str]]:
        """The outcomes of "Play it" for each plan, since the plan last changed."""
        return {name: tally.copy() for name, tally in self._tallies.items()}

    @property
    def attack(self) -> AttackTrace | None:
        """The attack that "Play on" shows, if it shows one."""
        return self._play_on.trace

    @property
    def _scene(self) -> Scene:
        return self._history.sheet.scene

    def _open(self, sheet: Sheet) -> None:
        with self._changing():
            self._history.open(sheet)
            self._drag = self._focus = None
            self._play_on.close()
            self._forget()

    def _edit(self, scene: Scene, gesture: str | None = None) -> None:
        self._history.edit(scene, gesture)
        self._play_on.close()
        self._forget()

    def _forget(self) -> None:
        self._work, self._tallies = None, {}

    def _current_work(self) -> SideBySide:
        with self._lock:
            if self._work is None:
                self._work = self._lineup.plan(self._scene, self._progress, self._drag)
            return self._work

    def _kick_layer(self) -> list[str]:
        """It depends on the scene alone, so the sliders need not wait for it."""
        draft = self._drag is not None
        if self._kicks is None or self._kicks[0] is not self._scene or (self._kicks[1] and not draft):
            layer = board_layers.kick_layer(self._scene, self.planners[self._lineup.rater], draft)
            self._kicks = self._scene, draft, layer
        return self._kicks[2]

    def _on_hold(self, held: bool) -> None:
        self._drag = {} if held else None
        if self._work and self._work.draft and not held:
            self._forget()

    def _on_move(self, thing: int | str, x: float, y: float, alone: bool = False, gesture: str | None = None) -> None:
        start = self._history.start_of(gesture)
        if thing == "ball":
            self._edit(board_edits.drag_ball(start, (x, y), alone), gesture)
        else:
            self._edit(board_edits.drag_player(start, player_index(thing), (x, y), alone), gesture)

    def _on_turn(self, player: int, body: float, gesture: str | None = None) -> None:
        self._edit(edits.turn_body(self._history.start_of(gesture), player_index(player), body), gesture)

    def _on_kicker(self, player: int) -> None:
        self._edit(edits.give_ball(self._scene, player_index(player)))

    def _on_mode(self, mode: str) -> None:
        self._edit(board_edits.change_mode(self._scene, mode))

    def _on_fetch(self) -> None:
        self._edit(edits.fetch_ball(self._scene))

    def _on_reset(self) -> None:
        self._edit(self._history.sheet.original)

    def _on_undo(self) -> None:
        self._history.undo()
        self._play_on.close()
        self._forget()

    def _on_focus(self, player: int | None) -> None:
        self._focus = player

    def _on_planner(self, name: str, shown: bool) -> None:
        self._lineup.switch(name, shown)
        self._forget()

    def _on_budget(self, progress: float) -> None:
        self._progress = min(max(progress, 0.0), len(STAGES))
        self._forget()

    def _on_weight(self, group: str, name: str, value: float) -> None:
        self._lineup.set_weight(group, name, value)
        self._forget()

    def _on_reset_weights(self) -> None:
        self._lineup.reset_weights()
        self._forget()

    def _on_play(self, name: str) -> Json:
        plan = self._current_work().plans.get(name)
        if plan is None or plan.receiver == self._scene.kicker:
            raise ValueError(f"{name} has no pass or shot to play")
        self._presses += 1
        outcomes = play_out(self._scene, plan.velocity, repeats=PLAY_OUTS, seed=self._presses).outcome
        self._tallies.setdefault(name, Counter()).update(outcomes.tolist())
        trace = trace_play_out(self._scene, plan.velocity, seed=self._presses)
        players = [player_marks(frame, self._scene.active) for frame in trace.players]
        film = {"ball": rounded(trace.ball[:, :2]), "players": players, "outcome": trace.outcome, "first": trace.first}
        return {"film": film}

    def _on_play_on(self) -> Json:
        return self._play_attack(self._play_on.seed + 1 if self.attack else 0)

    def _on_policy(self, role: str, index: int) -> Json:
        self._play_on.choose(role, index)
        return self._play_attack(self._play_on.seed) if self.attack else {}

    def _play_attack(self, seed: int) -> Json:
        try:
            self._play_on.play(self._scene, seed)
        except Exception as error:  # The policy may be the user's own.
            self._play_on.fault = board_cards.sentence(describe_error(error))
        return {"started": True}

    def _on_close_attack(self) -> None:
        self._play_on.close()

    def _on_frame(self, frame: int) -> None:
        if self.attack:  # The page may still have been playing one that is over.
            self._play_on.frame = min(max(frame, 0), len(self.attack.match) - 1)

    def _on_horizon(self, horizon: int) -> None:
        self._play_on.horizon = horizon

    def _setup(self) -> Json:
        return self._play_on.setup() | {
            "stages": STAGES,
            "modes": [modes.PLAY_ON, *modes.SET_PIECES],
            "planners": [
                {"name": name, "colour": colour, "dashes": dashes}
                for name, (colour, dashes) in zip(self.planners, repeated(LOOKS))
            ],
            "kick_levels": board_layers.KICK_LEVELS,
            "kick_cycles": board_layers.KICK_CYCLES,
            "play_outs": PLAY_OUTS,
        }

    def picture(self) -> Json:
        sheet = self._history.sheet
        title = {"teams": sheet.teams, "moment": sheet.moment + (", edited" if sheet.moment and sheet.edited else "")}
        return title | self._play_on.picture() | ({} if self.attack else self._scene_picture())

    def _scene_picture(self) -> Json:
        scene, work = self._scene, self._current_work()
        return {
            "mode": scene.mode,
            "players": player_marks(scene.players, scene.active),
            "ball": rounded(board_edits.shown_ball(scene)),
            "kick_spot": rounded(scene.ball[:2]),
            "kicker": scene.kicker,
            "may_kick": edits.possible_kickers(scene).tolist(),
            "offside": [] if work.problem else scene.offside.nonzero()[0].tolist(),
            "has_ball": edits.has_ball(scene),
            "can_undo": self._history.can_undo,
            "problem": board_cards.problem_text(work),
            "remedy": board_cards.remedy(scene) if work.problem else None,
            "layers": sorted(self._layers),
            "cells": board_layers.cell_layer(scene, work.graph) if "cells" in self._layers else [],
            "kicks": self._kick_layer() if "kicks" in self._layers and not work.problem else [],
            "graph": work.graph and board_layers.graph_layer(work.graph, self._focus),
            "explained": self._lineup.explained,
            "progress": self._progress,
            "budget": board_cards.budget_text(work),
            "weights": self._lineup.weights,
            "plans": [self._card(name, work) for name in self.planners],
        } | ({} if work.problem else board_cards.misplaced_restart(scene))

    def _card(self, name: str, work: SideBySide) -> Json:
        plan = work.plans.get(name)
        return {
            "shown": name in self._lineup.shown,
            "plan": plan and board_cards.plan_card(plan, work.ratings[name]),
            "fault": board_cards.fault_text(work, name, self._scene),
            "tally": self._tallies.get(name, Counter()).most_common(),
        }

    def draw(self, ax: Axes) -> Axes:
        """Draw what the board shows on `ax`, as a still picture."""
        sheet = self._history.sheet
        if self.attack:
            self._play_on.draw(ax, self.attack)
            return draw_key(ax, sheet.teams)
        moment = f"{self.NAME}, {sheet.moment}" if sheet.moment else self.NAME
        title = self.problem or f"{moment}: {player_name(self._scene.kicker)} has the ball"
        draw_board(ax, self._scene, self._current_work(), self._lineup, self._layers, title)
        return draw_key(ax, sheet.teams)
