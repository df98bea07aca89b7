"""Velocities, flags and goalkeepers for the formats that lack them.

Whatever is derived for a frame uses that frame and earlier ones only, so that no forecast sees the future.
"""

from collections.abc import Set
from dataclasses import replace

import numpy as np

from soccerlab.logs import flags
from soccerlab.logs.match import Match
from soccerlab.logs.tracking import CYCLES_PER_SECOND
from soccerlab.world import modes
from soccerlab.world.geometry import in_body_frame, wrap_angle
from soccerlab.world.kick import kickable_radius
from soccerlab.world.motion import COLLISION_REBOUND
from soccerlab.world.numeric import Bools, Floats, Ints
from soccerlab.world.pitch import HALF_LENGTH, SIDE_OF_PLAYER, TEAM_SIZE

_SLOWEST_DECAY = 0.5  # of any player type
_TYPE_REACH_SPREAD = 0.1  # m: how much farther than the default type any type reaches
_LONGEST_CATCH = 1.7  # m
_KEEPER_LEAD = 5.0  # m: how much nearer his goal than number 1 a player must stay to be taken for the keeper
_GRIDS = (0.1, 0.01, 0.001)  # m: what a spreadsheet may have rounded to
_FINEST_GRID = 1e-4
_USUAL_HALF = 3000  # cycles


def complete(match: Match, lacks: Set[str]) -> Match:
    """Fill in what a format lacks, and list it in `Match.derived`."""
    lacks, match = set(lacks), _with_half_time_in_seconds(match)
    # A log converted from an older format has the newer one's fields, but zeros in them.
    if (
        "velocities" not in lacks
        and not match.ball[:, 2:].any()
        and not match.players[..., 2:4].any()
        and _has_motion(match)
    ):
        lacks.add("velocities")
    if "velocities" in lacks:
        match = _with_velocities(match)
    elif _repeats_ball_vx(match):
        match = _with_ball_vy(match)
        lacks.add("ball vy")
    if "goalkeepers" in lacks:
        match = replace(match, state=match.state | flags.GOALKEEPER * _likely_keepers(match).astype(np.int32))
    if "touches" in lacks:
        match = replace(match, missing=tuple(sorted({*match.missing, "cards"})))
        match = _with_touch_flags(match, _TYPE_REACH_SPREAD if "player types" in lacks else 0.0)
    elif not match.tackle_count.any():
        match = replace(match, tackle_count=_count_tackles(match))
    return replace(match, derived=tuple(sorted({*match.derived, *lacks})))


def _with_half_time_in_seconds(match: Match) -> Match:
    """Binary logs up to server 12.0, and what was converted from them, give it in cycles."""
    server = match.physics.server
    if match.cycle[0] <= server.half_time < match.cycle[-1]:
        passed = match.cycle > server.half_time
        starts = 1 + np.flatnonzero(passed[1:] & ~passed[:-1] & match.in_mode(modes.KICK_OFFS)[1:])
        if len(starts):  # Finding the halves would add a tenth to the time of reading every log.
            starts = starts[match.new_halves([server.half_time])[starts]]
        # In a log that gives seconds, a kick-off after a goal may fall there, but the clock would not skip.
        in_cycles = ((match.cycle[starts] - match.cycle[starts - 1] == 2) | (server.half_time == _USUAL_HALF)).any()
    else:
        in_cycles = server.half_time == _USUAL_HALF
    if not in_cycles:
        return match
    server = server._replace(half_time=server.half_time / CYCLES_PER_SECOND)
    return replace(match, physics=replace(match.physics, server=server))


def _has_motion(match: Match) -> bool:
    in_play = (match.play_on & match.follows)[1:]
    return bool(np.diff(match.ball[:, :2], axis=0)[in_play].any() and np.diff(match.players[..., :2], axis=0).any())


def _length(vectors: Floats) -> Floats:
    return np.hypot(vectors[..., 0], vectors[..., 1])


def _ball_runs(match: Match) -> Bools:
    """(frames,): the ball came into this frame by its own motion, not by the referee's hand."""
    kicked_on = match.in_mode([*modes.GOAL_KICKS, "penalty_taken_l", "penalty_taken_r"])
    kicked_on[match.mode_starts] = False
    return match.follows & (match.play_on | kicked_on)


