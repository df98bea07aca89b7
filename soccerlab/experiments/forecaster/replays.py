"""Scenes that were played again and again on the real server, and their files.

A scene is a scored frame before which the ball has been out of everybody's reach for four frames, and in which nobody
lies on the ground. The trainer holds the first of those four, and leads the players through the others. Play then goes
on for 50 cycles or until it stops. A file is a NumPy archive with the format "soccerlab replays" and the version 1:

fingerprints, frames  (scenes,): each scene's match, and its frame there
steps                 (scenes, replays, 51, 2): summed along the third axis, the ball's x and y in centimetres
cycles                (scenes, replays): how long play went on; later steps mean nothing
commits               (programs, 2): the names and commits of the server and the teams
"""

from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from soccerlab.attacks.on_the_server import as_on_the_server
from soccerlab.data.corpus import corpus_folder
from soccerlab.files import StrPath
from soccerlab.forecast import storage
from soccerlab.forecast.truth import LONGEST_HORIZON, scored_frames
from soccerlab.logs import Match, flags
from soccerlab.progress import progress_bar
from soccerlab.stored import StoredFormat
from soccerlab.trials.server.journal import Cast, Journal
from soccerlab.trials.server.settings import Settings
from soccerlab.trials.server.staging import hold, play_trials, set_down, stoppage
from soccerlab.trials.server.trainer import Server, running_server
from soccerlab.world.numeric import Floats, Ints
from soccerlab.world.pitch import SIDE_OF_PLAYER
from soccerlab.world.scene import Scene

STORED = StoredFormat("soccerlab replays")
FOLDER = "replays"  # of the corpus
LEAD_IN = 4  # logged frames before a scene
_OUT_OF_REACH = 1.2  # m; no type of player can kick from so far
_PATIENCE = 120.0  # seconds for a program to start or to answer
_CENTIMETRES = 100  # in a metre


class Replays(NamedTuple):
    """What became of the ball in each replay of some logged frames."""

    fingerprints: NDArray[np.str_]  # (scenes,): of each scene's match
    frames: Ints  # (scenes,)
    paths: Floats  # (scenes, replays, 51, 2): the ball from the scene on; NaN once play has stopped

    def scenes(self, matches: Sequence[Match]) -> list[Scene]:
        known = {match.fingerprint: match for match in matches}
        for missing in set(self.fingerprints.tolist()) - set(known):
            raise ValueError(f"the replays are of the match {missing}, which is not among those given")
        return [staged(known[match], frame) for match, frame in zip(self.fingerprints, self.frames, strict=True)]


def staged(match: Match, frame: int) -> Scene:
    """A logged frame as the trainer can set it, who cannot turn a neck. The kicker is the nearest of the attackers."""
    distances = np.linalg.norm(match.players[frame, :, :2] - match.ball[frame, :2], axis=-1)
    kicker = int(np.where(match.attacking_side[frame] == SIDE_OF_PLAYER, distances, np.inf).argmin())
    return as_on_the_server(match.scene(int(frame), kicker=kicker)).replace(neck=None)


def replayable_frames(match: Match) -> Ints:
    """The scored frames with all players on their feet, before which the ball has rolled freely through the lead-in.

    A player who had the ball in the lead-in would kick it, call a pass, and then believe the ball gone.
    """
    frames = scored_frames(match)
    before = np.maximum(frames[:, None] - np.arange(1, LEAD_IN + 1), 0)
    distances = np.linalg.norm(match.players[before, :, :2] - match.ball[before, None, :2], axis=-1)
    free = (match.play_on[before] & (distances > _OUT_OF_REACH).all(axis=2)).all(axis=1)
    down = (match.state[frames] & flags.ON_THE_GROUND).any(axis=1)
    return frames[free & ~down & match.active[frames].all(axis=1)]


def record_replays(
    matches: Sequence[Match],
    teams: Mapping[str, str],
    settings: Settings,
    journal: StrPath,
    *,
    scenes_per_match: int,
    replays: int,
    seed: int,
) -> Replays:
    """Replay a seeded list of each match's frames, with its own teams on their own sides.

    teams    for each name in the logs, the team's name in the settings
    journal  a file that keeps finished replays, so that an interrupted call can be made again
    """
    generator, notes = np.random.default_rng(seed), Journal(journal)
    chosen = [np.sort(generator.choice(replayable_frames(match), scenes_per_match, False)) for match in matches]
    paths = np.full((len(matches), scenes_per_match, replays, LONGEST_HORIZON + 1, 2), np.nan)
    with progress_bar("Replaying", "replay", len(matches) * scenes_per_match * replays) as advance:
        for number, (match, frames) in enumerate(zip(matches, chosen, strict=True)):
            sides = [teams[name] for name in match.teams]
            for scene, replay, path in _replayed(match, frames, replays, sides, settings, notes):
                paths[number, scene, replay, : len(path)] = path
                advance()
    fingerprints = np.repeat([match.fingerprint for match in matches], scenes_per_match)
    return Replays(fingerprints, np.concatenate(chosen), np.concatenate(paths))


