"""To and from kloppy's tracking datasets, which the football-analytics libraries share. kloppy is an extra."""

import math
import warnings
from dataclasses import replace
from datetime import timedelta
from types import ModuleType
from typing import Any

import numpy as np

from soccerlab.extras import require_extra
from soccerlab.logs import flags
from soccerlab.logs import frames as columns
from soccerlab.logs.frames import empty_rows, players_of
from soccerlab.logs.limits import LogError, LogWarning
from soccerlab.logs.match import Match
from soccerlab.logs.recording import Recording
from soccerlab.logs.tracking import CYCLES_PER_SECOND
from soccerlab.world.numeric import Ints
from soccerlab.world.pitch import HALF_LENGTH, HALF_WIDTH, NOBODY, PLAYERS, TEAM_SIZE, player_name, shirt_number

_SHOOT_OUT_PERIOD = 5
_BREAK = 10  # cycles skipped between two periods, so that no step is taken across them


def _domain() -> ModuleType:
    require_extra("kloppy")
    from kloppy import domain

    return domain


def _coordinate_system() -> Any:
    kloppy = _domain()
    pitch = kloppy.MetricPitchDimensions(
        x_dim=kloppy.Dimension(-HALF_LENGTH, HALF_LENGTH),
        y_dim=kloppy.Dimension(-HALF_WIDTH, HALF_WIDTH),
        standardized=False,
        pitch_length=2 * HALF_LENGTH,
        pitch_width=2 * HALF_WIDTH,
    )
    return kloppy.CustomCoordinateSystem(kloppy.Origin.CENTER, kloppy.VerticalOrientation.TOP_TO_BOTTOM, pitch)


def _seconds(frames: int) -> timedelta:
    return timedelta(seconds=frames / CYCLES_PER_SECOND)


def _period_ids(match: Match) -> Ints:
    """kloppy's numbers: 1 and 2, then 3 and 4 for extra time, and 5 for a shoot-out."""
    server = match.physics.server
    lengths = CYCLES_PER_SECOND * np.array([server.half_time, server.half_time, server.extra_half_time])
    ends = np.cumsum(lengths)
    ids = 1 + np.maximum.accumulate(np.where(match.new_halves(ends), np.searchsorted(ends, match.cycle), 0))
    return np.where(match.shoot_out, _SHOOT_OUT_PERIOD, ids)


