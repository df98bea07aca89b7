"""The race of every player to every point of a kicked ball's path. The kicker's team is on the left.

A *candidate* is one player in one cycle in which he might have the ball. The race finds the candidates and describes
them; `network.py` says how likely each is to take it. A player's *slack* is how many metres he has to spare at
the ball's place in that cycle.
"""

import math

import numpy as np

from soccerlab.compiler import lowest_bit
from soccerlab.passing.default.flight import launch_ball, roll_ball
from soccerlab.passing.default.race_state import HORIZON, LANES, extend_tables, kernel, squash
from soccerlab.world import motion, rules
from soccerlab.world.pitch import HALF_LENGTH, TEAM_SIZE, in_right_penalty_area
from soccerlab.world.scene_record import Record

_NO_SLACK = -2.5  # m; stands for everyone who is farther off
_MARGIN = 0.45  # m short of the ball's expected place at which a player is still a candidate
_TACKLE_MARGIN, _TACKLE_CYCLES = 1.2, 3  # the same in a dribble, and just after a pass: later, he has run up
_OUTRUN = 3.0  # m of slack behind a team-mate, beyond which a player leaves him a ball that is not at his feet
_AT_HIS_FEET, _NEVER = 2.0, 1e6  # m
_SETTLED_SLACK = 9.0  # m; a ball that nobody has taken with so much to spare counts as lost
_ROUNDING = 1e-9  # by which a ball that is exactly beside a player may seem to be in front of him


@kernel
def start_kick(race: Record, vx: float, vy: float, fetch: int) -> None:
    """`fetch` is 0 for a pass or a shot, and else what `fetch_cycle` has just given for this kick."""
    launch_ball(race, vx, vy)
    race.fetch = fetch
    for player in range(LANES):
        race.best_slack[player], race.reach_cycles[player] = _NO_SLACK, 0.0
    for side in range(2):
        race.top_slack[side] = race.second_slack[side] = _NO_SLACK
        race.team_cycles[side] = 0.0


@kernel
def next_cycle(race: Record, cycle: int) -> int:
    """Go on to this cycle, counted from 0 at the kick, and give the number of its candidates.

    They are the first rows of `race.who` and `race.features`. `race.over` says that no cycle follows.
    """
    race.cycle = cycle
    if cycle == race.tabled:
        extend_tables(race)
    if cycle > 0:
        roll_ball(race, cycle)
    if cycle == (race.fetch or HORIZON):
        race.over = True
    x, y = np.float32(race.x), np.float32(race.y)
    margin = np.float32((_TACKLE_MARGIN if cycle <= max(_TACKLE_CYCLES, race.fetch) else _MARGIN) + 0.3 * race.spread)
    near = np.int32(0)
    for lane in range(LANES):
        off_x, off_y = x - race.coast_x[cycle, lane], y - race.coast_y[cycle, lane]
        limit = race.run[cycle, lane] + race.farthest[lane] + margin
        near = np.int32(near | (np.int32(off_x * off_x + off_y * off_y < limit * limit) << np.int32(lane)))
    if cycle == 0 or race.fetch:
        near = np.int32(near >> TEAM_SIZE << TEAM_SIZE)  # Only an opponent disturbs the kick itself, or a dribble.
    for side in range(2):
        if race.team_cycles[side] > 0.0:
            race.team_cycles[side] += 1.0

    count, remaining = 0, np.int64(near) * (cycle >= race.first_cycle)
    while remaining:
        player = lowest_bit(remaining)
        remaining &= remaining - 1
        if _describe_run(race, cycle, player, count, margin):
            race.who[count] = player
            count += 1
    if count > 1 and not race.by_shirt:
        count = _drop_the_outrun(race, count)
    for row in range(count):
        _describe_contest(race, cycle, row)
    return count


@kernel(inline=True)
def _drop_the_outrun(race: Record, count: int) -> int:
    """Each player has been compared only with the team-mates who raced before him. Give how many candidates stay."""
    staying = 0
    for row in range(count):
        if race.top_slack[int(race.who[row] >= TEAM_SIZE)] <= race.outrun_at[row]:
            if staying < row:
                race.who[staying], race.features[staying] = race.who[row], race.features[row]
            staying += 1
    return staying


