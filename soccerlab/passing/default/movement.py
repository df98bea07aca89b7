"""Where the players will be when an action ends. The kicker's team is on the left.

A small network gives each player's mean step, from the time he was last seen until then. It is fitted to logged
passes and dribbles, most of all to those against defences that concede little: a planner that expects a slow defence
takes risks for openings that a good one has closed by the time the ball arrives.
"""

import math
from itertools import pairwise
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from soccerlab.compiler import compiled, compiled_as
from soccerlab.learning import Array, Namespace, Schedule, Weights, random_weights, train
from soccerlab.passing.default.network import Layers, in_vectors, outputs_of, packed_outputs
from soccerlab.passing.default.race_state import kernel, new_race, set_scene, squash
from soccerlab.world.numeric import Floats, Singles
from soccerlab.world.pitch import NOBODY, PLAYERS, TEAM_SIZE, offside_line
from soccerlab.world.scene_record import Record, record_type
from soccerlab.world.vision import believed_scene

if TYPE_CHECKING:
    import pandas as pd

# The network's inputs. "End" is where the ball is when the action ends, and "line" the offside line.
_ALONG = (
    *("opponent", "goalkeeper", "chaser", "dribble", "cycles", "age", "believed", "gap"),
    *("to_end_x", "bearing_x", "x", "end_x", "way_x", "vx", "behind_line", "end_beyond_line"),
)
_ACROSS = ("to_end_y", "bearing_y", "y", "end_y", "way_y", "vy")  # which change their sign on the other wing
_INPUTS = record_type([(name, np.float32) for name in (*_ALONG, *_ACROSS)])
MOVEMENT_SIZES = tuple(pairwise((len(_ALONG) + len(_ACROSS), 32, 2)))
# The end of an action, and where the players are then.
AFTER = record_type(
    [
        *[(name, np.float64) for name in ("ball_x", "ball_y", "cycles", "line")],
        *[(name, np.int64) for name in ("holder", "chaser")],
        *[(name, np.float64, (PLAYERS,)) for name in ("x", "y")],
        ("inputs", _INPUTS, (PLAYERS,)),
    ]
)

_LONGEST_UNSEEN = 5.0  # cycles
_NEAR = 15.0  # m from the ball's end, at which a player counts half in the fit
_BELIEVED_SHARE = 0.5  # of the actions that are learned from a made-up view
_BATCH = 512
_SCHEDULE = Schedule(0, rate=0.02, head_rate=0.01, decay=0.01)


@compiled_as(lambda: in_vectors(MOVEMENT_SIZES))
def _mean_step(weights: Singles, inputs: Record) -> Singles:
    return packed_outputs(MOVEMENT_SIZES, weights, inputs)


@kernel
def set_end(after: Record, race: Record, holder: int, x: float, y: float, cycles: float) -> None:
    """Say who has the ball when, and where. The outfield opponent who is nearest to that place chases it."""
    after.holder, after.ball_x, after.ball_y, after.cycles, after.chaser = holder, x, y, cycles, NOBODY
    after.line = offside_line(0.0, race.coast_x[0, TEAM_SIZE:PLAYERS])
    least = 1e9
    for player in range(TEAM_SIZE, PLAYERS):
        squared = (race.coast_x[1, player] - x) ** 2 + (race.coast_y[1, player] - y) ** 2
        if squared < least and not race.keeper[player]:
            after.chaser, least = player, squared


@kernel(inline=True)
def _describe(after: Record, race: Record, player: int) -> None:
    own, x, y = after.inputs[player], race.coast_x[0, player], race.coast_y[0, player]
    dx, dy = after.ball_x - x, after.ball_y - y
    gap = math.sqrt(dx * dx + dy * dy) + 1e-9
    own.opponent, own.goalkeeper, own.chaser = player >= TEAM_SIZE, race.keeper[player], player == after.chaser
    own.dribble, own.cycles = after.holder == race.kicker, squash(after.cycles, 8.0)
    own.age, own.believed, own.gap = race.age[player], race.believed, squash(gap, 8.0)
    own.to_end_x, own.to_end_y, own.bearing_x, own.bearing_y = dx / (8 + gap), dy / (8 + gap), dx / gap, dy / gap
    own.x, own.y, own.end_x, own.end_y = 0.03 * x, 0.05 * y, 0.03 * after.ball_x, 0.05 * after.ball_y
    own.way_x, own.way_y = squash(after.ball_x - race.start_x, 15.0), squash(after.ball_y - race.start_y, 15.0)
    own.vx, own.vy = 3.0 * race.vx[player], 3.0 * race.vy[player]
    own.behind_line, own.end_beyond_line = squash(after.line - x, 6.0), squash(after.ball_x - after.line, 8.0)


