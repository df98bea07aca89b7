"""The first process inside a sandbox: it starts and stops programs on request and reports when they end.

It is process 1 of its PID namespace, so when it exits the kernel ends everything in there. It exits as
soon as its owner's end of the control socket closes, however the owner went. Run as a script, with
the standard library alone.
"""

import fcntl
import json
import os
import socket
import struct
import subprocess
import sys
import threading
from pathlib import Path
from typing import Any

_LARGEST_REQUEST = 1 << 16  # bytes
_SIOCSIFFLAGS = 0x8914
_IFF_UP = 0x1
_PROGRAMS: dict[str, subprocess.Popen[bytes]] = {}


def _run(control: socket.socket, request: dict[str, Any]) -> None:
    with Path(request["log"]).open("ab") as log:
        try:
            program = _PROGRAMS[request["name"]] = subprocess.Popen(
                request["command"],
                cwd=request["folder"],
                env=os.environ | request["environment"],
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
            )
            status = program.wait()
        except OSError as error:
            log.write(f"{error}\n".encode())
            status = 127
    control.send(json.dumps({"name": request["name"], "status": status}).encode())


def _serve(control: socket.socket, owners_network: str, socket_count: int) -> None:
    if str(Path("/proc/self/ns/net").readlink()) == owners_network or os.getpid() != 1:
        sys.exit("the new process still shares its owner's network or processes")
    # A socket stays in the namespace that made it, so with these the owner reaches this loopback and no other.
    sockets = [socket.socket(socket.AF_INET, socket.SOCK_DGRAM) for _ in range(socket_count)]
    fcntl.ioctl(sockets[0], _SIOCSIFFLAGS, struct.pack("16sH22x", b"lo", _IFF_UP))
    socket.send_fds(control, [b"ready"], [each.fileno() for each in sockets])
    while message := control.recv(_LARGEST_REQUEST):
        request = json.loads(message)
        if "command" in request:
            threading.Thread(target=_run, args=(control, request), daemon=True).start()
        elif request["name"] in _PROGRAMS:
            _PROGRAMS[request["name"]].terminate()


if __name__ == "__main__":
    _serve(socket.socket(fileno=int(sys.argv[1])), sys.argv[2], int(sys.argv[3]))
