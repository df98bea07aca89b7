import numpy as np
import pandas as pd
import pytest

from soccerlab.experiments import results


@pytest.mark.parametrize("name", ["new/scores.csv", "scores.csv.xz"])
def test_a_table_comes_back_as_it_was_stored(name, tmp_path, monkeypatch):
    monkeypatch.setattr(results, "FOLDER", tmp_path)
    table = pd.DataFrame({"team": ["NA", "null"], "horizon": [5, "mean"], "loss": [1.25, np.nan]})
    results.write_result(table, name)
    pd.testing.assert_frame_equal(results.read_result(name), table)


def test_an_unknown_result_names_those_that_exist():
    with pytest.raises(ValueError, match=r"no stored result 'k\.csv'.*sppm/results/"):
        results.read_result("k.csv")
