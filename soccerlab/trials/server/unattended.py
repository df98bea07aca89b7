"""A whole match in a sandbox, which the server starts and ends by itself."""

import time

from soccerlab.files import StrPath
from soccerlab.trials.server.sandbox import Sandbox
from soccerlab.trials.server.trainer import find_server, start_server

_OPTIONS = {
    "auto_mode": "true",
    "synch_mode": "true",
    "synch_micro_sleep": 500,
    "nr_extra_halfs": 0,
    "penalty_shoot_outs": "false",
    "text_logging": "false",
}
_PATIENCE = 900  # seconds for a match
_POLL_SECONDS = 0.5


def start_match(sandbox: Sandbox, server: StrPath, **options: object) -> None:
    """Start a server that kicks off once the teams have joined, and logs the match in the sandbox's folder."""
    settings = [f"server::{name}={value}" for name, value in (_OPTIONS | options).items()]
    start_server(sandbox, find_server(server), settings)


def ends_well(sandbox: Sandbox) -> bool:
    """Wait for the match to end; False if the server fails or takes too long."""
    deadline = time.monotonic() + _PATIENCE
    while (status := sandbox.exit_status("server")) is None and time.monotonic() < deadline:
        time.sleep(_POLL_SECONDS)
    return status == 0
