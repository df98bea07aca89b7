"""What must not move a score: the order of rows, a learned or repeated match, later frames, and false maps."""

from dataclasses import replace
from functools import partial

import numpy as np
import pandas as pd
import pytest
from builders import excerpt

import soccerlab as sl
from soccerlab.experiments.cover_measure import chase_play, cover_records, cover_table
from soccerlab.experiments.forecast_scores import forecast_records, score_differences
from soccerlab.experiments.forecaster.adaptation import adaptation_curve
from soccerlab.experiments.forecaster_scores import score_forecasters, with_intervals
from soccerlab.experiments.sppm.evaluation import evaluate
from soccerlab.experiments.sppm.in_a_team import Retaining, retention_gain, vision_cost
from soccerlab.experiments.sppm.settings import sensitivity, zone_trade
from soccerlab.experiments.sppm_plays import play_lead, play_records
from soccerlab.forecast import METHODS, Markov, Roll, Stay
from soccerlab.forecast.asking import blind_maps, checked_maps, checked_scene_maps
from soccerlab.forecast.cover import cover_zones
from soccerlab.forecast.sppm import SPPM, FusedVision, find_plays
from soccerlab.logs import LogWarning, write_match
from soccerlab.plots.forecasts import forecaster_scores_figure
from soccerlab.plots.printing import print_faults

RECORDS = (forecast_records, play_records, cover_records)


class Theirs:
    """A user's forecaster, made of a function."""

    def __init__(self, predict):
        self.predict = predict

    def adapt(self, matches):
        return Stay()


@pytest.fixture(scope="module")
def part(sample):
    return excerpt(sample, 0, 700)


@pytest.fixture(scope="module")
def other(sample):
    return excerpt(sample, 700, 1400)


@pytest.mark.parametrize(
    ("records_of", "paired"),
    [
        (forecast_records, lambda records: score_differences(records, "roll")),
        (play_records, lambda records: pd.DataFrame([play_lead(records, "roll", "Markov", "log_loss")])),
        (cover_records, lambda records: cover_table(records, "roll")),
    ],
)
def test_pairs_are_found_by_key_even_in_logs_of_one_name(part, other, records_of, paired):
    assert part.source == other.source
    records = records_of({}, [part, other])
    pd.testing.assert_frame_equal(paired(records_of({}, [other, part]).sample(frac=1, random_state=0)), paired(records))
    with pytest.raises(ValueError, match="only one side has"):
        paired(records.drop(records.index[records.forecaster == "Markov"][3]))
    with pytest.raises(ValueError, match="stands twice"):
        paired(pd.concat([records, records]))


@pytest.mark.parametrize("records_of", RECORDS)
def test_a_match_that_is_listed_twice_counts_once(part, records_of):
    with pytest.warns(LogWarning, match="same match"):
        twice = records_of({}, [part, replace(part, source="copy.rcg")])
    pd.testing.assert_frame_equal(twice, records_of({}, part))


@pytest.mark.parametrize(
    "experiment",
    [
        *RECORDS,
        score_forecasters,
        lambda model, matches: score_forecasters(model, matches, rivals=True),
        sensitivity,
        zone_trade,
        vision_cost,
        retention_gain,
        lambda model, matches: evaluate(model, {"group": matches}),
        lambda model, matches: forecast_records(FusedVision(model), matches),
        lambda model, matches: adaptation_curve(model, excerpt(matches, 0, 300), matches),
    ],
)
def test_a_learned_match_is_refused_under_any_name(part, experiment):
    with pytest.raises(ValueError, match=r"renamed\.rcg: .* has learned from this match"):
        experiment(SPPM.fit(part), replace(part, source="renamed.rcg"))


def test_a_saved_model_remembers_what_it_learned_and_may_be_scored_on_it_when_asked(part, other, tmp_path):
    write_match(part, tmp_path / "part.csv")
    SPPM.fit(other).adapt(part).save(tmp_path / "model.xml")
    model = sl.load_forecaster(tmp_path / "model.xml")
    unmarked = SPPM(replace(pattern, match_fingerprint="") for pattern in model.patterns)  # as version 1 holds them
    assert model.learned_from == {part.fingerprint, other.fingerprint} and not unmarked.learned_from
    for forecaster, match in ((model, tmp_path / "part.csv"), (unmarked, part), (model, part.until(400))):
        with pytest.raises(ValueError, match="allow_learned=True"):
            forecast_records(forecaster, match)
    assert len(forecast_records(model, part, allow_learned=True))
    with pytest.warns(UserWarning, match="rival has learned from this match"):
        forecast_records(Stay(), part, beside={"rival": model})
    with pytest.raises(ValueError, match="among both"):
        adaptation_curve(Theirs(Stay().predict), tmp_path / "part.csv", part)


