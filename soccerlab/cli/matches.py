"""Commands for live play. Each imports what it needs, so that `--help` is quick."""

import signal
from contextlib import nullcontext, suppress
from pathlib import Path
from typing import Annotated, Any

import typer
from typer import Argument, Option

from soccerlab.cli.output import AsJson, OwnModels, complain, print_json, say

_TEAM = "A name in the settings, soccerlab, soccerlab:POLICY, or the path of a start script."


def play(
    team: Annotated[str, Argument(help=_TEAM)],
    opponent: Annotated[str, Argument(help="The same.")],
    out: Annotated[Path, Option("--out", "-o", help="The folder for the logs.")] = Path("soccerlab-matches"),
    matches: Annotated[int, Option(help="How many the folder is to hold in the end.")] = 2,
    settings: Annotated[Path | None, Option(help="The file that names server and teams [soccerlab.toml].")] = None,
    jobs: Annotated[int | None, Option(min=1, help="Matches at once [one for two cores].")] = None,
    option: Annotated[list[str] | None, Option(metavar="NAME=VALUE", help="An option of rcssserver.")] = None,
    seed: Annotated[int | None, Option(min=0, help="Fixes the player types.")] = None,
    patience: Annotated[float, Option(min=1, help="Seconds that each program has to start.")] = 120.0,
    as_json: AsJson = False,
) -> None:
    """Play whole matches between two teams on your own rcssserver.

    Sides alternate. Run the command again to go on after an interruption.
    """
    import joblib

    from soccerlab.trials import DrillError, play_matches

    if not all("=" in each for each in option or []):
        raise typer.BadParameter("--option takes NAME=VALUE, such as half_time=60.")
    options = dict(each.split("=", 1) for each in option or [])
    _end_as_on_ctrl_c()  # So that the sandboxes' folders are removed.
    try:
        with joblib.parallel_config(n_jobs=jobs) if jobs else nullcontext():
            series = play_matches(
                team, opponent, matches, out, settings=settings, options=options, seed=seed, patience=patience
            )
    except DrillError as error:
        for line in str(error).splitlines():
            complain(line)
        raise typer.Exit(1) from error
    if as_json:
        # One match has no interval, and JSON has no NaN.
        summary = {name: value if value == value else None for name, value in series.summary().items()}
        print_json(summary | {"notes": series.notes, "results": series.matches.to_dict("records")})
    else:
        say(*str(series).splitlines(), f"The logs are in {out}")


def serve(
    policy: Annotated[
        str,
        Option(help="full, host, another arm of docs/team.md, a playbook as FILE.toml, or your own as FILE.py:NAME."),
    ] = "full",
    models: OwnModels = None,
    host: Annotated[str, Option(help="The address to listen on. Whoever reaches it can call.")] = "127.0.0.1",
    port: Annotated[int, Option(min=0, max=65535, help="0 takes a free one.")] = 50051,
    deadline_ms: Annotated[float, Option(help="After this long, the host decides for a player.")] = 60.0,
    proxy: Annotated[Path | None, Option(help="The proxy's start script, to start the players too.")] = None,
    name: Annotated[str, Option(help="The team's name, with --proxy.")] = "soccerlab",
    server_host: Annotated[str, Option(help="Where rcssserver runs, with --proxy.")] = "localhost",
    server_port: Annotated[int, Option(min=1, max=65535, help="Its port for players, with --proxy.")] = 6000,
    keep: Annotated[Path | None, Option(help="A folder for the summary and the decisions on the ball.")] = None,
    messages_until: Annotated[int, Option(min=0, metavar="CYCLE", help="With --keep, the proxy's messages too.")] = 0,
) -> None:
    """Decide for the players of soccer-simulation-proxy, until Ctrl+C."""
    import threading

    from soccerlab import team

    _end_as_on_ctrl_c()  # So that the records are saved.
    chosen = team.load_policy(policy, models=models)
    complain("loading the models; the first time, this compiles code for some seconds")
    options: dict[str, Any] = {"deadline_ms": deadline_ms, "keep": keep, "messages_until": messages_until}
    with team.serve(chosen, host, port, **options) as service, suppress(KeyboardInterrupt):
        say(f"Serving {policy} on {service.host}, port {service.port}")
        if proxy:
            service.start_players(proxy, name, server_host, server_port)
        threading.Event().wait()
    summary = service.records.summary()
    answers = summary["answers"]
    say(
        f"{sum(answers.values()):,} answers; the policy was late for {answers.get('late', 0):,} and raised in "
        f"{answers.get('raised', 0):,}. 99 cycles of 100 took at most {summary['p99_ms']:.1f} ms of the processor."
    )


def _end_as_on_ctrl_c() -> None:
    """Also when the terminal is closed, unless `nohup` says otherwise."""
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    if hasattr(signal, "SIGHUP") and signal.getsignal(signal.SIGHUP) != signal.SIG_IGN:
        signal.signal(signal.SIGHUP, signal.default_int_handler)
