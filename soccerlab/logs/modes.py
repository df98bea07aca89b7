"""The play modes live in `soccerlab.world.modes`; import them from there."""

from soccerlab.world.modes import *  # noqa: F403
