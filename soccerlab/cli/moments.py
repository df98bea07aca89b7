"""Commands on one moment of a match. Each imports what it needs, so that `--help` is quick."""

import math
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option

import soccerlab as sl
from soccerlab.cli.output import PICTURE_ENDINGS, AsJson, Overwrite, check_output, print_json, say

Log = Annotated[Path | None, Argument(help="A log in any format; by default the sample match.")]
Frame = Annotated[int | None, Option(help="The position in the log, from 0.")]
Cycle = Annotated[int | None, Option(help="The monitor's clock. Without it or --frame, a pass is picked.")]
Picture = Annotated[Path | None, Option(help="Save a picture: NAME.png, .svg or .pdf.")]


def demo(
    log: Log = None,
    frame: Frame = None,
    cycle: Cycle = None,
    out: Annotated[Path, Option("--out", "-o", help="NAME.png, .svg or .pdf.")] = Path("soccerlab-demo.png"),
    overwrite: Overwrite = False,
) -> None:
    """Plan a pass and an action, forecast the play and save their picture."""
    from soccerlab.forecast import HORIZONS
    from soccerlab.forecast.truth import forecast_summary
    from soccerlab.passing.paper import PaperPlanner
    from soccerlab.plots.figures import moment_figure, save_figure
    from soccerlab.world import SceneError

    check_output(out, [log], overwrite=overwrite, endings=PICTURE_ENDINGS)
    match, frame = _moment(log, frame, cycle)
    say(_heading(match, frame), "")
    scene = graph = best = None
    try:
        (moment := match.scene(frame)).require_kickable()
    except SceneError as error:
        say(f"There is no pass to plan: {error.cause}.", "")
    else:
        scene, graph, best = moment, PaperPlanner().graph(moment), sl.plan_pass(moment)
        say("The paper's planner:", *_plan_lines(scene, sl.plan_pass(scene, method="paper")))
        say("soccerlab's best pass:", *_plan_lines(scene, best))
        say("soccerlab's best action:", *_plan_lines(scene, sl.plan_action(scene)), "")
    forecasts = {}
    for name, method in (("SPPM", "sppm"), ("soccerlab", "default")):
        forecasts[name] = sl.load_forecaster(method=method).predict(match, [frame])[0]
        say(f"{name}'s forecast:", *map(_forecast_line, forecast_summary(match, frame, forecasts[name], HORIZONS)))
    save_figure(moment_figure(match, frame, scene=scene, graph=graph, plan=best, forecasts=forecasts), out)
    say("", f"Saved {out}")


def plan(
    log: Annotated[Path | None, Argument(help="A log in any format, or a saved scene; by default the sample.")] = None,
    frame: Frame = None,
    cycle: Cycle = None,
    kicker: Annotated[str | None, Option(help="Such as l7; by default whoever can kick.")] = None,
    method: Annotated[str, Option(help="default, paper or repaired.")] = "default",
    budget_ms: Annotated[
        float | None, Option(help="Stop after this long; by default, when more would hardly help.")
    ] = None,
    budget_steps: Annotated[int | None, Option(help="Stop after this much work, which repeats exactly.")] = None,
    ambition: Annotated[float | None, Option(help="Of the default planner: 0 is safest, 1 boldest.")] = None,
    model: Annotated[
        list[Path] | None, Option(help="Of the default planner: a pass or value model of `soccerlab fit`; repeat it.")
    ] = None,
    picture: Picture = None,
    overwrite: Overwrite = False,
    as_json: AsJson = False,
) -> None:
    """Plan the best action and the best pass in one frame of a log, or in a saved scene."""
    from soccerlab.models import Models
    from soccerlab.world import SceneError, player_name
    from soccerlab.world.scene_file import is_saved

    if picture:
        check_output(picture, [log, *(model or ())], overwrite=overwrite, endings=PICTURE_ENDINGS)
    for option, value in (("--ambition", ambition), ("--model", model or None)):
        if value is not None and method != "default":
            raise ValueError(f"{option} is a setting of the default planner alone")
    if log and is_saved(log):
        if frame is not None or cycle is not None:
            raise ValueError(f"{log}: a saved scene is one moment, so leave out --frame and --cycle")
        scene = sl.load_scene(log)
        scene = scene if kicker is None else scene.replace(kicker=kicker)
        heading, place = log.name, {"file": str(log), "frame": None, "cycle": None}
    else:
        match, frame = _moment(log, frame, cycle)
        scene, heading, place = match.scene(frame, kicker=kicker), _heading(match, frame), _place(match, frame)
    try:
        scene.require_kickable()
    except SceneError as error:
        where = place["file"] if frame is None else f"{place['file']}, frame {frame} (cycle {place['cycle']})"
        raise SceneError(error.cause, str(where)) from None
    options: dict[str, Any] = {} if ambition is None else {"ambition": ambition}
    own, budget = Models.of(model or None), sl.Budget(budget_ms, budget_steps)
    if own.forecaster is not None:
        raise ValueError("--model takes a pass model or a value model here, and one of these files is a forecaster")
    options |= {"model": own.passes} if own.passes else {}
    best = sl.plan_pass(scene, budget, method=method, **options)
    action = sl.plan_action(scene, budget, value_model=own.value, **options) if method == "default" else None
    if picture:
        from soccerlab.plots.figures import plan_figure, save_figure

        save_figure(plan_figure(scene, action or best, heading), picture)
    if as_json:
        plans = {"plan": best and _plan_fields(best), "action": action and _plan_fields(action)}
        print_json(place | {"kicker": player_name(scene.kicker)} | plans)
    elif action:
        say(heading, f"{player_name(scene.kicker)} has the ball. His best action:", *_plan_lines(scene, action))
        say("His best single pass or shot, by the ground that it gains:", *_plan_lines(scene, best))
    else:
        say(heading, f"{player_name(scene.kicker)} has the ball:", *_plan_lines(scene, best))


