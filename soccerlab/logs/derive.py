"""Velocities, flags and goalkeepers for the formats that lack them.

Whatever is derived for a frame uses that frame and earlier ones only, so that no forecast sees the future.
"""

from collections.abc import Set
from dataclasses import replace

import numpy as np

from soccerlab.logs import flags, modes
from soccerlab.logs.match import Match
from soccerlab.world.geometry import in_body_frame, wrap_angle
from soccerlab.world.kick import kickable_radius
from soccerlab.world.numeric import Bools, Floats, Ints
from soccerlab.world.pitch import HALF_LENGTH, SIDE_OF_PLAYER, TEAM_SIZE

_COLLISION_FACTOR = -0.1  # what a collision leaves of a velocity
_TYPE_REACH_SPREAD = 0.1  # m: how much farther than the default type any type reaches
_LONGEST_CATCH = 1.7  # m
_KEEPER_LEAD = 5.0  # m: how much nearer his goal than number 1 a player must stay to be taken for the keeper
_GRIDS = (0.1, 0.01, 0.001)  # m: what a spreadsheet may have rounded to
_FINEST_GRID = 1e-4


def complete(match: Match, lacks: Set[str]) -> Match:
    """Fill in what a format lacks, and list it in `Match.derived`."""
    lacks = set(lacks)
    # A log converted from an older format has the newer one's fields, but zeros in them.
    if not match.ball[:, 2:].any() and not match.players[..., 2:4].any() and _has_motion(match):
        lacks.add("velocities")
    if "velocities" in lacks:
        match = _with_velocities(match)
    if "goalkeepers" in lacks:
        match = replace(match, state=match.state | flags.GOALKEEPER * _likely_keepers(match).astype(np.int32))
    if "touches" in lacks:
        match = _with_touch_flags(match, _TYPE_REACH_SPREAD if "player types" in lacks else 0.0)
    elif not match.tackle_count.any():
        match = replace(match, tackle_count=_count_tackles(match))
    return replace(match, derived=tuple(sorted({*match.derived, *lacks})))


def _has_motion(match: Match) -> bool:
    in_play = (match.play_on & match.follows)[1:]
    return bool(np.diff(match.ball[:, :2], axis=0)[in_play].any() and np.diff(match.players[..., :2], axis=0).any())


def _length(vectors: Floats) -> Floats:
    return np.hypot(vectors[..., 0], vectors[..., 1])


def _ball_runs(match: Match) -> Bools:
    """(frames,): the ball came into this frame by its own motion, not by the referee's hand."""
    mode = match.play_mode
    kicked_on = np.char.startswith(mode, "goal_kick") | np.char.startswith(mode, "penalty_taken")
    return match.follows & (match.play_on | (kicked_on & (mode == np.roll(mode, 1))))


def _with_velocities(match: Match) -> Match:
    """A logged velocity is the last step, decayed. A step that nothing could make is somebody being placed."""
    physics = match.physics
    ball, players = match.ball.copy(), match.players.copy()
    step = np.diff(ball[:, :2], axis=0, prepend=ball[:1, :2])
    rolled = _ball_runs(match) & (_length(step) < 1.1 * physics.server.ball_speed_max)
    rolled &= ~(match.state & flags.HIT_BY_BALL).any(axis=1)
    ball[:, 2:] = np.where(rolled[:, None], step * physics.server.ball_decay, 0.0)

    steps = np.diff(players[..., :2], axis=0, prepend=players[:1, :, :2])
    top_speed, decay = (physics.type_table[name][match.types] for name in ("player_speed_max", "player_decay"))
    ran = match.follows[:, None] & (_length(steps) < 1.25 * top_speed)
    players[..., 2:4] = np.where(ran[..., None], steps * decay[..., None], 0.0)
    return replace(match, ball=ball, players=players)


