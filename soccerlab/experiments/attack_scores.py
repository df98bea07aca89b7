"""The scenes on which attacks are compared, the scores of attacks, and how the built-in players move."""

from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from soccerlab.attacks.movement import follow_ball
from soccerlab.attacks.played import OUTCOMES, Attacks, outcomes_of
from soccerlab.attacks.playing import Formations
from soccerlab.attacks.state import LONGEST_ATTACK, Host
from soccerlab.intervals import Estimate, mean_interval, wilson_interval
from soccerlab.logs import Match, MatchSources, flags, map_matches
from soccerlab.world import modes
from soccerlab.world.numeric import Floats
from soccerlab.world.pitch import HALF_WIDTH, LEFT, SIDE_OF_PLAYER, TEAM_SIZE, attack_sign
from soccerlab.world.scene import Scene

MOVEMENT_FRAMES = 30


def attack_scenes(matches: MatchSources, count: int | None = None, seed: int = 0) -> pd.DataFrame:
    """For each possession, one frame of open play in which an outfield player can kick in the opponents' half.

    They come from these `matches`, in a random order that follows from `seed`, and a smaller `count` gives the first of
    a larger one. Each has the `match`, `frame`, `scene`, `attackers` and `defenders`, and the `outcome` and `cycles` of
    the logged attack.
    """
    table = pd.concat(map_matches(lambda match: _attacks_in(match, seed), matches), ignore_index=True)
    return table.iloc[np.random.default_rng(seed).permutation(len(table))[:count]].reset_index(drop=True)


def _attacks_in(match: Match, seed: int) -> pd.DataFrame:
    generator, rows = np.random.default_rng([seed, int(match.fingerprint, 16)]), []
    alone = match.play_on & (match.can_kick.sum(axis=1) == 1) & (np.abs(match.ball[:, 1]) < HALF_WIDTH)
    for side, start, end in match.possessions[["side", "start_frame", "end_frame"]].itertuples(index=False):
        span, forward = slice(start, end), attack_sign(side)
        outfield = match.can_kick[span] & ~match.goalkeeper[span] & (side == SIDE_OF_PLAYER)
        outfield &= match.state[span] & flags.ON_THE_GROUND == 0
        choices = start + np.flatnonzero(alone[span] & outfield.any(axis=1) & (forward * match.ball[span, 0] > 0.0))
        if len(choices):
            frame = int(generator.choice(choices))
            teams = match.teams[side], match.teams[1 - side]
            rows.append((Path(match.source).name, frame, match.scene(frame), *teams, *_logged_end(match, frame, side)))
    return pd.DataFrame(rows, columns=["match", "frame", "scene", "attackers", "defenders", "outcome", "cycles"])


def _logged_end(match: Match, frame: int, side: int) -> tuple[str, int]:
    """The outcome and the cycles of the attack from a frame on, by the rules of `play_attack`."""
    touches = match.touches
    theirs = touches.frame[(touches.frame >= frame) & (touches.side != side) & (touches.kind == "kick")].to_numpy()
    losses = theirs[~match.can_kick[theirs, side * TEAM_SIZE : (side + 1) * TEAM_SIZE].any(axis=1)] + 1
    end = min(match.play_ends[frame] + 1, frame + LONGEST_ATTACK, len(match) - 1, *losses[:1])
    mode = str(match.play_mode[end])
    call = modes.PLAY_MODES.index(mode if side == LEFT else modes.swap_sides(mode))
    return str(outcomes_of(np.array(call), np.array(end in losses[:1]))), int(end - frame)


def attack_records(played: Attacks) -> pd.DataFrame:
    """A row for each attack that was `played`: `attack`, `defence`, `scene`, `repeat`, `outcome`, `cycles`, `value`."""
    scene, repeat = np.indices(played.outcome.shape)
    columns: dict[str, ArrayLike] = {
        "scene": scene,
        "repeat": repeat,
        "outcome": played.outcome,
        "cycles": played.cycles,
        "value": played.value,
    }
    names = {"attack": played.attack, "defence": played.defence}
    return pd.DataFrame(names | {name: np.ravel(values) for name, values in columns.items()})


def attack_table(played: Attacks | Iterable[Attacks] | pd.DataFrame) -> pd.DataFrame:
    """For each pair of policies, the `goal_rate` and the mean `value`, with 95 % intervals over scenes.

    It also has the share of each other outcome, and the mean `cycles`. `played` is one or more results of
    `play_attack`, or their `attack_records`.
    """
    if not isinstance(played, pd.DataFrame):
        results = [played] if isinstance(played, Attacks) else played  # Each gets its row, whatever its names.
        return pd.concat([attack_table(attack_records(each)) for each in results], ignore_index=True)
    rows = [
        {"attack": attack, "defence": defence, "attacks": len(own)}
        | _goal_rate(own).columns("goal_rate")
        | mean_interval(own.value, own.scene).columns("value")
        | {outcome: np.mean(own.outcome == outcome) for outcome in OUTCOMES[1:]}
        | {"cycles": own.cycles.mean()}
        for (attack, defence), own in played.groupby(["attack", "defence"], sort=False)
    ]
    return pd.DataFrame(rows)


def _goal_rate(records: pd.DataFrame) -> Estimate:
    """A bootstrap is too sure of a rate near 0 or 1, so the interval is never narrower than Wilson's."""
    goals = records.outcome == "goal"
    over_scenes, least = mean_interval(goals, records.scene), wilson_interval(int(goals.sum()), len(goals))
    return Estimate(least.value, np.fmin(over_scenes.low, least.low), np.fmax(over_scenes.high, least.high))


class MovementTrials(NamedTuple):
    """Spells of 30 frames of unbroken play: the ball follows its logged path, and the judge moves the players."""

    scenes: list[Scene]
    paths: Floats  # (spells, 30, 4)
    start: Floats  # (spells, 22, 2): the logged places; NaN for the absent
    end: Floats

    @classmethod
    def of(cls, match: Match, every: int = 10) -> "MovementTrials":
        frames = np.arange(0, len(match), every)
        frames = frames[match.play_on[frames] & (match.play_ends[frames] >= frames + MOVEMENT_FRAMES)]
        scenes = [match.scene(frame, kicker=int(match.active[frame].argmax())) for frame in frames]
        places = np.where(match.active[..., None], match.players[..., :2], np.nan)
        paths = match.ball[frames[:, None] + np.arange(1, MOVEMENT_FRAMES + 1)]
        return cls(scenes, paths, places[frames], places[frames + MOVEMENT_FRAMES])

    def errors(self, formations: Formations = (None, None), host: Host | None = None) -> Floats:
        """(spells,): the built-in players' mean distance, in metres, from the logged places at the end."""
        return self.errors_of(follow_ball(self.scenes, self.paths, formations, host))

    def errors_of(self, places: Floats) -> Floats:
        return np.nanmean(np.linalg.norm(places - self.end, axis=-1), axis=1)
