"""A recorded decision of a live player in words, beside what the planner makes of his belief."""

from typing import Any

import numpy as np

from soccerlab.passing import ActionPlanner
from soccerlab.world.pitch import player_name
from soccerlab.world.scene_checks import SceneError

_RATED_AS = {"pass": "pass", "shot": "shot", "dribble": "dribble", "carry": "dribble", "hold": "hold"}


def explain_decision(decision: Any, planner: ActionPlanner | None = None) -> str:
    """What he did, what that was worth on what he believed, and the best action. `decision` is a row of
    `load_decisions`. The values are those of `planner`, by default that of `plan_action`."""
    if not hasattr(decision, "scene") or not isinstance(getattr(decision, "kind", None), str):
        raise ValueError(f"this needs one row of load_decisions, such as .iloc[0], not a {type(decision).__name__}")
    planner, scene = planner or ActionPlanner(), decision.scene
    lines = [f"Cycle {decision.cycle}, {player_name(decision.player)}: {decision.kind}."]
    step = scene.ball[2:] if decision.kind == "carry" else np.array([decision.vx, decision.vy])
    try:
        best = planner(scene)
    except SceneError as error:
        return f"{lines[0]} No action can be rated on what he believed: {error.cause}."
    if decision.kind in _RATED_AS and np.isfinite(step).all():
        lines += [planner.rate(scene, step, _RATED_AS[decision.kind]).explain(), ""]
    return "\n".join([*lines, "The best action on what he believed:", best.explain()])