@kernel(inline=True)
def _describe_run(race: Record, cycle: int, player: int, row: int, margin: float) -> bool:
    """Race one player to the ball. If he is a candidate, fill in the features that concern him alone."""
    if cycle < race.grounded[player]:
        return False
    if race.setup.goal_kick and player >= TEAM_SIZE and rules.shielded_at_goal_kick(race.x, race.y):
        return False
    server = race.setup.server
    dx, dy = race.x - race.coast_x[cycle, player], race.y - race.coast_y[cycle, player]
    distance = math.sqrt(dx * dx + dy * dy) + 1e-9
    reach = race.catch[player] if in_right_penalty_area(race.x, race.y) else race.control[player]
    gap = distance - reach
    facing = (dx * race.face_x[player] + dy * race.face_y[player]) / distance
    # The angle in radians, within 2 %, less what his reach forgives.
    angle = math.sqrt(max(0.0, 2.0 - 2.0 * facing)) * (1.0 + (1.0 - facing) * (0.03 + 0.115 * (1.0 - facing)))
    angle -= max(0.25, reach / distance)
    turns = int(angle > 0.0) + int(angle > race.first_turn[player])
    sidestep = race.run[cycle, player] * (race.sidestep_rate + max(0.0, -facing) ** 4 * 0.3)
    slack = max(race.run[max(cycle - turns, 0), player], sidestep) - gap

    side = int(player >= TEAM_SIZE)
    before = race.best_slack[player]
    if slack > 0.0 or race.reach_cycles[player] > 0.0:
        race.reach_cycles[player] += 1.0
    race.best_slack[player] = max(before, slack)
    if player == race.kicker:
        return False
    if slack > before:
        if before >= race.top_slack[side] or slack > race.top_slack[side]:
            if before < race.top_slack[side]:
                race.second_slack[side] = race.top_slack[side]
            race.top_slack[side] = race.best_slack[player]
        else:
            race.second_slack[side] = max(race.second_slack[side], race.best_slack[player])
    if slack > 0.0 and race.team_cycles[side] == 0.0:
        race.team_cycles[side] = 1.0
    if slack > _SETTLED_SLACK and not race.keeper[player]:
        race.over = True
    at_best = slack + side * race.blur[player]
    race.outrun_at[row] = at_best + _OUTRUN if gap > _AT_HIS_FEET else _NEVER
    if at_best < -margin or race.top_slack[side] > race.outrun_at[row]:
        return False

    step = race.speed * server.ball_decay if cycle else race.speed
    next_x, next_y = dx + step * race.along_x, dy + step * race.along_y
    next_slack = race.run[max(cycle + 1 - turns, 0), player] + reach - math.sqrt(next_x * next_x + next_y * next_y)
    tackle = 0.0
    if side and facing > _ROUNDING and distance < server.tackle_dist:
        tackle = motion.tackle_probability(dx, dy, np.float64(race.body[player]), server)
    out = race.features[row]
    out.slack_without_turning = squash(race.run[cycle, player] - gap, 3.0)
    out.slack = squash(slack, 3.0)
    out.slack_close_up = squash(slack, 0.7)
    out.gap = squash(gap, 1.5)
    out.slack_change = squash(next_slack - slack, 2.0)
    out.best_slack = squash(before, 2.0)
    out.reach_cycles = squash(race.reach_cycles[player], 4.0)
    out.faces_ball = facing
    out.faces_kick = race.faces_kick[player]
    out.runs_to_ball = squash((dx * race.vx[player] + dy * race.vy[player]) / distance, 1.0)
    out.kick_distance = squash(race.kick_distance[player], 10.0)
    out.path_distance = squash(abs(dx * race.along_y - dy * race.along_x), 3.0)
    out.passed = squash(dx * race.along_x + dy * race.along_y, 3.0)
    out.tackle = tackle
    out.opponent = side
    out.goalkeeper = race.keeper[player]
    out.offside = race.offside[player]
    out.called_mate = race.called * (1 - side)
    out.called_opponent = race.called * side
    out.age, out.onside, out.believed = race.age[player], race.onside[player], race.believed
    out.blur = squash(slack + race.blur[player], 3.0) - out.slack if race.blur[player] else 0.0
    return True


@kernel(inline=True)
def _describe_contest(race: Record, cycle: int, row: int) -> None:
    """Fill in the features of the ball and of the others: a player chases only if he thinks that he is first."""
    player = race.who[row]
    side = int(player >= TEAM_SIZE)
    leads = race.best_slack[player] >= race.top_slack[side]
    out = race.features[row]
    out.mates_slack = squash(race.second_slack[side] if leads else race.top_slack[side], 2.0)
    out.team_reach_cycles = squash(race.team_cycles[side], 4.0)
    out.rivals_slack = squash(race.top_slack[1 - side], 2.0)
    out.rivals_reach_cycles = squash(race.team_cycles[1 - side], 4.0)
    if race.fetch:
        out.kickers_slack = squash(race.fetch_slack[cycle], 1.0)
        out.kickers_reach_cycles = squash(race.fetch - cycle, 4.0)
        out.called_opponent = 1.0  # Dribbles are known from matches only.
    else:
        out.kickers_slack = squash(race.best_slack[race.kicker], 2.0)
        out.kickers_reach_cycles = squash(race.reach_cycles[race.kicker], 4.0)
    out.time = squash(cycle, 12.0)
    out.earliness = 2.0 / (2.0 + cycle * cycle)
    out.ball_speed = min(race.speed, 3.2) / 3.0
    out.first_speed = min(race.first_speed, 3.2) / 3.0
    out.forwardness = race.along_x
    out.ball_x = min(max(race.x / HALF_LENGTH, -1.0), 1.0)
    room = min(race.limit_x - abs(race.x), race.limit_y - abs(race.y)) - race.setup.server.ball_size
    out.room = squash(max(0.0, room), 2.0)
