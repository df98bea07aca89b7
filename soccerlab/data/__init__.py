"""What ships with the package: a sample match, the test matches, the drill's trials and the models; and the corpus."""

from pathlib import Path
from typing import TYPE_CHECKING

import lazy_loader

from soccerlab.logs import Match
from soccerlab.logs.packed import read_packed

if TYPE_CHECKING:
    from soccerlab.data.corpus import corpus_match, corpus_matches, corpus_table
else:  # They need pandas, which a match does not.
    _CORPUS = ["corpus_match", "corpus_matches", "corpus_table"]
    __getattr__ = lazy_loader.attach(__name__, submod_attrs={"corpus": _CORPUS})[0]

__all__ = ["SAMPLE_LOG", "corpus_match", "corpus_matches", "corpus_table", "held_out_matches", "sample_match"]

DATA = Path(__file__).parent
SAMPLE_LOG = DATA / "sample.rcg.xz"
PACKED_SAMPLE = DATA / "sample.npz.xz"  # the same values, which open with nothing to parse or compile
GROUPS = ("seen", "unseen")


def sample_match() -> Match:
    """HELIOS_base against Cyrus2D_base, as the server logged it. No shipped model has learned from it."""
    return read_packed(PACKED_SAMPLE)


def held_out_matches(group: str) -> list[Match]:
    """A `group` of the test matches: "seen" (four, of the training teams) or "unseen" (three, with WEBase).

    Players more than 2.5 m from the ball are rounded to 1 cm and 1 degree; everything else that the
    methods read is as logged.
    """
    if group not in GROUPS:
        raise ValueError(f"there is no group {group!r}; choose from {', '.join(GROUPS)}")
    return [read_packed(path) for path in sorted((DATA / "matches").glob(f"{group}-*.npz.xz"))]
