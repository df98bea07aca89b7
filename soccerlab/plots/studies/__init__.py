"""The figures of our own studies, as the notebooks show them."""

from soccerlab.plots.studies.attacks import attack_figure, goal_rates_figure
from soccerlab.plots.studies.forecaster import (
    calibration_figure,
    chases_figure,
    cover_figure,
    scenes_figure,
    scores_figure,
)
from soccerlab.plots.studies.pass_paper import ladder_figure, utility_figure
from soccerlab.plots.studies.planner import (
    ambition_figure,
    anytime_figure,
    kick_map_figure,
    kick_pairs_figure,
    pass_calibration_figure,
)
from soccerlab.plots.studies.sppm import attack_gif, sensitivity_figure, zone_trade_figure
from soccerlab.plots.studies.team import decision_figure, series_figure

__all__ = [
    "ambition_figure",
    "anytime_figure",
    "attack_figure",
    "attack_gif",
    "calibration_figure",
    "chases_figure",
    "cover_figure",
    "decision_figure",
    "goal_rates_figure",
    "kick_map_figure",
    "kick_pairs_figure",
    "ladder_figure",
    "pass_calibration_figure",
    "scenes_figure",
    "scores_figure",
    "sensitivity_figure",
    "series_figure",
    "utility_figure",
    "zone_trade_figure",
]
