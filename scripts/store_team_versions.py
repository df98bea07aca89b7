"""Store what notebook 11 compares: python scripts/store_team_versions.py BEFORE AFTER --team NAME --team NAME"""

from pathlib import Path
from typing import Annotated

import typer

from soccerlab.experiments.team.versions import store_versions


def main(before: Path, after: Path, team: Annotated[list[str], typer.Option()]) -> None:
    store_versions(before, after, team)


if __name__ == "__main__":
    typer.run(main)
