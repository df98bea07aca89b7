"""Holding the shape, and marking the opponents who are likeliest to get the next pass and most dangerous with it."""

import math
from dataclasses import dataclass

import numpy as np
from scipy.optimize import linear_sum_assignment

from soccerlab.passing import pass_probability
from soccerlab.team.belief import Belief
from soccerlab.team.decisions.off_ball import (
    distances,
    likely_places,
    outfield_mates,
    paced,
    passes_to_feet,
    their_next_touch,
    urgent,
)
from soccerlab.team.decisions.shape import LINE, Place, defending_places, line_x
from soccerlab.team.decisions.steering import steer, watching
from soccerlab.team.orders import OUR_GOAL, Orders, move_by
from soccerlab.team.playbook import SHIPPED_PLAYBOOK, Playbook
from soccerlab.world.geometry import direction_of, ramp
from soccerlab.world.modes import PLAY_ON
from soccerlab.world.motion import roll_distance
from soccerlab.world.numeric import Floats, Ints
from soccerlab.world.pitch import CENTRE_CIRCLE_RADIUS, HALF_LENGTH, HALF_WIDTH, PLAYERS, TEAM_SIZE
from soccerlab.world.rules import ball_is_out

_KEEP_JOB, _SAME_JOB = 3, 3.0  # cycles and metres, within which a job is the one that he had
_KEEP_CHANCES = 6  # cycles before he rates the passes again
_FROM_BALL = 42.0  # m; nobody is marked farther from it
_OLDEST = 12  # cycles since he saw a man whom he may still mark
_SHOOTING_RANGE = 21.0  # m from our goal, within which a back leaves the line for his man
_DANGER = 34.0  # m from our goal, within which the ball makes everybody hurry
_ON_THE_LINE = 7.0  # m before it, within which an opponent threatens to run behind it
_RUNS_ON = 3  # cycles for which an unseen man is taken to keep his course
_INSIDE_POST = 1.5  # m
_FRESH = 6500.0  # stamina
_STICKING = 0.75  # factor on the way to the man whom he marks already
_IS_BACK = np.isin(np.arange(TEAM_SIZE), list(LINE))


