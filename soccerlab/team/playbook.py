"""The team's settings: one record of numbers, each with its meaning and the range in which it makes sense."""

import textwrap
import tomllib
from typing import Annotated, NamedTuple, get_type_hints

from soccerlab.files import StrPath, home_expanded, replacing
from soccerlab.stored import StoredFormat
from soccerlab.world.numeric import is_number

FORMAT = StoredFormat("soccerlab playbook")
_LARGEST_FILE = 2**20  # bytes


class Setting(NamedTuple):
    low: float
    high: float
    meaning: str


class Playbook(NamedTuple):
    """How the team plays. Lengths are metres, and our goal is at x = -52.5. `SETTINGS` explains each field."""

    line_gap: Annotated[float, Setting(5, 25, "How far the back line stands behind a ball on the halfway line")] = 17.0
    line_hold: Annotated[float, Setting(-44, -28, "The x at which the line stops until the ball is level")] = -36.0
    line_lead: Annotated[float, Setting(0, 7, "How far it then stays behind the ball")] = 2.5
    line_highest: Annotated[float, Setting(-20, 0, "The x beyond which it never goes")] = -5.0
    line_give: Annotated[float, Setting(0, 10, "How far a back follows his man behind the line")] = 3.5
    line_spacing: Annotated[float, Setting(5, 11, "The room between two backs at the edge of the area")] = 7.0
    shift: Annotated[float, Setting(0.1, 0.6, "The share of the ball's y by which the backs move across")] = 0.3
    midfield_gap: Annotated[float, Setting(3, 15, "How far numbers 7 and 8 stand before the line")] = 7.0
    wing_depth: Annotated[float, Setting(-42, -5, "The x to which the winger on the ball's side comes back")] = -32.0
    striker_depth: Annotated[float, Setting(-42, -1, "The x to which number 11 comes back")] = -26.0

    block_speed: Annotated[float, Setting(0.5, 1.1, "The m/cycle of the dribble at our goal that is guessed")] = 0.78
    block_gap: Annotated[float, Setting(0.3, 3, "How far from the ball the first defender stays, goal-side")] = 0.9
    block_goalward: Annotated[
        float, Setting(0, 45, "From our goal, within which the forecast yields to that guess")
    ] = 28.0
    block_loyalty: Annotated[float, Setting(0, 10, "The cycles by which a marker must be first, to leave his man")] = (
        3.0
    )
    step_out: Annotated[float, Setting(2, 20, "How far a back leaves the line to block or to mark")] = 7.0
    always_chase: Annotated[float, Setting(0, 5, "The cycles to the ball within which anybody goes for it")] = 2.0

    mark_near: Annotated[float, Setting(8, 35, "How far a player goes to mark a man in front of our goal")] = 20.0
    mark_far: Annotated[float, Setting(3, 20, "The same for a man 45 m from it")] = 10.0
    mark_loyalty: Annotated[float, Setting(0, 1, "The weight of his place in the shape, against where he is")] = 0.4
    mark_ball_side: Annotated[float, Setting(0, 3, "How far from his man he stands towards the ball")] = 0.6
    mark_goal_side: Annotated[float, Setting(0, 3, "How far from his man he stands towards our goal")] = 0.6
    mark_cushion: Annotated[float, Setting(0.5, 7, "The latter, for a back who expects a through pass")] = 3.0
    mark_lead: Annotated[float, Setting(0, 6, "The cycles by which he aims ahead of a man who runs")] = 2.8
    guard_worth: Annotated[float, Setting(0, 20, "How far a spare player goes to stand in the way of a shot")] = 11.0
    guard_depth: Annotated[float, Setting(0, 6, "How far behind the line he does so, once the ball is level")] = 2.5
    sidestep: Annotated[float, Setting(0.3, 4, "The ground that he would rather lose than spend a turn")] = 1.8
    cruise: Annotated[float, Setting(40, 100, "The dash power of a defender when there is no danger")] = 65.0

    tackle_near: Annotated[float, Setting(0.3, 0.95, "The least chance that a tackler takes before our goal")] = 0.6
    tackle_far: Annotated[float, Setting(0.5, 0.99, "The same, 25 m or more from it")] = 0.8

    keeper_share: Annotated[float, Setting(0.1, 0.7, "The share of the way to the ball that the keeper comes out")] = (
        0.3
    )
    keeper_out: Annotated[float, Setting(1.5, 9, "The most that he comes out so")] = 4.5
    keeper_sweep: Annotated[float, Setting(10, 45, "How far he stands behind a high line")] = 24.0
    keeper_daring: Annotated[float, Setting(-3, 3, "The cycles by which he may be second to a ball in his area")] = 0.0

    backs_join: Annotated[float, Setting(0, 1, "How far numbers 4 and 5 join an attack, from not at all to fully")] = (
        0.2
    )
    holder_joins: Annotated[float, Setting(0, 1, "The same for number 6")] = 0.7
    onside: Annotated[float, Setting(0, 3, "How far short of the offside line a forward waits")] = 0.8
    roaming: Annotated[float, Setting(0.3, 2, "A factor on how far a player leaves his place to get free")] = 1.0

    def save(self, path: StrPath) -> None:
        """Write it to `path` as TOML, with each setting's meaning, for `load_playbook`."""
        lines = [f'format = "{FORMAT.name}"', f"version = {FORMAT.version}"]
        for name, value in checked_playbook(self)._asdict().items():
            low, high, meaning = SETTINGS[name]
            lines += [
                "",
                *textwrap.wrap(f"{meaning} ({low} to {high}).", 118, initial_indent="# ", subsequent_indent="# "),
            ]
            lines.append(f"{name} = {float(value)!r}")
        with replacing(path) as draft:
            draft.write_text("\n".join(lines) + "\n", encoding="utf-8")


SETTINGS: dict[str, Setting] = {
    name: hint.__metadata__[0] for name, hint in get_type_hints(Playbook, include_extras=True).items()
}
SHIPPED_PLAYBOOK = Playbook()


def checked_playbook(playbook: object) -> Playbook:
    if not isinstance(playbook, Playbook):
        raise ValueError(f"a playbook is a Playbook, such as Playbook(line_gap=10), not a {type(playbook).__name__}")
    for name, value in playbook._asdict().items():
        low, high, _ = SETTINGS[name]
        if not (is_number(value) and low <= value <= high):
            raise ValueError(f"{name} must be a number from {low} to {high}, not {value!r}")
    return playbook


def load_playbook(path: StrPath) -> Playbook:
    """A playbook from its TOML file at `path`. A setting that the file leaves out has its shipped value."""
    file = home_expanded(path)
    try:
        if file.stat().st_size > _LARGEST_FILE:
            raise ValueError("it is too large for a playbook")
        content = FORMAT.opened(tomllib.loads(file.read_text(encoding="utf-8-sig")))
        given = {name: value for name, value in content.items() if name not in FORMAT.header}
        if unknown := [name for name in given if name not in SETTINGS]:
            raise ValueError(f"a playbook has no setting {unknown[0]!r}; it has {', '.join(SETTINGS)}")
        return checked_playbook(Playbook(**given))
    except OSError as error:
        raise ValueError(f"{file}: cannot read the playbook: {error.strerror}") from error
    except ValueError as error:
        raise ValueError(f"{file}: {error}") from error
