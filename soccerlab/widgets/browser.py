"""The pattern browser: the past plays that a situation calls up, and how similar each is."""

from collections.abc import Iterable
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes

from soccerlab.files import StrPath
from soccerlab.forecast.sppm import SPPM
from soccerlab.logs import Match
from soccerlab.plots import style
from soccerlab.plots.pitch import draw_paths
from soccerlab.plots.sppm import draw_zones
from soccerlab.widgets import edits
from soccerlab.widgets.inputs import as_match, chosen_frame, scene_at, shipped
from soccerlab.widgets.timeline import TimelineView
from soccerlab.widgets.view import Json, describe_error, player_marks, rounded
from soccerlab.world.numeric import Floats
from soccerlab.world.pitch import SIDE_OF_PLAYER, facing_right
from soccerlab.world.scene import Scene
from soccerlab.world.zones import ZONES

LAYERS = {"counts": "Patterns per zone", "heat": "Forecast", "path": "True path"}
MOST_SHOWN = 50  # patterns; `patterns` has all
ROUTES_DRAWN = 6  # the most similar; more would lie in one heap
_SIMILAR_PLAYS = 10
_COLUMNS = ["similarity", "team", "match", "frame", "cycle", "cycles", "outcome", "route", "pattern"]
_NEW_VISIT = 20  # frames without the ball in a zone, after which its return counts as another moment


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
    frame       to start at, or its `cycle` by the clock; by default a pass near the centre spot
    zone        to start in, numbered from 1 to 60 as in the picture
    forecaster  as `match_viewer` takes it. One that keeps no past plays gives the forecast, and SPPM the patterns.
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
    SCRIPTS = ("timeline.js", "browser.js")
    LAYERS = LAYERS
    _staged: Scene | None = None  # in place of the frame, for a zone that the attack never has the ball in
    _counted: tuple[object, Floats] = None, np.empty((0, 2))  # the patterns last counted, and where each starts

    def __repr__(self) -> str:
        return f"<PatternBrowser: {self.match.source}, frame {self._frame}, zone {self.zone}>"

    @property
    def scene(self) -> Scene:
        """The situation that is searched for; its kicker is of the attacking side."""
        if self._staged is not None:
            return self._staged.replace()
        scene = scene_at(self.match, self._frame)
        attackers = np.flatnonzero(scene.active & (self.match.attacking_side[self._frame] == SIDE_OF_PLAYER))
        if scene.kicker in attackers or not len(attackers):
            return scene
        return scene.replace(kicker=int(attackers[scene.ball_distances[attackers].argmin()]))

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
        if not hasattr(self.forecaster, "predict_scene"):
            raise ValueError("it has no predict_scene, so it cannot forecast a staged scene")
        return np.reshape(self.forecaster.predict_scene(self.scene, (self._horizon,)), ZONES.shape)

    @property
    def true_path(self) -> Floats:
        return super().true_path if self._staged is None else self._staged.ball[None, :2].copy()

    @property
    def _memory(self) -> Any:
        """The model whose past plays are searched."""
        keeps_plays = isinstance(self.forecaster, SPPM) or hasattr(self.forecaster, "similar_plays_to_scene")
        return self.forecaster if keeps_plays else shipped("sppm")

    def _search(self) -> tuple[pd.DataFrame, str]:
        """The table of `patterns`, and a line on how it came about."""
        model = self._memory
        if not isinstance(model, SPPM):
            if self._staged is None:
                plays = model.similar_plays(self.match, self._frame, _SIMILAR_PLAYS)
            else:
                plays = model.similar_plays_to_scene(self._staged, _SIMILAR_PLAYS)
            table = plays.rename(columns={"distance": "similarity", "cycles_left": "cycles"})
            return table[_COLUMNS], f"The {len(table)} plays with the most similar moment"
        found = model.search_scene(self.scene)
        rows = [
            (similarity, play.team, play.match, play.frame, play.cycle, play.cycles, play.outcome, route, play)
            for similarity, play, route in zip(found.similarity, found.patterns, found.routes, strict=True)
        ]
        if not found.found:
            summary = "SPPM finds no pattern, in this zone or beside it, whose players stand where these attackers do."
        else:
            place = "the zones beside this one, as none does here" if found.fell_back else "this zone"
            summary = f"Found in {place}: {found.candidates} (k = {model.k})"
        return pd.DataFrame(rows, columns=_COLUMNS), summary

    def _on_frame(self, frame: int) -> None:
        super()._on_frame(frame)
        self._staged = None

    def _on_zone(self, zone: int) -> None:
        if not isinstance(zone, int | np.integer) or not 1 <= zone <= ZONES.size:
            raise ValueError(f"there is no zone {zone!r}; zones run from 1 to {ZONES.size}")
        match, side = self.match, self.match.attacking_side[self._frame]
        on_ball = match.play_on & (match.attacking_side == side) & match.can_kick[:, side == SIDE_OF_PLAYER].any(axis=1)
        frames = np.flatnonzero(on_ball & (ZONES.zone_of(match.ball) == zone - 1))
        visits = frames[np.diff(frames, prepend=-_NEW_VISIT) >= _NEW_VISIT]
        if len(visits):
            self._on_frame(int(visits[np.searchsorted(visits, self._frame, side="right") % len(visits)]))
        else:
            self._staged = None
            self._staged = edits.fetch_ball(self.scene.replace(ball=[*ZONES.centres[zone - 1], 0.0, 0.0]))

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
                picture["heat"] = rounded(self.forecast.ravel(), 3)
        except Exception as error:  # The forecaster may be the user's own.
            picture["problem"] = f"{self._forecaster_name}: {describe_error(error)}"
        return picture

    def _counts(self, side: int) -> list[int]:
        """How many of the model's patterns start in each zone."""
        model = self._memory
        patterns = model.patterns if isinstance(model, SPPM) else model.plays.patterns
        if patterns is not self._counted[0]:
            self._counted = patterns, np.array([pattern.ball[0] for pattern in patterns]).reshape(-1, 2)
        return np.bincount(ZONES.zone_of(facing_right(self._counted[1], side)), minlength=ZONES.size).tolist()

    def draw(self, ax: Axes) -> Axes:
        picture = self.picture()
        routes = [np.array(pattern["route"]) for pattern in picture["patterns"]]
        self._draw_frame(ax, picture, picture.get("problem") or f"{len(routes)} patterns for zone {self.zone}")
        draw_zones(ax, numbers=False)
        draw_paths(ax, routes[1:ROUTES_DRAWN], linewidths=1.0, alpha=0.7)
        if routes:
            label = f"most similar: {picture['patterns'][0]['similarity']:.1f} m"
            draw_paths(ax, routes[:1], linewidths=2.5, alpha=1.0, colors=style.SECOND_PLAN, label=label)
            ax.legend(loc="lower left", fontsize=8, facecolor=style.INK, labelcolor=style.LINES, edgecolor="none")
        return ax


def _pattern_row(row: Any, side: int) -> Json:
    play = row.pattern
    runs = facing_right(play.runs[:, play.cycles - row.cycles :], side)
    return {
        "similarity": rounded(row.similarity),
        "team": row.team,
        "source": f"{row.match}, cycle {row.cycle}",
        "cycles": int(row.cycles),
        "outcome": row.outcome,
        "route": rounded(row.route, 1),
        "shirts": play.shirts,
        "runs": rounded(runs[:, np.r_[0 : row.cycles : 3, row.cycles]], 1),
    }
