"""The probability and the value of a kick: the race, with the network's word on each candidate."""

import math
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor

import numpy as np
from numpy.typing import ArrayLike, NDArray

from soccerlab.compiler import compiled
from soccerlab.cores import allowed_jobs
from soccerlab.passing.default.model import PassModel, checked_model
from soccerlab.passing.default.network import log_odds
from soccerlab.passing.default.race import next_cycle, start_kick
from soccerlab.passing.default.race_state import SCRAMBLE_COUNT, kernel, new_race, set_scene
from soccerlab.passing.plan import Plan
from soccerlab.progress import with_progress
from soccerlab.value.places import COLUMNS, GOAL_WORTH, worth_at
from soccerlab.world.geometry import capped
from soccerlab.world.numeric import Floats
from soccerlab.world.pitch import HALF_LENGTH, HALF_WIDTH, NOBODY, PLAYERS, TEAM_SIZE, facing_right
from soccerlab.world.scene import Scene, checked_scene
from soccerlab.world.scene_record import Record, record_type

SHOT, HOLD = TEAM_SIZE, TEAM_SIZE + 1  # stand for the receivers of a shot and of a held ball
PASSED, DRIBBLED, HELD = range(3)  # the ways in which a kick can be meant; a shot is PASSED too
WORST = -1e9  # below every value

# What is known of one kick. The receiver of a dribble is the kicker; without a team-mate among the candidates, NOBODY.
RATING = record_type(
    [
        *[(name, np.float64) for name in ("vx", "vy", "probability", "value")],
        *[(name, np.float64) for name in ("meeting_x", "meeting_y", "meeting_cycles", "threat_probability")],
        ("receiver", np.int64),
        ("threat", np.int64),
        # The receiver's chance to get the ball, and the values in goals if he does and if it is lost.
        *[(name, np.float64) for name in ("share", "if_kept", "if_lost")],
    ]
)
# How kicks are valued, and the running sums of one kick: by player, and last for the goal.
SUMS = record_type(
    [
        *[(name, np.float64) for name in ("caution", "shots", "worth_now", "retreat", "rebound", "least_chance")],
        *[(name, np.float64) for name in ("probability", "value", "lost", "lost_x", "lost_y", "lost_value")],
        *[(name, np.float32, (PLAYERS + 2,)) for name in ("share", "sum_x", "sum_y", "sum_cycles", "odds")],
    ]
)

GOAL = PLAYERS
_DECIDED = 0.015  # a ball less likely than this to be free goes to those who are at it
_RETREAT = 15.0  # m back, and out to the touch line
_FAINTEST_SHOT = 0.01
_LARGEST_SPEED = 1e4
_BLOCK = 1000  # kicks that a thread rates in one go: some milliseconds


def pass_probability(
    scene: Scene, velocities: ArrayLike, called: bool = False, *, model: PassModel | None = None
) -> Floats:
    """The chance that each kick in a `scene` succeeds: an onside team-mate has the ball first, or it scores.

    velocities  (n, 2), or any (..., 2): the ball's first step in m/cycle, in the log's frame. It may take
                more than one kick to give it, but a ball never goes faster than the server's `ball_speed_max`.
    called      the receiver is told of the pass, as in a match. By default he has to notice it himself.
    model       your own, in place of the shipped one

    >>> import soccerlab as sl
    >>> sl.pass_probability(sl.sample_match().scene(cycle=2081), [[2.0, 0.0], [0.0, 2.0]]).shape
    (2,)
    """
    return rate_kicks(scene, velocities, 1.0, True, called, model)["probability"].copy()


def rate_kicks(
    scene: Scene, velocities: ArrayLike, caution: float, shots: bool, called: bool, model: PassModel | None
) -> NDArray[np.void]:
    """A `RATING` for each velocity of the log's frame; the ratings are in the frame of `scene.attacking_right()`."""
    checked_scene(scene).require_playable()
    steps = checked_velocities(velocities)
    rows = steps.reshape(-1, 2)
    ratings = np.empty(len(rows), RATING)
    model = checked_model(model)
    race, record = new_race(scene, bool(called), model.assumptions), model.record_for(scene)
    rows, stakes = facing_right(rows, scene.attack_side), (float(caution), bool(shots))

    def rate(block: slice, own_race: NDArray[np.void]) -> None:
        _rate_all(own_race, np.empty(1, SUMS), record, *stakes, rows[block], ratings[block])

    if len(rows) <= 2 * _BLOCK:
        rate(slice(None), race)
    else:
        _on_all_cores(lambda first: rate(slice(first, first + _BLOCK), race.copy()), range(0, len(rows), _BLOCK))
    return ratings.reshape(steps.shape[:-1])