@pytest.mark.parametrize(
    "experiment",
    [
        *RECORDS,
        lambda model, match: chase_play(model, match, find_plays(match).start_frame.iloc[0]),
        lambda model, match: adaptation_curve(model, excerpt(match, 0, 99), match),
    ],
)
def test_a_scored_forecaster_is_shown_nothing_later(sample, experiment):
    goal = int(np.flatnonzero(sample.scores.any(axis=1))[0])
    match, asked = replace(excerpt(sample, goal - 200, goal + 20), source="A_1-vs-B_0.rcg"), []

    def prying(shown, frames, horizons):
        (frame,) = frames
        asked.append(frame)
        assert shown.score == (0, 0) and "A_1" not in shown.source
        for values in (values for values in vars(shown).values() if isinstance(values, np.ndarray)):
            assert len(values) == frame + 1 and np.count_nonzero(values.base[frame + 1 :]) == 0
        np.testing.assert_array_equal(shown.players, match.players[: frame + 1])
        assert shown.play_ends.max() == frame and (shown.touches.frame < frame).all()
        assert (shown.possessions.end_frame <= frame).all()
        return Stay().predict(shown, frames, horizons)

    experiment(Theirs(prying), match)
    assert asked and asked == sorted(asked)


@pytest.mark.parametrize(
    "make",
    [
        *(partial(sl.load_forecaster, method=method) for method in METHODS),
        Stay,
        Roll,
        lambda: FusedVision(SPPM.load()),
        lambda: Retaining(SPPM()),
    ],
)
def test_our_forecasters_answer_alike_with_and_without_the_later_frames(sample, make):
    ours, starts = make(), find_plays(sample).start_frame.to_numpy()
    frames = np.r_[starts[8:2:-1], starts[8] + 9, 0, 199, 200, 401]
    whole, cut = (blind_maps("model", one, sample, frames, (5, 50)) for one in (ours, Theirs(ours.predict)))
    np.testing.assert_allclose(whole, cut, atol=1e-4)


@pytest.mark.parametrize("records_of", RECORDS)
@pytest.mark.parametrize("factor", [7.0, np.nan])
def test_one_false_map_is_an_error_however_far_ahead(part, records_of, factor):
    def predict(match, frames, horizons):
        maps = Stay().predict(match, frames, horizons)
        maps[:, -1] *= factor if max(horizons) > 50 or records_of is not play_records else 1.0
        return maps

    with pytest.raises(ValueError, match=r"sample\.rcg\.xz, frame \d+: .*does not sum to 1"):
        records_of(Theirs(predict), part)


def test_only_a_refusal_of_far_horizons_lets_the_last_map_stand(sample):
    part = excerpt(sample, 2100, 2400)
    records = play_records({"wrapped": Theirs(Markov.load().predict)}, part).set_index("forecaster")
    assert records.cycles.max() > 60 and records.x["wrapped"].tolist() == records.x["Markov"].tolist()

    def faulty(match, frames, horizons):
        return np.zeros(len(horizons)).reshape(1) if len(horizons) > 10 else Stay().predict(match, frames, horizons)

    with pytest.raises(ValueError, match="cannot reshape"):
        play_records(Theirs(faulty), part)


def test_false_maps_are_named_outside_the_scorers_too(part):
    class Doubled(Stay):
        def predict_scene(self, scene, horizons):
            return 2 * super().predict_scene(scene, horizons)

    with pytest.raises(ValueError, match="its sum is 2"):
        checked_scene_maps("mine", Doubled(), part.scene(100, kicker="l5"), [5])
    with pytest.raises(ValueError, match="for 5 cycles is a map that does not sum to 1"):
        cover_zones(np.ones((1, 6, 10)), (0, 0), 0, [5])
    with pytest.raises(ValueError, match="gave a dict"):
        checked_maps("mine", Theirs(lambda *_: {}), part, np.array([5]), [5])
    with pytest.raises(ValueError, match="is the class Stay"):
        forecast_records(Stay, part)


def test_one_call_sets_a_forecaster_beside_all_of_ours(part):
    whole = score_forecasters({r"my $\roll$": Theirs(Roll().predict)}, iter([part]), rivals=True)
    plain = score_forecasters({}, part)
    pd.testing.assert_frame_equal(whole[list(plain)].tail(len(plain)).reset_index(drop=True), plain)
    table = whole[whole.horizon == "mean"].reset_index(drop=True)
    scores = table.set_index("forecaster")
    assert scores.index.tolist()[1:] == ["default", "SPPM", "stay", "roll", "Markov"]
    assert not scores.loc["roll"].filter(like="_lead").any()
    for score in ("exact", "near", "log_loss", "success", "nearest_success"):
        np.testing.assert_allclose(table[f"{score}_lead"], table[score][0] - table[score], atol=1e-12)
    assert scores.log_loss_lead_low["default"] > 0 > scores.log_loss_lead_high["stay"]
    assert with_intervals(table).exact_lead[4] == "+0.0% (+0.0% to +0.0%)"
    assert print_faults(forecaster_scores_figure(whole).figure) == []
    with pytest.raises(ValueError, match="rivals=True"):
        forecaster_scores_figure(plain)
    with pytest.raises(ValueError, match="'SPPM' is taken"):
        score_forecasters({"SPPM": Stay()}, rivals=True)
