from .board import PassBoard as PassBoard
from .board import pass_board as pass_board
from .browser import PatternBrowser as PatternBrowser
from .browser import pattern_browser as pattern_browser
from .viewer import MatchViewer as MatchViewer
from .viewer import match_viewer as match_viewer
