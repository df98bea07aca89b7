"""Every file that a released version wrote opens whole, and gives the answers that it gave then."""

import shutil

import numpy as np
import pytest
import questions_0_3_0
import released_questions

RELEASES = {"0.1.0": released_questions, "0.3.0": questions_0_3_0}
# Networks run in single precision, whose sums differ in their last digits between processors.
TOLERANCES = {"forecaster.npz": 1e-4, "pass-model.json": 1e-4, "value-model.json": 1e-5}


@pytest.mark.filterwarnings("ignore:.*no record says which programs")
@pytest.mark.filterwarnings("error::soccerlab.logs.LogWarning")
@pytest.mark.parametrize(("release", "name"), [(each, name) for each in RELEASES for name in RELEASES[each].QUESTIONS])
def test_a_released_file_gives_the_answers_that_it_gave(release, name, tmp_path):
    if name.endswith(".parquet"):
        pytest.importorskip("pyarrow")
    if name == "messages.npz":
        pytest.importorskip("grpc")
    questions = RELEASES[release]
    # A copy, because opening a journal or a series may bring it up to date.
    answers = questions.QUESTIONS[name](shutil.copytree(questions.HERE, tmp_path / "copy") / name)
    with np.load(questions.HERE / "answers.npz") as stored:
        given = {key.partition(":")[2]: stored[key] for key in stored if key.startswith(f"{name}:")}
    assert answers.keys() == given.keys()
    for question, expected in given.items():
        if expected.dtype.kind == "f" and expected.size:
            tolerance = TOLERANCES.get(name, 1e-12)
            np.testing.assert_allclose(answers[question], expected, rtol=0, atol=tolerance, err_msg=question)
        else:
            np.testing.assert_array_equal(answers[question], expected, err_msg=question)
