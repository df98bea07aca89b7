"""Read RoboCup 2D soccer logs, plan passes and forecast play."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from soccerlab.data import sample_match
    from soccerlab.forecast import fit_forecaster, load_forecaster
    from soccerlab.logs import LogError, LogWarning, Match, read_match
    from soccerlab.passing import Budget, Plan, pass_probability, plan_pass
    from soccerlab.world import Physics, Scene
    from soccerlab.world.scene_file import load_scene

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
