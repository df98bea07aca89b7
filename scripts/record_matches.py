"""Record matches of HELIOS and Cyrus2D to train on, each on a server in a private network.

python scripts/record_matches.py FOLDER --server RCSSSERVER --helios START --cyrus START

Each START is a team's start script. A match that FOLDER holds already is not played again.
"""

import time
from pathlib import Path
from typing import Annotated

import typer
from joblib import Parallel, delayed
from tqdm.auto import tqdm

from soccerlab.files import replacing
from soccerlab.trials import DrillError
from soccerlab.trials.server.sandbox import Sandbox
from soccerlab.trials.server.unattended import ends_well, start_match

PAIRINGS = 2 * [("helios", "cyrus"), ("cyrus", "helios")] + [("helios", "helios"), ("cyrus", "cyrus")]
NAMES = {"helios": "HELIOS", "cyrus": "Cyrus"}
OPTIONS = {
    "connect_wait": 1200,
    "game_over_wait": 10,
    "game_log_fixed": "true",
    "game_log_fixed_name": "match",
    "game_log_compression": 1,
}
START_SECONDS = 2.0  # between programs, so that the first team gets the left side


def record(server: str, teams: list[tuple[Path, str]], path: Path) -> None:
    with Sandbox(socket_count=1) as sandbox:
        start_match(sandbox, server, **OPTIONS)
        for side, (script, name) in zip("lr", teams, strict=True):
            time.sleep(START_SECONDS)
            sandbox.start(side, [str(script), "-t", f"{name}_{side}"], script.parent)
        if not ends_well(sandbox):
            raise DrillError(f"{path.name} did not finish:\n{sandbox.last_words('server')}")
        with replacing(path) as draft:
            draft.write_bytes((sandbox.folder / "match.rcg.gz").read_bytes())


def main(
    folder: Path,
    helios: Annotated[Path, typer.Option(exists=True, resolve_path=True)],
    cyrus: Annotated[Path, typer.Option(exists=True, resolve_path=True)],
    server: str = "rcssserver",
    count: int = 22,
    at_once: int = 2,
) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    scripts, jobs = {"helios": helios, "cyrus": cyrus}, []
    for number in range(count):
        pairing = PAIRINGS[number % len(PAIRINGS)]
        path = folder / f"{number + 1:03}-{'-'.join(pairing)}.rcg.gz"
        if not path.exists():
            jobs.append(delayed(record)(server, [(scripts[team], NAMES[team]) for team in pairing], path))
    list(tqdm(Parallel(at_once, prefer="threads", return_as="generator")(jobs), "Recording", len(jobs)))


if __name__ == "__main__":
    typer.run(main)
