"""A situation as the inputs of the networks, each scaled to a spread of about 1."""

from typing import NamedTuple

import numpy as np

from soccerlab.forecast.mixture import situations as columns
from soccerlab.forecast.mixture.habits import HABITS
from soccerlab.forecast.mixture.options import NO_GAIN, Options, openings_of, options_of
from soccerlab.forecast.mixture.race import LONGEST_RACE, crowding, lanes
from soccerlab.forecast.mixture.routes import DESCRIBED, Routes, routes_of
from soccerlab.forecast.mixture.scales import PLAYER_SCALES, SCENE_SCALES
from soccerlab.forecast.mixture.situations import Situations
from soccerlab.forecast.mixture.view import COMPASS, Ball, View, dot, holders_view, unit
from soccerlab.world.numeric import Singles
from soccerlab.world.pitch import HALF_LENGTH, TEAM_SIZE

PLAYER_FEATURES, SCENE_FEATURES = PLAYER_SCALES.count, SCENE_SCALES.count
DRIBBLE_SPEED, SHOT_SPEED = 0.9, 2.3  # m/cycle

_IS_RIVAL = (np.arange(DESCRIBED) >= TEAM_SIZE).astype(np.float32)[:, None]
_IS_HOLDER = (np.arange(DESCRIBED) == 0).astype(np.float32)[:, None]
_TEAM = (np.arange(DESCRIBED) >= TEAM_SIZE).astype(int)
_FORWARD = (8.0 - 16.0 * _IS_RIVAL).astype(np.complex64)  # m
_AROUND = COMPASS.astype(np.complex64)[:, None]
_TARGETS = (HALF_LENGTH + np.array([[-6j], [0], [6j]])).astype(np.complex64)
_X_KNOTS, _Y_KNOTS = np.arange(-5, 6, dtype=np.float32)[:, None], np.arange(5, dtype=np.float32)[:, None]


class Inputs(NamedTuple):
    players: Singles  # (DESCRIBED, n, PLAYER_FEATURES): the holder's team in the order of the race, then the rivals
    scene: Singles  # (n, SCENE_FEATURES)
    routes: Routes
    view: Ball


def inputs_of(situations: Situations) -> Inputs:
    """What the networks read of these `situations`."""
    return inputs_in(holders_view(situations), situations.facts)


def inputs_in(view: View, facts: Singles) -> Inputs:
    options, active = options_of(view), view.traits[columns.ACTIVE]
    sizes = active.reshape(2, TEAM_SIZE, -1).sum(axis=1)
    middles = view.vectors[columns.POSITION].reshape(2, TEAM_SIZE, -1).sum(axis=1) / np.maximum(sizes, 1.0)
    players = PLAYER_SCALES.scaled(_players(view, options, middles), (DESCRIBED, len(facts)))
    players *= active[:DESCRIBED]
    scene = SCENE_SCALES.scaled(_scene(view, facts, sizes, middles), (len(facts),))
    return Inputs(players.transpose(1, 2, 0), scene.T, routes_of(view, options), view.ball)