@dataclass(frozen=True)
class Mark:
    """The players share out the opponents, each by his own belief, and whoever gets none keeps the shape.

    use_model  weigh each opponent by the pass model's chance that the ball gets to him
    playbook   the team's settings
    """

    use_model: bool = True
    playbook: Playbook = SHIPPED_PLAYBOOK

    def __call__(self, belief: Belief) -> Orders | None:
        book, ball = self.playbook, _on_the_pitch(belief.next_touch)
        places = defending_places(ball, book)
        lanes = _lanes(belief, ball, book) if math.dist(ball, OUR_GOAL) < _DANGER and belief.mode == PLAY_ON else []
        job = self._choose(belief, ball, np.array(places), lanes)
        man, step = (job if job is not None and job < PLAYERS else None), np.zeros(2)
        if man is not None:
            place, step = _followed(belief, man)
            spot = self._spot(belief, ball, place + book.mark_lead * step)
        else:
            spot = places[belief.me] if job is None else lanes[job - PLAYERS]
        if belief.mode != PLAY_ON:
            spot = _clear_of(ball, spot)
        own_x, own_y = belief.place.tolist()
        to_ball, from_ball = direction_of(ball[0] - own_x, ball[1] - own_y), math.dist(ball, (own_x, own_y))
        # Side-on, a back sees the ball and still starts first for a pass behind him.
        body = math.copysign(100.0, to_ball) if belief.me in LINE and abs(to_ball) < 70.0 else to_ball
        power, within = self._effort(belief, ball, spot, job is not None, from_ball)
        command = steer(belief, spot, power, within, body, book.sidestep, (step.item(0), step.item(1)))
        kind = "keep shape" if job is None else "guard" if man is None else "mark"
        return move_by(belief, command, watching(belief, man), np.array(spot), kind)

    def _effort(self, belief: Belief, ball: Place, spot: Place, marks: bool, from_ball: float) -> tuple[float, float]:
        """His dash power, and how near to his spot is near enough. Stamina lasts for under half of all cycles."""
        falls_back = belief.place[0] - spot[0]
        in_danger = math.dist(ball, OUR_GOAL) < _DANGER
        defends = belief.me <= 7
        if belief.mode == PLAY_ON:
            if marks and in_danger and math.dist(spot, OUR_GOAL) < _SHOOTING_RANGE + 5.0:
                return urgent(belief), 0.4
            if belief.me in LINE and falls_back > 1.0 and ball[0] < 25.0:
                return urgent(belief), 0.8
            if defends and falls_back > 4.0 and ball[0] < min(belief.place[0], 0.0):
                return urgent(belief), 1.0
        within = max(0.8, 0.05 * from_ball) if marks else max(1.2, 0.09 * from_ball)
        fresh = belief.stamina > _FRESH and defends
        return paced(belief, 100.0 if fresh or (marks and defends and ball[0] < 0.0) else self.playbook.cruise), within

    def _choose(self, belief: Belief, ball: Place, places: Floats, lanes: list[Place]) -> int | None:
        """His job in the cheapest assignment: a man, or from 22 on a lane to our goal.

        A pair costs its way squared, less the square of how far the job is worth going for.
        """
        book, from_ball = self.playbook, belief.distances_to(np.array(ball))
        men = TEAM_SIZE + np.argsort(from_ball[TEAM_SIZE:])[1:]
        men = men[(from_ball[men] < _FROM_BALL) & (belief.ages[men] <= _OLDEST)]
        markers = outfield_mates(belief)
        if belief.mode == PLAY_ON:
            blocked, blocker = belief.memory.get("blocker", (-1, None))
            blocker = blocker if blocked == belief.cycle else markers[from_ball[markers].argmin()]
            markers = markers[(markers != blocker) | (markers == belief.me)]
        jobs = np.append(men, PLAYERS + np.arange(len(lanes)))
        if not len(jobs):
            return None
        spots, line = np.vstack([belief.players[men, :2], *lanes]), line_x(ball[0], book)
        ways = book.mark_loyalty * distances(places[markers], spots)
        ways += (1.0 - book.mark_loyalty) * distances(likely_places(belief, markers, places[markers]), spots)
        mine = int(np.searchsorted(markers, belief.me))
        # An opponent whose number he has not read changes his index, so a job is known by its place.
        cycle, last = belief.memory.pop("marking", (-math.inf, None))
        if 0 < belief.cycle - cycle <= _KEEP_JOB or belief.cycle == cycle:
            gaps = np.hypot(*(spots - last).T)
            ways[mine, gaps.argmin()] *= _STICKING if gaps.min() < _SAME_JOB else 1.0

        from_goal = np.hypot(*(spots - OUR_GOAL).T)
        worth = np.interp(from_goal, (12.0, 45.0), (book.mark_near, book.mark_far))
        runs_behind = spots[:, 0] < line + _ON_THE_LINE
        worth = np.where(runs_behind, np.maximum(worth, 1.5 * book.mark_far), worth)
        worth[: len(men)] *= 0.85 + 0.3 * self._chances(belief, ball, men)
        worth[len(men) :] = book.guard_worth
        costs = np.minimum(ways**2 - worth**2, 0.0)
        drawn_out = (spots[:, 0] > places[markers, :1] + book.step_out) & (from_goal > _SHOOTING_RANGE)
        costs[_IS_BACK[markers, None] & drawn_out] = 0.0
        for row, column in zip(*linear_sum_assignment(costs), strict=True):
            if row == mine and costs[row, column] < 0.0:
                belief.memory["marking"] = belief.cycle, spots[column]
                return int(jobs[column])
        return None

    def _chances(self, belief: Belief, ball: Place, men: Ints) -> Floats | float:
        """That a pass gets to each man. They are rated only near our goal, where a free man decides the game."""
        if (
            not (self.use_model and len(men) and belief.mode == PLAY_ON)
            or math.dist(ball, OUR_GOAL) > _DANGER
            or ball_is_out(belief.next_touch.item(0), belief.next_touch.item(1), belief.physics.server)
        ):
            return 0.5
        rated, chances = belief.memory.get("their passes", (-math.inf, None))
        if not 0 <= belief.cycle - rated < _KEEP_CHANCES:
            scene, chances = their_next_touch(belief), np.full(2 * TEAM_SIZE, 0.5)
            passes = passes_to_feet(scene, belief.players[men, :2])
            chances[men] = pass_probability(scene, passes, called=True, model=belief.models.passes)
            belief.memory["their passes"] = belief.cycle, chances
        return chances[men]

    def _spot(self, belief: Belief, ball: Place, man: Floats) -> Place:
        """Where he stands to a man at this place."""
        book, is_back, place = self.playbook, belief.me in LINE, (man.item(0), man.item(1))
        from_goal = math.dist(place, OUR_GOAL)
        ball_side, goal_side = book.mark_ball_side * ramp(from_goal, 20.0, 35.0, 1.0, 1.7), book.mark_goal_side
        if is_back:
            cushion = ramp(from_goal, 10.0, 25.0, goal_side, book.mark_cushion)
            goal_side = ramp(ball[0] - place[0], 0.0, 10.0, goal_side, cushion)
        x, y = _towards(_towards(place, ball, ball_side), tuple(OUR_GOAL), goal_side)
        if not is_back:
            return x, y
        line = line_x(ball[0], book)
        others = belief.players[1:TEAM_SIZE, 0].tolist()
        last_man = min((each for mate, each in enumerate(others, 1) if mate != belief.me and each == each), default=0.0)
        deepest = min(line - book.line_give, last_man, ball[0] - book.line_give)
        highest = line + ramp(from_goal, _SHOOTING_RANGE, _SHOOTING_RANGE + 6.0, book.step_out + 5.0, 0.0)
        return min(max(x, deepest), highest), y


