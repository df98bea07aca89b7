"""Whether the chances that a policy states for its passes, shots, dribbles and holds come true on the real server."""

import math
from collections.abc import Iterable
from dataclasses import dataclass, field

import numpy as np
import pandas as pd

from soccerlab.attacks import Attacks
from soccerlab.experiments.pass_scores import decisions_beside, probability_table
from soccerlab.logs import Match, MatchSources, map_matches
from soccerlab.team import Belief, Orders
from soccerlab.team.orders import Policy
from soccerlab.trials.known_dribbles import KINDS as OWN_KINDS
from soccerlab.trials.known_dribbles import Ends
from soccerlab.world.pitch import NOBODY, TEAM_SIZE, facing_right

KINDS = {"pass": "pass", "shot": "shot"} | OWN_KINDS
_COLUMNS = ["kind", "stated", "kept"]
_SAME_BALL = 1.5  # m between the ball that he believed and the true one; a server that is started anew repeats cycles


@dataclass
class Noting:
    """A policy that notes the chance which another states for each action."""

    policy: Policy
    notes: dict[int, list[tuple[int, str, float, tuple[float, float]]]] = field(default_factory=dict)  # by cycle

    def __call__(self, belief: Belief) -> Orders | None:
        orders = self.policy(belief)
        if orders and orders.kind in KINDS and orders.probability is not None:
            note = belief.me, orders.kind, orders.probability, (belief.ball.item(0), belief.ball.item(1))
            self.notes.setdefault(belief.cycle, []).append(note)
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
                (frame, me + TEAM_SIZE * side, kind, stated)
                for frame in range(len(match) - 1)
                for me, kind, stated, ball in self.notes.get(start + frame, ())
                if math.dist(ball, balls[frame]) < _SAME_BALL
            ]
            tables.append(_outcomes(match, actions).assign(scene=scene))
        return pd.concat(tables, ignore_index=True)


def match_outcomes(matches: MatchSources) -> pd.DataFrame:
    """A row for each action of soccerlab's own team in open play, as recorded beside the logs of these `matches`.

    It has the `kind`, the `stated` chance, and whether it was `kept`: it scored, or the next touch was his side's
    alone.
    """

    def of_match(match: Match) -> pd.DataFrame:
        stated = (each[each.kind.isin(KINDS)].dropna(subset="probability") for each in decisions_beside(match))
        rows = [row for table in stated for row in table.itertuples() if row.scene.mode == "play_on"]
        return _outcomes(match, [(match.frame_at(row.cycle), row.player, row.kind, row.probability) for row in rows])

    table = pd.concat(map_matches(of_match, matches, description="Reading"), ignore_index=True)
    return table.assign(scene=table.index)


def _outcomes(match: Match, actions: Iterable[tuple[int, int, str, float]]) -> pd.DataFrame:
    """Of (frame, player, kind, stated). One that the log ends before deciding is left out."""
    ends, rows = Ends(match), []
    for frame, player, kind, stated in actions:
        end = ends.after(frame, player)
        if match.play_on[frame] and (end["first"] != NOBODY or end["cycles"] + frame < len(match) - 1):
            rows.append((KINDS[kind], stated, end["kept"]))
    return pd.DataFrame(rows, columns=_COLUMNS).astype({"stated": float, "kept": bool})


def calibration_by_kind(outcomes: pd.DataFrame) -> pd.DataFrame:
    """The `probability_table` of such outcomes, with a row for each kind."""
    return probability_table({str(kind): own for kind, own in outcomes.groupby("kind")}).reset_index(names="kind")