def _with_velocities(match: Match) -> Match:
    """A logged velocity is the last step, decayed. A step that nothing could make is somebody being placed."""
    physics = match.physics
    ball, players = match.ball.copy(), match.players.copy()
    step = np.diff(ball[:, :2], axis=0, prepend=ball[:1, :2])
    rolled = _ball_runs(match) & (_length(step) < 1.1 * physics.server.ball_speed_max)
    rolled &= ~(match.state & flags.HIT_BY_BALL).any(axis=1)
    ball[:, 2:] = np.where(rolled[:, None], step * physics.server.ball_decay, 0.0)

    steps = [np.diff(players[..., axis], axis=0, prepend=players[:1, :, axis]) for axis in range(2)]
    top_speed, decay = (physics.type_table[name][match.types] for name in ("player_speed_max", "player_decay"))
    ran = match.follows[:, None] & (steps[0] ** 2 + steps[1] ** 2 < (1.25 * top_speed) ** 2)
    for axis, along in enumerate(steps):
        players[..., 2 + axis] = np.where(ran, along * decay, 0.0)
    return replace(match, ball=ball, players=players)


def _repeats_ball_vx(match: Match) -> bool:
    """librcsc writes the ball's vx twice in binary v3, and its vy nowhere."""
    _, _, vx, vy = match.ball.T
    if not (vx.any() and np.array_equal(vx, vy)):
        return False
    step_x, step_y = np.diff(match.ball[:, :2], axis=0).T
    return bool((np.abs(step_x - step_y) > 10 * _FINEST_GRID)[_ball_runs(match)[1:] & (vx[1:] != 0)].any())


def _with_ball_vy(match: Match) -> Match:
    decay = match.physics.server.ball_decay
    ball = match.ball.copy()
    vx, vy = decay * np.diff(ball[:, :2], axis=0, prepend=ball[:1, :2]).T
    rolled = _ball_runs(match) & (np.abs(vx - ball[:, 2]) < 10 * _FINEST_GRID)
    ball[:, 3] = np.where(rolled, vy, 0.0)
    collided = np.flatnonzero(_ball_runs(match) & ~rolled & (match.state & flags.HIT_BY_BALL).any(axis=1))
    ball[collided, 3] = COLLISION_REBOUND * decay * ball[collided - 1, 3]
    return replace(match, ball=ball)


def _count_tackles(match: Match) -> Ints:
    """The flag shows for the length of a tackle, and the next tackle may follow without a break."""
    player, frame = np.divmod(np.flatnonzero((match.state.T & (flags.TACKLE | flags.TACKLE_FAILED)) != 0), len(match))
    begins = (np.diff(frame, prepend=-2) != 1) | (np.diff(player, prepend=-1) != 0)
    shown_for = frame - frame[begins][np.cumsum(begins) - 1]
    new = shown_for % round(float(np.clip(match.physics.server.tackle_cycles, 1, len(match)))) == 0
    counts = np.zeros(match.state.shape, np.int32)
    counts[frame[new], player[new]] = 1
    return np.cumsum(counts, axis=0, out=counts)


def _likely_keepers(match: Match) -> Bools:
    """(frames, 22): number 1, unless a team-mate has stayed clearly nearer his own goal so far."""
    goal_x = np.where(SIDE_OF_PLAYER == 0, -HALF_LENGTH, HALF_LENGTH)
    distance = np.hypot(match.players[..., 0] - goal_x, match.players[..., 1])
    counted = match.active & ~match.shoot_out[:, None]
    usual = np.cumsum(distance * counted, axis=0) / np.maximum(np.cumsum(counted, axis=0), 1)
    usual[:, ::TEAM_SIZE] -= _KEEPER_LEAD
    deepest = np.where(match.active, usual, np.inf).reshape(-1, 2, TEAM_SIZE).argmin(axis=2)
    return (deepest[..., None] == np.arange(TEAM_SIZE)).reshape(match.active.shape) & match.active


def _rounding(match: Match) -> Floats:
    """(frames,): the finest grid, in metres, that the velocities have needed so far."""
    velocities = match.players[..., 2:4].reshape(len(match), -1)
    grid = np.full(len(match), _FINEST_GRID)
    for size in reversed(_GRIDS):
        grid[np.abs(velocities / size - np.round(velocities / size)).max(axis=1) < 1e-6] = size
    return np.minimum.accumulate(grid)


