"""Kicks whose end is known, from the drill and from logs, as the tables that the pass model learns from.

The columns are those of `passing.fitting.find_chances`, and `source`, which says who chose the kick.
"""

import numpy as np
import pandas as pd

from soccerlab.logs import Match, modes
from soccerlab.logs.events import SLOWEST_PASS
from soccerlab.trials import records
from soccerlab.world.motion import COLLISION_REBOUND, roll_distance
from soccerlab.world.numeric import Bools
from soccerlab.world.physics import PlayerType, ServerParams
from soccerlab.world.pitch import LEFT, NOBODY, TEAM_SIZE, facing_right, player_index, swap_player


def set_down_on_kicker(trials: pd.DataFrame) -> Bools:
    """The stored "train" and "test" trials in which the ball did not leave as the table says.

    Their recorder set the ball before the players. Where the kicker had drifted onto its place during the last
    held cycle, the server made them collide, which all but stopped the ball before the kick. The rule reads only
    the scene. soccerlab's own drill does not have this fault.
    """
    balls, players = records.scene_arrays(trials)
    kicker = players[:, records.KICKER]
    distance = np.hypot(*(balls[:, :2] - kicker[:, :2] - kicker[:, 2:4]).T)
    return distance < PlayerType().player_size + ServerParams().ball_size


def true_kicks(trials: pd.DataFrame) -> pd.DataFrame:
    """Stored "train" or "test" trials, with the velocities that the ball really had: see `set_down_on_kicker`."""
    change = (COLLISION_REBOUND - 1.0) * trials[["b_vx", "b_vy"]].to_numpy() * set_down_on_kicker(trials)[:, None]
    return trials.assign(
        **{f"{name}_v{axis}": trials[f"{name}_v{axis}"] + change[:, column]
           for name in ("b", "kick") for column, axis in enumerate("xy")}
    )  # fmt: skip


def as_played(trials: pd.DataFrame) -> pd.DataFrame:
    """`true_kicks`, but only where the ball's end bears it out: at the rim of the rule, noise decided.

    This reads how a trial ended, so it is for training and never for a score.
    """

    def strayed(table: pd.DataFrame) -> pd.Series:
        rolled = roll_distance(1.0, table.cycles, ServerParams().ball_decay)
        return np.hypot(*(table[f"end_{axis}"] - table[f"b_{axis}"] - rolled * table[f"kick_v{axis}"] for axis in "xy"))

    corrected = true_kicks(trials)
    return corrected.mask(strayed(trials) < strayed(corrected), trials, axis=0)


def drilled_kicks(trials: pd.DataFrame) -> pd.DataFrame:
    """The drill's trials, without those that say nothing about the kick."""
    # The referee may still hold an offside mark against the kicker from the trial before.
    stale_offside = (trials.outcome == "offside_l") & (trials.cycles == 1) & trials["first"].isna()
    trials = trials[~stale_offside & trials.kick_vx.notna()]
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
