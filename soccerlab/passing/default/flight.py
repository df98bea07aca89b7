"""The kicked ball: where it is expected, how far noise spreads it, and the chance that play has stopped."""

import math

from soccerlab.passing.default.race_state import kernel
from soccerlab.world.pitch import POST_RADIUS
from soccerlab.world.scene_record import Record

_UNIFORM_LENGTH_VARIANCE = 1.0 / 6.0  # per axis, of the server's noise with a limit of 1
_CERTAIN = 4.0  # standard deviations
_COLLISION_CYCLES = 4  # in which the ball may still end a step inside the kicker


@kernel
def launch_ball(race: Record, vx: float, vy: float) -> None:
    speed = math.sqrt(vx * vx + vy * vy)
    race.x, race.y, race.speed, race.first_speed = race.start_x, race.start_y, speed, speed
    race.along_x, race.along_y = (vx / speed, vy / speed) if speed > 0.0 else (1.0, 0.0)
    push_squared = (vx - race.start_vx) ** 2 + (vy - race.start_vy) ** 2
    race.step_variance = _UNIFORM_LENGTH_VARIANCE * race.noise_per_push**2 * push_squared
    race.place_variance = race.covariance = race.spread = race.stopped = race.scored = race.crossing = 0.0
    race.blocked = 0.0
    race.inside, race.over = 1.0, False


@kernel
def _below(deviations: float) -> float:
    """The standard normal distribution function."""
    if abs(deviations) > _CERTAIN:
        return 1.0 if deviations > 0.0 else 0.0
    return 0.5 + 0.5 * math.erf(deviations / math.sqrt(2.0))


@kernel(inline=True)
def roll_ball(race: Record, cycle: int) -> None:
    """Move the ball a step. `stopped` is the chance that this step takes it out or into the kicker.
    Of that chance, `scored` is the part that is a goal, and `blocked` the part in which the ball hits him."""
    server = race.setup.server
    decay = server.ball_decay
    if cycle > 1:
        race.speed *= decay
    race.x += race.speed * race.along_x
    race.y += race.speed * race.along_y
    race.step_variance += _UNIFORM_LENGTH_VARIANCE * (server.ball_rand * race.speed) ** 2
    race.place_variance += 2.0 * race.covariance + race.step_variance
    race.covariance = decay * (race.covariance + race.step_variance)
    race.step_variance *= decay * decay
    spread = race.spread = math.sqrt(race.place_variance) + 1e-6

    race.stopped = race.scored = race.blocked = 0.0
    room_x, room_y = race.limit_x - abs(race.x), race.limit_y - abs(race.y)
    if min(room_x, room_y) < _CERTAIN * spread:
        inside = min(race.inside, _below(room_x / spread) * _below(room_y / spread))
        race.stopped = 1.0 - inside / race.inside
        race.inside, race.over = inside, inside < 1e-3
        if race.x > 0.0 and race.along_x > 0.01 and race.setup.goal_counts:
            race.scored = race.stopped * _goal_share(race, room_x)
    if cycle <= _COLLISION_CYCLES and not race.fetch:
        dx, dy = race.x - race.coast_x[cycle, race.kicker], race.y - race.coast_y[cycle, race.kicker]
        clear = _below((math.sqrt(dx * dx + dy * dy) - race.contact) / (spread + 0.02))
        race.blocked = (1.0 - clear) * (1.0 - race.stopped)
        race.stopped, race.scored = race.stopped + race.blocked, clear * race.scored


@kernel
def _goal_share(race: Record, room_x: float) -> float:
    """The chance that a ball which crosses the goal line in this step does so clear of both posts."""
    # Where along this step it crosses: from the line's distance, which says little if the ball runs beside it.
    blur, step_variance = race.spread / race.along_x, race.speed**2 / 12.0
    trust = step_variance / (step_variance + blur * blur)
    back = race.speed / 2.0
    race.crossing = race.y + race.along_y * (trust * (room_x / race.along_x + back) - back)
    deviation = math.sqrt(race.spread**2 + trust * (race.along_y * blur) ** 2)
    # Seen at an angle, the near post hides more of the goal than the far one.
    clearance = POST_RADIUS + race.setup.server.ball_size
    middle = clearance * race.along_y / race.along_x
    half_mouth = max(0.0, race.setup.server.goal_width / 2.0 + POST_RADIUS - clearance / race.along_x)
    off = abs(race.crossing - middle)
    return _below((half_mouth - off) / deviation) - _below((-half_mouth - off) / deviation)
