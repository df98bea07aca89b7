"""Starting the proxy's players, and passing on what they print that is worth reading."""

import re
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Sequence
from pathlib import Path
from typing import IO

from soccerlab.files import StrPath, home_expanded
from soccerlab.trials.server.programs import why_it_cannot_start, without_web_proxy

# librcsc warns of this in each cycle in which an order turns the neck, although the neck does turn.
_FALSE_ALARM = "WARNING. no turn_neck."
_POLL_SECONDS = 0.5


def start_players(proxy: StrPath, name: str, options: Sequence[str]) -> None:
    script = home_expanded(proxy).absolute()
    if cause := why_it_cannot_start(script):
        raise ValueError(f"cannot start the proxy's players: {cause}")
    # Not a pipe: the players outlive this program, and would die of their next line.
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder, Path(folder, "said").open("ab") as output:
        relay = _Relay(Path(output.name).open(errors="replace"), name)  # noqa: SIM115 (the relay's thread keeps it)
        threading.Thread(target=relay.follow, daemon=True).start()
        try:
            command = [str(script), "-t", name, *options]
            subprocess.run(
                command, cwd=script.parent, env=without_web_proxy(), stdout=output, stderr=output, check=True
            )
        except (OSError, subprocess.CalledProcessError) as error:
            raise ValueError(f"{proxy}: cannot start the proxy's players: {error}") from error
        finally:
            relay.pass_on()


class _Relay:
    """Prints each complaint once, whichever player makes it in whichever cycle."""

    def __init__(self, said: IO[str], team: str) -> None:
        self._said, self._team = said, team
        self._unfinished = ""
        self._known = {""}
        self._turn = threading.Lock()

    def follow(self) -> None:
        while True:
            time.sleep(_POLL_SECONDS)
            self.pass_on()

    def pass_on(self) -> None:
        with self._turn:
            *lines, self._unfinished = (self._unfinished + self._said.read()).split("\n")
            for line in lines:
                # Twelve programs write at once, piece by piece, so a line may hold parts of several.
                words = re.sub(r"[\W\d]", "", line.replace(_FALSE_ALARM, "").replace(self._team, ""))
                if words not in self._known:
                    self._known.add(words)
                    print(line.replace(_FALSE_ALARM, ""), file=sys.stderr)
