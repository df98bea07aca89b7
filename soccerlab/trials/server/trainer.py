"""A running rcssserver with two teams on it, and our clients: the trainer and, for the drill, the kicker."""

import re
import signal
import socket
import time
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from typing import NamedTuple

import numpy as np

from soccerlab.files import StrPath
from soccerlab.trials.records import KICKER
from soccerlab.trials.server.sandbox import DrillError, Sandbox
from soccerlab.trials.server.settings import Team, find_server
from soccerlab.trials.server.watch import Watch
from soccerlab.world.numeric import Bools, Floats
from soccerlab.world.pitch import PLAYERS, TEAM_SIZE, shirt_number

_LOOPBACK = "127.0.0.1"
_PLAYER_PORT, _TRAINER_PORT = 6000, 6001
_SERVER_OPTIONS = {
    "port": _PLAYER_PORT,
    "coach_port": _TRAINER_PORT,
    "olcoach_port": 6099,  # not where the teams' coaches call: they would substitute other player types
    "player::allow_mult_default_type": True,
    "coach_w_referee": True,
    "half_time": 100_000,
    "game_logging": False,
}
_MISSED_CYCLE = b"missed a cycle"
_GAVE_UP = b"Waiting too long for clients"
_CRASH_SIGNALS = signal.SIGSEGV, signal.SIGABRT, signal.SIGFPE, signal.SIGILL
# The exit statuses after those: the server's own, and that of a shell script around it.
_CRASHES = frozenset(status for number in _CRASH_SIGNALS for status in (-number, 128 + number))
_CATCH_UP_CYCLES = 2
_CATCH_UP_SECONDS = 0.5  # of the 1.25 that the server waits
_LARGEST_DATAGRAM = 8192  # bytes
_POLL_SECONDS = 0.2
_ON_THE_GROUND = frozenset("tf")  # the flags of a player who has tackled, or been fouled
_BALL = re.compile(r"\(\(b\) ([^)]*)\)")
_PLAYER = re.compile(r'\(\(p "([^"]+)"[^)]*\) ([^)]*)\)')


class DisturbedError(DrillError):
    """A client hangs or has left, or the server has crashed. The trial does not count, and the server is spent."""


class Sight(NamedTuple):
    """What the trainer knows at the start of a cycle."""

    ball: Floats  # (4,): x y vx vy
    players: Floats  # (22, 5): x y vx vy, and the body to the degree
    calls: list[str]  # the referee's, since the last cycle
    down: Bools  # (22,): who cannot act in this cycle, after a tackle or a foul
    marks: Sequence[Sequence[str]] = ()  # of each player: "k" if he has tried to kick, "t" to tackle, "f" if fouled
    cycle: int = 0  # by the server's clock


@contextmanager
def running_server(
    server: StrPath,
    attackers: Team,
    defenders: Team,
    patience: float,
    private_network: bool = True,
    kicker: bool = True,
) -> Iterator["Server"]:
    """A server in `play_on`, waiting for our `step`. A program has `patience` seconds to answer.

    kicker  play the attackers' number 11 ourselves
    """
    program = find_server(server)
    with Sandbox(socket_count=2, private_network=private_network) as sandbox:
        watch = Watch(sandbox, patience)
        watch.start_server(program, _SERVER_OPTIONS)
        running = Server(watch)
        running.admit("attackers", attackers)
        running.admit("defenders", defenders)
        if kicker:
            running.replace_kicker()
        running.kick_off()
        yield running


