"""From log files to matches, with their touches, passes and possessions, and on to other tools."""

from soccerlab.logs.errors import LogError, LogWarning
from soccerlab.logs.kloppy_bridge import from_kloppy, to_kloppy
from soccerlab.logs.match import Match
from soccerlab.logs.parallel import map_matches
from soccerlab.logs.reader import format_of, read_match
from soccerlab.logs.sources import MatchSources, find_matches
from soccerlab.logs.tables import to_tables
from soccerlab.logs.writer import write_csv, write_match, write_tables

__all__ = [
    "LogError",
    "LogWarning",
    "Match",
    "MatchSources",
    "find_matches",
    "format_of",
    "from_kloppy",
    "map_matches",
    "read_match",
    "to_kloppy",
    "to_tables",
    "write_csv",
    "write_match",
    "write_tables",
]