def _players(view: View, options: Options, middles: np.ndarray) -> dict[str, np.ndarray]:
    position, velocity, step, run, body, gaze, old_body, old_gaze = view.vectors[:, :DESCRIBED]
    top_speed, _, keeper, active, had_ball, down, tired, wide_view = view.traits[:, :DESCRIBED]
    ball, point, spots, times = view.ball, view.spots[0], view.spots[:DESCRIBED], view.times[:DESCRIBED]
    meeting = ball.rolled(np.minimum(np.floor(times + 0.5), LONGEST_RACE))
    offsets = np.array([position - point, ball.position - position, meeting - position])
    (away, to_ball, to_meeting), (distance, ball_distance, _) = unit(offsets)
    (nearest, crowd), push = np.empty((2, *spots.shape), np.float32), np.empty_like(spots)
    crowding(view.spots, nearest, crowd, push)
    ahead = [
        lanes(view.spots[others], spots[team], _FORWARD[team].repeat(len(point), axis=1), DRIBBLE_SPEED)
        for team, others in ((slice(TEAM_SIZE), slice(TEAM_SIZE, None)), (slice(TEAM_SIZE, None), slice(TEAM_SIZE)))
    ]
    behind_best = options.gain - options.gain.max(axis=0, initial=NO_GAIN)
    appeal = np.exp(behind_best / 4.0)
    openings = openings_of(view)
    return {
        "present": active,
        "rival": _IS_RIVAL,
        "holder": _IS_HOLDER,
        "keeper": keeper,
        "position": position,
        "from control": offsets[0],
        "away": away,
        "distance": distance,
        "velocity": velocity,
        "speed": np.abs(velocity),
        "body": body,
        "faces ball": dot(body, to_ball),
        "faces meeting": dot(body, to_meeting),
        "runs to meeting": dot(velocity, to_meeting),
        "late": times - ball.control_time,
        "miss": view.misses[:DESCRIBED],
        "meeting": meeting - point,
        "nearest opponent": nearest,
        "crowd": crowd,
        "push": push,
        "past line": position.real - view.offside_line,
        "offside": position.real > view.offside_line,
        "holder faces him": dot(body[0], away),
        "holder sees him": dot(gaze[0], away),
        "goal distance": np.abs(HALF_LENGTH - spots),
        "extra speed": top_speed - 1.0,
        "ball rolls to him": dot(unit(ball.velocity)[0], away),
        "ball distance": ball_distance,
        "room ahead": np.concatenate(ahead),
        "to feet": openings.to_feet,
        "into run": openings.into_run,
        "through": openings.through,
        "by third man": openings.by_third_man,
        "gain": options.gain,
        "margin": options.margin,
        "place": options.place - spots[:TEAM_SIZE],
        "safe places": options.safe_places,
        "behind best": behind_best,
        "appeal": appeal / appeal.sum(axis=0),
        "from team": position - middles.take(_TEAM, axis=0),
        "gaze": gaze,
        "sees ball": dot(gaze, to_ball),
        "step": step,
        "run": run,
        "old body": old_body,
        "holder saw him": dot(old_gaze[0], away),
        "had ball": had_ball,
        "down": down,
        "tired": tired,
        "wide view": wide_view,
    }


def _scene(view: View, facts: Singles, sizes: Singles, middles: np.ndarray) -> dict[str, np.ndarray]:
    ball, point, times, rivals = view.ball, view.spots[0], view.times, view.spots[TEAM_SIZE:]
    position, velocity, _, _, body, gaze, _, old_gaze = view.vectors[:, 0]
    (heading, to_goal), (speed, goal_distance) = unit(np.array([ball.velocity, HALF_LENGTH - point]))
    control, line = ball.control_time, view.offside_line
    shifts = np.concatenate([5.0 * _AROUND + 0.0 * point, 8.0 * body[None]])
    room = lanes(rivals, point + np.concatenate([_AROUND, 0.0 * _AROUND[:1]]), shifts, DRIBBLE_SPEED)
    return {
        "control point": point,
        "ball to roll": point - ball.position,
        "ball velocity": ball.velocity,
        "ball speed": speed,
        "ball heading": heading,
        "control time": control,
        "not at feet": np.minimum(control, 1.0),
        "soon controlled": control,
        "rival late": times[TEAM_SIZE] - control,
        "mate late": times[1] - control,
        "lost": ball.x_sign < 0.0,
        "stopped": facts[:, columns.STOPPED],
        "line": line,
        "to line": line - point.real,
        "to goal": to_goal,
        "goal distance": goal_distance,
        "ball from holder": ball.position - position,
        "next ball from holder": ball.position + ball.velocity - position - velocity,
        "body": body,
        "gaze": gaze,
        "shot": lanes(rivals, point, _TARGETS - point, SHOT_SPEED).max(axis=0),
        "room ahead": room[-1],
        "rivals behind ball": ((rivals.real > point.real) * view.traits[columns.ACTIVE, TEAM_SIZE:]).sum(axis=0),
        "room around": room[:-1],
        "x knots": np.maximum(1.0 - np.abs(point.real / 10.0 - _X_KNOTS), 0.0),
        "y knots": np.maximum(1.0 - np.abs(point.imag / 8.0 - _Y_KNOTS), 0.0),
        "missing": TEAM_SIZE - sizes,
        "own middle": middles[0] - point,
        "rivals' middle": middles[1] - point,
        "has past": facts[:, columns.HAS_PAST],
        "ball step": view.ball_vectors[columns.STEP],
        "ball run": view.ball_vectors[columns.RUN],
        "ball long run": view.ball_vectors[columns.LONG_RUN],
        "old gaze": old_gaze,
        "habits": view.habits.reshape(2 * HABITS, -1),
    }
