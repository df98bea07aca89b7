"""The team's settings: one record of numbers, each with its meaning and the range in which it makes sense."""

import textwrap
import tomllib
from collections.abc import Iterable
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

    boldness: Annotated[
        float, Setting(-1, 1, "From playing as the imitated team does when it leads, to when it trails")
    ] = 0.5
    pace: Annotated[float, Setting(0.8, 1.8, "A factor on the network's speed, where there is no hurry")] = 1.25
    hurry: Annotated[float, Setting(1, 2.5, "The same near the ball and the goals")] = 1.65
    standstill: Annotated[
        float, Setting(0.03, 0.3, "The m/cycle of the network below which a player in a hurry stands")
    ] = 0.12
    turn_cost: Annotated[
        float, Setting(0.2, 2, "The ground that he would rather lose than spend a cycle on a turn")
    ] = 0.6
    join_from: Annotated[float, Setting(-35, 20, "The ball's x from which the attack takes its own shape")] = -15.0
    holding_back: Annotated[float, Setting(-5, 12, "How far the midfielders stay behind their places in it")] = 0.0
    onside: Annotated[float, Setting(0, 3, "How far short of the offside line a forward waits")] = 0.7
    roaming: Annotated[float, Setting(0, 1, "The share of the way to his best spot for a pass that a player goes")] = (
        1.0
    )

    ground: Annotated[float, Setting(0, 0.4, "The share of a position's value that is the ground won")] = 0.09
    foresight: Annotated[float, Setting(0, 1, "The share of the best next action in the value of an action")] = 0.8
    impatience: Annotated[
        float, Setting(0, 0.005, "The goals that staying on the spot costs, for each cycle there")
    ] = 0.001

    block_speed: Annotated[float, Setting(0.5, 1.1, "The m/cycle of the dribble at our goal that is guessed")] = 0.948
    block_gap: Annotated[float, Setting(0.3, 3, "How far from the ball the first defender stays, goal-side")] = 0.941
    block_goalward: Annotated[float, Setting(0, 45, "From our goal, within which the forecast yields to the guess")] = (
        23.5
    )
    block_loyalty: Annotated[float, Setting(0, 10, "The cycles by which a marker must be first, to leave his man")] = (
        0.032
    )
    block_sidestep: Annotated[float, Setting(0.3, 4, "The ground that a blocker would rather lose than turn")] = 1.88
    step_out: Annotated[float, Setting(2, 20, "How far a back leaves the line to block")] = 5.22
    always_chase: Annotated[float, Setting(0, 5, "The cycles to the ball within which anybody goes for it")] = 2.55
    tackle_near: Annotated[float, Setting(0.3, 0.95, "The least chance that a tackler takes before our goal")] = 0.486
    tackle_far: Annotated[float, Setting(0.5, 0.99, "The same, 25 m or more from it")] = 0.793

    keeper_share: Annotated[float, Setting(0.1, 0.7, "The share of the way to the ball that the keeper comes out")] = (
        0.394
    )
    keeper_out: Annotated[float, Setting(1.5, 9, "The most that he comes out so")] = 4.77
    keeper_sweep: Annotated[float, Setting(25, 60, "How far behind a distant ball he stands, to sweep")] = 43.0
    keeper_daring: Annotated[float, Setting(-3, 3, "The cycles by which he may be second to a ball in his area")] = (
        0.438
    )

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
        raise ValueError(f"a playbook is a Playbook, such as Playbook(pace=1.5), not a {type(playbook).__name__}")
    for name, value in playbook._asdict().items():
        low, high, _ = SETTINGS[name]
        if not (is_number(value) and low <= value <= high):
            raise ValueError(f"{name} must be a number from {low} to {high}, not {value!r}")
    return playbook


def require_settings(names: Iterable[str]) -> None:
    if unknown := [name for name in names if name not in SETTINGS]:
        raise ValueError(f"a playbook has no setting {unknown[0]!r}; it has {', '.join(SETTINGS)}")


def load_playbook(path: StrPath) -> Playbook:
    """A playbook from its TOML file at `path`. A setting that the file leaves out has its shipped value."""
    file = home_expanded(path)
    try:
        if file.stat().st_size > _LARGEST_FILE:
            raise ValueError("it is too large for a playbook")
        content = FORMAT.opened(tomllib.loads(file.read_text(encoding="utf-8-sig")))
        given = {name: value for name, value in content.items() if name not in FORMAT.header}
        require_settings(given)
        return checked_playbook(Playbook(**given))
    except OSError as error:
        raise ValueError(f"{file}: cannot read the playbook: {error.strerror}") from error
    except ValueError as error:
        raise ValueError(f"{file}: {error}") from error
