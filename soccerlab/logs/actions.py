"""Every action on the ball, held to the referee's calls, and the losses among them. See docs/logs.md."""

from bisect import bisect_right
from collections.abc import Iterator
from itertools import compress, groupby
from operator import attrgetter

import numpy as np

from soccerlab.logs import flags
from soccerlab.logs.control import Control
from soccerlab.logs.events import Columns, call_after
from soccerlab.logs.plays import Action, Play, Touch
from soccerlab.logs.touches import Touches
from soccerlab.logs.tracking import Tracking
from soccerlab.world import modes
from soccerlab.world.pitch import NOBODY, TEAM_SIZE

RESTARTS = tuple(modes.without_side(mode) for mode in modes.SET_PIECES[::2])
_CARDS = {"yellow_card": flags.YELLOW_CARD, "red_card": flags.RED_CARD}


def find_actions(match: Tracking, touches: Touches, control: Control) -> tuple[Columns, Columns]:
    """The columns of `Match.actions`, and those of `Match.losses`."""
    actions = [] if "touches" in match.missing else _Finder(match, touches, control).actions()
    losses = _losses(match, touches, control, actions)

    def column(name: str, kind: type) -> np.ndarray:
        values = (getattr(action, name) for action in actions)
        # As NaN, what is missing looks the same under pandas 2 and 3.
        return np.array([np.nan if value is None else value for value in values], kind)

    frame, end = column("frame", int), column("end_frame", int)
    vx, vy = column("step", float).reshape(-1, 2).T
    columns = {
        "frame": frame,
        "cycle": match.cycle[frame],
        "player": column("player", int),
        "side": column("side", int),
    }
    columns |= {"type": column("type", object), "result": column("result", object)}
    columns |= {"x": match.ball[frame, 0], "y": match.ball[frame, 1], "vx": vx, "vy": vy}
    columns |= {"end_frame": end, "end_x": match.ball[end, 0], "end_y": match.ball[end, 1]}
    columns |= {name: column(name, int) for name in ("receiver", "touches")}
    columns |= {name: column(name, bool) for name in ("at_goal", "on_target")}
    return columns | {"lost": np.isin(np.arange(len(frame)), losses["action"]), "call": column("call", object)}, losses