def checked_velocities(velocities: ArrayLike) -> Floats:
    """A new array (..., 2) of them."""
    try:
        steps = np.array(velocities, dtype=float, order="C")
    except (TypeError, ValueError) as error:
        cause = "of a plan, give plan.velocity" if isinstance(velocities, Plan) else error
        raise ValueError(f"velocities must be numbers of shape (n, 2): {cause}") from error
    if steps.shape == (0,):
        steps = steps.reshape(0, 2)
    if steps.shape[-1:] != (2,):
        raise ValueError(f"velocities must have shape (n, 2), not {steps.shape}")
    rows = steps.reshape(-1, 2)
    if not np.abs(rows).max(initial=0.0) < _LARGEST_SPEED:
        row = (np.abs(rows) < _LARGEST_SPEED).all(axis=1).argmin()
        raise ValueError(f"velocities: row {row} must hold ordinary numbers, not {rows[row].tolist()}")
    return steps


def _on_all_cores(work: Callable[[int], None], blocks: range) -> None:
    from joblib import effective_n_jobs  # A few kicks should not wait for this import.

    # Not joblib's own threads: it looks for their results only every 10 ms.
    with ThreadPoolExecutor(effective_n_jobs(allowed_jobs())) as threads:
        list(with_progress(threads.map(work, blocks), "Rating kicks", "block", len(blocks)))


@compiled
def _rate_all(
    races: NDArray[np.void],
    all_sums: NDArray[np.void],
    models: NDArray[np.void],
    caution: float,
    shots: bool,
    velocities: Floats,
    ratings: NDArray[np.void],
) -> None:
    _rate_each(races[0], all_sums[0], models[0], caution, shots, velocities, ratings)


@kernel
def _rate_each(
    race: Record, sums: Record, model: Record, caution: float, shots: bool, velocities: Floats, ratings: Record
) -> None:
    set_scene(race)
    set_stakes(sums, race, model, caution, shots)
    server = race.setup.server
    for row in range(len(velocities)):
        step_x, step_y = vx, vy = velocities[row, 0], velocities[row, 1]
        # A logged first step has the server's noise on top of the limit.
        if math.sqrt(vx * vx + vy * vy) > server.ball_speed_max * (1.0 + server.ball_rand):
            step_x, step_y = capped(vx, vy, server.ball_speed_max)
        rate_kick(race, sums, model, step_x, step_y, np.int64(0), WORST)
        explain_kick(race, sums, vx, vy, ratings[row])


@kernel
def set_stakes(sums: Record, race: Record, model: Record, caution: float, shots: bool) -> None:
    sums.caution, sums.shots = caution, shots and race.setup.goal_counts > 0.0
    sums.worth_now, sums.least_chance = worth_at(model.places, race.start_x, race.start_y), 0.0
    sums.retreat = min(sums.worth_now, worth_at(model.places, race.start_x - _RETREAT, HALF_WIDTH))
    logit = 0.0
    for index in range(SCRAMBLE_COUNT):
        logit += model.rebound[index] * race.scramble[index]
    sums.rebound = 0.0 if race.collector == NOBODY else 0.5 + 0.5 * math.tanh(0.5 * logit)


@kernel
def cost_of_loss(sums: Record, opponents_worth: float) -> float:
    """At a caution of 1, the worth given up and the opponents' worth. With less, a lost ball still costs more
    than a retreat, so that the planner never gives it away to avoid passing back."""
    return sums.worth_now - sums.retreat + sums.caution * (sums.retreat + opponents_worth)


