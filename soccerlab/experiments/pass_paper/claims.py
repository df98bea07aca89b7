"""The verdict on the pass paper's claims, and where its planner loses the ball."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from itertools import compress

import numpy as np
import pandas as pd

from soccerlab.experiments.drill import drill_table
from soccerlab.experiments.efficiency import (
    PAPER_ARMS,
    PAPER_ATTEMPTS,
    PAPER_FULL_MS,
    PAPER_SHARES,
    REPAIRED_ARMS,
    WITH,
    WITHOUT,
    stopped_at,
)
from soccerlab.experiments.results import FOLDER, read_result
from soccerlab.intervals import Estimate, mean_interval
from soccerlab.passing.paper import PAPER_CRITERIA, Criteria, PaperPlanner, PassGraph
from soccerlab.passing.paper.criteria import GROUPS
from soccerlab.progress import with_progress
from soccerlab.trials import plan_kicks, play_out, records
from soccerlab.world.motion import roll_distance
from soccerlab.world.numeric import Floats
from soccerlab.world.scene import Scene

STORED_DRILL = FOLDER / "pass_paper/results/server_trials.csv.xz"
RISES, WINS_EARLY, WINS_AGAIN = "Efficiency rises with the budget", "Assessment wins early", "Assessment wins again"
DRILL_START, DRILL_PAPER, DRILL_REPAIRED = "stopped at once", f"{WITH}, {PAPER_FULL_MS:g} ms", "repaired, finished"
_ROUNDING = 1e-9
_KICKER_CYCLES = 10  # by then even the softest pass has left the kicker
# The paper's ten budgets in thirds.
EARLY, MIDDLE, LATE = list(PAPER_SHARES[1:4]), list(PAPER_SHARES[4:8]), list(PAPER_SHARES[8:])
KEPT, REBOUND, CLAMPED, CHECKED, SKIPPED, OVERLOOKED, OTHER = FATES = (
    "kept",
    "lost, having been aimed into the kicker",
    "lost, the moving ball allowing less than V_min",
    "lost to an interceptor whom it had checked",
    "lost to an interceptor whom it had skipped",
    "lost to an opponent who was no interceptor",
    "out, offside or never reached",
)


def verdicts(trials: pd.DataFrame, assessed: str = WITH, unassessed: str = WITHOUT) -> pd.DataFrame:
    """Each claim as a difference in points of efficiency that is positive if it is true, from `efficiency_trials`.

    A claim "holds" if the 95 % interval, paired by scene, lies above 0, "fails" if it lies below, and is
    otherwise "not shown". `scenes_agreeing` is the percentage of scenes whose own difference is positive.
    """
    with_it, without_it = _by_scene(trials, assessed), _by_scene(trials, unassessed)
    lead = with_it - without_it
    early, middle, late = (lead[third].mean(axis=1) for third in (EARLY, MIDDLE, LATE))
    return _judged(
        (RISES, "50 ms minus 5 ms", with_it[LATE[-1]] - with_it[EARLY[0]]),
        (WINS_EARLY, "its lead at 5 to 15 ms", early),
        ("Its lead then shrinks", "that lead minus the lead at 20 to 35 ms", early - middle),
        (WINS_AGAIN, "its lead at 40 to 50 ms", late),
        ("Assessment is better overall", "its lead over the ten budgets", lead.mean(axis=1)),
    )


def readable_verdicts(table: pd.DataFrame) -> pd.DataFrame:
    """A table of verdicts as text."""
    points = [Estimate(row.points, row.low, row.high).text("+.1f") for row in table.itertuples()]
    agreeing = table.scenes_agreeing.map("{:.0f} %".format)
    columns = {"measure": table.measure, "points": points, "scenes that agree": agreeing, "verdict": table.verdict}
    return pd.DataFrame(columns).set_index(table.claim)


def verdicts_side_by_side(table: pd.DataFrame) -> pd.DataFrame:
    """The verdicts of several experiments as text: a row for each claim, and a column for each experiment."""
    text = table.verdict + ": " + readable_verdicts(table).points.to_numpy()
    return table.assign(text=text).pivot_table("text", ["claim", "measure"], "experiment", aggfunc="first", sort=False)


def pass_fates(
    scenes: Iterable[Scene], planner: PaperPlanner = PAPER_ARMS[WITH], *, attempts: int = PAPER_ATTEMPTS, seed: int = 0
) -> pd.DataFrame:
    """A row a scene: the finished plan's `speed`, and the percentage of its play-outs that met each of `FATES`."""
    rows = {}
    for number, scene in enumerate(with_progress(scenes, "Following passes", "scene")):
        graph = planner.graph(scene)
        if graph.plan is not None:
            played = play_out(scene, graph.plan.velocity, repeats=attempts, seed=np.random.default_rng([seed, number]))
            roles, flaw = _roles(graph), _flaw(graph, graph.plan.velocity)
            losses = [roles.get(player, OTHER) for player in played.first.tolist()]
            fates = np.where(played.kept, KEPT, flaw or losses)
            rows[number] = [np.hypot(*graph.plan.velocity), *(100.0 * np.mean(fates == fate) for fate in FATES)]
    return pd.DataFrame.from_dict(rows, orient="index", columns=["speed", *FATES]).rename_axis("scene")