class Server:
    """The trainer's commands. The server runs in step with its clients, so it stands still between `step`s."""

    def __init__(self, watch: Watch) -> None:
        self._watch, self._team_names = watch, watch.names
        self._trainer, self._kicker = watch.sandbox.sockets
        self._calls: list[str] = []
        self._seen = ""
        self._kick = ""
        self._misses = 0
        self._has_kicker = False
        for client in watch.sandbox.sockets:
            client.settimeout(_POLL_SECONDS)
        watch.await_server(self._join_as_trainer)

    def admit(self, role: str, team: Team) -> None:
        """Start a team and wait for its eleven players. The first team plays on the left."""
        if team.players != TEAM_SIZE:
            raise ValueError(f"the trainer needs whole teams, and {team.name} has {team.players} players")
        self._watch.admit(role, team, lambda: [name for name, *_ in _PLAYER.findall(self._ask("(look)", "(ok look"))])

    def replace_kicker(self) -> None:
        """Take the place of the attackers' number 11, so that any start script will do."""
        reconnect = f"(reconnect {self._team_names[0]} {KICKER + 1})"
        self._kicker.sendto(_datagram(reconnect), (_LOOPBACK, _PLAYER_PORT))
        answer, own_port = self._receive(self._kicker)
        if not answer.startswith("(reconnect"):
            raise DrillError(f"rcssserver answered {reconnect} with {answer}")
        self._kicker.connect(own_port)
        self._has_kicker = True

    def kick_off(self) -> None:
        self._command("(ear on)", "(start)", "(change_mode play_on)", "(eye on)")
        self._await("(think)")

    def resume_play(self) -> None:
        """Rest the players and return to `play_on`, by way of another mode, which wipes the offside marks."""
        self._command("(recover)", "(change_mode drop_ball)", "(change_mode play_on)")

    def place(self, ball: Floats, players: Floats) -> None:
        """Set the ball (4,) and the players (22, 5). The server parts overlaps at once, so the ball steps aside."""
        self._command("(move (ball) 0 60)")
        self.place_players(players, range(PLAYERS))
        self._command("(move (ball) {:.4f} {:.4f} 0 {:.4f} {:.4f})".format(*ball))

    def place_players(self, players: Floats, who: Iterable[int]) -> None:
        for player in who:
            x, y, vx, vy, body = players[player].tolist()
            name = f"{self._team_names[player // TEAM_SIZE]} {shirt_number(player)}"
            self._command(f"(move (player {name}) {x:.4f} {y:.4f} {body:.3f} {vx:.4f} {vy:.4f})")

    def kick(self, power: float, direction: float) -> None:
        """Kick in the next `step`, once the server has carried out all that the trainer asked."""
        self.let_go()
        self._kick = f"(kick {power:.4f} {direction:.4f})"

    def let_go(self, mode: str | None = None) -> None:
        """Set a play mode, if any, and forget the referee's calls up to here."""
        if mode:
            self._command(f"(change_mode {mode})")
        self._await_trainers_commands()
        self._calls.clear()

    def step(self) -> Sight:
        """Let one cycle pass."""
        if self._has_kicker:
            self._send(self._kicker, f"{self._kick}(done)")
        self._command("(done)")
        self._await("(think)")
        calls, self._calls, self._kick = self._calls, [], ""
        players = [words.split() for _, words in _PLAYER.findall(self._seen)]
        ball = _BALL.search(self._seen)
        if ball is None or len(players) != PLAYERS:
            self._check_alive()
            raise DisturbedError(f"only {len(players)} of {PLAYERS} players are left:\n{self.last_words()}")
        return Sight(
            np.array(ball[1].split(), dtype=float),
            np.array([words[:5] for words in players], dtype=float),
            calls,
            np.array([not _ON_THE_GROUND.isdisjoint(words) for words in players]),
            [words[6:] for words in players],
            int(self._seen.split(maxsplit=2)[1]),
        )

    def missed_cycle(self) -> bool:
        """Whether the server has stopped waiting for some client since the last call."""
        known, self._misses = self._misses, self._watch.server_output.count(_MISSED_CYCLE)
        return self._misses > known

    def let_clients_catch_up(self) -> None:
        """Run slow cycles. A late client's `done` counts for the next cycle, so he may lag until one is slow."""
        for _ in range(_CATCH_UP_CYCLES):
            time.sleep(_CATCH_UP_SECONDS)
            self._await_trainers_commands()
            self.step()

    def _await_trainers_commands(self) -> None:
        self._ask("(team_names)", "(ok team_names")

    def _check_alive(self) -> None:
        if self._watch.server_status is None:
            return
        if _GAVE_UP in self._watch.server_output:
            raise DisturbedError("rcssserver gave up waiting for a client")
        error = DisturbedError if self._watch.server_status in _CRASHES else DrillError
        raise error(f"{self._watch.server_ending()}:\n{self.last_words()}")

    def last_words(self) -> str:
        return self._watch.last_words()

    def _join_as_trainer(self) -> bool:
        self._trainer.sendto(_datagram("(init (version 19))"), (_LOOPBACK, _TRAINER_PORT))
        try:
            _, own_port = self._trainer.recvfrom(_LARGEST_DATAGRAM)
        except TimeoutError:
            return False
        self._trainer.connect(own_port)
        return True

    def _command(self, *commands: str) -> None:
        for command in commands:
            self._send(self._trainer, command)

    def _ask(self, command: str, answer: str) -> str:
        self._command(command)
        return self._await(answer)

    def _await(self, beginning: str) -> str:
        while True:
            message, _ = self._receive(self._trainer)
            if message.startswith(beginning):
                return message
            if message.startswith("(see_global"):
                self._seen = message
            elif message.startswith("(hear referee"):
                self._calls.append(message.rstrip(")").split()[-1])

    def _send(self, client: socket.socket, message: str) -> None:
        # A refusal means that the server has gone; the next wait for its answer finds out why.
        with suppress(ConnectionRefusedError):
            client.send(_datagram(message))

    def _receive(self, client: socket.socket) -> tuple[str, tuple[str, int]]:
        deadline = time.monotonic() + self._watch.patience
        while time.monotonic() < deadline:
            try:
                datagram, sender = client.recvfrom(_LARGEST_DATAGRAM)
            except (TimeoutError, ConnectionRefusedError):
                self._check_alive()
            else:
                return datagram.decode(errors="replace").rstrip("\0\n"), sender
        raise DrillError(self._watch.server_ending())


def _datagram(message: str) -> bytes:
    return message.encode() + b"\0"