def _with_touch_flags(match: Match, extra_reach: float) -> Match:
    """Flag a touch where the ball's velocity changes by more than its noise, or the referee calls on one."""
    server = match.physics.server
    grid = _rounding(match)
    pushed = _ball_pushed(match, grid[1:])
    called = (
        np.isin(match.play_mode[1:], [*modes.AFTER_A_CATCH, *modes.FAULTS]) & match.play_on[:-1] & match.follows[1:]
    )
    state, tackles = match.state.copy(), np.zeros_like(match.tackle_count)
    reaches = np.array([kickable_radius(kind, server) for kind in match.physics.types]) + extra_reach
    for frame in np.flatnonzero(pushed | called).tolist():
        offsets = match.ball[frame, :2] - match.players[frame, :, :2]
        distance = np.where(match.active[frame], _length(offsets), np.inf)
        call, side = str(match.play_mode[frame + 1]).rsplit("_", 1) if called[frame] else ("", "")
        if f"{call}_{side}" in modes.AFTER_A_CATCH:
            state[frame + 1, match.goalkeeper[frame] & (distance <= _LONGEST_CATCH)] |= flags.CATCH
            continue
        slack = 3 * grid[frame + 1]
        able = _idle(match, frame, slack)
        if side:
            able &= (side == "r") == SIDE_OF_PLAYER
        fouled = call.startswith("foul")
        kickers = able & (distance <= reaches[match.types[frame]] + slack) & (not fouled)
        state[frame + 1, kickers] |= flags.KICK
        if fouled or not call:
            # Beside a kicker, only an opponent would tackle.
            able &= ~np.isin(SIDE_OF_PLAYER, SIDE_OF_PLAYER[kickers]) & match.play_on[frame]
            near = np.flatnonzero(able & (distance < server.tackle_dist + server.tackle_width)).tolist()
            tacklers = [
                player for player in near if _can_tackle(match, offsets[player], match.players[frame, player, 4])
            ]
            if tacklers:
                tackler = min(tacklers, key=distance.__getitem__)
                state[frame + 1, tackler] |= flags.TACKLE
                tackles[frame + 1, tackler] = 1
    return replace(match, state=state, tackle_count=np.cumsum(tackles, axis=0, dtype=np.int32))


def _idle(match: Match, frame: int, slack: float) -> Bools:
    """(22,): who neither turned nor dashed. With one body command a cycle, only they can have played the ball."""
    before, after = match.players[frame], match.players[frame + 1]
    step = after[:, :2] - before[:, :2]
    unturned = np.abs(wrap_angle(after[:, 4] - before[:, 4])) < 0.01
    noise = 1.5 * match.physics.server.player_rand * _length(before[:, 2:4]) + slack
    drifted = _length(step - before[:, 2:4]) <= noise
    # A collision displaces him, and leaves a little of his velocity, reversed. A dash would have left more.
    bumped = _length(after[:, 2:4]) <= -COLLISION_REBOUND * (_SLOWEST_DECAY * _length(before[:, 2:4]) + noise)
    return unturned & (drifted | bumped)


def _can_tackle(match: Match, offset: Floats, body: float) -> bool:
    ahead, aside = in_body_frame(offset[0], offset[1], body)
    return 0 <= ahead <= match.physics.server.tackle_dist and abs(aside) <= match.physics.server.tackle_width


def _ball_pushed(match: Match, grid: Floats) -> Bools:
    """(frames - 1,): whether something pushed the ball in each step."""
    server = match.physics.server
    before, after = match.ball[:-1], match.ball[1:]
    moved, step = after[:, :2] - before[:, :2], after[:, 2:] / server.ball_decay
    runs = _ball_runs(match)[1:]
    collided = runs & (_length(moved - step) > 4 * grid)
    # A goal stops the ball, but leaves it where it went.
    scored = np.isin(match.play_mode[1:], modes.GOALS) & match.play_on[:-1] & match.follows[1:]
    step = np.select([scored[:, None], collided[:, None]], [moved, step / COLLISION_REBOUND], step)
    noise = server.ball_rand * _length(before[:, 2:]) + np.where(collided, 20, 3) * grid
    return (runs | scored) & (_length(step - before[:, 2:]) > noise)
