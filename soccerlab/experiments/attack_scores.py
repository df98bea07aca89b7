"""The scenes on which attacks are compared, the scores of attacks, and how the built-in players move."""

from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd

from soccerlab.attacks.movement import follow_ball
from soccerlab.attacks.played import outcomes_of
from soccerlab.attacks.playing import Formations
from soccerlab.attacks.state import LONGEST_ATTACK, Host
from soccerlab.logs import Match, MatchSources, map_matches
from soccerlab.world import modes
from soccerlab.world.numeric import Floats
from soccerlab.world.pitch import HALF_WIDTH, LEFT, SIDE_OF_PLAYER, TEAM_SIZE, attack_sign
from soccerlab.world.scene import Scene

MOVEMENT_FRAMES = 30


def attack_scenes(
    matches: MatchSources, count: int | None = None, seed: int = 0, *, from_x: float = 0.0
) -> pd.DataFrame:
    """For each possession, one frame of open play in which an outfield player can kick in the opponents' half.

    The rows come in a seeded random order, and a smaller `count` gives the first of a larger one. Each has the
    `match`, `frame`, `scene`, `attackers` and `defenders`, and the `outcome` and `cycles` of the logged attack.

    from_x  take only frames with the ball so many metres into that half
    """
    table = pd.concat(map_matches(lambda match: _attacks_in(match, seed, from_x), matches), ignore_index=True)
    return table.iloc[np.random.default_rng(seed).permutation(len(table))[:count]].reset_index(drop=True)


def _attacks_in(match: Match, seed: int, from_x: float) -> pd.DataFrame:
    generator, rows = np.random.default_rng([seed, int(match.fingerprint, 16)]), []
    alone = match.play_on & (match.can_kick.sum(axis=1) == 1) & (np.abs(match.ball[:, 1]) < HALF_WIDTH)
    for side, start, end in match.possessions[["side", "start_frame", "end_frame"]].itertuples(index=False):
        span, forward = slice(start, end), attack_sign(side)
        outfield = match.can_kick[span] & ~match.goalkeeper[span] & (side == SIDE_OF_PLAYER)
        choices = start + np.flatnonzero(alone[span] & outfield.any(axis=1) & (forward * match.ball[span, 0] > from_x))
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
