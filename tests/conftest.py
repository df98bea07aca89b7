from pathlib import Path

import matplotlib
import pytest
from hypothesis import HealthCheck, settings

import soccerlab as sl

matplotlib.use("Agg")
settings.register_profile(
    "seeded",
    derandomize=True,
    max_examples=40,
    deadline=None,
    database=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def shared():
    """The folder of full logs that lies beside a maintainer's checkout."""
    folder = Path(__file__).resolve().parents[2] / "shared"
    if not (folder / "logs").is_dir():
        pytest.skip("needs the full set of logs")
    return folder


@pytest.fixture(scope="session")
def sample():
    return sl.sample_match()


@pytest.fixture(scope="session")
def final_2012(shared):
    return sl.read_match(shared / "logs/public/2012-final.rcg.xz")
