"""The passes of a match: their kind, how likely each was to arrive, and the best kick that was there instead."""

from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from soccerlab.analysis.selection import map_logs
from soccerlab.logs import Match, MatchSources
from soccerlab.logs.plays import PASS_TYPES
from soccerlab.models import SHIPPED_MODELS, Models
from soccerlab.passing import ActionPlan, ActionPlanner, Budget, pass_probability
from soccerlab.passing.plan import with_options
from soccerlab.world import rules
from soccerlab.world.pitch import LEFT, NOBODY, TEAM_SIZE, facing_right, offside_line, shirt_number
from soccerlab.world.scene import Scene

PASS_KINDS = ("short", "long", "through", "cross")
LONG_PASS = 20.0  # m
_BEHIND_THE_LINE = 2.0  # m
# The pass model rates the first touch. Of the passes that it gives up, so many still reach a team-mate, deflected.
_STILL_COMPLETED = 1 / 3
REVIEW_STEPS = 150  # about 1 ms for each pass
_REVIEW = {"probability": float, "value": float, "best_receiver": int, "best_kind": str, "best_vx": float,
           "best_vy": float, "best_probability": float, "best_value": float, "missed": float}  # fmt: skip


def passes_of(match: Match) -> pd.DataFrame:
    """The passes and crosses among `match.actions`, under the same index. `kept` says that one was completed."""
    actions = match.actions
    passes = actions[actions.type.isin(PASS_TYPES)]
    return passes.assign(kept=passes.result.isin(["success", "goal"]))


def pass_kinds(match: Match) -> pd.Series:
    """One of `PASS_KINDS` for each of `passes_of`."""
    passes = passes_of(match)
    frame, side = passes.frame.to_numpy(), passes.side.to_numpy()
    x, y, end_x, end_y = passes[["x", "y", "end_x", "end_y"]].to_numpy().T
    depths = np.where(match.active[frame], facing_right(match.players[frame, :, 0], side), 0.0)
    defenders = depths.reshape(-1, 2, TEAM_SIZE)[np.arange(len(frame)), 1 - side]
    lines = np.array(list(map(offside_line, facing_right(x, side).tolist(), defenders.tolist())))
    kind = np.select(
        [passes.type.to_numpy() == "cross", facing_right(end_x, side) > lines + _BEHIND_THE_LINE],
        ["cross", "through"],
        np.where(np.hypot(end_x - x, end_y - y) > LONG_PASS, "long", "short"),
    )
    return pd.Series(kind, passes.index)


def pass_details(match: Match, models: Models = SHIPPED_MODELS) -> pd.DataFrame:
    """For each of `passes_of`: its `kind`, and `expected`, the chance that it is completed.

    That is NaN where the log does not show the kick, or its physics is not modelled.
    """
    passes = passes_of(match)
    frame, player = passes.frame.to_numpy(), passes.player.to_numpy()
    expected = np.full(len(frame), np.nan)
    for row, step in enumerate(passes[["vx", "vy"]].to_numpy()):
        if np.isfinite(step).all() and (scene := kick_scene(match, int(frame[row]), int(player[row]))):
            expected[row] = pass_probability(scene, step[None], called=True, model=models.passes)[0]
    expected += _STILL_COMPLETED * (1 - expected)
    return pd.DataFrame({"kind": pass_kinds(match), "expected": expected}, index=passes.index)


def kick_scene(match: Match, frame: int, player: int) -> Scene | None:
    """The scene of a logged kick; None if it cannot be rated, as when rounding shows the kicker just out of reach."""
    if player == NOBODY or not match.can_kick[frame, player]:
        return None
    x, y = match.ball[frame, :2].tolist()
    if rules.why_no_kick(str(match.play_mode[frame]), player // TEAM_SIZE, x, y, match.physics):
        return None
    scene = match.scene(frame, kicker=player)
    return None if scene.grounded[player] else scene


def planner_with(models: Models) -> ActionPlanner:
    return ActionPlanner(model=models.passes, value_model=models.value)


def review_passes(matches: MatchSources, *, budget_steps: int | None = REVIEW_STEPS, **options: Any) -> pd.DataFrame:
    """One row for each pass or cross of the `matches`, the worst miss first.

    `budget_steps` and `options` are those of `plan_action`, which is asked in each scene.

    One whose kick the log does not show is left out. Beside the columns of `Match.actions`:

    match, team          the log's name and the passer's team
    kept                 it was completed
    probability, value   of the pass as it left the foot
    best_*               of the planner's action; the receiver is -1 for a shot, and the passer if he should keep it
    missed               best_value - value, in goals. A lucky kick may beat what one command can promise.
    """
    review = partial(_review, planner=with_options(ActionPlanner, options), budget=Budget(steps=budget_steps))
    table = pd.concat(map_logs(review, matches, "Reviewing passes"), ignore_index=True)
    return table.sort_values("missed", ascending=False, kind="stable", ignore_index=True)


def review_by_player(review: pd.DataFrame) -> pd.DataFrame:
    """A `review` of `review_passes`, summed up by team and shirt.

    It has the passes, how many were completed (`kept`) and expected to be, and the mean values.
    """
    return (
        review.assign(shirt=shirt_number(review.player))
        .groupby(["team", "shirt"])
        .agg(
            passes=("kept", "size"),
            kept=("kept", "sum"),
            expected=("probability", "sum"),
            value=("value", "mean"),
            missed=("missed", "mean"),
        )
    )


def reviewed(played: ActionPlan, best: ActionPlan) -> dict[str, Any]:
    """The columns that `review_passes` gives a pass."""
    receiver = NOBODY if best.receiver is None else best.receiver
    values = (played.probability, played.value, receiver, best.kind, *best.velocity, best.probability, best.value)
    return dict(zip(_REVIEW, (*values, best.value - played.value), strict=True))


def _review(match: Match, planner: ActionPlanner, budget: Budget) -> pd.DataFrame:
    if cause := rules.why_no_kick("play_on", LEFT, 0.0, 0.0, match.physics):
        raise ValueError(f"{match.source}: {cause}")
    passes = passes_of(match).dropna(subset="vx")
    rows = {
        kick.Index: reviewed(planner.rate(scene, (kick.vx, kick.vy)), planner(scene, budget))
        for kick in passes.itertuples()
        if (scene := kick_scene(match, kick.frame, kick.player))
    }
    passes = passes.assign(match=Path(match.source).name, team=np.array(match.teams)[passes.side.to_numpy()])
    return passes.join(pd.DataFrame(rows.values(), list(rows), list(_REVIEW)).astype(_REVIEW), how="inner")
