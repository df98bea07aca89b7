"""Why did that goal fall? The actions before it, the one that opened the defence, and what would have been better."""

from collections.abc import Callable
from dataclasses import dataclass
from types import SimpleNamespace
from typing import Any

import numpy as np
import pandas as pd

from soccerlab.analysis.action_values import CHALLENGES, fresh_starts, possession_starts, rated_actions, value_timeline
from soccerlab.analysis.openings import LEAD_UP_FRAMES, Opening, find_openings
from soccerlab.analysis.passes import kick_scene, planner_with
from soccerlab.logs import Match
from soccerlab.logs.handouts import CopiedTables
from soccerlab.models import SHIPPED_MODELS, Models
from soccerlab.passing import ActionPlan, Budget
from soccerlab.world.numeric import Bools, Floats
from soccerlab.world.pitch import NOBODY, facing_right, player_name

COUNTER_FRAMES = 100  # A goal this soon after winning the ball is a counter-attack.
SAFER_BY = 0.2  # the least gain in the chance of keeping the ball that makes a choice better
PLAN_STEPS = 400
_LEAST_JUMP = 0.05


@dataclass(frozen=True, eq=False)
class BetterChoice:
    """What the player who lost the ball could have done instead, by the planner, which sees the whole pitch."""

    frame: int
    player: int
    ball: Floats  # (2,): where it was
    plan: ActionPlan
    played_kind: str  # what he did: a type of `Match.actions`
    played_probability: float  # that his own kick would keep the ball
    gain: float  # the plan's value minus that of his kick, in goals


@dataclass(frozen=True, eq=False)
class GoalStory(CopiedTables):
    """One goal. Frames, players and places are the log's own."""

    frame: int  # of the kick that scored
    cycle: int
    side: int  # whose goal it is
    scorer: int  # -1 if the log does not show him
    own_goal: bool
    score: tuple[int, int]  # left and right, with this goal
    origin: str  # "set play", "counter-attack" or "build-up"
    # The rows of `rated_actions` that led to it, from the loss of the ball if that was recent, each with the
    # scorers' chance before and after it: chance_from and chance_to. They are NaN for a challenge to the scoring kick.
    actions: pd.DataFrame
    jump_action: int  # the label of the row among them that raised the scorers' chance most
    jump_frame: int  # where that action starts
    jump_from: float  # their chance before it
    jump_to: float  # and after it
    better: BetterChoice | None
    sentence: str
    opening: Opening  # where the line stood, who was free, and where the beaten defender should have been

    @property
    def decisive(self) -> str:
        """The kind of action that opened the defence: one of `OPENINGS`."""
        return self.opening.kind

    @property
    def beaten(self) -> int | None:
        """The defender who could best have stopped it; None if nobody could."""
        return self.opening.beaten


def goal_stories(match: Match, *, better_choices: bool = True, models: object = None) -> list[GoalStory]:
    """The story of each goal of a `match`, without those of a shoot-out.

    With `better_choices`, the planner looks for what the side that lost the ball could have done. `models` are your
    own, or their files, to use in place of the shipped ones.

    >>> import soccerlab as sl
    >>> len(goal_stories(sl.sample_match(), better_choices=False))
    3
    """
    own = Models.of(models)
    return tell_goals(match, rated_actions(match, models=own), better_choices, own)


