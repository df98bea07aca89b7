"""The parts of the study `forecaster`."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np
import pandas as pd

from soccerlab.data import corpus_match, corpus_matches, corpus_table
from soccerlab.experiments import cover_measure, forecast_scores
from soccerlab.experiments.checks import trained
from soccerlab.experiments.forecast_scores import MEAN
from soccerlab.experiments.forecaster.adaptation import adaptation_curve
from soccerlab.experiments.forecaster.limit import limit_table
from soccerlab.experiments.forecaster.manual import passages
from soccerlab.experiments.forecaster.replays import corpus_replays, replayable_frames
from soccerlab.experiments.forecaster_scores import DEFAULT, FRAME_ONLY, score_forecasters, shipped_forecasters
from soccerlab.experiments.results import stacked
from soccerlab.experiments.study import FINAL, SEED, Part, Run, Study, Tables
from soccerlab.forecast import MixtureForecaster
from soccerlab.logs import Match
from soccerlab.logs.derive import complete
from soccerlab.world import Physics

STEPS, BOOTSTRAP_STEPS = 5000, 7500
BASE_WEIGHT = 1.8  # of the base teams' frames, which makes them about half of what is learned
STRANGER = "Alice"  # the team that one model is trained without
FINALISTS, UNMET = "finalists", "cyrus2021"  # the corpus's test matches, and the team that plays only in them
REPLAY_COUNTS = (5, 10, 20, 40)
_STRANGERS_MATCHES = 4  # so that the test stays the same when the corpus grows


def model(run: Run) -> Tables:
    weights = dict.fromkeys(corpus_table("train", "base").fingerprint, BASE_WEIGHT)
    fitted = MixtureForecaster.fit(
        run.corpus(), steps=STEPS, seed=SEED, weights=weights, bootstrap_steps=BOOTSTRAP_STEPS
    )
    fitted = replace(fitted, own_plays=None)  # It then shows the plays of SPPM's knowledge base.
    fitted.save(run.folder / MixtureForecaster.SHIPPED.name)
    return model_tables(run, fitted)


def model_tables(run: Run, fitted: MixtureForecaster) -> Tables:
    scores = score_forecasters({DEFAULT: fitted}, run.held_out(), seed=SEED)
    return {"model_scores": scores[(scores.forecaster == DEFAULT) & (scores.horizon == MEAN)]}


def held_out(run: Run) -> Tables:
    groups = run.held_out()
    bare = {"seen": [stripped(match) for match in groups["seen"]]}
    scores = score_forecasters({DEFAULT: MixtureForecaster.load()}, bare, seed=SEED)
    return {**_tables(groups), "stripped": scores[scores.horizon == MEAN]}


def finalists(run: Run) -> Tables:
    matches = run.noted(FINALISTS, corpus_matches(FINALISTS))
    records = forecast_scores.forecast_records(shipped_forecasters(), matches)
    unmet = [match.fingerprint for match in matches if UNMET in match.teams]
    scores = forecast_scores.score_table(records[records.fingerprint.isin(unmet)], SEED)
    tables = {name: stacked({FINALISTS: table}, "group") for name, table in _score_tables(records).items()}
    return tables | {"unmet_scores": scores[scores.horizon == MEAN]}


def limit(run: Run) -> Tables:
    matches, replays, shipped = run.held_out()["seen"], corpus_replays(), MixtureForecaster.load()
    maps = np.array([shipped.predict_scene(scene) for scene in replays.scenes(matches)])
    # The same kind of frame as it was played in the matches, to show how true the replays are.
    records = forecast_scores.forecast_records({FRAME_ONLY: shipped.frame_only()}, matches, beside={})
    alike = [(match.fingerprint, frame) for match in matches for frame in replayable_frames(match)]
    logged = forecast_scores.score_table(records[records.set_index(["fingerprint", "frame"]).index.isin(alike)], SEED)
    return {"limit": limit_table(replays.paths, maps, REPLAY_COUNTS, SEED), "logged_scores": logged}


def final(run: Run) -> Tables:
    return _tables({FINAL: run.final()})


def _tables(groups: Mapping[str, list[Match]]) -> Tables:
    by_group = {group: _group_tables(matches) for group, matches in groups.items()}
    names = next(iter(by_group.values()))
    return {name: stacked({group: own[name] for group, own in by_group.items()}, "group") for name in names}


def _group_tables(matches: list[Match]) -> Tables:
    models = shipped_forecasters()
    records = forecast_scores.forecast_records(models, matches)
    followed = {name: each for name, each in models.items() if name != FRAME_ONLY}
    defended = {rule: cover_measure.cover_records(followed, matches, rule) for rule in cover_measure.RULES}
    return {
        **_score_tables(records),
        "cover": cover_measure.cover_table(defended["intercept"], seed=SEED),
        "cover_against_default": cover_measure.cover_table(defended["intercept"], DEFAULT, SEED),
        "cover_by_zones": cover_measure.cover_table(defended["cover zones"], seed=SEED),
    }


def _score_tables(records: pd.DataFrame) -> Tables:
    return {
        "scores": forecast_scores.score_table(records, SEED),
        "leads": forecast_scores.score_differences(records[records.forecaster != FRAME_ONLY], DEFAULT, SEED),
        "calibration": forecast_scores.forecast_calibration(records),
        "calibration_errors": forecast_scores.calibration_errors(records, SEED),
    }


def stripped(match: Match) -> Match:
    """The match as the readers complete a log that has no velocities, flags, necks or player types."""
    ball, players = match.ball.copy(), match.players.copy()
    ball[:, 2:] = players[..., 2:4] = 0.0
    blank = {name: np.zeros_like(getattr(match, name)) for name in ("neck", "types", "tackle_count")}
    bare = replace(match, ball=ball, players=players, state=match.active.astype(np.int32), physics=Physics(), **blank)
    return complete(bare, {"velocities", "touches", "goalkeepers"})


def adaptation(run: Run) -> Tables:
    *lessons, test = run.held_out()["unseen"]
    curve = adaptation_curve(MixtureForecaster.load(), lessons, test, seed=SEED)
    return {"adaptation": stacked({"shipped model meets WEBase": curve}, "case")}


def stranger(run: Run) -> Tables:
    """The team's first matches in the corpus are scored. Then half of them are the test of adapting to the others."""
    listed = corpus_table().query("left == @STRANGER or right == @STRANGER").head(_STRANGERS_MATCHES)
    theirs, lessons = run.noted(STRANGER, [corpus_match(file) for file in listed.file]), _STRANGERS_MATCHES // 2
    fitted = MixtureForecaster.fit([match for match in run.corpus() if STRANGER not in match.teams], seed=SEED)
    curve = adaptation_curve(fitted, theirs[:lessons], theirs[lessons:], (1, lessons), seed=SEED)
    scores = score_forecasters({DEFAULT: fitted, FRAME_ONLY: fitted.frame_only()}, {STRANGER: theirs}, seed=SEED)
    return {
        "stranger_scores": scores[scores.horizon == MEAN],
        "adaptation": stacked({"a competition team": curve}, "case"),
    }


STUDY = Study(
    "forecaster",
    "How good is the default forecaster, and does it help a defence?",
    (
        Part(
            "model", "trains it", model, 6, trained("log_loss"), ("corpus", "train"), ships=(MixtureForecaster.SHIPPED,)
        ),
        Part("held-out", "its scores and the cover measure on the test matches", held_out, 0.5),
        Part("finalists", "its scores among top teams, one of them unmet", finalists, 0.4, needs=("corpus",)),
        Part("limit", "how well any forecast could do, from the stored replays", limit, 0.2, needs=("corpus",)),
        Part("robocup-final", "the same on the 2012 final", final, 0.1, needs=("final",)),
        Part("adaptation", "adapts it to WEBase", adaptation, 0.2, trained("log_loss", "gain"), ("train",)),
        Part(
            "stranger",
            f"trains one without {STRANGER}, and adapts it",
            stranger,
            4,
            trained("log_loss", "gain"),
            ("corpus", "train"),
        ),
    ),
    passages,
)
