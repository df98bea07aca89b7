"""Learning where a team's players go away from the ball, by behaviour cloning from its logs."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
from scipy.optimize import linear_sum_assignment

from soccerlab.attacks.formation import load_formation
from soccerlab.extras import require_extra
from soccerlab.learning import Array, Namespace, Schedule, Weights, random_weights, require_counts, train
from soccerlab.logs import Match, MatchSources, flags, map_matches
from soccerlab.team.positioning.inputs import describe
from soccerlab.team.positioning.model import HORIZONS, Positioning, layer_sizes, network
from soccerlab.team.tactics import THEIR_RESTARTS
from soccerlab.world import modes
from soccerlab.world.geometry import unit_vectors
from soccerlab.world.motion import roll_distance
from soccerlab.world.numeric import Bools, Floats, Ints, Singles
from soccerlab.world.physics import DEFAULT_PHYSICS
from soccerlab.world.pitch import LEFT, PLAYERS, RIGHT, TEAM_SIZE, turn_pitch

_WIDTH, _BATCH, _RATE = 256, 1024, 0.01
_FEWEST_FRAMES = 2000
_JUMP = 2.5  # m in a frame, which only the referee can move a player
_MIRRORED = 0.4  # share of the examples
_MIRROR = np.array([0, 2, 1, 4, 3, 5, 7, 6, 9, 8, 10, *range(TEAM_SIZE, PLAYERS)])  # each role's twin on the other wing
_DISPLACED = 1.5  # m
_OLDEST = 25  # cycles
_BALL_DECAY, _PLAYER_DECAY = DEFAULT_PHYSICS.server.ball_decay, DEFAULT_PHYSICS.types[0].player_decay


class Frames(NamedTuple):
    """The frames of one side, turned so that it is the left one."""

    ball: Singles  # (n, 4)
    players: Singles  # (n, 22, 5); NaN for the absent
    stamina: Singles  # (n, 11)
    free: Bools  # (n, 11): an outfield player is on his feet, has not the ball, and is not moved by the referee soon
    restart: Ints  # (n,): as in `Situation`, and so are the next three
    touched_last: Bools
    lead: Ints
    model_team: Bools
    unbroken: Ints  # frames since the referee last moved somebody


def learn_positioning(
    logs: MatchSources, team: str | Sequence[str], similar: Sequence[str] = (), *, steps: int = 10_000, seed: int = 0
) -> Positioning:
    """A network that moves players as a team's do in these logs, for `full_team`, `Mark` and `Support`.

    logs     matches, paths, folders or globs; some tens of matches, against strong opponents
    team     its name in them, or its names
    similar  the names of teams that play much like it, whose examples help
    steps    of training; the usual number takes about five minutes
    seed     decides the first weights and the examples' order
    """
    require_extra("train")
    require_counts(steps=steps)
    generator, (frames, fingerprints) = np.random.default_rng(seed), frames_of(logs, team, similar)
    start, batches = random_weights(layer_sizes(_WIDTH), generator, ["out"]), examples(frames, generator, _DISPLACED)
    weights = train(_loss, start, batches.__next__, Schedule(steps, _RATE), heads=["out"], description="Imitating")
    return Positioning(weights, fingerprints)


def frames_of(logs: MatchSources, team: str | Sequence[str], similar: Sequence[str] = ()) -> tuple[Frames, frozenset]:
    """The frames of those teams, with their players in the order of our roles, and the matches' fingerprints."""
    own = [team] if isinstance(team, str) else list(team)
    wanted = [*own, *([similar] if isinstance(similar, str) else similar)]

    def sides_in(match: Match) -> list[tuple[str, str, Frames | None]]:
        return [
            (name, match.fingerprint, _frames(match, side, name in own) if name in wanted else None)
            for side, name in zip((LEFT, RIGHT), match.teams, strict=True)
        ]

    sides = [side for found in map_matches(sides_in, logs) for side in found]
    parts = {name: [frames for each, _, frames in sides if each == name and frames] for name in wanted}
    if not any(parts[name] for name in own):
        known = ", ".join(sorted({name for name, *_ in sides}))
        raise ValueError(f"no team is called {' or '.join(map(repr, own))} in these logs; they have {known}")
    frames = _joined([_in_our_roles(_joined(found)) for found in parts.values() if found])
    if frames.free[frames.model_team].any(axis=1).sum() < _FEWEST_FRAMES:
        raise ValueError(f"the logs hold too little play of {own[0]} to imitate it: a half is the least")
    return frames, frozenset(fingerprint for _, fingerprint, found in sides if found)


