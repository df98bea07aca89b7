"""The dangerous attacks of a match: what opened the defence in each, and which defender could best have stopped it.

The kind is the first of these that fits:

rebound             the finish comes within 30 frames of an earlier shot
loss near the goal  the defenders lost the ball within 35 m of their goal, at most 50 frames before the finish
long shot           the shot is from 20 m or more, with a chance under 25 %
any other           the action after which the chance rose by the largest factor and stayed up. Those that end near
                    the goal, and through passes, come first. It is a set play if it is a restart, or a cross or pass
                    among the next two actions.

Each of the four nearest defenders is tried in other places within 12 m that he could have reached in the last 15
cycles. The beaten one lowers the chance most, less one point for each metre that he must move.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import groupby, zip_longest
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from soccerlab.analysis.action_values import CHALLENGES, SET_PLAYS, possession_starts, rated_actions, value_timeline
from soccerlab.analysis.passes import pass_kinds
from soccerlab.logs import Match
from soccerlab.models import Models
from soccerlab.value.model import can_be_rated, rate_positions
from soccerlab.world.motion import run_distances
from soccerlab.world.numeric import Floats, Ints
from soccerlab.world.pitch import HALF_LENGTH, HALF_WIDTH, NOBODY, SIDE_OF_PLAYER, facing_right
from soccerlab.world.stamina import fitness

OPENINGS = ("through pass", "cross", "dribble", "set play", "loss near the goal", "long shot", "rebound", "pass")
DANGEROUS = 0.25  # the chance of scoring from which an attack counts
LEAD_UP_FRAMES = 150
LONG_SHOT = 20.0  # m from the middle of the goal
NEAR_GOAL = 35.0  # m likewise
WARNING_CYCLES = 15  # that a defender has before an action, to get to a better place
_REBOUND_FRAMES = 30
_IN_RANGE = 25.0  # m from the goal, within which a plain pass must end to open a defence
_RUN_PAST = 10  # frames in which a dribbler gets past a defender
_QUICK_FRAMES = 50  # from a loss to the finish, for the loss to be the cause
_SET_PLAY_ACTIONS = 3  # the restart, and the next two
# Rises count as ratios, so that the pass behind the line outweighs the tap-in. This keeps tiny chances out of it.
_CHANCE_FLOOR = 0.05
_BEHIND_THE_LINE = 1.5  # on the rise of a through pass: what follows it meets a defence that is running back
_RUNNING_BACK = 3  # actions, that pass included, after which the defence is back in place
_NEAREST = 4  # defenders who are tried in other places
_LEAST_HELP = 0.01  # the chance that a defender must be able to take away
_COST_OF_A_METRE = 0.01  # in chance: of two who could have stopped it, he who was closer to it is the beaten one
_KEEPERS_GROUND = 9.0  # m from the goal, within which a ball is his too
_TURNS = np.exp(2j * np.pi * np.arange(12) / 12)
_MOVES = (
    np.append(0.0, np.outer((1.5, 3.0, 5.0, 8.0, 12.0), _TURNS)).view(float).reshape(-1, 2)
)  # m, from where he stood


@dataclass(frozen=True, eq=False)
class Opening:
    """How one attack got through. Frames, players and places are the log's own."""

    side: int  # the attackers
    kind: str  # one of OPENINGS
    action: int  # the row of `Match.actions` that did it
    finish: int  # the row of the goal, or of the attack's best moment
    goal: bool
    danger: float  # the attackers' highest chance before the ball was in
    frame: int  # just after that action's kick; in a dribble, where the chance began to rise most
    cycle: int
    end_frame: int  # of that action
    start: Floats  # (2,): the ball then
    end: Floats  # (2,): and at the action's end
    line: float  # m from the last outfield defender to his goal line, in that frame
    free: int | None  # the attacker who had the ball at the action's end
    room: float  # m from the ball to the nearest outfield defender then
    beaten: int | None = None  # the defender who could best have stopped it; None if nobody could
    place: Floats | None = None  # (2,): where he was
    best_place: Floats | None = None  # (2,): of the places that he could have reached, that with the lowest chance
    chance: float = np.nan  # the attackers', in that frame
    best_chance: float = np.nan  # with him in that place


