"""The match viewer: a match with a forecast over it, each side's chance of scoring, and the goals' stories."""

from collections.abc import Collection, Iterable
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes

from soccerlab.analysis.action_values import rated_actions, value_timeline
from soccerlab.analysis.goals import GoalStory, tell_goals
from soccerlab.files import StrPath
from soccerlab.forecast.cover import cover_zones, says_nothing
from soccerlab.logs import Match
from soccerlab.logs.moments import plays_the_ball
from soccerlab.models import Models
from soccerlab.plots.sppm import COVER_LOOK, draw_cover_zones
from soccerlab.value.referee import HORIZON
from soccerlab.widgets import viewer_panels
from soccerlab.widgets.board import PassBoard, pass_board
from soccerlab.widgets.board_planners import as_planners
from soccerlab.widgets.inputs import as_match, chosen_frame, free_name, named
from soccerlab.widgets.timeline import TimelineView
from soccerlab.widgets.view import FINE, Json, describe_error, draw_key, rounded
from soccerlab.world.numeric import Floats

LAYERS = {"heat": "Forecast", "cover": "Cover zones", "path": "True path"}


def match_viewer(
    match: Match | StrPath | None = None,
    frame: int | None = None,
    *,
    cycle: int | None = None,
    forecaster: Any = ("default", "sppm"),
    horizon: int = 20,
    planner: Any = None,
    board: PassBoard | None = None,
    layers: Iterable[str] = tuple(LAYERS),
    models: object = None,
) -> "MatchViewer":
    """Open the match viewer.

    match       or the path of a log; by default the sample match
    frame       to start at, or its `cycle` by the clock; by default a pass in open play
    forecaster  any object with `predict`, the name of a shipped model, or a list or dictionary of those
    horizon     in cycles, from 1 to 50
    planner     for the pass board that opens under the viewer, as `pass_board` takes it
    board       an open pass board that frames are to be sent to instead
    layers      shown at first, of "heat", "cover" and "path"
    models      your own, or their files; a forecaster among them is shown first
    """
    match, own = as_match(match), Models.of(models)
    if own.forecaster is not None:
        others = named(forecaster)
        forecaster = {free_name("yours", others): own.forecaster} | others
    return MatchViewer(match, chosen_frame(match, frame, cycle), forecaster, horizon, layers, planner, board, own)


class MatchViewer(TimelineView):
    """What `match_viewer` gives. Its attributes are those of the picture; `board` gets the frames that are sent."""

    NAME = "Match viewer"
    SCRIPTS = ("timeline.js", "transport.js", "viewer_panels.js", "viewer.js")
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
        models: Models,
    ) -> None:
        super().__init__(match, frame, forecaster, horizon, layers)
        if board is not None and not isinstance(board, PassBoard):
            raise ValueError(f"board must be what pass_board() gives, not {type(board).__name__}")
        if planner is not None:
            as_planners(planner)  # Refuse a wrong one now, not at the first click.
        self._planner, self.board, self._models = planner, board, models
        self._values = value_timeline(match, models=models)
        self._actions = rated_actions(match, models=models)
        in_turn = np.lexsort((plays_the_ball(self._actions), self._actions.frame))  # a shot after the tackle on it
        self._rows = list(self._actions.iloc[in_turn].itertuples())
        self._goal: int | None = None
        self._story: Json | None = None

    def __repr__(self) -> str:
        return f"<MatchViewer: {self.match.source}, frame {self._frame}, {self._horizon} cycles ahead>"

    @property
    def value(self) -> Floats:
        """(2,): the left and the right team's chance of scoring soon; see `position_value`."""
        return self._values[self._frame].copy()

    @property
    def action(self) -> pd.Series | None:
        """The row of `rated_actions` that is under way in this frame; of several, the last to begin."""
        row = self._action_row()
        return None if row is None else self._actions.loc[row.Index]

    @property
    def story(self) -> GoalStory | None:
        """The story of the goal that is chosen in the view."""
        return None if self._goal is None else self._stories[self._goal]

    def show_goal(self, number: int) -> None:
        """Go to the goal of this `number`, counted from 1, and open its story."""
        if not isinstance(number, int | np.integer) or not 1 <= number <= len(self._stories):
            raise ValueError(f"{self.match.source}: there is no goal {number!r}; the match has {len(self._stories)}")
        with self._changing():
            self._on_story(int(number) - 1)
            self._on_frame(self._stories[number - 1].frame)

    @cached_property
    def _stories(self) -> list[GoalStory]:
        """Not before one is asked for: the better choices need the planner."""
        return tell_goals(self.match, self._actions, better_choices=True, models=self._models)

    def _action_row(self) -> Any:
        begun = self._rows[: np.searchsorted(self._actions.frame.to_numpy(), self._frame, side="right")]
        return begun[-1] if begun and begun[-1].end_frame >= self._frame else None

    def _on_story(self, goal: int | None) -> None:
        self._story = None if goal is None else viewer_panels.story_panel(self._stories[goal])
        self._goal = goal

    def _setup(self) -> Json:
        goals = tell_goals(self.match, self._actions, better_choices=False)
        return super()._setup() | {
            "value_chart": viewer_panels.value_chart(self._values),
            "value_frames": HORIZON,
            "goals": list(map(viewer_panels.goal_row, goals)),
        }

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
            self.board = pass_board(self.match, self._frame, planner=self._planner, models=self._models)
        else:
            self.board.show_frame(self.match, self._frame)
        if "widget" not in vars(self.board):
            self.widget.children += (self.board.widget,)
        return self.board

    def _on_send(self, on_page: Collection[str] = ()) -> None:
        """`on_page` has the views that the page shows. The kernel never hears that an output was cleared."""
        board = self.send_to_board()
        board._reveal(board._id in on_page)
        if board._id not in on_page and board.widget not in self.widget.children:
            self.widget.children += (board.widget,)

    def picture(self) -> Json:
        row = self._action_row()
        picture = self._frame_picture() | {"value": rounded(self.value), "goal": self._goal, "story": self._story}
        picture["action"] = row and viewer_panels.action_row(row)
        if not self._layers & {"heat", "cover"}:
            return picture
        if not self.match.play_on[self._frame]:
            return picture | {"note": "Play is stopped, so there is no forecast."}
        if not self.match.active[self._frame].any():
            return picture | {"note": "Nobody is on the pitch, so there is no forecast."}
        try:
            forecast = self.forecast
        except Exception as error:  # The forecaster may be the user's own.
            return picture | {"problem": f"{self._forecaster_name}: {describe_error(error)}"}
        if says_nothing(forecast):
            return picture | {"note": f"{self._forecaster_name} has no answer here: every zone is as likely."}
        if "heat" in self._layers:
            picture["heat"] = rounded(forecast.ravel(), FINE)
        if "cover" in self._layers:
            picture["cover"] = self._cover(forecast).zone.tolist()
        return picture

    def draw(self, ax: Axes) -> Axes:
        """Draw what the viewer shows on `ax`, as a still picture."""
        picture = self.picture()
        subject = f"{self._forecaster_name} forecast, {self._horizon} cycles ahead"
        self._draw_frame(ax, picture, picture.get("problem") or picture.get("note") or subject)
        draw_cover_zones(ax, pd.DataFrame({"zone": picture.get("cover", [])}))
        if picture.get("cover"):
            ax.fill([], [], label="zones to cover", **COVER_LOOK)
        return draw_key(ax, self.match.teams)
