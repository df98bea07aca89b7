"""What position value learns from a match: its positions, what followed them, and how strong its teams are."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy.optimize import minimize

from soccerlab.logs import Match
from soccerlab.value.layers import Features
from soccerlab.value.model import require_rateable
from soccerlab.value.network import position_features
from soccerlab.value.referee import Positions, frames_to_goal, positions_in, stoppages
from soccerlab.world.numeric import Bools, Floats, Ints, Singles
from soccerlab.world.physics import ServerParams
from soccerlab.world.pitch import LEFT, RIGHT

STEP = 4  # frames from one example to the next, and from one horizon to the next
_STOPPAGE_WEIGHT = 0.4  # Little moves while play is stopped.
_USUAL_FRAMES = 5000  # of open play in a match
_STRENGTH_SPREAD = 1.0  # of the logarithm of the factor by which a team scores, or concedes, more than others


class Shots(NamedTuple):
    frames: Ints
    sides: Ints
    scored: Bools


class MatchExamples(NamedTuple):
    """The arrays have a row for each frame."""

    fingerprint: str
    teams: tuple[str, str]
    server: ServerParams
    positions: Positions
    weight: Floats  # 1 in open play, and 0 where no goal can fall soon
    goes_on: Bools  # the play lasts for another `STEP`
    to_goal: Floats  # (frames, 2): frames until a side scores, with no stoppage in between
    to_shot: Floats  # likewise, until it shoots
    shots: Shots

    def spaced(self, first: int = 0) -> tuple[Ints, Ints]:
        """Frames that are a `STEP` apart, and their sides: all for the left side, then all for the right."""
        frames = np.arange(first, len(self.weight), STEP)
        return np.tile(frames, 2), np.repeat([LEFT, RIGHT], len(frames))

    def features(self, frames: Ints, sides: Ints) -> Features:
        return position_features(self.positions.take(frames), sides, self.server)


def examples_of(match: Match) -> MatchExamples:
    require_rateable(match.physics, match.source)
    frames, server = np.arange(len(match)), match.physics.server
    no_goal_soon = stoppages(match.play_mode).dead | match.shoot_out | bool(server.keepaway)
    weight = np.where(match.play_on, 1.0, _STOPPAGE_WEIGHT) * ~no_goal_soon
    attempts = match.actions[match.actions.at_goal]
    shots = Shots(attempts.frame.to_numpy(int), attempts.side.to_numpy(int), (attempts.result == "goal").to_numpy(bool))
    shot_frames = np.full((len(match), 2), np.inf)
    shot_frames[shots.frames, shots.sides] = shots.frames
    next_shots = np.minimum.accumulate(shot_frames[::-1])[::-1]
    to_shot = np.where(next_shots <= match.coming_play_ends[:, None], next_shots - frames[:, None], np.inf)
    positions = positions_in(match, frames)
    positions = positions._replace(players=positions.players[..., :4].astype(np.float32))  # to save memory
    goes_on, to_goal = frames + STEP <= match.coming_play_ends, frames_to_goal(match)
    return MatchExamples(match.fingerprint, match.teams, server, positions, weight, goes_on, to_goal, to_shot, shots)


class Pairings(NamedTuple):
    """Two terms that add up to the logarithm of a side's rate of goals in a match, against the usual rate."""

    lead: Singles  # (matches, 2): how much stronger the side is than its opponents; 0 between equals
    openness: Singles  # (matches,): how freely goals fall in the matches of these two teams


def pairings(matches: Sequence[MatchExamples]) -> Pairings:
    """From a Poisson regression of the goals on each team's attack and defence. A team is known by its name."""
    names, teams = np.unique([match.teams for match in matches], return_inverse=True)
    teams = teams.reshape(-1, 2)
    goals = np.array([(match.to_goal == 1).sum(axis=0) for match in matches])
    lengths = np.array([(match.weight == 1).sum() / _USUAL_FRAMES for match in matches])[:, None]
    each_team = np.eye(len(names))
    terms = np.concatenate([each_team[teams], each_team[teams[:, ::-1]]], axis=2)  # who attacks, and who defends
    usual = (goals.sum() + 1) / (2 * lengths.sum() + 1)

    def loss_and_slope(strengths: Floats) -> tuple[float, Floats]:
        logarithms = terms @ strengths
        expected, pull = usual * lengths * np.exp(logarithms), strengths / _STRENGTH_SPREAD**2
        loss = np.sum(expected - goals * logarithms) + strengths @ pull / 2
        return loss, np.tensordot(expected - goals, terms) + pull

    logarithms = (terms @ minimize(loss_and_slope, np.zeros(terms.shape[2]), jac=True).x).astype(np.float32)
    return Pairings((logarithms - logarithms[:, ::-1]) / 2, logarithms.mean(axis=1))