def dangerous_attacks(match: Match, *, models: object = None) -> pd.DataFrame:
    """A row for each goal, each other attack with a shot, and each that reached a chance of 25 %.

    Its columns are `match` and the fields of `Opening`, with -1 for nobody, and a place as NAME_x and NAME_y.

    `models` are your own, or their files, to use in place of the shipped ones.
    """
    own = Models.of(models)
    return opening_table(find_openings(match, rated_actions(match, models=own), own), Path(match.source).name)


def opening_table(openings: list[Opening], match: str) -> pd.DataFrame:
    columns: dict[str, Any] = {"match": np.full(len(openings), match, object)}
    for name, kind in Opening.__annotations__.items():
        values = [getattr(opening, name) for opening in openings]
        if name in ("start", "end", "place", "best_place"):
            places = [(np.nan, np.nan) if place is None else place for place in values]
            columns[f"{name}_x"], columns[f"{name}_y"] = np.reshape(places, (-1, 2)).T
        elif name in ("free", "beaten"):
            columns[name] = np.array([NOBODY if player is None else player for player in values], int)
        else:
            columns[name] = np.array(values, object if kind is str else kind)
    return pd.DataFrame(columns)


def find_openings(match: Match, actions: pd.DataFrame, models: Models, *, goals_only: bool = False) -> list[Opening]:
    """For the rows of `rated_actions`, in the order of their finish."""
    rows = _rows(match, actions, models)
    finishes = [row for row in _finishes(match, rows) if _is_goal(row) or not goals_only]
    openings = [_opening(match, rows, finish, models) for finish in finishes]
    return _with_beaten(match, openings, models) if openings and can_be_rated(match.physics) else openings


def _rows(match: Match, actions: pd.DataFrame, models: Models) -> list[Any]:
    """With the side that an action is `for`, and that side's chance `before` and `after` it."""
    side = actions.side.to_numpy() ^ (actions.result == "own_goal").to_numpy()
    frames, places = np.unique(actions[["value_from", "value_to"]].to_numpy().T, return_inverse=True)
    before, after = np.nan_to_num(value_timeline(match, frames, models=models))[places.reshape(2, -1), side]
    names = ("frame", "end_frame", "player", "receiver", "type", "result", "at_goal", "lost")
    through = (actions.kind if "kind" in actions else pass_kinds(match).reindex(actions.index)) == "through"
    more = {"attackers": side, "before": before, "after": after, "through": through}
    return list(pd.DataFrame({name: actions[name] for name in names} | more).itertuples())


def _is_goal(row: Any) -> bool:
    return row.result in ("goal", "own_goal")


def _is_attacking(row: Any) -> bool:
    return row.type not in (*CHALLENGES, "foul", "fault", "shoot_out") and row.result != "not_taken"


def _peak(row: Any) -> float:
    """A ball in flight can look dangerous to the model, so only one that arrived counts."""
    return max(row.before, row.after if row.result == "success" else 0.0)


def _finishes(match: Match, rows: list[Any]) -> Iterator[Any]:
    """The goal or the best moment of each dangerous possession. One that a rebound prolongs counts once."""
    starts, ends = possession_starts(match), match.coming_play_ends
    attacking = [row for row in rows if _is_goal(row) or (_is_attacking(row) and not match.shoot_out[row.frame])]
    found = [row for row in attacking if _is_goal(row)]
    for _, spell in groupby(attacking, lambda row: (row.attackers, starts[row.frame], ends[row.frame])):
        best = max(spell, key=lambda row: (_is_goal(row), row.at_goal, _peak(row)))
        if not _is_goal(best) and (best.at_goal or _peak(best) >= DANGEROUS):
            found.append(best)
    found.sort(key=lambda row: row.Index)
    for row, then in zip_longest(found, found[1:]):
        goes_on = then and then.attackers == row.attackers and then.frame <= match.play_ends[row.frame]
        if _is_goal(row) or not (goes_on and then.frame - row.end_frame <= _REBOUND_FRAMES):
            yield row


