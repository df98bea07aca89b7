"""What the match viewer shows beside the pitch, as plain data: the chances of scoring, an action, a goal's story."""

from typing import Any

import numpy as np

from soccerlab.analysis.goals import GoalStory, action_in_words, plan_in_words
from soccerlab.widgets.view import Json, rounded
from soccerlab.world.numeric import Floats
from soccerlab.world.pitch import NOBODY, player_name

_CHART_POINTS = 600  # about one for each pixel


def value_chart(timeline: Floats) -> list[list[float]] | None:
    """Each side's highest chance in equal stretches of the match, so that no peak is lost; None if it has none."""
    if np.isnan(timeline).all():
        return None
    starts = np.unique(np.linspace(0, len(timeline), _CHART_POINTS, endpoint=False).astype(int))
    return rounded(np.maximum.reduceat(np.nan_to_num(timeline), starts).T)


def action_row(action: Any) -> Json:
    """A row of `rated_actions`."""
    who = "" if action.player == NOBODY else f"{player_name(action.player)} "
    text = who + action_in_words(action)
    return {
        "frame": int(action.frame),
        "cycle": int(action.cycle),
        "side": int(action.side),
        "player": None if action.player == NOBODY else int(action.player),
        "text": text,
        "value_added": rounded(action.value_added),
        "line": rounded([(action.x, action.y), (action.end_x, action.end_y)], 1),
    }


def goal_row(story: GoalStory) -> Json:
    who = "" if story.scorer == NOBODY else player_name(story.scorer) + ", own goal" * story.own_goal
    return {
        "frame": int(story.frame),
        "cycle": int(story.cycle),
        "side": int(story.side),
        "score": story.score,
        "who": who,
    }


def story_panel(story: GoalStory) -> Json:
    rows = [action_row(row) | {"jump": bool(row.Index == story.jump_action)} for row in story.actions.itertuples()]
    for row, rise in zip(rows, rounded(story.actions.chance_to - story.actions.chance_from), strict=True):
        row["rise"] = rise
    panel: Json = {"sentence": story.sentence, "actions": rows, "better": None}
    panel["last_frame"] = int(story.actions.end_frame.max())
    if better := story.better:
        kick = plan_in_words(better.plan).removeprefix("a ")
        panel["better"] = {
            "frame": int(better.frame),
            "text": f"{player_name(better.player)} {kick}",
            "end": rounded(better.plan.meeting_point),
        }
    return panel
