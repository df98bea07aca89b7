"""A private network and process tree for rcssserver, which would otherwise listen on every interface."""

import json
import select
import shutil
import socket
import subprocess
import sys
import tempfile
import warnings
from collections.abc import Mapping, Sequence
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import Self

from soccerlab.files import StrPath
from soccerlab.trials.server.programs import without_web_proxy

_UNSHARE = ["unshare", "--user", "--map-root-user", "--net", "--pid", "--fork", "--kill-child"]
_WARDEN = Path(__file__).with_name("warden.py")
_LARGEST_REPORT = 4096  # bytes
_LOG_TAIL_BYTES = 500
_EXIT_SECONDS = 10.0
_SERVER_PORTS = (6000, 6001, 6002)
_REMEDIES = (
    "Ubuntu 24.04 or later: AppArmor forbids it. `sudo sysctl kernel.apparmor_restrict_unprivileged_userns=0` allows "
    "it until the next boot.",
    "Docker: run the container with `--security-opt seccomp=unconfined --security-opt apparmor=unconfined`.",
    "Windows: it needs WSL 2. `wsl --set-version DISTRIBUTION 2` converts WSL 1.",
    "On any Linux, `private_network = false` in soccerlab.toml plays without one, one match at a time. The server "
    "then listens on every interface. See docs/team.md.",
)


class DrillError(RuntimeError):
    """The server, a team or the sandbox around them could not be started or has failed."""


class Sandbox:
    """Runs programs in new Linux user, network and PID namespaces, with loopback as their only network.

    `sockets` are UDP sockets on that loopback. Leaving the `with` block, or the death of this process, ends
    every program and all that they started. The programs keep the user's access to files.

    Without `private_network` there are no namespaces: the programs are on the machine's own network, where only one
    such sandbox can be at a time. They still end with it.
    """

    def __init__(self, socket_count: int, private_network: bool = True) -> None:
        self._socket_count, self._is_private = socket_count, private_network
        self._exits: dict[str, int] = {}

    def __enter__(self) -> Self:
        if sys.platform != "linux" or (self._is_private and not shutil.which(_UNSHARE[0])):
            raise _refusal("this needs Linux and the program `unshare` of util-linux")
        with ExitStack() as cleanup:
            if not self._is_private:
                _claim_the_network(cleanup)
            self.folder = Path(cleanup.enter_context(tempfile.TemporaryDirectory(prefix="soccerlab-server-")))
            self._control, wardens_end = socket.socketpair(socket.AF_UNIX, socket.SOCK_SEQPACKET)
            cleanup.enter_context(self._control)
            with wardens_end, self._log("sandbox").open("wb") as log:
                to_leave = Path("/proc/self/ns/net").readlink() if self._is_private else ""
                arguments = [wardens_end.fileno(), to_leave, self._socket_count]
                warden = subprocess.Popen(
                    [*(_UNSHARE if self._is_private else []), sys.executable, "-I", str(_WARDEN), *map(str, arguments)],
                    pass_fds=[wardens_end.fileno()],
                    env=without_web_proxy(),
                    stdin=subprocess.DEVNULL,
                    stdout=log,
                    stderr=log,
                    start_new_session=True,
                )
            cleanup.callback(self._dismiss, warden)
            _, descriptors, _, _ = socket.recv_fds(self._control, _LARGEST_REPORT, self._socket_count)
            if not descriptors:
                cause = self.last_words("sandbox")
                raise _refusal(cause) if self._is_private else DrillError(f"cannot watch over rcssserver: {cause}")
            self.sockets = [cleanup.enter_context(socket.socket(fileno=each)) for each in descriptors]
            self._cleanup = cleanup.pop_all()
        return self

    def __exit__(self, *_: object) -> None:
        self._cleanup.close()

    def _dismiss(self, warden: subprocess.Popen[bytes]) -> None:
        with suppress(OSError):
            self._control.shutdown(socket.SHUT_WR)
        try:
            warden.wait(_EXIT_SECONDS)
        except subprocess.TimeoutExpired:
            warden.kill()
            warden.wait()

    def _log(self, name: str) -> Path:
        return self.folder / f"{name}.log"

    def start(
        self, name: str, command: Sequence[str], folder: StrPath, environment: Mapping[str, str] | None = None
    ) -> None:
        """Start a program, without a shell. `name` is ours, and names its log."""
        self._log(name).touch()
        request = {
            "name": name,
            "command": list(command),
            "folder": str(folder),
            "environment": dict(environment or {}),
            "log": str(self._log(name)),
        }
        self._control.send(json.dumps(request).encode())

    def ask_to_end(self, name: str) -> None:
        """Send SIGTERM to a program, if it still runs."""
        self._control.send(json.dumps({"name": name}).encode())

    def exit_status(self, name: str) -> int | None:
        """None while the program runs; negative if a signal ended it."""
        while select.select([self._control], [], [], 0)[0]:
            report = self._control.recv(_LARGEST_REPORT)
            if not report:
                raise DrillError("the sandbox around the server and the teams was ended from outside")
            ended = json.loads(report)
            self._exits[ended["name"]] = ended["status"]
        return self._exits.get(name)

    def output(self, name: str) -> bytes:
        return self._log(name).read_bytes()

    def last_words(self, name: str) -> str:
        return self.output(name)[-_LOG_TAIL_BYTES:].decode(errors="replace").strip() or "(no output)"


def _claim_the_network(cleanup: ExitStack) -> None:
    """Otherwise our teams would join another's server."""
    try:
        # Such a name exists once in a network, and is freed however its owner ends.
        cleanup.enter_context(socket.socket(socket.AF_UNIX)).bind("\0soccerlab-server")
        for port in _SERVER_PORTS:
            with socket.socket(socket.AF_INET, socket.SOCK_DGRAM) as probe:
                probe.bind(("127.0.0.1", port))
    except OSError as error:
        raise DrillError(
            "another match or rcssserver has the ports 6000 to 6002. Without a private network, one runs at a time."
        ) from error
    warnings.warn("without a private network, rcssserver listens on every interface, with no password", stacklevel=1)


def _refusal(cause: str) -> DrillError:
    return DrillError("\n".join([f"cannot make a private network for rcssserver: {cause}.", *_REMEDIES]))
