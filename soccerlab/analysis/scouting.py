"""What a team usually does with the ball. Every position is turned so that the team attacks +x."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import partial
from itertools import chain
from pathlib import Path

import numpy as np
import pandas as pd

from soccerlab.analysis.passes import passes_of
from soccerlab.analysis.selection import coverage, goals_in, map_logs, team_names
from soccerlab.logs import Match, MatchSources
from soccerlab.logs.handouts import CopiedTables
from soccerlab.world import pitch
from soccerlab.world.numeric import Floats
from soccerlab.world.zones import ZONES

APPROACH_LENGTH = 40.0  # m of the ball's path, back from where it enters the penalty area
APPROACH_POINTS = 41
# m: a defender's reach plus two or three steps, which is what a passing ball leaves him time for
GUARD_RADIUS = 3.0
_MOST_CLUSTERED = 1000  # Ward's method is quadratic, so further attacks join the nearest group
REBOUND_FRAMES = 50  # a goal this soon after an attack, in unbroken play, still counts as its goal


@dataclass(frozen=True, eq=False)
class TeamProfile(CopiedTables):
    """A team's play in some matches. Players are shirt numbers.

    matches   one row for each time that it took the field: match, side, team, opponent, scored, conceded, whole
    attacks   possessions that took the ball into the penalty area: match, cycle, goal, and `approach`,
              the last 40 m of the ball's path as 41 evenly spaced points
    passes    the passes and crosses of `Match.actions`: match, cycle, passer, receiver (0 if there is none), result,
              kept (it was completed), x, y
    losses    as in `Match.losses`: match, cycle, player (0 if unknown), how, and x, y, where it was lost
    """

    matches: pd.DataFrame
    attacks: pd.DataFrame
    passes: pd.DataFrame
    losses: pd.DataFrame

    def routes(self, count: int = 4) -> pd.DataFrame:
        """Up to `count` usual routes to goal, commonest first: attacks grouped by Ward's method on their approaches.

        route, attacks, share, goals; `approach` is the real attack nearest the group's mean, and `match` and
        `cycle` say where to watch it; `members` holds the approaches of the whole group.
        """
        return usual_routes(self.attacks, count)

    def passers(self) -> pd.DataFrame:
        """By shirt: passes played, the share completed (`kept`), and the mean place x, y that he passes from."""
        passes = self.passes
        by_shirt = passes.assign(kept=passes.kept.astype(float).where(passes.result.notna())).groupby("passer")
        return by_shirt.agg(passes=("kept", "size"), kept=("kept", "mean"), x=("x", "mean"), y=("y", "mean"))

    def pass_network(self) -> pd.DataFrame:
        """passer, receiver and the number of `passes` completed between them, busiest first."""
        links = self.passes.query("receiver > 0").groupby(["passer", "receiver"]).size().reset_index(name="passes")
        return links.sort_values("passes", ascending=False, kind="stable", ignore_index=True)

    def loss_map(self) -> Floats:
        """(6, 10): the share of losses in each zone."""
        counts = np.bincount(ZONES.zone_of(self.losses[["x", "y"]].to_numpy(float)), minlength=ZONES.size)
        return (counts / max(counts.sum(), 1)).reshape(ZONES.shape)

    def guard_posts(self, count: int = 4) -> pd.DataFrame:
        """Where to stand: `count` spots in the defended half, each passed by the most attacks not yet guarded.

        x, y; `attacks` that come within 3 m of this spot and of no earlier one; the running `share` of all.
        It describes these logs: a team that meets a defender there may go round him.
        """
        return best_posts(self.attacks, count)


def usual_routes(attacks: pd.DataFrame, count: int = 4) -> pd.DataFrame:
    """`TeamProfile.routes` of some attacks."""
    from scipy.cluster.hierarchy import fcluster, ward  # It takes half a second to import.

    rows = []
    if len(attacks):
        approaches = np.stack(attacks.approach.tolist())
        flat = approaches.reshape(len(approaches), -1)
        groups = np.arange(len(flat))
        if len(flat) > count:
            sample = np.linspace(0, len(flat) - 1, min(len(flat), _MOST_CLUSTERED)).astype(int)
            sampled = pd.factorize(fcluster(ward(flat[sample]), count, "maxclust"))[0]
            means = [flat[sample[sampled == group]].mean(axis=0) for group in np.unique(sampled)]
            groups = np.argmin([np.linalg.norm(flat - mean, axis=1) for mean in means], axis=0)
            groups[sample] = sampled
        for group in np.unique(groups):
            members = np.flatnonzero(groups == group)
            spread = np.linalg.norm(flat[members] - flat[members].mean(axis=0), axis=1)
            typical = attacks.iloc[members[spread.argmin()]]
            goals = int(attacks.goal.iloc[members].sum())
            counts = (len(members), len(members) / len(flat), goals)
            rows.append((*counts, typical["match"], typical.cycle, typical.approach, approaches[members]))
    table = pd.DataFrame(rows, columns=["attacks", "share", "goals", "match", "cycle", "approach", "members"])
    table = table.sort_values("attacks", ascending=False, kind="stable", ignore_index=True)
    table.insert(0, "route", [chr(ord("A") + rank) for rank in range(len(table))])
    return table


def best_posts(attacks: pd.DataFrame, count: int = 4) -> pd.DataFrame:
    """`TeamProfile.guard_posts` against some attacks."""
    from scipy.spatial import KDTree

    spots = np.mgrid[0 : pitch.HALF_LENGTH, -pitch.HALF_WIDTH : pitch.HALF_WIDTH + 1].reshape(2, -1).T
    spots = spots[np.hypot(*(spots - (pitch.HALF_LENGTH, 0)).T).argsort(kind="stable")]  # Ties go goalwards.
    passed = np.zeros((len(attacks), len(spots)), dtype=bool)
    near = KDTree(spots).query_ball_point
    for row, approach in zip(passed, attacks.approach, strict=True):
        row[list(chain.from_iterable(near(approach, GUARD_RADIUS)))] = True
    posts: list[tuple[float, float, int]] = []
    while len(posts) < count and passed.any():
        best = passed.sum(axis=0).argmax()
        posts.append((spots[best, 0], spots[best, 1], int(passed[:, best].sum())))
        passed = passed[~passed[:, best]]
    table = pd.DataFrame(posts, columns=["x", "y", "attacks"])
    return table.assign(share=table.attacks.cumsum() / max(len(attacks), 1))


def scout_team(matches: MatchSources, team: str | Iterable[str]) -> TeamProfile:
    """The profile of a team, under one name or several, in the matches that it played."""
    names = team_names(team)
    found = map_logs(partial(_profiles, names=names), matches, "Scouting", of_team=names)
    return merge_profiles([profile for profiles in found for profile in profiles])


def merge_profiles(profiles: list[TeamProfile]) -> TeamProfile:
    tables = ("matches", "attacks", "passes", "losses")  # They are read past the copying, since stacking copies too.
    return TeamProfile(*(stacked([vars(profile)[name] for profile in profiles]) for name in tables))


def area_entries(match: Match, side: int) -> list[tuple[int, int, int]]:
    """For each possession that takes the ball into the opponents' area: its first frame, that frame, and its last."""
    ball = pitch.facing_right(match.ball[:, :2], side)
    near = np.flatnonzero(ball[:, 0] >= pitch.HALF_LENGTH - pitch.PENALTY_AREA_LENGTH)
    inside = np.append(near[list(map(pitch.in_right_penalty_area, *ball[near].T.tolist()))], len(match))
    plays = match.possessions
    start, end = (plays[name].to_numpy()[plays.side.to_numpy() == side] for name in ("start_frame", "end_frame"))
    entry = inside[np.searchsorted(inside, start)]
    enters = (start < entry) & (entry <= end)  # A possession that starts in the area has no route to it.
    return list(zip(*(frames[enters].tolist() for frames in (start, entry, end)), strict=True))