def _replayed(
    match: Match, frames: Ints, replays: int, sides: Sequence[str], settings: Settings, notes: Journal
) -> Iterator[tuple[int, int, list]]:
    """Each replay's scene, number and path. The scenes take turns, so that no player remembers the last attempt."""
    lead_ins = [[staged(match, at) for at in range(frame - LEAD_IN, frame + 1)] for frame in frames]
    pair = settings.pair(*sides)
    turns = [(scene, replay) for replay in range(replays) for scene in range(len(frames))]
    keys = [f"{match.fingerprint} {frames[scene]} {replay}" for scene, replay in turns]
    waiting = [row for row, key in enumerate(keys) if key not in notes.results]
    cast = Cast(notes, pair, settings.server)
    cast.check(has_trials=len(waiting) < len(keys))
    yield from ((*turn, notes.results[key]) for turn, key in zip(turns, keys, strict=True) if key in notes.results)
    start = partial(running_server, settings.server, *pair, _PATIENCE, settings.private_network, False)
    played = play_trials(start, waiting, lambda server, row: _play(server, lead_ins[turns[row][0]]))
    for row, path in cast.noting(played):
        notes.add(keys[row], path)
        yield (*turns[row], path)


def _play(server: Server, logged: Sequence[Scene]) -> list[list[float]]:
    """The ball's places from the last of these scenes, for as long as play goes on, whoever has it.

    The players are led through the others first, so that they know how the ball and everybody else are moving.
    """
    first, *between, scene = logged
    hold(server, first)
    for moment in between:
        server.place(moment.ball, moment.players)
        if stoppage(server.step()):
            server.resume_play()
    set_down(server, scene)
    server.let_go()
    path = [scene.ball[:2].tolist()]
    while len(path) <= LONGEST_HORIZON and not stoppage(sight := server.step()):
        path.append(sight.ball[:2].tolist())
    return path


def save_replays(replays: Replays, path: StrPath, commits: Mapping[str, str]) -> None:
    """`commits` are those of the server and the teams."""
    places = np.rint(np.nan_to_num(replays.paths) * _CENTIMETRES).astype(np.int16)
    arrays = {
        "fingerprints": replays.fingerprints,
        "frames": replays.frames,
        "cycles": (~np.isnan(replays.paths[:, :, 1:, 0])).sum(axis=2).astype(np.uint8),
        "steps": np.diff(places, axis=2, prepend=np.int16(0)),
        "commits": np.array(list(commits.items()), dtype=str),
    }
    storage.write_arrays(path, STORED, arrays)


def load_replays(path: StrPath) -> Replays:
    arrays = storage.read_arrays(path, STORED)
    steps = storage.checked_array(path, arrays, "steps", (None, None, LONGEST_HORIZON + 1, 2), "i")
    cycles = storage.checked_array(path, arrays, "cycles", steps.shape[:2], "u")
    paths = steps.cumsum(axis=2) / _CENTIMETRES
    paths[np.arange(LONGEST_HORIZON + 1) > cycles[..., None]] = np.nan
    return Replays(
        storage.checked_array(path, arrays, "fingerprints", steps.shape[:1], "U"),
        storage.checked_array(path, arrays, "frames", steps.shape[:1], "i"),
        paths,
    )


def corpus_replays(name: str = "seen") -> Replays:
    """All replays of one list of scenes. Its files are NAME-1.npz, NAME-2.npz and so on."""
    files = sorted(Path(corpus_folder(), FOLDER).glob(f"{name}-*.npz"))
    if not files:
        raise ValueError(f"{corpus_folder() / FOLDER}: there are no replays called {name!r}")
    first, *others = parts = [load_replays(file) for file in files]
    for file, part in zip(files[1:], others, strict=True):
        if not (np.array_equal(part.frames, first.frames) and np.array_equal(part.fingerprints, first.fingerprints)):
            raise ValueError(f"{file}: its scenes are not those of {files[0].name}")
    return first._replace(paths=np.concatenate([part.paths for part in parts], axis=1))
