"""Learning a team's formation from its logs.

Players are mostly on the way to their places, so their positions alone would give a table that lags behind the ball.
But a player who runs points at his place, and one who stands is near it. Many such sightings, fitted together, fix it.
"""

from typing import NamedTuple

import numpy as np
from scipy import sparse

from soccerlab.attacks.formation import COLUMNS, ONSIDE, ROWS, SHAPE, Formation, corners
from soccerlab.attacks.in_the_judge import Pitch
from soccerlab.logs import Match, MatchSources, map_matches
from soccerlab.world.numeric import Bools, Floats, Ints
from soccerlab.world.pitch import HALF_LENGTH, HALF_WIDTH, LEFT, RIGHT, TEAM_SIZE, facing_right

_EVERY = 5  # frames
_STRIDE = (1, 4)  # frames after a sighting between which his way is measured: he takes one to see the ball
_STANDS, _RUNS = 0.08, 0.25  # m/cycle below and above which he does
_LOOSE = 0.1  # of his distance from the ball, by which a player may be off his place
_AIM = 0.15  # of the way that is left, by which a run may miss
_USUAL_WAY, _WAY_SPREAD = 6.0, 25.0  # m that a runner has left: a weak guess
_ROUNDS = 8
_SMOOTHNESS = 0.1  # what a bend of 1 m in the table costs, beside a sighting that is off by its own spread
_LEAST_SIGHTINGS = 200
_ENTRIES = 2 * COLUMNS * ROWS


class _Sightings(NamedTuple):
    """Frames of open play, turned so that the team attacks +x."""

    touch: Floats  # (n, 2): where the ball will next be reached
    has_ball: Ints  # (n,)
    limit: Floats  # (n,): the x up to which a player is onside
    places: Floats  # (n, 11, 2)
    steps: Floats  # (n, 11, 2): m/cycle
    free: Bools  # (n, 11): he is in the game, and not after the ball


def learn_formation(logs: MatchSources, team: str) -> Formation:
    """The formation that a team held in these logs, for `play_attack(..., formations=)`. A few matches are enough.

    logs  matches, paths, folders or globs
    team  its name in them
    """

    def sightings_in(match: Match) -> tuple[tuple[str, str], list[tuple[str, _Sightings]]]:
        sides = [side for side in (LEFT, RIGHT) if match.teams[side] == team]
        return match.teams, [(match.fingerprint, _sightings(match, side)) for side in sides]

    names, parts = zip(*map_matches(sightings_in, logs), strict=True)
    if not (found := [each for sides in parts for each in sides]):
        known = ", ".join(sorted({name for pair in names for name in pair}))
        raise ValueError(f"no team is called {team!r} in these logs; they have {known}")
    seen = _Sightings(*map(np.concatenate, zip(*(sightings for _, sightings in found), strict=True)))
    if len(seen.touch) < _LEAST_SIGHTINGS:
        raise ValueError(f"the logs hold too little open play of {team} to learn its formation: a half is the least")
    table = np.stack([_fit_shirt(seen, shirt) for shirt in range(TEAM_SIZE)], axis=1).reshape(SHAPE)
    on_pitch = np.clip(table, (-HALF_LENGTH, -HALF_WIDTH), (HALF_LENGTH, HALF_WIDTH))
    return Formation(team, on_pitch.round(2), tuple(dict.fromkeys(fingerprint for fingerprint, _ in found)))


def _sightings(match: Match, side: int) -> _Sightings:
    """The judge says where the ball will be reached, and who goes for it, as it will when it plays."""
    frames = np.arange(0, len(match), _EVERY)
    frames = frames[match.play_on[frames] & (match.play_ends[frames] >= frames + _STRIDE[1])]
    frames = frames[match.active[frames, :TEAM_SIZE].any(axis=1)]
    scenes = [match.scene(frame, kicker=int(match.active[frame].argmax())) for frame in frames]
    # Beyond every line, so that the places which the judge gives are those of the offside line.
    far_ahead = np.full((2, *SHAPE), 2.0 * HALF_LENGTH)
    attacks = Pitch(scenes, far_ahead).start(np.arange(len(scenes)), np.ones(len(scenes), np.uint64))
    team = slice(side * TEAM_SIZE, (side + 1) * TEAM_SIZE)
    minds, present = attacks["minds"][:, team], match.active[frames, team]
    first, last = (facing_right(match.players[frames + lag, team, :2], side) for lag in _STRIDE)
    return _Sightings(
        facing_right(np.column_stack([attacks["touch_x"], attacks["touch_y"]]), side),
        ((attacks["attackers_cycles"] <= attacks["defenders_cycles"]) == (side == LEFT)).astype(int),
        facing_right(minds["home_x"], side).max(axis=1, where=present, initial=-ONSIDE),
        first,
        (last - first) / (_STRIDE[1] - _STRIDE[0]),
        present
        & ~minds["chases"]
        & ~match.can_kick[frames, team]
        & (attacks["play"]["players"]["busy_until"][:, team] == 0),
    )


