"""The pattern browser: the past plays that a situation calls up, and how similar each is."""

from collections.abc import Iterable
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes

from soccerlab.files import StrPath
from soccerlab.forecast.asking import checked_scene_maps
from soccerlab.forecast.recall import keeps_plays, recall_plays, remaining_runs, starts_per_zone, stored_plays
from soccerlab.logs import Match
from soccerlab.logs.moments import attack_scene, zone_visits
from soccerlab.plots import style
from soccerlab.plots.pitch import draw_paths
from soccerlab.plots.sppm import draw_zones
from soccerlab.widgets.inputs import as_match, chosen_frame
from soccerlab.widgets.timeline import TimelineView, shipped
from soccerlab.widgets.view import FINE, Json, describe_error, draw_key, player_marks, rounded
from soccerlab.world import edits, modes
from soccerlab.world.numeric import Floats
from soccerlab.world.pitch import LEFT, RIGHT
from soccerlab.world.scene import Scene
from soccerlab.world.zones import ZONES

LAYERS = {"counts": "Patterns per zone", "heat": "Forecast", "path": "True path"}
MOST_SHOWN = 50  # patterns; `patterns` has all
ROUTES_DRAWN = 6  # the most similar; more would lie in one heap


def pattern_browser(
    match: Match | StrPath | None = None,
    frame: int | None = None,
    *,
    cycle: int | None = None,
    zone: int | None = None,
    forecaster: Any = ("sppm", "default"),
    horizon: int = 20,
    layers: Iterable[str] = ("counts", "path"),
) -> "PatternBrowser":
    """Open the pattern browser.

    match       or the path of a log; by default the sample match
    frame       to start at, or its `cycle` by the clock; by default a pass in open play
    zone        to start in, numbered from 1 to 60 as in the picture
    forecaster  as `match_viewer` takes it. One that keeps no past plays gives the forecast, and SPPM the patterns.
    horizon     how many cycles ahead the forecast looks
    layers      shown at first, of "counts", "heat" and "path"
    """
    match = as_match(match)
    browser = PatternBrowser(match, chosen_frame(match, frame, cycle), forecaster, horizon, layers)
    if zone is not None:
        browser.zone = zone
    return browser


