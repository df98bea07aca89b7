import io
from dataclasses import replace

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import pytest
from builders import excerpt
from PIL import Image

from soccerlab.data import held_out_matches
from soccerlab.experiments import sppm_verdict
from soccerlab.experiments.sppm_plays import BANDS, play_records, play_table, with_play_sides
from soccerlab.experiments.sppm_sensitivity import choose_k, sensitivity
from soccerlab.experiments.sppm_team import Retaining, retention_gain, vision_cost
from soccerlab.forecast.sppm import SPPM, find_plays, reasoning_cycle
from soccerlab.logs import LogWarning, write_match
from soccerlab.plots import sppm_results
from soccerlab.plots.sppm_animation import attack_gif
from soccerlab.world import ZONES


class Oracle:
    """Knows the future, and misses it by so many rows."""

    def __init__(self, rows):
        self.rows = rows

    def predict(self, match, frames, horizons):
        zones = ZONES.zone_of(match.ball[np.minimum(np.add.outer(frames, horizons), len(match) - 1)])
        zones = np.where(zones < 30, zones + 10 * self.rows, zones - 10 * self.rows)
        return np.eye(60)[zones].reshape(*zones.shape, 6, 10)


@pytest.fixture(scope="module")
def parts(sample):
    return [replace(excerpt(sample, start, start + 1500), source=f"part {start}") for start in (0, 1500, 3000)]


def test_the_papers_measure(sample):
    records = play_records({"exact": Oracle(0), "one off": Oracle(1), "two off": Oracle(2), "silent": SPPM()}, sample)
    table = play_table(records).set_index("forecaster")
    assert table.success.iloc[:4].tolist() == [1, 1, 0, 0]
    assert table.loc["two off", ["x", "y", "straight", "1 to 2"]].tolist() == [0, 2, 2, 1]
    assert table.loc["silent", "no answer"] == 1
    np.testing.assert_allclose(table[list(BANDS)].sum(axis=1), 1)
    play = find_plays(sample).query("side == 0 and cycles > 60").iloc[0]
    columns = ZONES.zone_of(sample.ball[play.start_frame : play.end_frame + 1 : 5]) % 10
    stay = records[(records.forecaster == "stay") & (records.frame == play.start_frame)]
    assert stay.x.item() == pytest.approx(np.abs(columns[1:] - columns[0]).mean())


def test_a_play_is_forecast_for_its_own_side():
    match = held_out_matches("unseen")[2]
    plays = find_plays(match)
    assert (with_play_sides(match).attacking_side[plays.start_frame] == plays.side).all()
    misleading = plays.start_frame[match.attacking_side[plays.start_frame] != plays.side]
    own = play_records(SPPM.fit(match, k=1), match).query("forecaster == 'model'").set_index("frame")
    assert own.straight[misleading].tolist() == [0] * 9


def test_retaining_learns_only_what_has_ended(sample):
    told = with_play_sides(sample)
    for frame in find_plays(sample).start_frame.iloc[[0, 30, 60]]:
        known = SPPM().adapt(excerpt(sample, 0, frame + 1))
        known = SPPM(one for one in known.patterns if one.frame + one.cycles < frame)
        np.testing.assert_array_equal(Retaining(SPPM()).predict(told, [frame]), known.predict(told, [frame]))


def test_retaining_pays_when_a_match_comes_again(parts):
    table = retention_gain(SPPM(k=1), [parts[0], parts[0]])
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


def test_the_verdict_follows_the_results(parts):
    def verdict_on(model):
        results = sppm_verdict.evaluate(model, {"$own$": parts[0]})
        for draw in (sppm_results.draw_mean_distances, sppm_results.draw_distance_bands):
            draw(plt.subplots()[1], results.plays).figure.canvas.draw()
        plt.close("all")
        extras = vision_cost(model, parts[0]), retention_gain(model, parts[0]), pd.Series([150.0])
        return sppm_verdict.verdict(results, *extras)

    knowing, ignorant = verdict_on(SPPM.fit(parts[0], k=1)), verdict_on(SPPM())
    assert (knowing.holds[0], knowing["beats stay"][0][:3]) == ("yes", "yes")
    assert (ignorant.holds[0], ignorant["beats stay"][0][:2]) == ("no", "no")
    assert knowing.holds.iloc[-1] == "no"


def test_the_stored_scores_are_those_of_the_shipped_model(final_2012):
    for fresh, stored in zip(
        sppm_verdict.evaluate(SPPM.load(), {"OT": final_2012}), sppm_verdict.stored_final(), strict=True
    ):
        pd.testing.assert_frame_equal(fresh, stored, check_dtype=False, atol=1e-4)


def test_the_animation_runs_to_the_end_of_the_play(sample):
    replay = reasoning_cycle(SPPM.fit(sample), sample, 2162)
    gif = Image.open(io.BytesIO(attack_gif(sample, replay, stride=40, width=180)))
    assert (gif.n_frames, gif.width) == (4, 180)


def test_a_damaged_log_is_not_the_one_left_to_test_on(sample, tmp_path):
    for name in ("a.csv", "b.csv"):
        write_match(excerpt(sample, 0, 300), tmp_path / name)
    (tmp_path / "c.rcg").write_text("damaged")
    with pytest.warns(LogWarning, match=r"skipped .*c\.rcg"):
        model, rest = sppm_verdict.split_logs(tmp_path)
    assert model.patterns and rest == [tmp_path / "b.csv"]