@kernel
def rate_kick(race: Record, sums: Record, model: Record, vx: float, vy: float, fetch: int, floor: float) -> bool:
    """Fill in the sums; or give up, and say False, as soon as the value cannot reach `floor`, or the probability
    `sums.least_chance`. `fetch` is as for `start_kick`.

    A kept ball earns the worth of its place less that of the place of the kick.
    """
    start_kick(race, vx, vy, fetch)
    weights = model.dribble_weights if fetch else model.weights
    sums.lost = sums.lost_x = sums.lost_y = sums.lost_value = 0.0
    for slot in range(PLAYERS + 2):
        sums.share[slot] = sums.sum_x[slot] = sums.sum_y[slot] = sums.sum_cycles[slot] = 0.0
    rest_x = race.start_x + vx / (1.0 - race.setup.server.ball_decay)
    free, probability, value, cycle = 1.0, 0.0, 0.0, -1
    while free > 0.0:
        cycle += 1
        count = next_cycle(race, cycle)
        if count == 0 and race.stopped == 0.0 and not race.over:
            continue
        scored, kept = free * race.scored, free * race.blocked * sums.rebound
        lost = free * race.stopped - scored - kept
        if kept > 0.0:
            _credit(sums, race.collector, kept, race.x, race.y, cycle)
        _credit(sums, GOAL, scored, HALF_LENGTH, race.crossing, cycle)
        free *= 1.0 - race.stopped
        odds = 0.0
        for row in range(count):
            sums.odds[row] = math.exp(min(max(log_odds(weights, race.features[row]), -30.0), 30.0))
            odds += sums.odds[row]
        unit = free / (1.0 + odds)
        if count and unit < _DECIDED:
            # Gradually, so that the value has no steps for a search to climb.
            missed = unit * max(0.0, 2.0 * unit / _DECIDED - 1.0)
            unit, free = (free - missed) / odds, missed
        else:
            free = unit
        for row in range(count):
            player, share = race.who[row], unit * sums.odds[row]
            _credit(sums, player, share, race.x, race.y, cycle)
            if player < TEAM_SIZE and not race.offside[player]:
                kept += share
            else:
                lost += share
        if fetch and cycle == fetch:
            _credit(sums, race.kicker, free, race.x, race.y, cycle)
            kept, free = kept + free, 0.0
        if race.over or free < 1e-4:
            lost, free = lost + free, 0.0
        probability += kept + scored
        if sums.shots:
            value += scored * (GOAL_WORTH - sums.worth_now)
        else:
            lost += scored
        value += kept * (worth_at(model.places, race.x, race.y) - sums.worth_now)
        cost = lost * cost_of_loss(sums, worth_at(model.places, -race.x, race.y))
        value -= cost
        sums.lost, sums.lost_value = sums.lost + lost, sums.lost_value - cost
        sums.lost_x, sums.lost_y = sums.lost_x + lost * race.x, sums.lost_y + lost * race.y

        farthest = max(race.x, rest_x) + HALF_LENGTH
        column = int(min(max(farthest * ((COLUMNS - 1) / (2.0 * HALF_LENGTH)) + 1.0, 0.0), COLUMNS - 1))
        best = GOAL_WORTH if column == COLUMNS - 1 else model.best_behind[column]
        if value + free * (best - sums.worth_now) < floor or probability + free < sums.least_chance:
            return False
    sums.probability, sums.value = min(probability, 1.0), value
    return True


@kernel
def _credit(sums: Record, slot: int, share: float, x: float, y: float, cycle: int) -> None:
    sums.share[slot] += share
    sums.sum_x[slot] += share * x
    sums.sum_y[slot] += share * y
    sums.sum_cycles[slot] += share * cycle


@kernel
def receiver_of(race: Record, sums: Record) -> int:
    """Who is likeliest to get the kick just rated: an onside team-mate, SHOT or NOBODY."""
    if race.fetch:
        return race.kicker
    receiver, most = NOBODY, 0.0
    for player in range(TEAM_SIZE):
        if sums.share[player] > most and not race.offside[player]:
            receiver, most = player, sums.share[player]
    return SHOT if sums.shots and sums.share[GOAL] > max(most, _FAINTEST_SHOT) else receiver


@kernel
def explain_kick(race: Record, sums: Record, vx: float, vy: float, rating: Record) -> None:
    """Write down the kick just rated."""
    rating.vx, rating.vy, rating.probability, rating.value = vx, vy, sums.probability, sums.value
    rating.receiver = receiver_of(race, sums)
    rating.meeting_x, rating.meeting_y, rating.meeting_cycles = race.x, race.y, race.cycle
    slot = GOAL if rating.receiver == SHOT else rating.receiver
    share = rating.share = 0.0 if rating.receiver == NOBODY else sums.share[slot]
    if share > 0.0:
        rating.meeting_x, rating.meeting_y = sums.sum_x[slot] / share, sums.sum_y[slot] / share
        rating.meeting_cycles = sums.sum_cycles[slot] / share
    rating.if_kept = rating.if_lost = 0.0
    rating.threat, rating.threat_probability = NOBODY, 0.0
    for player in range(TEAM_SIZE, PLAYERS):
        if sums.share[player] > rating.threat_probability:
            rating.threat, rating.threat_probability = player, sums.share[player]