class PatternBrowser(TimelineView):
    """Its `frame`, `zone`, `scene`, `patterns` and `forecast` are those of the picture."""

    NAME = "Pattern browser"
    SCRIPTS = ("timeline.js", "transport.js", "browser.js")
    LAYERS = LAYERS
    _staged: Scene | None = None  # in place of the frame, for a zone that the attack never has the ball in
    _counted: tuple[object, list[list[int]]] = None, []  # the patterns last counted, and each side's counts

    def __repr__(self) -> str:
        return f"<PatternBrowser: {self.match.source}, frame {self._frame}, zone {self.zone}>"

    @property
    def scene(self) -> Scene:
        """The situation that is searched for; its kicker is of the attacking side."""
        if self._staged is not None:
            return self._staged.replace()
        return attack_scene(self.match, self._frame)

    @property
    def zone(self) -> int:
        """The ball's zone, numbered from 1. Assign one to go to the attack's next moment there."""
        return int(ZONES.zone_of(self.match.ball[self._frame] if self._staged is None else self._staged.ball)) + 1

    @zone.setter
    def zone(self, zone: int) -> None:
        with self._changing():
            self._on_zone(zone)

    @property
    def patterns(self) -> pd.DataFrame:
        """What the search found, most similar first.

        similarity                  metres; lower is more alike
        team, match, frame, cycle   where the similar moment is in its own log
        cycles, outcome             how the play went on from there
        route                       (cycles + 1, 2): the ball, laid on this pitch
        pattern                     the whole play
        """
        return self._search()[0]

    @property
    def forecast(self) -> Floats:
        if self._staged is None:
            return super().forecast
        return checked_scene_maps(self._forecaster_name, self.forecaster, self.scene, (self._horizon,))[0]

    @property
    def true_path(self) -> Floats:
        return super().true_path if self._staged is None else self._staged.ball[None, :2].copy()

    @property
    def _memory(self) -> Any:
        """The model whose past plays are searched."""
        return self.forecaster if keeps_plays(self.forecaster) else shipped("sppm")

    def _search(self) -> tuple[pd.DataFrame, str]:
        return recall_plays(self._memory, (self.match, self._frame) if self._staged is None else self._staged)

    def _on_frame(self, frame: int) -> None:
        super()._on_frame(frame)
        self._staged = None

    def _on_zone(self, zone: int) -> None:
        if not isinstance(zone, int | np.integer) or not 1 <= zone <= ZONES.size:
            raise ValueError(f"there is no zone {zone!r}; zones run from 1 to {ZONES.size}")
        visits = zone_visits(self.match, int(self.match.attacking_side[self._frame]), zone - 1)
        if len(visits):
            self._on_frame(int(visits[np.searchsorted(visits, self._frame, side="right") % len(visits)]))
        else:
            self._staged = None
            ball = [*ZONES.centres[zone - 1], 0.0, 0.0]
            self._staged = edits.fetch_ball(self.scene.replace(ball=ball, mode=modes.PLAY_ON))

    def _setup(self) -> Json:
        return super()._setup() | {"routes_drawn": ROUTES_DRAWN}

    def picture(self) -> Json:
        picture: Json = self._frame_picture()
        picture |= {"zone": self.zone - 1, "patterns": [], "summary": ""}
        if (staged := self._staged) is not None:
            note = f"This side never has the ball in zone {self.zone}, so the ball and its kicker were put there."
            players, ball = player_marks(staged.players, staged.active), rounded(staged.ball[:2])
            picture |= {"players": players, "ball": ball, "note": note}
        try:
            table, picture["summary"] = self._search()
            picture["patterns"] = [_pattern_row(row, picture["side"]) for row in table[:MOST_SHOWN].itertuples()]
            if "counts" in self._layers:
                picture["counts"] = self._counts(picture["side"])
            if "heat" in self._layers:
                picture["heat"] = rounded(self.forecast.ravel(), FINE)
        except Exception as error:  # The forecaster may be the user's own.
            picture["problem"] = f"{self._forecaster_name}: {describe_error(error)}"
        return picture

    def _counts(self, side: int) -> list[int]:
        """How many of the model's patterns start in each zone."""
        plays = stored_plays(self._memory)
        if plays is not self._counted[0]:
            self._counted = plays, [starts_per_zone(plays, each).tolist() for each in (LEFT, RIGHT)]
        return self._counted[1][side]

    def draw(self, ax: Axes) -> Axes:
        """Draw what the browser shows on `ax`, as a still picture."""
        picture = self.picture()
        routes = [np.array(pattern["route"]) for pattern in picture["patterns"]]
        self._draw_frame(ax, picture, picture.get("problem") or f"{len(routes)} patterns for zone {self.zone}")
        draw_zones(ax, numbers=False)
        if len(routes) > 1:
            draw_paths(ax, routes[1:ROUTES_DRAWN], linewidths=1.0, alpha=0.7, label="the next most similar routes")
        if routes:
            label = f"the most similar route: {picture['patterns'][0]['similarity']:.1f} m"
            draw_paths(ax, routes[:1], linewidths=2.5, alpha=1.0, colors=style.SECOND_PLAN, label=label)
        return draw_key(ax, self.match.teams)


def _pattern_row(row: Any, side: int) -> Json:
    play = row.pattern
    runs = remaining_runs(play, row.cycles, side)
    return {
        "similarity": rounded(row.similarity, FINE),
        "team": row.team,
        "source": f"{row.match}, cycle {row.cycle}",
        "cycles": int(row.cycles),
        "outcome": row.outcome,
        "route": rounded(row.route, 1),
        "shirts": play.shirts,
        "runs": rounded(runs[:, np.r_[0 : row.cycles : 3, row.cycles]], 1),
    }
