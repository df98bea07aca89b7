"""One whole match in a sandbox, from the teams' start to the final whistle, and whether it counts."""

import re
import select
import threading
from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

import numpy as np

from soccerlab.files import StrPath
from soccerlab.logs import Match, flags, read_match
from soccerlab.trials.server.sandbox import DrillError, Sandbox
from soccerlab.trials.server.settings import Settings, Team
from soccerlab.trials.server.summaries import describe_fallbacks, read_summary, too_frequent_fallback
from soccerlab.trials.server.watch import POLL_SECONDS, ServerEndedError, Watch
from soccerlab.world.pitch import PLAYERS, TEAM_SIZE

_LOG = "match.rcg.gz"
_USUAL_OPTIONS = {"auto_mode": True, "nr_extra_halfs": 0, "penalty_shoot_outs": False}
_FIXED_OPTIONS = {
    "connect_wait": 10**8,  # cycles; never kick off without all players
    "game_over_wait": 20,
    "game_log_fixed": True,
    "game_log_fixed_name": _LOG.partition(".")[0],
    "game_log_compression": 1,
}
_SIDES = ("left", "right")
_PLAYER_ADDRESS, _TRAINER_ADDRESS = ("127.0.0.1", 6000), ("127.0.0.1", 6001)
_SETTLE_SECONDS = 3.0  # for the coaches to choose player types before we kick off
_JOINED = re.compile(r"A new \(v[\d.]+\) player \((\S+) \d+\) connected")
_FINAL_WHISTLE = "Waiting after end of match"
_DECIDED = re.compile(f"{_FINAL_WHISTLE}|Final score: ")  # Players leave once a shoot-out has its winner.
_MISSED = re.compile(r"Someone missed a cycle at \d+")
_LEFT = re.compile(r"A player disconnected : \((\S+) (\d+)\)")
_LEAST_STEP = 0.05  # m in a cycle
_PUSHED = 0.05  # the share of cycles in which a team that does nothing may still be moved by collisions
_SHORTEST_TO_JUDGE, _LONGEST_STANDSTILL = 50, 300  # cycles of open play


class SpoiltError(DrillError):
    """A program died or missed a cycle during the match, which therefore does not count."""


class Played(NamedTuple):
    log: bytes  # gzip
    kept: dict[str, bytes]  # what the teams wrote into their `{keep}` folders, by "team/path"


def start_match(watch: Watch, server: StrPath, options: Mapping[str, object]) -> None:
    """Start a server that kicks off once 22 players have joined, and logs the match in the sandbox's folder."""
    watch.start_server(server, {**_USUAL_OPTIONS, **options})
    watch.await_server(lambda: _answers(watch.sandbox))


def play_match(
    settings: Settings, teams: tuple[Team, Team], options: Mapping[str, object], patience: float, stop: threading.Event
) -> Played:
    """Play left against right. A program has `patience` seconds to start or to go on; `stop` ends the match early."""
    short_handed = sum(team.players for team in teams) < PLAYERS
    with Sandbox(socket_count=2, private_network=settings.private_network) as sandbox:
        watch, log = Watch(sandbox, patience, stop), sandbox.folder / _LOG
        start_match(watch, settings.server, {"coach_w_referee": short_handed, **options, **_FIXED_OPTIONS})
        try:
            for role, team in zip(_SIDES, teams, strict=True):
                watch.admit(role, team, lambda: _JOINED.findall(_said_in_play(watch)))
        except ServerEndedError as error:
            raise SpoiltError(str(error)) from error
        if short_handed:
            stop.wait(_SETTLE_SECONDS)
            _kick_off(sandbox, patience)
        _follow(watch, log)
        watch.dismiss_teams()
        match = read_match(log)
        _check_leavers(watch, match)
        for side, team in enumerate(teams):
            _check_policy(watch, team)
            _check_movement(watch, match, side)
        kept = sandbox.folder / "keep"
        files = {str(file.relative_to(kept)): file.read_bytes() for file in kept.glob("*/**/*") if file.is_file()}
        return Played(log.read_bytes(), files)


