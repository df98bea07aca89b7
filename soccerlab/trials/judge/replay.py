"""The commands of a real match, played again in the judge: the test of its physics."""

from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np

from soccerlab.compiler import compiled
from soccerlab.logs import Match, flags
from soccerlab.trials.judge.batches import Batch
from soccerlab.trials.judge.cycles import play_cycle, set_up
from soccerlab.trials.judge.frames import FRAME, match_of, note_frame
from soccerlab.trials.judge.state import COMMAND, COMMANDS, DASH, FAILS, PLAY, SUCCEEDS, Records
from soccerlab.world.geometry import wrap_angle
from soccerlab.world.numeric import Floats, Ints
from soccerlab.world.physics import RESTED, Physics
from soccerlab.world.pitch import PLAYERS, RIGHT, TEAM_SIZE, facing_right
from soccerlab.world.scene import Scene
from soccerlab.world.stamina import FULL_CAPACITY, recover

if TYPE_CHECKING:
    import pandas as pd

_REFILLED = 100.0  # stamina: more than anybody regains in a cycle


def replay_commands(match: Match, commands: "pd.DataFrame", frame: int | None = None, cycles: int = 100) -> Match:
    """Let the judge carry out the commands of a match that was played without noise, and give the match that it gets.

    commands  from `read_commands`. Tackles and catches go as the log shows.
    frame     of open play, to start from; by default the first kick-off. Each kick magnifies the rounding of a logged
              frame, so a replay from one strays after some kicks. The places before the kick-off are known exactly.
    cycles    at most. The replay ends with the frame in which the match's play stops.

    The result has the match's frames from the start on, and its cycles.
    """
    if unknown := set(commands.team) - set(match.teams):
        raise ValueError(f"{match.source}: the commands are of another match, in which {min(unknown)} played")
    commands = commands.assign(player=commands.shirt - 1 + TEAM_SIZE * (commands.team == match.teams[1]))
    sent = _by_frame(match, commands[commands.command != "move"])
    if frame is None:
        scene, first_step = _before_kick_off(match, commands)
        frame, end = 0, min(cycles, match.play_ends[match.play_on.argmax()] + 1)
        played = np.concatenate([first_step, sent[:end]])
    else:
        scene = match.scene(frame, kicker=int(match.active[frame].argmax()))
        if not match.play_on[frame] or scene.kicker >= TEAM_SIZE:
            raise ValueError(f"{match.source}: a replay starts in open play, with a left team, unlike frame {frame}")
        end = min(frame + cycles, match.play_ends[frame] + 1, len(match) - 1)
        played = sent[frame:end]
    scene = scene.replace(physics=_without_noise(scene.physics))
    batch, frames = Batch.of([scene]), np.zeros(len(played) + 1, FRAME)
    batch.games["players"]["body"][0] = np.nan_to_num(scene.players[:, 4])  # A batch rounds them.
    _replay(np.zeros(1, PLAY), batch.games, _conditions(match, sent, frame), played, frames)
    replayed = match_of(frames[frame - end - 1 :], scene, match.teams, f"{match.source}, replayed")
    return replace(replayed, cycle=match.cycle[frame : end + 1])


def _before_kick_off(match: Match, commands: "pd.DataFrame") -> tuple[Scene, Records]:
    """The scene that the players' moves and turns have made, and the commands of the step that leads to frame 0."""
    early = commands[commands.cycle == 0]
    if match.cycle[0] != 1 or match.play_mode[0] != "kick_off_l" or early.empty:
        raise ValueError(f"{match.source}: the logs do not begin at the first kick-off, so name a frame to start from")
    is_last = early.stopped == early.stopped.max()
    moves = early[early.command == "move"].groupby("player")[["power", "direction"]].last()
    turns = early[~is_last & (early.command == "turn")]
    bodies = turns.direction.clip(-180.0, 180.0).groupby(turns.player).sum()
    players = np.zeros((PLAYERS, 5))
    players[moves.index, :2], players[bodies.index, 4] = moves, wrap_angle(bodies)
    players[TEAM_SIZE:, :2] = facing_right(players[TEAM_SIZE:, :2], RIGHT)
    first = match.scene(0, kicker=int(match.active[0].argmax()))
    scene = first.replace(ball=np.zeros(4), players=players, active=first.active, stamina=None)
    last = early[is_last & (early.command != "move")]
    return scene, _packed(last, np.zeros(len(last), int), 1)


