"""Commands for live play. Each imports what it needs, so that `--help` is quick."""

from contextlib import nullcontext
from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

from soccerlab.cli.output import AsJson, complain, print_json, say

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
    as_json: AsJson = False,
) -> None:
    """Play whole matches between two teams on your own rcssserver.

    Sides alternate. Run the command again to go on after an interruption.
    """
    import joblib

    from soccerlab.trials import DrillError, play_matches

    if not all("=" in each for each in option or []):
        raise typer.BadParameter("--option takes NAME=VALUE, such as half_time=60.")
    options = dict(each.removeprefix("server::").split("=", 1) for each in option or [])
    try:
        with joblib.parallel_config(n_jobs=jobs) if jobs else nullcontext():
            series = play_matches(team, opponent, matches, out, settings=settings, options=options, seed=seed)
    except DrillError as error:
        for line in str(error).splitlines():
            complain(line)
        raise typer.Exit(1) from error
    if as_json:
        # One match has no interval, and JSON has no NaN.
        summary = {name: value if value == value else None for name, value in series.summary().items()}
        print_json(summary | {"results": series.matches.to_dict("records")})
    else:
        say(*str(series).splitlines(), f"The logs are in {out}")
