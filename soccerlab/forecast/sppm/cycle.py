"""A logged attack, replayed through the defence's whole reasoning cycle (sections 2.5 to 2.7).

The players move as logged: the replay shows what they would have been told, not what would have come of it.
"""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from soccerlab.forecast.base import checked_frames
from soccerlab.forecast.cover import cover_zones, send_defenders
from soccerlab.forecast.sppm.fusion import (
    HEARING_DELAY,
    Belief,
    defenders_of,
    fuse,
    gather_reports,
    leader_of,
    search_belief,
)
from soccerlab.forecast.sppm.model import SPPM
from soccerlab.forecast.sppm.patterns import Pattern, pattern_of
from soccerlab.forecast.sppm.retrieval import SAMPLE_STEP, Retrieval
from soccerlab.forecast.truth import LONGEST_HORIZON
from soccerlab.logs import Match
from soccerlab.world.motion import top_speed
from soccerlab.world.numeric import Floats
from soccerlab.world.pitch import HALF_LENGTH, facing_right, in_right_penalty_area, player_name
from soccerlab.world.vision import View

if TYPE_CHECKING:
    import pandas as pd

FORECAST_HORIZONS = tuple(range(SAMPLE_STEP, LONGEST_HORIZON + 1, SAMPLE_STEP))
PATIENCE = 5  # cycles; by then the first map would be out of date
ALERT_BELOW = 0.1  # the forecast's probability within one zone of where a player sees the ball
_GOAL_LINE = (HALF_LENGTH, np.inf)  # A ball that seems to lie behind the line is as near as one on it.
_COLUMNS = ["frame", "cycle", "round", "who", "event", "to", "heard", "zone", "due", "detail"]


class Round(NamedTuple):
    """One forecast of the goalkeeper's."""

    frame: int  # of the reports, from which the horizons count
    heard: int  # the frame in which the orders are heard
    until: int  # the frame in which they lapse
    belief: Belief
    retrieval: Retrieval
    maps: Floats  # (FORECAST_HORIZONS, rows, columns)
    cover: pd.DataFrame  # see `cover_zones`
    orders: pd.DataFrame  # see `send_defenders`


@dataclass(frozen=True, eq=False)
class Replay:
    table: pd.DataFrame  # see `replay_attack`
    rounds: list[Round]
    play: Pattern
    model: SPPM  # with the play retained


def replay_attack(model: SPPM, match: Match, frame: int, **options: Any) -> pd.DataFrame:
    """What the defence does with a `model` during the play under way at a `frame` of a `match`: a row for each event.

    frame, cycle   when
    round          counts the goalkeeper's attempts; a new one starts when the last has failed or run out
    who, event     "report", "fuse", "search", "order", "alert", "give up", "end" or "retain"
    to, heard      for a message: who it is for, and the frame in which he hears it
    zone, due      for an order: the zone to cover, numbered from 1, and the frame by which to be there
    detail         the same in words

    The `options` are those of `reasoning_cycle`, which also gives the forecasts and the grown model.

    >>> import soccerlab as sl
    >>> replay_attack(SPPM.load(), sl.sample_match(), 2162).event.unique().tolist()[:4]
    ['report', 'fuse', 'search', 'order']
    """
    return reasoning_cycle(model, match, frame, **options).table


