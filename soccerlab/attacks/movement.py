"""The built-in players around a ball that follows a given path: how well do they move as a real team does?"""

from collections.abc import Sequence

import numpy as np

from soccerlab.attacks import host
from soccerlab.attacks.awareness import take_in
from soccerlab.attacks.in_the_judge import draw_seeds
from soccerlab.attacks.playing import Formations, pitch_of
from soccerlab.attacks.state import Host
from soccerlab.compiler import compiled
from soccerlab.trials.judge.cycles import note_who_can_kick, play_cycle
from soccerlab.trials.judge.state import Records
from soccerlab.world.numeric import Floats
from soccerlab.world.pitch import NOBODY, PLAYERS
from soccerlab.world.scene import Scene

_KICKED = 0.3  # m/cycle by which the ball must leave its course for that to be a kick, and not noise


def follow_ball(
    scenes: Sequence[Scene],
    paths: Floats,
    formations: Formations = (None, None),
    host: Host | None = None,
    seed: int = 0,
) -> Floats:
    """(scenes, 22, 2): the players' places once the ball has gone along `paths` (scenes, cycles, 4), whatever they do.

    The kicker of each scene must be on the left.
    """
    pitch = pitch_of(scenes, formations, host)
    attacks = pitch.start(np.arange(len(scenes)), draw_seeds(np.random.default_rng(seed), len(scenes)))
    _follow(attacks, np.ascontiguousarray(paths, dtype=float), pitch.formations)
    players = attacks["play"]["players"]
    return np.stack([players["x"], players["y"]], axis=-1)


@compiled(fastmath=True)
def _follow(attacks: Records, paths: Floats, formations: Floats) -> None:
    for row in range(len(attacks)):
        attack = attacks[row]
        play, ball = attack.play, attack.play.ball
        for cycle in range(paths.shape[1]):
            expected_x, expected_y = ball.x + ball.vx, ball.y + ball.vy
            for index in range(PLAYERS):
                if play.players[index].active:
                    attack.minds[index].chases |= play.conditions[index].can_kick
                    host.move(attack, index)
            play_cycle(play)
            ball.x, ball.y, ball.vx, ball.vy = paths[row, cycle]
            ball.disturbed = (ball.x - expected_x) ** 2 + (ball.y - expected_y) ** 2 > _KICKED**2
            play.call, play.last_touch = 0, NOBODY
            note_who_can_kick(play)
            take_in(attack, formations)
