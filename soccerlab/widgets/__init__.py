"""The interactive views, each one line to open in JupyterLab. See docs/widgets.md."""

from soccerlab.widgets.board import PassBoard, pass_board
from soccerlab.widgets.browser import PatternBrowser, pattern_browser
from soccerlab.widgets.viewer import MatchViewer, match_viewer

__all__ = ["MatchViewer", "PassBoard", "PatternBrowser", "match_viewer", "pass_board", "pattern_browser"]
