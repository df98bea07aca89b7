"""Everything that the report says about a team, from one reading of each log.

Players are shirt numbers, and places are turned so that the team attacks +x, unless a name says otherwise.
"""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from functools import cached_property, partial
from itertools import compress
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from soccerlab.analysis.action_values import SET_PLAYS
from soccerlab.analysis.catalogue import STATISTICS, with_ratios
from soccerlab.analysis.counts import MatchCounts, count_match, detailed_actions
from soccerlab.analysis.findings import Finding, find, finding_table
from soccerlab.analysis.goals import PLAN_STEPS, GoalStory, tell_goals
from soccerlab.analysis.openings import OPENINGS, Opening, find_openings, opening_table
from soccerlab.analysis.passes import PASS_KINDS, kick_scene, planner_with, reviewed
from soccerlab.analysis.scouting import (
    TeamProfile,
    attacks_of,
    best_posts,
    merge_profiles,
    profile_side,
    stacked,
    usual_routes,
)
from soccerlab.analysis.selection import counted, coverage, map_logs, team_names
from soccerlab.analysis.stats import PLAYER_KEYS, player_sums, player_table, team_table
from soccerlab.analysis.tallies import Tally, rough_timeline, tally_match
from soccerlab.logs import Match, MatchSources
from soccerlab.logs.handouts import CopiedTables
from soccerlab.logs.plays import PASS_TYPES
from soccerlab.models import Models
from soccerlab.passing import Budget
from soccerlab.world.numeric import Floats, Singles
from soccerlab.world.pitch import NOBODY, facing_right, shirt_number

MISSES_SHOWN = 6
SMALLEST_MISS = 0.005  # goals; below that the kick was as good as the best
_MISSES_PLANNED = 30  # of the lost passes that cost most
TIMELINE_POINTS = 200
_ROLES = {"team": "own", "opponents": "faced"}
_MISS_COLUMNS = ["match", "cycle", "player", "kept", "probability", "best_kind", "best_receiver", "best_probability",
                 "missed"]  # fmt: skip


class GoalRecord(NamedTuple):
    """A goal's story, and what a picture of it needs, in the log's own frame."""

    story: GoalStory
    players: Floats  # (22, 2) as the defence was opened; NaN for the absent
    ball: Singles  # (frames, 2) from the story's first action into the goal
    decisive: Singles  # (frames, 2): the part of it that opened the defence


class MatchRecord(NamedTuple):
    """A match as the report lists it, from the side of the team; if it met itself, from the left."""

    name: str
    teams: tuple[str, str]  # left, right
    result: str  # empty if the log ends before the match does
    flaw: str  # why the log is no whole match; empty for a whole one
    sides: tuple[int, ...]  # that the team played on
    cycles: tuple[int, int]  # the first and the last
    peaks: Floats  # (points, 2): the highest chance of the team, and of its opponent, in equal stretches of the clock
    goals: list[GoalRecord]


class _Reading(NamedTuple):
    record: MatchRecord
    counts: MatchCounts
    profiles: list[TeamProfile]
    attempts: pd.DataFrame  # shots and restarts, once for each side of the team
    lost_passes: list[dict[str, Any]]
    chances: pd.DataFrame  # dangerous attacks, likewise
    faced: pd.DataFrame  # the opponents' entries into the area
    tallies: list[Tally]
    opponents: list[Tally]


