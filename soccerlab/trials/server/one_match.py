"""One whole match in a sandbox, watched from the teams' start to the final whistle."""

import re
import select
import threading
import time
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import NamedTuple

from soccerlab.files import StrPath, home_expanded
from soccerlab.logs import Match, flags, read_match
from soccerlab.trials.server.sandbox import DrillError, Sandbox
from soccerlab.trials.server.settings import Team
from soccerlab.trials.server.unattended import start_match
from soccerlab.world.pitch import PLAYERS, TEAM_SIZE

_LOG = "match.rcg.gz"
_OPTIONS = {
    "connect_wait": 10**8,  # cycles; never kick off without all players
    "game_over_wait": 20,
    "game_log_fixed": True,
    "game_log_fixed_name": _LOG.partition(".")[0],
    "game_log_compression": 1,
}
_SIDES = ("left", "right")
_PLAYER_ADDRESS, _TRAINER_ADDRESS = ("127.0.0.1", 6000), ("127.0.0.1", 6001)
_POLL_SECONDS = 0.1
_FAREWELL_SECONDS = 30.0
_SETTLE_SECONDS = 3.0  # for the coaches to choose player types before we kick off
_JOINED = re.compile(rb"A new \(v[\d.]+\) player \((\S+) \d+\) connected")
_FINAL_WHISTLE = b"Waiting after end of match"
_DECIDED = re.compile(_FINAL_WHISTLE + rb"|Final score: ")  # Players leave once a shoot-out has its winner.
_FAULT = re.compile(rb"Someone missed a cycle at \d+")
_LEFT = re.compile(rb"A player disconnected : \((\S+) (\d+)\)")


class SpoiltError(DrillError):
    """A program died or missed a cycle during the match, which therefore does not count."""


class Played(NamedTuple):
    log: bytes  # gzip
    kept: dict[str, bytes]  # what the teams wrote into their `{keep}` folders, by "team/file"


def play_match(
    server: StrPath, teams: tuple[Team, Team], options: Mapping[str, object], patience: float, stop: threading.Event
) -> Played:
    """Play left against right. A program has `patience` seconds to start or to go on; `stop` ends the match early."""
    short_handed = sum(team.players for team in teams) < PLAYERS
    with Sandbox(socket_count=2) as sandbox:
        start_match(sandbox, server, **{"coach_w_referee": short_handed, **options, **_OPTIONS})
        watch = _Watch(sandbox, patience, stop)
        if not watch.wait(lambda _: _answers(sandbox)):
            raise DrillError(f"rcssserver did not start:\n{sandbox.last_words('server')}")
        for team in teams:
            watch.admit(team)
        if short_handed:  # The server kicks off by itself only for 22 players.
            stop.wait(_SETTLE_SECONDS)
            _kick_off(sandbox, patience)
        watch.follow()
        watch.check_leavers(read_match(sandbox.folder / _LOG))
        watch.dismiss_teams()
        kept = sandbox.folder / "keep"
        files = {str(file.relative_to(kept)): file.read_bytes() for file in kept.glob("*/*") if file.is_file()}
        return Played((sandbox.folder / _LOG).read_bytes(), files)


def _answers(sandbox: Sandbox) -> bool:
    """A player who calls before the server listens gives up. Any message gets an answer, if only an error."""
    probe = sandbox.sockets[0]
    probe.sendto(b"(bye)\0", _PLAYER_ADDRESS)
    return bool(select.select([probe], [], [], _POLL_SECONDS)[0])


def _kick_off(sandbox: Sandbox, patience: float) -> None:
    trainer = sandbox.sockets[1]
    trainer.settimeout(patience)
    trainer.sendto(b"(init (version 19))\0", _TRAINER_ADDRESS)
    trainer.sendto(b"(start)\0", trainer.recvfrom(8192)[1])


