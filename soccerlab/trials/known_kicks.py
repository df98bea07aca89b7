"""Kicks whose end is known, from the drill and from logs, as the tables that the pass model learns from.

The columns are those of `passing.default.chances.find_chances`, and `source`, which says who chose the kick.
"""

from contextlib import suppress

import numpy as np
import pandas as pd

from soccerlab.logs import Match
from soccerlab.logs.events import SLOWEST_PASS
from soccerlab.trials import records
from soccerlab.world import modes
from soccerlab.world.pitch import LEFT, NOBODY, PLAYERS, TEAM_SIZE, facing_right, player_index, swap_player
from soccerlab.world.scene import Scene
from soccerlab.world.vision import FELT_WITHIN, believed_scene

_OLDEST = 30  # cycles


def drilled_kicks(trials: pd.DataFrame) -> pd.DataFrame:
    """The drill's trials in which there was a kick."""
    trials = trials[trials.kick_vx.notna()]
    return pd.DataFrame(
        {
            "scene": records.scenes_of(trials),
            "vx": trials.kick_vx,
            "vy": trials.kick_vy,
            "called": False,
            "kept": records.kept(trials),
            "goal": trials.outcome.str.startswith("goal_l"),
            "first": [player_index(name) if isinstance(name, str) else NOBODY for name in trials["first"]],
            "cycles": trials.cycles,
            "end_x": trials.end_x,
            "end_y": trials.end_y,
            "source": trials.chosen_by,
        }
    ).reset_index(drop=True)


def logged_kicks(match: Match) -> pd.DataFrame:
    """A match's passes, and the fast kicks that do not count as passes: goals, and those that are cut short."""
    touches = match.touches
    frames, passes = touches.frame.to_numpy(), match.passes.set_index("frame")
    fast = np.hypot(touches.vx, touches.vy) >= SLOWEST_PASS
    rows = []
    for kick in touches[fast & (touches.kind == "kick") & ~touches.contested & match.play_on[frames]].itertuples():
        later = frames[frames > kick.frame]
        end = min(match.play_ends[kick.frame], later[0] if len(later) else len(match))
        takers = touches.player.to_numpy()[frames == end] if end > kick.frame else np.array([], int)
        rivals = takers[takers // TEAM_SIZE != kick.side]
        first = rivals[0] if len(rivals) else takers[0] if len(takers) else NOBODY
        goal = first == NOBODY and match.play_mode[min(end + 1, len(match) - 1)] == modes.GOALS[kick.side]
        is_pass = kick.frame in passes.index
        if kick.player in takers or not (is_pass or goal or len(takers)):
            continue
        vx, vy, end_x, end_y = facing_right(np.array([kick.vx, kick.vy, *match.ball[end, :2]]), kick.side)
        rows.append(
            {
                "scene": match.scene(kick.frame, kicker=kick.player).attacking_right(),
                "vx": vx,
                "vy": vy,
                "called": True,
                "kept": passes.kept[kick.frame] if is_pass else len(takers) == 1 and not len(rivals),
                "goal": goal,
                "first": first if kick.side == LEFT or first == NOBODY else swap_player(first),
                "cycles": end - kick.frame,
                "end_x": end_x,
                "end_y": end_y,
                "source": "pass" if is_pass else "goal" if goal else "short",
            }
        )
    return pd.DataFrame(rows)


def made_up_beliefs(match: Match, count: int, seed: int = 0) -> list[tuple[Scene, Scene]]:
    """Scenes of open play, each with a belief that its kicker might have had of it.

    Half are those of `believed_scene`. In the others he has not seen some players for up to 30 cycles, and has them
    where the log had them then.
    """
    generator = np.random.default_rng(seed)
    frames = np.flatnonzero(match.can_kick.any(axis=1) & match.play_on)
    # Dribbles hold most of those frames, so the passes get half of the places.
    passes = np.intersect1d(match.passes.frame, frames)
    frames = np.concatenate([generator.permutation(passes)[: count // 2], generator.permutation(frames)])[:count]
    pairs = []
    for number, frame in enumerate(frames[match.play_ends[frames] > frames].tolist()):
        scene = match.scene(frame)
        belief = believed_scene(scene, generator)
        if number % 2:
            ages = np.minimum(generator.geometric(generator.uniform(0.08, 0.4), PLAYERS), min(frame, _OLDEST))
            then = match.players[frame - ages, np.arange(PLAYERS)]
            stale = (generator.random(PLAYERS) < generator.uniform(0.1, 0.7)) & (scene.ball_distances > FELT_WITHIN)
            stale &= match.active[frame - ages, np.arange(PLAYERS)] & match.play_on[frame - ages]
            belief = belief.replace(
                players=np.where(stale[:, None], then, belief.players), ages=np.where(stale, ages, belief.ages)
            )
        pairs.append((scene, belief))
    return pairs


def real_beliefs(match: Match, decisions: pd.DataFrame) -> list[tuple[Scene, Scene]]:
    """The true scene beside each belief of `soccerlab.team.load_decisions`, in open play."""
    pairs = []
    for decision in decisions.itertuples():
        with suppress(ValueError):  # He only thought that he could kick.
            belief, scene = decision.scene, match.scene(cycle=decision.cycle, kicker=decision.player)
            belief.require_kickable()
            if scene.mode == belief.mode == modes.PLAY_ON:
                pairs.append((scene, belief))
    return pairs