@dataclass(frozen=True, eq=False)
class TeamStudy(CopiedTables):
    """A team in some matches. Where it met itself, both sides count for it, and both against it.

    Logs that are no whole match are `left_out` of every table, unless there are no others.
    """

    names: tuple[str, ...]
    records: list[MatchRecord]
    left_out: list[MatchRecord]
    stats: pd.DataFrame  # `team_stats` of its matches, with `own` for its rows and `faced` for its opponents'
    profile: TeamProfile
    misses: list[dict[str, Any]]  # as rows of `review_passes`, with the turned `scene`, `end` and `best` plan
    findings: list[Finding]  # the costliest weakness first, the best strength last
    # `dangerous_attacks`, `own` or allowed. `free` and `beaten` are shirts, or 0.
    chances: pd.DataFrame
    faced: pd.DataFrame  # as `profile.attacks`, of the opponents, who in it attack +x
    _sums: pd.DataFrame
    _attempts: pd.DataFrame

    @property
    def outcomes(self) -> tuple[int, int, int]:
        """Its wins, draws and losses in whole matches. A shoot-out counts as a draw."""
        lead = self.stats.query("own and whole").goal_difference
        return int((lead > 0).sum()), int((lead == 0).sum()), int((lead < 0).sum())

    @cached_property
    def averages(self) -> pd.DataFrame:
        """For each statistic, its mean in a match for the `team` and for its `opponents`."""
        means = {name: self.stats.loc[self.stats[rows], list(STATISTICS)].mean() for name, rows in _ROLES.items()}
        about = pd.DataFrame(STATISTICS.values(), pd.Index(STATISTICS, name="statistic"))
        return about[["label", "unit"]].assign(**means)

    @cached_property
    def players(self) -> pd.DataFrame:
        """For each shirt: the columns of `player_stats`, over all its `matches`."""
        by_shirt = self._sums.drop(columns=list(PLAYER_KEYS)).groupby(self._sums.shirt)
        keepers = self._sums.groupby("shirt").goalkeeper.mean() > 0.5
        sums = by_shirt.sum(min_count=1).assign(matches=by_shirt.size(), goalkeeper=keepers).reset_index()
        return player_table(sums, ("shirt", "goalkeeper", "matches"))

    @cached_property
    def passes(self) -> pd.DataFrame:
        """For each kind: the `passes`, their `completion` and the `expected` one."""
        sums = with_ratios(self._sums.drop(columns=list(PLAYER_KEYS)).sum(min_count=1).to_dict())
        columns = {"passes": "passes", "completion": "completion", "expected": "expected_completion"}
        rows = [{"kind": kind} | {new: sums[f"{kind}_{old}"] for new, old in columns.items()} for kind in PASS_KINDS]
        return pd.DataFrame(rows)

    @cached_property
    def shots(self) -> pd.DataFrame:
        """Each shot, `own` or the opponents': match, cycle, shirt, x, y, chance, on_target, goal, set_play."""
        return self._attempts[self._attempts.at_goal].drop(columns=["at_goal", "type", "kept"]).reset_index(drop=True)

    @property
    def shot_totals(self) -> pd.DataFrame:
        """The team's, then its opponents': shots, on_target, goals and the sum of the chances, `expected`."""
        by_team = self.shots.assign(shots=1, goals=self.shots.goal, expected=self.shots.chance).groupby("own")
        return by_team[["shots", "on_target", "goals", "expected"]].sum(min_count=1)[::-1].reset_index()

    @cached_property
    def set_plays(self) -> pd.DataFrame:
        """For each type, `own` or the opponents': how many were `taken`, and `kept`, and the shots and goals after."""
        rows = self._attempts[self._attempts.set_play.notna()]
        taken = rows.type.isin(SET_PLAYS)
        rows = rows.assign(taken=taken, kept=taken & rows.kept, shots=rows.at_goal, goals=rows.goal)
        sums = rows.groupby(["own", "set_play"])[["taken", "kept", "shots", "goals"]].sum().reset_index()
        return sums.sort_values(["own", "taken"], ascending=False, ignore_index=True)

    @cached_property
    def goals(self) -> pd.DataFrame:
        """Each goal, `own` or conceded: match, cycle, origin, own_goal, decisive, the `beaten` shirt or 0, story."""
        rows = [
            (
                *(record.name, story.cycle, story.side == side, story.origin, story.own_goal, story.decisive),
                *(0 if story.beaten is None else shirt_number(story.beaten), story.sentence),
            )
            for record in self.records
            for story, *_ in record.goals
            for side in record.sides
        ]
        columns = ["match", "cycle", "own", "origin", "own_goal", "decisive", "beaten", "story"]
        return pd.DataFrame(rows, columns=columns).astype({"own": bool})

    @cached_property
    def routes(self) -> pd.DataFrame:
        return self.profile.routes()

    @cached_property
    def guard_posts(self) -> pd.DataFrame:
        return self.profile.guard_posts()

    @cached_property
    def faced_routes(self) -> pd.DataFrame:
        """The opponents' `routes`, in which they attack +x."""
        return usual_routes(self.faced)

    @cached_property
    def faced_posts(self) -> pd.DataFrame:
        """The `guard_posts` against the opponents, likewise."""
        return best_posts(self.faced)

    @cached_property
    def openings(self) -> pd.DataFrame:
        """For each `kind` that occurs: the dangerous attacks that it `made` and `allowed`, and their goals."""
        chances = self.chances
        own, goal = chances.own, chances.goal
        counts = pd.DataFrame({"made": own, "scored": own & goal, "allowed": ~own, "conceded": ~own & goal})
        sums = counts.groupby(chances.kind).sum().reindex(pd.Index(OPENINGS, name="kind")).dropna().astype(int)
        return sums.sort_values("allowed", ascending=False, kind="stable").reset_index()

    @cached_property
    def beaten(self) -> pd.DataFrame:
        """For each `shirt`: the `attacks` and `goals` that he could best have stopped, their commonest `kind`, and
        his mean move to the best place: its length in `metres`, and how many of them `deeper` and `wider`."""
        rows = self.chances.query("not own and beaten > 0")
        moves = {"deeper": rows.place_x - rows.best_place_x, "wider": rows.best_place_y.abs() - rows.place_y.abs()}
        moves["metres"] = np.hypot(moves["deeper"], rows.best_place_y - rows.place_y)
        table = rows.assign(**moves).groupby(rows.beaten.rename("shirt")).agg(
            attacks=("goal", "size"), goals=("goal", "sum"), kind=("kind", lambda kinds: kinds.mode()[0]),
            metres=("metres", "mean"), deeper=("deeper", "mean"), wider=("wider", "mean"),
        )  # fmt: skip
        return table.sort_values("attacks", ascending=False, kind="stable").reset_index()

    def tables(self) -> dict[str, pd.DataFrame]:
        """Every table of the report, with plain cells only."""
        return {name: table(self) for name, table in TABLES.items()}