def _answers(sandbox: Sandbox) -> bool:
    """A player who calls before the server listens gives up. Any message gets an answer, if only an error."""
    probe = sandbox.sockets[0]
    probe.sendto(b"(bye)\0", _PLAYER_ADDRESS)
    return bool(select.select([probe], [], [], POLL_SECONDS)[0])


def _kick_off(sandbox: Sandbox, patience: float) -> None:
    trainer = sandbox.sockets[1]
    trainer.settimeout(patience)
    trainer.sendto(b"(init (version 19))\0", _TRAINER_ADDRESS)
    trainer.sendto(b"(start)\0", trainer.recvfrom(8192)[1])


def _said_in_play(watch: Watch) -> str:
    return _DECIDED.split(watch.server_output.decode(errors="replace"))[0]


def _follow(watch: Watch, log: Path) -> None:
    """Wait for the server to end, for as long as its log grows."""

    def fault() -> str | None:
        failure = watch.team_failure()
        if failure and not _DECIDED.search(watch.server_output.decode(errors="replace")):
            return failure
        missed = _MISSED.search(_said_in_play(watch))
        return missed and f"rcssserver says: {missed[0]}"

    size = -1
    while watch.server_status is None and _size(log) > size and not fault():
        size = _size(log)
        watch.wait(fault)
    if fault() or watch.server_status != 0 or _FINAL_WHISTLE.encode() not in watch.server_output:
        raise SpoiltError(f"{fault() or watch.server_ending()}.\n{watch.last_words()}")


def _size(path: Path) -> int:
    return path.stat().st_size if path.exists() else 0


def _check_leavers(watch: Watch, match: Match) -> None:
    """The server says the same of a player who is sent off as of one who quits. Only the log tells them apart."""
    sent_off = np.bitwise_or.reduce(match.state) & flags.RED_CARD
    for leaver in _LEFT.finditer(_said_in_play(watch)):
        if not sent_off[TEAM_SIZE * watch.names.index(leaver[1]) + int(leaver[2]) - 1]:
            raise SpoiltError(f"rcssserver says: {leaver[0]}.\n{watch.last_words()}")


def _check_policy(watch: Watch, team: Team) -> None:
    """A match that the host played in a policy's place says nothing of that policy."""
    if (summary := read_summary(watch.kept_folder(team))) and (kind := too_frequent_fallback(summary)):
        error = DrillError if kind == "raised" else SpoiltError
        raise error(f"the match does not count. {describe_fallbacks(team.name, [summary])}\n{watch.last_words()}")


def _check_movement(watch: Watch, match: Match, side: int) -> None:
    """Players stay connected when whatever decides for them never starts, or dies."""
    team, places = watch.teams[_SIDES[side]], match.players[:, TEAM_SIZE * side : TEAM_SIZE * (side + 1), :2]
    steps = np.linalg.norm(np.diff(places, axis=0), axis=-1)
    in_play = match.play_on[1:] & match.play_on[:-1]
    moves = (steps[in_play] > _LEAST_STEP).sum(axis=1) > 0
    if len(moves) >= _SHORTEST_TO_JUDGE and moves.mean() < _PUSHED:
        cause = f"the players of {team.name} joined, but never moved, so the match does not count"
        raise DrillError(f"{cause}.\n{watch.last_words()}")
    if len(moves) >= _LONGEST_STANDSTILL and team.players > 1:  # A goalkeeper alone may have nothing to do.
        shares = np.lib.stride_tricks.sliding_window_view(moves, _LONGEST_STANDSTILL).mean(axis=1)
        if shares.min() < _PUSHED:
            cycle = match.cycle[1:][in_play][shares.argmin()]
            raise SpoiltError(f"the players of {team.name} stood still from cycle {cycle} on.\n{watch.last_words()}")