def reasoning_cycle(
    model: SPPM,
    match: Match,
    frame: int,
    *,
    seed: int | np.random.Generator = 0,
    cycles_per_lookup: float = 0.0,
    patience: int = PATIENCE,
) -> Replay:
    """Retrieve, reuse, revise and retain, over one logged play.

    model              the SPPM that the goalkeeper searches
    match, frame       the play: the one that is under way at this frame
    seed               of the noise in what the defenders see
    cycles_per_lookup  what a search under one zone of the ball costs: nothing here, about 1 on the paper's machine
    patience           the cycles after which the goalkeeper gives up a search
    """
    if not isinstance(model, SPPM):
        raise ValueError(f'this needs an SPPM, such as load_forecaster(method="sppm"), not a {type(model).__name__}')
    if not (0 <= cycles_per_lookup < np.inf and 0 <= patience < np.inf):
        raise ValueError(f"cycles_per_lookup and patience must be 0 or more, not {cycles_per_lookup} and {patience}")
    play = pattern_of(match, int(checked_frames(match, [frame])[0]))
    defence = _Defence(model, match, play, np.random.default_rng(seed), cycles_per_lookup, int(patience))
    start: int | None = play.frame
    while start is not None and start + HEARING_DELAY < defence.end:
        start = defence.run_round(start)
    return defence.finish()