def _profiles(match: Match, names: tuple[str, ...]) -> list[TeamProfile]:
    return [profile_side(match, side) for side, name in enumerate(match.teams) if name in names]


def stacked(tables: list[pd.DataFrame]) -> pd.DataFrame:
    return pd.concat([table for table in tables if len(table)] or tables[:1], ignore_index=True)


def attacks_of(match: Match, side: int) -> pd.DataFrame:
    """`TeamProfile.attacks` of one side."""
    name = Path(match.source).name
    ball = pitch.facing_right(match.ball[:, :2], side)
    entries = area_entries(match, side)
    attacks = [[name, match.cycle[entry], False, _approach(ball[start : entry + 1])] for start, entry, _ in entries]
    attack_ends = [end for _, _, end in entries]
    for goal in np.flatnonzero(np.diff(match.scores[:, side]) > 0):
        latest = int(np.searchsorted(attack_ends, goal, side="right")) - 1
        if latest >= 0 and goal <= min(attack_ends[latest] + REBOUND_FRAMES, match.play_ends[attack_ends[latest]]):
            attacks[latest][2] = True
    return pd.DataFrame(attacks, columns=["match", "cycle", "goal", "approach"])


def profile_side(match: Match, side: int) -> TeamProfile:
    name, ball = Path(match.source).name, pitch.facing_right(match.ball[:, :2], side)
    passes, losses = passes_of(match), match.losses
    passes, losses = passes[(passes.side == side) & (passes.player != pitch.NOBODY)], losses[losses.side == side]
    goals = goals_in(match)
    summary = {"match": name, "side": side, "team": match.teams[side], "opponent": match.teams[1 - side]}
    return TeamProfile(
        pd.DataFrame([summary | {"scored": goals[side], "conceded": goals[1 - side], "whole": coverage(match).whole}]),
        attacks_of(match, side),
        pd.DataFrame(
            {
                "match": name,
                "cycle": passes.cycle,
                "passer": pitch.shirt_number(passes.player),
                "receiver": pitch.shirt_number(passes.receiver).where(passes.receiver != pitch.NOBODY, 0),
                "result": passes.result,
                "kept": passes.kept,
                "x": ball[passes.frame, 0],
                "y": ball[passes.frame, 1],
            }
        ),
        pd.DataFrame(
            {
                "match": name,
                "cycle": losses.cycle,
                "player": pitch.shirt_number(losses.player).where(losses.player != pitch.NOBODY, 0),
                "how": losses.how,
                "x": ball[losses.frame, 0],
                "y": ball[losses.frame, 1],
            }
        ),
    )


def _approach(path: Floats) -> Floats:
    travelled = np.concatenate([[0.0], np.linalg.norm(np.diff(path, axis=0), axis=1).cumsum()])
    marks = np.linspace(max(0.0, travelled[-1] - APPROACH_LENGTH), travelled[-1], APPROACH_POINTS)
    return np.column_stack([np.interp(marks, travelled, axis) for axis in path.T])