def _opening(match: Match, rows: list[Any], finish: Any, models: Models) -> Opening:
    side = finish.attackers
    recent: list[Any] = []
    for row in reversed(rows[: finish.Index]):
        if row.end_frame < finish.frame - LEAD_UP_FRAMES or match.coming_play_ends[row.frame] < finish.frame:
            break
        recent.insert(0, row)
    loss = next((row for row in reversed(recent) if row.lost and row.attackers != side), None)
    since = [row for row in (*recent, finish) if not loss or row.Index > loss.Index]
    lead_up = [row for row in since if row.attackers == side and _is_attacking(row)] or [finish]
    shots = [row for row in recent if row.attackers == side and row.at_goal]
    given_back = shots and loss and loss.Index > shots[-1].Index and loss.type not in CHALLENGES
    if shots and finish.frame - shots[-1].end_frame <= _REBOUND_FRAMES and not given_back:
        kind, action = "rebound", shots[-1]
    elif loss and finish.frame - loss.end_frame <= _QUICK_FRAMES and _to_goal(match, loss.end_frame, side) <= NEAR_GOAL:
        kind, action = "loss near the goal", lead_up[0]
    else:
        kind, action = _decisive(match, lead_up, finish)

    frame = min(action.frame + 1, action.end_frame)
    if action.type == "dribble" and action.end_frame - frame > _RUN_PAST:
        chances = np.nan_to_num(value_timeline(match, np.arange(frame, action.end_frame), models=models)[:, side])
        lasting = _lasting(chances)
        frame += int((lasting[_RUN_PAST:] - lasting[:-_RUN_PAST]).argmax())
    free = finish.player if kind == "rebound" else action.player if action.receiver == NOBODY else action.receiver
    had_it = finish.frame if kind == "rebound" else action.frame if action.at_goal else action.end_frame
    depths = facing_right(match.players[frame, _outfield(match, frame, 1 - side), 0], side)
    gaps = np.hypot(*(match.players[had_it, _outfield(match, had_it, 1 - side), :2] - match.ball[had_it, :2]).T)
    return Opening(
        side, kind, action.Index, finish.Index, _is_goal(finish), max(map(_peak, lead_up)), frame,
        int(match.cycle[frame]), action.end_frame,
        match.ball[frame, :2].copy(), match.ball[action.end_frame, :2].copy(),
        line=max(float(HALF_LENGTH - depths.max()), 0.0) if len(depths) else np.nan,
        free=free if free != NOBODY and SIDE_OF_PLAYER[free] == side else None,
        room=float(gaps.min()) if len(gaps) else np.nan,
    )  # fmt: skip


def _decisive(match: Match, lead_up: list[Any], finish: Any) -> tuple[str, Any]:
    """The action after which the chance rose most and stayed up, among those that brought the ball near the goal."""
    side = finish.attackers
    restarted = lead_up[0].type in SET_PLAYS and lead_up[0].type != "goal_kick"
    if finish.at_goal and _to_goal(match, finish.frame, side) >= LONG_SHOT and finish.before < DANGEROUS:
        return "set play" if finish.type in SET_PLAYS else "long shot", finish
    steps = [row for row in lead_up if not row.at_goal and row.result != "own_goal"]
    if not steps:  # He won the ball or took the restart, and shot.
        return "set play" if restarted else "loss near the goal", finish
    arrived = [row.after if row.result == "success" or row is not finish else row.before for row in steps]
    rises = (_lasting(np.array(arrived)) + _CHANCE_FLOOR) / [row.before + _CHANCE_FLOOR for row in steps]
    rises[[row.through and row in steps[-_RUNNING_BACK:] for row in steps] & (rises > 1)] *= _BEHIND_THE_LINE
    near = [
        row.through or _to_goal(match, row.end_frame, side) <= (_IN_RANGE if row.type == "pass" else NEAR_GOAL)
        for row in steps
    ]
    rank = max(range(len(steps)), key=lambda rank: (near[rank], rises[rank], rank))
    action = steps[rank]
    if action.through:
        return "through pass", action
    if action.type in SET_PLAYS or (restarted and rank < _SET_PLAY_ACTIONS and action.type != "dribble"):
        return "set play", action
    return action.type if action.type in ("cross", "dribble") else "pass", action