def _without_noise(physics: Physics) -> Physics:
    server = physics.server._replace(ball_rand=0.0, player_rand=0.0)
    return replace(physics, server=server, types=tuple(kind._replace(kick_rand=0.0) for kind in physics.types))


def _by_frame(match: Match, commands: "pd.DataFrame") -> Records:
    """(frames, 22): the COMMAND of each player in each frame."""
    stopped = np.arange(len(match)) - np.searchsorted(match.cycle, match.cycle)
    frame_of = dict(zip(zip(match.cycle.tolist(), stopped.tolist(), strict=True), range(len(match)), strict=True))
    frames = np.array([frame_of.get(time, -1) for time in zip(commands.cycle, commands.stopped, strict=True)])
    commands, frames = commands[frames >= 0], frames[frames >= 0]
    after_a_tackle = (commands.command == "tackle").groupby(frames).cummax()
    fouled = np.roll(match.state, -1, axis=0)[frames, commands.player] & flags.FOULED != 0
    taken = ~(after_a_tackle.to_numpy() & fouled)  # The server drops what a player sends once he is fouled.
    sent = _packed(commands[taken], frames[taken], len(match))
    failed = np.roll(match.state, -1, axis=0) & (flags.TACKLE_FAILED | flags.CATCH_FAILED) != 0
    sent["luck"] = np.where(failed, FAILS, SUCCEEDS)
    return sent


def _packed(commands: "pd.DataFrame", frames: Ints, count: int) -> Records:
    sent, cells = np.zeros((count, PLAYERS), COMMAND), (frames, commands.player)
    sent["kind"][cells], sent["two_legs"][cells] = commands.command.map(COMMANDS.index), commands.right_power.notna()
    for name in ("power", "direction", "right_power", "right_direction", "foul"):
        sent[name][cells] = commands[name].fillna(0.0)
    return sent


def _conditions(match: Match, sent: Records, frame: int) -> Floats:
    """(22, 3): effort, recovery and capacity at a frame. A match holds none, but they follow from its stamina."""
    power = np.clip(np.where(sent["two_legs"], (sent["power"] + sent["right_power"]) / 2.0, sent["power"]), 0.0, 100.0)
    spent = np.maximum(match.stamina - power * (sent["kind"] == DASH), 0.0)
    conditions = np.zeros((PLAYERS, 3))
    for player in range(PLAYERS):
        stamina, kind = match.stamina[: frame + 1, player], match.physics.types[match.types[frame, player]]
        refills = np.flatnonzero((np.diff(stamina) > _REFILLED) & (stamina[1:] > RESTED - _REFILLED))
        condition = kind.effort_max, 1.0, FULL_CAPACITY
        for left in spent[max(refills, default=-1) + 1 : frame, player].tolist():
            condition = recover(left, *condition, kind)[1:]
        conditions[player] = condition
    return conditions


@compiled(fastmath=True)
def _replay(plays: Records, games: Records, conditions: Floats, sent: Records, frames: Records) -> None:
    play = plays[0]
    set_up(play, games[0], np.uint64(1))
    for index in range(PLAYERS):
        condition = play.conditions[index]
        condition.effort, condition.recovery, condition.capacity = conditions[index]
    note_frame(play, frames[0])
    for cycle in range(len(sent)):
        for index in range(PLAYERS):
            play.commands[index] = sent[cycle, index]
        play_cycle(play)
        note_frame(play, frames[cycle + 1])
