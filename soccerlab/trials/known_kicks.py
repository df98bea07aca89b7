"""Kicks whose end is known, from the drill and from logs, as the tables that the pass model learns from.

The columns are those of `passing.default.candidates.find_candidates`, and `source`, which says who chose the kick.
"""

from contextlib import suppress
from typing import Any

import numpy as np
import pandas as pd

from soccerlab.logs import Match
from soccerlab.logs.kick_types import SLOWEST_PASS
from soccerlab.trials import records
from soccerlab.world import modes
from soccerlab.world.numeric import Floats
from soccerlab.world.pitch import NOBODY, PLAYERS, TEAM_SIZE, as_left_team, facing_right, player_index
from soccerlab.world.scene import Scene
from soccerlab.world.vision import FELT_WITHIN, believed_scene

_OLDEST = 30  # cycles
_USUAL_SPEEDS = {"pass": 2.2, "shot": 2.8}  # m/cycle


def training_trials() -> pd.DataFrame:
    """The stored trials that the pass model learns from."""
    return pd.concat(map(records.stored_trials, ("train", "chosen"))).dropna(subset="kick_vx", ignore_index=True)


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
    touches, passes = match.touches, set(match.passes.frame)
    fast = np.hypot(touches.vx, touches.vy) >= SLOWEST_PASS
    chosen = fast & (touches.kind == "kick") & ~touches.contested & match.play_on[touches.frame.to_numpy()]
    rows = []
    for kick in touches[chosen].itertuples():
        end = _end_of(match, kick.frame, kick.player)
        if end and (kick.frame in passes or end["goal"] or end["first"] != NOBODY):
            vx, vy = facing_right(np.array([kick.vx, kick.vy]), kick.side)
            source = "pass" if kick.frame in passes else "goal" if end["goal"] else "short"
            scene = match.scene(kick.frame, kicker=kick.player).attacking_right()
            rows.append({"scene": scene, "vx": vx, "vy": vy, "called": True, **end, "source": source})
    return pd.DataFrame(rows)


def believed_kicks(match: Match, decisions: pd.DataFrame) -> pd.DataFrame:
    """The passes and shots among `soccerlab.team.load_decisions`: what the kicker believed and meant, and what came
    of it. `truth` is the true scene. A kick that an opponent disturbed is among them, and is given again in its true
    scene, because a log alone does not say what such a kick was meant to be.
    """
    touches = match.touches
    meant = decisions[decisions.kind.isin(["pass", "shot"])].rename(columns={"vx": "meant_vx", "vy": "meant_vy"})
    made = meant.merge(
        touches.loc[match.play_on[touches.frame.to_numpy()], ["cycle", "player", "frame", "vx", "vy", "contested"]]
    )
    rows = []
    for kick in made.itertuples():
        end, belief = _end_of(match, kick.frame, kick.player), kick.scene.attacking_right()
        if not end or kick.scene.mode != modes.PLAY_ON:
            continue
        vx, vy = facing_right(_meant_step(kick), kick.scene.side)
        with suppress(ValueError):  # The server let him kick a ball that the log has just out of his reach.
            truth = match.scene(kick.frame, kicker=kick.player).attacking_right()
            row = {"vx": vx, "vy": vy, "called": kick.called or kick.kind == "shot", **end}
            rows.append(row | {"scene": belief, "truth": truth, "source": f"believed {kick.kind}"})
            rows += [row | {"scene": truth, "source": "disturbed"}] * kick.contested
    return pd.DataFrame(rows)


def _meant_step(kick: Any) -> Floats:
    if not np.isnan(kick.meant_vx):
        return np.array([kick.meant_vx, kick.meant_vy])
    # A file of version 1 has only his target, and the log has his speed only if he kicked alone.
    way = np.array([kick.target_x, kick.target_y]) - kick.scene.ball[:2]
    speed = _USUAL_SPEEDS[kick.kind] if kick.contested or np.isnan(kick.vx) else np.hypot(kick.vx, kick.vy)
    return way * speed / max(np.hypot(*way), 1e-9)


def _end_of(match: Match, frame: int, kicker: int) -> dict[str, Any] | None:
    """How the kick in this frame ended, as its own team sees the pitch; None if the kicker fetched it himself."""
    frames, side = match.touches.frame.to_numpy(), kicker // TEAM_SIZE
    later = frames[frames > frame]
    end = min(match.play_ends[frame], later[0] if len(later) else len(match))
    takers = match.touches.player.to_numpy()[frames == end] if end > frame else np.array([], int)
    if kicker in takers:
        return None
    rivals = takers[takers // TEAM_SIZE != side]
    first = rivals[0] if len(rivals) else takers[0] if len(takers) else NOBODY
    as_pass = match.passes.kept.to_numpy()[match.passes.frame.to_numpy() == frame]
    return {
        "kept": as_pass[0] if len(as_pass) else len(takers) == 1 and not len(rivals),
        "goal": first == NOBODY and match.play_mode[min(end + 1, len(match) - 1)] == modes.GOALS[side],
        "first": as_left_team(first, side),
        **end_at(match, frame, end, side),
    }


def end_at(match: Match, frame: int, end: int, side: int) -> dict[str, Any]:
    """When and where an action of one side ended, and where the players then were, as that side sees the pitch.

    `conceded` is what its opponents let in over the whole match.
    """
    end_x, end_y = facing_right(match.ball[end, :2], side)
    places = facing_right(np.where(match.active[end, :, None], match.players[end, :, :2], np.nan), side)
    places = places[as_left_team(np.arange(PLAYERS), side)]
    return {"cycles": end - frame, "end_x": end_x, "end_y": end_y, "end_places": places, "conceded": match.score[side]}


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
        try:
            scene.require_playable()
        except ValueError:  # He is down, or the ball is out.
            continue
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
            scene.require_kickable()
            if scene.mode == belief.mode == modes.PLAY_ON:
                pairs.append((scene, belief))
    return pairs