def forecast(
    log: Log = None,
    frame: Frame = None,
    cycle: Cycle = None,
    horizon: Annotated[list[int] | None, Option(help="Cycles ahead; repeat it. By default 5 10 20 30 50.")] = None,
    method: Annotated[str, Option(help="The shipped model to use: default, sppm or markov.")] = "default",
    model: Annotated[Path | None, Option(help="A model saved by `soccerlab fit`, in its place.")] = None,
    picture: Picture = None,
    overwrite: Overwrite = False,
    as_json: AsJson = False,
) -> None:
    """Forecast where the ball goes from one frame of a log."""
    from soccerlab.forecast import HORIZONS
    from soccerlab.forecast.truth import forecast_summary

    if picture:
        check_output(picture, [log, model], overwrite=overwrite, endings=PICTURE_ENDINGS)
    horizons = horizon or HORIZONS
    forecaster = sl.load_forecaster(model, method=method)
    match, frame = _moment(log, frame, cycle)
    maps = forecaster.predict(match, [frame], horizons)[0]
    rows = forecast_summary(match, frame, maps, horizons)
    if picture:
        from soccerlab.plots.figures import moment_figure, save_figure

        forecasts = {model.name if model else method: maps}
        save_figure(moment_figure(match, frame, forecasts=forecasts, horizons=horizons), picture)
    if as_json:
        print_json(_place(match, frame) | {"forecasts": rows})
    else:
        say(_heading(match, frame), *map(_forecast_line, rows))


def _moment(log: Path | None, frame: int | None, cycle: int | None) -> tuple["sl.Match", int]:
    from soccerlab.experiments.scenes import opening_frame

    if frame is not None and cycle is not None:
        raise ValueError("give --frame or --cycle, not both")
    match = sl.sample_match() if log is None else sl.read_match(log)
    if frame is None:
        return match, opening_frame(match) if cycle is None else match.frame_at(cycle)
    if not 0 <= frame < len(match):
        raise ValueError(f"{match.source}: there is no frame {frame}; frames run from 0 to {len(match) - 1}")
    return match, frame


def _heading(match: "sl.Match", frame: int) -> str:
    return f"{match.teams[0]} against {match.teams[1]}, cycle {match.cycle[frame]} (frame {frame})"


def _place(match: "sl.Match", frame: int) -> dict[str, Any]:
    return {"file": match.source, "frame": frame, "cycle": match.cycle[frame]}


def _plan_lines(scene: "sl.Scene", plan: "sl.Plan | None") -> list[str]:
    from soccerlab.passing.default.explained import ExplainedPlan

    if plan is None:
        return [f"  There is nobody to pass to: {sl.why_no_pass(scene)}."]
    text = plan.explain() if isinstance(plan, ExplainedPlan) else str(plan)
    return [f"  {line}" for line in text.splitlines()]


def _plan_fields(plan: "sl.Plan") -> dict[str, Any]:
    from soccerlab.passing import ActionPlan, ExplainedPlan
    from soccerlab.world import player_name

    def named(player: int | None) -> str | None:
        return None if player is None else player_name(player)

    fields = {name: getattr(plan, name) for name in ("velocity", "power", "direction", "probability")}
    fields["value"] = plan.value if math.isfinite(plan.value) else None  # A planner that was cut short may have none.
    if isinstance(plan, ExplainedPlan):
        fields |= {name: getattr(plan, name) for name in ("kind", "meeting_point", "meeting_cycles")}
        fields |= {"threat": named(plan.threat), "alternatives": [_plan_fields(each) for each in plan.alternatives]}
    if isinstance(plan, ActionPlan):
        fields["then"] = plan.then and _plan_fields(plan.then)
    return {"receiver": named(plan.receiver)} | fields


def _forecast_line(row: dict[str, Any]) -> str:
    answer = "no answer"
    if best := row["likeliest"]:
        x, y = best["centre"]
        answer = f"zone {best['zone']:2} around ({x:3.0f}, {y:3.0f}), {best['probability']:4.0%}"
    truth = "play had stopped" if row["true_zone"] is None else f"the ball was in zone {row['true_zone']}"
    return f"  in {row['horizon']:2} cycles: {answer}; {truth}"
