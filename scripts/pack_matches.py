"""Regenerate the shipped test matches: python scripts/pack_matches.py LOGS (a folder with seen/ and unseen/)."""

from pathlib import Path

import typer

from soccerlab.data import DATA, GROUPS, PACKED_SAMPLE, SAMPLE_LOG
from soccerlab.logs import read_match
from soccerlab.logs.packed import write_packed


def main(logs: Path) -> None:
    write_packed(read_match(SAMPLE_LOG), PACKED_SAMPLE, exact=True)
    for group in GROUPS:
        for path in sorted((logs / group).glob("*.rcg*")):
            write_packed(read_match(path), DATA / "matches" / f"{group}-{path.name.split('.')[0]}.npz.xz")


if __name__ == "__main__":
    typer.run(main)
