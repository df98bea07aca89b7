"""What ships with the package: a sample match, the test matches, the drill's trials and the fitted models."""

from dataclasses import replace
from pathlib import Path

from soccerlab.data.results import read_result, write_result
from soccerlab.logs import Match, read_match
from soccerlab.logs.packed import read_packed

__all__ = ["SAMPLE_LOG", "held_out_matches", "read_result", "sample_match", "write_result"]

DATA = Path(__file__).parent
SAMPLE_LOG = DATA / "sample.rcg.xz"
GROUPS = ("seen", "unseen")


def sample_match() -> Match:
    """HELIOS_base against Cyrus2D_base, as the server logged it. No shipped model has learned from it."""
    return replace(read_match(SAMPLE_LOG), source=SAMPLE_LOG.name)


def held_out_matches(group: str) -> list[Match]:
    """The matches that results are reported on: "seen" (four, of the training teams) or "unseen" (three, WEBase).

    Players more than 2.5 m from the ball are rounded to 1 cm and 1 degree; everything else that the
    methods read is as logged.
    """
    if group not in GROUPS:
        raise ValueError(f"there is no group {group!r}; choose from {', '.join(GROUPS)}")
    return [read_packed(path) for path in sorted((DATA / "matches").glob(f"{group}-*.npz.xz"))]
