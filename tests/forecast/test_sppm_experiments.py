import io
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from builders import excerpt, turned_match
from PIL import Image
from sppm_builders import Oracle

from soccerlab.data import held_out_matches
from soccerlab.experiments.sppm import evaluation, score_similarities
from soccerlab.experiments.sppm.in_a_team import Retaining, retention_gain, vision_cost
from soccerlab.experiments.sppm.settings import choose_k, first_matches, sensitivity, zone_trade
from soccerlab.experiments.sppm_plays import BANDS, play_records, play_table, with_play_sides
from soccerlab.forecast.sppm import SPPM, find_plays, paper_similarity, reasoning_cycle
from soccerlab.logs import LogWarning, write_match
from soccerlab.plots import sppm_figures
from soccerlab.plots.printing import print_faults
from soccerlab.plots.studies import attack_gif, sensitivity_figure
from soccerlab.world import ZONES


@pytest.fixture(scope="module")
def parts(sample):
    return [replace(excerpt(sample, start, start + 1500), source=f"part {start}") for start in (0, 1500, 3000)]


def test_the_papers_measure(sample):
    oracles = {name: Oracle(sample, rows) for rows, name in enumerate(["exact", "one off", "two off"])}
    records = play_records(oracles | {"silent": SPPM()}, sample)
    table = play_table(records).set_index("forecaster")
    assert table.success.iloc[:4].tolist() == [1, 1, 0, 0]
    assert table.loc["two off", ["x", "y", "straight", "1 to 2"]].tolist() == [0, 2, 2, 1]
    assert table.loc["silent", "no answer"] == 1
    np.testing.assert_allclose(table[list(BANDS)].sum(axis=1), 1)
    play = find_plays(sample).query("side == 0 and cycles > 60").iloc[0]
    columns = ZONES.zone_of(sample.ball[play.start_frame : play.end_frame + 1 : 5]) % 10
    stay = records[(records.forecaster == "stay") & (records.frame == play.start_frame)]
    assert stay.x.item() == pytest.approx(np.abs(columns[1:] - columns[0]).mean())


class Spread:
    """The same map at all times."""

    def __init__(self, chances):
        self.chances = np.bincount(list(chances), list(chances.values()), 60).reshape(6, 10)

    def predict(self, match, frames, horizons):
        return np.tile(self.chances, (len(frames), len(horizons), 1, 1))


def test_the_nearest_reading_lets_everybody_name_as_many_zones(parts):
    class Sizes(SPPM):
        def predict(self, match, frames, horizons):
            return Spread(dict.fromkeys(range(self.k), 1 / self.k)).predict(match, frames, horizons)

    still = replace(parts[0], ball=np.tile([9.0, 5.0, 0.0, 0.0], (1500, 1)))  # in zone 35, next to 36
    named = {"third": Spread({0: 0.5, 9: 0.3, 35: 0.2}), "beside": Spread({34: 1.0}), "far": Spread({31: 1.0})}
    for size, gaps in {1: [5, 1, 4], 2: [4, 0, 3], 3: [0, 0, 3]}.items():
        records = play_records(named, still, as_many_as=Sizes(k=size))
        nearest, likeliest = (play_table(records, reading=reading) for reading in ("nearest", "likeliest"))
        assert nearest.x[:3].tolist() == gaps and likeliest.x[:3].tolist() == [5, 1, 4]
        assert set(nearest.zones) == {size}


def test_sppm_is_measured_to_the_nearest_zone_that_has_a_chance(parts):
    model, told = SPPM.load(), with_play_sides(parts[0])
    for play in play_records(model, parts[0]).query("forecaster == 'model' and answered").itertuples():
        horizons = np.arange(5, play.cycles + 1, 5)
        maps, truth = model.predict(told, play.frame, horizons)[0], ZONES.zone_of(told.ball[play.frame + horizons])
        gaps = [np.hypot(*ZONES.gaps(np.flatnonzero(one), zone)).min() for one, zone in zip(maps, truth, strict=True)]
        assert play.nearest_straight == pytest.approx(np.mean(gaps))


def test_the_error_in_metres_is_that_of_each_grid(parts):
    table = zone_trade(SPPM.fit(parts[0], k=1), parts[0], [(1, 1), (105, 68)], allow_learned=True)
    assert table.zones.tolist() == [1, 60, 7140] and table.nodes.is_monotonic_increasing
    routes = [
        parts[0].ball[play.start_frame + 5 : play.end_frame + 1 : 5] for play in find_plays(parts[0]).itertuples()
    ]
    assert table.error[0] == pytest.approx(np.mean([np.hypot(*route[:, :2].T).mean() for route in routes]))
    assert table.error[2] < 0.5 < 3 < table.error[1] < 6
    np.testing.assert_allclose(table.error_change, table.error - table.error[1], atol=1e-12)
    assert evaluation._best_trade(table)[2] == "unclear"
    assert evaluation._best_trade(table[:2])[2] == "yes"
    assert evaluation._best_trade(table.assign(nodes=table.nodes[::-1].to_numpy()))[2] == "no"


