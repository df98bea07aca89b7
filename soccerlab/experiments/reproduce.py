"""Remake a study in a folder, and compare it with what is stored.

A part is made in FOLDER/STUDY/PART.unfinished, which becomes FOLDER/STUDY/PART once it is whole. Its recipe is there
from the start, and tells our folders from a user's.
"""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from soccerlab.data.corpus import corpus_folder
from soccerlab.experiments.forecaster.study import STUDY as FORECASTER
from soccerlab.experiments.formats.study import STUDY as FORMATS
from soccerlab.experiments.judge.study import STUDY as JUDGE
from soccerlab.experiments.pass_paper.study import STUDY as PASS_PAPER
from soccerlab.experiments.planner.study import STUDY as PLANNER
from soccerlab.experiments.recipe import PACKAGE, RECIPE_FILE, Recipe, digest, peer_versions
from soccerlab.experiments.report.study import STUDY as REPORT
from soccerlab.experiments.results import write_table
from soccerlab.experiments.sppm.study import STUDY as SPPM
from soccerlab.experiments.study import SEED, Part, Run, Study
from soccerlab.experiments.team.study import STUDY as TEAM
from soccerlab.experiments.value.study import STUDY as VALUE
from soccerlab.extras import require_extra
from soccerlab.files import StrPath, home_expanded
from soccerlab.logs import Match, read_match
from soccerlab.trials import DrillError, Settings, load_settings
from soccerlab.trials.server.settings import find_server

STUDIES = {study.name: study for study in (PASS_PAPER, SPPM, PLANNER, FORECASTER, VALUE, JUDGE, TEAM, REPORT, FORMATS)}
_FINAL_TEAMS, _FINAL_SCORE = ("HELIOS2012", "WrightEagle"), (4, 1)


class Outcome(NamedTuple):
    """What became of one part."""

    part: Part
    lacking: str = ""  # why it was left out, if it was
    earlier: bool = False  # whether an earlier run had finished it
    differences: Sequence[str] = ()
    remarks: Sequence[str] = ()  # from the recipes, on why the results may differ


def find_study(name: str) -> Study:
    if name not in STUDIES:
        raise ValueError(f"there is no study {name!r}; choose from {', '.join(STUDIES)}")
    return STUDIES[name]


def reproduce(
    study: Study,
    folder: StrPath,
    only: Sequence[str] = (),
    *,
    settings: StrPath | None = None,
    final: StrPath | None = None,
) -> Iterator[Outcome]:
    """Remake each part, or `only` these, unless the folder has it already. All is checked before any work starts.

    A part that needs the server or the log of the `final` is left out without them, unless it was asked for by name.
    """
    known = [part.name for part in study.parts]
    for name in (name for name in only if name not in known):
        raise ValueError(f"the study {study.name} has no part {name!r}; choose from {', '.join(known)}")
    parts = [part for part in study.parts if part.name in only or not only]
    home = home_expanded(folder) / study.name
    if home.resolve().is_relative_to(PACKAGE.resolve()):
        raise ValueError(f"{folder}: this lies in the package itself; choose another folder")
    programs = load_settings(settings) if any(part.teams for part in parts) else Settings()
    final_match = None if final is None else _read_final(final)
    code = Recipe.of_today(SEED).code
    for part in parts:
        _require_ours(home / part.name, code)
        _require_ours(_unfinished(home, part), code)
    lacking = {part: _lacking(part, programs, final_match) for part in parts if not (home / part.name).exists()}
    for part, reason in lacking.items():
        if not reason:
            _require_installed(part)
        elif only:
            raise ValueError(f"cannot remake {part.name}: {reason}")

    for part in parts:
        if lacking.get(part):
            yield Outcome(part, lacking[part])
            continue
        if part in lacking:
            _make(part, Run(_unfinished(home, part), programs, final_match)).rename(home / part.name)
        yield _compared(study, part, home / part.name)._replace(earlier=part not in lacking)


def _unfinished(home: Path, part: Part) -> Path:
    return home / f"{part.name}.unfinished"


def _read_final(log: StrPath) -> Match:
    match = read_match(log)
    if (match.teams, match.score) != (_FINAL_TEAMS, _FINAL_SCORE):
        raise ValueError(f"{log}: this is not the 2012 final, which HELIOS2012 won 4-1 against WrightEagle")
    return match


def _require_ours(folder: Path, code: str) -> None:
    if not folder.exists() or (folder.suffix and folder.is_dir() and not any(folder.iterdir())):
        return
    if not (folder / RECIPE_FILE).is_file():
        raise ValueError(f"{folder}: this exists, and soccerlab did not make it; choose another folder")
    if Recipe.load(folder).code != code:
        raise ValueError(f"{folder}: this was made with other code or models; delete it, or choose another folder")


def _lacking(part: Part, settings: Settings, final: Match | None) -> str:
    if "final" in part.needs and final is None:
        return "it needs the log of the 2012 final (--final LOG)"
    try:
        if part.teams:
            find_server(settings.server)
        for team in part.teams:
            settings.team(team)
    except (DrillError, ValueError) as error:
        return f"it needs the real server and its teams, but {error}"
    return ""


def _require_installed(part: Part) -> None:
    try:
        for need in part.needs:
            if need == "corpus":
                corpus_folder()
            elif need != "final":
                require_extra(need)
    except (ValueError, ImportError) as error:
        raise ValueError(f"cannot remake {part.name} (--part chooses others): {error}") from error


def _make(part: Part, run: Run) -> Path:
    try:
        run.folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise ValueError(f"{run.folder}: cannot make this folder: {error.strerror}") from error
    recipe = Recipe.of_today(SEED, *(["jax", "optax"] if "train" in part.needs else []))
    recipe.peers = peer_versions(run.settings, part.teams) if part.teams else {}
    if (run.folder / RECIPE_FILE).exists() and Recipe.load(run.folder).peers != recipe.peers:
        raise ValueError(
            f"{run.folder}: this was begun with another server or team; delete it, or choose another folder"
        )
    recipe.save(run.folder)
    for name, table in part.make(run).items():
        write_table(table, run.folder / (name if "." in name else f"{name}.csv"))
    made = (path for path in sorted(run.folder.glob("[!.]*")) if path.is_file() and path.name != RECIPE_FILE)
    recipe.matches, recipe.files = run.matches, {path.name: digest(path) for path in made}
    recipe.save(run.folder)
    return run.folder


def _compared(study: Study, part: Part, folder: Path) -> Outcome:
    if not (study.stored_folder(part) / RECIPE_FILE).exists():
        return Outcome(part, differences=["nothing is stored to compare it with"])
    before, now = Recipe.load(study.stored_folder(part)), Recipe.load(folder)
    for name in now.files:
        if not (folder / name).is_file() or digest(folder / name) != now.files[name]:
            raise ValueError(f"{folder / name}: it was changed or removed since it was made; choose another folder")
    stored = {name: study.stored_path(part, name) for name in before.files}
    differences = list(part.check.differences(stored, {name: folder / name for name in now.files}))
    remarks = [before.note] if before.note else []
    if differences and before.matches != now.matches and not part.teams:
        remarks.append("The stored results come from other matches.")
    return Outcome(part, differences=differences, remarks=remarks)
