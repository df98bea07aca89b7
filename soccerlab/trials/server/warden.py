"""The first process inside a sandbox: it starts and stops programs on request and reports when they end.

It is process 1 of its PID namespace, so when it exits the kernel ends everything in there. Without
namespaces it adopts all that its programs leave behind, and ends them itself. It exits as soon as its owner's
end of the control socket closes, however the owner went. Run as a script, with the standard library alone.
"""

import ctypes
import fcntl
import json
import os
import signal
import socket
import struct
import subprocess
import sys
import threading
from contextlib import suppress
from pathlib import Path
from typing import Any

_LARGEST_REQUEST = 1 << 16  # bytes
_SIOCSIFFLAGS = 0x8914
_IFF_UP = 0x1
_PR_SET_CHILD_SUBREAPER = 36
_PROGRAMS: dict[str, subprocess.Popen[bytes]] = {}


def _start(control: socket.socket, request: dict[str, Any]) -> None:
    with Path(request["log"]).open("ab") as log:
        try:
            program = _PROGRAMS[request["name"]] = subprocess.Popen(
                request["command"],
                cwd=request["folder"],
                env=os.environ | request["environment"],
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
                start_new_session=True,  # A script's `kill 0` must not reach the others.
            )
        except OSError as error:
            log.write(f"{error}\n".encode())
            log.flush()
            _report(control, request["name"], 127)
            return
    threading.Thread(target=lambda: _report(control, request["name"], program.wait()), daemon=True).start()


def _report(control: socket.socket, name: str, status: int) -> None:
    with suppress(OSError):  # The owner has gone.
        control.send(json.dumps({"name": name, "status": status}).encode())


def _serve(control: socket.socket, sockets: list[socket.socket]) -> None:
    # A socket stays in the namespace that made it, so with these the owner reaches this loopback and no other.
    socket.send_fds(control, [b"ready"], [each.fileno() for each in sockets])
    while message := control.recv(_LARGEST_REQUEST):
        request = json.loads(message)
        if "command" in request:
            _start(control, request)
        elif request["name"] in _PROGRAMS:
            _PROGRAMS[request["name"]].terminate()


def _children() -> list[int]:
    children = []
    for status in Path("/proc").glob("[0-9]*/status"):
        with suppress(OSError):  # It has just ended.
            if f"\nPPid:\t{os.getpid()}\n".encode() in status.read_bytes():
                children.append(int(status.parent.name))
    return children


def _end_descendants() -> None:
    """The children of each child that ends become ours."""
    while children := _children():
        for child in children:
            with suppress(ProcessLookupError, ChildProcessError):
                os.kill(child, signal.SIGKILL)
                os.waitpid(child, 0)


def _main(control: socket.socket, network_to_leave: str, socket_count: int) -> None:
    sockets = [socket.socket(socket.AF_INET, socket.SOCK_DGRAM) for _ in range(socket_count)]
    if network_to_leave:
        if str(Path("/proc/self/ns/net").readlink()) == network_to_leave or os.getpid() != 1:
            sys.exit("the new process still shares its owner's network or processes")
        fcntl.ioctl(sockets[0], _SIOCSIFFLAGS, struct.pack("16sH22x", b"lo", _IFF_UP))
        _serve(control, sockets)
        return
    if Path("/proc/self").readlink().name != str(os.getpid()):
        sys.exit("/proc lists the processes of another namespace, so ours could not be found and ended")
    if ctypes.CDLL(None).prctl(_PR_SET_CHILD_SUBREAPER, *map(ctypes.c_ulong, (1, 0, 0, 0))):
        sys.exit("this system does not let a process adopt its descendants")
    for ending in (signal.SIGTERM, signal.SIGHUP):
        signal.signal(ending, signal.default_int_handler)
    try:
        _serve(control, sockets)
    finally:
        _end_descendants()


if __name__ == "__main__":
    _main(socket.socket(fileno=int(sys.argv[1])), sys.argv[2], int(sys.argv[3]))
