"""A series of whole matches between two teams, which can be stopped and taken up again. See docs/play.md."""

import json
import threading
import uuid
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

import joblib
import numpy as np
import pandas as pd
from joblib.parallel import get_active_backend

from soccerlab.files import StrPath, home_expanded, replacing
from soccerlab.intervals import Estimate, student_interval
from soccerlab.logs import read_match
from soccerlab.progress import progress_bar
from soccerlab.stored import StoredFormat
from soccerlab.trials.server.one_match import Played, SpoiltError, play_match
from soccerlab.trials.server.sandbox import DrillError
from soccerlab.trials.server.settings import Settings, Team, find_server, load_settings
from soccerlab.trials.server.unattended import option_text

RECORD = StoredFormat("soccerlab match record")
MOST_MATCHES = 100_000
_TRIES = 4  # for each match
_CORES_PER_MATCH = 2


@dataclass(frozen=True, eq=False)
class Series:
    """The result of a series, from the first team's side.

    matches  a row for each: team, opponent, match, side, goals, conceded, replays (tries that a dying or late
             program spoilt) and log
    """

    matches: pd.DataFrame

    @property
    def goal_difference(self) -> Estimate:
        """The mean, with its 95 % interval over matches."""
        return student_interval(self.matches.goals - self.matches.conceded)

    def summary(self) -> dict[str, Any]:
        table = self.matches
        lead = table.goals - table.conceded
        return {
            "team": table.team.iloc[0],
            "opponent": table.opponent.iloc[0],
            "matches": len(table),
            "wins": int((lead > 0).sum()),
            "draws": int((lead == 0).sum()),
            "losses": int((lead < 0).sum()),
            "goals": float(table.goals.mean()),
            "conceded": float(table.conceded.mean()),
            **self.goal_difference.columns("difference"),
            "replays": int(table.replays.sum()),
        }

    def __repr__(self) -> str:
        return (
            "{team} against {opponent}: {wins} won, {draws} drawn, {losses} lost; {goals:.2f} to {conceded:.2f} goals "
            "a match.\nGoal difference {lead}. Played again after a fault: {replays}."
        ).format(**self.summary(), lead=self.goal_difference.text("+.2f"))


def play_matches(
    team: StrPath | Team,
    opponent: StrPath | Team,
    matches: int,
    folder: StrPath,
    *,
    settings: Settings | StrPath | None = None,
    options: Mapping[str, object] | None = None,
    seed: int | None = None,
    patience: float = 120.0,
) -> Series:
    """Play whole matches on your own rcssserver, each in a private network, and keep their logs in `folder`.

    Sides alternate, with `team` on the left first. Matches that the folder holds are not played again. By default one
    match runs for every two cores; `joblib.parallel_config` changes that, or sends them to Dask.

    team, opponent  a name in the settings, "soccerlab", "soccerlab:POLICY", a start script's path, or a `Team`
    settings        the file that names the server and the teams: see `load_settings`
    options         rcssserver's, such as {"half_time": 60}
    seed            fixes each match's player types. The server's noise cannot be seeded.
    patience        seconds that each program has to start
    """
    if not isinstance(matches, int | np.integer) or not 1 <= matches <= MOST_MATCHES:
        raise ValueError(f"the number of matches must be from 1 to {MOST_MATCHES:,}, not {matches!r}")
    settings = settings if isinstance(settings, Settings) else load_settings(settings)
    teams = [replace(each, folder=home_expanded(each.folder).absolute()) for each in settings.pair(team, opponent)]
    changed = {name: option_text(value) for name, value in (options or {}).items()}
    fixtures = [
        _Fixture(number, (teams[0], teams[1]), home_expanded(folder).absolute(), changed)
        for number in range(1, matches + 1)
    ]
    rows = {fixture.number: fixture.row() for fixture in fixtures if fixture.log.exists()}
    if waiting := [fixture for fixture in fixtures if fixture.number not in rows]:
        server = find_server(settings.server)
        waiting[0].details.parent.mkdir(parents=True, exist_ok=True)
        title = " - ".join(each.plain_name for each in teams)
        with _stoppable() as run, progress_bar(title, "match", matches, done=len(rows)) as advance:
            jobs = (joblib.delayed(_play)(fixture, server, seed, patience, run) for fixture in waiting)
            for fixture, played, faults in _parallel()(jobs):
                fixture.store(played, faults)
                rows[fixture.number] = fixture.row()
                advance()
    return Series(pd.DataFrame([rows[number] for number in sorted(rows)]))


