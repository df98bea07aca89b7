"""The comparison of planners on the real server: its scenes, its arms and its tables."""

from contextlib import suppress

import numpy as np
import pandas as pd

from soccerlab.experiments.latex import ScoreTable
from soccerlab.experiments.scenes import logged_pass_scenes
from soccerlab.experiments.statistics import probability_scores
from soccerlab.intervals import estimates_in, mean_interval
from soccerlab.logs import MatchSources
from soccerlab.passing.plan import Budget, Plan, Planner
from soccerlab.trials import records
from soccerlab.world.pitch import facing_right
from soccerlab.world.scene import Scene
from soccerlab.world.vision import believed_scene

TEAM = "team"
_ARM = records.ARM_COLUMNS


def drill_scenes(matches: MatchSources, count: int | None = None, seed: int = 0) -> tuple[list[Scene], pd.DataFrame]:
    """A seeded list of logged passes that the drill can set: the staged scenes, and the teams' own kicks in them.

    `count` of them, by default all, are drawn from the `matches` by `seed`. Scenes in which only a long-legged kicker
    reaches the ball are left out. A logged kick includes its noise, so it may be too strong for one command; it becomes
    the nearest that is not.
    """
    scenes: list[Scene] = []
    velocities, sources = [], []
    for logged in logged_pass_scenes(matches, seed=seed).itertuples():
        if len(scenes) == count:
            break
        with suppress(ValueError):
            scene = records.staged(logged.scene)
            step = facing_right(np.array([logged.vx, logged.vy]), logged.scene.side)
            velocities.append(scene.kicked_velocity(*scene.kick_command(step)))
            scenes.append(scene)
            sources.append(logged.match)
    if count is not None and len(scenes) < count:
        raise ValueError(f"these matches hold {len(scenes)} scenes for the drill, not {count}")
    kicks = records.kick_table(scenes, velocities, TEAM)
    return scenes, pd.concat([pd.Series(sources, name="match"), kicks], axis=1)


def on_noisy_view(planner: Planner, seed: int = 0) -> Planner:
    """The same planner, given the scene as the kicker would believe it and not the true one.

    `seed` decides what he has seen.
    """
    generator = np.random.default_rng(seed)

    def plan(scene: Scene, budget: Budget) -> Plan | None:
        return planner(believed_scene(scene, generator), budget)

    return plan


def drill_table(trials: pd.DataFrame | None = None, baseline: str = TEAM) -> pd.DataFrame:
    """One row for each defending team and chooser of kicks in the drill's `trials`; by default the stored proof.

    kept          the share of attempts kept; no plan counts as a loss
    gain          metres of progress per attempt, 0 unless kept
    gain_if_kept  the same over kept passes
    extra_*       the lead over `baseline`, paired by scene

    Each has a 95 % interval over scenes, in `*_low` and `*_high`.
    """
    trials = records.stored_trials("proof") if trials is None else trials.reset_index(drop=True)
    scores = trials[_ARM].assign(
        scene=records.scene_numbers(trials), kept=records.kept(trials).astype(float), gain=records.gain(trials)
    )
    reference = scores[scores.chosen_by == baseline].groupby(["defenders", "scene"])[["kept", "gain"]].mean()
    rows = []
    for (defenders, chosen_by), arm in scores.groupby(_ARM, sort=False):
        kept = arm[arm.kept == 1.0]
        paired = arm.join(reference.add_prefix("baseline_"), ["defenders", "scene"], how="inner")
        paired = paired[paired.chosen_by != baseline]
        rows.append(
            {"defenders": defenders, "chosen_by": chosen_by, "attempts": len(arm)}
            | mean_interval(arm.kept, arm.scene).columns("kept")
            | mean_interval(arm.gain, arm.scene).columns("gain")
            | mean_interval(kept.gain, kept.scene).columns("gain_if_kept")
            | mean_interval(paired.kept - paired.baseline_kept, paired.scene).columns("extra_kept")
            | mean_interval(paired.gain - paired.baseline_gain, paired.scene).columns("extra_gain")
        )
    return pd.DataFrame(rows)


def readable_drill_table(table: pd.DataFrame) -> pd.DataFrame:
    """A `table` of `drill_table` as text, each figure with its interval."""
    columns = {
        "kept": ("kept, %", 100.0, ".1f"),
        "gain": ("gain, m", 1.0, ".1f"),
        "gain_if_kept": ("gain if kept, m", 1.0, ".1f"),
        "extra_kept": ("extra kept, points", 100.0, "+.1f"),
        "extra_gain": ("extra gain, m", 1.0, "+.1f"),
    }
    text = ScoreTable(table[[*_ARM, "attempts"]].copy())
    for name, (title, scale, form) in columns.items():
        text[title] = [estimate.text(form) for estimate in estimates_in(table, name, scale)]
    return text.sort_values("defenders", kind="stable").set_index(_ARM)


def chosen_kick_scores(trials: pd.DataFrame | None = None) -> pd.DataFrame:
    """Whether the probabilities of the chosen kicks held: the mean `stated`, the share `kept`, and the scores.

    `trials` are the drill's; by default the stored proof.
    """
    trials = records.stored_trials("proof") if trials is None else trials
    rows = [
        {"defenders": defenders, "chosen_by": chosen_by, "attempts": len(arm), "stated": arm.probability.mean()}
        | mean_interval(records.kept(arm), records.scene_numbers(arm)).columns("kept")
        | probability_scores(records.kept(arm), arm.probability)
        for (defenders, chosen_by), arm in trials[trials.probability.notna()].groupby(_ARM, sort=False)
    ]
    return pd.DataFrame(rows)
