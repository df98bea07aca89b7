"""A whole match in a sandbox, which the server starts and ends by itself."""

import time
from collections.abc import Sequence

from soccerlab.files import StrPath
from soccerlab.trials.server.sandbox import Sandbox
from soccerlab.trials.server.settings import find_server

_OPTIONS = {
    "auto_mode": True,
    "synch_mode": True,
    "synch_micro_sleep": 500,  # µs between polls; at the default of 1 the server takes a core to wait
    "nr_extra_halfs": 0,
    "penalty_shoot_outs": False,
    "text_logging": False,
}
_PATIENCE = 900  # seconds for a match
_POLL_SECONDS = 0.5


def option_text(value: object) -> str:
    """An option's value as the server reads it."""
    return str(value).lower() if isinstance(value, bool) else str(value)


def start_server(sandbox: Sandbox, program: str, options: Sequence[str]) -> None:
    """With a folder of its own for its settings, so that the user's are neither read nor changed."""
    sandbox.start("server", [program, *options], sandbox.folder, {"RCSS_CONF_DIR": str(sandbox.folder)})


def start_match(sandbox: Sandbox, server: StrPath, **options: object) -> None:
    """Start a server that kicks off once the teams have joined, and logs the match in the sandbox's folder."""
    settings = [
        f"{name if '::' in name else f'server::{name}'}={option_text(value)}"
        for name, value in (_OPTIONS | options).items()
    ]
    start_server(sandbox, find_server(server), settings)


def ends_well(sandbox: Sandbox) -> bool:
    """Wait for the match to end; False if the server fails or takes too long."""
    deadline = time.monotonic() + _PATIENCE
    while (status := sandbox.exit_status("server")) is None and time.monotonic() < deadline:
        time.sleep(_POLL_SECONDS)
    return status == 0