def _joined(parts: Sequence[Frames]) -> Frames:
    return Frames(*map(np.concatenate, zip(*parts, strict=True)))


def _frames(match: Match, side: int, model_team: bool) -> Frames:
    ball, players = match.ball, np.where(match.active[..., None], match.players, np.nan)
    if side == RIGHT:
        ball, players = turn_pitch(ball, players)
    names, mode_of = np.unique(match.play_mode, return_inverse=True)
    own_names = [modes.swap_sides(name) if side == RIGHT else name for name in names.tolist()]
    restart = np.array([(name in THEIR_RESTARTS) - (modes.swap_sides(name) in THEIR_RESTARTS) for name in own_names])
    plays, index = (match.play_on | (restart[mode_of] != 0)) & ~match.shoot_out, np.arange(len(match))
    moves = np.linalg.norm(np.diff(players[:, :TEAM_SIZE, :2], axis=0, prepend=np.inf), axis=-1)
    unbroken = index - np.maximum.accumulate(np.where((moves > _JUMP).any(axis=1) | ~plays, index, 0))
    lasts = np.append(unbroken, np.zeros(HORIZONS[-1], int))[HORIZONS[-1] :] >= HORIZONS[-1]
    team = slice(side * TEAM_SIZE, (side + 1) * TEAM_SIZE)
    free = (match.active & ~match.can_kick & ~match.goalkeeper & (match.state & flags.ON_THE_GROUND == 0))[:, team]
    free = free & np.roll(match.active[:, team], -HORIZONS[-1], axis=0) & (plays & lasts)[:, None]
    free[:, 0] = False
    return Frames(
        ball.astype(np.float32),
        players.astype(np.float32),
        match.stamina[:, team].astype(np.float32),
        free,
        restart[mode_of],
        match.last_touch_side == side,
        np.sign(match.scores[:, side] - match.scores[:, 1 - side]),
        np.full(len(match), model_team),
        unbroken,
    )


def _in_our_roles(frames: Frames) -> Frames:
    """Each shirt gets the role in the host's formation to whose places he is nearest, when the team defends."""
    defends = (frames.restart == 0) & ~frames.touched_last & (frames.ball[:, 0] < 0.0)
    homes = load_formation().homes(frames.ball[defends, :2], False)[:, 1:]
    ways = np.linalg.norm(homes[:, :, None] - frames.players[defends, None, 1:TEAM_SIZE, :2], axis=-1)
    order = np.arange(PLAYERS)
    order[1:TEAM_SIZE] = 1 + linear_sum_assignment(np.nansum(ways**2, axis=0))[1]
    own = order[:TEAM_SIZE]
    return frames._replace(players=frames.players[:, order], stamina=frames.stamina[:, own], free=frames.free[:, own])


def examples(
    frames: Frames, generator: np.random.Generator, displaced: float = 0.0, count: int = _BATCH
) -> Iterator[tuple[Singles, Singles]]:
    """Endless batches of the network's inputs and what it should give. They favour play near the ball and the goals.

    displaced  the metres by which the team is moved off its logged places, at most. An imitator drifts to places at
               which the original never stood, and so it learns the way back.
    """
    all_rows, all_own = np.nonzero(frames.free)
    near = np.linalg.norm(frames.ball[all_rows, :2] - frames.players[all_rows, all_own, :2], axis=1) < 25.0
    odds = np.interp(np.abs(frames.ball[all_rows, 0]), (15.0, 35.0), (1.0, 2.0)) * (1.0 + near)
    bounds = np.cumsum(np.where(frames.restart[all_rows], 0.3, 1.0) * odds)
    while True:
        drawn = np.searchsorted(bounds, np.sort(generator.uniform(0.0, bounds[-1], count)))
        rows, own, each = all_rows[drawn], all_own[drawn], np.arange(count)
        ball, touched_last = _seen_ball(frames, rows, own, generator)
        players, ages = _seen_players(frames, rows, own, generator)
        players[:, 1:TEAM_SIZE, :2] += _displacements(frames, rows, displaced, generator)
        moves = [(frames.players[rows + cycles, own, :2] - players[each, own, :2]) / cycles for cycles in HORIZONS]
        targets = np.stack([*moves, unit_vectors(frames.players[rows + HORIZONS[0], own, 4])], axis=1)
        mirrored, stamina = generator.random(count) < _MIRRORED, frames.stamina[rows, own]
        for array in (ball[:, None], players[..., :4], targets):
            array[mirrored, :, 1::2] *= -1.0
        players[mirrored], ages[mirrored] = players[mirrored][:, _MIRROR], ages[mirrored][:, _MIRROR]
        told = stamina, frames.restart[rows], touched_last, frames.lead[rows], frames.model_team[rows], mirrored
        situations = np.column_stack(told).astype(float)  # in the order of `Situation`
        inputs = describe(ball, players, ages, np.where(mirrored, _MIRROR[own], own), situations, _BALL_DECAY)
        yield inputs, targets.reshape(count, -1).astype(np.float32)