def tell_goals(
    match: Match,
    actions: pd.DataFrame,
    better_choices: bool,
    models: Models = SHIPPED_MODELS,
    openings: list[Opening] | None = None,
) -> list[GoalStory]:
    openings = find_openings(match, actions, models, goals_only=True) if openings is None else openings
    opened = {opening.finish: opening for opening in openings if opening.goal}
    stories, score, starts, fresh = [], match.scores[0].tolist(), possession_starts(match), fresh_starts(match)
    # Plain arrays, since a match has many goals and each step of pandas takes about a millisecond.
    columns, losses, touches = _arrays(actions), _arrays(match.losses), _arrays(match.touches)
    frames = columns["frame"]
    for number, opening in opened.items():
        goal, side = _row(columns, number), opening.side
        own_goal = goal.result == "own_goal"
        score[side] += 1
        since = int(starts[goal.frame])
        if match.side_in_possession[goal.frame] != side and since and match.side_in_possession[since - 1] == side:
            since = int(starts[since - 1])  # The defenders had only just got to the ball.
        first = max(since, goal.frame - LEAD_UP_FRAMES, fresh[goal.frame])
        lost = (losses["side"] != side) & (losses["frame"] >= max(first - 1, fresh[goal.frame]))
        lost &= losses["frame"] <= goal.frame
        lost_with = losses["action"][lost & (losses["action"] >= 0)]
        rows = np.union1d(np.flatnonzero((frames >= first) & (frames <= goal.frame)), lost_with)
        measured = np.concatenate([columns["value_from"][rows], columns["value_to"][rows]])
        chances = value_timeline(match, measured, models=models)[:, side].reshape(2, -1)
        chances[:, (columns["value_to"][rows] > match.play_ends[goal.frame]) & (rows != number)] = np.nan
        chances[1, rows == number] = 1.0
        lead_up = actions.take(rows).assign(chance_from=chances[0], chance_to=chances[1])
        rank = _jump(chances, columns["type"][rows], rows == number)
        jump = int(rows[rank]), int(frames[rows[rank]]), float(chances[0, rank]), float(chances[1, rank])
        better = None
        if better_choices and len(lost_with):
            better = _better_choice(match, _row(columns, lost_with[0]), touches, models)
        won_in_this_play = lost & (losses["winner"] != NOBODY) & (match.play_ends[losses["frame"]] >= goal.frame)
        quick = (won_in_this_play & (losses["frame"] >= goal.frame - COUNTER_FRAMES)).any()
        origin = "set play" if pd.notna(goal.set_play) and not own_goal else "counter-attack" if quick else "build-up"
        sentence = _sentence(goal, origin, opening, int(columns["player"][opening.action]), better)
        stories.append(
            GoalStory(
                *(goal.frame, goal.cycle, side, goal.player, own_goal, (score[0], score[1]), origin, lead_up),
                *(*jump, better, sentence, opening),
            )
        )
    return stories


def _arrays(table: pd.DataFrame) -> dict[str, np.ndarray]:
    return {str(name): column.to_numpy() for name, column in table.items()}


def _row(columns: dict[str, np.ndarray], number: int) -> Any:
    return SimpleNamespace(**{name: values.item(number) for name, values in columns.items()})


def _jump(chances: Floats, types: np.ndarray, is_goal: Bools) -> int:
    """The scoring kick always ends at 1, and a won ball repeats the kick that lost it: others go first."""
    rises = np.nan_to_num(chances[1] - chances[0]) - 1e-6 * np.isin(types, CHALLENGES)
    return int(np.where(is_goal, _LEAST_JUMP, rises).argmax())


def _better_choice(match: Match, loss: Any, touches: dict[str, np.ndarray], models: Models) -> BetterChoice | None:
    his = (touches["player"] == loss.player) & (touches["frame"] >= loss.frame) & (touches["frame"] <= loss.end_frame)
    planner = planner_with(models)
    for kick in (_row(touches, number) for number in np.flatnonzero(his)[-1:]):
        # If his last touch was a duel, the kick before it had kept the ball in his reach, and is not what lost it.
        alone = kick.kind == "kick" and not kick.contested and not np.isnan(kick.vx)
        if alone and (scene := kick_scene(match, kick.frame, kick.player)):
            dribbled = loss.type == "dribble"
            played = planner.rate(scene, (kick.vx, kick.vy), "dribble" if dribbled else "pass")
            if dribbled and played.receiver != kick.player:  # The planner cannot read it as what he did.
                return None
            plan, chance = planner(scene, Budget(steps=PLAN_STEPS)), played.probability or 0.0
            if (plan.probability or 0.0) >= chance + SAFER_BY and (gain := plan.value - played.value) > 0:
                return BetterChoice(kick.frame, kick.player, scene.ball[:2], plan, loss.type, chance, gain)
    return None