class _Finder:
    """Finds the actions of each play, then gives each of the referee's calls its one row."""

    def __init__(self, match: Tracking, touches: Touches, control: Control) -> None:
        self.match, self.control = match, control
        steps = zip(touches.vx.tolist(), touches.vy.tolist(), strict=True)
        who = (getattr(touches, name).tolist() for name in ("frame", "player", "side", "kind"))
        self.touches = list(map(Touch, *who, steps, touches.two_sided.tolist()))
        self.frames = [touch.frame for touch in self.touches]
        self.stands = ~control.void & ~match.shoot_out[touches.frame]
        self.stops = match.play_ends
        self.restarts: dict[tuple[int, int], tuple[str, str | None]] = {}
        self.plays: dict[int, list[Action]] = {}  # by their last frame

    def actions(self) -> list[Action]:
        not_taken = list(self._find_restarts())
        for stop, touches in groupby(compress(self.touches, self.stands), lambda touch: int(self.stops[touch.frame])):
            call = str(call_after(self.match, np.array(stop)))
            self.plays[stop] = Play(self.match, self.control, list(touches), stop, call, self.restarts).actions()
        called = [*not_taken, *self._goals(), *self._offsides(), *self._with_cards(self._faults()), *self._penalties()]
        return sorted([*(action for play in self.plays.values() for action in play), *called], key=attrgetter("frame"))

    def _calls(self, names: list[str]) -> Iterator[tuple[int, int, str, int]]:
        """Each time that one of these modes is called: its first and last frame, its name and its side."""
        starts = self.match.mode_starts
        chosen = self.match.in_mode(names)[starts]
        ends = np.append(starts[1:], len(self.match)) - 1
        for first, last in zip(starts[chosen].tolist(), ends[chosen].tolist(), strict=True):
            mode = str(self.match.play_mode[first])
            yield first, last, modes.without_side(mode), "lr".index(mode[-1])

    def _touches_of(self, side: int, first: int, last: int) -> list[Touch]:
        within = self.touches[bisect_right(self.frames, first - 1) : bisect_right(self.frames, last)]
        return [touch for touch in within if touch.side == side]

    def _find_restarts(self) -> Iterator[Action]:
        """Note who takes each restart, and yield those that nobody is seen to take."""
        match = self.match
        for first, last, name, side in self._calls(modes.SET_PIECES):
            cause = _cause_of_restart(name, str(match.play_mode[first - 1]) if first else None)
            if taken := self._touches_of(side, first, last):
                self.restarts[taken[0].frame, side] = name, cause
            else:
                unseen = last + 1 == len(match) or ("touches" in match.derived and match.play_on[last + 1])
                yield Action(first, NOBODY, side, name, None if unseen else "not_taken", last, touches=0, call=cause)

    def _goals(self) -> Iterator[Action]:
        """Credit each goal on the scoreboard, and yield those whose touch the log does not show."""
        match = self.match
        scores = np.maximum.accumulate(np.vstack([match.scores, match.score]))
        scored = np.diff(np.minimum(scores - scores[0], len(match)), axis=0)  # More would be damage.
        scored[-1] *= match.play_mode[-1] == "time_over"  # The last score of an excerpt is that of its whole match.
        for stop, side in np.argwhere(scored > 0).tolist():
            unseen = scored[stop, side]
            if (play := self.plays.get(stop)) and match.follows[min(stop + 1, len(match) - 1)]:
                _credit_goal(play, side).end_frame = min(stop + 1, len(match) - 1)
                unseen -= 1
            for _ in range(unseen):
                yield Action(stop, NOBODY, side, "shot", "goal", stop, touches=0, at_goal=True, on_target=True)

    def _offsides(self) -> Iterator[Action]:
        for first, _, _, side in self._calls(modes.OFFSIDES):
            play = self.plays.get(first - 1, []) if self.match.follows[first] else []
            if own := [action for action in play if action.side == side]:
                own[-1].result, own[-1].receiver = "offside", NOBODY
            elif first:
                yield Action(first - 1, NOBODY, side, "pass", "offside", first - 1, touches=0)

    def _faults(self) -> Iterator[Action]:
        for first, _, name, side in self._calls([mode for mode in modes.FAULTS if mode not in modes.OFFSIDES]):
            if not first:
                continue  # It was committed before the log begins.
            is_foul = name.startswith("foul")
            touches = self._touches_of(side, first - 1, first - 1)
            player = max(touches, key=lambda touch: touch.kind != "kick").player if touches else NOBODY
            result = None if is_foul and "cards" in self.match.missing else "fail"
            kind = "foul" if is_foul else "fault"
            yield Action(first - 1, player, side, kind, result, first - 1, touches=int(bool(touches)), call=name)

    def _with_cards(self, faults: Iterator[Action]) -> list[Action]:
        found = list(faults)
        fouls = {(action.frame, action.side): action for action in found if action.type == "foul"}
        for card, bit in _CARDS.items():
            shown = (self.match.state & bit) != 0
            for frame, player in np.argwhere(shown[1:] & ~shown[:-1]).tolist():
                if foul := fouls.pop((frame, player // TEAM_SIZE), None):
                    foul.player, foul.result = player, card
                else:
                    found.append(Action(frame, player, player // TEAM_SIZE, "foul", card, frame, touches=0))
        return found

    def _penalties(self) -> Iterator[Action]:
        start = int(self.match.shoot_out.argmax())
        for first, last, name, side in self._calls(modes.PENALTY_RESULTS):
            action = Action(first, NOBODY, side, "shoot_out", "success" if name == "penalty_score" else "fail", first)
            kicks = self._touches_of(side, start, first - 1)
            if kicks:
                action.frame, action.player, action.step = kicks[-1].frame, kicks[-1].player, kicks[-1].step
            action.touches, start = len(kicks), last
            yield action


def _cause_of_restart(name: str, mode_before: str | None) -> str | None:
    if mode_before in (*modes.GOALS, *modes.FAULTS):
        return modes.without_side(mode_before)
    if name == "kick_off":
        return "start"
    if f"{name}_l" in modes.AFTER_BALL_OUT:
        return "out"
    return "catch" if name == "free_kick" and mode_before == "play_on" else None


def _credit_goal(play: list[Action], side: int) -> Action:
    """The goal is the scorers' if they were last at the ball, or if their shot on target was only deflected."""
    for action in reversed(play):
        if action.side == side and action.on_target:
            action.result = "goal"
            for save in (other for other in play if other.type == "save" and other.frame >= action.frame):
                save.result = "fail"
            return action
        if action.in_possession and action.frame < play[-1].frame:
            break
    last = play[-1]
    last.result, last.receiver = "goal" if last.side == side else "own_goal", NOBODY
    last.at_goal = last.on_target = last.side == side
    return last


def _losses(match: Tracking, touches: Touches, control: Control, actions: list[Action]) -> Columns:
    changes = control.changes[: 0 if "touches" in match.missing else None]
    frame = changes - ~match.play_on[changes]
    side = control.side[changes - 1]
    # When each side got the ball that it loses here.
    spells = np.flatnonzero(np.diff(control.side, prepend=NOBODY))
    since = spells[np.searchsorted(spells, changes) - 1]
    frames = [action.frame for action in actions]

    rows = []
    for change, loser, first in zip(changes.tolist(), side.tolist(), since.tolist(), strict=True):
        during = range(bisect_right(frames, first - 1), bisect_right(frames, change - 1))
        own = [row for row in during if actions[row].side == loser and actions[row].in_possession]
        row = own[-1] if own else -1
        mode, winner = str(match.play_mode[change]), NOBODY
        if mode == "play_on":
            touch = int(np.searchsorted(touches.frame, change))
            challenges = actions[(row + 1 if own else during.start) : bisect_right(frames, change)]
            tackled = any(action.type == "tackle" for action in challenges)
            how = "keeper" if touches.kind[touch] == "catch" else "tackle" if tackled else "interception"
            winner = int(touches.player[touch])
        else:
            how = _lost_by_call(mode)
        rows.append((actions[row].player if own else NOBODY, row, winner, how))
    player, action, won_by = np.array([row[:3] for row in rows], np.int64).reshape(-1, 3).T
    columns = {"frame": frame, "cycle": match.cycle[frame], "side": side, "player": player, "action": action}
    columns |= {"winner": won_by, "how": np.array([row[3] for row in rows], object)}
    return columns | {"x": match.ball[frame, 0], "y": match.ball[frame, 1]}


def _lost_by_call(mode: str) -> str:
    kinds = {"out": modes.AFTER_BALL_OUT, "offside": modes.OFFSIDES, "foul": modes.FOULS, "fault": modes.FAULTS}
    return next((how for how, names in kinds.items() if mode in names), "keeper")
