"""The pass board's words: the planners' cards, the budget, and what to do about a scene without a plan."""

import math

from soccerlab.passing import ActionPlan, ExplainedPlan, Plan, why_no_pass
from soccerlab.passing.paper import STAGES
from soccerlab.passing.side_by_side import SideBySide, why_no_plan
from soccerlab.plots.planner import SLIGHTEST_THREAT
from soccerlab.widgets.board_edits import change_mode, is_off_its_spot
from soccerlab.widgets.view import Json, describe_error, modes_in_words, rounded
from soccerlab.world import edits, modes, rules
from soccerlab.world.pitch import player_name
from soccerlab.world.scene import Scene

ALTERNATIVES = 3  # that the card of an action shows


def plan_card(plan: Plan, rating: ExplainedPlan) -> Json:
    detail = f"(kick {rating.power:.0f} {rating.direction:.0f}) gives {math.hypot(*plan.velocity):.2f} m/cycle"
    if rating.threat is not None and rating.threat_probability >= SLIGHTEST_THREAT:
        detail += f" · {player_name(rating.threat)} takes {rating.threat_probability:.0%}"
    return {
        "headline": _headline(plan, rating),
        "detail": detail,
        "receiver": None if plan.receiver is None else int(plan.receiver),
        "probability": round(rating.probability or 0.0, 2),
        "chance": chance_text(plan, rating),
        "end": rounded(rating.meeting_point),
    } | (_outlook(rating) if isinstance(rating, ActionPlan) else {})


def _outlook(plan: ActionPlan) -> Json:
    """What would follow an action, and what else was weighed: where each ends, and a line about it."""
    then, others = plan.then, plan.alternatives[:ALTERNATIVES]
    lines = [f"Worth {plan.value:+.3f} goals"]
    if then:
        lines.append(f"Then {player_name(then.scene.kicker)}: {_headline(then, then).lower()}, {then.probability:.0%}")
    lines += [f"Or {_headline(each, each).lower()}, {each.value:+.3f}: {plan.why_better(each)}" for each in others]
    return {
        "lines": lines,
        "then": then and rounded(then.meeting_point),
        "others": [rounded(each.meeting_point) for each in others],
        "stays": plan.kind in ("dribble", "hold"),
    }


def plan_line(plan: Plan, rating: ExplainedPlan) -> str:
    """A card in one line."""
    card = plan_card(plan, rating)
    return f"{card['headline']}: (kick {rating.power:.0f} {rating.direction:.0f}), {card['chance']}"


def chance_text(plan: Plan, rating: ExplainedPlan) -> str:
    """The pass model's chance, and the planner's if it states another. Each is named, as is the simulator's tally."""
    rated, stated = f"{rating.probability:.0%}", f"{plan.probability:.0%}"
    return f"{rated} to succeed by the pass model" + ("" if stated == rated else f"; {stated} by its planner")


def fault_text(work: SideBySide, name: str, scene: Scene) -> str | None:
    """Why a planner that was asked has no plan."""
    if name in work.errors:
        return sentence(describe_error(work.errors[name]))
    if name in work.plans and work.plans[name] is None:
        return sentence(why_no_pass(scene) or "it found no kick")
    return None


def budget_text(work: SideBySide) -> str:
    if work.graph is None:
        return ""
    if work.budget.steps is None:
        return f"no limit: {work.graph.steps:,} steps"
    return f"{work.budget.steps:,} steps: {work.graph.stages_done} of {len(STAGES)} stages"


def problem_text(work: SideBySide) -> str | None:
    return work.problem and sentence(modes_in_words(work.problem))


def misplaced_restart(scene: Scene) -> Json:
    """A note and its button, if the plans are for a restart that the referee would not allow from here."""
    if not is_off_its_spot(scene):
        return {}
    button = {"label": "Put it on its spot", "action": "mode", "arguments": {"mode": scene.mode}}
    return {"note": modes_in_words(f"The ball is not on the spot of a {scene.mode}."), "remedy": button}


def remedy(scene: Scene) -> Json | None:
    """The button, with its action, that brings a scene without a plan nearer to one."""
    if rules.is_stoppage(scene.mode):
        if why_no_plan(edits.fetch_ball(change_mode(scene, modes.PLAY_ON))) is None:
            return {"label": "Treat it as open play", "action": "mode", "arguments": {"mode": modes.PLAY_ON}}
    elif why_no_plan(fetched := edits.fetch_ball(scene)) is None:
        return {"label": f"Bring {player_name(fetched.kicker)} to it", "action": "fetch", "arguments": {}}
    return None


def sentence(text: str) -> str:
    """With a capital and a full stop; a player's name such as l7 keeps its small letter."""
    return (text if text[1:2].isdigit() else text[:1].upper() + text[1:]) + ("" if text.endswith(".") else ".")


def _headline(plan: Plan, rating: ExplainedPlan) -> str:
    if rating.kind in ("dribble", "hold"):
        return "Dribble" if rating.kind == "dribble" else "Hold the ball"
    if plan.receiver is None:
        return "Shot" if rating.receiver is None and rating.kind != "clearance" else "Kick"
    if rating.kind == "clearance" and isinstance(plan, ExplainedPlan):
        return "Clearance"
    named_kind = rating.receiver == plan.receiver and rating.kind != "clearance"
    return f"{f'{rating.kind.capitalize()} pass' if named_kind else 'Pass'} to {player_name(plan.receiver)}"
