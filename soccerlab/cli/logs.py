"""Commands on whole logs. Each imports what it needs, so that `--help` is quick."""

from pathlib import Path
from typing import Annotated, Any

import typer
from typer import Argument, Option

import soccerlab as sl
from soccerlab.cli.output import AsJson, Overwrite, check_output, print_json, say
from soccerlab.files import check_replaceable

Logs = Annotated[list[str], Argument(metavar="LOGS...", help="Logs, folders or globs.")]
_COUNTED = {"frame": "frames", "kick": "kicks", "pass": "passes", "possession": "possessions"}


def info(logs: Logs, as_json: AsJson = False) -> None:
    """Show the teams, score and size of each log.

    A file that cannot be read is named, the others are shown, and the exit code is 1.
    """
    from soccerlab.logs import find_matches, map_matches

    paths = find_matches(logs)
    summaries = map_matches(_summary, paths)
    if as_json:
        print_json(summaries)
    for each in [] if as_json else summaries:
        (left, right), (goals, *penalties) = each["teams"], each["result"].split(", ")
        counts = ", ".join(_counted(each[many], one, many) for one, many in _COUNTED.items())
        say(f"{each['file']}: {', '.join([f'{left} {goals} {right}', *penalties])}; {counts}")
        if each["incomplete"]:
            say(f"  no whole match: {each['incomplete']}")
        if each["derived"]:
            say(f"  not in the file, so derived: {', '.join(each['derived'])}")
    if len(summaries) < len(paths):
        raise typer.Exit(1)


def _counted(count: int, one: str, many: str) -> str:
    return f"{count:,} {one if count == 1 else many}"


def _summary(match: "sl.Match") -> dict[str, Any]:
    from soccerlab.analysis.selection import coverage

    return {
        "file": match.source,
        "teams": match.teams,
        "score": match.score,
        "shoot_out_score": match.shoot_out_score,
        "result": match.result,
        "frames": len(match),
        "cycles": match.cycle[[0, -1]],
        **match.count_events(),
        "incomplete": coverage(match).flaw or None,
        "derived": sorted(match.derived),
        "missing": match.missing,
        "notes": match.notes,
    }


def fit(
    logs: Annotated[list[str] | None, Argument(metavar="LOGS...", help="Logs, folders or globs.")] = None,
    out: Annotated[Path, Option("--out", "-o", help="The model's file.")] = ...,  # type: ignore[assignment]
    model: Annotated[
        str, Option("--model", "--method", help="forecaster, pass, value, sppm or markov.")
    ] = "forecaster",
    adapt: Annotated[
        bool, Option("--adapt", help="Start from the shipped model: the better choice with few logs.")
    ] = False,
    corpus: Annotated[bool, Option("--corpus", help="Learn from the corpus's training matches too.")] = False,
    hold_out: Annotated[
        int | None, Option(min=0, help="Matches that only score the model; by default one in five.")
    ] = None,
    steps: Annotated[int | None, Option(min=1, help="The length of a network's training.")] = None,
    seed: Annotated[int, Option(min=0)] = 0,
    overwrite: Overwrite = False,
) -> None:
    """Fit a model on logs, score it beside the shipped one, and save it."""
    from soccerlab.data.corpus import corpus_matches
    from soccerlab.experiments.fitting import fit_model
    from soccerlab.logs import find_matches

    if not (logs or corpus):
        raise typer.BadParameter("Give LOGS, or --corpus.")
    matches = find_matches(logs) if logs else []
    check_output(out, matches, overwrite=overwrite)
    check_replaceable(out)
    scored_on = corpus_matches("validation") if not logs and hold_out is None else hold_out
    matches = [*(corpus_matches("train") if corpus else []), *matches]
    kind = "forecaster" if model == "default" else model
    fitted = fit_model(matches, kind, adapt=adapt, hold_out=scored_on, steps=steps, seed=seed)
    fitted.save(out)
    say(*repr(fitted).splitlines(), f"Saved {out}")


def convert(
    log: Annotated[Path, Argument(help="A log in any format.")],
    out: Annotated[Path, Argument(help="NAME.csv, NAME.xml (either may add .gz or .xz) or NAME.parquet.")],
    overwrite: Overwrite = False,
) -> None:
    """Write a log in another format."""
    from soccerlab.logs import write_match

    check_output(out, [log], overwrite=overwrite)
    write_match(sl.read_match(log), out)
    say(f"Saved {out}")