class _Defence:
    def __init__(
        self,
        model: SPPM,
        match: Match,
        play: Pattern,
        generator: np.random.Generator,
        cycles_per_lookup: float,
        patience: int,
    ) -> None:
        self.model, self.match, self.play, self.generator = model, match, play, generator
        self.cycles_per_lookup, self.patience = cycles_per_lookup, patience
        self.side, self.end = play.side, play.frame + play.cycles
        self.leader = leader_of(match, play.frame, play.side)
        self.events: list[dict[str, Any]] = []
        self.rounds: list[Round] = []
        self.attempts = 0

    def run_round(self, start: int) -> int | None:
        """One attempt; gives the frame at which the next starts, or None once the goalkeeper guards his goal."""
        self.attempts += 1
        belief, now = self._hear_reports(start), start + HEARING_DELAY
        if self._gives_up_for_the_goal(belief, now):
            return None
        if np.isnan(belief.ball[0]):
            self._note(now, "give up", "nobody saw the ball")
            return start + SAMPLE_STEP

        retrieval = search_belief(self.model, belief, self.side)
        cycles = self._search_cycles(belief, retrieval)
        for waited in range(1, min(cycles, self.patience, self.end - now) + 1):
            if self._gives_up_for_the_goal(fuse(self._look(now + waited - HEARING_DELAY), self.side), now + waited):
                return None
        if cycles > self.patience:
            self._note(now + self.patience, "give up", f"the search needs {cycles} cycles; he waits {self.patience}")
            return now + self.patience
        now += cycles
        where = "the neighbouring zones" if retrieval.fell_back else "the ball's zone"
        self._note(now, "search", f"kept {len(retrieval.patterns)} of {retrieval.candidates} patterns in {where}")
        if not retrieval.found:
            self._note(now, "give up", "no pattern matches")
            return max(now, start + SAMPLE_STEP)

        maps, heard = self.model.zone_maps(retrieval, FORECAST_HORIZONS), now + HEARING_DELAY
        cover = cover_zones(maps, belief.ball, self.side, FORECAST_HORIZONS, grid=self.model.grid)
        orders = self._give_orders(cover, belief, start, now)
        until, goes_on = self._watch(maps, start, heard)
        if heard < self.end:
            self.rounds.append(Round(start, heard, until, belief, retrieval, maps, cover, orders))
        return until if goes_on else None

    def finish(self) -> Replay:
        import pandas as pd

        grown = self.model.retain([self.play])
        self._note(self.end, "end", f"the play ends after {self.play.cycles} cycles: {self.play.outcome}", who="")
        is_new = len(grown.patterns) > len(self.model.patterns)
        self._note(self.end, "retain", f"stored as pattern {len(self.model.patterns)}" if is_new else "known already")
        table = pd.DataFrame(self.events, columns=_COLUMNS).astype(dict.fromkeys(["heard", "zone", "due"], "Int64"))
        return Replay(table.fillna({"to": ""}), self.rounds, self.play, grown)

    def _look(self, frame: int) -> dict[int, View]:
        return gather_reports(self.match, frame, defenders_of(self.match, frame, self.side), self.generator)

    def _hear_reports(self, frame: int) -> Belief:
        reports = self._look(frame)
        for observer, view in reports.items():
            if observer != self.leader:
                attackers = int(view.in_cone.reshape(2, -1)[self.side].sum())
                detail = f"sees {attackers} attackers and {'no' if np.isnan(view.ball[0]) else 'the'} ball"
                self._say(frame, "report", detail, observer, player_name(self.leader))
        belief = fuse(reports, self.side, self.match.play_mode[frame])
        ball = "no ball" if np.isnan(belief.ball[0]) else "the ball at ({:.1f}, {:.1f})".format(*belief.ball)
        self._note(frame + HEARING_DELAY, "fuse", f"{len(belief.attackers)} attackers and {ball}")
        return belief

    def _gives_up_for_the_goal(self, belief: Belief, frame: int) -> bool:
        near = in_right_penalty_area(*facing_right(belief.ball, self.side).clip(max=_GOAL_LINE))
        if near:
            self._note(frame, "give up", "the ball is in his penalty area: he guards the goal")
        return near

    def _search_cycles(self, belief: Belief, retrieval: Retrieval) -> int:
        zone = int(self.model.grid.zone_of(belief.ball))
        lookups = 1 + retrieval.fell_back * len(self.model.grid.neighbours(zone))
        return int(np.ceil(self.cycles_per_lookup * lookups))

    def _give_orders(self, cover: pd.DataFrame, belief: Belief, start: int, now: int) -> pd.DataFrame:
        reporters = np.flatnonzero(~np.isnan(belief.defenders[:, 0]))
        physics, outfield = self.match.physics, reporters[reporters != self.leader]
        speeds = np.array([top_speed(kind, physics.server) for kind in physics.types])[self.match.types[start]]
        delay = now + HEARING_DELAY - start
        orders = send_defenders(cover, belief.defenders, outfield, speeds=speeds, delay=delay, grid=self.model.grid)
        for order in orders.itertuples():
            detail = f"cover zone {order.zone + 1}, {order.distance:.0f} m away, by +{order.horizon}"
            to, due = player_name(order.player), start + order.horizon
            self._say(now, "order", detail, self.leader, to, zone=order.zone + 1, due=due)
        return orders

    def _watch(self, maps: Floats, start: int, heard: int) -> tuple[int, bool]:
        """Follow a forecast map by map. Gives the frame at which it lapses, and whether the goalkeeper goes on."""
        grid = self.model.grid
        for horizon, chances in zip(FORECAST_HORIZONS, maps.reshape(len(maps), -1), strict=True):
            frame = start + horizon
            if frame >= self.end:
                return self.end, False
            if frame < heard:
                continue
            reports = self._look(frame)
            if self._gives_up_for_the_goal(fuse(reports, self.side), frame + HEARING_DELAY):
                return frame + HEARING_DELAY, False
            seeing = {player: view for player, view in reports.items() if not np.isnan(view.ball[0])}
            for player in sorted(seeing, key=lambda one: np.hypot(*(seeing[one].ball[:2] - seeing[one].position))):
                zone = int(grid.zone_of(seeing[player].ball))
                chance = chances[zone] + chances[grid.neighbours(zone)].sum()
                if chance < ALERT_BELOW:
                    detail = f"sees the ball in zone {zone + 1}; the forecast gave {chance:.0%} in and around it"
                    self._say(frame, "alert", detail, player, "all")
                    return frame + HEARING_DELAY, True
        return max(start + FORECAST_HORIZONS[-1], heard), True

    def _say(self, frame: int, event: str, detail: str, speaker: int, to: str, **more: Any) -> None:
        self._note(frame, event, detail, who=player_name(speaker), to=to, heard=frame + HEARING_DELAY, **more)

    def _note(self, frame: int, event: str, detail: str, **more: Any) -> None:
        if frame <= self.end:
            when = {"frame": frame, "cycle": int(self.match.cycle[frame]), "round": self.attempts}
            self.events.append(when | {"who": player_name(self.leader), "event": event, "detail": detail} | more)
