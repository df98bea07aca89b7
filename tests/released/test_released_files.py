"""Every file that a released version wrote opens whole, and gives the answers that it gave then."""

import shutil

import numpy as np
import pytest
from released_questions import HERE, QUESTIONS

# Networks run in single precision, whose sums differ in their last digits between processors.
TOLERANCES = {"forecaster.npz": 1e-4, "pass-model.json": 1e-4}


@pytest.mark.filterwarnings("error::soccerlab.logs.LogWarning")
@pytest.mark.parametrize("name", QUESTIONS)
def test_a_file_of_version_1_gives_the_answers_that_it_gave(name, tmp_path):
    if name.endswith(".parquet"):
        pytest.importorskip("pyarrow")
    # A copy, because opening a journal may bring it up to date.
    answers = QUESTIONS[name](shutil.copy(HERE / name, tmp_path / name))
    with np.load(HERE / "answers.npz") as stored:
        given = {key.partition(":")[2]: stored[key] for key in stored if key.startswith(f"{name}:")}
    assert answers.keys() == given.keys()
    for question, expected in given.items():
        if expected.dtype.kind == "f" and expected.size:
            tolerance = TOLERANCES.get(name, 1e-12)
            np.testing.assert_allclose(answers[question], expected, rtol=0, atol=tolerance, err_msg=question)
        else:
            np.testing.assert_array_equal(answers[question], expected, err_msg=question)
