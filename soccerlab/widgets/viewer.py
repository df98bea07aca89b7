"""The match viewer: a match with a forecast over it."""

from collections.abc import Iterable
from typing import Any

import pandas as pd
from matplotlib.axes import Axes

from soccerlab.files import StrPath
from soccerlab.forecast.cover import cover_zones, says_nothing
from soccerlab.logs import Match
from soccerlab.plots.sppm import draw_cover_zones
from soccerlab.widgets.board import PassBoard
from soccerlab.widgets.inputs import as_match, chosen_frame
from soccerlab.widgets.planning import as_planners
from soccerlab.widgets.timeline import TimelineView
from soccerlab.widgets.view import Json, describe_error, rounded
from soccerlab.world.numeric import Floats

LAYERS = {"heat": "Forecast", "cover": "Cover zones", "path": "True path"}


def match_viewer(
    match: Match | StrPath | None = None,
    frame: int | None = None,
    *,
    cycle: int | None = None,
    forecaster: Any = ("default", "sppm"),
    horizon: int = 20,
    planner: Any = ("default", "paper"),
    board: PassBoard | None = None,
    layers: Iterable[str] = tuple(LAYERS),
) -> "MatchViewer":
    """Open the match viewer.

    match       or the path of a log; by default the sample match
    frame       to start at, or its `cycle` by the clock; by default a pass near the centre spot
    forecaster  any object with `predict`, the name of a shipped model, or a list or dictionary of those
    horizon     in cycles, from 1 to 50
    planner     for the pass board that opens under the viewer, as `pass_board` takes it
    board       an open pass board that frames are to be sent to instead
    layers      shown at first, of "heat", "cover" and "path"
    """
    match = as_match(match)
    return MatchViewer(match, chosen_frame(match, frame, cycle), forecaster, horizon, layers, planner, board)


class MatchViewer(TimelineView):
    """Its `frame`, `scene`, `forecast`, `cover` and `true_path` are those of the picture; `board` gets the frames."""

    NAME = "Match viewer"
    SCRIPTS = ("timeline.js", "viewer.js")
    LAYERS = LAYERS

    def __init__(
        self,
        match: Match,
        frame: int,
        forecaster: Any,
        horizon: int,
        layers: Iterable[str],
        planner: Any,
        board: PassBoard | None,
    ) -> None:
        super().__init__(match, frame, forecaster, horizon, layers)
        if board is not None and not isinstance(board, PassBoard):
            raise ValueError(f"board must be what pass_board() gives, not {type(board).__name__}")
        as_planners(planner)  # Refuse a wrong one now, not at the first click.
        self._planner, self.board = planner, board

    def __repr__(self) -> str:
        return f"<MatchViewer: {self.match.source}, frame {self._frame}, {self._horizon} cycles ahead>"

    @property
    def cover(self) -> pd.DataFrame:
        """The zones that the defence should cover against the forecast: see `cover_zones`."""
        return self._cover(self.forecast)

    def _cover(self, forecast: Floats) -> pd.DataFrame:
        side = int(self.match.attacking_side[self._frame])
        return cover_zones(forecast[None], self.match.ball[self._frame], side, (self._horizon,))

    def send_to_board(self) -> PassBoard:
        """Put the frame on the pass board, which opens under the viewer unless it is shown elsewhere."""
        if self.board is None:
            self.board = PassBoard(self.scene, self._planner)
        self.board.show_frame(self.match, self._frame)
        if "widget" not in vars(self.board):
            self.widget.children += (self.board.widget,)
        return self.board

    def _on_send(self) -> None:
        self.send_to_board()._reveal()

    def picture(self) -> Json:
        picture = self._frame_picture()
        if not self._layers & {"heat", "cover"}:
            return picture
        if not self.match.play_on[self._frame]:
            return picture | {"note": "Play is stopped, so there is no forecast."}
        try:
            forecast = self.forecast
        except Exception as error:  # The forecaster may be the user's own.
            return picture | {"problem": f"{self._forecaster_name}: {describe_error(error)}"}
        if says_nothing(forecast):
            return picture | {"note": f"{self._forecaster_name} has no answer here: every zone is as likely."}
        if "heat" in self._layers:
            picture["heat"] = rounded(forecast.ravel(), 3)
        if "cover" in self._layers:
            picture["cover"] = self._cover(forecast).zone.tolist()
        return picture

    def draw(self, ax: Axes) -> Axes:
        picture = self.picture()
        subject = f"{self._forecaster_name} forecast, {self._horizon} cycles ahead"
        self._draw_frame(ax, picture, picture.get("problem") or picture.get("note") or subject)
        draw_cover_zones(ax, pd.DataFrame({"zone": picture.get("cover", [])}))
        return ax
