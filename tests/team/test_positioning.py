"""Learning from logs how a team's players move, and the network's file."""

import numpy as np
import pytest
from test_live_decisions import belief_of

import soccerlab as sl
from soccerlab.attacks import learn_positioning
from soccerlab.experiments.team.imitation import imitation_table
from soccerlab.team import Mark, Positioning, full_team, load_positioning


@pytest.fixture(scope="module")
def learned():
    pytest.importorskip("jax")
    return learn_positioning([sl.sample_match()], "Cyrus2D_base", steps=150)


def test_it_learns_to_foresee_a_teams_moves(learned):
    errors = imitation_table(learned, [sl.sample_match()], ["Cyrus2D_base"]).set_index("guess").error
    assert errors["network"] < 0.85 * errors["standing still"]


def test_it_goes_through_its_file_into_the_team(learned, tmp_path):
    learned.save(tmp_path / "mine.npz")
    loaded = load_positioning(tmp_path / "mine.npz")
    belief = belief_of("l4", (-20, 5), (30, 6, 0), l4=(0, -12), l2=(-30, 0), r9=(-19.5, 5))
    mine, again, shipped = (
        each(belief).target for each in (Mark(positioning=learned), full_team(positioning=loaded).mark, Mark())
    )
    assert loaded.learned_from == {sl.sample_match().fingerprint}
    assert again == pytest.approx(mine, abs=0.02) and again != pytest.approx(shipped, abs=0.02)


def test_a_team_that_is_not_in_the_logs_is_named():
    pytest.importorskip("jax")
    with pytest.raises(ValueError, match="Nobody"):
        learn_positioning([sl.sample_match()], "Nobody", steps=1)


def test_a_damaged_file_is_refused(tmp_path):
    weights = dict(load_positioning().weights)
    Positioning(weights | {"out": np.full_like(weights["out"], 1e4)}).save(tmp_path / "huge.npz")
    Positioning(weights | {"out": weights["out"][:, :3]}).save(tmp_path / "narrow.npz")
    for name in ("huge.npz", "narrow.npz"):
        with pytest.raises(ValueError, match=f"{name}.*out"):
            load_positioning(tmp_path / name)
