"""The scenes on which attacks are compared, the scores of attacks, and how the built-in players move."""

from collections.abc import Mapping
from pathlib import Path

import numpy as np
import pandas as pd

from soccerlab.attacks.formation import Formation
from soccerlab.attacks.movement import follow_ball
from soccerlab.attacks.played import outcomes_of
from soccerlab.attacks.state import LONGEST_ATTACK, Host
from soccerlab.logs import Match, MatchSources, map_matches
from soccerlab.world import modes
from soccerlab.world.pitch import LEFT, SIDE_OF_PLAYER, TEAM_SIZE

MOVEMENT_FRAMES, _MOVEMENT_EVERY = 30, 10


def attack_scenes(matches: MatchSources, count: int | None = None, seed: int = 0) -> pd.DataFrame:
    """For each possession, one frame of open play in which an outfield player can kick in the opponents' half.

    The rows come in a seeded random order, and a smaller `count` gives the first of a larger one. Each has the
    `match`, `frame`, `scene`, `attackers` and `defenders`, and the `outcome` and `cycles` of the logged attack.
    """
    table = pd.concat(map_matches(lambda match: _attacks_in(match, seed), matches), ignore_index=True)
    return table.iloc[np.random.default_rng(seed).permutation(len(table))[:count]].reset_index(drop=True)


def _attacks_in(match: Match, seed: int) -> pd.DataFrame:
    generator, rows = np.random.default_rng([seed, int(match.fingerprint, 16)]), []
    alone = match.play_on & (match.can_kick.sum(axis=1) == 1) & (np.abs(match.ball[:, 1]) < 34.0)
    for side, start, end in match.possessions[["side", "start_frame", "end_frame"]].itertuples(index=False):
        span, forward = slice(start, end), 1.0 if side == LEFT else -1.0
        outfield = match.can_kick[span] & ~match.goalkeeper[span] & (side == SIDE_OF_PLAYER)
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


def movement_errors(
    match: Match,
    formations: Mapping[str, Formation] | None = None,
    host: Host | None = None,
    every: int = _MOVEMENT_EVERY,
) -> pd.DataFrame:
    """The ball follows its logged path for 30 frames of unbroken play, from every tenth frame. Each row has the mean
    distance in metres of all players from their logged places at the end, for the `judge` and for `standing` still.

    formations  by the teams' names; the default one for the others
    """
    frames = np.arange(0, len(match), every)
    frames = frames[match.play_on[frames] & (match.play_ends[frames] >= frames + MOVEMENT_FRAMES)]
    scenes = [match.scene(frame, kicker=int(match.active[frame].argmax())) for frame in frames]
    paths = match.ball[frames[:, None] + np.arange(1, MOVEMENT_FRAMES + 1)]
    left, right = ((formations or {}).get(team) for team in match.teams)
    ends = {"judge": follow_ball(scenes, paths, (left, right), host), "standing": match.players[frames, :, :2]}
    logged, counts = match.players[frames + MOVEMENT_FRAMES, :, :2], match.active[frames + MOVEMENT_FRAMES]
    errors = {
        name: np.linalg.norm(places - logged, axis=-1).mean(axis=1, where=counts) for name, places in ends.items()
    }
    return pd.DataFrame({"frame": frames, **errors})
