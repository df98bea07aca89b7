"""The live team's service in a real match against helios-base.

Run by itself, it plays a match in real time, and fails if an answer was late: python benchmarks/serving.py [CYCLES]
"""

import re
import tempfile
import threading
import time
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import Annotated, NamedTuple

import typer
from measure import NotInstalledError, Row, real_teams

from soccerlab import team
from soccerlab.files import home_expanded
from soccerlab.team.service import DEADLINE_MS
from soccerlab.trials.server.one_match import play_match
from soccerlab.trials.server.settings import IN_STEP_DEADLINE_MS, Team

SHORT_MATCH, WHOLE_MATCH = 1000, 6000  # cycles
CYCLES_A_SECOND = 10
PATIENCE = 120.0  # seconds
OURS, THEIRS = "soccerlab", "helios"
COMMAND = re.compile(r"^(\d+),0\tRecv (\w+)_(\d+): ", re.MULTILINE)


class Served(NamedTuple):
    answers: dict[str, int]  # by kind
    seconds: float  # of the processor, for the whole service
    policy_seconds: float
    commands: str  # the server's text log


def serve_a_match(cycles: int, real_time: bool) -> Served:
    """The service runs in this process, whose own time is therefore the service's."""
    settings, full, spent = real_teams(THEIRS), team.load_policy("full"), []
    if settings.proxy is None:
        raise NotInstalledError("the proxy in soccerlab.toml")

    def policy(belief: team.Belief) -> team.Orders | None:
        start = time.thread_time()
        orders = full(belief)
        spent.append(time.thread_time() - start)
        return orders

    proxy, deadline_ms = home_expanded(settings.proxy).absolute(), DEADLINE_MS if real_time else IN_STEP_DEADLINE_MS
    with (
        tempfile.TemporaryDirectory() as folder,
        team.serve(policy, f"unix:{folder}/service", 1, deadline_ms=deadline_ms) as service,
    ):
        teams = Team(OURS, [proxy, "-t", "{name}", *service.proxy_options], proxy.parent), settings.team(THEIRS)
        options = {"half_time": cycles // (2 * CYCLES_A_SECOND), "synch_mode": not real_time}
        spent.clear()
        start = time.process_time()
        play_match(
            settings, teams, options | {"text_logging": True, "text_log_dir": folder}, PATIENCE, threading.Event()
        )
        seconds, [log] = time.process_time() - start, Path(folder).glob("*.rcl")
        return Served(dict(service.records.answers), seconds, sum(spent), log.read_text(errors="replace"))


def silent_cycles(commands: str, name: str) -> int:
    """In how many cycles the server heard nothing from a player of this team, summed over its players."""
    heard = defaultdict[str, set[int]](set)
    for cycle, sender, shirt in COMMAND.findall(commands):
        if sender == name:
            heard[shirt].add(int(cycle))
    return sum(max(cycles) - min(cycles) + 1 - len(cycles) for cycles in heard.values())


def in_a_match() -> Iterator[Row]:
    served = serve_a_match(SHORT_MATCH, real_time=False)
    count = sum(served.answers.values())
    yield Row(
        "One answer of `full` in a match, with gRPC",
        "its policy's part",
        served.seconds / count,
        served.policy_seconds / count,
    )


def in_real_time(cycles: Annotated[int, typer.Argument(min=2 * CYCLES_A_SECOND)] = WHOLE_MATCH) -> None:
    served = serve_a_match(cycles, real_time=True)
    late, ours, theirs = served.answers.get("late", 0), *(silent_cycles(served.commands, n) for n in (OURS, THEIRS))
    print(f"{late:,} of {sum(served.answers.values()):,} answers were late.")
    print(f"The server went without a player's command {ours:,} times for {OURS}, and {theirs:,} times for {THEIRS}.")
    print(f"The service took {served.seconds:.1f} s of the processor, of which the policy {served.policy_seconds:.1f}.")
    raise typer.Exit(1 if late else 0)


MEASURES = [in_a_match]

if __name__ == "__main__":
    typer.run(in_real_time)
