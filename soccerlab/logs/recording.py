"""Collects what a parser finds, checks it and builds the match. Every format goes through here."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from itertools import chain
from typing import Any

import numpy as np

from soccerlab.logs import frames, limits
from soccerlab.logs.derive import complete
from soccerlab.logs.limits import LogError
from soccerlab.logs.match import Match
from soccerlab.world import modes
from soccerlab.world.numeric import Floats, Ints
from soccerlab.world.physics import PARAMETERS, Physics

NO_TEAM = "null"
_BLOCK = 128  # frames that are checked and split together, while they are still in the cache
_MODE_NAME = re.compile(r"[a-z][a-z_0-9]{0,31}")
_NEEDED = {*PARAMETERS, "id"}
# Every server that logs parameters gives these.
_ALWAYS_IN_SERVER = ("ball_size", "ball_decay", "ball_rand", "ball_speed_max", "ball_accel_max")
_ALWAYS_IN_TYPE = ("player_size", "player_decay", "player_speed_max", "dash_power_rate", "kickable_margin")

DAMAGED_FRAME = "dropped {} incomplete or damaged frame(s)"
DAMAGED_MODE = f"{{}} play mode record(s) are damaged, so the mode is {modes.UNKNOWN!r} until the next"
DAMAGED_TEAMS = "{} team record(s) are damaged, so the names and the score may be out of date"
UNKNOWN_RECORD = "skipped {} damaged or unknown record(s)"


def impossible(cell: str, value: float) -> str:
    """What is wrong with a cell of a table."""
    return f"{cell} " + (
        "is empty" if np.isnan(value) else f"cannot be {value:g}; has a spreadsheet changed the numbers?"
    )


def _is_count(value: object) -> bool:
    return isinstance(value, int | float) and 0 <= value < 2**31 and value == int(value)


class Recording:
    """A match in the making. `place` is always a position in the file, counted in `unit`s."""

    def __init__(self) -> None:
        self.unit = "line"
        self.frames = 0
        self.store = frames.Store()  # the values of announced frames
        self.is_table = False  # People edit tables, so a wrong value in one is an error and not a frame to drop.
        self.lacks: set[str] = set()  # what the format does not hold, in the words of `Match.derived`
        self.derived: set[str] = set()  # what it holds, but was derived before it was written
        self.missing: set[str] = set()  # in the words of `Match.missing`
        self.notes: list[str] = []
        self.teams = [NO_TEAM, NO_TEAM]
        self.score = [0, 0]
        self.shoot_out_score = [0, 0]
        self._mode = 0
        self._mode_numbers = {modes.UNKNOWN: 0}
        self._parameters: dict[int | None, dict[str, float]] = {}  # by type id; None is the server
        self._other_records = 0
        self._faults: Counter[str] = Counter()
        self._first_places: dict[str, int] = {}
        self._places: list[Sequence[int]] = []  # of each run of frames
        self._labels: list[tuple[int, int, int]] = []  # its mode and score
        self._pending: list[Floats] = []
        self._pending_frames = 0

    def count_record(self) -> None:
        """Call this for each record that is not a frame."""
        self._other_records += 1
        limits.check_size(self.frames, other_records=self._other_records)

    def fault(self, note: str, place: int) -> None:
        """Remember a fault that the reading survives. The note has a `{}` for how often it came."""
        self._faults[note] += 1
        self._first_places[note] = min(place, self._first_places.get(note, place))
        count = self._faults.total()
        if count > limits.SPARE_FAULTS + limits.FAULTS_PER_FRAME * self.frames:
            raise LogError(
                f"{count:,} damaged or unknown records come with only {self.frames:,} frames, which is over the limit; "
                f"the first is at {self.unit} {min(self._first_places.values())}"
            )

    def lose_mode(self, place: int) -> None:
        self._mode = 0
        self.fault(DAMAGED_MODE, place)

    def skip_damaged(self, record: str, note: str, place: int) -> None:
        """Drop a record of text or JSON. If a change of mode or score may be lost with it, say that too."""
        if not record.startswith(("(playmode", "(team ")):
            self.fault(note, place)
        names_a_mode = "msg" not in record[:8] and any(mode in record for mode in modes.PLAY_MODES[1:])
        if names_a_mode or "playmode" in record or "(pm " in record:
            self.lose_mode(place)
        if "(team " in record or '"team"' in record:
            self.fault(DAMAGED_TEAMS, place)

    def set_mode(self, mode: str | int, place: int) -> None:
        """The play mode of the frames that follow, by name or by the server's number."""
        if isinstance(mode, int) and 0 <= mode < len(modes.PLAY_MODES):
            mode = modes.PLAY_MODES[mode]
        mode = modes.UNKNOWN if mode == "" else mode
        if not isinstance(mode, str) or not _MODE_NAME.fullmatch(mode):
            return self.lose_mode(place)
        if mode not in self._mode_numbers:
            if mode not in modes.PLAY_MODES:
                self.fault("{} play mode(s) are not among the server's", place)
            self._mode_numbers[mode] = len(self._mode_numbers)
        self._mode = self._mode_numbers[mode]

    def set_team(self, side: int, name: str | None, score: int, shoot_out_score: int, place: int) -> None:
        name = name or NO_TEAM
        counts = (score, shoot_out_score)
        if not isinstance(name, str) or not all(map(_is_count, counts)):
            return self.fault(DAMAGED_TEAMS, place)
        if name not in (NO_TEAM, self.teams[side]):
            if self.teams[side] != NO_TEAM:
                self.fault("a team's name changes {} time(s), and the last one is used", place)
            elif "\ufffd" in name:
                self.fault("{} team name(s) are not UTF-8, so some letters are replaced", place)
            self.teams[side] = name
        self.score[side], self.shoot_out_score[side] = map(int, counts)

    def set_parameters(self, values: Mapping[str, Any], place: int, *, of_type: bool = False) -> None:
        """The server's parameters or a player type's. Damage here would bend all the physics, so it is refused."""
        where = f"{self.unit} {place}"
        numbers = {}
        for name in _NEEDED.intersection(values):
            try:
                numbers[name] = float({"true": 1, "false": 0}.get(values[name], values[name]))
            except (TypeError, ValueError, OverflowError):
                raise LogError(f"{where}: the parameter {name} is {values[name]!r:.40}, not a number") from None
        key = None
        if of_type:
            if numbers.get("id") not in range(limits.MAX_PLAYER_TYPES):
                raise LogError(f"{where}: a player type needs an id from 0 to {limits.MAX_PLAYER_TYPES - 1}")
            key = int(numbers["id"])
        if self._parameters.setdefault(key, numbers) != numbers:
            raise LogError(f"{where}: the parameters are given again, with other values; are two logs joined here?")
        if not numbers.keys() >= set(_ALWAYS_IN_TYPE if of_type else _ALWAYS_IN_SERVER):
            self.fault("{} parameter record(s) lack some values, for which the defaults are used", place)

    def announce(self, places: Sequence[int]) -> None:
        """Frames come at these places, under the present mode and score. Their values may follow later."""
        self._places.append(places)
        self._labels.append((self._mode, self.score[0], self.score[1]))
        self.frames += len(places)
        limits.check_size(self.frames)

    def add(self, rows: Floats, places: Sequence[int]) -> None:
        """Take over frames as rows, under the present mode and score."""
        self.announce(places)
        self.add_rows(rows)

    def add_rows(self, rows: Floats) -> None:
        """Take over the values of announced frames."""
        self._pending.append(rows)
        self._pending_frames += len(rows)
        if self._pending_frames >= _BLOCK:
            self._split_pending()

    def _split_pending(self) -> None:
        rows, self._pending, self._pending_frames = np.concatenate(self._pending), [], 0
        sound = np.asarray(frames.possible_values(rows).all(axis=1))
        rows[~sound] = 0
        columns = self.store.extended(len(rows))
        frames.copy_rows(rows, columns)
        columns["sound"][:] = sound

    def _sound_frames(self) -> tuple[frames.Columns, Ints]:
        """The frames' values, and their place, mode and score."""
        if self._pending:
            self._split_pending()
        if not self.frames:
            return {}, np.empty((0, 4), np.int64)
        places = np.fromiter(chain.from_iterable(self._places), np.int64, self.frames)
        labels = np.column_stack([places, np.repeat(self._labels, list(map(len, self._places)), axis=0)])
        arrays = self.store.emptied()
        sound = arrays.pop("sound")
        for frame, cell, value in frames.stray_places(arrays):
            if self.is_table:
                raise LogError(f"{self.unit} {places[frame]}: {impossible(cell, value)}")
            sound[frame] = False
        if sound.all():
            return arrays, labels
        for place in places[~sound].tolist():
            self.fault(DAMAGED_FRAME, place)
        return {name: arrays.pop(name)[sound] for name in list(arrays)}, labels[sound]

    def finish(self, source: str) -> Match:
        arrays, labels = self._sound_frames()
        if not len(labels):
            raise LogError("; ".join(["the log holds no frames", *self._all_notes()]))
        np.maximum(arrays["types"], 0, out=arrays["types"])
        for place in labels[1:, 0][np.diff(arrays["cycle"]) < 0].tolist():
            self.fault("the clock runs backwards {} time(s)", place)
        if labels[0, 1] == 0:
            self.notes.append(f"the first frames have no play mode, so it is {modes.UNKNOWN!r}")
        physics = self._physics(arrays["types"])
        match = Match(
            source=source,
            teams=(self.teams[0], self.teams[1]),
            score=(self.score[0], self.score[1]),
            shoot_out_score=(self.shoot_out_score[0], self.shoot_out_score[1]),
            physics=physics,
            play_mode=np.array(list(self._mode_numbers))[labels[:, 1]],
            scores=labels[:, 2:].copy(),
            notes=tuple(self._all_notes()),
            derived=tuple(self.derived),
            missing=tuple(sorted(self.missing)),
            **arrays,
        )
        return complete(match, self.lacks).sealed()

    def _physics(self, types: Ints) -> Physics:
        given = self._parameters
        used = sorted({*types[0].tolist(), *types[1:][types[1:] != types[:-1]].tolist()})
        missing = [f"player type {kind}" for kind in used if kind not in given and kind > 0]
        if None not in given and "server parameters" not in self.lacks:
            self.notes.append("the server's parameters are missing, so the defaults are used")
            self.lacks.add("server parameters")
        if missing and "player types" not in self.lacks:
            self.notes.append(f"{len(missing)} player type(s) are missing, so the default one is used for them")
            self.lacks.add("player types")
        count = 1 + max([*used, *(kind for kind in given if kind is not None)])
        try:
            return Physics.from_parameters(given.get(None, {}), [given.get(kind, {}) for kind in range(count)])
        except ValueError as error:
            raise LogError(str(error)) from error

    def _all_notes(self) -> list[str]:
        return self.notes + [
            f"{note.format(count)} ({'first ' * (count > 1)}at {self.unit} {self._first_places[note]})"
            for note, count in self._faults.items()
        ]
