"""Commands for a team's questions. Each imports what it needs, so that `--help` is quick."""

import json
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal

import typer
from typer import Argument, Option

from soccerlab.cli.output import PICTURE_ENDINGS, AsJson, Overwrite, OwnModels, check_output, one_line, print_json, say
from soccerlab.files import check_replaceable, home_expanded

if TYPE_CHECKING:
    import pandas as pd

Logs = Annotated[list[str], Argument(metavar="LOGS...", help="Logs, folders or globs.")]
Team = Annotated[list[str], Option(metavar="NAME", help="The team; repeat it for a team with several names.")]
Csv = Annotated[Path | None, Option(metavar="FILE", help="Also write the whole table to this .csv file.")]

_ROWS_SHOWN = 10  # of a comparison, unless more have changed
_TEAM_COLUMNS = ["goals", "conceded", "shots", "expected_goals", "possession", "pass_completion", "losses"]
_PLAYER_COLUMNS = ["goals", "assists", "passes", "pass_completion", "losses", "value_added", "value_prevented"]
_ACTION_COLUMNS = ["match", "cycle", "team", "player", "type", "result", "value_added"]


def stats(
    logs: Logs,
    players: Annotated[bool, Option("--players", help="A row for each player.")] = False,
    actions: Annotated[bool, Option("--actions", help="A row for each action on the ball.")] = False,
    csv: Csv = None,
    models: OwnModels = None,
    overwrite: Overwrite = False,
    as_json: AsJson = False,
) -> None:
    """Show match statistics for each team, player or action.

    The screen shows the main means; --json and --csv give every column for every match.
    """
    from soccerlab import analysis
    from soccerlab.analysis.selection import counted
    from soccerlab.logs import find_matches, write_csv

    if players and actions:
        raise typer.BadParameter("Choose one of --players and --actions.")
    paths = find_matches(logs)
    if csv:
        check_output(csv, paths, overwrite=overwrite, endings=(".csv",))
    table = (analysis.action_stats if actions else analysis.player_stats if players else analysis.team_stats)(
        paths, models=models
    )
    if csv:
        write_csv(table, csv)
    if as_json:
        return print_json(_records(table))
    if actions:
        say(f"The {_ROWS_SHOWN} of {len(table):,} actions that added most value, in goals:")
        _show(table.nlargest(_ROWS_SHOWN, "value_added")[_ACTION_COLUMNS])
    else:
        groups = table[counted(table.whole)].groupby(["team", "shirt"] if players else "team")
        means = groups[_PLAYER_COLUMNS if players else _TEAM_COLUMNS].mean()
        say("Means for one whole match:" if table.whole.any() else "Means for one log, none of them a whole match:")
        _show(groups.size().to_frame("matches").join(means).reset_index())
    say(*([f"Saved {csv}"] if csv else []))


def compare(
    before: Annotated[str, Argument(help="The matches before the change: a folder, a glob or a log.")],
    after: Annotated[str, Argument(help="Those after it.")],
    team: Team,
    everything: Annotated[bool, Option("--all", help="Show every statistic, not only the clearest.")] = False,
    picture: Annotated[Path | None, Option(help="Also draw the clearest to this .png, .svg or .pdf file.")] = None,
    csv: Csv = None,
    models: OwnModels = None,
    overwrite: Overwrite = False,
    as_json: AsJson = False,
) -> None:
    """Tell what changed for a team between two sets of matches."""
    from soccerlab import analysis
    from soccerlab.logs import find_matches, write_csv

    first, second = find_matches(before), find_matches(after)
    if csv:
        check_output(csv, first + second, overwrite=overwrite, endings=(".csv",))
    if picture:
        check_output(picture, first + second, overwrite=overwrite, endings=PICTURE_ENDINGS)
    table = analysis.compare(first, second, team, models=models)
    if csv:
        write_csv(table.reset_index(), csv)
    if picture:
        from soccerlab.plots.figures import save_figure
        from soccerlab.plots.teams import comparison_figure

        save_figure(comparison_figure(table), picture)
    if as_json:
        return print_json({"verdict": analysis.verdict(table), "statistics": _records(table.reset_index())})
    changed = int(table.changed.sum())
    rows = table if everything else table.head(max(changed, _ROWS_SHOWN))
    say(analysis.verdict(table), "")
    _show(analysis.readable(rows).reset_index())
    say("", f"{changed} of {len(table)} statistics changed. With 95% confidence, all the intervals hold at once.")
    say(*(f"Saved {path}" for path in (csv, picture) if path))


def report(
    logs: Logs,
    team: Team,
    out: Annotated[Path, Option("--out", "-o", help="The page's file.")] = Path("soccerlab-report.html"),
    view: Annotated[Literal["ours", "opponent"], Option(help="Whether it is our team or our next opponent.")] = "ours",
    csv: Annotated[Path | None, Option(metavar="FOLDER", help="Also write each table into this folder.")] = None,
    models: OwnModels = None,
    overwrite: Overwrite = False,
    as_json: AsJson = False,
) -> None:
    """Write a report on a team, as one HTML page."""
    from soccerlab.analysis.findings import leading
    from soccerlab.analysis.team_study import TABLES, study_team
    from soccerlab.logs import find_matches, write_csv
    from soccerlab.report.page import PAGE_ENDINGS, write_report

    paths = find_matches(logs)
    check_output(out, paths, overwrite=overwrite, endings=PAGE_ENDINGS)
    files = {name: home_expanded(csv) / f"{name}.csv" for name in TABLES} if csv else {}
    for file in files.values():
        if file.parent.is_dir():
            check_output(file, paths, overwrite=overwrite)
            check_replaceable(file)
        elif file.parent.exists():
            raise ValueError(f"{csv}: this is a file, and --csv needs a folder")
    study = study_team(paths, team, models=models)
    if csv:
        home_expanded(csv).mkdir(parents=True, exist_ok=True)
    write_report(study, team, out, view=view)
    tables = study.tables() if csv or as_json else {}
    for name, file in files.items():
        write_csv(tables[name], file)
    if as_json:
        return print_json({name: _records(table) for name, table in tables.items()})
    say(
        *(
            f"{each.goals:+.2f} goals a match: {each.headline(view)}"
            for each in leading(study.findings, strengths=False)
        )
    )
    say(f"Saved {out}" + (f", and {len(files)} tables in {csv}" if csv else ""))


def _records(table: "pd.DataFrame") -> list[dict[str, Any]]:
    """With null for what is missing."""
    return json.loads(table.to_json(orient="records"))


def _show(table: "pd.DataFrame") -> None:
    cells = table.map(lambda cell: one_line(cell) if isinstance(cell, str) else cell)
    say(*cells.to_string(index=False, float_format="{:.2f}".format, na_rep="–").split("\n"))