def _fit_shirt(seen: _Sightings, shirt: int) -> Floats:
    """(entries, 2), by least squares in which each round weighs down the sightings that the last one fitted badly."""
    speeds = np.linalg.norm(seen.steps[:, shirt], axis=1)
    rows = seen.free[:, shirt] & ((speeds < _STANDS) | (speeds > _RUNS))
    places, limit, runs = seen.places[rows, shirt], seen.limit[rows], speeds[rows] > _RUNS
    ahead = np.where(runs[:, None], seen.steps[rows, shirt] / np.maximum(speeds[rows, None], _RUNS), (1.0, 0.0))
    aside = ahead[:, ::-1] * (-1.0, 1.0)
    loose = np.maximum(_LOOSE * np.linalg.norm(places - seen.touch[rows], axis=1), 1.0)
    entries, weights = corners(seen.touch[rows], seen.has_ball[rows])
    design = sparse.csr_array(
        (weights.ravel(), entries.ravel(), np.arange(0, entries.size + 1, 4)), (len(places), _ENTRIES)
    )

    def solved(directions: Floats, distances: Floats, spreads: Floats, capped: Bools) -> Floats:
        """Each sighting says twice how far the place is from him in some direction, give or take a spread."""
        known = np.einsum("kna,na->kn", directions, places) + distances - directions[..., 0] * limit * capped
        factors = directions / spreads[..., None] * np.column_stack([~capped, np.ones(len(capped))])
        system = sparse.block_array([[design * part[:, [axis]] for axis in range(2)] for part in factors], format="csr")
        normal = (system.T @ system).toarray() + _ROUGHNESS
        return np.linalg.solve(normal, system.T @ (known / spreads).ravel()).reshape(2, _ENTRIES).T

    directions, guess = np.array([ahead, aside]), np.array([_USUAL_WAY * runs, np.zeros(len(runs))])
    table = solved(directions, guess, np.full(guess.shape, _USUAL_WAY), np.zeros(len(runs), bool))
    for _ in range(_ROUNDS):
        homes = design @ table
        capped = homes[:, 0] > limit
        homes[capped, 0] = limit[capped]
        along, across = np.einsum("kna,na->kn", directions, homes - places)
        # A runner has some way left. Only where the table leaves him none does he say how far.
        arrived = runs & (along < loose)
        distances = np.array([np.where(arrived, loose, guess[0]), guess[1]])
        spreads = np.array(
            [np.where(runs & ~arrived, _WAY_SPREAD, loose), np.where(runs, 1.0 + _AIM * np.abs(along), loose)]
        )
        misses = (((np.array([along, across]) - distances) / spreads) ** 2).sum(axis=0)
        table = solved(directions, distances, spreads * np.sqrt(1.0 + misses / 2.0), capped)
    return table


def _roughness() -> Floats:
    """What it costs that the table bends, and that it differs with and without the ball, for x and then y."""
    nodes = np.eye(_ENTRIES).reshape(2, COLUMNS, ROWS, _ENTRIES)
    bends = [np.diff(nodes, 2, axis=1), np.diff(nodes, 2, axis=2), np.diff(nodes, axis=0)]
    slopes = [0.05 * np.diff(nodes, axis=1), 0.05 * np.diff(nodes, axis=2), 1e-4 * nodes]
    rough = np.concatenate([part.reshape(-1, _ENTRIES) for part in bends + slopes])
    return np.kron(np.eye(2), _SMOOTHNESS * rough.T @ rough)


_ROUGHNESS = _roughness()
