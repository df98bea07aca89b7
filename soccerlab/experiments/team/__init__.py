"""The study `team`: does the live team win matches?"""

from soccerlab.experiments.team.series import sample_decision, stored_series
from soccerlab.experiments.team.versions import stored_versions

__all__ = ["sample_decision", "stored_series", "stored_versions"]
