"""The gRPC service that the proxy's players call."""

import contextlib
import gc
import logging
import tempfile
import threading
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

from soccerlab.data import DATA
from soccerlab.files import StrPath, home_expanded
from soccerlab.team.answers import Answers
from soccerlab.team.orders import Policy
from soccerlab.team.players import start_players
from soccerlab.team.protocol import COACH_CALL, PLAYER_CALL, SERVICE, messages
from soccerlab.team.records import Records, holds_records, load_messages

SAMPLE_MESSAGES = DATA / "live" / "messages.npz"
LOOPBACK, PORT = "127.0.0.1", 50051
DEADLINE_MS = 60.0  # of a cycle's 100
_CALLS = (PLAYER_CALL, COACH_CALL, "Register", "SendServerParams", "SendPlayerType")
_IGNORED_CALLS = ("SendInitMessage", "SendPlayerParams", "SendByeCommand")
_LONGEST_FIRST_CALL_MS = 300_000.0  # enough to compile on a slow machine
_THREADS = 16  # a thread for each agent, so that a call's arrival is known while another is answered


@dataclass(frozen=True)
class Service:
    """A running service."""

    host: str
    port: int
    records: Records

    @property
    def proxy_options(self) -> list[str]:
        """What tells the proxy's start script to call this service."""
        return ["--rpc-type", "grpc", "--rpc-host", _in_address(self.host), "--rpc-port", str(self.port)]

    def start_players(self, proxy: StrPath, name: str, server_host: str = "localhost", server_port: int = 6000) -> None:
        """Run the proxy's start script, which leaves eleven players and a coach running on that rcssserver."""
        start_players(proxy, name, [*self.proxy_options, "--host", server_host, "--port", str(server_port)])


@contextlib.contextmanager
def serve(
    policy: Policy,
    host: str = LOOPBACK,
    port: int = PORT,
    *,
    deadline_ms: float | None = DEADLINE_MS,
    keep: StrPath | None = None,
    messages_until: int = 0,
) -> Iterator[Service]:
    """Answer the proxy's players for as long as the `with` block lasts.

    port            0 takes a free one
    deadline_ms     a policy that has not answered by then, or that raises, leaves the cycle to the host
    keep            a folder for the summary of the answers and the decisions on the ball; it must hold none yet
    messages_until  also keep the proxy's messages up to this cycle, for `replay`
    """
    import grpc

    if deadline_ms is not None and not deadline_ms > 0:
        raise ValueError(f"the deadline must be more than 0 ms, not {deadline_ms}")
    folder = None if keep is None else home_expanded(keep)
    if folder:
        _prepare(folder)
    replay(policy)  # Whatever loads or compiles at its first call does so before the match.
    turn = threading.Lock()

    def answer(call: str, request: bytes, _context: Any) -> bytes:
        arrival = time.perf_counter()
        with turn:
            if messages_until and call != COACH_CALL and _cycle_of(call, request) <= messages_until:
                answers.records.messages.append((call, request))
            return answers(call, request, arrival)

    answers = Answers(policy, deadline_ms)
    handlers = {call: grpc.unary_unary_rpc_method_handler(partial(answer, call)) for call in _CALLS + _IGNORED_CALLS}
    # By default gRPC shares a port that is taken, and the players would be dealt out between two policies.
    server = grpc.server(
        ThreadPoolExecutor(_THREADS),
        [grpc.method_handlers_generic_handler(SERVICE, handlers)],
        options=[("grpc.so_reuseport", 0)],
    )
    try:
        port = server.add_insecure_port(f"{_in_address(host)}:{port}")
    except RuntimeError as error:
        raise ValueError(f"cannot listen on {host}, port {port}; is another program using it?") from error
    gc.freeze()  # A look for garbage among all that has been imported would take most of a cycle.
    server.start()
    try:
        yield Service(host, port, answers.records)
    finally:
        server.stop(grace=1.0).wait()
        answers.close()
        gc.unfreeze()
        if folder and answers.records.answers:
            _keep(answers.records, folder)


def _prepare(folder: Path) -> None:
    """Fail before the match, and not when its records are to be saved."""
    if holds_records(folder):
        raise ValueError(f"{folder}: it holds the records of an earlier match; choose another folder to keep these in")
    try:
        folder.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=folder).close()
    except OSError as error:
        raise ValueError(f"{folder}: cannot keep the records there: {error.strerror}") from error


def _keep(records: Records, folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    if holds_records(folder):
        folder = Path(tempfile.mkdtemp(prefix="also-", dir=folder))
        logging.getLogger("soccerlab.team").warning("another service has used the folder, so see %s", folder)
    records.save(folder)


def _in_address(host: str) -> str:
    return f"[{host}]" if ":" in host and not host.startswith("unix:") else host


def replay(policy: Policy, path: StrPath = SAMPLE_MESSAGES) -> dict[str, Any]:
    """Put recorded messages of the proxy to a policy, without any other program, and give the summary of its answers.

    `path` is their file. By default they are some moments of a real match that ship with the package.
    """
    with contextlib.closing(Answers(policy, _LONGEST_FIRST_CALL_MS)) as answers:
        for call, request in load_messages(path):
            answers(call, request)
            if answers.records.answers["late"]:
                raise ValueError(f"the policy did not return within {_LONGEST_FIRST_CALL_MS / 1000:g} s")
    return answers.records.summary()


def _cycle_of(call: str, request: bytes) -> int:
    return messages.State.FromString(request).world.cycle if call == PLAYER_CALL else 0
