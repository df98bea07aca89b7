"""Scores of the pass probability, and what planners' kicks are worth by it."""

from collections.abc import Callable, Iterable, Mapping

import numpy as np
import pandas as pd

from soccerlab.experiments.statistics import probability_report
from soccerlab.intervals import RESAMPLES
from soccerlab.logs import Match, MatchSources, map_matches
from soccerlab.logs.parallel import map_distinct
from soccerlab.passing import Budget, DefaultPlanner, Planner, pass_probability
from soccerlab.progress import with_progress
from soccerlab.team.decision_records import DECISIONS_FILE, load_decisions
from soccerlab.trials import records
from soccerlab.trials.known_kicks import believed_kicks
from soccerlab.trials.server.series import details_of
from soccerlab.world.numeric import Floats
from soccerlab.world.pitch import facing_right
from soccerlab.world.scene import Scene

# A model of the user's own has the signature of `pass_probability`.
Rater = Callable[[Scene, Floats, bool], Floats]


def rate_trials(trials: pd.DataFrame, rater: Rater = pass_probability) -> pd.DataFrame:
    """For each of the drill's trials: the `stated` probability, whether it was `kept`, and its `scene` number.

    `rater` states the probability, and is called as `pass_probability` is.
    """
    kicks = zip(records.scenes_of(trials), trials[records.KICK_COLUMNS].to_numpy(), strict=True)
    stated = [rater(scene, step[None], False)[0] for scene, step in with_progress(kicks, "Rating", "kick", len(trials))]
    return pd.DataFrame({"stated": stated, "kept": records.kept(trials), "scene": records.scene_numbers(trials)})


def rate_logged_passes(matches: MatchSources, called: bool = True, rater: Rater = pass_probability) -> pd.DataFrame:
    """The columns of `rate_trials` for every logged pass of the `matches`.

    `rater` is called as `pass_probability` is, and is told whether the passes were `called`.
    """

    def rate(match: Match) -> pd.DataFrame:
        stated = [
            rater(match.scene(kick.frame, kicker=kick.player), np.array([[kick.vx, kick.vy]]), called)[0]
            for kick in match.passes.itertuples()
        ]
        return pd.DataFrame({"stated": np.array(stated, float), "kept": match.passes.kept})

    table = pd.concat(map_distinct(rate, matches, "Rating passes"), ignore_index=True)
    return table.assign(scene=table.index)


def rate_logged_shots(matches: MatchSources, rater: Rater = pass_probability) -> pd.DataFrame:
    """The columns of `rate_trials`, by this `rater`, for the shots of the `matches`. `kept` says that it scored.

    Only shots that one player kicked alone in open play count.
    """

    def rate(match: Match) -> pd.DataFrame:
        touches, shots = match.touches, match.actions.query("type == 'shot'").dropna(subset=["vx", "result"])
        shots = shots.merge(touches.loc[(touches.kind == "kick") & ~touches.contested, ["frame", "player"]])
        shots = shots[match.play_on[shots.frame.to_numpy()]]
        stated = [
            rater(match.scene(shot.frame, kicker=shot.player), np.array([[shot.vx, shot.vy]]), True)[0]
            for shot in shots.itertuples()
        ]
        return pd.DataFrame({"stated": np.array(stated, float), "kept": (shots.result == "goal").to_numpy()})

    table = pd.concat(map_distinct(rate, matches, "Rating shots"), ignore_index=True)
    return table.assign(scene=table.index)


def decisions_beside(match: Match) -> list[pd.DataFrame]:
    """The decisions of each of soccerlab's own teams in a match, where `soccerlab play` has kept them by its log."""
    paths = details_of(match.source).glob(f"*/{DECISIONS_FILE}")
    return [load_decisions(path, match.physics) for path in sorted(paths)]


def rate_live_kicks(matches: MatchSources, rater: Rater = pass_probability) -> pd.DataFrame:
    """The columns of `rate_trials`, and `shot`, for the passes and shots of soccerlab's own team. Each is rated on
    what its kicker believed. For a shot, `kept` says that it scored."""

    def kicks_of(match: Match) -> list[pd.DataFrame]:
        return [believed_kicks(match, decisions) for decisions in decisions_beside(match)]

    parts = [part for parts in map_matches(kicks_of, matches, description="Reading") for part in parts if len(part)]
    if not parts:
        raise ValueError("no kick of soccerlab's own team is recorded beside these logs; `soccerlab play` keeps them")
    kicks = pd.concat(parts).dropna(subset="truth", ignore_index=True)
    stated = [rater(kick.scene, np.array([[kick.vx, kick.vy]]), True)[0] for kick in kicks.itertuples()]
    shot = kicks.source == "believed shot"
    return pd.DataFrame({"stated": stated, "kept": kicks.kept | kicks.goal, "scene": kicks.index, "shot": shot})


def probability_table(rated: Mapping[str, pd.DataFrame], resamples: int = RESAMPLES) -> pd.DataFrame:
    """One row of scores for each named set of `rated` kicks, such as those of `rate_trials`.

    The AUC has a 95 % interval from so many `resamples` of the scenes. Beside the scores stands the Brier score of a
    constant guess that knows the share kept.
    """
    return pd.DataFrame([_scores(kicks, resamples) for kicks in rated.values()], index=list(rated))


def _scores(kicks: pd.DataFrame, resamples: int) -> dict[str, float]:
    means = {"kicks": len(kicks), "kept": kicks.kept.mean(), "stated": kicks.stated.mean()}
    return means | probability_report(kicks.kept, kicks.stated, kicks.scene, resamples)


def expected_results(
    planners: Mapping[str, Planner], scenes: Iterable[Scene], budget: Budget | None = None
) -> pd.DataFrame:
    """One row a planner and scene: what the default planner's model expects of the kick in the true scene.

    `gain` is the progress in x to the meeting point, times the probability. No plan counts as a loss. The model
    favours the planner that searches it; the drill is the impartial test.

    The named `planners` plan each of the `scenes` within `budget`, by default with no limit.
    """
    rater = DefaultPlanner(shots=False)
    rows: list[tuple[object, ...]] = []
    for number, scene in enumerate(with_progress(list(scenes), "Planning", "scene")):
        for name, planner in planners.items():
            plan = planner(scene, budget or Budget())
            if plan is None:
                rows.append((name, number, None, np.nan, 0.0, 0.0))
                continue
            rated = rater.rate(scene, plan.velocity)
            progress = facing_right(rated.meeting_point - scene.ball[:2], scene.side)[0]
            rows.append(
                (name, number, plan.receiver, plan.probability, rated.probability, rated.probability * progress)
            )
    return pd.DataFrame(rows, columns=["planner", "scene", "receiver", "claimed", "probability", "gain"])