def _sentence(goal: Any, origin: str, opening: Opening, opener: int, better: BetterChoice | None) -> str:
    how = {"set play": f"after a {in_words(str(goal.set_play))}", "counter-attack": "on a counter-attack"}
    who = "A goal fell" if goal.player == NOBODY else f"{player_name(goal.player)} scored"
    parts = [f"{who}{' an own goal' * (goal.result == 'own_goal')} {how.get(origin, 'from open play')}."]
    by = "" if opener == NOBODY or opening.kind in ("loss near the goal", "rebound") else f" by {player_name(opener)}"
    line = "" if np.isnan(opening.line) else f", when the last defender stood {opening.line:.0f} m from the goal line"
    parts.append(f"A {opening.kind}{by} opened the defence at cycle {opening.cycle}{line}.")
    if opening.free is not None and not np.isnan(opening.room):
        parts.append(f"{player_name(opening.free)} had the ball {opening.room:.1f} m from the nearest defender.")
    if opening.beaten is not None:
        parts.append(
            f"{player_name(opening.beaten)} could best have stopped it: {move_in_words(opening)}, he would have "
            f"cut the chance from {opening.chance:.0%} to {opening.best_chance:.0%}."
        )
    if better:
        parts.append(
            f"{player_name(better.player)} lost the ball with a {in_words(better.played_kind)} that had "
            f"{better.played_probability:.0%} to succeed; {plan_in_words(better.plan)} had "
            f"{better.plan.probability:.0%}, and was worth {better.gain:.2f} goals more."
        )
    return " ".join(parts).replace(" a in", " an in")


def plan_in_words(plan: ActionPlan, name: Callable[[int], object] = player_name) -> str:
    """Such as "a pass to l9", "a shot" or "holding the ball"."""
    if plan.receiver is None or plan.kind in ("dribble", "clearance"):
        return f"a {plan.kind}"
    return "holding the ball" if plan.kind == "hold" else f"a pass to {name(plan.receiver)}"


def move_in_words(opening: Opening) -> str:
    """From where the beaten defender stood to his best place, such as "3 m deeper and 1 m further inside"."""
    assert opening.place is not None and opening.best_place is not None
    (x, y), (best_x, best_y) = facing_right(np.array([opening.place, opening.best_place]), opening.side)
    inwards = (y - best_y) * np.sign(y or y - best_y)
    moves = ((best_x - x, "deeper", "further up"), (inwards, "further inside", "further outside"))
    return " and ".join(f"{abs(m):.0f} m {more if m > 0 else less}" for m, more, less in moves if abs(m) > 0.5)


def action_in_words(action: Any, name: Callable[[int], object] = player_name) -> str:
    """A row of `Match.actions` without its player, such as "pass to l9", "dribble, failed" or "foul"."""
    words = in_words(action.type)
    if action.receiver != NOBODY:
        return f"{words} to {name(action.receiver)}"
    if _has_failed(action):
        return f"{words}, {'no goal' if action.at_goal else 'failed'}"
    told = isinstance(action.result, str) and action.result not in ("success", "fail")
    return f"{words}, {in_words(action.result)}" if told else words


def _has_failed(action: Any) -> bool:
    """In the table, a foul without a card fails too."""
    return action.result == "fail" and action.type not in ("foul", "fault")


def in_words(action_type: str) -> str:
    """`kick-in` for `kick_in`, and `free kick` for `free_kick`."""
    hyphenated = {"kick_in": "kick-in", "kick_off": "kick-off", "keeper_pick_up": "catch", "shoot_out": "penalty"}
    return hyphenated.get(action_type, action_type.replace("_", " "))
