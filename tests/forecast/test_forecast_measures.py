"""The baselines, the scores, the adaptation curve and the cover measure, on cases whose answers are known."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from builders import excerpt, turned_match
from matplotlib.figure import Figure
from sppm_builders import Oracle

import soccerlab as sl
from soccerlab.experiments import cover_measure as cover
from soccerlab.experiments import forecast_scores as scores
from soccerlab.experiments import score_forecasters, stored_result
from soccerlab.experiments.forecaster.adaptation import adaptation_curve
from soccerlab.experiments.forecaster_scores import DEFAULT
from soccerlab.forecast import Markov, Roll, Stay
from soccerlab.forecast.truth import scored_frames
from soccerlab.plots import forecasts as plots
from soccerlab.world.motion import top_speed


class Flat:
    def __init__(self, total=1.0):
        self.total = total

    def predict(self, match, frames, horizons):
        return np.full((len(frames), len(horizons), 6, 10), self.total / 60)


@pytest.fixture(scope="module")
def half(sample):
    return excerpt(sample, 0, 3000)


@pytest.fixture(scope="module")
def records(half):
    return scores.forecast_records({"oracle": Oracle(half), "flat": Flat()}, half)


@pytest.fixture(scope="module")
def defended(half):
    return cover.cover_records({"oracle": Oracle(half), "flat": Flat()}, half)


def test_stay_and_roll_by_hand(sample):
    scene = sample.scene(100, kicker="r5").replace(ball=(-5, 15, 2.4, 0))
    assert Stay().predict_scene(scene, [50])[0, 4, 4] == 1
    # 2.4 m/cycle covers 10.6 m in 5 cycles and 38.2 m in 50.
    assert Roll().predict_scene(scene, [5, 50])[:, 4].argmax(axis=1).tolist() == [5, 8]


def test_markov_counts_both_sides_as_attacking_right(half, sample):
    model = Markov.fit(half)
    np.testing.assert_array_equal(Markov.fit(turned_match(half)).counts, model.counts)
    np.testing.assert_array_equal(model.adapt(half).counts, 2 * model.counts)
    assert np.trace(model.counts[0]) == model.counts[0].sum() > model.counts[50].sum() > 0
    blank = Markov(np.zeros_like(model.counts))
    np.testing.assert_array_equal(blank.predict(sample, [700]), Stay().predict(sample, [700]))


def test_only_unbroken_play_is_scored(half, records):
    asked = records[records.forecaster == "oracle"]
    assert set(asked.frame) <= set(scored_frames(half)) and asked.frame.max() + 50 < len(half)
    counted = set(zip(asked.frame, asked.horizon, strict=True))
    for frame in scored_frames(half):
        for horizon in (5, 50):
            window = slice(frame, frame + horizon + 1)
            unbroken = half.play_on[window].all() and (np.diff(half.cycle[window]) <= 1).all()
            assert ((frame, horizon) in counted) == unbroken


def test_the_truth_and_a_flat_map_get_their_known_scores(records):
    table = scores.score_table(records).set_index(["forecaster", "horizon"])
    assert table.index.unique(0).tolist() == ["oracle", "flat", "stay", "roll", "Markov"]
    np.testing.assert_allclose(table.loc["oracle"][["exact_low", "near_low"]], 1)
    np.testing.assert_allclose(table.loc["oracle"].log_loss, -np.log(0.99 + 0.01 / 60))
    np.testing.assert_allclose(table.loc["flat"].log_loss_high, np.log(60))
    markov = table.loc["Markov"]
    assert markov.log_loss["mean"] == pytest.approx(markov.log_loss.drop("mean").mean())
    assert (markov.log_loss_low < markov.log_loss).all() and (markov.log_loss < markov.log_loss_high).all()
    gaps = scores.score_differences(records, "Markov").set_index(["forecaster", "horizon"])
    np.testing.assert_allclose(gaps.loc["flat"].log_loss, markov.log_loss - np.log(60))
    errors = scores.calibration_errors(records, resamples=5).set_index("forecaster").error
    assert errors["oracle"] == 0 and errors["stay"] > 0.5


def test_the_bootstrap_draws_plays_under_five_matches_and_matches_from_five(sample):
    parts = [excerpt(sample, start, start + 600) for start in range(0, 3000, 600)]
    assert scores.forecast_records({}, parts).group.nunique() == 5
    assert scores.forecast_records({}, parts[:4]).group.nunique() > 20


def test_bad_forecasters_and_empty_logs_are_named(half):
    with pytest.raises(ValueError, match="'short' gave a map that does not sum to 1"):
        scores.forecast_records({"short": Flat(0.5)}, half)
    with pytest.raises(ValueError, match="no frame to score"):
        scores.forecast_records({}, excerpt(half, 0, 40))
    with pytest.raises(ValueError, match="no play to defend"):
        cover.cover_records({}, excerpt(half, 0, 5))
    with pytest.raises(ValueError, match="no rule"):
        cover.cover_records({}, half, "zonal")


def test_the_adaptation_curve_rises_for_a_model_that_starts_ignorant(sample):
    parts = [excerpt(sample, start, start + 2000) for start in (0, 2000, 4000)]
    start = Markov.fit(excerpt(sample, 0, 100))
    curve = adaptation_curve(start, parts[:2], parts[2], fit_alone=True)
    adapted = curve[curve.method == "adapted"]
    assert adapted.matches.tolist() == [1, 2] and adapted.gain.is_monotonic_increasing and adapted.gain_low.min() > 0
    np.testing.assert_allclose(curve.gain, curve.log_loss[0] - curve.log_loss, atol=1e-12)
    assert len(plots.draw_adaptation(Figure().subplots(), curve).containers) == 2
    with pytest.raises(ValueError, match="among both"):
        adaptation_curve(start, parts, parts[2])


def test_better_knowledge_covers_more(defended):
    rates = cover.cover_table(defended).set_index("forecaster").covered
    assert rates[cover.PERFECT] > rates["oracle"] > rates["stay"] and rates[cover.PERFECT] > rates[cover.CHASE] + 0.1
    assert (defended.covered == (defended.saved > 0)).all() and (defended.saved <= defended.cycles).all()
    assert "against run at the ball: plays covered, better" in cover.cover_findings(defended, cover.PERFECT)
    assert "against perfect knowledge: plays covered, worse" in cover.cover_findings(defended, cover.CHASE)
    twin = defended[defended.forecaster == "stay"]
    same = pd.concat([twin.assign(forecaster="one"), twin.assign(forecaster="two")])
    assert "no clear difference" in cover.cover_findings(same, "one")


@pytest.mark.parametrize("rule", cover.RULES)
def test_the_three_nearest_outfielders_run_no_faster_than_they_can(half, rule):
    for play in half.possessions.query("cycles > 30").head(6).itertuples():
        chase = cover.chase_play(Oracle(half), half, play.start_frame, rule)
        outfield = np.arange(1, 11) + 11 * (1 - play.side)
        distances = np.hypot(*(half.players[play.start_frame, outfield, :2] - chase.ball[0]).T)
        assert chase.defenders.tolist() == outfield[distances.argsort()[:3]].tolist()
        kinds = [half.physics.types[kind] for kind in half.types[play.start_frame, chase.defenders]]
        steps = np.linalg.norm(np.diff(chase.runs, axis=0), axis=-1)
        assert (steps <= np.array([top_speed(kind, half.physics.server) for kind in kinds]) + 1e-9).all()
        gaps = np.linalg.norm(chase.runs - chase.ball[:, None], axis=-1).min(axis=1)
        assert (gaps[:-1] > 1.085).all() and (gaps[-1] <= 1.085 or not chase.covered)


def test_a_still_ball_is_reached_in_the_time_that_the_run_takes(half):
    play = half.possessions.query("cycles > 40").iloc[0]
    still = replace(half, ball=np.zeros_like(half.ball), players=half.players.copy(), types=np.zeros_like(half.types))
    still.players[:, :, :2] = (0, 20)
    for guide in (cover.CHASE, cover.PERFECT):  # 18.9 m at 1 m/cycle
        chase = cover.chase_play(guide, still, play.start_frame)
        assert chase.covered and len(chase.ball) - 1 == 19


def test_the_plots_show_every_row_and_take_names_as_text(half, records, defended):
    records = records.assign(forecaster=records.forecaster.cat.rename_categories({"flat": r"$\flat{$"}))
    figure = Figure()
    by_horizon, calibration, bars, runs, plays = figure.subplots(5)
    plots.draw_scores(by_horizon, scores.score_table(records), "exact").legend()
    plots.draw_forecast_calibration(calibration, scores.forecast_calibration(records))
    plots.draw_cover_table(bars, cover.cover_table(defended))
    plots.draw_chase(runs, cover.chase_play(cover.CHASE, half, defended.frame[0]))
    plots.draw_similar_plays(plays, sl.load_forecaster().similar_plays(half, 500, 3))
    figure.draw_without_rendering()
    drawn = by_horizon.lines, calibration.lines, bars.patches, runs.lines, plays.lines
    assert list(map(len, drawn)) == [5, 6, 7, 4, 3]


def test_the_stored_scores_are_the_shipped_models(final_2012):
    table = score_forecasters({DEFAULT: sl.load_forecaster()}, final_2012)
    stored = stored_result("forecaster", "scores").query("group == '2012 final'")
    fresh, kept = (each[each.forecaster == DEFAULT] for each in (table, stored))
    assert fresh.horizon.tolist() == kept.horizon.tolist()
    np.testing.assert_allclose(fresh.log_loss, kept.log_loss, atol=2e-3)
