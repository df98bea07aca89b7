"""Marking the opponents who are likeliest to get the next pass, and most dangerous with it."""

import math
from dataclasses import dataclass

import numpy as np

from soccerlab.passing import pass_probability
from soccerlab.team.belief import Belief
from soccerlab.team.decisions.off_ball import BACKS, outfield_mates, paced, their_next_touch, urgent
from soccerlab.team.decisions.options import passes_to_feet
from soccerlab.team.orders import OUR_GOAL, Orders, run_to
from soccerlab.world.numeric import Floats, Ints
from soccerlab.world.pitch import TEAM_SIZE
from soccerlab.world.rules import ball_is_out

_KEEP_MAN = 4  # cycles before he chooses again
_LAST_MARKER = 7  # the host's forwards come after this index
_FROM_HOME = 13.0  # m that a marker leaves his place in the formation, at most
_FROM_BALL = 38.0  # m; nobody is marked farther from it
_BOX = 21.0  # m from our goal, within which marking is tight
_DANGER_SCALE = 25.0  # m; an opponent this much farther from our goal counts 1/e as much
_DROP = 5.0  # m by which a defender falls behind his line to stay goal-side


@dataclass(frozen=True)
class Mark:
    """Defenders and midfielders share out the opponents, the most dangerous first, each by his own belief.

    use_model  weigh each opponent by the pass model's chance that the ball gets to him
    """

    use_model: bool = True

    def __call__(self, belief: Belief) -> Orders | None:
        home = belief.homes[belief.me]
        chosen, man = belief.memory.get("marking", (-math.inf, None))
        if belief.is_due(chosen, _KEEP_MAN) or (man is not None and not belief.known[man]):
            man = self._choose(belief)
            belief.memory["marking"] = belief.cycle, man
        is_back = BACKS.start <= belief.me < BACKS.stop
        target = home if man is None else _marking_spot(belief, belief.players[man], home, is_back)
        pressing = math.dist(belief.next_touch, OUR_GOAL) < 2.0 * _BOX and belief.me <= _LAST_MARKER
        behind = is_back and belief.place[0] > target[0] + 2.0
        power = urgent(belief) if behind or (pressing and man is not None) else paced(belief, 85.0)
        within = max(1.0, 0.1 * math.dist(belief.place, belief.ball[:2])) if man is None else 0.8
        return run_to(belief, target, power, within, kind="keep shape" if man is None else "mark")

    def _choose(self, belief: Belief) -> int | None:
        from_ball = belief.distances_to(belief.next_touch)
        if belief.me > _LAST_MARKER or not belief.known[TEAM_SIZE:].any():
            return None
        men = TEAM_SIZE + np.argsort(from_ball[TEAM_SIZE:])[1:]
        men = men[from_ball[men] < _FROM_BALL]
        markers = outfield_mates(belief)
        # The nearest of us has the ball to see to.
        markers = markers[
            (markers <= _LAST_MARKER) & ((markers != from_ball[:TEAM_SIZE].argmin()) | (markers == belief.me))
        ]
        places = belief.players[men, :2]
        from_home = np.linalg.norm(places[:, None] - belief.homes[markers], axis=-1)
        costs = from_home + np.linalg.norm(places[:, None] - belief.players[markers, :2], axis=-1)
        costs[from_home > _FROM_HOME] = np.inf
        # A defender takes nobody who would draw him out of his line.
        costs[(markers < BACKS.stop) & (places[:, :1] > belief.homes[markers, 0] + 9.0)] = np.inf
        if not np.isfinite(costs[:, markers == belief.me]).any():
            return None
        for row in np.argsort(-self._danger(belief, men)):
            column = costs[row].argmin()
            if np.isfinite(costs[row, column]):
                if markers[column] == belief.me:
                    return int(men[row])
                costs[:, column] = np.inf
        return None

    def _danger(self, belief: Belief, men: Ints) -> Floats:
        nearness = np.exp(-belief.distances_to(OUR_GOAL)[men] / _DANGER_SCALE)
        x, y = belief.next_touch.tolist()
        if not self.use_model or ball_is_out(x, y, belief.physics.server):
            return nearness
        scene = their_next_touch(belief)
        # Half counts whatever the chance, or a man would be let go as soon as he is marked.
        passes = passes_to_feet(scene, belief.players[men, :2])
        return nearness * (1.0 + pass_probability(scene, passes, called=True, model=belief.models.passes))


def _marking_spot(belief: Belief, man: Floats, home: Floats, is_back: bool) -> Floats:
    place = man[:2] + man[2:4] * 2.0
    to_ball, to_goal = (way / max(math.hypot(*way), 1e-9) for way in (belief.next_touch - place, OUR_GOAL - place))
    if math.dist(place, OUR_GOAL) < _BOX:
        return place + 0.9 * to_ball + 0.7 * to_goal
    if is_back:
        spot = place + 2.5 * to_goal
        return np.array([min(home[0], max(spot[0], home[0] - _DROP)), spot[1] + to_ball[1]])
    return place + 1.5 * to_ball + 0.7 * to_goal
