"""From log files to matches, with their touches, passes and possessions."""

from soccerlab.logs.errors import LogError, LogWarning
from soccerlab.logs.match import Match
from soccerlab.logs.reader import read_match
from soccerlab.logs.sources import MatchSources, find_matches, map_matches

__all__ = ["LogError", "LogWarning", "Match", "MatchSources", "find_matches", "map_matches", "read_match"]
