"""From the touches of one unbroken stretch of play to its actions. docs/logs.md states each type's rule."""

import math
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from itertools import groupby, pairwise, zip_longest
from operator import attrgetter
from typing import NamedTuple

from soccerlab.logs import kick_types
from soccerlab.logs.control import Control
from soccerlab.logs.tracking import Tracking
from soccerlab.world import modes
from soccerlab.world.pitch import NOBODY, TEAM_SIZE

PASS_TYPES = ("pass", "cross")  # what is meant wherever a user reads "pass"
SHORTEST_DRIBBLE = 3.0  # m, as in SPADL


class Touch(NamedTuple):
    frame: int
    player: int
    side: int
    kind: str
    step: kick_types.Point
    two_sided: bool


@dataclass(slots=True)
class Action:
    """A row of `Match.actions`."""

    frame: int
    player: int
    side: int
    type: str
    result: str | None
    end_frame: int
    step: kick_types.Point = (math.nan, math.nan)
    touches: int = 1
    receiver: int = NOBODY
    at_goal: bool = False
    on_target: bool = False
    call: str | None = None
    in_possession: bool = True  # as against a challenge that did not win the ball


@dataclass
class Play:
    """The touches between a start of play and the referee's next call, without one that he penalised."""

    match: Tracking
    control: Control
    touches: list[Touch]
    stop: int  # the last frame
    call: str  # the mode that follows
    restarts: Mapping[tuple[int, int], tuple[str, str | None]]  # by frame and side: the type, and what led to it

    def actions(self) -> list[Action]:
        self.next_touch = dict(pairwise([*dict.fromkeys(touch.frame for touch in self.touches), self.stop]))
        self.touched = {(touch.frame, touch.side) for touch in self.touches}
        self.to_save: set[tuple[int, int]] = set()  # the frame and side of the touch that follows a shot on target
        spells, challenges = self._spells()
        latest: dict[tuple[int, int], Action] = {}
        for touch in challenges:
            action = latest[touch.frame, touch.player] = self._challenge(touch)
            before = latest.get((touch.frame - 1, touch.player))
            if before and before.type == action.type == "tackle":  # A duel over several cycles is one tackle.
                action.touches += latest.pop((before.frame, before.player)).touches
        actions = list(latest.values())
        for spell, following in zip_longest(spells, [spell[0] for spell in spells[1:]]):
            actions += self._of_spell(spell, following)
        actions.sort(key=attrgetter("frame"))
        self._mark_saves(actions)
        return actions

    def _spells(self) -> tuple[list[list[Touch]], list[Touch]]:
        """Each player's run of kicks while his side has the ball; and the touches of the side that does not."""
        spells: list[list[Touch]] = []
        challenges = []
        for (frame, side), together in groupby(self.touches, attrgetter("frame", "side")):
            last = spells[-1][-1] if spells else None
            holder = last.player if last else NOBODY
            # Of team-mates who touch it at once, one stands for all.
            touch = max(together, key=lambda one: (one.kind == "catch", one.player == holder))
            settled = not touch.two_sided or touch.player == holder or self.control.next_side[frame] == side
            if (frame, side) not in self.restarts and (self.control.side[frame] != side or not settled):
                challenges.append(touch)
            elif last and touch.player == holder and touch.kind == last.kind == "kick" and not self._comes_back(last):
                spells[-1].append(touch)
            else:
                spells.append([touch])
        return spells, challenges

    def _comes_back(self, touch: Touch) -> bool:
        """Whether this is a shot that a post or an opponent stops, so that his side can only have the rebound."""
        frame, end, side = touch.frame, self.next_touch[touch.frame], touch.side
        # A post may have cut the very first step short.
        if not (math.hypot(*touch.step) >= kick_types.SLOWEST_PASS or kick_types.near_a_post(self.match, frame)):
            return False
        if kick_types.hits_post(self.match, frame, end, side):
            return True
        at_goal, _ = kick_types.aim(self.match, frame, side, touch.step)
        return at_goal and ((end, side) not in self.touched or kick_types.hits_opponent(self.match, frame, end, side))

    def _of_spell(self, spell: list[Touch], following: Touch | None) -> Iterator[Action]:
        first, last = spell[0], spell[-1]
        if restart := self.restarts.get((first.frame, first.side)):
            # A kick may take a few touches; if he goes on from there, the rest is a spell of its own.
            count = next((at for at, touch in enumerate(spell) if self._far_apart(first, touch)), len(spell))
            action = self._release(spell[count - 1], spell[count] if count < len(spell) else following)
            if action.type == "clearance":
                action.result = "fail"
            action.frame, action.touches, (action.type, action.call) = first.frame, count, restart
            yield action
            if count < len(spell):
                yield from self._of_spell(spell[count:], following)
            return
        if first.kind != "kick":
            yield self._challenge(first, in_possession=True)
            return
        if self._saves(first.frame, first.player):
            # The kick that stops a shot is no pass, wherever the ball goes. What he does next is a spell of its own.
            yield Action(first.frame, first.player, first.side, "save", None, self.next_touch[first.frame], first.step)
            if spell[1:]:
                yield from self._of_spell(spell[1:], following)
            return
        if self.control.side[first.frame - 1] == 1 - first.side:
            way = self._way_of_winning(first)
            yield Action(first.frame, first.player, first.side, way, "success", first.frame, first.step)
        action = self._release(last, following)
        if action.type == "dribble":
            action.frame, action.step, action.touches = first.frame, first.step, len(spell)
        elif self._far_apart(first, last):
            yield Action(
                first.frame, first.player, first.side, "dribble", "success", last.frame, first.step, len(spell) - 1
            )
        else:
            action.touches = len(spell)
        yield action

    def _release(self, touch: Touch, following: Touch | None) -> Action:
        """What a player's last kick was."""
        frame, player, side = touch.frame, touch.player, touch.side
        action = Action(frame, player, side, "pass", "fail", self.next_touch[frame], touch.step)
        receiver, received_at = self._receiver(side, following)
        if receiver == NOBODY or received_at > action.end_frame or not following or self._comes_back(touch):
            self._aim(action)
        if action.at_goal:
            action.type = "shot"
        elif receiver != NOBODY:
            action.result, action.end_frame = "success", received_at
            action.type, action.receiver = ("dribble", NOBODY) if receiver == player else ("pass", receiver)
        elif self._meant_for_himself(touch, action.end_frame):
            action.type, action.result = "dribble", self._kept(touch)
        elif kick_types.is_clearance(self.match, frame, player, touch.step):
            action.type, action.result = "clearance", "success"
        if action.type == "pass" and kick_types.is_cross(self.match, frame, action.end_frame, side):
            action.type = "cross"
        if action.result == "fail" and self.control.next_side[frame] == NOBODY:
            action.result = None
        return action

    def _receiver(self, side: int, following: Touch | None) -> tuple[int, int]:
        """Who of this side has the ball next, and in which frame. One who is fouled need not have touched it."""
        if following and following.side == side:
            return following.player, following.frame
        if not following and self.call in modes.FOULS[1 - side :: 2]:
            return kick_types.nearest(self.match, self.stop, side), self.stop
        return NOBODY, self.stop

    def _meant_for_himself(self, touch: Touch, end_frame: int) -> bool:
        if end_frame == self.stop and self.call == modes.OFFSIDES[touch.side]:
            return False
        soft = not math.hypot(*touch.step) >= kick_types.SLOWEST_PASS
        return touch.two_sided or (soft and kick_types.nearest(self.match, end_frame, touch.side) == touch.player)

    def _aim(self, action: Action) -> None:
        frame, side = action.frame, action.side
        if frame == self.touches[-1].frame and self.call == modes.GOALS[side]:
            action.at_goal = action.on_target = True
        elif kick_types.hits_post(self.match, frame, action.end_frame, side):
            action.at_goal, action.on_target = True, False
        else:
            action.at_goal, action.on_target = kick_types.aim(self.match, frame, side, action.step)
        if action.on_target:
            self.to_save.add((action.end_frame, 1 - side))

    def _challenge(self, touch: Touch, *, in_possession: bool = False) -> Action:
        """A tackle or a catch, or a kick that did not win the ball."""
        frame, side = touch.frame, touch.side
        action = Action(frame, touch.player, side, "tackle", self._kept(touch), self.next_touch[frame], touch.step)
        action.in_possession = in_possession
        if touch.kind == "catch":
            action.type = "keeper_pick_up"
            return action
        if action.end_frame == frame or (action.end_frame, side) not in self.touched or self._comes_back(touch):
            self._aim(action)
        goes_out = frame == self.touches[-1].frame and self.call in modes.AFTER_BALL_OUT
        if action.at_goal:
            action.type, action.result = "shot", action.result and "fail"
        elif (
            touch.kind == "kick"
            and goes_out
            and not touch.two_sided
            and kick_types.in_own_third(self.match, frame, side)
        ):
            action.type, action.result = "clearance", "success"
        elif touch.kind == "kick":
            action.type = self._way_of_winning(touch)
        return action

    def _way_of_winning(self, touch: Touch) -> str:
        opponents = self.match.can_kick[touch.frame].reshape(2, TEAM_SIZE)[1 - touch.side]
        return "tackle" if touch.two_sided or opponents.any() else "interception"

    def _kept(self, touch: Touch) -> str | None:
        next_side = self.control.next_side[touch.frame]
        return None if next_side == NOBODY else "success" if next_side == touch.side else "fail"

    def _saves(self, frame: int, player: int) -> bool:
        return (frame, player // TEAM_SIZE) in self.to_save and bool(self.match.goalkeeper[frame, player])

    def _mark_saves(self, actions: list[Action]) -> None:
        """Each succeeds, until its shot is credited with a goal."""
        for action in actions:
            if self._saves(action.frame, action.player):
                self.to_save.remove((action.frame, action.side))
                action.type, action.result = "save", "success"

    def _far_apart(self, one: Touch, other: Touch) -> bool:
        ball = self.match.ball
        return one is not other and math.dist(ball[one.frame, :2], ball[other.frame, :2]) >= SHORTEST_DRIBBLE