def _lasting(chances: Floats) -> Floats:
    """The lowest from each on."""
    return np.minimum.accumulate(chances[::-1])[::-1]


def _to_goal(match: Match, frame: int, side: int) -> float:
    x, y = facing_right(match.ball[frame, :2], side)
    return float(np.hypot(HALF_LENGTH - x, y))


def _outfield(match: Match, frame: int, side: int) -> Ints:
    return np.flatnonzero(match.active[frame] & ~match.goalkeeper[frame] & (side == SIDE_OF_PLAYER))


def _with_beaten(match: Match, openings: list[Opening], models: Models) -> list[Opening]:
    """Rate each opening's frame again, with one of the nearest defenders at a time in each place within his reach."""
    tried = [_other_places(match, opening) for opening in openings]
    counts = [len(players) for players, _ in tried]
    frames = np.repeat([opening.frame for opening in openings], counts)
    players = match.players[frames]
    players[np.arange(len(frames)), np.concatenate([each[0] for each in tried]), :2] = np.vstack([p for _, p in tried])
    rated = rate_positions(match.ball[frames], players, match.active[frames], physics=match.physics, model=models.value)
    return [
        _beaten(match, opening, *each, chances[:, opening.side]) if len(chances) else opening
        for opening, each, chances in zip(openings, tried, np.split(rated, np.cumsum(counts)[:-1]), strict=True)
    ]


def _other_places(match: Match, opening: Opening) -> tuple[Ints, Floats]:
    """Defenders (n,) and places (n, 2). The first is a defender where he really stood."""
    frame, side = opening.frame, opening.side
    defenders = _outfield(match, frame, 1 - side)
    end_x, end_y = facing_right(opening.end, side)
    if opening.kind in ("long shot", "rebound") or np.hypot(HALF_LENGTH - end_x, end_y) <= _KEEPERS_GROUND:
        defenders = np.flatnonzero(match.active[frame] & (side != SIDE_OF_PLAYER))
    # A dribbler gets past those around him; a pass, past those around its end.
    spot = opening.start if opening.kind == "dribble" else opening.end
    defenders = defenders[np.hypot(*(match.players[frame, defenders, :2] - spot).T).argsort(kind="stable")[:_NEAREST]]
    cycles = int(min(WARNING_CYCLES, match.frames_since_gap[frame]))
    kinds = [match.physics.types[kind] for kind in match.types[frame, defenders]]
    runs = np.array([run_distances(max(cycles - 1, 0), kind, match.physics.server)[-1] for kind in kinds])  # One turn.
    runs *= fitness(np.maximum(match.stamina[frame - cycles, defenders], 0.0))
    places = match.players[frame, defenders, None, :2] + facing_right(_MOVES, side)
    reached = np.linalg.norm(places - match.players[frame - cycles, defenders, None, :2], axis=2) <= runs[:, None]
    reached &= (np.abs(places) <= (HALF_LENGTH, HALF_WIDTH)).all(axis=2)
    reached[:, 0] = True
    return np.repeat(defenders, reached.sum(axis=1)), places[reached]


def _beaten(match: Match, opening: Opening, defenders: Ints, places: Floats, chances: Floats) -> Opening:
    chance, stood = float(chances[0]), match.players[opening.frame, defenders, :2]
    helps = chances < chance - _LEAST_HELP
    if not helps.any():
        return replace(opening, chance=chance)
    costs = np.where(helps, chances + _COST_OF_A_METRE * np.hypot(*(places - stood).T), np.inf)
    beaten = int(defenders[costs.argmin()])
    best = np.where(defenders == beaten, chances, np.inf).argmin()
    where: dict[str, Any] = {"place": stood[best].copy(), "best_place": places[best].copy()}
    return replace(opening, beaten=beaten, chance=chance, best_chance=float(chances[best]), **where)
