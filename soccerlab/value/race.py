"""Who reaches the ball first, and where and when, as one side sees the position."""

import math

from soccerlab.compiler import kernel
from soccerlab.value.curves import step
from soccerlab.value.rater import LANES, RACE_CYCLES
from soccerlab.world.pitch import HALF_LENGTH, HALF_WIDTH, NOBODY, TEAM_SIZE
from soccerlab.world.scene_record import Record

FAR = 300.0  # m: where the absent stand
REACH = 1.1  # m
_RUN = 0.9  # m/cycle, turning and speeding up included
_COAST = 1.5  # cycles' worth of his velocity that carry a player on
_MOMENTS = len(RACE_CYCLES)


@kernel(fastmath=True)
def race_to_ball(rater: Record, side: int) -> None:
    """Fill `rater.meeting`: where and when the ball is reached, each side's share of it, and our lead in m."""
    race, ball, meeting = rater.race, rater.seen_ball, rater.meeting
    for moment in range(LANES):
        race.x[moment] = ball.x + race.rolled[moment] * ball.vx
        race.y[moment] = ball.y + race.rolled[moment] * ball.vy
        race.ours[moment] = race.theirs[moment] = FAR * FAR * 4
    for player in range(TEAM_SIZE):
        for moment in range(LANES):
            race.ours[moment] = min(race.ours[moment], _squared_gap(race, moment, rater.own, player))
            race.theirs[moment] = min(race.theirs[moment], _squared_gap(race, moment, rater.other, player))
    for moment in range(LANES):
        cycles, our_gap, their_gap = race.cycles[moment], math.sqrt(race.ours[moment]), math.sqrt(race.theirs[moment])
        blur = 0.15 + 0.06 * cycles  # m: how unsure it is who is in reach by then
        run = REACH + _RUN * max(cycles - 1.0, 0.0)
        inside = step(2 * min(HALF_LENGTH + 1 - abs(race.x[moment]), HALF_WIDTH + 1 - abs(race.y[moment])))
        lead = min(max(their_gap - our_gap, -20.0), 20.0)
        first = step(lead / (4 * blur))
        race.goes_on[moment] = step((our_gap - run) / blur) * step((their_gap - run) / blur) * inside
        race.ours[moment], race.theirs[moment], race.lead[moment] = inside * first, inside * (1 - first), lead
    race.goes_on[_MOMENTS - 1] = 0.0
    free, x, y, cycles, ours, theirs, lead = 1.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0
    for moment in range(_MOMENTS):
        ends = free * (1 - race.goes_on[moment])
        x, y, cycles = x + ends * race.x[moment], y + ends * race.y[moment], cycles + ends * race.cycles[moment]
        ours, theirs = ours + ends * race.ours[moment], theirs + ends * race.theirs[moment]
        free, lead = free - ends, lead + ends * race.lead[moment]
    if rater.restart != NOBODY:
        ours = 1.0 if rater.restart == side else 0.0
        theirs = 1.0 - ours
    meeting.x, meeting.y = min(max(x, -HALF_LENGTH), HALF_LENGTH), min(max(y, -HALF_WIDTH), HALF_WIDTH)
    meeting.cycles, meeting.ours, meeting.theirs, meeting.lead = cycles, ours, theirs, lead


@kernel(fastmath=True, inline=True)
def _squared_gap(race: Record, moment: int, team: Record, player: int) -> float:
    coast = _COAST * min(race.cycles[moment], 1.0)
    dx = race.x[moment] - team.x[player] - coast * team.vx[player]
    dy = race.y[moment] - team.y[player] - coast * team.vy[player]
    return dx * dx + dy * dy
