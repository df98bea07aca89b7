"""Attacks on a real rcssserver: the trainer sets each scene, and then lets both teams play."""

import math
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np

from soccerlab.attacks.played import Attacks
from soccerlab.attacks.state import LONGEST_ATTACK
from soccerlab.extras import require_extra
from soccerlab.files import StrPath, home_expanded
from soccerlab.logs import flags
from soccerlab.logs.touches import kicked
from soccerlab.progress import progress_bar
from soccerlab.team.arms import ARMS, load_policy
from soccerlab.team.orders import Policy
from soccerlab.trials.judge.frames import FRAME
from soccerlab.trials.judge.state import Records
from soccerlab.trials.server.sandbox import DrillError
from soccerlab.trials.server.settings import IN_STEP_DEADLINE_MS, Settings, Team, find_server, load_settings
from soccerlab.trials.server.staging import HOLD_CYCLES, hold, play_trials, set_down, stoppage
from soccerlab.trials.server.summaries import describe_fallbacks, too_frequent_fallback
from soccerlab.trials.server.trainer import Server, Sight, running_server
from soccerlab.world import modes, rules
from soccerlab.world.geometry import from_polar
from soccerlab.world.numeric import Bools
from soccerlab.world.physics import DEFAULT_PHYSICS, RESTED
from soccerlab.world.pitch import HALF_LENGTH, HALF_WIDTH, PLAYERS, TEAM_SIZE
from soccerlab.world.scene import Scene, within_reach
from soccerlab.world.scene_checks import SceneError

_PATIENCE = 120.0  # seconds for a program to start or to answer
_ROLES = ("attackers", "defenders")
_BENCH = np.array([(-50.0 + player, -HALF_WIDTH - 20.0, 0.0, 0.0, 0.0) for player in range(PLAYERS)])
_BESIDE = 2.7  # m from the kicker at which the ball waits, beyond anybody's tackle
_DASH = 0.6  # m that the kicker runs towards it in a cycle
_TURNS = np.array([0.0, *(side * turn for turn in range(15, 181, 15) for side in (1, -1))])  # degrees from his body
_KNOCKED = 0.3  # m by which the ball leaves its course after a tackle that reached it
_MARKS = {"t": flags.TACKLE_FAILED, "f": flags.FOULED}


def as_on_the_server(scene: Scene) -> Scene:
    """A scene as the trainer can set it: all players rested, on their feet, and of the default type."""
    server = scene.physics.server._replace(half_time=0.0, extra_half_time=0.0)
    if not np.allclose(server, DEFAULT_PHYSICS.server._replace(half_time=0.0, extra_half_time=0.0)):
        raise SceneError("on the server, attacks are played by the default rules, and this scene has others")
    if rules.is_shoot_out(scene.mode) or not set(scene.goalkeepers) <= {0, TEAM_SIZE}:
        raise SceneError("on the server, the numbers 1 keep goal, and there is no shoot-out")
    return scene.replace(physics=DEFAULT_PHYSICS, types=None, stamina=None, grounded=None, ages=None)


