"""Scenes and matches for tests."""

from dataclasses import fields, replace
from functools import cache

import numpy as np
from hypothesis import strategies as st

from soccerlab import Scene, sample_match
from soccerlab.logs import Match, flags
from soccerlab.world.geometry import from_polar
from soccerlab.world.pitch import player_index, swap_teams, turn_pitch

LAYOUTS = ("scattered", "crowded", "one line", "one spot", "on a lattice", "ball on a line")
ABSENCES = ("nobody", "some", "no opponents")
_sample = cache(sample_match)


def random_scene(seed, layout="scattered", absent="nobody"):
    """A scene whose kicker can reach the ball."""
    rng = np.random.default_rng(seed)
    kicker = int(rng.integers(22))
    spots = rng.uniform(-1, 1, (22, 2)) * (52, 33)
    velocities, bodies = rng.uniform(-0.28, 0.28, (22, 2)), rng.uniform(-180, 180, 22)
    offset = np.array(from_polar(rng.uniform(0.39, 1.08), rng.uniform(-180, 180)))
    ball_velocity = np.array(from_polar(rng.choice([0, 0.5, 2.8]) * rng.random(), rng.uniform(-180, 180)))
    if layout == "crowded":
        spots /= 6
    elif layout == "one line":
        spots[:, 1], offset = 0, np.array([0.5, 0])
    elif layout == "one spot":
        spots[:] = spots[0]
    elif layout == "on a lattice":
        spots, bodies, offset = np.round(spots, -1), 90 * np.round(bodies / 90), np.array([0, 0.5])
        velocities[:] = 0
    elif layout == "ball on a line":
        spots[kicker] = [(52.5, 10), (-20, 34), (-52.5, -34)][rng.integers(3)] - offset
    active = np.ones(22, bool)
    if absent == "some":
        active = rng.random(22) < 0.6
    elif absent == "no opponents":
        active = np.arange(22) // 11 == kicker // 11
    active[kicker] = True
    return Scene(
        np.r_[spots[kicker] + offset, ball_velocity],
        np.c_[spots, velocities, bodies],
        kicker,
        neck=rng.integers(-90, 91, 22),
        active=active,
    )


any_scene = st.builds(random_scene, st.integers(0, 2**32), st.sampled_from(LAYOUTS), st.sampled_from(ABSENCES))


def excerpt(match, start, stop):
    """A copy of some frames of a match."""
    values = {field.name: getattr(match, field.name) for field in fields(match)}
    return Match(**{k: v[start:stop].copy() if isinstance(v, np.ndarray) else v for k, v in values.items()})


def turned_match(match):
    """The match on a pitch turned by 180 degrees, with the teams exchanged."""
    ball, players = turn_pitch(match.ball, match.players)
    other_side = {"_l": "_r", "_r": "_l"}
    per_player = ("neck", "view_width", "stamina", "types", "state", "tackle_count")
    return replace(
        match,
        teams=match.teams[::-1],
        score=match.score[::-1],
        scores=match.scores[:, ::-1],
        ball=ball,
        players=players,
        play_mode=np.array([mode[:-2] + other_side.get(mode[-2:], mode[-2:]) for mode in match.play_mode]),
        **{name: swap_teams(getattr(match, name)) for name in per_player},
    )


_OTHER_WING = np.array([1, -1, 1, -1, -1])  # the factors on x, y, vx, vy and a direction


def mirrored_scene(scene):
    """The scene with the wings exchanged."""
    return scene.replace(ball=scene.ball * _OTHER_WING[:4], players=scene.players * _OTHER_WING, neck=-scene.neck)


def mirrored_match(match):
    return replace(match, ball=match.ball * _OTHER_WING[:4], players=match.players * _OTHER_WING, neck=-match.neck)


def on_the_centre_line(scene):
    """The scene shifted so that the ball rolls along y = 0."""
    players = scene.players.copy()
    players[:, 1] = (players[:, 1] - scene.ball[1]).clip(-33, 33)
    return scene.replace(ball=scene.ball * (1, 0, 1, 0), players=players)


def symmetric_scene(seed):
    """A scene as people draw one: in whole metres, and the same on both wings but for the shirts."""
    rng, players = np.random.default_rng(seed), np.full((22, 5), np.nan)
    x = rng.integers(-40, 41)
    players[[0, 1, 11]] = (-50, 0, 0, 0, 0), (x - 0.5, 0, 0, 0, 0), (50, 0, 0, 0, 180)
    for first, body in ((2, 0), (12, 180)):
        for pair in range(rng.integers(1, 5)):
            row = np.array([np.clip(x + rng.integers(-15, 26), -48, 48), rng.integers(1, 25), 0, 0, body])
            players[first + 2 * pair + rng.permutation(2)] = row, row * _OTHER_WING
    scene = Scene([x, 0, 0, 0], players, kicker=1)
    return scene.turned() if rng.random() < 0.5 else scene


any_symmetric_scene = st.builds(symmetric_scene, st.integers(0, 2**32))


def played(*touches, then=(), card=None):
    """A match from touches (frame, player, x, y[, flag]), between which the ball moves evenly; a player of None only
    places it. Those who touch it are at the ball then. `then` are the modes that follow, two frames each."""
    frames, last = [touch[0] for touch in touches], touches[-1][0]
    count = last + 1 + 2 * len(then) if then else last + 2
    match = excerpt(_sample(), 0, count)
    places = np.column_stack([np.interp(range(count), frames, [touch[axis] for touch in touches]) for axis in (2, 3)])
    match.ball[:] = np.c_[places, 0.94 * np.diff(places, axis=0, prepend=places[:1])]
    match.players[..., :2], match.state[:], match.tackle_count[:], match.scores[:] = (0, -60), flags.IN_GAME, 0, 0
    match.state[:, [0, 11]] |= flags.GOALKEEPER
    for frame, name, x, y, *flag in touches:
        if name:
            player = player_index(name)
            match.players[max(frame - 1, 0) : frame + 1, player, :2] = x, y
            match.state[frame + 1, player] |= flag[0] if flag else flags.KICK
            match.tackle_count[frame + 1 :, player] += flag == [flags.TACKLE]
    if card:
        match.state[last + 1 :, player_index(card[0])] |= card[1]
    match.scores[last + 1 :] = [f"goal_{side}" in then for side in "lr"]
    play_mode = np.array((["play_on"] * (last + 1) + [*np.repeat(then or ["play_on"], 2)])[:count])
    return replace(match, cycle=np.arange(count), play_mode=play_mode, score=tuple(match.scores[-1]))