def hits_kicker(scene: Scene, velocity: Floats) -> bool:
    """Whether, without noise, the ball would end one of its first cycles inside the coasting kicker."""
    kind, server, kicker = scene.player_type(scene.kicker), scene.physics.server, scene.players[scene.kicker]
    cycles = np.arange(1.0, _KICKER_CYCLES + 1)[:, None]
    ball = scene.ball[:2] + roll_distance(velocity, cycles, server.ball_decay)
    body = kicker[:2] + roll_distance(kicker[2:4], cycles, kind.player_decay)
    return bool(np.linalg.norm(ball - body, axis=1).min() < kind.player_size + server.ball_size)


def plan_arm_kicks(scenes: Sequence[Scene]) -> pd.DataFrame:
    """The kicks at the ends of the curves, as a table for the real server's `play_kicks`.

    They are both arms' at the paper's first and last budget, the kick of no budget, and the repaired planner's.
    """
    planners = {
        _drill_arm(name, share): stopped_at(share, planner)
        for name, planner in PAPER_ARMS.items()
        for share in (EARLY[0], LATE[-1])
    }
    planners |= {DRILL_START: stopped_at(0.0, PAPER_ARMS[WITH]), DRILL_REPAIRED: REPAIRED_ARMS[WITH]}
    return pd.concat(plan_kicks(planner, scenes, name=name) for name, planner in planners.items())


def drill_ends() -> pd.DataFrame:
    """The `drill_table` of the stored trials of `plan_arm_kicks`, with leads over the kick of no budget."""
    return drill_table(read_result(str(STORED_DRILL)), baseline=DRILL_START)


def drill_verdicts(trials: pd.DataFrame | None = None) -> pd.DataFrame:
    """The claims that `plan_arm_kicks` can decide, with no judge involved; by default from the stored trials."""
    trials = read_result(str(STORED_DRILL)) if trials is None else trials.reset_index(drop=True)
    kept = (100.0 * records.kept(trials)).groupby([records.scene_numbers(trials), trials.chosen_by]).mean().unstack()
    first, last, first_without, last_without = (
        kept[_drill_arm(name, share)] for name in (WITH, WITHOUT) for share in (EARLY[0], LATE[-1])
    )
    return _judged(
        (RISES, "50 ms minus 5 ms", last - first),
        (WINS_EARLY, "its lead at 5 ms", first - first_without),
        (WINS_AGAIN, "its lead at 50 ms", last - last_without),
    )


def random_criteria(seed: int) -> Criteria:
    """The paper's criteria with weights drawn evenly from all that sum to 1: does a result hang on our weights?"""
    generator = np.random.default_rng(seed)
    return _weighted(lambda count: generator.dirichlet(np.ones(count)).tolist())


def equal_criteria() -> Criteria:
    """The paper's criteria, with equal weights in each group."""
    return _weighted(lambda count: [1.0 / count] * count)


def _weighted(weights: Callable[[int], list[float]]) -> Criteria:
    groups = {}
    for group in GROUPS:
        criteria = PAPER_CRITERIA.group(group)
        pairs = zip(criteria, weights(len(criteria)), strict=True)
        groups[group] = tuple(replace(each, weight=weight) for each, weight in pairs)
    return Criteria(**groups)


def _by_scene(trials: pd.DataFrame, planner: str) -> pd.DataFrame:
    table = trials[trials.planner == planner].pivot_table("efficiency", "scene", "share")
    budgets = EARLY + MIDDLE + LATE
    if len(table) < 2 or not set(budgets) <= set(table.columns):
        raise ValueError(f"a verdict needs trials of {planner!r} on two scenes or more, at the shares 0.1, 0.2 ... 1")
    return table[budgets]


def _judged(*claims: tuple[str, str, pd.Series]) -> pd.DataFrame:
    rows = []
    for claim, measure, differences in claims:
        differences = differences.dropna()  # Scenes in which the real server has not played both kicks.
        points, low, high = mean_interval(differences)
        verdict = "holds" if low > 0.0 else "fails" if high < 0.0 else "not shown"
        rows.append((claim, measure, points, low, high, 100.0 * (differences > _ROUNDING).mean(), verdict))
    return pd.DataFrame(rows, columns=["claim", "measure", "points", "low", "high", "scenes_agreeing", "verdict"])


def _drill_arm(planner: str, share: float) -> str:
    return f"{planner}, {PAPER_FULL_MS * share:g} ms"


def _flaw(graph: PassGraph, velocity: Floats) -> str | None:
    """What spoils the kick itself, whatever the opponents do."""
    if hits_kicker(graph.scene, velocity):
        return REBOUND
    if graph.chosen and graph.chosen.power and np.hypot(*velocity) < graph.chosen.power.slowest - _ROUNDING:
        return CLAMPED
    return None


def _roles(graph: PassGraph) -> dict[int, str]:
    """What the planner had made of each opponent."""
    roles = dict.fromkeys(graph.scene.opponents.tolist(), OVERLOOKED)
    for receiver in graph.receivers:
        if graph.plan is not None and receiver.player == graph.plan.receiver:
            roles |= dict.fromkeys([each.player for each in receiver.interceptors], CHECKED)
            if graph.chosen and graph.chosen.powered:
                considered = graph.chosen.fan.considered[:, graph.chosen.index]
                skipped = {each.player for each in compress(graph.opponents, ~considered)}
                roles |= {each.player: SKIPPED for each in receiver.interceptors if each.player in skipped}
    return roles
