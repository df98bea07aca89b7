from pathlib import Path

import numpy as np
import pandas as pd

from soccerlab.data import held_out_matches

ROOT = Path(__file__).parents[1]


def test_a_packed_match_is_the_logged_one_to_its_stated_precision(sample):
    packed = held_out_matches("seen")[0]
    assert (packed.teams, packed.score, packed.physics) == (sample.teams, sample.score, sample.physics)
    np.testing.assert_array_equal(packed.ball, sample.ball)
    np.testing.assert_allclose(packed.players[..., :4], sample.players[..., :4], atol=0.0051)
    np.testing.assert_array_equal(packed.can_kick, sample.can_kick)
    pd.testing.assert_frame_equal(packed.touches, sample.touches)


def test_all_data_stays_under_25_megabytes():
    files = [file for folder in ("soccerlab/data", "tests", "notebooks", "docs") for file in (ROOT / folder).rglob("*")]
    kept = [file for file in files if not {"__pycache__", ".ipynb_checkpoints"} & set(file.parts)]
    assert 1e6 < sum(file.stat().st_size for file in kept) < 25e6
