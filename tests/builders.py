"""Scenes and matches for tests."""

from dataclasses import fields, replace

import numpy as np
from hypothesis import strategies as st

from soccerlab import Scene
from soccerlab.logs import Match
from soccerlab.world.geometry import from_polar
from soccerlab.world.pitch import swap_teams, turn_pitch

LAYOUTS = ("scattered", "crowded", "one line", "one spot", "on a lattice", "ball on a line")
ABSENCES = ("nobody", "some", "no opponents")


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