def play_on_the_server(
    scenes: Sequence[Scene],
    sides: Sequence[Policy | str | Team],
    names: Sequence[str],
    repeats: int,
    settings: Settings | StrPath,
) -> Attacks:
    settings = settings if isinstance(settings, Settings) else load_settings(settings)
    scenes = list(map(as_on_the_server, scenes))
    turned, count, played = [scene.attacking_right() for scene in scenes], len(scenes) * repeats, []
    find_server(settings.server)
    with ExitStack() as stack:
        teams = [stack.enter_context(_as_team(side, role, settings)) for side, role in zip(sides, _ROLES, strict=True)]
        start = partial(
            running_server, settings.server, *settings.pair(*teams), _PATIENCE, settings.private_network, False
        )
        advance = stack.enter_context(progress_bar(" against ".join(names), "attack", count))
        for _, result in play_trials(start, range(count), lambda server, row: _attack(server, turned[row // repeats])):
            played.append(result)
            advance()
    recordings, lost, starts = zip(*played, strict=True)
    attacks = Attacks.of_recordings(scenes, names, recordings, lost)
    return replace(attacks, start=np.reshape(starts, attacks.outcome.shape))


@contextmanager
def _as_team(side: Policy | str | Team, role: str, settings: Settings) -> Iterator[Team]:
    """A policy is served from this process. A socket in a private folder reaches into the server's own network."""
    if isinstance(side, Team) or (isinstance(side, str) and (side in settings.teams or not _names_a_policy(side))):
        yield settings.team(side)
        return
    require_extra("team")
    from soccerlab.team.service import serve

    policy, proxy = load_policy(side) if isinstance(side, str) else side, home_expanded(settings.checked_proxy(role))
    with (
        tempfile.TemporaryDirectory(prefix="soccerlab-") as folder,
        serve(policy, f"unix:{Path(folder, role)}", 1, deadline_ms=IN_STEP_DEADLINE_MS) as service,
    ):
        yield Team(role, [proxy.absolute(), "-t", "{name}", *service.proxy_options], proxy.absolute().parent)
    if too_frequent_fallback(summary := service.records.summary()):
        raise DrillError(f"the attacks do not count. {describe_fallbacks(f'the {role}', [summary])}")


def _names_a_policy(name: str) -> bool:
    return name in ARMS or ((":" in name or name.endswith(".toml")) and not name.startswith("soccerlab:"))


def _attack(server: Server, scene: Scene) -> tuple[Records, bool, int]:
    """The frames of one attack by the left team, whether it was lost, and the server's cycle at its start."""
    absent = ~scene.active
    _show(server, scene.replace(players=np.where(absent[:, None], _BENCH, scene.players)))
    server.let_go(None if scene.mode == modes.PLAY_ON else scene.mode)
    frames = np.zeros(LONGEST_ATTACK + 1, FRAME)
    frames["ball"][0], frames["players"][0], frames["stamina"] = scene.ball, np.nan_to_num(scene.players), RESTED
    for cycle in range(1, LONGEST_ATTACK + 1):
        before, frame = frames[cycle - 1], frames[cycle]
        could_kick = scene.active & within_reach(before["ball"], before["players"], scene.types, scene.physics)
        sight = server.step()
        server.place_players(_BENCH, np.flatnonzero(absent))
        _note(sight, before, frame, could_kick)
        if cycle == 1:
            start = sight.cycle - 1
        lost = bool(kicked(frame["shown"])[TEAM_SIZE:].any() and not could_kick[:TEAM_SIZE].any())
        if lost or stoppage(sight):
            break
    return frames[: cycle + 1].copy(), lost, start


def _show(server: Server, scene: Scene) -> None:
    """While the scene is held, the ball waits out of everybody's reach.

    A kicker who had it would kick, call a pass and then believe the ball gone, and defenders would tackle.
    """
    x, y, _, _, body = scene.players[scene.kicker].tolist()
    spots = np.array([from_polar(_BESIDE, body + turn) for turn in _TURNS]) + np.array([x, y])
    room = np.linalg.norm(spots[:, None] - scene.players[:, :2], axis=-1).min(axis=1)
    room[(np.abs(spots) > (HALF_LENGTH, HALF_WIDTH)).any(axis=1)] = 0.0
    spot = spots[np.minimum(room, _BESIDE - 0.1).argmax()]
    hold(server, scene.replace(ball=[*spot, 0.0, 0.0]), HOLD_CYCLES - 1)
    # One step from here gives about the scene, so that is what they believe when it is set down.
    ball, players = scene.ball.copy(), scene.players.copy()
    ball[2:] /= scene.physics.server.ball_decay
    ball[:2] -= ball[2:]
    players[:, :2] -= players[:, 2:4]
    players[scene.kicker, :2] -= from_polar(_DASH, body)
    server.place(ball, players)
    if stoppage(server.step()):
        server.resume_play()
    set_down(server, scene)


def _note(sight: Sight, before: np.void, frame: np.void, could_kick: Bools) -> None:
    """Fill in a FRAME. The trainer sees who tried to kick or tackle, and the ball tells who reached it."""
    frame["ball"], frame["players"], frame["tackles"] = sight.ball, sight.players, before["tackles"]
    call = stoppage(sight) or ""
    caught = call.startswith("goalie_catch_ball")
    calls = [name for name in (call, *sight.calls) if name in modes.PLAY_MODES[1:]]
    frame["mode"] = modes.PLAY_MODES.index(calls[0]) if calls else before["mode"]
    knocked = math.dist(sight.ball[:2], before["ball"][:2] + before["ball"][2:]) > _KNOCKED
    for player, marks in enumerate(sight.marks):
        shown = sum(bit for mark, bit in _MARKS.items() if mark in marks)
        if "k" in marks:
            shown |= flags.KICK if could_kick[player] else flags.KICK | flags.KICK_FAILED
        if "t" in marks and before["shown"][player] & (flags.TACKLE | flags.TACKLE_FAILED):
            shown = before["shown"][player]
        elif "t" in marks:
            shown, frame["tackles"][player] = flags.TACKLE if knocked else shown, frame["tackles"][player] + 1
        frame["shown"][player] = shown
    if caught:
        frame["shown"][TEAM_SIZE * modes.side_of(call)] |= flags.CATCH
