"""The study `team`: does the live team win matches?"""

from soccerlab.experiments.team.samples import sample_decision, stored_versions

__all__ = ["sample_decision", "stored_versions"]