def details_of(log: StrPath) -> Path:
    """The folder beside a series' log that holds the match's record, and a folder of kept files for each team."""
    return Path(log).parent / "details" / Path(log).name.partition(".")[0]


@dataclass(frozen=True)
class _Fixture:
    number: int
    teams: tuple[Team, Team]  # as the series names them
    folder: Path
    options: dict[str, str]

    @property
    def side(self) -> int:
        return (self.number - 1) % 2

    @property
    def left_and_right(self) -> tuple[Team, Team]:
        return self.teams[self.side], self.teams[1 - self.side]

    @property
    def name(self) -> str:
        return "-".join([f"{self.number:03}", *(team.plain_name for team in self.left_and_right)])

    @property
    def log(self) -> Path:
        return self.folder / f"{self.name}.rcg.gz"

    @property
    def details(self) -> Path:
        return details_of(self.log)

    def store(self, played: Played, faults: list[str]) -> None:
        """The log comes last, so a match that has one has everything."""
        record = json.dumps(RECORD.header | {"options": self.options, "faults": faults}, indent=1)
        files = {self.details / name: content for name, content in played.kept.items()}
        for path, content in (files | {self.details / "record.json": record.encode(), self.log: played.log}).items():
            path.parent.mkdir(exist_ok=True, parents=True)
            with replacing(path) as draft:
                draft.write_bytes(content)

    def row(self) -> dict[str, Any]:
        path, replays = self.details / "record.json", 0
        if path.exists():
            try:
                record = RECORD.opened(json.loads(path.read_bytes()))
                options, replays = record["options"], len(record["faults"])
            except (ValueError, KeyError, TypeError) as error:
                raise ValueError(f"{path}: cannot read the match's record: {error}") from error
            if options != self.options:
                raise ValueError(
                    f"{self.log}: it was played with the options {options}, not {self.options}; choose another folder"
                )
        score = read_match(self.log).score
        return {
            "team": self.teams[0].name,
            "opponent": self.teams[1].name,
            "match": self.number,
            "side": self.side,
            "goals": score[self.side],
            "conceded": score[1 - self.side],
            "replays": replays,
            "log": str(self.log),
        }


@dataclass
class _Run:
    stop: threading.Event = field(default_factory=threading.Event)
    playing: list[threading.Lock] = field(default_factory=list)


_RUNS: dict[str, _Run] = {}  # of this process, by a key that can travel to any worker


@contextmanager
def _stoppable() -> Iterator[str]:
    """joblib leaves its threads running after an error or an interrupt, so we end their matches."""
    key = uuid.uuid4().hex
    run = _RUNS[key] = _Run()
    try:
        yield key
    finally:
        run.stop.set()  # The entry stays, for a thread that starts late.
        for lock in run.playing:
            with lock:
                pass


def _parallel() -> joblib.Parallel:
    backend, at_once = get_active_backend()
    if at_once is None:
        local = isinstance(backend, joblib.parallel.ThreadingBackend | joblib.parallel.LokyBackend)
        at_once = max(1, joblib.cpu_count() // _CORES_PER_MATCH) if local else -1
    returned = "generator_unordered" if backend.supports_return_generator else "list"
    return joblib.Parallel(at_once, prefer="threads", return_as=returned, batch_size=1)


def _play(fixture: _Fixture, server: str, seed: int | None, patience: float, key: str) -> tuple[Any, ...]:
    run, playing = _RUNS.get(key) or _Run(), threading.Lock()
    faults: list[str] = []
    # The server would draw from the clock, so that matches which start in one second had the same player types.
    types = np.random.default_rng(None if seed is None else (seed, fixture.number)).integers(2**31 - 1)
    options = {"player::random_seed": int(types), **fixture.options}
    with playing:
        run.playing.append(playing)
        while True:
            try:
                return fixture, play_match(server, fixture.left_and_right, options, patience, run.stop), faults
            except SpoiltError as error:
                faults.append(str(error).partition("\n")[0])
                if len(faults) == _TRIES:
                    raise DrillError(f"match {fixture.number} was spoilt {_TRIES} times; the last: {error}") from None
