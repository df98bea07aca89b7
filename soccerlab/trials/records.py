"""Tables of kicks and trials: one row each, with the whole scene in its columns.

In every row the attackers are on the left, the kicker is l11, and all players have the default type.
"""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from soccerlab.data import DATA
from soccerlab.files import StrPath, home_expanded, replacing
from soccerlab.world import modes
from soccerlab.world.numeric import Floats
from soccerlab.world.pitch import PLAYERS, TEAM_SIZE, player_name
from soccerlab.world.scene import Scene, checked_scene

KICKER = TEAM_SIZE - 1  # l11
BALL_COLUMNS = ["b_x", "b_y", "b_vx", "b_vy"]
PLAYER_COLUMNS = [
    f"{player_name(player)}_{quantity}" for player in range(PLAYERS) for quantity in ("x", "y", "vx", "vy", "body")
]
SCENE_COLUMNS = BALL_COLUMNS + PLAYER_COLUMNS
KICK_COLUMNS = ["kick_vx", "kick_vy"]
RESULT_COLUMNS = ["outcome", "first", "cycles", "end_x", "end_y"]
ARM_COLUMNS = ["defenders", "chosen_by"]
TRIAL_COLUMNS = ["attackers", "defenders", *KICK_COLUMNS, *SCENE_COLUMNS]  # what makes two trials the same
DECIMALS = 3
STORED = ("train", "test", "chosen", "proof")


def stored_trials(name: str) -> pd.DataFrame:
    """The trials of this `name` in `STORED`, which were played on the real server. The manual describes each set."""
    if name not in STORED:
        raise ValueError(f"there are no stored trials {name!r}; choose from {', '.join(STORED)}")
    return pd.read_csv(trials_file(name))


def trials_file(name: str) -> Path:
    return DATA / "drill" / f"{name}.csv.xz"


def store_trials(trials: pd.DataFrame, path: StrPath, replace: Sequence[str]) -> pd.DataFrame:
    """Add trials to the table in a file, which need not exist, and return the whole.

    They take the place of the stored rows that agree with one of them in the columns `replace`. All others stay.
    """
    trials, path = trials.round(DECIMALS), home_expanded(path)
    if path.exists():
        stored = pd.read_csv(path)
        if missing := [column for column in (*replace, *SCENE_COLUMNS) if column not in stored]:
            raise ValueError(f"{path}: this is no table of trials, since it lacks the column {missing[0]}")
        both = pd.concat([stored, trials], ignore_index=True)
        keys = both.groupby(list(replace), dropna=False, sort=False).ngroup()
        trials = both[(both.index >= len(stored)) | ~keys.isin(keys[len(stored) :])]
    # With the rows of a scene side by side, the file is a fraction of the size.
    trials = trials.iloc[np.argsort(scene_numbers(trials).to_numpy(), kind="stable")].reset_index(drop=True)
    with replacing(path) as draft:
        trials.to_csv(draft, index=False, lineterminator="\n")
    return trials


def succeeded(trials: pd.DataFrame) -> pd.Series:
    """Kept or scored: what a planner's probability is the chance of."""
    return kept(trials) | trials.outcome.str.startswith("goal_l")


def kept(trials: pd.DataFrame) -> pd.Series:
    return trials.outcome == "kept"


def gain(trials: pd.DataFrame) -> pd.Series:
    """The ball's progress in x, in metres, where it was kept; 0 elsewhere."""
    return (trials.end_x - trials.b_x).where(kept(trials), 0.0)


def scene_numbers(trials: pd.DataFrame) -> pd.Series:
    """A number that the rows of one scene share: the unit of every split and bootstrap."""
    return trials.groupby(SCENE_COLUMNS, sort=False).ngroup()


def scene_arrays(trials: pd.DataFrame) -> tuple[Floats, Floats]:
    """The balls (rows, 4) and the players (rows, 22, 5)."""
    missing = [column for column in SCENE_COLUMNS if column not in trials]
    if missing:
        raise ValueError(f"the table lacks {len(missing)} of a scene's columns, such as {missing[0]}")
    balls, players = (np.array(trials[each], dtype=float, order="C") for each in (BALL_COLUMNS, PLAYER_COLUMNS))
    return balls, players.reshape(-1, PLAYERS, 5)


def scenes_of(trials: pd.DataFrame) -> list[Scene]:
    return [Scene(ball, players, KICKER) for ball, players in zip(*scene_arrays(trials), strict=True)]


def trial_scene(trial: pd.Series) -> Scene:
    """The scene of one trial, such as `stored_trials("test").iloc[0]`. Its kick is `kick_vx` and `kick_vy`."""
    if not isinstance(trial, pd.Series):
        raise ValueError(
            f"this needs one row of a table of trials, such as trials.iloc[0], not a {type(trial).__name__}"
        )
    return scenes_of(trial.to_frame().T)[0]


def kick_table(
    scenes: Sequence[Scene], velocities: ArrayLike, chosen_by: str, probabilities: Sequence[float | None] | None = None
) -> pd.DataFrame:
    """One kick for each scene, which must be `staged` already, with the chance that its chooser gives it."""
    rows = [np.concatenate([scene.ball, scene.players.ravel()]) for scene in scenes]
    kicks = pd.DataFrame(np.reshape(velocities, (len(scenes), 2)), columns=KICK_COLUMNS)
    kicks.insert(0, "chosen_by", chosen_by)
    kicks["probability"] = np.array(probabilities, dtype=float)
    return kicks.join(pd.DataFrame(np.reshape(rows, (-1, len(SCENE_COLUMNS))), columns=SCENE_COLUMNS))


def staged(scene: Scene) -> Scene:
    """The scene as the drill sets it: attacking +x, l11 as the kicker, and rested players of the default type.

    A ValueError says why, if the drill cannot set it.
    """
    checked_scene(scene).require_playable()
    if scene.mode != modes.PLAY_ON:
        raise ValueError(f"the drill sets open play only, not {scene.mode}")
    scene = scene.attacking_right()
    if not scene.active.all():
        raise ValueError(f"the drill needs all {PLAYERS} players, and this scene has {scene.active.sum()}")
    if scene.goalkeepers != (0, TEAM_SIZE) or scene.kicker in scene.goalkeepers:
        raise ValueError("the drill needs l1 and r1 in goal, and an outfield player as the kicker")
    players = scene.players.round(DECIMALS)
    players[[scene.kicker, KICKER]] = players[[KICKER, scene.kicker]]
    neck = np.zeros(PLAYERS)
    neck[KICKER] = scene.neck[scene.kicker]  # The trainer cannot set the others', but this one tells what he sees.
    scene = Scene(scene.ball.round(DECIMALS), players, KICKER, neck)
    scene.require_kickable()
    return scene