def _followed(belief: Belief, man: int) -> tuple[Floats, Floats]:
    """The man's place and his step in m/cycle. The proxy lets a player whom it does not see come to a stop."""
    place, age = belief.players[man, :2], belief.ages.item(man)
    decay = belief.physics.types[belief.types[man]].player_decay
    cycle, followed, step = belief.memory.get("followed", (-1, None, None))
    if age > _RUNS_ON:
        return place, np.zeros(2)
    seen = belief.players[man, 2:4] / decay ** (age + 1.0)
    seen /= max(math.hypot(*seen), 1.0)
    step = seen if (cycle, followed) != (belief.cycle - 1, man) else step if age else 0.4 * step + 0.6 * seen
    belief.memory["followed"] = belief.cycle, man, step
    return place + (age - decay * roll_distance(1.0, age, decay)) * step, step


def _lanes(belief: Belief, ball: Place, book: Playbook) -> list[Place]:
    """Where spare backs stand in the way of a shot at either post: from the ball, or after a cross from the wing."""
    line, crossed = line_x(ball[0], book), ramp(abs(ball[1]), 10.0, 17.0, 0.0, 1.0)
    shot_x, shot_y = max(ball[0], ramp(crossed, 0.0, 1.0, -HALF_LENGTH, -44.0)), ball[1] * (1.0 - 0.75 * crossed)
    x = max(min(line - ramp(ball[0] - line, 3.0, 8.0, book.guard_depth, 0.0), shot_x - 2.5), -51.0)
    share = min((shot_x - x) / max(shot_x + HALF_LENGTH, 1e-9), 1.0) if shot_x > x else 1.0
    aim = belief.physics.server.goal_width / 2.0 - _INSIDE_POST
    return [(x, shot_y + share * (post - shot_y)) for post in (-aim, aim)]


def _towards(start: Place, end: Place, metres: float) -> Place:
    share = metres / max(math.dist(start, end), 1e-9)
    return start[0] + share * (end[0] - start[0]), start[1] + share * (end[1] - start[1])


def _on_the_pitch(point: Floats) -> Place:
    x, y = point.tolist()
    return min(max(x, -HALF_LENGTH), HALF_LENGTH), min(max(y, -HALF_WIDTH), HALF_WIDTH)


def _clear_of(ball: Place, spot: Place) -> Place:
    """At their restart the referee keeps him this far from the ball."""
    room = CENTRE_CIRCLE_RADIUS + 0.7
    return spot if math.dist(ball, spot) >= room else _towards(ball, spot, room)
