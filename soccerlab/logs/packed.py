"""The small form in which the test matches ship. It is internal, and by default rounds players away from the ball."""

import io
import json
import lzma
from pathlib import Path
from typing import Any

import numpy as np

from soccerlab.files import replacing
from soccerlab.logs.match import Match
from soccerlab.stored import StoredFormat
from soccerlab.world.geometry import wrap_angle
from soccerlab.world.numeric import Floats, Ints
from soccerlab.world.physics import Physics

FORMAT = StoredFormat("soccerlab packed match")
_LOGGED = 1e-4  # the precision of a text log
_EXACT_WITHIN = 2.5  # m of the ball, so that kicks and tackles stay what they were
_COARSE = np.array([0.01, 0.01, 0.01, 0.01, 1.0])  # x y vx vy body
_COARSE_STAMINA = 100.0
_RUNNING = ("cycle", "types", "tackle_count", "scores")


def write_packed(match: Match, path: Path, *, exact: bool = False) -> None:
    coarse = _whole(match.players / _COARSE)
    near = np.linalg.norm(match.players[..., :2] - match.ball[:, None, :2], axis=-1) < (
        np.inf if exact else _EXACT_WITHIN
    )
    steps = _changes(coarse[..., :2])
    columns = {
        "steps": steps,
        "velocity": coarse[..., 2:4] - _expected_velocity(steps, match.types, match.physics),
        "body": _changes(coarse[..., 4]),
        "fine": _whole((match.players - coarse * _COARSE) / _LOGGED) * near[..., None],
        "ball": _changes(_whole(match.ball / _LOGGED)),
        "neck": _whole(match.neck),
        "view_width": _whole(match.view_width),
        "stamina": _changes(_whole(match.stamina / _COARSE_STAMINA)),
        "state": match.state,
        **{name: _changes(getattr(match, name)) for name in _RUNNING},
    }
    if exact:
        columns["fine_neck"] = _whole((match.neck - columns["neck"]) / _LOGGED)
        columns["fine_stamina"] = _changes(_whole(match.stamina / _LOGGED))
        columns["stamina"][:] = 0
    about = {
        "version": FORMAT.version,
        "source": Path(match.source).name,
        "teams": match.teams,
        "score": match.score,
        "shoot_out_score": match.shoot_out_score,
        "server": match.physics.parameters,
        "types": [kind._asdict() for kind in match.physics.types],
    }
    # Time runs along the last axis, byte planes apart: that is what makes it compress.
    planes: dict[str, Any] = {name: _byte_planes(values) for name, values in columns.items()}
    buffer = io.BytesIO()
    np.savez(buffer, about=json.dumps(about), play_mode=match.play_mode, **planes)
    with replacing(path) as draft:
        draft.write_bytes(lzma.compress(buffer.getvalue(), preset=6 | lzma.PRESET_EXTREME))


def read_packed(path: Path) -> Match:
    with np.load(io.BytesIO(lzma.decompress(path.read_bytes()))) as stored:
        about, play_mode = json.loads(stored["about"].item()), stored["play_mode"]
        columns = {name: _from_planes(stored[name]) for name in set(stored) - {"about", "play_mode"}}
    about, play_mode, columns = FORMAT.migrated((about, play_mode, columns), about["version"])
    physics = Physics.from_parameters(about["server"], about["types"])
    running = {name: columns[name].cumsum(axis=0) for name in _RUNNING}
    velocity = columns["velocity"] + _expected_velocity(columns["steps"], running["types"], physics)
    coarse = np.dstack([columns["steps"].cumsum(axis=0), velocity, columns["body"].cumsum(axis=0)])
    players = np.round(coarse * _COARSE + columns["fine"] * _LOGGED, 4)
    if "fine_neck" not in columns:
        players[..., 4] = wrap_angle(players[..., 4])
    neck = columns["neck"] + columns.get("fine_neck", 0) * _LOGGED
    stamina = (columns["stamina"] * _COARSE_STAMINA + columns.get("fine_stamina", 0) * _LOGGED).cumsum(axis=0)
    return Match(
        source=about["source"],
        teams=tuple(about["teams"]),
        score=tuple(about["score"]),
        shoot_out_score=tuple(about["shoot_out_score"]),
        physics=physics,
        cycle=running["cycle"],
        play_mode=play_mode,
        scores=running["scores"],
        ball=np.round(columns["ball"].cumsum(axis=0) * _LOGGED, 4),
        players=players,
        neck=np.round(neck, 4),
        view_width=columns["view_width"].astype(float),
        stamina=np.round(stamina, 4),
        types=running["types"].astype(np.int16),
        state=columns["state"],
        tackle_count=running["tackle_count"].astype(np.int32),
    ).sealed()


def _whole(values: Floats) -> Ints:
    return np.rint(values).astype(np.int32)


def _changes(values: Ints) -> Ints:
    return np.diff(values, axis=0, prepend=0)


def _expected_velocity(steps: Ints, types: Ints, physics: Physics) -> Ints:
    return _whole(steps * physics.type_table["player_decay"][types][..., None])


def _byte_planes(values: Ints) -> Ints:
    signed = values.T.astype(np.int32)
    folded = (signed << 1) ^ (signed >> 31)  # Small negative numbers become small positive ones.
    return np.ascontiguousarray([(folded >> shift) & 0xFF for shift in (0, 8, 16, 24)], dtype=np.uint8)


def _from_planes(planes: Ints) -> Ints:
    low, second, third, high = planes.astype(np.int32)
    folded = low | second << 8 | third << 16 | high << 24
    return np.ascontiguousarray(((folded >> 1) ^ -(folded & 1)).T)