def _seen_players(frames: Frames, rows: Ints, own: Ints, generator: np.random.Generator) -> tuple[Floats, Floats]:
    """(n, 22, 5) and the ages (n, 22). The farther a player is, the older and rougher is the news of him."""
    true, shape = frames.players[rows], (len(rows), PLAYERS)
    distances = np.nan_to_num(np.linalg.norm(true[..., :2] - true[np.arange(len(rows)), own, None, :2], axis=-1))
    blur = generator.uniform(0.0, 1.3, (len(rows), 1))
    ages = (generator.exponential(blur * (1.2 + distances / 9.0)) * (distances > 3.0)).astype(int)
    ages = np.minimum(ages, np.minimum(frames.unbroken[rows, None], _OLDEST))
    players = frames.players[rows[:, None] - ages, np.arange(PLAYERS)].astype(float)
    players[..., 2:4] *= (distances < generator.uniform(20.0, 40.0, shape))[..., None]
    players[..., :2] += roll_distance(players[..., 2:4], ages[..., None], _PLAYER_DECAY)
    players[..., 2:4] *= (_PLAYER_DECAY**ages)[..., None]
    players[..., :2] += (0.025 * distances * np.minimum(blur, 1.0))[..., None] * generator.standard_normal((*shape, 2))
    players[generator.random(shape) < blur * (distances - 15.0) / 200.0] = np.nan
    return players, ages.astype(float)


def _seen_ball(frames: Frames, rows: Ints, own: Ints, generator: np.random.Generator) -> tuple[Floats, Bools]:
    """(n, 4), and whether he thinks that his team touched it last."""
    distances = np.linalg.norm(frames.ball[rows, :2] - frames.players[rows, own, :2], axis=1)
    ages = np.minimum(generator.exponential(0.3 + distances / 30.0).astype(int), frames.unbroken[rows])
    ball = frames.ball[rows - ages].astype(float)
    ball[:, :2] += roll_distance(ball[:, 2:], ages[:, None], _BALL_DECAY)
    ball[:, 2:] *= (_BALL_DECAY**ages * (distances < generator.uniform(25.0, 75.0, len(rows))))[:, None]
    ball += distances[:, None] * generator.normal(0.0, (0.02, 0.02, 0.004, 0.004), ball.shape)
    ball[frames.restart[rows] != 0, 2:] = 0.0
    return ball, frames.touched_last[rows - ages] ^ (generator.random(len(rows)) < 0.12)


def _displacements(frames: Frames, rows: Ints, most: float, generator: np.random.Generator) -> Floats:
    """(n, 10, 2): the outfield players lag behind, drift as a team, and stray one by one."""
    metres = generator.uniform(0.0, most, len(rows))
    lag = np.minimum(generator.uniform(0.0, 2.0 * metres).astype(int), frames.unbroken[rows])
    behind = frames.players[rows - lag, 1:TEAM_SIZE, :2] - frames.players[rows, 1:TEAM_SIZE, :2]
    drift = generator.normal(0.0, 0.45, (len(rows), 1, 2)) + generator.normal(0.0, 0.7, behind.shape)
    return np.nan_to_num(behind) + metres[:, None, None] * drift


def _loss(weights: Weights, batch: tuple[Array, Array], xp: Namespace) -> Array:
    """The errors' lengths, not their squares: of a player who runs or stands, the mean would only ever walk."""
    inputs, targets = batch
    errors = (network(weights, inputs, xp) - targets).reshape(len(targets), -1, 2)
    lengths = xp.sqrt(0.01 + xp.sum(errors**2, axis=-1)).mean(axis=0)
    return lengths[:-1].sum() + 0.25 * lengths[-1]