def _count_tackles(match: Match) -> Ints:
    """The flag shows for the length of a tackle, and the next tackle may follow without a break."""
    showing = (match.state & (flags.TACKLE | flags.TACKLE_FAILED)) != 0
    if not showing.any():
        return match.tackle_count
    frame = np.arange(len(match))[:, None]
    last_clear = np.maximum.accumulate(np.where(showing, -1, frame), axis=0)
    length = round(float(np.clip(match.physics.server.tackle_cycles, 1, len(match))))
    return np.cumsum(showing & ((frame - last_clear - 1) % length == 0), axis=0, dtype=np.int32)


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
    """Flag a touch where the ball's velocity changes by more than its noise, or a keeper ends the play."""
    server = match.physics.server
    grid = _rounding(match)
    pushed, collided = _ball_changes(match, grid[1:])
    keeper_calls = np.isin(match.play_mode[1:], modes.AFTER_A_CATCH) & (match.play_on & np.roll(match.follows, -1))[:-1]
    state = match.state.copy()
    tackles = np.zeros_like(match.tackle_count)
    reaches = np.array([kickable_radius(kind, server) for kind in match.physics.types]) + extra_reach
    for frame in np.flatnonzero(pushed | keeper_calls).tolist():
        before, after = match.players[frame], match.players[frame + 1]
        offsets = match.ball[frame, :2] - before[:, :2]
        distance = np.where(match.active[frame], _length(offsets), np.inf)
        if keeper_calls[frame]:
            state[frame + 1, match.goalkeeper[frame] & (distance <= _LONGEST_CATCH)] |= flags.CATCH
            continue
        # One body command a cycle: whoever played the ball neither turned nor dashed.
        slack = 3 * grid[frame + 1]
        unturned = np.abs(wrap_angle(after[:, 4] - before[:, 4])) < 0.01
        drift = _length(after[:, :2] - before[:, :2] - before[:, 2:4])
        idle = unturned & (drift <= 1.5 * server.player_rand * _length(before[:, 2:4]) + slack)
        near = distance <= reaches[match.types[frame]] + slack
        tacklers = [
            player
            for player in np.flatnonzero(idle & (distance < server.tackle_dist + server.tackle_width)).tolist()
            if _can_tackle(match, offsets[player], before[player, 4])
        ]
        if (near & idle).any():
            state[frame + 1, near & idle] |= flags.KICK
        elif tacklers and not (collided[frame] and (near & unturned).any()):
            tackler = min(tacklers, key=lambda player: distance[player])
            state[frame + 1, tackler] |= flags.TACKLE
            tackles[frame + 1, tackler] = 1
        elif (near & unturned).any():  # A collision has moved him.
            state[frame + 1, np.where(near & unturned, distance, np.inf).argmin()] |= flags.KICK
    return replace(match, state=state, tackle_count=np.cumsum(tackles, axis=0, dtype=np.int32))


def _can_tackle(match: Match, offset: Floats, body: float) -> bool:
    ahead, aside = in_body_frame(offset[0], offset[1], body)
    return 0 <= ahead <= match.physics.server.tackle_dist and abs(aside) <= match.physics.server.tackle_width


def _ball_changes(match: Match, grid: Floats) -> tuple[Bools, Bools]:
    """(frames - 1,) each: whether something pushed the ball in a step, and whether it then hit somebody."""
    server = match.physics.server
    before, after = match.ball[:-1], match.ball[1:]
    moved, step = after[:, :2] - before[:, :2], after[:, 2:] / server.ball_decay
    runs = _ball_runs(match)[1:]
    collided = runs & (_length(moved - step) > 4 * grid)
    # A goal stops the ball, but leaves it where it went.
    scored = np.isin(match.play_mode[1:], modes.GOALS) & match.play_on[:-1] & match.follows[1:]
    step = np.select([scored[:, None], collided[:, None]], [moved, step / _COLLISION_FACTOR], step)
    noise = server.ball_rand * _length(before[:, 2:]) + np.where(collided, 20, 3) * grid
    return (runs | scored) & (_length(step - before[:, 2:]) > noise), collided
