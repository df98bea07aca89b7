"""A series of whole matches between two teams, which can be stopped and taken up again. See docs/team.md."""

import threading
import uuid
import warnings
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

import joblib
import numpy as np
import pandas as pd
from joblib.parallel import get_active_backend

from soccerlab.files import StrPath, home_expanded
from soccerlab.intervals import Estimate, student_interval
from soccerlab.logs import read_match
from soccerlab.progress import progress_bar
from soccerlab.trials.server.line_up import LineUp, Programs, plain_options
from soccerlab.trials.server.one_match import Played, SpoiltError, play_match
from soccerlab.trials.server.sandbox import DrillError
from soccerlab.trials.server.series_folder import (
    Record,
    details_of,
    log_name,
    logs_of,
    read_record,
    reserved,
    side_of_first,
    store_match,
)
from soccerlab.trials.server.settings import Settings, Team, find_server, load_settings
from soccerlab.trials.server.summaries import describe_fallbacks, read_summary
from soccerlab.trials.server.watch import option_text

MOST_MATCHES = 100_000
_TRIES = 4  # for each match
_CORES_PER_MATCH = 2


@dataclass(frozen=True, eq=False)
class Series:
    """The result of a series, from the first team's side.

    matches  a row for each: team, opponent, match, side, goals, conceded, replays (tries that a dying or late
             program spoilt), log, and the commits of what played: team_commit, opponent_commit, server_commit and
             proxy_commit, each empty if it is not known
    notes    a sentence for each of soccerlab's teams whose policy left some cycles to the host by a fault
    """

    matches: pd.DataFrame
    notes: tuple[str, ...] = ()

    @property
    def goal_difference(self) -> Estimate:
        """The mean, with its 95 % interval over matches."""
        return student_interval(self.matches.goals - self.matches.conceded)

    def summary(self) -> dict[str, Any]:
        """The first team's wins, draws and losses, its mean goals, and the goal difference with its interval."""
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
        result = (
            "{team} against {opponent}: {wins} won, {draws} drawn, {losses} lost; {goals:.2f} to {conceded:.2f} goals "
            "a match.\nGoal difference {lead}. Played again after a fault: {replays}."
        ).format(**self.summary(), lead=self.goal_difference.text("+.2f"))
        return "\n".join([result, *self.notes])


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

    Sides alternate, with `team` on the left first. Matches that the folder holds are not played again, and a
    ValueError says so if other programs or options played them. By default one match runs for every two cores;
    `joblib.parallel_config` changes that, or sends them to Dask.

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
    folder, names = home_expanded(folder).absolute(), [each.plain_name for each in teams]
    first, second = teams[::-1] if _is_reversed(folder, *names) else teams
    changed = plain_options({name: option_text(value) for name, value in (options or {}).items()})
    line_up = LineUp((first, second), settings, changed, None if seed is None else int(seed))
    programs = line_up.programs()
    if _unplayed(line_up, programs, folder, matches):
        line_up = replace(line_up, settings=replace(settings, server=find_server(settings.server)))
        with reserved(folder, *names):
            _play_all(line_up, programs, folder, matches, patience)
    return _series(teams[0], teams[1], folder, matches)


def read_series(team: str, opponent: str, folder: StrPath) -> Series:
    """The series that a `folder` holds, whatever has become of its programs.

    Name the `team` and its `opponent` as its logs do.
    """
    return _series(Team(team, ()), Team(opponent, ()), home_expanded(folder).absolute(), MOST_MATCHES)


def _is_reversed(folder: Path, team: str, opponent: str) -> bool:
    """Whether the series was begun with the teams named the other way round."""
    return not logs_of(folder, team, opponent) and bool(logs_of(folder, opponent, team))


