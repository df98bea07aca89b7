"""A pass board as a JSON file of up to 1 MB. It holds no code, and no attack.

format, version  "soccerlab board", 1
scene, original  the scene, and the scene before the edits or null, each as in a scene's file
teams, moment    the title
planners         by name: `method` (null for a user's own), `options`, `weights`, `shown` and `tally`
budget, layers   the slider's place in stages, and the layers that are drawn
graph, focus     the planner whose pass graph is shown, and the receiver whose cone is drawn in full
"""

import json
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, fields, replace
from typing import Any, NamedTuple

from soccerlab.files import StrPath, replacing
from soccerlab.passing import Budget, DefaultPlanner
from soccerlab.passing.paper import STAGES, PaperPlanner
from soccerlab.passing.plan import with_options
from soccerlab.stored import StoredFormat
from soccerlab.widgets.board_edits import Sheet
from soccerlab.widgets.board_layers import LAYERS
from soccerlab.widgets.board_planners import KINDS, Lineup, built_in_kind, criterion_weights
from soccerlab.world.pitch import player_index, player_name
from soccerlab.world.scene import Scene
from soccerlab.world.scene_file import scene_content, scene_from_content
from soccerlab.world.scene_format import entries

BOARD_FORMAT = StoredFormat("soccerlab board")
_BOARD: dict[str, Any] = {
    "format": str,
    "version": int,
    "teams": list,
    "moment": str,
    "layers": list,
    "budget": int | float,
    "graph": str,
    "focus": str | None,
    "planners": dict,
    "scene": dict,
    "original": dict | None,
}
_PLANNER = {"method": str | None, "options": dict, "weights": dict, "shown": bool, "tally": dict}
_PLAIN = bool | int | float | str | tuple | None
_NOT_STORED = {"model", "criteria"}  # options that hold code or a whole model


class BoardState(NamedTuple):
    """All that a board shows, but for what follows from it."""

    sheet: Sheet
    lineup: Lineup
    layers: Any = tuple(LAYERS)
    progress: float = float(len(STAGES))  # of the budget slider, in stages
    focus: int | None = None  # the receiver whose cone is drawn in full
    tallies: Mapping[str, Counter[str]] = {}


@dataclass(frozen=True)
class Absent:
    """In the place of a planner with a user's own code, which no file holds."""

    name: str
    entry: dict[str, Any]

    def __call__(self, scene: Scene, budget: Budget) -> None:
        raise ValueError(f"A file holds no code. Open it with planner={{{self.name!r}: ...}} to get this planner back.")


def save_board(state: BoardState, path: StrPath) -> None:
    sheet, lineup = state.sheet, state.lineup
    content: dict[str, Any] = BOARD_FORMAT.header | {
        "teams": sheet.teams,
        "moment": sheet.moment,
        "layers": sorted(state.layers),
        "budget": state.progress,
        "graph": lineup.explained,
        "focus": None if state.focus is None else player_name(state.focus),
        "planners": {
            name: _planner_entry(planner) | {"shown": name in lineup.shown, "tally": state.tallies.get(name, {})}
            for name, planner in lineup.planners.items()
        },
        "scene": scene_content(sheet.scene),
        "original": scene_content(sheet.original) if sheet.edited else None,
    }
    with replacing(path) as draft:
        draft.write_text(json.dumps(content, indent=1, allow_nan=False) + "\n", encoding="utf-8")


def is_board(content: object) -> bool:
    return isinstance(content, dict) and content.get("format") == BOARD_FORMAT.name


