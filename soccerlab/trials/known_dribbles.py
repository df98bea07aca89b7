"""Dribbles and holds whose end is known, from logs and from live players' decisions, for the pass model to learn from.

The columns are those of `known_kicks`. One is `kept` if the kicker's side has the next touch alone.
"""

from contextlib import suppress
from typing import Any

import numpy as np
import pandas as pd

from soccerlab.logs import Match
from soccerlab.passing.default.candidates import with_fetches
from soccerlab.passing.default.order import FASTEST_DRIBBLE
from soccerlab.passing.default.rating import HELD
from soccerlab.trials.known_kicks import end_at
from soccerlab.world import modes
from soccerlab.world.motion import roll_distance
from soccerlab.world.pitch import NOBODY, TEAM_SIZE, as_left_team, facing_right

KINDS = {"dribble": "dribble", "carry": "dribble", "hold": "hold"}  # of a live player's orders, and of his plan
_WITHIN = 12.0  # m from the ball; without an opponent so near, a dribble teaches little
_COLUMNS = [
    "scene",
    "vx",
    "vy",
    "called",
    "kept",
    "goal",
    "first",
    "cycles",
    "end_x",
    "end_y",
    "end_places",
    "conceded",
    "source",
]


def logged_dribbles(match: Match) -> pd.DataFrame:
    """A match's soft kicks of which the kicker is the nearest of his team to the end, whatever came of them."""
    touches = match.touches
    frames, sides = touches.frame.to_numpy(), touches.side.to_numpy()
    distances = np.linalg.norm(match.players[frames, :, :2] - match.ball[frames, None, :2], axis=-1)
    distances = np.where(match.active[frames], distances, np.inf).reshape(-1, 2, TEAM_SIZE).min(axis=2)
    chosen = (np.hypot(touches.vx, touches.vy) <= FASTEST_DRIBBLE) & (touches.kind == "kick") & ~touches.contested
    chosen &= match.play_on[frames] & (distances[np.arange(len(frames)), 1 - sides] < _WITHIN)
    ends, rows = Ends(match), []
    for kick in touches[chosen].itertuples():
        with suppress(ValueError):  # The ball is out, by the log's rounding.
            scene = match.scene(kick.frame, kicker=kick.player).attacking_right()
            scene.require_playable()
            vx, vy = facing_right(np.array([kick.vx, kick.vy]), kick.side)
            rows.append({"scene": scene, "vx": vx, "vy": vy, "source": "logged", **ends.after(kick.frame, kick.player)})
    kicks = with_fetches(pd.DataFrame(rows, columns=_COLUMNS))
    return kicks[np.array([_is_his(kick) for kick in kicks.itertuples()], bool)]


def believed_dribbles(match: Match, decisions: pd.DataFrame) -> pd.DataFrame:
    """Those among `soccerlab.team.load_decisions`, each on its kicker's belief and again in the true scene."""
    ends, rows = Ends(match), []
    for decision in decisions[decisions.kind.isin(KINDS)].itertuples():
        belief = decision.scene
        step = belief.ball[2:] if decision.kind == "carry" else np.array([decision.vx, decision.vy])
        if belief.mode != modes.PLAY_ON or np.isnan(step[0]):
            continue
        with suppress(ValueError):  # He only thought that he could kick.
            frame = match.frame_at(decision.cycle)
            truth = match.scene(frame, kicker=decision.player)
            truth.require_kickable()
            end = ends.after(frame, decision.player) | {"holds": decision.kind == "hold"}
            for scene, source in ((belief, "believed"), (truth, "true")):
                vx, vy = facing_right(step - belief.ball[2:] + scene.ball[2:], belief.side)
                rows.append({"scene": scene.attacking_right(), "vx": vx, "vy": vy, "source": source, **end})
    kicks = pd.DataFrame(rows, columns=[*_COLUMNS, "holds"])
    holds = kicks.pop("holds").astype(bool)
    return pd.concat([with_fetches(kicks[~holds]), kicks[holds].assign(way=HELD, fetch=1)])


class Ends:
    """Finds who touches the ball next."""

    def __init__(self, match: Match) -> None:
        touches = match.touches
        self._match, self._frames, self._players = match, touches.frame.to_numpy(), touches.player.to_numpy()

    def after(self, frame: int, kicker: int) -> dict[str, Any]:
        """From the kicker's own frame on, in which only an opponent's touch counts."""
        side, start = kicker // TEAM_SIZE, np.searchsorted(self._frames, frame)
        nearby = zip(self._frames[start : start + 8].tolist(), self._players[start : start + 8].tolist(), strict=True)
        later = [(at, player // TEAM_SIZE == side, player) for at, player in nearby]
        stop = int(self._match.play_ends[frame])
        end, ours, first = min((each for each in later if each[0] > frame or not each[1]), default=(stop + 1, 0, 0))
        if end > stop:
            end, first = stop, NOBODY
            call = str(self._match.play_mode[min(stop + 1, len(self._match) - 1)])
            ours = call == modes.GOALS[side] or (call in modes.FAULTS and modes.side_of(call) != side)
        known = {"called": True, "kept": bool(ours), "goal": False, "first": as_left_team(first, side)}
        return known | end_at(self._match, frame, end, side)


def _is_his(kick: Any) -> bool:
    scene = kick.scene
    end = scene.ball[:2] + roll_distance(np.array([kick.vx, kick.vy]), kick.fetch, scene.physics.server.ball_decay)
    return bool(np.nanargmin(np.hypot(*(scene.players[:TEAM_SIZE, :2] - end).T)) == scene.kicker)
