"""Make remade results the stored ones, and write their figures into the manual: python scripts/keep_results.py [FOLDER]

FOLDER is one that `soccerlab reproduce` has written. Every finished part in it takes the place of the stored one,
models included. Afterwards, read the sentences around the figures that changed: they may no longer be true.
"""

import shutil
from pathlib import Path
from typing import Annotated

import typer

from soccerlab.experiments.manual import current_pages
from soccerlab.experiments.recipe import RECIPE_FILE, Recipe
from soccerlab.experiments.reproduce import STUDIES
from soccerlab.experiments.study import Part, Study

CHECKOUT = Path(__file__).resolve().parents[1]


def keep(study: Study, part: Part, made: Path) -> None:
    files, stored = [*Recipe.load(made).files, RECIPE_FILE], study.stored_folder(part)
    stored.mkdir(parents=True, exist_ok=True)
    for name in files:
        shutil.copyfile(made / name, study.stored_path(part, name))
    for outdated in (path for path in stored.iterdir() if path.name not in files):
        outdated.unlink()
    print(f"Stored {study.name}/{part.name}")


def main(folder: Annotated[Path | None, typer.Argument(exists=True, file_okay=False)] = None) -> None:
    for study in STUDIES.values():
        for part in study.parts:
            if folder is not None and (made := folder / study.name / part.name).is_dir():
                keep(study, part, made)
    passages = [passage for study in STUDIES.values() for passage in study.passages()]
    for page, text in current_pages(passages, CHECKOUT).items():
        if page.read_text(encoding="utf-8") != text:
            page.write_text(text, encoding="utf-8", newline="\n")
            print(f"Rewrote {page.relative_to(CHECKOUT)}")


if __name__ == "__main__":
    typer.run(main)
