"""Whether the chances that a policy states for its passes, shots, dribbles and holds come true on the real server."""

import math
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any, NamedTuple, Self

import numpy as np
import pandas as pd

from soccerlab.attacks import Attacks
from soccerlab.experiments.pass_scores import decisions_beside, probability_table
from soccerlab.logs import Match, MatchSources, map_matches
from soccerlab.passing.default.explained import PASS_KINDS, kind_of_pass
from soccerlab.team import Belief, Orders
from soccerlab.team.orders import Policy
from soccerlab.trials.known_dribbles import KINDS as OWN_KINDS
from soccerlab.trials.known_dribbles import Ends
from soccerlab.world.numeric import Floats
from soccerlab.world.pitch import NOBODY, TEAM_SIZE, facing_right
from soccerlab.world.scene import Scene

KINDS = {"pass": "pass", "shot": "shot"} | OWN_KINDS
_SAME_BALL = 1.5  # m between the ball that he believed and the true one; a server that is started anew repeats cycles
_SETTLING = 3  # cycles of an attack in which he may not know yet how the trainer has set the ball rolling


class Claim(NamedTuple):
    """What a player says of his action."""

    kind: str
    stated: float
    length: float  # m from the ball to where it is to be met
    run: float  # m from a team-mate who is to receive it to there

    @classmethod
    def of(cls, scene: Scene, kind: str, stated: float, receiver: int | None, target: Floats) -> Self:
        """From what he believed, and the fields of his orders."""
        way = target - scene.ball[:2]
        if kind != "pass" or receiver is None or receiver == NOBODY:
            return cls(KINDS[kind], stated, math.hypot(*way), 0.0)
        run = math.dist(target, scene.players[receiver, :2])
        return cls(kind_of_pass(scene, way, receiver, target), stated, math.hypot(*way), run)


@dataclass
class Noting:
    """A policy that notes the chance which another states for each action, unless the host plays in its place."""

    policy: Policy
    notes: dict[int, list[tuple[int, Floats, Claim]]] = field(default_factory=dict)  # player and ball, by cycle

    def __call__(self, belief: Belief) -> Orders | None:
        orders = self.policy(belief)
        if not orders or orders.kind not in KINDS or orders.probability is None or orders.target is None:
            return orders
        if not (orders.host_scramble and belief.opponent_can_kick):
            claim = Claim.of(belief.scene, orders.kind, orders.probability, orders.receiver, orders.target)
            self.notes.setdefault(belief.cycle, []).append((belief.me, belief.ball[:2].copy(), claim))
        return orders

    def outcomes(self, played: Attacks) -> pd.DataFrame:
        """The columns of `match_outcomes`, for attacks that it has played on the server."""
        if played.start is None:
            raise ValueError("these attacks were not played on the server")
        tables = []
        for (scene, repeat), start in np.ndenumerate(played.start):
            match, side = played.match(scene, repeat), played.scenes[scene].side
            balls = facing_right(match.ball[:, :2], side)
            actions = [
                (frame, me + TEAM_SIZE * side, claim)
                for frame in range(_SETTLING, len(match) - 1)
                for me, ball, claim in self.notes.get(start + frame, ())
                if math.dist(ball, balls[frame]) < _SAME_BALL
            ]
            tables.append(_outcomes(match, actions).assign(scene=scene))
        return pd.concat(tables, ignore_index=True)


def match_outcomes(matches: MatchSources) -> pd.DataFrame:
    """A row for each action of soccerlab's own team in open play, as recorded beside the logs of these `matches`.

    It has the `kind`, as a plan names it; the `stated` chance; the `length` and the receiver's `run` in metres; and
    whether it was `kept`: it scored, or the next touch was his side's alone.
    """

    def of_match(match: Match) -> pd.DataFrame:
        stated = (each[each.kind.isin(KINDS)].dropna(subset="probability") for each in decisions_beside(match))
        rows = [row for table in stated for row in table.itertuples() if row.scene.mode == "play_on"]
        return _outcomes(match, [(match.frame_at(row.cycle), row.player, _claim_of(row)) for row in rows])

    table = pd.concat(map_matches(of_match, matches, description="Reading"), ignore_index=True)
    return table.assign(scene=table.index)


def _claim_of(decision: Any) -> Claim:
    target = np.array([decision.target_x, decision.target_y])
    return Claim.of(decision.scene, decision.kind, decision.probability, decision.receiver, target)


def _outcomes(match: Match, actions: Iterable[tuple[int, int, Claim]]) -> pd.DataFrame:
    """Of (frame, player, claim). One that the log ends before deciding is left out."""
    ends, rows = Ends(match), []
    for frame, player, claim in actions:
        end = ends.after(frame, player)
        if match.play_on[frame] and (end["first"] != NOBODY or end["cycles"] + frame < len(match) - 1):
            rows.append((*claim, end["kept"]))
    types = Claim.__annotations__ | {"kept": bool}
    return pd.DataFrame(rows, columns=list(types)).astype(types)


def calibration_by_kind(outcomes: pd.DataFrame) -> pd.DataFrame:
    """The `probability_table` of such outcomes, with a row for each kind, and the row "pass" for all passes."""
    kinds = {str(kind): own for kind, own in outcomes.groupby("kind")}
    if len(passes := outcomes[outcomes.kind.isin([*PASS_KINDS, "pass"])]):
        kinds["pass"] = passes
    return probability_table(kinds).reset_index(names="kind")