def board_state(content: object, given: dict[str, Any]) -> BoardState:
    """The board in a file's content. A planner that is `given` replaces the saved one of its name, or joins them."""
    board = _checked("the board", BOARD_FORMAT.opened(content), _BOARD)
    if [type(name) for name in board["teams"]] != [str, str]:
        raise ValueError("teams must be two names")
    if not all(layer in tuple(LAYERS) for layer in board["layers"]):
        raise ValueError(f"layers must be some of {', '.join(LAYERS)}")
    if not 0 <= board["budget"] <= len(STAGES):
        raise ValueError(f"budget must be from 0 to {len(STAGES)} stages, not {board['budget']}")
    scene = scene_from_content(board["scene"])
    original = scene if board["original"] is None else scene_from_content(board["original"])
    saved = {name: _checked(f"planner {name[:40]!r}", entry, _PLANNER) for name, entry in board["planners"].items()}

    # "Reset weights" goes back to the planners that a lineup starts with, so the sliders are moved afterwards.
    unmoved = {name: _restored(name, _unmoved(entry), given.get(name)) for name, entry in saved.items()}
    lineup = Lineup(saved | given | unmoved)
    lineup.planners |= {name: _restored(name, entry, given.get(name)) for name, entry in saved.items()}
    lineup.shown = {name for name in saved | given if name not in saved or saved[name]["shown"]}
    if isinstance(lineup.planners.get(board["graph"]), PaperPlanner):
        lineup.explained = board["graph"]
    # A user's own planner need not make the kick that was played.
    played = [name for name, entry in saved.items() if entry["tally"] and entry["method"] and name not in given]
    tallies = {name: _tally(name, saved[name]["tally"]) for name in played}
    focus = None if board["focus"] is None else player_index(board["focus"])
    sheet = Sheet(scene, original, tuple(board["teams"]), board["moment"])
    return BoardState(sheet, lineup, board["layers"], float(board["budget"]), focus, tallies)


def _planner_entry(planner: Any) -> dict[str, Any]:
    """The method is None unless the entry alone gives an equal planner."""
    if isinstance(planner, Absent):
        return planner.entry
    method = built_in_kind(planner)
    options = {each.name: getattr(planner, each.name) for each in fields(planner)} if method else {}
    options = {name: value for name, value in options.items() if name not in _NOT_STORED and isinstance(value, _PLAIN)}
    weights = criterion_weights(planner) if isinstance(planner, PaperPlanner) else {}
    entry = {"method": method, "options": options, "weights": weights}
    try:
        if method and type(planner) is KINDS[method] and _restored(method, entry) == planner:
            return entry
    except ValueError:  # It has a criterion of the user's.
        pass
    return entry | {"method": None, "options": {name: options[name] for name in options.keys() & {"ambition"}}}


def _unmoved(entry: dict[str, Any]) -> dict[str, Any]:
    """A planner's entry without what the sliders set."""
    options = {name: value for name, value in entry["options"].items() if name != "ambition"}
    return entry | {"weights": {}, "options": options}


def _restored(name: str, entry: dict[str, Any], planner: Any = None) -> Any:
    """A saved planner; one that is given gets only the saved sliders."""
    if planner is None and entry["method"] is None:
        return Absent(name, entry)
    try:
        if planner is None:
            if entry["method"] not in KINDS:
                raise ValueError(f"there is no method {entry['method'][:40]!r}")
            for option in entry["options"].keys() & _NOT_STORED:
                raise ValueError(f"a file cannot give its {option}")
            planner = with_options(KINDS[entry["method"]], entry["options"])
        if isinstance(planner, DefaultPlanner):
            planner = replace(planner, ambition=entry["options"].get("ambition", planner.ambition))
        for group, weights in entry["weights"].items() if isinstance(planner, PaperPlanner) else ():
            planner = replace(planner, criteria=planner.criteria.with_weights(group, **weights))
    except (ValueError, TypeError) as error:
        raise ValueError(f"planner {name[:40]!r}: {error}") from error
    return planner


def _tally(name: str, counts: dict[str, Any]) -> Counter[str]:
    if not all(type(count) is int and 0 < count < 10**9 for count in counts.values()):
        raise ValueError(f"the tally of planner {name[:40]!r} must hold counts")
    return Counter(counts)


def _checked(place: str, section: Any, kinds: Mapping[str, Any]) -> dict[str, Any]:
    for (name, kind), value in zip(kinds.items(), entries(place, section, list(kinds)), strict=True):
        if not isinstance(value, kind):
            raise ValueError(f"{name} of {place} cannot be {json.dumps(value)[:40]}")
    return section