@kernel(inline=True)
def _moving_cycles(after: Record, race: Record, player: int) -> float:
    return max(after.cycles - race.grounded[player], 0.0) + min(race.setup.ages[player], _LONGEST_UNSEEN)


@kernel
def move_players(after: Record, race: Record, model: Record) -> None:
    """Fill in the places at the end that `set_end` has named. The holder's is that of the ball."""
    for player in range(PLAYERS):
        if not race.setup.active[player] or player == after.holder:
            after.x[player], after.y[player] = after.ball_x, after.ball_y
            continue
        _describe(after, race, player)
        step = _mean_step(model.movement, after.inputs[player])
        possible = min(race.top[player] / math.sqrt(step[0] ** 2 + step[1] ** 2 + 1e-9), 1.0)
        cycles = possible * _moving_cycles(after, race, player)
        after.x[player] = race.coast_x[0, player] + cycles * step[0]
        after.y[player] = race.coast_y[0, player] + cycles * step[1]


def fit_movement(actions: "pd.DataFrame", steps: int, generator: np.random.Generator) -> Layers:
    """Each row is an action that kept the ball: its `scene`, in which the left team kicks; who had the ball `first`;
    after how many `cycles`, at `end_x, end_y`; the `end_places` (22, 2); and the goals that the opponents `conceded`.
    """
    afters, moves = np.zeros(len(actions), AFTER), np.zeros((len(actions), PLAYERS, 3))
    for row, action in enumerate(actions.itertuples()):
        scene = believed_scene(action.scene, generator) if generator.random() < _BELIEVED_SHARE else action.scene
        end = int(action.first), float(action.end_x), float(action.end_y), float(action.cycles)
        _note_action(new_race(scene, True), afters[row:], *end, np.array(action.end_places), moves[row])
    inputs = np.ascontiguousarray(afters["inputs"]).view(np.float32).reshape(len(actions) * PLAYERS, -1)
    # What matters to a position's value is how the defenders move near the ball, and in their own half.
    tightness, forward = 1.0 / (1.0 + actions.conceded.to_numpy(float)) ** 2, 1.0 + (actions.end_x.to_numpy() > 0.0)
    odds = (moves[..., 2] * (tightness * forward)[:, None] * (1.0 + afters["inputs"]["opponent"])).ravel()
    targets = moves[..., :2].reshape(-1, 2).astype(np.float32)
    drawn = iter(generator.choice(len(odds), (steps, _BATCH), p=odds / odds.sum()))

    def batch() -> tuple[Singles, Singles]:
        rows = next(drawn)
        given, wanted = inputs[rows], targets[rows]
        given[::2, len(_ALONG) :] *= -1.0
        wanted[::2, 1] *= -1.0
        return given, wanted

    start = random_weights(dict(zip(("hidden", "out"), MOVEMENT_SIZES, strict=True)), generator, ["out"])
    schedule = _SCHEDULE._replace(steps=steps)
    return list(train(_loss, start, batch, schedule, heads=["out"], description="Learning movement").values())


def _loss(weights: Weights, batch: tuple[Array, Array], xp: Namespace) -> Array:
    misses = outputs_of([weights["hidden"], weights["out"]], batch[0], xp) - batch[1]
    return xp.mean(xp.sqrt((misses**2).sum(axis=-1) + 0.01))


@compiled
def _note_action(
    races: NDArray[np.void],
    afters: NDArray[np.void],
    holder: int,
    x: float,
    y: float,
    cycles: float,
    places: Floats,
    moves: Floats,
) -> None:
    """Fill in the inputs of the first of `afters`, and for each player his mean step and its weight in the fit."""
    race, after = races[0], afters[0]
    set_scene(race)
    set_end(after, race, holder, x, y, cycles)
    for player in range(PLAYERS):
        moving = _moving_cycles(after, race, player)
        if race.setup.active[player] and player != holder and np.isfinite(places[player, 0]) and moving >= 1.0:
            _describe(after, race, player)
            own_x, own_y = race.coast_x[0, player], race.coast_y[0, player]
            moves[player, 0], moves[player, 1] = (
                (places[player, 0] - own_x) / moving,
                (places[player, 1] - own_y) / moving,
            )
            moves[player, 2] = math.sqrt(cycles) / (1.0 + ((own_x - x) ** 2 + (own_y - y) ** 2) / _NEAR**2)