def test_logs_of_one_name_count_apart(parts):
    model = SPPM.fit([replace(part, source="01.rcg") for part in parts])
    assert model.matches == ["01.rcg"] * 3
    assert first_matches(model, 1).learned_from == {parts[0].fingerprint}


def test_a_play_is_forecast_for_its_own_side():
    match = held_out_matches("unseen")[2]
    plays = find_plays(match)
    assert (with_play_sides(match).attacking_side[plays.start_frame] == plays.side).all()
    misleading = plays.start_frame[match.attacking_side[plays.start_frame] != plays.side]
    own = (
        play_records(SPPM.fit(match, k=1), match, allow_learned=True).query("forecaster == 'model'").set_index("frame")
    )
    assert own.straight[misleading].tolist() == [0] * 9


def test_retaining_learns_only_what_has_ended(sample):
    told = with_play_sides(sample)
    for frame in find_plays(sample).start_frame.iloc[[0, 30, 60]]:
        known = SPPM().adapt(excerpt(sample, 0, frame + 1))
        known = SPPM(one for one in known.patterns if one.frame + one.cycles < frame)
        np.testing.assert_array_equal(Retaining(SPPM()).predict(told, [frame]), known.predict(told, [frame]))


def test_retaining_pays_when_the_same_plays_come_again(parts):
    table = retention_gain(SPPM(k=1), [parts[0], turned_match(parts[0])])
    assert table.fixed.tolist() == [0, 0, 0]
    assert table.retaining[0] < 0.5 < 0.9 < table.retaining[1]


def test_k_is_chosen_without_the_match_that_is_forecast(parts):
    table = choose_k(iter(parts), (1, 5))
    assert table.success.max() < 0.7
    assert table.success[table.chosen].item() == table.success.max()
    with pytest.raises(ValueError, match="two matches"):
        choose_k(parts[0])


def test_sensitivity_varies_one_setting_at_a_time(parts):
    table = sensitivity(SPPM.fit(parts[:2]), iter(parts[2:3]), ks=[1], alphas=[]).set_index(["setting", "value"]).T
    assert table["matches", 1].no_answer > table["matches", 2].no_answer > 0
    assert table["matches", 2].tolist() == table["k", 50].tolist() == table["alpha", 1.5].tolist()
    assert table["baseline", "stay"].no_answer == 0
    assert print_faults(sensitivity_figure(table.T.reset_index()).figure) == []


def test_the_findings_follow_the_results(parts):
    def claims_of(model):
        results = evaluation.evaluate(model, {"$own$": parts[0]}, allow_learned=True)
        draw = sppm_figures.bands_figure if model.patterns else sppm_figures.distances_figure
        assert print_faults(draw(results).figure) == []
        extras = (experiment(model, parts[0], allow_learned=True) for experiment in (vision_cost, retention_gain))
        return evaluation.claim_tests(results, *extras, pd.Series([150.0]))

    knowing, ignorant = claims_of(SPPM.fit(parts[0], k=1)), claims_of(SPPM())
    assert (knowing.holds[0], knowing["beats stay"][0][:3]) == ("yes", "yes")
    assert (ignorant.holds[0], ignorant["beats stay"][0][:2]) == ("no", "no")
    assert knowing.holds.iloc[-1] == "no"


def test_the_stored_scores_are_those_of_the_shipped_model(final_2012):
    for fresh, stored in zip(
        evaluation.evaluate(SPPM.load(), {"OT": final_2012}), evaluation.stored_evaluation("OT"), strict=True
    ):
        pd.testing.assert_frame_equal(fresh, stored, check_dtype=False, atol=1e-4)


def test_the_animation_runs_to_the_end_of_the_play(sample):
    replay = reasoning_cycle(SPPM.fit(sample), sample, 2162)
    gif = Image.open(io.BytesIO(attack_gif(sample, replay, stride=40, width=180)))
    assert (gif.n_frames, gif.width) == (4, 180)


def test_a_damaged_or_copied_log_is_not_the_one_left_to_test_on(sample, tmp_path):
    for name, start in (("a.csv", 0), ("b.csv", 300), ("b2.csv", 0)):
        write_match(excerpt(sample, start, start + 300), tmp_path / name)
    (tmp_path / "c.rcg").write_text("damaged")
    with pytest.warns(LogWarning, match=r"skipped .*c\.rcg"), pytest.warns(LogWarning, match="b2.csv: it is the same"):
        model, rest = evaluation.split_logs(tmp_path)
    assert model.patterns and rest == [tmp_path / "b.csv"]


def test_a_similarity_matters_only_where_few_patterns_are_kept(parts):
    def copy(now, pattern):
        return paper_similarity(now, pattern)

    table = score_similarities({"copy": copy}, iter(parts[2:3]), model=SPPM.fit(parts[:2]), ks=[1, 1000])
    same = table.set_index(["similarity", "k"]).same_maps
    assert same["its opposite", 1] < same["its opposite", 1000] == same["copy", 1] == 1
    assert (table.query("k == 1000 or similarity == 'copy'").success_lead == 0).all()
    with pytest.raises(ValueError, match="has learned from this match"):
        score_similarities(matches=parts[0], model=SPPM.fit(parts[0]))
