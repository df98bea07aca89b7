"""The command that remakes our studies. It imports them when it runs, so that `--help` is quick."""

import signal
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer
from typer import Argument, Option

from soccerlab.cli.output import complain, say

if TYPE_CHECKING:
    from soccerlab.experiments.reproduce import Outcome
    from soccerlab.experiments.study import Study

_NEEDS = {"corpus": "the corpus", "final": "the 2012 final"}
_DIFFERENCES_SHOWN = 10


def reproduce(
    study: Annotated[str | None, Argument(help="Without one, all are listed.")] = None,
    out: Annotated[Path | None, Option("--out", "-o", help="The folder for the results.")] = None,
    part: Annotated[list[str] | None, Option(help="Remake only this part; may be repeated.")] = None,
    final: Annotated[Path | None, Option(metavar="LOG", help="The log of the RoboCup 2012 final.")] = None,
    settings: Annotated[Path | None, Option(help="The file that names server and teams [soccerlab.toml].")] = None,
) -> None:
    """List the studies, or remake one and compare it with the stored results.

    It exits with 0 if all that it remade agrees. Run the command again to go on after an interruption.
    """
    if study is None and (out or part or final or settings):
        raise typer.BadParameter("name a study; `soccerlab reproduce` lists them.")
    if study is not None and out is None:
        raise typer.BadParameter("give a folder for the results with -o.")
    from soccerlab.experiments import reproduce as studies
    from soccerlab.trials import DrillError

    if study is None or out is None:
        for each in studies.STUDIES.values():
            say(*_described(each), "")
        say("Times are rough, and of one processor core. Remake a study with: soccerlab reproduce STUDY -o FOLDER")
        return
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # So that the sandboxes' folders are removed.
    outcomes = []
    try:
        for outcome in studies.reproduce(studies.find_study(study), out, part or (), settings=settings, final=final):
            say(*_reported(outcome))
            outcomes.append(outcome)
    except DrillError as error:
        for line in str(error).splitlines():
            complain(line)
        raise typer.Exit(1) from error
    left_out = [each.part.name for each in outcomes if each.lacking]
    differing = [each.part.name for each in outcomes if each.differences]
    if len(left_out) == len(outcomes):
        raise ValueError(f"no part of {study} can be remade here")
    finding = (
        f"differs from the stored results in {', '.join(differing)}" if differing else "agrees with the stored results"
    )
    say(f"{study} {finding}." + (f" Left out: {', '.join(left_out)}." if left_out else ""))
    say(f"The new results are in {out / study}")
    raise typer.Exit(1 if differing else 0)


def _described(study: "Study") -> list[str]:
    lines = [f"{study.name}: {study.question}"]
    for part in study.parts:
        needs = [_NEEDS.get(need, f"the extra {need}") for need in part.needs]
        needs += [f"rcssserver with {' and '.join(part.teams)}"] if part.teams else []
        time = f"{part.minutes / 60:.0f} h" if part.minutes >= 120 else f"{part.minutes:g} min"
        lines.append(f"  {part.name:<17}{time:>7}  {part.about}; needs {', '.join(needs) or 'nothing more'}")
    return lines


def _reported(outcome: "Outcome") -> list[str]:
    name = outcome.part.name + " (made earlier)" * outcome.earlier
    if outcome.lacking:
        return [f"{name}: left out: {outcome.lacking}"]
    details = list(outcome.differences[:_DIFFERENCES_SHOWN])
    if more := len(outcome.differences) - len(details):
        details.append(f"and {more:,} more")
    finding = f"{'does not agree' if details else 'agrees'} {outcome.part.check}"
    return [f"{name}: {finding}", *(f"  {line}" for line in (*details, *outcome.remarks))]