TABLES: dict[str, Callable[[TeamStudy], pd.DataFrame]] = {
    "findings": lambda study: finding_table(study.findings),
    "matches": lambda study: study.stats,
    "averages": lambda study: study.averages.reset_index(),
    "players": lambda study: study.players,
    "passes": lambda study: study.passes,
    "shots": lambda study: study.shots,
    "set_plays": lambda study: study.set_plays,
    "goals": lambda study: study.goals,
    "chances": lambda study: study.chances,
    "openings": lambda study: study.openings,
    "beaten": lambda study: study.beaten,
    "losses": lambda study: study.profile.losses,
    "routes": lambda study: study.routes.drop(columns=["approach", "members"]),
    "guard_posts": lambda study: study.guard_posts,
    "faced_routes": lambda study: study.faced_routes.drop(columns=["approach", "members"]),
    "faced_posts": lambda study: study.faced_posts,
    "pass_network": lambda study: study.profile.pass_network(),
    "missed_passes": lambda study: pd.DataFrame(study.misses, columns=_MISS_COLUMNS),
}


def study_team(matches: MatchSources, team: str | Iterable[str], *, models: object = None) -> TeamStudy:
    """What the report shows of a team, under one name or several, as data.

    `matches` are logs, folders of them or `Match` objects. `models` are your own, or their files, to use in place of
    the shipped ones.
    """
    names, own = team_names(team), Models.of(models)
    played = map_logs(partial(_read, names=names, models=own), matches, "Studying", of_team=names, with_thinned=True)
    chosen = counted(not each.record.flaw for each in played)
    found = list(compress(played, chosen))
    counts = [each.counts for each in found]
    stats, sums = team_table(counts), player_sums(counts)
    return TeamStudy(
        names,
        [each.record for each in found],
        [each.record for each in compress(played, ~chosen)],
        stats.assign(own=stats.team.isin(names), faced=stats.opponent.isin(names)),
        merge_profiles([profile for each in found for profile in each.profiles]),
        _worst_misses([lost for each in found for lost in each.lost_passes], own),
        find(
            [tally for each in found for tally in each.tallies], [tally for each in found for tally in each.opponents]
        ),
        stacked([each.chances for each in found]),
        stacked([each.faced for each in found]),
        sums[sums.team.isin(names)],
        pd.concat([each.attempts for each in found], ignore_index=True),
    )


