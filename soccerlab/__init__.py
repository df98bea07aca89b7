"""Read RoboCup 2D soccer logs, plan passes and forecast play."""

import lazy_loader

# The public names stand in __init__.pyi and load on first use, so that nobody waits for what they do not need.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
