"""The frames of play that the judge has played on, and the match that they make."""

import numpy as np

from soccerlab.compiler import kernel
from soccerlab.logs import Match, flags
from soccerlab.trials.judge.state import Record, Records, record_of
from soccerlab.world import modes
from soccerlab.world.numeric import Floats
from soccerlab.world.pitch import LEFT, PLAYERS, swap_teams, turn_pitch
from soccerlab.world.scene import Scene

# What a log would hold. The kicker's team is on the left and attacks +x.
FRAME = record_of(
    ball=(np.float64, (4,)),
    players=(np.float32, (PLAYERS, 5)),
    stamina=(np.float32, (PLAYERS,)),
    shown=(np.int32, (PLAYERS,)),  # the bits of logs.flags, but for being in the game or in goal
    tackles=(np.int16, (PLAYERS,)),
    mode=np.int16,  # by its number; 0 for the scene's own
)
_PLAY_ON = modes.PLAY_MODES.index(modes.PLAY_ON)
_VIEW_WIDTH = 120.0  # degrees


@kernel(fastmath=True)
def note_frame(play: Record, frame: Record) -> None:
    ball = play.ball
    frame.ball[0], frame.ball[1], frame.ball[2], frame.ball[3] = ball.x, ball.y, ball.vx, ball.vy
    for index in range(PLAYERS):
        player, condition, rows = play.players[index], play.conditions[index], frame.players
        rows[index, 0], rows[index, 1], rows[index, 2], rows[index, 3] = player.x, player.y, player.vx, player.vy
        rows[index, 4], frame.stamina[index] = player.body, condition.stamina
        frame.shown[index], frame.tackles[index] = condition.shown, condition.tackles
    restarted = play.game.restart > 0.0 and not (play.ball.lies_ready or ball.shielded)
    frame.mode = play.call if play.call else _PLAY_ON if restarted else 0


def in_own_frame(ball: Floats, players: Floats, scene: Scene) -> tuple[Floats, Floats]:
    """Turn the ball (..., 4) and the players (..., 22, 5) back from the frame of `scene.attacking_right()`."""
    if scene.attack_side != LEFT:
        ball, players = turn_pitch(ball, players)
    return ball, players if scene.attack_side == scene.side else swap_teams(players, axis=-2)


def match_of(frames: Records, scene: Scene, teams: tuple[str, str], source: str) -> Match:
    """The frames that followed a scene, in that scene's own frame. The kicker's team is named first."""
    ball, players = in_own_frame(frames["ball"].copy(), frames["players"].astype(float), scene)
    traits = {name: frames[name].astype(kind) for name, kind in (("stamina", float), ("shown", int), ("tackles", int))}
    names = [modes.PLAY_MODES[number] for number in frames["mode"]]
    if scene.side != LEFT:
        traits = {name: swap_teams(values) for name, values in traits.items()}
        names, teams = list(map(modes.swap_sides, names)), teams[::-1]
    play_mode = np.array([name or scene.mode for name in names])
    scores = (play_mode[:, None] == modes.GOALS).astype(int)
    present, keeps_goal = scene.contestants, np.isin(np.arange(PLAYERS), scene.goalkeepers)
    state = (traits["shown"] | flags.IN_GAME | flags.GOALKEEPER * keeps_goal) * present
    return Match(
        source=source,
        teams=teams,
        score=(int(scores[-1, 0]), int(scores[-1, 1])),
        shoot_out_score=(0, 0),
        physics=scene.physics,
        cycle=np.arange(1, len(frames) + 1),
        play_mode=play_mode,
        scores=scores,
        ball=ball,
        players=np.where(present[:, None], players, 0.0),
        neck=np.zeros(state.shape),
        view_width=np.full(state.shape, _VIEW_WIDTH),
        stamina=traits["stamina"],
        types=np.tile(scene.types, (len(frames), 1)),
        state=state,
        tackle_count=traits["tackles"],
        derived=("neck", "view width"),
    )
