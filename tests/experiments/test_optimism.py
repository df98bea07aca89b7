import numpy as np
import pandas as pd
import pytest

from soccerlab.experiments.planner.optimism import fit_optimism, with_raced, with_stated
from soccerlab.passing.default.optimism import OPTIMISM


@pytest.fixture(scope="module")
def actions():
    generator, count = np.random.default_rng(0), 30_000
    kind, raced = generator.choice(["hold", "through", "shot"], count), generator.beta(6, 0.6, count)
    return pd.DataFrame({"kind": kind, "raced": raced, "length": generator.uniform(0, 30, count)})


def test_the_fit_finds_the_constants_that_decided(actions):
    """Within four times the scatter of a fit to so many actions."""
    factor = actions.kind.map({"hold": 1.5, "through": 3.0, "shot": 1.0})
    chance = np.exp(factor * np.log(actions.raced) - 0.01 * actions.length * (actions.kind == "hold"))
    fitted = fit_optimism(actions.assign(kept=np.random.default_rng(1).random(len(actions)) < chance))
    assert [fitted[sort].factor for sort in ("dribble", "pass", "shot")] == pytest.approx([1.5, 3, 1], abs=0.22)
    assert [fitted[sort].per_metre for sort in ("dribble", "pass", "shot")] == pytest.approx([0.01, 0, 0], abs=0.0015)


def test_the_races_chance_is_found_again_from_the_stated_one(actions):
    stated = with_stated(actions, OPTIMISM).drop(columns="raced")
    np.testing.assert_allclose(with_raced(stated).raced, actions.raced)
