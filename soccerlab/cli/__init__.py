"""The `soccerlab` command: a thin shell over the package."""

import atexit
import gc
import os
import sys
import warnings

import typer

from soccerlab.cli import analysis, compiling, course, figures, logs, matches, moments, studies
from soccerlab.cli.output import complain

app = typer.Typer(
    help="Read RoboCup 2D soccer logs, plan passes and forecast play.",
    epilog="Exit codes: 0 done, 1 a fault in a file or a value, 2 a wrong command line.",
    add_completion=False,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
)
for command in (
    moments.demo,
    logs.info,
    moments.plan,
    moments.forecast,
    logs.fit,
    logs.convert,
    analysis.stats,
    analysis.compare,
    analysis.report,
    matches.play,
    matches.serve,
    figures.figures,
    studies.reproduce,
    course.notebooks,
):
    app.command()(command)
app.command("compile")(compiling.compile_all)

_BRIEF = {command.__name__ for command in (moments.demo, moments.plan, moments.forecast)}


def _spare_the_collector(*, brief: bool) -> None:
    """Importing and compiling make objects that stay. Searching them for garbage takes a quarter of a short run."""
    gc.set_threshold(0 if brief else 20_000)
    atexit.register(gc.freeze)


def main(arguments: list[str] | None = None) -> None:
    if arguments is None:
        arguments = sys.argv[1:]
        _spare_the_collector(brief=bool(_BRIEF.intersection(arguments[:1])))
    if not sys.stderr.isatty():
        os.environ.setdefault("TQDM_DISABLE", "1")  # In a script's log, progress bars would bury the errors.
    with warnings.catch_warnings():
        warnings.showwarning = lambda message, *_, **__: complain(f"warning: {message}")
        try:
            status = app(arguments or ["--help"], prog_name="soccerlab", standalone_mode=False)
        except typer.TyperException as error:
            complain(f"{error.format_message()} See --help.")
            status = 2
        except (ValueError, OSError, ImportError) as error:
            complain(str(error))
            status = 1
    sys.exit(status or 0)