def to_kloppy(match: Match) -> Any:
    """The match as a kloppy TrackingDataset at 10 Hz, in our coordinates, with the left team at home.

    Speeds are in m/s. Each frame's `other_data` has its cycle and play mode.
    """
    kloppy = _domain()
    grounds = (kloppy.Ground.HOME, kloppy.Ground.AWAY)
    teams = [kloppy.Team("lr"[side], match.teams[side], grounds[side]) for side in (0, 1)]
    people = {}
    for index in np.flatnonzero(match.active.any(axis=0)).tolist():
        team = teams[index // TEAM_SIZE]
        role = kloppy.PositionType.Goalkeeper if match.goalkeeper[:, index].any() else kloppy.PositionType.Unknown
        people[index] = kloppy.Player(
            player_name(index),
            team,
            shirt_number(index),
            starting=bool(match.active[0, index]),
            starting_position=role,
        )
        team.players.append(people[index])

    ids, starts, counts = (values.tolist() for values in np.unique(_period_ids(match), True, return_counts=True))
    spans = list(zip(ids, starts, counts, strict=True))
    periods = [kloppy.Period(id_, _seconds(start), _seconds(start + count - 1)) for id_, start, count in spans]
    # A logged velocity has been decayed since the step was made.
    decays = np.maximum(match.physics.type_table["player_decay"][match.types], np.finfo(float).eps)
    speeds = CYCLES_PER_SECOND * np.hypot(match.players[..., 2], match.players[..., 3]) / decays
    ball_speeds = CYCLES_PER_SECOND * np.hypot(*match.ball[:, 2:].T) / match.physics.server.ball_decay

    def frame_of(frame: int, period: Any, start: int) -> Any:
        places, side = match.players[frame, :, :2].tolist(), match.last_touch_side[frame]
        return kloppy.Frame(
            frame_id=frame,
            period=period,
            timestamp=_seconds(frame - start),
            statistics=[],
            ball_owning_team=None if side == NOBODY else teams[side],
            ball_state=kloppy.BallState.ALIVE if match.play_on[frame] else kloppy.BallState.DEAD,
            ball_coordinates=kloppy.Point3D(*match.ball[frame, :2].tolist(), 0.0),
            ball_speed=float(ball_speeds[frame]),
            players_data={
                people[index]: kloppy.PlayerData(kloppy.Point(*places[index]), speed=float(speeds[frame, index]))
                for index in np.flatnonzero(match.active[frame]).tolist()
            },
            other_data={"cycle": int(match.cycle[frame]), "play_mode": str(match.play_mode[frame])},
        )

    system = _coordinate_system()
    metadata = kloppy.Metadata(
        periods=periods,
        teams=teams,
        coordinate_system=system,
        pitch_dimensions=system.pitch_dimensions,
        orientation=kloppy.Orientation.STATIC_HOME_AWAY,
        flags=kloppy.DatasetFlag.BALL_OWNING_TEAM | kloppy.DatasetFlag.BALL_STATE,
        provider=kloppy.Provider.OTHER,
        score=kloppy.Score(*match.score),
        frame_rate=CYCLES_PER_SECOND,
        game_id=match.source,
    )
    frames = [
        frame_of(frame, period, start)
        for period, (_, start, count) in zip(periods, spans, strict=True)
        for frame in range(start, start + count)
    ]
    return kloppy.TrackingDataset(metadata=metadata, records=frames)


def from_kloppy(dataset: Any) -> Match:
    """A kloppy TrackingDataset as a match: ten frames a second, on our pitch, with the home team on the left.

    Only the positions of the `dataset` carry over. Velocities are derived, bodies face the way they move, and there are
    no touches. The simulator's physics does not hold, so no kick in it can be planned or rated.
    """
    kloppy = _domain()
    if not isinstance(dataset, kloppy.TrackingDataset):
        raise LogError(f"a kloppy TrackingDataset is needed, not {type(dataset).__name__}")
    metadata, recording = dataset.metadata, Recording()
    source = str(metadata.game_id or "kloppy dataset")
    recording.unit = "frame"
    recording.missing |= {"touches", "cards"}
    recording.lacks |= {"velocities", "body", "neck", "view width", "stamina", "server parameters", "player types"}
    oriented = metadata.orientation != kloppy.Orientation.NOT_SET
    if not oriented:
        recording.notes.append("the dataset does not say who attacks which way, so the left team may attack -x")
    try:
        orientation = kloppy.Orientation.STATIC_HOME_AWAY if oriented else metadata.orientation
        times = _record_frames(dataset, orientation, recording)
        score = (metadata.score.home, metadata.score.away) if metadata.score else (0, 0)
        for team in metadata.teams:
            side = int(team.ground == kloppy.Ground.AWAY)
            recording.set_team(side, str(team.name), int(score[side] or 0), 0, 0)
        match = recording.finish(source)
    except (LogError, _kloppy_error()) as error:
        raise LogError(f"{source}: {error}") from error
    for note in match.notes:
        warnings.warn(f"{source}: {note}", LogWarning, stacklevel=2)
    return _at_true_speed(replace(match, physics=match.physics.not_simulated()), times)


def _kloppy_error() -> type[Exception]:
    from kloppy.exceptions import KloppyError

    return KloppyError


def _transformer(metadata: Any, orientation: Any) -> Any:
    return _domain().DatasetTransformer(
        from_coordinate_system=metadata.coordinate_system,
        from_orientation=metadata.orientation,
        to_coordinate_system=_coordinate_system(),
        to_orientation=orientation,
    )


def _mode_of(frame: Any) -> str:
    kloppy = _domain()
    dead = frame.ball_state == kloppy.BallState.DEAD
    if frame.timestamp < timedelta(0):
        return "before_kick_off"
    if frame.period.id != _SHOOT_OUT_PERIOD:
        return "pause" if dead else "play_on"
    away = frame.ball_owning_team is not None and frame.ball_owning_team.ground == kloppy.Ground.AWAY
    return f"penalty_{'setup' if dead else 'taken'}_{'lr'[away]}"


def _record_frames(dataset: Any, orientation: Any, recording: Recording) -> dict[int, float]:
    """Record the first frame of each tenth of a second; return the exact time, in cycles, of each cycle taken."""
    kloppy = _domain()
    slots = {kloppy.Ground.HOME: _Slots(0), kloppy.Ground.AWAY: _Slots(TEAM_SIZE)}
    # Both teams shoot at one goal in a shoot-out, so kloppy gives that period no direction to turn.
    turning, keeping = (_transformer(dataset.metadata, way) for way in (orientation, dataset.metadata.orientation))
    times: dict[int, float] = {}
    period: Any = None
    period_start, cycle, no_ball, backwards, crowded, has_keeper = 0, -_BREAK, 0, 0, 0, False
    for original in dataset.frames:
        clock = round(CYCLES_PER_SECOND * original.timestamp.total_seconds(), 3)
        if period is None or original.period.id != period.id:
            # The clock of a period counts from its kick-off, and is negative before that.
            period, period_start = original.period, cycle + _BREAK - min(math.floor(clock), 0)
        time = period_start + clock
        logged = original.other_data if "play_mode" in (original.other_data or {}) else {}
        if not logged and math.floor(time) <= cycle:
            backwards += time < cycle
            continue
        if not _is_placed(original.ball_coordinates):
            no_ball += 1
            continue
        frame = (keeping if period.id == _SHOOT_OUT_PERIOD else turning).transform_frame(original)
        cycle = logged.get("cycle", math.floor(time))
        times[cycle] = cycle if logged else time
        row = empty_rows(1)
        row[0, :3] = cycle, frame.ball_coordinates.x, frame.ball_coordinates.y
        placed = {who: data.coordinates for who, data in frame.players_data.items() if _is_placed(data.coordinates)}
        for ground, team_slots in slots.items():
            present = [who for who in placed if who.team and who.team.ground == ground]
            crowded += len(present) > TEAM_SIZE
            for who, slot in team_slots.seat(present).items():
                keeper = who.starting_position == kloppy.PositionType.Goalkeeper
                has_keeper |= keeper
                state = flags.IN_GAME | flags.GOALKEEPER * keeper
                players_of(row)[0, slot, columns.STATE : columns.VX] = state, placed[who].x, placed[who].y
        recording.set_mode(logged.get("play_mode") or _mode_of(frame), frame.frame_id)
        recording.add(row, [frame.frame_id])
    if not has_keeper:
        recording.lacks.add("goalkeepers")
    if no_ball:
        recording.notes.append(f"dropped {no_ball} frame(s) in which the ball was not tracked")
    if backwards:
        recording.notes.append(f"dropped {backwards} frame(s) whose timestamp is before that of an earlier frame")
    if crowded:
        recording.notes.append(
            f"a team has more than {TEAM_SIZE} players in {crowded} frame(s); the latest are left out"
        )
    return times


def _is_placed(point: Any) -> bool:
    return point is not None and None not in (point.x, point.y) and math.isfinite(point.x + point.y)


class _Slots:
    """A team's eleven places. A player keeps his; a newcomer gets his shirt's if it is new, else the longest vacant."""

    def __init__(self, first: int) -> None:
        self.first = first
        self.holders: dict[Any, int] = {}  # in the order in which they were last seen

    def seat(self, present: list[Any]) -> dict[Any, int]:
        seated = {who: self.holders.pop(who) for who in present if who in self.holders}
        for who in sorted(set(present) - set(seated), key=lambda who: (_shirt(who), str(who.player_id))):
            unused = sorted(set(range(TEAM_SIZE)) - {*self.holders.values(), *seated.values()})
            if unused:
                seated[who] = _shirt(who) - 1 if _shirt(who) - 1 in unused else unused[0]
            elif self.holders:
                seated[who] = self.holders.pop(next(iter(self.holders)))
        self.holders.update(seated)
        return {who: self.first + slot for who, slot in seated.items()}


def _shirt(player: Any) -> int:
    return int(player.jersey_no) if str(player.jersey_no).isdecimal() else PLAYERS


def _at_true_speed(match: Match, times: dict[int, float]) -> Match:
    """At 25 Hz, the frames that are kept lie 0.8 and 1.2 cycles apart."""
    gaps = np.diff([times[cycle] for cycle in match.cycle.tolist()], prepend=-np.inf)
    scale = 1 / np.where(gaps > 0, gaps, 1.0)
    ball, players = match.ball.copy(), match.players.copy()
    ball[:, 2:] *= scale[:, None]
    players[..., 2:4] *= scale[:, None, None]
    players[..., 4] = np.degrees(np.arctan2(players[..., 3], players[..., 2]))
    return replace(match, ball=ball, players=players).sealed()
