"""What the match viewer and the pattern browser share: a frame of a match, a horizon, and a forecast there."""

from collections.abc import Iterable
from contextlib import suppress
from functools import cache
from typing import Any

import numpy as np
from matplotlib import colormaps
from matplotlib.axes import Axes

from soccerlab.analysis.goals import in_words
from soccerlab.forecast import Forecaster, load_forecaster
from soccerlab.forecast.asking import checked_maps
from soccerlab.forecast.mixture.model import MixtureForecaster
from soccerlab.forecast.truth import LONGEST_HORIZON, true_path
from soccerlab.logs import Match
from soccerlab.logs.moments import find_moments, scene_at
from soccerlab.plots import pitch, style
from soccerlab.widgets.inputs import chosen_frame, named
from soccerlab.widgets.view import Json, View, modes_in_words, player_marks, rounded, zone_edges
from soccerlab.world import modes
from soccerlab.world.numeric import Floats
from soccerlab.world.scene import Scene
from soccerlab.world.zones import ZONES


class TimelineView(View):
    """A view of one frame of a match. Assign `frame` or `horizon` to move it."""

    def __init__(self, match: Match, frame: int, forecaster: Any, horizon: int, layers: Iterable[str]) -> None:
        super().__init__(layers)
        self.match = match
        self._frame = chosen_frame(match, frame)
        self._forecasters = as_forecasters(forecaster)
        self._forecaster_name = next(iter(self._forecasters))
        self._horizon = checked_horizon(horizon)
        self._penalties = modes.shoot_out_scores(match.play_mode)
        self._catch_up()

    @property
    def frame(self) -> int:
        return self._frame

    @frame.setter
    def frame(self, frame: int) -> None:
        with self._changing():
            self._on_frame(frame)

    @property
    def horizon(self) -> int:
        """How many cycles ahead the forecast and the true path look."""
        return self._horizon

    @horizon.setter
    def horizon(self, horizon: int) -> None:
        with self._changing():
            self._on_horizon(horizon)

    @property
    def forecaster(self) -> Forecaster:
        """The one that is chosen in the view."""
        return self._forecasters[self._forecaster_name]

    @property
    def scene(self) -> Scene:
        """The frame as a scene. Where nobody can kick, its kicker is the nearest player who attacks or restarts."""
        return scene_at(self.match, self._frame)

    @property
    def forecast(self) -> Floats:
        """(6, 10): the chance of the ball being in each zone after `horizon` cycles."""
        frames = np.array([self._frame])
        maps = checked_maps(self._forecaster_name, self.forecaster, self.match, frames, (self._horizon,))
        return maps.reshape(ZONES.shape)

    @property
    def true_path(self) -> Floats:
        """(cycles + 1, 2): where the ball really went, until the horizon or a stop in play."""
        return true_path(self.match, self._frame, self._horizon)

    def _on_frame(self, frame: int) -> None:
        self._frame = chosen_frame(self.match, frame)

    def _on_horizon(self, horizon: int) -> None:
        self._horizon = checked_horizon(horizon)

    def _on_forecaster(self, index: int) -> None:
        self._forecaster_name = list(self._forecasters)[index]
        self._catch_up()

    def _catch_up(self) -> None:
        """The default forecaster reads a match once, which should not happen under the pointer."""
        if isinstance(self.forecaster, MixtureForecaster):
            with suppress(ValueError):  # The picture says why it cannot.
                self.forecaster.predict(self.match, np.flatnonzero(self.match.active.any(axis=1))[-1:])

    def _setup(self) -> Json:
        return {
            "teams": self.match.teams,
            "frames": len(self.match),
            "events": _events(self.match),
            "forecasters": list(self._forecasters),
            "longest_horizon": LONGEST_HORIZON,
        } | zone_edges()

    def _frame_picture(self) -> Json:
        match, frame = self.match, self._frame
        return {
            "frame": frame,
            "cycle": int(match.cycle[frame]),
            "score": match.scores[frame].tolist(),
            "penalties": self._penalties[frame].tolist() if match.shoot_out[frame] else None,
            "stoppage": None if match.play_on[frame] else modes_in_words(str(match.play_mode[frame])),
            "side": int(match.attacking_side[frame]),
            "players": player_marks(match.players[frame], match.active[frame]),
            "ball": rounded(match.ball[frame, :2]),
            "horizon": self._horizon,
            "forecaster": list(self._forecasters).index(self._forecaster_name),
            "layers": sorted(self._layers),
            "path": rounded(self.true_path) if "path" in self._layers else [],
        }

    def _draw_frame(self, ax: Axes, picture: Json, subject: str) -> None:
        """The parts of a picture that both views have."""
        pitch.draw_pitch(ax)
        if picture.get("heat"):
            pitch.draw_zone_map(ax, picture["heat"])
            ax.fill([], [], color=colormaps[style.HEAT](0.25), label="forecast, in %")
        marks = np.array([mark or [np.nan] * 3 for mark in picture["players"]], dtype=float)
        pitch.draw_players(ax, marks[:, [0, 1, 2, 2, 2]], ~np.isnan(marks[:, 0]))
        pitch.draw_ball(ax, picture["ball"], beside=marks)
        if len(picture["path"]) > 1:
            pitch.draw_path(ax, picture["path"], label="true path")
        (left, right), score = self.match.teams, picture["score"]
        penalties = " ({}-{} on penalties)".format(*picture["penalties"]) if picture["penalties"] else ""
        title = f"{left[:30]} {score[0]}-{score[1]} {right[:30]}{penalties}, cycle {picture['cycle']}: {subject}"
        ax.set_title(style.as_text(title[:110]), loc="left", size=10)


def _events(match: Match) -> Json:
    moments = find_moments(match).items()
    return {kind: {"name": in_words(kind), "frames": at.tolist(), "sides": by.tolist()} for kind, (at, by) in moments}


def as_forecasters(forecasters: Any) -> dict[str, Forecaster]:
    """By name; a string stands for the shipped model of that method."""
    found = {name: shipped(each) if isinstance(each, str) else each for name, each in named(forecasters).items()}
    if not found:
        raise ValueError("give at least one forecaster")
    for name, forecaster in found.items():
        if not callable(getattr(forecaster, "predict", None)):
            raise ValueError(f"{name} is no forecaster: it needs a method predict(match, frames, horizons)")
    return found


@cache
def shipped(method: str) -> Any:
    return load_forecaster(method=method)


def checked_horizon(horizon: int) -> int:
    if not isinstance(horizon, int | np.integer) or not 1 <= horizon <= LONGEST_HORIZON:
        raise ValueError(f"the horizon must be a whole number of cycles from 1 to {LONGEST_HORIZON}, not {horizon!r}")
    return int(horizon)
