"""From log files to matches, with their touches, passes and possessions, and on to other tools."""

from soccerlab.logs.errors import LogError, LogWarning
from soccerlab.logs.match import Match
from soccerlab.logs.parallel import map_matches
from soccerlab.logs.reader import format_of, read_match
from soccerlab.logs.sources import MatchSources, find_matches
from soccerlab.logs.tables import to_tables

__all__ = [
    "LogError",
    "LogWarning",
    "Match",
    "MatchSources",
    "find_matches",
    "format_of",
    "map_matches",
    "read_match",
    "to_tables",
]
