"""Read RoboCup 2D soccer logs, plan passes and forecast play."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from soccerlab.data import sample_match as sample_match
    from soccerlab.logs import Match as Match
    from soccerlab.logs import read_match as read_match
    from soccerlab.world import Scene as Scene

# Names load on first use, so that `import soccerlab` and `soccerlab --help` do not wait for numba.
_HOMES = {
    "Scene": "world",
    "Physics": "world",
    "load_scene": "world.scene_file",
    "Match": "logs",
    "LogError": "logs",
    "LogWarning": "logs",
    "read_match": "logs",
    "sample_match": "data",
    "Budget": "passing.plan",
    "Plan": "passing.plan",
    "plan_pass": "passing",
    "pass_probability": "passing",
    "fit_forecaster": "forecast",
    "load_forecaster": "forecast",
}
__all__ = list(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'soccerlab' has no attribute {name!r}")
    value = globals()[name] = getattr(import_module(f"soccerlab.{_HOMES[name]}"), name)
    return value


def __dir__() -> list[str]:
    return __all__