def _series(team: Team, opponent: Team, folder: Path, matches: int) -> Series:
    names = team.plain_name, opponent.plain_name
    is_reversed = _is_reversed(folder, *names)
    found = logs_of(folder, *(names[::-1] if is_reversed else names))
    logs = {number: log for number, log in found.items() if number <= matches}
    if not logs:
        raise ValueError(f"{folder}: it holds no match of {team.name} against {opponent.name}")
    rows = [
        {
            "team": team.name,
            "opponent": opponent.name,
            "match": number,
            **_row(log, side_of_first(number) ^ is_reversed),
        }
        for number, log in logs.items()
    ]
    notes = []
    for each in (team, opponent):
        summaries = [read_summary(details_of(log) / each.plain_name) for log in logs.values()]
        notes.append(describe_fallbacks(each.name, list(filter(None, summaries))))
    return Series(pd.DataFrame(rows), tuple(filter(None, notes)))


def _row(log: Path, side: int) -> dict[str, Any]:
    record, score = read_record(log) or Record({}, []), read_match(log).score
    own, other = ("right", "left") if side else ("left", "right")
    roles = {"team": own, "opponent": other, "server": "server", "proxy": "proxy"}
    return {
        "side": side,
        "goals": score[side],
        "conceded": score[1 - side],
        "replays": len(record.faults),
        "log": str(log),
        **{f"{name}_commit": record.commits.get(role, "") for name, role in roles.items()},
    }


def _unplayed(line_up: LineUp, programs: Programs, folder: Path, matches: int) -> list[int]:
    """The numbers of the matches that the folder lacks, if those that it holds belong to this series."""
    logs = logs_of(folder, *(team.plain_name for team in line_up.teams))
    records = {number: read_record(log) for number, log in logs.items()}
    advice = "choose another folder. `soccerlab.trials.read_series` gives the result of this one."
    for number, record in records.items():
        if record and (difference := line_up.difference(number, record, programs)):
            raise ValueError(f"{logs[number]}: {difference}; {advice}")
    waiting = [number for number in range(1, matches + 1) if number not in logs]
    if unknown := [logs[number] for number, record in records.items() if not (record and record.programs)]:
        cause = f"{unknown[0]}: no record says which programs played it, so they may not be today's"
        if waiting:
            raise ValueError(f"{cause}; {advice}")
        warnings.warn(cause, stacklevel=3)
    return waiting


def _play_all(line_up: LineUp, programs: Programs, folder: Path, matches: int, patience: float) -> None:
    waiting = _unplayed(line_up, programs, folder, matches)  # Another run may have ended since the last look.
    first, second = (team.plain_name for team in line_up.teams)
    parallel = _parallel() if line_up.settings.private_network else joblib.Parallel(1, return_as="generator")
    with _stoppable() as run, progress_bar(f"{first} - {second}", "match", matches, matches - len(waiting)) as advance:
        jobs = (joblib.delayed(_play)(line_up, programs, number, patience, run) for number in waiting)
        changes = []
        for number, outcome in parallel(jobs):
            if isinstance(outcome, str):
                changes.append(outcome)
            else:
                store_match(folder / f"{log_name(number, first, second)}.gz", *outcome)
                advance()
    if changes:
        raise ValueError(f"{folder}: the series has stopped, because {changes[0]}. Undo that to go on with it.")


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


def _play(
    line_up: LineUp, programs: Programs, number: int, patience: float, key: str
) -> tuple[int, tuple[Played, Record] | str]:
    """The match; or, if a program has changed since the series began, how. An error would end the other matches."""
    run, playing = _RUNS.get(key) or _Run(), threading.Lock()
    # The server would draw from the clock, so that matches which start in one second had the same player types.
    types = np.random.default_rng(None if line_up.seed is None else (line_up.seed, number)).integers(2**31 - 1)
    options = {"player::random_seed": int(types), **line_up.options}
    record = line_up.record(number, programs)
    with playing:
        run.playing.append(playing)
        while not (change := line_up.difference(number, record, line_up.programs(), in_data_too=False)):
            try:
                played = play_match(line_up.settings, line_up.left_and_right(number), options, patience, run.stop)
                return number, (played, line_up.without_outputs(number, record))
            except SpoiltError as error:
                record.faults.append(str(error).partition("\n")[0])
                if len(record.faults) == _TRIES:
                    raise DrillError(f"match {number} was spoilt {_TRIES} times; the last: {error}") from None
    return number, change