class _Watch:
    """Follows the match by what the server prints."""

    def __init__(self, sandbox: Sandbox, patience: float, stop: threading.Event) -> None:
        self._sandbox, self._patience, self._stop = sandbox, patience, stop
        self._teams: dict[str, Team] = {}

    def wait(self, happened: Callable[[bytes], object]) -> bool:
        """Whether it happened before the patience ran out, the server ended or a team's command failed."""
        deadline = time.monotonic() + self._patience
        while not self._stop.wait(_POLL_SECONDS):
            over = self._sandbox.exit_status("server") is not None or self._failure() or time.monotonic() > deadline
            if happened(self._sandbox.output("server")):
                return True
            if over:
                return False
        raise DrillError("the series was stopped")

    def admit(self, team: Team) -> None:
        """Start a team and wait for its players. The first team gets the left side."""
        side, earlier = _SIDES[len(self._teams)], sum(each.players for each in self._teams.values())
        self._teams[side] = team
        keep = self._sandbox.folder / "keep" / team.plain_name
        keep.mkdir(parents=True)
        self._sandbox.start(side, team.words(keep), home_expanded(team.folder).absolute())
        self.wait(lambda said: len(_JOINED.findall(said)) >= earlier + team.players)
        names = _JOINED.findall(self._sandbox.output("server"))
        joined = sum(name not in names[:earlier] for name in names)
        if joined < team.players:
            ended = self._sandbox.exit_status("server") is not None
            cause = self._failure() or ("rcssserver ended" if ended else f"{self._patience:g} s have passed")
            same_name = earlier and not joined and not ended and not self._failure()
            hint = " Two teams cannot give the server one name: pass {name} in the command." if same_name else ""
            raise (SpoiltError if ended else DrillError)(
                f"{cause}, and {joined} of {team.players} players of {team.name} joined.{hint}\n{self._last_words()}"
            )

    def follow(self) -> None:
        """Wait for the server to end, for as long as its log grows."""
        size, log = -1, self._sandbox.folder / _LOG
        while self._sandbox.exit_status("server") is None and _size(log) > size:
            size = _size(log)
            if self.wait(self._fault):
                break
        said, status = self._sandbox.output("server"), self._sandbox.exit_status("server")
        if self._fault(said) or status != 0 or _FINAL_WHISTLE not in said:
            ending = "rcssserver hangs" if status is None else f"rcssserver ended with status {status}"
            raise SpoiltError(f"{self._failure() or self._fault(said) or ending}.\n{self._last_words()}")

    def check_leavers(self, match: Match) -> None:
        """The server says the same of a player who is sent off as of one who quits. Only the log tells them apart."""
        said = _DECIDED.split(self._sandbox.output("server"))[0]
        names, sent_off = list(dict.fromkeys(_JOINED.findall(said))), (match.state & flags.RED_CARD).any(axis=0)
        for leaver in _LEFT.finditer(said):
            if not sent_off[TEAM_SIZE * names.index(leaver[1]) + int(leaver[2]) - 1]:
                raise SpoiltError(f"rcssserver says: {leaver[0].decode(errors='replace')}.\n{self._last_words()}")

    def dismiss_teams(self) -> None:
        """Give a start command that still runs the time to write its files."""
        deadline = time.monotonic() + _FAREWELL_SECONDS
        for side in self._teams:
            self._sandbox.ask_to_end(side)
            while self._sandbox.exit_status(side) is None and time.monotonic() < deadline:
                time.sleep(_POLL_SECONDS)

    @staticmethod
    def _fault(said: bytes) -> str | None:
        found = _FAULT.search(_DECIDED.split(said)[0])
        return found and f"rcssserver says: {found[0].decode(errors='replace')}"

    def _failure(self) -> str | None:
        """A start script may end well and leave its players running."""
        for side, team in self._teams.items():
            status = self._sandbox.exit_status(side)
            if status and not _DECIDED.search(self._sandbox.output("server")):
                return f"the start command of {team.name} ended with status {status}"
        return None

    def _last_words(self) -> str:
        programs = {"server": "rcssserver"} | {side: team.name for side, team in self._teams.items()}
        return "\n".join(f"-- {name}:\n{self._sandbox.last_words(role)}" for role, name in programs.items())


def _size(path: Path) -> int:
    return path.stat().st_size if path.exists() else 0
