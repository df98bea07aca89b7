"""Starting a server and its teams in a sandbox, and telling why one of them does not do its part."""

import threading
import time
from collections.abc import Callable, Mapping
from pathlib import Path

from soccerlab.files import StrPath, home_expanded
from soccerlab.trials.server.programs import located, why_it_cannot_start
from soccerlab.trials.server.sandbox import DrillError, Sandbox
from soccerlab.trials.server.settings import Team, find_server

SERVER = "server"  # its role in the sandbox
POLL_SECONDS = 0.1
_OPTIONS = {
    "synch_mode": True,
    "synch_micro_sleep": 500,  # µs between polls; at the default of 1 the server takes a core to wait
    "text_logging": False,
}
_FAREWELL_SECONDS = 30.0
_TEAM_IS_FULL = b"no_more_team_or_player"  # the server's answer to a twelfth player of one name


class ServerEndedError(DrillError):
    """The server ended while a team was joining."""


def option_text(value: object) -> str:
    """An option's value as the server reads it."""
    return str(value).lower() if isinstance(value, bool) else str(value)


class Watch:
    """The programs of one sandbox. Each has `patience` seconds to start or to go on; `stop` ends any wait."""

    def __init__(self, sandbox: Sandbox, patience: float, stop: threading.Event | None = None) -> None:
        self.sandbox, self.patience, self.stop = sandbox, patience, stop or threading.Event()
        self.teams: dict[str, Team] = {}  # by role, in the order in which they joined
        self.names: list[str] = []  # that they gave the server
        self._server = ""

    def start_server(self, server: StrPath, options: Mapping[str, object]) -> None:
        """In step with its clients, and with a folder of its own, so that the user's settings are left alone."""
        self._server, folder = find_server(server), self.sandbox.folder
        words = [
            f"{name if '::' in name else f'server::{name}'}={option_text(value)}"
            for name, value in {**_OPTIONS, **options}.items()
        ]
        self.sandbox.start(SERVER, [self._server, *words], folder, {"RCSS_CONF_DIR": str(folder)})

    @property
    def server_status(self) -> int | None:
        return self.sandbox.exit_status(SERVER)

    @property
    def server_output(self) -> bytes:
        return self.sandbox.output(SERVER)

    def wait(self, happened: Callable[[], object]) -> bool:
        """Whether it happened before the patience ran out or the server ended."""
        deadline = time.monotonic() + self.patience
        while not self.stop.is_set():
            over = self.server_status is not None or time.monotonic() > deadline
            if happened():
                return True
            if over:
                return False
            self.stop.wait(POLL_SECONDS)
        raise DrillError("the series was stopped")

    def await_server(self, answers: Callable[[], object]) -> None:
        if not self.wait(answers):
            raise DrillError(f"rcssserver did not start: {self.server_ending()}:\n{self.last_words()}")

    def admit(self, role: str, team: Team, roll_call: Callable[[], list[str]]) -> None:
        """Start a team and wait for its players. `roll_call` gives the team name of each player on the server."""
        expected = team.players + sum(each.players for each in self.teams.values())
        self.teams[role] = team
        self.kept_folder(team).mkdir(parents=True, exist_ok=True)
        self.sandbox.start(role, team.words(self.kept_folder(team)), home_expanded(team.folder).absolute())
        self.wait(lambda: len(roll_call()) >= expected or self.team_failure())
        newcomers = [name for name in roll_call() if name not in self.names]
        if len(newcomers) < team.players:
            joined, ended = f"{len(newcomers)} of its {team.players} players joined", self.server_status is not None
            cause = f"{self.server_ending()} while {team.name} was starting" if ended else self._team_state(role)
            advice = "" if ended or newcomers else self._advice(role, len(roll_call()) > expected - team.players)
            raise (ServerEndedError if ended else DrillError)(f"{cause}, and {joined}.{advice}\n{self.last_words()}")
        self.names.append(newcomers[0])

    def kept_folder(self, team: Team) -> Path:
        return self.sandbox.folder / "keep" / team.plain_name

    def dismiss_teams(self) -> None:
        """Give a start command that still runs the time to write its files."""
        deadline = time.monotonic() + _FAREWELL_SECONDS
        for role in self.teams:
            self.sandbox.ask_to_end(role)
        while any(self.sandbox.exit_status(role) is None for role in self.teams) and time.monotonic() < deadline:
            time.sleep(POLL_SECONDS)

    def team_failure(self) -> str | None:
        """A start script may end well and leave its players running, so only a status other than 0 is one."""
        return next((self._team_state(role) for role in self.teams if self.sandbox.exit_status(role)), None)

    def server_ending(self) -> str:
        if (status := self.server_status) is None:
            return f"rcssserver has said nothing for {self.patience:g} s"
        return why_it_cannot_start(Path(self._server)) or f"rcssserver ended with status {status}"

    def last_words(self) -> str:
        """The end of each program's output. A player who crashes can take the server with him."""
        teams = [f"-- {team.name}:\n{self.sandbox.last_words(role)}" for role, team in self.teams.items()]
        return "\n".join([self.sandbox.last_words(SERVER), *teams])

    def _team_state(self, role: str) -> str:
        if (status := self.sandbox.exit_status(role)) is None:
            return self.team_failure() or f"the start command of {self.teams[role].name} still runs after the wait"
        return f"the start command of {self.teams[role].name} ended with status {status}"

    def _advice(self, role: str, joined_the_other: bool) -> str:
        """For a team of which nobody joined."""
        team, first = self.teams[role], next(iter(self.teams.values()))
        words, folder = team.words(), home_expanded(team.folder)
        if cause := why_it_cannot_start(located(words[0], folder)):
            return f" The cause: {cause}."
        scripts = [folder / word for word in words[1:] if word.endswith(".sh")]
        if cause := next(filter(None, (why_it_cannot_start(each, by_a_shell=True) for each in scripts)), None):
            return f" The cause: {cause}."
        if self.sandbox.exit_status(role):
            return ""
        refused = joined_the_other or _TEAM_IS_FULL in self.sandbox.output(role)
        if self.names and (refused or words == first.words() or self.names[0] in words):
            return " Two teams cannot give the server one name: pass {name} in the command."
        return f" They had {self.patience:g} s to call localhost on port 6000; if they need longer, raise the patience."