def _read(match: Match, names: tuple[str, ...], models: Models) -> _Reading:
    sides = tuple(side for side, name in enumerate(match.teams) if name in names)
    held = coverage(match)
    if held.thinned:  # What touches are left would be told as other actions than they were.
        match = replace(match, missing=(*match.missing, "touches"))
    frames = np.arange(max(int(np.count_nonzero(~match.shoot_out)), 1))
    timeline = rough_timeline(match, models)
    actions = detailed_actions(match, models)
    clock = np.maximum.accumulate(match.cycle[frames])
    starts = np.searchsorted(clock, np.linspace(clock[0], clock[-1], TIMELINE_POINTS, endpoint=False))
    peaks = np.maximum.reduceat(timeline[frames], starts)[:, [sides[0], 1 - sides[0]]]
    openings = find_openings(match, actions, models)
    goals = [_goal_record(match, story) for story in tell_goals(match, actions, True, models, openings)]
    cycles, result = (int(clock[0]), int(clock[-1])), match.result if held.finished else ""
    record = MatchRecord(Path(match.source).name, match.teams, result, held.flaw, sides, cycles, peaks, goals)
    attempts = pd.concat([_attempts(record.name, actions, side) for side in sides])
    profiles = [profile_side(match, side) for side in sides]
    chances = pd.concat([_chances(record.name, openings, side) for side in sides])
    faced = stacked([attacks_of(match, 1 - side) for side in sides])
    both = tally_match(match, actions, openings, timeline)
    own, others = [both[side] for side in sides if both], [both[1 - side].without_moments() for side in sides if both]
    counts, lost = count_match(match, actions, models), _lost_passes(match, actions, sides)
    return _Reading(record, counts, profiles, attempts, lost, chances, faced, own, others)


def _chances(name: str, openings: list[Opening], side: int) -> pd.DataFrame:
    table = opening_table(openings, name)
    turned = {column: facing_right(table[column], side) for column in table if column.endswith(("_x", "_y"))}
    shirts = {who: np.where(table[who] == NOBODY, 0, shirt_number(table[who])) for who in ("free", "beaten")}
    return table.assign(side=table.side == side, **turned, **shirts).rename(columns={"side": "own"})


def _goal_record(match: Match, story: GoalStory) -> GoalRecord:
    frame, actions = story.opening.frame, story.actions
    players = np.where(match.active[frame, :, None], match.players[frame, :, :2], np.nan)
    ball = match.ball[actions.value_from.min() : actions.end_frame.max() + 1, :2].astype(np.float32)
    decisive = match.ball[frame : story.opening.end_frame + 1, :2].astype(np.float32)
    shown = actions[["cycle", "player", "side", "type", "result", "receiver", "at_goal", "chance_from", "chance_to"]]
    return GoalRecord(replace(story, actions=shown), players, ball, decisive)


def _attempts(name: str, actions: pd.DataFrame, side: int) -> pd.DataFrame:
    rows = actions[actions.at_goal | actions.type.isin(SET_PLAYS) & (actions.call != "catch")]
    x, y = facing_right(rows[["x", "y"]].to_numpy(), side).T
    shirt = shirt_number(rows.player).where(rows.player != NOBODY, 0)
    table = pd.DataFrame({"match": name, "cycle": rows.cycle, "own": rows.side == side, "shirt": shirt, "x": x, "y": y})
    table = table.join(rows[["type", "at_goal", "chance", "on_target", "set_play"]])
    return table.assign(goal=rows.result == "goal", kept=rows.result.isin(["success", "goal"]))


def _lost_passes(match: Match, actions: pd.DataFrame, sides: tuple[int, ...]) -> list[dict[str, Any]]:
    """The costliest, each with its `scene`."""
    failed = actions.type.isin(PASS_TYPES) & ~actions.result.isin(["success", "goal"])
    lost = actions[failed & actions.lost & actions.side.isin(sides) & actions.vx.notna()]
    rows, about = lost.nsmallest(2 * MISSES_SHOWN, "value_added").to_dict("records"), {"match": Path(match.source).name}
    return [
        row | about | {"kept": False, "scene": scene}
        for row in rows
        if (scene := kick_scene(match, row["frame"], row["player"]))
    ]


def _worst_misses(lost: list[dict[str, Any]], models: Models) -> list[dict[str, Any]]:
    planner, misses = planner_with(models), []
    for row in sorted(lost, key=lambda row: row["value_added"])[:_MISSES_PLANNED]:
        played, best = (
            planner.rate(row["scene"], (row["vx"], row["vy"])),
            planner(row["scene"], Budget(steps=PLAN_STEPS)),
        )
        if best.value - played.value >= SMALLEST_MISS:
            scene = row["scene"].attacking_right()
            end, step = facing_right(np.array([(row["end_x"], row["end_y"]), best.velocity]), row["side"])
            turned = {"scene": scene, "end": end, "best": planner.rate(scene, step, best.kind)}
            misses.append(row | reviewed(played, best) | turned)
    return sorted(misses, key=lambda miss: -miss["missed"])[:MISSES_SHOWN]
